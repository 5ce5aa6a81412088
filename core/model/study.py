"""A model on the lab's bench. Every answer is a node, so its numbers lead back to the weights."""

import math
from collections.abc import Generator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.errors import InputError
from core.model.insight import chances_by_block
from core.model.language_model import MOST_INSPECTED, Head, LanguageModel, Written
from core.model.plain_names import plainly_named
from core.model.sampling import Sampling
from core.ops.layers import remembered
from core.ops.moves import pick, relabel, stack
from core.ops.node import Array, Node, leaf
from core.ops.prediction import largest_first
from core.ops.trace import Trace

THUMBNAIL_CELLS = 32


class WritingStep(NamedTuple):
    written: tuple[int, ...]  # Every id after the prompt.
    newest: Written
    labels: tuple[str, ...]  # The prompt's too: a new token may complete a word that starts there.


class Study:
    """One pass over one text."""

    def __init__(self, model: LanguageModel, ids: tuple[int, ...]) -> None:
        self.model, self.ids = model, ids
        self._logits: tuple[int, Node] | None = None

    @cached_property
    def trace(self) -> Trace:
        return plainly_named(self.model.inspect(self.ids, "none"))

    def ending(self) -> Study:
        """A study that has only the logits, and so takes little memory."""
        model, ids, final = self.model, self.ids, self.trace["resid_final"]
        study, numbers = Study(model, ids), leaf(final.value, axes=final.axes)
        again = remembered(numbers, redo=lambda: Study(model, ids).trace["resid_final"])
        study.trace = Trace()
        study.trace.keep("resid_final", again.named(f"{final.name}, all heads on", final.role))
        return study

    def get_context(self, position: int) -> tuple[int, ...]:
        """The ids up to and including the one at `position`, which may be negative."""
        return self.ids[: position % len(self.ids) + 1]

    def logits(self, position: int) -> Node:
        """Each token's score for coming after this position: (vocabulary,)."""
        if self._logits is None or self._logits[0] != position:
            row = pick(self.trace["resid_final"], key=(position,))
            transformer = self.model.label_transformer(self.get_context(position))
            self._logits = position, transformer.read_out(row)
        return self._logits[1]

    def guesses(self, position: int, count: int) -> tuple[Node, list[list[str]]]:
        """The best guesses at the start and after each block: (1 + blocks, count), and words."""
        chances = chances_by_block(self.model, self.trace, position, self.get_context(position))
        rows = [
            pick(chances, key=(stop, largest_first(values, count)))
            for stop, values in enumerate(chances.value)
        ]
        places = tuple(str(place + 1) for place in range(rows[0].shape[0]))
        table = relabel(stack(*rows), axes=(chances.axes[0], places))
        return table, [list(row.axes[0] or ()) for row in rows]

    def strongest_neurons(self, block: int, position: int, count: int) -> Node:
        """Every token's activation of the neurons that fire most for one: (tokens, count)."""
        hidden = self.trace[f"blocks.{block}.hidden"]
        neurons = largest_first(hidden.value[position], count)
        columns = pick(hidden, key=(slice(None), neurons))
        return relabel(columns, axes=(None, tuple(f"#{n + 1}" for n in neurons)))

    @cached_property
    def thumbnails(self) -> Array:
        """Each head's shares, (blocks, heads, n, n). In a long text, a patch's largest."""
        starts = np.arange(0, len(self.ids), math.ceil(len(self.ids) / THUMBNAIL_CELLS))
        blocks = range(self.model.config.blocks)
        shares = np.stack([self.trace[f"blocks.{block}.pattern"].value for block in blocks])
        return np.maximum.reduceat(np.maximum.reduceat(shares, starts, -1), starts, -2)


class Bench:
    """One model and its latest study. Use it from one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self.model = LanguageModel.load(folder).without(())
        self.most_tokens = min(self.model.config.context, MOST_INSPECTED)
        self._study = self._usual = Study(self.model, ())
        self._altered = self.model  # With the heads that were last off, and a KV cache of its own.

    def study(self, ids: tuple[int, ...], heads_off: frozenset[Head] = frozenset()) -> Study:
        if heads_off and self._usual.ids != ids:
            self._usual = self.study(ids).ending()
        model = self._without(heads_off)
        if (self._study.model, self._study.ids) != (model, ids):
            self._study = Study(model, ids)
        return self._study

    def usual_logits(self, position: int) -> Node:
        """The latest study's logits, had every head been on: (vocabulary,)."""
        return (self._usual if self._study.model.heads_off else self._study).logits(position)

    def encode(self, prompt: str, has_start_token: bool = False) -> tuple[int, ...]:
        ids = self.model.encode(prompt)
        if has_start_token and not self.model.tokenizer.adds_start_token:
            ids = self.model.prepend_start_token(ids)
        if len(ids) > self.most_tokens:
            raise InputError(
                f"The prompt has {len(ids):,} tokens, and the lab can open up "
                f"{self.most_tokens}. Shorten it."
            )
        return tuple(ids)

    def write(
        self,
        prompt: str,
        has_start_token: bool,
        written: tuple[int, ...],
        heads_off: frozenset[Head],
        how: Sampling,
        seed: int,
        most: int,
    ) -> Generator[WritingStep]:
        """Each place has its own roll, so going step by step gives the same text as going all
        at once."""
        model, typed = self._without(heads_off), self.encode(prompt, has_start_token)
        length = len(typed) + len(written)
        if length >= self.most_tokens:
            raise InputError(f"There is no room for more than {self.most_tokens} tokens here.")
        for place in range(length, min(length + most, self.most_tokens)):
            [newest] = model.generate(typed + written, how, seed * MOST_INSPECTED + place, most=1)
            written += newest.ids
            yield WritingStep(written, newest, model.display.format_labels(typed + written))
            if newest.stopped:
                return

    def _without(self, heads: frozenset[Head]) -> LanguageModel:
        if heads and heads != self._altered.heads_off:
            self._altered = self.model.without(heads)
        return self._altered if heads else self.model
