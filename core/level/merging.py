"""Merges made by hand. They are written as a text, such as "a+n b+an", with the first one first."""

from collections import Counter
from itertools import pairwise

from core.errors import InputError
from core.level.text import Text, as_text, letters, whole
from core.masking.masks import mask_pieces
from core.ops.node import Node

MOST_MERGES = 20

Pair = tuple[str, str]


class Merged(Text):
    """Words in pieces. Spaces are only gaps: they are no tokens, and no merge reaches over one."""

    def __init__(self, words: list[list[str]]) -> None:
        pieces = [piece for word in words for piece in word]
        labels = [label for word in words for label in mask_pieces(word)]
        super().__init__(pieces, list(map(len, pieces)), "letters in the token", labels)
        self.words = words

    @property
    def unmasked_text(self) -> str:
        return " ".join(map("".join, self.words))

    @property
    def pairs(self) -> Counter[Pair]:
        """Each pair of neighbours, in order of first sight, and how often it occurs."""
        return Counter(pair for word in self.words for pair in pairwise(word))

    def after(self, move: str) -> Merged:
        """The words with one more merge made, wherever its pair occurs."""
        for pair in self.pairs:
            if move_for(pair) == move:
                return Merged([_join_all(word, pair) for word in self.words])
        raise InputError(f"“{move[:40]}” is not a pair of neighbours here. Write one as a+n.")


def move_for(pair: Pair) -> str:
    return "+".join(pair)


def merged(text: Node, merges: Node) -> Merged:
    """A text cut into letters, and then joined by these merges in turn."""
    words = as_text(text).unmasked_text.split()
    result, moves = Merged([list(word) for word in words]), moves_in(merges)
    if len(moves) > MOST_MERGES:
        raise InputError(f"This is over the limit of {MOST_MERGES} merges.")
    for move in moves:
        result = result.after(move)
    return result


def moves_in(merges: Node) -> list[str]:
    return as_text(merges).unmasked_text.split()


def commonest_merges(text: Node, count: Node) -> Text:
    """The merges that a tokenizer would learn: the commonest pair, again and again."""
    result, moves = merged(text, letters("")), []
    for _ in range(whole(count, 0, MOST_MERGES, "The number of merges")):
        for pair, _ in result.pairs.most_common(1):
            moves.append(move_for(pair))
            result = result.after(moves[-1])
    return letters(" ".join(moves))


def _join_all(word: list[str], pair: Pair) -> list[str]:
    pieces: list[str] = []
    for piece in word:
        if pieces and (pieces[-1], piece) == pair:
            pieces[-1] += piece
        else:
            pieces.append(piece)
    return pieces
