"""Between floors: the same story told by the voice before and after, while the lights change."""

import math
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QTimer, QVariantAnimation
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit

from core.level.catalog import LOBBY, ROOF
from core.model.speech import Speech
from core.model.voice import voice
from core.progress.story import ENDING, WHOLE, Scene
from desktop_app.errand import Errand
from desktop_app.notation import notation
from desktop_app.pacing import paced_speech
from desktop_app.screens.base import Screen
from desktop_app.screens.tower_building import paint_distant_tower
from desktop_app.screens.tower_scenery import paint_scenery
from desktop_app.theme import look
from desktop_app.widgets.basics import Card, button, label, smooth_painter
from desktop_app.widgets.confetti import celebrate

if TYPE_CHECKING:
    from desktop_app.window import Window

PROMPT = "Once there was a little fox named Sam. He"
MOST_TOKENS = 32
FIRST_SEED = 1  # In this story, a listener can tell even the upper floors apart.
_READING_MS, _CHANGE_MS = 1200, 1400


class Telling(Card):
    """What the voice says with so many floors won."""

    def __init__(self, caption: str, floors: int, colour: str, has_score: bool) -> None:
        super().__init__("well")
        self.floors, self._has_score = floors, has_score
        self.body.setSpacing(0)
        self.surprise = label(kind="caption")
        self.surprise.setWordWrap(False)
        self.surprise.setToolTip(self.tr("How surprised it is by new stories. Lower is better."))
        top = QHBoxLayout()
        top.addWidget(label(caption, "caption"), 1)
        top.addWidget(self.surprise)
        self.spoken = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.spoken.setAccessibleName(caption)
        self.spoken.setFixedHeight(round(78 * look.text_scale) + 10)
        self.spoken.setStyleSheet(
            f"QPlainTextEdit {{ color: {look.colour(colour).name()}; padding: 0;"
            f" font-size: {look.font(17).pixelSize()}px }}"
            "QPlainTextEdit:!focus { border-color: transparent }"
        )
        self.body.addLayout(top)
        self.body.addWidget(self.spoken)

    def hear(self, said: Speech) -> None:
        self.spoken.setPlainText("…" + said.text.replace("\n", " ") + "…")
        if self._has_score and not self.surprise.text():
            loss = notation().show(voice(self.floors).unseen_loss)
            self.surprise.setText(self.tr("SURPRISE {0}").format(loss))


class SceneScreen(Screen):
    def __init__(self, window: Window, scene: Scene) -> None:
        super().__init__(window)
        self.scene, self._seed = scene, FIRST_SEED
        self._breaks = scene.after < scene.before
        self.errand = Errand(self, window)
        self._lights = QVariantAnimation(self, duration=_CHANGE_MS * look.motion)
        self._lights.setStartValue(float(ROOF if self._breaks else scene.before))
        self._lights.setEndValue(float(scene.floor))
        self._lights.valueChanged.connect(self._on_tick)
        self._lights.finished.connect(self._after_change)
        self._top_lit: float = self._lights.startValue()
        self._has_changed = False
        self._reading_time = QTimer(self, singleShot=True, interval=_READING_MS * look.motion)
        self._reading_time.timeout.connect(self._change)
        row = QHBoxLayout()
        row.addStretch(1)
        row.addWidget(self._make_card())
        row.addSpacing(30)
        self.body.addStretch()
        self.body.addLayout(row)
        self.body.addStretch()
        self.onward_button.setFocus()
        self._speak_before()

    def paintEvent(self, event: QPaintEvent) -> None:
        middle = (self.width() - self._card.width() - 50) / 2
        if self._breaks and self._lights.state() == QVariantAnimation.State.Running:
            middle += self._top_lit * math.sin(self._lights.currentTime() / 22)
        with smooth_painter(self) as painter:
            paint_scenery(painter, QRectF(self.rect()))
            area = QRectF(middle - 150, 30, 300, self.height() - 48)
            paint_distant_tower(painter, area, round(self._top_lit))

    def _make_card(self) -> Card:
        self._card = card = Card()
        card.setFixedWidth(round(340 + 340 * look.text_scale))
        card.body.setContentsMargins(28, 22, 28, 22)
        caption, title, words, onward = self._script()
        self.setAccessibleName(title)
        self.title, self.words = label(title, "title"), label(words)
        then, now = self.tr("BEFORE"), self.tr("NOW")
        if self._breaks or self.scene == ENDING:
            then = self.tr("WHOLE") if self._breaks else self.tr("WHEN YOU STARTED")
        old, new = ("good", "bad") if self._breaks else ("muted", "good")
        self.before = Telling(then, self.scene.before, old, has_score=not self._breaks)
        self.after = Telling(now, self.scene.after, new, has_score=not self._breaks)
        self.again_button = button(self.tr("Hear another"), self._again)
        self.onward_button = button(onward, self._go_on, "primary")
        buttons = QHBoxLayout()
        buttons.addWidget(self.again_button)
        buttons.addWidget(self.onward_button, 1)
        opening = label(f"“{PROMPT}…”", "heading")
        for widget in (label(caption, "caption"), self.title, opening, self.before, self.after):
            card.body.addWidget(widget)
        card.body.addWidget(self.words)
        card.body.addLayout(buttons)
        self._hold_back(title, onward)
        return card

    def _hold_back(self, title: str, onward: str) -> None:
        """The news waits for the lights, in the room that it will need."""
        self._title, self._onward = title, onward
        self.onward_button.setText(self.tr("Go on"))
        if self._breaks:
            self.title.setText(self.tr("Listen. It is telling one more…"))
        for widget in (self.after, self.words, self.again_button):
            policy = widget.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            widget.setSizePolicy(policy)
            widget.hide()

    def _script(self) -> tuple[str, str, str, str]:
        """The caption, the title, the news, and the way on."""
        floor = self.game.catalog.floors[self.scene.floor]
        if floor.number == LOBBY:
            news = self.tr(
                "All it can do now is babble. Its parts lie on the eight floors above you. "
                "Win them back, and it will speak again."
            )
            title = self.tr("Crack! The voice is broken.")
            return self.tr("THE TOWER'S VOICE"), title, news, self.tr("Start the climb →")
        if floor.number == ROOF:
            news = self.tr(
                "It began as noise, and you wired it into a storyteller. There is nobody inside: "
                "only multiplying, adding and a roll of the dice. Now you know how."
            )
            title = self.tr("The tower speaks again.")
            return self.tr("THE TOP"), title, news, self.tr("Collect your certificate →")
        news = voice(floor.number).gained
        if floor.number == WHOLE:
            news += self.tr(" Its words change only when you teach it, in the training room.")
        caption = self.tr("FLOOR {0} WON · {1}").format(floor.number, floor.title.upper())
        return caption, self.tr("The voice gets a part back."), news, self.tr("Keep climbing →")

    def _speak_before(self) -> None:
        work = paced_speech(self.scene.before, PROMPT, self._seed, MOST_TOKENS)
        self.errand.start(work, self.before.hear, self._pause, self.game.notify)

    def _pause(self, _: None) -> None:
        if self._has_changed:
            self._speak_after()
        else:
            self._reading_time.start()

    def _change(self) -> None:
        self._reading_time.stop()
        self._has_changed = True
        self.title.setText(self._title)
        self.onward_button.setText(self._onward)
        self.words.show()
        self._lights.start()

    def _on_tick(self, top_lit: float) -> None:
        if self._has_changed:
            self._top_lit = top_lit
            self.update()

    def _after_change(self) -> None:
        self._on_tick(self.scene.floor)
        self.after.show()
        self.again_button.show()
        if not self._breaks:
            celebrate(self)
        self._speak_after()

    def _speak_after(self) -> None:
        work = paced_speech(self.scene.after, PROMPT, self._seed, MOST_TOKENS)
        self.errand.start(work, self.after.hear, lambda _: None, self.game.notify)

    def _again(self) -> None:
        self._seed += 1
        self.after.spoken.clear()
        self._speak_before()

    def _go_on(self) -> None:
        """An early press hurries the scene along, so that its news is not missed."""
        if not self._has_changed:
            self._change()
            return
        self.game.go("certificate" if self.scene == ENDING else "tower")
