"""A trace is a calculation with its results kept by name, so that any can be seen or replaced."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import filterfalse

from core.ops.effort import exert
from core.ops.moves import same
from core.ops.node import Node

MOST_CELLS_BY_HAND = 1024

Edit = Callable[[Node], Node]


class Trace(dict[str, Node]):
    """Named results, in the order that they were made.

    `edits` maps a name to a function that replaces that result as it is made: this is how a
    head is switched off, or a fault planted.
    """

    def __init__(self, edits: Mapping[str, Edit] | None = None) -> None:
        super().__init__()
        self._edits = edits or {}

    def keep(self, name: str, node: Node, role: str = "") -> Node:
        """Record a result, and return the node to carry on with."""
        if edit := self._edits.get(name):
            node = edit(node)
        self[name] = node if node.name else node.named(name, role)
        return node


def ancestors(
    roots: Iterable[Node], parts: Callable[[Node], Sequence[Node]] = lambda node: node.inputs
) -> dict[Node, None]:
    """The roots and all that they were made from, each after its own inputs."""
    ordered: dict[Node, None] = {}
    entered: set[Node] = set()
    waiting = list(roots)[::-1]
    while waiting:  # A loop, because a deep model would overflow Python's stack.
        node = waiting[-1]
        if node in entered:
            ordered[waiting.pop()] = None
        else:
            entered.add(node)
            waiting += filterfalse(entered.__contains__, reversed(parts(node)))
    return ordered


def worked_parts(node: Node) -> tuple[Node, ...]:
    """What a node is made from when it is worked by hand: its steps if it has any."""
    return (node.steps,) if node.steps else node.inputs


def sites(
    roots: Iterable[Node], stops: Collection[Node] = (), owners: tuple[Node, ...] = ()
) -> dict[Node, tuple[Node, ...]]:
    """Every step of the working, first to last, with the operations whose steps it is inside."""
    found: dict[Node, tuple[Node, ...]] = {}
    for node in ancestors(roots, lambda node: () if node in stops else node.inputs):
        if node.op and node not in stops:
            if is_small(node) and node.steps:
                found |= sites([node.steps], node.inputs, (*owners, node))
            found[node] = owners
    return found


def is_small(node: Node) -> bool:
    """Whether writing out a node's steps is cheap."""
    return all(part.value.size <= MOST_CELLS_BY_HAND for part in (node, *node.inputs))


def rebuild(
    roots: Iterable[Node], replacements: Mapping[Node, Node | Edit], opened: Collection[Node] = ()
) -> dict[Node, Node]:
    """Redo a calculation with some results replaced. Maps each node to what it has become.

    Only what follows from a replacement is computed again. A replacement may be a function of
    the result it replaces. To replace a step inside an operation, list that operation as `opened`.
    """

    def parts(node: Node) -> tuple[Node, ...]:
        if isinstance(replacements.get(node), Node):
            return ()
        return worked_parts(node) if node in opened else node.inputs

    new: dict[Node, Node] = {}
    for node in ancestors(roots, parts):
        exert(1, node.value.size)
        replacement = replacements.get(node)
        if isinstance(replacement, Node):
            new[node] = replacement
            continue
        inputs = tuple(new[part] for part in parts(node))
        made = _in_place_of(node, inputs[0]) if node in opened else with_inputs(node, inputs)
        new[node] = replacement(made) if replacement else made
    return new


def _in_place_of(node: Node, steps: Node) -> Node:
    return same(steps).named(node.name, node.role).labelled_like(node)


def with_inputs(node: Node, inputs: tuple[Node, ...]) -> Node:
    """The same step on other inputs; the node itself if they are its own."""
    if node.op is None or inputs == node.inputs:
        return node
    return node.op(*inputs, **node.options).named(node.name, node.role)
