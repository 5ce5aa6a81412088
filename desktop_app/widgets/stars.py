"""Stars: filled when earned and hollow when not, so that colour is not the only signal."""

import math

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from desktop_app.theme import DARK, look
from desktop_app.widgets.basics import smooth_painter

# The ten corners of a star of radius 1, from the top: five tips, with a notch after each.
_CORNERS = [
    QPointF(math.sin(step * math.pi / 5), -math.cos(step * math.pi / 5)) * (0.5 if step % 2 else 1)
    for step in range(10)
]


def paint_star(
    painter: QPainter,
    centre: QPointF,
    radius: float,
    earned: bool = True,
    colour: QColor | None = None,
) -> None:
    """Leaves the painter's pen and brush changed."""
    edge = colour or (look.colour("accent") if earned else look.colour("muted", 0.6))
    gold = colour or QColor(DARK.accent)  # Gold by day too, where the edge makes it stand out.
    pen = QPen(edge, max(0.8, radius / 8))
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.setPen(pen)
    painter.setBrush(gold if earned else Qt.BrushStyle.NoBrush)
    painter.drawPolygon(QPolygonF([centre + corner * radius for corner in _CORNERS]))


class StarRow(QWidget):
    """`earned` stars out of `total`, each `size` pixels wide."""

    def __init__(
        self, earned: int = 0, total: int = 3, size: int = 20, parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)
        self._total, self._size = total, size
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.earned = -1
        self.set_earned(earned)

    def set_earned(self, earned: int) -> None:
        if earned == self.earned:
            return
        self.earned = earned
        self.setAccessibleName(self.tr("{0} of {1} stars").format(earned, self._total))
        self.update()

    def sizeHint(self) -> QSize:
        pitch = round(self._size * 1.2 * look.text_scale)
        return QSize(pitch * self._total, pitch)

    def paintEvent(self, event: QPaintEvent) -> None:
        pitch = self.width() / self._total
        with smooth_painter(self) as painter:
            for place in range(self._total):
                centre = QPointF((place + 0.5) * pitch, self.height() * 0.53)
                paint_star(painter, centre, pitch / 2.4, place < self.earned)
