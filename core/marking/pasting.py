"""Decides which boxes of a grid a pasted block fills."""

import math
from collections.abc import Sequence

from core.marking.reading import Unreadable, is_number, split_block
from core.notation import Notation


def spread(
    text: str, shape: tuple[int, ...], asked: Sequence[int], start: int, notation: Notation
) -> dict[int, str] | None:
    """The new text of each box, by flat index, when `text` is pasted into the box at `start`.

    None means that it is no block, and goes into that box as it is. A block with no room is
    Unreadable: nothing is ever dropped from it but cells that land on numbers already shown.
    """
    if not shape:
        return None
    rows = split_block(text, notation, len(shape), len(asked))
    cells = [cell for row in rows for cell in row]
    # 100,200 is two entries if just two boxes wait for them. Tabs and lines always part entries.
    may_be_one = len(cells) != len(asked) and not {"\t", "\n"} & set(text.strip())
    if len(cells) < 2 or (may_be_one and is_number(text, notation)):
        return None
    is_line = len(rows) in (1, len(cells))
    filled = _by_position(rows, shape, start) if len(shape) == 2 else None
    if filled is None and is_line:
        filled = _in_turn(cells, math.prod(shape), asked, start)
    if filled is None:
        size = f"{len(rows)} × {max(map(len, rows))}"
        raise Unreadable(f"The pasted block is {size}, and does not fit from this box.")
    return {index: cell for index, cell in filled.items() if index in asked}


def _by_position(
    rows: list[list[str]], shape: tuple[int, ...], start: int
) -> dict[int, str] | None:
    height, width = len(rows), max(map(len, rows))
    top, left = divmod(start, shape[1])
    # A block as tall or as wide as the grid can only start at its edge.
    top, left = (0 if height == shape[0] else top), (0 if width == shape[1] else left)
    if top + height > shape[0] or left + width > shape[1]:
        return None
    return {
        (top + r) * shape[1] + left + c: cell
        for r, row in enumerate(rows)
        for c, cell in enumerate(row)
    }


def _in_turn(
    cells: list[str], size: int, asked: Sequence[int], start: int
) -> dict[int, str] | None:
    if len(cells) == size:
        return dict(enumerate(cells))
    boxes = sorted(index for index in asked if index >= start or len(cells) == len(asked))
    return dict(zip(boxes, cells, strict=False)) if len(cells) <= len(boxes) else None
