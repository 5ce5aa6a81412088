"""Token ids as they are shown: obscene words masked, and no broken or control characters.

Everything that shows a model's text or tokens goes through `TokenDisplay`. A `context` is the ids
that come before those shown, since a word may start there.
"""

import codecs
import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import compress, count

from core.masking.characters import PLACEHOLDER, REPLACEMENT_CHARACTER
from core.masking.masks import BULLET, count_withheld_characters, flag_pieces, mask_text
from core.masking.matcher import find_prefixed_indices, fold_text, get_matcher
from core.masking.policy import is_masking_active
from core.model.bpe import Tokenizer

_MAX_CONTEXT_TOKENS = 32  # No listed phrase has more bytes,
_MAX_PHRASE_WORDS = 6  # or more words.


class TokenDisplay:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._get_bytes = lru_cache(maxsize=1024)(partial(_read_token_bytes, tokenizer))

    def format_text(
        self, ids: Sequence[int], context: Sequence[int] = (), is_final: bool = True
    ) -> str:
        """Running text, in which a stop token is a new line.

        Unless `is_final`, an incomplete last character, or a last word that may become a listed
        one, is withheld.
        """
        preceding, text = self._decode_groups(context, [ids], is_final)
        withheld_count = 0 if is_final else count_withheld_characters(preceding + text)
        return mask_text(text, preceding)[: max(len(text) - withheld_count, 0)]

    def flag_masked(self, ids: Sequence[int], context: Sequence[int] = ()) -> list[bool]:
        """Whether each of these consecutive tokens is part of a listed word."""
        return flag_pieces(self._decode_groups(context, [[token_id] for token_id in ids]))[1:]

    def format_labels(self, ids: Sequence[int], context: Sequence[int] = ()) -> tuple[str, ...]:
        """The labels of consecutive tokens. A piece of an innocent word is never masked."""
        return tuple(map(self.format_label, ids, self.flag_masked(ids, context), strict=True))

    def is_candidate_masked(self, token_id: int, context: Sequence[int] = ()) -> bool:
        """Whether the token is a listed word by itself, or would complete one after `context`."""
        return self.flag_masked([token_id])[0] or self.flag_masked([token_id], context)[0]

    def format_candidate(self, token_id: int, context: Sequence[int] = ()) -> str:
        """The label of a token that is shown alone, such as a guess or a neighbour."""
        return self.format_label(token_id, self.is_candidate_masked(token_id, context))

    def decode_candidate(self, token_id: int, context: Sequence[int] = ()) -> str:
        """For JSON output: the token's exact text, or bullets if it is masked."""
        text = self._tokenizer.decode([token_id])
        return re.sub(r"\S", BULLET, text) if self.is_candidate_masked(token_id, context) else text

    def format_vocabulary(self, context: Sequence[int] = ()) -> tuple[str, ...]:
        """Every token's label as a candidate after `context`, in the order of their ids."""
        if not is_masking_active():
            return self._plain_vocabulary
        if completing_ids := self._find_completing_ids(context):
            return self._mask_labels(self._masked_vocabulary, completing_ids)
        return self._masked_vocabulary

    def format_label(self, token_id: int, is_masked: bool) -> str:
        """A masked label has the id, because views and tasks tell tokens apart by their labels."""
        label = self._tokenizer.label(token_id)
        if is_masked:
            return f"{'␣' * label.startswith('␣')}{BULLET * 3}#{token_id}"
        return label.replace(REPLACEMENT_CHARACTER, r"\xef\xbf\xbd")

    def _mask_labels(self, vocabulary: Sequence[str], ids: Iterable[int]) -> tuple[str, ...]:
        labels = list(vocabulary)
        for token_id in ids:
            labels[token_id] = self.format_label(token_id, is_masked=True)
        return tuple(labels)

    def _decode_groups(
        self, context: Sequence[int], groups: Sequence[Sequence[int]], is_final: bool = True
    ) -> list[str]:
        """The end of `context` as text, and then the characters that each group completes."""
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        return [
            decoder.decode(b"".join(map(self._get_bytes, ids)), is_final and index == len(groups))
            for index, ids in enumerate([context[-_MAX_CONTEXT_TOKENS:], *groups])
        ]

    def _find_completing_ids(self, context: Sequence[int]) -> list[int]:
        """Looks up the tokens that start with the rest of an entry, and then checks only those."""
        if not context:
            return []
        [preceding] = self._decode_groups(context, [], is_final=False)
        folded = fold_text(preceding).replace(PLACEHOLDER, "")
        texts, ids = self._sorted_vocabulary
        possible_ids = {
            ids[index]
            for start in range(len(folded))
            for completion in filter(None, get_matcher().find_completions(folded[start:]))
            for index in find_prefixed_indices(texts, completion)
        }
        tail = " ".join(preceding.split(" ")[-_MAX_PHRASE_WORDS:])
        return [i for i in possible_ids if flag_pieces([tail, self._token_texts[i]])[1]]

    @cached_property
    def _token_texts(self) -> list[str]:
        return [label.replace("␣", " ") for label in self._plain_vocabulary]

    @cached_property
    def _sorted_vocabulary(self) -> tuple[list[str], list[int]]:
        """The tokens' folded texts in sorted order, and their ids."""
        folded = list(map(fold_text, self._token_texts))
        ids = sorted(range(len(folded)), key=folded.__getitem__)
        return [folded[token_id] for token_id in ids], ids

    @cached_property
    def _plain_vocabulary(self) -> tuple[str, ...]:
        return tuple(self.format_label(i, is_masked=False) for i in range(self._tokenizer.size))

    @cached_property
    def _masked_vocabulary(self) -> tuple[str, ...]:
        flags = flag_pieces([f"|{text}" for text in self._token_texts])
        return self._mask_labels(self._plain_vocabulary, compress(count(), flags))


def _read_token_bytes(tokenizer: Tokenizer, token_id: int) -> bytes:
    return b"\n" if token_id == tokenizer.stop_id else tokenizer.token_bytes(token_id)
