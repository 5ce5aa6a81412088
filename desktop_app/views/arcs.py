"""Attention as arcs from the word that is looking, each as thick as the share that it gives."""

import math
from itertools import accumulate

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QMouseEvent, QPainterPath
from PySide6.QtWidgets import QWidget

from core.level.picture import Picture, Shown
from core.ops.node import Index
from desktop_app.theme import look
from desktop_app.views.canvas import CENTRE, Canvas, role_colour, scaled, size_to_fit, text_width
from desktop_app.views.heat import draw_heat, ramp, shades
from desktop_app.views.labels import Labeller
from desktop_app.views.matrix import draw_tables
from desktop_app.views.series import Row, axis_labels, chosen_row, name_of, written
from desktop_app.views.spots import Field, Place, Spot, upward_pull
from desktop_app.views.view import View

_MOST_ARCS = 16
_LEAST_CHIP = 22
_NAMED_IN_A_LONG_TEXT = 6


class ArcsView(View):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._row: int | None = None
        self._chips: list[QRectF] = []

    @property
    def row(self) -> int:
        """The row of a table that is shown: the player's choice, or the level's, or the last."""
        labels = axis_labels(self.picture.of[0], 0)
        options = (self._row, self.picture.options.get("row"), self.picture.options.get("from"), -1)
        return next(row for option in options if (row := chosen_row(option, labels)) is not None)

    def show_picture(self, picture: Picture) -> None:
        if picture.options.get("row") != self.picture.options.get("row"):
            self._row = None
        super().show_picture(picture)

    def wanted_height(self) -> float:
        return scaled(118)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_square() and not event.buttons():
            under = [i for i, chip in enumerate(self._chips) if chip.contains(event.position())]
            if under and under[0] != self.row:
                self._row = under[0]
                self.redraw()
        super().mouseMoveEvent(event)

    def walk(self, spot: Spot, right: int, down: int) -> None:
        """In a table, left and right choose the word that looks; up and down, what it looks at."""
        if spot.shown.node.ndim != 2:
            super().walk(spot, right, down)
            return
        row, column = np.clip(
            np.add(spot.index, (right, down)), 0, np.subtract(spot.shown.node.shape, 1)
        )
        self._row = int(row)
        self.redraw()
        self.choose(self.spot_of(Place(0, (self._row, int(column)))))

    def draw(self, canvas: Canvas, picture: Picture) -> None:
        shown, area = picture.of[0], canvas.area
        if shown.node.ndim not in (1, 2):
            draw_tables(self, canvas, picture)
            return
        shares = Row(shown, (self.row,) if shown.node.ndim == 2 else ())
        words, looker = self._words(shown)
        roomy = area.height() > 260
        size, high, below = (17, scaled(40), scaled(26)) if roomy else (14, scaled(27), scaled(19))
        top = min(area.bottom() - high - below, area.center().y() + area.width() / 7)
        self._chips = _chips(words, QRectF(area.x(), top, area.width(), high), size)
        _draw_arcs(canvas, shares, self._chips, looker, 16 if roomy else 9)
        if min(chip.width() for chip in self._chips) >= _LEAST_CHIP:
            _draw_chips(canvas, shares, words, self._chips, looker, size, below)
        else:
            _draw_long_text(canvas, shares, words, self._chips, looker)
        corner = QRectF(area.x(), area.y(), area.width(), scaled(16))
        if shown.veiled:
            canvas.text(corner, name_of(shown), role_colour(shown), 12, True)
        elif roomy and self._is_square():
            corner.moveBottom(area.bottom())
            if corner.top() > top + high + below:
                hint = self.tr("Point at a word to see where it looks")
                canvas.text(corner, hint, look.colour("muted"), 12, False, CENTRE)

    def _is_square(self) -> bool:
        shape = self.picture.of[0].node.shape if self.picture.of else ()
        return len(shape) == 2 and shape[0] == shape[1]

    def _words(self, shown: Shown) -> tuple[list[str], int]:
        """The chips, and which one looks. A word that is not among the others comes after them."""
        words = list(axis_labels(shown, -1))
        if self._is_square():
            return words, self.row
        looker = self.picture.options.get("from", self.tr("query"))
        if shown.node.ndim == 2:
            looker = axis_labels(shown, 0)[self.row]
        # Of two words that are spelled alike, it is the later that can see both.
        if looker in words:
            return words, len(words) - 1 - words[::-1].index(looker)
        position = chosen_row(looker, words)
        return ([*words, str(looker)], len(words)) if position is None else (words, position)


def _chips(words: list[str], line: QRectF, size: int) -> list[QRectF]:
    widths = [min(max(text_width(word, size, True), 26), 120) + 16 for word in words]
    stretch = min(line.width() / sum(widths), 2.2)
    widths = [width * stretch for width in widths]
    if min(widths) < _LEAST_CHIP + 4:
        widths = [line.width() / len(words)] * len(words)
    lefts = accumulate(widths, initial=line.center().x() - sum(widths) / 2)
    pad = min(max(min(widths) * 0.07, 2), 8) if min(widths) >= _LEAST_CHIP + 4 else 0
    return [
        QRectF(left + pad, line.y(), width - 2 * pad, line.height())
        for left, width in zip(lefts, widths, strict=False)
    ]


def _within_one(shares: Row) -> list[float]:
    """From 0 to 1, with 0 for any that is unknown."""
    return [min(share, 1) if share > 0 else 0 for share in shares.values.tolist()]


def _draw_arcs(
    canvas: Canvas, shares: Row, chips: list[QRectF], looker: int, thickest: int
) -> None:
    values = [share * canvas.arrival for share in _within_one(shares)]
    start = QPointF(chips[looker].center().x(), chips[looker].top())
    room = start.y() - canvas.area.top() - thickest / 2 - scaled(14) * shares.shown.veiled
    furthest = max(abs(chip.center().x() - start.x()) for chip in chips) or 1
    for word in np.argsort(values)[-_MOST_ARCS:].tolist():
        if values[word] < 0.004:
            continue
        end = QPointF(chips[word].center().x(), start.y())
        distance, path = abs(end.x() - start.x()), QPainterPath(start)
        rise = min(room * math.sqrt(distance / furthest), distance * 0.55)
        flare = 0.12 * (end.x() - start.x())
        if word == looker:
            rise, flare = min(room * 0.6, 40), -min(chips[word].width(), 44)
        path.cubicTo(start + QPointF(flare, -rise * 1.33), end + QPointF(-flare, -rise * 1.33), end)
        colour = look.colour("share", 0.45 + 0.5 * values[word])
        canvas.path(path, colour, 1 + thickest * values[word], shares.shown.veiled)


def _draw_chips(
    canvas: Canvas,
    shares: Row,
    words: list[str],
    chips: list[QRectF],
    looker: int,
    size: int,
    below: float,
) -> None:
    values = _within_one(shares)
    size = min(
        max(size_to_fit(w, size, c.width() - 4), 11) for w, c in zip(words, chips, strict=True)
    )
    for position, (word, chip) in enumerate(zip(words, chips, strict=True)):
        looks = position == looker
        canvas.box(
            chip, look.colour("well"), look.colour("query" if looks else "line"), 8, 1 + looks
        )
        if position < len(values):
            canvas.box(chip, look.colour("share", 0.35 * values[position]), None, 8)
            index: Index = shares.index(position)
            colour = (
                role_colour(shares.shown) if values[position] >= 0.004 else look.colour("muted")
            )
            room = QRectF(chip.x() - 2, chip.bottom() + 1, chip.width() + 4, below)
            canvas.number(
                room, shares.shown, index, colour, size - 1, pulls=upward_pull(shares.shown)
            )
        canvas.text(chip, word, look.colour("query" if looks else "text"), size, True, CENTRE)


def _draw_long_text(
    canvas: Canvas, shares: Row, words: list[str], chips: list[QRectF], looker: int
) -> None:
    """Each token is a sliver of colour, and only those that matter most are named."""
    strip = chips[0].united(chips[len(shares.values) - 1])
    draw_heat(canvas, strip, shades(shares.values[None], 1), ramp("share"))
    canvas.box(chips[looker], None, look.colour("query"), 2)
    canvas.fields.append(Field(strip, shares.shown, shares.prefix))
    labeller = Labeller(canvas)
    labeller.keep_clear(QRectF(canvas.area.topLeft(), QPointF(canvas.area.right(), strip.bottom())))
    for word in dict.fromkeys([looker, *np.argsort(-shares.values)[:_NAMED_IN_A_LONG_TEXT]]):
        share = "" if word == looker else " " + written(shares.shown, shares.index(int(word)))
        at, text = QPointF(chips[word].center().x(), strip.bottom()), words[word][:16] + share
        if rect := labeller.place(at, QPointF(0, 1), text_width(text, 12, True), scaled(15), 3):
            canvas.text(rect, text, look.colour("text" if share else "query"), 12, True)
            if share:
                canvas.note(rect, shares.shown, shares.index(int(word)))
