"""Sine and cosine, in radians and in degrees. A level's `angles` selects which pair it calls."""

import math

import numpy as np

from core.errors import InputError
from core.ops.arithmetic import arccos, cellwise, divide
from core.ops.node import Array, Node
from core.ops.operation import Kind, Op
from core.ops.vectors import angle


@cellwise(text="sin({0})", code="np.sin({0})")
def sin(x: Array) -> Array:
    """The sine of an angle in radians, or in degrees if the level's `angles` says so."""
    return np.asarray(np.sin(x))


@cellwise(text="cos({0})", code="np.cos({0})")
def cos(x: Array) -> Array:
    """The cosine of an angle in radians, or in degrees if the level's `angles` says so."""
    return np.asarray(np.cos(x))


def _compute_sin_degrees(degrees: Array) -> Array:
    """The sine of an angle in degrees."""
    return np.asarray(np.sin(np.radians(degrees)))


def _compute_cos_degrees(degrees: Array) -> Array:
    """The cosine of an angle in degrees."""
    return np.asarray(np.cos(np.radians(degrees)))


# These share their names with the pair above, so they are not in the library's registry.
sin_degrees = Op(_compute_sin_degrees, "sin", Kind.CELLWISE, "sin({0}°)", "np.sin(np.radians({0}))")
cos_degrees = Op(_compute_cos_degrees, "cos", Kind.CELLWISE, "cos({0}°)", "np.cos(np.radians({0}))")
TRIGONOMETRIC_OPS = (sin, cos, sin_degrees, cos_degrees)


def require_angle_unit(op: Op, argument: Node) -> None:
    """Raise an InputError if `argument` is evidently not in the unit that `op` takes."""
    factors = _collect_factors(argument)
    pi_exponents = {
        exponent
        for node, exponent in factors
        if node.op is None and node.value.size <= 64 and math.pi in node.value.flat
    }
    if op in (sin_degrees, cos_degrees) and pi_exponents == {1}:
        raise InputError(
            f"{op.name} takes degrees here, but its argument contains pi. Write 180 for pi, or "
            'set "angles": "radians" in the level.'
        )
    has_degrees = any(node.op in (arccos, angle) for node, _ in factors)
    if op in (sin, cos) and has_degrees and not pi_exponents:
        raise InputError(
            f"{op.name} takes radians here, but arccos and angle give degrees. Multiply by "
            'pi / 180, or set "angles": "degrees" in the level.'
        )


def _collect_factors(argument: Node) -> set[tuple[Node, int]]:
    """The nodes that contribute their unit to `argument`, each with −1 if it divides, else 1."""
    visited, pending = set[tuple[Node, int]](), [(argument, 1)]
    while pending:
        node, exponent = entry = pending.pop()
        if entry in visited:
            continue
        visited.add(entry)
        if node.op is divide:
            pending += [(node.inputs[0], exponent), (node.inputs[1], -exponent)]
        elif node.op and not (node.op.counts or node.op in (*TRIGONOMETRIC_OPS, arccos, angle)):
            pending += [(operand, exponent) for operand in node.inputs]
    return visited
