"""The goal and the controls of a `steer` task."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from core.errors import InputError
from core.level.text import spelled
from core.level.text_functions import is_slow
from core.ops.node import Array, Cell
from core.play.rule import Answer
from core.play.steer import SteerRule
from desktop_app.tasks import hands
from desktop_app.tasks.base import TaskWidget
from desktop_app.tasks.controls import (
    MOST_BUTTONS,
    ButtonsControl,
    Control,
    ListControl,
    NumberControl,
)
from desktop_app.tasks.goal_card import GoalCard
from desktop_app.tasks.switches import Switches
from desktop_app.tasks.text_controls import TextControl, TypedText, control_for
from desktop_app.widgets.basics import is_enter, label
from desktop_app.worker import run_once

MOST_CONTROLS = 64
_WIDEST_CAPTION = 120


class SteerWidget(TaskWidget[SteerRule]):
    def __init__(self, rule: SteerRule) -> None:
        super().__init__(rule)
        self._answer: Answer = rule.start()
        self._wanted: Answer = self._answer
        """What the controls show. It is ahead of the answer while a model runs, or if refused."""
        self._is_slow = is_slow(rule.level)
        self.is_working = self._submits_when_done = False
        self.goal = GoalCard()
        self.problem = label(kind="problem")
        self.body.setSpacing(4)
        self.body.addWidget(self.goal)
        self.body.addWidget(self.problem)
        self.controls: dict[tuple[str, Cell], Control] = {}
        self.texts: dict[str, TextControl] = {}
        self.switches: dict[str, Switches] = {}
        for name in rule.task.controls:
            if name in rule.text_handles:
                self._add_text(name)
            elif name in rule.switches:
                self._add_switches(name)
            else:
                for cell in rule.free_cells(name)[:MOST_CONTROLS]:
                    self._add_control(name, cell)
        self._is_typed = any(isinstance(text, TypedText) for text in self.texts.values())
        if self._is_typed:  # Half-typed text is no fault, and the box must not jump about.
            self.problem.setProperty("kind", "muted")
            self.body.addWidget(self.problem)
        self._line_up_captions()
        self.set_answer(self._answer)

    @property
    def action(self) -> str:
        goal, par = (all(meter.met for meter in part) for part in (self.goal.goal, self.goal.par))
        return self.tr("Lock it in, without par") if goal and not par else self.tr("Lock it in")

    def answer(self) -> Answer:
        return self._answer

    def set_answer(self, answer: Answer) -> None:
        self._wanted, action = answer, self.action
        try:
            if self.texts:
                self.rule.require_allowed(answer)
            par = self.rule.meters(answer, "par") if self.rule.has_par else []
            self.goal.show_meters(self.rule.meters(answer, "goal"), par)
            self._answer = answer
            self.problem.hide()
        except InputError as error:  # The level cannot calculate this setting: keep the last one.
            self.problem.setText(str(error.__cause__ or error) if self._is_typed else str(error))
            self.problem.show()
            self._wanted = answer if self._is_typed else self._answer
        if self.goal.is_final != (is_current := self._wanted == self._answer):
            self.goal.is_final = is_current  # The meters belong to the last text that was allowed.
            self.goal.update()
        self._show_controls()
        if self.action != action:
            self.action_changed.emit()

    def steer(self, name: str, values: Array) -> None:
        self._want(name, spelled(values) if name in self.texts else values.tolist())

    def act_first(self) -> bool:
        """Nothing is marked until the answer has caught up with the controls."""
        for control in self.controls.values():
            control.finish_typing()
        self._submits_when_done = self.is_working
        return self.is_working or self._wanted != self._answer

    def act_out(self, answer: Answer) -> None:
        for (name, cell), control in self.controls.items():
            control.act_out(float(np.asarray(answer[name])[cell.index]))
        for name, text in self.texts.items():
            text.act_out(answer[name])
        for name, switches in self.switches.items():
            switches.act_out(np.array(answer[name]))
        hands.wait_while(lambda: self.is_working)

    def set_locked(self, locked: bool) -> None:
        for control in self._all_controls():
            control.setVisible(not locked)

    def focus_first(self) -> None:
        """Or the control that was last in use, once there is one."""
        (self.focusWidget() or min(self._all_controls(), key=self.body.indexOf)).setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event) and not isinstance(self.focusWidget(), QLineEdit):
            self.submitted.emit()
        else:
            event.ignore()

    def _all_controls(self) -> list[QWidget]:
        return [*self.controls.values(), *self.texts.values(), *self.switches.values()]

    def _show_controls(self) -> None:
        for (name, cell), control in self.controls.items():
            control.show_value(float(np.asarray(self._wanted[name])[cell.index]))
        for name, text in self.texts.items():
            text.show_text(self._wanted[name])
        for name, switches in self.switches.items():
            switches.show_values(np.array(self._wanted[name]))

    def _want(self, name: str, value: object) -> None:
        self._wanted, self._submits_when_done = self._wanted | {name: value}, False
        if not self._is_slow:
            self.set_answer(self._wanted)
            self.changed.emit()
            return
        self._show_controls()
        if not self.is_working:
            self.is_working = True
            self.setCursor(Qt.CursorShape.BusyCursor)
            # After this frame is painted, or the two would fight for Python.
            QTimer.singleShot(1, self, self._work_in_background)

    def _work_in_background(self) -> None:
        done = partial(self._on_worked, self._wanted)  # It meets any error again, and shows it.
        run_once(partial(self.rule.prepare, self._wanted), done, done, self)

    def _on_worked(self, answer: Answer, _: object) -> None:
        if answer != self._wanted:
            self._work_in_background()
            return
        self.is_working = False
        self.unsetCursor()
        self.set_answer(answer)
        self.changed.emit()
        self.settled.emit()
        if self._submits_when_done:
            self.submitted.emit()

    def _add_text(self, name: str) -> None:
        control = control_for(self.rule.text_handles[name], len(self.rule.task.controls))
        control.edited.connect(partial(self._want, name))
        control.released.connect(self.settled)
        self.texts[name] = control
        self.body.addWidget(control)

    def _add_switches(self, name: str) -> None:
        switches = self.switches[name] = Switches(self.rule.calculation[name])
        switches.flipped.connect(partial(self.steer, name))
        switches.released.connect(self.settled)
        self.body.addWidget(switches)

    def _add_control(self, name: str, cell: Cell) -> None:
        caption, options = self.rule.caption(cell), self.rule.choices.get(name)
        control: Control
        if options is None:
            control = NumberControl(caption, self.rule.handles[name])
        elif cell.index or len(options) > MOST_BUTTONS or len(self.rule.choices) > 2:
            control = ListControl(caption, options)
        else:
            control = ButtonsControl(caption, options)
        control.moved.connect(partial(self._on_moved, name, cell))
        control.released.connect(self.settled)
        self.controls[name, cell] = control
        self.body.addWidget(control)

    def _line_up_captions(self) -> None:
        rows = (c for c in self.findChildren(Control) if isinstance(c, NumberControl | ListControl))
        captions = [row.caption for row in rows]
        widths = [c.fontMetrics().horizontalAdvance(c.text()) + 4 for c in captions]
        for caption in captions:
            caption.setFixedWidth(min(max(widths), _WIDEST_CAPTION))

    def _on_moved(self, name: str, cell: Cell, value: float) -> None:
        values = np.array(self._wanted[name], dtype=float)
        values[cell.index] = value
        self.steer(name, values)
