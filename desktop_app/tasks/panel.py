"""The column beside the pictures: the prompt, the task, the tutor's notes, and the buttons."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from core.level.format import AngleUnit
from desktop_app.tasks.scratchpad import ScratchpadCard
from desktop_app.theme import look
from desktop_app.widgets.basics import Card, Scroller, button

WIDTH = 348
Action = Callable[[], object]


class Panel(Card):
    def __init__(self, on_main: Action, on_hint: Action, on_undo: Action) -> None:
        super().__init__()
        self.setFixedWidth(round(WIDTH * (1 + look.text_scale) / 2))
        self.body.setContentsMargins(16, 14, 4, 14)
        self.body.setSpacing(8)
        self.scroller = Scroller()
        self.hint_button = button(self.tr("Hint"), on_hint)
        self.undo_button = button(self.tr("Undo"), on_undo)
        self.scratch_button = button(self.tr("Scratchpad"), self.toggle_scratchpad)
        self.main_button = button("", on_main, "primary")
        self.main_button.setMinimumHeight(42)
        self.scratchpad: ScratchpadCard | None = None
        self.angle_unit: AngleUnit = "radians"
        """The level's unit, which its scratchpad uses too."""
        self.tools = QWidget()
        row = QHBoxLayout(self.tools)
        row.setContentsMargins(0, 0, 0, 0)
        for tool, keys in self._shortcuts():
            tool.setToolTip(keys)
            row.addWidget(tool)
        self._foot = QVBoxLayout()
        self._foot.setContentsMargins(0, 0, 12, 0)
        self._foot.addWidget(self.tools)
        self._foot.addWidget(self.main_button)
        self.body.addWidget(self.scroller, 1)
        self.body.addLayout(self._foot)
        self._to_show: QWidget | None = None
        self._scroll_later = QTimer(self, singleShot=True, interval=0)
        self._scroll_later.timeout.connect(self._scroll)
        self.scroller.verticalScrollBar().rangeChanged.connect(self._scroll)

    def fill(self, widgets: list[QWidget]) -> None:
        """Start a new page with these."""
        self._to_show = None
        if old := self.scroller.takeWidget():
            old.deleteLater()  # Its own button may be what asked for this.
        page = QWidget()
        page.setFixedWidth(self.width() - 16 - 4 - 14)
        self._page = QVBoxLayout(page)
        self._page.setContentsMargins(0, 0, 0, 0)
        self._page.setSpacing(10)
        for widget in widgets:
            self._page.addWidget(widget)
        self._page.addStretch(1)
        self.scroller.setWidget(page)
        self._order_tabs(page)

    def add(self, widget: QWidget) -> None:
        """Put this at the end of the page, and bring it into view."""
        self._page.insertWidget(self._page.count() - 1, widget)
        self._to_show = widget
        self._scroll_later.start()

    def remove(self, widget: QWidget) -> None:
        self._to_show = None if widget is self._to_show else self._to_show
        self._page.removeWidget(widget)
        widget.hide()
        widget.deleteLater()

    def toggle_scratchpad(self) -> None:
        if self.scratchpad is None:
            self.scratchpad = ScratchpadCard(self.angle_unit)
            self.scratchpad.hide()
            self._foot.insertWidget(0, self.scratchpad)
            self.setTabOrder(self.scratch_button, self.scratchpad.box)
        self.scratchpad.setVisible(self.scratchpad.isHidden())
        self.scratchpad.setFocus()

    def _shortcuts(self) -> list[tuple[QWidget, str]]:
        return [(self.hint_button, "F1"), (self.undo_button, "Ctrl+Z"), (self.scratch_button, "F2")]

    def _order_tabs(self, page: QWidget) -> None:
        """A new page joins the end of the Tab order, but belongs before the buttons."""
        previous: QWidget = self.main_button
        tabbable = [
            w
            for w in page.findChildren(QWidget)
            if w.focusPolicy() & Qt.FocusPolicy.TabFocus and w.window() is page.window()
        ]
        for widget in (*tabbable, self.main_button, *(tool for tool, _ in self._shortcuts())):
            self.setTabOrder(previous, widget)
            previous = widget

    def _scroll(self) -> None:
        if (widget := self._to_show) is not None:
            bottom_in_view = widget.geometry().bottom() - self.scroller.viewport().height() + 2
            self.scroller.verticalScrollBar().setValue(min(widget.y(), bottom_in_view))
