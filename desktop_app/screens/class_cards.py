"""Beside the tower: the work that is set, and the packs that can be played."""

from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QDate, QLocale, Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy

from core.classroom.fields import Assignment
from core.classroom.shelf import Shelf
from core.level.packs import Pack
from desktop_app.widgets.basics import Card, button, label

if TYPE_CHECKING:
    from desktop_app.window import Window

_MOST_SHOWN = 3


class AssignmentsCard(Card):
    """What is still to do, the soonest first."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._game, self._progress = window, window.progress
        self.body.setSpacing(4)
        self.body.addWidget(label(self.tr("SET BY YOUR TEACHER"), "caption"))
        assignments = window.learner_settings.assignments
        waiting = sorted(filter(self._unwon, assignments), key=lambda each: each.due or date.max)
        self.play_buttons = [self._add(assignment) for assignment in waiting]
        if not waiting:
            self.body.addWidget(label(self.tr("All done. Well played!")))

    @staticmethod
    def is_wanted(window: Window) -> bool:
        return bool(window.learner_settings.assignments)

    def _unwon(self, assignment: Assignment) -> list[str]:
        return [key for key in assignment.levels if not self._progress.is_won(key)]

    def _add(self, assignment: Assignment) -> QPushButton:
        unwon, total = self._unwon(assignment), len(assignment.levels)
        state = self.tr("{0} of {1} won").format(total - len(unwon), total)
        is_overdue = assignment.is_overdue(date.today())
        if assignment.due:
            due = self.tr("{0} · was due {1}") if is_overdue else self.tr("{0} · due {1}")
            state = due.format(state, day_name(assignment.due))
        play = button(self.tr("Play"), partial(self._play, unwon))
        play.setAccessibleName(self.tr("Play {0}").format(assignment.title))
        self.body.addWidget(label(assignment.title))
        self.body.addWidget(label(state, "problem" if is_overdue else "muted"))
        self.body.addWidget(play)
        return play

    def _play(self, unwon: list[str]) -> None:
        """A level that has gone missing does not hold up the rest."""
        self._game.go("play", level=next(filter(self._game.shelf.find, unwon), unwon[0]))


class PacksCard(Card):
    """Packs are read in the background, so that no number of levels can slow the tower."""

    def __init__(self, window: Window) -> None:
        from desktop_app.errand import Errand

        super().__init__()
        self._game = window
        self.body.setSpacing(2)
        self.body.addWidget(label(self.tr("PACKS"), "caption"))
        self.errand = Errand(self, window)
        self.errand.ask(partial(_first_packs, window.shelf), self._list, window.notify)

    @staticmethod
    def is_wanted(window: Window) -> bool:
        return window.shelf.may_hold_packs

    def _list(self, packs: list[Pack]) -> None:
        progress = self._game.progress
        for pack in packs:
            keys = pack.contents.entries
            title = self.fontMetrics().elidedText(pack.title, Qt.TextElideMode.ElideRight, 170)
            text = f"{title}   {sum(map(progress.is_won, keys))}/{len(keys)}"
            opener = button(text, partial(self._game.go, "packs", pack=pack.id), "menu")
            opener.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self.body.addWidget(opener)
        shelf = self._game.shelf
        if len(shelf.packs) > len(packs) or shelf.faults:
            self.body.addWidget(button(self.tr("More…"), partial(self._game.go, "packs"), "quiet"))
        elif not packs:
            self.hide()


def day_name(day: date) -> str:
    return QLocale().toString(QDate(day.year, day.month, day.day), "ddd d MMM")


def _first_packs(shelf: Shelf) -> list[Pack]:
    return [pack for pack in list(shelf.packs.values())[:_MOST_SHOWN] if pack.contents.entries]
