"""Measures how well a typed answer matches the results of a set of routes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.marking.key import Key, within
from core.marking.precision import rounded
from core.ops.node import Array

MAX_EXTRA_PLACES = 9
MARGIN_FRACTION = 0.25
MAX_MARGIN_UNITS = 2
MAX_RARE_COUNT = 3
_UNREACHABLE = 1e100  # The gap to a result that is NaN or ∞. Finite, so that gaps can be summed.


@dataclass(frozen=True)
class TypedAnswer:
    key: Key
    values: Array
    """(asked,)"""

    @cached_property
    def resolution(self) -> Array:
        """The value of 1 in each cell's last nonzero place, and at most the asked unit."""
        if self.key.is_count and np.array_equal(self.values, self.values.round()):
            return np.ones_like(self.values)
        unit = self.key.precision.unit(
            np.where(self.key.is_exact_zero, self.values, self.key.truth)
        )
        units = unit / 10.0 ** np.arange(MAX_EXTRA_PLACES + 1)[:, None]
        is_multiple = within(self.values, rounded(self.values, 1 / units), units * 1e-6)
        is_multiple[-1] = True
        return np.asarray(np.where(is_multiple, units, 0).max(axis=0))

    def match_cells(self, expected: Array) -> Array:
        """Which cells are `expected` rounded to the typed places: (..., asked) → the same."""
        return within(self.values, expected, self.resolution * (0.5 + 1e-6))

    def is_rounding_of(self, results: Array) -> bool:
        """Whether some route of `results`, (routes, asked), rounds in one step to every cell."""
        return bool(self.match_cells(rounded(results, 1 / self.resolution)).all(axis=1).any())

    def measure_distance(self, results: Array) -> float:
        """The error, in asked units, that the best route leaves unexplained. 0 is a match.

        `results` is (routes, asked), before the final rounding.
        """
        return float((self._measure_gaps(results) / self.key.unit).sum(axis=1).min())

    def find_reachable_cells(self, results: Array) -> Array:
        """Which cells some route gives, each on its own: (routes, asked) → (asked,).

        The routes are a sample. A result that is rare in it probably has neighbours that were not
        sampled at all, so it also covers a margin around it.
        """
        with np.errstate(all="ignore"):
            errors = np.nan_to_num(results - self.key.truth, posinf=0, neginf=0)
        margins = np.minimum(MARGIN_FRACTION * np.abs(errors), MAX_MARGIN_UNITS * self.key.unit)
        margins *= np.apply_along_axis(_flag_undersampled, 0, errors / self.key.unit)
        return np.asarray((self._measure_gaps(results) <= margins).any(axis=0))

    def _measure_gaps(self, results: Array) -> Array:
        """How far each result is from rounding to the typed cell: (routes, asked) → the same."""
        # The result may be written to more places first, and then rounded again.
        working_unit = self.key.precision.working_unit(self.key.truth)
        first_rounding = np.minimum(working_unit, self.resolution / 10) / 2
        allowed = self.resolution * (0.5 + 1e-6) + first_rounding
        with np.errstate(all="ignore"):
            gaps = np.maximum(np.abs(results - self.values) - allowed, 0)
        is_exact = (results == self.values) & (self.values == self.key.truth)
        return np.asarray(np.where(is_exact, 0, np.fmin(gaps, _UNREACHABLE)))


def _flag_undersampled(errors: Array) -> Array:
    """Which of one cell's `errors`, in asked units, get a margin: (routes,) → (routes,).

    All do if several whole numbers of units occur just once. Otherwise, those whose tenth is rare.
    """
    is_sparse = (np.unique_counts(errors.round()).counts == 1).sum() > 1
    tenths = np.unique_all(errors.round(1))
    return np.asarray(is_sparse | (tenths.counts[tenths.inverse_indices] <= MAX_RARE_COUNT))
