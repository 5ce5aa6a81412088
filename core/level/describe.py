"""Says what a result is in words and symbols, with names in place of numbers."""

from core.notation import MINUS, Notation
from core.ops.arithmetic import negative, power
from core.ops.moves import column, lookup, pick, row_label, stack, transpose
from core.ops.node import Node
from core.ops.operation import Kind
from core.ops.vectors import dot, matmul

_BETWEEN = {dot: "{0} · {1}", matmul: "{0} · {1}"}


def describe(node: Node, notation: Notation, opened: bool = False, depth: int = 6) -> str:
    """A named result goes by its name, unless it is `opened` to show how it is made."""
    if node.name and not (opened and node.op):
        return node.name
    if node.op is None:
        return notation.show_array(node.value, 4) if node.value.size <= 9 else "[…]"
    if depth == 0:
        return "…"
    parts = [
        f"({part.name})" if "," in part.name else describe(part, notation, depth=depth - 1)
        for part in _written_inputs(node)
    ]
    if node.op in (pick, lookup):
        return _part_of(node, parts[0])
    if node.op is stack:
        return f"[{notation.separator.join(parts)}]"
    if node.op is transpose:
        return f"{parts[0]}ᵀ"
    if node.op is column or (node.op.kind is Kind.MOVE and len(parts) == 1):
        return parts[0]
    if text := _template(node):
        return text.format(*(_bracketed(node, i, part) for i, part in enumerate(parts)))
    if len(parts) == 1 and " " not in parts[0]:
        return f"{node.op.noun} of {parts[0]}"
    return f"{node.op.noun}({notation.separator.join(parts)})"


def _template(node: Node) -> str:
    assert node.op is not None
    return node.op.text if node.op.kind is Kind.CELLWISE else _BETWEEN.get(node.op, "")


def _written_inputs(node: Node) -> tuple[Node, ...]:
    """The inputs, without those at the end that were left at their defaults."""
    assert node.op is not None
    inputs, defaults = list(node.inputs), list(node.op.forward.__defaults__ or ())
    while defaults and not (inputs[-1].name or inputs[-1].ndim or inputs[-1].op):
        if inputs[-1].value != defaults.pop():
            break
        inputs.pop()
    return tuple(inputs)


def _bracketed(node: Node, position: int, text: str) -> str:
    assert node.op is not None
    part, binding = node.inputs[position], node.op.binding
    is_power_base = node.op is power and position == 0
    if is_power_base and (text.startswith(MINUS) or (not part.name and "^" in text)):
        return f"({text})"
    if "^{0}" in node.op.text and " " in text:
        return f"({text})"
    if text.startswith(MINUS) and 3 < binding < 9 and (position or node.op is negative):
        return f"({text})"
    if node.op in _BETWEEN and not part.name and " of " in text:
        return f"({text})"
    loose = part.op and not part.name and _template(part) and part.op.binding < binding + position
    return f"({text})" if loose and binding < 9 else text


def _part_of(node: Node, whole: str) -> str:
    if label := row_label(node):
        table, found, column_label = whole.rpartition(" for ")
        if found and not node.inputs[0].name:
            return f"{table} for {label}, {column_label}"
        return label if node.ndim else f"{whole} for {label}"
    if node.op is pick and isinstance(place := node.options["key"][-1], int):
        labels = node.inputs[0].axes[len(node.options["key"]) - 1]
        return f"{whole} for {labels[place]}" if labels else f"{whole} [{place + 1}]"
    return f"part of {whole}"
