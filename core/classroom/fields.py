"""The values that class.json can hold. Each reader returns one, or says what is wrong with it."""

import os
import re
from collections import Counter
from dataclasses import dataclass
from datetime import date
from pathlib import Path, PureWindowsPath
from typing import Any

from core.errors import InputError
from core.level.catalog import LOBBY, ROOF
from core.level.faults import at, suggestion
from core.progress.learners import clean_name, is_learner_id
from core.progress.pins import is_pin_hash

_WANTED: dict[type, str] = {
    str: "text, in double quotes",
    int: "a whole number, with no quotes",
    bool: "true or false, with no quotes",
    list: "a list, between [ and ]",
    dict: "an object, between { and }",
}


@dataclass(frozen=True)
class Assignment:
    title: str
    levels: tuple[str, ...]
    """Their keys in the journal."""
    due: date | None = None
    """The last day on which it is on time."""

    def is_overdue(self, today: date) -> bool:
        return self.due is not None and self.due < today

    def as_json(self) -> dict[str, Any]:
        due = self.due and self.due.isoformat()
        return {"title": self.title, "levels": list(self.levels), "due": due}


def expect[Kind](kind: type[Kind], value: object) -> Kind:
    if type(value) is not kind:
        raise InputError(f"This must be {_WANTED[kind]}.")
    return value


def with_keys(value: object, *known: str) -> dict[str, Any]:
    """An object with no other keys, since a misspelt one would silently do nothing."""
    fields = expect(dict, value)
    for key in fields:
        if key not in known:
            raise InputError(f"The key “{key}” has no meaning here.{suggestion(key, list(known))}")
    return fields


def read_folder(value: object, beside: Path) -> Path:
    """A relative path starts from the folder `beside`. %NAME% and ~ are filled in."""
    text = expect(str, value).strip()
    if re.search(r"[\x00-\x1f]|^\\(?!\\)", text):
        raise InputError("A backslash must be doubled in JSON. It is easier to write / for each.")
    text = os.path.expandvars(text)
    if not text or re.search(r'%\w+%|\$\{?\w|"', text):
        raise InputError(f"“{text}” does not name a folder on this computer.")
    try:
        path = Path(text).expanduser()
    except RuntimeError as error:
        raise InputError(f"“{text}” does not name a folder on this computer.") from error
    if PureWindowsPath(text).drive and not path.is_absolute():
        raise InputError(f"“{text}” is not a whole path on this computer.")
    return beside / path


def read_floors(value: object) -> frozenset[int]:
    if not all(type(floor) is int and LOBBY <= floor <= ROOF for floor in expect(list, value)):
        raise InputError(f"Floors are numbers from {LOBBY} to {ROOF}, with no quotes.")
    return frozenset(expect(list, value))


def read_pin(value: object) -> str:
    if not is_pin_hash(value):
        raise InputError("This is not a hashed PIN. Remove the key, and set the PIN in the game.")
    return str(value)


def read_roster(value: object) -> dict[str, str]:
    """Names by learner id. A bare name gets an id that every seat works out alike."""
    roster: dict[str, str] = {}
    uses: Counter[str] = Counter()
    for position, entry in enumerate(expect(list, value)):
        with at(f"roster[{position}]"):
            fields = {"name": entry} if isinstance(entry, str) else with_keys(entry, "id", "name")
            name = clean_name(expect(str, fields.get("name")))
            uses[name] += 1
            learner_id = fields.get("id") or id_from(f"{name}\n{uses[name]}")
            if not is_learner_id(learner_id) or learner_id in roster:
                raise InputError("Each id must be different, and hold only a-z, 0-9 and -.")
            roster[learner_id] = name
    return roster


def read_assignments(value: object) -> tuple[Assignment, ...]:
    assignments = []
    for position, entry in enumerate(expect(list, value)):
        with at(place := f"assignments[{position}]"):
            fields = with_keys(entry, "title", "levels", "due")
        with at(f"{place}.title"):
            title = expect(str, fields.get("title"))
        with at(f"{place}.levels"):
            levels = [expect(str, level).strip() for level in expect(list, fields.get("levels"))]
        with at(f"{place}.due"):
            due = None if fields.get("due") is None else _read_date(fields["due"])
        assignments.append(Assignment(title, tuple(dict.fromkeys(levels)), due))
    return tuple(assignments)


def _read_date(value: object) -> date:
    try:
        return date.fromisoformat(expect(str, value).strip())
    except ValueError as error:
        raise InputError(f"Write “{value}” as year-month-day, such as 2027-03-01.") from error


def id_from(text: str) -> str:
    from hashlib import sha256

    return sha256(text.encode(errors="replace")).hexdigest()[:16]
