"""A learner's own page: take work home, hand it in, bring it back, and set a PIN."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QGridLayout, QPushButton

from core.classroom import homework
from core.classroom.settings import get_teacher_pins
from core.errors import InputError
from core.files import writing_to
from core.progress.learner_pins import set_learner_pin
from core.progress.learners import Learner, pin_of
from desktop_app.errand import Errand
from desktop_app.screens.base import Screen
from desktop_app.widgets.basics import button
from desktop_app.widgets.files import READ_ONLY, documents_folder
from desktop_app.widgets.forms import Outcome, row_of, titled_card
from desktop_app.widgets.pin_form import PinForm

if TYPE_CHECKING:
    from desktop_app.window import Window

_FILES = f"*{homework.ENDING}"


class HomeworkScreen(Screen):
    def __init__(self, window: Window) -> None:
        super().__init__(window, self.tr("Homework and PIN"))
        self.outcome = Outcome()
        self._grid = QGridLayout()
        self._grid.setSpacing(16)
        self._grid.setContentsMargins(80, 0, 80, 0)
        self.take_button = self._add_card(
            self.tr("Take it home"),
            self.tr("Saves one file with your stars and your assignments. Open it at home."),
            button(self.tr("Save my file…"), self._take_home),
        )
        self.hand_in_button = self._add_card(
            self.tr("Hand it in"),
            self.tr("Saves one file with all that you have done, for your teacher."),
            button(self.tr("Hand in"), self._hand_in),
        )
        self._add_card(
            self.tr("Bring work in"),
            self.tr("Adds the work in a file to what is here. Nothing is overwritten."),
            button(self.tr("Open a file…"), partial(choose_work_file, self)),
        )
        note = self.tr("On a shared computer, it stops others from playing as you.")
        card = titled_card(self.tr("Your own PIN"), note)
        self.pin_form = PinForm(bool(pin_of(window.learner)), self._save_pin)
        card.body.addWidget(self.pin_form)
        self._grid.addWidget(card, 1, 1)
        self._grid.addWidget(self.outcome, 2, 0, 1, 2)
        self.body.addStretch(1)
        self.body.addLayout(self._grid)
        self.body.addStretch(2)
        self.take_button.setFocus()

    def _add_card(self, title: str, note: str, action: QPushButton) -> QPushButton:
        card = titled_card(title, note)
        card.body.addStretch()
        card.body.addLayout(row_of(action))
        row, column = divmod(self._grid.count(), 2)
        self._grid.addWidget(card, row, column)
        self._grid.setColumnStretch(column, 1)
        return action

    def _take_home(self) -> None:
        game = self.game
        if path := self._choose_where(homework.file_name(game.learner, "take-home")):
            save = partial(
                homework.take_home, game.journal, path, game.learner_settings, game.shelf
            )
            self._save(save)

    def _hand_in(self) -> None:
        name = homework.file_name(self.game.learner, "hand-in")
        folder = self.game.class_settings.hand_in_folder
        if path := folder / name if folder else self._choose_where(name):
            self._save(partial(homework.hand_in, self.game.journal, path))

    def _save(self, save: Callable[[], Path]) -> None:
        try:
            self.outcome.say(self.tr("Saved as {0}").format(save()))
        except InputError as error:
            self.outcome.complain(str(error))

    def _choose_where(self, name: str) -> Path | None:
        path, _ = QFileDialog.getSaveFileName(
            self, "", str(documents_folder() / name), _FILES, options=READ_ONLY
        )
        return Path(path.removesuffix(homework.ENDING) + homework.ENDING) if path else None

    def _save_pin(self, pin: str | None) -> None:
        with writing_to(self.game.learner.folder):
            set_learner_pin(self.game.learner, pin, get_teacher_pins(self.game.data_folder))


class ArrivalScreen(Screen):
    """Shown while files of work are merged in. One learner's file then signs them in."""

    def __init__(self, window: Window, paths: list[Path]) -> None:
        super().__init__(window, self.tr("Bringing work in…"))
        self.outcome = Outcome()
        self.body.addWidget(self.outcome)
        self.body.addStretch()
        here = window.data_folder, window.class_settings, window.shelf
        self.errand = Errand(self, window)
        work = homework.bring_in_all(paths, *here)
        self.errand.start(work, lambda _: None, self._finish, self.outcome.complain)

    def _finish(self, arrivals: homework.Arrivals) -> None:
        if arrivals.faults:
            self.title_label.setText(self.tr("Not everything could be brought in"))
            self.outcome.complain("\n".join(arrivals.faults))
            return
        names = ", ".join(learner.name for learner in arrivals.learners[:5])
        self._greet(arrivals.learners)
        text = self.tr("Brought in the work of {0}. New records: {1}.")
        self.game.notify(text.format(names, arrivals.added))

    def _greet(self, learners: list[Learner]) -> None:
        game = self.game
        if len(learners) == 1 and not (game.signed_in and game.learner.id == learners[0].id):
            game.admit(learners[0])
        else:
            game.go("tower")


def choose_work_file(screen: Screen) -> None:
    paths, _ = QFileDialog.getOpenFileNames(
        screen, "", "", f"{_FILES}* *.zip;;*", options=READ_ONLY
    )
    if paths:
        screen.game.open_files(list(map(Path, paths)))
