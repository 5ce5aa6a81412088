"""Finds the level files that are sync conflict copies of other level files."""

import posixpath
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.level.faults import LevelError
from core.level.source import read_json
from core.sync_conflicts import find_originals, has_conflict_marker


class StaleCopyError(LevelError):
    """A file is a conflict copy, and is not served."""

    def __init__(self, original_name: str) -> None:
        super().__init__(
            f"This is a conflict copy of “{posixpath.basename(original_name)}”, which is used "
            "instead. Delete the copy, or give it its own id and file name."
        )


def find_stale_copies(names: Iterable[str], read_level: Callable[[str], Any]) -> dict[str, str]:
    """Map each conflict copy in `names` to its original. `read_level(name)` returns parsed JSON.

    A name without a conflict marker is a copy only if its level id is also the original's.
    """

    @cache
    def read_level_id(name: str) -> object:
        try:
            level = read_level(name)
        except InputError:
            return name  # Matches no other file. The caller reports the error when it reads it.
        return level.get("id") if isinstance(level, dict) else name

    originals: dict[str, str] = {}
    for name, candidates in find_originals(names).items():
        if has_conflict_marker(posixpath.basename(name)):
            originals[name] = candidates[-1]
        elif matches := [each for each in candidates if read_level_id(each) == read_level_id(name)]:
            originals[name] = matches[0]
    return originals


def find_stale_paths(paths: Iterable[Path]) -> dict[Path, str]:
    """`find_stale_copies` for level files on disk."""
    originals = find_stale_copies(map(Path.as_posix, paths), lambda name: read_json(Path(name)))
    return {Path(name): original for name, original in originals.items()}
