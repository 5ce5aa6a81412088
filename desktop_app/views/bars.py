"""Labelled horizontal bars: signed numbers from a zero line, or shares on a track."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from core.level.picture import Picture, Shown
from core.ops.node import Index, Node, cell_at
from core.ops.prediction import largest_first
from desktop_app.theme import look
from desktop_app.views.canvas import (
    RIGHT,
    Canvas,
    role_colour,
    scaled,
    sign_colour,
    widest,
)
from desktop_app.views.series import (
    cell_label,
    goes_negative,
    indices,
    is_share,
    largest,
    name_of,
    reach_of,
    written,
)
from desktop_app.views.view import View

_LEAST_ROW, _USUAL_ROW, _TALLEST_ROW = 20, 34, 58


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    log: bool = False

    def x(self, track: QRectF, value: float) -> float:
        low, high = self.low, self.high
        value = low if value < low else high if value > high else value
        if self.log:
            low, value, high = (math.copysign(math.log1p(abs(v)), v) for v in (low, value, high))
        return track.left() + track.width() * (value - low) / (high - low)


def draw_bar(canvas: Canvas, track: QRectF, scale: Scale, shown: Shown, index: Index) -> None:
    """One bar on its track, with a grip if it can be dragged."""
    value, zero = float(shown.node.value[index]), scale.x(track, 0)
    canvas.box(track, look.colour("well"))
    end = zero if math.isnan(value) else scale.x(track, value)
    if end != zero:
        reached = zero + math.copysign(max(abs(end - zero) * canvas.arrival, 2), end - zero)
        bar = QRectF(min(zero, reached), track.y(), abs(reached - zero), track.height())
        alpha = 0.45 if shown.veiled else 1
        colour = sign_colour(value, alpha) if scale.low < 0 else role_colour(shown, alpha)
        edge = look.colour("text") if shown.veiled else None
        canvas.box(bar, colour, edge, dashed=True)
    if scale.low < 0:
        canvas.rule(zero, track.y() - 2, 1, track.height() + 4, look.colour("muted"))
    if shown.handle:
        pull = ((scale.high - scale.low) / max(track.width(), 1), 0.0)
        at, radius = QPointF(end, track.center().y()), min(track.height() / 2, 10)
        if canvas.knob(at, shown, index, (pull,), radius):
            canvas.dot(at, radius * 0.55, look.colour("text"))
            if not scale.log:  # A grip's pull is even, and a log scale is not.
                canvas.tracks.append((track, canvas.spots[-1]))


def _largest_cells(node: Node, most: int) -> list[Index]:
    """All of them in their own order, if that is not too many."""
    if node.value.size <= most:
        return list(indices(node.shape))
    sizes = np.abs(node.value.astype(np.float64)).ravel()
    return [cell_at(node, position).index for position in largest_first(sizes, most)]


class BarsView(View):
    def wanted_height(self) -> float:
        rows = sum(shown.node.value.size + self._is_headed(shown) for shown in self.picture.of)
        return scaled(_USUAL_ROW) * min(rows, 10) + 6

    def draw(self, canvas: Canvas, picture: Picture) -> None:
        area = canvas.area
        lines, left_out = self._lines(int(area.height() / scaled(_LEAST_ROW)))
        height = min(area.height() / (len(lines) + bool(left_out)), scaled(_TALLEST_ROW))
        size = 17 if height > scaled(44) else 15 if height > scaled(25) else 13
        bars = [(shown, index) for shown, index in lines if index is not None]
        labels = min(widest([cell_label(*bar) for bar in bars], size, True), area.width() * 0.36)
        numbers = min(self._number_room([written(*bar) for bar in bars], size), area.width() * 0.4)
        gap = 20 if any(shown.handle for shown in picture.of) else 12
        scales = {shown: self._scale(shown) for shown in picture.of}
        top = area.center().y() - height * (len(lines) + bool(left_out)) / 2
        for position, (shown, index) in enumerate(lines):
            row = QRectF(area.x(), top + position * height, area.width(), height)
            if index is None:
                canvas.text(row, name_of(shown), role_colour(shown), 13, True)
                continue
            name = QRectF(row.x(), row.y(), labels, height)
            canvas.text(name, cell_label(shown, index), look.colour("text"), size, True)
            track = row.adjusted(labels + gap, height * 0.16, -numbers - gap, -height * 0.16)
            draw_bar(canvas, track, scales[shown], shown, index)
            self._draw_target(canvas, track, scales[shown], shown, index)
            room = QRectF(row.right() - numbers, row.y(), numbers, height)
            canvas.number(room, shown, index, look.colour("text"), size, RIGHT)
        if left_out:
            row = QRectF(area.x(), top + len(lines) * height, area.width(), height)
            canvas.text(row, self.tr("and {} smaller").format(left_out), look.colour("muted"), 12)

    def _is_headed(self, shown: Shown) -> bool:
        return bool(shown.node.ndim) and (
            len(self.picture.of) > 1 or shown.veiled or not self.picture.title
        )

    def _lines(self, room: int) -> tuple[list[tuple[Shown, Index | None]], int]:
        """The headings and bars that fit, and how many bars do not."""
        results = self.picture.of
        headings = sum(map(self._is_headed, results))
        total = sum(shown.node.value.size for shown in results)
        each = total if total + headings <= room else max((room - headings - 1) // len(results), 1)
        lines: list[tuple[Shown, Index | None]] = []
        for shown in results:
            lines += [(shown, None)] if self._is_headed(shown) else []
            lines += [(shown, index) for index in _largest_cells(shown.node, each)]
        return lines, total + headings - len(lines)

    def _number_room(self, texts: list[str], size: int) -> float:
        """Wide enough for the usual numbers too, so that the tracks keep their length."""
        usual = "100%" if all(shown.percent for shown in self.picture.of) else "−0.00"
        return self.steady("number room", widest([usual, *texts], size, True))

    def _scale(self, shown: Shown) -> Scale:
        log = bool(self.picture.options.get("log"))
        if is_share(shown) and largest(shown.node.value) <= 1.001 and not goes_negative(shown):
            return Scale(0, 1)
        alike = [other for other in self.picture.of if is_share(other) == is_share(shown)]
        alike += [self.picture.extras["target"]] if "target" in self.picture.extras else []
        reach = self.steady(f"reach {is_share(shown)}", reach_of(alike))
        signed = self.ever("signed", any(map(goes_negative, alike)))
        return Scale(-reach if signed else 0, reach, log)

    def _draw_target(
        self, canvas: Canvas, track: QRectF, scale: Scale, shown: Shown, index: Index
    ) -> None:
        target = self.picture.extras.get("target")
        if target is None or shown.veiled or target.node.shape not in (shown.node.shape, ()):
            return
        index = index[: target.node.ndim]
        if not math.isnan(value := float(target.node.value[index])):
            tick = QRectF(scale.x(track, value) - 2, track.y() - 4, 4, track.height() + 8)
            canvas.box(tick, look.colour("accent"), look.colour("card"), width=1)
            canvas.note(tick.adjusted(-3, 0, 3, 0), target, index)
