"""A task without views shows what it starts from, as numbers, and none of the working."""

import json
from pathlib import Path

import pytest

from desktop_app.screens.autoplay import settle
from tests.plays import rule

DATA = Path(__file__).parents[2] / "data" / "display"
WORKING = {"given": {"x": [1, 2], "k": 3, "unused": 9}, "compute": {"y": "x * k", "z": "y + 1"}}


def list_entries(task):
    return [(view.type, list(view.of)) for view in task.views]


@pytest.mark.parametrize(
    ("name", "expected", "number_count"),
    [
        ("backprop", ["x", "w", "b", "t"], 6),
        ("two-heads", ["X", "Wq1", "Wk1", "Wv1", "Wq2", "Wk2", "Wv2"], 28),
    ],
)
def test_the_board_writes_out_just_the_givens(window, name, expected, number_count):
    window.go("play", level=str(DATA / f"{name}.json"))
    settle()
    [view] = window.current.area.board.views
    view.settle()
    view.grab()
    assert [shown.label for shown in view.picture.of] == expected
    assert len(view.canvas.spots) == number_count


def test_a_later_task_starts_from_the_earlier_answer():
    data = json.loads((DATA / "backprop.json").read_bytes())
    task = rule(*data["tasks"], which=1, given=data["given"], compute=data["compute"])
    assert list_entries(task) == [("matrix", ["w", "rate", "grad"])]


@pytest.mark.parametrize(
    "task",
    [
        {"answer": "z"},
        {"type": "rank", "by": "z", "items": ["a", "b"]},
        {"type": "choose", "options": [{"text": "a", "when": "z[0] > 0"}, {"text": "b"}]},
    ],
    ids=["enter", "rank", "choose"],
)
def test_no_intermediate_result_is_shown(task):
    assert list_entries(rule(task, **WORKING)) == [("matrix", ["x", "k"])]


def test_a_value_in_the_prompt_replaces_the_givens_behind_it():
    task = rule({"prompt": "Divide {{y}} by x.", "answer": "y / x"}, **WORKING)
    assert list_entries(task) == [("matrix", ["x", "y"])]


def test_an_earlier_answer_that_is_hidden_again_gives_way_to_its_givens():
    task = rule(
        {"answer": "y"}, {"type": "rank", "by": "y", "items": ["a", "b"]}, which=1, **WORKING
    )
    assert list_entries(task) == [("matrix", ["x", "k"])]


def test_constants_and_names_inside_functions_count_as_givens():
    keys = {"compute": {"W": "[[1, 0], [0, -1]]"}, "functions": {"f(v)": "v @ W * k"}}
    task = rule({"answer": "f(x)"}, given={"x": [1, 2], "k": 3}, **keys)
    assert list_entries(task) == [("matrix", ["x", "k", "W"])]


def test_a_model_s_output_counts_as_a_given():
    compute = {"run": "read('voice', 'Once there')", "p": "chance(run, ' was')", "q": "1 - p"}
    task = rule({"type": "rank", "by": "[q, q + 1]", "items": ["a", "b"]}, compute=compute)
    assert list_entries(task) == [("matrix", ["p"])]


@pytest.mark.parametrize("views", [None, [{"type": "curve", "of": ["v", "v"]}] * 4])
def test_no_needed_number_is_dropped(views):
    names = [f"n{number}" for number in range(15)]
    task = rule(
        {"answer": "+".join(names)}, given=dict.fromkeys(names, 1) | {"v": [1, 2]}, views=views
    )
    assert [name for kind, of in list_entries(task) if kind == "matrix" for name in of] == names
    assert len(task.views) <= 4


def test_steering_still_shows_the_results_that_move():
    steer = {"type": "steer", "controls": {"k": {"from": 0, "to": 5}}, "solution": {"k": 5}}
    assert ("matrix", ["k", "x", "y", "z"]) in list_entries(
        rule(steer | {"goal": "z[0] > 5"}, **WORKING)
    )
