"""Every operation and slip in one place, and the ones that levels may call by name."""

from collections.abc import Callable

from core.ops import (
    attention,
    block,
    counting,
    identities,
    layers,
    moves,
    prediction,
    ranges,
    vectors,
)
from core.ops.node import Node
from core.ops.operation import DEFINED, Kind, Slip

OPERATIONS = DEFINED

_PLAIN_FUNCTIONS: list[Callable[..., Node]] = [
    moves.flatten,
    moves.join,
    ranges.linspace,
    counting.dense_weights,
    vectors.distance,
    attention.attention_scores,
    attention.attention,
    attention.causal_attention,
    block.feed_forward,
    prediction.surprise,
]
_ = identities, layers  # Importing a module defines its operations and methods.

FUNCTIONS: dict[str, Callable[..., Node]] = {
    **{name: op for name, op in OPERATIONS.items() if op.public},
    **{function.__name__: function for function in _PLAIN_FUNCTIONS},
}


def _skipped(node: Node) -> list[Node]:
    return [part for part in node.inputs[:2] if part.shape == node.shape and (part.name or part.op)]


def _swapped(node: Node) -> list[Node]:
    assert node.op is not None
    return [node.op(*node.inputs[::-1], **node.options)] if len(node.inputs) == 2 else []


GENERAL_SLIPS = (
    Slip("step-skipped", "One step of the calculation was left out.", _skipped, general=True),
    Slip("operands-swapped", "Two numbers were used the wrong way round.", _swapped, general=True),
)


def slips_of(node: Node) -> list[Slip]:
    if node.op is None:
        return []
    return node.op.slips if node.op.kind is Kind.MOVE else [*node.op.slips, *GENERAL_SLIPS]


def all_slips() -> dict[str, Slip]:
    specific = (slip for op in OPERATIONS.values() for slip in op.slips)
    return {slip.id: slip for slip in (*specific, *GENERAL_SLIPS)}
