"""Texts as rows of chips with their ids, and the merges that built the chips."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent
from PySide6.QtWidgets import QWidget

from core.level.merging import Merged, move_for, moves_in
from core.level.picture import Picture, Shown
from core.level.text import letters, text_in
from desktop_app.theme import look
from desktop_app.views.canvas import CENTRE, Canvas, role_colour, scaled, text_width
from desktop_app.views.series import chip_labels, name_of, written
from desktop_app.views.spots import upward_pull
from desktop_app.views.view import View

_SIZES = (34, 28, 24, 20, 17, 15, 13, 11)


def flowed(
    groups: Sequence[Sequence[float]], width: float, gap: float, space: float
) -> list[tuple[float, int]]:
    """The left edge and line of each item. A group stays on one line if it can."""
    places, x, line = [], 0.0, 0
    for group in groups:
        for position, wide in enumerate(group):
            needed = wide if position else sum(group) + gap * (len(group) - 1)
            if x and x + needed > width:
                x, line = 0.0, line + 1
            places.append((x, line))
            x += wide + gap
        x += space
    return places


def piece_colour(piece: str, alpha: float) -> QColor:
    """The same piece always has the same colour."""
    return look.floor_colour(zlib.crc32(piece.encode()) % len(look.palette.floors), alpha)


@dataclass(frozen=True)
class _Seam:
    """Two neighbouring chips that a click would join."""

    left: QRectF
    right: QRectF
    move: str

    def holds(self, point: QPointF) -> bool:
        return any(chip.adjusted(-4, -4, 4, 4).contains(point) for chip in (self.left, self.right))

    def distance(self, point: QPointF) -> float:
        return abs(point.x() - self.left.right())


class TokensView(View):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.seams: list[_Seam] = []
        self._offered = ""

    def wanted_height(self) -> float:
        lines = sum(1 + shown.node.value.size // 6 for shown in self.picture.of)
        return scaled(56) * min(lines, 5)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._offer(self._move_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        merges, move = self.picture.extras.get("merges"), self._move_at(event.position())
        if move and merges and merges.handle and event.button() == Qt.MouseButton.LeftButton:
            self._offer("")
            text = " ".join([*moves_in(merges.node), move])
            self.steered.emit(merges.handle.name, letters(text).value)
            self.released.emit()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._offer("")

    def draw(self, canvas: Canvas, picture: Picture) -> None:
        area, self.seams = QRectF(canvas.area), []
        if merges := picture.extras.get("merges"):
            area.setBottom(area.bottom() - scaled(86))
            self._draw_merges(canvas, merges, area.bottom())
        size = next((s for s in _SIZES if self._height(s) <= area.height()), _SIZES[-1])
        top = area.y() + max(area.height() - self._height(size), 0) / 2
        for shown in picture.of:
            if top > canvas.area.bottom():
                break
            if len(picture.of) > 1:
                room = QRectF(area.x(), top, area.width(), scaled(24))
                canvas.text(room, name_of(shown), look.colour("muted"), 14, True, CENTRE)
                top += scaled(24)
            chips = [chip.translated(area.x(), top) for chip in self._chips(shown, size)]
            self._draw_chips(canvas, shown, chips, size)
            top = chips[-1].top() + self._line_height(size)
            if merges and shown is picture.of[0]:
                self._draw_seams(canvas, shown, chips, merges)

    @property
    def shows_numbers(self) -> bool:
        return bool(self.picture.options.get("numbers", True))

    def _line_height(self, size: int) -> float:
        return scaled(size * (2.9 if self.shows_numbers else 2.4))

    def _height(self, size: int) -> float:
        each = self._line_height(size) + scaled(24) * (len(self.picture.of) > 1)
        height = 0.0
        for shown in self.picture.of:
            if height <= self.height():  # Any more would be out of sight.
                height += self._chips(shown, size)[-1].top() + each
        return height

    def _chips(self, shown: Shown, size: int) -> list[QRectF]:
        """Where each chip goes, from the top left corner, with every line centred."""
        room, least = self.width() - 8, scaled(size * (1.4 if self.shows_numbers else 0.8))
        labels = chip_labels(shown)
        widths = [max(text_width(word, size, True), least) + scaled(size) * 0.6 for word in labels]
        words = np.split(np.array(widths), np.cumsum(_word_lengths(shown))[:-1])
        places = flowed([word.tolist() for word in words], room, scaled(size) * 0.2, scaled(size))
        if not isinstance(text_in(shown.node), Merged):
            places = flowed([[wide] for wide in widths], room, scaled(size) * 0.2, 0)
        ends = {line: x + wide for (x, line), wide in zip(places, widths, strict=True)}
        high = scaled(size) * 1.7
        return [
            QRectF(x + (room - ends[line]) / 2, line * self._line_height(size), wide, high)
            for (x, line), wide in zip(places, widths, strict=True)
        ]

    def _draw_chips(self, canvas: Canvas, shown: Shown, chips: list[QRectF], size: int) -> None:
        indices = np.ndindex(shown.node.shape)
        for index, word, chip in zip(indices, chip_labels(shown), chips, strict=False):
            canvas.box(chip, piece_colour(word, 0.2), piece_colour(word, 0.9), size / 3)
            canvas.text(chip, word, look.colour("text"), size, True, CENTRE)
            if self.shows_numbers:
                below = QRectF(chip.x() - 2, chip.bottom(), chip.width() + 4, scaled(size))
                colour = role_colour(shown) if shown.handle else look.colour("muted")
                small, text = max(round(size * 0.55), 10), written(shown, index)
                canvas.number(below, shown, index, colour, small, CENTRE, text, upward_pull(shown))

    def _draw_seams(self, canvas: Canvas, shown: Shown, chips: list[QRectF], merges: Shown) -> None:
        text, handle = text_in(shown.node), merges.handle
        if not isinstance(text, Merged) or not handle or len(moves_in(merges.node)) >= handle.high:
            return
        last_of_words = np.cumsum(_word_lengths(shown)) - 1
        for i in (i for i in range(len(chips) - 1) if i not in last_of_words):
            pair = text.pieces[i], text.pieces[i + 1]
            self.seams.append(_Seam(chips[i], chips[i + 1], move_for(pair)))
        for seam in (seam for seam in self.seams if seam.move == self._offered):
            both = seam.left.united(seam.right).adjusted(-2, -4, 2, 4)
            canvas.box(both, look.colour("accent", 0.18), look.colour("accent"), 12, 3)

    def _draw_merges(self, canvas: Canvas, merges: Shown, top: float) -> None:
        """A slot for each merge that may be made, filled in as they are spent."""
        moves, area = moves_in(merges.node), canvas.area
        slots = max(len(moves), int(merges.handle.high) if merges.handle else 0, 1)
        wide = min(area.width() / slots, scaled(180))
        for slot in range(slots):
            left = area.center().x() + (slot - slots / 2) * wide
            card = QRectF(left + 4, top + scaled(10), wide - 8, scaled(66))
            edge = look.colour("accent" if slot < len(moves) else "line")
            canvas.box(card, look.colour("well"), edge, 10, dashed=slot >= len(moves))
            upper = card.adjusted(4, 4, -4, -card.height() / 2)
            title = self.tr("merge {0}").format(slot + 1)
            canvas.text(upper, title, look.colour("muted"), 12, False, CENTRE)
            for move in moves[slot : slot + 1]:
                lower, size = upper.translated(0, scaled(26)), 18 if wide > 130 else 14
                canvas.text(
                    lower, move.replace("+", " + "), look.colour("text"), size, True, CENTRE
                )

    def _move_at(self, point: QPointF) -> str:
        _ = self.canvas  # Drawing is what finds the seams.
        under = [seam for seam in self.seams if seam.holds(point)]
        return min(under, key=lambda seam: seam.distance(point)).move if under else ""

    def _offer(self, move: str) -> None:
        if move:
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        if move != self._offered:
            self._offered = move
            self.redraw()


def _word_lengths(shown: Shown) -> list[int]:
    """How many chips there are in each stretch that has no gap."""
    text = text_in(shown.node)
    return list(map(len, text.words)) if isinstance(text, Merged) else [shown.node.value.size]
