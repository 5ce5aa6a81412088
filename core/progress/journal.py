"""Everything that a learner has done, as records that are only ever added to.

Each run of the app writes a file of its own, so two computers never write to the same one, and
copies from home and from school merge by being put in one folder.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from core.files import write_through
from core.progress.exclusions import is_excluded, load_excluded_ids
from core.progress.learners import Learner, ensure_saved
from core.progress.logical_clock import advance_logical_time, get_logical_time
from core.progress.records import (
    Record,
    decode,
    encode,
    join_lines,
    merge_records,
    read_records,
    split_lines,
)
from core.progress.storage import FORMAT, new_id


class Journal:
    """One learner's records. `on_save` is called after every attempt to save, good or bad."""

    def __init__(self, learner: Learner, on_save: Callable[[], object] = lambda: None) -> None:
        self.learner = learner
        self.on_save = on_save
        self.save_error = ""
        self.read_errors: list[str] = []
        self._file_name = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{new_id()}.jsonl"
        self._added: list[Record] = []
        self._saved_count = 0
        self._saved_size = 0
        self._copied_count = 0
        self._other_files: dict[Path, tuple[int, list[bytes]]] = {}
        self._found: dict[tuple[str, str], list[Record]] = {}
        self._all_others: list[Record] | None = None
        self._excluded_ids: frozenset[str] = frozenset()
        self._last_logical_times: dict[str, str] = {}
        """By file name. Every file is written in logical order."""
        self.reload()

    @property
    def records(self) -> list[Record]:
        """Every record, oldest first. `of_level` and `of_kind` are much quicker."""
        if self._all_others is None:
            self._all_others = self._read_others(containing=b"{")
        return self._combine(self._all_others, self._added)

    def of_level(self, level_id: str) -> list[Record]:
        return self._where("level", level_id)

    def of_kind(self, kind: str) -> list[Record]:
        return self._where("kind", kind)

    def with_verdict(self, verdict: str) -> list[Record]:
        return self._where("verdict", verdict)

    @property
    def unsaved(self) -> list[Record]:
        """The records that are held in memory because saving failed."""
        return self._added[self._saved_count :]

    @property
    def at_risk(self) -> bool:
        """Whether quitting now would lose something: it is neither saved nor in a copy."""
        return len(self._added) > max(self._saved_count, self._copied_count)

    def append(self, kind: str, **fields: object) -> Record:
        """Add a record. On return it is on the disk, or else it is in `unsaved`."""
        time = datetime.now(UTC).isoformat(timespec="microseconds")
        logical_time = advance_logical_time(time, self._last_logical_times.values())
        self._last_logical_times[self._file_name] = logical_time
        heading = {"format": FORMAT, "id": new_id(), "time": time, "kind": kind}
        if logical_time != time:
            heading["logical_time"] = logical_time
        # By way of JSON, so that it is now exactly what a later run will read.
        record: Record = json.loads(encode(heading | fields | heading))
        self._added.append(record)
        self.save()
        return record

    def save(self) -> bool:
        """Write whatever is held, and say whether all is safe."""
        try:
            ensure_saved(self.learner)
            if self.unsaved:
                self._write_held()
            self.save_error = ""
        except OSError as error:
            self.save_error = error.strerror or str(error)
        self.on_save()
        return not self.save_error

    def save_copy(self, data_folder: Path) -> None:
        """Put this run's records in another data folder, from which they can be merged later."""
        learner = replace(self.learner, data_folder=data_folder)
        ensure_saved(learner)
        with (learner.folder / self._file_name).open("ab") as file:
            start = b"\n" if file.tell() else b""
            write_through(file, start + join_lines(self._added))
        self._copied_count = len(self._added)

    def reload(self) -> None:
        """Take in what other runs have written since the last look."""
        self.read_errors = []
        self._excluded_ids = load_excluded_ids(self.learner)
        for path in self._paths():
            try:
                self._read_if_changed(path)
            except OSError as error:
                self.read_errors.append(f"{path}: {error.strerror}")

    def _paths(self) -> list[Path]:
        try:
            paths = sorted(self.learner.folder.iterdir())
        except FileNotFoundError:
            return []
        except OSError as error:
            self.read_errors.append(f"{self.learner.folder}: {error.strerror}")
            return []
        return [path for path in paths if path.suffix == ".jsonl" and path.name != self._file_name]

    def _read_if_changed(self, path: Path) -> None:
        size = path.stat().st_size
        if path not in self._other_files or self._other_files[path][0] != size:
            lines = split_lines(path.read_bytes())
            self._other_files[path] = size, lines
            if last_record := next(filter(None, map(decode, reversed(lines))), None):
                self._last_logical_times[path.name] = get_logical_time(last_record)
            self._found, self._all_others = {}, None

    def _where(self, key: str, value: str) -> list[Record]:
        if (key, value) not in self._found:
            # Searching the text is many times quicker than parsing it, so parse only what may fit.
            self._found[key, value] = self._read_others(containing=encode(value))
        others, own = (
            [record for record in records if record.get(key) == value]
            for records in (self._found[key, value], self._added)
        )
        return self._combine(others, own)

    def _read_others(self, containing: bytes) -> list[Record]:
        files = self._other_files.values()
        return read_records(line for _, lines in files for line in lines if containing in line)

    def _combine(self, others: list[Record], own: list[Record]) -> list[Record]:
        records = merge_records([*others, *own]) if own else others
        return [record for record in records if not is_excluded(record, self._excluded_ids)]

    def _write_held(self) -> None:
        with (self.learner.folder / self._file_name).open("ab") as file:
            size = file.tell()
            # A shorter file has lost records. Any other surprise may end in half a line.
            records = self._added if size < self._saved_size else self.unsaved
            start = b"" if size in (0, self._saved_size) else b"\n"
            write_through(file, start + join_lines(records))
            size = file.tell()
        self._saved_count, self._saved_size = len(self._added), size
