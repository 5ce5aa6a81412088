"""Byte-level byte-pair encoding (BPE): how text becomes tokens, and back.

Text is cut into words, and each word into bytes, so that nothing is ever unknown. A list of
merges, learned in `bpe_training`, then joins neighbours into longer pieces, earliest merge first.
Common words end up as one token. Rare ones stay in pieces.
"""

import heapq
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

import regex

from core.errors import InputError
from core.model.added_tokens import AddedTokenMatcher
from core.model.bpe_files import STOP, Tables, list_pieces, spell, unspell, write_tables
from core.model.tokenizer_loader import read_tables

# GPT-2's idea of a word: an ending like 's, or a run of letters, digits or marks together with
# the space before it, or blank space. Merges never reach from one word into the next.
WORD = regex.compile(r"'(?:[stmd]|re|ve|ll)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+")

LONGEST_SHOWN = 2_000  # Each merge step lists every token, so a long text would fill the memory.

_VISIBLE = {" ": "␣", "\n": "↵"}


class Tokenizer:
    """Turns text into token ids, and token ids into text."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._ids = tables.ids
        self._pieces = list_pieces(tables)
        self._ranks = dict(zip(tables.merges, range(len(tables.merges)), strict=True))
        self._added_tokens = AddedTokenMatcher(tables.added_tokens)
        self.size = tables.size or len(self._pieces)  # A padded vocabulary has ids with no token.
        self.stop_id = self._ids[STOP] if tables.stop_id is None else tables.stop_id
        self.adds_start_token = bool(tables.prefix_ids)

    @classmethod
    def load(cls, folder: Path) -> Tokenizer:
        """Read a folder's tokenizer files, with the settings that transformers would use."""
        return cls(read_tables(folder))

    def save(self, folder: Path) -> None:
        """Write tokenizer.json into the folder."""
        write_tables(self._tables, folder)

    def encode(self, text: str) -> list[int]:
        """The text's token ids. The stop token's name, written out, is the stop token."""
        words = self._words(text)
        known = {word: self._encode_word(word) for word in set(words)}
        return [token_id for word in words for token_id in known[word]]

    def add_special_tokens(self, ids: Iterable[int]) -> list[int]:
        """`ids` between the tokens, if any, that this tokenizer puts around every prompt."""
        return [*self._tables.prefix_ids, *ids, *self._tables.suffix_ids]

    def decode(self, ids: Iterable[int]) -> str:
        """The text of these tokens. Bytes that make no whole character become U+FFFD."""
        return b"".join(map(self.token_bytes, ids)).decode(errors="replace")

    def token_bytes(self, token_id: int) -> bytes:
        """The bytes that a token stands for, which may be only part of a character, or none."""
        if not 0 <= token_id < self.size:
            raise InputError(f"There is no token {token_id}: ids run from 0 to {self.size - 1}.")
        return unspell(self._pieces[token_id]) if token_id < len(self._pieces) else b""

    def label(self, token_id: int) -> str:
        r"""A token as it is shown, with nothing invisible: `␣cat`, `↵`, `\xe5\xaf`."""
        text = self.token_bytes(token_id).decode(errors="surrogateescape")
        return "".join(map(_visible, text)) or f"<unused:{token_id}>"

    def merge_steps(self, text: str) -> list[list[int]]:
        """A prompt's token ids as single bytes, and again after each merge that changes them."""
        if len(text) > LONGEST_SHOWN:
            raise InputError(f"Merges can be shown for up to {LONGEST_SHOWN:,} characters.")
        words = [*self._tables.prefix_ids, *self._words(text), *self._tables.suffix_ids]
        rows = [[] if isinstance(word, int) else list(spell(word)) for word in words]
        joins = heapq.merge(*(self._joins_in_row(row, n) for n, row in enumerate(rows)))
        steps = [self._ids_of(words, rows)]
        for _, same_merge in groupby(joins, key=lambda join: join[0]):
            for _, row, left, right in same_merge:
                _join(rows[row], left, right)
            steps.append(self._ids_of(words, rows))
        return steps

    def _joins_in_row(self, pieces: list[str], row: int) -> list[tuple[int, int, int, int]]:
        return [(rank, row, left, right) for rank, left, right in self._merge(pieces.copy())]

    def _ids_of(self, words: list[str | int], rows: list[list[str]]) -> list[int]:
        ids = []
        for word, row in zip(words, rows, strict=True):
            ids += [word] if isinstance(word, int) else [self._ids[p] for p in row if p]
        return ids

    def _words(self, text: str) -> list[str | int]:
        """The words of `text`, with each added token already replaced by its id."""
        words: list[str | int] = []
        for segment in self._added_tokens.split_text(text):
            if isinstance(segment, str):
                needs_space = self._tables.add_prefix_space and not segment.startswith(" ")
                words += WORD.findall(f" {segment}" if needs_space else segment)
            elif segment < self.size:
                words.append(segment)
            else:
                content = unspell(self._pieces[segment]).decode(errors="replace")
                raise InputError(f"The model has no embedding for its tokenizer's {content:.40}.")
        return words

    def _encode_word(self, word: str | int) -> list[int]:
        if isinstance(word, int):
            return [word]
        pieces = list(spell(word))
        self._merge(pieces)
        return [self._ids[piece] for piece in pieces if piece]

    def _merge(self, pieces: list[str]) -> list[tuple[int, int, int]]:
        """Apply every merge that fits, in place. Returns each join as (rank, left, right).

        A piece stays where its first byte was, so its right neighbour is its own length away.
        Possible joins wait in a heap: searching afresh after each would be slow on a long word.
        """
        before = list(range(-1, len(pieces)))
        waiting = sorted(self._candidates(pieces, range(len(pieces))))
        joins = []
        while waiting:
            rank, left, right, end = heapq.heappop(waiting)
            if not pieces[left] or right + len(pieces[right]) != end:
                continue  # One of the two has joined something else in the meantime.
            _join(pieces, left, right)
            before[end] = left
            joins.append((rank, left, right))
            for candidate in self._candidates(pieces, (before[left], left)):
                heapq.heappush(waiting, candidate)
        return joins

    def _candidates(self, pieces: list[str], places: Iterable[int]) -> Iterator[tuple[int, ...]]:
        """(rank, left, right, end) for each place whose piece can merge with the next one."""
        for left in places:
            if left >= 0 and (right := left + len(pieces[left])) < len(pieces):
                rank = self._ranks.get(f"{pieces[left]} {pieces[right]}")
                if rank is not None:
                    yield rank, left, right, right + len(pieces[right])


def _join(pieces: list[str], left: int, right: int) -> None:
    pieces[left] += pieces[right]
    pieces[right] = ""


def _visible(character: str) -> str:
    if character in _VISIBLE or character.isprintable():
        return _VISIBLE.get(character, character)
    return "".join(f"\\x{byte:02x}" for byte in character.encode(errors="surrogateescape"))
