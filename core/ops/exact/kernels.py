"""The interval version of each operation that has no steps, and of those that select by rank."""

from collections.abc import Callable, Sequence
from functools import partial, reduce

from core.ops import arithmetic, block, logic, prediction, rows, trigonometry
from core.ops.exact.intervals import (
    MINUS_ONE,
    ONE,
    UNDEFINED,
    UNKNOWN,
    ZERO,
    Interval,
    IntervalArithmetic,
    create_point,
    find_invalid,
)
from core.ops.operation import Op

Row = Sequence[Interval]


def _test_order(
    true_signs: Row, context: IntervalArithmetic, a: Interval, b: Interval = ZERO
) -> Interval:
    sign = context.compare(a, b)
    return find_invalid(sign) or (ONE if sign in true_signs else ZERO)


_test_less = partial(_test_order, (MINUS_ONE,))
_test_nonzero = partial(_test_order, (MINUS_ONE, ONE))


def _combine_conditions(dominant: Interval, context: IntervalArithmetic, row: Row) -> Interval:
    """Three-valued logic: one `dominant` truth value decides, whatever the others are."""
    truths = [_test_nonzero(context, condition) for condition in row]
    if dominant in truths:
        return dominant
    return UNKNOWN if UNKNOWN in truths else UNDEFINED if UNDEFINED in truths else truths[0]


def _select_branch(
    context: IntervalArithmetic, test: Interval, yes: Interval, no: Interval
) -> Interval:
    truth = _test_nonzero(context, test)
    return find_invalid(truth) or (yes if truth is ONE else no)


def _find_extreme_index(sign: Interval, context: IntervalArithmetic, row: Row) -> Interval:
    extreme = reduce(context.maximum if sign is ONE else context.minimum, row)
    candidates = [(i, x) for i, x in enumerate(row) if context.compare(extreme, x) is not sign]
    index, first = candidates[0]
    signs = [context.compare(first, other) for _, other in candidates]
    return find_invalid(*signs) or (create_point(index) if set(signs) == {ZERO} else UNKNOWN)


def _keep_largest(
    context: IntervalArithmetic, shares: Row, test_kept: Callable[[Row], Interval]
) -> Row:
    """Rescale the shares for which `test_kept(the shares that rank above it)` is true."""
    kept = []
    for index, share in enumerate(shares):
        signs = [context.compare(other, share) for other in shares]
        above = [shares[i] for i, s in enumerate(signs) if s is ONE or (s is ZERO and i < index)]
        kept.append(find_invalid(*signs) or _select_branch(context, test_kept(above), share, ZERO))
    total = context.sum(kept)
    return [context.divide(share, total) for share in kept]


def _keep_top_k(context: IntervalArithmetic, shares: Row, k: Interval) -> Row:
    return _keep_largest(
        context, shares, lambda above: _test_less(context, create_point(len(above)), k)
    )


def _keep_top_p(context: IntervalArithmetic, shares: Row, p: Interval) -> Row:
    def test_kept(above: Row) -> Interval:
        keeps_all = not above or _test_less(context, p, ONE) is ZERO
        return ONE if keeps_all else _test_less(context, context.sum(above), p)

    return _keep_largest(context, shares, test_kept)


CELL_KERNELS: dict[Op, Callable[..., Interval]] = {
    arithmetic.add: IntervalArithmetic.add,
    arithmetic.subtract: IntervalArithmetic.subtract,
    arithmetic.multiply: IntervalArithmetic.multiply,
    arithmetic.divide: IntervalArithmetic.divide,
    arithmetic.remainder: IntervalArithmetic.remainder,
    arithmetic.power: IntervalArithmetic.power,
    arithmetic.negative: IntervalArithmetic.negative,
    arithmetic.absolute: IntervalArithmetic.abs,
    arithmetic.sqrt: IntervalArithmetic.sqrt,
    arithmetic.exp: IntervalArithmetic.exp,
    arithmetic.log: IntervalArithmetic.log,
    arithmetic.log10: IntervalArithmetic.log10,
    arithmetic.tanh: IntervalArithmetic.tanh,
    arithmetic.floor: IntervalArithmetic.floor,
    arithmetic.arccos: IntervalArithmetic.arccos,
    arithmetic.maximum: IntervalArithmetic.maximum,
    arithmetic.minimum: IntervalArithmetic.minimum,
    block.sigmoid: IntervalArithmetic.sigmoid,
    trigonometry.sin: IntervalArithmetic.sin,
    trigonometry.cos: IntervalArithmetic.cos,
    trigonometry.sin_degrees: lambda context, x: context.sin(context.convert_to_radians(x)),
    trigonometry.cos_degrees: lambda context, x: context.cos(context.convert_to_radians(x)),
    logic.equal: partial(_test_order, (ZERO,)),
    logic.unequal: _test_nonzero,
    logic.less: _test_less,
    logic.at_most: partial(_test_order, (MINUS_ONE, ZERO)),
    logic.more: partial(_test_order, (ONE,)),
    logic.at_least: partial(_test_order, (ZERO, ONE)),
    logic.opposite: partial(_test_order, (ZERO,)),
    logic.both: lambda context, a, b: _combine_conditions(ZERO, context, (a, b)),
    logic.either: lambda context, a, b: _combine_conditions(ONE, context, (a, b)),
    logic.where: _select_branch,
}
"""`kernel(context, *one cell of each input)` gives one cell."""

REDUCTION_KERNELS: dict[Op, Callable[[IntervalArithmetic, Row], Interval]] = {
    rows.total: IntervalArithmetic.sum,
    rows.product: lambda context, row: reduce(context.multiply, row, ONE),
    rows.largest: lambda context, row: reduce(context.maximum, row),
    rows.smallest: lambda context, row: reduce(context.minimum, row),
    rows.argmax: partial(_find_extreme_index, ONE),
    rows.argmin: partial(_find_extreme_index, MINUS_ONE),
    rows.every: partial(_combine_conditions, ZERO),
    rows.some: partial(_combine_conditions, ONE),
}
"""`kernel(context, one row)` gives one cell."""

SELECTION_KERNELS: dict[Op, Callable[[IntervalArithmetic, Row, Interval], Row]] = {
    prediction.top_k: _keep_top_k,
    prediction.top_p: _keep_top_p,
}
"""`kernel(context, one row, its limit)` gives one row. Their steps hold a mask made from floats."""
