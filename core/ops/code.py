"""Writes a calculation as a numpy program that prints the same result."""

import keyword
import re
import sys
from collections.abc import Mapping, Sequence
from graphlib import TopologicalSorter
from typing import Any

import numpy as np

from core.ops.explain import Call, Formula, Rest, explain, first_worked_out, source_cells
from core.ops.node import Array, Cell, Node
from core.ops.operation import Kind, Op
from core.ops.rows import largest, smallest, total
from core.ops.trace import ancestors
from core.ops.wording import title

MOST_NUMBERS = 2000
MAX_STEP_COUNT = 40
_REDUCTIONS = {total: "the sum", largest: "the largest", smallest: "the smallest"}
ATOM = 9
Code = tuple[str, int]
"""An expression, and how tightly it holds together."""


def numpy_code(target: Cell | Node) -> str:
    """The whole calculation from its givens; for a cell of a large model, its last operation."""
    node = target.node if isinstance(target, Cell) else target
    index = target.index if isinstance(target, Cell) else ()
    numbers = sum(part.value.size for part in ancestors([node]) if part.op is None)
    if numbers > MOST_NUMBERS and isinstance(target, Cell):
        lines, result = _write_last_operation(first_worked_out(target))
    else:
        lines, result = _program(node)
        result += str(list(index)) if index else ""
    return "\n".join(["import numpy as np", "", *lines, f"print({result})", ""])


def _program(root: Node) -> tuple[list[str], str]:
    nodes = ancestors([root], _parts)
    used = [part for node in nodes for part in _parts(node)]
    lines: list[str] = []
    taken = {"np", "print", "range"}
    written: dict[Node, Code] = {}
    for node in nodes:
        code = _node_code(node, [written[part] for part in _parts(node)])
        if node.name or node is root or (node.op and used.count(node) > 1):
            name = _variable(node.name or "result", taken)
            lines.append(f"{name} = {code[0]}")
            code = name, ATOM
        written[node] = code
    return lines, written[root][0]


def _parts(node: Node) -> tuple[Node, ...]:
    return (node.steps,) if node.op and not node.op.code and node.steps else node.inputs


def _node_code(node: Node, parts: list[Code]) -> Code:
    if node.op is None:
        return _literal(node.value)
    if not node.op.code:
        return parts[0]
    options = {**(node.op.forward.__kwdefaults__ or {}), **node.options}
    return _filled(node.op, parts, {name: _option(value) for name, value in options.items()})


def _filled(op: Op, parts: Sequence[Code], options: dict[str, str]) -> Code:
    code = op.code
    # Only a bare argument, between brackets or commas, is safe whatever it holds.
    for position, (text, binding) in enumerate(parts):
        blank = f"{{{position}}}"
        safe = re.findall(rf"(?:^|[(,] ?){re.escape(blank)}(?=[,)]|$)", code)
        bare = len(safe) == code.count(blank)
        needs = _binding(op) + (position > 0 or op.name == "power")
        options[str(position)] = text if bare or binding >= min(needs, ATOM) else f"({text})"
    options["all"] = ", ".join(text for text, _ in parts)
    text = re.sub(r"\{(\w+)\}", lambda found: options[found[1]], code)
    return text, parts[0][1] if code == "{0}" else 5 if code.endswith("* 1.0") else _binding(op)


def _binding(op: Op) -> int:
    return op.binding if re.fullmatch(r"-\{0\}|\{0\} \S+ \{1\}", op.code) else ATOM


def _write_last_operation(target: Cell) -> tuple[list[str], str]:
    """A line for each step inside the operation that made `target`, and the last one's variable."""
    upstream = ancestors(target.node.inputs)
    formulas = {target: explain(target) or target}
    cells = [target]
    for cell in cells:  # Breadth first, so that the limit drops the steps furthest from `target`.
        for source in source_cells(formulas[cell]):
            is_step = source.node not in upstream and source not in formulas
            if is_step and len(cells) < MAX_STEP_COUNT and (formula := explain(source)):
                formulas[source] = formula
                cells.append(source)
    sources = {cell: [s for s in source_cells(formulas[cell]) if s != cell] for cell in cells}
    lines, variables, taken = list[str](), dict[Cell, str](), {"np", "print"}
    for cell in TopologicalSorter(sources).static_order():
        if cell in formulas:
            code, _ = _formula_code(formulas[cell], variables)
            variables[cell] = _variable(title(cell), taken)
            lines.append(f"{variables[cell]} = {code}")
    return lines, variables[target]


def _formula_code(formula: Formula, variables: Mapping[Cell, str]) -> Code:
    if isinstance(formula, Cell):
        is_variable = formula in variables
        return (variables[formula], ATOM) if is_variable else _literal(np.asarray(formula.value))
    assert isinstance(formula, Call)
    if formula.op.kind is not Kind.ROWWISE:
        return _filled(formula.op, [_formula_code(one, variables) for one in formula.arguments], {})
    terms = (
        _write_rest(formula.op, term)
        if isinstance(term, Rest)
        else f"{_formula_code(term, variables)[0]},"
        for term in formula.arguments
    )
    return _filled(formula.op, [("[\n" + "".join(f"    {t}\n" for t in terms) + "]", ATOM)], {})


def _write_rest(op: Op, rest: Rest) -> str:
    """The remaining terms of a row, reduced to one if there are too many to read."""
    if len(rest.values) <= MOST_NUMBERS or op not in _REDUCTIONS:
        return f"*{_numbers(rest.values)},"
    value = _numbers(op.forward(rest.values.astype(np.float64)))
    return f"{value},  # {_REDUCTIONS[op]} of the other {len(rest.values):,}"


def _literal(value: Array) -> Code:
    text = _numbers(value)
    return (f"np.array({text})", ATOM) if value.ndim else (text, 6 if text[0] == "-" else ATOM)


def _numbers(values: Array) -> str:
    text = np.array2string(
        values,
        max_line_width=88,
        threshold=sys.maxsize,
        separator=", ",
        formatter={"float_kind": lambda number: repr(float(number))},
    )
    return re.sub("inf|nan", r"np.\g<0>", text)


def _option(value: Any) -> str:
    if isinstance(value, slice):
        ends = (value.start, value.stop, value.step)[: 2 if value.step is None else 3]
        return ":".join("" if end is None else str(end) for end in ends)
    if isinstance(value, tuple) and any(isinstance(part, slice) for part in value):
        return ", ".join(map(_option, value))
    return repr(value)


def _variable(name: str, taken: set[str]) -> str:
    stem = re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_") or "result"
    stem = f"_{stem}" if stem[0].isdigit() or keyword.iskeyword(stem) else stem
    variable, count = stem, 1
    while variable in taken:
        count += 1
        variable = f"{stem}_{count}"
    taken.add(variable)
    return variable
