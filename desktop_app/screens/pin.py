"""Asks for a PIN, the teacher's or a learner's own."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from core.progress.pins import pin_matches
from desktop_app.screens.base import Screen
from desktop_app.widgets.basics import button
from desktop_app.widgets.forms import Outcome, text_box, titled_card

if TYPE_CHECKING:
    from desktop_app.window import Window


class PinScreen(Screen):
    """Calls `then` once the PIN fits the hash `stored`. With no `name`, it is the teacher's.

    `owner` says which teacher's, where several classes apply.
    """

    def __init__(
        self,
        window: Window,
        stored: str,
        then: Callable[[], object],
        name: str = "",
        owner: str = "",
    ) -> None:
        super().__init__(window, "")
        self._stored, self._then, self._name = stored, then, name
        self.back_button.setText(self.tr("← Back"))
        if name:
            title = self.tr("Hello, {0}").format(name)
            note = self.tr("Type your PIN. If you have forgotten it, your teacher can clear it.")
        else:
            title, note = self.tr("For teachers"), self.tr("Type the teacher's PIN to go on.")
        if owner:
            note = self.tr("Type the PIN of {0} to go on.").format(owner)
        self.setAccessibleName(title)
        self.box = text_box(self.tr("PIN"), secret=True)
        self.box.returnPressed.connect(self._check)
        self.outcome = Outcome()
        card = titled_card(title, note)
        card.setFixedWidth(440)
        for widget in (self.box, self.outcome, button(self.tr("Go on"), self._check, "primary")):
            card.body.addWidget(widget)
        self.body.addStretch(2)
        self.body.addWidget(card, 0, Qt.AlignmentFlag.AlignHCenter)
        self.body.addStretch(3)
        self.box.setFocus()

    def go_back(self) -> None:
        self.game.go("players" if self._name else "tower")

    def _check(self) -> None:
        if pin_matches(self.box.text(), self._stored):
            self._then()
        else:
            self.box.clear()
            self.outcome.complain(self.tr("That is not the PIN."))
