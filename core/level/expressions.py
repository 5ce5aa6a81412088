"""Turns an expression's tree into nodes, using only the operations of the library."""

import ast
import math
from collections.abc import Callable, Hashable, Mapping
from decimal import Decimal
from functools import reduce
from typing import Any

import numpy as np

from core.errors import InputError
from core.level.cells import position_in
from core.level.faults import suggestion
from core.level.format import AngleUnit
from core.level.signatures import signature, usage
from core.level.syntax import parse
from core.level.text import Text, joined, letters, text_in
from core.level.text_functions import HOMES, TextFunctions, takes_text
from core.ops import arithmetic, logic
from core.ops.effort import exert
from core.ops.exact.state import Accuracy, get_state, mark_as_source, set_typed_decimals
from core.ops.exact.verification import verify_node
from core.ops.library import FUNCTIONS
from core.ops.moves import lookup, pick, stack, transpose
from core.ops.node import Node, leaf, shape_text
from core.ops.operation import Budget, Op, checked
from core.ops.ranges import arange, linspace
from core.ops.trigonometry import (
    TRIGONOMETRIC_OPS,
    cos,
    cos_degrees,
    require_angle_unit,
    sin,
    sin_degrees,
)
from core.ops.vectors import matmul

Scope = Mapping[str, Node]

MAX_ID_COUNT = 100
CONSTANTS = {"e": math.e, "pi": math.pi, "inf": math.inf, "true": 1.0, "false": 0.0}
_TEXT_IN_A_SUM = (
    "A text is not a number. A label in quotes can pick a row, as in words['dog'], and "
    "mentions(text, 'dog') looks for a word."
)
_OTHER_NAMES = {"ln": "log", "normalise": "normalize"}
FUNCTIONS_BY_ANGLE_UNIT: dict[AngleUnit, Mapping[str, Callable[..., Node]]] = {
    "radians": FUNCTIONS | {"sin": sin, "cos": cos},
    "degrees": FUNCTIONS | {"sin": sin_degrees, "cos": cos_degrees},
}
# The inputs that set a result's shape or labels, which a later correction could not change.
_STRUCTURAL_INPUTS: dict[Callable[..., Node], tuple[int, ...]] = {
    lookup: (1,),
    arange: (0,),
    linspace: (2,),
}
_SIGNS: dict[type[ast.AST], Op] = {
    ast.Add: arithmetic.add,
    ast.Sub: arithmetic.subtract,
    ast.Mult: arithmetic.multiply,
    ast.Div: arithmetic.divide,
    ast.Mod: arithmetic.remainder,
    ast.Pow: arithmetic.power,
    ast.MatMult: matmul,
    ast.USub: arithmetic.negative,
    ast.Not: logic.opposite,
    ast.And: logic.both,
    ast.Or: logic.either,
    ast.Eq: logic.equal,
    ast.NotEq: logic.unequal,
    ast.Lt: logic.less,
    ast.LtE: logic.at_most,
    ast.Gt: logic.more,
    ast.GtE: logic.at_least,
}


class Evaluator:
    """Makes each distinct result once, so that equal expressions are the very same node."""

    def __init__(
        self, names: Scope, angle_unit: AngleUnit = "radians", is_exact: bool = True
    ) -> None:
        self.names = dict(names)
        self.is_exact = is_exact
        self._library = FUNCTIONS_BY_ANGLE_UNIT[angle_unit]
        self.functions: dict[str, tuple[list[str], str]] = {}
        self.other_names: list[str] = []  # Not worked out yet, but worth suggesting.
        self.budget = Budget()
        self._made: dict[Hashable, Node] = {}
        self._calls: dict[Hashable, Node] = {}  # Apart, because a function may use any name.
        self._text_functions = TextFunctions()

    def evaluate(self, text: str, local: Scope | None = None) -> Node:
        """`local` holds names that count for this expression alone."""
        try:
            with checked(self.budget):
                return self._node(parse(text), local or {})
        except RecursionError as error:
            raise InputError("Functions call each other too deeply.") from error

    def verify(self, node: Node) -> Accuracy:
        """Correct the floating-point error in `node`, unless `is_exact` is false."""
        return verify_node(node) if self.is_exact else Accuracy.ACCURATE

    def take_over(self, other: Evaluator) -> None:
        """Reuse all that `other` has made from the nodes that the two share."""
        self._made = other._made.copy()

    def _node(self, tree: ast.expr, local: Scope) -> Node:
        def node(part: ast.expr) -> Node:
            return self._node(part, local)

        exert(0.25)
        if type(tree) is ast.Name:
            return local[tree.id] if tree.id in local else self.look_up(tree.id)
        if (number := _literal(tree)) is not None:
            return self._get_literal_node(number)
        match tree:
            case ast.Constant(value=str(text)):
                if (letters, text) not in self._made:
                    self._made[letters, text] = letters(text)
                return self._made[letters, text]
            case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _SIGNS:
                a, b = node(left), node(right)
                is_text = isinstance(sign, ast.Add) and text_in(a) and text_in(b)
                return self.result_of(joined if is_text else _SIGNS[type(sign)], a, b)
            case ast.UnaryOp(op=ast.UAdd(), operand=operand):
                return node(operand)
            case ast.UnaryOp(op=sign, operand=operand) if type(sign) in _SIGNS:
                return self.result_of(_SIGNS[type(sign)], node(operand))
            case ast.BoolOp(op=sign, values=parts):
                return self._joined(_SIGNS[type(sign)], [node(part) for part in parts])
            case ast.Compare(ops=signs) if all(type(sign) in _SIGNS for sign in signs):
                sides = [node(side) for side in (tree.left, *tree.comparators)]
                pairs = zip(signs, sides, sides[1:], strict=False)
                tests = [self.result_of(_SIGNS[type(sign)], a, b) for sign, a, b in pairs]
                return self._joined(logic.both, tests)
            case ast.IfExp(test=test, body=yes, orelse=no):
                return self.result_of(logic.where, node(test), node(yes), node(no))
            case ast.List(elts=parts) if parts:
                return self._listed([node(part) for part in parts])
            case ast.Attribute(value=table, attr="T"):
                return self.result_of(transpose, node(table))
            case ast.Subscript(value=table, slice=key):
                return self._indexed(node(table), key, local)
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=keywords):
                named = {str(keyword.arg): node(keyword.value) for keyword in keywords}
                return self.call(name, [node(part) for part in arguments], named)
        raise InputError(_refusal(tree))

    def result_of(self, function: Callable[..., Node], *inputs: Node, **options: Any) -> Node:
        key = (function, inputs, repr(options) if options else "")
        if key not in self._made:
            if any(type(part) is Text for part in inputs) and not takes_text(function):
                raise InputError(_TEXT_IN_A_SUM)
            cells, operations = self.budget.cells, self.budget.operations
            if function in TRIGONOMETRIC_OPS:
                require_angle_unit(function, inputs[0])
            for index in _STRUCTURAL_INPUTS.get(function, ()):
                self.verify(inputs[index])
            self._made[key] = function(*inputs, **options)
            exert(self.budget.operations - operations, self.budget.cells - cells)
        return self._made[key]

    def _joined(self, op: Op, parts: list[Node]) -> Node:
        return reduce(lambda a, b: self.result_of(op, a, b), parts)

    def _constant(self, value: Any) -> Node:
        key = repr(value)
        if key not in self._made:
            self._made[key] = leaf(value)
        return self._made[key]

    def _get_literal_node(self, number: float | Decimal) -> Node:
        if isinstance(number, float):
            return self._constant(number)
        if (key := (Decimal, number)) not in self._made:
            self._made[key] = set_typed_decimals(leaf(float(number)), np.array(number))
        return self._made[key]

    def look_up(self, name: str) -> Node:
        if name in self.names:
            return self.names[name]
        if name in CONSTANTS:
            return self._constant(CONSTANTS[name])
        known = [*self.names, *self.other_names]
        raise InputError(f"The name “{name}” is not known.{suggestion(name, known)}")

    def _listed(self, parts: list[Node]) -> Node:
        if len({part.shape for part in parts}) > 1:
            raise InputError("The entries of a list must all have the same shape.")
        if all(is_plain_constant(part) for part in parts):
            return self._constant([part.value.tolist() for part in parts])
        return self.result_of(stack, *parts)

    def call(self, name: str, inputs: list[Node], named: dict[str, Node]) -> Node:
        if name in self.functions:
            return self._own_function(name, inputs, named)
        function = self._library.get(_OTHER_NAMES.get(name, name))
        function = function or self._text_functions.find(name)
        if function is None:
            known = [*self.functions, *FUNCTIONS, *HOMES]
            raise InputError(f"There is no operation “{name}”.{suggestion(name, known)}")
        filled = inputs
        if named or len(inputs) != len(signature(function).parameters):
            filled = self._in_order(name, function, inputs, named)
        is_model = self._text_functions.spend(name, tuple(filled))
        # A text function's result is a leaf, so the counts and ids that it takes must be true now.
        for argument in filled if name in HOMES else ():
            if argument.value.size <= MAX_ID_COUNT:
                self.verify(argument)
        with checked(None if is_model else self.budget):
            result = self.result_of(function, *filled)
        return mark_as_source(result) if is_model else result

    def _in_order(
        self, name: str, function: Callable[..., Node], inputs: list[Node], named: dict[str, Node]
    ) -> list[Node]:
        """All of a function's inputs, with those that were named or left out in their places."""
        try:
            bound = signature(function).bind(*inputs, **named)
        except TypeError as error:
            raise InputError(f"Write this as {usage(name, function)}.") from error
        bound.apply_defaults()
        return [x if isinstance(x, Node) else self._constant(float(x)) for x in bound.args]

    def _own_function(self, name: str, inputs: list[Node], named: dict[str, Node]) -> Node:
        parameters, body = self.functions[name]
        local = dict(zip(parameters, inputs, strict=False)) | named
        if len(inputs) + len(named) != len(parameters) or set(local) != set(parameters):
            raise InputError(f"Write this as {name}({', '.join(parameters)}).")
        key = (name, tuple(local[parameter] for parameter in parameters))
        if key not in self._calls:
            self.budget.spend(0)
            self._calls[key] = self._node(parse(body), local)
        return self._calls[key]

    def _indexed(self, table: Node, key: ast.expr, local: Scope) -> Node:
        parts = key.elts if isinstance(key, ast.Tuple) else [key]
        if not 0 < len(parts) <= table.ndim:
            raise InputError(f"This has {len(parts)} positions, for {shape_text(table.shape)}.")
        # From the last axis back, so that dropping an axis does not renumber those to come.
        for axis, part in reversed(list(enumerate(parts))):
            where = self._position(table, axis, part, local)
            if isinstance(where, Node):
                table = self.result_of(lookup, table, where, axis=axis)
            elif where != slice(None):
                table = self.result_of(pick, table, key=(*[slice(None)] * axis, where))
        if not table.value.size:
            raise InputError("This slice is empty.")
        return table

    def _position(
        self, table: Node, axis: int, part: ast.expr, local: Scope
    ) -> Node | int | slice | list[int]:
        match part:
            case ast.Slice(lower=start, upper=stop, step=step):
                ends = (end and self._whole(end, local) for end in (start, stop, step))
                return slice(*ends)
            case ast.List(elts=entries) if entries and all(map(_is_label, entries)):
                return [position_in(table, axis, ast.literal_eval(entry)) for entry in entries]
            case ast.Constant(value=str(label)):
                return position_in(table, axis, label)
        if _literal(part) is not None:
            return position_in(table, axis, self._whole(part, local))
        return self._node(part, local)

    def _whole(self, tree: ast.expr, local: Scope) -> int:
        self.verify(node := self._node(tree, local))
        value = node.value
        if value.ndim or not abs(value) < 2**53 or value != np.round(value):
            raise InputError("A position must be one whole number.")
        return int(value)


def is_plain_constant(node: Node) -> bool:
    """Whether `node` is an unnamed leaf that its float64 value describes fully."""
    return node.op is None and not node.name and get_state(node).decimals is None


def _literal(tree: ast.expr) -> float | Decimal | None:
    """The value of a number literal: a Decimal if float64 may not hold all its digits."""
    match tree:
        case ast.Constant(value=int(number) | float(number), kind=typed):
            if not abs(number) < 1e308:
                raise InputError("A number is too large.")
            is_long_integer = isinstance(number, int) and number > 2**53
            return Decimal(typed or number) if typed or is_long_integer else float(number)
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant() as operand):
            size = _literal(operand)
            if isinstance(size, Decimal):
                return size.copy_negate()
            return None if size is None else 0 - size
    return None


def _is_label(tree: ast.expr) -> bool:
    return isinstance(tree, ast.Constant) and isinstance(tree.value, str)


def _refusal(tree: ast.expr) -> str:
    match tree:
        case ast.Call(func=ast.Attribute(attr=name)):
            return f"Call an operation by its name alone, as in {name}(x)."
        case ast.Tuple():
            return "A list needs square brackets, as in [1, 2], and a decimal needs a point."
        case ast.BinOp(op=ast.BitAnd() | ast.BitOr()):
            return "Write “and” for & and “or” for |."
    return f"“{ast.unparse(tree)[:40]}” is not part of the level language."
