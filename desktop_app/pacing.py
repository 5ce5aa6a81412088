"""Slows a model's work in the background, so that it can be watched."""

import math
import time
from collections.abc import Callable, Generator
from contextlib import closing
from typing import TYPE_CHECKING

from desktop_app.theme import look

if TYPE_CHECKING:
    from core.model.runs import Snapshot
    from core.model.speech import Speech

SECONDS_PER_TOKEN = 0.07
WATCHING_SECONDS = 3.5
_LONGEST_REST = 0.05


def paced_speech(floors_won: int, prompt: str, seed: int, most: int) -> Generator[Speech]:
    from core.model.speech import speech  # It brings in numpy, so it waits for the background.

    for now in speech(floors_won, prompt, seed, most):
        yield now
        time.sleep(SECONDS_PER_TOKEN * look.motion)


def paced[End](
    run: Generator[Snapshot, None, End], wanted: Callable[[], bool]
) -> Generator[Snapshot, None, End]:
    """Slows a short run enough to be watched, and most at first, when it learns the most."""
    with closing(run):
        while True:
            began = time.monotonic()
            try:
                yield (now := next(run))
            except StopIteration as stop:
                end: End = stop.value
                return end
            if now.step and wanted():
                share = WATCHING_SECONDS / 2 / math.sqrt(now.step * now.settings.steps)
                time.sleep(max(began + min(share, _LONGEST_REST) - time.monotonic(), 0))
