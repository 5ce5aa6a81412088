"""Where each number of a picture was drawn, so that it can be pointed at, lit and dragged."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from core.level.picture import Picture, Shown
from core.ops.node import Array, Cell, Index
from desktop_app.views.series import indices

Pull = tuple[float, float]
"""How much a number changes for each pixel that the pointer goes right, and down."""


@dataclass(frozen=True)
class Place:
    """Names a number by its position in a picture, so it still means something in the next one."""

    slot: int | str
    index: Index
    knob: bool = False

    def shown(self, picture: Picture) -> Shown | None:
        shown = slots(picture).get(self.slot)
        if shown is None or shown.node.ndim != len(self.index):
            return None
        inside = all(i < size for i, size in zip(self.index, shown.node.shape, strict=True))
        return shown if inside else None

    def cell(self, picture: Picture) -> Cell | None:
        shown = self.shown(picture)
        return Cell(shown.node, self.index) if shown else None


@dataclass(slots=True)
class Spot:
    """A number on screen. Dragging it changes one cell for each pull, from its own onwards."""

    rect: QRectF
    shown: Shown
    index: Index
    pulls: tuple[Pull, ...] = ()
    knob: bool = False
    """It is a round grip rather than a written number."""

    @property
    def cell(self) -> Cell:
        return Cell(self.shown.node, self.index)

    @property
    def moved(self) -> range:
        """The cells that a drag changes, counted row by row."""
        first = flat(self.shown, self.index)
        return range(first, first + len(self.pulls))

    def place(self, picture: Picture) -> Place:
        slot = next(slot for slot, shown in slots(picture).items() if shown is self.shown)
        return Place(slot, self.index, self.knob)

    def shifted(self, values: Array, changes: Array) -> Array:
        """The whole array after this spot's free cells have changed by so much."""
        assert self.shown.handle is not None
        values = np.array(values, dtype=np.float64)
        for position, change in zip(self.moved, changes, strict=True):
            if change and is_free(self.shown, position):
                moved = np.nan_to_num(values.flat[position], posinf=1e99, neginf=-1e99) + change
                values.flat[position] = self.shown.handle.snapped(np.asarray(moved))
        return values


@dataclass(frozen=True)
class Field:
    """Too many numbers to write out, laid evenly over a rectangle. Spots are made on demand."""

    rect: QRectF
    shown: Shown
    prefix: Index = ()
    """The index of the row or table within a larger array."""
    pulls: tuple[Pull, ...] = ()
    upwards: bool = False

    @property
    def shape(self) -> Index:
        return self.shown.node.shape[len(self.prefix) :]

    @property
    def grid(self) -> tuple[int, int]:
        rows, columns = (1, 1, *self.shape)[-2:]
        return rows, columns

    def spot(self, row: int, column: int) -> Spot:
        """The spot so far down and across, or the nearest one."""
        rows, columns = self.grid
        row, column = min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)
        width, height = self.rect.width() / columns, self.rect.height() / rows
        rect = QRectF(self.rect.x() + column * width, self.rect.y() + row * height, width, height)
        own = (rows - 1 - row if self.upwards else row, column)
        index = (*self.prefix, *own[2 - len(self.shape) :])
        free = is_free(self.shown, flat(self.shown, index))
        return Spot(rect, self.shown, index, self.pulls if free else ())

    def spot_at(self, point: QPointF) -> Spot:
        rows, columns = self.grid
        down = (point.y() - self.rect.y()) / self.rect.height()
        across = (point.x() - self.rect.x()) / self.rect.width()
        return self.spot(int(down * rows), int(across * columns))

    def spot_of(self, index: Index, right: int = 0, down: int = 0) -> Spot | None:
        """The spot of a cell, or of its neighbour. None if the cell is not in this field."""
        if index[: len(self.prefix)] != self.prefix:
            return None
        row, column = (0, 0, *index[len(self.prefix) :])[-2:]
        return self.spot((self.grid[0] - 1 - row if self.upwards else row) + down, column + right)


def spots_in(rects: list[QRectF], shown: Shown, prefix: Index) -> list[Spot]:
    """One for each cell of a table, row by row. `prefix` finds it within a larger array."""
    shape, pulls = shown.node.shape[len(prefix) :], upward_pull(shown)
    first = flat(shown, prefix + (0,) * len(shape))
    cells = enumerate(zip(rects, indices(shape), strict=True), first)
    return [
        Spot(rect, shown, prefix + index, pulls if pulls and is_free(shown, position) else ())
        for position, (rect, index) in cells
    ]


def slots(picture: Picture) -> dict[int | str, Shown]:
    return dict([*enumerate(picture.of), *picture.extras.items()])


def flat(shown: Shown, index: Index) -> int:
    position = 0
    for i, size in zip(index, shown.node.shape, strict=True):
        position = position * size + i
    return position


def is_free(shown: Shown, position: int) -> bool:
    handle = shown.handle
    return handle is not None and (handle.free is None or position in handle.free)


def upward_pull(shown: Shown) -> tuple[Pull, ...]:
    """For a number with no length on screen: up is more, at a pace that suits its range."""
    if shown.handle is None:
        return ()
    span = shown.handle.high - shown.handle.low
    return ((0.0, -max(shown.handle.step / 14, span / 400)),)
