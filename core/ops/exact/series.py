"""The trigonometric functions that `decimal` lacks, as power series with guard digits."""

from decimal import Context, Decimal, localcontext
from functools import cache
from itertools import count

GUARD_DIGITS = 12
_MAX_SERIES_ARGUMENT = Decimal("0.01")


def compute_cosine(angle: Decimal, digits: int) -> Decimal:
    """cos(`angle`) for |`angle`| ≤ 8 radians, with an absolute error below 10^−`digits`."""
    with localcontext(Context(prec=digits + GUARD_DIGITS)):
        total = term = Decimal(1)
        for order in count(2, 2):
            term *= -angle * angle / (order * (order - 1))
            if total + term == total:
                break
            total += term
        return total


def compute_arccosine(cosine: Decimal, digits: int) -> Decimal:
    """arccos(`cosine`) in radians for |`cosine`| ≤ 1, with an absolute error below 10^−`digits`."""
    with localcontext(Context(prec=digits + GUARD_DIGITS)):
        if cosine == -1:
            return compute_pi(digits)
        return 2 * _compute_arctangent(((1 - cosine) / (1 + cosine)).sqrt())


@cache
def compute_pi(digits: int) -> Decimal:
    """π, with an absolute error below 10^−`digits`."""
    with localcontext(Context(prec=digits + GUARD_DIGITS)):
        return 4 * _compute_arctangent(Decimal(1))


def _compute_arctangent(tangent: Decimal) -> Decimal:
    """arctan(`tangent`) for `tangent` ≥ 0. Halving the angle first shortens the series."""
    multiplier = 1
    while tangent > _MAX_SERIES_ARGUMENT:
        tangent /= 1 + (1 + tangent * tangent).sqrt()
        multiplier *= 2
    total = power = tangent
    for order in count(3, 2):
        power *= -tangent * tangent
        if total + power == total:
            break
        total += power / order
    return multiplier * total
