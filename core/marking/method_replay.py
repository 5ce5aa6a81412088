"""Replays a calculation on many routes, each with its own methods and rounding.

Arrays have the routes as their first axis, of length 1 while all routes agree. The random tables
use RandomState, whose stream numpy keeps fixed, so a verdict is the same on every computer.
"""

import math
import zlib
from collections.abc import Mapping
from functools import cache

import numpy as np

from core.marking.method_graph import MethodGraph, Regrouping
from core.marking.precision import Precision, rounded
from core.marking.tolerance import apply_to_routes, is_rounded, move_on_routes
from core.ops.identities import reciprocal
from core.ops.node import Array, Index, Node
from core.ops.operation import Kind

MAX_ROUTES = 1024
MIN_ROUTES = 64
MAX_REPLAYED_CELLS = 4_000_000
_TABLE_ROWS = 61
_UNROUNDED = 1e9


def replay_methods(answer: Node, precision: Precision, carried: Mapping[Node, Node]) -> Array:
    """Each route's result before its final rounding: (routes, *answer.shape).

    `carried` maps earlier results to the learner's own answers, which some routes continue from.
    """
    # With fixed decimal places a sum of rounded terms is exact, so its order cannot matter.
    graph = MethodGraph(answer, carried, regroup_sums=precision.significant)
    with np.errstate(all="ignore"):
        return _Replay(graph, precision).run()


class _Replay:
    def __init__(self, graph: MethodGraph, precision: Precision) -> None:
        self._graph, self._precision = graph, precision
        self._route_count = max(MIN_ROUTES, min(MAX_REPLAYED_CELLS // graph.cell_count, MAX_ROUTES))
        self._unrounded: dict[Node, Array] = {}
        self._operands: dict[Node, Array] = {}
        self._exact: set[Node] = set()
        self._rounding_count = 0

    def run(self) -> Array:
        for index, node in enumerate(self._graph.nodes):
            self._unrounded[node] = self._select_method(node, self._compute_steps(node), index)
        return self._unrounded[self._graph.nodes[-1]]

    def _compute_steps(self, node: Node) -> Array:
        if node.op is None:
            if node.name or node.ndim or node.value == node.value.round(5):  # Not π or e.
                self._exact.add(node)
            return node.value[None]
        if node.steps:
            return self._unrounded[node.steps]
        if node.op.kind is Kind.MOVE:
            if self._exact.issuperset(node.inputs):
                self._exact.add(node)
            return move_on_routes(node, self._unrounded)
        return apply_to_routes(node, [self._get_operand(part) for part in node.inputs])

    def _get_operand(self, node: Node) -> Array:
        """The value of `node` as each route writes it down for the next step."""
        if node not in self._operands:
            values = self._unrounded[node]
            if node not in self._exact:
                values = self._round_values(values, keep_nonzero=node.op is reciprocal)
            self._operands[node] = values
        return self._operands[node]

    def _round_values(self, values: Array, keep_nonzero: bool = False) -> Array:
        if len(values) == 1 and is_rounded(values, self._precision):
            return values
        self._rounding_count += 1
        scale = self._select_scales(values.shape[1:])
        if self._precision.significant:
            return rounded(values, scale / self._precision.working_unit(values))
        result = rounded(values, scale * 10.0**self._precision.working)
        if keep_nonzero and not result.all():
            first_digit = rounded(values, 1 / Precision(1, 1, significant=True).unit(values))
            return np.where(result == 0, first_digit, result)
        return result

    def _select_scales(self, shape: Index) -> Array:
        """The next step's rounding scales: (routes, *shape). Odd routes vary them cell by cell."""
        rows = (self._rounding_count + 7 * np.arange(math.prod(shape))) % _TABLE_ROWS
        scales = _get_scales()[rows, : self._route_count]
        scales[1:, ::2] = scales[0, ::2]
        return scales.T.reshape(-1, *shape)

    def _select_method(self, node: Node, values: Array, node_index: int) -> Array:
        """On each route, the value from the preferred method of `node`."""
        best_rank = _get_thresholds()[: self._route_count]
        for name, alternative in self._graph.alternatives.get(node, ()):
            if isinstance(alternative, Regrouping):
                other = self._regroup_operands(alternative, node, node_index)
            else:
                other = self._unrounded[alternative]
            if len(values) == len(other) == 1 and (values == other).all():
                continue
            rank = _get_ranks(name)[node_index % _TABLE_ROWS, : self._route_count]
            values = np.where(self._align_routes(rank < best_rank, values), other, values)
            best_rank = np.minimum(rank, best_rank)
        return values

    def _regroup_operands(self, regrouping: Regrouping, node: Node, node_index: int) -> Array:
        """Combines two random operands at a time, rounding each partial result."""
        routes = np.arange(self._route_count)
        slots = np.empty((len(regrouping.operands), len(routes), *node.shape))
        for slot, operand in zip(slots, regrouping.operands, strict=True):
            padding = [1] * (node.ndim - operand.ndim)
            slot[...] = self._get_operand(operand).reshape(-1, *padding, *operand.shape)
        inverted = np.repeat(np.array(regrouping.inverted)[:, None], len(routes), axis=1)
        combine, undo = (np.add, np.subtract) if regrouping.is_sum else (np.multiply, np.divide)
        prefers_reciprocal = _get_ranks("reciprocal")[node_index % _TABLE_ROWS] < _get_thresholds()
        for first, second in _get_merge_order(len(slots))[..., : len(routes)]:
            a, b = slots[first, routes], slots[second, routes]
            a_inverted, b_inverted = inverted[first, routes], inverted[second, routes]
            merged = combine(a, b)
            if any(regrouping.inverted):
                is_a_divisor = self._align_routes(a_inverted, a)
                top, bottom = np.where(is_a_divisor, b, a), np.where(is_a_divisor, a, b)
                quotient = undo(top, bottom)
                if not regrouping.is_sum:
                    scaled = top * self._round_values(1 / bottom, keep_nonzero=True)
                    quotient = np.where(self._align_routes(prefers_reciprocal, a), scaled, quotient)
                merged = np.where(self._align_routes(a_inverted == b_inverted, a), merged, quotient)
                inverted[first, routes] = a_inverted & b_inverted
            # A partial product is a multiplier too, so it is not rounded to 0.
            slots[first, routes] = self._round_values(merged, keep_nonzero=True)
        return np.asarray(merged)

    def _align_routes(self, per_route: Array, values: Array) -> Array:
        """(MAX_ROUTES,) → (routes, 1, ...), to broadcast against `values`."""
        return per_route[: self._route_count].reshape(-1, *[1] * (values.ndim - 1))


@cache
def _get_scales() -> Array:
    """How much finer than `working` each route rounds: (_TABLE_ROWS, MAX_ROUTES)."""
    random = np.random.RandomState(1)
    scales = [1, 10, 100, _UNROUNDED]
    uniform = random.choice(scales, MAX_ROUTES, p=[0.8, 0.15, 0.03, 0.02])
    mixed = random.choice(scales, (_TABLE_ROWS, MAX_ROUTES), p=[0.45, 0.15, 0.05, 0.35])
    return np.where(random.random_sample(MAX_ROUTES) < 0.65, uniform, mixed)


@cache
def _get_thresholds() -> Array:
    """A route uses a method whose rank is below its threshold: (MAX_ROUTES,)."""
    return np.random.RandomState(2).uniform(0.1, 0.6, MAX_ROUTES)


@cache
def _get_ranks(method_name: str) -> Array:
    """(_TABLE_ROWS, MAX_ROUTES). Most routes give a method the same rank at every node."""
    random = np.random.RandomState(zlib.crc32(method_name.encode()))
    ranks = random.random_sample((_TABLE_ROWS, MAX_ROUTES))
    return np.where(np.arange(MAX_ROUTES) % 3 == 0, ranks, ranks[0])


@cache
def _get_merge_order(operand_count: int) -> Array:
    """The two slots that each step merges into the first: (operand_count − 1, 2, MAX_ROUTES)."""
    random = np.random.RandomState(operand_count)
    slots = np.tile(np.arange(operand_count), (MAX_ROUTES, 1))
    pairs = []
    while slots.shape[1] > 1:
        slots = np.take_along_axis(slots, random.random_sample(slots.shape).argsort(), axis=1)
        pairs.append(slots[:, -2:].T)
        slots = slots[:, :-1]
    return np.array(pairs)
