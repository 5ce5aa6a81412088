"""What a view is asked to draw. Views take every number that they show from these nodes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from core.level.grid import compute_grid_values
from core.ops.node import Array, Node

MOST_CELLS_COMPARED = 4096


@dataclass(frozen=True)
class Handle:
    """The player may change a given, within this range."""

    name: str
    low: float
    high: float
    step: float
    free: frozenset[int] | None = None
    """The cells that may change, counted row by row. None means all."""

    def snapped(self, values: Array) -> Array:
        """The nearest allowed values, in the same shape."""
        last = np.floor((self.high - self.low) / self.step + 1e-9)
        steps = np.rint(
            (np.minimum(np.maximum(values, self.low), self.high) - self.low) / self.step
        )
        return compute_grid_values(self.low, self.step, np.minimum(steps, last))


@dataclass(frozen=True)
class Shown:
    """One result in a picture. A NaN cell is unknown: it reads "?" and is not drawn."""

    label: str
    node: Node
    role: str = "activation"
    decimals: int = 2
    percent: bool = False
    veiled: bool = False
    """It holds the player's own entry, or follows from it: draw nothing that tells the truth."""
    handle: Handle | None = None
    typed: bool = True
    """If it is veiled, that is for the player to type in, and not only to think about."""

    def looks_like(self, other: Shown) -> bool:
        a, b = self.node, other.node
        if a.value.size > MOST_CELLS_COMPARED or a.value.tobytes() != b.value.tobytes():
            return False
        same_cells = (a.shape, a.axes) == (b.shape, b.axes)
        return same_cells and vars(self) | {"node": b} == vars(other)


@dataclass(frozen=True)
class Picture:
    type: str
    of: tuple[Shown, ...]
    title: str = ""
    extras: Mapping[str, Shown] = field(default_factory=dict)
    """Further results that this type of view needs, such as an angle or a count."""
    options: Mapping[str, Any] = field(default_factory=dict)

    def looks_like(self, other: Picture) -> bool:
        """Whether they are drawn alike, though their nodes may have been calculated afresh."""
        ours, theirs = ((p.type, p.title, len(p.of), [*p.extras], p.options) for p in (self, other))
        shown = ((*picture.of, *picture.extras.values()) for picture in (self, other))
        return ours == theirs and all(a.looks_like(b) for a, b in zip(*shown, strict=True))
