"""The voice as the tower shows it: a prompt in pieces, the words so far, and its progress."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from itertools import pairwise

from core.model.language_model import LanguageModel
from core.model.voice import ALL_FLOORS, voice


@dataclass(frozen=True)
class Speech:
    gained: str
    losses: tuple[float | None, ...]  # For each set of weights in turn. None if not yet won.
    pieces: tuple[tuple[str, bool], ...] = ()  # The prompt's tokens: is each part of a word?
    text: str = ""


def speech(floors_won: int, prompt: str, seed: int, most: int) -> Generator[Speech]:
    """Yields what is known before it speaks, and then again after each token."""
    speaker = voice(floors_won)
    now = Speech(speaker.gained, unseen_losses(floors_won))
    yield now
    if prompt:
        ids = speaker.model.encode(prompt)
        now = replace(now, pieces=_pieces(speaker.model, ids))
    for written in speaker.speak(seed, prompt, most):
        yield replace(now, text=written.text)


def unseen_losses(floors_won: int) -> tuple[float | None, ...]:
    first_floors = {voice(floor).stage: floor for floor in range(ALL_FLOORS, -1, -1)}
    floors = sorted(first_floors.values())
    return tuple(voice(floor).unseen_loss if floor <= floors_won else None for floor in floors)


def _pieces(model: LanguageModel, ids: list[int]) -> tuple[tuple[str, bool], ...]:
    """A token is part of a word if a letter of its own touches a letter of its neighbour."""
    spelled = map(model.tokenizer.token_bytes, ids)
    joins = [
        False,
        *(_is_letter(a[-1:]) and _is_letter(b[:1]) for a, b in pairwise(spelled)),
        False,
    ]
    return tuple(zip(model.display.format_labels(ids), map(any, pairwise(joins)), strict=True))


def _is_letter(byte: bytes) -> bool:
    return byte.isalpha() or not byte.isascii()
