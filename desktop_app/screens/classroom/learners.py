"""The class list: paste names in, and rename, merge or delete learners."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QHBoxLayout, QListWidget

from core.classroom import people
from core.classroom.access import get_learner_requirement
from core.errors import InputError
from core.progress.learners import Learner, pin_of, sort_learners
from desktop_app.collation import create_collation_key
from desktop_app.screens.classroom.roster_card import RosterCard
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


class LearnersPage(TeacherPage):
    def __init__(self, window: Window) -> None:
        super().__init__(window, self.tr("Learners"))
        self._learners: list[Learner] = []
        self._removed: list[Learner] = []
        self._names: dict[str, str] = {}
        self.outcome = Outcome()
        self.roster = RosterCard(self._enrol)
        self.roster.box.textChanged.connect(self._fit_roster_card)
        self._bin_card = self._make_bin_card()
        self._columns = columns = QHBoxLayout()
        columns.setSpacing(12)
        columns.addWidget(self.roster, 4)
        columns.addWidget(self._make_class_card(), 5)
        columns.addWidget(self._bin_card, 3)
        self.body.addLayout(columns, 1)
        self.body.addWidget(self.outcome)
        self._refresh()
        self.roster.box.setFocus()

    def may_leave(self) -> bool:
        if not self.roster.add_button.isEnabled():
            return True
        choices = {self.tr("Add them"): self.roster.add, self.tr("Discard"): self.roster.box.clear}
        confirm(self, self.tr("The names that you pasted are not in the class yet."), choices)
        return False

    def _fit_roster_card(self) -> None:
        """A table and its names need the bin's room, to be checked side by side."""
        has_table = self.roster.editor.has_table
        self._bin_card.setVisible(not has_table)
        self._columns.setStretchFactor(self.roster, 14 if has_table else 4)
        if not self.roster.editor.is_empty:
            self.outcome.say("")

    def _make_class_card(self) -> Card:
        card = Card()
        card.body.setSpacing(8)
        self._count = label(kind="heading")
        self.list = list_box(self.tr("The class"))
        self.list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.list.itemSelectionChanged.connect(self._follow_selection)
        self.name_box = text_box(self.tr("Name"))
        self.name_box.returnPressed.connect(self._rename)
        self.rename_button = button(self.tr("Rename"), self._rename)
        self.merge_button = button(self.tr("Merge two"), self._ask_to_merge)
        self.pin_button = button(self.tr("Clear PIN"), self._clear_pin)
        self.delete_button = button(self.tr("Delete"), self._ask_to_delete)
        card.body.addWidget(self._count)
        card.body.addWidget(label(self.tr("Hold Ctrl to pick more than one."), "muted"))
        card.body.addWidget(self.list, 1)
        card.body.addLayout(row_of(self.name_box, self.rename_button, stretch=self.name_box))
        card.body.addLayout(row_of(self.merge_button, self.pin_button, self.delete_button))
        return card

    def _make_bin_card(self) -> Card:
        note = self.tr("Deleted and merged learners wait here, with all their work.")
        card = titled_card(self.tr("The bin"), note)
        self.bin = list_box(self.tr("The bin"))
        self.bin.itemSelectionChanged.connect(self._follow_selection)
        self.restore_button = button(self.tr("Bring back"), self._restore)
        card.body.addWidget(self.bin, 1)
        card.body.addLayout(row_of(self.restore_button))
        return card

    def _refresh(self) -> None:
        game = self.game
        game.reload_class()
        self.list.clear()
        self.bin.clear()
        name_key = create_collation_key()
        learners = people.class_list(game.data_folder, game.class_settings)
        self._learners = sort_learners(learners, name_key)
        self._removed = sort_learners(people.removed_learners(game.data_folder), name_key)
        self._names = people.told_apart({e.id: e.name for e in self._learners + self._removed})
        game.follow_changes(self._learners)
        refill(self.list, map(self._row_text, self._learners))
        refill(self.bin, (self._names[learner.id] for learner in self._removed))
        self._count.setText(self.tr("The class: {0}").format(len(self._learners)))
        self.roster.set_known(self._learners)
        self._follow_selection()

    def _row_text(self, learner: Learner) -> str:
        roster, name = self.game.class_settings.roster, self._names[learner.id]
        is_extra = roster and learner.id not in roster
        return self.tr("{0}   (not on the roster)").format(name) if is_extra else name

    @property
    def _picked(self) -> list[Learner]:
        return [self._learners[index.row()] for index in self.list.selectedIndexes()]

    def _follow_selection(self) -> None:
        picked = self._picked
        self.name_box.setText(picked[0].name if len(picked) == 1 else "")
        for widget in (self.name_box, self.rename_button):
            widget.setEnabled(len(picked) == 1)
        self.pin_button.setEnabled(len(picked) == 1 and bool(pin_of(picked[0])))
        self.merge_button.setEnabled(len(picked) == 2)
        self.delete_button.setEnabled(bool(picked))
        self.restore_button.setEnabled(bool(self.bin.selectedIndexes()))

    def _do(self, change: Callable[[], object], success: str) -> bool:
        is_done = self.outcome.attempt(change, success)
        self._refresh()
        return is_done

    def _change_learners(
        self, learners: list[Learner], change: Callable[[set[str]], object], success: str
    ) -> None:
        """Call `change` with the verified PINs, after asking for those that `learners` need."""
        action = partial(self._do, lambda: change(self.game.verified_pins), success)
        try:
            requirements = list(map(get_learner_requirement, learners))
        except InputError as error:
            self.outcome.complain(str(error))
        else:
            self.run_with_pins(requirements, action)

    def _enrol(self, names: list[str]) -> bool:
        done = self.tr("Saved. Learners find their names on the first screen.")
        return self._do(partial(people.enrol, self.game.data_folder, names), done)

    def _rename(self) -> None:
        rename = partial(people.rename, self._picked[0], self.name_box.text())
        self._change_learners(self._picked, rename, self.tr("Renamed."))

    def _clear_pin(self) -> None:
        clear_pin = partial(people.clear_pin, self._picked[0])
        self._change_learners(self._picked, clear_pin, self.tr("The PIN is cleared."))

    def _ask_to_merge(self) -> None:
        first, second = self._picked
        done = self.tr("Merged. To undo it, bring the other name back from the bin.")
        choices: dict[str, Callable[[], object]] = {
            self._names[kept.id]: partial(
                self._change_learners, [first, second], partial(people.merge, extra, kept), done
            )
            for kept, extra in ((first, second), (second, first))
        }
        question = self.tr("These two become one learner, with the work of both. Which name stays?")
        confirm(self, question, choices)

    def _ask_to_delete(self) -> None:
        picked = self._picked

        def delete(verified_pins: set[str]) -> None:
            for learner in picked:
                people.remove(learner, verified_pins)

        who = self._names[picked[0].id] if len(picked) == 1 else self.tr("{0} learners")
        question = self.tr("Move {0} to the bin? You can bring them back, with all their work.")
        who = who if len(picked) == 1 else who.format(len(picked))
        action = partial(self._change_learners, picked, delete, self.tr("Moved to the bin."))
        confirm(self, question.format(who), {self.tr("Delete"): action})

    def _restore(self) -> None:
        learner = self._removed[self.bin.selectedIndexes()[0].row()]
        self._do(partial(people.restore, learner), self.tr("Brought back."))
