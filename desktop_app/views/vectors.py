"""Vectors as arrows or points: on a line, in a plane, or in a space that can be turned."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from core.level.picture import Picture, Shown
from desktop_app.theme import look
from desktop_app.views.arrows import Arrow, chained, from_origin, list_width, write_list
from desktop_app.views.canvas import Canvas, around, role_colour, scaled, sides, span, text_width
from desktop_app.views.features import draw_features, features_height
from desktop_app.views.labels import Labeller
from desktop_app.views.measures import draw_angle, draw_projection, write_measure
from desktop_app.views.series import (
    Row,
    feature_names,
    largest,
    rows_of,
    written,
)
from desktop_app.views.space import Floats, Space, kept_space
from desktop_app.views.view import View

_MOST_SPELLED_OUT = 8
_MOST_NAMED = 40
_SHORTEST_NAMED = 16  # Pixels. The slivers of a blend would pile their labels on one spot.
_TURN_KEYS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_A: (-15, 0),
    Qt.Key.Key_D: (15, 0),
    Qt.Key.Key_W: (0, -15),
    Qt.Key.Key_S: (0, 15),
}


class VectorsView(View):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.rows: list[Row] = []
        self._turn = QPointF(-0.55, 0.45)

    def show_picture(self, picture: Picture) -> None:
        self.rows = rows_of(self.vectors_of(picture))
        super().show_picture(picture)

    def vectors_of(self, picture: Picture) -> tuple[Shown, ...]:
        return picture.of

    def features(self) -> int:
        """How many features the vectors have, or 0 if they cannot be drawn as arrows."""
        counts = {len(row.values) for row in self.rows}
        return max(counts) if len(counts) == 1 and max(counts) <= 3 else 0

    def wanted_height(self) -> float:
        return {0: features_height(self.rows), 1: scaled(60 + 32 * min(len(self.rows), 6))}.get(
            self.features(), scaled(280)
        )

    def turn(self, offset: QPointF) -> None:
        tilt = min(max(self._turn.y() + offset.y() / 150, 0.05), 1.5)
        self._turn = QPointF(self._turn.x() + offset.x() / 150, tilt)
        self.redraw()

    def background_cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.SizeAllCursor if self.features() == 3 else Qt.CursorShape.ArrowCursor

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _TURN_KEYS and self.features() == 3 and not event.modifiers():
            self.turn(QPointF(*_TURN_KEYS[event.key()]))
        else:
            super().keyPressEvent(event)

    def arrows(self, picture: Picture) -> list[Arrow]:
        # A chain would end at the very answer that the player is being asked for.
        if not picture.options.get("chain") or any(shown.veiled for shown in picture.of[1:]):
            return from_origin(self.rows)
        links = 1 if picture.of[0].node.ndim > 1 else max(len(picture.of) - 1, 1)
        return [*from_origin(rows_of(picture.of[links:])), *chained(rows_of(picture.of[:links]))]

    def draw_long(self, canvas: Canvas, picture: Picture) -> None:
        draw_features(self, canvas, picture)

    def draw(self, canvas: Canvas, picture: Picture) -> None:
        if not self.features():
            self.draw_long(canvas, picture)
            return
        arrows, labeller = self.arrows(picture), Labeller(canvas)
        area, turn = sides(canvas.area), (self._turn.x(), self._turn.y())
        space = kept_space(area, *self._bounds(arrows), turn, look.text_scale)
        names = feature_names(self.rows)
        names = [self.tr("feature {}").format(n) if n.isdigit() else n for n in names]
        known = [arrow for arrow in arrows if arrow.known]
        ends = [self._ends(space, arrow, lane, len(known)) for lane, arrow in enumerate(known)]
        for arrow, (tail, tip) in zip(known[:_MOST_NAMED], ends, strict=False):
            labeller.keep_clear(around(tip, 13 if arrow.row.shown.handle else 4))
            if not self._as_points():
                labeller.keep_off(tail, tip)
        space.draw_axes(canvas, labeller, names, picture.options.get("ends") or ())
        self._draw_footer(canvas, labeller, [a.row for a in arrows if not a.known], space)
        measures = [draw_projection(canvas, space, picture), draw_angle(canvas, space, picture)]
        for arrow, (tail, tip) in zip(known, ends, strict=True):
            self._draw_arrow(canvas, space, arrow, tail, tip)
        by_need = sorted(zip(known, ends, strict=True), key=lambda a: not a[0].row.shown.handle)
        for position, (arrow, (tail, tip)) in enumerate(by_need):
            self._label(canvas, labeller, arrow, tail, tip, position, len(known))
        for measure in filter(None, measures):
            write_measure(canvas, labeller, *measure)
        labeller.finish()

    def _as_points(self) -> bool:
        """Asked for, or else there is no room above a number line for all the arrows."""
        cramped = self.height() - scaled(46) < scaled(18) * len(self.rows)
        return bool(self.picture.options.get("points")) or (cramped and self.features() == 1)

    def _bounds(self, arrows: list[Arrow]) -> tuple[Floats, Floats]:
        """The ends of each axis: far enough for every tip, and for wherever one can be dragged."""
        count = len(arrows[0].tip)
        if reach := abs(float(self.picture.options.get("reach") or 0)):
            return (-reach,) * count, (reach,) * count
        handles = (arrow.row.shown.handle for arrow in arrows)
        limits = [[end] * count for h in handles if h for end in (h.low, h.high)]
        points = np.array([*(arrow.tip for arrow in arrows), *limits])
        least = (largest(points) or 1) / 4
        lows, highs = (
            tuple(
                way * self.steady(f"{way} {i}", max(largest(along), least))
                for i, along in enumerate(np.maximum(way * points.T, 0))
            )
            for way in (-1, 1)
        )
        return lows, highs

    def _ends(self, space: Space, arrow: Arrow, lane: int, lanes: int) -> tuple[QPointF, QPointF]:
        lift = QPointF()
        if space.features == 1 and not self._as_points():
            # Arrows along one line would hide each other, so each has a lane above it.
            room = space.centre.y() - space.area.top()
            lift.setY(-(lane + 1) * min(scaled(48), room / (lanes + 0.6)))
        tail = space.centre if arrow.tail is None else space.point(arrow.tail)
        return tail + lift, space.point(arrow.tip) + lift

    def _draw_arrow(
        self, canvas: Canvas, space: Space, arrow: Arrow, tail: QPointF, tip: QPointF
    ) -> None:
        shown = arrow.row.shown
        colour = role_colour(shown, 0.4 if arrow.faint else 1)
        position, count = arrow.link or (0, 1)
        grown = min(max(canvas.arrival * count - position, 0), 1)
        if not arrow.faint:
            space.draw_drop(canvas, arrow.tip, shown.role or "activation")
        if space.features == 1:
            canvas.line(tip, space.point(arrow.tip), role_colour(shown, 0.4), 1, dashed=True)
        if shown.handle:
            canvas.knob(tip, shown, arrow.row.index(0), space.pulls)
        if self._as_points() and not arrow.link:
            canvas.dot(tip, 6 * grown, None if shown.veiled else colour, colour)
        elif grown:
            width = 2 if arrow.faint else 4 if shown.handle else 3
            canvas.arrow(tail, tail + (tip - tail) * grown, colour, width, shown.veiled)

    def _label(
        self,
        canvas: Canvas,
        labeller: Labeller,
        arrow: Arrow,
        tail: QPointF,
        tip: QPointF,
        position: int,
        count: int,
    ) -> None:
        if arrow.share and span(tip - tail) < _SHORTEST_NAMED:
            return
        row, small = arrow.row, canvas.area.width() < 400 or count > _MOST_SPELLED_OUT
        cells = (row.index(i) for i in range(len(row.values)))
        marked = count > _MOST_SPELLED_OUT and any(canvas.is_marked(row.shown, i) for i in cells)
        size, line = (13, scaled(17)) if small or arrow.link else (16, scaled(20))
        roomy = count <= _MOST_SPELLED_OUT or (row.shown.handle and position < _MOST_SPELLED_OUT)
        spelled = bool(roomy or marked) and not arrow.share
        at, away = tip, tip - tail
        if arrow.link:
            at, away = (tail + tip) / 2, QPointF(away.y(), -away.x())
        name = f" × {row.label}" if arrow.share else row.label
        lead = text_width(written(*arrow.share), size, True) if arrow.share else 0
        width = min(lead + text_width(name, size, True), canvas.area.width() * 0.4)
        # A lone number goes beside its name, and a list beneath it.
        indent = (
            QPointF(width + 6, line - scaled(17) - 1) if len(row.values) == 1 else QPointF(0, line)
        )
        whole = max(width, spelled * (indent.x() + list_width(row)))
        height = max(line, spelled * (indent.y() + scaled(17)))
        gap = 22 if row.shown.handle and not arrow.link else 9
        rect = (
            labeller.place(at, away, whole, height, gap)
            if position < _MOST_NAMED or marked
            else None
        )
        if rect is None or not (roomy or arrow.share):
            canvas.note(around(tip, 5), row.shown, row.index(0))
        if rect is None:
            return
        colour = role_colour(row.shown, 0.75 if arrow.faint else 1)
        canvas.text(QRectF(rect.x() + lead, rect.y(), width - lead, line), name, colour, size, True)
        if arrow.share:
            room = QRectF(rect.x(), rect.y(), lead, line)
            canvas.number(room, *arrow.share, role_colour(arrow.share[0]), size)
        if spelled:
            write_list(canvas, row, rect.topLeft() + indent)

    def _draw_footer(
        self, canvas: Canvas, labeller: Labeller, unknown: list[Row], space: Space
    ) -> None:
        """Vectors that are not known yet cannot be drawn, so they are listed in a corner."""
        area, line = canvas.area, scaled(19)
        # An upright axis near the left edge has its name on the first line.
        first = space.features == 2 and space.centre.x() < area.x() + area.width() / 3 + scaled(80)
        for position, row in enumerate(unknown[: int(area.height() / 2 / line)], first):
            room = QRectF(area.x(), area.y() + position * line, area.width() / 3, line)
            taken = canvas.text(room, row.label, role_colour(row.shown), 13, True)
            write_list(canvas, row, QPointF(taken.right() + 8, room.y() + 1))
            labeller.keep_clear(taken.adjusted(0, 0, list_width(row) + 8, 0))
        if space.features == 3:
            room = QRectF(area.x(), area.bottom() - line, area.width(), line)
            hint = self.tr("Drag the background to turn")
            if self.hasFocus() and self.chosen:
                hint = self.tr("W A S D turn · Page Up and Page Down lift a tip")
            labeller.keep_clear(canvas.text(room, hint, look.colour("muted"), 11))
