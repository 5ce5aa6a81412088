"""Reads answers as people type and paste them, in their own notation."""

from collections.abc import Sequence

from core.marking.typed_block import split_block
from core.marking.typed_number import Ambiguous, Reading, Unreadable, read_number
from core.notation import Notation

__all__ = [
    "Reading",
    "Unreadable",
    "is_half_typed",
    "is_number",
    "read_array",
    "read_cells",
    "read_number",
    "split_block",
]

Shape = tuple[int, ...]

_ENDINGS = ("1", "99", "000", "/99", "10^1", "0^1", "^1", "nf", "f", "1)", ")", "=1")


def read_cells(
    texts: Sequence[str], notation: Notation, names: Sequence[str] | None = None
) -> list[Reading]:
    """One number from each box. A fault is reported under the name of its box."""
    readings = []
    for cell, text in enumerate(texts):
        try:
            readings.append(read_number(text, notation))
        except Unreadable as fault:
            name = names[cell] if names else f"Entry {cell + 1}" if len(texts) > 1 else ""
            raise Unreadable(f"{name}: {fault}" if name else str(fault), cell) from None
    return readings


def read_array(
    text: str, rank: int, notation: Notation, cell_count: int | None = None
) -> tuple[Shape, list[Reading]]:
    """A whole answer from one text: its shape as typed, and its numbers row by row.

    `rank` is 0, 1 or 2 where a number, a vector or a matrix was asked for. An answer of another
    shape is still read, because a slip may explain it. `cell_count` is how many numbers were asked.
    """
    if rank > 0:
        return _read_block(text, rank, notation, cell_count)
    try:
        return (), [read_number(text, notation)]
    except Ambiguous:
        raise
    except Unreadable as as_number:
        try:
            shape, readings = _read_block(text, 1, notation)
        except Unreadable:
            raise as_number from None
        if len(readings) == 1:
            raise
        return shape, readings


def is_half_typed(text: str, notation: Notation) -> bool:
    """Whether `text` is no number yet but a few more keys would make it one, as with 3/ or −."""
    try:
        read_number(text, notation)
    except Ambiguous:
        return False
    except Unreadable:
        return any(is_number(text + ending, notation) for ending in _ENDINGS)
    return False


def is_number(text: str, notation: Notation) -> bool:
    try:
        read_number(text, notation)
    except Unreadable:
        return False
    return True


def _read_block(
    text: str, rank: int, notation: Notation, cell_count: int | None = None
) -> tuple[Shape, list[Reading]]:
    rows = split_block(text, notation, rank, cell_count)
    height, width = _size(rows)
    cells = [cell for row in rows for cell in row]
    if rank == 1 and 1 in (height, width):
        return (len(cells),), read_cells(cells, notation)
    names = [f"Row {r + 1}, column {c + 1}" for r in range(height) for c in range(width)]
    return (height, width), read_cells(cells, notation, names)


def _size(rows: list[list[str]]) -> tuple[int, int]:
    if not rows:
        raise Unreadable("There are no numbers in that.")
    width = len(rows[0])
    for number, row in enumerate(rows, start=1):
        if len(row) != width:
            raise Unreadable(
                f"The rows differ in length: row 1 has {width} and row {number} has {len(row)}."
            )
    return len(rows), width
