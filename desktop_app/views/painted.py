"""A pyqtgraph view that paints a whole picture in one item, and knows where its numbers are."""

import sys
from collections.abc import Iterable, Iterator

import pyqtgraph as pg
from PySide6.QtCore import (
    QCoreApplication,
    QEasingCurve,
    QEvent,
    QPoint,
    QPointF,
    QRectF,
    Qt,
    QVariantAnimation,
)
from PySide6.QtGui import QImage, QPainter, QResizeEvent
from PySide6.QtWidgets import QGraphicsView, QWidget

from core.level.picture import Picture, Shown
from core.ops.explain import origin
from core.ops.node import Cell, Index, cell_at
from desktop_app.theme import look
from desktop_app.views.canvas import (
    CENTRE,
    Canvas,
    around,
    no_taller_than,
    scaled,
    span,
    text_width,
)
from desktop_app.views.series import cell_label, round_up, written
from desktop_app.views.sheet import Sheet
from desktop_app.views.spots import Place, Spot

ARRIVAL_MS = 520


class _Item(pg.GraphicsObject):  # type: ignore[misc]
    """Covers the view. One item is many times quicker than one for each arrow and label."""

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 16_384, 16_384)

    def paint(self, painter: QPainter, *_: object) -> None:
        try:
            self.scene().parent().paint_on(painter)
        except Exception as error:  # Propagating it through Qt's paint code can crash the process.
            sys.excepthook(type(error), error, error.__traceback__)


class PaintedView(pg.GraphicsView):  # type: ignore[misc]
    """Subclasses write `draw`, in pixels."""

    tallest = 100.0
    """How many times taller than it is wide the drawing may be."""

    def __init__(self, parent: QWidget | None = None) -> None:
        self._canvas: Canvas | None = None
        super().__init__(parent, useOpenGL=False, background=None)
        self.picture = Picture("", ())
        self.hovered: Place | None = None
        self.chosen: Place | None = None
        """The number or grip that the keyboard is on."""
        self.held = False
        """True while anything is being dragged, here or in a view alongside."""
        self._lit: frozenset[Cell] = frozenset()
        self._subject: Cell | None = None
        self._ranges: dict[str, float] = {}
        self.sheets: list[Sheet] = []
        """One for each table that was drawn last, in turn."""
        self._spare_sheets: list[Sheet] = []
        self._arrival = QVariantAnimation(self)
        self._arrival.setStartValue(0.0)
        self._arrival.setEndValue(1.0)
        self._arrival.setDuration(ARRIVAL_MS)
        self._arrival.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._arrival.valueChanged.connect(self.redraw)
        self._set_scene()
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setBackgroundBrush(Qt.BrushStyle.NoBrush)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setAutoFillBackground(False)
        self.setMinimumSize(80, 36)

    def draw(self, canvas: Canvas, picture: Picture) -> None:
        raise NotImplementedError

    def wanted_height(self) -> float:
        """How tall this picture would like to be, in a narrow column."""
        return scaled(240)

    @property
    def dragging(self) -> bool:
        return False

    def show_picture(self, picture: Picture) -> None:
        if picture is self.picture:
            return
        if _outline(picture) != _outline(self.picture):
            self._ranges.clear()
            self.setAccessibleName(picture.title or ", ".join(s.label for s in picture.of))
        if look.motion and not self.picture.of:
            self._arrival.start()
        is_still = not (self._lit or self._subject) and picture.looks_like(self.picture)
        self.picture, self._canvas = picture, None
        self._lit, self._subject = frozenset(), None
        if not is_still:
            self.redraw()

    def light(self, cells: Iterable[Cell], subject: Cell | None = None) -> None:
        """Light these numbers wherever they appear, and ring the one that they go to make."""
        marks = frozenset(map(origin, cells)), subject and origin(subject)
        if marks != (self._lit, self._subject):
            self._lit, self._subject = marks
            self.redraw()

    def settle(self) -> None:
        """Skip to the end of any motion."""
        if self._arrival.state() == QVariantAnimation.State.Running:
            self._arrival.stop()
            self.redraw()

    def redraw(self) -> None:
        self._canvas = None
        self.viewport().update()

    def steady(self, name: str, needed: float) -> float:
        """A round range that holds `needed`, and changes as seldom as it can."""
        kept = self._ranges.get(name)
        if kept and (self.dragging or (needed <= kept and (self.held or needed > kept / 3))):
            return kept
        self._ranges[name] = round_up(needed * (1.4 if self.held else 1))
        return self._ranges[name]

    def ever(self, name: str, now: bool) -> bool:
        """Whether something has been so at any time, for a layout that must not flip to and fro."""
        self._ranges[name] = max(self._ranges.get(name, 0), now)
        return bool(self._ranges[name])

    def next_sheet(self) -> Sheet:
        self.sheets.append(self._spare_sheets.pop(0) if self._spare_sheets else Sheet())
        return self.sheets[-1]

    @property
    def canvas(self) -> Canvas:
        """The layout as it is on screen, or as it is about to be."""
        if self._canvas is None:
            scrap = QImage(1, 1, QImage.Format.Format_RGB32)
            with QPainter(scrap) as painter:
                self._canvas = self._drawn(painter)
        return self._canvas

    def spot_at(self, point: QPointF) -> Spot | None:
        under = [spot for spot in self.canvas.spots if spot.rect.contains(point)]
        if under:
            return min(under, key=lambda spot: (not spot.knob, span(spot.rect.center() - point)))
        fields = (field for field in self.canvas.fields if field.rect.contains(point))
        return next((field.spot_at(point) for field in fields), None)

    def spot_of(self, place: Place | None) -> Spot | None:
        shown = place.shown(self.picture) if place else None
        if place is None or shown is None:
            return None
        found = self._spots_of(shown, place.index)
        return next((spot for spot in found if spot.knob == place.knob), None)

    def find_grip(self, name: str, position: int) -> QPoint | None:
        """Where to take hold of one cell of a handle."""
        for shown in (*self.picture.of, *self.picture.extras.values()):
            if shown.handle and shown.handle.name == name and position < shown.node.value.size:
                own = self._spots_of(shown, cell_at(shown.node, position).index)
                for spot in (*self.canvas.spots, *own):
                    if spot.shown is shown and position in spot.moved:
                        return spot.rect.center().toPoint()
        return None

    def find_number(self, cell: Cell) -> QPoint | None:
        """Where a number, or else a copy of it, can be clicked."""
        wanted = origin(cell)
        found = [spot for spot in self._numbers({cell, wanted}) if origin(spot.cell) == wanted]
        found.sort(key=lambda spot: spot.cell != cell)
        return found[0].rect.center().toPoint() if found else None

    def paint_on(self, painter: QPainter) -> None:
        painter.fillRect(self.viewport().rect(), look.colour("card"))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._canvas = canvas = self._drawn(painter)
        self._draw_lights(canvas)
        if self.hasFocus() and (chosen := self.spot_of(self.chosen)):
            ring = _at_least(chosen.rect).adjusted(-2, -2, 2, 2)
            canvas.box(ring, None, look.colour("text"), 99 if chosen.knob else 7, 2)
        pointed = self.spot_of(self.hovered or (self.chosen if self.hasFocus() else None))
        if pointed and pointed.knob:
            canvas.dot(pointed.rect.center(), pointed.rect.width() / 2, look.colour("text", 0.14))
        elif pointed and (pointed not in canvas.spots or pointed.rect.width() < 12):
            self._draw_read_out(canvas, pointed)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._canvas = None

    def _set_scene(self) -> None:
        """A scene in pixels, which never changes again. After each change Qt paints the window
        at once, ready or not, and so a new screen would be painted twice."""
        self.setCentralItem(None)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setResizeAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
        self.resetTransform()
        self.setSceneRect(0, 0, 1, 1)
        self._item = _Item()
        self.addItem(self._item)
        QCoreApplication.sendPostedEvents(self.scene(), QEvent.Type.MetaCall)

    def _drawn(self, painter: QPainter) -> Canvas:
        moving = self._arrival.state() == QVariantAnimation.State.Running
        arrival = self._arrival.currentValue() if moving else 1.0
        area = QRectF(4, 3, max(self.width() - 8, 72), max(self.height() - 6, 30))
        canvas = Canvas(painter, no_taller_than(area, self.tallest), arrival, self._is_marked)
        self._spare_sheets, self.sheets = self.sheets, []
        if self.picture.of and all(shown.node.value.size for shown in self.picture.of):
            self.draw(canvas, self.picture)
        self._spare_sheets = []
        del canvas.is_marked  # The canvas is kept, and must not keep the view alive in turn.
        return canvas

    def _is_marked(self, shown: Shown, index: Index) -> bool:
        for place in (self.hovered, self.chosen):
            if place and place.index == index and place.shown(self.picture) is shown:
                return True
        if not self._lit and self._subject is None:
            return False
        source = origin(Cell(shown.node, index))
        return source in self._lit or source == self._subject

    def _spots_of(self, shown: Shown, index: Index) -> Iterator[Spot]:
        yield from (s for s in self.canvas.spots if s.shown is shown and s.index == index)
        for field in self.canvas.fields:
            if field.shown is shown and (spot := field.spot_of(index)):
                yield spot

    def _numbers(self, cells: Iterable[Cell]) -> Iterator[Spot]:
        """Every written number, and the spots in fields that might be one of these cells."""
        yield from (spot for spot in self.canvas.spots if not spot.knob)
        for cell in cells:
            for field in self.canvas.fields:
                if field.shown.node.shape == cell.node.shape and (s := field.spot_of(cell.index)):
                    yield s

    def _draw_lights(self, canvas: Canvas) -> None:
        marked = self._lit | {self._subject} if self._subject else self._lit
        for spot in self._numbers(marked) if marked else ():
            source = origin(spot.cell)
            if source == self._subject:
                canvas.box(_at_least(spot.rect), None, look.colour("accent"), width=2.5)
            elif source in self._lit and spot.rect.height() < scaled(20):
                # In a line of small numbers, outlines would run into each other.
                rect = _at_least(spot.rect).adjusted(1, 0, -1, 0)
                canvas.box(rect, look.colour("accent", 0.25), None, 3)
                canvas.rule(rect.x(), rect.bottom() - 1, rect.width(), 2, look.colour("accent"))
            elif source in self._lit:
                glow = look.colour("accent", 0.1)
                canvas.box(_at_least(spot.rect), glow, look.colour("accent"), width=1.5)

    def _draw_read_out(self, canvas: Canvas, spot: Spot) -> None:
        text = f"{cell_label(spot.shown, spot.index)}:  {written(spot.shown, spot.index)}"
        area, at = canvas.area, spot.rect.center()
        width, height = min(text_width(text, 13, True) + 20, area.width()), scaled(26)
        left = max(area.left(), min(at.x() - width / 2, area.right() - width))
        above = at.y() - height - 14
        rect = QRectF(left, above if above > 0 else at.y() + 14, width, height)
        rect.moveBottom(min(rect.bottom(), area.bottom()))
        canvas.box(_at_least(spot.rect), None, look.colour("text"), 2)
        canvas.box(rect, look.colour("well"), look.colour("accent"), width=1)
        canvas.text(rect, text, look.colour("text"), 13, True, CENTRE)


def _outline(picture: Picture) -> list[object]:
    return [picture.title, *((shown.label, shown.node.shape) for shown in picture.of)]


def _at_least(rect: QRectF) -> QRectF:
    return rect.united(around(rect.center(), 3))
