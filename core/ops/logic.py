"""Comparisons and conditions. True is 1 and false is 0; NaN, an unknown, stays unknown.

These forwards tolerate float error. Where a verdict depends on one, `core.ops.exact` decides it.
"""

import math
from functools import partial

import numpy as np

from core.ops.node import Array, Node
from core.ops.operation import Kind, operation

condition = partial(operation, Kind.CELLWISE, public=False, counts=True)


def alike(a: Array, b: Array) -> Array:
    """Equal but for float error. Whole numbers must be equal, however large."""
    if not (a.ndim or b.ndim) and not math.isclose(a, b, rel_tol=1e-8, abs_tol=1e-12):
        return np.asarray(False)  # The usual case in a goal, and ten times as quick.
    with np.errstate(all="ignore"):
        gap = np.abs(a - b)
        near = (gap > 0) & (gap <= 1e-9 * np.maximum(np.abs(a), np.abs(b)) + 1e-13)
        if near.any():
            near &= np.isfinite(gap) & ((a != np.round(a)) | (b != np.round(b)))
        return np.asarray((a == b) | near)


def holds(node: Node) -> bool:
    """Whether a condition is true in every cell."""
    return bool(np.all(np.abs(node.value) > 0))


def _truth(outcome: Array, a: Array, b: Array) -> Array:
    return np.where(np.isnan(a) | np.isnan(b), np.nan, outcome)


@condition(text="{0} = {1}", code="(np.round({0} - {1}, 9) == 0) * 1.0", binding=3)
def equal(a: Array, b: Array) -> Array:
    return _truth(alike(a, b), a, b)


@condition(text="{0} ≠ {1}", code="(np.round({0} - {1}, 9) != 0) * 1.0", binding=3)
def unequal(a: Array, b: Array) -> Array:
    return _truth(~alike(a, b), a, b)


@condition(text="{0} < {1}", code="(np.round({0} - {1}, 9) < 0) * 1.0", binding=3)
def less(a: Array, b: Array) -> Array:
    return _truth((a < b) & ~alike(a, b), a, b)


@condition(text="{0} ≤ {1}", code="(np.round({0} - {1}, 9) <= 0) * 1.0", binding=3)
def at_most(a: Array, b: Array) -> Array:
    return _truth((a < b) | alike(a, b), a, b)


@condition(text="{0} > {1}", code="(np.round({0} - {1}, 9) > 0) * 1.0", binding=3)
def more(a: Array, b: Array) -> Array:
    return less.forward(b, a)  # type: ignore[no-any-return]


@condition(text="{0} ≥ {1}", code="(np.round({0} - {1}, 9) >= 0) * 1.0", binding=3)
def at_least(a: Array, b: Array) -> Array:
    return at_most.forward(b, a)  # type: ignore[no-any-return]


@condition(text="{0} and {1}", code="np.logical_and({0}, {1}) * 1.0", binding=2)
def both(a: Array, b: Array) -> Array:
    return _truth((a != 0) & (b != 0), a, b)


@condition(text="{0} or {1}", code="np.logical_or({0}, {1}) * 1.0", binding=1)
def either(a: Array, b: Array) -> Array:
    return _truth((a != 0) | (b != 0), a, b)


@condition(text="not ({0})", code="np.where({0}, 0.0, 1.0)")
def opposite(a: Array) -> Array:
    return _truth(a == 0, a, a)


@operation(Kind.CELLWISE, text="({1} if {0}, else {2})", code="np.where({0}, {1}, {2})")
def where(test: Array, yes: Array, no: Array) -> Array:
    """`yes` where the test holds, and `no` elsewhere."""
    return np.where(np.isnan(test), np.nan, np.where(test != 0, yes, no))


COMPARISONS = (equal, unequal, less, at_most, more, at_least)
