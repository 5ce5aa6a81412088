"""A node is one result in a calculation: its numbers, and how they were made.

A node's value changes only when `core.ops.exact` corrects its floating-point error. Everything
else in the game (answer keys, hints, diagnosis, plots, gradients) is a way of walking from a node
back through its inputs.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.errors import InputError

if TYPE_CHECKING:
    from core.ops.exact.state import VerificationState
    from core.ops.operation import Op

Array = NDArray[Any]
Index = tuple[int, ...]
Labels = tuple[str, ...] | None
Axes = tuple[Labels, ...]
"""The labels along each axis of an array, such as its words and its features."""

ROLES = ("query", "key", "value", "weight", "activation", "share")


class Node:
    """An array, with the operation and inputs that made it. A given or a weight has neither."""

    __slots__ = (
        "_axes",
        "_steps",
        "inputs",
        "name",
        "op",
        "options",
        "role",
        "value",
        "verification",
    )
    __array_ufunc__ = None  # So that `array * node` makes a node too.

    def __init__(
        self,
        value: Array,
        op: Op | None,
        inputs: tuple[Node, ...],
        options: Mapping[str, Any],
        axes: Axes | None = None,
    ) -> None:
        self.value, self.op, self.inputs, self.options = value, op, inputs, options
        self.name = ""
        self.role = ""
        self._axes = axes  # Unless they are given, they are worked out when first needed.
        self._steps: Node | None = None
        self.verification: VerificationState | None = None

    def named(self, name: str, role: str = "") -> Node:
        """Name this result. Explanations stop at named results and spell out the others."""
        self.name, self.role = name, role or self.role
        return self

    def labelled_like(self, other: Node) -> Node:
        if other.shape == self.shape:
            self._axes = other.axes
        return self

    @property
    def shape(self) -> Index:
        return self.value.shape

    @property
    def ndim(self) -> int:
        return self.value.ndim

    @property
    def axes(self) -> Axes:
        if self._axes is None:
            try:
                self.check_labels()
            except InputError:  # A slip may well multiply things that do not belong together.
                self._axes = (None,) * self.ndim
        assert self._axes is not None
        return self._axes

    def check_labels(self) -> None:
        """Work out the labels, and raise an InputError if those of the inputs clash."""
        self._axes = self.op.axes_of(self) if self.op else (None,) * self.ndim

    @property
    def steps(self) -> Node | None:
        """The same result, worked out in simpler operations. None if it is as simple as can be."""
        if self._steps is None and self.op and self.op.work_out:
            self._steps = self.op.work_out(*self.inputs, **self.options)
        return self._steps

    def __repr__(self) -> str:
        return f"<{self.name or (self.op.name if self.op else 'number')} {self.shape}>"

    def __add__(self, other: Operand) -> Node:
        return _operation("add")(self, other)

    def __radd__(self, other: Operand) -> Node:
        return _operation("add")(other, self)

    def __sub__(self, other: Operand) -> Node:
        return _operation("subtract")(self, other)

    def __rsub__(self, other: Operand) -> Node:
        return _operation("subtract")(other, self)

    def __mul__(self, other: Operand) -> Node:
        return _operation("multiply")(self, other)

    def __rmul__(self, other: Operand) -> Node:
        return _operation("multiply")(other, self)

    def __truediv__(self, other: Operand) -> Node:
        return _operation("divide")(self, other)

    def __rtruediv__(self, other: Operand) -> Node:
        return _operation("divide")(other, self)

    def __pow__(self, other: Operand) -> Node:
        return _operation("power")(self, other)

    def __matmul__(self, other: Operand) -> Node:
        return _operation("matmul")(self, other)

    def __neg__(self) -> Node:
        return _operation("negative")(self)


Operand = Node | float | Array


@cache
def _operation(name: str) -> Op:
    from core.ops.library import OPERATIONS  # Operations are made of nodes, so this must wait.

    return OPERATIONS[name]


def leaf(
    value: ArrayLike,
    name: str = "",
    role: str = "",
    axes: Sequence[Sequence[str] | None] | None = None,
) -> Node:
    """A node that was not calculated. Arrays keep their dtype; anything else becomes float64."""
    array = value if isinstance(value, np.ndarray) else np.asarray(value, dtype=np.float64)
    labelled = None if axes is None else tuple(None if a is None else tuple(a) for a in axes)
    return Node(array, None, (), {}, labelled).named(name, role)


@dataclass(frozen=True)
class Cell:
    """One number of a node."""

    node: Node
    index: Index = ()

    @property
    def value(self) -> float:
        return float(self.node.value[self.index])

    @property
    def labels(self) -> tuple[str, ...]:
        """Where it is along each axis: a label, or else a position counted from 1."""
        along = zip(self.node.axes, self.index, strict=True)
        return tuple(labels[i] if labels else str(i + 1) for labels, i in along)


def cell_at(node: Node, position: int) -> Cell:
    """The cell at a position, counting row by row from 0."""
    return Cell(node, tuple(int(i) for i in np.unravel_index(position, node.shape)))


def shape_text(shape: Index) -> str:
    if len(shape) < 2:
        return f"a list of {shape[0]}" if shape else "one number"
    return f"a {' × '.join(map(str, shape))} table"
