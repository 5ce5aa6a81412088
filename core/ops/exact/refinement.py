"""Evaluates a node in interval arithmetic, at rising precision, until its value is determined."""

import math
import sys
from contextlib import suppress
from decimal import Decimal
from functools import partial

import numpy as np

from core.ops.block import GELU_SLOPE
from core.ops.effort import exert
from core.ops.exact.intervals import (
    BASE_DIGITS,
    ONE,
    TWO,
    UNDEFINED,
    UNKNOWN,
    Interval,
    IntervalArithmetic,
    create_point,
)
from core.ops.exact.kernels import CELL_KERNELS, REDUCTION_KERNELS, SELECTION_KERNELS
from core.ops.exact.state import Accuracy, Enclosure, correct_value, get_state
from core.ops.moves import same, sources
from core.ops.node import Array, Node
from core.ops.operation import Kind
from core.ops.trace import ancestors
from core.ops.vectors import matmul

PRECISIONS = tuple(BASE_DIGITS * 4**step for step in range(4))
MAX_COST = 150_000
"""In interval additions."""
COST_PER_STEP = 10
"""The interval additions that count as one step of `exert`."""


class _CostLimitError(Exception):
    pass


class CostCounter:
    """Limits the interval arithmetic that is spent on one result."""

    def __init__(self) -> None:
        self.total = 0.0

    def require_available(self, cost: float) -> None:
        if self.total + cost > MAX_COST:
            raise _CostLimitError

    def charge(self, cost: float) -> None:
        self.require_available(cost)
        self.total += cost


def refine_node(root: Node, counter: CostCounter) -> Accuracy:
    """Replace the value of `root`, and those of its ancestors, by the nearest float64."""
    state, initial_cost = get_state(root), counter.total
    with suppress(_CostLimitError):
        for digits in PRECISIONS:
            context = IntervalArithmetic(digits, counter.charge)
            for node in ancestors([root], partial(_get_pending_operands, digits, counter)):
                if not _has_enclosure(node, digits):
                    _enclose_node(node, context, counter)
            if _get_enclosure(root).accuracy is not Accuracy.UNDETERMINED:
                break
    state.accuracy = state.enclosure.accuracy if state.enclosure else Accuracy.UNDETERMINED
    if state.accuracy is Accuracy.UNDETERMINED and not state.is_source:
        intervals = state.enclosure.intervals if state.enclosure else np.full(root.shape, UNKNOWN)
        correct_value(root, _round_intervals(intervals)[0])
    exert((counter.total - initial_cost) / COST_PER_STEP)
    return state.accuracy


def _has_enclosure(node: Node, digits: int) -> bool:
    enclosure = get_state(node).enclosure
    return enclosure is not None and enclosure.digits >= digits


def _get_enclosure(node: Node) -> Enclosure:
    enclosure = get_state(node).enclosure
    assert enclosure is not None
    return enclosure


def _get_operands(node: Node) -> tuple[Node, ...]:
    state, op = get_state(node), node.op
    if state.is_source or op is None:
        return ()
    if op in SELECTION_KERNELS or not op.work_out:
        return node.inputs
    if state.steps is None:
        # Steps omit an unnamed factor whose float value is 1, which its true value may not be.
        inputs = [same(x).named("input") if x.op and not x.ndim else x for x in node.inputs]
        state.steps = op.work_out(*inputs, **node.options)
    return (state.steps,)


def _get_pending_operands(digits: int, counter: CostCounter, node: Node) -> tuple[Node, ...]:
    if _has_enclosure(node, digits):
        return ()
    if node.op is matmul and not get_state(node).is_source:  # Before its steps are allocated.
        counter.require_available(3 * node.value.size * node.inputs[0].shape[-1])
    return _get_operands(node)


def _enclose_node(node: Node, context: IntervalArithmetic, counter: CostCounter) -> None:
    counter.charge(node.value.size / 2)
    state, operands = get_state(node), [_get_enclosure(part) for part in _get_operands(node)]
    context.exponent_range = max((operand.exponent_range for operand in operands), default=0)
    with np.errstate(all="ignore"):
        if state.is_source:
            cells = node.value if state.decimals is None else state.decimals
            intervals = _map_cells(partial(_enclose_number, context), cells)
        else:
            intervals = _apply_kernel(node, context, [operand.intervals for operand in operands])
    value, accuracy = _round_intervals(intervals)
    state.enclosure = Enclosure(intervals, context.digits, context.exponent_range, accuracy)
    if accuracy is not Accuracy.UNDETERMINED and not state.is_source:
        correct_value(node, value)


def _enclose_number(context: IntervalArithmetic, number: float | Decimal) -> Interval:
    """A float stands for the shortest decimal that rounds to it, except for π, e and √(2/π)."""
    if number == math.pi:
        return context.get_pi()
    if number == math.e:
        return context.exp(ONE)
    if number == GELU_SLOPE:
        return context.sqrt(context.divide(TWO, context.get_pi()))
    decimal = number if isinstance(number, Decimal) else Decimal(repr(float(number)))
    if decimal.is_nan():
        return UNDEFINED
    context.record_exponent(decimal)
    return create_point(decimal)


def _map_cells(kernel: partial[Interval], *operands: Array) -> Array:
    return np.asarray(np.frompyfunc(kernel, len(operands), 1)(*operands), dtype=object)


def _apply_kernel(node: Node, context: IntervalArithmetic, operands: list[Array]) -> Array:
    """An Interval for each cell of `node`, from those of its operands."""
    op = node.op
    assert op is not None
    if op in CELL_KERNELS:
        return _map_cells(partial(CELL_KERNELS[op], context), *operands)
    if op.kind is Kind.MOVE:
        selectors = node.inputs[op.moved :] if op.moved else ()
        if any(_get_enclosure(part).accuracy is Accuracy.UNDETERMINED for part in selectors):
            return np.full(node.shape, UNKNOWN)
        if any(np.isnan(part.value).any() for part in selectors):
            return np.full(node.shape, UNDEFINED)
        cells = np.concatenate([operand.ravel() for operand in operands[: op.moved]])
        return np.asarray(cells[sources(node)], dtype=object)
    if op in REDUCTION_KERNELS:
        rows = np.atleast_1d(operands[0])
        reduced = [REDUCTION_KERNELS[op](context, rows[i].tolist()) for i in np.ndindex(node.shape)]
        return np.array(reduced, dtype=object).reshape(node.shape)
    if op in SELECTION_KERNELS:
        rows, limits = np.broadcast_arrays(*operands)
        select, indices = SELECTION_KERNELS[op], np.ndindex(node.shape[:-1])
        selected = [select(context, rows[i].tolist(), limits[i][0]) for i in indices]
        return np.array(selected, dtype=object).reshape(node.shape)
    [result_of_steps] = operands
    return np.broadcast_to(result_of_steps, node.shape)


def _round_intervals(intervals: Array) -> tuple[Array, Accuracy]:
    """The nearest float64 to each cell, in the same shape, and the worst accuracy among them."""
    rounded = [_round_interval(interval) for interval in intervals.flat]
    worst = max({a for _, a in rounded}, key=lambda a: a.value, default=Accuracy.ACCURATE)
    return np.array([value for value, _ in rounded]).reshape(intervals.shape), worst


def _round_interval(interval: Interval) -> tuple[float, Accuracy]:
    if interval is UNDEFINED:
        return math.nan, Accuracy.ACCURATE
    value = float(interval.upper) + 0.0  # Adding 0 turns −0 into 0.
    if not interval.is_point and float(interval.lower) < math.nextafter(value, -math.inf):
        return math.nan, Accuracy.UNDETERMINED
    if math.isinf(value) and interval.upper.is_finite():
        return value, Accuracy.OVERFLOW
    if abs(value) < sys.float_info.min and (interval.lower or interval.upper):
        return value, Accuracy.UNDERFLOW
    return value, Accuracy.ACCURATE
