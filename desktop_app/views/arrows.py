"""Vectors as arrows: where each one starts, and its numbers written as a list."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from core.level.picture import Shown
from core.ops.node import Array
from desktop_app.notation import notation
from desktop_app.theme import look
from desktop_app.views.canvas import Canvas, scaled, text_width
from desktop_app.views.series import Row


@dataclass(frozen=True)
class Arrow:
    row: Row
    tail: Array | None = None
    """None is the origin."""
    link: tuple[int, int] | None = None
    """Its position in a chain, and the chain's length."""
    faint: bool = False
    share: tuple[Shown, tuple[int, ...]] | None = None
    """The share that it was scaled by, which is written in place of its numbers."""

    @cached_property
    def tip(self) -> Array:
        if self.tail is None:
            return self.row.values
        with np.errstate(all="ignore"):
            return np.asarray(self.tail + self.row.values)

    @property
    def known(self) -> bool:
        return not any(map(math.isnan, self.tip.tolist()))


def chained(rows: list[Row]) -> list[Arrow]:
    """Each arrow starts where the one before it ends."""
    arrows: list[Arrow] = []
    for position, row in enumerate(rows):
        tail = arrows[-1].tip if arrows else None
        arrows.append(Arrow(row, tail, (position, len(rows))))
    return arrows


def from_origin(rows: list[Row], faint: bool = False) -> list[Arrow]:
    return [Arrow(row, faint=faint) for row in rows]


def list_width(row: Row) -> float:
    return _listed(row.texts, notation().separator, look.text_scale)[1]


def write_list(canvas: Canvas, row: Row, corner: QPointF) -> None:
    whole, width, numbers = _listed(row.texts, notation().separator, look.text_scale)
    x, y, line = corner.x(), corner.y(), scaled(17)
    canvas.text(QRectF(x, y, width, line), whole, look.colour("muted"), 13)
    for feature, (left, wide) in enumerate(numbers):
        canvas.note(QRectF(x + left - 3, y, wide + 6, line), row.shown, row.index(feature))


@lru_cache(maxsize=256)
def _listed(
    texts: tuple[str, ...], separator: str, _scale: float
) -> tuple[str, float, list[tuple[float, float]]]:
    """The list's text and width, and the left edge and width of each number in it."""
    whole, left, numbers = f"[{separator.join(texts)}]", text_width("[", 13), []
    for text in texts:
        numbers.append((left, text_width(text, 13)))
        left += numbers[-1][1] + text_width(separator, 13)
    return whole, text_width(whole, 13), numbers
