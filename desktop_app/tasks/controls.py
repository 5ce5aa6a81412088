"""The controls of a `steer` task: a slider for a number, and buttons for a choice."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QWidget,
)

from core.level.picture import Handle
from core.marking.reading import Unreadable, read_number
from desktop_app.notation import notation
from desktop_app.tasks import hands
from desktop_app.theme import look
from desktop_app.widgets.basics import button, label
from desktop_app.widgets.slider import Slider

MOST_NOTCHES = 1_000_000
MOST_BUTTONS = 9
_NUMBER_STARTS = frozenset("0123456789-−.,")


class Control(QWidget):
    """Sets one cell of a given."""

    moved = Signal(float)
    released = Signal()

    def finish_typing(self) -> None:
        """Take up anything that has been typed but not yet entered."""

    def show_value(self, value: float) -> None:
        raise NotImplementedError

    def act_out(self, value: float) -> None:
        raise NotImplementedError


class NumberControl(Control):
    """A slider, with a box in which the number can also be typed."""

    def __init__(self, name: str, handle: Handle) -> None:
        super().__init__()
        self._handle, self._value = handle, handle.low
        self._notch = max(handle.step, (handle.high - handle.low) / MOST_NOTCHES)
        self.slider = Slider()
        self.slider.setRange(0, int((handle.high - handle.low) / self._notch + 1e-9))
        self.slider.setPageStep(max(1, self.slider.maximum() // 10))
        self.slider.valueChanged.connect(self._on_slid)
        self.slider.sliderReleased.connect(self.released)
        self.box = QLineEdit()
        self.box.setProperty("kind", "dial")
        self.box.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.box.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        widest = self._written(-max(abs(handle.low), abs(handle.high)) - handle.step % 1)
        self.box.setFixedWidth(round(look.text_scale * (20 + 9 * max(len(widest), 3))))
        self.box.editingFinished.connect(self._on_typed)
        self.caption = label(name)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget, stretch in ((self.caption, 0), (self.slider, 1), (self.box, 0)):
            widget.setAccessibleName(name)
            row.addWidget(widget, stretch)
        self.setFocusProxy(self.slider)

    @property
    def value(self) -> float:
        return self._value

    def show_value(self, value: float) -> None:
        self._value = value
        with QSignalBlocker(self.slider):
            notches = round((value - self._handle.low) / self._notch)
            self.slider.setValue(min(max(notches, 0), self.slider.maximum()))
        if self.box.text() != (text := self._written(value)):
            self.box.setText(text)

    def act_out(self, value: float) -> None:
        hands.type_over(self.box, self._written(value))
        hands.press(self.box, Qt.Key.Key_Return)

    def finish_typing(self) -> None:
        if self.box.isModified():
            self._on_typed()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Typing on the slider fills the box, and Enter comes back to the slider."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and self.focusWidget() is self.box:
            self.slider.setFocus()
        elif event.text() in _NUMBER_STARTS:
            self.box.setFocus()
            self.box.selectAll()
            self.box.insert(event.text())
        else:
            event.ignore()

    def _written(self, value: float) -> str:
        return notation().show(value, 9, trim=True)

    def _on_slid(self, notches: int) -> None:
        self._move(self._handle.low + notches * self._notch)
        if not self.slider.isSliderDown():
            self.released.emit()

    def _on_typed(self) -> None:
        with suppress(Unreadable):
            if (value := read_number(self.box.text(), notation()).value) != self._value:
                self._move(value)
                self.released.emit()
        self.show_value(self._value)

    def _move(self, value: float) -> None:
        self.moved.emit(float(self._handle.snapped(np.asarray(value))))


class ButtonsControl(Control):
    def __init__(self, name: str, options: Sequence[str]) -> None:
        super().__init__()
        longest = max(map(len, options)) * look.text_scale
        columns = 4 if longest <= 4 else 3 if longest <= 7 else 2 if longest <= 13 else 1
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(5)
        grid.addWidget(label(name, "muted"), 0, 0, 1, columns)
        self._group = QButtonGroup(self)
        for position, option in enumerate(options):
            chip = button(option, lambda: None)
            chip.setCheckable(True)
            chip.setMinimumWidth(40)
            self._group.addButton(chip, position)
            grid.addWidget(chip, 1 + position // columns, position % columns)
        self._group.idToggled.connect(self._on_toggled)

    def show_value(self, value: float) -> None:
        with QSignalBlocker(self._group):
            self._group.button(int(value)).setChecked(True)
        self.setFocusProxy(self._group.button(int(value)))

    def act_out(self, value: float) -> None:
        hands.click(self._group.button(int(value)))

    def _on_toggled(self, position: int, is_on: bool) -> None:
        if is_on:
            self.moved.emit(position)
            self.released.emit()


class ListControl(Control):
    def __init__(self, name: str, options: Sequence[str]) -> None:
        super().__init__()
        self.caption = label(name)
        self._list = QComboBox()
        self._list.addItems(options)
        self._list.setAccessibleName(name)
        self._list.setMinimumWidth(80)
        self._list.activated.connect(self._on_activated)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.caption)
        row.addWidget(self._list, 1)
        self.setFocusProxy(self._list)

    def show_value(self, value: float) -> None:
        self._list.setCurrentIndex(int(value))

    def act_out(self, value: float) -> None:
        for _ in range(abs(gap := int(value) - self._list.currentIndex())):
            hands.press(self._list, Qt.Key.Key_Down if gap > 0 else Qt.Key.Key_Up)

    def _on_activated(self, position: int) -> None:
        self.moved.emit(position)
        self.released.emit()
