"""A transformer with its tokenizer: text goes in, and guesses or more text come out."""

import random
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from core.errors import InputError
from core.model.bpe import Tokenizer
from core.model.cache import Cache
from core.model.sampling import Sampling, draw
from core.model.token_display import TokenDisplay
from core.model.transformer import EMPTY_PROMPT, Edits, Logits, Transformer, too_long
from core.model.weight_files import load_transformer, save_transformer
from core.ops.moves import pick
from core.ops.node import Array, Node, leaf
from core.ops.prediction import largest_first
from core.ops.trace import Trace

MOST_INSPECTED = 128
MOST_CHARACTERS = 100_000

Head = tuple[int, int]
"""A block and a head in it, both counted from 0."""


@dataclass(frozen=True)
class Guess:
    id: int
    token: str  # Its label, masked, and with nothing invisible.
    probability: float


@dataclass(frozen=True)
class Written:
    """What has been generated so far, without the prompt."""

    ids: tuple[int, ...]
    text: str  # As it is shown: see `TokenDisplay.format_text`.
    probability: float  # The chance that the newest token had.
    stopped: bool  # The newest token is the stop token, which is in `ids` but not in `text`.


class LanguageModel:
    def __init__(
        self,
        transformer: Transformer,
        tokenizer: Tokenizer,
        heads_off: Iterable[Head] = (),
        display: TokenDisplay | None = None,
    ) -> None:
        """Models with one tokenizer may share a `display`, which keeps the vocabulary's labels."""
        if tokenizer.size != transformer.config.vocabulary:
            raise InputError(
                f"The tokenizer has {tokenizer.size:,} tokens and the weights have "
                f"{transformer.config.vocabulary:,}, so they belong to different models."
            )
        self.transformer, self.tokenizer, self.config = transformer, tokenizer, transformer.config
        self.heads_off = frozenset(heads_off)
        self.display = display or TokenDisplay(tokenizer)
        self._labelled = transformer
        self._edits = switching_off(transformer, self.heads_off)
        self._cache = Cache(transformer, self._edits)

    @classmethod
    def load(cls, folder: Path, briefly: bool = False) -> LanguageModel:
        """Open a folder that `save` wrote, or one that holds GPT-2 or DistilGPT-2."""
        return cls(load_transformer(folder, briefly), Tokenizer.load(folder))

    def save(self, folder: Path) -> None:
        save_transformer(self.transformer, folder)
        self.tokenizer.save(folder)

    def without(self, heads: Iterable[Head]) -> LanguageModel:
        """The same weights with exactly these heads switched off."""
        return LanguageModel(self.labelled, self.tokenizer, heads, self.display)

    @property
    def labelled(self) -> Transformer:
        """The transformer, with each token's label on the axes of its results."""
        return self.label_transformer(())

    def label_transformer(self, context: Sequence[int]) -> Transformer:
        """As `labelled`, but also masks the tokens that complete a listed word after `context`."""
        labelled, vocabulary = self._labelled, self.display.format_vocabulary(context)
        if labelled.vocabulary is not vocabulary:
            self._labelled = labelled = replace(self.transformer, vocabulary=vocabulary)
        return labelled

    def encode(self, prompt: str) -> list[int]:
        """A prompt's token ids. One that is empty or longer than the context is refused."""
        if len(prompt) > MOST_CHARACTERS:
            raise InputError(f"The prompt is over {MOST_CHARACTERS:,} characters. Shorten it.")
        ids = self.tokenizer.encode(prompt)
        if not ids:
            raise InputError(EMPTY_PROMPT)
        ids = self.tokenizer.add_special_tokens(ids)
        if len(ids) > self.config.context:
            raise too_long(len(ids), self.config.context)
        return ids

    def prepend_start_token(self, ids: Sequence[int]) -> list[int]:
        """In training, every text began just after a stop token, so that marks a start too."""
        return [self.tokenizer.stop_id, *ids]

    def inspect(self, ids: Sequence[int], logits: Logits = "last") -> Trace:
        """Every result for every token, labelled. See `transformer` for the names."""
        if MOST_INSPECTED < len(ids) <= self.config.context:
            raise InputError(
                f"Up to {MOST_INSPECTED} tokens can be looked into. The prompt has {len(ids):,}."
            )

        def label_rows(embed: Node) -> Node:
            axes = (self.display.format_labels(ids), None)
            return embed.labelled_like(leaf(embed.value, axes=axes))

        transformer = self.label_transformer(() if logits == "none" else ids)
        return transformer.run(ids, logits=logits, edits={"embed": label_rows, **self._edits})

    def next_logits(self, ids: Sequence[int]) -> Node:
        """Each token's score for coming next, (vocabulary,), by way of the KV cache."""
        return pick(self._cache.run(ids)["logits"], key=(-1,))

    def predict(
        self, ids: Sequence[int], count: int = 10, sampling: Sampling | None = None
    ) -> list[Guess]:
        """The likeliest next tokens, best first."""
        chances = (sampling or Sampling()).chances(self.next_logits(ids))
        return self.best(chances.value, count, ids)

    def best(self, chances: Array, count: int = 10, context: Sequence[int] = ()) -> list[Guess]:
        """The tokens with the largest of these chances, (vocabulary,), of following `context`."""
        return [
            Guess(i, self.display.format_candidate(i, context), float(chances[i]))
            for i in largest_first(chances, count)
        ]

    def generate(
        self, ids: Sequence[int], sampling: Sampling | None = None, seed: int = 0, most: int = 100
    ) -> Generator[Written]:
        """Go on from a prompt, a token at a time, until the stop token or `most` new tokens."""
        sampling, new = sampling or Sampling(), []
        for token, probability in islice(self.sample_tokens(ids, sampling, seed), max(most, 0)):
            new.append(token)
            stopped = sampling.stop and token == self.tokenizer.stop_id
            is_final = stopped or len(new) == most
            text = self.display.format_text(new[:-1] if stopped else new, ids, is_final)
            yield Written(tuple(new), text, probability, stopped)
            if stopped:
                return

    def sample_tokens(
        self, ids: Sequence[int], sampling: Sampling, seed: int
    ) -> Generator[tuple[int, float]]:
        """Yields each next token's id and probability, without end."""
        window, dice = list(ids), random.Random(seed)
        while True:
            chances = sampling.chances(self.next_logits(window)).value
            token = draw(chances, dice.random())
            yield token, float(chances[token])
            window.append(token)
            if len(window) > self.config.context:
                # Moving a token changes its keys, so forget half at once and not one each time.
                window = window[len(window) // 2 :]


def has_trailing_space(prompt: str) -> bool:
    """Such a space becomes a token of its own, which in training is hardly ever before a word."""
    return prompt.endswith(" ") and not prompt.isspace()


def switching_off(model: Transformer, heads: Iterable[Head]) -> Edits:
    """Edits that multiply the blends of these heads by 0."""
    config, switches = model.config, dict[int, Array]()
    for block, head in heads:
        if not (config.attention and 0 <= block < config.blocks and 0 <= head < config.heads):
            raise InputError(f"This model has no head {head + 1} in block {block + 1}.")
        all_on = np.ones((config.heads, 1, 1), model.weights["token_table"].dtype)
        switches.setdefault(block, all_on)[head] = 0

    def times(switch: Array) -> Callable[[Node], Node]:
        return lambda z: z.named("blend", "activation") * leaf(switch, "head switch")

    return {f"blocks.{block}.z": times(switch) for block, switch in switches.items()}
