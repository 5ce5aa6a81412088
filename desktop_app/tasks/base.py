"""What the play area needs of every task's widget."""

from pkgutil import resolve_name
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from core.ops.node import Array
from core.play.rule import Answer, Mark, Rule

WIDGETS = {
    "enter": "desktop_app.tasks.enter:EnterWidget",
    "choose": "desktop_app.tasks.choose:ChooseWidget",
    "rank": "desktop_app.tasks.rank:RankWidget",
    "steer": "desktop_app.tasks.steer:SteerWidget",
    "wire": "desktop_app.tasks.wire:WireWidget",
    "repair": "desktop_app.tasks.wire:WireWidget",
    "moves": "desktop_app.tasks.moves:MovesWidget",
    "train": "desktop_app.tasks.train:TrainWidget",
}


class TaskWidget[RuleType: Rule[Any]](QWidget):
    """Sits under the prompt. It holds the answer so far, and knows nothing of marking."""

    changed = Signal()
    """The answer is different, so the pictures must follow."""
    settled = Signal()
    """A gesture has ended: Undo will come back to this point."""
    submitted = Signal()
    action_changed = Signal()

    stage: QWidget | None = None
    """A task that needs the large area sets this, and it takes the place of the pictures."""

    def __init__(self, rule: RuleType) -> None:
        super().__init__()
        self.rule = rule
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(0, 0, 0, 0)
        self.body.setSpacing(8)

    @property
    def action(self) -> str:
        """The words on the button that submits."""
        return self.tr("Check")

    def act_first(self) -> bool:
        """Do what must come before marking, such as training. Returns whether anything had to."""
        return False

    def answer(self) -> Answer:
        raise NotImplementedError

    def set_answer(self, answer: Answer) -> None:
        """Show this answer, without any signal."""
        raise NotImplementedError

    def act_out(self, answer: Answer) -> None:
        """Give this answer with real key presses and clicks, for the self-test."""
        raise NotImplementedError

    def show_mark(self, mark: Mark) -> None:
        """Point out what is right or off."""

    def set_locked(self, locked: bool) -> None:
        self.setEnabled(not locked)

    def focus_first(self) -> None:
        self.setFocus()

    def steer(self, name: str, values: Array) -> None:
        """The player has dragged something in a picture."""


def widget_for(rule: Rule[Any]) -> TaskWidget[Any]:
    widget: TaskWidget[Any] = resolve_name(WIDGETS[rule.task.kind])(rule)
    return widget
