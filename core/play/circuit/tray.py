"""The kinds of part that a task offers: operations, signs, and the level's own functions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from core.errors import InputError
from core.level.calculation import Plan
from core.level.expressions import FUNCTIONS_BY_ANGLE_UNIT
from core.level.faults import suggestion
from core.level.signatures import signature, summary
from core.level.syntax import parse_heading
from core.level.wire_format import TrayPart
from core.ops.node import Node

MOST_PORTS = 4

Functions = Mapping[str, Callable[..., Node]]


@dataclass(frozen=True)
class PartKind:
    key: str
    label: str
    ports: tuple[str, ...]
    expression: str
    """What it does, in terms of its ports."""
    about: str = ""
    built: bool = False


def _sign(key: str, sign: str, label: str, about: str) -> tuple[str, PartKind]:
    return sign, PartKind(key, label, ("first", "second"), f"first {sign} second", about)


SIGNS = dict(
    [
        _sign("add", "+", "+ add", "Adds matching entries."),
        _sign("subtract", "-", "− subtract", "Takes the second away from the first."),
        _sign("multiply", "*", "× multiply", "Multiplies matching entries."),
        _sign("divide", "/", "÷ divide", "Divides the first by the second."),
        _sign("power", "**", "power", "Raises the first to the power of the second."),
        _sign("matmul", "@", "rows × cols", "Dots each row of the first with each column."),
    ]
)
_PASTED = {"×": "*", "·": "*", "÷": "/", "−": "-", "^": "**"}


def part_kind(entry: TrayPart, plan: Plan, extra: Functions, is_built: bool) -> PartKind:
    kind = plain_kind(entry.use, plan, extra)
    if not 0 < len(kind.ports) <= MOST_PORTS:
        raise InputError(f"A part needs from 1 to {MOST_PORTS} inputs.")
    label, about = entry.label or kind.label, entry.about or kind.about
    return replace(kind, label=label, about=about, built=is_built)


def plain_kind(use: str, plan: Plan, extra: Functions) -> PartKind:
    """`use` may name the ports, to offer an optional input: softmax(x, temperature)."""
    name, ports = parse_heading(use) if "(" in use else (use.strip(), None)
    signs = SIGNS | {kind.key: kind for kind in SIGNS.values()}
    functions = {**FUNCTIONS_BY_ANGLE_UNIT[plan.level.angle_unit], **extra}
    if name in plan.functions:
        ports, about = ports or plan.functions[name][0], plan.functions[name][1]
    elif sign := signs.get(_PASTED.get(name, name)):
        return sign
    elif function := functions.get(name):
        parameters = signature(function).parameters.values()
        ports = ports or [p.name for p in parameters if p.default is p.empty]
        about = summary(function)
    else:
        known = [*plan.functions, *signs, *functions]
        raise InputError(f"There is no part “{name}”.{suggestion(name, known)}")
    expression = f"{name}({', '.join(ports)})"
    return PartKind(name, name.replace("_", " "), tuple(ports), expression, about)
