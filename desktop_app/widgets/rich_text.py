"""Level text on screen."""

import math
from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QTextDocument
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from core.level.illustrations import Illustrations, no_illustrations
from desktop_app.theme import look
from desktop_app.widgets.markdown import markdown_html, markdown_words, text_document

_WIDEST_HINT = 480
# A widget with this property, an `Illustrations`, supplies the pictures of every text inside it.
PICTURES = "pictures"


class RichText(QLabel):
    """Wrapping Markdown with $LaTeX$, as tall as it needs to be.

    It is a label so that screen readers are given its words, but it does its own drawing.
    """

    def __init__(
        self, pixels: int = 15, colour: str = "text", parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)
        self._pixels, self._colour = pixels, colour
        self._markdown = ""
        self._roles: Mapping[str, str] = {}
        self._built: tuple[object, QTextDocument] | None = None
        self._sizes: dict[int, QSize] = {}
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.setWordWrap(True)

    def set_markdown(self, text: str, roles: Mapping[str, str] = {}) -> None:
        """`roles` maps a lower-case word to the palette colour that it has in bold."""
        self._markdown, self._roles, self._built = text, dict(roles), None
        self.setText(markdown_words(text))
        self.updateGeometry()
        self.update()

    def plain_text(self) -> str:
        return self.text()

    def heightForWidth(self, width: int) -> int:
        return self._size_within(width).height() if self._markdown else 0

    def sizeHint(self) -> QSize:
        width = self._size_within(_WIDEST_HINT).width() + 1
        return QSize(width, self.heightForWidth(width))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.heightForWidth(_WIDEST_HINT * 4))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            self._document(self.width()).drawContents(painter, event.rect())

    def _size_within(self, width: int) -> QSize:
        """Layouts ask about the same few widths in turn, again and again."""
        self._document()
        if width not in self._sizes:
            document = self._document(width)
            sides = document.idealWidth(), document.size().height()
            self._sizes[width] = QSize(*map(math.ceil, sides))
        return self._sizes[width]

    def _document(self, width: int | None = None) -> QTextDocument:
        """Laid out at any `width`, and built again if the look or the screen has changed."""
        sharpness = self.devicePixelRatioF()
        pictures = _pictures_for(self) if "![" in self._markdown else no_illustrations
        state = look.palette, look.text_scale, sharpness, pictures
        if self._built is None or self._built[0] != state:
            html = markdown_html(
                self._markdown,
                self._roles,
                pixels=self._pixels,
                colour=self._colour,
                sharpness=sharpness,
                pictures=pictures,
            )
            self._built = state, text_document(html, look.font(self._pixels))
            self._sizes.clear()
        document = self._built[1]
        if width is not None and document.textWidth() != width:
            document.setTextWidth(width)
        return document


def _pictures_for(widget: QWidget | None) -> Illustrations:
    while widget and not widget.property(PICTURES):
        widget = widget.parentWidget()
    pictures: Illustrations = widget.property(PICTURES) if widget else no_illustrations
    return pictures
