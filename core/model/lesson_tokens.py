"""Lessons for a transformer: rearranging digits, and the player's own text."""

import math
import unicodedata
from collections.abc import Callable

import numpy as np

from core.errors import InputError
from core.model.bpe import Tokenizer
from core.model.bpe_training import SMALLEST_VOCABULARY, train_tokenizer
from core.model.config import Config, Weights, random_weights
from core.model.language_model import LanguageModel
from core.model.lesson import Lesson, Picture, Sample, Settings
from core.model.sampling import Sampling
from core.model.token_display import TokenDisplay
from core.model.training import Batch, windows
from core.model.transformer import Transformer
from core.model.voice import voice
from core.ops.node import Array
from core.ops.trace import Trace

DIGITS, UNSEEN_ROWS = 6, 200
RULES: dict[str, Callable[[str], str]] = {
    "copy": lambda digits: digits,
    "reverse": lambda digits: digits[::-1],
    "sort": lambda digits: "".join(sorted(digits)),
}

SHORTEST_TEXT = 200
TEXT_VOCABULARY, TEXT_CONTEXT = 512, 48
UNSEEN_SHARE = 0.1
TESTED_WINDOWS = 12
SHOWN_TOKENS = 16


class TokenLesson(Lesson):
    steps_between_looks = 10

    def __init__(self, settings: Settings, config: Config, tokenizer: Tokenizer) -> None:
        super().__init__(settings)
        self.config, self.tokenizer = config, tokenizer
        self._display = TokenDisplay(tokenizer)

    def first_weights(self) -> Weights:
        return random_weights(self.config, self.settings.seed)

    def run(self, weights: Weights, inputs: Array) -> Trace:
        return Transformer(self.config, weights).run(inputs)

    def model(self, weights: Weights) -> LanguageModel:
        return LanguageModel(Transformer(self.config, weights), self.tokenizer, (), self._display)


class Digits(TokenLesson):
    """Reads `314159=` and writes the digits copied, reversed or sorted, and then stops."""

    batch_size = 32

    def __init__(self, settings: Settings) -> None:
        tokenizer = train_tokenizer("", SMALLEST_VOCABULARY)  # One token for each character.
        blocks = 2 if settings.lesson == "sort" else 1
        config = _config(tokenizer, 2 * DIGITS + 1, settings.size, blocks, most_heads=2)
        super().__init__(settings, config, tokenizer)
        self._rule = RULES[settings.lesson]
        count = UNSEEN_ROWS + settings.examples
        numbers = np.random.default_rng(settings.seed).choice(10**DIGITS, count, replace=False)
        self._questions = [f"{number:0{DIGITS}}" for number in numbers]
        self.unseen = self._examples(self._questions[:UNSEEN_ROWS])
        self.seen = self._examples(self._questions[UNSEEN_ROWS:])

    def _examples(self, questions: list[str]) -> Batch:
        id_of = {character: self.tokenizer.encode(character)[0] for character in "0123456789="}
        lines = (f"{question}={self._rule(question)}" for question in questions)
        ids = np.array([[*map(id_of.get, line), self.tokenizer.stop_id] for line in lines])
        after_the_question = np.arange(self.config.context) >= DIGITS
        return Batch(ids[:, :-1], ids[:, 1:], np.tile(after_the_question, (len(ids), 1)))

    def accuracy(self, right: Array, batch: Batch) -> float:
        """An example is right only if every token of its answer is."""
        return float(np.all(right | ~batch.counted, axis=-1).mean())

    def picture(self, weights: Weights) -> Picture:
        model = self.model(weights)
        samples = tuple(self._sample(model, question) for question in self._questions[:3])
        return Picture(trace=model.inspect(self.unseen.inputs[0].tolist()), samples=samples)

    def _sample(self, model: LanguageModel, question: str) -> Sample:
        prompt = f"{question}="
        *_, written = model.generate(model.encode(prompt), Sampling(0), most=DIGITS + 1)
        return Sample(prompt, written.text, self._rule(question))


class OwnText(TokenLesson):
    """Guesses each next token of a text, whose last tenth is held back as the test."""

    batch_size = 8

    def __init__(self, settings: Settings, begun: LanguageModel | None = None) -> None:
        """`begun` is the model that an earlier run has left, if this one is to go on with it."""
        seen, unseen = _split(settings.text)
        self._begun = begun or (voice().model if settings.from_voice else None)
        if self._begun:
            super().__init__(settings, self._begun.config, self._begun.tokenizer)
        else:
            tokenizer = train_tokenizer(seen, TEXT_VOCABULARY)
            config = _config(tokenizer, TEXT_CONTEXT, settings.size, 2, most_heads=4)
            super().__init__(settings, config, tokenizer)
        self._stream = np.array(self.tokenizer.encode(seen))
        self.seen = self._spread(self._stream)
        self.unseen = self._spread(np.array(self.tokenizer.encode(unseen)))

    def _spread(self, stream: Array) -> Batch:
        """A few windows, from the start of the stream to its end."""
        if len(stream) < 2:
            raise InputError("The text repeats itself too much to learn from. Paste more.")
        length = min(self.config.context, len(stream) - 1)
        count = min(TESTED_WINDOWS, math.ceil((len(stream) - 1) / length))
        return windows(stream, np.linspace(0, len(stream) - 1 - length, count, dtype=int), length)

    def first_weights(self) -> Weights:
        return self._begun.transformer.weights if self._begun else super().first_weights()

    def batch(self, random: np.random.Generator) -> Batch:
        length = self.seen.inputs.shape[1]
        starts = random.integers(len(self._stream) - length, size=self.batch_size)
        return windows(self._stream, starts, length)

    def picture(self, weights: Weights) -> Picture:
        model, start = self.model(weights), self._stream[:4].tolist()
        *_, written = model.generate(start, Sampling(0.7), self.settings.seed, most=40)
        # A word may span the prompt and what follows, so the two are masked as one text.
        text = self._display.format_text([*start, *written.ids[: -1 if written.stopped else None]])
        sample = Sample(text[: len(text) - len(written.text)], written.text, None)
        trace = model.inspect(self.unseen.inputs[0, :SHOWN_TOKENS].tolist())
        return Picture(trace=trace, samples=(sample,))


def _config(tokens: Tokenizer, context: int, width: int, blocks: int, most_heads: int) -> Config:
    if not width:
        raise InputError("A transformer's size must be 1 or more.")
    heads = max(count for count in range(1, most_heads + 1) if width % count == 0)
    return Config(tokens.size, context, width, blocks, heads, bend="relu")


def _split(text: str) -> tuple[str, str]:
    """The text to learn from and the text to be tested on, however it was typed or saved."""
    text = unicodedata.normalize("NFC", text).replace("\ufeff", "").replace("\xa0", " ")
    text = "\n".join(line.rstrip() for line in text.splitlines()).strip()
    if len(text) < SHORTEST_TEXT:
        raise InputError(
            f"The text has {len(text)} characters. It needs at least {SHORTEST_TEXT} to learn "
            "from, and a few pages work much better."
        )
    cut = round(len(text) * (1 - UNSEEN_SHARE))
    cut = max(text.rfind(" ", cut - 20, cut), 0) or cut  # Between two words, if one is near.
    return text[:cut], text[cut:]
