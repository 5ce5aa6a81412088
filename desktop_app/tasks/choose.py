"""The options of a `choose` task, as cards to click."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QHBoxLayout, QSizePolicy

from core.level.markup import escape_block_marker
from core.play.choose import ChooseRule
from core.play.rule import Answer, Mark
from desktop_app.tasks import hands
from desktop_app.tasks.base import TaskWidget
from desktop_app.theme import look
from desktop_app.widgets.basics import is_enter, label, smooth_painter
from desktop_app.widgets.rich_text import RichText


class OptionCard(QAbstractButton):
    def __init__(self, number: int, text: str) -> None:
        super().__init__()
        self.verdict = ""
        self._number = number
        self.setCheckable(True)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        words = RichText()
        words.set_markdown(escape_block_marker(text))
        words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setAccessibleName(words.plain_text())
        row = QHBoxLayout(self)
        row.setContentsMargins(42, 9, 10, 9)
        row.addWidget(words)

    def paintEvent(self, event: QPaintEvent) -> None:
        tone = self.verdict or ("accent" if self.isChecked() else "")
        edge = "text" if self.hasFocus() and not tone else tone or "line"
        badge = QRectF(10, self.height() / 2 - 11, 22, 22)
        with smooth_painter(self) as painter:
            painter.setPen(QPen(look.colour(edge), 3 if self.hasFocus() and tone else 2))
            painter.setBrush(look.colour("grid" if self.underMouse() or tone else "well"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 10, 10)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(look.colour(tone or "line"))
            painter.drawEllipse(badge)
            painter.setPen(look.colour("card" if tone else "text"))
            painter.setFont(look.font(12, bold=True))
            sign = {"good": "✓", "bad": "✕"}.get(self.verdict, str(self._number))
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, sign)


class ChooseWidget(TaskWidget[ChooseRule]):
    def __init__(self, rule: ChooseRule) -> None:
        super().__init__(rule)
        if rule.task.several:
            self.body.addWidget(label(self.tr("Pick all that fit."), "muted"))
        self.cards = [OptionCard(n, text) for n, text in enumerate(rule.option_texts(), 1)]
        for card in self.cards:
            card.clicked.connect(self._on_clicked)
            self.body.addWidget(card)

    @property
    def action(self) -> str:
        return self.tr("Reveal") if self.rule.task.predict else super().action

    def answer(self) -> Answer:
        return [position for position, card in enumerate(self.cards) if card.isChecked()]

    def set_answer(self, answer: Answer) -> None:
        for position, card in enumerate(self.cards):
            card.setChecked(position in answer)

    def act_out(self, answer: Answer) -> None:
        for position in answer:
            hands.click(self.cards[position])

    def show_mark(self, mark: Mark) -> None:
        right = self.rule.right if mark.verdict == "right" else []
        for position, card in enumerate(self.cards):
            if position in mark.off:
                card.verdict = "bad"
                card.setChecked(False)
            elif position in right:
                card.verdict = "good"
            card.update()

    def focus_first(self) -> None:
        next(card for card in (*self.cards, self.cards[0]) if card.verdict != "bad").setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        number, focus = event.key() - Qt.Key.Key_1, self.focusWidget()
        if 0 <= number < len(self.cards):
            self.cards[number].setFocus()
            self.cards[number].click()
        elif not is_enter(event):
            event.ignore()
        elif isinstance(focus, OptionCard) and not focus.isChecked():
            focus.click()
        else:
            self.submitted.emit()

    def _on_clicked(self) -> None:
        card = self.sender()
        assert isinstance(card, OptionCard)
        card.verdict = ""
        if not self.rule.task.several:
            self.set_answer([self.cards.index(card)])
        self.settled.emit()
