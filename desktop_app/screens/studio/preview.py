"""The level as a pupil would play it, and each variant's answers."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QHBoxLayout,
    QScrollArea,
    QTabWidget,
    QTextEdit,
    QWidget,
)

from core.classroom.sheet_html import SEMIBOLD, note_html, plain, tables_html
from core.classroom.worksheet import given_tables
from core.level.calculation import Plan
from core.level.format import Level
from core.level.illustrations import Illustrations
from core.notation import Notation
from core.play.dealing import deal, rule_for
from core.play.enter import EnterRule
from core.play.play import Play
from core.play.rule import Rule
from core.play.slip_answers import slip_answers
from desktop_app.errand import Errand
from desktop_app.notation import notation
from desktop_app.tasks.area import PlayArea
from desktop_app.widgets.basics import button, label
from desktop_app.widgets.markdown import markdown_html
from desktop_app.widgets.rich_text import PICTURES

MOST_SLIPS_LISTED = 12


class Preview(QTabWidget):
    """It keeps showing the last level that had no fault."""

    def __init__(self) -> None:
        super().__init__()
        self.level: Level | None = None
        self.variant = 0
        self.area: PlayArea | None = None
        self._errand = Errand(self, self)
        self._stage = QScrollArea(widgetResizable=True)
        self.answers = QTextEdit(readOnly=True, tabChangesFocus=True)
        self.answers.document().setDefaultStyleSheet(SEMIBOLD)
        self.answers.setAccessibleName(self.tr("Answers"))
        self.addTab(self._stage, self.tr("Play"))
        self.addTab(self.answers, self.tr("Answers"))
        self.setCornerWidget(self._flipper())
        self._say(self.tr("The level will play here, once it has no faults."))

    def show_level(self, level: Level, pictures: Illustrations) -> None:
        self.setProperty(PICTURES, pictures)
        task = min(max(self.task_menu.currentIndex(), 0), len(level.tasks) - 1)
        self.level = level
        self.task_menu.clear()
        self.task_menu.addItems(
            [self.tr("Task {0}").format(n + 1) for n in range(len(level.tasks))]
        )
        self.task_menu.setCurrentIndex(task)
        self.flip(0)

    def set_stale(self, is_stale: bool) -> None:
        is_stale &= self.level is not None
        self.setTabText(0, self.tr("Play (before the fault)") if is_stale else self.tr("Play"))

    def flip(self, by: int) -> None:
        if self.level is None:
            return
        self.variant = max(self.variant + by, 0) if self.level.is_random else 0
        numbered = self.tr("Variant {0}").format(self.variant)
        self._variant_label.setText(numbered if self.level.is_random else self.tr("Fixed numbers"))
        task = self.task_menu.currentIndex()
        work = partial(
            _prepared, self.level, self.variant, task, notation(), self.property(PICTURES)
        )
        self._errand.ask(work, self._show, self._refuse)

    def _flipper(self) -> QWidget:
        self.task_menu = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.task_menu.setAccessibleName(self.tr("The task to play"))
        self.task_menu.activated.connect(lambda _: self.flip(0))
        self.previous_button = button("‹", partial(self.flip, -1), "quiet")
        self.previous_button.setAccessibleName(self.tr("Previous variant"))
        self.next_button = button("›", partial(self.flip, 1), "quiet")
        self.next_button.setAccessibleName(self.tr("Next variant"))
        self._variant_label = label()
        self._variant_label.setWordWrap(False)
        self.wide_button = button(self.tr("Wide"), lambda: None, "quiet")
        self.wide_button.setCheckable(True)
        self.wide_button.setAccessibleName(self.tr("Play at full width"))
        corner = QWidget()
        row = QHBoxLayout(corner)
        row.setContentsMargins(0, 0, 0, 0)
        for part in (self.task_menu, self.previous_button, self._variant_label, self.next_button):
            row.addWidget(part)
        row.addWidget(self.wide_button)
        return corner

    def _show(self, prepared: tuple[Play, str]) -> None:
        play, answers = prepared
        focus, top = QApplication.focusWidget(), self.answers.verticalScrollBar().value()
        self.answers.setHtml(answers)
        self.answers.verticalScrollBar().setValue(top)
        self.area = PlayArea(play)
        self.area.setContentsMargins(0, 8, 0, 0)
        self.area.finished.connect(partial(self.flip, 1))
        self._put_on_stage(self.area)
        if focus and not self._stage.isAncestorOf(focus) and focus.isVisible():
            focus.setFocus()

    def _refuse(self, fault: str) -> None:
        self.area = None
        self._say(fault)

    def _say(self, text: str) -> None:
        self._put_on_stage(label(text, "muted"))
        self.answers.setPlainText(text)

    def _put_on_stage(self, widget: QWidget) -> None:
        if old := self._stage.takeWidget():
            old.deleteLater()
        self._stage.setWidget(widget)


def _prepared(
    level: Level, variant: int, task: int, numbers: Notation, pictures: Illustrations
) -> tuple[Play, str]:
    """A play that has got as far as a task, and the variant's answers as HTML."""
    dealt, play = deal(Plan(level), variant, numbers), Play(level, variant, numbers)
    while play.rule.position < task:
        play.submit(answer := play.rule.solution(), play.rule.mark(answer))
        play.advance()
    rules = [rule_for(one, dealt) for one in level.tasks]
    parts = (part for rule in rules for part in _answer(rule, pictures))
    return play, tables_html(given_tables(rules[0])) + "".join(parts)


def _answer(rule: Rule[Any], pictures: Illustrations) -> Iterator[str]:
    markdown = partial(markdown_html, pictures=pictures)
    prompt = rule.scene(rule.start()).fill(rule.task.prompt)
    yield "<hr>" + markdown(f"**{rule.position + 1}.** {prompt}")
    yield note_html(rule.worked(), partial(markdown, colour="good"))
    if isinstance(rule, EnterRule) and (slips := slip_answers(rule)[:MOST_SLIPS_LISTED]):
        heading = QApplication.translate("Preview", "Wrong answers that it recognises")
        yield f'<p><b>{heading}</b></p><table cellpadding="3">'
        for found in slips:
            typed = rule.notation.show_array(found.values.squeeze(), rule.style.decimals)
            advice = markdown(f"{found.slip.help} `{found.slip.id}`", colour="muted")
            yield f'<tr><th style="padding: 3px 16px">{plain(typed)}</th><td>{advice}</td></tr>'
        yield "</table>"
