"""The certificate for reaching the top: on screen, and as a PDF to print."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QDate, QLocale, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QFontMetricsF,
    QPageLayout,
    QPageSize,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QFileDialog, QWidget

from core.errors import InputError
from core.level.catalog import ROOF
from core.progress.badges import BADGES
from core.progress.story import ENDING, Certificate, certificate_for, summit_day
from desktop_app.screens.base import Screen
from desktop_app.screens.tower_building import arch, lamp
from desktop_app.theme import LIGHT, Look
from desktop_app.widgets.basics import Card, button
from desktop_app.widgets.files import READ_ONLY, Pdf
from desktop_app.widgets.medal import metal_of, paint_medal

if TYPE_CHECKING:
    from desktop_app.window import Window

_PAPER = Look(LIGHT)
_SHEET = QSizeF(1000, 700)
_WORDS = QRectF(270, 0, 680, 0)


class CertificateScreen(Screen):
    def __init__(self, window: Window) -> None:
        certificate = certificate_for(window.progress, window.journal)
        if certificate is None:
            raise InputError(_tr("Beat the boss on the roof to earn the certificate."))
        super().__init__(window, self.tr("Your certificate"))
        self.certificate = certificate
        self.ending_button = button(
            self.tr("See the ending again"), lambda: window.go("scene", scene=ENDING), "quiet"
        )
        self.save_button = button(self.tr("Save as PDF, to print"), self._save, "primary")
        self.header.addWidget(self.ending_button)
        self.header.addWidget(self.save_button)
        self.body.addWidget(_Preview(certificate), 1)
        self.save_button.setFocus()

    def _save(self) -> None:
        offered = str(Path.home() / self.tr("Token Tower certificate.pdf"))
        name, _ = QFileDialog.getSaveFileName(
            self, self.tr("Save"), offered, "PDF (*.pdf)", options=READ_ONLY
        )
        if not name:
            return
        try:
            Path(name).write_bytes(certificate_pdf(self.certificate))
        except OSError as error:
            self.game.notify(self.tr("It was not saved: {0}.").format(error.strerror))
        else:
            self.game.notify(self.tr("Saved as {0}").format(name))


class CertificateCard(Card):
    """Beside the tower, once the top has been reached."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self.body.setContentsMargins(10, 8, 10, 8)
        self.open_button = button(self.tr("⚑  Your certificate"), lambda: window.go("certificate"))
        self.body.addWidget(self.open_button)

    @staticmethod
    def is_wanted(window: Window) -> bool:
        return summit_day(window.progress, window.journal) is not None


class _Preview(QWidget):
    def __init__(self, certificate: Certificate) -> None:
        super().__init__()
        self._certificate = certificate
        self.setAccessibleName(" ".join(text for text, *_ in _lines(certificate)))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            _paint(painter, QRectF(self.rect()), self._certificate)


def certificate_pdf(certificate: Certificate) -> bytes:
    pdf = Pdf(_tr("Token Tower certificate"))
    writer = pdf.writer
    writer.setPageSize(QPageSize.PageSizeId.A4)
    writer.setPageOrientation(QPageLayout.Orientation.Landscape)
    with QPainter(writer) as painter:
        _paint(painter, QRectF(0, 0, writer.width(), writer.height()), certificate)
    return pdf.content()


def _lines(certificate: Certificate) -> list[tuple[str, int, int, str]]:
    """Each line's text, its middle, its size and its colour."""
    day = QLocale().toString(QDate(*certificate.day.timetuple()[:3]), "d MMMM yyyy")
    figures = _tr("{0} of {1} levels won   ·   {2} of {3} stars   ·   {4} of {5} bosses beaten")
    return [
        (_tr("TOKEN TOWER"), 100, 20, "accent"),
        (_tr("Builder of a language model"), 150, 42, "text"),
        (certificate.name, 265, 60, "share"),
        (_tr("wired a whole transformer, from tokens in to chances out,"), 350, 21, "text"),
        (_tr("and gave the tower back its voice on {0}.").format(day), 382, 21, "text"),
        (
            figures.format(*certificate.levels, *certificate.stars, *certificate.bosses),
            455,
            19,
            "muted",
        ),
        (", ".join(certificate.badges), 590, 15, "muted"),
    ]


def _paint(painter: QPainter, room: QRectF, certificate: Certificate) -> None:
    scale = min(room.width() / _SHEET.width(), room.height() / _SHEET.height())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(room.center())
    painter.scale(scale, scale)
    painter.translate(-_SHEET.width() / 2, -_SHEET.height() / 2)
    sheet = QRectF(QPointF(), _SHEET)
    painter.fillRect(sheet, _PAPER.colour("card"))
    for inset, width in ((22, 3), (30, 1)):
        painter.setPen(QPen(_PAPER.colour("accent"), width))
        painter.drawRoundedRect(sheet.adjusted(inset, inset, -inset, -inset), 10, 10)
    _paint_tower(painter)
    for line in _lines(certificate):
        _paint_line(painter, *line)
    earned = [badge for badge in BADGES if badge.title in certificate.badges]
    for place, badge in enumerate(earned):
        centre = QPointF(_WORDS.center().x() + 47 * (place - (len(earned) - 1) / 2), 540)
        paint_medal(painter, centre, 21, badge.sign, metal_of(badge))


def _paint_line(painter: QPainter, text: str, middle: int, pixels: int, colour: str) -> None:
    """Large lines shrink to fit, and small ones wrap."""
    font = _PAPER.font(pixels, bold=pixels > 30)
    if font.bold() and (width := QFontMetricsF(font).horizontalAdvance(text)) > _WORDS.width():
        font.setPixelSize(max(8, int(pixels * 0.97 * _WORDS.width() / width)))
    painter.setFont(font)
    painter.setPen(_PAPER.colour(colour))
    room = QRectF(_WORDS.x(), middle - 50, _WORDS.width(), 100)
    painter.drawText(room, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text)


def _paint_tower(painter: QPainter) -> None:
    """In outline, to spare the printer's ink."""
    painter.setPen(QPen(_PAPER.colour("muted"), 1.5))
    painter.drawLine(160, 80, 160, 105)
    painter.drawChord(QRectF(110, 105, 100, 90), 0, 180 * 16)
    for floor in range(ROOF + 1):
        wall = QRectF(75 + 2.5 * floor, 582 - 48 * floor, 170 - 5 * floor, 48)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(wall)
        painter.setBrush(lamp(floor))
        for place in (-1, 0, 1):
            painter.drawPath(arch(QRectF(151 + place * wall.width() / 3.6, wall.y() + 11, 18, 26)))


def _tr(text: str) -> str:
    return QCoreApplication.translate("Certificate", text)
