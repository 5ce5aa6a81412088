"""A slider whose handle goes straight to a click on its track."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSlider


class Slider(QSlider):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Qt does this for the middle button. A style could ask for it too, but a style that is
        written in Python slows every widget."""
        if event.button() == event.buttons() == Qt.MouseButton.LeftButton:
            middle, at = Qt.MouseButton.MiddleButton, (event.position(), event.globalPosition())
            event = QMouseEvent(event.type(), *at, middle, middle, event.modifiers())
        super().mousePressEvent(event)
