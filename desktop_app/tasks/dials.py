"""The settings of a training run, each as a slider over a list of values."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from core.play.training_words import setting_name, setting_text
from desktop_app.notation import notation
from desktop_app.tasks import hands
from desktop_app.theme import look
from desktop_app.widgets.basics import label
from desktop_app.widgets.slider import Slider


class Dials(QWidget):
    moved = Signal()
    released = Signal()

    def __init__(self, lesson: str, notches: Mapping[str, Sequence[float]]) -> None:
        super().__init__()
        self._notches = notches
        self.sliders: dict[str, Slider] = {}
        self._numbers = {name: label() for name in notches}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(1, 1)
        for row, (name, values) in enumerate(notches.items()):
            caption = label(setting_name(lesson, name).capitalize())
            caption.setWordWrap(False)
            slider = self.sliders[name] = Slider()
            slider.setRange(0, len(values) - 1)
            slider.setPageStep(1 + len(values) // 10)
            slider.setAccessibleName(caption.text())
            slider.valueChanged.connect(self._on_slid)
            slider.sliderReleased.connect(self.released)
            number = self._numbers[name]
            number.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            number.setFixedWidth(round(54 * look.text_scale))
            for column, widget in enumerate((caption, slider, number)):
                grid.addWidget(widget, row, column)
        self.setFocusProxy(next(iter(self.sliders.values())))

    def values(self) -> dict[str, float]:
        return {name: self._notches[name][slider.value()] for name, slider in self.sliders.items()}

    def show_values(self, values: Mapping[str, float]) -> None:
        for name, slider in self.sliders.items():
            with QSignalBlocker(slider):
                slider.setValue(self._notches[name].index(values[name]))
        self._write_numbers()

    def act_out(self, values: Mapping[str, float]) -> None:
        for name, slider in self.sliders.items():
            gap = self._notches[name].index(values[name]) - slider.value()
            for _ in range(abs(gap)):
                hands.press(slider, Qt.Key.Key_Right if gap > 0 else Qt.Key.Key_Left)

    def _write_numbers(self) -> None:
        for name, value in self.values().items():
            self._numbers[name].setText(text := setting_text(name, value, notation()))
            self.sliders[name].setAccessibleDescription(text)

    def _on_slid(self) -> None:
        self._write_numbers()
        self.moved.emit()
        if not any(slider.isSliderDown() for slider in self.sliders.values()):
            self.released.emit()
