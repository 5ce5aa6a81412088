"""Replaces the broken and control characters that a byte-level model can write."""

import re

PLACEHOLDER = "·"
"""Shown for an undisplayable character. A reader skips it, so it does not end a word."""
REPLACEMENT_CHARACTER = "\ufffd"

_NOT_PLAIN_ASCII = re.compile(r"[^ -~\n]")
# Joiners and direction marks: invisible, but part of emoji and of right-to-left text.
_KEPT_FORMAT_CHARACTERS = "\u200c\u200d\u200e\u200f"


def make_displayable(text: str) -> str:
    """`text` with one displayable character for each of its own. New lines are kept."""
    return _NOT_PLAIN_ASCII.sub(lambda found: _replace_character(found[0]), text)


def _replace_character(character: str) -> str:
    if character in _KEPT_FORMAT_CHARACTERS:
        return character
    if character.isspace():
        return " "
    is_displayable = character.isprintable() and character != REPLACEMENT_CHARACTER
    return character if is_displayable else PLACEHOLDER
