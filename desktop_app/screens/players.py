"""Who is playing: type a name and go, or pick one from the list."""

from collections import Counter
from operator import attrgetter
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QListWidget

from core.classroom.people import class_list
from core.errors import InputError
from core.progress.journal import Journal
from core.progress.learners import Learner, clean_name, create_learner, pin_of, sort_learners
from core.progress.names import find_name_matches, find_similar_indices, fold_name
from core.progress.progress import Progress
from core.progress.storage import make_data_folder
from desktop_app.collation import create_collation_key
from desktop_app.screens.base import Screen
from desktop_app.screens.tower_building import paint_distant_tower
from desktop_app.screens.tower_scenery import paint_scenery
from desktop_app.widgets.basics import Card, button, label, smooth_painter

if TYPE_CHECKING:
    from desktop_app.window import Window


class PlayersScreen(Screen):
    def __init__(self, window: Window) -> None:
        super().__init__(window, "" if window.signed_in else None)
        self.setAccessibleName(self.tr("Choose a player"))
        window.reload_class()
        learners = class_list(window.data_folder, window.class_settings)
        self._learners = sort_learners(learners, create_collation_key())
        self._folded_names = [fold_name(learner.name) for learner in self._learners]
        self.name_box = QLineEdit(placeholderText=self.tr("Your name or nickname"))
        self.name_box.setAccessibleName(self.tr("Your name"))
        self.name_box.textChanged.connect(self._follow_typing)
        self.name_box.returnPressed.connect(self._go)
        self.go_button = button("", self._go, "primary")
        self.namesake_button = button(self.tr("That is someone else: start afresh"), self._create)
        self.problem = label(kind="problem")
        self.players = self._make_list()
        self._lay_out()
        self._follow_typing()
        if not window.signed_in:  # Later on, the window's banner does this.
            self._warn_of_folder()
        self.name_box.setFocus()

    def go_back(self) -> None:
        if self.game.signed_in:
            super().go_back()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down and self.name_box.hasFocus():
            self._focus_list()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        width, height = self.width(), self.height()
        with smooth_painter(self) as painter:
            paint_scenery(painter, QRectF(self.rect()))
            paint_distant_tower(painter, QRectF(width * 0.29 - 150, 30, 300, height - 48))

    def _make_list(self) -> QListWidget:
        players = QListWidget()
        players.setAccessibleName(self.tr("Players"))
        players.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        players.setCursor(Qt.CursorShape.PointingHandCursor)
        uses = Counter(learner.name.casefold() for learner in self._learners)
        for learner in self._learners:
            shared = uses[learner.name.casefold()] > 1
            players.addItem(self._tell_apart(learner) if shared else learner.name)
        players.setFixedHeight(min(len(self._learners), 5) * players.sizeHintForRow(0) + 24)
        players.itemClicked.connect(self._pick)
        players.itemActivated.connect(self._pick)
        return players

    def _tell_apart(self, learner: Learner) -> str:
        if pin_of(learner):
            return f"{learner.name}   #{learner.id[:4]}"
        stars = Progress(self.game.catalog, Journal(learner)).total_stars
        return f"{learner.name}   ★ {stars}   #{learner.id[:4]}"

    def _lay_out(self) -> None:
        card = Card()
        card.setFixedWidth(460)
        card.body.setContentsMargins(28, 24, 28, 28)
        card.body.addWidget(label(self.tr("Token Tower"), "title"))
        card.body.addWidget(label(self.tr("Build a language model, floor by floor."), "muted"))
        card.body.addSpacing(10)
        card.body.addWidget(label(self.tr("Who is climbing?"), "heading"))
        for widget in (self.name_box, self.problem, self.go_button, self.namesake_button):
            card.body.addWidget(widget)
        card.body.addWidget(self.players)
        self.players.setVisible(bool(self._learners))
        card.body.addLayout(self._make_links())
        row = QHBoxLayout()
        row.addStretch(4)
        row.addWidget(card)
        row.addStretch(1)
        self.body.addStretch(3)
        self.body.addLayout(row)
        self.body.addStretch(4)

    def _make_links(self) -> QHBoxLayout:
        links = QHBoxLayout()
        links.addWidget(button(self.tr("Open a take-home file…"), self._open_file, "quiet"))
        links.addStretch()
        self.teacher_button = button(self.tr("Teacher"), lambda: self.game.go("teacher"), "quiet")
        links.addWidget(self.teacher_button)
        return links

    def _open_file(self) -> None:
        from desktop_app.screens.homework import choose_work_file

        choose_work_file(self)

    def _warn_of_folder(self) -> None:
        if trouble := make_data_folder(self.game.data_folder):
            text = self.tr("The folder with players and their stars, {0}, is out of reach ({1}).")
            self._say(text.format(self.game.data_folder, trouble))

    def _typed(self) -> str:
        try:
            return clean_name(self.name_box.text())
        except InputError:
            return ""

    def _namesakes(self) -> list[Learner]:
        typed = self._typed()
        folded, pairs = fold_name(typed), zip(self._learners, self._folded_names, strict=True)
        candidates = [learner for learner, name in pairs if name == folded]
        return find_name_matches(typed, candidates, attrgetter("name"))

    def _find_matching_rows(self) -> set[int]:
        typed = fold_name(self._typed())
        return {row for row, name in enumerate(self._folded_names) if typed in name}

    def _is_part_of_a_listed_name(self) -> bool:
        """Ada Lovelace, who types just “Ada”, should not end up in the class twice."""
        matching_ids = (self._learners[row].id for row in self._find_matching_rows())
        roster = self.game.class_settings.roster
        return bool(fold_name(self._typed())) and not roster.keys().isdisjoint(matching_ids)

    def _find_similar_roster_rows(self) -> set[int]:
        rows = find_similar_indices(self._typed(), self._folded_names)
        return {row for row in rows if self._learners[row].id in self.game.class_settings.roster}

    def _show_rows(self, rows: set[int]) -> None:
        for row in range(len(self._learners)):
            self.players.setRowHidden(row, row not in rows)

    def _follow_typing(self) -> None:
        self._show_rows(self._find_matching_rows())
        known = bool(self._namesakes())
        self.go_button.setText(self.tr("Carry on") if known else self.tr("Start climbing"))
        self.namesake_button.setVisible(known or self._is_part_of_a_listed_name())
        self._say("")

    def _go(self) -> None:
        """A name that is known means that player, so nobody loses their stars by retyping it."""
        match self._namesakes():
            case [] if self._is_part_of_a_listed_name():
                self._say(self.tr("Is this you? Pick your name from the list."))
                self._focus_list()
            case [] if rows := self._find_similar_roster_rows():
                self._show_rows(rows)
                self.namesake_button.show()
                self._say(self.tr("Is this you? Pick your name from the list."))
                self._focus_list()
            case []:
                self._create()
            case [learner]:
                self.game.admit(learner)
            case _:
                self._say(self.tr("Several players have this name. Pick yours from the list."))
                self._focus_list()

    def _create(self) -> None:
        try:
            learner = create_learner(self.game.data_folder, self.name_box.text())
        except InputError as error:
            self._say(str(error))
        else:
            self.game.welcome(learner)

    def _pick(self) -> None:
        if self.game.current is self:  # Some desktops send both a click and an activation.
            self.game.admit(self._learners[self.players.currentRow()])

    def _focus_list(self) -> None:
        shown = [row for row in range(self.players.count()) if not self.players.isRowHidden(row)]
        if shown:
            self.players.setCurrentRow(shown[0])
            self.players.setFocus()

    def _say(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
