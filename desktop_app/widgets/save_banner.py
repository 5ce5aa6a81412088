"""Says at once when work cannot be saved, and keeps trying until it is."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QMessageBox, QWidget

from core.progress.journal import Journal
from core.progress.learners import Learner
from core.progress.storage import make_data_folder
from desktop_app.widgets.basics import Card, button, label, message_box
from desktop_app.widgets.files import READ_ONLY_DIRECTORIES

_RETRY_MILLISECONDS = 3000


class SaveBanner(Card):
    """Looks after the journal of everyone who has played since the start, not only the last."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__("problem", parent)
        self._journals: dict[str, Journal] = {}
        self._quit_anyway = False
        self._folder_has_worked = False
        self.message = label(kind="problem")
        self.retry_button = button(self.tr("Try again"), self._make_folder_and_retry)
        row = QHBoxLayout()
        row.addWidget(self.message, 1)
        row.addWidget(self.retry_button)
        row.addWidget(button(self.tr("Save a copy…"), self._choose_folder_for_copy))
        self.body.setContentsMargins(18, 6, 8, 6)
        self.body.addLayout(row)
        self._timer = QTimer(self, interval=_RETRY_MILLISECONDS)
        self._timer.timeout.connect(self.retry)
        self.hide()

    def journal_of(self, learner: Learner) -> Journal:
        if learner.id not in self._journals:
            self._journals[learner.id] = Journal(learner, on_save=self._refresh)
        journal = self._journals[learner.id]
        journal.learner = learner
        journal.save()
        return journal

    def retry(self) -> None:
        for journal in self._failing():
            journal.save()

    def may_quit(self) -> bool:
        """Whether all is saved. If not, asks what to do, and closes the window again if told to."""
        self.retry()
        if self._quit_anyway or not any(journal.at_risk for journal in self._failing()):
            return True
        text = self.tr("Some of your work is not saved yet. If you quit now, it will be lost.")
        box = message_box(self.window(), text)
        roles = QMessageBox.ButtonRole
        box.setDefaultButton(box.addButton(self.tr("Stay"), roles.RejectRole))
        copy = box.addButton(self.tr("Save a copy…"), roles.ActionRole)
        copy.clicked.connect(self._choose_folder_for_copy, Qt.ConnectionType.QueuedConnection)
        give_up = box.addButton(self.tr("Quit anyway"), roles.DestructiveRole)
        give_up.clicked.connect(self._give_up, Qt.ConnectionType.QueuedConnection)
        box.open()
        return False

    def save_copy(self, folder: Path) -> None:
        try:
            for journal in self._failing():
                journal.save_copy(folder)
        except OSError as error:
            text = self.tr("The copy could not be saved: {0}.").format(error.strerror)
        else:
            text = self.tr(
                "Your work so far is in {0}, and it is safe to quit. To get it back, copy that "
                "folder into {1}."
            ).format(folder / "learners", self._data_folder())
        message_box(self.window(), text).open()

    def _failing(self) -> list[Journal]:
        return [journal for journal in self._journals.values() if journal.save_error]

    def _data_folder(self) -> Path:
        return next(iter(self._journals.values())).learner.data_folder

    def _refresh(self) -> None:
        failing = self._failing()
        self.setVisible(bool(failing))
        if not failing:
            self._folder_has_worked = True
            self._timer.stop()
            return
        text = self.tr(
            "Your work cannot be saved in {0} ({1}). Play on: it is held while the game stays "
            "open, and saved as soon as that is possible."
        )
        self.message.setText(text.format(self._data_folder(), failing[0].save_error))
        self._timer.start()

    def _make_folder_and_retry(self) -> None:
        # A folder that has gone must come back: a new one in its place would split the work.
        if not self._folder_has_worked:
            make_data_folder(self._data_folder())
        self.retry()

    def _choose_folder_for_copy(self) -> None:
        folder = QFileDialog.getExistingDirectory(
            self, self.tr("Where shall the copy go?"), "", READ_ONLY_DIRECTORIES
        )
        if folder:
            self.save_copy(Path(folder))

    def _give_up(self) -> None:
        self._quit_anyway = True
        self.window().close()
