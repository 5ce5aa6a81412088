"""What is known about the accuracy of a node's value."""

from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto

import numpy as np

from core.ops.node import Array, Node


class Accuracy(Enum):
    ACCURATE = auto()
    """Each cell is the true value to over 10 digits, a true ±∞, or NaN where it is undefined."""
    UNDERFLOW = auto()
    """A cell is too near 0 for float64, so only its absolute error is small."""
    OVERFLOW = auto()
    """A cell is finite, but too large for float64, which holds ±∞."""
    UNDETERMINED = auto()
    """The work limit was reached first. The cells that were not determined hold NaN."""


@dataclass(frozen=True, slots=True)
class Enclosure:
    intervals: Array
    """An Interval for each cell: the node's shape."""
    digits: int
    exponent_range: int
    accuracy: Accuracy


@dataclass(slots=True)
class VerificationState:
    is_source: bool = False
    """The value is taken as exact, and the node's inputs are not examined."""
    decimals: Array | None = None
    """For a source, each cell as the Decimal that was typed, if float64 cannot hold them all."""
    seed: int | None = None
    """Seeds the node's perturbation. None until the node has been sampled."""
    is_small_integer: bool = False
    """Every cell is exactly an integer, too small for sums of products of such to be rounded."""
    sample: Array | None = None
    """See `perturbation`. None if float64 cannot represent some step, or until it is needed if
    `is_small_integer` is true."""
    steps: Node | None = None
    """The steps that `refinement` evaluates, for a composite operation."""
    enclosure: Enclosure | None = None
    accuracy: Accuracy | None = None
    is_verified: bool = False
    is_corrected: bool = False
    """The value has been replaced, so results that were computed from it are stale."""


def get_state(node: Node) -> VerificationState:
    if node.verification is None:
        node.verification = VerificationState(is_source=node.op is None)
    return node.verification


def mark_as_source(node: Node) -> Node:
    """Take the value of `node`, such as a model's output, as exact."""
    get_state(node).is_source = True
    return node


def set_typed_decimals(node: Node, typed: Array) -> Node:
    """Record the numbers that leaf `node` was typed as: ints, floats or Decimals."""
    decimals = [Decimal(str(number)) for number in typed.flat]
    if decimals != [Decimal(repr(number)) for number in node.value.ravel().tolist()]:
        get_state(node).decimals = np.array(decimals, dtype=object).reshape(node.shape)
    return node


def correct_value(node: Node, value: Array) -> None:
    if value.dtype != node.value.dtype or value.tobytes() != node.value.tobytes():
        node.value = value
        get_state(node).is_corrected = True
