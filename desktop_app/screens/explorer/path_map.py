"""The whole path at a glance: each stage's result in miniature, and the wires that feed it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise, starmap

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainterPath, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from core.model.toy import RESIDUALS, Toy
from desktop_app.screens.explorer.map_layout import MapLayout, Tile
from desktop_app.screens.explorer.stages import Stage
from desktop_app.theme import look
from desktop_app.views.canvas import CENTRE, Canvas, scaled, size_to_fit
from desktop_app.views.heat import draw_heat, ramp, shades
from desktop_app.views.series import largest
from desktop_app.widgets.basics import smooth_painter

_STRIDES = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Home: -99, Qt.Key.Key_End: 99}
_ROW_STRIDES = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class PathMap(QWidget):
    stage_chosen = Signal(int)
    row_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._toy, self._at, self._row = Toy(), 0, 0
        self._before: Toy | None = None
        self._stages: list[Stage] = []
        self._open_block = 0
        self._backdrop = QPixmap()
        self._backdrop_for: object = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(self.tr("The path. Left and right: stage. Up and down: token."))
        self.setFixedHeight(round(80 + scaled(46)))

    def show_path(
        self, toy: Toy, before: Toy | None, stages: list[Stage], at: int, row: int
    ) -> None:
        self._toy, self._before, self._stages, self._at, self._row = toy, before, stages, at, row
        block = stages[at].block
        self._open_block = min(self._open_block if block is None else block, toy.blocks - 1)
        self.setAccessibleDescription(f"{stages[at].title}. {stages[at].sentence}")
        self.update()

    def create_layout(self) -> MapLayout:
        return MapLayout(self._toy, self._stages, self._open_block, QSizeF(self.size()))

    def tiles(self) -> dict[int, QRectF]:
        """The bounds of each visible stage, by its index in the path."""
        return {index: tile.bounds for index, tile in self.create_layout().tiles.items()}

    def mousePressEvent(self, event: QMouseEvent) -> None:
        tiles, at = self.create_layout().tiles, event.position()
        if at.x() < tiles[0].bounds.left():
            grid = tiles[0].grid
            self.row_chosen.emit(int((at.y() - grid.y()) / grid.height() * len(self._toy.words)))
        distances = {
            index: abs(tile.bounds.center().y() - at.y())
            for index, tile in tiles.items()
            if tile.bounds.left() <= at.x() < tile.bounds.right()
        }
        if distances:
            self.stage_chosen.emit(min(distances, key=distances.__getitem__))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _STRIDES:
            self.stage_chosen.emit(self._at + _STRIDES[key])
        elif key in _ROW_STRIDES:
            self.row_chosen.emit(self._row + _ROW_STRIDES[key])
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        toy, sharpness = self._toy, self.devicePixelRatioF()
        wanted: tuple[object, ...] = (toy.words, toy.off, toy.blocks, self._at, self._row)
        wanted += (self._open_block, self.size(), sharpness, self.hasFocus(), replace(look))
        layout = self.create_layout()
        if wanted != self._backdrop_for:
            self._backdrop_for, self._backdrop = wanted, self._draw_backdrop(layout, sharpness)
        with smooth_painter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            canvas, ramps = Canvas(painter, QRectF(self.rect())), [ramp("positive"), ramp("share")]
            for position, tile in layout.tiles.items():
                self._draw_result(canvas, self._stages[position], tile.grid, ramps)

    def _draw_backdrop(self, layout: MapLayout, sharpness: float) -> QPixmap:
        """All that stays as it is while a weight is dragged."""
        backdrop = QPixmap(self.size() * sharpness)
        backdrop.setDevicePixelRatio(sharpness)
        backdrop.fill(Qt.GlobalColor.transparent)
        with smooth_painter(backdrop) as painter:
            canvas = Canvas(painter, QRectF(self.rect()).adjusted(1, 1, -1, -1))
            edge = look.colour("muted" if self.hasFocus() else "line")
            canvas.box(canvas.area, look.colour("card"), edge, 14, 1)
            selected = layout.tiles[self._at].bounds
            canvas.box(selected, look.colour("accent", 0.12), look.colour("accent"), 8, 2)
            self._draw_words(canvas, layout)
            self._draw_sections(canvas, layout)
            self._draw_wires(canvas, layout)
            for position, tile in layout.tiles.items():
                stage = self._stages[position]
                self._draw_title(canvas, stage, tile, layout.is_folded(stage))
            for start, end in self._residuals(layout):
                self._draw_residual(canvas, start, end)
        return backdrop

    def _draw_words(self, canvas: Canvas, layout: MapLayout) -> None:
        size = 12 if len(self._toy.words) < 5 else 10
        for row, word in enumerate(self._toy.words):
            y, is_followed = layout.get_row_y(0, row), row == self._row
            room = QRectF(9, y - 8, scaled(32), 16)
            canvas.text(room, word, look.colour("query" if is_followed else "muted"), size, True)
            wire = QLineF(room.right() - 6, y, layout.tiles[0].input_x, y)
            _draw_wire_segments(canvas, [wire], is_followed)

    def _section(self, layout: MapLayout, position: int) -> str:
        stage = self._stages[position]
        if stage.block is None:
            return self.tr("EMBED") if position < 2 else self.tr("PREDICT")
        if layout.is_folded(stage):
            return ""
        middle = [other.result for other in self._stages].index(f"blocks.{stage.block}.resid_mid")
        if position <= middle:
            return self.tr("BLOCK {0} · ATTENTION").format(stage.block + 1)
        return self.tr("BLOCK {0} · FEED-FORWARD").format(stage.block + 1)

    def _draw_sections(self, canvas: Canvas, layout: MapLayout) -> None:
        for name, group in groupby(layout.tiles, lambda index: self._section(layout, index)):
            first, *_, last = [layout.tiles[position].bounds for position in group] * 2
            room = QRectF(first.left() + 4, 4, last.right() - first.left() - 8, scaled(15))
            canvas.text(room, name, look.colour("muted"), 11, True, CENTRE)
            canvas.rule(room.x(), room.bottom() + 1, room.width(), 1, look.colour("line"))

    def _draw_result(
        self, canvas: Canvas, stage: Stage, grid: QRectF, ramps: list[list[int]]
    ) -> None:
        node = self._toy.trace[stage.result]
        is_share = node.role == "share"
        reach = 1 if is_share else largest(node.value) or 1
        draw_heat(canvas, grid, shades(node.value, reach), ramps[is_share])
        self._draw_row_marks(canvas, stage, grid)

    def _draw_title(self, canvas: Canvas, stage: Stage, tile: Tile, folded: bool) -> None:
        node, room = self._toy.trace[stage.result], tile.title
        off = stage.result in self._toy.off and not folded
        title = self.tr("Block {0}").format((stage.block or 0) + 1) if folded else stage.title
        colour = look.colour("bad" if off else node.role if node.role != "activation" else "text")
        taken = canvas.text(
            room, title, colour, size_to_fit(title, 12, room.width() - 4), True, CENTRE
        )
        if off:
            canvas.rule(taken.x() - 2, taken.center().y(), taken.width() + 4, 2, colour)

    def _draw_wires(self, canvas: Canvas, layout: MapLayout) -> None:
        segments: dict[bool, list[QLineF]] = {False: [], True: []}
        for wire in layout.list_wires():
            points = layout.route_wire(wire)
            segments[wire.target_row == self._row] += starmap(QLineF, pairwise(points))
        for is_followed, lines in segments.items():
            _draw_wire_segments(canvas, lines, is_followed)

    def _draw_row_marks(self, canvas: Canvas, stage: Stage, grid: QRectF) -> None:
        """After a change, rows that differ get a dot, and those that stayed the same fade."""
        high = grid.height() / len(self._toy.words)
        changes = self._toy.changed_rows(self._before, stage.result) if self._before else []
        for row, changed in enumerate(changes):
            band = QRectF(grid.x() - 1, grid.y() + row * high, grid.width() + 2, high)
            if changed:
                at = QPointF(grid.right(), band.center().y())
                canvas.dot(at, 4.2, look.colour("accent"), look.colour("card"))
            else:
                canvas.box(band, look.colour("card", 0.7), None, 0)

    def _residuals(self, layout: MapLayout) -> Iterator[tuple[QRectF, QRectF]]:
        """The stream goes round each part, from the tile before its norm to its addition."""
        start = layout.tiles[1]
        for position, tile in layout.tiles.items():
            stage = self._stages[position]
            if stage.result in RESIDUALS:
                if not layout.is_folded(stage) and stage.result not in self._toy.off:
                    yield start.grid, tile.grid
                start = tile

    def _draw_residual(self, canvas: Canvas, start: QRectF, end: QRectF) -> None:
        left, right, y = start.center().x() + 5, end.center().x() - 5, start.top() - 7
        path = QPainterPath(QPointF(left, start.top()))
        path.quadTo(left, y, left + 7, y)
        path.lineTo(right - 7, y)
        path.quadTo(right, y, right, end.top())
        canvas.path(path, look.colour("good", 0.8), 1.5)


def _draw_wire_segments(canvas: Canvas, segments: list[QLineF], is_followed: bool) -> None:
    colour = look.colour("query") if is_followed else look.colour("muted", 0.55)
    canvas.lines(segments, colour, 1.8 if is_followed else 1)
