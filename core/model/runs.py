"""A training run, as a series of snapshots. Any one can be shown, saved, and gone on from."""

from collections.abc import Generator
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.errors import InputError
from core.model.bpe_files import TOKENIZER_FILE
from core.model.config import Weights
from core.model.gpt2_weights import SHARD_INDEX_FILE
from core.model.language_model import LanguageModel
from core.model.lesson import Lesson, Picture, Settings
from core.model.lesson_points import Skewed, Speakers, Xor
from core.model.lesson_tokens import Digits, OwnText
from core.model.run_storage import FileVersions, save_staged
from core.model.tensor_files import WEIGHTS_FILE, damaged, read_notes, read_tensors, write_tensors
from core.model.training import HOPELESS_LOSS, Batch, DivergedError, Learner, eased, mean_loss
from core.model.weight_files import fitted
from core.ops.node import Array

RUN_FILE = "training.safetensors"
# What a save writes, and what those files would shadow in another model's directory.
RUN_FILES = (RUN_FILE, WEIGHTS_FILE, TOKENIZER_FILE, SHARD_INDEX_FILE, "vocab.json")
MOST_TESTED = 200
MOST_TOKENS_AT_ONCE = 600  # A pass keeps every result, so a test goes in groups.
MOST_LOOKS = 500


class Measure(NamedTuple):
    """How a model did on examples that it learns from, and on ones that it has never met."""

    step: int
    seen_loss: float
    unseen_loss: float
    seen_accuracy: float  # From 0 to 1.
    unseen_accuracy: float


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The whole state of a run. Nothing in it ever changes, so any thread may read it."""

    settings: Settings
    lesson: Lesson
    learner: Learner
    history: tuple[Measure, ...]  # From step 0, every few steps, and at the last step.
    picture: Picture  # As of the newest measure.

    @property
    def step(self) -> int:
        return self.learner.step

    @property
    def finished(self) -> bool:
        return self.step >= self.settings.steps

    @property
    def latest(self) -> Measure:
        return self.history[-1]

    @property
    def model(self) -> LanguageModel | None:
        """The model as it stands, if it is a transformer."""
        return self.lesson.model(self.learner.weights)

    def extended(self, more_steps: int, rate: float | None = None) -> Snapshot:
        """The same run with this many steps still to go, perhaps at another rate."""
        steps, rate = self.step + more_steps, self.settings.rate if rate is None else rate
        return replace(self, settings=replace(self.settings, steps=steps, rate=rate))


def begin(settings: Settings) -> Snapshot:
    """The run before its first step."""
    lesson = _lesson(settings)
    learner = Learner.starting(lesson.first_weights())
    return _looked_at(Snapshot(settings, lesson, learner, (), Picture()))


def train(start: Settings | Snapshot, least_looks: int = 1) -> Generator[Snapshot, None, Snapshot]:
    """Yields the start, and then a snapshot after each step. Returns the last."""
    now = begin(start) if isinstance(start, Settings) else start
    settings, lesson = now.settings, now.lesson
    between_looks = max(lesson.steps_between_looks, settings.steps // MOST_LOOKS)
    between_looks = min(between_looks, max(settings.steps // least_looks, 1))
    yield now
    while not now.finished:
        # Each step has its own seed, so a reopened run goes on just as it would have.
        batch = lesson.batch(np.random.default_rng([settings.seed, 3, now.step]))
        rate = eased(settings.rate, now.step, settings.steps)
        now = replace(now, learner=now.learner.taught(lesson.run, batch, rate))
        if now.step % between_looks == 0 or now.finished:
            now = _looked_at(now)
        yield now
    return now


def save_run(now: Snapshot, folder: Path, replaces: FileVersions | None = None) -> Path:
    """Save all that `reopen_run` needs. A transformer's folder also opens as a `LanguageModel`.

    Returns `folder`, or a new sibling of it if it holds a run or a model other than `replaces`.
    """
    return save_staged(partial(_write_run, now), folder, RUN_FILES, replaces or {})


def _write_run(now: Snapshot, folder: Path) -> None:
    if model := now.model:
        model.save(folder)
    learner = now.learner
    arrays = learner.weights | {"adam.mean": learner.mean, "adam.square": learner.square}
    notes = {"settings": asdict(now.settings), "step": now.step, "history": now.history}
    write_tensors(folder / RUN_FILE, arrays, notes)


def reopen_run(folder: Path) -> Snapshot:
    path = folder / RUN_FILE
    if not path.is_file():
        raise InputError(f"{folder} has no {RUN_FILE}, so it holds no training run to go on with.")
    notes, arrays = read_notes(path) or {}, read_tensors(path)
    try:
        settings, step = Settings(**notes["settings"]), int(notes["step"])
        history = tuple(Measure(int(at), *map(float, rest)) for at, *rest in notes["history"])
    except (KeyError, TypeError, ValueError) as error:
        raise damaged(path) from error
    # A text's own tokenizer is kept with it, since the voice's may change in another version.
    is_text = settings.lesson == "text"
    lesson = OwnText(settings, LanguageModel.load(folder)) if is_text else _lesson(settings)
    blank = Learner.starting(lesson.first_weights())
    shapes = {name: array.shape for name, array in blank.weights.items()}
    shapes |= dict.fromkeys(["adam.mean", "adam.square"], blank.mean.shape)
    weights = fitted(arrays, shapes, path)
    learner = Learner(weights, weights.pop("adam.mean"), weights.pop("adam.square"), step)
    earlier = tuple(measure for measure in history if measure.step < step)
    return _looked_at(Snapshot(settings, lesson, learner, earlier, Picture()))


def lesson_kind(name: str) -> type[Lesson]:
    kinds: dict[str, type[Lesson]] = {"xor": Xor, "skewed": Skewed, "speakers": Speakers}
    return OwnText if name == "text" else kinds.get(name, Digits)


def _lesson(settings: Settings) -> Lesson:
    return lesson_kind(settings.lesson)(settings)


def _looked_at(now: Snapshot) -> Snapshot:
    lesson, weights = now.lesson, now.learner.weights
    seen_loss, seen_accuracy = _tested(lesson, weights, lesson.seen)
    unseen_loss, unseen_accuracy = _tested(lesson, weights, lesson.unseen)
    if not (seen_loss < HOPELESS_LOSS and np.isfinite(unseen_loss)):
        raise DivergedError(now.step)
    measure = Measure(now.step, seen_loss, unseen_loss, seen_accuracy, unseen_accuracy)
    return replace(now, history=(*now.history, measure), picture=lesson.picture(weights))


def _tested(lesson: Lesson, weights: Weights, examples: Batch) -> tuple[float, float]:
    """The loss and the accuracy, on an even spread of the examples if there are many."""
    count = len(examples.inputs)
    batch = examples.rows(np.linspace(0, count - 1, min(count, MOST_TESTED)).round().astype(int))
    size = max(1, MOST_TOKENS_AT_ONCE // batch.inputs[0].size)
    groups = (batch.rows(slice(n, n + size)) for n in range(0, len(batch.inputs), size))

    def tried(group: Batch) -> tuple[float, Array]:
        logits = lesson.run(weights, group.inputs)["logits"]
        return float(mean_loss(logits, group, batch.counted.sum()).value), logits.value.argmax(-1)

    losses, guesses = zip(*map(tried, groups), strict=True)
    return sum(losses), lesson.accuracy(np.concatenate(guesses) == batch.answers, batch)
