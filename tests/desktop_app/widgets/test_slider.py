from PySide6.QtCore import QPoint, Qt

from desktop_app.widgets.slider import Slider


def test_the_handle_goes_to_a_click_and_follows_the_drag(qtbot):
    slider = Slider()
    qtbot.addWidget(slider)
    slider.setRange(0, 10)
    slider.setPageStep(1)
    slider.resize(400, 24)
    slider.show()
    qtbot.mousePress(slider, Qt.MouseButton.LeftButton, pos=QPoint(314, 12))
    assert (slider.value(), slider.isSliderDown()) == (8, True)
    qtbot.mouseMove(slider, QPoint(124, 12))
    assert slider.value() == 3
    with qtbot.waitSignal(slider.sliderReleased, timeout=100):
        qtbot.mouseRelease(slider, Qt.MouseButton.LeftButton, pos=QPoint(124, 12))
