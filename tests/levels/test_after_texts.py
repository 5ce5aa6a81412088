"""A task's `after` text is true for every winning setting, not only for the stored solution."""

import math

import numpy as np
import pytest

from tests.levels.built_in import (
    evaluate_expression,
    find_winning_settings,
    load_rule,
    parse_number,
    render_after,
)


def test_bucket_chain_reports_the_run_count_that_was_set():
    rule = load_rule("bucket-chain", "reuse")
    settings = find_winning_settings(rule)
    assert [parse_number("# runs", render_after(rule, setting)) for setting in settings] == [7, 8]


@pytest.mark.parametrize("variant", range(3))
def test_cart_reports_the_projection_at_the_winning_angle(variant):
    rule = load_rule("the-stubborn-cart", "agree", variant)
    for setting in find_winning_settings(rule):
        angle = math.radians(setting["turn"] - rule.calculation.givens["heading"])
        stated = parse_number("shadow, #", render_after(rule, setting))
        assert stated == pytest.approx(2 * math.cos(angle), abs=0.005)


def test_either_xor_neuron_can_be_the_inhibitory_one():
    rule = load_rule("stair-light", "xor")
    biases, weights = np.arange(-2, 2.5, 0.5), np.arange(-3, 3.5, 0.5)
    candidates = np.stack(np.meshgrid(biases, biases, weights, weights), -1).reshape(-1, 2, 2)
    hidden = np.maximum(np.arange(3)[:, None] + candidates[:, None, 0], 0)
    contributions = hidden * candidates[:, None, 1]  # (candidates, switches flipped, neurons)
    is_winner = np.all(abs(contributions.sum(-1) - [0, 1, 0]) <= 0.25, axis=-1)
    inhibitory_indices = set()
    for (bias, weight), terms in zip(candidates[is_winner], contributions[is_winner], strict=True):
        assert rule.is_right({"bias": bias.tolist(), "weights": weight.tolist()})
        assert weight.min() < 0 < weight.max()
        assert terms[:, weight.argmin()].argmin() == 2
        inhibitory_indices.add(weight.argmin())
    assert inhibitory_indices == {0, 1}
    assert rule.task.after.startswith("One neuron pushes the light up. The other pulls it down")


def test_token_table_holds_most_parameters_of_every_winning_tied_model():
    rule = load_rule("two-for-one", "fit")
    for setting in find_winning_settings(rule):
        assert 1000 * setting["width"] > evaluate_expression(rule, "total", **setting).value / 2


def test_ghost_feature_has_only_the_solution_that_is_named():
    rule = load_rule("five-into-two", "ghost")
    [setting] = find_winning_settings(rule)
    names = np.compress(setting["on"], rule.level.given["on"].columns)
    assert rule.task.after.lower().startswith(" and ".join(names))


def test_digit_reader_has_only_the_size_that_is_stated():
    rule = load_rule("count-the-dials", "digits")
    [setting] = find_winning_settings(rule)
    inputs, hidden, outputs = setting["digits"]
    parameter_count = (inputs + 1) * hidden + (hidden + 1) * outputs
    assert parse_number("# neurons", rule.task.after) == hidden + outputs
    assert parse_number("# parameters", rule.task.after) == parameter_count


def test_gpt2_parameter_count_has_only_the_shape_that_is_stated():
    rule = load_rule("rebuild-gpt2", "size")
    width, blocks = (parse_number(f"# {word}", rule.task.after) for word in ("wide", "deep"))
    assert find_winning_settings(rule) == [{"width": width, "blocks": blocks}]
