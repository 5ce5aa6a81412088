"""The home screen: the menu, the tower with its levels, and what to play next."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QT_TRANSLATE_NOOP, QRectF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent, QPixmap, QShortcut
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from core.level.catalog import LOBBY, ROOF, Entry
from desktop_app.preloading import import_exclusively
from desktop_app.screens.base import Screen
from desktop_app.screens.practice.due_count import show_due_count
from desktop_app.screens.tower_map import TowerMap
from desktop_app.screens.tower_scenery import paint_scenery
from desktop_app.screens.tower_tiles import ARROWS, LevelCard, LevelTile
from desktop_app.theme import look
from desktop_app.widgets.basics import (
    Card,
    Scroller,
    button,
    label,
    list_faults,
    smooth_painter,
)
from desktop_app.widgets.stars import StarRow

if TYPE_CHECKING:
    from desktop_app.window import Window

# The name of a screen in `registry.SCREENS`, and the text of its button.
MENU = [
    ("practice", QT_TRANSLATE_NOOP("TowerScreen", "Practice")),
    ("explorer", QT_TRANSLATE_NOOP("TowerScreen", "Explorer")),
    ("lab", QT_TRANSLATE_NOOP("TowerScreen", "Lab")),
    ("training", QT_TRANSLATE_NOOP("TowerScreen", "Training room")),
    ("glossary", QT_TRANSLATE_NOOP("TowerScreen", "Glossary")),
    ("packs", QT_TRANSLATE_NOOP("TowerScreen", "Packs")),
    ("homework", QT_TRANSLATE_NOOP("TowerScreen", "Homework")),
    ("teacher", QT_TRANSLATE_NOOP("TowerScreen", "Teacher")),
    ("settings", QT_TRANSLATE_NOOP("TowerScreen", "Settings")),
]
# Widgets for the right column, as "module:Class". Each is imported and made as `Class(window)`
# only once the tower is on screen, so that it cannot slow the start.
# A class with `is_wanted(window)` is left out when that is false.
SIDE_CARDS = [
    "desktop_app.screens.certificate:CertificateCard",
    "desktop_app.screens.class_cards:AssignmentsCard",
    "desktop_app.screens.class_cards:PacksCard",
    "desktop_app.screens.voice_card:VoiceCard",
]


class TowerScreen(Screen):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.setAccessibleName(self.tr("The tower"))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        window.journal.reload()
        window.reload_class()
        self._progress = window.progress
        self._backdrop = QPixmap()
        self._backdrop_is_for: object = None
        self.level_card = LevelCard(self)
        columns = QHBoxLayout()
        self.body.setContentsMargins(12, 0, 16, 0)
        self.body.addLayout(columns)
        columns.addWidget(self._make_menu())
        self.map = self._make_map()
        columns.addWidget(self.map, 1)
        columns.addWidget(self._make_side())
        self.continue_button.setFocus()

    def go_back(self) -> None:
        self.continue_button.setFocus()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._backdrop_is_for is None:
            QTimer.singleShot(0, self, self._add_side_cards)
        wanted = self.size(), self.map.geometry(), self.devicePixelRatioF(), look.palette
        if wanted != self._backdrop_is_for:
            self._backdrop, self._backdrop_is_for = self._paint_backdrop(), wanted
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)

    def _paint_backdrop(self) -> QPixmap:
        backdrop = QPixmap(self.size() * self.devicePixelRatioF())
        backdrop.setDevicePixelRatio(self.devicePixelRatioF())
        with smooth_painter(backdrop) as painter:
            paint_scenery(painter, QRectF(self.rect()))
            self.map.paint_building(painter)
        return backdrop

    def _make_menu(self) -> QWidget:
        menu, column = _column(_menu_width())
        title = label(self.tr("Token Tower"), "title")
        motto = label(self.tr("Build a language model, floor by floor."), "muted")
        for line in (title, motto):
            line.setIndent(14)
            column.addWidget(line)
        column.addSpacing(14)
        self.menu_buttons = {
            name: button(self.tr(str(text)), partial(self.game.go, name), "menu")
            for name, text in MENU
        }
        for item in self.menu_buttons.values():
            column.addWidget(item)
        column.addStretch()
        if faults := self.game.catalog.faults:
            text = self.tr("Levels left out: {0}").format(len(faults))
            self.faults_button = button(text, partial(list_faults, self, faults), "quiet")
            column.addWidget(self.faults_button)
        column.addWidget(self._make_player_card())
        return menu

    def _make_player_card(self) -> Card:
        card = Card()
        card.body.setContentsMargins(10, 12, 10, 6)
        card.body.setSpacing(2)
        room = _menu_width() - 34
        name = label(
            self.fontMetrics().elidedText(self.game.learner.name, Qt.TextElideMode.ElideRight, room)
        )
        name.setIndent(4)
        self.total_stars = label(str(self._progress.total_stars), "heading")
        self.total_stars.setAccessibleName(self.tr("Stars: {0}").format(self.total_stars.text()))
        row = QHBoxLayout()
        row.setSpacing(6)
        row.addWidget(StarRow(1, total=1))
        row.addWidget(self.total_stars, 1)
        self.switch_button = button(
            self.tr("Switch player"), partial(self.game.go, "players"), "quiet"
        )
        card.body.addWidget(name)
        card.body.addLayout(row)
        card.body.addWidget(self.switch_button)
        return card

    def _make_map(self) -> TowerMap:
        tower = TowerMap(self._progress)
        for tile in tower.tiles.values():
            tile.clicked.connect(self._open_sender)
            tile.pointed_at.connect(self._describe_sender)
        return tower

    def _make_side(self) -> QWidget:
        side, column = _column(round(230 + 110 * look.text_scale))
        column.setSpacing(12)
        column.addWidget(self._make_next_card())
        cards = QWidget()
        self.side_cards = QVBoxLayout(cards)
        self.side_cards.setContentsMargins(0, 0, 0, 0)
        self.side_cards.addStretch()
        slot = Scroller()
        slot.setWidget(cards)
        column.addWidget(slot, 1)
        return side

    def _make_next_card(self) -> Card:
        card = Card("accent")
        card.body.setSpacing(6)
        caption, title, blurb, action = self._next_words(self._progress.next_level)
        self.next_title = label(title, "heading")
        self.continue_button = button(action, self._continue, "primary")
        self.continue_button.setAccessibleDescription(title)
        self.continue_button.setEnabled(bool(self.game.catalog.entries))
        card.body.addWidget(label(caption, "caption"))
        card.body.addWidget(self.next_title)
        if blurb:
            card.body.addWidget(label(blurb, "muted"))
        card.body.addSpacing(4)
        card.body.addWidget(self.continue_button)
        for key in ARROWS:
            arrow = QShortcut(QKeySequence(key), self.continue_button)
            arrow.setContext(Qt.ShortcutContext.WidgetShortcut)
            arrow.activated.connect(self.map.enter)
        return card

    def _next_words(self, entry: Entry | None) -> tuple[str, str, str, str]:
        """The caption, title, blurb and button of the card that says what to do next."""
        if entry:
            action = self.tr("Continue") if self._progress.total_stars else self.tr("Start")
            return (
                self.tr("NEXT · {0}").format(self._place(entry)),
                entry.title,
                entry.blurb,
                action,
            )
        if not self.game.catalog.entries:
            blurb = self.tr("No levels were found. Installing the game again will bring them back.")
            return self.tr("NEXT"), self.tr("The tower is empty"), blurb, self.tr("Continue")
        blurb = self.tr("Play any level again for fresh numbers, and for stars that you missed.")
        return self.tr("WELL DONE"), self.tr("Every light is on"), blurb, self.tr("Pick a level")

    def _place(self, entry: Entry) -> str:
        floor = self.game.catalog.floors[entry.floor]
        numbered = self.tr("FLOOR {0}").format(entry.floor)
        parts = [floor.title.upper() if entry.floor in (LOBBY, ROOF) else numbered]
        parts += [self.tr("BOSS")] * entry.boss + [self.tr("OPTIONAL")] * entry.optional
        return " · ".join(parts)

    def _add_side_cards(self) -> None:
        if self.game.current is self:
            show_due_count(self.game, self.menu_buttons["practice"])
            for kind in map(import_exclusively, SIDE_CARDS):
                if not hasattr(kind, "is_wanted") or kind.is_wanted(self.game):
                    self.side_cards.insertWidget(self.side_cards.count() - 1, kind(self.game))

    def _continue(self) -> None:
        if entry := self._progress.next_level:
            self.game.go("play", level=entry.id)
        else:
            self.map.enter()

    def _open_sender(self) -> None:
        tile = self.sender()
        assert isinstance(tile, LevelTile)
        if tile.is_open:
            self.game.go("play", level=tile.entry.id)
        else:
            self.level_card.describe(tile, self._place(tile.entry))

    def _describe_sender(self, pointed_at: bool) -> None:
        tile = self.sender()
        assert isinstance(tile, LevelTile)
        tile.update()
        if pointed_at:
            self.level_card.describe(tile, self._place(tile.entry))
        else:
            self.level_card.hide()


def _menu_width() -> int:
    return round(60 + 140 * look.text_scale)


def _column(width: int) -> tuple[QWidget, QVBoxLayout]:
    widget = QWidget()
    widget.setFixedWidth(width)
    column = QVBoxLayout(widget)
    column.setContentsMargins(0, 18, 0, 16)
    column.setSpacing(2)
    return widget, column
