"""Text in a level. It is a list like any other: a number for each piece, labelled with it."""

import re
from collections.abc import Sequence

import numpy as np

from core.errors import InputError
from core.masking.masks import mask_pieces, mask_text
from core.ops.moves import same
from core.ops.node import Array, Node, leaf, shape_text
from core.ops.rows import total

MOST_LETTERS = 1000


class Text(Node):
    """`pieces` spell the text, and the value has a number for each: (pieces,)."""

    is_cut_short = False
    """A model was writing it, and had not finished."""

    def __init__(
        self,
        pieces: Sequence[str],
        numbers: Sequence[float],
        name: str = "text",
        labels: Sequence[str] = (),
    ) -> None:
        axes = (tuple(labels or (piece.replace(" ", "␣") for piece in mask_pieces(pieces))),)
        super().__init__(np.array(numbers, dtype=np.float64), None, (), {}, axes)
        self.pieces, self.name = tuple(pieces), name

    @property
    def text(self) -> str:
        """As it is shown, with obscene words masked."""
        return mask_text(self.unmasked_text)

    @property
    def unmasked_text(self) -> str:
        """For calculating with, and never for showing."""
        return "".join(self.pieces)


def letters(text: str) -> Text:
    """A text as it starts out: its characters, each with its number in Unicode."""
    if len(text) > MOST_LETTERS:
        raise InputError(f"A text is over the limit of {MOST_LETTERS:,} characters.")
    return Text(text, list(map(ord, text)))


def spelled(numbers: Array) -> str:
    """The text that `letters` gave these numbers, (characters,)."""
    return "".join(chr(int(number)) for number in numbers)


def text_in(node: Node) -> Text | None:
    """The text that a result is, under any of its names."""
    while node.op is same:
        node = node.inputs[0]
    return node if isinstance(node, Text) else None


def as_text(node: Node) -> Text:
    if found := text_in(node):
        return found
    raise InputError(f"A text is needed here, such as 'cat', and not {shape_text(node.shape)}.")


def whole(node: Node, low: int, high: int, what: str) -> int:
    """The value of a setting that must be one whole number in a range."""
    if node.ndim or not low <= node.value <= high or node.value % 1:
        raise InputError(f"{what} must be one whole number from {low:,} to {high:,}.")
    return int(node.value)


def joined(first: Node, second: Node) -> Text:
    """One text and then another: what + means between texts."""
    return letters(as_text(first).unmasked_text + as_text(second).unmasked_text)


def nth(position: Node, first: Node, *others: Node) -> Text:
    """One of several texts, by its position from 0."""
    texts = (first, *others)
    return letters(as_text(texts[whole(position, 0, len(others), "The position")]).unmasked_text)


def count(items: Node) -> Node:
    """How many entries a list has, or how many tokens a text was cut into."""
    if items.ndim != 1:
        raise InputError(f"count needs a list or a text, and not {shape_text(items.shape)}.")
    return total(leaf(np.ones(items.shape), f"each of {items.name or 'the list'}", axes=items.axes))


def mentions(text: Node, word: Node) -> Node:
    """How many times a text has a whole word or phrase, in capitals or not."""
    wanted = as_text(word).unmasked_text.strip()
    pattern = rf"(?<!\w){re.escape(wanted)}(?!\w)"
    found = re.findall(pattern, as_text(text).unmasked_text, re.IGNORECASE)
    return total(leaf(np.ones(len(found)), "a mention", axes=[list(map(mask_text, found))]))


def as_markdown(text: str) -> str:
    """Markdown that shows the text exactly as it is, on one line."""
    escaped = re.sub(r"[!-'*-/:-@\\^-`{-~]", r"\\\g<0>", " ".join(text.split()))
    return escaped.replace("[", "&#91;").replace("]", "&#93;")  # \[ and \( open formulas.
