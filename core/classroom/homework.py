"""A learner's work as one file, to take home or hand in. Opening one only ever adds records."""

import json
import os
import re
import zipfile
from collections.abc import Generator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from core.classroom import people
from core.classroom.fields import expect
from core.classroom.record_transfer import import_records, read_all_records
from core.classroom.settings import ClassSettings
from core.classroom.settings_file import MAX_SETTINGS_BYTES
from core.classroom.shelf import Shelf
from core.classroom.take_home_versions import apply_assignments, issue_version
from core.errors import InputError
from core.files import write_whole, writing_to
from core.level.bundles import Bundle, open_bundle, zipped
from core.level.faults import at
from core.level.packs import pack_id_in
from core.level.source import parse_json
from core.progress.exclusions import is_excluded, load_excluded_ids
from core.progress.journal import Journal
from core.progress.learners import Learner, clean_name, is_learner_id
from core.progress.records import join_lines, merge_records, read_records, split_lines
from core.progress.storage import FORMAT, new_id

ENDING = ".tower"
_WORK_FILE_NAME = re.compile(r"\.tower(?:[-_ (][^.]*)?(?:\.zip)*$", re.IGNORECASE)
MAX_WORK_BYTES = 512 * 2**20
MAX_WORK_FILES = 50_000
_LABEL, _JOURNAL = "work.json", "journal.jsonl"


@dataclass(frozen=True)
class Label:
    """Whose work a file holds, and what they were set."""

    id: str
    name: str
    set_work: dict[str, Any] | None
    issued: str | None
    """The logical time at which `set_work` left the class. Version 0.1.0 wrote none."""


@dataclass
class Arrivals:
    learners: list[Learner] = field(default_factory=list)
    added: int = 0
    """How many records were new."""
    faults: list[str] = field(default_factory=list)


def file_name(learner: Learner, purpose: str) -> str:
    """Safe on any system, and different for two learners of one name."""
    name = " ".join(re.findall(r"[\w-]+", learner.name))[:40]
    return f"{name} {learner.id[:4]} {purpose}{ENDING}".strip()


def hand_in(journal: Journal, path: Path) -> Path:
    return _write(journal, path, {}, {})


def take_home(journal: Journal, path: Path, settings: ClassSettings, shelf: Shelf) -> Path:
    """The work so far, with the assignments and the packs that they need."""
    set_work = {
        "assignments": [assignment.as_json() for assignment in settings.assignments],
        "open_floors": sorted(settings.open_floors),
        "salt": settings.salt,
    }
    needed = {pack_id_in(key) for key in settings.assigned}
    packs = (pack for pack in shelf.packs.values() if pack.id in needed)
    files = {f"packs/{p.id}/{n}": data for p in packs for n, data in p.portable_files().items()}
    return _write(journal, path, {"set": set_work, "issued": issue_version(journal)}, files)


def read_label(path: Path) -> Label:
    with at(file=path), _open_work_file(path) as bundle:
        return _label(bundle)


def read_lines(path: Path) -> list[bytes]:
    with at(file=path), _open_work_file(path) as bundle:
        content = bundle.read(_JOURNAL, MAX_WORK_BYTES) if _JOURNAL in bundle.sizes else b""
    return split_lines(content)


def bring_in_all(
    paths: list[Path], data_folder: Path, settings: ClassSettings, shelf: Shelf
) -> Generator[tuple[int, int], None, Arrivals]:
    """Merge files into the data folder. Yields how many are done, and of how many."""
    arrivals, heirs = Arrivals(), people.successors(data_folder)
    known = {learner.id: learner for learner in people.class_list(data_folder, settings)}
    for done, path in enumerate(paths, 1):
        try:
            label = read_label(path)
            if not (heir := heirs.get(label.id, label.id)):
                raise InputError(f"{path}: {label.name} is in the bin. A teacher can undo that.")
            learner = known.setdefault(heir, Learner(heir, label.name, data_folder))
            records = read_records(read_lines(path))
            # In a class, the teacher sets the work and chooses the packs: a pupil's file does not.
            has_assignments = label.set_work is not None and not settings.is_a_class
            with at(file=path), writing_to(learner.folder):
                is_latest = has_assignments and apply_assignments(
                    learner, label.set_work, label.issued, records
                )
                arrivals.added += import_records(label.id, learner, records)
            if learner not in arrivals.learners:
                arrivals.learners.append(learner)
            if has_assignments:
                _install_packs(path, shelf, is_latest)
        except InputError as error:
            arrivals.faults.append(str(error))
        yield done, len(paths)
    return arrivals


def is_work_file(path: Path) -> bool:
    """By name or by content: mail, browsers and learning platforms rename and extract files."""
    if os.path.isdir(path):  # noqa: PTH112  Path.is_dir can raise.
        return all(os.path.lexists(path / name) for name in (_LABEL, _JOURNAL))
    if _WORK_FILE_NAME.search(path.name):
        return True
    return {_LABEL, _JOURNAL} <= {PurePosixPath(name).name for name in list_zip_members(path)}


def list_zip_members(path: Path) -> list[str]:
    """Empty if `path` is not a readable zip."""
    try:
        if not path.is_file():
            return []
        with zipfile.ZipFile(path) as archive:
            return archive.namelist()
    except OSError, ValueError, NotImplementedError, zipfile.BadZipFile:
        return []


def _open_work_file(path: Path) -> AbstractContextManager[Bundle]:
    return open_bundle(path, MAX_WORK_BYTES, MAX_WORK_FILES)


def _write(journal: Journal, path: Path, more: dict[str, Any], files: dict[str, bytes]) -> Path:
    """Returns where it went: under another name, if `path` holds anything but their own work."""
    journal.reload()
    records, learner = read_all_records(journal), journal.learner
    if os.path.lexists(path):  # It may be the only copy of work done somewhere else.
        if (earlier := _own_lines(path, learner)) is None:
            path = path.with_stem(f"{path.stem} {new_id()[:4]}")
        excluded_ids = load_excluded_ids(learner)
        merged = merge_records([*read_records(earlier or []), *records])
        records = [record for record in merged if not is_excluded(record, excluded_ids)]
    label = {"format": FORMAT, "id": learner.id, "name": learner.name} | more
    members = {_LABEL: json.dumps(label).encode(), _JOURNAL: join_lines(records)} | files
    with at(file=path):
        content = _encode_work_file(members)
    with writing_to(path):
        write_whole(path, content)
    return path


def _encode_work_file(members: dict[str, bytes]) -> bytes:
    """Raises InputError for any content that the readers would reject."""
    _parse_label(members[_LABEL])
    is_small = len(members) <= MAX_WORK_FILES and sum(map(len, members.values())) <= MAX_WORK_BYTES
    if is_small and len(content := zipped(members)) <= MAX_WORK_BYTES:
        return content
    raise InputError(
        f"It was not saved: the work and its packs are over the limit of "
        f"{MAX_WORK_BYTES // 2**20} MB or {MAX_WORK_FILES:,} files."
    )


def _own_lines(path: Path, learner: Learner) -> list[bytes] | None:
    try:
        return read_lines(path) if read_label(path).id == learner.id else None
    except InputError:
        return None


def _label(bundle: Bundle) -> Label:
    if _LABEL not in bundle.sizes:
        raise InputError("This is not a file of work from Token Tower.")
    return _parse_label(bundle.read(_LABEL, MAX_SETTINGS_BYTES))


def _parse_label(content: bytes) -> Label:
    label = expect(dict, parse_json(content, MAX_SETTINGS_BYTES))
    if label.get("format") != FORMAT:
        raise InputError("This file needs a newer Token Tower.")
    if not is_learner_id(label.get("id")):
        raise InputError("This file does not say whose work it is.")
    name = clean_name(expect(str, label.get("name")))
    issued = expect(str, label["issued"]) if "issued" in label else None
    return Label(label["id"], name, label.get("set"), issued)


def _install_packs(path: Path, shelf: Shelf, is_latest: bool) -> None:
    packs: dict[str, dict[str, bytes]] = {}
    with at(file=path), _open_work_file(path) as bundle:
        for name in bundle.sizes:
            if found := re.fullmatch(r"packs/([\w-]{1,50})/(.+)", name):
                packs.setdefault(found[1], {})[found[2]] = bundle.read(name)
    for pack_id, files in packs.items():
        shelf.receive_pack(pack_id, files, is_latest)
