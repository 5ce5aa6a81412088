"""The training room: choose a lesson, and watch a real model learn it."""

import gc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QDateTime, QLocale, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QCheckBox, QFileDialog, QHBoxLayout, QMenu, QMessageBox

from core.errors import InputError
from core.model.lesson import Settings, usual_settings
from core.model.runs import Snapshot, begin, reopen_run, save_run
from core.play.training_runs import new_run_folder, saved_runs, train_on_one_core, until_tested
from core.play.training_words import POINT_LESSONS
from desktop_app.pacing import paced
from desktop_app.screens.base import Screen
from desktop_app.screens.training_form import TrainingForm
from desktop_app.tasks.panel import WIDTH
from desktop_app.tasks.training_display import TrainingDisplay
from desktop_app.theme import look
from desktop_app.widgets.basics import Card, button, message_box
from desktop_app.widgets.files import READ_ONLY_DIRECTORIES
from desktop_app.worker import Job, run_once

if TYPE_CHECKING:
    from desktop_app.window import Window

_MOST_LISTED = 15


class TrainingScreen(Screen):
    def __init__(self, window: Window, lesson: str = "xor") -> None:
        super().__init__(window, window.tr("Training room"))
        self.job: Job | None = None
        self.saved_in: Path | None = None
        self._kept: Snapshot | None = None  # The moment of the run that is in `saved_in`.
        self._begun_with: Settings | None = None
        self._preview: Job | None = None
        self.form = TrainingForm(usual_settings(lesson))
        self.form.changed.connect(self._on_changed)
        self.form.lesson_chosen.connect(self._change_lesson)
        self.display = TrainingDisplay()
        self.form.text.refused.connect(self.display.show_problem)
        self._add_header_buttons()
        row = QHBoxLayout()
        row.setSpacing(12)
        row.addWidget(self._make_panel())
        row.addWidget(self.display, 1)
        self.body.addLayout(row, 1)
        self._reset()
        # The room's parts refer to each other, so its run would wait for a rare full collection.
        self.destroyed.connect(lambda: QTimer.singleShot(0, lambda: gc.collect()))
        (self.form.text if lesson == "text" else self.main_button).setFocus()

    @property
    def now(self) -> Snapshot | None:
        return self.display.now

    @property
    def is_running(self) -> bool:
        return self.job is not None and self.job.running

    def may_leave(self) -> bool:
        if not self._has_learnt or self._is_saved:
            return True
        was_running = self.is_running
        self._pause()
        box = message_box(self, self.tr("This run is not saved. Save it, to carry on later?"))
        choices = QMessageBox.StandardButton
        box.setStandardButtons(choices.Save | choices.Discard | choices.Cancel)
        box.button(choices.Discard).setText(self.tr("Throw it away"))
        box.button(choices.Cancel).setText(self.tr("Stay"))
        for answer in box.buttons():
            answer.setIcon(QIcon())
        box.setDefaultButton(choices.Save)
        choice = box.exec()
        if choice == choices.Save:
            return self._save_at_once()
        if choice != choices.Discard and was_running and self._can_go_on:
            self._go_on()
        return choice == choices.Discard

    def open_run(self, folder: Path) -> None:
        if self.may_leave():
            self._pause()
            opened = partial(self._on_opened, folder)
            run_once(partial(reopen_run, folder), opened, self._explain, self)

    def _add_header_buttons(self) -> None:
        self.open_button = button(self.tr("Open a run…"), self._list_runs)
        self.save_button = button(self.tr("Save"), self._save)
        self.lab_button = button(self.tr("Open in the lab"), partial(self._save, self._go_to_lab))
        self.lab_button.setToolTip(self.tr("Saves the model, and lets you look inside it"))
        for widget in (self.lab_button, self.open_button, self.save_button):
            self.header.addWidget(widget)

    def _make_panel(self) -> Card:
        panel = Card()
        panel.setFixedWidth(round(WIDTH * (1 + look.text_scale) / 2))
        self.slowly = QCheckBox(self.tr("Slowly enough to watch"))
        self.slowly.toggled.connect(self._on_slowly)
        self._is_slow = False  # Read by the worker, which must not touch a widget.
        self.slowly.setChecked(look.motion)
        self.step_button = button(self.tr("Step"), partial(self._go_on, to_next_test=True))
        self.cancel_button = button(self.tr("Cancel run"), self._cancel)
        self.main_button = button("", self._on_main, "primary")
        self.main_button.setMinimumHeight(42)
        tools = QHBoxLayout()
        tools.addWidget(self.step_button)
        tools.addWidget(self.cancel_button)
        panel.body.addWidget(self.form, 1)
        panel.body.addWidget(self.slowly)
        panel.body.addLayout(tools)
        panel.body.addWidget(self.main_button)
        return panel

    @property
    def _has_learnt(self) -> bool:
        return self.now is not None and self.now.step > 0

    @property
    def _is_saved(self) -> bool:
        return bool(self.now and self._kept and self.now.learner is self._kept.learner)

    @property
    def _can_go_on(self) -> bool:
        """Whether the run on show is the one that the form describes."""
        try:
            return self._begun_with == self.form.settings()
        except InputError:
            return False

    def _may_replace(self) -> bool:
        """A run on points takes seconds to make again, so only a transformer is asked about."""
        return not self.now or self.now.settings.lesson in POINT_LESSONS or self.may_leave()

    def _refresh(self) -> None:
        now = self.now
        if self.is_running:
            words = self.tr("Pause")
        elif not (now and self._has_learnt):
            words = self.tr("Train")
        elif not self._can_go_on:
            words = self.tr("Train afresh")
        else:
            words = self.tr("Train some more") if now.finished else self.tr("Carry on")
        self.main_button.setText(words)
        self.cancel_button.setEnabled(self._has_learnt or self.is_running)
        self.save_button.setEnabled(self._has_learnt and not self._is_saved)
        self.lab_button.setVisible(self.form.lessons.currentData() not in POINT_LESSONS)
        self.lab_button.setEnabled(self._has_learnt)

    def _reset(self) -> None:
        """Drop the run, and show the model as it is before its first step."""
        self._pause()
        self._begun_with = None
        self.display.show_problem("")
        if self.form.lessons.currentData() == "text":
            self.display.show_nothing(self.tr("Paste some text, and press Train."))
        else:
            untrained = partial(begin, self.form.settings())
            self._preview = run_once(untrained, self._on_step, self._explain, self)
        self._refresh()

    def _pause(self) -> None:
        """The snapshot on show is the whole run, so the work can simply be dropped."""
        for job in (self.job, self._preview):
            if job:
                job.cancel()
        self._refresh()

    def _next_start(self) -> Settings | Snapshot | None:
        """The run on show, a longer one if that has finished, or else a new one."""
        now = self.now
        if now and self._has_learnt and self._can_go_on:
            return now.extended(self.form.settings().steps) if now.finished else now
        settings = self.form.settings()
        if not self._may_replace():
            return None
        self._begun_with = settings
        if self._has_learnt:
            self.display.show_nothing(self.tr("Getting the examples ready…"))
        return settings

    def _go_on(self, to_next_test: bool = False) -> None:
        try:
            start = self._next_start()
        except InputError as error:
            self._explain(error)
            return
        if start is not None:
            self._pause()
            self.display.show_problem("")
            run = train_on_one_core(start)
            run = until_tested(run) if to_next_test else paced(run, lambda: self._is_slow)
            self.job = Job(run, self._on_step, lambda _: self._refresh(), self._on_failed, self)
            self.job.start()
            self._refresh()

    def _on_main(self) -> None:
        (self._pause if self.is_running else self._go_on)()

    def _cancel(self) -> None:
        if self._may_replace():
            self._reset()

    def _change_lesson(self, lesson: str) -> None:
        if self._may_replace():
            self.form.show_settings(usual_settings(lesson))
            self._reset()

    def _on_changed(self) -> None:
        if self._has_learnt or self.is_running:
            self._refresh()
        else:
            self._reset()

    def _on_slowly(self, is_on: bool) -> None:
        self._is_slow = is_on

    def _on_step(self, now: Snapshot) -> None:
        self.display.show_run(now)
        if not (self.is_running and self.save_button.isEnabled()):
            self._refresh()

    def _on_failed(self, error: Exception) -> None:
        self._begun_with = None
        self._explain(error)

    def _explain(self, error: Exception) -> None:
        self._refresh()
        if not isinstance(error, InputError):
            raise error
        self.display.show_problem(str(error))

    @property
    def _shelf(self) -> Path:
        return self.game.learner.folder

    def _save(self, then: Callable[[], None] = lambda: None) -> None:
        now = self.now
        assert now is not None

        def saved(folder: Path) -> None:
            self._on_saved(now, folder)
            then()

        self._pause()
        if self._is_saved:
            then()
        else:
            self.save_button.setEnabled(False)
            run_once(partial(_store, now, self._shelf), saved, self._explain, self)

    def _save_at_once(self) -> bool:
        assert self.now is not None
        try:
            self._on_saved(self.now, _store(self.now, self._shelf))
        except InputError as error:
            self._explain(error)
        return self._is_saved

    def _on_saved(self, now: Snapshot, folder: Path) -> None:
        self._kept, self.saved_in = now, folder
        self.game.notify(self.tr("Saved as {0}.").format(folder.name))
        self._refresh()

    def _go_to_lab(self) -> None:
        self.game.go("lab", folder=self.saved_in)

    def _list_runs(self) -> None:
        menu = QMenu(self)
        menu.aboutToHide.connect(menu.deleteLater)
        for folder, saved_at in saved_runs(self._shelf)[:_MOST_LISTED]:
            moment = QDateTime.fromSecsSinceEpoch(int(saved_at))
            when = QLocale().toString(moment, QLocale.FormatType.ShortFormat)
            name = folder.name.replace("&", "&&")
            menu.addAction(f"{name}\t{when}", partial(self.open_run, folder))
        menu.addAction(self.tr("Another folder…"), self._choose_folder)
        menu.popup(self.open_button.mapToGlobal(self.open_button.rect().bottomLeft()))

    def _choose_folder(self) -> None:
        title = self.tr("The folder of a saved run")
        if folder := QFileDialog.getExistingDirectory(
            self, title, str(self._shelf), READ_ONLY_DIRECTORIES
        ):
            self.open_run(Path(folder))

    def _on_opened(self, folder: Path, now: Snapshot) -> None:
        self._pause()
        self._kept, self.saved_in, self._begun_with = now, folder, now.settings
        self.form.show_settings(now.settings)
        self.display.show_problem("")
        self.display.show_run(now)
        self._refresh()


def _store(now: Snapshot, shelf: Path) -> Path:
    return save_run(now, new_run_folder(shelf, now.settings.lesson))
