"""The goal of a task and how near it is, as meters that move while the player does."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QStaticText
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.play.meters import Meter
from desktop_app.theme import look
from desktop_app.views.canvas import RIGHT, Canvas, scaled
from desktop_app.widgets.basics import smooth_painter
from desktop_app.widgets.stars import paint_star

_MARGIN = 12
_INDENT = 22


@lru_cache(maxsize=256)
def _wrapped(text: str, is_par: bool, width: int, _scale: float) -> QStaticText:
    """Laying text out takes longer than painting it, and a goal's words seldom change."""
    words = QStaticText(text)
    words.setTextFormat(Qt.TextFormat.PlainText)
    words.setTextWidth(width)
    words.prepare(font=look.font(13 if is_par else 15, bold=not is_par))
    return words


class _Row(NamedTuple):
    meter: Meter
    is_par: bool
    words: QStaticText
    top: int
    bar: QRect
    """The line beneath the words. It has no height if the meter has no bar."""


class GoalCard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.goal: Sequence[Meter] = ()
        self.par: Sequence[Meter] = ()
        self.is_final = True
        """False while the meters are still moving or out of date, so nothing is reached yet."""
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # Spares repainting all behind.

    def show_meters(self, goal: Sequence[Meter], par: Sequence[Meter] = ()) -> None:
        if (goal, par) == (self.goal, self.par):
            return
        old, self.goal, self.par = (self.goal, self.par), goal, par
        done, waiting = self.tr("done"), self.tr("not yet")
        said = (f"{m.text}, {m.now}, {done if m.met else waiting}" for m in (*goal, *par))
        self.setAccessibleName(". ".join(said))
        width = self.width()
        if list(map(_without_bars, old)) == [_without_bars(goal), _without_bars(par)]:
            for row in self._rows(width, goal, par):
                self.update(row.bar.adjusted(-2, 0, 2, 2))
            return
        if self._height(width, *old) != self._height(width, goal, par):
            self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(280, self.heightForWidth(280))

    def heightForWidth(self, width: int) -> int:
        return self._height(width, self.goal, self.par)

    def paintEvent(self, event: QPaintEvent) -> None:
        region = event.region()
        with smooth_painter(self) as painter:
            canvas = Canvas(painter, QRectF(self.rect()))
            self._paint_card(canvas)
            for row in self._rows(self.width(), self.goal, self.par):
                if region.intersects(QRect(0, row.top, self.width(), row.bar.y() - row.top)):
                    _paint_words(painter, row)
                if row.meter.fill is not None:
                    _paint_bar(canvas, row.meter, QRectF(row.bar), 4 if row.is_par else 9)

    def _paint_card(self, canvas: Canvas) -> None:
        reached = self.is_final and all(meter.met for meter in self.goal)
        canvas.painter.fillRect(canvas.area, look.colour("card"))
        edge = look.colour("good") if reached else None
        canvas.box(canvas.area.adjusted(0.5, 0.5, -0.5, -0.5), look.colour("well"), edge, 10, 1)
        caption = self.tr("GOAL REACHED") if reached else self.tr("GOAL")
        line = QRectF(_MARGIN, 8, self.width(), scaled(15.4))
        canvas.text(line, caption, look.colour("good" if reached else "accent"), 12, True)

    def _rows(self, width: int, goal: Sequence[Meter], par: Sequence[Meter]) -> list[_Row]:
        rows, top, room = [], round(scaled(28)), width - 2 * _MARGIN - _INDENT
        for position, meter in enumerate((*goal, *par)):
            is_par = position >= len(goal)
            text = self.tr("Par: {0}").format(meter.text) if is_par else meter.text
            words = _wrapped(text, is_par, room, look.text_scale)
            foot = top + math.ceil(words.size().height())
            high = round(scaled(18)) * (meter.fill is not None)
            rows.append(_Row(meter, is_par, words, top, QRect(_MARGIN + _INDENT, foot, room, high)))
            top = foot + high + 5
        return rows

    def _height(self, width: int, goal: Sequence[Meter], par: Sequence[Meter]) -> int:
        rows = self._rows(width, goal, par)
        needed = sum(row.bar.y() + row.bar.height() + 5 - row.top for row in rows)
        return round(scaled(24)) + needed + _MARGIN


def _without_bars(meters: Sequence[Meter]) -> list[object]:
    return [(meter.text, meter.met, meter.fill is None) for meter in meters]


def _paint_words(painter: QPainter, row: _Row) -> None:
    _paint_sign(painter, row)
    painter.setFont(look.font(13 if row.is_par else 15, bold=not row.is_par))
    painter.setPen(look.colour("muted" if row.is_par else "text"))
    painter.drawStaticText(row.bar.x(), row.top, row.words)


def _paint_sign(painter: QPainter, row: _Row) -> None:
    centre, met = QPointF(_MARGIN + 7, row.top + scaled(9)), row.meter.met
    if row.is_par:
        paint_star(painter, centre, 7, met)
        return
    painter.setPen(look.colour("good" if met else "muted"))
    painter.setBrush(look.colour("good") if met else Qt.BrushStyle.NoBrush)
    painter.drawEllipse(centre, 6.5, 6.5)
    painter.setPen(look.colour("well"))
    painter.drawPolyline([centre + QPointF(x, y) for x, y in ((-3, 0), (-1, 2.5), (3.5, -2.5))])


def _paint_bar(canvas: Canvas, meter: Meter, line: QRectF, thickness: int) -> None:
    line.setTop(line.top() + 1)
    colour = look.colour("good" if meter.met else "muted")
    taken = canvas.text(line, meter.now, colour, 13, False, RIGHT)
    wide = line.width() - max(scaled(68), round(taken.width()) + 8)
    left, top = line.x(), line.center().y() - thickness / 2
    for name, share in (("line", 1.0), ("good" if meter.met else meter.role, meter.fill or 0)):
        canvas.box(QRectF(left, top, wide * share, thickness), look.colour(name))
    for tick in meter.ticks:
        mark = QRectF(left + wide * tick - 1, top - 4, 2, thickness + 8)
        canvas.painter.fillRect(mark, look.colour("accent"))
