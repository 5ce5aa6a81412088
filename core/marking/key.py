"""An answer key: a result, the cells of it that are asked, and how closely."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from core.errors import InputError
from core.marking.bounds import Interval, get_bounds
from core.marking.method_replay import replay_methods
from core.marking.precision import Precision, rounded
from core.marking.tolerance import deviation, replay_steps, tolerance
from core.ops.explain import origin
from core.ops.node import Array, Cell, Node, cell_at
from core.ops.operation import Slip

MOST_UNITS_OF_TOLERANCE = 5
MAX_RELATIVE_METHOD_LOSS = 0.05


class Unfair(InputError):
    """These numbers make a bad task. Other random numbers might not."""


@dataclass(frozen=True)
class OwnSlip:
    """A slip that belongs to one calculation: these results are replaced by those."""

    slip: Slip
    replacements: Mapping[Node, Node]


@dataclass(frozen=True)
class Key:
    answer: Node
    asked: tuple[int, ...]
    """Positions counted row by row. Arrays below hold just these cells: (asked,)."""
    precision: Precision = field(default_factory=Precision)
    own_slips: Sequence[OwnSlip] = ()
    settled: frozenset[Node] = frozenset()
    """Results that the learner has already got right."""

    @property
    def cells(self) -> list[Cell]:
        return [cell_at(self.answer, position) for position in self.asked]

    @cached_property
    def truth(self) -> Array:
        return self.of(self.answer.value)

    @cached_property
    def unit(self) -> Array:
        return self.precision.unit(self.truth)

    @cached_property
    def is_count(self) -> bool:
        if not _is_whole(self.truth) or self.precision.significant:
            return False
        if all((op := origin(cell).node.op) and op.counts for cell in self.cells):
            return True
        return self.precision.asked == 0 and not self.drift.any()

    @cached_property
    def tolerance(self) -> Array:
        return self.tolerance_of(self.answer, self.precision)

    @cached_property
    def is_exact_zero(self) -> Array:
        """Which cells are 0, with no drift, in a task that asks for significant figures."""
        return np.asarray((self.truth == 0) & (self.drift == 0) & self.precision.significant)

    @cached_property
    def marking_tolerance(self) -> Array:
        """`tolerance`, but 0 where `is_exact_zero`: no other number has the figures of 0."""
        return np.where(self.is_exact_zero, 0, self.tolerance)

    @cached_property
    def route_results(self) -> Array:
        """The results of the schoolbook routes: (routes, *answer.shape)."""
        return replay_steps(self.answer, self.precision)

    def get_method_results(self, carried: Mapping[Node, Node]) -> Array:
        """The results of routes with any valid methods, cached between tries: (routes, asked)."""
        own_answers = tuple(carried.values())
        if own_answers not in self._method_results:
            results = replay_methods(self.answer, self.precision, carried)
            self._method_results[own_answers] = self.of(results)
        return self._method_results[own_answers]

    @cached_property
    def _method_results(self) -> dict[tuple[Node, ...], Array]:
        return {}

    @cached_property
    def bounds(self) -> Interval:
        return get_bounds(self.answer)

    @cached_property
    def method_loss_limit(self) -> Array:
        """The largest rounding error with which an alternative method is still right."""
        if self.is_count:
            return np.zeros_like(self.unit)
        scale = np.abs(self.truth[np.isfinite(self.truth)]).max(initial=0)
        limit = np.minimum(MOST_UNITS_OF_TOLERANCE * self.unit, MAX_RELATIVE_METHOD_LOSS * scale)
        return np.asarray(np.where(self.is_exact_zero, 0, np.maximum(limit, self.unit)))

    def of(self, values: Array) -> Array:
        """The asked cells: (..., *answer.shape) → (..., asked)."""
        leading_shape = values.shape[: values.ndim - self.answer.ndim]
        return values.reshape(*leading_shape, -1)[..., list(self.asked)]

    def tolerance_of(self, node: Node, precision: Precision) -> Array:
        """For the asked cells of another way to the answer; for all, if its shape differs."""
        cells = self.of(node.value) if node.shape == self.answer.shape else node.value
        is_exact = self.is_count and _is_whole(cells)
        if is_exact:
            allowed = np.full(node.shape, 1e-9)
        else:
            is_own = node is self.answer and precision == self.precision
            results = self.route_results if is_own else replay_steps(node, precision)
            allowed = tolerance(node, precision, results)
        allowed = np.where(np.isinf(node.value), 0, allowed)
        return self.of(allowed) if node.shape == self.answer.shape else allowed.ravel()

    def require_fair(self) -> None:
        """Raise Unfair unless right and wrong answers can be told apart."""
        if np.isnan(self.truth).any():
            raise Unfair("The answer is not a number. Look for 0 ÷ 0, or a root of a negative.")
        sizes = np.where(np.isfinite(self.truth), np.abs(self.truth), 0)
        if not self.is_count and np.any(self.unit < sizes * 1e-15):
            raise Unfair("The answer is too large for so many places. Ask for “significant”.")
        if self.is_count and np.any(sizes >= 2.0**53):
            raise Unfair("The count is over the limit of 2⁵³, up to which counts are exact.")
        if np.any(np.abs(self.truth) > 1e-12) and not rounded(self.truth, 1 / self.unit).any():
            raise Unfair("The answer rounds to 0. Ask for more “decimals”, or for “significant”.")
        if self.is_count and self.drift.any():
            raise Unfair("Rounding along the way could change this count. Raise “working”.")
        if np.any(self.tolerance > MOST_UNITS_OF_TOLERANCE * self.unit):
            raise Unfair(
                f"Rounding along the way can move the answer by over {MOST_UNITS_OF_TOLERANCE} in "
                "its last place, so it cannot be marked fairly. Raise “working”, or ask for less."
            )

    @cached_property
    def drift(self) -> Array:
        """How far rounding along the way can move each cell."""
        return self.of(deviation(self.answer, self.precision, self.route_results))


def _is_whole(values: Array) -> bool:
    return bool(np.all(values == np.round(values)))


def within(typed: Array, values: Array, allowed: Array | float) -> Array:
    """Which typed cells are near enough. −∞ is near only to itself."""
    with np.errstate(invalid="ignore"):
        near = (np.abs(typed - values) <= allowed) & np.isfinite(values)
    return np.asarray(near | (typed == values))
