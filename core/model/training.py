"""Learning: measure the surprise, pass the blame back, and move every weight a little."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from core.errors import InputError
from core.model.config import Weights
from core.ops.gradients import gradients
from core.ops.layers import cross_entropy
from core.ops.moves import flatten
from core.ops.node import Array, Node
from core.ops.rows import total
from core.ops.trace import Trace

MEAN_KEPT, SQUARE_KEPT = 0.9, 0.99  # How much of each running average survives a step.
LONGEST_GRADIENT = 1.0
HOPELESS_LOSS = 100.0  # The right answer's chance is then below one in 10⁴³.
WARM_UP_STEPS = 50

Run = Callable[[Weights, Array], Trace]
"""A model's pass, with these weights, over these inputs."""


class DivergedError(InputError):
    def __init__(self, step: int) -> None:
        super().__init__(
            f"Training blew up at step {step:,}: each step overshot by more than the last, and "
            "the loss ran away. Start again with a smaller learning rate."
        )


class Batch(NamedTuple):
    """Examples with their answers. For a transformer, all three are (examples, tokens)."""

    inputs: Array
    answers: Array
    counted: Array  # 1 where an answer is marked, and 0 where it is not.

    def rows(self, which: Array | slice) -> Batch:
        return Batch(*(array[which] for array in self))


def windows(stream: Array, starts: Array, length: int) -> Batch:
    """Stretches of a stream of token ids, in which each token's answer is the one after it."""
    ids = stream[starts[:, None] + np.arange(length + 1)]
    return Batch(ids[:, :-1], ids[:, 1:], np.ones_like(ids[:, 1:]))


def mean_loss(logits: Node, batch: Batch, out_of: float | None = None) -> Node:
    """The average surprise at the answers that count, or their part of one over `out_of`."""
    shares = (batch.counted / (out_of or batch.counted.sum())).astype(logits.value.dtype)
    return total(flatten(cross_entropy(logits, batch.answers) * shares)).named("loss")


@dataclass(frozen=True, eq=False)
class Learner:
    """Weights, and what Adam remembers of their gradients. A step makes a new one.

    Adam moves each weight by its gradient's running mean, divided by the root of its running mean
    square. So steady gradients make full steps, however small they are, and noisy ones cancel.
    """

    weights: Weights
    mean: Array  # One entry for each cell of each weight, end to end.
    square: Array
    step: int = 0

    @classmethod
    def starting(cls, weights: Weights) -> Learner:
        cells = _end_to_end(list(weights.values()))
        return cls(weights, np.zeros_like(cells), np.zeros_like(cells))

    def taught(self, run: Run, batch: Batch, rate: float, threads: int = 1) -> Learner:
        """One step. Several threads each take some of the rows, so sums are rounded differently."""
        step, shares = self.step + 1, [batch.rows(slice(n, None, threads)) for n in range(threads)]
        measure = partial(self._measure, run, batch.counted.sum())
        with ThreadPoolExecutor(threads) as helpers:
            others = helpers.map(measure, shares[1:])
            losses, slopes = zip(measure(shares[0]), *others, strict=True)
        if not sum(losses) < HOPELESS_LOSS:
            raise DivergedError(step)
        with np.errstate(all="ignore"):  # An overflow shows in the next loss.
            slope = reduce(np.add, slopes)
            slope *= LONGEST_GRADIENT / max(LONGEST_GRADIENT, math.sqrt(slope @ slope))
            mean, square = MEAN_KEPT * self.mean, SQUARE_KEPT * self.square
            mean += (1 - MEAN_KEPT) * slope
            square += (1 - SQUARE_KEPT) * slope * slope
            # Both averages began at 0, so early on they are scaled up to make up for it.
            moves = rate / (1 - MEAN_KEPT**step) * mean
            moves /= np.sqrt(square / (1 - SQUARE_KEPT**step)) + 1e-8
        return Learner(_moved(self.weights, moves), mean, square, step)

    @np.errstate(all="ignore")
    def _measure(self, run: Run, out_of: float, batch: Batch) -> tuple[float, Array]:
        """These rows' part of the loss, and its slope along every cell of every weight."""
        trace = run(self.weights, batch.inputs)
        loss = mean_loss(trace["logits"], batch, out_of)
        slopes = gradients(loss, [trace[name] for name in self.weights])
        return float(loss.value), _end_to_end(slopes)


def eased(rate: float, step: int, steps: int) -> float:
    """The rate for a step: it rises at first, and sinks to a tenth over the last third."""
    rising = (step + 1) / min(WARM_UP_STEPS, 1 + steps / 10)
    return rate * min(1, rising, max(0.1, 3 * (1 - step / steps)))


def _end_to_end(arrays: list[Array]) -> Array:
    return np.concatenate([array.ravel() for array in arrays])


def _moved(weights: Weights, moves: Array) -> Weights:
    moved, start = {}, 0
    for name, array in weights.items():
        moved[name] = array - moves[start : start + array.size].reshape(array.shape)
        start += array.size
    return moved
