"""The transformer: the explorer's toy, the tower's voice and GPT-2 are all this one file.

A pass keeps its weights and results in a trace, under these names. T counts tokens, and a part
that is switched off leaves its names out. Leading batch axes are allowed throughout.

    embed, position                                  (T, width)
    blocks.0.resid_pre, .norm1                       (T, width)
    blocks.0.q, .k, .v                               (heads, T, width ÷ heads)
    blocks.0.scores, .masked, .pattern               (heads, T, T)
    blocks.0.z                                       (heads, T, width ÷ heads)
    blocks.0.attention_out, .resid_mid, .norm2       (T, width)
    blocks.0.hidden_pre, .hidden                     (T, hidden)
    blocks.0.feed_forward_out, .resid_post           (T, width)
    resid_final, final_norm                          (T, width)
    logits                                           (T or 1, vocabulary)
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from core.errors import InputError
from core.model.config import Config, Weights
from core.model.memory import keep_freed_memory
from core.ops.attention import causal_mask
from core.ops.block import gelu, layer_norm, relu
from core.ops.layers import linear, merge_heads, scaled_dots, split_heads
from core.ops.moves import concatenate, lookup, pick, transpose
from core.ops.node import Array, Labels, Node, leaf
from core.ops.softmax import softmax
from core.ops.trace import Trace

Edits = Mapping[str, Callable[[Node], Node]]
Logits = Literal["all", "last", "none"]

BY_TOKEN = ("token_table", "output_table", "output_bias")
EMPTY_PROMPT = "The prompt is empty. Type a word or two for the model to go on from."


@dataclass(frozen=True)
class Past:
    """The tokens before those of a pass: how many, and their `blocks.0.k`, `blocks.0.v`, ..."""

    length: int = 0
    results: Mapping[str, Node] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Transformer:
    config: Config
    weights: Weights
    vocabulary: Labels = None  # What to call each token, on the axes of results.

    @cached_property
    def leaves(self) -> dict[str, Node]:
        """The weights as nodes, made once for all passes. Those with a row per token say which."""
        axes = (self.vocabulary, None)
        return {
            name: leaf(array, name, "weight", axes[: array.ndim] if name in BY_TOKEN else None)
            for name, array in self.weights.items()
        }

    def run(
        self,
        ids: Sequence[int] | Array,
        *,
        logits: Logits = "all",
        edits: Edits | None = None,
        past: Past | None = None,
        hurry: bool = False,
    ) -> Trace:
        """One pass over token ids, (..., T). `edits` replaces results as they are made.

        With `hurry`, the last block works out only the last token: no other leads to its logits.
        """
        keep_freed_memory()
        work = _Pass(self, Trace(edits), past or Past())
        x = work.embed(np.asarray(ids, np.intp))
        for block in range(self.config.blocks):
            x = work.block(x, block, only_last=hurry and block == self.config.blocks - 1)
        x = work.norm("final_norm", work.keep("resid_final", x))
        if logits != "none":
            work.score(x if logits == "all" else _last_row(x))
        return work.trace

    def run_with(self, weights: Weights, ids: Array) -> Trace:
        """The same pass with other weights, as training tries them."""
        return replace(self, weights=weights).run(ids)

    def read_out(self, stream: Node) -> Node:
        """The logits if the pass had ended here: (..., width) → (..., vocabulary)."""
        work = _Pass(self, Trace(), Past())
        return work.score(work.norm("final_norm", stream))


class _Pass:
    """The parts of the model, from the first that a token meets to the last."""

    def __init__(self, model: Transformer, trace: Trace, past: Past) -> None:
        self.model, self.config, self.trace, self.past = model, model.config, trace, past
        self.scope = ""
        self.dtype = model.weights["token_table"].dtype
        self.eps = leaf(np.array(self.config.layer_norm_epsilon, self.dtype))

    def embed(self, ids: Array) -> Node:
        """Each token's vector, plus the vector of its place: (T,) → (T, width)."""
        places = np.arange(self.past.length, self.past.length + ids.shape[-1])
        _check(ids, self.past.length, self.config)
        x = self.keep("embed", lookup(self.weight("token_table"), ids))
        if not self.config.positions:
            return x
        return x + self.keep("position", lookup(self.weight("position_table"), places))

    def block(self, x: Node, number: int, only_last: bool) -> Node:
        """Tokens first gather from each other, then each thinks alone: (T, width) → the same."""
        self.scope = f"blocks.{number}."
        every = self.keep("resid_pre", x)
        x = _last_row(every) if only_last else every
        if self.config.attention:
            change = self.attend(self.norm("norm1", every), number, only_last)
            x = self.keep("resid_mid", self.added(x, change))
        if self.config.feed_forward:
            x = self.added(x, self.feed_forward(self.norm("norm2", x)))
        x = self.keep("resid_post", x)
        self.scope = ""
        return x

    def attend(self, x: Node, block_index: int, only_last: bool) -> Node:
        """Score, share and blend, in every head at once: (T, width) → (T, width)."""
        q = self.heads("q", _last_row(x) if only_last else x, "query")
        k = self.heads("k", x, "key")
        v = self.heads("v", x, "value")
        scores = scaled_dots(q, k) if self.config.scale_scores else q @ transpose(k)
        if self.config.scale_scores_by_depth:
            scores = scores / leaf(np.array(block_index + 1, self.dtype), "block number")
        scores = self.keep("scores", scores)
        if self.config.mask:
            scores = self.keep("masked", causal_mask(scores))
        pattern = self.keep("pattern", softmax(scores), "share")
        z = self.keep("z", pattern @ v)
        return self.keep("attention_out", self.layer("o", merge_heads(z)))

    def heads(self, name: str, x: Node, role: str) -> Node:
        """Queries, keys or values, after any from the past: (T, width) → (heads, T, d)."""
        new = split_heads(self.layer(name, x), heads=self.config.heads)
        earlier = self.past.results.get(self.scope + name)
        return self.keep(name, concatenate(earlier, new, axis=-2) if earlier else new, role)

    def feed_forward(self, x: Node) -> Node:
        """Match patterns, bend, and add what each stands for: (T, width) → (T, width)."""
        bend = gelu if self.config.bend == "gelu" else relu
        hidden = self.keep("hidden", bend(self.keep("hidden_pre", self.layer("in", x))))
        return self.keep("feed_forward_out", self.layer("out", hidden))

    def score(self, x: Node) -> Node:
        """A dot product with every token's vector: (T, width) → (T, vocabulary)."""
        name = "token_table" if self.config.tied else "output_table"
        scores = x @ transpose(self.weight(name))
        if self.config.output_bias:
            scores = scores + self.weight("output_bias")
        return self.keep("logits", scores)

    def added(self, x: Node, change: Node) -> Node:
        return x + change if self.config.residuals else change

    def norm(self, name: str, x: Node) -> Node:
        if not self.config.norms:
            return x
        scale, offset = self.weight(f"{name}_scale"), self.weight(f"{name}_offset")
        return self.keep(name, layer_norm(x, scale, offset, self.eps))

    def layer(self, name: str, x: Node) -> Node:
        weights = self.weight(f"w_{name}")
        return linear(x, weights, self.weight(f"b_{name}")) if self.config.biases else x @ weights

    def weight(self, name: str) -> Node:
        name = self.scope + name
        return self.trace.get(name) or self.trace.keep(name, self.model.leaves[name])

    def keep(self, name: str, node: Node, role: str = "activation") -> Node:
        return self.trace.keep(self.scope + name, node, role)


def _last_row(x: Node) -> Node:
    return pick(x, key=(*[slice(None)] * (x.ndim - 2), slice(-1, None)))


def _check(ids: Array, earlier: int, config: Config) -> None:
    if not ids.size:
        raise InputError(EMPTY_PROMPT)
    if (count := earlier + ids.shape[-1]) > config.context:
        raise too_long(count, config.context)
    if ids.min() < 0 or ids.max() >= config.vocabulary:
        raise InputError(f"This model's token ids run from 0 to {config.vocabulary - 1}.")


def too_long(count: int, context: int) -> InputError:
    return InputError(
        f"The prompt has {count:,} tokens, but this model can read only {context:,}. Shorten it."
    )
