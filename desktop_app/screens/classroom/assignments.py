"""Setting work: a title, some levels and a due date. Also the floors that are open to all."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDateEdit,
    QGridLayout,
    QHBoxLayout,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
)

from core.classroom.fields import Assignment
from core.classroom.settings import ClassSettings, update_settings
from core.level.catalog import LOBBY, Entry
from desktop_app.errand import Errand
from desktop_app.screens.class_cards import day_name
from desktop_app.screens.teacher import TeacherPage
from desktop_app.widgets.basics import Card, button, label
from desktop_app.widgets.forms import (
    Outcome,
    confirm,
    list_box,
    refill,
    row_of,
    text_box,
    titled_card,
)

if TYPE_CHECKING:
    from desktop_app.window import Window

_TICKED, _CLEAR = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class AssignmentsPage(TeacherPage):
    def __init__(self, window: Window) -> None:
        super().__init__(window, self.tr("Assignments"))
        self.outcome = Outcome()
        self.items: dict[str, QTreeWidgetItem] = {}
        self._editing: Assignment | None = None
        left, columns = QVBoxLayout(), QHBoxLayout()
        left.addWidget(self._make_list_card(), 1)
        left.addWidget(self._make_floors_card())
        columns.setSpacing(12)
        columns.addLayout(left, 1)
        columns.addWidget(self._make_editor(), 1)
        self.body.addLayout(columns, 1)
        self.body.addWidget(self.outcome)
        for floor in window.catalog.floors:
            self._add_group(f"{floor.number} · {floor.title}", list(floor.entries))
        self._refresh()
        self.errand = Errand(self, window)
        self.errand.ask(window.shelf.all_faults, self._add_packs, self.outcome.complain)

    def may_leave(self) -> bool:
        if self._is_saved():
            return True
        choices = {self.tr("Save"): self._save, self.tr("Discard"): lambda: self._edit(None)}
        confirm(self, self.tr("This assignment is not saved yet."), choices)
        return False

    def _make_list_card(self) -> Card:
        card = titled_card(self.tr("Set so far"))
        self.list = list_box(self.tr("Assignments"))
        self.edit_button = button(self.tr("Change"), self._edit_picked)
        self.list.itemActivated.connect(self._edit_picked)
        self.delete_button = button(self.tr("Withdraw"), self._ask_to_withdraw)
        card.body.addWidget(self.list, 1)
        card.body.addLayout(row_of(self.edit_button, self.delete_button))
        return card

    def _make_floors_card(self) -> Card:
        card, grid = titled_card(self.tr("Floors open to everyone")), QGridLayout()
        grid.setSpacing(0)
        self.floor_boxes: dict[int, QCheckBox] = {}
        for place, floor in enumerate(self.game.catalog.floors[LOBBY + 1 :]):
            box = self.floor_boxes[floor.number] = QCheckBox(f"{floor.number} {floor.title}")
            box.clicked.connect(self._save_floors)
            grid.addWidget(box, *divmod(place, 3))
        card.body.addLayout(grid)
        return card

    def _make_editor(self) -> Card:
        card = Card()
        card.body.setSpacing(8)
        self._heading = label(kind="heading")
        self.title_box = text_box(self.tr("Title, such as: Week 1"))
        self.title_box.setMaxLength(80)
        self.has_due = QCheckBox(self.tr("Due"))
        self.due = QDateEdit()
        self.due.setDisplayFormat("d MMM yyyy")
        self.due.setCalendarPopup(True)
        self.due.setAccessibleName(self.tr("Due date"))
        self.has_due.toggled.connect(self.due.setEnabled)
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setAccessibleName(self.tr("Levels"))
        self.save_button = button(self.tr("Save assignment"), self._save, "primary")
        card.body.addWidget(self._heading)
        card.body.addLayout(row_of(self.title_box, self.has_due, self.due, stretch=self.title_box))
        card.body.addWidget(label(self.tr("Tick its levels. They open even if locked."), "muted"))
        card.body.addWidget(self.tree, 1)
        cancel = button(self.tr("Cancel"), partial(self._edit, None), "quiet")
        card.body.addLayout(row_of(self.save_button, cancel))
        return card

    def _add_group(self, title: str, entries: list[Entry]) -> None:
        group = QTreeWidgetItem(self.tree, [title])
        group.setFlags(group.flags() | Qt.ItemFlag.ItemIsAutoTristate)
        chosen = self._editing.levels if self._editing else ()
        for entry in entries:
            self.items[entry.id] = QTreeWidgetItem(group, [entry.title])
            self.items[entry.id].setCheckState(0, _TICKED if entry.id in chosen else _CLEAR)

    def _add_packs(self, _: object) -> None:
        for pack in self.game.shelf.packs.values():
            title = self.tr("Pack · {0}").format(pack.title)
            self._add_group(title, list(pack.contents.entries.values()))

    def _refresh(self) -> None:
        settings = self.game.class_settings
        refill(self.list, map(self._summary, settings.assignments))
        self.list.setCurrentRow(len(settings.assignments) - 1)
        for widget in (self.edit_button, self.delete_button):
            widget.setEnabled(bool(settings.assignments))
        self._show_floors()
        self._edit(None)

    def _show_floors(self) -> None:
        for number, box in self.floor_boxes.items():
            box.setChecked(number in self.game.class_settings.open_floors)

    def _summary(self, assignment: Assignment) -> str:
        due = self.tr("due {0}").format(day_name(assignment.due)) if assignment.due else ""
        count = self.tr("levels: {0}").format(len(assignment.levels))
        return " · ".join(filter(None, (assignment.title, count, due)))

    def _edit_picked(self) -> None:
        if self.may_leave():
            self._edit(self.game.class_settings.assignments[self.list.currentRow()])

    def _edit(self, assignment: Assignment | None) -> None:
        self._editing, shown = assignment, assignment or Assignment("", ())
        self._heading.setText(self.tr("Change it") if assignment else self.tr("New assignment"))
        self.title_box.setText(shown.title)
        self.has_due.setChecked(bool(shown.due) or not assignment)
        due = shown.due and QDate(shown.due.year, shown.due.month, shown.due.day)
        self.due.setDate(due or QDate.currentDate().addDays(7))
        for key, item in self.items.items():
            item.setCheckState(0, _TICKED if key in shown.levels else _CLEAR)
        self.title_box.setFocus()

    def _drafted(self) -> Assignment:
        """Its levels keep their order, and one from a pack that is out of reach stays in."""
        before = self._editing.levels if self._editing else ()
        ticked = [key for key, item in self.items.items() if item.checkState(0) == _TICKED]
        kept = [key for key in before if key in ticked or key not in self.items]
        day = self.due.date()
        due = date(day.year(), day.month(), day.day()) if self.has_due.isChecked() else None
        return Assignment(self.title_box.text().strip(), tuple(dict.fromkeys(kept + ticked)), due)

    def _is_saved(self) -> bool:
        draft = self._drafted()
        return draft == self._editing or not (self._editing or draft.title or draft.levels)

    def _save(self) -> None:
        draft = self._drafted()
        if not (draft.title and draft.levels):
            self.outcome.complain(self.tr("Give it a title, and tick at least one level."))
        elif self._swap(self._editing, draft, self.tr("Saved. It shows beside the tower.")):
            self._refresh()

    def _ask_to_withdraw(self) -> None:
        def withdraw() -> None:
            self._swap(picked, None, self.tr("Withdrawn."))
            self._refresh()

        if self.may_leave():
            picked = self.game.class_settings.assignments[self.list.currentRow()]
            question = self.tr("Withdraw “{0}”? Learners keep their stars.").format(picked.title)
            confirm(self, question, {self.tr("Withdraw"): withdraw})

    def _swap(self, old: Assignment | None, new: Assignment | None, success: str) -> bool:
        def compute_changes(settings: ClassSettings) -> dict[str, Any]:
            assignments: list[Assignment | None] = list(settings.assignments)
            place = assignments.index(old) if old in assignments else len(assignments)
            assignments[place : place + 1] = [new]
            return {"assignments": [each.as_json() for each in assignments if each]}

        return self._change(success, compute_changes)

    def _save_floors(self) -> None:
        """Only the toggled floors change, since another teacher may have opened others."""
        shown = self.game.class_settings.open_floors & self.floor_boxes.keys()
        checked = {number for number, box in self.floor_boxes.items() if box.isChecked()}

        def compute_changes(settings: ClassSettings) -> dict[str, Any]:
            floors = (settings.open_floors - (shown - checked)) | (checked - shown)
            return {"open_floors": sorted(floors)}

        self._change(self.tr("Saved."), compute_changes)
        self._show_floors()

    def _change(
        self, success: str, compute_changes: Callable[[ClassSettings], dict[str, Any]]
    ) -> bool:
        change = partial(update_settings, self.game.data_folder, compute_changes)
        is_done = self.outcome.attempt(change, success)
        self.game.reload_class()
        return is_done
