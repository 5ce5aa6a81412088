"""The list of built-in levels. It reads only what the tower shows, so that the game opens fast."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.level.faults import at
from core.level.source import read_json
from core.level.stale_copies import StaleCopyError, find_stale_paths
from core.resources import LEVELS

LOBBY, ROOF = 0, 9
FLOOR_TITLES = (
    *("Lobby", "Word lists", "Dot product", "Softmax", "Attention"),
    *("Parameters", "The block", "Next token", "Learning", "Roof"),
)
MAX_LEVELS_ON_A_FLOOR = 12


@dataclass(frozen=True)
class Entry:
    """What is known of a level before it is opened."""

    id: str
    floor: int
    title: str
    blurb: str
    boss: bool
    optional: bool
    task_types: tuple[str, ...]
    path: Path
    teaches: tuple[str, ...] = ()


@dataclass(frozen=True)
class Floor:
    number: int
    title: str
    entries: tuple[Entry, ...]


class Catalog:
    """All ten floors from the lobby up, built or not, and their levels in playing order."""

    def __init__(self, entries: list[Entry], faults: list[str]) -> None:
        self.entries = tuple(entries)
        self.faults = tuple(faults)
        self.floors = tuple(
            Floor(number, title, tuple(entry for entry in entries if entry.floor == number))
            for number, title in enumerate(FLOOR_TITLES)
        )
        self._by_id = {entry.id: entry for entry in entries}

    def find(self, level_id: str) -> Entry | None:
        return self._by_id.get(level_id)

    def after(self, level_id: str) -> Entry | None:
        """The level that follows, on this floor or a higher one."""
        entry = self.find(level_id)
        later = self.entries[self.entries.index(entry) + 1 :] if entry else ()
        return later[0] if later else None


def load_catalog(folder: Path = LEVELS) -> Catalog:
    """List `folder`/<floor>-<name>/*.json. A faulty file is reported and left out."""
    entries: list[Entry] = []
    faults: list[str] = []
    paths = sorted(folder.glob("[0-9]-*/[!.]*.json"), key=_playing_order)
    originals = find_stale_paths(paths)
    for path in paths:
        try:
            entries.append(_placed(_read_entry(path, originals.get(path)), entries))
        except InputError as fault:
            faults.append(str(fault))
    return Catalog(entries, faults)


def _playing_order(path: Path) -> tuple[str, int, str]:
    digits = re.match(r"[0-9]+", path.name)
    return path.parent.name, int(digits[0]) if digits else 0, path.name


def _read_entry(path: Path, original_name: str | None) -> Entry:
    with at(file=path):
        if original_name:
            raise StaleCopyError(original_name)
        return entry_for(read_json(path), path, int(path.parent.name[0]))


def entry_for(level: Any, path: Path, floor: int) -> Entry:
    if not isinstance(level, dict):
        raise InputError("a level must be a JSON object, written between { and }.")

    def key(name: str, kind: type, wanted: str, default: object = None) -> Any:
        value = level.get(name, default)
        if not isinstance(value, kind):
            raise InputError(f'"{name}" must be {wanted}.')
        return value

    return Entry(
        id=key("id", str, "text"),
        floor=floor,
        title=key("title", str, "text"),
        blurb=key("blurb", str, "text", ""),
        boss=key("boss", bool, "true or false", False),
        optional=key("optional", bool, "true or false", False),
        task_types=_task_types(key("tasks", list, "a list of tasks")),
        path=path,
        teaches=tuple(map(str, key("teaches", list, "a list of ideas", []))),
    )


def _task_types(tasks: list[Any]) -> tuple[str, ...]:
    """Each type once, in order of first use."""
    for position, task in enumerate(tasks):
        if not isinstance(task, dict) or not isinstance(task.get("type"), str):
            raise InputError(f'tasks[{position}] needs a "type".')
    return tuple(dict.fromkeys(task["type"] for task in tasks))


def _placed(entry: Entry, earlier: list[Entry]) -> Entry:
    for other in earlier:
        if other.id == entry.id:
            raise InputError(f'{entry.path}: the id "{entry.id}" is taken by {other.path.name}.')
    if sum(other.floor == entry.floor for other in earlier) == MAX_LEVELS_ON_A_FLOOR:
        raise InputError(f"{entry.path}: a floor holds at most {MAX_LEVELS_ON_A_FLOOR} levels.")
    return entry
