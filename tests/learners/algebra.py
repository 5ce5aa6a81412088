"""How a pupil rearranges a formula that a level spells out, before working it out."""

import ast
from functools import reduce

import numpy as np

PRODUCT_ORDERS = ("as_written", "right_to_left", "divide_first", "one_fraction")


def compute_rearranged(pupil, tree):
    """The value of `tree` by this pupil's rearrangement, or None to work it as written."""
    paper = pupil.paper
    for name, rule in _RULES.items():
        is_preferred = paper.select_method(name, ("as_written", name)) == name
        if is_preferred and (value := rule(pupil, tree)) is not None:
            return value
    order = paper.select_method("product_order", PRODUCT_ORDERS)
    factors = _flatten_factors(tree)
    return (
        _multiply_in_order(pupil, factors, order) if factors[2:] and order != "as_written" else None
    )


def _flatten_factors(tree, is_divisor=False):
    match tree:
        case ast.BinOp(op=ast.Mult() | ast.Div() as sign, left=left, right=right):
            is_right_divisor = is_divisor != isinstance(sign, ast.Div)
            return _flatten_factors(left, is_divisor) + _flatten_factors(right, is_right_divisor)
    return [(tree, is_divisor)]


def _multiply_in_order(pupil, factors, order):
    paper = pupil.paper
    tops = [pupil.work(tree) for tree, is_divisor in factors if not is_divisor]
    bottoms = [pupil.work(tree) for tree, is_divisor in factors if is_divisor]

    def multiply_all(values):
        return reduce(lambda a, b: paper.jot_factor(a * b), values)

    if order == "one_fraction":
        top = multiply_all(tops)
        return paper.divide(top, multiply_all(bottoms)) if bottoms else top
    first, *others = tops[::-1] if order == "right_to_left" else tops
    for bottom in bottoms:
        first = paper.jot_factor(first / bottom)
    return multiply_all([first, *others])


def _distribute_factor(pupil, tree):
    paper = pupil.paper
    match tree:
        case ast.BinOp(op=ast.Div(), left=ast.Call(func=ast.Name(id="sum"), args=[terms])):
            return paper.sum(paper.divide(pupil.work(terms), pupil.work(tree.right)[..., None]))
        case ast.BinOp(op=ast.Div(), left=ast.BinOp(op=ast.Add() | ast.Sub()) as terms):
            a, b = (
                paper.divide(pupil.work(x), pupil.work(tree.right))
                for x in (terms.left, terms.right)
            )
        case ast.BinOp(op=ast.Mult(), right=ast.BinOp(op=ast.Add() | ast.Sub()) as terms):
            a, b = (
                paper.jot(pupil.work(tree.left) * pupil.work(x)) for x in (terms.left, terms.right)
            )
        case _:
            return None
    return paper.jot(a + b if isinstance(terms.op, ast.Add) else a - b)


def _use_raw_sums(pupil, tree):
    """Σ(x − x̄)(y − ȳ) as Σxy − n x̄ ȳ."""
    match tree:
        case ast.Call(
            func=ast.Name(id="sum"),
            args=[ast.BinOp(op=ast.Pow(), right=ast.Constant(value=2)) as square],
        ):
            sides = [square.left] * 2
        case ast.Call(func=ast.Name(id="sum"), args=[ast.BinOp(op=ast.Mult()) as terms]):
            sides = [terms.left, terms.right]
        case _:
            return None
    sides = [pupil.sheet.resolve_name(side) for side in sides]
    if not all(_is_deviation(pupil.sheet, side) for side in sides):
        return None
    paper = pupil.paper
    (x, x_mean), (y, y_mean) = ((pupil.work(side.left), pupil.work(side.right)) for side in sides)
    return paper.jot(paper.dot(x, y) - paper.jot(x.shape[-1] * paper.jot(x_mean * y_mean)))


def _is_deviation(sheet, tree):
    match tree:
        case ast.BinOp(op=ast.Sub(), left=values, right=centre):
            return ast.unparse(sheet.resolve_name(centre)) == f"mean({ast.unparse(values)})"
    return False


def _split_function(pupil, tree):
    """The logarithm or the root of a quotient, taken above and below."""
    paper = pupil.paper
    match tree:
        case ast.Call(
            func=ast.Name(id="log" | "sqrt" as name), args=[ast.BinOp(op=ast.Div()) as ratio]
        ):
            a, b = (getattr(paper, name)(pupil.work(x)) for x in (ratio.left, ratio.right))
            return paper.jot(a - b) if name == "log" else paper.divide(a, b)
    return None


def _repeat_multiplication(pupil, tree):
    match tree:
        case ast.BinOp(op=ast.Pow(), left=base, right=exponent):
            count = pupil.work(exponent)
            if count.ndim == 0 and float(count) in (3, 4, 5, 6):
                factors = [pupil.work(base)] * int(count)
                return reduce(lambda a, b: pupil.paper.jot_factor(a * b), factors)
    return None


def _round_constant(pupil, tree):
    match tree:
        case ast.Name(id="pi" | "e" as name):
            return pupil.paper.jot(getattr(np, name))
    return None


_RULES = {
    "distribute_factor": _distribute_factor,
    "use_raw_sums": _use_raw_sums,
    "split_function": _split_function,
    "repeat_multiplication": _repeat_multiplication,
    "round_constant": _round_constant,
}
