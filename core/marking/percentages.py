"""Answers that are right but for a factor of 100, from a % sign too many or too few."""

from collections.abc import Sequence

import numpy as np

from core.marking.key import Key, within
from core.marking.reading import Reading
from core.ops.explain import origin
from core.ops.identities import get_factors
from core.ops.node import Array


def convert_percentages(key: Key, readings: Sequence[Reading]) -> list[Reading]:
    """Reads 13% as 13 where the answer is itself a percentage: a product with the literal 100."""
    if not any(reading.is_percent for reading in readings) or not _is_percentage(key):
        return list(readings)
    return [_remove_percent_sign(reading) for reading in readings]


def has_extra_percent_sign(key: Key, readings: Sequence[Reading]) -> bool:
    """Whether the answer is right once its % signs are left out."""
    values = np.array([_remove_percent_sign(reading).value for reading in readings])
    has_sign = any(reading.is_percent for reading in readings)
    return has_sign and bool(within(values, key.truth, key.tolerance).all())


def lacks_percent_sign(key: Key, typed: Array) -> bool:
    """Whether `typed`, (asked,), gives an answer in [0, 1] as percentages without the sign."""
    if key.is_count or typed.max() <= 1 or not ((key.truth >= 0) & (key.truth <= 1)).all():
        return False
    return bool(within(typed / 100, key.truth, np.maximum(key.tolerance, 0.005)).all())


def _is_percentage(key: Key) -> bool:
    return all(
        any(
            not (is_divisor or factor.op or factor.name) and factor.value.tolist() == 100
            for factor, is_divisor in get_factors(node)
        )
        for node in {origin(cell).node for cell in key.cells}
    )


def _remove_percent_sign(reading: Reading) -> Reading:
    if not reading.is_percent:
        return reading
    places = None if reading.places is None else reading.places - 2
    return Reading(float(f"{reading.value * 100:.15g}"), places)
