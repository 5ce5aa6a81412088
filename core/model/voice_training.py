"""How each set of the voice's weights is trained and tested. No set starts from another."""

import json
from collections.abc import Generator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from core.model.bpe import Tokenizer
from core.model.bpe_files import STOP
from core.model.bpe_training import train_tokenizer
from core.model.config import Config, Weights, random_weights
from core.model.language_model import LanguageModel
from core.model.stories import Story, recall_probes, training_stories, unseen_stories
from core.model.training import Batch, Learner, eased, mean_loss, windows
from core.model.transformer import Transformer
from core.model.voice import SCORES_FILE

STORIES, TEST_STORIES = 30_000, 200
MOST_TOKENS = 1024
CONTEXT = 96
ROWS_IN_A_BATCH = 12
ROWS_FROM_MIDWAY = 2  # A prompt need not begin as a story does.
SEED = 0


@dataclass(frozen=True)
class Recipe:
    parts: dict[str, Any]  # For its Config.
    steps: int
    rate: float = 0
    emphasis: float = 1  # How many times over a recalled name or object counts in the loss.
    blank: bool = False  # Tables of zeros get no blame, so only the output bias can learn.

    def untrained(self, vocabulary: int) -> Transformer:
        config = Config(vocabulary, CONTEXT, **self.parts)
        weights = random_weights(config, SEED)
        return Transformer(config, _zeros(weights) if self.blank else weights)


_PARTS = {"width": 64, "heads": 4, "widening": 2, "bend": "relu", "tied": False}
_ONE_BLOCK = _PARTS | {"norms": False, "output_bias": True}
_NO_BLOCKS = _ONE_BLOCK | {"blocks": 0, "heads": 1, "positions": False}
RECIPES = {
    "random": Recipe(_NO_BLOCKS | {"width": 1}, 0, blank=True),
    "frequency": Recipe(_NO_BLOCKS | {"width": 1}, 400, 0.2, blank=True),
    "pairs": Recipe(_NO_BLOCKS, 800, 0.02),
    "attention": Recipe(_ONE_BLOCK | {"feed_forward": False}, 1500, 0.01),
    "feed-forward": Recipe(_ONE_BLOCK, 4000, 0.008),
    # Few of a story's tokens test memory. Unless they count for more, it is learned very late.
    "blocks": Recipe(_PARTS | {"blocks": 3}, 9000, 0.004, emphasis=8),
}
ALL_STEPS = sum(recipe.steps for recipe in RECIPES.values())


def train_voice(
    folder: Path, recipes: dict[str, Recipe] = RECIPES, stories: int = STORIES, threads: int = 1
) -> Generator[tuple[str, int], None, dict[str, Any]]:
    """Train every set into a folder of its own. Yields the set's name and the steps so far."""
    library, scores, done = _Library(training_stories(stories)), {}, 0
    tokenizer = library.tokenizer
    for name, recipe in recipes.items():
        model = recipe.untrained(tokenizer.size)
        for taught in _learn(model, recipe, library, threads):
            model, done = taught, done + 1
            yield name, done
        speaker = LanguageModel(model, tokenizer)
        speaker.save(folder / name)
        scores[name] = {"unseen_loss": unseen_loss(speaker), "recall": recall(speaker)}
    report = {"format": 1, "test_stories": TEST_STORIES, "stages": scores}
    (folder / SCORES_FILE).write_text(json.dumps(report, indent=2) + "\n")
    return report


class _Library:
    """The training stories, end to end, as token ids."""

    def __init__(self, stories: list[Story]) -> None:
        text = "".join(STOP + story.text for story in stories)
        self.tokenizer = tokenizer = train_tokenizer(text, MOST_TOKENS)
        self._ids = np.array(tokenizer.encode(text))
        lengths = np.array([len(tokenizer.decode([i])) for i in range(tokenizer.size)])
        ends = np.cumsum(lengths[self._ids])  # How many characters are done after each token.
        stops = np.flatnonzero(self._ids == tokenizer.stop_id)
        recalled = [
            ends[stop] + recall.offset
            for stop, story in zip(stops, stories, strict=True)
            for recall in story.recalls
        ]
        self._is_recalled = np.zeros(len(self._ids), bool)
        self._is_recalled[np.searchsorted(ends, recalled, side="right")] = True
        # Most rows start with a story's first word, or with the stop token before it.
        stops = stops[stops < len(self._ids) - CONTEXT - 2]
        self._starts = np.concatenate([stops, stops + 1])

    def batch(self, random: np.random.Generator, emphasis: float) -> Batch:
        starts = random.choice(self._starts, ROWS_IN_A_BATCH)
        starts[:ROWS_FROM_MIDWAY] = random.integers(self._starts.max(), size=ROWS_FROM_MIDWAY)
        recalled = windows(self._is_recalled, starts, CONTEXT).answers
        return windows(self._ids, starts, CONTEXT)._replace(counted=np.where(recalled, emphasis, 1))


def _learn(
    model: Transformer, recipe: Recipe, library: _Library, threads: int
) -> Generator[Transformer]:
    learner, random = Learner.starting(model.weights), np.random.default_rng(SEED)
    for step in range(recipe.steps):
        batch = library.batch(random, recipe.emphasis)
        rate = eased(recipe.rate, step, recipe.steps)
        learner = learner.taught(model.run_with, batch, rate, threads)
        yield replace(model, weights=learner.weights)


def unseen_loss(model: LanguageModel) -> float:
    """The average surprise per token over the test stories, each read from its start."""
    texts = [STOP + story.text + STOP for story in unseen_stories(TEST_STORIES)]
    batches = _padded(texts, model.tokenizer)
    losses = [mean_loss(model.transformer.run(b.inputs)["logits"], b).value for b in batches]
    return round(float(np.average(losses, weights=[b.counted.sum() for b in batches])), 4)


def recall(model: LanguageModel) -> float:
    """How often its best guess is the name or object that an unseen story has already told."""
    right = [
        model.tokenizer.decode([model.predict(model.encode(prefix), 1)[0].id]) == f" {word}"
        for prefix, word in recall_probes(TEST_STORIES)
    ]
    return round(float(np.mean(right)), 4)


def _padded(texts: list[str], tokenizer: Tokenizer) -> list[Batch]:
    rows = [tokenizer.encode(text) for text in texts]
    longest = max(map(len, rows))
    ids = np.array([row + [-1] * (longest - len(row)) for row in rows])
    whole = Batch(ids[:, :-1].clip(0), ids[:, 1:].clip(0), ids[:, 1:] >= 0)
    return [whole.rows(slice(i, i + ROWS_IN_A_BATCH)) for i in range(0, len(ids), ROWS_IN_A_BATCH)]


def _zeros(weights: Weights) -> Weights:
    return {name: np.zeros_like(array) for name, array in weights.items()}
