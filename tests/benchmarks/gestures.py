"""What a player does in each type of task. Each gesture yields the time of every frame in it."""

import math
from itertools import cycle

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from desktop_app.tasks import hands
from desktop_app.tasks.text_controls import TypedText
from tests.benchmarks.timing import settle, timed

KEY, LEFT = Qt.Key, Qt.MouseButton.LeftButton
_PAUSES = (10, 30, 10, 100)  # So that keys arrive at all points of any work in the background.


def drag(widget, start, state=object, moves=60):
    """Wander about, and come back. A move that leaves `state()` the same does no work."""
    QTest.mousePress(widget, LEFT, pos=start)
    for n in range(moves):
        before = state()
        point = start + QPoint(round(90 * math.sin(n / 2)), round(70 * math.sin(n / 3)))
        took = timed(lambda point=point: QTest.mouseMove(widget, point))
        if state() != before:
            yield took
    QTest.mouseRelease(widget, LEFT, pos=start)


def press(widget, keys, shift=False):
    for key in keys:
        yield timed(lambda key=key: hands.press(widget, key, shift))


def drag_in_picture(area):
    for name, handle in area.play.rule.style.handles.items():
        if found := area.board.grip(name, min(handle.free or [0])):
            yield from drag(*found, area.task.answer)
            return


def slide(area):
    """Where a model runs in the background, this is the frame in which the slider moves."""
    for slider in area.task.findChildren(QSlider)[:1]:
        for n in range(24):
            before = slider.value()
            [took] = press(slider, [KEY.Key_Left if n // 3 % 2 else KEY.Key_Right])
            if slider.value() != before:
                yield took
            if getattr(area.task, "is_working", False) or area.play.rule.task.type == "train":
                QTest.qWait(_PAUSES[n % len(_PAUSES)])


def type_number(area):
    keys = [KEY.Key_1, KEY.Key_Period, KEY.Key_7] + [KEY.Key_Backspace] * 3
    return press(area.task.grid.boxes[0], keys * 4)


def type_words(box):
    keys = [KEY.Key_Space, KEY.Key_T, KEY.Key_H, KEY.Key_E] + [KEY.Key_Backspace] * 4
    for took, pause in zip(press(box, keys * 3), cycle(_PAUSES)):
        yield took
        QTest.qWait(pause)


def type_text(area):
    for text in area.task.findChildren(TypedText)[:1]:
        yield from type_words(text.box)


def choose(area):
    return press(area.task, [KEY.Key_1, KEY.Key_2] * 6)


def rank(area):
    yield from drag(area.task, area.task.rect().center(), moves=30)
    yield from press(area.task, [KEY.Key_Up, KEY.Key_Down] * 6, shift=True)


def drag_on_canvas(area):
    """A part, a wire, and a new part from the tray, over the finished wiring."""
    task, canvas = area.task, area.task.canvas
    task.set_answer(area.play.rule.solution())
    settle()
    part = next(iter(task.editor.wiring.parts))
    yield from drag(canvas, canvas.plan.rects[part].center().toPoint(), moves=30)
    yield from drag(canvas, canvas.plan.outlet(part).toPoint(), moves=30)
    canvas.let_go()
    for button in list(task.bench.tray.buttons.values())[:1]:
        QTest.mousePress(button, LEFT)
        for n in range(30):
            point = button.mapFromGlobal(canvas.mapToGlobal(QPoint(100 + 15 * n, 30 + 6 * n)))
            yield timed(lambda button=button, point=point: QTest.mouseMove(button, point))
        QTest.mouseRelease(button, LEFT, pos=QPoint(-50, -50))
    settle()


def pick_steps(area):
    canvas = area.task.canvas
    for rect in list(canvas.plan.rects.values()) * 2:
        at = rect.center().toPoint()
        yield timed(lambda at=at: QTest.mouseClick(canvas, LEFT, pos=at))


def drag_in_explorer(screen):
    """A weight, at each stage that has one."""
    for _ in screen.map.tiles():
        settle()
        for handle in [s.handle for s in screen.board.views[0].picture.of if s.handle][:1]:
            yield from drag(*screen.board.grip(handle.name, 0), lambda: id(screen.toy), moves=20)
        hands.click(screen.next_button)


def type_in_lab(screen):
    """On each page."""
    work = screen.work
    for page in range(work.controls.tabs.count()):
        work.controls.tabs.setCurrentIndex(page)
        hands.wait_while(lambda: screen.loader.errand.busy or work.errand.busy)
        settle()
        yield from type_words(work.prompt_box)


_ON_CANVAS = {"drag a part or wire": drag_on_canvas, "pick a step": pick_steps}
GESTURES = {
    "steer": {"drag": drag_in_picture, "slider": slide, "type a text": type_text},
    "moves": {"drag": drag_in_picture, "slider": slide},
    "enter": {"keystroke": type_number},
    "choose": {"choose": choose},
    "rank": {"move an item": rank},
    "wire": _ON_CANVAS,
    "repair": _ON_CANVAS,
    "train": {"dial": slide},
}
ON_SCREENS = {"explorer": drag_in_explorer, "lab": type_in_lab}
