"""Level text in which the first use of each glossary word can be asked about."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QTextCharFormat, QTextCursor, QTextDocument

from core.level.glossary import Term, first_uses
from desktop_app.theme import look
from desktop_app.widgets.rich_text import RichText


class LinkedText(RichText):
    """Marks any of `terms`, except those that the text `above` it has marked already."""

    asked = Signal(Term)

    def __init__(
        self, pixels: int, colour: str, terms: Sequence[Term], above: LinkedText | None = None
    ) -> None:
        super().__init__(pixels, colour)
        self._terms, self._above = terms, above
        self._marked_in: QTextDocument | None = None
        self.marked: list[Term] = []
        self.tip = ""
        self.setMouseTracking(True)

    def set_markdown(self, text: str, roles: Mapping[str, str] = {}) -> None:
        super().set_markdown(text, roles)
        self._document()
        names = ", ".join(term.name for term in self.marked)
        self.setAccessibleDescription(names and self.tr("In the glossary: {0}").format(names))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        term = self._term_under(event)
        self.setCursor(Qt.CursorShape.PointingHandCursor if term else Qt.CursorShape.ArrowCursor)
        self.setToolTip(self.tip if term else "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if term := self._term_under(event):
            self.asked.emit(term)

    def _term_under(self, event: QMouseEvent) -> Term | None:
        name = self._document(self.width()).documentLayout().anchorAt(event.position())
        return next((term for term in self.marked if term.name == name), None)

    def _document(self, width: int | None = None) -> QTextDocument:
        document = super()._document(width)
        if document is not self._marked_in:
            self._marked_in = document
            self._mark(document)
        return document

    def _mark(self, document: QTextDocument) -> None:
        text, taken = document.toPlainText(), self._above.marked if self._above else []
        uses = [use for use in first_uses(text, self._terms) if use.term not in taken]
        self.marked = [use.term for use in uses]
        for use in uses:
            style = QTextCharFormat()
            style.setAnchor(True)
            style.setAnchorHref(use.term.name)
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
            style.setUnderlineColor(look.colour("accent"))
            cursor = QTextCursor(document)
            cursor.setPosition(_qt_length(text[: use.start]))
            cursor.setPosition(_qt_length(text[: use.end]), QTextCursor.MoveMode.KeepAnchor)
            cursor.mergeCharFormat(style)


def _qt_length(text: str) -> int:
    """Qt counts an emoji as two characters."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
