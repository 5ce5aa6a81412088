"""The tower's voice, speaking with the parts that the player has won so far."""

import random
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QPlainTextEdit

from core.level.catalog import ROOF
from core.progress.story import voice_floors
from desktop_app.errand import Errand
from desktop_app.pacing import paced_speech
from desktop_app.theme import look
from desktop_app.widgets.basics import Card, button, label
from desktop_app.widgets.loss_bars import LossBars
from desktop_app.widgets.token_strip import TokenStrip

if TYPE_CHECKING:
    from core.model.speech import Speech
    from desktop_app.window import Window

FIRST_WORDS = "Once there was a wombat"
MOST_TOKENS = 48
_QUIET_MS = 350  # After the tower opens, or a key is pressed, before the voice starts.


class VoiceCard(Card):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._floors_won = voice_floors(window.progress)
        self.errand = Errand(self, window)
        self.body.setSpacing(6)
        self.again_button = button(self.tr("Again"), self.speak, "quiet")
        self.again_button.setAccessibleName(self.tr("Hear the voice again"))
        self.again_button.setStyleSheet("padding: 1px 8px")
        top = QHBoxLayout()
        top.addWidget(label(self.tr("THE TOWER'S VOICE"), "caption"), 1)
        top.addWidget(self.again_button)
        self.body.addLayout(top)
        self._add_speech()
        self.gained, self.bars = label(kind="muted"), LossBars()
        self.body.addWidget(self.gained)
        self.body.addWidget(self.bars)
        self.train_button = button(
            self.tr("Teach it your own text"), lambda: window.go("training", lesson="text")
        )
        self.body.addWidget(self.train_button)
        self.train_button.setVisible(self._floors_won >= ROOF - 1)
        self._wait = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._wait.timeout.connect(self.speak)
        self.prompt_box.textEdited.connect(lambda: self._wait.start())
        self._wait.start()

    def speak(self) -> None:
        self._wait.stop()
        prompt = self.prompt_box.text().strip()
        work = paced_speech(self._floors_won, prompt, random.randrange(10**9), MOST_TOKENS)
        self.errand.start(work, self._show, lambda _: None, self._show_fault)

    def _add_speech(self) -> None:
        self.prompt_box = QLineEdit(FIRST_WORDS)
        self.prompt_box.setPlaceholderText(self.tr("Start a story for it"))
        self.prompt_box.setAccessibleName(self.tr("What the voice goes on from"))
        self.prompt_box.returnPressed.connect(self.speak)
        self.pieces = TokenStrip(most_lines=2, size=12)
        self.pieces.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.pieces.setAccessibleName(self.tr("Its tokens"))
        self.pieces.setToolTip(self.tr("A word that it does not know falls into pieces."))
        self.spoken = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.spoken.setAccessibleName(self.tr("What the voice says"))
        self.spoken.setFixedHeight(round(look.text_scale * 100) + 8)
        self.spoken.setStyleSheet(
            f"QPlainTextEdit {{ color: {look.palette.good}; background: transparent; padding: 0 }}"
            "QPlainTextEdit:!focus { border-color: transparent }"
        )
        self.problem = label(kind="problem")
        for widget in (self.prompt_box, self.pieces, self.problem, self.spoken):
            self.body.addWidget(widget)
        self.problem.hide()

    def _show(self, speech: Speech) -> None:
        self.gained.setText(speech.gained)
        self.bars.show_losses(speech.losses)
        self.problem.hide()
        if speech.text:
            tokens = [(text, "accent" if part else "muted") for text, part in speech.pieces]
            self.pieces.show_tokens(tokens)
        self.spoken.setPlainText("…" * bool(speech.pieces) + speech.text)
        bar = self.spoken.verticalScrollBar()
        bar.setValue(bar.maximum())

    def _show_fault(self, message: str) -> None:
        self.pieces.show_tokens([])
        self.problem.setText(message)
        self.problem.show()
