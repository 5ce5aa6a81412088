"""An operation is defined once, with every part that the game needs of it.

    @operation()                 the forward: bare arrays in, an array out
    def mean(x): ...
    @mean.steps                  the schoolbook working, in simpler operations
    @mean.method("name")         another valid way to work it out by hand
    @mean.backward               yields the gradient of each input in turn
    @mean.slip("id", "help")     a wrong way that learners do it

Only three kinds have no steps: those that work cell by cell, those that boil each row down to one
number, and those that only move cells about. Explanations and rounding are built on these three.
"""

import inspect
import math
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import numpy as np

from core.errors import InputError
from core.ops.labels import merged_axes
from core.ops.node import Array, Axes, Node, Operand, leaf, shape_text

MOST_CELLS_IN_ARRAY = 100_000
MOST_CELLS_IN_ALL = 1_000_000
MOST_OPERATIONS = 5_000

Gradients = Iterator[Array | None]
Method = Callable[..., Node | None]


class ShapeError(InputError):
    """An operation was given arrays that do not fit it, or each other."""


class Kind(Enum):
    CELLWISE = auto()
    ROWWISE = auto()
    MOVE = auto()
    COMPOSITE = auto()


@dataclass(frozen=True)
class Slip:
    """A wrong way to do a step. `rewrite` lists the wrong results that it can give a node."""

    id: str
    help: str
    rewrite: Callable[[Node], list[Node]]
    general: bool = False  # A slip of every operation, which any specific one outranks.
    parent_id: str = ""  # The slip that this is a special case of. Its id names this one too.

    def is_named_in(self, ids: Collection[str]) -> bool:
        return self.id in ids or self.parent_id in ids


@dataclass(eq=False)
class Op:
    forward: Callable[..., Any]
    name: str
    kind: Kind = Kind.COMPOSITE
    text: str = ""
    """How it is written for a learner, with {0} and {1} for its inputs. ^{0} is raised."""
    code: str = ""
    """How it is written in numpy. Without this, its steps are written out."""
    binding: int = 9
    """How tightly it holds its inputs when written: 4 for + and −, 5 for × and ÷."""
    noun: str = ""
    """What a learner calls its result. By default, its name."""
    role: str = ""
    counts: bool = False
    """Its result is a count, which is marked exactly."""
    moved: int | None = None
    """How many inputs of a MOVE have their cells moved. The others only say where."""
    public: bool = True
    """Levels may call it by name."""
    recipe: str = ""
    work_out: Callable[..., Node] | None = None
    gradients: Callable[..., Gradients] | None = None
    label: Callable[[Node], Axes] | None = None
    count_cells: Callable[..., int] | None = None
    slips: list[Slip] = field(default_factory=list)
    methods: dict[str, Method] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.noun = self.noun or self.name.replace("_", " ")
        self.signature = inspect.signature(self.forward)
        self._defaults = self.forward.__defaults__ or ()
        self._arity = self.forward.__code__.co_argcount

    def __call__(self, *operands: Operand, **options: Any) -> Node:
        """Run the forward. Positional arguments are inputs; keywords are plain settings."""
        if len(operands) < self._arity:
            operands += self._defaults[len(operands) - self._arity :]
        inputs = _as_nodes(operands)
        arrays = [node.value for node in inputs]
        budget = _budget.get()
        try:
            if budget:
                budget.spend(self._size(arrays, options))
            node = Node(np.asarray(_quietly(self.forward, arrays, options)), self, inputs, options)
        except (ValueError, IndexError) as error:
            shapes = " and ".join(shape_text(array.shape) for array in arrays[:3])
            raise ShapeError(f"{self.name} cannot work on {shapes}.") from error
        if budget:
            node.check_labels()
        return node

    def axes_of(self, node: Node) -> Axes:
        if self.label:
            return self.label(node)
        if self.kind is Kind.ROWWISE:
            return node.inputs[0].axes[:-1]
        return merged_axes(node)

    def _size(self, arrays: list[Array], options: dict[str, Any]) -> int:
        if self.count_cells:
            return self.count_cells(*arrays, **options)
        if self.kind is Kind.MOVE:
            return sum(array.size for array in arrays)
        shapes = {array.shape for array in arrays if array.ndim}
        return math.prod(
            np.broadcast_shapes(*shapes) if len(shapes) > 1 else next(iter(shapes), ())
        )

    def steps(self, function: Callable[..., Node]) -> Callable[..., Node]:
        """`function(*inputs)` is the working. Its docstring tells a learner how to do it."""
        self.work_out, self.recipe = function, function.__doc__ or ""
        return function

    def method(self, name: str) -> Callable[[Method], Method]:
        """`function(*inputs)` is another valid working, or None if it does not apply.

        The marker replays it wherever it gives the forward's value. Methods with the same `name`
        count as one habit, which a route tends to use at every operation or at none.
        """

        def register(function: Method) -> Method:
            self.methods[name] = function
            return function

        return register

    def backward(self, function: Callable[..., Gradients]) -> Callable[..., Gradients]:
        """`function(gradient of the result, the result, *inputs)` yields each input's gradient."""
        self.gradients = function
        return function

    def axes(self, function: Callable[[Node], Axes]) -> Callable[[Node], Axes]:
        self.label = function
        return function

    def size(self, function: Callable[..., int]) -> Callable[..., int]:
        """`function(*inputs)` says how many cells it will need, before any are made."""
        self.count_cells = function
        return function

    def slip[Function: Callable[..., Any]](
        self, id: str, help: str, parent_id: str = ""
    ) -> Callable[[Function], Function]:
        """`function(*inputs)` gives the wrong result, several, or None if it does not apply."""

        def add(function: Function) -> Function:
            def rewrite(node: Node) -> list[Node]:
                wrong = function(*node.inputs, **node.options)
                return [wrong] if isinstance(wrong, Node) else wrong or []

            self.slips.append(Slip(id, help, rewrite, parent_id=parent_id))
            return function

        return add


DEFINED: dict[str, Op] = {}


def operation(
    kind: Kind = Kind.COMPOSITE, name: str = "", **details: Any
) -> Callable[[Callable[..., Any]], Op]:
    def define(forward: Callable[..., Any]) -> Op:
        op = Op(forward, name or forward.__name__, kind, **details)
        DEFINED[op.name] = op
        return op

    return define


@np.errstate(all="ignore")  # ∞ and NaN are results to show, not accidents.
def _quietly(forward: Callable[..., Any], arrays: list[Array], options: dict[str, Any]) -> Any:
    return forward(*arrays, **options)


def _as_nodes(operands: tuple[Any, ...]) -> tuple[Node, ...]:
    for operand in operands:
        if not isinstance(operand, Node):
            break
    else:
        return operands
    # A float64 constant would turn a float32 model into float64, at twice the cost.
    first = next((operand.value for operand in operands if isinstance(operand, Node)), None)
    dtype = np.float32 if first is not None and first.dtype == np.float32 else np.float64
    return tuple(
        operand
        if isinstance(operand, Node)
        else leaf(operand if isinstance(operand, np.ndarray) else np.asarray(operand, dtype))
        for operand in operands
    )


@dataclass
class Budget:
    """Refuses a calculation that is too large, before its memory is taken."""

    cells: int = 0
    operations: int = 0

    def spend(self, cells: int) -> None:
        self.cells += cells
        self.operations += 1
        if cells > MOST_CELLS_IN_ARRAY:
            raise InputError(f"This needs {cells:,} cells, over the limit of 100,000 in an array.")
        if self.cells > MOST_CELLS_IN_ALL:
            raise InputError("The calculation is over the limit of 1,000,000 cells in all.")
        if self.operations > MOST_OPERATIONS:
            raise InputError("The calculation is over the limit of 5,000 operations.")


_budget: ContextVar[Budget | None] = ContextVar("budget", default=None)


@contextmanager
def checked(budget: Budget | None) -> Iterator[None]:
    """Within this block, sizes count against `budget` and labels are checked at once."""
    token = _budget.set(budget)
    try:
        yield
    finally:
        _budget.reset(token)
