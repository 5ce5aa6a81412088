"""Functions plotted against their input, with a marked point or a path of points."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from core.level.picture import Picture, Shown
from core.ops.node import Index
from desktop_app.theme import look
from desktop_app.views.canvas import RIGHT, Canvas, around, role_colour, scaled, text_width
from desktop_app.views.labels import Labeller
from desktop_app.views.matrix import draw_tables
from desktop_app.views.plot import Plot, extent
from desktop_app.views.series import Row, name_of, rows_of, written
from desktop_app.views.spots import Spot
from desktop_app.views.view import View

_MOST_CURVES = 8
_MOST_SEGMENTS = 300
_MOST_SPOTS = 64


class CurveView(View):
    tallest = 1.2

    def wanted_height(self) -> float:
        return scaled(200)

    def draw(self, canvas: Canvas, picture: Picture) -> None:
        inputs, curves = picture.of[0], rows_of(picture.of[1:])[:_MOST_CURVES]
        curves = [curve for curve in curves if curve.values.shape == inputs.node.shape]
        if not curves:
            draw_tables(self, canvas, picture)
            return
        x, y = picture.extras.get("x"), picture.extras.get("y")
        low, high = extent([curve.values for curve in curves])
        up = (
            -self.steady("down", -low) if self.ever("signed", low < 0) else 0,
            picture.options.get("top") or self.steady("up", high),
        )
        area, line = canvas.area, scaled(19)
        plot = Plot(area.adjusted(0, line, 0, 0), extent([inputs.node.value]), up)
        # While a height is being asked for, the curve shows its shape and no scale to read it off.
        asked = y is not None and y.veiled
        plot.draw_scales(canvas, heights=not asked)
        labeller, key = Labeller(canvas), QRectF(area.x(), area.y(), area.width() * 0.75, line)
        labeller.keep_clear(QRectF(area.x(), area.y(), area.width(), line))
        labeller.keep_clear(QRectF(area.x(), plot.rect.bottom() + 2, area.width(), line))
        labeller.keep_clear(QRectF(area.x(), area.y(), plot.rect.x() - area.x(), area.height()))
        roles = [curve.shown.role for curve in curves]
        for position, curve in enumerate(curves):
            repeated = roles.index(curve.shown.role) < position
            colour = look.floor_colour(position + 1) if repeated else role_colour(curve.shown)
            dashed = curve.shown.veiled or position % 2 == 1
            _draw_curve(canvas, labeller, plot, Row(inputs), curve, colour, dashed, not asked)
            if key.width() > 40:
                start = QPointF(key.x() + 2, key.center().y())
                canvas.line(start, start + QPointF(16, 0), colour, 2, dashed)
                key.setLeft(
                    canvas.text(key.adjusted(24, 0, 0, 0), curve.label, colour, 13, True).right()
                    + 12
                )
        room = QRectF(area.right() - area.width() / 4, area.y(), area.width() / 4, line)
        canvas.text(room, f"{name_of(inputs)} →", look.colour("muted"), 13, False, RIGHT)
        if x and y and x.node.shape == y.node.shape and x.node.ndim < 2 and x.node.value.size:
            _draw_marks(canvas, labeller, plot, Row(x), Row(y))


def _draw_curve(
    canvas: Canvas,
    labeller: Labeller,
    plot: Plot,
    inputs: Row,
    curve: Row,
    colour: QColor,
    dashed: bool,
    readable: bool,
) -> None:
    xs, ys = inputs.values, curve.values
    kept = np.linspace(0, len(xs) - 1, min(len(xs), _MOST_SEGMENTS)).astype(int)
    kept = kept[: max(round(len(kept) * canvas.arrival), 1)]
    known = np.isfinite(xs[kept]) & np.isfinite(ys[kept])
    for run in [kept] if known.all() else np.split(kept, np.flatnonzero(np.diff(known)) + 1):
        if math.isfinite(xs[run[0]]) and math.isfinite(ys[run[0]]):
            points = plot.points(xs[run], ys[run])
            canvas.polyline(points, colour, 2.5, dashed)
            stride = len(points) // 8 + 1
            for start, end in zip(points[::stride], points[stride::stride], strict=False):
                labeller.keep_off(start, end)
    kept = kept[known][:: len(kept) // _MOST_SPOTS + 1] if readable else kept[:0]
    points = plot.points(xs[kept], ys[kept])
    reach = around(QPointF(), 5.5)
    canvas.spots += [
        Spot(reach.translated(point), curve.shown, curve.index(i))
        for i, point in zip(kept.tolist(), points, strict=True)
    ]
    for point in points if len(xs) <= 12 else ():
        canvas.dot(point, 4, colour)


def _draw_marks(canvas: Canvas, labeller: Labeller, plot: Plot, x: Row, y: Row) -> None:
    """The points joined up, with the last one's numbers written beside it."""
    accent, last = look.colour("accent"), len(x.values) - 1
    known = np.flatnonzero(~np.isnan(x.values) & ~np.isnan(y.values))[-_MOST_SEGMENTS:]
    points = plot.points(x.values[known], y.values[known])
    canvas.polyline(points, accent, 1.5)
    for i, point in list(zip(known.tolist(), points, strict=True))[-_MOST_SPOTS:-1]:
        canvas.dot(point, 3.5, accent)
        canvas.note(around(point, 5.5), y.shown, y.index(i))
    foot = plot.point(np.nan_to_num(x.values[last]), 0)
    at = points[-1] if last in known else foot
    if not np.isnan(x.values[last]):
        canvas.line(foot, at, look.colour("accent", 0.6), 1, dashed=True)
        canvas.knob(at, x.shown, x.index(last), plot.pulls[:1])
        canvas.dot(at, 6, None if y.shown.veiled else accent, accent)
    labeller.keep_clear(around(at, 13))
    _write_pair(canvas, labeller, at, [(row.shown, row.index(last)) for row in (x, y)])


def _write_pair(
    canvas: Canvas, labeller: Labeller, at: QPointF, numbers: list[tuple[Shown, Index]]
) -> None:
    line = scaled(19)
    lead = min(max(text_width(name_of(shown), 12) for shown, _ in numbers), 120) + 8
    width = max(text_width(written(*number), 14, True) for number in numbers)
    if rect := labeller.place(at, QPointF(-1, -1), lead + width + 8, 2 * line, 20):
        canvas.box(rect, look.colour("card", 0.85))
        for row, (shown, index) in enumerate(numbers):
            room = QRectF(rect.x() + 4, rect.y() + row * line, lead + width, line)
            canvas.text(
                room.adjusted(0, 0, -width - 6, 0), name_of(shown), look.colour("muted"), 12
            )
            canvas.number(room.adjusted(lead, 0, 0, 0), shown, index, role_colour(shown), 14, RIGHT)
