"""The values that a range with a step allows."""

from decimal import Decimal
from functools import lru_cache

import numpy as np

from core.ops.node import Array

MAX_DECIMALS = 10


def compute_grid_values(low: float, step: float, indices: Array) -> Array:
    """The float nearest to the decimal `low` + index × `step`, in the shape of `indices`."""
    scale = _get_decimal_scale(low, step)
    return np.asarray(np.rint((low + indices * step) * scale) / scale + 0.0)  # Never −0.


@lru_cache(maxsize=256)
def _get_decimal_scale(low: float, step: float) -> float:
    """The least power of 10 that makes both `low` and `step` whole, up to 10^MAX_DECIMALS."""
    exponents = (Decimal(str(number)).normalize().as_tuple().exponent for number in (low, step))
    return 10.0 ** min(MAX_DECIMALS, max(0, *(-int(exponent) for exponent in exponents)))
