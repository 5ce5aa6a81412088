"""docs/level-reference.md: every key, task type, view, function and slip."""

import json

from core.level.calculation import Calculation, Plan
from core.level.layout import tidy_json
from core.level.loading import json_schema, parse_level
from core.level.merging import Merged
from core.level.templates import template_files
from core.level.text import text_in
from core.level.vocabulary import vocabulary
from core.marking.diagnosis import mistakes
from core.marking.key import Key
from core.notation import ENGLISH
from core.ops.library import all_slips
from core.ops.node import Node
from core.play.dealing import deal
from tools.reference import examples

OPENING = """# Level reference

<!-- Written by tools/make_reference.py. -->

New to levels? Start with [your first level](first-level.md). [The level format](level-format.md)
explains text, expressions, variants and limits. There is more on [marking](marking.md),
[wiring and repair](wire-and-repair.md), [texts and models](model-levels.md) and
[training](training.md).

[Keys](#keys) · [Tasks](#tasks) · [Views](#views) · [Functions](#functions) · [Slips](#slips)

Keys in **bold** are needed. Every JSON example is a whole level that passes `token-tower check`.
For help in another editor, point a level's `"$schema"` at a copy of `levels/level.schema.json`."""

_KINDS = {"string": "text", "integer": "whole number", "boolean": "true or false", "array": "list"}
_SHARED = {"Task": ("id", "type", "prompt", "hints", "after", "views", "repeat")}
_SHARED["View"] = ("type", "of", "title")
_HEADINGS = {"OwnSlip": "Own slip", "TrayPart": "Tray part"}


def reference() -> str:
    sections = [OPENING, *_keys(), *_tasks(), *_views(), *_functions(), *_slips()]
    return "\n\n".join(sections) + "\n"


def table(headings: list[str], rows: list[list[str]]) -> str:
    lines = [[" ".join(cell.split()).replace("|", "\\|") for cell in row] for row in rows]
    head = f"| {' | '.join(headings)} |\n|{'---|' * len(headings)}\n"
    return head + "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _keys():
    yield from ("## Keys", "### The level", _key_table(json_schema()))
    for name, model in json_schema()["$defs"].items():
        if not name.endswith(tuple(_SHARED)):
            yield f"### {_heading(name)}"
            yield from [" ".join(model["description"].split())] if "description" in model else []
            yield _key_table(model)


def _tasks():
    yield from ("## Tasks", "Every task has these keys.", _shared_table("EnterTask", "Task"))
    templates = [path.read_text(encoding="utf-8") for path in template_files()]
    for kind, model in _types("Task").items():
        shown = [text for text in templates if json.loads(text)["tasks"][0]["type"] == kind]
        assert shown, f"Add a template for the task type {kind} to assets/templates."
        yield from (f"### The `{kind}` task", model["description"], _key_table(model, "Task"))
        yield from (f"```json\n{text}```" for text in shown)


def _views():
    yield from ("## Views", "Every view has these keys.", _shared_table("BarsView", "View"))
    for kind, model in _types("View").items():
        assert kind in examples.VIEWS, f"Add the view {kind} to {examples.__file__}."
        given, keys = examples.VIEWS[kind]
        yield from (f"### The `{kind}` view", model["description"])
        yield from (
            [_key_table(model, "View")] if model["properties"].keys() - _SHARED["View"] else []
        )
        level = _level(kind, given=given, views=[{"type": kind} | keys])
        yield f"```json\n{tidy_json(level)}```"


def _functions():
    yield "## Functions"
    givens = ", ".join(f"`{name}` is `{value}`" for name, value in examples.GIVEN.items())
    yield f"In the examples, {givens} and `reading` is `{examples.READING['reading']}`."
    by_name = {text.split("(")[0]: text for text in examples.FUNCTIONS + examples.MODEL_FUNCTIONS}
    rows, calculation = [], _calculation()
    for name, word in sorted(vocabulary().items()):
        assert name in by_name, f"Add the function {name} to {examples.__file__}."
        node = calculation[text := by_name[name]]
        result = "" if text in examples.MODEL_FUNCTIONS else f" gives {_shown(node)}"
        rows.append([f"`{word.usage}`", word.summary, f"`{text}`{result}"])
    yield table(["function", "what it does", "example"], rows)


def _slips():
    yield "## Slips"
    yield (
        "Every `enter` task looks for all of these, wherever they can be made. Name one in "
        "`catches` to keep only those variants in which it gives an answer of its own, or in a "
        "repair task's `faults` to plant it. The examples use the names above."
    )
    found = _slip_examples()
    missing = all_slips().keys() - found.keys()
    assert not missing, f"Add a site for the slips {missing} to {examples.__file__}."
    rows = [[f"`{name}`", slip.help, *found[name]] for name, slip in sorted(all_slips().items())]
    yield table(["id", "the learner is told", "example", "right", "with the slip"], rows)


def _slip_examples() -> dict[str, list[str]]:
    """For each slip, the shortest example in which it changes the result."""
    found: dict[str, list[str]] = {}
    calculation = _calculation()
    for text in [*examples.FUNCTIONS, *examples.SLIP_SITES]:
        answer = calculation[text]
        made = [] if text_in(answer) else mistakes(Key(answer, tuple(range(answer.value.size))))
        for mistake in made:
            right, wrong = _shown(answer), _shown(mistake.result)
            if wrong != right and "?" not in wrong and "∞" not in wrong.replace("−∞", ""):
                found.setdefault(mistake.slip.id, [f"`{text}`", right, wrong])
    return found


def _level(name: str, **keys: object) -> dict:
    task = {"id": "look", "type": "enter", "prompt": "Look, then type 1.", "answer": 1}
    return {"format": 2, "id": name, "title": name.capitalize(), **keys, "tasks": [task]}


def _calculation() -> Calculation:
    level = parse_level(_level("examples", given=examples.GIVEN, compute=examples.READING))
    return deal(Plan(level)).calculation


def _shown(node: Node) -> str:
    if words := text_in(node):
        return " ".join(
            f"`{piece}`" for piece in (words.axes[0] if isinstance(words, Merged) else [words.text])
        )
    return ENGLISH.show_array(node.value, 2)


def _types(ending: str) -> dict[str, dict]:
    """The models of tasks or views, by the `type` that picks each."""
    models = (model for name, model in json_schema()["$defs"].items() if name.endswith(ending))
    tags = ((model["properties"]["type"], model) for model in models)
    return {kind: model for tag, model in tags for kind in tag.get("enum") or [tag["const"]]}


def _shared_table(name: str, ending: str) -> str:
    model = json_schema()["$defs"][name]
    shared = {key: model["properties"][key] for key in _SHARED[ending]}
    shared["type"] = {"type": "string", "description": f"One of {', '.join(_types(ending))}."}
    return _key_table(model | {"properties": shared})


def _key_table(model: dict, without: str = "") -> str:
    rows = []
    for key, about in model["properties"].items():
        if key not in _SHARED.get(without, ()):
            name = f"**`{key}`**" if key in model.get("required", ()) else f"`{key}`"
            default = about.get("default")
            usual = "" if default in (None, "", [], {}) else f"`{json.dumps(default)}`"
            rows.append([name, _kind(about), usual, about.get("description", "")])
    return table(["key", "holds", "default", "meaning"], rows)


def _kind(about: dict) -> str:
    if "$ref" in about:
        heading = _heading(about["$ref"].rpartition("/")[2])
        return f"[{heading.lower()}](#{heading.lower().replace(' ', '-')})"
    if "discriminator" in about:
        name = "task" if "enter" in about["discriminator"]["mapping"] else "view"
        return f"[{name}](#{name}s)"
    if choices := about.get("enum") or ("const" in about and [about["const"]]):
        return ", ".join(f"`{json.dumps(choice)}`" for choice in choices)
    if parts := about.get("anyOf") or about.get("oneOf"):
        if {"string", "boolean"} <= {str(part.get("type")) for part in parts}:
            return "expression"
        return " or ".join(dict.fromkeys(_kind(p) for p in parts if p.get("type") != "null"))
    if inner := about.get("items"):
        return f"list ({_kind(inner)})"
    if isinstance(inner := about.get("additionalProperties"), dict):
        return f"name → {_kind(inner)}"
    return _KINDS.get(about.get("type"), about.get("type", "numbers"))


def _heading(name: str) -> str:
    return _HEADINGS.get(name, name.replace("Control", " control"))
