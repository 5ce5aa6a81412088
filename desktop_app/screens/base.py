"""What every screen has: the game's window, a header, and a way back."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from desktop_app.widgets.basics import button, label

if TYPE_CHECKING:
    from desktop_app.window import Window


class Screen(QWidget):
    """Fills the window until the player leaves, and is then deleted.

    Add contents to `body`. Given a `title`, it starts with `header`: a back link, `title_label`,
    and room on the right for more. A widget that calls `setFocus` while the screen is being built
    keeps the focus.
    """

    def __init__(self, window: Window, title: str | None = None) -> None:
        super().__init__(window)
        self.game = window
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(20, 12, 20, 16)
        self.body.setSpacing(12)
        if title is not None:
            self._add_header(title)

    def go_back(self) -> None:
        self.game.go("tower")

    def may_leave(self) -> bool:
        """Asked before another screen opens or the window closes. Override to guard a draft."""
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and not event.isAutoRepeat():
            self.go_back()
        else:
            super().keyPressEvent(event)

    def _add_header(self, title: str) -> None:
        self.setAccessibleName(title)
        self.back_button = button(self.tr("← Tower"), self.go_back, "quiet")
        self.back_button.setAccessibleName(self.tr("Back to the tower"))
        self.title_label = label(title, "heading")
        self.header = QHBoxLayout()
        self.header.setSpacing(12)
        self.header.addWidget(self.back_button)
        self.header.addWidget(self.title_label, 1)
        self.body.addLayout(self.header)
