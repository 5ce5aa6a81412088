"""The levels that a command's arguments name: ids, files, folders and packs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from core.errors import InputError
from core.level.loading import level_path
from core.level.packs import MANIFEST, NOT_LEVELS, is_pack, open_pack
from core.level.source import read_content
from core.level.stale_copies import StaleCopyError, find_stale_paths
from core.resources import LEVELS

Source = tuple[Path, Callable[[], bytes]]
"""Where a level is, and how to read it."""


def level_sources(names: list[str]) -> list[Source]:
    files: list[Source] = []
    for path in [Path(n) if Path(n).is_dir() else level_path(n) for n in names] or [LEVELS]:
        if is_pack(path) or path.name == MANIFEST:
            files += _in_pack(path.parent if path.name == MANIFEST else path)
            continue
        found = sorted(path.rglob("[!.]*.json")) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path}: There are no .json files in this folder.")
        levels = [file for file in found if file == path or file.name not in NOT_LEVELS]
        originals = find_stale_paths(levels)
        files += [(file, partial(_read_level, file, originals.get(file))) for file in levels]
    return files


def _read_level(path: Path, original_name: str | None) -> bytes:
    if original_name:
        raise StaleCopyError(original_name)
    return read_content(path)


def _in_pack(path: Path) -> list[Source]:
    pack = open_pack(path.absolute())
    return [(path / name, partial(pack.read_checked, name)) for name in pack.files]
