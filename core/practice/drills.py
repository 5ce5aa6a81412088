"""The tasks that are worth doing again. They are read without the level format, to be quick."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from core.errors import InputError
from core.level.catalog import Entry
from core.level.source import read_json
from core.level.usage import words_behind

# For each type of task that can be practised, the key that holds what it asks for.
_ASKED = {"enter": "answer", "rank": "by", "steer": "goal"}


@dataclass(frozen=True)
class Drill:
    """A task whose answer changes with the numbers that are drawn."""

    entry: Entry
    task: str
    type: str
    catches: tuple[str, ...]

    @property
    def key(self) -> str:
        return f"{self.entry.id}/{self.task}"


def drills_in(entries: Iterable[Entry]) -> list[Drill]:
    return [drill for entry in entries for drill in _drills_of(entry)]


def drills_to_review(entries: Iterable[Entry]) -> list[Drill]:
    """Each level's calculations or, if it has none, its last puzzle. More would be a chore."""
    drills = []
    for own in map(_drills_of, entries):
        drills += [drill for drill in own if drill.type == "enter"] or own[-1:]
    return drills


@cache
def _drills_of(entry: Entry) -> list[Drill]:
    try:
        level: Any = read_json(entry.path)
        return [
            Drill(entry, task["id"], task["type"], tuple(task.get("catches", ())))
            for task in level["tasks"]
            if task["type"] in _ASKED and _varies(level, task)
        ]
    except InputError, AttributeError, KeyError, TypeError:
        return []  # A faulty level says what is wrong when it is opened.


def _varies(level: dict[str, Any], task: dict[str, Any]) -> bool:
    """Whether a drawn number reaches the answer. One that the player sets does not count."""
    drawn = {name for name, given in level.get("given", {}).items() if _is_drawn(given)}
    asked = str(task[_ASKED[task["type"]]])
    used = words_behind([asked], level.get("compute", {}), level.get("functions", {}))
    return bool(used & drawn - set(task.get("controls", ())))


def _is_drawn(given: object) -> bool:
    if not isinstance(given, dict):
        return False
    choices = given.get("one_of", given.get("text"))
    return "random" in given or (isinstance(choices, list) and len(choices) > 1)
