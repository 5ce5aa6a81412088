"""Numbers as colours: blue above zero, orange below, and the card's own colour near it."""

from array import array
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from core.ops.node import Array
from desktop_app.theme import Palette, look
from desktop_app.views.canvas import Canvas

_SHADES = 127


def shades(values: Array, reach: float) -> Array:
    """Each value's place in a `ramp`, in the same shape. Unknown and masked cells read as zero."""
    with np.errstate(all="ignore"):
        scaled = np.array(values * np.float32(_SHADES / reach), np.float32, copy=None, ndmin=1)
    scaled[~np.isfinite(scaled)] = 0
    scaled.clip(-_SHADES, _SHADES, out=scaled)
    return (scaled + (_SHADES + 0.5)).astype(np.uint8).reshape(np.shape(values))


def ramp(positive: str = "positive", strength: float = 1.0) -> list[int]:
    """The colours of all the shades, from the most negative up."""
    return _ramp(positive, strength, look.palette)


@lru_cache(maxsize=32)
def _ramp(positive: str, strength: float, _palette: Palette) -> list[int]:
    middle, low, high = (_channels(look.colour(name)) for name in ("well", "negative", positive))
    signed = np.linspace(-1, 1, 2 * _SHADES + 1)[:, None]
    mixed = middle + (np.where(signed < 0, low, high) - middle) * np.abs(signed) ** 0.8 * strength
    return list((mixed.astype(np.int64) @ (1 << 16, 1 << 8, 1) | 0xFF000000).tolist())


def draw_heat(
    canvas: Canvas, rect: QRectF, table: Array, colours: list[int], smooth: bool = False
) -> None:
    """Fill a rectangle with a table of shades, (rows, columns)."""
    canvas.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
    canvas.painter.drawImage(rect.toRect(), _image(table, colours))


def _image(table: Array, colours: list[int]) -> QImage:
    """One pixel for each shade of a table, (rows, columns)."""
    rows, columns = table.shape
    if table.size < len(colours):
        pixels = array("I", [colours[shade] for shade in table.ravel().tolist()]).tobytes()
        return QImage(pixels, columns, rows, 4 * columns, QImage.Format.Format_RGB32).copy()
    pixels = table.astype(np.uint8, copy=False).tobytes()
    image = QImage(pixels, columns, rows, columns, QImage.Format.Format_Indexed8)
    image.setColorTable(colours)
    return image.convertToFormat(QImage.Format.Format_RGB32)


def ink_on(fill: QColor) -> QColor:
    """Black or white, whichever reads better on this colour."""
    return fill_and_ink(fill.rgb())[1]


@lru_cache(maxsize=1024)
def fill_and_ink(rgb: int) -> tuple[QColor, QColor]:
    fill = QColor(rgb)
    red, green, blue = fill.redF(), fill.greenF(), fill.blueF()
    brightness = 0.2126 * red**2.2 + 0.7152 * green**2.2 + 0.0722 * blue**2.2
    return fill, QColor("#0d1120" if brightness > 0.2 else "#ffffff")


def _channels(colour: QColor) -> Array:
    return np.array([colour.red(), colour.green(), colour.blue()], dtype=np.float64)
