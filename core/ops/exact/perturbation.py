"""Estimates a result's rounding error by repeating it with every error exaggerated 2²⁶ times.

The repeated result is the node's *sample*. If it is near the value, the value is accurate.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from core.ops import arithmetic, attention, block, logic, prediction, ranges, rows, softmax, vectors
from core.ops.node import Array, Index, Node
from core.ops.operation import Kind, Op

PERTURBATION = 2.0**-27
MAX_RELATIVE_DEVIATION = 1000 * PERTURBATION
MAX_LINEAR_DEVIATION = 1e-3
UNDERFLOW_SAMPLE = 1e-280
"""The sample of a cell that may have underflowed: its absolute error, exaggerated."""
MAX_SMALL_INTEGER = 2**17
MAX_CELLS_AS_LIST = 24  # Up to this size, Python's floats are quicker than numpy's calls.
NOISE_TABLE_SIZE = 4093  # A prime, so that the rows of a larger array get different noise.

STABLE_COMPOSITES = {
    *(vectors.dot, vectors.matmul, vectors.length, vectors.normalize, vectors.cosine),
    *(rows.mean, rows.variance, softmax.softmax, attention.causal_mask, ranges.arange),
    *(block.relu, block.layer_norm, prediction.top_k, prediction.top_p),
}
"""Composite operations whose forward is backward stable. The others are sampled by their steps."""

INTEGER_VALUED_OPS = {*logic.COMPARISONS, arithmetic.floor, rows.argmax, rows.argmin}
"""Their samples must equal their values."""

SATURATING_OPS = {
    *(arithmetic.remainder, prediction.top_k, prediction.top_p),
    *(arithmetic.tanh, block.sigmoid, arithmetic.exp, softmax.softmax),
    *(arithmetic.maximum, arithmetic.minimum, rows.largest, rows.smallest),
}
"""These can undo the exaggeration of an error, so their samples must be in the linear range."""

_TRUTH_OPS = {logic.both, logic.either, logic.opposite, rows.every, rows.some}
# Operations whose result is an integer or a copy of an input, and so is never rounded.
_UNROUNDED_OPS = {
    *(*logic.COMPARISONS, *_TRUTH_OPS, logic.where, rows.argmax, rows.argmin, block.relu),
    *(rows.largest, rows.smallest, arithmetic.maximum, arithmetic.minimum, ranges.arange),
    *(arithmetic.absolute, arithmetic.negative, arithmetic.floor, attention.causal_mask),
}
_POLYNOMIAL_OPS = {
    *(arithmetic.add, arithmetic.subtract, arithmetic.multiply),
    *(rows.total, vectors.dot, vectors.matmul),
}
# Operations that pass a deviation on whatever its sign. Any other may be flat on one side of its
# input, as relu is, so it is also evaluated with the deviations reversed.
_ONE_SIDED_OPS = {
    *(*_POLYNOMIAL_OPS, *_TRUTH_OPS, logic.where, attention.causal_mask, arithmetic.divide),
    *(arithmetic.absolute, arithmetic.negative, arithmetic.log, arithmetic.log10),
    *(rows.mean, rows.variance, vectors.length, vectors.normalize, vectors.cosine),
}
# Operations in which an underflow makes only a tiny absolute error in the result.
_GRADUALLY_UNDERFLOWING_OPS = {arithmetic.exp, arithmetic.multiply, softmax.softmax}
# The inputs at which an operation is singular or tests for 0. These must be stable themselves.
_SINGULAR_INPUTS: dict[Op | None, tuple[int, ...]] = {
    **dict.fromkeys((logic.opposite, logic.where, rows.every, rows.some), (0,)),
    **dict.fromkeys((arithmetic.log, arithmetic.log10, vectors.normalize), (0,)),
    **dict.fromkeys((arithmetic.divide, arithmetic.power, softmax.softmax), (1,)),
    **dict.fromkeys((logic.both, logic.either, arithmetic.remainder, vectors.cosine), (0, 1)),
}
_STRICT_COMPARISONS: dict[Op, np.ufunc] = {
    logic.equal: np.equal,
    logic.unequal: np.not_equal,
    logic.less: np.less,
    logic.at_most: np.less_equal,
    logic.more: np.greater,
    logic.at_least: np.greater_equal,
}
# Replacements for the forwards that tolerate float error, which would hide the perturbation.
_STRICT_FORWARDS: dict[Op, Callable[..., Array]] = {
    rows.argmax: lambda x: np.argmax(x, axis=-1) + 0 * np.sum(np.sign(x), axis=-1),
    rows.argmin: lambda x: np.argmin(x, axis=-1) + 0 * np.sum(np.sign(x), axis=-1),
    arithmetic.floor: np.floor,
    arithmetic.arccos: lambda x: np.where(
        np.abs(x) < 1 + MAX_RELATIVE_DEVIATION, arithmetic.arccos.forward(x), np.nan
    ),
}


def is_exact_on_small_integers(op: Op) -> bool:
    return op.kind is Kind.MOVE or op in _UNROUNDED_OPS or op in _POLYNOMIAL_OPS


def holds_small_integers(value: Array) -> bool:
    if value.size <= MAX_CELLS_AS_LIST:
        return all(abs(x) < MAX_SMALL_INTEGER and not x % 1 for x in value.ravel().tolist())
    return bool(np.abs(value).max() < MAX_SMALL_INTEGER and np.all(value == np.floor(value)))


def get_singular_inputs(node: Node) -> Sequence[Node]:
    if node.op is arithmetic.power and not np.all(node.inputs[1].value > 0):
        return node.inputs
    return [node.inputs[index] for index in _SINGULAR_INPUTS.get(node.op, ())]


def is_discrete_input(node: Node, index: int) -> bool:
    """Whether this input is an index, a count or a small integer exponent: none is perturbed."""
    op, operand = node.op, node.inputs[index]
    assert op is not None
    if op is arithmetic.power:
        is_literal = index == 1 and operand.op is None and not operand.ndim
        return is_literal and abs(exponent := float(operand.value)) < 64 and exponent.is_integer()
    return op is ranges.arange or (op.moved is not None and index >= op.moved)


def compute_sample(node: Node, input_samples: Sequence[Array], seed: int) -> Array:
    """The sample of `node`, in its shape. A NaN cell is one whose error is unknown.

    Under `np.errstate(all="raise")`, raises FloatingPointError if a step leaves float64's range.
    """
    try:
        return _evaluate_sample(node, input_samples, seed)
    except FloatingPointError:
        if node.op not in _GRADUALLY_UNDERFLOWING_OPS:
            raise
    with np.errstate(under="ignore"):
        sample = _evaluate_sample(node, input_samples, seed)
    return np.where(abs(sample) < UNDERFLOW_SAMPLE, UNDERFLOW_SAMPLE, sample)


def _evaluate_sample(node: Node, input_samples: Sequence[Array], seed: int) -> Array:
    op = node.op
    assert op is not None
    if op in _STRICT_COMPARISONS:
        gap = node.inputs[0].value - node.inputs[1].value
        sampled_gap = input_samples[0] - input_samples[1]
        is_decided = (sampled_gap == gap) | (2 * abs(sampled_gap - gap) < abs(gap))
        return np.asarray(np.where(is_decided, _STRICT_COMPARISONS[op](gap, 0), np.nan))
    forward: Callable[..., Array] = _STRICT_FORWARDS.get(op, op.forward)
    sample = forward(*input_samples, **node.options)
    if not (op.kind is Kind.MOVE or op in _ONE_SIDED_OPS):
        pairs = zip(node.inputs, input_samples, strict=True)
        mirrored_inputs = [np.where(s == x.value, s, x.value - (s - x.value)) for x, s in pairs]
        mirrored = forward(*mirrored_inputs, **node.options)
        is_further = (abs(mirrored - node.value) > abs(sample - node.value)) | np.isnan(mirrored)
        sample = np.where(is_further, mirrored, sample)
    return sample if op.kind is Kind.MOVE or op in _UNROUNDED_OPS else perturb_value(sample, seed)


def perturb_value(value: Array, seed: int) -> Array:
    """Scale each cell of `value` by a factor near 1 that depends on its index and on `seed`."""
    return np.asarray(value * (1 + _get_noise(value.shape) * (0.5 + seed / 2**32)))


def is_stable(node: Node, sample: Array) -> bool:
    value = node.value
    if node.op in INTEGER_VALUED_OPS:
        return bool((sample == value).all())
    if value.size <= MAX_CELLS_AS_LIST:
        return all(map(_test_near, value.ravel().tolist(), sample.ravel().tolist(), strict=True))
    with np.errstate(all="ignore"):
        return bool(np.all(_test_near(value, sample)))


@np.errstate(all="ignore")
def is_in_linear_range(value: Array, sample: Array) -> bool:
    """Whether `sample` deviates so little that it has neither crossed a jump nor saturated."""
    limit = MAX_LINEAR_DEVIATION * abs(value) + 2 * UNDERFLOW_SAMPLE
    return bool(((sample == value) | (abs(sample - value) < limit)).all())


def _test_near(value: Any, sample: Any) -> Any:
    """For two floats, or cell by cell for two arrays of one shape."""
    return (sample == value) | (abs(sample - value) < MAX_RELATIVE_DEVIATION * abs(value))


@cache
def _get_noise_table() -> Array:
    random = np.random.RandomState(0)  # numpy guarantees this generator's sequence.
    uniform = random.uniform(-0.5, 0.5, NOISE_TABLE_SIZE)
    return np.asarray(PERTURBATION * (uniform + np.copysign(0.5, uniform)))


@lru_cache(maxsize=64)
def _get_noise(shape: Index) -> Array:
    noise: Array = np.resize(_get_noise_table(), shape)[()]  # A scalar is quicker than 0-d.
    return noise
