"""How far honest hand-rounding can move an answer.

People round as they go, and not all in the same places. So the schoolbook steps are replayed on
many routes at once, each rounding its own share of the numbers along the way. Arrays here have
the routes as their first axis, of length 1 until the routes part.
"""

from functools import cache

import numpy as np

from core.errors import InputError
from core.marking.precision import Precision, rounded
from core.ops.effort import exert
from core.ops.moves import sources
from core.ops.node import Array, Node
from core.ops.operation import Kind
from core.ops.trace import ancestors, is_small, worked_parts

ROUTES = 256
MOST_CELLS_OF_WORKING = 20_000
_HABITS = 509  # A prime, so that cells a whole row apart do not share their habit.
_UNROUNDED = 9  # Extra places, which is as good as not rounding.
_TOO_LONG = f"This takes over {MOST_CELLS_OF_WORKING:,} numbers of working, too many to do by hand."


@np.errstate(over="ignore")  # An unbounded drift is the largest float.
def tolerance(answer: Node, precision: Precision, results: Array) -> Array:
    """How far each cell may be from its true value and still be right: the answer's shape.

    `results` comes from `replay_steps`.
    """
    truth = answer.value
    drift = deviation(answer, precision, results)
    unit = precision.unit(truth)
    slack = np.where(drift > 0, np.maximum(1.5 * drift, precision.working_unit(truth)), 0)
    return np.asarray(unit / 2 + np.minimum(1e-9, unit * 1e-6) + slack)


def deviation(answer: Node, precision: Precision, results: Array) -> Array:
    """The furthest that any of `results` is from the true value, in each cell."""
    truth = answer.value
    with np.errstate(all="ignore"):
        gaps = np.where(results == truth, 0, np.nan_to_num(np.abs(results - truth), nan=np.inf))
        drift = gaps.max(axis=0)
        is_noise = drift <= 1e-7 * precision.unit(truth) + 1e-13 * np.abs(truth)
    return np.asarray(np.where(is_noise, 0, drift))


def replay_steps(answer: Node, precision: Precision) -> Array:
    """Each route's result before its final rounding: (routes, *answer.shape)."""
    nodes = ancestors([answer], _parts)
    if (cells := sum(node.value.size for node in nodes if node.op)) > MOST_CELLS_OF_WORKING:
        raise InputError(_TOO_LONG)
    exert(2 * len(nodes), cells * ROUTES)
    carried: dict[Node, Array] = {}  # As written down, and used in the next step.
    unrounded: dict[Node, Array] = {}
    offset = 0
    with np.errstate(all="ignore"):
        for node in nodes:
            if node.op is None:
                carried[node] = unrounded[node] = node.value[None]
            elif node.steps:
                carried[node], unrounded[node] = carried[node.steps], unrounded[node.steps]
            elif node.op.kind is Kind.MOVE:
                carried[node] = move_on_routes(node, carried)
                unrounded[node] = move_on_routes(node, unrounded)
            else:
                unrounded[node] = apply_to_routes(node, [carried[part] for part in node.inputs])
                carried[node] = _written_down(unrounded[node], precision, offset)
                offset += node.value.size
    return unrounded[answer]


def _parts(node: Node) -> tuple[Node, ...]:
    if node.op and not is_small(node):
        raise InputError(_TOO_LONG)
    return worked_parts(node)


def apply_to_routes(node: Node, operands: list[Array]) -> Array:
    """Runs the node's forward on every route. Each operand is (routes, *its input's shape)."""
    assert node.op is not None
    pairs = list(zip(operands, node.inputs, strict=True))
    if all(len(values) == 1 for values in operands):
        return node.value[None]
    rank = node.ndim + (node.op.kind is Kind.ROWWISE)
    lined_up = (
        values.reshape(-1, *[1] * (rank - part.ndim), *part.shape) for values, part in pairs
    )
    return np.asarray(node.op.forward(*lined_up))


def move_on_routes(node: Node, values: dict[Node, Array]) -> Array:
    """Makes a move on every route: (routes, *node.shape)."""
    assert node.op is not None
    rows = [values[part].reshape(len(values[part]), -1) for part in node.inputs[: node.op.moved]]
    if (route_count := max(map(len, rows))) == 1:
        return node.value[None]
    if len(rows) > 1:
        rows = [np.hstack([np.broadcast_to(row, (route_count, row.shape[1])) for row in rows])]
    return rows[0][:, sources(node)]


def is_rounded(values: Array, precision: Precision) -> bool:
    """Whether rounding to the working places would leave every cell of `values` unchanged."""
    tidy = rounded(values, 1 / precision.working_unit(values))
    is_unchanged = np.abs(tidy - values) <= 1e-13 * np.abs(values) + 1e-15
    return bool((is_unchanged | np.isinf(values)).all())


def _written_down(values: Array, precision: Precision, offset: int) -> Array:
    if len(values) == 1 and is_rounded(values, precision):
        return values
    columns = np.arange(offset, offset + values[0].size)
    finer = _habits().take(columns, axis=1, mode="wrap").reshape(ROUTES, *values.shape[1:])
    if precision.significant:
        return rounded(values, finer / precision.working_unit(values))
    return rounded(values, finer * 10.0**precision.working)


@cache
def _habits() -> Array:
    """For each route and cell, 1, 10 or 10⁹: how much finer than `working` it is rounded."""
    # numpy promises never to change this older generator's numbers.
    random = np.random.RandomState(0)
    shares = random.random_sample((ROUTES, 1))
    shares[0] = 1
    others = np.where(random.random_sample((ROUTES, _HABITS)) < 0.5, 10.0, 10.0**_UNROUNDED)
    return np.where(random.random_sample((ROUTES, _HABITS)) < shares, 1.0, others)
