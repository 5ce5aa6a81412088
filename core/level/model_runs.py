"""The models that a level may name, and their passes over a text, each made once."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from core.errors import InputError
from core.level.faults import ModelMissing, suggestion
from core.model.insight import chances_by_block
from core.model.language_model import Head, LanguageModel
from core.model.sampling import Sampling
from core.model.voice import ALL_FLOORS, voice
from core.model.whereabouts import gpt2_folder
from core.ops.moves import pick
from core.ops.node import Node
from core.ops.softmax import softmax
from core.ops.trace import Trace

GPT2 = "gpt2"
VOICES = {"voice": voice(), **{f"voice-{won}": voice(won) for won in range(ALL_FLOORS + 1)}}
MOST_TOKENS = {GPT2: 24} | dict.fromkeys(VOICES, 64)
RUNS_KEPT = 16


def model_named(name: str) -> LanguageModel:
    """Levels name models and never give paths, so they cannot read a file of their choosing."""
    if name in VOICES:
        return VOICES[name].model
    if name != GPT2:
        raise InputError(
            f"There is no model “{name[:40]}”.{suggestion(name, [*VOICES, GPT2])} "
            f"The models are voice, voice-0 to voice-{ALL_FLOORS}, and gpt2."
        )
    if folder := gpt2_folder():
        return _loaded(folder)
    raise ModelMissing


@lru_cache(maxsize=1)
def _loaded(folder: Path) -> LanguageModel:
    return LanguageModel.load(folder)


@dataclass(frozen=True)
class Run:
    """A model reading some tokens. Nothing is worked out until it is asked for."""

    source: LanguageModel
    prompt: tuple[int, ...]
    heads_off: frozenset[Head]
    is_masked: bool
    """Part of the cache key, because the results carry labels."""

    @cached_property
    def model(self) -> LanguageModel:
        return self.source.without(self.heads_off)

    @property
    def ids(self) -> tuple[int, ...]:
        return tuple(self.source.prepend_start_token(self.prompt))

    @cached_property
    def trace(self) -> Trace:
        return self.model.inspect(self.ids)

    @cached_property
    def chances(self) -> Node:
        """Each token's chance of coming next: (vocabulary,)."""
        return softmax(pick(self.trace["logits"], key=(-1,)))

    @cached_property
    def by_block(self) -> Node:
        """The same, had the model stopped early: (1 + blocks, vocabulary)."""
        chances = chances_by_block(self.model, self.trace, context=self.ids)
        return chances.named("")  # So a click shows the working.


run_of = lru_cache(maxsize=RUNS_KEPT)(Run)


def continued(run: Run, most: int, temperature: float, seed: int) -> tuple[int, ...]:
    """The ids that the model writes next. The last is the stop token, if it got that far."""
    longest = _longest_written(run, temperature, seed)
    if len(longest) < most and run.source.tokenizer.stop_id not in longest:
        model = run.source.without(run.heads_off)  # Its own KV cache, which no other thread uses.
        *_, written = model.generate(run.ids, Sampling(temperature), seed, most)
        longest[: len(written.ids)] = written.ids
    return tuple(longest[:most])


@lru_cache(maxsize=RUNS_KEPT)
def _longest_written(_run: Run, _temperature: float, _seed: int) -> list[int]:
    """A place to keep it, because every shorter text is the start of it."""
    return []


def forget_models() -> bool:
    """Let go of GPT-2 and of every run that is kept. Returns whether there was any."""
    kept = (_loaded, run_of, _longest_written)
    had_any = any(cache.cache_info().currsize for cache in kept)
    for cache in kept:
        cache.cache_clear()
    return had_any
