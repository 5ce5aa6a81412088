"""The wrong answers that an `enter` task will recognise, for teachers and for exports."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.marking.diagnosis import mistakes
from core.marking.key import Key, within
from core.ops.node import Array
from core.ops.operation import Slip
from core.play.enter import EnterRule


@dataclass(frozen=True)
class SlipAnswer:
    slip: Slip
    values: Array
    """What it gives for the asked cells: (asked,)."""


def slip_answers(rule: EnterRule) -> list[SlipAnswer]:
    """Each slip that gives a wrong answer of the right shape. The task's `catches` come first."""
    key, found = rule.key, dict[tuple[str, bytes], SlipAnswer]()
    for mistake in mistakes(key):
        if mistake.result.shape == key.answer.shape and not mistake.slip.general:
            values = key.of(mistake.result.value).astype(float)
            is_typeable = not (np.isnan(values) | np.isposinf(values)).any()
            if is_typeable and not within(values, key.truth, key.tolerance).all():
                found[mistake.slip.id, values.tobytes()] = SlipAnswer(mistake.slip, values)
    return sorted(found.values(), key=lambda answer: not answer.slip.is_named_in(rule.task.catches))


def get_accepted_interval(key: Key, slips: Sequence[SlipAnswer]) -> tuple[Array, Array]:
    """(low, high), each (asked,), for an export that marks each cell against one interval.

    It is the tolerance, widened towards the results of other methods as far as
    `key.method_loss_limit` or one unit short of a slip's value, and clipped to `key.bounds`.
    """
    with np.errstate(invalid="ignore"):
        method_errors = key.get_method_results({}) - key.truth
        slip_errors = np.reshape([slip.values - key.truth for slip in slips], (-1, len(key.asked)))
    radii = []
    for sign in (-1, 1):
        is_outside = sign * slip_errors > key.tolerance
        nearest_slip = np.min(sign * slip_errors, axis=0, where=is_outside, initial=np.inf)
        limit = np.minimum(key.method_loss_limit, nearest_slip - 1.5 * key.unit)
        is_accepted = (sign * method_errors <= limit) & ~(key.is_exact_zero | key.is_count)
        reach = np.max(sign * method_errors, axis=0, where=is_accepted, initial=-np.inf)
        radii.append(np.maximum(key.marking_tolerance, reach + key.unit / 2))
    low, high = key.bounds
    return np.maximum(key.truth - radii[0], low), np.minimum(key.truth + radii[1], high)
