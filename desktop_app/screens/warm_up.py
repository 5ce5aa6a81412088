"""The moment before a level that needs GPT-2, while the model loads in the background."""

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar

from core.errors import InputError
from core.level.faults import ModelMissing, at
from core.level.format import Level
from core.level.text_functions import needs_gpt2
from core.model.whereabouts import gpt2_folder
from core.play.checking import check_level
from desktop_app.screens.base import Screen
from desktop_app.screens.play import PlayScreen, read_level
from desktop_app.widgets.basics import button, label
from desktop_app.worker import run_once

if TYPE_CHECKING:
    from desktop_app.window import Window


class WarmUpScreen(Screen):
    """Plays the level through once, unseen, so that its runs are at hand. Then opens it."""

    def __init__(self, window: Window, level: Level, arguments: dict[str, Any]) -> None:
        super().__init__(window, level.title)
        self._arguments = arguments
        self.error: InputError | None = None
        self.is_waiting = gpt2_folder() is not None
        self.message = label(self.tr("Waking GPT-2…"), "heading")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._bar = QProgressBar(minimum=0, maximum=0, textVisible=False)
        self._back = button(self.tr("Back to the tower"), self.go_back, "primary")
        self._back.hide()
        self.body.addStretch()
        # A layout ignores the wrapped height of a label that it aligns, so margins centre this one.
        self.message.setContentsMargins(200, 0, 200, 0)
        self.body.addWidget(self.message)
        for widget in (self._bar, self._back):
            widget.setFixedWidth(260)
            self.body.addWidget(widget, 0, Qt.AlignmentFlag.AlignHCenter)
        self.body.addStretch()
        if self.is_waiting:
            run_once(partial(check_level, level, 1), self._open, self._refuse, self)
        else:
            self._refuse(ModelMissing())

    def _open(self, _: object) -> None:
        self.is_waiting = False
        self.game.go("play", **self._arguments, is_warm=True)

    def _refuse(self, error: Exception) -> None:
        self.is_waiting = False
        if not isinstance(error, InputError):
            raise error
        self.error = error
        self.message.setText(str(error))
        self._bar.hide()
        self._back.show()
        self._back.setFocus()


def open_level(window: Window, level: str, is_warm: bool = False, **options: Any) -> Screen:
    """The play screen, or first the wait for GPT-2 if the level needs it."""
    path, loaded = read_level(window, level)
    with at(file=path):
        if not is_warm and needs_gpt2(loaded):
            return WarmUpScreen(window, loaded, {"level": level, **options})
    return PlayScreen(window, level, path, loaded, **options)
