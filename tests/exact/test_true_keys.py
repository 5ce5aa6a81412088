"""Overflow, underflow, cancellation and large integers give the true key, a redraw or a refusal."""

import json
import math
import unicodedata
from decimal import Decimal
from pathlib import Path

import mpmath
import pytest

from core.level.calculation import Plan
from core.level.faults import LevelError
from core.level.loading import find_level, load_level
from core.notation import ENGLISH
from core.ops.exact.series import compute_arccosine, compute_cosine, compute_pi
from core.play.checking import check_level
from core.play.dealing import deal, rule_for
from core.play.scratchpad import Scratchpad
from desktop_app.cli import main
from tests.plays import level, rule

LEVELS = Path(__file__).parents[1] / "data" / "levels"
RANDOM_DIVISOR = {"b": {"random": {"from": -1, "to": 1}}}


def load_rule(name, variant=0):
    loaded = load_level(LEVELS / f"{name}.json")
    return rule_for(loaded.tasks[0], deal(Plan(loaded), variant))


def get_verdict(task_rule, text):
    return task_rule.mark(task_rule.read(text)).verdict


def create_choice(condition):
    options = [{"text": "Yes", "when": condition}, {"text": "No", "when": f"not ({condition})"}]
    return {"type": "choose", "options": options}


def create_steer(goal, solution, **control):
    controls = {"x": {"from": 0, "to": 1, "step": 0.1} | control}
    return {"type": "steer", "controls": controls, "goal": goal, "solution": {"x": solution}}


@pytest.mark.parametrize(
    ("name", "correct", "incorrect"),
    [
        ("hidden-overflow", "0.27", "0"),
        ("large-integers", "1", "0"),
        ("float-noise", "0", "0.1"),
        ("tiny-probability", "Possible", "Impossible"),
    ],
)
def test_the_mark_command_uses_the_true_key(name, correct, incorrect, capsys):
    for answer, is_correct in ((correct, True), (incorrect, False)):
        main(["mark", str(LEVELS / f"{name}.json"), "t", "--json", "--", answer])
        verdict = json.loads(capsys.readouterr().out)["verdict"]
        assert (verdict == "right") == is_correct
    assert check_level(load_level(LEVELS / f"{name}.json")) == 1


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("log(0.01 ** 200)", -400 * math.log(10)),
        ("log(product([1e-200, 1e-200, 0.1]))", -401 * math.log(10)),
        ("log(softmax([0, 900])[0])", -900),
        ("length([3e200, 4e200]) / 1e200", 5),
        ("cosine([3e-200, 4e-200], [1, 0])", 0.6),
        ("log10(9 ** 9 ** 9) / 9 ** 9", math.log10(9)),
        ("3 ** 100 % 1000", pow(3, 100, 1000)),
        ("(2 ** 53 + 1) % 2", 1),
        ("9007199254740993 - 9007199254740992", 1),
        ("[9007199254740993, 1][0] % 10", 3),
        ("1.00000000000000000001 - 1", 1e-20),
        ("(1e16 + 3) - 1e16", 3),
        ("cos(90)", 0),
        ("sin(180)", 0),
        ("1 % 0.2", 0),
        ("0.3 % 0.1", 0),
        ("sqrt(2) ** 2 - 2", 0),
        ("variance([0.1 + 0.2, 0.3])", 0),
        ("angle([0.1, 0.7], [0.3, 2.1])", 0),
        ("floor(2.9999999999)", 2),
        ("floor(0.3 / 0.1)", 3),
        ("floor(800000 - 3e-13)", 799999),
        ("floor(0.6 % 0.2 - 1e-30)", -1),
        ("abs(tanh((sqrt(2) ** 2 - 2) * 1e30))", 0),
        ("softmax([0, 1], 1 + (1e17 + 1 - 1e17))[1]", 1 / (1 + math.exp(-0.5))),
        ("argmax([1e-15, 2e-15])", 1),
        ("[5, 6, 7, 8][7 ** 20 % 10]", 6),
    ],
)
def test_a_key_is_the_true_value(answer, expected):
    dealt = deal(Plan(level()))
    assert dealt.calculation.evaluate_exactly(answer).value == pytest.approx(expected, 1e-13, 0)


@pytest.mark.parametrize("answer", ["cos(90)", "1 % 0.2", "0.7 - 0.6 - 0.1", "sin(360)"])
def test_zero_is_correct_to_significant_figures(answer):
    task_rule = rule({"answer": answer, "significant": 3})
    assert task_rule.value() == 0
    assert get_verdict(task_rule, "0") == "right"
    assert get_verdict(task_rule, "0.2") == "wrong"


def test_the_logarithm_of_an_underflowing_power_is_marked():
    assert get_verdict(rule({"answer": "log(0.01 ** 200)"}), "-921.03") == "right"


def test_a_given_integer_keeps_all_its_digits():
    given = {"n": 12345678901234567891, "m": {"one_of": [[2**60 + 1, 4], [2**60 + 11, 4]]}}
    assert rule({"answer": "n % 10 + m[0] % 10", "decimals": 0}, given=given).value() == 1 + 7


def test_random_givens_are_the_decimals_of_their_range():
    given = {"x": {"random": {"from": 1e7, "to": 1e7 + 1, "step": 0.1, "shape": [50]}}}
    assert rule({"answer": "sum(x * 10 % 1)"}, given=given).value() == 0


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ({"answer": "exp(710)", "significant": 3}, "over the limit of 1.8"),
        ({"answer": "-(10 ** 400)", "significant": 3}, "over the limit of 1.8"),
        ({"answer": "0.01 ** 200", "significant": 3}, "too near 0"),
        ({"answer": "1e-400", "significant": 3}, "too near 0"),
        ({"answer": "1e-305", "significant": 3}, "under the limit"),
        ({"answer": "7 ** 100000 % 10"}, "cannot be determined"),
        ({"answer": "sin(exp(exp(100)))"}, "cannot be determined"),
        ({"answer": "1 / 0"}, "not a number"),
        ({"answer": "1 / (0.1 + 0.2 - 0.3)"}, "not a number"),
        ({"answer": "1 / (1 / 0)"}, "not a number"),
        ({"answer": "arccos(2)"}, "not a number"),
        ({"answer": "1", "prompt": "It is {{exp(800)}}."}, "over the limit of 1.8"),
        ({"answer": "1", "after": "It was {{6 / 0}}."}, "undefined"),
        ({"type": "rank", "by": "exp([800, 900, 1])", "items": [*"abc"]}, "over the limit of 1.8"),
        (create_choice("sigmoid(1e9) < 1"), "cannot be determined"),
        ({"type": "wire", "parts": ["exp"], "target": "exp(800)"}, "overflow"),
    ],
)
def test_a_key_that_float64_cannot_hold_is_refused(task, cause):
    with pytest.raises(LevelError, match=cause):
        check_level(level(task))


def test_the_check_command_refuses_an_overflow(capsys):
    assert main(["check", str(LEVELS / "overflow.json")])
    assert "over the limit of 1.8 × 10³⁰⁸" in "".join(capsys.readouterr())


def test_a_zero_divisor_is_redrawn():
    for variant in range(40):
        task_rule = load_rule("random-divisor", variant)
        assert task_rule.value() == 6 / int(task_rule.calculation.givens["b"])


@pytest.mark.parametrize(
    "task",
    [
        {"answer": "exp(-1 / b ** 2)"},
        {"answer": "1", "prompt": "It is {{6 / b}}."},
        {"type": "rank", "by": "[6 / b, 1]", "items": ["a", "b"]},
        create_choice("6 / b > 1"),
    ],
)
def test_a_zero_divisor_is_redrawn_wherever_it_is(task):
    assert all(
        rule(task, given=RANDOM_DIVISOR, variant=v).calculation.givens["b"] for v in range(12)
    )


def test_a_guarded_division_is_not_redrawn():
    tasks = {"answer": "where(b == 0, 7, 6 / b)"}, create_choice("b == 0 or 6 / b > 1")
    keys = {rule(*tasks, given=RANDOM_DIVISOR, variant=v).value() for v in range(12)}
    assert keys == {-6, 7, 6}


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("causal_mask([[1, 2], [3, 4]])", [[1, -math.inf], [3, 4]]),
        ("softmax([1, -inf])", [1, 0]),
        ("log([0, 1])", [-math.inf, 0]),
        ("softmax([0, -1e9])", [1, 0]),
    ],
)
def test_a_mask_stays_legal(answer, expected):
    assert rule({"answer": answer}).value() == expected


@pytest.mark.parametrize(
    ("condition", "is_true"),
    [
        ("1e-14 == 0", False),
        ("0.1 ** 400 > 0", True),
        ("1e-20 < 2e-20", True),
        ("sigmoid(40) == 1", False),
        ("1 + exp(-100) > 1", True),
        ("0.1 + 0.2 == 0.3", True),
        ("1e9 * (0.1 + 0.2) - 3e8 == 0", True),
        ("sum(softmax([1, 2, 4])) == 1", True),
        ("3 ** 40 == 3 ** 40 + 1", False),
    ],
)
def test_a_comparison_is_exact(condition, is_true):
    assert rule(create_choice(condition)).value() == [1 if is_true else 2]


def test_a_ranking_uses_true_values():
    by = "[7 ** 20 % 10, 0.5, exp(709) / (exp(710) + exp(709)), 1 % 0.2]"
    assert rule({"type": "rank", "by": by, "items": [*"abcd"]}).value() == [*"abcd"]


def test_a_goal_and_its_meter_use_true_values():
    task_rule = rule(create_steer("x ** 20 > 0 and x % 0.2 == 0", 0.2), given={"x": 0})
    for tenths in range(11):
        answer, is_met = {"x": tenths / 10}, tenths > 0 and tenths % 2 == 0
        assert (task_rule.mark(answer).verdict == "right") == is_met
        assert all(meter.met for meter in task_rule.meters(answer, "goal")) == is_met
    assert task_rule.mark({"x": 0.1 * 6}).verdict == "right"


def test_dividing_by_zero_does_not_reach_a_goal():
    task_rule = rule(create_steer("1 / x >= 10", 0.1), given={"x": 1})
    assert task_rule.mark({"x": 0}).verdict == "wrong"


@pytest.mark.parametrize(
    ("condition", "allowed"),
    [
        ("7 ** (20 + n) % 10 == 1", {0, 4}),
        ("0.1 ** (20 + n) > 0 and n < 2", {0, 1}),
        ("1e16 + n - 1e16 != n or n == 2", {2}),
    ],
)
def test_a_requirement_uses_true_values(condition, allowed):
    given = {"n": {"random": {"from": 0, "to": 5}}}
    rules = (rule({"answer": "n"}, given=given, require=condition, variant=v) for v in range(4))
    assert {task_rule.value() for task_rule in rules} <= allowed


def test_a_harmless_underflow_in_a_large_table_is_not_refused():
    given = {"x": {"random": {"from": -900, "to": 900, "shape": [300, 100]}}}
    assert rule(create_choice("max(sum(softmax(x))) < 2") | {"hide": []}, given=given).value() == [
        1
    ]


def test_text_shows_true_values():
    task_rule = rule({"prompt": "{{7 ** 20 % 10}}, {{1 % 0.2}}", "answer": "5"})
    assert task_rule.scene(task_rule.start()).fill(task_rule.task.prompt) == "1, 0"


def test_a_level_that_was_checked_before_has_true_keys_too():
    loaded = load_level(LEVELS / "large-integers.json")
    assert rule_for(loaded.tasks[0], deal(Plan(loaded), checked=True)).value() == 1


def test_the_scratchpad_gives_true_values():
    scratchpad = Scratchpad(ENGLISH, "degrees")
    assert [scratchpad.work_out(line) for line in ("7^20 % 10", "cos(90)")] == ["1", "0"]


def test_float64_arithmetic_keeps_underflow():
    assert rule(create_choice("log(0.1 ** 400) < -1000"), arithmetic="float64").value() == [1]
    story = find_level("vanishing-story")
    task_rule = rule_for(story.tasks[0], deal(Plan(story)))
    assert [n for n in range(300, 350, 5) if task_rule.is_right({"tokens": n})] == [325, 330]


@pytest.mark.parametrize("answer", ["'cat'", "w + 's'", "nth(0, w, 'dog')", "merged(w, 'c+a')"])
def test_a_text_is_refused_as_an_answer(answer):
    with pytest.raises(LevelError, match=r"tasks\[0\].answer: This is a text"):
        check_level(level({"answer": answer}, given={"w": {"text": "cat"}}))


def test_a_word_answer_is_refused_but_token_ids_are_not():
    with pytest.raises(LevelError, match="This is a text"):
        load_rule("word-answer")
    assert check_level(level({"answer": "tokens('the cat')", "decimals": 0})) == 1


def test_an_all_zero_answer_is_redrawn():
    assert all(any(load_rule("all-zero", variant).value()) for variant in range(20))
    given = {"x": {"random": {"from": -6, "to": 1, "shape": [2]}}}
    for answer in ("relu(x)", "x > 0"):
        assert all(any(rule({"answer": answer}, given=given, variant=v).value()) for v in range(9))


def test_a_rare_all_zero_answer_keeps_its_numbers():
    built_in = find_level("two-banks")
    assert rule_for(built_in.tasks[-1], deal(Plan(built_in), 161)).value() == [0, 0]


def test_intended_zeros_are_kept():
    given = {"x": {"random": {"from": -6, "to": 1, "shape": [2]}}}
    assert rule({"answer": "x - x"}, given=given).value() == [0, 0]
    assert 0 in {rule({"answer": "relu(x[0])"}, given=given, variant=v).value() for v in range(5)}


@pytest.mark.parametrize("name", ["ecuación", "한글", "Ångström-ệ"])
def test_a_decomposed_id_draws_the_same_numbers_as_a_composed_one(name):
    given = {"x": {"random": {"from": 0, "to": 99, "shape": [6]}}}
    results = []
    for form in ("NFC", "NFD"):
        spelling = unicodedata.normalize(form, name)
        task = {"id": spelling, "type": "rank", "by": "x", "items": [*"abcdef"]}
        task_rule = rule(task, id=spelling, given=given)
        results.append((task_rule.calculation.givens["x"].tolist(), task_rule.start()))
    assert results[0] == results[1]


@pytest.mark.parametrize("digits", [64, 256, 1024])
def test_the_series_are_within_their_error_bounds(digits):
    with mpmath.workdps(digits + 20):
        pairs = [(compute_pi(digits), +mpmath.pi)]
        for text in ("-1", "-0.999999999999", "-0.3", "0", "1e-30", "0.7", "0.999999999999", "1"):
            number, expected = Decimal(text), mpmath.mpf(text)
            pairs.append((compute_arccosine(number, digits), mpmath.acos(expected)))
            pairs.append((compute_cosine(8 * number, digits), mpmath.cos(8 * expected)))
        assert max(abs(mpmath.mpf(str(a)) - b) for a, b in pairs) < mpmath.mpf(10) ** -digits
