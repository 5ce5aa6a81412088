"""Lays worksheets and their key out as a PDF."""

from collections.abc import Generator, Iterator, Sequence
from functools import partial
from string import ascii_uppercase

from PySide6.QtCore import QCoreApplication, QLocale, QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
    QTextOption,
)

from core.classroom.sheet_html import (
    CONTENT_WIDTH,
    SEMIBOLD,
    Markdown,
    answer_grid,
    format_question_body,
    grid,
    note_html,
    plain,
)
from core.classroom.worksheet import Question, Sheet
from core.play.choose import ChooseRule
from core.play.enter import EnterRule
from core.play.rank import RankRule
from desktop_app.theme import LIGHT, Look
from desktop_app.widgets.files import Pdf
from desktop_app.widgets.markdown import disable_contextual_alternates, markdown_html

_LOOK = Look(LIGHT)
_PIXELS, _KEY_PIXELS = 14, 11
_BOX = '<span style="font-size: 22px">' + "&nbsp;" * 12 + "</span>"
_ROOM_TO_WORK, _GAP = 80, 14
_LETTER_COUNTRIES = (QLocale.Country.UnitedStates, QLocale.Country.Canada, QLocale.Country.Mexico)

Pupil = tuple[str, Sequence[Sheet]]
"""A name, which may be empty, and a sheet for each level."""


def worksheets_pdf(pupils: Sequence[Pupil]) -> Generator[float, None, bytes]:
    """Each pupil's pages and then the key. Yields the share done, from a half up."""
    pdf = Pdf(pupils[0][1][0].title)
    writer = pdf.writer
    is_letter = QLocale.system().territory() in _LETTER_COUNTRIES
    writer.setPageSize(QPageSize.PageSizeId.Letter if is_letter else QPageSize.PageSizeId.A4)
    writer.setPageMargins(QMarginsF(18, 16, 18, 12), QPageLayout.Unit.Millimeter)
    writer.setResolution(96)
    with QPainter(writer) as painter:
        pages = _Pages(writer, painter)
        for number, (name, sheets) in enumerate(pupils, 1):
            pages.start(_who(number, name))
            for html, room in _handout(name, sheets):
                pages.add(html, _PIXELS, room)
            yield 0.5 + number / len(pupils) / 4
        pages.start(_tr("Key, for the teacher"))
        pages.add(f"<h1>{_tr('Key')}</h1>", _KEY_PIXELS, _GAP)
        for number, (name, sheets) in enumerate(pupils, 1):
            for html in _key(_who(number, name), sheets):
                pages.add(html, _KEY_PIXELS, _GAP)
            yield 0.75 + number / len(pupils) / 4
    return pdf.content()


def _who(number: int, name: str) -> str:
    return _tr("Sheet {0}").format(number) + (f" · {name}" if name else "")


def _handout(name: str, sheets: Sequence[Sheet]) -> Iterator[tuple[str, int]]:
    """Blocks that each stay on one page if they can, and the room to leave under each."""
    yield f"<p>{_tr('Name:')} <b>{plain(name) or '_' * 40}</b></p>", _GAP
    for sheet in sheets:
        markdown = partial(_markdown, sheet, _PIXELS)
        opening = f"<h2>{plain(sheet.title)}</h2>{markdown(sheet.intro)}"
        for number, question in enumerate(sheet.questions, 1):
            body = format_question_body(question, markdown) + _blanks(question, markdown)
            room = _ROOM_TO_WORK if isinstance(question.rule, EnterRule) else 2 * _GAP
            yield opening + _numbered(number, body), room
            opening = ""


def _blanks(question: Question, markdown: Markdown) -> str:
    rule = question.rule
    if isinstance(rule, EnterRule):
        boxes = answer_grid(rule, [_BOX] * len(rule.key.asked), CONTENT_WIDTH)
        return _advice(rule.instruction) + boxes
    if isinstance(rule, ChooseRule):
        advice = _tr("Tick all that are right.") if rule.task.several else _tr("Tick one.")
        pairs = zip(ascii_uppercase, map(markdown, question.options), strict=False)
        rows = "".join(
            f"<tr><td>☐&nbsp;{letter}</td><td>{text}</td></tr>" for letter, text in pairs
        )
        return f'{_advice(advice)}<table cellpadding="3">{rows}</table>'
    assert isinstance(rule, RankRule)
    items = [rule.items[item] for item in rule.start()]
    return _advice(_tr("Number them in order, from 1.")) + grid(items, (), [[_BOX]] * len(items))


def _key(who: str, sheets: Sequence[Sheet]) -> Iterator[str]:
    for sheet in sheets:
        variant = _tr("variant {0}").format(sheet.variant)
        opening = f"<h3>{plain(who)} · {plain(sheet.title)} · {variant}</h3>"
        for number, question in enumerate(sheet.questions, 1):
            worked = note_html(question.rule.worked(), partial(_markdown, sheet, _KEY_PIXELS))
            yield opening + _numbered(number, worked)
            opening = ""


def _numbered(number: int, body: str) -> str:
    cells = f'<td width="26"><b>{number}.</b></td><td>{body}</td>'
    return f'<table width="100%" style="margin-top: 8px"><tr>{cells}</tr></table>'


def _advice(text: str) -> str:
    return f'<p style="margin: 10px 0 4px 0"><i>{plain(text)}</i></p>'


def _markdown(sheet: Sheet, pixels: int, text: str) -> str:
    return markdown_html(text, pixels=pixels, look=_LOOK, pictures=sheet.pictures) if text else ""


def _tr(text: str) -> str:
    return QCoreApplication.translate("Worksheet", text)


class _Pages:
    """Places blocks of HTML one under another, and names each page at its foot."""

    def __init__(self, writer: QPdfWriter, painter: QPainter) -> None:
        self._writer, self._painter = writer, painter
        self._size = QSizeF(writer.width(), writer.height() - 24)
        self._footer, self._top = "", 0.0

    def start(self, footer: str) -> None:
        if self._footer:
            self._writer.newPage()
        self._footer, self._top = footer, 0
        self._painter.setFont(_LOOK.font(10))
        self._painter.setPen(_LOOK.colour("muted"))
        self._painter.drawText(QPointF(0, self._writer.height() - 4), footer)

    def add(self, html: str, pixels: int, room_after: int) -> None:
        document, page = QTextDocument(), self._size.height()
        document.setDefaultFont(disable_contextual_alternates(_LOOK.font(pixels)))
        document.setDocumentMargin(0)
        document.setUseDesignMetrics(True)
        document.setDefaultStyleSheet(SEMIBOLD)
        option = document.defaultTextOption()
        option.setWrapMode(QTextOption.WrapMode.WordWrap)  # Qt's default also breaks numbers.
        document.setDefaultTextOption(option)
        document.setHtml(html)
        document.setTextWidth(self._size.width())
        height = document.size().height() * self._get_scale(document)
        if self._top > page / 8 and self._top + height > page:
            self.start(self._footer)
        if height + self._top <= page:
            self._draw(document, 0, height)
        else:
            self._split(document)
        self._top += room_after

    def _get_scale(self, document: QTextDocument) -> float:
        """Below 1 if `document` holds something unbreakable that is wider than the page."""
        return min(self._size.width() / document.size().width(), 1)

    def _split(self, document: QTextDocument) -> None:
        height, scale = self._size.height() - self._top, self._get_scale(document)
        document.setPageSize(QSizeF(self._size.width(), height / scale))
        for part in range(document.pageCount()):
            if part:
                self.start(self._footer)
            self._draw(document, part * height, height)

    def _draw(self, document: QTextDocument, start: float, height: float) -> None:
        context = QAbstractTextDocumentLayout.PaintContext()
        scale = self._get_scale(document)
        context.clip = QRectF(-1, start / scale, document.size().width() + 2, height / scale)
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.Text, _LOOK.colour("text"))  # Whatever the theme.
        context.palette = palette
        self._painter.save()
        self._painter.translate(0, self._top - start)
        self._painter.scale(scale, scale)
        self._painter.setClipRect(context.clip)
        document.documentLayout().draw(self._painter, context)
        self._painter.restore()
        self._top += height
