from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication

from core.play.meters import Meter
from desktop_app.tasks.goal_card import GoalCard
from desktop_app.theme import look

METER = Meter("Spring at least 9, and then some more words to wrap", False, "8 now", 0.1, (0, 1))


@pytest.mark.parametrize("text_scale", [1, 1.25])
@pytest.mark.parametrize(
    "change",
    [
        {"fill": 1.0, "now": "−1,234.5 (yjg) now"},
        {"fill": 0.0, "ticks": (0.5,)},
        {"met": True},
        {"text": "Another"},
        {"fill": None},
    ],
)
def test_the_screen_keeps_nothing_of_the_last_meters(qtbot, change, text_scale):
    look.text_scale, card = text_scale, GoalCard()
    qtbot.addWidget(card)
    card.resize(300, 220)
    card.show_meters([METER], [METER])
    with qtbot.waitExposed(card):
        card.show()
    for meter in (replace(METER, **change), METER):
        card.show_meters([meter], [meter])
        QApplication.processEvents()
        on_screen = card.screen().grabWindow(card.winId()).toImage()
        assert on_screen == card.grab().toImage().convertToFormat(on_screen.format())
