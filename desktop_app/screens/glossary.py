"""Every word of the tower, searchable, each with the level that teaches it."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QPushButton, QVBoxLayout

from core.level.glossary import Term, glossary, search
from desktop_app.screens.base import Screen
from desktop_app.theme import look
from desktop_app.widgets.basics import Card, button, label
from desktop_app.widgets.forms import list_box
from desktop_app.widgets.linked_text import LinkedText

if TYPE_CHECKING:
    from desktop_app.window import Window

_MOST_LINKS = 4
_STEPS: dict[int, int] = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


class GlossaryScreen(Screen):
    def __init__(self, window: Window) -> None:
        super().__init__(window, self.tr("Glossary"))
        self._progress = window.progress
        self._found: list[Term] = []
        self.search_box = QLineEdit(placeholderText=self.tr("Search for a word or a sign"))
        self.search_box.setAccessibleName(self.tr("Search the glossary"))
        self.search_box.setMaxLength(80)
        self.search_box.textChanged.connect(self._search)
        self.words = list_box(self.tr("Words"))
        self.words.currentRowChanged.connect(self._show_row)
        left = QVBoxLayout()
        for widget in (self.search_box, self.words):
            widget.setFixedWidth(round(300 * look.text_scale))
            left.addWidget(widget)
        columns = QHBoxLayout()
        columns.setSpacing(16)
        columns.addLayout(left)
        columns.addWidget(self._make_page(), 1)
        self.body.addLayout(columns, 1)
        self._search()
        self.search_box.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS and self._found:
            self.words.setCurrentRow(
                (self.words.currentRow() + _STEPS[event.key()]) % len(self._found)
            )
        else:
            super().keyPressEvent(event)

    def _make_page(self) -> Card:
        page = Card()
        page.body.setContentsMargins(40, 32, 40, 32)
        page.body.setSpacing(16)
        self.place, self.name = label(kind="caption"), label(kind="title")
        self._others: list[Term] = []
        self.meaning = LinkedText(21, "text", self._others)
        self.meaning.setMaximumWidth(round(700 * look.text_scale))
        self.meaning.asked.connect(self._look_up)
        self.level_button = button("", self._play)
        for widget in (self.place, self.name, self.meaning):
            page.body.addWidget(widget)
        page.body.addWidget(self.level_button, 0, Qt.AlignmentFlag.AlignLeft)
        page.body.addStretch()
        self._links = QHBoxLayout()
        self._links.addStretch()
        self.see_also: list[QPushButton] = []
        page.body.addLayout(self._links)
        return page

    def _search(self) -> None:
        self.words.clear()
        self._found = search(self.search_box.text())
        self.words.addItems([term.name for term in self._found])
        self.words.setCurrentRow(0)
        if not self._found:
            self.name.setText(self.tr("No such word here"))
            self.meaning.set_markdown(self.tr("Try fewer letters, or another spelling."))
            self.place.clear()
            self._link_to([])
            self.level_button.hide()

    def _show_row(self, row: int) -> None:
        if row < 0:
            return
        term = self._found[row]
        self._others[:] = [other for other in glossary() if other is not term]
        self.name.setText(term.name)
        self.meaning.set_markdown(term.meaning)
        self._link_to(self.meaning.marked[:_MOST_LINKS])
        entry = self.game.catalog.find(term.level)
        self.level_button.setVisible(entry is not None)
        self.place.setText(self.game.catalog.floors[entry.floor].title.upper() if entry else "")
        if entry:
            self.place.setStyleSheet(f"color: {look.floor_colour(entry.floor).name()}")
            is_open = self._progress.is_open(entry.id)
            text = self.tr("Meet it in “{0}” →") if is_open else self.tr("Still locked: “{0}”")
            self.level_button.setText(text.format(entry.title))
            self.level_button.setEnabled(is_open)

    def _link_to(self, terms: list[Term]) -> None:
        for link in self.see_also:
            link.hide()
            link.deleteLater()
        self.see_also = [button(f"{term.name} →", partial(self._look_up, term)) for term in terms]
        for link in self.see_also:
            self._links.insertWidget(self._links.count() - 1, link)

    def _look_up(self, term: Term) -> None:
        self.search_box.setFocus()
        self.search_box.clear()
        self.words.setCurrentRow(self._found.index(term))

    def _play(self) -> None:
        self.game.go("play", level=self._found[self.words.currentRow()].level)
