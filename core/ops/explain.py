"""Where one number came from: a formula whose leaves are the cells that it was made of."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from core.ops.arithmetic import multiply
from core.ops.moves import lookup, pick, sources, transpose
from core.ops.node import Array, Cell, Index, Node, cell_at
from core.ops.operation import Kind, Op
from core.ops.rows import largest, smallest, total
from core.ops.vectors import matmul

MOST_TERMS = 12
TERMS_OF_A_LONG_ROW = 6


@dataclass(frozen=True, eq=False)
class Rest:
    """The terms that matter least, in a row that is too long to write out."""

    values: Array


@dataclass(frozen=True)
class Call:
    """A cellwise operation on its arguments, or a rowwise one on the terms of a row."""

    op: Op
    arguments: tuple[Formula, ...]


Formula = Cell | Call | Rest


def explain(cell: Cell) -> Formula | None:
    """The formula for a cell, back to the nearest named results. None for a given or a weight."""
    return None if cell.node.op is None else _opened(cell)


def source_cells(formula: Formula | None) -> Iterator[Cell]:
    if isinstance(formula, Cell):
        yield formula
    elif isinstance(formula, Call):
        for argument in formula.arguments:
            yield from source_cells(argument)


def origin(cell: Cell) -> Cell:
    """The cell that this one is a copy of, however often it was moved."""
    while cell.node.op and cell.node.op.kind is Kind.MOVE:
        cell = _moved_from(cell)
    return cell


def first_worked_out(cell: Cell) -> Cell:
    """Where this number was calculated or given, past any formula that would only repeat it."""
    while isinstance(formula := explain(cell), Cell):
        cell = formula
    return cell


def _opened(cell: Cell) -> Formula:
    node, index = cell.node, cell.index
    assert node.op is not None
    if node.op is matmul:  # Its steps would hold every product of a whole model's matrix.
        return _row_times_column(node, index)
    if node.steps:
        return _opened(Cell(node.steps, index))
    if node.op.kind is Kind.MOVE:
        return _term(_moved_from(cell), alone=True)
    if node.op.kind is Kind.CELLWISE:
        return Call(node.op, tuple(_term(_stretched(part, index)) for part in node.inputs))
    [rows] = node.inputs
    if rows.ndim == 0:
        return Call(node.op, (_term(Cell(rows)),))
    return _along(node.op, rows.value[index], lambda j: _term(Cell(rows, (*index, j))))


def _term(cell: Cell, alone: bool = False) -> Formula:
    """A cell as it appears in a formula: small nameless steps are written out in place."""
    node = cell.node
    if node.name or node.op is None:
        return cell
    if node.op.kind is Kind.MOVE:
        return _term(_moved_from(cell), alone)
    return _opened(cell) if alone or _is_short(node) else cell


def _is_short(node: Node, depth: int = 5) -> bool:
    """Whether a node is at most one pass along a row, with only a little arithmetic round it."""
    if node.name or node.op is None:
        return True
    if node.op.kind is Kind.COMPOSITE or depth == 0:
        return False
    inner = [part for part in node.inputs if part.op and part.op.kind is not Kind.COMPOSITE]
    depth = min(depth - 1, 2) if node.op.kind is Kind.ROWWISE else depth - 1
    return all(part.op.kind is Kind.MOVE or _is_short(part, depth) for part in inner if part.op)


def _along(op: Op, values: Array, term: Callable[[int], Formula]) -> Call:
    if len(values) <= MOST_TERMS or op.counts:
        return Call(op, tuple(term(j) for j in range(len(values))))
    sort_keys = -values if op is largest else values if op is smallest else -np.abs(values)
    leading = np.argsort(sort_keys)[:TERMS_OF_A_LONG_ROW]
    return Call(op, (*(term(int(j)) for j in leading), Rest(np.delete(values, leading))))


def _row_times_column(node: Node, index: Index) -> Call:
    a, b = node.inputs
    batch = index[: max(a.ndim, b.ndim, 2) - 2]
    row = (*_fitted(a.shape[:-2], batch), *index[len(batch) :][: a.ndim > 1])
    before, after = _fitted(b.shape[:-2], batch), index[-1:] if b.ndim > 1 else ()

    def term(j: int) -> Call:
        return Call(multiply, (_term(Cell(a, (*row, j))), _term(Cell(b, (*before, j, *after)))))

    with np.errstate(all="ignore"):
        return _along(total, a.value[row] * b.value[before].T[after], term)


def _fitted(shape: Index, index: Index) -> Index:
    """The index into a smaller array that was stretched to fit."""
    tail = index[len(index) - len(shape) :]
    return tuple(0 if size == 1 else i for size, i in zip(shape, tail, strict=True))


def _stretched(node: Node, index: Index) -> Cell:
    return Cell(node, _fitted(node.shape, index))


def _moved_from(cell: Cell) -> Cell:
    node, index = cell.node, cell.index
    first = node.inputs[0]
    # The next three need no map of cell numbers, which for a model's tables would be huge.
    if node.op is transpose:
        return Cell(first, (*index[:-2], *index[:-3:-1]))
    if node.op is lookup and not node.options.get("axis"):
        ids = node.inputs[1]
        row = int(np.nan_to_num(ids.value[index[: ids.ndim]])) % first.shape[0]
        return Cell(first, (row, *index[ids.ndim :]))
    if node.op is pick:
        places = np.indices(first.shape, sparse=True)
        key = node.options["key"]
        return Cell(first, tuple(int(np.broadcast_to(p, first.shape)[key][index]) for p in places))
    position = int(sources(node)[index])
    for part in node.inputs:
        if position < part.value.size:
            break
        position -= part.value.size
    return cell_at(part, position)
