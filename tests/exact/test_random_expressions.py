"""Each key agrees with an independent evaluator, or is refused, and few are refused."""

import numpy as np

from core.errors import InputError
from core.level.calculation import Calculation
from core.ops.exact.kernels import CELL_KERNELS, REDUCTION_KERNELS
from core.ops.library import OPERATIONS
from core.ops.operation import Kind
from tests.exact.campaign import PLAN, run_campaign
from tests.plays import rule

NEEDLESS_REFUSAL = "refused, though it has a key"


def compute_unverified_key(expression):
    cells = Calculation(PLAN, {})[expression].value.ravel()
    return None if np.isnan(cells).any() else cells.tolist()


def compute_dealt_key(expression):
    try:
        return np.ravel(
            rule({"answer": expression, "significant": 3, "working": 10}, format=2).value()
        ).tolist()
    except InputError:
        return None


def test_the_keys_of_10_000_expressions_are_true_or_refused():
    outcomes, wrong = run_campaign(10_000, seed=0)
    assert not wrong
    assert outcomes[NEEDLESS_REFUSAL] < 100
    assert outcomes["agrees"] > 9_500


def test_the_keys_of_dealt_tasks_are_true_or_refused():
    """Dealing also refuses an answer that rounding by hand would move too far."""
    outcomes, wrong = run_campaign(300, seed=1, compute=compute_dealt_key)
    assert not wrong
    assert outcomes["agrees"] > 180


def test_the_expressions_expose_plain_float64():
    def compute_or_refuse(expression):
        try:
            return compute_unverified_key(expression)
        except InputError:
            return None

    outcomes, _ = run_campaign(300, seed=1, compute=compute_or_refuse)
    assert outcomes["wrong"] > 45


def test_every_operation_without_steps_has_an_interval_kernel():
    primitives = {op for op in OPERATIONS.values() if op.kind is not Kind.MOVE and not op.work_out}
    assert primitives <= CELL_KERNELS.keys() | REDUCTION_KERNELS.keys()
