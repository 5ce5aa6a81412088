"""A digest of a level's calculation and tasks, which edits to its wording leave unchanged.

Journals store it, so it is defined on the level file's JSON keys, omitting those at their defaults.
"""

import hashlib
import json
import re
from functools import cache
from typing import Any

from core.level.format import Level
from core.resources import ASSETS

RELEASED_FINGERPRINTS_PATH = ASSETS / "released-fingerprints.json"

type JsonObject = dict[str, Any]

_LEVEL_DISPLAY_KEYS = {
    *("$schema", "format", "angles", "title", "blurb", "intro", "outro", "teaches"),
    *("boss", "optional", "show", "views", "arithmetic"),
}
_TASK_DISPLAY_KEYS = {"prompt", "hints", "after", "views", "hide", "items", "output"}
_TASK_ENTRY_DISPLAY_KEYS = {
    "options": {"text", "reason"},
    "parts": {"label", "about", "built", "from_level"},
    "faults": {"help"},
}
_LABEL_KEYS = ("rows", "columns")
_TRIGONOMETRIC_NAME = re.compile(r"\b(?:sin|cos|tan)\b")
_STRING_LITERAL = re.compile(r"""(?=(['"])(.*?)\1)""")


def compute_fingerprint(level: Level) -> str:
    """16 hexadecimal digits. The angle unit counts only if a function depends on it."""
    dumped = level.model_dump_json(by_alias=True, exclude_defaults=True, warnings=False)
    document = json.loads(dumped, parse_int=float)  # 1 and 1.0 are the same number.
    givens = document.get("given", {})
    semantics = _omit_keys(document, _LEVEL_DISPLAY_KEYS | {"given"}) | {
        "slips": [_omit_keys(slip, {"help"}) for slip in document.get("slips", [])],
        "tasks": [_strip_task(task, givens) for task in document["tasks"]],
    }
    strings = _collect_strings(semantics)
    if any(map(_TRIGONOMETRIC_NAME.search, strings)):
        semantics["angles"] = level.angle_unit
    used_labels = {match[2] for text in strings for match in _STRING_LITERAL.finditer(text)}
    used_labels.update(_collect_strings(document["tasks"], only_under="cells"))
    semantics["given"] = {name: _strip_given(given) for name, given in givens.items()}
    semantics["labels"] = sorted(
        [section, name, key, index, label]
        for section in ("given", "show")
        for name, entry in document.get(section, {}).items()
        for key in _LABEL_KEYS
        for index, label in enumerate(entry.get(key, []))
        if label in used_labels
    )
    return hashlib.sha256(json.dumps(semantics, sort_keys=True).encode()).hexdigest()[:16]


def matches_level(record: JsonObject, level_hash: str, fingerprint: str) -> bool:
    """Whether `record` was written for the same calculation and tasks.

    A record without a `fingerprint` matches an identical file, or a reworded built-in level.
    """
    stored_hash = str(record.get("hash"))
    stored = record.get("fingerprint") or _load_released_fingerprints().get(stored_hash)
    return stored_hash == level_hash or stored == fingerprint


@cache
def _load_released_fingerprints() -> dict[str, str]:
    """Fingerprints by `Level.hash`, for the built-in levels of version 0.1.0."""
    return dict(json.loads(RELEASED_FINGERPRINTS_PATH.read_bytes()))


def _strip_given(given: JsonObject) -> JsonObject:
    stripped = _omit_keys(given, {"role", *_LABEL_KEYS})
    if "random" in given:
        implied_shape = [float(len(given[key])) for key in _LABEL_KEYS if key in given]
        stripped["random"] = {"shape": implied_shape} | given["random"]
    return stripped


def _strip_task(task: JsonObject, givens: JsonObject) -> JsonObject:
    stripped = _omit_keys(task, _TASK_DISPLAY_KEYS)
    for key in task.keys() & _TASK_ENTRY_DISPLAY_KEYS.keys():
        stripped[key] = [_omit_keys(entry, _TASK_ENTRY_DISPLAY_KEYS[key]) for entry in task[key]]
    if "voice" in task:
        stripped["voice"] = True
    for name, control in task.get("controls", {}).items():
        # A text given takes the option itself as its value; a numeric one takes the index.
        if "options" in control and "text" not in givens.get(name, {}):
            options, solution = control["options"], task["solution"].get(name)
            stripped["controls"] = stripped["controls"] | {name: {"options": len(options)}}
            if solution in options and not solution.isdigit():
                stripped["solution"] = stripped["solution"] | {name: str(options.index(solution))}
    return stripped


def _omit_keys(fields: JsonObject, keys: set[str]) -> JsonObject:
    return {key: value for key, value in fields.items() if key not in keys}


def _collect_strings(value: Any, only_under: str | None = None) -> list[str]:
    """The strings nested in a JSON value; with `only_under`, those beneath that key."""
    if isinstance(value, dict):
        return [
            text
            for key, entry in value.items()
            for text in _collect_strings(entry, None if key == only_under else only_under)
        ]
    if isinstance(value, list):
        return [text for entry in value for text in _collect_strings(entry, only_under)]
    return [value] if isinstance(value, str) and only_under is None else []
