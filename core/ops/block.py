"""The parts of a block besides attention: bends, layer norm and the residual addition."""

import math

import numpy as np

from core.ops.arithmetic import absolute, add, exp, maximum, sqrt, tanh
from core.ops.moves import transpose
from core.ops.node import Array, Node
from core.ops.operation import Gradients, Kind, ShapeError, operation
from core.ops.rows import centred, per_row, row_length, row_sums, total
from core.ops.trace import ancestors

EPS = 1e-5
GELU_SLOPE = math.sqrt(2 / math.pi)
GELU_CURVE = 0.044715


@operation(code="np.maximum({0}, 0)")
def relu(x: Array) -> Array:
    """A bend: negative numbers become 0."""
    return np.maximum(x, np.zeros(x.shape[-1:], x.dtype))  # A row of zeros is quicker than one.


@relu.steps
def _(x: Node) -> Node:
    """Turn each negative number into 0."""
    return maximum(x, 0)


@relu.backward
def _(gradient: Array, result: Array, x: Array) -> Gradients:
    yield gradient * (x > 0)


@relu.slip("relu-skipped", "ReLU turns each negative number into 0 first.")
def _(x: Node) -> Node:
    return x


@relu.slip("relu-as-absolute", "ReLU makes a negative number 0. It does not flip its sign.")
def _(x: Node) -> Node:
    return absolute(x)


def _gelu_gate(x: Array) -> Array:
    gate = np.asarray(GELU_SLOPE * GELU_CURVE * x)  # Worked in place, as these arrays are large.
    gate *= x
    gate += GELU_SLOPE
    gate *= x
    np.tanh(gate, out=gate)
    gate += 1
    gate *= 0.5
    return gate


@operation()
def gelu(x: Array) -> Array:
    """A smooth bend, in the form that GPT-2 uses: x times a gate that opens from 0 to 1."""
    gate = _gelu_gate(x)
    gate *= x
    return gate


def _compute_gate_argument(x: Node) -> Node:
    return GELU_SLOPE * (x + GELU_CURVE * x**3)


@gelu.steps
def _(x: Node) -> Node:
    """Multiply each number by its gate, which is between 0 and 1."""
    return x * (0.5 + 0.5 * tanh(_compute_gate_argument(x))).named("gate")


@gelu.method("halve-first")
def _(x: Node) -> Node:
    return 0.5 * x * (1 + tanh(_compute_gate_argument(x)))


@gelu.method("sigmoid-gate")
def _(x: Node) -> Node:
    return x * sigmoid(2 * _compute_gate_argument(x))


@gelu.backward
def _(gradient: Array, result: Array, x: Array) -> Gradients:
    gate = _gelu_gate(x)
    inner_slope = GELU_SLOPE + 3 * GELU_SLOPE * GELU_CURVE * x * x
    yield gradient * (gate + 2 * result * (1 - gate) * inner_slope)


@operation(Kind.CELLWISE, text="sigmoid({0})", code="(1 / (1 + np.exp(-({0}))))")
def sigmoid(x: Array) -> Array:
    """A smooth step from 0 to 1."""
    return np.asarray(1 / (1 + np.exp(-x)))


@sigmoid.method("negative-exponent")
def _(x: Node) -> Node:
    return 1 / (1 + exp(-x))


@sigmoid.method("positive-exponent")
def _(x: Node) -> Node:
    odds = exp(x)
    return odds / (1 + odds)


@sigmoid.backward
def _(gradient: Array, result: Array, x: Array) -> Gradients:
    yield gradient * result * (1 - result)


def _standardised(x: Array, eps: Array | float) -> tuple[Array, Array]:
    """Rows with mean 0 and spread 1, (..., n), and the spread that each had, (..., 1)."""
    rows = x - row_sums(x) / x.shape[-1]
    spread = np.sqrt(np.vecdot(rows, rows)[..., None] / x.shape[-1] + eps)
    rows /= spread
    return rows, spread


@operation()
def layer_norm(
    x: Array, scale: Array | float = 1, offset: Array | float = 0, eps: Array | float = EPS
) -> Array:
    """Gives each row mean 0 and spread 1, then a scale and an offset: (..., n) → (..., n)."""
    if np.ndim(eps):
        raise ShapeError("layer_norm needs one small number for eps, like 0.00001.")
    return np.asarray(_standardised(x, eps)[0] * scale + offset)


def _variance(rows: Node, fewer: int = 0) -> Node:
    return (total(rows**2) / (row_length(rows) - fewer)).named("variance")


def _spread(rows: Node, eps: Node, fewer: int = 0) -> Node:
    return per_row(sqrt(_variance(rows, fewer) + eps).named("spread"))


def _finished(rows: Node, scale: Node, offset: Node) -> Node:
    """Applies the scale and the offset, leaving out those that were not asked for."""
    if scale.name or scale.ndim or np.any(scale.value != 1):
        rows = rows * scale
    return rows + offset if offset.name or offset.ndim or np.any(offset.value != 0) else rows


@layer_norm.steps
def _(x: Node, scale: Node, offset: Node, eps: Node) -> Node:
    """Take away the row's mean, then divide by the square root of its variance."""
    rows = centred(x)
    return _finished(rows / _spread(rows, eps), scale, offset)


@layer_norm.backward
def _(
    gradient: Array, result: Array, x: Array, scale: Array, offset: Array, eps: Array
) -> Gradients:
    rows, spread = _standardised(x, eps)
    scaled = gradient * scale
    # Whatever would only shift or stretch a row is undone by the norm, so it earns no blame.
    stretch = np.vecdot(scaled, rows)[..., None] / x.shape[-1]
    scaled -= row_sums(scaled) / x.shape[-1]
    scaled -= rows * stretch
    scaled /= spread
    yield scaled
    yield gradient * rows
    yield gradient
    yield -stretch * x.shape[-1] / (2 * spread * spread)


@layer_norm.slip("variance-n-minus-1", "Divide by the number of entries, not by one fewer.")
def _(x: Node, scale: Node, offset: Node, eps: Node) -> Node:
    rows = centred(x)
    return _finished(rows / _spread(rows, eps, fewer=1), scale, offset)


@layer_norm.slip("divided-by-variance", "Divide by the square root of the variance.")
def _(x: Node, scale: Node, offset: Node, eps: Node) -> Node:
    rows = centred(x)
    return _finished(rows / per_row(_variance(rows) + eps), scale, offset)


@layer_norm.slip("mean-not-subtracted", "Take the mean away from each entry before dividing.")
def _(x: Node, scale: Node, offset: Node, eps: Node) -> list[Node]:
    return [_finished(x / _spread(rows, eps), scale, offset) for rows in (centred(x), x)]


@layer_norm.slip("norm-down-columns", "Each token is normalised alone, along its own row.")
def _(x: Node, scale: Node, offset: Node, eps: Node) -> Node | None:
    if x.ndim < 2:
        return None
    return _finished(transpose(layer_norm(transpose(x), 1, 0, eps)), scale, offset)


def feed_forward(x: Node, w_in: Node, w_out: Node) -> Node:
    """Match stored patterns, bend, and add what each one stands for: (..., d) → (..., d)."""
    return relu((x @ w_in).named("matches")).named("hidden") @ w_out


@add.slip("no-residual", "The part's result is added to what went in. It does not replace it.")
def _(a: Node, b: Node) -> Node | None:
    _, change = _residual(a, b)
    return change


@add.slip("added-to-normalised", "Add the result to the input as it was before the norm.")
def _(a: Node, b: Node) -> Node | None:
    stream, change = _residual(a, b)
    if change is None:
        return None
    norms = (n for n in ancestors([change]) if n.op is layer_norm and n.inputs[0] is stream)
    return next((norm + change for norm in norms), None)


def _residual(a: Node, b: Node) -> tuple[Node, Node | None]:
    """The stream and the change to it, if one of the two was computed from the other."""
    for stream, change in ((a, b), (b, a)):
        if stream.ndim and stream.shape == change.shape and stream in ancestors(change.inputs):
            return stream, change
    return a, None
