import gc
import json
import threading
import weakref

import pytest
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox, QWidget

from core.model.language_model import LanguageModel
from core.model.lesson import LONGEST_TEXT, usual_settings
from core.model.runs import RUN_FILE, reopen_run, train
from core.ops.trace import ancestors
from core.play import train as train_rules
from core.resources import LEVELS
from desktop_app.screens.training import TrainingScreen
from desktop_app.tasks.hands import click, press
from desktop_app.theme import look

CHOICE = QMessageBox.StandardButton
STORY = "The owl kept a red key under the mat.\r\nOne night a fox came by and asked for it. " * 4


@pytest.fixture(autouse=True)
def unsaved_runs_are_dropped_at_the_end(qtbot, monkeypatch):
    """Widgets are closed in order, so this one goes first and spares the window its question."""

    def let_go(_):
        monkeypatch.setattr(TrainingScreen, "may_leave", lambda _: True)

    qtbot.addWidget(first := QWidget(), before_close_func=let_go)
    return first


@pytest.fixture
def room(window):
    def enter(lesson="xor", **dials):
        window.go("training", lesson=lesson)
        screen = window.current
        screen.slowly.setChecked(False)
        screen.form.dials.act_out(screen.form.dials.values() | dials)
        return screen

    return enter


def finish(qtbot, screen):
    click(screen.main_button)
    qtbot.waitUntil(lambda: not screen.is_running, timeout=60_000)


def answer_with(choice):
    QTimer.singleShot(0, lambda: click(QApplication.activeModalWidget().button(choice)))


def paste(screen, text):
    QApplication.clipboard().setText(text)
    screen.form.text.paste()
    QApplication.clipboard().clear()


def test_the_tower_leads_to_the_room_and_an_untouched_room_lets_you_go(window):
    click(window.current.menu_buttons["training"])
    assert window.current.title_label.text() == "Training room"
    click(window.current.back_button)
    assert "training" in window.current.menu_buttons


def test_xor_is_learned_and_each_corner_gets_its_colour(room, qtbot):
    screen = room(steps=50, rate=0.1)
    finish(qtbot, screen)
    assert screen.display.status.parts[0] == "Step 50 of 50"
    view = screen.display.board.views[0]
    qtbot.waitUntil(lambda: view.picture.of[0].node.value is screen.now.picture.surface.chances)
    view.settle()
    image, square = view.grab().toImage(), view.canvas.fields[0].rect.adjusted(4, 4, -4, -4)
    corners = square.topLeft(), square.topRight(), square.bottomLeft(), square.bottomRight()
    colours = [image.pixelColor(corner.toPoint()) for corner in corners]
    assert [colour.blue() > colour.red() for colour in colours] == [True, False, False, True]
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=square.center().toPoint())
    made_from = ancestors([screen.display.board.inspector.cell.node])
    assert any(node.value is screen.now.learner.weights["w_in"] for node in made_from)


def test_a_run_that_is_stepped_saved_and_reopened_ends_as_an_unbroken_one(room, qtbot):
    settings = {"steps": 100, "size": 4, "examples": 20}
    screen = room("copy", **settings)
    for step in (3, 6):
        click(screen.step_button)
        qtbot.waitUntil(lambda step=step: screen.now is not None and screen.now.step == step)
    click(screen.save_button)
    qtbot.waitUntil(lambda: screen.saved_in is not None)
    screen = room("xor")
    click(screen.open_button)
    saved = screen.findChild(QMenu)
    press(saved, Qt.Key.Key_Down)
    press(saved, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: screen.main_button.text() == "Carry on")
    finish(qtbot, screen)
    *_, unbroken = train(usual_settings("copy", **settings))
    assert screen.now.latest == unbroken.latest
    click(screen.step_button)
    qtbot.waitUntil(lambda: screen.now.step > 100)
    assert screen.now.settings.steps == 200


def test_pause_stops_the_work_and_cancel_goes_back_to_the_start(room, qtbot):
    threads, screen = threading.active_count(), room(steps=10_000)
    click(screen.main_button)
    qtbot.waitUntil(lambda: screen.now is not None and screen.now.step > 0)
    click(screen.main_button)
    qtbot.waitUntil(lambda: threading.active_count() == threads)
    assert screen.main_button.text() == "Carry on"
    click(screen.cancel_button)
    qtbot.waitUntil(lambda: screen.now.step == 0)
    assert screen.main_button.text() == "Train"


@pytest.mark.parametrize(
    ("choice", "leaves", "saves"),
    [(CHOICE.Cancel, False, 0), (CHOICE.Discard, True, 0), (CHOICE.Save, True, 1)],
)
def test_closing_in_the_middle_of_a_run_asks_first(room, window, qtbot, choice, leaves, saves):
    screen = room(steps=10_000)
    click(screen.main_button)
    qtbot.waitUntil(lambda: screen.now is not None and screen.now.step > 0)
    answer_with(choice)
    assert window.close() == leaves
    assert screen.is_running != leaves
    files = list(window.learner.folder.rglob(RUN_FILE))
    assert [reopen_run(file.parent).step for file in files] == [screen.now.step] * saves


def test_a_transformer_is_replaced_only_after_asking(room, qtbot):
    screen = room("copy", steps=20, size=4, examples=2)
    finish(qtbot, screen)
    answer_with(CHOICE.Cancel)
    press(screen.form.lessons, Qt.Key.Key_Down)
    assert (screen.form.lessons.currentData(), screen.now.step) == ("copy", 20)
    press(screen.form.dials.sliders["seed"], Qt.Key.Key_Right)
    assert (screen.main_button.text(), screen.now.step) == ("Train afresh", 20)
    answer_with(CHOICE.Discard)
    finish(qtbot, screen)
    assert screen.now.settings.seed == 1


def test_a_save_that_fails_keeps_the_run(room, window, qtbot):
    screen = room(steps=20)
    finish(qtbot, screen)
    (window.learner.folder / "trained").write_text("in the way")
    answer_with(CHOICE.Save)
    click(screen.back_button)
    assert window.current is screen
    assert "Nothing could be saved" in screen.display.problem.text()


def test_a_run_that_blows_up_says_so_and_can_be_started_again(room, qtbot):
    screen = room(rate=100, steps=50)
    finish(qtbot, screen)
    assert "smaller learning rate" in screen.display.problem.text()
    screen.form.dials.act_out(screen.form.dials.values() | {"rate": 0.02})
    finish(qtbot, screen)
    assert screen.now.finished
    assert not screen.display.problem.isVisible()


@pytest.mark.parametrize("text", ["", "Too short.", " \n" * 300])
def test_too_little_text_is_explained_and_kept(room, qtbot, text):
    screen = room("text")
    paste(screen, text)
    finish(qtbot, screen)
    assert "at least 200" in screen.display.problem.text()
    assert screen.form.text.toPlainText() == text


def test_too_much_text_is_refused_as_it_is_pasted(room):
    screen = room("text")
    paste(screen, "a" * (LONGEST_TEXT + 1))
    assert "the limit is" in screen.display.problem.text()
    assert not screen.form.text.toPlainText()


@pytest.mark.parametrize("from_voice", [False, True])
def test_a_model_of_your_text_goes_to_the_lab(room, window, qtbot, monkeypatch, from_voice):
    screen, visits = room("text", size=8), []
    paste(screen, STORY)
    screen.form.from_voice.setChecked(from_voice)
    screen.form.dials.act_out(screen.form.dials.values() | {"steps": 20})
    click(screen.main_button)
    qtbot.waitUntil(lambda: screen.now is not None and screen.now.step > 1, timeout=60_000)
    assert screen.now.latest.seen_loss < screen.now.history[0].seen_loss
    monkeypatch.setattr(window, "go", lambda name, folder: visits.append((name, folder)))
    click(screen.lab_button)
    qtbot.waitUntil(lambda: bool(visits))
    [(name, folder)] = visits
    assert name == "lab"
    assert (LanguageModel.load(folder).config.width == 8) != from_voice


def test_a_damaged_save_is_explained_and_the_run_on_show_stays(room, qtbot):
    screen = room(steps=20)
    finish(qtbot, screen)
    click(screen.save_button)
    qtbot.waitUntil(lambda: screen.saved_in is not None)
    file = screen.saved_in / RUN_FILE
    file.write_bytes(file.read_bytes()[:-9])
    screen.open_run(screen.saved_in)
    qtbot.waitUntil(lambda: "damaged" in screen.display.problem.text())
    assert screen.now.step == 20


def test_a_level_trains_what_is_watched_once_and_marks_that(window, qtbot, monkeypatch, tmp_path):
    level = json.loads((LEVELS / "8-learning" / "57-the-apple-basket.json").read_bytes())
    level["tasks"][0]["settings"] |= {"steps": 60, "rate": 0.1}
    (path := tmp_path / "shorter.json").write_text(json.dumps(level))
    look.motion, ended = False, []
    train_rules._endings.clear()
    real = train_rules.Ending
    monkeypatch.setattr(train_rules, "Ending", lambda *parts: ended.append(parts) or real(*parts))
    window.go("play", level=str(path), afresh=True)
    area = window.current.area
    main = area.panel.main_button
    for skew, is_right in ((0.5, False), (1, True)):
        area.task.dials.act_out({"skew": skew})
        assert main.text() == "Train"
        click(main)
        assert main.text() == "Pause"
        qtbot.waitUntil(lambda: main.text() == "Lock it in", timeout=60_000)
        assert all(meter.met for meter in area.task.goal.goal) == is_right
        click(main)
        qtbot.waitUntil(lambda: not area.is_marking)
        assert area.play.solved == is_right
    assert [settings.skew for settings, *_ in ended] == [0.5, 1]
    click(main)
    look.motion = True
    click(main)
    qtbot.waitUntil(lambda: area.task.display.now is not None and area.task.display.now.step > 0)
    threads = threading.active_count()  # Leaving in the middle of a run stops it.
    window.go("tower")
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert threading.active_count() < threads


def test_leaving_the_room_lets_go_of_its_model(qtbot, window, room):
    screen = room("reverse")
    qtbot.waitUntil(lambda: window.current.now is not None)
    weights = weakref.ref(screen.now.learner.weights["token_table"])
    del screen
    gc.collect()  # What survives this would not be looked at again for a long time.
    window.go("settings")
    qtbot.waitUntil(lambda: weights() is None, timeout=2000)
