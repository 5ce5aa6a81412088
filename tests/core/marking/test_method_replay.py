"""Declared methods, their replay, the result's bounds and the interval for exports."""

import numpy as np
import pytest

from core.marking.bounds import get_bounds
from core.marking.method_graph import MAX_CELLS, MethodGraph, apply_methods
from core.marking.method_replay import replay_methods
from core.marking.precision import Precision
from core.ops.library import OPERATIONS
from core.ops.trace import ancestors, worked_parts
from core.play.slip_answers import get_accepted_interval, slip_answers
from tests.core.ops.test_every_operation import EXPRESSIONS, calculated
from tests.plays import node, rule

METHOD_SITES = [
    *("(a + b) * p", "a * p + b * p", "a / p - b / p", "sqrt(p) * sqrt(p + 1)", "(a * b) ** 2"),
    *("sqrt(p) / sqrt(p + 1)", "sqrt(p / 2)", "p ** -3", "exp(-p - 1)", "log(p / 2)"),
    *("log10(p ** 2)", "sum(log(p))", "product(p)", "log(product(p))", "m @ (n @ a)"),
    *("sum(softmax(a) * (b - dot(softmax(a), b)) ** 2)", "dot(a - mean(a), b - mean(b))"),
    *("softmax(causal_mask(m), 2)", "softmax(a) @ b"),
]


def test_every_declared_method_reproduces_its_operation_somewhere():
    applied = set()
    for expression in (*EXPRESSIONS, *METHOD_SITES):
        for step in ancestors([calculated(expression, 0)], worked_parts):
            applied |= {(step.op.name, name) for name, _ in apply_methods(step)}
    assert applied >= {(op.name, name) for op in OPERATIONS.values() for name in op.methods}


# 12 decimal places are not enough for the powers in softmax(100 * a).
@pytest.mark.parametrize("significant", [False, True])
@pytest.mark.parametrize("expression", sorted({*EXPRESSIONS, *METHOD_SITES} - {"softmax(100 * a)"}))
def test_every_route_gives_the_true_value_if_little_is_rounded(expression, significant):
    result = calculated(expression, 1)
    results = replay_methods(result, Precision(10, 12, significant), {})
    assert results.shape[1:] == result.shape
    is_finite = np.isfinite(results)
    assert is_finite.mean() >= np.isfinite(result.value).mean() / 2
    expected = np.broadcast_to(result.value, results.shape)
    np.testing.assert_allclose(results[is_finite], expected[is_finite], rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("expression", [*EXPRESSIONS, *METHOD_SITES])
def test_bounds_contain_the_value(expression):
    for step in ancestors([calculated(expression, 2)]):
        low, high = get_bounds(step)
        assert ((low - 1e-12 <= step.value) & (step.value <= high + 1e-12)).all()


def test_graph_of_a_large_calculation_stays_within_its_limit():
    table = np.random.default_rng(0).normal(size=(10, 10)).round(1).tolist()
    graph = MethodGraph(node("layer_norm(attention(x, x, x))", x=table), {}, regroup_sums=True)
    assert MAX_CELLS / 2 < sum(step.value.size for step in graph.nodes) <= MAX_CELLS


def compute_interval(answer, **level_keys):
    task = rule({"answer": answer}, **level_keys)
    return [float(end[0]) for end in get_accepted_interval(task.key, slip_answers(task))]


def test_export_interval_covers_methods_and_stops_at_bounds_and_slips():
    low, high = compute_interval("variance([9, 2, 5])")
    assert 8.1 < low < 8.22 < 8.26 < high < 8.3
    assert compute_interval("softmax([3, 2, -1.5])[2]")[0] == 0
    assert compute_interval("20 / 3")[0] > 6.6  # 20 × 0.33 loses too much.
    assert compute_interval("10 / 3")[0] < 3.3  # 10 × 0.33
    slip = {"id": "short", "help": "Use all of it.", "replace": {"a": "9.9"}}
    assert compute_interval("a / 3", given={"a": 10}, slips=[slip])[0] > 3.31
