"""The scratchpad: a calculator that answers as the player types."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from core.errors import InputError
from core.level.format import AngleUnit
from core.play.scratchpad import Scratchpad
from desktop_app.notation import notation
from desktop_app.widgets.basics import Card, label

LINES_KEPT = 3


class ScratchpadCard(Card):
    def __init__(self, angle_unit: AngleUnit) -> None:
        super().__init__("well")
        self._pad = Scratchpad(notation(), angle_unit)
        self._lines: list[str] = []
        self.history, self.result = label(kind="muted"), label()
        self.box = QLineEdit()
        self.box.setPlaceholderText(self.tr("e^2 / (e^2 + 2)"))
        self.box.setAccessibleName(self.tr("Scratchpad"))
        self.box.textChanged.connect(self._preview)
        self.box.returnPressed.connect(self._keep)
        self.body.setSpacing(4)
        for widget in (self.history, self.box, self.result):
            self.body.addWidget(widget)
        for text in (self.history, self.result):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            text.setMinimumWidth(1)
        self.history.hide()
        self.setFocusProxy(self.box)
        self._preview()

    def _preview(self) -> None:
        try:
            self.result.setText(f"= {self._pad.work_out(self.box.text(), keep=False)}")
        except InputError:  # It may be only half typed.
            self.result.setText("…" if self.box.text() else self.tr("Enter keeps a result as ans."))

    def _keep(self) -> None:
        try:
            self._lines.append(f"{self.box.text()} = {self._pad.work_out(self.box.text())}")
        except InputError as error:
            self.result.setText(str(error))
            return
        self.history.setText("\n".join(line[-120:] for line in self._lines[-LINES_KEPT:]))
        self.history.show()
        self.box.clear()
