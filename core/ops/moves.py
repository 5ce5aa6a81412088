"""Operations that only move cells about. No number changes, so each cell has one source."""

from functools import partial

import numpy as np

from core.ops.node import Array, Axes, Index, Node
from core.ops.operation import Gradients, Kind, ShapeError, operation

move = partial(operation, Kind.MOVE)
Key = tuple[int | slice | list[int], ...]


def sources(node: Node) -> Array:
    """For each cell of a move, its place among all the moved inputs' cells, laid end to end.

    It is found by making the same move on cell numbers. The shape is the node's own.
    """
    assert node.op is not None
    arrays, start = [part.value for part in node.inputs], 0
    for position, array in enumerate(arrays[: node.op.moved]):
        arrays[position] = np.arange(start, start + array.size).reshape(array.shape)
        start += array.size
    return np.asarray(np.nan_to_num(node.op.forward(*arrays, **node.options)), np.intp)


@move(code="{0}", public=False)
def same(x: Array) -> Array:
    """A second name for a result."""
    return x


@same.backward
def _(gradient: Array, result: Array, x: Array) -> Gradients:
    yield gradient


@move(code="np.swapaxes({0}, -1, -2)")
def transpose(x: Array) -> Array:
    """Rows become columns: (..., m, n) → (..., n, m). A vector stays as it is."""
    return x.swapaxes(-1, -2) if x.ndim > 1 else x


@transpose.axes
def _(node: Node) -> Axes:
    axes = node.inputs[0].axes
    return (*axes[:-2], *axes[:-3:-1])


@transpose.backward
def _(gradient: Array, result: Array, x: Array) -> Gradients:
    yield transpose.forward(gradient)


@move(code="np.expand_dims({0}, -1)")
def column(x: Array) -> Array:
    """Stands a list on end, so that each row of a table meets one entry: (..., n) → (..., n, 1)."""
    return x[..., None]


@column.axes
def _(node: Node) -> Axes:
    return (*node.inputs[0].axes, None)


@move(code="np.reshape({0}, {shape})", public=False)
def reshape(x: Array, *, shape: Index) -> Array:
    return x.reshape(shape)


@reshape.axes
def _(node: Node) -> Axes:
    # Labels survive only if the move just adds or drops axes of length 1.
    x = node.inputs[0]
    long = [(size, labels) for size, labels in zip(x.shape, x.axes, strict=True) if size > 1]
    if [size for size, _ in long] != [size for size in node.shape if size > 1]:
        return (None,) * node.ndim
    return tuple(long.pop(0)[1] if size > 1 else None for size in node.shape)


@reshape.backward
def _(gradient: Array, result: Array, x: Array, shape: Index) -> Gradients:
    yield gradient.reshape(x.shape)


def flatten(x: Node) -> Node:
    """All the cells in one list, row by row."""
    return reshape(x, shape=(x.value.size,))


@move(code="{0}[{key}]", public=False)
def pick(x: Array, *, key: Key) -> Array:
    """x[key], for whole positions, slices and one list of positions."""
    return x[key]


@pick.axes
def _(node: Node) -> Axes:
    axes, key = node.inputs[0].axes, node.options["key"]
    kept = [
        labels and (labels[part] if isinstance(part, slice) else tuple(labels[i] for i in part))
        for labels, part in zip(axes, key, strict=False)
        if not isinstance(part, int)
    ]
    return (*kept, *axes[len(key) :])


@move(code="np.take({0}, np.int64({1}), axis={axis})", moved=1, public=False)
def lookup(table: Array, ids: Array, *, axis: int = 0) -> Array:
    """The rows of a table at these positions: (rows, width), (...) → (..., width)."""
    if ids.dtype.kind != "f":
        return table.take(ids, axis) if axis else table[ids]  # `take` may copy the whole table.
    unknown, size = np.isnan(ids), table.shape[axis]
    positions = np.where(unknown, 0, ids)
    if np.any((positions != np.round(positions)) | (positions < -size) | (positions >= size)):
        raise ShapeError(f"A position here must be a whole number from 0 to {size - 1}.")
    found = table.take(positions.astype(np.intp), axis)
    return found * np.nan if unknown.any() else found


@lookup.size
def _(table: Array, ids: Array, axis: int = 0) -> int:
    return ids.size * table.size // int(table.shape[axis])


@lookup.axes
def _(node: Node) -> Axes:
    (table, ids), axis = node.inputs, node.options.get("axis", 0)
    labels, middle = table.axes[axis], ids.axes
    if labels and middle == (None,) and not np.isnan(ids.value).any():
        middle = (tuple(labels[int(position)] for position in ids.value),)
    return (*table.axes[:axis], *middle, *table.axes[axis + 1 :])


@move(code="np.array([{all}])", public=False)
def stack(*parts: Array) -> Array:
    """Equal shapes, one under another: n × (...) → (n, ...)."""
    return np.stack(parts)


@stack.axes
def _(node: Node) -> Axes:
    names = tuple(row_name(part) for part in node.inputs)
    inner = (next((a for a in axis if a), None) for axis in _by_axis(node))
    return (names if all(names) else None, *inner)


@move(code="np.concatenate([{all}], axis={axis})", public=False)
def concatenate(*parts: Array, axis: int) -> Array:
    return np.concatenate(parts, axis)


@concatenate.axes
def _(node: Node) -> Axes:
    joined = node.options["axis"] % node.ndim
    return tuple(
        (tuple(name for labels in found for name in labels or ()) if all(found) else None)
        if axis == joined
        else next((labels for labels in found if labels), None)
        for axis, found in enumerate(_by_axis(node))
    )


def join(a: Node, b: Node) -> Node:
    """Two lists end to end, or two tables side by side."""
    return concatenate(a, b, axis=-1)


@move(code="np.where({2}, {1}, {0})", moved=2, public=False)
def overwrite(x: Array, new: Array, mask: Array) -> Array:
    """x, with the cells under the mask taken from `new`."""
    return np.where(mask, new, x)


@overwrite.size
def _(x: Array, new: Array, mask: Array) -> int:
    return x.size


@overwrite.backward
def _(gradient: Array, result: Array, x: Array, new: Array, mask: Array) -> Gradients:
    yield np.where(mask, 0, gradient)
    yield np.where(mask, gradient, 0)


@move(code="{0}", public=False)
def relabel(x: Array, *, axes: Axes) -> Array:
    """The same cells under new labels. None keeps an axis's labels."""
    return x


@relabel.axes
def _(node: Node) -> Axes:
    pairs = zip(node.options["axes"], node.inputs[0].axes, strict=True)
    return tuple(new or old for new, old in pairs)


def row_name(node: Node) -> str:
    """What to call a node that may be one row of a table: its name, else that row's label."""
    return node.name or row_label(node)


def row_label(node: Node) -> str:
    """The label of the row that a node was picked from, if it was."""
    if node.op is pick and isinstance(row := node.options["key"][0], int):
        labels = node.inputs[0].axes[0]
        return labels[row] if labels else ""
    if node.op is lookup and node.inputs[1].ndim == 0 and not np.isnan(node.inputs[1].value):
        labels = node.inputs[0].axes[node.options.get("axis", 0)]
        return labels[int(node.inputs[1].value)] if labels else ""
    return ""


def _by_axis(node: Node) -> list[Axes]:
    return list(zip(*(part.axes for part in node.inputs), strict=True))
