import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from core.play.circuit.wiring import OUTPUT, Port
from desktop_app.screens.autoplay import play_to_win, settle
from desktop_app.tasks import hands
from desktop_app.theme import look

LEFT, KEY = Qt.MouseButton.LeftButton, Qt.Key


def opened(window, level):
    window.go("play", level=level)
    settle()
    return window.current.area, window.current.area.task


def drag(widget, start, end):
    QTest.mousePress(widget, LEFT, pos=start.toPoint())
    QTest.mouseMove(widget, ((start + end) / 2).toPoint())
    QTest.mouseMove(widget, end.toPoint())
    QTest.mouseRelease(widget, LEFT, pos=end.toPoint())


def drop(task, kind, at):
    button = task.bench.tray.buttons[kind]
    drag(button, QPointF(9, 9), button.mapFromGlobal(task.canvas.mapToGlobal(at)))
    return task.canvas.selected


def wire(canvas, source, owner, position=0):
    drag(canvas, canvas.plan.outlet(source), canvas.plan.inlet(Port(owner, position)))


def wire_a_score(task, kind="multiply"):
    first, second = drop(task, kind, QPointF(300, 150)), drop(task, "sum", QPointF(550, 200))
    for ends in (("film", first, 0), ("you", first, 1), (first, second), (second, OUTPUT)):
        wire(task.canvas, *ends)
    return first, second


def test_the_mouse_alone_wins(window):
    area, task = opened(window, "wire-the-dot-product")
    first, _ = wire_a_score(task)
    assert task.canvas.plan.rects[first].contains(QPointF(300, 150))
    hands.click(area.panel.main_button)
    assert area.play.solved and "par" in area.play.stars


def test_a_part_dropped_on_another_takes_its_wires_and_undo_brings_it_back(window):
    area, task = opened(window, "wire-the-dot-product")
    first, _ = wire_a_score(task, "add")
    before = task.answer()
    drop(task, "multiply", task.canvas.plan.rects[first].center())
    assert task.rule.is_right(task.answer())
    hands.click(area.panel.undo_button)
    assert task.answer() == before


def test_parts_move_and_wires_pull_off(window):
    _, task = opened(window, "wire-the-dot-product")
    canvas, (first, second) = task.canvas, wire_a_score(task)
    drag(canvas, canvas.plan.rects[second].center(), QPointF(600, 70))
    assert canvas.plan.rects[second].contains(QPointF(600, 70))
    drag(canvas, canvas.plan.inlet(Port(first, 1)), QPointF(250, 280))
    assert task.editor.wiring.sources(first) == ("film", None)
    wire(canvas, second, first, 1)
    assert "circle" in canvas.accessibleDescription()
    drag(canvas, canvas.plan.rects[first].center(), QPointF(300, -20))
    assert list(task.editor.wiring.parts) == [second]


def test_a_tested_wiring_shows_its_counter_example_and_is_resumed(window):
    area, task = opened(window, "wire-the-dot-product")
    wire_a_score(task, "subtract")
    hands.click(area.panel.main_button)
    shown = {entry.label: entry.node.value for entry in task.bench.probe.tables.picture.of}
    assert shown["yours"] == (shown["film"] - shown["you"]).sum()
    assert shown["wanted"] == shown["film"] @ shown["you"] != shown["yours"]
    answer = task.answer()
    window.go("tower")
    assert opened(window, "wire-the-dot-product")[1].answer() == answer


def test_a_wire_is_drawn_in_its_roles_colour(window):
    _, task = opened(window, "wire-the-dot-product")
    wire(task.canvas, "you", OUTPUT)
    point = task.canvas.plan.route("you", Port(OUTPUT, 0)).pointAtPercent(0.25)
    assert task.canvas.grab().toImage().pixelColor(point.toPoint()) == look.colour("query")


def test_the_keyboard_hears_what_it_is_on_and_escape_leaves(window):
    _, task = opened(window, "wire-the-dot-product")
    canvas, screen = task.canvas, window.current
    for key in (KEY.Key_4, KEY.Key_Left, KEY.Key_Down, KEY.Key_Space):
        hands.press(canvas, key)
    assert canvas.accessibleDescription() == "to sum x"
    hands.press(canvas, KEY.Key_Space)
    assert canvas.accessibleDescription().startswith("sum, x from you, gives")
    hands.press(canvas, KEY.Key_Escape)
    assert window.current is not screen


def test_a_shape_error_is_written_out_under_its_part(window):
    _, task = opened(window, "the-whole-model")
    canvas, part = task.canvas, drop(task, "unembed", QPointF(400, 100))
    under = canvas.plan.rects[part].adjusted(-40, 80, 40, 40).toRect()

    def ink():
        picture = canvas.grab(under).toImage()
        spots = ((x, y) for x in range(picture.width()) for y in range(picture.height()))
        return sum(picture.pixelColor(*spot).lightness() > 180 for spot in spots)

    assert ink() == 0
    wire(canvas, "text", part)
    assert ink() > 100 and "needs vectors of 64 numbers" in canvas.accessibleDescription()


def test_show_me_puts_the_solution_on_the_canvas(window):
    area, task = opened(window, "wire-softmax")
    while not area.play.revealed:
        hands.click(area.panel.hint_button)
    assert task.editor.matches and not area.play.solved


def test_mending_the_generator_changes_what_the_voice_says(window, qtbot):
    _, task = opened(window, "the-broken-generator")
    speech = task.bench.speech
    start, mended = task.editor.wiring, task.rule.planted.mended
    task.act_out(task.rule.solution())
    qtbot.waitUntil(lambda: len(speech.words.toPlainText()) > 30)
    said = speech.words.toPlainText()
    assert said in [turn.text for turn in task.rule.speak(mended, 0)]
    assert said not in [turn.text for turn in task.rule.speak(start, 0)]


@pytest.mark.parametrize("level", ["wire-a-block", "the-broken-head", "the-whole-model"])
def test_the_keyboard_alone_wins(window, level):
    play_to_win(window, level)
    assert window.current.play.won


def test_the_arrows_go_the_way_that_they_point(window):
    _, task = opened(window, "wire-a-head")
    canvas, visited = task.canvas, []
    for key in (KEY.Key_Left, KEY.Key_Left, KEY.Key_Up, KEY.Key_Right, KEY.Key_Right):
        hands.press(canvas, key)
        visited.append(canvas.selected)
    assert visited == ["keys", "keys", "queries", OUTPUT, OUTPUT]


def test_a_part_added_to_a_full_row_squeezes_nothing(window):
    area, task = opened(window, "the-broken-head")
    task.act_out(task.rule.solution())
    area.go_on()
    area.go_on()
    settle()
    area.task.act_out(area.task.rule.solution())
    canvas = area.task.canvas
    before = canvas.plan.rects
    hands.press(canvas, KEY.Key_1)
    after = canvas.plan.rects
    assert all(after[id].x() == rect.x() for id, rect in before.items())
    assert not any(after[canvas.selected].intersects(after[id]) for id in before)
