"""A table of heights seen from above, like a map: a decision surface or a loss landscape."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from core.level.picture import Picture, Shown
from core.ops.node import Array
from desktop_app.theme import look
from desktop_app.views.canvas import RIGHT, Canvas, around, scaled, sign_colour, text_width
from desktop_app.views.heat import draw_heat, ramp, shades
from desktop_app.views.labels import Labeller
from desktop_app.views.matrix import draw_tables
from desktop_app.views.plot import Plot, extent
from desktop_app.views.series import Row, is_share, largest, name_of, rows_of
from desktop_app.views.spots import Field
from desktop_app.views.view import View

_BANDS = 8
_DETAIL = 320
_MOST_NAMED = 16
_MOST_DOTS = 60


class SurfaceView(View):
    """The table's first row is at the bottom of the box, and its first column at the left."""

    tallest = 1.2

    def draw(self, canvas: Canvas, picture: Picture) -> None:
        heights, area, line = picture.of[0], canvas.area, scaled(19)
        if heights.node.ndim != 2:
            draw_tables(self, canvas, picture)
            return
        rows, columns = heights.node.shape
        x0, x1, y0, y1 = picture.options.get("box") or (1, columns, 1, rows)
        plot = Plot(area.adjusted(0, line, 0, 0), (x0, x1), (y0, y1))
        self._draw_heights(canvas, plot, heights, QRectF(area.x(), area.y(), area.width(), line))
        plot.draw_scales(canvas, grid=False)
        canvas.fields.append(Field(plot.rect, heights, upwards=True))
        labeller = Labeller(canvas)
        labeller.keep_clear(QRectF(area.x(), area.y(), area.width(), line))
        labeller.keep_clear(QRectF(area.x(), plot.rect.bottom(), area.width(), line))
        _draw_path(canvas, plot, _pairs(picture.extras.get("path")))
        _draw_points(
            canvas,
            labeller,
            plot,
            _pairs(picture.extras.get("points")),
            picture.extras.get("classes"),
        )

    def _draw_heights(self, canvas: Canvas, plot: Plot, heights: Shown, key: QRectF) -> None:
        """Bands of colour, whose edges are contour lines."""
        values = heights.node.value.astype(np.float64)
        has_classes = "classes" in self.picture.extras
        low, high = extent([values])
        if is_share(heights) or (has_classes and self.ever("signed", low < 0 or high > 1) is False):
            middle, reach, two_sided = 0.5, 0.5, True
        else:
            two_sided = has_classes or self.ever("signed", low < 0)
            middle, reach = 0, self.steady("reach", largest(values))
        levels = (
            np.nan_to_num(values - middle, posinf=reach, neginf=-reach).clip(-reach, reach) / reach
        )
        high, wide = (min(round(side), _DETAIL) for side in (plot.rect.height(), plot.rect.width()))
        table = levels[::-1].astype(np.float32)
        banded = _banded(table.tobytes(), table.shape, high, wide, two_sided)
        colours = ramp(strength=0.7 if two_sided else 1)
        bands = _BANDS if two_sided else 2 * _BANDS
        of_bands = [colours[shade] for shade in shades(np.arange(-bands, bands + 1), bands)]
        draw_heat(canvas, plot.rect, banded, of_bands, smooth=True)
        self._draw_key(canvas, key, heights, colours, two_sided)

    def _draw_key(
        self, canvas: Canvas, room: QRectF, heights: Shown, colours: list[int], two_sided: bool
    ) -> None:
        muted = look.colour("muted")
        right = canvas.text(
            room.adjusted(0, 0, -10, 0), self.tr("high"), muted, 11, False, RIGHT
        ).left()
        strip = QRectF(right - 66, room.center().y() - 4, 60, 8)
        draw_heat(canvas, strip, shades(np.linspace(-two_sided, 1, 30)[None], 1), colours)
        room.setRight(strip.left() - 6)
        room.setRight(canvas.text(room, self.tr("low"), muted, 11, False, RIGHT).left() - 6)
        canvas.text(room, name_of(heights), look.colour("text"), 13, True)


@lru_cache(maxsize=4)  # A landscape stays still while a path crosses it.
def _banded(levels: bytes, shape: tuple[int, int], high: int, wide: int, two_sided: bool) -> Array:
    """Levels from −1 to 1, stretched to (high, wide), as bands counted from the lowest."""
    table = np.frombuffer(levels, np.float32).reshape(shape)
    # Row by row: one large product would wake numpy's threads, which can take a whole frame.
    smooth = (_stretch(shape[0], high)[:, None] @ (table @ _stretch(shape[1], wide).T))[:, 0]
    bands, sizes = _BANDS if two_sided else 2 * _BANDS, np.abs(smooth)
    if not two_sided:  # A landscape is flattest near its floor, where contours are most needed.
        np.sqrt(sizes, out=sizes)
    sizes *= bands
    steps = np.ceil(sizes, out=sizes).astype(np.int8).clip(max=bands)
    return np.asarray(bands + np.where(smooth < 0, -steps, steps), np.uint8)


@lru_cache(maxsize=8)
def _stretch(size: int, wanted: int) -> Array:
    """(wanted, size): the matrix that fills in between samples with straight lines."""
    distances = np.abs(np.linspace(0, size - 1, wanted)[:, None] - np.arange(size))
    return np.asarray((1 - distances).clip(min=0), dtype=np.float32)


def _pairs(shown: Shown | None) -> list[Row]:
    rows = rows_of([shown]) if shown and shown.node.shape[-1:] == (2,) else []
    return [row for row in rows if not np.isnan(row.values).any()]


def _positions(plot: Plot, rows: list[Row]) -> list[QPointF]:
    return plot.points(*np.array([row.values for row in rows]).reshape(-1, 2).T)


def _draw_path(canvas: Canvas, plot: Plot, steps: list[Row]) -> None:
    steps = steps[: max(round(len(steps) * canvas.arrival), 1)]
    points, accent = _positions(plot, steps), look.colour("accent")
    canvas.polyline(points, accent, 2)
    for step, point in list(zip(steps, points, strict=True))[:: len(steps) // _MOST_DOTS + 1]:
        canvas.dot(point, 3, accent)
        _note_pair(canvas, plot, step, point)
    if points:
        canvas.dot(points[0], 6, look.colour("card"), accent)
        canvas.dot(points[-1], 7, accent, look.colour("card"))


def _draw_points(
    canvas: Canvas, labeller: Labeller, plot: Plot, rows: list[Row], classes: Shown | None
) -> None:
    """One class is blue and round, and the other orange and square."""
    points, text = _positions(plot, rows), look.colour("text")
    for row, point in zip(rows, points, strict=True):
        classed = classes and classes.node.shape == row.shown.node.shape[:-1]
        kind = float(classes.node.value[row.prefix]) if classes and classed else np.nan
        _note_pair(canvas, plot, row, point)
        fill = look.colour("card") if np.isnan(kind) else sign_colour(kind - 0.5)
        size = 7 if len(rows) <= _MOST_NAMED else 4
        canvas.box(around(point, size), fill, text, 1 if kind < 0.5 else size, size / 4)
        if len(rows) <= _MOST_NAMED:
            labeller.keep_clear(around(point, size))
    for row, point in zip(rows, points, strict=True) if len(rows) <= _MOST_NAMED else ():
        if row.prefix and not row.shown.node.axes[0]:
            continue
        width = min(text_width(row.label, 13, True), 140) + 10
        if rect := labeller.place(point, QPointF(1, -1), width, scaled(20), 12):
            canvas.box(rect, look.colour("card", 0.8))
            canvas.text(rect.adjusted(5, 0, -5, 0), row.label, text, 13, True)


def _note_pair(canvas: Canvas, plot: Plot, row: Row, point: QPointF) -> None:
    """The left of a point stands for its first number, and the right for its second."""
    canvas.knob(point, row.shown, row.index(0), plot.pulls)
    for feature in range(2):
        canvas.note(
            QRectF(point.x() + (feature - 1) * 7, point.y() - 7, 7, 14),
            row.shown,
            row.index(feature),
        )
