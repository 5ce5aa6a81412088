"""Random givens. A draw comes from a hash, so it is the same on every computer."""

import hashlib
import math
import unicodedata

import numpy as np

from core.level.faults import LevelError
from core.level.format import Level
from core.level.given_format import Given, Random
from core.level.grid import compute_grid_values
from core.ops.effort import exert
from core.ops.node import Array


def draw_givens(level: Level, variant: int, redraws: int = 0) -> dict[str, Array]:
    return {
        name: _drawn(name, given, f"{level.id}\n{variant}\n{name}\n{redraws}")
        for name, given in level.given.items()
    }


def whole_numbers(seed: str, count: int, below: int) -> Array:
    """`count` numbers from 0 up to `below`, fixed by the seed: (count,)."""
    composed_seed = unicodedata.normalize("NFC", seed).encode()
    noise = np.frombuffer(hashlib.shake_256(composed_seed).digest(8 * count), "<u8")
    return np.asarray(noise % np.uint64(min(below, 2**62)))


def shuffled(seed: str, count: int) -> list[int]:
    return [int(i) for i in np.argsort(whole_numbers(seed, count, 2**62), kind="stable")]


def _drawn(name: str, given: Given, seed: str) -> Array:
    exert(1, 2 * math.prod(given.shape))
    if given.random is None:
        return given.choices[int(whole_numbers(seed, 1, len(given.choices))[0])]
    random, skipped = given.random, _skipped_steps(given.random)
    if len(skipped) >= random.count:
        raise LevelError("“without” leaves nothing to draw.", f"given.{name}.random")
    steps = whole_numbers(seed, math.prod(given.shape), random.count - len(skipped)).astype(float)
    for step in skipped:
        exert(0.25, steps.size)
        steps += steps >= step
    return compute_grid_values(random.low, random.step, steps).reshape(given.shape)


def _skipped_steps(random: Random) -> list[int]:
    steps = ((value - random.low) / random.step for value in random.without)
    inside = (step for step in steps if -0.5 < step < random.count - 0.5)
    return sorted({round(step) for step in inside if abs(step - round(step)) < 1e-6})
