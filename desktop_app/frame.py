"""What the window looks like: one screen at a time, with a banner above and messages over it."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QVBoxLayout, QWidget

from core.errors import InputError
from core.model.memory import give_back_memory
from desktop_app.screens.base import Screen
from desktop_app.widgets.save_banner import SaveBanner
from desktop_app.widgets.toast import Toast

_TIDYING_MS = 300  # By then the last screen has gone, and its work has stopped.


class Frame(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.current: Screen | None = None
        self.setWindowTitle(self.tr("Token Tower"))
        self.banner = SaveBanner(self)
        self.toast = Toast(self)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addWidget(self.banner)
        self._tidying = QTimer(self, singleShot=True, interval=_TIDYING_MS)
        self._tidying.timeout.connect(give_back_memory)
        QShortcut(QKeySequence("F11"), self).activated.connect(self._toggle_full_screen)

    def open_screen(self, make: Callable[[], Screen]) -> None:
        """If making it raises an InputError, say why and stay here."""
        try:
            self._show(make())
        except InputError as error:
            self.notify(str(error))
        finally:
            self._delete_other_screens()
            self._tidying.start()

    def notify(self, text: str) -> None:
        """Show a passing message over the screen."""
        self.toast.say(text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.toast.place()

    def _show(self, screen: Screen) -> None:
        focus = screen.focusWidget() or screen
        if self.current:
            self.current.hide()
            self._column.removeWidget(self.current)
        self.current = screen
        self._column.addWidget(screen, 1)
        screen.show()
        focus.setFocus()
        self.toast.raise_()

    def _delete_other_screens(self) -> None:
        """The one just left, or one that failed halfway through being built."""
        for child in self.children():
            if isinstance(child, Screen) and child is not self.current:
                child.deleteLater()
        if self.current and not self.current.isAncestorOf(self.focusWidget()):
            (self.current.focusWidget() or self.current).setFocus()

    def _toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
