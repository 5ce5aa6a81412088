"""A round of practice: a few drills one after another, and then how it went."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from core.errors import InputError
from core.level.glossary import terms_known_in
from core.practice.drill_play import DrillPlay
from core.practice.schedule import Schedule
from core.progress.badges import award_badges
from desktop_app.notation import notation
from desktop_app.screens.base import Screen
from desktop_app.screens.practice.mastery import in_days
from desktop_app.tasks.area import PlayArea
from desktop_app.theme import look
from desktop_app.widgets.basics import Card, button, label
from desktop_app.widgets.confetti import celebrate
from desktop_app.widgets.medal import BadgeCard
from desktop_app.widgets.rich_text import RichText

if TYPE_CHECKING:
    from desktop_app.window import Window

_SUMMARY_WIDTH = 640


class DrillsScreen(Screen):
    area: PlayArea

    def __init__(self, window: Window, daily: bool = False) -> None:
        super().__init__(window, self.tr("Practice"))
        self.back_button.setText(self.tr("← Practice"))
        self.back_button.setAccessibleName(self.tr("Back to practice"))
        self._is_daily, self._schedule = daily, self._schedule_now()
        picked = [self._schedule.daily] if daily else self._schedule.session()
        self._drills = [drill for drill in picked if drill]
        if not self._drills:
            raise InputError(self.tr("There is nothing to practise just now."))
        self.plays: list[DrillPlay] = []
        self.count = label(kind="heading")
        self.count.setWordWrap(False)
        self.header.addWidget(self.count)
        self.aim = RichText(15, "accent")
        self.body.addWidget(self.aim)
        self._shown: QWidget | None = None
        self.done_button = button(self.tr("Done"), self.go_back, "primary")
        self.done_button.setFixedWidth(round(_SUMMARY_WIDTH * look.text_scale))
        self.body.addWidget(self.done_button, 0, Qt.AlignmentFlag.AlignHCenter)
        self.done_button.hide()
        self._begin_drill()

    def go_back(self) -> None:
        self.game.go("practice")

    def _schedule_now(self) -> Schedule:
        return Schedule(self.game.progress, self.game.journal, self.game.today())

    def _begin_drill(self) -> None:
        drill = self._drills[len(self.plays)]
        play = DrillPlay(drill, self._schedule, self.game.journal, notation(), self._is_daily)
        self.area = PlayArea(play, terms_known_in(self.game.catalog, drill.entry.id))
        self.plays.append(play)
        self.area.won.connect(self._show_count)
        self.area.finished.connect(self._go_on)
        title = self.tr("Daily puzzle: {0}") if self._is_daily else "{0}"
        self.title_label.setText(title.format(drill.entry.title))
        self.aim.setVisible(bool(play.aims))
        if play.aims:
            aim = self.tr("**Picked for a slip that you made before.** {0}")
            self.aim.set_markdown(aim.format(play.advice(play.aims[0])))
        self._show(self.area)
        self._show_count()
        self.area.task.focus_first()

    def _show(self, widget: QWidget) -> None:
        if self._shown:
            self._shown.hide()
            self._shown.deleteLater()
        self._shown = widget
        self.body.insertWidget(self.body.indexOf(self.done_button), widget, 1)
        widget.show()

    def _show_count(self) -> None:
        done, total = sum(play.won for play in self.plays), len(self._drills)
        self.count.setText(" ".join("●" * done + "○" * (total - done)))
        self.count.setAccessibleName(self.tr("{0} of {1} done").format(done, total))

    def _go_on(self) -> None:
        if len(self.plays) == len(self._drills):
            self._show_summary()
            return
        try:
            self._begin_drill()
        except InputError as error:
            self.game.notify(str(error))
            del self._drills[len(self.plays)]
            self._go_on()

    def _show_summary(self) -> None:
        schedule, card = self._schedule_now(), Card()
        card.setFixedWidth(round(_SUMMARY_WIDTH * look.text_scale))
        card.body.setContentsMargins(32, 26, 32, 26)
        card.body.setSpacing(14)
        title = self.tr("Puzzle solved!") if self._is_daily else self.tr("Round done!")
        card.body.addWidget(label(title, "title"))
        card.body.addLayout(self._results(schedule))
        for badge in award_badges(self.game.progress, self.game.journal):
            card.body.addWidget(BadgeCard(badge, is_new=True))
        left = self.tr("Still due, whenever you like: {0}.").format(len(schedule.due))
        card.body.addWidget(
            label(left if schedule.due else self.tr("That is all for today."), "muted")
        )
        page = QScrollArea(alignment=Qt.AlignmentFlag.AlignCenter)
        page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.done_button.show()
        page.setWidget(card)
        card.setFixedHeight(card.heightForWidth(card.width()))
        self.aim.hide()
        self.title_label.setText(self.tr("Practice"))
        self._show(page)
        self.done_button.setFocus()
        celebrate(self)

    def _results(self, schedule: Schedule) -> QGridLayout:
        words = {
            "clean": self.tr("✓ Right at once"),
            "shaky": self.tr("Got there"),
            "shown": self.tr("Needed the solution"),
        }
        grid = QGridLayout()
        for row, play in enumerate(self.plays):
            grid.addWidget(label(play.drill.entry.title), row, 0)
            if review := play.review:
                result = label(self.tr("✓ Slip mended") if review.mended else words[review.result])
                tone = "good" if review.result == "clean" else "accent"
                result.setStyleSheet(f"color: {look.colour(tone).name()}")
                grid.addWidget(result, row, 1)
            memory = schedule.memories.get(play.drill.key)
            if memory and memory.due > schedule.today:
                wait = in_days((memory.due - schedule.today).days)
                grid.addWidget(label(self.tr("Back {0}").format(wait), "muted"), row, 2)
        return grid
