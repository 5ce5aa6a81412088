"""Accepts any choice among tied entries at the cut-off of `top_k` or `top_p`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from core.marking.key import Key
from core.ops.logic import alike
from core.ops.moves import flatten, lookup, same
from core.ops.node import Array, Node, leaf
from core.ops.prediction import top_k, top_p
from core.ops.trace import ancestors, rebuild

MAX_SWAP_TRIALS = 2_000


def resolve_ties(key: Key, typed: Array) -> Key:
    """The key whose tie-breaks bring it nearest to `typed`, (asked,), found by greedy swaps."""
    permutations = {
        node: np.arange(node.value.size)
        for node in ancestors([key.answer])
        if node.op in (top_k, top_p)
    }
    best_key, trial_count = key, 0
    is_improving = bool(permutations)
    while is_improving:
        is_improving = False
        for node, pair in _get_tied_pairs(permutations):
            if (trial_count := trial_count + 1) > MAX_SWAP_TRIALS:
                break
            swapped = permutations[node].copy()
            swapped[pair] = swapped[pair[::-1]]
            candidate = _permute_results(key, permutations | {node: swapped})
            if _measure_error(candidate, typed) < _measure_error(best_key, typed):
                best_key, permutations[node], is_improving = candidate, swapped, True
    return best_key


def _get_tied_pairs(permutations: dict[Node, Array]) -> Iterator[tuple[Node, list[int]]]:
    """Yields the flat indices of a kept and a dropped entry of one row that have equal shares."""
    for node in permutations:
        shares = np.broadcast_to(node.inputs[0].value, node.shape).reshape(-1, node.shape[-1])
        for row_index, row in enumerate(shares):
            start = row_index * len(row)
            is_kept = node.value.ravel()[permutations[node][start : start + len(row)]] != 0
            is_tied = alike(row[:, None], row) & is_kept[:, None] & ~is_kept
            for pair in np.argwhere(is_tied) + start:
                yield node, pair.tolist()


def _permute_results(key: Key, permutations: dict[Node, Array]) -> Key:
    def permute(result: Node, indices: Array) -> Node:
        permuted = lookup(flatten(result), leaf(indices.reshape(result.shape)))
        return same(permuted).named(result.name, result.role).labelled_like(result)

    edits = {node: partial(permute, indices=indices) for node, indices in permutations.items()}
    return replace(key, answer=rebuild([key.answer], edits)[key.answer])


def _measure_error(key: Key, typed: Array) -> float:
    with np.errstate(all="ignore"):
        return float(np.nansum(np.minimum(np.abs(typed - key.truth), 1e100) ** 2))
