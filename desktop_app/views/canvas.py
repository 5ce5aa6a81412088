"""The few strokes that every view is painted with. Writing a number also notes where it is."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import cast

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen, QPolygonF

from core.level.picture import Shown
from core.ops.node import Index
from desktop_app.theme import look
from desktop_app.views.lettering import fitted, lettering
from desktop_app.views.series import written
from desktop_app.views.spots import Field, Pull, Spot, flat, is_free
from desktop_app.views.strokes import dashes, segments

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
SMALLEST_TEXT = 9
sides = cast("Callable[[QRectF], tuple[float, float, float, float]]", QRectF.getRect)
"""Left, top, width and height."""
_NO_PEN, _NO_BRUSH = QPen(Qt.PenStyle.NoPen), QBrush()
_ROUND, _FLAT = Qt.PenCapStyle.RoundCap, Qt.PenCapStyle.FlatCap
_SOLID, _DASHED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine


class Canvas:
    def __init__(
        self,
        painter: QPainter,
        area: QRectF,
        arrival: float = 1.0,
        is_marked: Callable[[Shown, Index], bool] = lambda shown, index: False,
    ) -> None:
        self.painter, self.area = painter, area
        self.arrival = arrival
        """Runs from 0 to 1 while a new picture settles."""
        self.is_marked = is_marked
        """Whether a number is pointed at or lit."""
        self.spots: list[Spot] = []
        self.fields: list[Field] = []
        self.tracks: list[tuple[QRectF, Spot]] = []
        """Where a click brings a grip to the pointer, and that grip."""

    def text(
        self,
        rect: QRectF,
        text: str,
        colour: QColor,
        size: int = 14,
        bold: bool = False,
        align: float = LEFT,
    ) -> QRectF:
        """Write one line, shortened if it must be. Returns the room that it took."""
        x, y, room, high = sides(rect)
        scale = look.text_scale
        runs, ascent, width = lettering(text, size, bold, scale)
        if width > room + 1:
            runs, ascent, width = lettering(text, size, bold, scale, math.ceil(room))
        left, middle, pixels = x + (room - width) * align, y + high / 2, size * scale
        corner = QPointF(left, round(middle + pixels * 0.36) - ascent)
        self.painter.setPen(colour)
        for run in runs:
            self.painter.drawGlyphRun(corner, run)
        return QRectF(left, middle - pixels * 0.7, width, pixels * 1.4)

    def number(
        self,
        rect: QRectF,
        shown: Shown,
        index: Index,
        colour: QColor,
        size: int = 14,
        align: float = CENTRE,
        text: str = "",
        pulls: tuple[Pull, ...] = (),
    ) -> None:
        text = text or written(shown, index)
        taken = self.text(rect, text, colour, size_to_fit(text, size, rect.width()), True, align)
        self.note(taken.adjusted(-3, 0, 3, 0), shown, index, pulls)

    def note(self, rect: QRectF, shown: Shown, index: Index, pulls: tuple[Pull, ...] = ()) -> None:
        """Let this rectangle stand for a number."""
        free = pulls and is_free(shown, flat(shown, index))
        self.spots.append(Spot(rect, shown, index, pulls if free else ()))

    def knob(
        self, at: QPointF, shown: Shown, index: Index, pulls: tuple[Pull, ...], radius: float = 13
    ) -> bool:
        """A glowing grip, if the player may move any of these cells."""
        spot = Spot(around(at, radius + 5), shown, index, pulls, knob=True)
        if not any(is_free(shown, position) for position in spot.moved):
            return False
        self.dot(at, radius * 1.7, role_colour(shown, 0.16))
        self.dot(at, radius, role_colour(shown, 0.22), role_colour(shown))
        self.spots.append(spot)
        return True

    def box(
        self,
        rect: QRectF,
        fill: QColor | None,
        edge: QColor | None = None,
        radius: float = 6,
        width: float = 1.5,
        dashed: bool = False,
    ) -> None:
        self._style(fill, edge, width, dashed)
        radius = min(radius, rect.width() / 2, rect.height() / 2)
        self.painter.drawRoundedRect(rect, radius, radius)

    def dot(
        self, at: QPointF, radius: float, fill: QColor | None, edge: QColor | None = None
    ) -> None:
        if fill is not None and edge is not None and fill.alpha() == edge.alpha() == 255:
            self.dot(at, radius + 1, edge)  # Two discs are far quicker than one with an outline.
            radius, edge = max(radius - 1, 0), None
        self._style(fill, edge, 2)
        self.painter.drawEllipse(at, radius, radius)

    def rule(self, x: float, y: float, width: float, height: float, colour: QColor) -> None:
        """An upright or level line on whole pixels, which is both crisp and quick."""
        self.painter.fillRect(round(x), round(y), round(width), round(height), colour)

    def line(
        self, start: QPointF, end: QPointF, colour: QColor, width: float = 1, dashed: bool = False
    ) -> None:
        self._style(None, colour, width, dashed)
        self.painter.drawLine(start, end)

    def lines(self, lines: list[QLineF], colour: QColor, width: float = 1) -> None:
        self.painter.setPen(_pen(colour.rgba(), width, False, _FLAT))
        self.painter.drawLines(lines)

    def path(
        self, path: QPainterPath, colour: QColor, width: float = 2, dashed: bool = False
    ) -> None:
        self._style(None, colour, width, dashed)
        self.painter.drawPath(path)

    def polyline(
        self, points: list[QPointF], colour: QColor, width: float = 2, dashed: bool = False
    ) -> None:
        self.lines(dashes(points, width) if dashed else segments(points), colour, width)
        if not dashed:  # Dots fill the notches between the segments.
            self.painter.setPen(_pen(colour.rgba(), width, False))
            self.painter.drawPoints(QPolygonF(points))

    def spinner(self, at: QPointF, colour: QColor) -> None:
        """Two small arrowheads, which say that something goes up and down."""
        for way in (-1, 1):
            corners = ((-3, 2), (3, 2), (0, 6))
            self.polygon([at + QPointF(x, y * way) for x, y in corners], colour)

    def polygon(self, points: list[QPointF], fill: QColor, edge: QColor | None = None) -> None:
        self._style(fill, edge, 1.5)
        self.painter.drawPolygon(points)

    def arrow(
        self, start: QPointF, end: QPointF, colour: QColor, width: float = 3, dashed: bool = False
    ) -> None:
        length = span(end - start)
        if length < 2:
            self.dot(end, width + 1, colour)
            return
        along = (end - start) * (min(7 + width * 2.4, length) / length)
        side = QPointF(-along.y(), along.x()) * 0.42
        self.painter.setPen(_pen(colour.rgba(), width, dashed, _ROUND if dashed else _FLAT))
        self.painter.drawLine(start, end - along * 0.8)
        if colour.alpha() == 255:  # Far quicker than a line with round ends.
            self.dot(start, width / 2, colour)
        self.polygon([end, end - along + side, end - along - side], colour)

    def _style(
        self, fill: QColor | None, edge: QColor | None, width: float, dashed: bool = False
    ) -> None:
        self.painter.setBrush(_NO_BRUSH if fill is None else fill)
        self.painter.setPen(_NO_PEN if edge is None else _pen(edge.rgba(), width, dashed))


@lru_cache(maxsize=512)
def _pen(rgba: int, width: float, dashed: bool, ends: Qt.PenCapStyle = _ROUND) -> QPen:
    return QPen(QColor.fromRgba(rgba), width, _DASHED if dashed else _SOLID, ends)


def role_colour(shown: Shown, alpha: float = 1.0) -> QColor:
    return look.colour(shown.role or "activation", alpha)


def sign_colour(value: float, alpha: float = 1.0) -> QColor:
    return look.colour("negative" if value < 0 else "positive", alpha)


def scaled(pixels: float) -> float:
    """A length that grows with the size of text."""
    return pixels * look.text_scale


def span(offset: QPointF) -> float:
    return math.hypot(offset.x(), offset.y())


def around(point: QPointF, radius: float) -> QRectF:
    return QRectF(point.x() - radius, point.y() - radius, 2 * radius, 2 * radius)


def no_taller_than(area: QRectF, ratio: float) -> QRectF:
    """The middle of an area, at most so many times as tall as it is wide."""
    spare = max(area.height() - area.width() * ratio, 0) // 2
    return area.adjusted(0, spare, 0, -spare)


def text_width(text: str, size: int = 14, bold: bool = False) -> float:
    return fitted(text, size, bold, look.text_scale)[1]


def widest(texts: Iterable[str], size: int = 14, bold: bool = False) -> float:
    return max([fitted(text, size, bold, look.text_scale)[1] for text in texts], default=0)


def size_to_fit(text: str, size: int, width: float) -> int:
    """The largest size of bold text, up to this one, that is no wider than this."""
    while size > SMALLEST_TEXT and text_width(text, size, True) > width + 0.5:
        size -= 1
    return size
