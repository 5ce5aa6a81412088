"""The practice room: what to do today on the left, and what has been learned on the right."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QHBoxLayout, QTabWidget, QVBoxLayout, QWidget

from core.practice.schedule import Schedule
from core.progress.badges import BADGES, earned_badges
from desktop_app.screens.base import Screen
from desktop_app.screens.practice.mastery import BadgesPage, MasteryPage, in_days
from desktop_app.theme import look
from desktop_app.widgets.basics import Card, button, label

if TYPE_CHECKING:
    from desktop_app.window import Window


class PracticeScreen(Screen):
    def __init__(self, window: Window) -> None:
        super().__init__(window, self.tr("Practice"))
        progress = window.progress
        self.schedule = Schedule(progress, window.journal, window.today())
        self.review_button = button(self.tr("Start"), partial(window.go, "drills"), "primary")
        self.daily_button = button(self.tr("Play"), partial(window.go, "drills", daily=True))
        badges = earned_badges(progress, window.journal)
        self.mastery, self.badges = MasteryPage(progress, self.schedule), BadgesPage(badges)
        columns = QHBoxLayout()
        columns.setSpacing(20)
        columns.addWidget(self._make_today())
        self.tabs = QTabWidget()
        self.tabs.addTab(self.mastery, self.tr("What you know"))
        self.tabs.addTab(
            self.badges, self.tr("Badges · {0} of {1}").format(len(badges), len(BADGES))
        )
        columns.addWidget(self.tabs, 1)
        self.body.addLayout(columns, 1)
        choices = (self.review_button, self.daily_button, self.tabs)
        next(choice for choice in choices if choice.isEnabled()).setFocus()

    def _make_today(self) -> QWidget:
        today = QWidget()
        today.setFixedWidth(round(160 + 200 * look.text_scale))
        column = QVBoxLayout(today)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(12)
        self.review_title, self.review_words = label(kind="title"), label(kind="muted")
        self.daily_title, self.daily_words = label(kind="heading"), label(kind="muted")
        review, daily = Card("accent"), Card()
        caption = label(self.tr("TODAY'S REVIEW"), "caption")
        for widget in (caption, self.review_title, self.review_words, self.review_button):
            review.body.addWidget(widget)
        caption = label(self.tr("DAILY PUZZLE"), "caption")
        for widget in (caption, self.daily_title, self.daily_words, self.daily_button):
            daily.body.addWidget(widget)
        column.addWidget(review)
        column.addWidget(daily)
        column.addStretch()
        self._describe_review()
        self._describe_daily()
        return today

    def _describe_review(self) -> None:
        schedule = self.schedule
        drills, due = schedule.session(), len(schedule.due)
        self.review_button.setEnabled(bool(drills))
        if drills:
            title = self.tr("{0} due").format(due) if due else self.tr("A slip to mend")
            words = self.tr("Things you have won, on fresh numbers. This round has {0}.")
            words = words.format(len(drills))
            if aimed := sum(bool(schedule.aims_of(drill)) for drill in drills):
                words += self.tr(" Aimed at your own slips: {0}.").format(aimed)
        elif schedule.next_due:
            wait = in_days((schedule.next_due - schedule.today).days)
            title, words = self.tr("All caught up"), self.tr("The next is due {0}.").format(wait)
        else:
            title = self.tr("Nothing yet")
            words = self.tr("Win levels on floor 1. Their puzzles come back here, a few days on.")
        self.review_title.setText(title)
        self.review_words.setText(words)

    def _describe_daily(self) -> None:
        drill = self.schedule.daily
        self.daily_button.setEnabled(drill is not None)
        self.daily_title.setText(drill.entry.title if drill else self.tr("Not open yet"))
        if drill is None:
            words = self.tr("It is picked from the levels that you have won.")
        elif self.schedule.is_daily_done:
            words = self.tr("✓ Played. There is a new one tomorrow.")
            self.daily_button.setText(self.tr("Play it again"))
        else:
            words = self.tr("Everyone who has come as far as you gets these numbers today.")
        self.daily_words.setText(words)
