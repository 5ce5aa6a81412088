"""What a wiring leaves in the journal, and what the tray takes from it."""

import json

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QMessageBox, QPushButton

from core.level.catalog import load_catalog
from core.progress.journal import Journal
from desktop_app.screens.autoplay import play_to_win, settle
from desktop_app.tasks import hands
from desktop_app.window import Window
from tests.classes import sum_level, write_files
from tests.desktop_app.tasks.test_wire import drop, opened, wire, wire_a_score
from tests.plays import level_data

LEVEL = "wire-the-dot-product"


def half_built(window):
    area, task = opened(window, LEVEL)
    wire(task.canvas, "you", drop(task, "multiply", QPointF(300, 150)))
    return area, task.answer()


def kinds_on_disk(window):
    return [record["kind"] for record in Journal(window.learner).records]


def click(parent, words):
    [button] = [b for b in parent.findChildren(QPushButton) if b.text() == words]
    hands.click(button)
    settle()


def starred(task):
    return [key for key, button in task.bench.tray.buttons.items() if "★" in button.text()]


@pytest.mark.parametrize("tests_it", [False, True])
def test_a_wiring_with_a_loose_end_comes_back_and_costs_nothing(window, tests_it):
    area, built = half_built(window)
    if tests_it:
        hands.click(area.panel.main_button)
    hands.click(window.current.back_button)
    assert type(window.current).__name__ == "TowerScreen"
    again, task = opened(window, LEVEL)
    assert task.answer() == built and again.play.variant == area.play.variant
    assert again.play.stars == ["won", "unaided", "par"]
    window.go("tower")
    assert kinds_on_disk(window) == ["start", "draft"]


def test_a_wiring_outlives_the_window(qtbot, window):
    _, built = half_built(window)
    assert window.close()
    qtbot.addWidget(later := Window(window.data_folder))
    later.start(LEVEL)
    assert later.current.area.task.answer() == built


def test_a_wiring_is_kept_soon_after_an_edit_in_case_the_power_goes(qtbot, window, monkeypatch):
    monkeypatch.setattr("desktop_app.tasks.area.AUTOSAVE_DELAY_MS", 1)
    _, built = half_built(window)
    qtbot.waitUntil(
        lambda: [r.get("typed") for r in Journal(window.learner).records][-1:] == [built]
    )


def test_the_second_steps_wiring_comes_back_at_the_second_step(window):
    area, task = opened(window, LEVEL)
    wire_a_score(task)
    area.go_on()
    area.go_on()
    settle()
    drop(area.task, "dot", QPointF(300, 150))
    built = area.task.answer()
    again, task = opened(window, LEVEL)
    assert (again.play.step, task.answer()) == (1, built)


def test_leaving_a_repair_does_not_give_back_its_spares(window):
    _, task = opened(window, "the-broken-head")
    window.go("tower")
    assert kinds_on_disk(window) == []
    _, task = opened(window, "the-broken-head")
    hands.press(task.canvas, Qt.Key.Key_Left)
    for _ in range(3):
        hands.press(task.canvas, Qt.Key.Key_R)
    assert opened(window, "the-broken-head")[1].count.text().startswith("New parts tried: 3")


@pytest.mark.parametrize(
    "damaged",
    [
        None,
        {"parts": {"#1": {"part": "nonsense", "from": []}}, "out": None},
        {"parts": {"#1": {"part": "sum", "from": ["#1"]}}, "out": None},
        {"parts": {}, "out": "nobody"},
    ],
)
def test_a_damaged_draft_gives_way_to_the_one_before(window, damaged):
    _, built = half_built(window)
    window.go("tower")
    sound = window.journal.records[-1]
    window.journal.append(**sound | {"typed": damaged, "previous": sound["id"]})
    assert opened(window, LEVEL)[1].answer() == built


def test_restart_asks_before_it_clears_a_wiring(window):
    area, built = half_built(window)
    click(window.current, "Restart")
    click(window.findChild(QMessageBox), "Cancel")
    assert window.current.area is area and area.task.answer() == built
    click(window.current, "Restart")
    click(window.findChildren(QMessageBox)[-1], "Restart")
    empty = window.current.area
    assert not empty.task.answer()["parts"]
    click(window.current, "Restart")
    assert window.current.area is not empty


@pytest.mark.parametrize("level", [LEVEL, "film-night"])
def test_a_won_level_is_played_again_without_a_question(window, level):
    play_to_win(window, level)
    click(window.current, "Play again")
    assert not window.current.play.won and "draft" not in kinds_on_disk(window)


def test_a_part_is_starred_only_for_a_player_who_built_it(window):
    _, task = opened(window, "the-broken-head")
    assert starred(task) == [] and not any(box.built for box in task.editor.boxes.values())
    play_to_win(window, LEVEL)
    _, task = opened(window, "the-broken-head")
    assert starred(task) == ["dots"] and sum(box.built for box in task.editor.boxes.values()) == 1


def test_a_part_from_an_earlier_step_is_starred_also_after_a_break(window):
    area, task = opened(window, LEVEL)
    wire_a_score(task)
    area.go_on()
    area.go_on()
    assert starred(area.task) == starred(opened(window, LEVEL)[1]) == ["dot"]


def test_a_packs_part_is_starred_by_a_win_in_that_pack_alone(window):
    tray = [{"use": "+", "from_level": "sum"}, {"use": "*", "built": True}]
    task = {"type": "wire", "parts": tray, "target": "a + a"}
    level = json.dumps(level_data(task, id="twice", given={"a": 3}))
    write_files(window.data_folder / "packs" / "ours", {"sum.json": sum_level(), "2.json": level})
    window.reload_class()
    window.journal.append("win", level="pack:theirs/sum")
    assert starred(opened(window, "pack:ours/twice")[1]) == []
    play_to_win(window, "pack:ours/sum")
    assert starred(opened(window, "pack:ours/twice")[1]) == ["add"]


def test_every_starred_part_in_the_tower_is_wired_before_it_is_offered():
    wired = set()
    for entry in load_catalog().entries:
        for task in json.loads(entry.path.read_bytes())["tasks"]:
            parts = [part for part in task.get("parts", []) if isinstance(part, dict)]
            assert {part["from_level"] for part in parts if "from_level" in part} <= wired
            assert entry.id in wired or not any(part.get("built") for part in parts)
            wired |= {entry.id} if task["type"] == "wire" else set()
