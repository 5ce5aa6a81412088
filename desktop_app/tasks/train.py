"""The goal and the settings of a `train` task, with the run itself in the large area."""

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from core.model.runs import Snapshot
from core.play.rule import Answer
from core.play.train import Ending, TrainRule
from desktop_app.errand import telling
from desktop_app.pacing import paced
from desktop_app.tasks import hands
from desktop_app.tasks.base import TaskWidget
from desktop_app.tasks.dials import Dials
from desktop_app.tasks.goal_card import GoalCard
from desktop_app.tasks.training_display import TrainingDisplay
from desktop_app.theme import look
from desktop_app.widgets.basics import is_enter
from desktop_app.worker import Job

_REST_MS = 80


class TrainWidget(TaskWidget[TrainRule]):
    def __init__(self, rule: TrainRule) -> None:
        super().__init__(rule)
        self.job: Job | None = None
        self.ending: Ending | None = None
        self._first_step = QTimer(self, singleShot=True)
        self._first_step.timeout.connect(self._take_first_step)
        self.stage = self.display = TrainingDisplay()
        self.goal = GoalCard()
        self.dials = Dials(rule.task.lesson, rule.notches)
        self.dials.moved.connect(self._on_moved)
        self.dials.released.connect(self.settled)
        self.body.addWidget(self.goal)
        self.body.addWidget(self.dials)
        self.dials.show_values(rule.start())
        self._show_meters(None)

    @property
    def is_running(self) -> bool:
        return self.job is not None and self.job.running

    @property
    def action(self) -> str:
        if self.ending:
            return self.tr("Lock it in")
        if self.is_running:
            return self.tr("Pause")
        now = self.display.now
        is_under_way = now and now.step and now.settings == self.rule.settings(self.answer())
        return self.tr("Carry on") if is_under_way else self.tr("Train")

    def answer(self) -> Answer:
        return self.dials.values()

    def set_answer(self, answer: Answer) -> None:
        """Shows how these settings ended if they have been tried, or else the untrained model."""
        self.dials.show_values(answer)
        if self.job:
            self.job.cancel()
        self.job, self.ending = None, None
        self.display.show_problem("")
        if ending := self.rule.remembered(answer):
            self._on_ended(ending)
            return
        run = paced(self.rule.training(answer), lambda: look.motion)
        self.job = Job(run, self._on_step, self._on_ended, telling(self.display.show_problem), self)
        self._first_step.start(0)

    def act_first(self) -> bool:
        self._first_step.stop()
        if self.job and not self.ending:
            (self.job.pause if self.is_running else self.job.resume)()
        return self.ending is None

    def act_out(self, answer: Answer) -> None:
        self.dials.act_out(answer)
        if not self.ending:
            hands.press(self.dials, Qt.Key.Key_Return)
        while self.is_running:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def set_locked(self, locked: bool) -> None:
        self.dials.setEnabled(not locked)
        if locked and self.job:
            self.job.pause()

    def focus_first(self) -> None:
        self.dials.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event):
            self.submitted.emit()
        else:
            event.ignore()

    def _on_moved(self) -> None:
        self.set_answer(self.answer())
        self._first_step.start(_REST_MS)  # No model is built for a notch that is only passed.
        self.action_changed.emit()

    def _take_first_step(self) -> None:
        if self.job:
            self.job.step()

    def _on_step(self, now: Snapshot) -> None:
        before = self.display.now
        self.display.show_run(now)
        if not (before and before.picture is now.picture):
            self._show_meters(now)

    def _on_ended(self, ending: Ending) -> None:
        self.ending = ending
        self.display.show_run(ending.last)
        self.display.show_problem(ending.blow_up)
        self._show_meters(None if ending.blow_up else ending.last)
        self.action_changed.emit()

    def _show_meters(self, now: Snapshot | None) -> None:
        rule, answer = self.rule, self.answer()
        par = rule.meters(answer, "par", now) if rule.has_par else []
        self.goal.is_final = self.ending is not None
        self.goal.show_meters(rule.meters(answer, "goal", now), par)
        self.goal.update()
