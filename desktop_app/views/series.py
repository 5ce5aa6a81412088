"""Reading the results of a picture: their rows, labels, sizes and written numbers."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice, product

import numpy as np
from PySide6.QtCore import QCoreApplication

from core.level.picture import Shown
from core.notation import Notation
from core.ops.node import Array, Cell, Index
from desktop_app.notation import notation

MOST_ROWS = 400
_FEW = 32  # Up to so many numbers, plain Python is quicker than numpy.
_LARGEST_REACH = 1e150  # So that a range can still be doubled or squared.


@dataclass(frozen=True)
class Row:
    """One vector: a whole result, or a row of a table."""

    shown: Shown
    prefix: Index = ()

    @cached_property
    def values(self) -> Array:
        return np.array(self.shown.node.value[self.prefix], np.float64, ndmin=1)

    @cached_property
    def texts(self) -> tuple[str, ...]:
        return tuple(all_written(self.shown, self.values, trim=True))

    @property
    def label(self) -> str:
        if not self.prefix:
            return name_of(self.shown)
        along = zip(self.shown.node.axes, self.prefix, strict=False)
        own = ", ".join(
            labels[i] if labels else f"{self.shown.label} {i + 1}" for labels, i in along
        )
        return yours(own) if self.shown.veiled and self.shown.typed else own

    def index(self, feature: int) -> Index:
        return (*self.prefix, feature) if self.shown.node.ndim else ()


def indices(shape: Index) -> Iterator[Index]:
    """Every position in an array of this shape, row by row."""
    return product(*map(range, shape))


def rows_of(results: Iterable[Shown]) -> list[Row]:
    rows = (Row(shown, prefix) for shown in results for prefix in indices(shown.node.shape[:-1]))
    return list(islice(rows, MOST_ROWS))


def feature_names(rows: list[Row]) -> list[str]:
    """The labels of the longest rows' features, or their positions if they have none."""
    count = max(len(row.values) for row in rows)
    named = (row.shown.node.axes[-1] for row in rows if row.shown.node.ndim)
    found = next((labels for labels in named if labels and len(labels) == count), None)
    return list(found or _counted(count))


def axis_labels(shown: Shown, axis: int) -> tuple[str, ...]:
    return shown.node.axes[axis] or _counted(shown.node.shape[axis])


@lru_cache(maxsize=32)
def _counted(count: int) -> tuple[str, ...]:
    return tuple(str(i + 1) for i in range(count))


def chip_labels(shown: Shown) -> list[str]:
    """The labels along the first row, up to as many as could ever be read on screen."""
    first = Row(shown, (0,) * (shown.node.ndim - 1))
    return feature_names([first])[:MOST_ROWS] if shown.node.value.size else []


def cell_label(shown: Shown, index: Index) -> str:
    return ", ".join(Cell(shown.node, index).labels) or name_of(shown)


def name_of(shown: Shown) -> str:
    return yours(shown.label) if shown.veiled and shown.typed else shown.label


def yours(label: str) -> str:
    return QCoreApplication.translate("View", "{} (yours)").format(label)


def written(shown: Shown, index: Index, trim: bool = False) -> str:
    return _shown(notation(), shown.node.value.item(index), shown.decimals, trim, shown.percent)


def all_written(shown: Shown, values: Array, trim: bool = False) -> list[str]:
    """Some of a result's numbers, row by row."""
    style, decimals, percent = notation(), shown.decimals, shown.percent
    return [_shown(style, value, decimals, trim, percent) for value in values.ravel().tolist()]


@lru_cache(maxsize=4096)
def _shown(style: Notation, value: float, decimals: int, trim: bool, percent: bool = False) -> str:
    if percent and math.isfinite(value):
        return style.percent(value, max(decimals - 2, 0))
    return style.show(value, decimals, trim=trim)


def is_share(shown: Shown) -> bool:
    return shown.percent or shown.role == "share"


def largest(values: Array) -> float:
    """The size of the largest finite value, or 0."""
    if values.size <= _FEW:
        few = [abs(value) for value in values.ravel().tolist() if math.isfinite(value)]
        return min(float(max(few, default=0)), _LARGEST_REACH)
    sizes = np.abs(np.asarray(values, dtype=np.float64))
    return min(float(sizes.max(initial=0, where=np.isfinite(sizes))), _LARGEST_REACH)


def reach_of(results: Iterable[Shown]) -> float:
    """How far from zero these results go, or can be dragged."""
    sizes = [0.0]
    for shown in results:
        sizes.append(largest(shown.node.value))
        sizes += [abs(shown.handle.low), abs(shown.handle.high)] if shown.handle else []
    return max(sizes)


def goes_negative(shown: Shown) -> bool:
    return bool((shown.node.value < 0).any() or (shown.handle and shown.handle.low < 0))


def round_up(size: float, steps: tuple[float, ...] = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)) -> float:
    """The next round number."""
    if size < 1e-100:
        return 1.0
    power = 10.0 ** math.floor(math.log10(size))
    return next(step * power for step in steps if step * power >= size * (1 - 1e-9))


def ticks(low: float, high: float, most: float) -> list[float]:
    """Round numbers to mark a scale with."""
    step = round_up((high - low) / max(most, 1), (1, 2, 5, 10))
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return [i * step for i in range(first, last + 1)]


def tick_text(value: float) -> str:
    return _shown(notation(), value, 6 if abs(value) < 1e15 else 2, True)


def chosen_row(option: object, labels: Sequence[str]) -> int | None:
    """The position that an option names, by label or by number."""
    if isinstance(option, str):
        return labels.index(option) if option in labels else None
    if isinstance(option, int | float) and -len(labels) <= option < len(labels):
        return int(option) % len(labels)
    return None
