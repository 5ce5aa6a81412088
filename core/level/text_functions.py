"""The functions on texts and models that levels may call, and what they are allowed to cost."""

import ast
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pkgutil import resolve_name

from core.errors import InputError
from core.level.format import Level
from core.level.syntax import parse
from core.ops.effort import exert
from core.ops.node import Node

MOST_MODEL_CALLS = 40

_MODELS = "core.level.model_functions"  # Only imported by a level that uses it.
HOMES = {
    **dict.fromkeys(("nth", "count", "mentions"), "core.level.text"),
    **dict.fromkeys(("merged", "commonest_merges"), "core.level.merging"),
    **dict.fromkeys(("tokens", "spell", "read", "chance", "guesses", "write"), _MODELS),
    **dict.fromkeys(("pattern", "looking_back", "chance_by_block", "guess_by_block"), _MODELS),
    **dict.fromkeys(("embedding", "nearest"), _MODELS),
}
_MOST_CALLS = {"read": 6, "write": 3, "nearest": 4}
_STEPS = {"read": 300, "write": 5000, "nearest": 300}


class TextFunctions:
    """Finds these functions for one calculation, and counts the calls of the costly ones."""

    def __init__(self) -> None:
        self._calls: dict[str, set[tuple[Node, ...]]] = {}

    def find(self, name: str) -> Callable[..., Node] | None:
        function: Callable[..., Node] | None
        function = resolve_name(f"{HOMES[name]}:{name}") if name in HOMES else None
        return function

    def spend(self, name: str, inputs: tuple[Node, ...]) -> bool:
        """Count a call. Returns whether it is a model's, whose cells are outside the budget."""
        exert(_STEPS.get(name, 20 * (name in HOMES)))
        if HOMES.get(name) != _MODELS:
            return False
        self._calls.setdefault(name, set()).add(inputs)
        if len(self._calls[name]) > (most := _MOST_CALLS.get(name, MOST_MODEL_CALLS)):
            raise InputError(f"The level is over the limit of {most} different uses of {name}.")
        return True


def takes_text(function: Callable[..., Node]) -> bool:
    return function.__module__ in HOMES.values()


def needs_gpt2(level: Level) -> bool:
    return "gpt2" in _clues(level)


def is_slow(level: Level) -> bool:
    """Whether working it out may take longer than a frame."""
    return bool(_clues(level))


def _clues(level: Level) -> set[str]:
    return set().union(*map(_clues_in, (*level.compute.values(), *level.functions.values())))


@lru_cache(maxsize=1024)
def _clues_in(text: str) -> frozenset[str]:
    """Which an expression has of the text “gpt2” and the name “write”."""
    clues = set()
    with suppress(InputError):  # Working the level out reports this, with its place.
        for part in ast.walk(parse(text)):
            match part:
                case ast.Constant(value="gpt2" as clue) | ast.Name(id="write" as clue):
                    clues.add(clue)
    return frozenset(clues)
