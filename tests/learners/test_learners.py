"""A few variants of each task. `python -m tests.learners` plays 200."""

import json
from functools import cache

import numpy as np
import pytest

from core.level.calculation import Plan
from core.level.loading import load_level
from core.ops.library import FUNCTIONS
from core.ops.operation import Op
from core.play.dealing import deal
from tests.learners.lesson import LEVELS_WITH_SUMS, TEACHER_LEVELS, Tally, play
from tests.learners.methods import METHODS
from tests.learners.paper import Paper
from tests.learners.pupil import Pupil, Sheet, parse

LEVEL_PATHS = {entry.id: entry.path for entry in LEVELS_WITH_SUMS}
LEVEL_PATHS |= {path.stem: path for path in TEACHER_LEVELS}

# Operations with steps for which the pupils have fewer than three methods, and why.
SINGLE_METHOD_OPERATIONS = {
    "relu": "one comparison with 0 for each cell, and no arithmetic",
    "causal_mask": "overwrites cells with −∞, and has no arithmetic",
    "arange": "lists the integers, and has no arithmetic",
    "flatten": "only moves cells",
    "join": "only moves cells",
}


@cache
def simulate_level(level_id):
    tally = Tally()
    path = LEVEL_PATHS[level_id]
    play(path, range(1 if path in TEACHER_LEVELS else 2), tally)
    return tally


@pytest.mark.parametrize("level_id", LEVEL_PATHS)
def test_honest_work_is_accepted_and_no_slip_is_right(level_id):
    tally = simulate_level(level_id)
    assert tally.honest["right"]
    assert tally.rejected + tally.accepted + tally.unnamed == []


def test_there_are_thirty_teacher_levels():
    assert len(TEACHER_LEVELS) == 30


def test_pupils_use_three_methods_for_each_multi_step_operation():
    used = set().union(*(simulate_level(level_id).used_methods for level_id in LEVEL_PATHS))
    multi_step = {"matmul"} | {
        name
        for name, function in FUNCTIONS.items()
        if not isinstance(function, Op) or function.work_out
    }
    with_three = {name for name in multi_step if sum(op == name for op, _ in used) >= 3}
    assert multi_step - with_three == set(SINGLE_METHOD_OPERATIONS)


@pytest.mark.parametrize("path", TEACHER_LEVELS, ids=lambda path: path.stem)
def test_every_method_gives_the_key_if_nothing_is_rounded(path):
    sheet = Sheet(json.loads(path.read_bytes()))
    calculation = deal(Plan(load_level(path))).calculation
    for task in sheet.level["tasks"]:
        expected, paper = calculation[task["answer"]].value, Paper()
        Pupil(sheet, calculation.givens, paper).work(parse(task["answer"]))
        choices = [{op: name} for op, _ in sorted(paper.used_methods) for name in METHODS[op]]
        for methods in (*choices, *"abcdef"):
            pupil = Pupil(sheet, calculation.givens, Paper(methods=methods))
            with np.errstate(all="ignore"):
                result = pupil.work(parse(task["answer"]))
            # Sorted, because pupils break ties in either order.
            assert sorted(result.flat) == pytest.approx(sorted(expected.flat), abs=1e-9)


def test_the_pupils_really_round_as_they_go():
    # 7.39 + 1 + 1 = 9.39, so the shares are 0.79, 0.11 and 0.11, which add up to 1.01.
    paper = Paper(places=2)
    shares = paper.softmax(np.array([2.0, 0, 0]))
    assert paper.dot(shares, np.full(3, 10.0)) == pytest.approx(10.1)


def test_methods_really_round_differently():
    # Distances from 5.33 give 24.67 ÷ 3; the mean of squares gives 36.67 − 28.41.
    papers = Paper(2), Paper(2, methods={"variance": "subtract_squared_mean"})
    results = [paper.variance(np.array([9.0, 2, 5])) for paper in papers]
    assert results == pytest.approx([8.22, 8.26])
