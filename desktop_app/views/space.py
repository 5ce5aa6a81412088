"""Where a vector of one, two or three features falls on screen, and the axes behind it."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from core.ops.node import Array
from desktop_app.theme import look
from desktop_app.views.canvas import CENTRE, RIGHT, Canvas, scaled, text_width
from desktop_app.views.labels import Labeller
from desktop_app.views.series import tick_text, ticks
from desktop_app.views.spots import Pull

_MARGIN = 34
Floats = tuple[float, ...]


class Space:
    """A parallel projection, so equal steps look equal wherever they are."""

    def __init__(self, area: QRectF, lows: Array, highs: Array, turn: QPointF) -> None:
        """`lows` and `highs` are the ends of each feature's axis, either side of zero."""
        self.area, self.features = area, len(lows)
        self._lows, self._highs = lows, highs
        self._basis = _basis(self.features, turn)
        margin = min(_MARGIN, area.width() / 12, area.height() / 12)
        room = np.array([area.width(), area.height()]) - 2 * margin
        sizes, middle = highs - lows, (lows + highs) / 2
        if self.features == 3:
            # The same size whichever way it faces. The seldom used top corners may not fit.
            floor, (_, _, rise) = math.hypot(*sizes[:2]), -self._basis[1]
            sizes = np.array(
                [floor * 0.92, math.hypot(floor * math.sin(turn.y()), sizes[2] * rise)]
            )
        self.unit = float((room[: len(sizes)] / sizes).min())
        centre = area.center() - QPointF(*(self._basis @ middle * self.unit))
        if self.features == 1:
            centre.setY(min(area.bottom() - scaled(40), area.y() + area.height() * 0.65))
        self.centre = centre = QPointF(centre.toPoint())
        self._left, self._right = centre.x() - area.left(), area.right() - centre.x()
        self._above, self._below = centre.y() - area.top(), area.bottom() - centre.y()
        self._steps: list[list[float]] = (self._basis.T * self.unit).tolist()

    def point(self, vector: Array | Sequence[float]) -> QPointF:
        """Where a vector ends. One that is too long stops at the edge, pointing the same way."""
        x = y = 0.0
        for value, (right, down) in zip(np.asarray(vector).tolist(), self._steps, strict=True):
            value = value if abs(value) < 1e160 else min(max(value, -1e160), 1e160)
            x, y = x + value * right, y + value * down
        across, down = self._right if x > 0 else self._left, self._below if y > 0 else self._above
        over = max(abs(x) / max(across, 1), abs(y) / max(down, 1), 1)
        return self.centre + QPointF(x / over, y / over)

    @cached_property
    def pulls(self) -> tuple[Pull, ...]:
        """Moves a tip in the plane of the screen."""
        return tuple((float(x), float(y)) for x, y in self._basis.T / self.unit)

    def draw_axes(
        self, canvas: Canvas, labeller: Labeller, names: list[str], ends: Sequence[Sequence[str]]
    ) -> None:
        words = [
            (ends[i][0], ends[i][-1]) if i < len(ends) else ("", n) for i, n in enumerate(names)
        ]
        if self.features == 3:
            self._draw_floor(canvas, labeller, words)
        else:
            self._draw_grid(canvas, labeller)
            self._name_axes(canvas, labeller, words)

    def draw_drop(self, canvas: Canvas, vector: Array, role: str) -> None:
        """A line down to the floor, without which depth cannot be seen."""
        if self.features == 3:
            foot = self.point([*vector[:2], 0])
            canvas.line(self.point(vector), foot, look.colour(role, 0.6), 1, dashed=True)
            canvas.line(self.centre, foot, look.colour(role, 0.25))
            canvas.dot(foot, 2.5, look.colour(role, 0.6))

    def _draw_grid(self, canvas: Canvas, labeller: Labeller) -> None:
        area, centre, flat = self.area, self.centre, self.features == 1
        colour = look.colour("muted" if flat else "grid")
        for rule in self._rules:
            canvas.rule(*rule, colour)
        axis, faint = look.colour("muted", 0.45), look.colour("muted", 0.75)
        canvas.rule(area.x(), centre.y(), area.width(), 1, axis)
        if not flat:
            canvas.rule(centre.x(), area.y(), 1, area.height(), axis)
        for rect, text in self._numbers:
            labeller.fill_in(rect, text, faint, 11)

    @cached_property
    def _marks(self) -> list[float]:
        half = max(self.area.width(), self.area.height()) / self.unit
        return [m for m in ticks(-half, half, half * self.unit / 17) if m or self.features == 1]

    @cached_property
    def _rules(self) -> list[tuple[float, float, float, float]]:
        area, centre, flat = self.area, self.centre, self.features == 1
        top, height = (centre.y() - 5, 11) if flat else (area.y(), area.height())
        xs = (centre.x() + mark * self.unit for mark in self._marks)
        ys = (centre.y() - mark * self.unit for mark in self._marks if not flat)
        return [
            *((x, top, 1, height) for x in xs if area.left() < x < area.right()),
            *((area.x(), y, area.width(), 1) for y in ys if area.top() < y < area.bottom()),
        ]

    @cached_property
    def _numbers(self) -> list[tuple[QRectF, str]]:
        centre, line, numbers = self.centre, scaled(14), []
        step = min((mark for mark in self._marks if mark > 0), default=1)
        every = 1 if step * self.unit > max(56, text_width(tick_text(-step * 9), 11) + 8) else 2
        furthest = max(self._left, self._right, self._above, self._below) / self.unit
        for mark in (m for m in self._marks if abs(m) < furthest and round(m / step) % every == 0):
            text = tick_text(mark)
            width, offset = text_width(text, 11), mark * self.unit
            below = QRectF(centre.x() + offset - width / 2, centre.y() + 6, width, line)
            beside = QRectF(centre.x() - width - 6, centre.y() - offset - line / 2, width, line)
            rects = (below,) if self.features == 1 else (below, beside)
            numbers += [(rect, text) for rect in rects if self.area.contains(rect)]
        return numbers

    def _name_axes(self, canvas: Canvas, labeller: Labeller, words: list[tuple[str, str]]) -> None:
        area, centre, line = self.area, self.centre, scaled(18)
        level = QRectF(area.x(), centre.y() - line - 2, area.width() / 2 - 12, line)
        if self.features == 1:
            level.moveTop(centre.y() + scaled(21))
        upright = QRectF(centre.x() + 8, area.y(), area.right() - centre.x() - 8, line)
        rooms = [
            ("← {}", level, 0.0),
            ("{} →", level.translated(area.width() / 2 + 12, 0), RIGHT),
            ("↓ {}", upright.translated(0, area.height() - line), 0.0),
            ("↑ {}", upright, 0.0),
        ]
        for word, (form, room, align) in zip((w for p in words for w in p), rooms, strict=False):
            if word:
                colour = look.colour("muted")
                labeller.keep_clear(canvas.text(room, form.format(word), colour, 13, False, align))

    def _draw_floor(self, canvas: Canvas, labeller: Labeller, words: list[tuple[str, str]]) -> None:
        corners, lines = self._floor
        # The grid lines hide the floor's rough edge, and a smooth one is slow to fill.
        canvas.painter.setRenderHint(canvas.painter.RenderHint.Antialiasing, False)
        canvas.polygon(corners, look.colour("well", 0.5))
        canvas.painter.setRenderHint(canvas.painter.RenderHint.Antialiasing)
        for start, end in lines:
            canvas.line(start, end, look.colour("line", 0.8))
        for along, pair in zip(np.eye(3), words, strict=True):
            start, end = self.point(along * self._lows), self.point(along * self._highs)
            canvas.line(start, self.centre, look.colour("muted", 0.35))
            canvas.arrow(self.centre, end, look.colour("muted", 0.7), 1)
            for word, at in zip(pair, (start, end), strict=True):
                width = min(text_width(word, 13), self.area.width() / 3)
                rect = word and labeller.place(at, at - self.centre, width, scaled(18), 6)
                if rect:
                    canvas.text(rect, word, look.colour("muted"), 13, False, CENTRE)

    @cached_property
    def _floor(self) -> tuple[list[QPointF], list[tuple[QPointF, QPointF]]]:
        """Its corners, and the ends of its lines."""

        def at(x: float, y: float) -> QPointF:
            return self.centre + QPointF(*(self._basis @ (x, y, 0) * self.unit))

        (left, front, _), (right, back, _) = self._lows, self._highs
        marks = ticks(min(left, front), max(right, back), 8)
        lines = [(at(x, front), at(x, back)) for x in marks if left <= x <= right]
        lines += [(at(left, y), at(right, y)) for y in marks if front <= y <= back]
        return [at(left, front), at(right, front), at(right, back), at(left, back)], lines


@lru_cache(maxsize=8)
def kept_space(area: Floats, lows: Floats, highs: Floats, turn: Floats, _scale: float) -> Space:
    """The axes stay still while a tip is dragged, so they are laid out only once."""
    return Space(QRectF(*area), np.array(lows), np.array(highs), QPointF(*turn))


def _basis(features: int, turn: QPointF) -> Array:
    """(2, features): how far right and down one step along each feature goes."""
    if features < 3:
        return np.array([[1.0, 0.0], [0.0, -1.0]])[:, :features]
    sin, cos = math.sin(turn.x()), math.cos(turn.x())
    tilt, rise = math.sin(turn.y()), math.cos(turn.y())
    return np.array([[cos, -sin, 0.0], [-sin * tilt, -cos * tilt, -rise]])
