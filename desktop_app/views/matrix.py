"""Labelled tables of coloured cells, which become heat maps when the numbers no longer fit."""

from itertools import islice
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from core.level.picture import Picture, Shown
from core.ops.node import Array, Index
from desktop_app.theme import look
from desktop_app.views.canvas import (
    CENTRE,
    RIGHT,
    Canvas,
    role_colour,
    scaled,
    sides,
    size_to_fit,
)
from desktop_app.views.heat import draw_heat, ramp, shades
from desktop_app.views.series import (
    Row,
    all_written,
    axis_labels,
    chosen_row,
    indices,
    is_share,
    name_of,
    reach_of,
)
from desktop_app.views.sheet import Style
from desktop_app.views.spots import Field, spots_in, upward_pull
from desktop_app.views.table_layout import Outline, Seat, seats
from desktop_app.views.view import View

_AT_WIDEST = str.maketrans("123456789", "0" * 9)  # A 1 is narrow, so −1.11 may fit and −0.40 not.
_MOST_TABLES = 16
_LONGEST_UPRIGHT = 12


class _Table(NamedTuple):
    shown: Shown
    prefix: Index
    heading: str

    @property
    def values(self) -> Array:
        return np.asarray(self.shown.node.value[self.prefix])

    def outline(self, upright: bool = False) -> Outline:
        shown, rank = self.shown, self.shown.node.ndim
        rows, columns = (1, 1, *shown.node.shape)[-2:]
        across = axis_labels(shown, -1) if rank else ()
        if upright and rank == 1 and columns <= _LONGEST_UPRIGHT:
            return Outline(columns, 1, self.heading, across, (), True)
        down = axis_labels(shown, -2) if rank > 1 else ()
        return Outline(rows, columns, self.heading, down, across, False)


class MatrixView(View):
    colour_first = False

    def wanted_height(self) -> float:
        outlines = (table.outline() for table in _tables(self.picture))
        return sum(o.top + scaled(34) * min(o.rows, 7) + 8 for o in outlines)

    def draw(self, canvas: Canvas, picture: Picture) -> None:
        draw_tables(self, canvas, picture, self.colour_first)


class HeatmapView(MatrixView):
    colour_first = True


def draw_tables(view: View, canvas: Canvas, picture: Picture, colour_first: bool = False) -> None:
    tables = _tables(picture)
    ways = tuple(tuple(table.outline(upright) for table in tables) for upright in (False, True))
    placed = seats(ways, sides(canvas.area), look.text_scale)
    for position, (table, seat) in enumerate(zip(tables, placed, strict=True)):
        shown = table.shown
        share = is_share(shown)
        reach = 1.0 if share else view.steady(f"reach {position}", reach_of([shown]))
        colours = ramp("share" if share else "positive", 1.0 if colour_first else 0.8)
        shaded = shades(table.values, reach).reshape(seat.table.rows, seat.table.columns)
        if seat.cells:
            _draw_cells(view, canvas, table, seat, [colours[n] for n in shaded.ravel().tolist()])
        else:
            draw_heat(canvas, seat.grid, shaded, colours)
            edge = look.colour("weight" if shown.role == "weight" else "line")
            canvas.box(seat.grid, None, edge, 0, 1, shown.veiled)
            canvas.fields.append(Field(seat.grid, shown, table.prefix, upward_pull(shown)))
        _draw_labels(canvas, shown, seat)
        _draw_chosen_row(canvas, shown, seat, picture.options.get("row"))


def _tables(picture: Picture) -> list[_Table]:
    tables = []
    for shown in picture.of:
        named = len(picture.of) > 1 or shown.veiled or not (picture.title and shown.node.ndim)
        for prefix in islice(indices(shown.node.shape[:-2]), _MOST_TABLES):
            heading = Row(shown, prefix).label if prefix else name_of(shown) if named else ""
            tables.append(_Table(shown, prefix, heading))
    return tables


def _draw_labels(canvas: Canvas, shown: Shown, seat: Seat) -> None:
    if seat.table.heading:
        canvas.text(seat.heading, seat.table.heading, role_colour(shown), 13, True)
    named = shown.node.ndim and shown.node.axes[-1 if seat.table.upright else 0]
    colour, muted = look.colour("text" if named else "muted"), look.colour("muted")
    for room, label in seat.row_labels:
        canvas.text(room, label, colour, 13, True, RIGHT)
    labels, size = seat.column_labels
    for room, label in labels:
        canvas.text(room, label, muted, size, False, CENTRE)


def _draw_cells(view: View, canvas: Canvas, table: _Table, seat: Seat, colours: list[int]) -> None:
    shown, values = table.shown, table.values
    texts, spots = all_written(shown, values), spots_in(seat.cells, shown, table.prefix)
    size = int(min(17, seat.high / scaled(1) * 0.55))
    size = size_to_fit(max(texts, key=len).translate(_AT_WIDEST), max(size, 10), seat.wide - 8)
    known, free = np.isfinite(values).ravel().tolist(), [bool(spot.pulls) for spot in spots]
    faces = list(zip(texts, colours, known, free, strict=True))
    style = Style(seat.cells, size, shown.role or "activation", shown.veiled)
    view.next_sheet().draw(canvas, style, faces, view.devicePixelRatioF())
    canvas.spots += spots


def _draw_chosen_row(canvas: Canvas, shown: Shown, seat: Seat, option: object) -> None:
    row = chosen_row(option, seat.table.row_labels)
    if row is not None and (shown.role != "weight" or isinstance(option, str)):
        left, grid = seat.frame.x(), seat.grid
        band = QRectF(left - 3, grid.y() + row * seat.high, grid.right() - left + 5, seat.high)
        canvas.box(band, None, look.colour("query"), 8, 2)
