"""Unsubmitted work is saved while it is edited, and on leaving."""

import signal
import subprocess
import sys

import pytest

from core.level.loading import find_level
from core.notation import ENGLISH
from core.play.play import open_play
from core.progress.journal import Journal
from core.progress.learners import create_learner
from desktop_app.tasks import area as area_module
from desktop_app.tasks import hands
from tests.storage_helpers import PROJECT_ROOT

STEER = {"type": "steer", "controls": {"x": {"from": 0, "to": 9}}, "goal": "x == 9"}
MERGES = {
    "type": "steer",
    "controls": {"m": {"merges": 3, "of": "text"}},
    "goal": "count(merged(text, m)) <= 2",
    "solution": {"m": "'a+b ab+c'"},
}
CASES = {
    "steer": (STEER | {"solution": {"x": 9}}, {"x": 0}, {"x": 4}),
    "merges": (MERGES, {"m": {"text": ""}, "text": {"text": "abcabc"}}, {"m": "a+b"}),
    "moves": (
        STEER | {"goal": "sum(x) == 9", "solution": {"x": [9]}, "moves": "n"},
        {"x": [0, 0, 0], "n": 0},
        {"x": [2, 3]},
    ),
    "enter": ({"answer": "x * 2"}, {"x": [1, 2]}, ["2", "4."]),
    "rank": ({"type": "rank", "by": "x", "items": ["a", "b", "c"]}, {"x": [1, 2, 3]}, [2, 1, 0]),
}


@pytest.mark.parametrize("case", CASES)
def test_unsubmitted_work_survives_leaving(window, play, case):
    task, given, draft = CASES[case]
    area = play(task, given=given)
    assert area.task.answer() != draft
    area.task.act_out(draft)
    hands.click(window.current.back_button)
    resumed = play(task, given=given)
    assert (resumed.task.answer(), resumed.play.tries) == (draft, 0)


def test_continuous_editing_does_not_postpone_the_save(qtbot, window, play, monkeypatch):
    assert area_module.AUTOSAVE_DELAY_MS < 2000
    monkeypatch.setattr(area_module, "AUTOSAVE_DELAY_MS", 200)
    task, given, _ = CASES["steer"]
    area = play(task, given=given)

    def edit_and_check():
        area.task.act_out({"x": area.task.answer()["x"] % 8 + 1})
        return bool(Journal(window.learner).of_kind("draft"))

    qtbot.waitUntil(edit_and_check)


def test_an_undo_is_saved(qtbot, window, play, monkeypatch):
    monkeypatch.setattr(area_module, "AUTOSAVE_DELAY_MS", 1)
    task, given, draft = CASES["steer"]
    area = play(task, given=given)
    area.task.act_out(draft)
    qtbot.waitUntil(lambda: len(window.journal.of_kind("draft")) == 1)
    hands.click(area.panel.undo_button)
    qtbot.waitUntil(lambda: window.journal.records[-1]["typed"] != draft)


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("damaged", [None, ["x"] * 9, {"x": 99, "m": 3}])
def test_a_damaged_draft_gives_way_to_the_previous_one(window, play, case, damaged):
    task, given, draft = CASES[case]
    play(task, given=given).task.act_out(draft)
    window.go("settings")
    saved = window.journal.records[-1]
    window.journal.append(**saved | {"typed": damaged, "previous": saved["id"]})
    assert play(task, given=given).task.answer() == draft


WIRING_SESSION = """
import sys
from pathlib import Path
from PySide6.QtCore import QPointF, QTimer
from core.progress.learners import list_learners
from desktop_app.app import run_app
from tests.desktop_app.tasks.test_wire import drop

def start_level(window):
    window.sign_in(*list_learners(Path(sys.argv[1])))
    window.go("play", level="wire-the-dot-product")
    task = window.current.area.task

    def add_part():
        drop(task, "multiply", QPointF(300, 100 + 90 * len(task.answer()["parts"])))
        QTimer.singleShot(2000, lambda: print(flush=True))

    for delay in (100, 1200):
        QTimer.singleShot(delay, add_part)

run_app(Path(sys.argv[1]), begin=start_level)
"""


@pytest.mark.parametrize("signal_name", ["SIGTERM", "SIGKILL"])
def test_a_wiring_two_seconds_old_survives_a_signal(data_folder, signal_name):
    learner = create_learner(data_folder, "Ada")
    command = [sys.executable, "-c", WIRING_SESSION, data_folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=PROJECT_ROOT) as process:
        assert process.stdout.readline() and process.stdout.readline()
        process.send_signal(getattr(signal, signal_name, signal.SIGTERM))  # Windows has no SIGKILL.
    resumed = open_play(find_level("wire-the-dot-product"), Journal(learner), ENGLISH)
    assert len(resumed.answer["parts"]) == 2
