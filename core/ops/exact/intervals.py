"""Decimal interval arithmetic: each result is a pair of bounds on the true value.

The bounds coincide while the arithmetic is exact, as it is for sums and products of decimals.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, ROUND_FLOOR, Context, Decimal, Inexact
from functools import reduce
from itertools import product, starmap

from core.ops.exact.series import compute_arccosine, compute_cosine, compute_pi

# An interval around an integer is taken to be that integer if its width is below
# 10^−(SNAP_DIGITS + SNAP_ORDER × exponent_range).
SNAP_DIGITS, SNAP_ORDER = 24, 6
# The cost of one transcendental function at `BASE_DIGITS`, in additions.
BASE_DIGITS, TRANSCENDENTAL_COST = 64, 20


@dataclass(slots=True, eq=False)
class Interval:
    lower: Decimal
    upper: Decimal

    @property
    def is_point(self) -> bool:
        return self.lower == self.upper

    @property
    def contains_zero(self) -> bool:
        return self.lower <= 0 <= self.upper


def create_point(value: Decimal | int | str) -> Interval:
    number = Decimal(value)
    return Interval(number, number)


ZERO, ONE, TWO, MINUS_ONE = map(create_point, (0, 1, 2, -1))
UNDEFINED = create_point("NaN")
"""Has no value at any precision, like 1 ÷ 0. Test for it with `is`."""
UNKNOWN = Interval(Decimal("-Infinity"), Decimal("Infinity"))
"""Not determined at this precision. Test for it with `is`."""


def find_invalid(*operands: Interval) -> Interval | None:
    """UNDEFINED or UNKNOWN, if it is among `operands` and so is the result."""
    return UNDEFINED if UNDEFINED in operands else UNKNOWN if UNKNOWN in operands else None


class IntervalArithmetic:
    """Operations at `digits` significant digits. `charge(cost)` is called before each."""

    def __init__(self, digits: int, charge: Callable[[float], None]) -> None:
        self.digits, self._charge = digits, charge
        self.exponent_range = 0
        """The largest |decimal exponent| among the operands and results so far."""
        self._context = Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])
        self._cost = max(1.0, (digits / BASE_DIGITS) ** 1.5 / 16)
        self._transcendental_cost = TRANSCENDENTAL_COST * (digits / BASE_DIGITS) ** 2.2

    def add(self, a: Interval, b: Interval) -> Interval:
        return self._evaluate_monotonic(self._context.add, a, b)

    def subtract(self, a: Interval, b: Interval) -> Interval:
        return self._evaluate_monotonic(self._context.subtract, a, b)

    def multiply(self, a: Interval, b: Interval) -> Interval:
        return self._evaluate_monotonic(self._context.multiply, a, b)

    def divide(self, a: Interval, b: Interval) -> Interval:
        if b is not UNDEFINED and b.contains_zero:
            return UNDEFINED if b.is_point else UNKNOWN
        return self._evaluate_monotonic(self._context.divide, a, b)

    def remainder(self, a: Interval, b: Interval) -> Interval:
        return self.subtract(a, self.multiply(b, self.floor(self.divide(a, b))))

    def power(self, base: Interval, exponent: Interval) -> Interval:
        if invalid := find_invalid(base, exponent):
            return invalid
        if exponent.is_point and not exponent.lower:
            return ONE
        is_integer = exponent.is_point and exponent.lower == exponent.lower.to_integral_value()
        if base.contains_zero and not (base.is_point and exponent.lower > 0):
            return UNDEFINED if base.is_point and exponent.upper < 0 else UNKNOWN
        if base.lower < 0 and not is_integer:
            return UNDEFINED if exponent.is_point else UNKNOWN
        if is_integer and exponent.lower.adjusted() < 6:
            self._charge(self._cost * (1 + exponent.lower.adjusted()))
        else:
            self._charge(4 * self._transcendental_cost)
        return self._evaluate_monotonic(self._context.power, base, exponent)

    def negative(self, x: Interval) -> Interval:
        return self.subtract(ZERO, x)

    def abs(self, x: Interval) -> Interval:
        return self.maximum(x, self.negative(x))

    def floor(self, x: Interval) -> Interval:
        return self._evaluate_monotonic(lambda bound: bound.to_integral_value(ROUND_FLOOR), x)

    def sqrt(self, x: Interval) -> Interval:
        self._charge(self._transcendental_cost / 16)
        return self._evaluate_monotonic(self._context.sqrt, x)

    def exp(self, x: Interval) -> Interval:
        self._charge(self._transcendental_cost)
        return self._evaluate_monotonic(self._context.exp, x)

    def log(self, x: Interval) -> Interval:
        self._charge(3 * self._transcendental_cost)
        return self._evaluate_monotonic(self._context.ln, x)

    def log10(self, x: Interval) -> Interval:
        self._charge(3 * self._transcendental_cost)
        return self._evaluate_monotonic(self._context.log10, x)

    def sigmoid(self, x: Interval) -> Interval:
        return self.divide(ONE, self.add(ONE, self.exp(self.negative(x))))

    def tanh(self, x: Interval) -> Interval:
        return self.subtract(self.multiply(TWO, self.sigmoid(self.multiply(TWO, x))), ONE)

    def get_pi(self) -> Interval:
        return self._widen(create_point(compute_pi(self.digits)))

    def convert_to_radians(self, degrees: Interval) -> Interval:
        return self.multiply(self.divide(degrees, create_point(180)), self.get_pi())

    def cos(self, radians: Interval) -> Interval:
        period = self.multiply(TWO, self.get_pi())
        angle = self.remainder(radians, period)
        if invalid := find_invalid(angle):
            return invalid
        if angle.lower < -8 or angle.upper > 8:
            return UNKNOWN
        self._charge(2 * self._transcendental_cost)
        cosine = create_point(compute_cosine(angle.lower, self.digits))
        # The slope is at most 1, so the cosine is as uncertain as the angle.
        return self._widen(cosine, self._context.subtract(angle.upper, angle.lower))

    def sin(self, radians: Interval) -> Interval:
        return self.cos(self.subtract(radians, self.divide(self.get_pi(), TWO)))

    def arccos(self, x: Interval) -> Interval:
        """In degrees."""
        if invalid := find_invalid(x):
            return invalid
        if x.lower < -1 or x.upper > 1:
            return UNDEFINED if x.upper < -1 or x.lower > 1 else UNKNOWN
        self._charge(8 * self._transcendental_cost)
        bounds = (compute_arccosine(bound, self.digits) for bound in (x.upper, x.lower))
        radians = self._widen(Interval(*bounds))
        return self.multiply(self.divide(radians, self.get_pi()), create_point(180))

    def maximum(self, a: Interval, b: Interval) -> Interval:
        return find_invalid(a, b) or _select_bounds(max, a, b)

    def minimum(self, a: Interval, b: Interval) -> Interval:
        return find_invalid(a, b) or _select_bounds(min, a, b)

    def sum(self, terms: Sequence[Interval]) -> Interval:
        return reduce(self.add, terms, ZERO)

    def compare(self, a: Interval, b: Interval) -> Interval:
        """The sign of a − b: MINUS_ONE, ZERO, ONE, UNDEFINED or UNKNOWN."""
        self._charge(1)
        if invalid := find_invalid(a, b):
            return invalid
        if a.lower > b.upper:
            return ONE
        if a.upper < b.lower:
            return MINUS_ONE
        is_equal = a is b or (a.is_point and b.is_point) or self.subtract(a, b).is_point
        return ZERO if is_equal else UNKNOWN

    def record_exponent(self, number: Decimal) -> None:
        if number:
            self.exponent_range = max(self.exponent_range, abs(number.adjusted()))

    def _widen(self, x: Interval, radius: Decimal = Decimal(0)) -> Interval:
        """Widen `x`, a result of `series`, by its own error bound and by `radius`."""
        error = self._context.fma(2, radius, self._context.scaleb(1, -self.digits))
        return self.add(x, Interval(error.copy_negate(), error))

    def _evaluate_monotonic(self, function: Callable[..., Decimal], *inputs: Interval) -> Interval:
        """Bound a `function` that is monotonic in each input by its values at the corners."""
        self._charge(self._cost)
        if invalid := find_invalid(*inputs):
            return invalid
        context = self._context
        context.flags[Inexact] = False
        bounds = [(x.lower,) if x.lower == x.upper else (x.lower, x.upper) for x in inputs]
        values = [*starmap(function, product(*bounds))]
        if any(map(Decimal.is_nan, values)):
            return UNDEFINED if all(map(Decimal.is_nan, values)) else UNKNOWN
        if len(values) == 1 and not context.flags[Inexact]:
            self.record_exponent(values[0])
            return Interval(values[0], values[0])
        lower, upper = min(values), max(values)
        if context.flags[Inexact]:
            lower, upper = context.next_minus(lower), context.next_plus(upper)
        if lower != upper and (lower.is_infinite() or upper.is_infinite()):
            return UNKNOWN
        result = Interval(lower, upper) if lower == upper else self._snap_to_integer(lower, upper)
        self.record_exponent(result.upper)
        return result

    def _snap_to_integer(self, lower: Decimal, upper: Decimal) -> Interval:
        """No precision proves that √2² is 2, so a narrow enough interval is taken as proof.

        The threshold falls with `exponent_range`, which keeps 1 + e⁻¹⁰⁰⁰ distinct from 1.
        """
        integer = upper.to_integral_value(ROUND_FLOOR)
        if integer >= lower:
            width_exponent = self._context.subtract(upper, lower).adjusted()
            is_underflow = width_exponent < MIN_EMIN
            threshold = -(SNAP_DIGITS + SNAP_ORDER * self.exponent_range)
            if width_exponent < threshold and not is_underflow:
                return create_point(integer)
        return Interval(lower, upper)


def _select_bounds(select: Callable[..., Decimal], a: Interval, b: Interval) -> Interval:
    """Returns an operand itself where possible, so that `compare` can recognise it."""
    lower, upper = select(a.lower, b.lower), select(a.upper, b.upper)
    if a.upper < b.lower or b.upper < a.lower:
        return a if a.lower == lower else b
    return Interval(lower, upper)
