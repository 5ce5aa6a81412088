"""Theme, text size and motion. A change shows at once, and is saved for this seat."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from core.progress.preferences import save_preferences
from desktop_app.screens.base import Screen
from desktop_app.style import apply_preferences
from desktop_app.widgets.basics import Card, label

if TYPE_CHECKING:
    from desktop_app.window import Window


class SettingsScreen(Screen):
    def __init__(self, window: Window) -> None:
        super().__init__(window, self.tr("Settings"))
        self._card = Card()
        self._card.setFixedWidth(620)
        chosen = window.preferences
        self.light = self._add_switch(
            self.tr("Light theme"), self.tr("The tower by day."), chosen.theme == "light"
        )
        self.large_text = self._add_switch(
            self.tr("Large text"), self.tr("Easier to read from afar."), chosen.large_text
        )
        self.reduced_motion = self._add_switch(
            self.tr("Reduced motion"),
            self.tr("Pictures jump to their result."),
            chosen.reduced_motion,
        )
        self._add_notes()
        self.body.addStretch(1)
        self.body.addWidget(self._card, 0, Qt.AlignmentFlag.AlignHCenter)
        self.body.addStretch(2)
        self.light.setFocus()

    def _add_switch(self, text: str, effect: str, on: bool) -> QCheckBox:
        switch = QCheckBox(text)
        switch.setChecked(on)
        switch.setAccessibleDescription(effect)
        switch.toggled.connect(self._apply)
        note = label(effect, "muted")
        note.setContentsMargins(34, 0, 0, 6)
        self._card.body.addWidget(switch)
        self._card.body.addWidget(note)
        return switch

    def _add_notes(self) -> None:
        well = Card("well")
        folder = label(str(self.game.data_folder))
        folder.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        well.body.addWidget(label(self.tr("YOUR PROGRESS IS KEPT IN"), "caption"))
        well.body.addWidget(folder)
        self._card.body.addWidget(well)
        self._card.body.addWidget(label(self.tr("F11 fills the screen. Esc goes back."), "muted"))

    def _apply(self) -> None:
        chosen = self.game.preferences
        chosen.theme = "light" if self.light.isChecked() else "dark"
        chosen.large_text = self.large_text.isChecked()
        chosen.reduced_motion = self.reduced_motion.isChecked()
        apply_preferences(chosen)
        try:
            save_preferences(self.game.data_folder, chosen)
        except OSError as error:
            message = self.tr("This setting lasts until you quit, because it cannot be saved: {0}.")
            self.game.notify(message.format(error.strerror))
