"""Reads and writes one class.json as raw JSON, and finds its sync conflict copies."""

import os
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.files import write_whole
from core.level.source import parse_json, read_json
from core.progress.storage import encode_object
from core.sync_conflicts import find_conflict_copies, has_conflict_marker

FILE_NAME = "class.json"
MAX_SETTINGS_BYTES = 16 * 2**20


def read_settings_file(directory: Path) -> Any:
    """The file's JSON value, or an empty object if `directory` has no such file."""
    path = directory / FILE_NAME
    if os.path.lexists(path):
        return read_json(path, MAX_SETTINGS_BYTES)
    if os.path.lexists(disguised := directory / f"{FILE_NAME}.txt"):  # Notepad's doing.
        raise InputError(f"There is a {disguised.name} here. Take .txt off the end of its name.")
    for copy in find_conflict_copies(path):
        if has_conflict_marker(copy.name):
            raise InputError(f"Only its sync conflict copy, {copy.name}, is here. Rename that.")
    return {}


def write_settings_file(directory: Path, stored: dict[str, Any]) -> None:
    """Raises InputError, and writes nothing, if `read_settings_file` would reject the content."""
    content = encode_object(stored)
    parse_json(content, MAX_SETTINGS_BYTES)
    write_whole(directory / FILE_NAME, content)


def describe_conflict_copies(directory: Path, known_keys: frozenset[str]) -> list[str]:
    """A message for each file in `directory` that is a copy of class.json by name and content."""
    return [
        f"{copy}: This conflict copy of {FILE_NAME} is not used. "
        f"Move any settings that you need into {FILE_NAME}, then delete the copy."
        for copy in find_conflict_copies(directory / FILE_NAME)
        if has_conflict_marker(copy.name) or _has_any_key(copy, known_keys)
    ]


def _has_any_key(path: Path, keys: frozenset[str]) -> bool:
    try:
        stored = read_json(path, MAX_SETTINGS_BYTES)
    except InputError:
        return False
    return isinstance(stored, dict) and not keys.isdisjoint(stored)
