"""A bent line as separate straight ones. Qt paints those many times as fast as it joins wide
lines, rounds their ends or cuts them into dashes."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF

_DASH, _GAP = 4.6, 1.4  # In widths of the line, as Qt's own dashes look with their round ends.


def segments(points: list[QPointF]) -> list[QLineF]:
    return list(map(QLineF, points, points[1:], strict=False))


def dashes(points: list[QPointF], width: float) -> list[QLineF]:
    """A dash that goes round a corner is two segments."""
    if len(points) < 2:
        return []
    xs, ys = np.array([(point.x(), point.y()) for point in points]).T
    corners = np.append(0, np.hypot(np.diff(xs), np.diff(ys)).cumsum())
    dash, period = _DASH * width, (_DASH + _GAP) * width
    starts = np.arange(0, corners[-1], period)
    cuts = np.sort(np.concatenate([corners, starts, starts + dash]))
    xs, ys = np.interp(cuts, corners, xs), np.interp(cuts, corners, ys)
    is_inked = (cuts[:-1] + cuts[1:]) / 2 % period < dash
    ends = np.array([xs[:-1], ys[:-1], xs[1:], ys[1:]])[:, is_inked]
    return list(map(QLineF, *ends.tolist(), strict=False))
