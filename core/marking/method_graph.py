"""Expands a calculation into a graph in which each node lists the valid ways to compute it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from core.errors import InputError
from core.ops.arithmetic import add, divide, multiply, power, subtract
from core.ops.identities import MAX_FACTORS, get_factors, get_last_step
from core.ops.node import Node
from core.ops.rows import get_entry, product, row_length, total
from core.ops.trace import ancestors, is_small, worked_parts

MAX_METHOD_DEPTH = 2
"""How many methods may be nested. Identities have inverses, so expansion needs a limit."""
MAX_NODES = 2_000
MAX_CELLS = 60_000


@dataclass(frozen=True)
class Regrouping:
    """A product or a sum whose `operands` may be combined two at a time, in any order."""

    operands: tuple[Node, ...]
    inverted: tuple[bool, ...]
    """For each operand, whether it is a divisor (or is subtracted)."""
    is_sum: bool = False


Alternative = Node | Regrouping


class MethodGraph:
    """`alternatives[node]` holds (method name, alternative) pairs, beside the schoolbook steps."""

    def __init__(self, answer: Node, carried: Mapping[Node, Node], regroup_sums: bool) -> None:
        self.alternatives: dict[Node, list[tuple[str, Alternative]]] = {}
        self._regroup_sums = regroup_sums
        generation = list(ancestors([answer], worked_parts))
        self._known = set(generation)
        self.cell_count = sum(node.value.size for node in generation)
        for depth in range(MAX_METHOD_DEPTH + 1):
            generation = [
                added
                for node in generation
                for added in self._expand_node(node, with_methods=depth < MAX_METHOD_DEPTH)
            ]
        for node in carried.keys() & self._known:
            self.alternatives.setdefault(node, []).append(("carried", carried[node]))
        self.nodes = list(ancestors([answer], self._get_dependencies))
        """In dependency order, ending with the answer."""

    def _expand_node(self, node: Node, with_methods: bool) -> list[Node]:
        """Registers the alternatives of `node`, and returns the nodes that they add."""
        # A reciprocal leads to no further methods, so it is tried at any depth.
        candidates: list[tuple[str, Alternative]] = [
            *apply_methods(node, only=None if with_methods else "reciprocal")
        ]
        if regrouping := self._find_regrouping(node):
            candidates.append(("regroup", regrouping))
        added: list[Node] = []
        for name, alternative in candidates:
            reachable = ancestors(_get_roots(alternative), self._get_unknown_parts)
            new_nodes = [part for part in reachable if part not in self._known]
            cell_count = self.cell_count + sum(part.value.size for part in new_nodes)
            is_within_limits = cell_count <= MAX_CELLS and len(self._known) < MAX_NODES
            if is_within_limits and all(map(is_small, new_nodes)):
                self.alternatives.setdefault(node, []).append((name, alternative))
                self._known.update(new_nodes)
                self.cell_count = cell_count
                added += new_nodes
        return added

    def _get_unknown_parts(self, node: Node) -> tuple[Node, ...]:
        return () if node in self._known or not is_small(node) else worked_parts(node)

    def _get_dependencies(self, node: Node) -> list[Node]:
        alternatives = self.alternatives.get(node, ())
        roots = (root for _, alternative in alternatives for root in _get_roots(alternative))
        return [*worked_parts(node), *roots]

    def _find_regrouping(self, node: Node) -> Regrouping | None:
        is_sum = node.op in (add, subtract, total)
        if is_sum and not self._regroup_sums:
            return None
        if node.op in (multiply, divide):
            operands = get_factors(node)
        elif node.op in (add, subtract):
            operands = _get_terms(node)
        elif node.op in (product, total) and 2 < row_length(node.inputs[0]) <= MAX_FACTORS:
            [row] = node.inputs
            operands = [(get_entry(row, index), False) for index in range(row_length(row))]
        elif node.op is power and node.inputs[1].value.tolist() in range(3, MAX_FACTORS + 1):
            operands = [(node.inputs[0], False)] * int(node.inputs[1].value)
        else:
            return None
        if len(operands) < 3:
            return None
        nodes, inverted = zip(*operands, strict=True)
        return Regrouping(nodes, inverted, is_sum)


def apply_methods(node: Node, only: str | None = None) -> Iterator[tuple[str, Node]]:
    """Yields each method of the node's operation that gives the node's value on these inputs."""
    for name, method in node.op.methods.items() if node.op else ():
        if only not in (None, name):
            continue
        try:
            result = method(*node.inputs, **node.options)
        except InputError:  # The method is not defined for these shapes.
            continue
        if result is not None and _has_same_value(result, node):
            yield name, result


def _has_same_value(result: Node, node: Node) -> bool:
    if result.shape != node.shape:
        return False
    with np.errstate(invalid="ignore"):
        is_near = np.abs(result.value - node.value) <= 1e-9 * np.abs(node.value) + 1e-12
    return bool((is_near | (result.value == node.value)).all())


def _get_terms(node: Node) -> list[tuple[Node, bool]]:
    """Flattens a left-nested chain of + and − into (term, is_subtracted) pairs."""
    terms: list[tuple[Node, bool]] = []
    while (step := get_last_step(node)).op in (add, subtract) and len(terms) + 1 < MAX_FACTORS:
        node, term = step.inputs
        terms.append((term, step.op is subtract))
    return [(node, False), *terms]


def _get_roots(alternative: Alternative) -> tuple[Node, ...]:
    return alternative.operands if isinstance(alternative, Regrouping) else (alternative,)
