"""Turns a file into a Level, or into a fault that says where, why and what to do."""

from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from core.errors import InputError
from core.level.catalog import load_catalog
from core.level.faults import LevelError, at, suggestion
from core.level.format import LATEST_FORMAT, Level
from core.level.source import read_json

_CAUSES = {
    "missing": "This key is needed.",
    "string_type": "This must be text, in double quotes.",
    "string_unicode": "This text holds a broken character. Retype it.",
    "float_type": "This must be a number, with no quotes.",
    "int_type": "This must be a whole number, with no quotes and no point.",
    "list_type": "This must be a list, between [ and ].",
    "dict_type": "This must be an object, between {{ and }}.",
    "model_type": "This must be an object, between {{ and }}.",
    "model_attributes_type": "This must be an object, between {{ and }}.",
    "union_tag_not_found": "This needs a “type”.",
    "string_pattern_mismatch": "An id may hold only letters, digits, - and _, with no spaces.",
    "too_long": "This is over the limit of {max_length} entries.",
    "too_short": "This needs at least {min_length}.",
    "string_too_long": "This is over the limit of {max_length} characters.",
    "value_error": "{error}",
    "bool_parsing": "This must be true or false.",
    "string_too_short": "This cannot be empty.",
}
# What people write for a key, when it is no misspelling.
_OTHER_WORDS = {
    "prompt": "question text instruction instructions",
    "tasks": "questions exercises steps",
    "title": "name label caption",
    "intro": "description introduction",
    "given": "variables numbers data inputs",
    "compute": "results formulas calculate",
    "answer": "solution result formula",
    "decimals": "places precision dp round",
    "options": "choices answers",
    "when": "correct right",
    "reason": "feedback",
    "after": "feedback explanation",
    "columns": "labels names",
    "from": "min low start",
    "to": "max high end",
    "of": "data show values",
}
_MOST_TOLD = 20

_Steps = tuple[str | int, ...]


def find_level(id_or_path: str) -> Level:
    return load_level(level_path(id_or_path))


def level_path(id_or_path: str) -> Path:
    """The file of a built-in level, or else the path itself."""
    catalog, path = load_catalog(), Path(id_or_path)
    if entry := catalog.find(id_or_path):
        return entry.path
    if path.is_dir():
        raise InputError(f"“{id_or_path}” is a folder. Name a level file that is in it.")
    if path.name == id_or_path and not path.suffix and not path.is_file():
        known = [entry.id for entry in catalog.entries]
        raise InputError(f"There is no level “{id_or_path}”.{suggestion(id_or_path, known)}")
    return path


def load_level(path: Path) -> Level:
    with at(file=path):
        return parse_level(read_json(path))


def parse_level(data: Any) -> Level:
    try:
        return Level.model_validate(data)
    except (ValidationError, RecursionError) as error:
        raise faults_of_form(data)[0] from error


def faults_of_form(data: Any) -> list[LevelError]:
    """The keys that are misspelt or missing, and the values of the wrong kind."""
    try:
        Level.model_validate(data)
    except RecursionError:
        return [LevelError("Brackets are nested too deeply.")]
    except ValidationError as error:
        version = data.get("format") if isinstance(data, dict) else None
        if type(version) is int and version > LATEST_FORMAT:
            return [LevelError("This level needs a newer Token Tower.", "format")]
        faults: dict[str, LevelError] = {}
        for problem in _worth_telling(error.errors(include_url=False)):
            place = _place(problem, data)
            faults.setdefault(place, LevelError(_cause(problem), place))
        return list(faults.values())
    return []


def _worth_telling(problems: list[ErrorDetails]) -> list[ErrorDetails]:
    """A misspelt key also makes the right one missing, and is the better thing to say."""
    strays = [p for p in problems if p["type"] == "extra_forbidden"][:_MOST_TOLD]
    meant = {(*p["loc"][:-1], _key_meant(p["loc"])) for p in strays}
    others = [p for p in problems if p["type"] != "extra_forbidden"]
    return (
        strays + [p for p in others if p["type"] != "missing" or p["loc"] not in meant][:_MOST_TOLD]
    )


@cache
def json_schema() -> dict[str, Any]:
    schema = Level.model_json_schema()
    bare = [{"type": "number"}, {"type": "array"}]
    schema["properties"]["given"]["additionalProperties"] = {
        "anyOf": [*bare, {"$ref": "#/$defs/Given"}]
    }
    for name in ("TrayPart", "Fault"):  # Each may be written as just a name.
        whole = schema["$defs"][name]
        schema["$defs"][name] = whole | {"type": ["object", "string"]}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema


def _cause(problem: ErrorDetails) -> str:
    kind, context = problem["type"], problem.get("ctx", {})
    if kind == "extra_forbidden":
        return f"The key “{problem['loc'][-1]}” has no meaning here. {_advice(problem['loc'])}"
    if kind == "union_tag_invalid":
        known = context["expected_tags"].replace("'", "").split(", ")
        return (
            f"“{context['tag']}” is not a type.{suggestion(context['tag'], known)} "
            f"The types are {', '.join(known)}."
        )
    if kind in _CAUSES:
        return _CAUSES[kind].format(**context)
    return problem["msg"].replace("Input should", "This must") + "."


def _advice(steps: _Steps) -> str:
    if meant := _key_meant(steps):
        return f"Did you mean “{meant}”?"
    return f"The keys here are {', '.join(_keys_at(steps[:-1]))}."


def _key_meant(steps: _Steps) -> str | None:
    key, known = str(steps[-1]).lower()[:64], _keys_at(steps[:-1])
    same_sense = [name for name in known if key in _OTHER_WORDS.get(name, "").split()]
    return next(iter(same_sense + get_close_matches(key, known, 1, 0.7)), None)


def _keys_at(steps: _Steps) -> list[str]:
    """The keys that the object at the end of pydantic's steps may have."""
    models = [json_schema()]
    for step in steps:
        tagged = [m for m in models if step in _tags(m)]
        inner = (
            m.get("properties", {}).get(step) or m.get("items") or m.get("additionalProperties")
            for m in models
        )
        models = tagged or [m for part in inner if part for m in _choices(part)] or models
    return list(dict.fromkeys(key for m in models for key in m.get("properties", ())))


def _tags(model: dict[str, Any]) -> list[str]:
    tag = model.get("properties", {}).get("type", {})
    return list(tag.get("enum", [tag.get("const")]))


def _choices(part: dict[str, Any]) -> list[dict[str, Any]]:
    if "$ref" in part:
        return [json_schema()["$defs"][part["$ref"].rpartition("/")[2]]]
    inner = part.get("anyOf") or part.get("oneOf")
    return [model for choice in inner for model in _choices(choice)] if inner else [part]


def _place(problem: ErrorDetails, data: Any) -> str:
    """The path to a fault, without the steps that are pydantic's and not the file's."""
    place, steps = "", problem["loc"]
    for position, step in enumerate(steps, 1):
        if isinstance(data, list) and isinstance(step, int) and step < len(data):
            place, data = f"{place}[{step}]", data[step]
        elif isinstance(data, dict) and step in data and data.get("type") != step:
            place, data = f"{place}.{step}", data[step]
        elif position == len(steps) and problem["type"] == "missing":
            place += f".{step}"
    return place.lstrip(".")
