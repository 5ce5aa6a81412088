"""A board on screen, and a player's hands and eyes to try it with."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QMouseEvent
from PySide6.QtWidgets import QApplication

from core.level.picture import Handle, Picture, Shown
from core.ops.node import leaf
from core.ops.softmax import softmax
from desktop_app.theme import look
from desktop_app.views.board import Board
from desktop_app.views.canvas import Canvas

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton


class Player:
    def __init__(self, qtbot, board):
        self.qtbot, self.board = qtbot, board
        self.steers, self.releases, self.written = [], [], []
        self._build = None
        board.steered.connect(self._on_steered)
        board.released.connect(lambda: self.releases.append(len(self.steers)))

    def show(self, *pictures):
        self.board.show_pictures(pictures)
        QApplication.processEvents()
        return self.board.views[0]

    def play(self, build, start):
        """Show `build(start)`, and rebuild it from whatever is steered."""
        self._build = build
        return self.show(*build(np.array(start, dtype=float)))

    def _on_steered(self, name, values):
        self.steers.append((name, values.tolist()))
        if self._build:
            self.board.show_pictures(self._build(values))

    def move(self, widget, point, buttons=NONE):
        at, keys = QPointF(point), Qt.KeyboardModifier.NoModifier
        event = QMouseEvent(QEvent.Type.MouseMove, at, widget.mapToGlobal(at), NONE, buttons, keys)
        QApplication.sendEvent(widget, event)

    def click(self, widget, point):
        self.qtbot.mouseClick(widget, LEFT, pos=point)

    def drag(self, widget, start, right, down):
        self.qtbot.mousePress(widget, LEFT, pos=start)
        for step in range(1, 9):
            self.move(widget, start + QPoint(right * step // 8, down * step // 8), LEFT)
        self.qtbot.mouseRelease(widget, LEFT, pos=start + QPoint(right, down))

    def press(self, *keys):
        for key in keys:
            self.qtbot.keyClick(QApplication.focusWidget(), getattr(Qt.Key, f"Key_{key}"))

    def tab_to(self, view):
        view.clearFocus()
        view.setFocus(Qt.FocusReason.TabFocusReason)

    def pixels(self, widget):
        image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
        rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)
        return rows[..., :3].astype(int)

    def where(self, widget, colour):
        """Which pixels are one of the palette's colours."""
        return np.abs(self.pixels(widget) - look.colour(colour).getRgb()[:3]).max(-1) < 12

    def read(self, widget):
        """Every text that a fresh paint writes."""
        self.written.clear()
        for view in self.board.views:
            view.sheets.clear()
        widget.grab()
        return [text for text, _ in self.written]


@pytest.fixture
def player(qtbot, monkeypatch):
    look.motion = False
    board = Board()
    qtbot.addWidget(board)
    board.resize(900, 600)
    with qtbot.waitActive(board):
        board.show()
        board.activateWindow()
    player, write = Player(qtbot, board), Canvas.text

    def noted(canvas, rect, text, *style):
        taken = write(canvas, rect, text, *style)
        player.written.append((text, taken))
        return taken

    monkeypatch.setattr(Canvas, "text", noted)
    yield player
    look.motion = True


@pytest.fixture
def attention():
    """Builds the pictures of a query that can be dragged among three keys."""

    def build(values, free=None):
        features = ["animal", "small"]
        query = leaf(values, "query", "query", [features])
        keys = leaf(
            [[2, 0.5], [-0.5, 1.5], [-1, -1]], "keys", "key", [["dog", "ball", "tree"], features]
        )
        scores = (keys @ query).named("scores")
        shares = Shown("shares", softmax(scores).named("shares"), "share", percent=True)
        dragged = Shown("query", query, "query", handle=Handle("query", -2, 2, 0.5, free))
        return [
            Picture("vectors", (Shown("keys", keys, "key"), dragged)),
            Picture("matrix", (Shown("scores", scores),), "Scores"),
            Picture("bars", (shares,), "Shares"),
            Picture("arcs", (shares,), "Looks", options={"from": "it"}),
        ]

    return build
