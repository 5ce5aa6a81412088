"""Added tokens: strings such as the stop token, which are matched in the text before BPE runs."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import regex

_WORD_CHARACTER = regex.compile(r"\w")
_WHITESPACE_AFTER = regex.compile(r"\s*")
_WHITESPACE_BEFORE = regex.compile(r"\s*", regex.REVERSE)


class AddedToken(NamedTuple):
    """An entry of `added_tokens` in tokenizer.json."""

    id: int
    content: str
    special: bool = True
    single_word: bool = False  # Matches only where no word character touches it.
    lstrip: bool = False  # Consumes the whitespace before it.
    rstrip: bool = False  # Consumes the whitespace after it.
    normalized: bool = False  # Is searched for second, between the matches of the other tokens.


def parse_added_token(token_id: int, fields: dict[str, Any]) -> AddedToken:
    """The token that `fields` describes. An absent flag has the `tokenizers` library's default."""
    content, special = fields["content"], fields.get("special", False)
    flags = {flag: fields.get(flag, False) for flag in ("single_word", "lstrip", "rstrip")}
    flags |= {"special": special, "normalized": fields.get("normalized", not special)}
    has_valid_flags = all(isinstance(flag, bool) for flag in flags.values())
    if not (type(token_id) is int and isinstance(content, str) and content and has_valid_flags):
        raise ValueError(f"the added token {content!r:.40} has an invalid id, content or flag")
    return AddedToken(token_id, content, **flags)


class AddedTokenMatcher:
    """Finds added tokens in a text: the leftmost first, and of those the longest."""

    def __init__(self, tokens: Iterable[AddedToken]) -> None:
        self._tokens = {token.content: token for token in tokens}
        self._patterns = []
        for normalized in (False, True):
            if names := [t.content for t in self._tokens.values() if t.normalized == normalized]:
                self._patterns.append(regex.compile(r"\L<names>", names=names))

    def split_text(self, text: str) -> list[str | int]:
        """The ids of the added tokens in `text`, and the non-empty strings between them."""
        segments: list[str | int] = [text] if text else []
        for pattern in self._patterns:
            segments = [part for segment in segments for part in self._split(segment, pattern)]
        return segments

    def _split(self, text: str | int, pattern: regex.Pattern[str]) -> Iterator[str | int]:
        if isinstance(text, int):
            yield text
            return
        offset = 0
        for match in pattern.finditer(text):
            token, (start, end) = self._tokens[match[0]], match.span()
            if token.single_word and _WORD_CHARACTER.search(
                text[start - 1 : start] + text[end : end + 1]
            ):
                continue
            if token.lstrip:
                whitespace = _WHITESPACE_BEFORE.match(text, min(offset, start), start)
                start = max(whitespace.start() if whitespace else start, offset)
            if token.rstrip and (whitespace := _WHITESPACE_AFTER.match(text, end)):
                end = whitespace.end()
            if offset < start:
                yield text[offset:start]
            if start < end:
                yield token.id
            offset = end
        if offset < len(text):
            yield text[offset:]
