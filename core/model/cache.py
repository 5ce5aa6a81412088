"""The KV cache: no token looks ahead, so its keys and values never change and can be kept."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from core.model.transformer import Edits, Logits, Past, Transformer, too_long
from core.ops.layers import remembered
from core.ops.node import Array, Node, leaf
from core.ops.trace import Trace

# A pass keeps a score for each new token against every token, so a long text goes in stretches.
STRETCH = 64


class _Kept(NamedTuple):
    ids: tuple[int, ...]
    arrays: dict[str, Array]  # Each is (heads, tokens, d). Nodes would keep whole passes alive.


class Cache:
    """Runs a model, working out only the tokens after the start shared with the last prompt."""

    def __init__(self, model: Transformer, edits: Edits | None = None) -> None:
        self._model, self._edits = model, edits
        self._kept = _Kept((), {})
        blocks = range(model.config.blocks if model.config.attention else 0)
        self._roles = {f"blocks.{n}.{role[0]}": role for n in blocks for role in ("key", "value")}

    def run(self, ids: Sequence[int]) -> Trace:
        """The pass that ends with the last token and its logits. Its `k` and `v` cover all."""
        ids, kept, config = tuple(ids), self._kept, self._model.config
        if len(ids) > config.context:
            raise too_long(len(ids), config.context)
        if not ids or not config.mask:  # Without the mask, a new token changes all before it.
            return self._model.run(ids, logits="last", edits=self._edits)
        done = _shared_start(kept.ids, ids[:-1])
        for end in range(done + STRETCH, len(ids), STRETCH):
            kept, done = self._extend(kept, done, ids[:end], "none")[0], end
        self._kept, trace = self._extend(kept, done, ids, "last")
        return trace

    def _extend(
        self, kept: _Kept, done: int, ids: tuple[int, ...], logits: Logits
    ) -> tuple[_Kept, Trace]:
        past = self._past(kept, done) if done else None
        trace = self._model.run(ids[done:], logits=logits, edits=self._edits, past=past, hurry=True)
        return _Kept(ids, {name: trace[name].value for name in self._roles}), trace

    def _past(self, kept: _Kept, length: int) -> Past:
        ids, words = kept.ids[:length], self._model.vocabulary
        again = cache(lambda: Cache(self._model, self._edits).run(ids))
        axes = (None, tuple(words[i] for i in ids), None) if words else None

        def recall(name: str, array: Array) -> Node:
            node = remembered(leaf(array[:, :length], axes=axes), redo=lambda: again()[name])
            return node.named(f"{name}_cached", self._roles[name])

        return Past(length, {name: recall(name, array) for name, array in kept.arrays.items()})


def _shared_start(a: Sequence[int], b: Sequence[int]) -> int:
    pairs = enumerate(zip(a, b, strict=False))
    return next((place for place, (x, y) in pairs if x != y), min(len(a), len(b)))
