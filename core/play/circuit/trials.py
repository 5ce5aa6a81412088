"""Further inputs to try a wiring on, so that being right by luck does not win."""

from collections.abc import Collection, Iterator

import numpy as np

from core.errors import InputError
from core.level.calculation import Calculation
from core.level.format import Level
from core.level.variants import draw_givens, whole_numbers
from core.ops.logic import holds
from core.ops.node import Array

MOST_DRAWS = 200


def other_numbers(own: Calculation, names: Collection[str]) -> Iterator[Calculation]:
    """The calculation with these givens changed, in ways that meet the level's `require`."""
    seen = {_fingerprint(own, names)}
    for draw in range(1, MOST_DRAWS + 1):
        other = own.changed(draw_other_givens(own.level, names, draw))
        if (fingerprint := _fingerprint(other, names)) not in seen and meets_requirements(other):
            seen.add(fingerprint)
            yield other


def draw_other_givens(level: Level, names: Collection[str], draw: int) -> dict[str, Array]:
    """For each of `names`, a new draw if it is random, else its value with small offsets."""
    drawn = draw_givens(level, -draw)
    for name in names:
        if len(level.given[name].choices) == 1:
            drawn[name] = _nudged(drawn[name], f"{level.id}\n{name}\n{draw}", draw % 2 == 0)
    return {name: drawn[name] for name in names}


def _nudged(values: Array, seed: str, keep_positive: bool) -> Array:
    """A fixed given with each cell moved a few steps, and still friendly to read."""
    step = 1 if np.all(values == np.round(values)) else 0.1
    moves = whole_numbers(seed, values.size, 7).astype(float).reshape(values.shape) - 3
    nudged = np.round(values + step * moves, 10) + 0.0
    return np.asarray(np.abs(nudged) + step if keep_positive and values.min() >= 0 else nudged)


def _fingerprint(calculation: Calculation, names: Collection[str]) -> bytes:
    return b"".join(calculation.givens[name].tobytes() for name in names)


def meets_requirements(calculation: Calculation) -> bool:
    try:
        return all(holds(calculation[condition]) for condition in calculation.level.require)
    except InputError:
        return False
