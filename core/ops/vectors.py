"""The dot product, and the lengths, angles and matrix products that are made of it."""

import math
from functools import reduce

import numpy as np

from core.ops.arithmetic import absolute, add, arccos, divide, sqrt, unsigned
from core.ops.identities import get_operands
from core.ops.labels import require_same
from core.ops.logic import both, less
from core.ops.moves import column, overwrite, pick, reshape, transpose
from core.ops.node import Array, Axes, Node, shape_text
from core.ops.operation import Gradients, ShapeError, operation
from core.ops.products import times_table
from core.ops.rows import get_entry, largest, per_row, row_axes, total

LONGEST_ROW_BY_HAND = 8


def _paired_axes(node: Node) -> Axes:
    a, b = node.inputs
    require_same(a.axes[-1], b.axes[-1])
    whole = (x.axes[:-1] for x in (a, b) if x.shape[:-1] == node.shape)
    return next(whole, (None,) * node.ndim)


@operation(code="np.sum({0} * {1}, axis=-1)", binding=6, label=_paired_axes, noun="dot product")
def dot(a: Array, b: Array) -> Array:
    """Multiplies matching entries and adds them up, row by row: (..., n), (..., n) → (...)."""
    return np.asarray(np.vecdot(a, b))


@dot.steps
def _(a: Node, b: Node) -> Node:
    """Multiply each matching pair, then add up the products."""
    return total(a * b)


@dot.slip("products-not-added", "The products still need adding up, to make one number.")
def _(a: Node, b: Node) -> Node:
    return a * b


@dot.slip("sums-multiplied", "Multiply each matching pair first, and only then add.")
def _(a: Node, b: Node) -> Node:
    return total(a) * total(b)


@dot.slip("signs-dropped", "Keep the signs: a plus times a minus counts against the score.")
def _(a: Node, b: Node) -> Node:
    return dot(unsigned(a), unsigned(b))


@dot.slip("minus-times-minus", "A minus times a minus is a plus: two negatives agree.")
def _(a: Node, b: Node) -> Node:
    return total(overwrite(a * b, -(unsigned(a) * unsigned(b)), both(less(a, 0), less(b, 0))))


@dot.slip("added-not-multiplied", "Each matching pair is multiplied, not added.")
def _(a: Node, b: Node) -> Node:
    return total(a + b)


@dot.slip("term-left-out", "Every pair counts, and one of the products is missing.")
def _(a: Node, b: Node) -> list[Node]:
    size = a.shape[-1]
    if not 1 < size <= LONGEST_ROW_BY_HAND:
        return []
    products = a * b
    leading = (slice(None),) * (products.ndim - 1)
    rows = [[j for j in range(size) if j != gone] for gone in reversed(range(size))]
    return [total(pick(products, key=(*leading, row))) for row in rows]


@dot.slip("cosine-for-score", "That is the cosine. The score is not divided by the lengths.")
def _(a: Node, b: Node) -> Node:
    return cosine(a, b)


@operation(code="np.linalg.norm({0}, axis=-1)", label=row_axes)
def length(x: Array) -> Array:
    """How long each row's arrow is: (..., n) → (...)."""
    return np.asarray(np.sqrt(np.vecdot(x, x)))


@length.steps
def _(x: Node) -> Node:
    """Square each entry, add the squares, and take the square root."""
    return sqrt(total(x**2))


@length.method("scale-by-largest")
def _(x: Node) -> Node:
    scale = largest(absolute(x))
    return scale * sqrt(total((x / per_row(scale)) ** 2))


@length.method("repeated-pythagoras")
def _(x: Node) -> Node | None:
    if not 2 < x.shape[-1] <= LONGEST_ROW_BY_HAND:
        return None
    first, *others = (get_entry(x, index) for index in range(x.shape[-1]))
    return reduce(lambda a, b: sqrt(a**2 + b**2), others, first)


@length.slip("no-square-root", "After adding the squares, take the square root.")
def _(x: Node) -> Node:
    return total(x**2)


@length.slip("entries-unsquared", "Square each entry before adding, then take the square root.")
def _(x: Node) -> list[Node]:
    return [total(x), total(unsigned(x)), sqrt(total(x))]


@operation(noun="unit vector")
def normalize(x: Array) -> Array:
    """The same direction, with length 1: (..., n) → (..., n)."""
    return np.asarray(x / length.forward(x)[..., None])


@normalize.steps
def _(x: Node) -> Node:
    """Divide each entry by the length."""
    return x / per_row(length(x).named("length"))


@normalize.method("root-of-squares")
def _(x: Node) -> Node:
    squares = x**2
    return sqrt(squares / per_row(total(squares))) * np.sign(x.value)


@operation(label=_paired_axes)
def cosine(a: Array, b: Array) -> Array:
    """How well two directions agree, from −1 to 1: (..., n), (..., n) → (...)."""
    return np.asarray(dot.forward(a, b) / (length.forward(a) * length.forward(b)))


def _cosine_parts(a: Node, b: Node) -> tuple[Node, Node, Node]:
    score = dot(a, b).named("dot product")
    first = length(a).named(f"length of {a.name}" if a.name else "first length")
    return score, first, length(b).named(f"length of {b.name}" if b.name else "second length")


@cosine.steps
def _(a: Node, b: Node) -> Node:
    """Divide the dot product by both lengths."""
    score, first, second = _cosine_parts(a, b)
    return score / (first * second)


@cosine.method("unit-vectors")
def _(a: Node, b: Node) -> Node:
    return dot(normalize(a), normalize(b))


@cosine.method("cosine-rule")
def _(a: Node, b: Node) -> Node:
    squares = total(a**2) + total(b**2) - total((a - b) ** 2)
    return squares / (2 * length(a) * length(b))


@cosine.slip("score-for-cosine", "That is the dot product. Divide it by both lengths.")
def _(a: Node, b: Node) -> Node:
    return dot(a, b)


@cosine.slip("one-length", "Divide by both lengths, not only one.")
def _(a: Node, b: Node) -> list[Node]:
    score, first, second = _cosine_parts(a, b)
    return [score / first, score / second]


@cosine.slip("lengths-added", "Divide by the two lengths multiplied, not added.")
def _(a: Node, b: Node) -> Node:
    score, first, second = _cosine_parts(a, b)
    return score / (first + second)


@operation(label=_paired_axes)
def angle(a: Array, b: Array) -> Array:
    """The angle between two arrows, in degrees: (..., n), (..., n) → (...)."""
    return np.asarray(arccos.forward(cosine.forward(a, b)))


@angle.steps
def _(a: Node, b: Node) -> Node:
    """Find the cosine, then the angle that has it."""
    return arccos(cosine(a, b).named("cosine"))


def distance(a: Node, b: Node) -> Node:
    """How far apart the tips of two arrows are."""
    return length(a - b)


@operation(code="{0} @ {1}", binding=5, public=False, noun="dot product")
def matmul(a: Array, b: Array) -> Array:
    """Multiplies along a row and a column, and adds up: (..., m, n), (..., n, p) → (..., m, p)."""
    if not (a.ndim and b.ndim) or a.shape[-1] != b.shape[-min(b.ndim, 2)]:
        raise ShapeError(
            f"@ cannot multiply {shape_text(a.shape)} by {shape_text(b.shape)}: each row of "
            "the first must be as long as each column of the second."
        )
    return times_table(a, b) if b.ndim == 2 else np.asarray(a @ b)


@matmul.size
def _(a: Array, b: Array) -> int:
    batch = math.prod(np.broadcast_shapes(a.shape[:-2], b.shape[:-2]))
    return batch * math.prod(a.shape[-2:-1]) * int(b.shape[-1] if b.ndim > 1 else 1)


@matmul.axes
def _(node: Node) -> Axes:
    a, b = node.inputs
    if node.value.size and max(a.ndim, b.ndim) <= 2:
        require_same(a.axes[-1], b.axes[0])
    own = (*a.axes[-2:-1], *(b.axes[-1:] if b.ndim > 1 else ()))
    return (*(a if a.ndim >= b.ndim else b).axes[: node.ndim - len(own)], *own)


@matmul.steps
def _(a: Node, b: Node) -> Node:
    """For each cell, multiply matching pairs of numbers and add them up."""
    if a.ndim > 1 and b.ndim > 1:
        a = reshape(a, shape=(*a.shape[:-1], 1, a.shape[-1]))
        columns = transpose(b)
        return dot(a, reshape(columns, shape=(*b.shape[:-2], 1, *columns.shape[-2:])))
    return dot(a, transpose(b) if b.ndim > 1 else b)


@matmul.method("divide-last")
def _(a: Node, b: Node) -> Node | None:
    """Weighs with the numerators of `a`, such as softmax's powers, and divides at the end."""
    if not (operands := get_operands(a, divide)):
        return None
    numerators, divisor = operands
    return numerators @ b / (divisor.inputs[0] if divisor.op is column and b.ndim == 1 else divisor)


@matmul.method("reassociate")
def _(a: Node, b: Node) -> Node | None:
    if a.op is matmul:
        return a.inputs[0] @ (a.inputs[1] @ b)
    return a @ b.inputs[0] @ b.inputs[1] if b.op is matmul else None


@matmul.backward
def _(gradient: Array, result: Array, a: Array, b: Array) -> Gradients:
    if b.ndim == 1:
        yield gradient[..., None] * b
        yield gradient[..., None] * a
    elif b.ndim == 2:
        yield matmul.forward(gradient, b.T)
        yield a.reshape(-1, a.shape[-1]).T @ gradient.reshape(-1, b.shape[-1])
    else:
        yield gradient @ b.swapaxes(-1, -2)
        yield a.swapaxes(-1, -2) @ gradient


@matmul.slip("cell-by-cell", "Each cell is a whole dot product, not a single product.")
def _(a: Node, b: Node) -> Node | None:
    return a * b if a.shape == b.shape and a.ndim > 1 else None


@matmul.slip("row-by-row", "Pair each row of the first with a column of the second, not a row.")
def _(a: Node, b: Node) -> Node | None:
    return a @ transpose(b) if b.ndim > 1 and b.op is not transpose else None


@matmul.slip(
    "transpose-left-out",
    "Pair rows with rows: each row of the first table meets each row of the second.",
    parent_id="row-by-row",
)
def _(a: Node, b: Node) -> Node | None:
    return a @ b.inputs[0] if b.ndim > 1 and b.op is transpose else None


@matmul.slip("transposed", "Rows and columns have changed places.")
def _(a: Node, b: Node) -> list[Node]:
    if a.ndim == 1:
        return []
    flipped = [transpose(a @ b)] if b.ndim > 1 else []
    return flipped + ([transpose(a) @ b] if a.shape[-1] == a.shape[-2] else [])


@matmul.slip("matrices-swapped", "Order matters: rows come from the first, columns the second.")
def _(a: Node, b: Node) -> Node | None:
    return b @ a if a.ndim > 1 and b.ndim > 1 else None


@add.slip("bias-left-out", "After multiplying, add the bias.")
def _(a: Node, b: Node) -> Node | None:
    for weighted, bias in ((a, b), (b, a)):
        if weighted.op in (matmul, dot) and bias.op is None and bias.ndim < 2:
            return weighted
    return None
