"""Finds each label a place near its point, inside the view and clear of the others."""

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from desktop_app.theme import look
from desktop_app.views.canvas import Canvas, sides

_TURNS = [math.radians(degrees) for degrees in (0, 45, -45, 90, -90, 135, -135, 180)]
_FURTHER = (0, 22, 48, 80)
_MOST_LINES = 24


class Labeller:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._taken: list[QRectF] = []
        self._lines: list[tuple[float, float, float, float]] = []
        """The middle of each line, and how far across and down it is from there to its end."""
        self._fillers: list[tuple[QRectF, str, QColor, int]] = []

    def keep_clear(self, rect: QRectF) -> None:
        self._taken.append(rect)

    def keep_off(self, start: QPointF, end: QPointF) -> None:
        """Prefer not to write across this line."""
        if len(self._lines) < _MOST_LINES:
            x, y, end_x, end_y = start.x(), start.y(), end.x(), end.y()
            self._lines.append(((x + end_x) / 2, (y + end_y) / 2, (end_x - x) / 2, (end_y - y) / 2))

    def place(
        self, at: QPointF, away: QPointF, width: float, height: float, gap: float = 10
    ) -> QRectF | None:
        """Take the best free place, starting in the direction `away`. None if there is none."""
        heading = math.atan2(away.y(), away.x()) if not away.isNull() else -math.pi / 4
        best = None
        for further in _FURTHER:
            for turn in _TURNS:
                rect = self._beside(at, heading + turn, gap + further, width, height)
                if self._is_free(rect):
                    if not self._is_crossed(rect):
                        return self._take(rect, at, further)
                    best = best or (rect, at, further)
            if best and further > _FURTHER[1]:
                break
        if best:  # It has to lie across a line, so the line is dimmed behind it.
            self._canvas.box(best[0], look.colour("card", 0.75))
        return best and self._take(*best)

    def fill_in(self, rect: QRectF, text: str, colour: QColor, size: int) -> None:
        """Text that matters least: `finish` writes it only if its place is still free."""
        self._fillers.append((rect, text, colour, size))

    def finish(self) -> None:
        for rect, text, colour, size in self._fillers:
            if self._is_free(rect):
                self._taken.append(self._canvas.text(rect, text, colour, size))

    def _take(self, rect: QRectF, at: QPointF, further: float) -> QRectF:
        self._taken.append(rect.adjusted(-3, -1, 3, 1))
        if further:
            x = min(max(at.x(), rect.left()), rect.right())
            y = min(max(at.y(), rect.top()), rect.bottom())
            self._canvas.line(at, QPointF(x, y), look.colour("muted", 0.5))
        return rect

    def _beside(self, at: QPointF, angle: float, gap: float, width: float, height: float) -> QRectF:
        x, y = math.cos(angle), math.sin(angle)
        longer = max(abs(x), abs(y))
        left = at.x() + x * gap + (x / longer - 1) * width / 2
        top = at.y() + y * gap + (y / longer - 1) * height / 2
        x, y, wide, high = sides(self._canvas.area)
        left, top = max(min(left, x + wide - width), x), max(min(top, y + high - height), y)
        return QRectF(left, top, width, height)

    def _is_free(self, rect: QRectF) -> bool:
        return not any(map(rect.intersects, self._taken))

    def _is_crossed(self, rect: QRectF) -> bool:
        """A line misses if it is all to one side: across, down, or square to itself."""
        left, top, wide, high = sides(rect)
        wide, high = wide / 2, high / 2
        for x, y, across, down in self._lines:
            x, y = x - left - wide, y - top - high
            is_near = abs(x) <= wide + abs(across) and abs(y) <= high + abs(down)
            if is_near and abs(x * down - y * across) < wide * abs(down) + high * abs(across):
                return True
        return False
