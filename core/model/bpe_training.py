"""Learning a tokenizer: join the commonest pair of neighbours, and repeat."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator

from core.errors import InputError
from core.model.added_tokens import AddedToken
from core.model.bpe import WORD, Tokenizer
from core.model.bpe_files import ALPHABET, STOP, Tables, spell

Pair = tuple[str, str]

SMALLEST_VOCABULARY = len(ALPHABET) + 1


def train_tokenizer(text: str, vocabulary_size: int) -> Tokenizer:
    """A tokenizer with the 256 bytes, then the learned pieces, then the stop token.

    It comes out smaller than asked if the text runs out of pairs that occur twice.
    """
    if vocabulary_size < SMALLEST_VOCABULARY:
        raise InputError(
            f"A vocabulary needs at least {SMALLEST_VOCABULARY} tokens: "
            "one for each byte, and the stop token."
        )
    words = Counter(word for part in text.split(STOP) for word in WORD.findall(part))
    learned = _Corpus(words).merges()
    ids = {letter: index for index, letter in enumerate(ALPHABET)}
    merges = []
    while len(ids) + 1 < vocabulary_size and (pair := next(learned, None)):
        merges.append(" ".join(pair))
        ids.setdefault("".join(pair), len(ids))
    ids[STOP] = len(ids)
    return Tokenizer(Tables(ids, merges, [AddedToken(ids[STOP], STOP)]))


class _Corpus:
    """Each different word once, end to end, with a running count of the pairs of neighbours.

    A merge changes only the pairs that touch it, so nothing is ever counted afresh.
    """

    def __init__(self, words: Counter[str]) -> None:
        self._pieces = [""]  # An empty piece ends a word, or has been joined to its left.
        self._weights = [0]  # How often the word at each place occurs.
        for word, count in words.items():
            letters = [*spell(word), ""]
            self._pieces += letters
            self._weights += [count] * len(letters)
        self._before = list(range(-1, len(self._pieces)))
        self._counts: defaultdict[Pair, int] = defaultdict(int)
        self._places: defaultdict[Pair, list[int]] = defaultdict(list)
        self._grown: set[Pair] = set()
        for place in range(len(self._pieces)):
            self._tally(place, +1)

    def merges(self) -> Iterator[Pair]:
        """Join the commonest pair and yield it, again and again. Ties go by spelling."""
        queue: list[tuple[int, Pair]] = []
        while True:
            while self._grown:
                self._offer(queue, self._grown.pop())
            if not queue:
                return
            negative_count, pair = heapq.heappop(queue)
            if -negative_count == self._counts[pair]:
                self._join_everywhere(pair)
                yield pair
            else:
                self._offer(queue, pair)  # It has become rarer while it waited.

    def _offer(self, queue: list[tuple[int, Pair]], pair: Pair) -> None:
        if self._counts[pair] >= 2:
            heapq.heappush(queue, (-self._counts[pair], pair))

    def _join_everywhere(self, pair: Pair) -> None:
        for left in sorted(self._places.pop(pair)):
            if self._pair_at(left) == pair:
                self._join(left, left + len(pair[0]))

    def _join(self, left: int, right: int) -> None:
        for place in (self._before[left], left, right):
            self._tally(place, -1)
        self._pieces[left] += self._pieces[right]
        self._pieces[right] = ""
        self._before[left + len(self._pieces[left])] = left
        for place in (self._before[left], left):
            self._tally(place, +1)

    def _pair_at(self, place: int) -> Pair:
        piece = self._pieces[place]
        return piece, self._pieces[place + len(piece)]

    def _tally(self, place: int, sign: int) -> None:
        """Add the pair that starts here to the counts, or take it away."""
        pair = self._pair_at(place)
        if all(pair):
            self._counts[pair] += sign * self._weights[place]
            if sign > 0:
                self._places[pair].append(place)
                self._grown.add(pair)
