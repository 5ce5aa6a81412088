"""Softmax turns any scores into shares: all positive, and adding up to 1."""

import numpy as np

from core.ops.arithmetic import exp, log
from core.ops.logic import equal
from core.ops.moves import column, overwrite, transpose
from core.ops.node import Array, Node
from core.ops.operation import Gradients, operation
from core.ops.rows import largest, per_row, row_sums, row_tops, smallest, total

LARGEST_PLAIN_POWER = 20


@operation(role="share")
def softmax(x: Array, temperature: Array | float = 1) -> Array:
    """e to each score, divided by the row's total: (..., n) → (..., n)."""
    if np.ndim(temperature) or temperature != 1:
        x = x / temperature
    # Only gaps matter, so the largest score can be made 0. Then no power overflows.
    powers = x - row_tops(x)
    np.exp(powers, out=powers)
    powers /= row_sums(powers)
    return np.asarray(powers)


def _cooled(x: Node, temperature: Node) -> Node:
    if temperature.ndim == 0 and not temperature.name and temperature.value == 1:
        return x
    return (x / temperature).named("score ÷ temperature")


def _powers(x: Node, temperature: Node) -> Node:
    scores = _cooled(x, temperature)
    if np.any(np.abs(scores.value.max(axis=-1, initial=-np.inf)) > LARGEST_PLAIN_POWER):
        gaps = scores - per_row(largest(scores).named("top score"))
        return exp(gaps).named("e to the (score − top score)")
    return exp(scores).named("e to the score")


def over_total(x: Node) -> Node:
    return x / per_row(total(x).named("total"))


@softmax.steps
def _(x: Node, temperature: Node) -> Node:
    """Raise e to each score, then divide each power by the total of its row."""
    return over_total(_powers(x, temperature))


@softmax.method("subtract-largest")
def _(x: Node, temperature: Node) -> Node:
    return over_total(exp(_cooled(x - per_row(largest(x)), temperature)))


@softmax.method("subtract-smallest")
def _(x: Node, temperature: Node) -> Node:
    unmasked = overwrite(x, np.inf, np.isinf(x.value))
    return over_total(exp(_cooled(x - per_row(smallest(unmasked)), temperature)))


@softmax.method("log-sum-exp")
def _(x: Node, temperature: Node) -> Node:
    scores = _cooled(x, temperature)
    return exp(scores - per_row(log(total(exp(scores)))))


@softmax.method("score-differences")
def _(x: Node, temperature: Node) -> Node:
    """Share i is 1 ÷ Σⱼ e^(xⱼ − xᵢ)."""
    own_scores = column(overwrite(x, 0, np.isinf(x.value)))
    differences = transpose(column(_cooled(x, temperature))) - _cooled(own_scores, temperature)
    return overwrite(1 / total(exp(differences)), 0, np.isinf(x.value))


@softmax.backward
def _(gradient: Array, shares: Array, x: Array, temperature: Array) -> Gradients:
    # Raising one score takes share from all the others, in proportion to what they have.
    of_scores = gradient - np.vecdot(gradient, shares)[..., None]
    of_scores *= shares
    if temperature.ndim or temperature != 1:
        of_scores /= temperature
    yield of_scores
    yield -of_scores * np.where(shares > 0, x, 0) / temperature


@softmax.slip("scores-over-sum", "Raise e to each score first, and share out those.")
def _(x: Node, temperature: Node) -> Node:
    return over_total(x)


@softmax.slip("powers-not-divided", "Those are the powers of e. Divide each by their total.")
def _(x: Node, temperature: Node) -> Node:
    return _powers(x, temperature)


@softmax.slip("powers-over-score-sum", "Divide by the total of the powers, not of the scores.")
def _(x: Node, temperature: Node) -> Node:
    return _powers(x, temperature) / per_row(total(_cooled(x, temperature)))


@softmax.slip("e-to-zero", "e to the power 0 is 1, so a score of 0 still gets a share.")
def _(x: Node, temperature: Node) -> Node:
    return over_total(overwrite(_powers(x, temperature), 0, equal(x, 0)))


@softmax.slip("softmax-twice", "Once is enough: these shares went through softmax again.")
def _(x: Node, temperature: Node) -> Node:
    return softmax(softmax(x, temperature))


@softmax.slip("softmax-down-columns", "Share out along each row, so that each row adds up to 1.")
def _(x: Node, temperature: Node) -> Node | None:
    return transpose(softmax(transpose(x), temperature)) if x.ndim > 1 else None


@softmax.slip("times-temperature", "Divide the scores by the temperature; do not multiply.")
def _(x: Node, temperature: Node) -> Node:
    return softmax(x * temperature)
