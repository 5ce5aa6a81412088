"""Exports levels to a file, a step at a time. The command and the studio both run this."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from core.classroom.moodle import moodle_xml
from core.classroom.worksheet import MOST_SHEETS, Sheet, Worksheets
from core.errors import InputError
from core.files import write_whole
from core.level.format import Level
from core.level.illustrations import Illustrations, no_illustrations
from core.notation import ENGLISH, Notation

Kind = Literal["pdf", "moodle"]


def export(
    levels: Sequence[Level],
    kind: Kind,
    path: Path,
    names: Sequence[str],
    notation: Notation = ENGLISH,
    pictures: Sequence[Illustrations] = (),
) -> Generator[float, None, list[str]]:
    """A variant for each name, which may be empty. Yields the share done, and returns notes.

    `pictures` has those of each level, or is empty.
    """
    if len(names) > MOST_SHEETS:
        raise InputError(f"That is over the limit of {MOST_SHEETS} variants in one file.")
    if kind == "moodle":  # It reads a copied 50,257 as 50.257.
        notation = replace(notation, group="")
    pairs = zip(levels, pictures or [no_illustrations] * len(levels), strict=True)
    makers = [Worksheets(level, notation, own) for level, own in pairs]
    stacks: list[list[Sheet]] = [[] for _ in makers]
    for maker, stack in zip(makers, stacks, strict=True):
        for sheet in maker.different(len(names)):
            stack.append(sheet)
            yield sum(map(len, stacks)) / (len(levels) * len(names)) / 2
    notes = [note for maker in makers for note in maker.notes]
    if not (stacks := [stack for stack in stacks if stack]):
        raise InputError("\n".join([*notes, "No task can be exported, so no file was written."]))
    content = moodle_xml(stacks) if kind == "moodle" else (yield from _pdf(stacks, names))
    try:
        write_whole(path, content)
    except OSError as error:
        raise InputError(f"{path}: The file cannot be written ({error.strerror}).") from error
    return notes


def _pdf(stacks: list[list[Sheet]], names: Sequence[str]) -> Generator[float, None, bytes]:
    from desktop_app.paper import worksheets_pdf

    pupils = [(name, [stack[n % len(stack)] for stack in stacks]) for n, name in enumerate(names)]
    return (yield from worksheets_pdf(pupils))
