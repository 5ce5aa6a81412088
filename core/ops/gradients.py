"""Backpropagation: blame for the loss flows back through the calculation, one step at a time."""

from collections.abc import Sequence

import numpy as np

from core.errors import InputError
from core.ops.moves import sources
from core.ops.node import Array, Index, Node
from core.ops.operation import Gradients, Kind
from core.ops.trace import ancestors


def gradients(loss: Node, weights: Sequence[Node]) -> list[Array]:
    """How fast the loss grows with each cell of each weight. Each has its weight's shape."""
    wanted = set(weights)
    on_the_way = set(wanted)
    route: list[tuple[Node, tuple[Node, ...]]] = []
    for node in ancestors([loss], _parts):
        if not (node in wanted or on_the_way.isdisjoint(parts := _parts(node))):
            on_the_way.add(node)
            route.append((node, parts))
    blame = {loss: np.ones_like(loss.value)}
    for node, parts in reversed(route):
        if node not in blame:
            continue
        while parts[-1] not in on_the_way:  # A backward is a generator, so these cost nothing.
            parts = parts[:-1]
        for part, share in zip(parts, _backward(node, blame.pop(node)), strict=False):
            if share is not None and part in on_the_way:
                share = _shrunk_to(part.value.shape, share)
                blame[part] = blame[part] + share if part in blame else share
    return [blame[weight] if weight in blame else np.zeros_like(weight.value) for weight in weights]


def _parts(node: Node) -> tuple[Node, ...]:
    """An operation with no backward of its own passes blame through its steps."""
    return (node.steps,) if node.op and not node.op.gradients and node.steps else node.inputs


def _backward(node: Node, gradient: Array) -> Gradients:
    assert node.op is not None
    if node.op.gradients:
        arrays = (part.value for part in node.inputs)
        yield from node.op.gradients(gradient, node.value, *arrays, **node.options)
    elif node.steps:
        yield gradient
    elif node.op.kind is Kind.MOVE:  # Each cell's blame goes back to where the cell came from.
        moved = node.inputs[: node.op.moved]
        ends = np.cumsum([part.value.size for part in moved])
        flat = np.bincount(sources(node).ravel(), gradient.ravel(), ends[-1]).astype(gradient.dtype)
        for part, cells in zip(moved, np.split(flat, ends[:-1]), strict=True):
            yield cells.reshape(part.shape)
    else:
        raise InputError(f"{node.op.name} has no slope, so nothing can be trained through it.")


def _shrunk_to(shape: Index, gradient: Array) -> Array:
    """A number that was stretched over many cells collects the blame of them all."""
    if gradient.shape == shape:
        return gradient
    if shape == gradient.shape[-1:]:  # A bias. Adding up rows is quickest as a matrix product.
        rows = gradient.reshape(-1, *shape)
        return np.asarray(np.ones(len(rows), rows.dtype) @ rows)
    padded = (1,) * (gradient.ndim - len(shape)) + shape
    stretched = tuple(axis for axis, size in enumerate(padded) if size == 1)
    return np.reshape(gradient.sum(axis=stretched), shape)
