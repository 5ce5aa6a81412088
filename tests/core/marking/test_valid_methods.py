"""Valid hand methods are right or a free `close`; slips and out-of-range answers are not right.

Each typed answer is derived by hand in the comment beside it.
"""

from pathlib import Path

import numpy as np
import pytest

from core.level.calculation import Plan
from core.level.catalog import load_catalog
from core.level.loading import load_level
from core.play.dealing import deal, rule_for
from core.play.play import Play
from tests.plays import level, rule

LEVEL_DIRECTORY = Path(__file__).parents[2] / "data" / "marking"


def load_rule(level_id, task_index=0, variant=0):
    paths = {entry.id: entry.path for entry in load_catalog().entries}
    loaded = load_level(paths.get(level_id, LEVEL_DIRECTORY / f"{level_id}.json"))
    return rule_for(loaded.tasks[task_index], deal(Plan(loaded), variant))


def mark_answer(answer, typed, given=None, **task_keys):
    return rule({"answer": answer, **task_keys}, given=given or {}).mark(typed)


@pytest.mark.parametrize(
    ("level_id", "task_index", "variant", "typed"),
    [
        ("variance", 0, 0, "8.26"),  # 36.67 − 5.33²
        ("rms-norm", 0, 0, "1.45, -1.16, -0.58, -0.58"),  # times 1/3.5 ≈ 0.29
        ("the-spammer", -1, 3, "0.85"),  # the dot product of the unit vectors
    ],
)
def test_alternative_method_is_right(level_id, task_index, variant, typed):
    assert load_rule(level_id, task_index, variant).mark(typed).verdict == "right"


@pytest.mark.parametrize(
    ("answer", "typed"),
    [
        ("mean([1, 1, 4, 4, 7, 1])", "3.02"),  # 3 × 0.17 + 2 × 0.67 + 1.17
        ("7 * 5 / 9", "3.92"),  # 7 × 0.56
        ("(5 + 8) / 3", "4.34"),  # 1.67 + 2.67
        ("sigmoid(2.1)", "0.90"),  # 8.17 × (1/9.17 ≈ 0.11)
        ("sqrt(40 / 3)", "3.66"),  # 6.325 / 1.73
        ("1.35 ** 4", "3.31"),  # 1.82²
        ("log(8 / 3)", "0.98"),  # 2.08 − 1.10
        ("product([1.25, 1.1, 3])", "4.14"),  # 1.38 × 3
        ("exp(3) + 0", "20.12"),  # 2.72³
    ],
)
def test_rearranged_formula_is_right(answer, typed):
    assert mark_answer(answer, typed).verdict == "right"


@pytest.mark.parametrize(
    ("answer", "typed"),
    [
        ("50 / 7", "7.00"),  # 50 × 0.14
        ("softmax([3, 1])", "0.80, 0.11"),  # 20.09 and 2.72, times 1/22.81 ≈ 0.04
        ("variance([19, 12, 15])", "8.32"),  # 243.33 − 15.33²
        ("pi * 49", "153.86"),  # 3.14 × 49
    ],
)
def test_lossy_method_is_a_free_close_that_asks_for_more_places(answer, typed):
    mark = mark_answer(answer, typed)
    assert (mark.verdict, mark.free, mark.slips) == ("close", True, ())
    assert "Keep more places" in mark.note.text


def test_rounding_that_differs_from_cell_to_cell_is_not_wrong():
    mark = mark_answer("layer_norm([[7, 1, 5, 3], [9, 3, 9, 3]])[:, 0]", "1.37 1.00")
    assert mark.verdict in ("right", "close")  # 7 × 0.45 − 4 × 0.4464


def test_lossy_methods_never_cost_a_try():
    play = Play(level({"answer": "500 / 7"}))
    verdicts = [play.submit([typed]).verdict for typed in ("70", "71.5", "71.45")]
    assert (verdicts, play.tries) == (["close", "close", "right"], 0)  # × 0.14, 0.143, 0.1429


@pytest.mark.parametrize(
    ("answer", "typed"),
    [("50 / 7", "7.07"), ("1000 / 300", "0"), ("dot([3, 4], [5, 6])", "39.01"), ("6 / 3", "2.02")],
)
def test_answer_that_no_method_gives_is_wrong(answer, typed):
    assert mark_answer(answer, typed).verdict == "wrong"


def test_count_is_never_right_by_a_lossy_method():
    assert mark_answer("600 / 3", "198", decimals=0).verdict == "close"  # 600 × 0.33


@pytest.mark.parametrize("answer", ["cos(90)", "0.1 + 0.2 - 0.3"])
def test_only_zero_has_the_significant_figures_of_zero(answer):
    task = rule({"answer": answer, "significant": 3})
    verdicts = [task.mark(typed).verdict for typed in ("0", "0.00", "0.004", "6.12e-17")]
    assert verdicts == ["right", "right", "wrong", "wrong"]
    assert task.mark("5.55e-17").verdict != "right"


@pytest.mark.parametrize("typed", ["1e-300 1e-300", "1e300 -1e300", "-inf inf"])
def test_extreme_numbers_are_wrong_without_a_warning(typed):
    assert mark_answer("softmax([1, -inf]) + 0.5 ** inf", typed, significant=2).verdict == "wrong"


def test_negative_share_is_wrong():
    mark = load_rule("negative-share").mark("-0.005")
    assert mark.verdict == "wrong"
    assert "between 0 and 1" in mark.note.text


@pytest.mark.parametrize(
    ("answer", "outside", "inside"),
    [
        ("softmax([2.3, -3.5])[0]", "1.008", "0.998"),
        ("cosine([3, 4.1], [3, 4])", "1.007", "1"),
        ("cosine([3, 4.1], [-3, -4])", "-1.007", "-1"),
        ("exp([3, -1.9])[1] / sum(exp([3, -1.9]))", "-0.003", "0.01"),
        ("variance([1 / 3, 0.4, 0.55])", "-0.002", "0.01"),
    ],
)
def test_answer_outside_the_range_is_wrong_within_the_tolerance(answer, outside, inside):
    task = rule({"answer": answer})
    assert abs(float(outside) - task.key.truth[0]) <= task.key.tolerance[0]
    assert (task.mark(outside).verdict, task.mark(inside).verdict) == ("wrong", "right")
    assert not task.is_right(outside)


def test_method_that_overshoots_the_range_is_not_right_and_costs_nothing():
    mark = mark_answer("softmax([4, 0])[0]", "1.09")  # 54.6 × (1/55.6 ≈ 0.02)
    assert (mark.verdict, mark.free) == ("close", True)


@pytest.mark.parametrize(
    "typed", ["0.145 0.226 0.210 0.129 0.113 0.177", "0.15 0.23 0.21 0.13 0.11 0.18"]
)
def test_softmax_without_exponentials_is_wrong(typed):
    task = load_rule("near-softmax")
    mark = task.mark(typed)
    assert (mark.verdict, mark.slips) == ("wrong", ("scores-over-sum",))
    assert not task.is_right(typed)
    assert task.mark("0.14 0.23 0.21 0.13 0.12 0.17").verdict == "right"


@pytest.mark.parametrize(
    ("answer", "typed", "slip"),
    [
        ("softmax([1.2, 0.9])", "4/7, 3/7", "scores-over-sum"),  # true: 0.5744, 0.4256
        ("softmax([0.1, 0.05, 0], 1.1)", "0.3518 0.3330 0.3152", "times-temperature"),
        ("variance([0.1, 0.2, 0.4, 0.3, 0.33, 0.21])", "0.01155", "variance-n-minus-1"),
    ],
)
def test_slip_within_the_tolerance_is_wrong(answer, typed, slip):
    mark = mark_answer(answer, typed)
    assert mark.verdict == "wrong"
    assert slip in mark.slips


def test_slip_in_one_cell_within_the_tolerance_is_not_right():
    # The first root has 2³ for 3²: (−3 − √88) ÷ 10, where the true value is (−3 − √89) ÷ 10.
    roots = "[-3 - sqrt(3 ** 2 + 80), -3 + sqrt(3 ** 2 + 80)] / 10"
    assert mark_answer(roots, "-1.2381, 0.6434").verdict == "close"
    assert mark_answer(roots, "-1.2434, 0.6434").verdict == "right"


def test_answer_from_a_slip_and_from_a_method_alike_is_close_and_blames_nobody():
    # 50 × 0.14 is 7, and so is the level's own slip.
    slip = {"id": "whole-weeks", "help": "Keep the remainder.", "replace": {"days": "49"}}
    task = rule({"answer": "days / 7"}, given={"days": 50}, slips=[slip])
    mark = task.mark("7")
    assert (mark.verdict, mark.free, mark.slips) == ("close", True, ())
    assert "Keep the remainder." in mark.note.text
    assert task.mark("49/7").slips == ("whole-weeks",)


def test_omitting_eps_is_right_at_any_precision():
    assert mark_answer("layer_norm([1, 2, 3])", "-1.224745 0 1.224745").verdict == "right"


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("0.67 0.33 0", "right"),
        ("0.67 0 0.33", "right"),
        ("0.67 0.33 0.33", "wrong"),
        ("0.67 0 0", "wrong"),
        ("0 0.5 0.5", "wrong"),
    ],
)
def test_either_tied_entry_may_be_kept_but_not_both(typed, verdict):
    assert load_rule("top-k-tie").mark(typed).verdict == verdict


@pytest.mark.parametrize(
    ("answer", "typed"),
    [
        ("top_p([0.4, 0.3, 0.3], 0.6)", "0.57 0 0.43"),
        ("top_k([0.2, 0.2, 0.2, 0.2, 0.2], 2)", "0 0 0 0.5 0.5"),
        ("top_k([[0.5, 0.25, 0.25], [0.3, 0.3, 0.4]], 2)", "0.67 0 0.33; 0 0.43 0.57"),
        ("dot(top_k(softmax([1, 0, 0]), 2), [1, 2, 4])", "1.81"),  # 0.731 + 4 × 0.269
    ],
)
def test_any_tie_break_is_right(answer, typed):
    task = rule({"answer": answer})
    assert task.mark(typed).verdict == "right"
    assert task.is_right(typed)


def test_percent_sign_is_right_where_the_answer_is_a_percentage():
    task = load_rule("percentage")
    assert [task.mark(typed).verdict for typed in ("13%", "13", "13 percent")] == ["right"] * 3
    assert list(task.entry(["13%"]).values()) == [13]
    mark = task.mark("15%")
    assert (mark.verdict, mark.slips) == ("wrong", ())


def test_percent_signs_are_right_in_a_list_of_percentages():
    assert mark_answer("softmax([0, 1, 2]) * 100", "9%, 24%, 67%", decimals=0).verdict == "right"


@pytest.mark.parametrize(
    ("answer", "typed", "advice"),
    [
        ("softmax([0, 1, 2])", "9, 24, 67", "Add the % sign"),
        ("3 / 8", "37.5", "Add the % sign"),
        ("62 - 49", "13%", "without it"),
        ("2 / 3", "0.67%", "without it"),
    ],
)
def test_factor_of_100_is_a_free_nudge(answer, typed, advice):
    mark = mark_answer(answer, typed)
    assert (mark.verdict, mark.free, mark.slips) == ("close", True, ())
    assert advice in mark.note.text


def test_wrong_percentages_get_no_nudge():
    assert mark_answer("softmax([0, 1, 2])", "19, 24, 57").verdict == "wrong"


def test_every_site_that_fits_is_named():
    note = load_rule("backprop").mark("0.312, 0.208").note
    assert "In **a − t** or in **1 − a**" in note.text
    assert not note.lines


def test_sites_are_named_by_their_names():
    keys = {"given": {"p": 7, "q": 2, "r": 9}, "compute": {"gap": "p - q", "rise": "r - q"}}
    assert (
        "In **gap** or in **rise**" in rule({"answer": "gap * rise"}, **keys).mark("-35").note.text
    )


def test_no_site_is_named_if_too_many_fit():
    note = mark_answer("(9 - 2) * (8 - 3) * (7 - 4) * (6 - 4)", "-210").note
    assert "wrong way round" in note.text
    assert "In **" not in note.text
    assert not note.lines


def test_only_site_that_fits_keeps_its_working():
    note = mark_answer("(9 - 2) * 3 + (8 - 4)", "-17").note
    assert "2 − 9" in str(note.lines[0])


def test_missing_transpose_in_three_hats_is_told_to_pair_rows_with_rows():
    marks = []
    for variant in range(8):
        task = load_rule("three-hats", -1, variant)
        queries, keys = (task.calculation.givens[name] for name in "QK")
        if not np.array_equal(keys, keys.T):
            marks.append(task.mark(str((queries @ keys).tolist())))
    assert len(marks) > 4
    for mark in marks:
        assert "Pair rows with rows" in mark.note.text
        assert "column" not in mark.note.text


TABLES = {"q": [[1, 2], [3, -1]], "k": [[2, 1], [-1, 3]]}


@pytest.mark.parametrize(
    ("answer", "typed", "slip"),
    [
        ("q @ transpose(k)", "0 7; 7 0", "transpose-left-out"),
        ("attention_scores(q, k)", "0 4.95; 4.95 0", "transpose-left-out"),
        ("q @ k", "4 5; 5 -6", "row-by-row"),
    ],
)
def test_pairing_advice_depends_on_the_transpose(answer, typed, slip):
    assert slip in mark_answer(answer, typed, TABLES).slips


def test_catches_still_accepts_the_parent_slip_at_a_transpose():
    mark = mark_answer("q @ k.T", "0 7; 7 0", TABLES, catches=["row-by-row"])
    assert mark.slips == ("transpose-left-out",)
