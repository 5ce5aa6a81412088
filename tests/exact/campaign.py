"""Compares answer keys with the reference evaluator.

python -m tests.exact.campaign [COUNT] [SEED]
"""

import sys
from collections import Counter

import mpmath
import numpy as np

from core.errors import InputError
from core.level.calculation import Calculation, Plan
from core.play.key_validation import require_true_value
from tests.exact.generator import ExpressionGenerator
from tests.exact.oracle import OutOfScopeError, convert_to_mpf, evaluate_reference
from tests.plays import level

RELATIVE_TOLERANCE = 1e-11  # A level can ask for at most 10 significant figures.
PLAN = Plan(level(format=2))


def compute_key(expression):
    """The cells of the key, as dealing accepts them for significant figures. None if refused."""
    calculation = Calculation(PLAN, {})
    try:
        require_true_value(calculation, expression, allow_underflow=False)
    except InputError:
        return None
    cells = calculation[expression].value.ravel()
    return None if np.isnan(cells).any() else cells.tolist()


def is_representable(cell):
    return cell is not None and (cell == 0 or 2.3e-308 < abs(convert_to_mpf(cell)) < 1.79e308)


def agrees_with_reference(cells, expected):
    return cells is not None and all(
        true is not None and mpmath.almosteq(cell, convert_to_mpf(true), RELATIVE_TOLERANCE, 0)
        for cell, true in zip(cells, expected, strict=True)
    )


def run_campaign(count, seed, compute=compute_key):
    """Counts the outcomes of `count` expressions in the reference's scope; lists wrong keys."""
    generator, outcomes, wrong = ExpressionGenerator(seed), Counter(), []
    while outcomes.total() < count:
        expression = generator.generate_expression()
        try:
            expected = evaluate_reference(expression)
        except OutOfScopeError:
            continue
        expected = expected if isinstance(expected, list) else [expected]
        cells = compute(expression)
        if cells is None:
            has_key = all(map(is_representable, expected))
            outcomes["refused, though it has a key" if has_key else "refused, and has no key"] += 1
        elif agrees_with_reference(cells, expected):
            outcomes["agrees"] += 1
        else:
            outcomes["wrong"] += 1
            wrong.append((expression, cells, [c and float(convert_to_mpf(c)) for c in expected]))
    return outcomes, wrong


if __name__ == "__main__":
    count, seed = [*map(int, sys.argv[1:]), 0][:2] if sys.argv[1:] else (10_000, 0)
    outcomes, wrong = run_campaign(count, seed)
    print(*wrong[:20], dict(outcomes), sep="\n")
    sys.exit(bool(wrong))
