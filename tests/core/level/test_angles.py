"""sin and cos take radians in format 2 and degrees in format 1, unless `angles` says otherwise."""

import json
import math
from pathlib import Path

import pytest

from core.level.calculation import Plan
from core.level.faults import LevelError
from core.level.loading import parse_level
from core.level.templates import template_files
from core.ops.code import numpy_code
from core.play.checking import check_level
from core.play.dealing import deal, rule_for
from core.play.play import Play
from desktop_app.tasks.area import PlayArea
from tests.plays import level, rule

SINE_POSITIONS = Path(__file__).parents[2] / "data" / "levels" / "sine-positions.json"
RADIANS = [{"format": 2}, {"format": 2, "angles": "radians"}, {"format": 1, "angles": "radians"}]
DEGREES = [{"format": 1}, {"format": 1, "angles": "degrees"}, {"format": 2, "angles": "degrees"}]
UNITS = [*((keys, 1) for keys in RADIANS), *((keys, math.pi / 180) for keys in DEGREES)]


@pytest.mark.parametrize(("keys", "radians_per_unit"), UNITS)
def test_position_encodings_use_the_unit_of_the_level(keys, radians_per_unit):
    loaded = parse_level(json.loads(SINE_POSITIONS.read_bytes()) | keys)
    task_rule = rule_for(loaded.tasks[0], deal(Plan(loaded), 1))
    angle = float(task_rule.calculation.givens["pos"]) * radians_per_unit
    expected = [f(angle / divisor) for divisor in (1, 100) for f in (math.sin, math.cos)]
    assert task_rule.value() == pytest.approx(expected)
    assert ("°" in str(task_rule.worked())) == (keys in DEGREES)
    printed = []
    exec(numpy_code(task_rule.key.answer), {"print": printed.append})
    assert printed[0] == pytest.approx(expected)


@pytest.mark.parametrize("keys", RADIANS)
@pytest.mark.parametrize(
    ("answer", "expected"),
    [("10 * sin(pi / 2)", 10), ("sin(pi)", 0), ("cos(arccos(0.6) * pi / 180)", 0.6)],
)
def test_pi_is_half_a_turn_in_radians(keys, answer, expected):
    assert rule({"answer": answer}, **keys).value() == pytest.approx(expected, 1e-13, 0)


@pytest.mark.parametrize("keys", DEGREES)
@pytest.mark.parametrize(
    "answer", ["10 * sin(pi / 2)", "cos(2 * π * x)", "sin(half)", "wave(pi)", "cos([0, pi])"]
)
def test_pi_in_degrees_is_an_error_that_names_the_fix(keys, answer):
    names = {"given": {"x": 3}, "compute": {"half": "pi / 2"}, "functions": {"wave(a)": "sin(a)"}}
    with pytest.raises(LevelError, match='Write 180 for pi, or set "angles": "radians"'):
        check_level(level({"answer": answer}, **names, **keys))


@pytest.mark.parametrize(
    ("answer", "expected"),
    [("pi * sin(30)", math.pi / 2), ("sin(2 * 180 / pi)", math.sin(2)), ("sin(degrees=30)", 0.5)],
)
def test_correct_uses_of_degrees_keep_working(answer, expected):
    assert rule({"answer": answer}).value() == pytest.approx(expected)


@pytest.mark.parametrize("answer", ["sin(arccos(0.6))", "cos(angle([1, 0], [1, 1]) / 2)"])
def test_degrees_from_another_function_are_an_error_in_radians(answer):
    with pytest.raises(LevelError, match="Multiply by pi / 180"):
        check_level(level({"answer": answer}, format=2))


@pytest.mark.parametrize(("keys", "radians_per_unit"), UNITS)
def test_a_wire_part_uses_the_unit_of_the_level(keys, radians_per_unit):
    task = {"type": "wire", "parts": ["sin", "cos", "*", "+"], "target": "sin(a + a)"}
    task_rule = rule(task, given={"a": 2}, **keys)
    assert task_rule.wanted(0).value == pytest.approx(math.sin(4 * radians_per_unit))
    assert task_rule.is_right(task_rule.read("sin(a) * cos(a) + cos(a) * sin(a)"))


@pytest.mark.parametrize(("keys", "expected"), [(RADIANS[0], "0.841471"), (DEGREES[0], "0.017452")])
def test_the_scratchpad_uses_the_unit_of_the_level(qtbot, keys, expected):
    area = PlayArea(Play(level(**keys)))
    qtbot.addWidget(area)
    area.panel.toggle_scratchpad()
    qtbot.keyClicks(area.panel.scratchpad.box, "sin(1)")
    assert area.panel.scratchpad.result.text() == f"= {expected}"


def test_an_unknown_unit_is_refused():
    with pytest.raises(LevelError, match="angles: This must be 'radians' or 'degrees'"):
        level(angles="turns")


def test_the_templates_are_in_format_2():
    assert {json.loads(path.read_bytes())["format"] for path in template_files()} == {2}
