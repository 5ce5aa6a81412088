"""The range that a result has by its construction: a share is in [0, 1], a length is ≥ 0.

Interval arithmetic over the graph. A leaf counts only by its sign and by whether it exceeds 1 in
size, so a bound says nothing else about the answer, and rounding cannot cross one.
"""

from itertools import product as cartesian_product
from math import inf

import numpy as np

from core.ops import arithmetic, block, prediction, rows, softmax, trigonometry, vectors
from core.ops.identities import get_last_step, get_operands
from core.ops.moves import column
from core.ops.node import Node
from core.ops.operation import Kind, Op
from core.ops.trace import ancestors

Interval = tuple[float, float]

UNBOUNDED: Interval = (-inf, inf)
_UNIT: Interval = (0, 1)
_LEAF_ENDS = (-inf, -1, 0, 1, inf)
_FIXED_RANGES: dict[Op, Interval] = {
    **dict.fromkeys((softmax.softmax, block.sigmoid), _UNIT),
    **dict.fromkeys((vectors.cosine, vectors.normalize), (-1, 1)),
    **dict.fromkeys((arithmetic.tanh, trigonometry.sin, trigonometry.cos), (-1, 1)),
    **dict.fromkeys((trigonometry.sin_degrees, trigonometry.cos_degrees), (-1, 1)),
    **dict.fromkeys((arithmetic.sqrt, arithmetic.exp, arithmetic.absolute), (0, inf)),
    **dict.fromkeys((rows.variance, vectors.length, block.relu), (0, inf)),
    vectors.angle: (0, 180),
}
_RANGE_PRESERVING = (rows.mean, rows.largest, rows.smallest, arithmetic.maximum, arithmetic.minimum)


@np.errstate(invalid="ignore")  # The parity of an infinite exponent is NaN.
def get_bounds(answer: Node) -> Interval:
    """(low, high), which hold for every cell of `answer`."""
    bounds: dict[Node, Interval] = {}
    for node in ancestors([answer], _get_parts):
        bounds[node] = _propagate_bounds(node, [bounds[part] for part in _get_parts(node)])
    return bounds[answer]


def _get_parts(node: Node) -> tuple[Node, ...]:
    if node.op is None or node.op in _FIXED_RANGES:
        return ()
    if node.op.kind is Kind.MOVE:
        return node.inputs[: node.op.moved]
    is_read_from_inputs = node.op in (*_RANGE_PRESERVING, prediction.top_k, prediction.top_p)
    return (node.steps,) if node.steps and not is_read_from_inputs else node.inputs


def _propagate_bounds(node: Node, parts: list[Interval]) -> Interval:
    op = node.op
    if op is None:
        low = max((end for end in _LEAF_ENDS if (node.value >= end).all()), default=-inf)
        return low, min((end for end in _LEAF_ENDS if (node.value <= end).all()), default=inf)
    if op in _FIXED_RANGES:
        return _FIXED_RANGES[op]
    low, high = parts[0]
    if op in (prediction.top_k, prediction.top_p):
        return _UNIT if low >= 0 else UNBOUNDED
    if op.kind is Kind.MOVE or op in _RANGE_PRESERVING or node.steps:
        return min(part[0] for part in parts), max(part[1] for part in parts)
    match op:
        case arithmetic.negative:
            return -high, -low
        case arithmetic.add:
            return low + parts[1][0], high + parts[1][1]
        case arithmetic.subtract:
            return low - parts[1][1], high - parts[1][0]
        case arithmetic.multiply:
            corners = [a * b if a and b else 0 for a, b in cartesian_product(*parts)]
            return min(corners), max(corners)
        case arithmetic.divide if low >= 0 and parts[1][0] >= 0:
            return _UNIT if _is_fraction_of_total(*node.inputs) else (0, inf)
        case arithmetic.power if low >= 0 or not (node.inputs[1].value % 2).any():
            return 0, inf
        case arithmetic.log | arithmetic.log10:
            return (0 if low >= 1 else -inf), (0 if high <= 1 else inf)
        case rows.total:
            return (0 if low >= 0 else -inf), (0 if high <= 0 else inf)
        case rows.product if low >= 0:
            return _UNIT if high <= 1 else (0, inf)
    return UNBOUNDED


def _is_fraction_of_total(numerator: Node, denominator: Node) -> bool:
    """Whether this is x ÷ sum(x), or a ÷ (a + b) with b ≥ 0."""
    step = get_last_step(denominator)
    terms = get_operands(step.inputs[0] if step.op is column else step, rows.total, arithmetic.add)
    return numerator in terms and bool((numerator.value <= denominator.value).all())
