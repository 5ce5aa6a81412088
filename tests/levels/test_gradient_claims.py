"""The slopes that floor 8 states or expects equal finite differences of the loss on screen."""

import math

import numpy as np
import pytest

from tests.levels.built_in import evaluate_expression, load_rule, parse_number, render_prompt


def differentiate_numerically(function, point):
    """The central-difference gradient of `function` at `point`: (n,) → (n,)."""
    offsets = 1e-5 * np.eye(len(point))
    return np.array([function(point + d) - function(point - d) for d in offsets]) / 2e-5


def compute_loss(output, target):
    return (output - target) ** 2 / 2


def parse_target(rule, output):
    """The prompt's target, after checking the output and the loss that it states."""
    prompt = render_prompt(rule)
    target = parse_number("target #", prompt)
    assert parse_number("output #", prompt) == output
    assert parse_number("loss #", prompt) == compute_loss(output, target)
    return target


@pytest.mark.parametrize("nudges", [[0, 0, 0], [-0.25, 0, 0], [0.5, -1, 0.1]])
def test_nudge_task_displays_the_loss_that_the_intro_defines(nudges):
    rule = load_rule("whose-fault", "nudge")
    assert "(output − target)² ÷ 2" in rule.level.intro
    target = parse_number("target is #", rule.task.prompt)
    [loss_view] = (view for view in rule.views if view.title == "The loss")
    displayed = rule.scene({"nudges": nudges}).shown(loss_view.of[0]).node.value
    output = math.prod(rule.calculation.givens["weights"] + nudges)
    assert displayed == pytest.approx(compute_loss(output, target))


@pytest.mark.parametrize("variant", range(8))
def test_blame_is_the_derivative_of_the_loss_for_each_activation(variant):
    rule = load_rule("whose-fault", "back", variant)
    first, second, third = rule.calculation.givens["chain"]
    target = parse_target(rule, first * second * third)

    def compute_perturbed_loss(deltas):
        at_output, after_second, after_first, at_input = deltas
        output = (((1 + at_input) * first + after_first) * second + after_second) * third
        return compute_loss(output + at_output, target)

    at_output, *blame = differentiate_numerically(compute_perturbed_loss, np.zeros(4)).round(6)
    assert at_output == parse_number("which is #", rule.task.prompt)
    assert rule.is_right({"blame": blame})


@pytest.mark.parametrize("variant", range(12))
def test_weight_slopes_are_the_gradient_of_the_stated_loss(variant):
    rule = load_rule("whose-fault", "slopes", variant)
    x, weights = rule.calculation.givens["x"], rule.calculation.givens["w"]
    target = parse_target(rule, x * weights.prod())
    gradient = differentiate_numerically(lambda w: compute_loss(x * w.prod(), target), weights)
    assert rule.mark([f"{slope:.0f}" for slope in gradient]).verdict == "right"


@pytest.mark.parametrize("stride", [-6, 0.5, 4])
def test_fog_slope_is_the_derivative_of_its_loss(stride):
    rule = load_rule("in-the-fog", "walk")

    def evaluate_loss(strides):
        return evaluate_expression(rule, "loss", strides=strides).value

    [slope] = differentiate_numerically(evaluate_loss, np.array([stride]))
    assert evaluate_expression(rule, "felt", strides=[stride]).value == pytest.approx(slope)
    assert 2 * slope == pytest.approx(stride - rule.calculation.givens["valley"])


def test_golf_stroke_descends_the_gradient_of_the_stated_loss():
    rule = load_rule("gradient-golf", "golf")
    tee = rule.calculation.givens["tee"]
    gradient = differentiate_numerically(lambda p: p[0] ** 2 + 10 * p[1] ** 2, tee)
    ball = evaluate_expression(rule, "ball", rates=[0.03]).value
    assert ball == pytest.approx(tee - 0.03 * gradient)


def test_golf_rate_from_the_tee_overshoots_but_can_still_make_par():
    rule = load_rule("gradient-golf", "golf")
    rate = parse_number("From the tee, a rate of #", rule.task.after)
    initial_loss = evaluate_expression(rule, "loss").value
    assert evaluate_expression(rule, "loss", rates=[rate]).value > 10 * initial_loss
    assert rule.mark({"rates": [rate, 0.05]}).par


def test_golf_bounce_keeps_its_distance_from_the_valley_floor_while_the_loss_falls():
    rule = load_rule("gradient-golf", "edge")
    x, y = rule.calculation["bounce"].value.T
    assert "as far from the valley floor" in rule.task.options[rule.right[0]].reason
    assert abs(y) == pytest.approx(1)
    assert np.all(np.diff(x**2 + 10 * y**2) < 0)
