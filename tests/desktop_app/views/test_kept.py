"""What views keep between frames must never show: a used board paints just as a fresh one does."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QRectF
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QApplication

from core.level.picture import Handle, Picture, Shown
from core.ops.node import leaf
from desktop_app.theme import LIGHT, look
from desktop_app.views import arrows, lettering, space, surface, table_layout
from desktop_app.views.canvas import Canvas
from desktop_app.views.sheet import Sheet, Style

TABLE = np.array([[0.5, -2, 1], [1.25, 0, 2], [-1, 1, 0.75]])
KEPT = (
    *(lettering.lettering, lettering.fitted, lettering._metrics),
    *(table_layout.seats, space.kept_space, arrows._listed, surface._banded),
)


def pictures(values=TABLE, rows=("ant", "bee", "cat"), **keys):
    table, pairs = (leaf(part, "t", axes=[rows, None]) for part in (values, values[:, :2]))
    return [
        Picture("matrix", (Shown("t", table, **keys), Shown("u", leaf(TABLE)))),
        Picture("vectors", (Shown("t", pairs),)),
        Picture("surface", (Shown("t", table),)),
    ]


def changed(value):
    return np.where(TABLE == 1.25, value, TABLE)


CHANGES = {
    "a number": lambda player: player.show(*pictures(changed(-1.5))),
    "a digit too fine to change a colour": lambda player: player.show(*pictures(changed(1.255))),
    "an unknown": lambda player: player.show(*pictures(changed(np.nan))),
    "the range": lambda player: player.show(*pictures(changed(70))),
    "labels": lambda player: player.show(*pictures(rows=("antelope", "b", "c"))),
    "a veil": lambda player: player.show(*pictures(veiled=True, typed=False)),
    "a role": lambda player: player.show(*pictures(role="weight")),
    "a handle": lambda player: player.show(*pictures(handle=Handle("t", -2, 2, 1, frozenset({4})))),
    "the size": lambda player: player.board.resize(820, 560),
    "the theme": lambda _: setattr(look, "palette", LIGHT),
    "the size of text": lambda _: setattr(look, "text_scale", 1.25),
}


@pytest.mark.parametrize("change", CHANGES)
def test_nothing_stale_is_painted_after_a_change(player, change):
    player.show(*pictures())
    before = player.pixels(player.board)
    CHANGES[change](player)
    QApplication.processEvents()
    after = player.pixels(player.board)
    for kept in KEPT:
        kept.cache_clear()
    for view in player.board.views:
        view.sheets.clear()
    assert not np.array_equal(before, after)
    assert np.array_equal(after, player.pixels(player.board))


def test_only_the_cell_that_changes_is_written_again(player):
    view = player.show(pictures()[0])
    view.grab()
    player.written.clear()
    player.show(pictures(changed(-1.75))[0])
    view.grab()
    assert [text for text, _ in player.written if "." in text] == ["−1.75"]


@pytest.mark.parametrize("sharpness", [1.25, 1.5, 2])
def test_a_sheet_follows_the_screen_that_it_is_on(qapp, sharpness):
    cells = [QRectF(3 + 37 * n, 3, 35, 21) for n in range(4)]

    def painted(sheet, sharpness, *texts):
        screen = QPixmap(320, 60)
        screen.setDevicePixelRatio(sharpness)
        screen.fill(look.colour("card"))
        faces = [(text, 0x3366CC + 0x110000 * len(text), True, False) for text in texts]
        with QPainter(screen) as painter:
            style = Style(cells, 13, "weight", False)
            sheet.draw(Canvas(painter, QRectF()), style, faces, sharpness)
        return screen.toImage()

    used = Sheet()
    painted(used, 1, "1", "2", "3", "4")
    painted(used, sharpness, "1", "2", "3", "4")
    last = ("1", "−20", "3", "4")
    assert painted(used, sharpness, *last) == painted(Sheet(), sharpness, *last)


def test_a_level_is_painted_once_as_it_opens(window):
    class Counter(QObject):
        paints = 0

        def eventFilter(self, watched, event):
            self.paints += event.type() == QEvent.Type.Paint
            return False

    look.motion, counter = False, Counter()
    QApplication.processEvents()
    window.go("play", level="bath-time")
    window.current.area.board.views[0].viewport().installEventFilter(counter)
    for _ in range(4):
        QApplication.processEvents()
    assert counter.paints == 1
