import html
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from core.classroom.moodle import moodle_xml
from core.classroom.worksheet import Worksheets
from core.level.loading import load_level
from core.play.slip_answers import slip_answers
from desktop_app.commands.steps import finish
from desktop_app.exporting import export
from tests.moodle import get_box_width, grade_number, parse_blanks
from tests.plays import WHO_IS_IT, level

EMOTICONS = ["(y)", "(n)", "(h)", "( )", ":)", ":(", ";-)", "8-)", "8-.", ":-/", "|-.", "}-]"]


def export_question(made):
    """The first variant's question text, and its sheet."""
    sheet = Worksheets(made).sheet(0)
    return ElementTree.fromstring(moodle_xml([[sheet]])).findtext(".//questiontext/text"), sheet


@pytest.mark.parametrize(
    "tasks",
    [
        [{"answer": "[0, 1 / 3, -1234.5] * x"}],
        [{"answer": "0 * x", "decimals": 0}, {"answer": "x / 7", "decimals": 4}],
        [{"answer": "[-inf, 0, 2] * x"}],
    ],
)
def test_box_width_does_not_depend_on_the_answer(tasks):
    text, _ = export_question(level(*tasks, given={"x": 1}))
    assert len({get_box_width(blank) for blank in parse_blanks(text)}) == 1


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ({"answer": "x / 3"}, "0.67"),
        ({"answer": "-x / 7", "decimals": 4}, "-0.2857"),
        ({"answer": "x * 10000 / 3", "significant": 3}, "6670"),
        ({"answer": "x / 3e9", "significant": 2}, "6.7e-10"),
        ({"answer": "x * 123456789012345", "decimals": 0}, "246913578024690"),
    ],
)
def test_the_displayed_key_has_the_asked_precision(task, expected):
    [blank] = parse_blanks(export_question(level(task, given={"x": 2}))[0])
    assert next(answer for is_right, answer, _ in blank if is_right).split(":")[0] == expected


@pytest.mark.parametrize("seed", range(12))
def test_moodle_and_the_game_accept_the_same_numbers(seed):
    x = np.random.default_rng(seed).uniform(-9, 9, 2).round(2).tolist()
    expression = ["x[0] / 7", "x[0] * x[1]", "softmax(x / 9)[0]", "sum(x) / 4"][seed % 4]
    text, sheet = export_question(level({"answer": expression}, given={"x": x}))
    [blank], rule = parse_blanks(text), sheet.questions[0].rule
    truth, tolerance = rule.key.truth[0], rule.key.tolerance[0]
    candidates = [f"{truth + offset / 100:.2f}" for offset in range(-8, 9)]
    accepted = [typed for typed in candidates if rule.is_right([typed])]
    assert 0 < len(accepted) < len(candidates)
    assert [typed for typed in candidates if grade_number(blank, float(typed))[0]] == accepted
    for typed in (f"{truth + offset / 2000:.4f}" for offset in range(-60, 61)):
        if not typed.endswith("00"):  # More places than asked: the tolerance decides.
            assert grade_number(blank, float(typed))[0] == (abs(float(typed) - truth) <= tolerance)


@pytest.mark.parametrize(
    ("answer", "x", "typed", "is_right"),
    [("variance(x)", [9, 2, 5], 8.26, True), ("softmax(x)", [-9, 0, 1], -0.004, False)],
    ids=["mean of squares", "negative share"],
)
def test_moodle_follows_the_game_s_methods_and_ranges(answer, x, typed, is_right):
    text, _ = export_question(level({"answer": answer}, given={"x": x}))
    assert grade_number(parse_blanks(text)[0], typed)[0] == is_right


@pytest.mark.parametrize("emoticon", EMOTICONS)
def test_no_text_is_left_for_the_emoticon_filter(emoticon):
    words = f"f{emoticon} and $g{emoticon} x$"
    options = [{"text": words, "reason": words, "when": True}, {"text": "b"}]
    made = level(
        {"type": "choose", "prompt": words, "options": options},
        {"answer": "2 * x"},
        given={"x": {"columns": [emoticon], "value": [1]}},
    )
    text, _ = export_question(made)
    _, option, reason = parse_blanks(text)[0][0]
    for field in (re.sub(r"\{1:.*?\}", "", text), option, reason):
        assert emoticon not in field and f"f{emoticon}" in html.unescape(field)


def test_a_number_copied_from_moodle_can_be_pasted_back(tmp_path):
    task = {"prompt": "Add ${{a}}$ and {{b}}.", "answer": "a + b", "decimals": 0}
    made = level(task, given={"a": -3, "b": -50257})
    finish(export([made], "moodle", path := tmp_path / "bank.xml", [""]))
    xml = path.read_text("utf-8")
    assert "−" not in xml and "and -50257." in xml and "The answer is -50260." in xml


@pytest.mark.parametrize(
    "wrong_expressions",
    [
        [f"x + {n}" for n in range(1, 21)],
        [f"x + {n / 100}" for n in range(2, 14)],
        ["x + 1", "1 + x", "2 * x - 9", "x + 2 - 1"],
    ],
    ids=["many", "adjacent", "coinciding"],
)
def test_every_slip_gets_its_advice(wrong_expressions):
    slips = [
        {"id": f"s{n}", "help": f"Advice {n}.", "replace": {"y": expression}}
        for n, expression in enumerate(wrong_expressions)
    ]
    made = level({"answer": "y"}, given={"x": 10}, compute={"y": "x * 1"}, slips=slips)
    [blank] = parse_blanks(export_question(made)[0])
    for n, expression in enumerate(wrong_expressions):
        is_right, feedback = grade_number(blank, eval(expression, {"x": 10}))
        assert not is_right and f"Advice {n}." in feedback


def test_every_built_in_slip_gets_its_advice_in_each_cell_that_it_changes():
    text, sheet = export_question(load_level(WHO_IS_IT))
    blanks, checked_count = iter(parse_blanks(text)), 0
    for rule in (question.rule for question in sheet.questions):
        for index, blank in zip(range(len(rule.key.asked)), blanks, strict=False):
            for slip in slip_answers(rule):
                is_right, feedback = grade_number(blank, slip.values[index])
                assert is_right or feedback
                checked_count += not is_right
    assert checked_count > 50


def test_a_numbered_list_keeps_its_first_number():
    text, _ = export_question(level({"prompt": "3. Add.\n4. Halve.", "answer": "1 + 1"}))
    assert '<ol start="3">' in text
