"""A wiring with a part missing loses, and every equivalent wiring wins."""

from pathlib import Path

import pytest

from core.level.calculation import Plan
from core.level.catalog import load_catalog
from core.level.loading import find_level, load_level
from core.play.circuit.editor import Editor
from core.play.circuit.wiring import wiring_from
from core.play.dealing import deal, rule_for
from tests.plays import rule

LEVELS = Path(__file__).parents[2] / "data" / "levels"
TRAY = ["+", "-", "*", "/", "relu", "abs", "sqrt", "exp", "log", "sum", "maximum", "minimum"]
POSITIVE = {"random": {"from": 1, "to": 9}}
VECTOR = {"random": {"from": 1, "to": 9, "shape": [3]}}
LARGE = {"random": {"from": 5000, "to": 9000}}

# The target, the level's keys, and wirings that are equivalent to the target.
TEACHER_TASKS = [
    (
        "relu(a) + b",
        {"given": {"a": 5, "b": 7}},
        ["b + maximum(a, a - a)", "b + a - minimum(a, a - a)"],
    ),
    (
        "abs(a - b)",
        {"given": {"a": 90, "b": 7}},
        ["sqrt((a - b) * (a - b))", "relu(a - b) + relu(b - a)"],
    ),
    ("w * w + b", {"given": {"w": LARGE, "b": POSITIVE}}, ["(w + b) * w - b * w + b"]),
    ("w * w + 1", {"given": {"w": LARGE}, "require": "w >= 5000"}, ["(w + 1) * (w - 1) + 1 + 1"]),
    ("w * w * w + b", {"given": {"w": 1e6, "b": 2}, "fixed": ["w"]}, ["b + w * (w * w)"]),
    ("p * q + p", {"given": {"p": 1e-14, "q": 1e-15}}, ["p + q * p"]),
    ("maximum(a, 100)", {"given": {"a": 500}}, ["relu(a - 100) + 100"]),
    ("minimum(a, 50000) + a", {"given": {"a": POSITIVE}}, ["a + a - relu(a - 50000)"]),
    (
        "minimum(maximum(x, a), b)",
        {"given": {"x": 50, "a": 10, "b": 90}},
        ["b - relu(b - maximum(a, x))"],
    ),
    (
        "relu(a) * relu(b) * relu(c)",
        {"given": dict.fromkeys("abc", POSITIVE)},
        ["relu(relu(a) * b) * relu(c)"],
    ),
    ("sqrt(abs(a))", {"given": {"a": POSITIVE}}, ["sqrt(sqrt(a * a))"]),
    ("log(a * b)", {"given": {"a": POSITIVE, "b": POSITIVE}}, ["log(a) + log(b)"]),
    ("sqrt(a * b)", {"given": {"a": POSITIVE, "b": POSITIVE}}, ["sqrt(a) * sqrt(b)"]),
    ("a / b + a", {"given": {"a": POSITIVE, "b": POSITIVE}}, ["(a + a * b) / b"]),
    (
        "x / sum(x)",
        {"given": {"x": {"one_of": [[0.5, 0.5], [0.2, 0.8]]}}},
        ["(x + x) / sum(x + x)"],
    ),
    (
        "sum(relu(x) * y)",
        {"given": {"x": VECTOR, "y": VECTOR}},
        ["sum(x * y + relu(x - x - x) * y)"],
    ),
    ("exp(x) / sum(exp(x))", {"given": {"x": VECTOR}}, ["exp(x - log(sum(exp(x))))"]),
    ("x / sqrt(sum(x * x) + 1e-9)", {"given": {"x": VECTOR}}, ["x / sqrt(1e-9 + sum(abs(x * x)))"]),
    ("a * a - b * b", {"given": {"a": 0.3, "b": 0.3}}, ["(a + b) * (a - b)"]),
]


def find_surviving_mutants(task_rule):
    """The bypasses of one part of the solution that still win."""
    solution = wiring_from(task_rule.solution())
    assert task_rule.is_right(solution.as_json())
    mutants = (
        solution.without(part_id, source)
        for part_id in solution.behind()
        for source in set(solution.parts[part_id].sources)
    )
    return [task_rule.teller.expression(m) for m in mutants if task_rule.is_right(m.as_json())]


def create_wire_rule(target, variant=0, fixed=(), **keys):
    task = {"type": "wire", "parts": TRAY, "target": target, "fixed": list(fixed)}
    return rule(task, variant=variant, **keys)


def get_circuit_level_ids():
    entries = load_catalog().entries
    texts = {entry.id: entry.path.read_text("utf-8") for entry in entries}
    return [id for id, text in texts.items() if '"wire"' in text or '"repair"' in text]


@pytest.mark.parametrize(
    ("name", "incomplete", "complete"),
    [
        ("wire-without-relu", "a + b", "b + relu(a)"),
        ("wire-without-relu", "abs(a) + b", "relu(relu(a)) + b"),
        ("wire-without-bias", "w * w", "b + w * w"),
    ],
)
def test_a_wiring_without_a_part_loses(name, incomplete, complete):
    level = load_level(LEVELS / f"{name}.json")
    for variant in range(5):
        task_rule = rule_for(level.tasks[0], deal(Plan(level), variant))
        assert task_rule.mark(task_rule.read(incomplete)).verdict == "wrong"
        assert task_rule.mark(task_rule.read(complete)).verdict == "right"


@pytest.mark.parametrize("level_id", get_circuit_level_ids())
def test_no_part_of_a_built_in_solution_can_be_bypassed(level_id):
    level = find_level(level_id)
    dealt = deal(Plan(level))
    for task in level.tasks:
        if task.kind in ("wire", "repair"):
            assert not find_surviving_mutants(rule_for(task, dealt)), task.id


@pytest.mark.parametrize(("target", "keys", "equivalents"), TEACHER_TASKS)
def test_bypasses_lose_and_equivalent_wirings_win(target, keys, equivalents):
    for variant in range(2):
        task_rule = create_wire_rule(target, variant, **keys)
        assert not find_surviving_mutants(task_rule)
        for expression in equivalents:
            assert task_rule.mark(task_rule.read(expression)).verdict == "right", expression


def test_a_solution_that_approximates_its_target_still_sets_the_standard():
    task = {"type": "wire", "parts": ["*"], "target": "pi * r", "solution": "3.1415927 * r"}
    task_rule = rule(task, given={"r": POSITIVE})
    assert task_rule.is_right(task_rule.read("r * 3.1415927"))


def test_a_softmax_that_overflows_still_loses():
    level = find_level("wire-softmax")
    task_rule = rule_for(level.tasks[1], deal(Plan(level)))
    assert not task_rule.is_right(task_rule.read("exp(huge) / sum(exp(huge))"))


def test_the_counter_example_shows_a_difference_and_goes_on_the_canvas():
    task_rule = create_wire_rule("relu(a) + b", given={"a": 5, "b": 7})
    answer, editor = task_rule.read("a + b"), Editor(task_rule)
    assert "but not on all. With a = −" in task_rule.mark(answer).note.text
    editor.restore(answer)
    assert editor.matches
    editor.use_trial(task_rule.failing_trial(editor.wiring))
    assert not editor.matches


def test_a_small_difference_is_written_with_enough_digits():
    task_rule = create_wire_rule("w * w + 0.001", given={"w": 5000})
    note = task_rule.mark(task_rule.read("w * w")).note.text
    assert "yours gives 25,000,000, but 25,000,000.001 is wanted" in note
