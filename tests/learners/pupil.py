"""A pupil who reads a level's own text, and works its expressions out on paper."""

import ast
import operator
import re
from functools import cache

import numpy as np

from tests.learners.algebra import compute_rearranged
from tests.learners.paper import school_round

SIGNS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
CONSTANTS = {"inf": np.inf, "e": np.e, "pi": np.pi}


@cache
def parse(text):
    return ast.parse(text, mode="eval").body


class Sheet:
    """A level's JSON as written, with its formulas and functions."""

    def __init__(self, level):
        self.level, self.formulas = level, level.get("compute", {})
        self.own_slips = {slip["id"]: slip["replace"] for slip in level.get("slips", [])}
        self.functions = {
            parse(heading).func.id: ([name.id for name in parse(heading).args], body)
            for heading, body in level.get("functions", {}).items()
        }
        self.opened, self.spelt = cache(self._opened), cache(self._spelt)

    def _opened(self, call):
        """The body of one of the level's functions, with the call's arguments written in."""
        parameters, body = self.functions[call.func.id]
        texts = dict(zip(parameters, map(ast.unparse, call.args), strict=True))
        return parse(re.sub(r"\w+", lambda w: f"({texts[w[0]]})" if w[0] in texts else w[0], body))

    def _spelt(self, tree):
        """An expression right down to its givens, so that it is known again under any name."""
        match tree:
            case ast.Name(id=name) if name in self.formulas:
                return self.spelt(parse(self.formulas[name]))
            case ast.Call(func=ast.Name(id=name)) if name in self.functions:
                return self.spelt(self.opened(tree))
        plain = (
            value for _, value in ast.iter_fields(tree) if isinstance(value, str | int | float)
        )
        return type(tree), *plain, *map(self.spelt, ast.iter_child_nodes(tree))

    def resolve_name(self, tree):
        """The formula that `tree` names, or else `tree`."""
        is_formula = isinstance(tree, ast.Name) and tree.id in self.formulas
        return parse(self.formulas[tree.id]) if is_formula else tree

    def labels(self, tree):
        """The row and column labels of what an expression is made from."""
        lists = []
        for name in (node.id for node in ast.walk(tree) if isinstance(node, ast.Name)):
            for part in (self.level.get(key, {}).get(name) for key in ("show", "given")):
                if isinstance(part, dict):
                    lists += [part[axis] for axis in ("rows", "columns") if axis in part]
            if name in self.formulas:
                lists += self.labels(parse(self.formulas[name]))
        return lists

    def asked(self, task, result):
        """Which cells of a result the task has boxes for."""
        boxes, labels = (
            np.full(result.shape, "cells" not in task),
            self.labels(parse(task["answer"])),
        )
        for cell in task.get("cells", []):
            boxes[_positions(cell if isinstance(cell, list) else [cell], labels)] = True
        return boxes


class Pupil:
    """`copied` maps expressions to numbers that are copied, not worked out (but for any NaN)."""

    def __init__(self, sheet, givens, paper, copied=(), named_places=None):
        self.sheet, self.givens, self.paper, self.named_places = sheet, givens, paper, named_places
        self.formulas = sheet.formulas | sheet.own_slips.get(paper.slip, {})
        self.copied = {sheet.spelt(parse(text)): values for text, values in dict(copied).items()}
        self.written = []
        self._sign_count = 0

    def result(self, task, places):
        with np.errstate(all="ignore"):
            return school_round(self.work(parse(task["answer"])), places, self.paper.significant)

    def work(self, tree):
        value = np.asarray(self._work(tree), dtype=float)
        if (copy := self.copied.get(self.sheet.spelt(tree))) is not None:
            value = np.where(np.isnan(copy), value, copy)
        self.written.append(value)
        return value

    def _work(self, tree):
        if (value := compute_rearranged(self, tree)) is not None:
            return value
        match tree:
            case ast.Constant(value=number):
                return number
            case ast.Name(id=name):
                return self._named(name)
            case ast.List(elts=items):
                return [self.work(item) for item in items]
            case ast.UnaryOp(op=ast.USub(), operand=inner):
                return -self.work(inner)
            case ast.Attribute(value=inner, attr="T"):
                return self.work(inner).T
            case ast.Subscript(value=inner, slice=where):
                parts = where.elts if isinstance(where, ast.Tuple) else [where]
                pick = [self._index(part) for part in parts]
                return self.work(inner)[_positions(pick, self.sheet.labels(inner))]
            case ast.Call(func=ast.Name(id=name)) if name in self.sheet.functions:
                return self.work(self.sheet.opened(tree))
            case ast.Call(func=ast.Name(id=name), args=args, keywords=keywords):
                named = {keyword.arg: self.work(keyword.value) for keyword in keywords}
                return getattr(self.paper, name)(*map(self.work, args), **named)
            case ast.BinOp():
                return self._sign(tree)
        raise NotImplementedError(f"The pupils have yet to learn {ast.unparse(tree)}")

    def _named(self, name):
        if name in self.givens:
            return self.givens[name]
        if name not in self.formulas:
            return CONSTANTS[name]
        value = self.work(parse(self.formulas[name]))
        if self.named_places is None:
            return value
        return school_round(value, self.named_places, self.paper.significant)

    def _index(self, tree):
        if isinstance(tree, ast.Slice):
            ends = (tree.lower, tree.upper)
            return slice(*(end and self._index(end) for end in ends))
        return tree.value if isinstance(tree, ast.Constant) else int(self.work(tree))

    def _sign(self, tree):
        paper, left = self.paper, self.work(tree.left)
        start = len(self.written)
        right = self.work(tree.right)
        is_made_from_left = any(np.array_equal(left, value) for value in self.written[start:-1])
        self._sign_count += 1
        if self._sign_count == paper.way + 1 and not isinstance(tree.op, ast.MatMult):
            if paper.slip == "step-skipped":
                return left if left.ndim >= right.ndim else right
            if paper.slip == "operands-swapped":
                return paper.jot(SIGNS[type(tree.op)](right, left))
        match tree, paper.slip:
            case ast.BinOp(op=ast.MatMult()), _:
                return paper.matmul(left, right)
            case ast.BinOp(op=ast.Div(), right=ast.Call(func=ast.Name(id="sqrt"), args=[n])), _:
                return paper.scaled(left, self.work(n))
            case ast.BinOp(op=ast.Add(), left=ast.BinOp(op=ast.MatMult())), "bias-left-out":
                return left
            case ast.BinOp(op=ast.Add()), "no-residual" if is_made_from_left:
                return right
            case ast.BinOp(op=ast.Add()), "added-to-normalised" if is_made_from_left:
                return paper.jot(paper.layer_norm(left) + right)
            case ast.BinOp(op=ast.Mult()), "probabilities-added":
                return paper.jot(left + right)
            case ast.BinOp(op=ast.Div()), _:
                return paper.divide(left, right)
        return paper.jot(SIGNS[type(tree.op)](left, right))


def _positions(pick, labels):
    return tuple(
        next(axis.index(part) for axis in labels if part in axis) if isinstance(part, str) else part
        for part in pick
    )
