"""A teacher sets up a class, and learners play in it, through the real window."""

import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDropEvent, QImage
from PySide6.QtWidgets import QFileDialog, QMessageBox

from core.classroom.settings import change_settings, load_settings
from core.notation import ENGLISH
from core.play.play import open_play
from core.progress.learners import list_learners
from core.progress.pins import hash_pin
from desktop_app.screens.autoplay import play_to_win
from desktop_app.screens.class_cards import AssignmentsCard
from desktop_app.screens.lab.sources import downloads_allowed
from desktop_app.screens.teacher import PAGES
from desktop_app.window import Window
from tests.classes import play_sum, sum_level, write_files, write_zip

KEY = "pack:ours/sum"


@pytest.fixture(autouse=True)
def no_voice(monkeypatch):
    from desktop_app.screens import tower

    monkeypatch.setattr(tower, "SIDE_CARDS", [c for c in tower.SIDE_CARDS if "class_cards" in c])


@pytest.fixture
def pack(data_folder):
    return write_files(data_folder / "packs" / "ours", {"sum.json": sum_level()})


def screen_name(window):
    return type(window.current).__name__


def enter(qtbot, window, text):
    qtbot.keyClicks(window.focusWidget(), text)
    qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Return)


def answer(window, text):
    [box] = (box for box in window.findChildren(QMessageBox) if box.isVisible())
    next(choice for choice in box.buttons() if choice.text() == text).click()


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    held = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *held))


def test_every_teachers_page_is_behind_the_pin_until_the_teacher_leaves(qtbot, window):
    window.go("class")
    enter(qtbot, window, "2468")
    enter(qtbot, window, "2468")
    for name in ("teacher", *(page[0] for page in PAGES)):
        window.go("tower")
        window.go(name)
        enter(qtbot, window, "1111")
        assert screen_name(window) == "PinScreen"
    window.go("teacher")
    enter(qtbot, window, "2468")
    window.current.page_buttons["learners"].click()
    assert screen_name(window) == "LearnersPage"


def test_a_file_damaged_during_play_locks_the_teachers_pages(window, data_folder):
    change_settings(data_folder, teacher_pin=hash_pin("2468"), downloads=False)
    window.go("tower")
    write_files(data_folder, {"class.json": "{"})
    window.go("tower")
    window.go("teacher")
    assert screen_name(window) == "TowerScreen"
    assert "class.json" in window.toast.message.text()
    assert not downloads_allowed(window)


DAMAGED_START = """
import sys
from PySide6.QtCore import QTimer
from desktop_app import app, cli

qt = app.make_application()
QTimer.singleShot(0, lambda: [(print(w.text()), w.close()) for w in qt.topLevelWidgets()])
sys.exit(cli.main([]))
"""


def test_a_damaged_file_stops_the_start_with_a_message(data_folder):
    write_files(data_folder, {"class.json": '{"salt": "a",}'})
    run = subprocess.run([sys.executable, "-c", DAMAGED_START], capture_output=True, timeout=60)
    assert run.returncode == 1
    assert b"comma after the last item" in run.stdout


def test_a_pasted_roster_reaches_the_first_screen(qtbot, window, data_folder):
    window.go("learners")
    page = window.current
    page.roster.box.setPlainText("Surname\tForename\nLee\tSam\n")
    page.go_back()
    answer(window, "Add them")
    window.go("players")
    enter(qtbot, window, "sam")
    qtbot.keyClick(window.current.players, Qt.Key.Key_Return)
    assert window.learner.name == "Sam Lee"
    assert [learner.name for learner in list_learners(data_folder)] == ["Ada", "Sam Lee"]


def test_deleting_the_learner_who_is_signed_in_asks_first_and_signs_them_out(window, data_folder):
    window.go("learners")
    page = window.current
    page.list.setCurrentRow(0)
    for choice, left in (("Cancel", 1), ("Delete", 0)):
        page.delete_button.click()
        answer(window, choice)
        assert len(list_learners(data_folder)) == left
    page.bin.setCurrentRow(0)
    page.restore_button.click()
    window.go("tower")
    assert screen_name(window) == "PlayersScreen"
    assert window.current.players.item(0).text() == "Ada"


def test_an_assignment_opens_a_locked_level_from_the_tower(qtbot, window, data_folder):
    first, second = window.catalog.floors[3].entries[:2]
    window.go("assignments")
    page = window.current
    page.title_box.setText("Week 1")
    page.items[second.id].setCheckState(0, Qt.CheckState.Checked)
    page.save_button.click()
    page.floor_boxes[5].click()
    window.go("tower")
    tiles = window.current.map.tiles
    assert (tiles[first.id].is_open, tiles[second.id].is_open) == (False, True)
    assert all(tiles[entry.id].is_open for entry in window.catalog.floors[5].entries)
    qtbot.waitUntil(lambda: bool(window.current.findChildren(AssignmentsCard)))
    window.current.findChild(AssignmentsCard).play_buttons[0].click()
    assert window.current.play.key == second.id


def test_the_salt_changes_a_learners_numbers(pack, window, data_folder):
    change_settings(data_folder, salt="9B")
    window.go("tower")
    window.go("play", level=KEY)
    play = window.current.play
    plain, salted = (open_play(play.level, window.journal, ENGLISH, KEY, s) for s in ("", "9B"))
    assert plain.variant != play.variant == salted.variant


def test_a_learners_pin_is_asked_after_switching_and_at_the_next_start(qtbot, window, data_folder):
    window.go("homework")
    window.current.pin_form.first.setFocus()
    enter(qtbot, window, "moth")
    enter(qtbot, window, "moth")
    window.go("players")
    enter(qtbot, window, "Ada")
    assert (screen_name(window), window.signed_in) == ("PinScreen", False)
    enter(qtbot, window, "moth")
    assert window.learner.name == "Ada"
    qtbot.addWidget(later := Window(data_folder))
    later.start()
    assert screen_name(later) == "PinScreen"


def test_a_dropped_pack_shows_its_picture_and_earns_its_own_stars(qtbot, window, tmp_path):
    built_in = window.catalog.entries[0].id
    image = QImage(200, 100, QImage.Format.Format_RGB32)
    image.fill(QColor("#12fe34"))
    image.save(str(tmp_path / "green.png"))
    level = sum_level(built_in, intro="![green](green.png)")
    files = {"1.json": level, "green.png": (tmp_path / "green.png").read_bytes()}
    drop(window, write_zip(tmp_path / "Ours.zip", files))
    qtbot.waitUntil(lambda: window.current.levels.count() == 1)
    window.current.play_button.click()
    qtbot.waitUntil(lambda: b"\x34\xfe\x12\xff" * 100 in bytes(window.grab().toImage().bits()))
    play_to_win(window, f"pack:ours/{built_in}")
    assert not window.progress.is_won(built_in)


def test_work_goes_home_and_back_and_shows_in_the_report(
    qtbot, pack, window, tmp_path, monkeypatch
):
    school, stick = window.data_folder, tmp_path / "stick.tower"
    assignments = [{"title": "Week 1", "levels": [KEY]}]
    change_settings(school, assignments=assignments)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(stick), ""))
    window.go("tower")
    window.go("homework")
    window.current.take_button.click()

    (tmp_path / "home").mkdir()
    qtbot.addWidget(home := Window(tmp_path / "home"))
    home.start()
    drop(home, stick)
    qtbot.waitUntil(lambda: home.signed_in)
    assert home.learner_settings.assignments == load_settings(school).assignments
    a, b = play_sum(home.journal, KEY, "slip", 500, 600)
    home.go("homework")
    home.current.hand_in_button.click()

    window.go("report")
    page = window.current
    page.collect(tmp_path)
    qtbot.waitUntil(lambda: page.report is not None)
    grid = page.views[0].model()
    assert grid.index(0, 0).data() == "stuck"
    page.views[0].activated.emit(grid.index(0, 0))
    qtbot.waitUntil(lambda: page.answers.model().rowCount() == 3)
    shown = [page.answers.model().index(0, column).data() for column in (2, 3, 5)]
    assert shown == [f"a = {a}; b = {b}", str(a - b), "wrong"]
    page.save_csv(tmp_path / "class.csv")
    assert (tmp_path / "class.csv").read_text("utf-8-sig").splitlines()[1] == "Ada,0,0,0"


def test_the_teachers_desk_leads_to_the_packs(qtbot, window):
    window.go("teacher")
    window.current.page_buttons["packs"].click()
    assert screen_name(window) == "PacksScreen"
    qtbot.waitUntil(lambda: "Reading" not in window.current.outcome.text())
