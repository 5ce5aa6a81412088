"""A reference evaluator for level expressions, in fractions and mpmath. It imports no product code.

A vector is a list. An undefined number is None, and propagates.
"""

import ast
import math
import operator
from fractions import Fraction
from functools import reduce

import mpmath

MIN_DIGITS = 50
MAX_EXPONENT = 1200


class OutOfScopeError(Exception):
    """An intermediate result is beyond 10^±MAX_EXPONENT."""


def evaluate_reference(expression):
    """The value of `expression`, at 50 digits plus 4 for each power of 10 that it reaches."""
    tree, exponent_range = ast.parse(expression, mode="eval").body, 5
    while True:
        with mpmath.workdps(MIN_DIGITS + 4 * exponent_range):
            evaluator = ReferenceEvaluator(expression)
            result = evaluator.evaluate(tree)
        if evaluator.exponent_range <= exponent_range:
            return result
        exponent_range = evaluator.exponent_range + 5


def convert_to_mpf(x):
    return mpmath.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def broadcast(function):
    """Applies a method on defined scalars to vectors too, and normalizes each result."""

    def apply(self, *arguments):
        if lengths := [len(a) for a in arguments if isinstance(a, list)]:
            columns = (a if isinstance(a, list) else [a] * lengths[0] for a in arguments)
            return [apply(self, *cells) for cells in zip(*columns, strict=True)]
        return None if None in arguments else self.normalize_number(function(self, *arguments))

    return apply


def convert_to_common_type(a, b):
    is_rational = isinstance(a, Fraction) and isinstance(b, Fraction)
    return (a, b) if is_rational else (convert_to_mpf(a), convert_to_mpf(b))


class ReferenceEvaluator:
    def __init__(self, source):
        self.source, self.exponent_range = source, 0
        self.noise = mpmath.mpf(10) ** (15 - mpmath.mp.dps * 3 // 4)

    def evaluate(self, tree):
        match tree:
            case ast.Constant():
                return self.normalize_number(
                    Fraction(self.source[tree.col_offset : tree.end_col_offset])
                )
            case ast.Name(id=name):
                return +{"pi": mpmath.pi, "e": mpmath.e}[name]
            case ast.List(elts=entries):
                return [self.evaluate(entry) for entry in entries]
            case ast.Subscript(value=vector, slice=ast.Constant(value=index)):
                return self.evaluate(vector)[index]
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return self.subtract(Fraction(0), self.evaluate(operand))
            case ast.BinOp(left=left, op=sign, right=right):
                return self.OPERATORS[type(sign)](self, self.evaluate(left), self.evaluate(right))
            case ast.Compare(left=left, ops=[sign], comparators=[right]):
                difference = self.subtract(self.evaluate(left), self.evaluate(right))
                return self.compare_with_zero(difference, self.COMPARISONS[type(sign)])
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return getattr(self, name)(*map(self.evaluate, arguments))
        raise NotImplementedError(ast.dump(tree))

    def normalize_number(self, x):
        """Records the exponent of `x`, and turns a float near a non-zero integer into that."""
        if x is None or isinstance(x, int) or x == 0:
            return None if x is None else Fraction(int(x))
        if isinstance(x, Fraction):
            bits = x.numerator.bit_length() - x.denominator.bit_length()
        elif mpmath.isinf(x):
            raise OutOfScopeError
        else:
            bits = mpmath.mag(x)
        self.exponent_range = max(self.exponent_range, int(abs(bits) * math.log10(2)))
        if self.exponent_range > MAX_EXPONENT:
            raise OutOfScopeError
        if not isinstance(x, Fraction) and (integer := int(mpmath.nint(x))):
            return Fraction(integer) if abs(x - integer) < self.noise and abs(x) < 1e15 else x
        return x

    @broadcast
    def add(self, a, b):
        a, b = convert_to_common_type(a, b)
        is_noise = not isinstance(a, Fraction) and abs(a + b) < self.noise * abs(a)
        return 0 if is_noise else a + b

    @broadcast
    def subtract(self, a, b):
        return self.add(a, -b)

    @broadcast
    def multiply(self, a, b):
        return operator.mul(*convert_to_common_type(a, b))

    @broadcast
    def divide(self, a, b):
        return operator.truediv(*convert_to_common_type(a, b)) if b else None

    @broadcast
    def remainder(self, a, b):
        return self.subtract(a, self.multiply(b, self.floor(self.divide(a, b))))

    @broadcast
    def power(self, base, exponent):
        if not exponent or not base:
            return 1 if not exponent else 0 if exponent > 0 else None
        is_integer = isinstance(exponent, Fraction) and exponent.denominator == 1
        if base < 0 and not is_integer:
            return None
        if abs(convert_to_mpf(exponent) * mpmath.log10(abs(convert_to_mpf(base)))) > MAX_EXPONENT:
            raise OutOfScopeError
        if is_integer and abs(exponent) <= 1000:
            return base ** int(exponent)
        if abs(exponent) > 1e20:
            raise OutOfScopeError
        return convert_to_mpf(base) ** convert_to_mpf(exponent)

    def compare_with_zero(self, x, test):
        if isinstance(x, list):
            return [self.compare_with_zero(cell, test) for cell in x]
        return None if x is None else Fraction(int(test(x, 0)))

    def where(self, test, yes, no):
        return None if test is None else yes if test else no

    @broadcast
    def floor(self, x):
        return math.floor(x) if isinstance(x, Fraction) else int(mpmath.floor(x))

    @broadcast
    def abs(self, x):
        return abs(x)

    @broadcast
    def sqrt(self, x):
        return mpmath.sqrt(convert_to_mpf(x)) if x >= 0 else None

    @broadcast
    def exp(self, x):
        if abs(x) > 3 * MAX_EXPONENT:
            raise OutOfScopeError
        return mpmath.exp(convert_to_mpf(x))

    @broadcast
    def log(self, x):
        return mpmath.log(convert_to_mpf(x)) if x >= 0 else None

    def log10(self, x):
        return self.divide(self.log(x), mpmath.log(10))

    def sigmoid(self, x):
        power = self.exp(x)
        return self.divide(power, self.add(power, Fraction(1)))

    @broadcast
    def tanh(self, x):
        self.exp(2 * x)  # Its distance from ±1 needs the precision of this power.
        return mpmath.tanh(convert_to_mpf(x))

    @broadcast
    def sin(self, x):
        sine = mpmath.sin(convert_to_mpf(x))
        return 0 if abs(sine) < self.noise * abs(convert_to_mpf(x)) else sine

    @broadcast
    def cos(self, x):
        cosine = mpmath.cos(convert_to_mpf(x))
        return 0 if abs(cosine) < self.noise * abs(convert_to_mpf(x)) else cosine

    @broadcast
    def arccos(self, x):
        return mpmath.degrees(mpmath.acos(convert_to_mpf(x))) if abs(x) <= 1 else None

    @broadcast
    def maximum(self, a, b):
        return a if self.subtract(a, b) >= 0 else b

    @broadcast
    def minimum(self, a, b):
        return a if self.subtract(a, b) <= 0 else b

    def relu(self, x):
        return self.maximum(x, Fraction(0))

    @broadcast
    def gelu(self, x):
        cubic = self.add(x, self.multiply(Fraction("0.044715"), self.power(x, Fraction(3))))
        return self.multiply(x, self.sigmoid(self.multiply(mpmath.sqrt(8 / mpmath.pi), cubic)))

    def sum(self, x):
        return reduce(self.add, x)

    def product(self, x):
        return reduce(self.multiply, x)

    def max(self, x):
        return reduce(self.maximum, x)

    def min(self, x):
        return reduce(self.minimum, x)

    def argmax(self, x):
        return None if None in x else Fraction(self.subtract(x, self.max(x)).index(0))

    def mean(self, x):
        return self.divide(self.sum(x), Fraction(len(x)))

    def variance(self, x):
        return self.mean(self.power(self.subtract(x, self.mean(x)), Fraction(2)))

    def dot(self, a, b):
        return self.sum(self.multiply(a, b))

    def length(self, x):
        return self.sqrt(self.dot(x, x))

    def distance(self, a, b):
        return self.length(self.subtract(a, b))

    def normalize(self, x):
        return self.divide(x, self.length(x))

    def cosine(self, a, b):
        return self.dot(self.normalize(a), self.normalize(b))

    def angle(self, a, b):
        return self.arccos(self.cosine(a, b))

    def softmax(self, x, temperature=Fraction(1)):
        scores = self.divide(x, temperature)
        powers = self.exp(self.subtract(scores, self.max(scores)))
        return self.divide(powers, self.sum(powers))

    def layer_norm(self, x):
        deviation = self.sqrt(self.add(self.variance(x), Fraction("1e-5")))
        return self.divide(self.subtract(x, self.mean(x)), deviation)

    def top_k(self, x, k):
        if None in x:
            return [None] * len(x)
        order = sorted(range(len(x)), key=lambda i: sum(d > 0 for d in self.subtract(x, x[i])))
        kept = [cell if i in order[: int(k)] else Fraction(0) for i, cell in enumerate(x)]
        return self.divide(kept, self.sum(kept))

    OPERATORS = {  # noqa: RUF012
        **{ast.Add: add, ast.Sub: subtract, ast.Mult: multiply, ast.Div: divide},
        **{ast.Mod: remainder, ast.Pow: power, ast.MatMult: dot},
    }
    COMPARISONS = {  # noqa: RUF012
        **{ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt},
        **{ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge},
    }
