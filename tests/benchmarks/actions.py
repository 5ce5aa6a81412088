"""Times opening, dragging, typing and marking in every level, against a bare pyqtgraph repaint.

    python -m tests.benchmarks.actions [LEVEL...]

Run it on a real display or under Xvfb. Each action is timed from the event to the painted frame.
"""

import gc
import json
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from PySide6.QtTest import QTest

from core.level.loading import load_level
from core.level.text_functions import needs_gpt2
from core.progress.learners import create_learner
from desktop_app.app import make_application
from desktop_app.preloading import preload_levels
from desktop_app.tasks.hands import wait_while
from desktop_app.theme import look
from desktop_app.window import Window
from tests.benchmarks.gestures import GESTURES, ON_SCREENS
from tests.benchmarks.timing import SIZE, Ledger, settle, timed

GOALS = {action: 4 for gestures in GESTURES.values() for action in gestures}
GOALS |= {"on another screen": 4, "open": 40}
SIDES = (4, 13)  # The usual number of cells, and ten times that.
SCREENS = ("explorer", "lab", "training", "practice", "glossary", "teacher", "studio", "tower")


def play_through(window, level, times):
    window.go("tower")
    settle()
    times["open"].append(timed(lambda: window.go("play", level=level, afresh=True)))
    area, play = window.current.area, window.current.play
    while not play.won:
        settle()
        for action, gesture in GESTURES[play.rule.task.kind].items():
            times[action] += gesture(area)
            wait_while(lambda: getattr(area.task, "is_working", False))
        if play.rule.task.type == "enter":
            [wrong] = play.rule.wrong_answers()
            kind = "diagnosis" if play.rule.is_quick else "diagnosis in the background"
            times[kind].append(timed(lambda wrong=wrong: play.rule.mark(wrong)))
        solve(area.task, play.rule)
        times["check"].append(timed(area.go_on))
        wait_while(lambda: area.is_marking)
        assert play.solved, level
        if not play.won:
            times["next step"].append(timed(area.go_on))


def solve(task, rule):
    (task.act_out if rule.task.type == "train" else task.set_answer)(rule.solution())
    wait_while(lambda: getattr(task, "is_working", False))


def square_level(folder, side):
    """Steering and calculating on attention between `side` tokens of `side` features."""
    table = {"random": {"from": -1, "to": 1, "step": 0.5, "shape": [side, side]}}
    steer = {"id": "steer", "type": "steer", "prompt": "Steer.", "goal": "x[0, 0] >= 2"}
    steer["controls"] = {"x": {"from": -2, "to": 2, "step": 0.05, "cells": [[0, 0]]}}
    steer["solution"] = {"x": "x * 0 + 2"}
    enter = {"id": "enter", "type": "enter", "prompt": "Add.", "answer": "dot(x[1], w[0])"}
    level = {"format": 1, "id": f"square-{side}", "title": "Square", "tasks": [steer, enter]}
    level["given"] = {"x": table, "w": table}
    level["views"] = [{"type": "matrix", "of": ["x", "softmax(x @ w @ x.T)"]}]
    (path := folder / f"{side}.json").write_text(json.dumps(level))
    return str(path)


def report(ledger):
    def at(percentile, rows):
        return np.percentile(rows, percentile, axis=0)

    def shown(pair):
        return "{:.1f} ({:.1f})".format(*pair)

    low, usual, high = np.percentile(ledger.units, [0, 50, 100])
    print(f"A bare repaint of eight arrows: {usual:.2f} ms, from {low:.2f} to {high:.2f}.")
    print("Times are in ms, with ratios in brackets.")
    for action, by_place in ledger.rows.items():
        every = np.concatenate(list(by_place.values()))
        print(f"{action}: median {shown(at(50, every))}, 99th percentile {shown(at(99, every))}")
        worst = {place: at(99, rows) for place, rows in by_place.items()}
        misses = sum(ratio > GOALS.get(action, np.inf) for _, ratio in worst.values())
        slowest = sorted(worst, key=lambda place: -worst[place][1])[: max(4, misses)]
        print("   slowest:", ", ".join(f"{place} {shown(worst[place])}" for place in slowest))
        if goal := GOALS.get(action):
            middle, top = (sum(at(p, r)[1] <= goal for r in by_place.values()) for p in (50, 99))
            print(f"   of {len(worst)} levels, within {goal}: {middle} by median, {top} by 99th")


def open_first(window, level):
    """As a player does, after a look at the tower. Imports arrive meanwhile."""
    job = preload_levels(window)
    wait_while(lambda: not job.finished)
    return timed(lambda: window.go("play", level=level))


def visit_screens(window, ledger):
    for screen, gesture in ON_SCREENS.items():
        with ledger.visiting(screen) as times:
            window.go(screen)
            times["on another screen"] += gesture(window.current)
    for visit, screen in enumerate(SCREENS * 4):
        with ledger.visiting(screen) as times:
            took = timed(lambda screen=screen: window.go(screen))
            times["open a screen"] += [took] * (visit >= len(SCREENS))  # The first one imports.
            QTest.qWait(200)


def main():
    make_application()
    ledger = Ledger()
    with tempfile.TemporaryDirectory() as folder:
        window = Window(Path(folder))
        look.motion = False
        window.resize(*SIZE)
        window.sign_in(create_learner(Path(folder), "Bench"))
        window.show()
        QTest.qWaitForWindowExposed(window)
        entries = window.catalog.entries
        levels = sys.argv[1:] or [e.id for e in entries if not needs_gpt2(load_level(e.path))]
        with ledger.visiting(levels[0]) as times:
            times["open the first level of a run"].append(open_first(window, levels[0]))
        for level in levels:
            with ledger.visiting(level) as times:
                play_through(window, level, times)
        for side in SIDES:
            with ledger.visiting("attention") as times:
                play_through(window, square_level(Path(folder), side), sized := defaultdict(list))
                for action in ("drag", "slider", "keystroke", "open"):
                    times[f"{action}, {side} × {side} tables"] = sized[action]
        visit_screens(window, ledger)
        window.close()
        gc.collect()
    report(ledger)


if __name__ == "__main__":
    main()
