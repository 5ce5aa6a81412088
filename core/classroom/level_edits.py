"""The changes that the studio's form makes to a level's JSON, which may well have faults."""

import keyword
import re
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.level.expressions import CONSTANTS
from core.level.layout import tidy_json
from core.level.source import parse_json, read_json
from core.level.usage import PROSE

Data = dict[str, Any]
Steps = tuple[str | int, ...]

GIVEN_KINDS: Data = {"value": 1, "random": {"from": 1, "to": 9}, "one_of": [1, 2], "text": "cat"}
_NOT_EXPRESSIONS = {
    "given",
    "rows",
    "columns",
    "items",
    "cells",
    "row",
    "from",
    "role",
    "lesson",
    "order",
    "angles",
    "arithmetic",
}
_KEYED_BY_NAME = {"given", "compute", "show", "controls", "solution", "replace"}


def read_data(text: str) -> Data:
    """The JSON, with every given written out as an object."""
    if not isinstance(data := parse_json(text), dict):
        raise InputError("A level must be an object, between { and }.")
    if isinstance(givens := data.get("given"), dict):
        data["given"] = {n: g if isinstance(g, dict) else {"value": g} for n, g in givens.items()}
    return data


def written(data: Data) -> str:
    if isinstance(givens := data.get("given"), dict):
        bare = {n: g["value"] if list(g) == ["value"] else g for n, g in givens.items()}
        data = data | {"given": bare}
    return tidy_json(data)


def copy_of(path: Path, is_template: bool) -> str:
    """A level to start from. A built-in one gets an id of its own, and is no boss."""
    data, dropped = read_json(path), ("boss", "optional", "blurb" if is_template else "")
    data["id"] = data["id"] if is_template else f"my-{data['id']}"
    return tidy_json({key: value for key, value in data.items() if key not in dropped})


def id_from(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:64] or "untitled"


def value_at(data: Any, steps: Steps) -> Any:
    with suppress(LookupError, TypeError):
        for step in steps:
            data = data[step]
        return data
    return None


def put(data: Data, steps: Steps, value: Any) -> None:
    """Set a value, making the objects on the way to it. None removes it."""
    if not isinstance(value_at(data, steps[:-1]), dict if isinstance(steps[-1], str) else list):
        put(data, steps[:-1], {})
    holder = value_at(data, steps[:-1])
    if value is not None:
        holder[steps[-1]] = value
    elif isinstance(steps[-1], int) or steps[-1] in holder:
        del holder[steps[-1]]
        if holder == [] and steps[-2] == "views":  # An empty list would mean no pictures at all.
            put(data, steps[:-1], None)


def add(data: Data, steps: Steps, value: Any, name: str = "") -> Steps:
    """Append to a list, or with a `name` to an object. Returns where it went."""
    held = value_at(data, steps)
    if name:
        held = held if isinstance(held, dict) else {}
        put(data, steps, held | {(name := _unused(name, list(held))): value})
        return (*steps, name)
    put(data, steps, held := [*(held if isinstance(held, list) else []), value])
    return (*steps, len(held) - 1)


def add_task(data: Data, template: Path) -> Steps:
    """Add a template's task, with the numbers and pictures that it needs."""
    source = read_data(template.read_text(encoding="utf-8"))
    taken = [name for key in ("given", "compute") for name in _names(data.get(key))]
    for name in [*source.get("given", ()), *source.get("compute", ())]:
        rename(source, name, _unused(name, taken))
    for key in ("given", "compute"):
        for name, value in source.get(key, {}).items():
            put(data, (key, name), value)
    for condition in source.get("require", ()):
        if isinstance(data.get("require"), str):
            data["require"] = [data["require"]]
        add(data, ("require",), condition)
    task, tasks = source["tasks"][0], data.get("tasks")
    ids = [value_at(other, ("id",)) for other in tasks] if isinstance(tasks, list) else []
    views = {"views": source["views"]} if "views" in source else {}
    return add(data, ("tasks",), task | {"id": _unused(task["id"], ids)} | views)


def set_kind(data: Data, name: str, kind: str) -> None:
    """Make a given fixed, random and so on, in the shape that it has now."""
    given = data["given"][name]
    old = given.get("value", value_at(given, ("one_of", 0)))
    shape = _shape(old) if old is not None else value_at(given, ("random", "shape")) or []
    labelled = [len(given[key]) for key in ("rows", "columns") if isinstance(given.get(key), list)]
    new = GIVEN_KINDS[kind]
    if kind == "random":
        new = new | ({"shape": shape} if shape and shape != labelled else {})
    elif kind != "text":
        whole = old if old is not None else _ones(shape or labelled)
        new = whole if kind == "value" else [whole]
    kept = {} if kind == "text" else {k: v for k, v in given.items() if k not in GIVEN_KINDS}
    data["given"][name] = kept | {kind: new}


def check_new_name(data: Data, name: str) -> None:
    """Raise an InputError unless a given or a result can be renamed to `name`."""
    if not name.isidentifier() or unicodedata.normalize("NFKC", name) != name:
        joined = "_".join(re.findall(r"\w+", unicodedata.normalize("NFKC", name)))
        example = f" Try “{joined}”." if joined.isidentifier() else ""
        raise InputError("A name has only letters, digits and _, with a letter first." + example)
    parameters = re.findall(r"(\w+) *[,)]", " ".join(_names(data.get("functions"))))
    if name in (*_names(data.get("given")), *_names(data.get("compute")), *parameters):
        raise InputError(f"The name “{name}” is taken.")
    if keyword.iskeyword(name) or name in CONSTANTS:
        raise InputError(f"“{name}” has a meaning in expressions. Choose another name.")


def rename(data: Data, old: str, new: str) -> None:
    """Rename a given or a result, and follow it into every expression."""
    if new == old:
        return
    check_new_name(data, new)
    # Not in a quoted label, and not as a function's name or a keyword argument.
    word = re.compile(rf"""('[^']*'|"[^"]*")|(?<![\w.]){re.escape(old)}(?![\w(]| *=[^=])""")

    def in_expression(text: str) -> str:
        return word.sub(lambda found: found[1] or new, text)

    def renamed(value: Any, key: str) -> Any:
        if isinstance(value, dict) and key == "functions":  # A parameter shadows the name.
            return {
                heading: body if word.search(heading) else renamed(body, "")
                for heading, body in value.items()
            }
        if isinstance(value, dict) and key in _KEYED_BY_NAME:
            is_plain = key in ("given", "show", "controls")  # Their values hold no expressions.
            return {in_expression(n): v if is_plain else renamed(v, "") for n, v in value.items()}
        if isinstance(value, dict):
            return {name: renamed(part, name) for name, part in value.items()}
        if isinstance(value, list):
            return [renamed(part, key) for part in value]
        if not isinstance(value, str) or key in _NOT_EXPRESSIONS:
            return value
        if key not in PROSE:
            return in_expression(value)
        value = value.replace(f"**{old.replace('_', ' ')}**", f"**{new.replace('_', ' ')}**")
        return re.sub(r"\{\{.+?\}\}", lambda found: in_expression(found[0]), value)

    data.update(renamed(data, ""))


def _names(held: Any) -> list[str]:
    return list(held) if isinstance(held, dict) else []


def _unused(name: str, taken: list[Any]) -> str:
    candidates = (f"{name}{number}" for number in range(2, len(taken) + 3))
    return next(free for free in (name, *candidates) if free not in taken)


def _shape(value: Any) -> list[int]:
    return [len(value), *_shape(value[0])] if isinstance(value, list) and value else []


def _ones(shape: Any) -> Any:
    is_sound = isinstance(shape, list) and all(type(n) is int and n <= 300 for n in shape)
    return [_ones(shape[1:2]) for _ in range(shape[0])] if is_sound and shape else 1
