"""What is wrong with a level, and where."""

from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

from core.errors import InputError


class LevelError(InputError):
    """A fault in a level. `place` is a line, or a path of keys such as tasks[0].answer."""

    def __init__(self, cause: str, place: str = "", file: Path | None = None) -> None:
        super().__init__(cause)
        self.cause, self.place, self.file = cause, place, file

    def __str__(self) -> str:
        return ": ".join(str(part) for part in (self.file, self.place, self.cause) if part)


class ModelMissing(LevelError):
    """The level is sound, but needs a model that is not on this computer."""

    def __init__(self) -> None:
        super().__init__(
            "This level needs GPT-2, which is not on this computer. The lab can download it, or "
            "open a folder that holds it. TOKEN_TOWER_GPT2 can also name that folder."
        )


@contextmanager
def at(place: str = "", file: Path | None = None) -> Iterator[None]:
    """Give any fault inside this block a place and a file, unless it has its own."""
    try:
        yield
    except LevelError as fault:
        fault.place, fault.file = fault.place or place, fault.file or file
        raise
    except InputError as error:
        raise LevelError(str(error), place, file) from error


def suggestion(word: str, known: list[str]) -> str:
    """A sentence that offers the known word most like a misspelt one, or nothing."""
    by_lower_case = {name.lower(): name for name in known}
    alike = get_close_matches(word.lower()[:64], by_lower_case, n=1, cutoff=0.65)
    return f" Did you mean “{by_lower_case[alike[0]]}”?" if alike else ""
