"""The explorer's toy: the real transformer, small enough for every number to be on screen.

It has 4 features and one head, and it was taught just two sentences: "the cat sat on the mat" and
"the dog sat on the rug". To tell mat from rug it has to look back at the animal.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

import numpy as np

from core.model.config import Config, Weights
from core.model.plain_names import plainly_named
from core.model.transformer import Transformer
from core.ops.moves import reshape, same
from core.ops.node import Array
from core.ops.softmax import softmax
from core.ops.trace import Edit, Trace
from core.resources import ASSETS

MOST_BLOCKS = 4
MOST_TOKENS = 6


def _in_every_block(*parts: str) -> frozenset[str]:
    return frozenset(f"blocks.{block}.{part}" for block in range(MOST_BLOCKS) for part in parts)


# The results that can be switched off.
MASKS = _in_every_block("masked")
RESIDUALS = _in_every_block("resid_mid", "resid_post")
NORMS = _in_every_block("norm1", "norm2") | {"final_norm"}

_BLENDS = _in_every_block("z")


@cache
def _stored() -> tuple[tuple[str, ...], Weights]:
    stored = json.loads((ASSETS / "explorer.json").read_bytes())
    weights = {name: np.array(value, np.float64) for name, value in stored["weights"].items()}
    return tuple(stored["words"]), weights


def vocabulary() -> tuple[str, ...]:
    return _stored()[0]


@dataclass(frozen=True, eq=False)
class Toy:
    """One setting of the toy. A change makes a new one, so the two can be compared."""

    words: tuple[str, ...] = ("the", "cat", "sat")
    blocks: int = 1
    off: frozenset[str] = frozenset()
    edited: Mapping[str, Array] = field(default_factory=dict)

    @cached_property
    def trace(self) -> Trace:
        """The transformer's results, and last of all `chances`: (tokens, vocabulary)."""
        words, weights = _stored()
        config = Config(
            len(words), MOST_TOKENS, 4, self.blocks, widening=2, bend="relu", biases=False
        )
        model = Transformer(config, weights | dict(self.edited), words)
        ids = [words.index(word) for word in self.words]
        edits = {name: _bypass(name) for name in self.off}
        # One head needs no axis of heads, until the blends are laid side by side.
        edits |= dict.fromkeys(_in_every_block("q", "k", "v"), lambda split: split.inputs[0])
        edits |= dict.fromkeys(_BLENDS, lambda z: reshape(z, shape=(1, *z.shape)))
        trace = model.run(ids, edits=edits)
        for name in _BLENDS.intersection(trace):
            trace[name] = trace[name].named("").inputs[0].named(name, "activation")
        trace.keep("chances", softmax(trace["logits"]), "share")
        return plainly_named(trace)

    @property
    def likeliest(self) -> str:
        return vocabulary()[int(self.trace["chances"].value[-1].argmax())]

    def with_word(self, place: int, word: str) -> Toy:
        """A word in place of another, or after the last."""
        return replace(self, words=(*self.words[:place], word, *self.words[place + 1 :]))

    def with_weight(self, name: str, values: Array) -> Toy:
        return replace(self, edited={**self.edited, name: values})

    def switched(self, names: Iterable[str], on: bool) -> Toy:
        return replace(self, off=self.off.difference(names) if on else self.off.union(names))

    def changed_rows(self, before: Toy, name: str) -> list[bool]:
        """For each token, whether its row of a result differs from what it was."""
        now = self.trace[name].value
        old = before.trace[name].value if name in before.trace else now[:0]
        # A new token gives scores and shares a new column, which has nothing to differ from.
        rows, columns = map(min, now.shape, old.shape, strict=False)
        ours, theirs = now[:rows, :columns], old[:rows, :columns]
        with np.errstate(invalid="ignore"):  # Masked scores are −∞ in both.
            kept = ((ours == theirs) | (abs(ours - theirs) <= 1e-12)).all(-1).tolist()
        return [row >= rows or not kept[row] for row in range(len(now))]


def _bypass(name: str) -> Edit:
    """Without a residual only the change goes on. Without a mask or a norm, its input does."""
    kept = 1 if name in RESIDUALS else 0
    return lambda node: same(node.inputs[kept])
