"""The studio's first page: templates, built-in levels, and drafts that were never saved."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QListWidget, QVBoxLayout, QWidget

from core.classroom.draft import Draft, kept_drafts
from core.classroom.level_edits import copy_of
from core.level.catalog import load_catalog
from core.level.source import read_json
from core.level.templates import template_files
from desktop_app.widgets.basics import Card, button, label
from desktop_app.widgets.forms import confirm


class StartPage(QWidget):
    chosen = Signal(object)
    """A Draft."""

    def __init__(self, data_folder: Path) -> None:
        super().__init__()
        self._data_folder, self._drafts = data_folder, kept_drafts(data_folder)
        self.template_buttons = {}
        cards = QGridLayout()
        cards.setSpacing(12)
        for place, path in enumerate(template_files()):
            template, card = read_json(path), Card()
            opener = button(template["title"], partial(self._start, path, is_template=True))
            opener.setAccessibleDescription(template["blurb"])
            self.template_buttons[template["id"]] = opener
            card.body.addWidget(opener)
            card.body.addWidget(label(template["blurb"], "muted"), 1)
            cards.addWidget(card, *divmod(place, 2))
        templates = QVBoxLayout()
        templates.addWidget(label(self.tr("START FROM A TEMPLATE"), "caption"))
        templates.addLayout(cards, 1)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(24)
        row.addLayout(templates, 3)
        row.addLayout(self._lists(), 2)

    def _lists(self) -> QVBoxLayout:
        column = QVBoxLayout()
        if self._drafts:
            names = [f"{d.title} ({d.file.name})" if d.file else d.title for d in self._drafts]
            heading = self.tr("CARRY ON WITH AN UNSAVED DRAFT")
            self.draft_list = _add_list(column, heading, names, self._carry_on)
            self.draft_list.setMaximumHeight(130)
            column.addLayout(row := QHBoxLayout())
            row.addWidget(button(self.tr("Carry on"), self._carry_on))
            row.addWidget(button(self.tr("Throw away…"), self._ask_to_discard, "quiet"))
        catalog = load_catalog()
        self._entries = catalog.entries
        names = [f"{entry.title} · {catalog.floors[entry.floor].title}" for entry in self._entries]
        self.level_list = _add_list(column, self.tr("OR FROM A BUILT-IN LEVEL"), names, self._copy)
        column.addWidget(button(self.tr("Make my own copy"), self._copy))
        return column

    def _start(self, path: Path, is_template: bool) -> None:
        text = copy_of(path, is_template)
        self.chosen.emit(Draft(self._data_folder, text, text))

    def _copy(self) -> None:
        self._start(self._entries[self.level_list.currentRow()].path, is_template=False)

    def _carry_on(self) -> None:
        if self._drafts:
            self.chosen.emit(self._drafts[self.draft_list.currentRow()])

    def _ask_to_discard(self) -> None:
        if not self._drafts:
            return
        title = self._drafts[self.draft_list.currentRow()].title
        question = self.tr("Throw away the draft “{0}” for good?").format(title)
        confirm(self, question, {self.tr("Throw away"): self._discard})

    def _discard(self) -> None:
        self._drafts.pop(row := self.draft_list.currentRow()).discard()
        self.draft_list.takeItem(row)


def _add_list(
    column: QVBoxLayout, heading: str, names: list[str], open_: Callable[[], None]
) -> QListWidget:
    box = QListWidget()
    box.setAccessibleName(heading.capitalize())
    box.ensurePolished()  # Or its rows are measured without the style's padding.
    box.addItems(names)
    box.setCurrentRow(0)
    box.itemActivated.connect(lambda _: open_())
    column.addWidget(label(heading, "caption"))
    column.addWidget(box, 1)
    return box
