"""A rectangle with a scale along two sides, for curves and surfaces."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from core.ops.node import Array
from desktop_app.theme import look
from desktop_app.views.canvas import CENTRE, RIGHT, Canvas, scaled, widest
from desktop_app.views.series import tick_text, ticks
from desktop_app.views.spots import Pull

Range = tuple[float, float]


class Plot:
    def __init__(self, area: QRectF, across: Range, up: Range) -> None:
        self.across, self.up = _widened(across), _widened(up)
        self._area = area
        self._y_ticks = ticks(*self.up, area.height() / scaled(44))
        left = min(widest([tick_text(y) for y in self._y_ticks], 11) + 8, area.width() / 3)
        self.rect = area.adjusted(left, 6, -10, -scaled(18))
        self.rect.setHeight(max(self.rect.height(), 4))

    def points(self, xs: Array, ys: Array) -> list[QPointF]:
        """Points outside the plot are brought to its edge."""
        rect = self.rect
        lefts = np.interp(xs, self.across, (rect.left(), rect.right()))
        tops = np.interp(ys, self.up, (rect.bottom(), rect.top()))
        return list(map(QPointF, lefts.tolist(), tops.tolist(), strict=False))

    def point(self, x: float, y: float) -> QPointF:
        rect = self.rect
        left = rect.left() + rect.width() * _along(x, self.across)
        return QPointF(left, rect.bottom() - rect.height() * _along(y, self.up))

    @property
    def pulls(self) -> tuple[Pull, Pull]:
        wide, high = self.across[1] - self.across[0], self.up[1] - self.up[0]
        return (wide / self.rect.width(), 0.0), (0.0, -high / self.rect.height())

    def draw_scales(self, canvas: Canvas, grid: bool = True, heights: bool = True) -> None:
        rect, muted, line = self.rect, look.colour("muted"), scaled(14)
        colours = look.colour("grid"), look.colour("muted", 0.45)
        room = max(widest([tick_text(round(x, 2)) for x in self.across], 11) + 16, scaled(50))
        for x in ticks(*self.across, rect.width() / room):
            at = self.point(x, 0).x()
            if grid:
                canvas.rule(at, rect.y(), 1, rect.height(), colours[x == 0])
            below = QRectF(at - room / 2, rect.bottom() + 4, room, line).intersected(self._area)
            canvas.text(below, tick_text(x), muted, 11, False, CENTRE)
        for y in (y for y in self._y_ticks if heights or y == 0):
            at = self.point(0, y).y()
            if grid:
                canvas.rule(rect.x(), at, rect.width(), 1, colours[y == 0])
            beside = QRectF(self._area.x(), at - line / 2, rect.x() - self._area.x() - 6, line)
            canvas.text(beside, tick_text(y), muted, 11, False, RIGHT)


def extent(arrays: list[Array]) -> Range:
    """The least and greatest finite values."""
    values = np.concatenate([np.ravel(array) for array in arrays]).astype(np.float64)
    values = values[np.isfinite(values)].clip(-1e150, 1e150)
    return (float(values.min()), float(values.max())) if values.size else (0.0, 1.0)


def _along(value: float, ends: Range) -> float:
    low, high = ends
    return (min(max(value, low), high) - low) / (high - low)


def _widened(ends: Range) -> Range:
    low, high = sorted(ends)
    least = max(abs(low) * 1e-6, 1e-9)
    return (low, high) if high - low > least else (low - max(least, 1), high + max(least, 1))
