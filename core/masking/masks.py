"""Replaces listed words with bullets, unless masking is off."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from core.masking.characters import make_displayable
from core.masking.matcher import fold_text, get_matcher
from core.masking.policy import is_masking_active

BULLET = "•"
MIN_WITHHELD_LENGTH = 3

_LAST_WORD = re.compile(r"(?<![^\W_])[^\W_]+\Z")


def mask_text(text: str, context: str = "") -> str:
    """`text` made displayable, with a bullet for each character of a listed word.

    A word may start in `context`. As `text` may be shown apart from that, its first word is also
    checked by itself.
    """
    text = make_displayable(text)
    flags = _flag_characters(context + text)[len(context) :]
    if context:
        for index, flag in enumerate(_flag_characters(text.partition(" ")[0])):
            flags[index] |= flag
    if 1 not in flags:
        return text
    pairs = zip(text, flags, strict=True)
    return "".join(BULLET if flag and not letter.isspace() else letter for letter, flag in pairs)


def mask_pieces(pieces: Sequence[str]) -> list[str]:
    """`mask_text` of the joined `pieces`, split at the same indices."""
    masked = mask_text("".join(pieces))
    return [masked[start:end] for start, end in _get_bounds(pieces)]


def flag_pieces(pieces: Sequence[str]) -> list[bool]:
    """Whether each piece overlaps a listed word. An empty piece begins the next character."""
    flags = _flag_characters("".join(pieces))
    return [1 in flags[start : max(end, start + 1)] for start, end in _get_bounds(pieces)]


def count_withheld_characters(text: str) -> int:
    """The length of the last word of an unfinished `text`, if that may become a listed word."""
    word = _LAST_WORD.search(fold_text(text.rpartition(" ")[2]))
    if not (is_masking_active() and word and len(word[0]) >= MIN_WITHHELD_LENGTH):
        return 0
    return len(word[0]) if get_matcher().find_completions(word[0]) else 0


def _flag_characters(text: str) -> bytearray:
    flags = bytearray(len(text))
    if text and is_masking_active():
        for start, end in get_matcher().find_spans(text):
            flags[start:end] = b"\1" * (end - start)
    return flags


def _get_bounds(pieces: Sequence[str]) -> pairwise[tuple[int, int]]:
    return pairwise(accumulate(map(len, pieces), initial=0))
