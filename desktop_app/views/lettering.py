"""Measures and sets single lines of text. Both take longer than painting, so both are kept."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF, QGlyphRun, QTextLayout

from desktop_app.theme import look

_VISIBLE = str.maketrans({"\n": "↵", "\t": "⇥", "\r": "↵"})
_NO_LIMIT = 10_000


class Lettering(NamedTuple):
    runs: list[QGlyphRun]
    """One for each font that the letters come from."""
    ascent: float
    width: float


@lru_cache(maxsize=2048)
def lettering(text: str, size: int, bold: bool, scale: float, room: int = _NO_LIMIT) -> Lettering:
    """`scale` is that of the `look`. It is passed so that what is kept cannot outlive it."""
    text, width = fitted(text, size, bold, scale, room)
    layout = QTextLayout(text, look.font(size, bold))
    layout.setCacheEnabled(True)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    return Lettering(layout.glyphRuns(), line.ascent(), width)


@lru_cache(maxsize=8192)
def fitted(
    text: str, size: int, bold: bool, scale: float, room: int = _NO_LIMIT
) -> tuple[str, float]:
    """The text as it is shown, shortened if it must be, and its width."""
    metrics = _metrics(size, bold, scale)
    text = text.translate(_VISIBLE)
    text = text.replace(" ", "␣") if text.isspace() and len(text) < 4 else text
    if (width := metrics.horizontalAdvance(text)) <= room + 1:
        return text, width
    text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
    return text, metrics.horizontalAdvance(text)


@lru_cache(maxsize=128)
def _metrics(size: int, bold: bool, _scale: float) -> QFontMetricsF:
    return QFontMetricsF(look.font(size, bold))
