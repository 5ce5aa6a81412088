"""The teacher's desk: a card for each of the teacher's pages."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QT_TRANSLATE_NOOP
from PySide6.QtWidgets import QGridLayout, QPushButton

from core.classroom.access import PinRequirement
from core.classroom.settings import list_settings_conflicts
from desktop_app.screens.base import Screen
from desktop_app.widgets.basics import Card, button, label
from desktop_app.widgets.forms import Outcome
from desktop_app.widgets.pin_dialog import PinDialog

if TYPE_CHECKING:
    from desktop_app.window import Window

# The name of a screen in `registry.SCREENS`, its title, and what it is for.
PAGES: list[tuple[str, object, object]] = [
    (
        "learners",
        QT_TRANSLATE_NOOP("TeacherScreen", "Learners"),
        QT_TRANSLATE_NOOP("TeacherScreen", "Start here: paste your class list from a spreadsheet."),
    ),
    (
        "assignments",
        QT_TRANSLATE_NOOP("TeacherScreen", "Assignments"),
        QT_TRANSLATE_NOOP("TeacherScreen", "Set levels with a due date, and open whole floors."),
    ),
    (
        "report",
        QT_TRANSLATE_NOOP("TeacherScreen", "Class report"),
        QT_TRANSLATE_NOOP("TeacherScreen", "Who is stuck and why, and whose work is missing."),
    ),
    (
        "studio",
        QT_TRANSLATE_NOOP("TeacherScreen", "Level studio"),
        QT_TRANSLATE_NOOP("TeacherScreen", "Write a level of your own, starting from a template."),
    ),
    (
        "export",
        QT_TRANSLATE_NOOP("TeacherScreen", "Worksheets and Moodle"),
        QT_TRANSLATE_NOOP("TeacherScreen", "Different numbers for each pupil, with a worked key."),
    ),
    (
        "class",
        QT_TRANSLATE_NOOP("TeacherScreen", "Class settings"),
        QT_TRANSLATE_NOOP("TeacherScreen", "Your PIN, shared folders, downloads and masking."),
    ),
]
# Learners can open this one too, so it is not behind the PIN.
_PACKS = (
    "packs",
    QT_TRANSLATE_NOOP("TeacherScreen", "Packs"),
    QT_TRANSLATE_NOOP("TeacherScreen", "Add a set of levels from a zip or a folder, and try it."),
)
_COLUMNS = 4


class TeacherScreen(Screen):
    def __init__(self, window: Window) -> None:
        super().__init__(window, self.tr("Teacher"))
        self.page_buttons: dict[str, QPushButton] = {}
        grid = QGridLayout()
        grid.setSpacing(16)
        grid.setContentsMargins(40, 0, 40, 0)
        for place, (name, title, purpose) in enumerate([*PAGES, _PACKS]):
            card = self._make_card(name, self.tr(str(title)), self.tr(str(purpose)))
            grid.addWidget(card, *divmod(place, _COLUMNS))
            grid.setColumnStretch(place % _COLUMNS, 1)
        self.body.addStretch(1)
        self.body.addLayout(grid)
        self.body.addStretch(2)
        self.conflicts = Outcome()
        self.body.addWidget(self.conflicts)
        self.conflicts.complain("\n".join(list_settings_conflicts(window.data_folder)))
        next(iter(self.page_buttons.values()), self.back_button).setFocus()

    def _make_card(self, name: str, title: str, purpose: str) -> Card:
        card = Card()
        opener = self.page_buttons[name] = button(self.tr("Open"), partial(self.game.go, name))
        opener.setAccessibleName(title)
        opener.setAccessibleDescription(purpose)
        card.body.addWidget(label(title, "heading"))
        card.body.addWidget(label(purpose, "muted"))
        card.body.addStretch()
        card.body.addWidget(opener)
        return card


class TeacherPage(Screen):
    """A screen whose way back leads to the teacher's desk."""

    def __init__(self, window: Window, title: str = "") -> None:
        super().__init__(window, title)
        self.back_button.setText(self.tr("← Teacher"))
        self.back_button.setAccessibleName(self.tr("Back to the teacher's desk"))

    def go_back(self) -> None:
        self.game.go("teacher")

    def run_with_pins(
        self, requirements: list[PinRequirement], action: Callable[[], object]
    ) -> None:
        """Call `action` once every requirement is satisfied, asking for each missing PIN."""
        pending = [each for each in requirements if not each.is_satisfied(self.game.verified_pins)]
        if pending:
            self.request_pin(pending[:1], partial(self.run_with_pins, pending, action))
        else:
            action()

    def request_pin(self, requirements: list[PinRequirement], action: Callable[[], object]) -> None:
        """Call `action` once a PIN that satisfies any of `requirements` has been typed."""

        def on_verified(pins: set[str]) -> None:
            self.game.verified_pins |= pins
            action()

        owners = ", ".join(each.owner for each in requirements)[:400]
        message = self.tr("Type the PIN of {0} to go on.").format(owners)
        accepted_pins = (pin for each in requirements for pin in each.accepted_pins)
        PinDialog(self, message, accepted_pins, on_verified).open()
