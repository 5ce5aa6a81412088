"""The pictures of a level, side by side and linked: a number pointed at in one is lit in all."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QPoint, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from core.level.picture import Picture, Shown
from core.ops.moves import overwrite
from core.ops.node import Array, Cell, Node
from core.ops.wording import Writer
from desktop_app.views.inspector import Inspector
from desktop_app.views.registry import make_view
from desktop_app.views.sources import nearest_on_show
from desktop_app.views.spots import Place, slots
from desktop_app.views.view import View
from desktop_app.widgets.basics import Card, label

MOST_PICTURES = 4
_COLUMN_WIDTH = 340
_CARD_TRIM = 44


class Board(QWidget):
    steered = Signal(str, object)
    released = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.views: list[View] = []
        self.inspector = Inspector()
        self.inspector.changed.connect(self._light)
        self.inspector.pointed.connect(self._on_source_pointed)
        self._cards: list[_ViewCard] = []
        self._pinned: tuple[View, Place] | None = None
        self._pointing: View | None = None
        self._main, self._column = QVBoxLayout(), QVBoxLayout()
        self._main.addWidget(self.inspector)
        self._side = QWidget()
        self._side.setFixedWidth(_COLUMN_WIDTH)
        self._side.setLayout(self._column)
        row = QHBoxLayout(self)
        row.addLayout(self._main, 1)
        row.addWidget(self._side)
        for layout in (row, self._main, self._column):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(12)
        self.show_pictures([])

    @property
    def writer(self) -> Writer:
        return self.inspector.writer

    @writer.setter
    def writer(self, writer: Writer) -> None:
        self.inspector.writer = writer

    def show_pictures(self, pictures: Sequence[Picture]) -> None:
        """Show these in place of the last ones. Views are kept while type and title stay."""
        pictures = pictures[:MOST_PICTURES]
        self._arrange(pictures)
        for view, picture in zip(self.views, pictures, strict=True):
            view.show_picture(picture)
        for position, view in enumerate(self.views[1:]):
            stretch = round(view.wanted_height()) + _CARD_TRIM
            if self._column.stretch(position) != stretch and not view.held:
                self._column.setStretch(position, stretch)
        self._side.setVisible(len(pictures) > 1)
        self.inspector.setVisible(any(view.shows_numbers for view in self.views))
        self._refresh_inspector()
        self._light()

    def grip(self, name: str, flat_cell: int) -> tuple[QWidget, QPoint] | None:
        """The widget and point at which one cell of a handle can be dragged."""
        for view in self.views:
            if (point := view.find_grip(name, flat_cell)) is not None:
                return view.viewport(), point
        return None

    def spot(self, cell: Cell) -> tuple[QWidget, QPoint] | None:
        """The widget and point at which a number can be clicked."""
        for view in self.views:
            if (point := view.find_number(cell)) is not None:
                return view.viewport(), point
        return None

    def sizeHint(self) -> QSize:
        return QSize(900, 600)

    def _arrange(self, pictures: Sequence[Picture]) -> None:
        kinds = [(picture.type, picture.title) for picture in pictures]
        if kinds == [card.kind for card in self._cards]:
            return
        old, self._cards = self._cards, []
        for card in old:
            self._main.removeWidget(card)
            self._column.removeWidget(card)
        for position, kind in enumerate(kinds):
            card = next((card for card in old if card.kind == kind), None) or self._new_card(kind)
            old = [other for other in old if other is not card]
            self._cards.append(card)
            if position:
                self._column.addWidget(card)
            else:
                self._main.insertWidget(0, card, 1)
        self.views = [card.view for card in self._cards]
        for card in old:
            card.hide()
            card.deleteLater()
        self._order_tabs()

    def _new_card(self, kind: tuple[str, str]) -> _ViewCard:
        card = _ViewCard(kind)
        card.view.pointed.connect(self._on_pointed)
        card.view.picked.connect(self._on_picked)
        card.view.steered.connect(self._on_steered)
        card.view.released.connect(self._on_released)
        return card

    def _order_tabs(self) -> None:
        """New views join the end of the window's Tab order: bring them up to the inspector."""
        formula = self.inspector.formula
        policy = formula.focusPolicy()
        formula.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        buttons = (self.inspector.back_button, self.inspector.numpy_button)
        chain: list[QWidget] = [buttons[-1], *self.views, formula, *buttons]
        for first, second in pairwise(chain):
            self.setTabOrder(first, second)
        formula.setFocusPolicy(policy)

    def _results(self) -> list[Shown]:
        return [shown for view in self.views for shown in slots(view.picture).values()]

    def _refresh_inspector(self) -> None:
        results = self._results()
        cell = None
        if self._pinned and self._pinned[0] in self.views:
            cell = self._pinned[1].cell(self._pinned[0].picture)
        if cell is None:
            self._pinned = None
        self.inspector.entered = frozenset(_entry(shown.node) for shown in results if shown.veiled)
        with QSignalBlocker(self.inspector):  # The views are lit once, afterwards.
            self.inspector.refresh(cell, {shown.node: shown.role for shown in results})

    def _light(self) -> None:
        view = self._pointing if self._pointing in self.views else None
        place = view and view.pointed_place
        self._light_sources((view and place and place.cell(view.picture)) or self.inspector.cell)

    def _light_sources(self, cell: Cell | None) -> None:
        sources = nearest_on_show(cell, (s.node for s in self._results())) if cell else set()
        for view in self.views:
            view.light(sources, cell)

    def _sending_view(self) -> View:
        view = self.sender()
        assert isinstance(view, View)
        return view

    def _on_pointed(self) -> None:
        self._pointing = self._sending_view()
        self._light()

    def _on_source_pointed(self, cell: Cell | None) -> None:
        self._light_sources(cell or self.inspector.cell)

    def _on_picked(self, cell: Cell) -> None:
        view = self._sending_view()
        self._pinned = (view, view.picked_place) if view.picked_place else None
        self.inspector.inspect(cell)

    def _on_steered(self, name: str, values: Array) -> None:
        for view in self.views:
            view.held = True
            view.settle()
        self.steered.emit(name, values)

    def _on_released(self) -> None:
        for view in self.views:
            view.held = False
        self.released.emit()


def _entry(node: Node) -> Node:
    """What the player typed, where that covers only part of a result."""
    return node.inputs[1] if node.op is overwrite else node


class _ViewCard(Card):
    def __init__(self, kind: tuple[str, str]) -> None:
        super().__init__()
        self.kind = kind
        view_type, title = kind
        self.view = make_view(view_type)
        self.view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.body.setContentsMargins(12, 10, 12, 8)
        self.body.setSpacing(2)
        if title:
            caption = label(title, "caption")
            caption.setIndent(4)
            self.body.addWidget(caption)
        self.body.addWidget(self.view, 1)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(200, 84)
