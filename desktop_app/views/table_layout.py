"""Where tables, their labels and their cells go. No number affects it, so it is kept."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from desktop_app.views.canvas import scaled, text_width, widest
from desktop_app.views.series import indices

_LARGEST_CELL = (92, 54)
_LEAST_CELL = (30, 16)
_MOST_WRITTEN = 400
_GAP = 16

Label = tuple[QRectF, str]


class Outline(NamedTuple):
    """A table without its numbers."""

    rows: int
    columns: int
    heading: str
    row_labels: tuple[str, ...]
    column_labels: tuple[str, ...]
    upright: bool
    """A vector stands in a column rather than lying in a row."""

    @property
    def top(self) -> float:
        return scaled(20) * (bool(self.heading) + bool(self.column_labels))

    def margins(self, width: float) -> tuple[float, float]:
        """The room that labels take to the left and above."""
        most = max(width * 0.3, min(scaled(56), width * 0.45))
        left = min(widest(self.row_labels[:: self.rows // 64 + 1], 13, True), most)
        return left + 10 if left else 0, self.top


@dataclass
class Seat:
    """One table's place. `grid` holds its cells, and `frame` its labels too."""

    table: Outline
    frame: QRectF
    grid: QRectF

    def __post_init__(self) -> None:
        self.wide = self.grid.width() / self.table.columns
        self.high = self.grid.height() / self.table.rows

    @cached_property
    def heading(self) -> QRectF:
        frame, grid = self.frame, self.grid
        fits = text_width(self.table.heading, 13, True) < frame.right() - grid.left()
        room = QRectF(QPointF((grid if fits else frame).left() + 2, frame.y()), frame.topRight())
        room.setHeight(scaled(20))
        return room

    @cached_property
    def row_labels(self) -> list[Label]:
        left, grid, every = self.frame.x(), self.grid, math.ceil(scaled(14) / self.high)
        return [
            (QRectF(left, grid.y() + row * self.high, grid.x() - left - 10, self.high), label)
            for row, label in list(enumerate(self.table.row_labels))[every // 2 :: every]
        ]

    @cached_property
    def column_labels(self) -> tuple[list[Label], int]:
        """Those that there is room for, and the size of their text."""
        labels, wide, line, placed = self.table.column_labels, self.wide, scaled(20), []
        usual = min(widest(labels[-8:], 12) + 8, 60)
        every = 1 if wide >= _LEAST_CELL[0] else math.ceil(usual / wide)
        size = 12 if every > 1 or widest(labels, 12) < wide - 2 else 10
        for column in range(every // 2, len(labels) - (every - 1) // 2, every):
            left = self.grid.x() + (column + 0.5 - every / 2) * wide + 1
            room = QRectF(left, self.grid.y() - line, every * wide - 2, line)
            if column == len(labels) - 1:  # The last may run on into the gap beside the table.
                needed = min(text_width(labels[column], size) + 1, self.frame.right() + 6 - left)
                room.setWidth(max(room.width(), needed))
            placed.append((room, labels[column]))
        return placed, size

    @cached_property
    def cells(self) -> list[QRectF]:
        """Row by row. There are none if their numbers could not be read."""
        table, wide, high, grid = self.table, self.wide, self.high, self.grid
        fits = wide >= _LEAST_CELL[0] and high >= _LEAST_CELL[1]
        if not (table.upright or (fits and table.rows * table.columns <= _MOST_WRITTEN)):
            return []
        pad = 2 if high > 26 else 1
        rects = (
            QRectF(grid.x() + column * wide, grid.y() + row * high, wide, high).toRect()
            for row, column in indices((table.rows, table.columns))
        )
        return [QRectF(rect).adjusted(pad, pad, -pad, -pad) for rect in rects]


@lru_cache(maxsize=32)
def seats(
    ways: tuple[tuple[Outline, ...], ...], area: tuple[float, ...], _text_scale: float
) -> list[Seat]:
    """The best fit in an area, among these ways to show the same tables."""
    layouts = (
        _layout(tables, across, QRectF(*area))
        for tables in dict.fromkeys(ways)
        for across in range(1, len(tables) + 1)
    )
    return max(layouts, key=lambda layout: layout[0])[1]


def _layout(tables: tuple[Outline, ...], across: int, area: QRectF) -> tuple[float, list[Seat]]:
    """Tables so many to a line: how well that fits, and each one's frame and grid."""
    lines = [tables[i : i + across] for i in range(0, len(tables), across)]
    margins = {table: table.margins(area.width() / across) for table in tables}
    if across == 1:  # So that the columns of one table line up under those of the last.
        left = max(left for left, _ in margins.values())
        margins = {table: (left, top) for table, (_, top) in margins.items()}
    # A small table beside a huge one keeps cells that can be read.
    units = {table: (min(table.rows, 16), min(table.columns, 16)) for table in tables}
    tops = [max(margins[table][1] for table in line) for line in lines]
    rows = [max(units[table][0] for table in line) for line in lines]
    high = (area.height() - sum(tops) - _GAP / 2 * (len(lines) - 1)) / sum(rows)
    wide = min(
        (area.width() - sum(margins[t][0] + _GAP for t in line) + _GAP)
        / sum(units[t][1] for t in line)
        for line in lines
    )
    fit = min(wide / 1.8, high, scaled(40)) + min(wide / 1.8, high) / 1000
    wide = max(min(wide, scaled(_LARGEST_CELL[0])), 1)
    high = max(min(high, scaled(_LARGEST_CELL[1]), max(wide, scaled(28))), 1)
    spare = area.height() - sum(tops) - high * sum(rows)
    gap = min(spare / max(len(lines) - 1, 1), _GAP * 1.5)
    placed, y = [], area.y() + max(spare - gap * (len(lines) - 1), 0) / 2
    for line, top, count in zip(lines, tops, rows, strict=True):
        widths = [margins[table][0] + wide * units[table][1] for table in line]
        slack = max((area.width() - sum(widths)) / len(line), 0)
        between = min(slack, _GAP * 3) if len(line) > 1 else slack
        between = max(between, _GAP) if len(line) > 1 else between
        x = area.center().x() - (sum(widths) + between * (len(line) - 1)) / 2
        for table, width in zip(line, widths, strict=True):
            left, own_top = margins[table]
            grid = QRectF(x + left, y + top, width - left, high * units[table][0])
            frame = grid.adjusted(-left, -own_top, 0, 0)
            frame.setRight(min(frame.right() + between - 6, area.right()))
            placed.append(Seat(table, frame, grid))
            x += width + between
        y += top + high * count + gap
    return fit, placed
