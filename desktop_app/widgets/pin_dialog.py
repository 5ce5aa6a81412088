"""Asks for a PIN without leaving the page."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from core.progress.pins import find_matching_pins
from desktop_app.widgets.basics import button, label
from desktop_app.widgets.forms import Outcome, row_of, text_box


class PinDialog(QDialog):
    """Calls `on_verified` with those of the hashes `accepted_pins` that the typed PIN matches."""

    def __init__(
        self,
        parent: QWidget,
        message: str,
        accepted_pins: Iterable[str],
        on_verified: Callable[[set[str]], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(self.tr("Token Tower"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(440)
        self._accepted_pins, self._on_verified = set(accepted_pins), on_verified
        self.pin_box = text_box(self.tr("PIN"), secret=True)
        self.outcome = Outcome()
        submit_button = button(self.tr("Go on"), self._verify_pin, "primary")
        cancel_button = button(self.tr("Cancel"), self.reject)
        layout = QVBoxLayout(self)
        for widget in (label(message), self.pin_box, self.outcome):
            layout.addWidget(widget)
        layout.addLayout(row_of(submit_button, cancel_button))
        submit_button.setDefault(True)
        self.pin_box.setFocus()

    def _verify_pin(self) -> None:
        if matching_pins := find_matching_pins(self.pin_box.text(), self._accepted_pins):
            self.accept()
            self._on_verified(matching_pins)
        else:
            self.pin_box.clear()
            self.outcome.complain(self.tr("That is not the PIN."))
