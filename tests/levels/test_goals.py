"""A steer goal accepts exactly the settings that satisfy the rule stated in the level's text."""

import itertools
from fractions import Fraction

import numpy as np
import pytest

from tests.levels.built_in import (
    enumerate_settings,
    evaluate_expression,
    load_rule,
    parse_number,
    render_prompt,
    requires_gpt2,
)


def assert_goal_matches(rule, predicate, settings=None):
    verdicts = set()
    for setting in settings or enumerate_settings(rule):
        verdicts.add(verdict := rule.is_right(setting))
        assert verdict == predicate(**setting), setting
    assert verdicts == {True, False}


@pytest.mark.parametrize("move", [[-2, 1, 3], [2, 0, -3], [0, 1, 0], [0, 3, 0]])
def test_first_guard_accepts_cancelling_and_one_step_moves(move):
    assert load_rule("past-the-guards", "blind-spot").mark({"tiptoe": move}).verdict == "right"


@pytest.mark.parametrize(
    ("task_id", "guard_name"), [("blind-spot", "sleepy"), ("cancel", "guard"), ("vault", "guards")]
)
@pytest.mark.parametrize("variant", range(2))
def test_guards_accept_exactly_the_nonzero_orthogonal_moves(task_id, guard_name, variant):
    rule = load_rule("past-the-guards", task_id, variant)
    guards = rule.calculation.givens[guard_name]

    def is_orthogonal(**setting):
        [move] = setting.values()
        return any(move) and not np.any(guards @ move)

    assert_goal_matches(rule, is_orthogonal)


@pytest.mark.parametrize(("task_id", "pet_index"), [("tortoise", 2), ("rabbit", 3)])
def test_pet_show_requires_the_stated_lead(task_id, pet_index):
    rule = load_rule("rig-the-pet-show", task_id)
    lead = parse_number("by # or more", rule.task.prompt)

    def has_lead(points):
        scores = rule.calculation.givens["pets"] @ points
        return scores[pet_index] - np.delete(scores, pet_index).max() >= lead

    assert_goal_matches(rule, has_lead)


def test_four_pizzas_require_the_stated_positive_total():
    rule = load_rule("break-the-pizza-rule", "greedy")
    requires_positive_total = "total above zero" in rule.task.prompt

    def has_four_pizzas(scores):
        total = sum(scores)
        is_allowed = total > 0 if requires_positive_total else total != 0
        return is_allowed and scores[0] / total >= 4

    assert_goal_matches(rule, has_four_pizzas)


def test_last_pizza_score_requires_the_stated_share():
    rule = load_rule("break-the-pizza-rule", "sneaky")
    minimum_share = Fraction(parse_number("#%", rule.task.prompt)) / 100

    def is_last_with_largest_share(scores):
        if not (total := int(sum(scores))):
            return False
        shares = [Fraction(int(score), total) for score in scores]
        return scores[0] < min(scores[1:]) and shares[0] >= minimum_share and min(shares) > 0

    assert_goal_matches(rule, is_last_with_largest_share)


def test_penguin_neuron_requires_the_stated_activation():
    rule = load_rule("penguin-patch", "match")
    minimum_activation = parse_number("strength of #", rule.task.prompt)

    def fires_for_penguin_only(pattern, bias):
        sparrow, penguin, trout = rule.calculation.givens["animals"] @ pattern + bias
        return penguin >= minimum_activation and max(sparrow, trout) <= 0

    assert_goal_matches(rule, fires_for_penguin_only)


def test_horse_requires_the_stated_probability():
    rule = load_rule("the-way-out", "horse")
    minimum_probability = parse_number("#%", rule.task.prompt) / 100

    def is_horse_probable(vector):
        exponentials = np.exp(rule.calculation.givens["table"] @ vector)
        return exponentials[-1] / exponentials.sum() >= minimum_probability

    grid = itertools.product(np.arange(-4, 4.5, 0.5).tolist(), repeat=2)
    assert_goal_matches(rule, is_horse_probable, [{"vector": list(point)} for point in grid])


@pytest.mark.parametrize("variant", range(4))
def test_merge_golf_accepts_one_token_more_than_the_record_without_par(variant):
    rule = load_rule("merge-golf", "machine", variant)
    prompt = render_prompt(rule)
    record = parse_number("down to # tokens", prompt)
    tolerance = 1 if "within one" in prompt else 0
    first_merges = " ".join(rule.solution()["merges"].split()[:3])
    token_counts = set()
    for merge in rule.text_handles["merges"].moves(first_merges):
        merges = f"{first_merges} {merge}"
        token_count = evaluate_expression(rule, "third", merges=merges).value.size
        mark = rule.mark({"merges": merges})
        assert (mark.verdict == "right") == (token_count <= record + tolerance)
        assert mark.par == (token_count <= record)
        token_counts.add(token_count)
    assert record in token_counts


@requires_gpt2
def test_copycats_prompt_allows_heads_that_are_not_induction_heads():
    rule = load_rule("the-copycats", "silence")
    attention_to_melt = evaluate_expression(rule, "pattern(reading, 1, 1)[-1]['␣melt']").value
    heads = np.ones((12, 12))
    heads[0, 0] = 0
    assert attention_to_melt < 0.2
    assert rule.is_right({"heads": heads.tolist()})
    assert rule.task.prompt.startswith("Switch heads off")
