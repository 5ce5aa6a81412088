"""Attention: score each query against each key, share, and blend the values."""

from functools import lru_cache

import numpy as np

from core.ops.arithmetic import divide, multiply, sqrt
from core.ops.logic import equal
from core.ops.moves import overwrite, same, transpose
from core.ops.node import Array, Index, Node, leaf
from core.ops.operation import Gradients, ShapeError, operation
from core.ops.rows import largest, per_row, row_length
from core.ops.softmax import over_total, softmax
from core.ops.vectors import dot, matmul


def future(shape: Index) -> Array:
    """True where a key comes after its query: (queries, keys). The queries are the last tokens."""
    if len(shape) < 2:
        raise ShapeError("causal_mask needs a table, with a row for each token.")
    queries, keys = shape[-2:]
    return ~np.tri(queries, keys, keys - queries, dtype=bool)


def _past(shape: Index) -> Array:
    return np.tri(shape[-2], shape[-1], -1, dtype=bool)


@lru_cache(maxsize=4)
def _stencil(shape: Index, later: float, otherwise: float) -> Array:
    """One number where the key comes later, and another elsewhere. Every block uses the same."""
    return np.where(future(shape), np.float32(later), np.float32(otherwise))


@operation()
def causal_mask(scores: Array) -> Array:
    """Sets each score for a later token to −∞: (..., queries, keys) → the same."""
    if scores.shape[-2:-1] == (1,):  # The newest token, alone, has nothing after it.
        return scores
    # fmin passes over NaN, and is quicker than where.
    return np.asarray(np.fmin(scores, _stencil(scores.shape[-2:], -np.inf, np.nan)))


@causal_mask.steps
def _(scores: Node) -> Node:
    """Change each score for a later token to −∞."""
    return overwrite(scores, leaf(-np.inf, "mask"), future(scores.shape))


@causal_mask.backward
def _(gradient: Array, result: Array, scores: Array) -> Gradients:
    yield gradient * _stencil(scores.shape[-2:], 0, 1)


@causal_mask.slip("masked-with-zero", "A score of 0 still gets a share. Mask with −∞.")
def _(scores: Node) -> Node:
    return overwrite(scores, 0, future(scores.shape))


@causal_mask.slip("diagonal-masked", "A token may look at itself. Mask only what comes later.")
def _(scores: Node) -> list[Node]:
    itself_too = ~_past(scores.shape)
    but_the_first = itself_too.copy()  # It would have nothing left to look at.
    but_the_first[:1, :1] = False
    return [overwrite(scores, -np.inf, mask) for mask in (but_the_first, itself_too)]


@causal_mask.slip("wrong-triangle", "Mask the later tokens, to the right of the diagonal.")
def _(scores: Node) -> Node:
    return overwrite(scores, -np.inf, _past(scores.shape))


@softmax.slip("masked-after-softmax", "Mask before softmax, or the rows no longer add up to 1.")
def _(x: Node, temperature: Node) -> Node | None:
    if x.op is not causal_mask:
        return None
    return overwrite(softmax(x.inputs[0], temperature), 0, future(x.shape))


def attention_scores(q: Node, k: Node) -> Node:
    """Every query against every key, divided by √dₖ: (queries, d), (keys, d) → (queries, keys)."""
    return q @ transpose(k) / sqrt(row_length(k))


def attention(q: Node, k: Node, v: Node) -> Node:
    """Each query's blend of the values: (queries, d), (keys, d), (keys, e) → (queries, e)."""
    return softmax(attention_scores(q, k).named("scores")).named("shares", "share") @ v


def causal_attention(q: Node, k: Node, v: Node) -> Node:
    """As `attention`, but each token sees only itself and earlier tokens."""
    scores = causal_mask(attention_scores(q, k).named("scores"))
    return softmax(scores).named("shares", "share") @ v


# The slips below are found by the shape of the calculation, however a level has written it.


@matmul.slip("query-key-swapped", "Each row belongs to a query, and each column to a key.")
def _(a: Node, b: Node) -> Node | None:
    return b.inputs[0] @ transpose(a) if b.op is transpose and a.ndim > 1 else None


@divide.slip("no-scaling", "Divide the scores by √dₖ, the root of the keys' length.")
def _(scores: Node, root: Node) -> Node | None:
    return scores if _is_scaling(scores, root) else None


@divide.slip("divided-by-dk", "Divide by the square root of dₖ, not by dₖ itself.")
def _(scores: Node, root: Node) -> Node | None:
    return scores / row_length(scores.inputs[0]) if _is_scaling(scores, root) else None


def _is_scaling(scores: Node, root: Node) -> bool:
    if scores.op not in (matmul, dot) or root.ndim:
        return False
    return bool(np.isclose(root.value**2, row_length(scores.inputs[0])))


@matmul.slip("keys-blended", "Keys are only for matching. It is the values that are blended.")
def _(shares: Node, values: Node) -> Node | None:
    scores = _scores_behind(shares)
    while scores and scores.op in (causal_mask, divide, multiply, same):
        scores = scores.inputs[0]
    if scores is None or scores.op not in (matmul, dot):
        return None
    a, b = scores.inputs
    keys = b.inputs[0] if b.op is transpose else (a if a.ndim > b.ndim else b)
    return shares @ keys


@matmul.slip("plain-average", "The shares are not equal: weigh each value by its own share.")
def _(shares: Node, values: Node) -> list[Node]:
    if not _are_shares(shares):
        return []
    # Over the tokens that it may see, or else over them all.
    seen = [shares.value > 0]
    if not shares.value.all():
        seen.append(shares.value >= 0)
    return [over_total(leaf(flags * 1.0)).named("equal share", "share") @ values for flags in seen]


@matmul.slip("winner-copied", "The winner does not take all: every value gives its share.")
def _(shares: Node, values: Node) -> Node | None:
    winner = equal(shares, per_row(largest(shares))).named("winner", "share")
    return winner @ values if _are_shares(shares) else None


@matmul.slip("scores-as-weights", "Blend with the shares from softmax, not the raw scores.")
def _(shares: Node, values: Node) -> Node | None:
    scores = _scores_behind(shares)
    if scores and scores.op is causal_mask:
        scores = overwrite(scores, 0, future(scores.shape))
    return scores @ values if scores else None


def _scores_behind(shares: Node) -> Node | None:
    return shares.inputs[0] if shares.op is softmax else None


def _are_shares(x: Node) -> bool:
    return bool(np.all(x.value >= 0) and np.allclose(x.value.sum(axis=-1), 1))
