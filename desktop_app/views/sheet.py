"""The written cells of a table, kept as a picture in which only those that change are redone."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QPixmap

from desktop_app.theme import look
from desktop_app.views.canvas import CENTRE, Canvas, scaled, text_width
from desktop_app.views.heat import fill_and_ink
from desktop_app.widgets.basics import smooth_painter

Face = tuple[str, int, bool, bool]
"""A cell's text and colour, whether its number is known, and whether it can be dragged."""


class Style(NamedTuple):
    """What all the cells of a table have in common."""

    cells: list[QRectF]
    size: int
    role: str
    veiled: bool


class Sheet:
    def __init__(self) -> None:
        self._picture = QPixmap()
        self._bounds = QRect()
        self._made_for: object = None
        self._faces: list[Face | None] = []

    def draw(self, canvas: Canvas, style: Style, faces: list[Face], sharpness: float) -> None:
        """`sharpness` is the screen's pixels to one of the canvas's."""
        if (wanted := (style, sharpness, look.palette, look.text_scale)) != self._made_for:
            self._made_for, self._faces = wanted, [None] * len(faces)
            self._start(style.cells, sharpness)
        if faces != self._faces:
            changed = [n for n, face in enumerate(faces) if face != self._faces[n]]
            # At 125%, or with no room for their text, neighbours share pixels.
            is_apart = sharpness % 1 == 0 and style.cells[0].height() >= scaled(style.size)
            is_patch = is_apart and len(changed) < len(faces) * 0.8
            self._redo(style, faces, changed if is_patch else None)
        canvas.painter.drawPixmap(self._bounds.topLeft(), self._picture)

    def _redo(self, style: Style, faces: list[Face], only: list[int] | None) -> None:
        self._faces, card = list(faces), look.colour("card")
        with smooth_painter(self._picture) as painter:
            painter.translate(-self._bounds.topLeft())
            canvas = Canvas(painter, QRectF(self._bounds))
            for rect in [style.cells[n] for n in only] if only else [canvas.area]:
                painter.fillRect(rect.adjusted(-1, -1, 1, 1), card)
            for n in only or range(len(faces)):
                _draw_cell(canvas, style.cells[n], style, faces[n])

    def _start(self, cells: list[QRectF], sharpness: float) -> None:
        self._bounds = cells[0].united(cells[-1]).toRect().adjusted(-1, -1, 1, 1)
        self._picture = QPixmap(self._bounds.size() * sharpness)
        self._picture.setDevicePixelRatio(sharpness)


def _draw_cell(canvas: Canvas, rect: QRectF, style: Style, face: Face) -> None:
    (text, colour, known, free), is_weight = face, style.role == "weight"
    (fill, ink), is_open = fill_and_ink(colour), style.veiled or free
    edge = look.colour(style.role, 0.9 if is_open else 0.5) if is_open or is_weight else None
    # Weights are square-cornered and framed, like parts of a machine.
    canvas.box(rect, fill, edge, 0 if is_weight else 7, 1, style.veiled)
    ink = ink if known else look.colour("muted")
    canvas.text(rect, text, ink, style.size, True, CENTRE)
    if free and rect.width() - text_width(text, style.size, True) > 20:
        canvas.spinner(QPointF(rect.right() - 7, rect.center().y()), ink)
