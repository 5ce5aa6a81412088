"""Test inputs with the signs, zeros, ties and scales that a level's own givens may never have."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.level.calculation import Calculation
from core.level.variants import whole_numbers
from core.ops.node import Array, Index
from core.play.circuit.trials import draw_other_givens

MAX_RANDOM_CASES = 120
VOICE_EDGE_ROLLS = (0.9999, 0.0001, 0.999, 0.001, 0.99, 0.01, *(n / 10 for n in range(1, 10)))
"""The extremes come first: they land on the unlikely tokens that top-k and top-p remove."""


@dataclass(frozen=True)
class _Pattern:
    """Each cell is one of `digits`, with one of `signs`, times 10^`exponent`."""

    signs: Sequence[int] = (1, -1)
    exponent: int = 0
    digits: Sequence[int] = range(2, 10)

    def draw(self, seed: str, shape: Index) -> Array:
        choices = [
            float(f"{sign * digit}e{self.exponent}") for sign in self.signs for digit in self.digits
        ]
        indices = whole_numbers(seed, int(np.prod(shape)), len(choices))
        return np.array(choices)[indices].reshape(shape)


_POSITIVE, _NEGATIVE, _MIXED = _Pattern((1,)), _Pattern((-1,)), _Pattern()
_ZEROS, _TIED = _Pattern(digits=(0, 0, 3)), _Pattern((1,), digits=(3,))
_STANDARD_PATTERNS = (
    *(_NEGATIVE, _POSITIVE, _ZEROS, _TIED),
    *(_Pattern(exponent=-2), _Pattern(exponent=1)),
)
_MODERATE_PATTERNS = (None, _POSITIVE, _NEGATIVE, _MIXED, _MIXED, _ZEROS)
_EXTREME_PATTERNS = tuple(_Pattern(exponent=exponent) for exponent in (-9, -5, -1, 1, 2, 4, 7, 10))


def generate_standard_cases(own: Calculation, names: Collection[str]) -> Iterator[Calculation]:
    """`own` with the givens `names` all negative, all positive, partly 0, tied, small and large."""
    for index, pattern in enumerate(_STANDARD_PATTERNS):
        seed = f"{own.level.id}\nstandard\n{index}"
        yield own.changed({n: pattern.draw(f"{seed}\n{n}", own.givens[n].shape) for n in names})


def generate_random_cases(own: Calculation, names: Collection[str]) -> Iterator[Calculation]:
    """`own` with a random pattern, or an ordinary draw, for each of `names`. Mild ones first."""
    for index in range(MAX_RANDOM_CASES):
        is_extreme = index >= MAX_RANDOM_CASES // 3
        patterns = _MODERATE_PATTERNS + _EXTREME_PATTERNS * is_extreme
        givens = draw_other_givens(own.level, names, index + 1)
        for name in names:
            seed = f"{own.level.id}\nrandom\n{index}\n{name}"
            if pattern := patterns[int(whole_numbers(f"{seed}\npattern", 1, len(patterns))[0])]:
                givens[name] = pattern.draw(seed, givens[name].shape)
        yield own.changed(givens)
