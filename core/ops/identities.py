"""Algebraic identities, declared as alternative methods of the arithmetic operations.

They match on the structure of a calculation, so they apply to a formula that a level spells out
and to the steps of a library operation alike.
"""

import math

from core.ops.arithmetic import (
    add,
    divide,
    exp,
    log,
    log10,
    multiply,
    negative,
    power,
    sqrt,
    subtract,
    tanh,
)
from core.ops.moves import column, relabel, same
from core.ops.node import Node, leaf
from core.ops.operation import Kind, Op
from core.ops.rows import mean, per_row, product, row_length, total

MAX_FACTORS = 8

Factor = tuple[Node, bool]
"""A factor of a product, and whether it is a divisor."""

reciprocal = Op(lambda x: 1 / x, "reciprocal", Kind.CELLWISE, public=False)
"""1 ÷ x as a multiplier. A replay never rounds it to 0."""


def get_last_step(node: Node) -> Node:
    """The primitive operation that produces `node`, looking through steps and aliases."""
    while node.steps or node.op in (same, relabel):
        node = node.steps or node.inputs[0]
    return node


def get_operands(node: Node, *ops: Op) -> tuple[Node, ...]:
    """The inputs of the last step of `node` if that step is one of `ops`, else ()."""
    step = get_last_step(node)
    return step.inputs if step.op in ops else ()


def get_factors(node: Node) -> list[Factor]:
    """Flattens nested × and ÷ into at most MAX_FACTORS factors, outermost first."""
    factors: list[Factor] = []
    queue = [(node, False)]
    while queue:
        part, is_divisor = queue.pop(0)
        step = get_last_step(part)
        if step.op in (multiply, divide) and len(factors) + len(queue) + 2 <= MAX_FACTORS:
            left, right = step.inputs
            queue += [(left, is_divisor), (right, is_divisor != (step.op is divide))]
        else:
            factors.append((part, is_divisor))
    return factors


@divide.method("reciprocal")
def _(a: Node, b: Node) -> Node:
    return a * reciprocal(b)


def _distribute(op: Op, terms: Node, factor: Node) -> Node | None:
    """op(terms, factor) applied term by term, if `terms` is a sum or a difference."""
    step = get_last_step(terms)
    if step.op in (add, subtract):
        return step.op(*(op(term, factor) for term in step.inputs))
    if step.op is total and step.inputs[0].ndim:
        return total(op(step.inputs[0], per_row(factor)))
    return None


@divide.method("distribute")
def _(a: Node, b: Node) -> Node | None:
    return _distribute(divide, a, b)


@multiply.method("distribute")
def _(a: Node, b: Node) -> Node | None:
    return _distribute(multiply, a, b)


@multiply.method("distribute-left")
def _(a: Node, b: Node) -> Node | None:
    return _distribute(multiply, b, a)


def _factor_out(op: Op, a: Node, b: Node) -> Node | None:
    """op(a, b) with the factor or divisor that `a` and `b` share applied last."""
    left, right = get_last_step(a), get_last_step(b)
    if left.op is not right.op or left.op not in (multiply, divide):
        return None
    for index in (1, 0) if left.op is multiply else (1,):
        if left.inputs[index] is right.inputs[index]:
            return left.op(op(left.inputs[1 - index], right.inputs[1 - index]), left.inputs[index])
    return None


@add.method("factor-out")
def _(a: Node, b: Node) -> Node | None:
    return _factor_out(add, a, b)


@subtract.method("factor-out")
def _(a: Node, b: Node) -> Node | None:
    return _factor_out(subtract, a, b)


@divide.method("rationalise")
def _(a: Node, b: Node) -> Node | None:
    square = get_operands(b, sqrt)
    return a * b / square[0] if square else None


def _merge_roots(op: Op, a: Node, b: Node) -> Node | None:
    squares = get_operands(a, sqrt) + get_operands(b, sqrt)
    return sqrt(op(*squares)) if len(squares) == 2 else None


@multiply.method("merge-roots")
def _(a: Node, b: Node) -> Node | None:
    return _merge_roots(multiply, a, b)


@divide.method("merge-roots")
def _(a: Node, b: Node) -> Node | None:
    return _merge_roots(divide, a, b)


@sqrt.method("split-root")
def _(x: Node) -> Node | None:
    step = get_last_step(x)
    return step.op(*map(sqrt, step.inputs)) if step.op in (multiply, divide) else None


@power.method("expand-power")
def _(base: Node, exponent: Node) -> Node | None:
    step = get_last_step(base)
    if step.op in (multiply, divide):
        return step.op(*(part**exponent for part in step.inputs))
    if step.op in (add, subtract) and (exponent.value == 2).all():
        a, b = step.inputs
        return step.op(a**2, 2 * a * b) + b**2
    return None


@power.method("logarithms")
def _(base: Node, exponent: Node) -> Node | None:
    return None if (exponent.value == 2).all() else exp(exponent * log(base))


@power.method("invert-power")
def _(base: Node, exponent: Node) -> Node | None:
    return 1 / base ** (-exponent) if (exponent.value < 0).all() else None


@exp.method("split-exponent")
def _(x: Node) -> Node | None:
    step = get_last_step(x)
    if step.op in (add, subtract):
        return (multiply if step.op is add else divide)(*map(exp, step.inputs))
    return None


@exp.method("invert-power")
def _(x: Node) -> Node | None:
    return 1 / exp(-x) if (x.value < 0).all() else None


@exp.method("power-of-e")
def _(x: Node) -> Node:
    return leaf(math.e) ** x


def _split_logarithm(op: Op, x: Node) -> Node | None:
    step = get_last_step(x)
    if step.op in (multiply, divide):
        return (add if step.op is multiply else subtract)(*map(op, step.inputs))
    if step.op is power:
        return step.inputs[1] * op(step.inputs[0])
    return total(op(step.inputs[0])) if step.op is product else None


@log.method("split-logarithm")
def _(x: Node) -> Node | None:
    return _split_logarithm(log, x)


@log10.method("split-logarithm")
def _(x: Node) -> Node | None:
    return _split_logarithm(log10, x)


@log.method("change-base")
def _(x: Node) -> Node:
    return log10(x) * math.log(10)


@log10.method("change-base")
def _(x: Node) -> Node:
    return log(x) / math.log(10)


@total.method("merge-logarithms")
def _(x: Node) -> Node | None:
    arguments = get_operands(x, log)
    return log(product(arguments[0])) if arguments else None


@negative.method("invert-logarithm")
def _(x: Node) -> Node | None:
    arguments = get_operands(x, log)
    return log(1 / arguments[0]) if arguments else None


@product.method("logarithms")
def _(x: Node) -> Node:
    return exp(total(log(x)))


@tanh.method("two-exponentials")
def _(x: Node) -> Node:
    rising, falling = exp(x), exp(-x)
    return (rising - falling) / (rising + falling)


@tanh.method("one-exponential")
def _(x: Node) -> Node:
    squared = exp(2 * x)
    return (squared - 1) / (squared + 1)


def _match_deviations(terms: Node) -> tuple[Node, Node, Node, Node] | None:
    """(x, x_centre, y, y_centre) if `terms` is (x − x_centre)(y − y_centre), or a square."""
    step = get_last_step(terms)
    sides = step.inputs[:1] * 2 if step.op is power else get_operands(step, multiply)
    parts = [part for side in sides for part in get_operands(side, subtract)]
    if len(parts) != 4:
        return None
    x, x_centre, y, y_centre = (part.inputs[0] if part.op is column else part for part in parts)
    return (x, x_centre, y, y_centre) if x_centre.ndim < x.ndim else None


@total.method("raw-sums")
def _(terms: Node) -> Node | None:
    if not (match := _match_deviations(terms)):
        return None
    x, _, y, _ = match
    return total(x * y) - total(x) * total(y) / row_length(x)


@total.method("raw-moments")
def _(terms: Node) -> Node | None:
    """Σxy − n x̄ ȳ, or Σwxy − x̄ ȳ where the terms have weights w."""
    if match := _match_deviations(terms):
        x, x_centre, y, y_centre = match
        return total(x * y) - x_centre * y_centre * row_length(x)
    operands = get_operands(terms, multiply)
    for weights, deviations in (operands, operands[::-1]) if operands else ():
        if match := _match_deviations(deviations):
            x, x_centre, y, y_centre = match
            return total(weights * (x * y)) - x_centre * y_centre
    return None


@divide.method("mean-of-squares")
def _(a: Node, count: Node) -> Node | None:
    terms = get_operands(a, total)
    if not (match := terms and _match_deviations(terms[0])):
        return None
    x, x_centre, y, y_centre = match
    moment = mean(x * y) - x_centre * y_centre
    return moment if (count.value == row_length(x)).all() else moment * row_length(x) / count
