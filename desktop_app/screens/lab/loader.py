"""Stands in for the lab while a model is being offered, downloaded or opened."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QVBoxLayout, QWidget

from core.model.download import Progress, download
from core.model.study import Bench
from desktop_app.errand import Errand
from desktop_app.notation import notation
from desktop_app.screens.lab import sources
from desktop_app.views.canvas import scaled
from desktop_app.widgets.basics import Card, button, label

if TYPE_CHECKING:
    from desktop_app.window import Window


class Loader(QWidget):
    opened = Signal(object)
    """The model, on a bench."""
    folder_wanted = Signal()

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._game, self.errand = window, Errand(self, window)
        self._action: Callable[[], None] | None = None
        self.heading, self.message = label(kind="heading"), label()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(self.tr("Download progress"))
        self.action_button = button("", self._act, "primary")
        self.folder_button = button(self.tr("Choose a folder…"), self.folder_wanted.emit)
        card, buttons = Card(), QHBoxLayout()
        card.setFixedWidth(round(scaled(600)))
        for widget in (self.heading, self.message, self.bar):
            card.body.addWidget(widget)
        buttons.addWidget(self.action_button)
        buttons.addWidget(self.folder_button)
        buttons.addStretch()
        card.body.addLayout(buttons)
        column, row = QVBoxLayout(self), QHBoxLayout()
        row.addWidget(card)
        column.addStretch(2)
        column.addLayout(row)
        column.addStretch(3)

    def open(self, source: sources.Source) -> None:
        self.errand.cancel()
        self.heading.setText(source.title)
        if source.remote and not source.remote.is_downloaded(self._game.data_folder):
            self._offer(source)
        else:
            self._say(self.tr("Opening it…"))
            failed = partial(self._failed, partial(self.open, source))
            self.errand.ask(partial(Bench, source.folder), self.opened.emit, failed)

    def _offer(self, source: sources.Source) -> None:
        assert source.remote
        if not sources.downloads_allowed(self._game):
            text = self.tr(
                "Downloads are switched off here. If you have a copy, choose its folder."
            )
            self._say(text)
            return
        size = _megabytes(source.remote.size)
        text = self.tr(
            "It is not on this computer yet. It takes {0} MB, from Hugging Face, and then works "
            "with no network.\n\nIt learned from the open web, so its text can be false, biased or "
            "offensive."
        )
        action = self.tr("Download {0} MB").format(size)
        self._say(text.format(size), action, partial(self._download, source))

    def _download(self, source: sources.Source) -> None:
        assert source.remote
        if not sources.downloads_allowed(self._game):  # It may have changed since the offer.
            self._offer(source)
            return
        self._say(self.tr("Connecting…"), self.tr("Cancel"), partial(self.open, source))
        self.bar.reset()
        self.bar.show()
        work = download(source.remote, self._game.data_folder)
        failed = partial(self._failed, partial(self._download, source))
        self.errand.start(work, self._on_progress, lambda _: self.open(source), failed)

    def _on_progress(self, progress: Progress) -> None:
        self.bar.setValue(100 * progress.done // progress.total)
        self.message.setText(self.tr("{0} of {1} MB").format(*map(_megabytes, progress)))

    def _failed(self, retry: Callable[[], None], message: str) -> None:
        self._say(message, self.tr("Try again"), retry)

    def _say(self, text: str, offer: str = "", action: Callable[[], None] | None = None) -> None:
        self._action = action
        self.message.setText(text)
        self.bar.hide()
        self.action_button.setText(offer)
        self.action_button.setVisible(bool(action))

    def _act(self) -> None:
        if self._action:
            self._action()


def _megabytes(size: int) -> str:
    return notation().show(size / 1e6, 0)
