"""Which fields the studio's form has for a level. Rarer keys are left to the JSON."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from itertools import islice
from typing import Any, Literal

from core.classroom import field_texts as texts
from core.classroom.level_edits import GIVEN_KINDS, Data, Steps, add, add_task, value_at
from core.level.format import MOST_NAMES
from core.level.loading import json_schema
from core.level.places import joined
from core.level.source import read_json
from core.level.templates import template_files

Adder = tuple[str, Callable[[Data], Steps]]
"""A button's words, and the change that it makes."""


@dataclass(frozen=True)
class Field:
    steps: Steps
    label: str
    spelling: texts.Spelling = texts.WORD
    example: str = ""
    control: Literal["text", "name", "kind", "menu", "tick"] = "text"
    choices: Sequence[tuple[str, Any]] = ()
    is_needed: bool = False
    """Emptying it leaves an empty text, where otherwise it removes the key."""


@dataclass(frozen=True)
class Group:
    """A card, which can be removed. Each row holds one field, or several short ones."""

    steps: Steps
    title: str
    rows: list[list[Field]]
    adders: list[Adder] = field(default_factory=list)


@dataclass(frozen=True)
class Section:
    title: str
    groups: list[Group]
    adders: list[Adder] = field(default_factory=list)


# A key's label, spelling and example. Any other key is edited as JSON.
_KEYS = {
    "title": ("Title", texts.WORD, ""),
    "intro": ("Opening text", texts.TEXT, "**bold**, $x^2$, {{name}}"),
    "outro": ("Closing text", texts.TEXT, ""),
    "id": ("Id", texts.WORD, ""),
    "value": ("Value", texts.NUMBERS, "3, or 1, 2, 3, or a row on each line"),
    "columns": ("Labels", texts.LABELS, "one for each entry or column"),
    "rows": ("Row labels", texts.LABELS, "for a table"),
    "from": ("From", texts.NUMBER, ""),
    "to": ("To", texts.NUMBER, ""),
    "step": ("Step", texts.NUMBER, "1"),
    "require": ("Conditions", texts.EXPRESSIONS, "such as bill < 50, one on each line"),
    "prompt": ("Question", texts.TEXT, ""),
    "answer": ("Answer", texts.EXPRESSION, "a result's name, or a formula"),
    "decimals": ("Decimal places", texts.NUMBER, "2"),
    "catches": ("Slips to tell apart", texts.SLIPS, "Ctrl+Space lists them"),
    "by": ("Order by", texts.EXPRESSION, ""),
    "goal": ("Goal", texts.EXPRESSION, ""),
    "target": ("Target", texts.EXPRESSION, ""),
    "hints": ("Hints", texts.LINES, "one on each line; more are worked out"),
    "after": ("Said afterwards", texts.TEXT, ""),
    "text": ("Text", texts.WORD, ""),
    "when": ("Right when", texts.EXPRESSION, "true, or a condition"),
    "reason": ("Reason", texts.TEXT, ""),
    "help": ("Advice", texts.TEXT, ""),
    "of": ("Shows", texts.EXPRESSIONS, "a name on each line"),
}
_TASK_KEYS = {
    "enter": ("answer", "decimals", "catches"),
    "choose": ("options", "several"),
    "rank": ("by", "order"),
    "steer": ("controls", "goal", "par", "solution"),
    "wire": ("parts", "target"),
    "repair": ("parts", "target", "faults"),
    "train": ("lesson", "controls", "goal", "par", "solution"),
}
_KIND_NAMES = ("Fixed", "Random", "One of a list", "Text")


def place_of(steps: Steps) -> str:
    return reduce(joined, steps, "")


def sections(data: Data) -> list[Section]:
    about = [[_field(data, (key,))] for key in ("title", "intro", "outro", "id", "angles")]
    givens = [_given(data, steps) for steps in _inside(data, ("given",))]
    results = [_result(steps) for steps in _inside(data, ("compute",))]
    conditions = Group((), "", [[_field(data, ("require",))]])
    slips = [_slip(data, steps) for steps in _inside(data, ("slips",))]
    tasks = [group for steps in _inside(data, ("tasks",)) for group in _task(data, steps)]
    return [
        Section("About", [Group((), "", about)]),
        Section("Numbers", givens, [_adder("numbers", ("given",), {"value": 1}, "number")]),
        Section(
            "Results", [*results, conditions], [_adder("a result", ("compute",), "1", "result")]
        ),
        Section("Tasks", tasks, _task_adders()),
        Section("Your own slips", slips, [_slip_adder(data)]),
        Section("Pictures", list(_views(data, ())), [_view_adder(data)]),
    ]


def _inside(data: Data, steps: Steps) -> list[Steps]:
    held = value_at(data, steps)
    keys = held if isinstance(held, dict) else range(len(held)) if isinstance(held, list) else ()
    return [(*steps, key) for key in islice(keys, MOST_NAMES)]


def _field(data: Data, steps: Steps) -> Field:
    key = str(steps[-1])
    if key in ("several", "predict"):
        return Field(steps, "Pick several" if key == "several" else "Just a guess", control="tick")
    if key == "order":
        ways = [("Largest first", None), ("Smallest first", "ascending")]
        return Field(steps, "Order", control="menu", choices=ways)
    if key == "angles":
        default = "degrees" if data.get("format") == 1 else "radians"
        units = [(f"Default ({default})", None), ("Radians", "radians"), ("Degrees", "degrees")]
        return Field(steps, "Angles", control="menu", choices=units)
    label, usual, example = _KEYS.get(key, (key.capitalize(), texts.JSON, ""))
    if (key == "from" and "views" in steps) or (key == "of" and "controls" in steps):
        usual = texts.WORD  # Here the key means something else: one word.
    spelling = _spelling(key, value_at(data, steps), usual)
    return Field(steps, label, spelling, example, is_needed=key in ("title", "id", *GIVEN_KINDS))


def _spelling(key: str, value: Any, usual: texts.Spelling) -> texts.Spelling:
    """The usual way to write a key's value, unless this value would not survive it."""
    if not isinstance(value, list):
        is_text = isinstance(value, str | None) and key not in _KEYS and _may_be_text(key)
        return texts.EXPRESSION if is_text else texts.TEXT if key == "text" else usual
    words = [part for part in value if isinstance(part, str)]
    if any("\n" in word or word != word.strip() or not word for word in words):
        return texts.JSON
    if key == "parts" and words == value:
        return texts.EXPRESSIONS
    has_commas = usual is texts.LABELS and any("," in word or ";" in word for word in words)
    return texts.LINES if has_commas or key == "text" else usual


def _may_be_text(key: str) -> bool:
    abouts = (model["properties"].get(key, {}) for model in json_schema()["$defs"].values())
    return any(p.get("type") == "string" for about in abouts for p in about.get("anyOf", [about]))


def _rows(
    data: Data, steps: Steps, usual: Sequence[str], skip: Sequence[str] = ()
) -> list[list[Field]]:
    """The usual keys of an object, then any others that it has. A range shares one row."""
    keys = dict.fromkeys([*usual, *(s[-1] for s in _inside(data, steps) if isinstance(s[-1], str))])
    fields = {key: _field(data, (*steps, key)) for key in keys if key not in skip}
    ends = [fields.pop(key) for key in ("from", "to", "step") if "to" in keys and key in fields]
    return [row for row in (ends, *([one] for one in fields.values())) if row]


def _given(data: Data, steps: Steps) -> Group:
    kind = next((key for key in GIVEN_KINDS if value_at(data, (*steps, key)) is not None), "value")
    kinds = list(zip(_KIND_NAMES, GIVEN_KINDS, strict=True))
    head = [
        [Field(steps, "Name", control="name")],
        [Field((*steps, kind), "Is", control="kind", choices=kinds)],
    ]
    drawn = _rows(data, (*steps, "random"), ("from", "to", "step")) if kind == "random" else []
    usual = (kind,) if kind == "text" else (kind, "columns", "rows")
    return Group(steps, "", [*head, *drawn, *_rows(data, steps, usual, ("random", "role"))])


def _result(steps: Steps) -> Group:
    formula = Field(steps, "Formula", texts.EXPRESSION, is_needed=True)
    return Group(steps, "", [[Field(steps, "Name", control="name")], [formula]])


def _named_formulas(
    data: Data, steps: Steps, label: str, spelling: texts.Spelling
) -> list[list[Field]]:
    return [[Field(s, label.format(s[-1]), spelling, is_needed=True)] for s in _inside(data, steps)]


def _task(data: Data, steps: Steps) -> Iterator[Group]:
    kind = str(value_at(data, (*steps, "type")))
    usual = ("prompt", *_TASK_KEYS.get(kind, ()), "hints", "after")
    nested = ("options", "controls", "views", *(("solution",) if "controls" in usual else ()))
    rows = _rows(data, steps, usual, ("type", *nested))
    spelling = texts.NUMBER if kind == "train" else texts.EXPRESSION
    rows[-1:-1] = _named_formulas(data, (*steps, "solution"), "A winning {0}", spelling)
    adders = [_adder("an option", (*steps, "options"), {"text": "Neither"})] * (kind == "choose")
    yield Group(steps, f"Task {_count(steps)}: {kind}", rows, adders)
    for option in _inside(data, (*steps, "options")):
        yield Group(
            option, f"Option {_count(option)}", _rows(data, option, ("text", "when", "reason"))
        )
    for control in _inside(data, (*steps, "controls")):
        ends = ("from", "to", "step") if value_at(data, (*control, "to")) is not None else ()
        yield Group(control, f"The player changes {control[-1]}", _rows(data, control, ends))
    yield from _views(data, steps)


def _slip(data: Data, steps: Steps) -> Group:
    wrong = _named_formulas(data, (*steps, "replace"), "In place of {0}", texts.EXPRESSION)
    return Group(steps, "", [*_rows(data, steps, ("id", "help"), ("replace",)), *wrong])


def _views(data: Data, owner: Steps) -> Iterator[Group]:
    kinds = json_schema()["properties"]["views"]["anyOf"][0]["items"]["discriminator"]["mapping"]
    for steps in _inside(data, (*owner, "views")):
        menu = Field((*steps, "type"), "Drawn as", control="menu", choices=[(k, k) for k in kinds])
        title = f"Picture {_count(steps)}" + (f" of task {_count(owner)}" if owner else "")
        yield Group(steps, title, [[menu], *_rows(data, steps, ("of",), ("type",))])


def _count(steps: Steps) -> str:
    return str(steps[-1] + 1 if isinstance(steps[-1], int) else steps[-1])


def _adder(what: str, steps: Steps, value: Any, name: str = "") -> Adder:
    return f"Add {what}", partial(add, steps=steps, value=value, name=name)


def _task_adders() -> list[Adder]:
    kinds = {read_json(path)["blurb"].split(":")[0]: path for path in template_files()}
    return [(kind, partial(add_task, template=path)) for kind, path in kinds.items()]


def _slip_adder(data: Data) -> Adder:
    name = next((steps[-1] for steps in reversed(_inside(data, ("compute",)))), "result")
    formula, count = value_at(data, ("compute", name)) or "0", len(_inside(data, ("slips",)))
    slip = {
        "id": f"my-slip-{count + 1}",
        "help": "Look again.",
        "replace": {name: f"2 * ({formula})"},
    }
    return _adder("a slip", ("slips",), slip)


def _view_adder(data: Data) -> Adder:
    names = [steps[-1] for steps in _inside(data, ("given",))]
    return _adder("a picture", ("views",), {"type": "matrix", "of": names[:1]})
