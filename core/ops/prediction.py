"""Choosing the next token, measuring how good the guess was, and stepping towards a better one."""

from collections.abc import Callable

import numpy as np

from core.ops.arithmetic import log, log10, multiply, negative, subtract
from core.ops.moves import overwrite
from core.ops.node import Array, Node
from core.ops.operation import Op, operation
from core.ops.rows import per_row, total
from core.ops.softmax import over_total


def largest_first(values: Array, count: int) -> list[int]:
    """The positions of the largest of these values, (n,). In a tie, the earlier comes first."""
    least = _in_order(values)[:count].min(initial=np.inf)
    found = np.flatnonzero(~(values < least))  # Ordering positions is slow, so order few.
    return list(map(int, found[np.argsort(-values[found], kind="stable")[:count]]))


def _in_order(shares: Array) -> Array:
    """Each row from largest to smallest: (..., n) → (..., n)."""
    return -np.sort(-shares)


def _dropped(shares: Array, ordered: Array, too_late: Array) -> Array:
    """Which shares stand at places in the order that come too late: all (..., n)."""
    ordered, too_late = np.broadcast_arrays(ordered, too_late)
    least = ordered.min(axis=-1, keepdims=True, where=~too_late, initial=np.inf)
    room = np.sum((ordered == least) & ~too_late, axis=-1, keepdims=True)
    tied = shares == least
    return np.asarray(~((shares > least) | (tied & (np.cumsum(tied, -1) <= room))))


def _rescaled(shares: Array, dropped: Array) -> Array:
    kept = np.where(dropped, 0, shares)
    return np.asarray(kept / kept.sum(axis=-1, keepdims=True))


def _kept(shares: Node, dropped: Array) -> Node:
    return overwrite(shares, 0, dropped).named("kept")


def _beyond_k(shares: Array, k: Array) -> Array:
    return _dropped(shares, _in_order(shares), np.arange(shares.shape[-1]) >= k)


def _beyond_p(shares: Array, p: Array) -> Array:
    ordered = _in_order(shares)
    above = np.cumsum(ordered, -1, np.float64) - ordered
    too_late = (np.arange(shares.shape[-1]) > 0) & (above >= p - 1e-9) & (p < 1)
    return _dropped(shares, ordered, too_late)


def _declare_methods(op: Op, find_dropped: Callable[[Array, Array], Array], direction: int) -> None:
    """Declares the methods of `top_k` or `top_p`. Ties go to the first entry in `direction`."""

    def keep_largest(shares: Array, limit: Array) -> Array:
        return np.where(find_dropped(shares[..., ::direction], limit)[..., ::direction], 0, shares)

    # Unlike the steps, a replay of this op selects among the shares as they were rounded.
    select = Op(keep_largest, "select", public=False)

    @op.method(f"select-after-rounding{direction:+}")
    def _(shares: Node, limit: Node) -> Node:
        return over_total(select(shares, limit))

    @op.method(f"one-minus-dropped{direction:+}")
    def _(shares: Node, limit: Node) -> Node:
        kept = select(shares, limit)
        return kept / per_row(1 - total(shares - kept))


@operation(role="share", noun="top-k")
def top_k(shares: Array, k: Array) -> Array:
    """Keeps the k largest shares, and rescales them to add up to 1: (..., n) → (..., n)."""
    return _rescaled(shares, _beyond_k(shares, k))


@top_k.steps
def _(shares: Node, k: Node) -> Node:
    """Keep the k largest chances, then divide each by their total."""
    return over_total(_kept(shares, _beyond_k(shares.value, k.value)))


_declare_methods(top_k, _beyond_k, direction=1)
_declare_methods(top_k, _beyond_k, direction=-1)


@top_k.slip("not-rescaled", "Divide what is kept by its total, so that it adds up to 1 again.")
def _(shares: Node, k: Node) -> Node:
    return _kept(shares, _beyond_k(shares.value, k.value))


@operation(role="share", noun="top-p")
def top_p(shares: Array, p: Array) -> Array:
    """Keeps the largest shares until they reach p, and rescales them: (..., n) → (..., n)."""
    return _rescaled(shares, _beyond_p(shares, p))


@top_p.steps
def _(shares: Node, p: Node) -> Node:
    """Keep the largest chances until they reach p, then divide each by their total."""
    return over_total(_kept(shares, _beyond_p(shares.value, p.value)))


_declare_methods(top_p, _beyond_p, direction=1)
_declare_methods(top_p, _beyond_p, direction=-1)


@top_p.slip("not-rescaled", "Divide what is kept by its total, so that it adds up to 1 again.")
def _(shares: Node, p: Node) -> Node:
    return _kept(shares, _beyond_p(shares.value, p.value))


@top_p.slip("crossing-token-dropped", "Keep the token that takes the total past p.")
def _(shares: Node, p: Node) -> Node:
    ordered = _in_order(shares.value)
    too_late = np.cumsum(ordered, -1, np.float64) > p.value + 1e-9
    return over_total(_kept(shares, _dropped(shares.value, ordered, too_late)))


@multiply.slip("probabilities-added", "For one thing and then another, chances multiply.")
def _(a: Node, b: Node) -> Node | None:
    chances = all(x.ndim == 0 and 0 < x.value < 1 for x in (a, b))
    return a + b if chances and "share" in (_role_behind(a), _role_behind(b)) else None


def _role_behind(x: Node) -> str:
    while not x.role and x.inputs:
        x = x.inputs[0]
    return x.role


def surprise(p: Node) -> Node:
    """The loss for a token that was given the chance p: −ln(p)."""
    return -log(p)


@negative.slip("loss-one-minus-p", "The loss is −ln(p), which grows far faster than 1 − p.")
def _(x: Node) -> Node | None:
    return 1 - x.inputs[0] if x.op is log else None


@negative.slip("loss-without-minus", "The logarithm of a chance is negative, so flip its sign.")
def _(x: Node) -> Node | None:
    return x if x.op is log else None


@log.slip("log-base-10", "Use the natural logarithm, ln, and not the one in base 10.")
def _(x: Node) -> Node:
    return log10(x)


@operation(noun="downhill step")
def descend(weights: Array, gradient: Array, rate: Array) -> Array:
    """One step downhill: weights − rate × gradient."""
    return np.asarray(weights - rate * gradient)


@descend.steps
def _(weights: Node, gradient: Node, rate: Node) -> Node:
    """Multiply the slope by the rate, and take that away from the weight."""
    return weights - rate * gradient


_UPHILL = ("step-uphill", "The slope points uphill, so subtract the step. Do not add it.")


@descend.slip(*_UPHILL)
def _(weights: Node, gradient: Node, rate: Node) -> Node:
    return weights + rate * gradient


@subtract.slip(*_UPHILL)
def _(weights: Node, step: Node) -> Node | None:
    is_step = step.op is multiply and any(
        word in part.name.lower() for part in step.inputs for word in ("rate", "slope", "gradient")
    )
    return weights + step if is_step else None
