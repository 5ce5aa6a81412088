"""`wire` and `repair` tasks: the count of parts in the panel, and the canvas as the stage."""

from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from core.play.circuit.editor import Editor
from core.play.circuit.rule import CircuitRule
from core.play.circuit.wiring import OUTPUT, Port, wiring_from
from core.play.rule import Answer, Mark
from desktop_app.tasks import hands
from desktop_app.tasks.base import TaskWidget
from desktop_app.tasks.circuit.canvas import WiringCanvas
from desktop_app.tasks.circuit.probe import Probe
from desktop_app.tasks.circuit.speech import SpeechCard
from desktop_app.tasks.circuit.tray import Tray
from desktop_app.widgets.basics import Card, button, label

_PROBE_HEIGHT = 184
_SPEECH_WIDTH = 310


class Workbench(QWidget):
    """It outlives the task's widget, so that the winning wiring can still be looked into."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.canvas = WiringCanvas(editor)
        self.tray, self.probe = Tray(self.canvas), Probe(self.canvas)
        self.tidy_button = button(self.tr("Tidy"), self.canvas.tidy, "quiet")
        self.speech = SpeechCard(editor) if editor.rule.task.voice else None
        top, bottom, card = QHBoxLayout(), QHBoxLayout(), Card()
        top.addWidget(self.tray, 1)
        top.addWidget(self.tidy_button)
        card.body.setContentsMargins(10, 10, 10, 4)
        card.body.setSpacing(2)
        card.body.addLayout(top)
        card.body.addWidget(self.canvas, 1)
        bottom.addWidget(self.probe, 1)
        if self.speech:
            self.speech.setFixedWidth(_SPEECH_WIDTH)
            self.canvas.shown.connect(self.speech.follow)
            bottom.addWidget(self.speech)
        self.probe.setMinimumHeight(_PROBE_HEIGHT)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(10)
        column.addWidget(card, 7)
        column.addLayout(bottom, 3)

    def showEvent(self, event: QShowEvent) -> None:
        probe = self.probe
        stops = [self.canvas, probe.swap_button, probe.remove_button, probe.other_button]
        for first, second in pairwise([*self.tray.buttons.values(), self.tidy_button, *stops]):
            self.setTabOrder(first, second)

    def set_locked(self, locked: bool) -> None:
        self.canvas.is_locked = locked
        self.tray.setEnabled(not locked)
        self.tidy_button.setEnabled(not locked)
        self.canvas.refresh()
        if self.speech and locked:
            self.speech.again()


class WireWidget(TaskWidget[CircuitRule[Any]]):
    def __init__(self, rule: CircuitRule[Any]) -> None:
        super().__init__(rule)
        self.editor = Editor(rule)
        self.stage = self.bench = Workbench(self.editor)
        self.canvas = self.bench.canvas
        self.count = label(kind="muted")
        self.body.addWidget(self.count)
        self.canvas.edited.connect(self._on_edited)

    @property
    def action(self) -> str:
        return self.tr("Test it")

    def answer(self) -> Answer:
        return self.editor.answer

    def set_answer(self, answer: Answer) -> None:
        self.editor.restore(answer)
        self.canvas.refresh()
        self._show_count()

    def show_mark(self, mark: Mark) -> None:
        """Put the counter-example on the canvas, so that it can be followed through."""
        if mark.verdict == "wrong":
            self.editor.use_trial(self.rule.failing_trial(self.editor.wiring) or 0)
        self.canvas.selected = OUTPUT
        self.canvas.refresh()

    def set_locked(self, locked: bool) -> None:
        if locked and not self.rule.is_right(self.answer()):  # The player has asked to be shown.
            self.editor.show(wiring_from(self.rule.solution()))
        self.bench.set_locked(locked)

    def focus_first(self) -> None:
        self.canvas.setFocus()

    def act_out(self, answer: Answer) -> None:
        wanted, ids = wiring_from(answer), dict[str | None, str]()
        for id in self.editor.wiring.parts.keys() - wanted.parts.keys():
            self._go_to(id)
            hands.press(self.canvas, Qt.Key.Key_Delete)
        for id in [id for id in wanted.parts if id not in self.editor.wiring.parts]:
            hands.press(self.bench.tray.buttons[wanted.parts[id].kind], Qt.Key.Key_Return)
            ids[id] = self.canvas.selected
        for owner in (*wanted.in_order(), OUTPUT):  # In this order no circle can form on the way.
            for position, source in enumerate(wanted.sources(owner)):
                port, source = Port(ids.get(owner, owner), position), ids.get(source, source)
                if source and self.editor.wiring.sources(port.owner)[position] != source:
                    self._wire(source, port)
        hands.click(self.bench.tidy_button)

    def _go_to(self, id: str) -> None:
        plan, key = self.canvas.plan, Qt.Key
        for axis, keys in enumerate([(key.Key_Left, key.Key_Right), (key.Key_Up, key.Key_Down)]):
            gap = plan.cell_of(id)[axis] - plan.cell_of(self.canvas.selected)[axis]
            for _ in range(abs(gap)):
                hands.press(self.canvas, keys[gap > 0])

    def _wire(self, source: str, port: Port) -> None:
        self._go_to(source)
        hands.press(self.canvas, Qt.Key.Key_Space)
        for _ in self.editor.wiring.ports():
            if self.canvas.aim != port:
                hands.press(self.canvas, Qt.Key.Key_Right)
        hands.press(self.canvas, Qt.Key.Key_Space)

    def _on_edited(self) -> None:
        self._show_count()
        self.changed.emit()
        self.settled.emit()

    def _show_count(self) -> None:
        is_repair = self.rule.task.type == "repair"
        text = self.tr("New parts tried: {0}") if is_repair else self.tr("Parts in use: {0}")
        par = self.tr("★ Par: {0} or fewer").format(self.rule.par)
        self.count.setText(f"{text.format(self.rule.cost(self.answer()))}    {par}")
