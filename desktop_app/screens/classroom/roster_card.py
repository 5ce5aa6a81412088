"""Where names are added to the class. It shows how they were read before anything is saved."""

from collections.abc import Callable

from core.classroom.people import match_names
from core.errors import InputError
from core.progress.learners import Learner
from desktop_app.screens.roster_editor import RosterEditor
from desktop_app.widgets.basics import Card, button, label


class RosterCard(Card):
    def __init__(self, enrol: Callable[[list[str]], bool]) -> None:
        super().__init__()
        self._enrol = enrol
        self._known: list[Learner] = []
        hint = self.tr(
            "Copy the rows from a spreadsheet and paste them here, or type a name on each line."
        )
        self.editor = RosterEditor(hint, self._format_names)
        self.editor.changed.connect(self._update_button)
        self.box = self.editor.box
        self.add_button = button("", self.add, "primary")
        self.body.setSpacing(8)
        self.body.addWidget(label(self.tr("Add names"), "heading"))
        self.body.addWidget(self.editor, 1)
        self.body.addWidget(self.add_button)
        self._update_button()

    def set_known(self, learners: list[Learner]) -> None:
        self._known = learners
        self.editor.refresh_preview()

    def add(self) -> None:
        try:
            names = self.editor.get_names()
        except InputError as error:
            self.editor.outcome.complain(str(error))
            return
        if self._enrol(names):
            self.box.clear()

    def _format_names(self, names: list[str]) -> list[str]:
        again = self.tr("{0}   (already here)")
        matched = match_names(names, self._known)
        return [again.format(name) if known else name for name, known in matched]

    def _update_button(self) -> None:
        matched = match_names(self.editor.list_ticked_names(), self._known)
        new_count = sum(known is None for _, known in matched)
        self.add_button.setText(self.tr("Add to the class: {0} new").format(new_count))
        self.add_button.setEnabled(bool(matched))
