"""Work that the window does a step at a time, run straight through."""

from collections.abc import Callable, Generator


def finish[Step, Result](
    work: Generator[Step, None, Result], on_step: Callable[[Step], object] = lambda _: None
) -> Result:
    while True:
        try:
            on_step(next(work))
        except StopIteration as stop:
            result: Result = stop.value
            return result
