"""Finds the words of a `WordList` in a text."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from itertools import groupby
from operator import itemgetter

import regex

from core.masking.characters import PLACEHOLDER, make_displayable
from core.masking.word_list import MIN_STEM_LENGTH, WordList, load_word_list

Span = tuple[int, int]

_WORD = re.compile(rf"[^\W_](?:{PLACEHOLDER}*[^\W_])*")
_WORD_PART = regex.compile(r"\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})")
_FOLDED_SEPARATELY = re.compile(r"[^ -,.-~]")  # A hyphen, or anything but printable ASCII.
# Four or more characters, to spare a product such as c*m, and not the end of **the lab**.
_STARRED_WORD = re.compile(r"(?<![\w*])(?=[a-z*]{4})[a-z]{1,2}(?:\*|[a-z]\*+[a-z])[a-z*]*")
_LETTERS_OF_DIGITS = str.maketrans("013457", "oieast")
_STRETCHED_LETTER = re.compile(r"([a-z])\1{2,}")


class Matcher:
    def __init__(self, word_list: WordList) -> None:
        self._list = word_list
        self._stems_by_prefix: dict[str, list[str]] = {}
        for stem in word_list.stems:
            self._stems_by_prefix.setdefault(stem[:MIN_STEM_LENGTH], []).append(stem)
        self._affixes = tuple(word_list.compound_affixes)
        self._innocent_fragment = re.compile(_join_alternatives(word_list.innocent_fragments))
        phrases = _join_alternatives(word_list.phrases)
        self._phrase = re.compile(rf"(?<![^\W_])(?:{phrases})(?:s|ed|ing)?(?![^\W_])")
        self._sorted_entries = sorted(word_list.words | word_list.phrases)
        self._is_listed = lru_cache(maxsize=4096)(self._check_word)

    def find_spans(self, text: str) -> list[Span]:
        """The (start, end) of each listed word or phrase in `text`. They may overlap."""
        folded = fold_text(text)
        if not self._find_folded_spans(text, folded):  # The usual case, so it is searched once.
            return []
        blanked = self._innocent_fragment.sub(lambda found: "9" * len(found[0]), folded)
        return self._find_folded_spans(text, blanked)

    def find_completions(self, prefix: str) -> list[str]:
        """Each suffix that extends `prefix`, a folded text, to an entry. "" if it is one."""
        indices = find_prefixed_indices(self._sorted_entries, prefix)
        return [self._sorted_entries[index].removeprefix(prefix) for index in indices]

    def _find_folded_spans(self, text: str, folded: str) -> list[Span]:
        spans = [phrase.span() for phrase in self._phrase.finditer(folded)]
        spans += (w.span() for w in _STARRED_WORD.finditer(folded) if self._fits_entry(w[0]))
        for word in _WORD.finditer(folded):
            start, end = word.span()
            if self._is_listed(word[0].replace(PLACEHOLDER, "")):
                spans.append((start, end))
            elif not (word[0].isalpha() and text[start + 1 : end] == word[0][1:]):
                # A change of case, a digit or a placeholder may separate two words.
                parts = (part.span() for part in _WORD_PART.finditer(text, start, end))
                spans += (part for part in parts if self._is_listed(folded[slice(*part)]))
        return spans

    def _check_word(self, word: str) -> bool:
        if word in self._list.innocent_words:
            return False
        if word in self._list.words or self._contains_stem(word) or self._is_compound(word):
            return True
        if (lettered := word.translate(_LETTERS_OF_DIGITS)) != word and not word.isdigit():
            return self._is_listed(lettered)
        return bool(_STRETCHED_LETTER.search(word)) and any(
            self._is_listed(_STRETCHED_LETTER.sub(letters, word)) for letters in (r"\1", r"\1\1")
        )

    def _fits_entry(self, starred_word: str) -> bool:
        """Whether letters in place of the asterisks make an entry."""
        prefix, asterisk, rest = starred_word.partition("*")
        pattern = (asterisk + rest).replace("*", "?")
        return any(fnmatchcase(suffix, pattern) for suffix in self.find_completions(prefix))

    def _contains_stem(self, word: str) -> bool:
        for index in range(len(word) - MIN_STEM_LENGTH + 1):
            for stem in self._stems_by_prefix.get(word[index : index + MIN_STEM_LENGTH], ()):
                if word.startswith(stem, index):
                    return True
        return False

    def _is_compound(self, word: str) -> bool:
        singular = word.removesuffix("s")
        return (word.startswith(self._affixes) or singular.endswith(self._affixes)) and any(
            not self._list.words.isdisjoint(
                (word.removeprefix(affix), singular.removesuffix(affix))
            )
            for affix in self._affixes
        )


@cache
def get_matcher() -> Matcher:
    return Matcher(load_word_list())


def fold_text(text: str) -> str:
    """`text` without case or accents, and with spaces for hyphens. Every index is preserved."""
    return _FOLDED_SEPARATELY.sub(lambda found: _fold_character(found[0]), text).lower()


def find_prefixed_indices(sorted_texts: Sequence[str], prefix: str) -> range:
    """The indices of the texts that start with `prefix`."""
    return range(
        bisect_left(sorted_texts, prefix), bisect_left(sorted_texts, prefix + "\U0010ffff")
    )


def _join_alternatives(entries: Iterable[str]) -> str:
    """A pattern for any of `entries`, longest first. Grouping by first letter makes it faster."""
    groups = groupby(sorted(entries, reverse=True), key=itemgetter(0))
    return "|".join(
        f"{re.escape(first)}(?:{'|'.join(re.escape(entry[1:]) for entry in group)})"
        for first, group in groups
    ).replace(r"\ ", " +")


@cache
def _fold_character(character: str) -> str:
    if character == "-" or character.isspace():
        return " "
    if unicodedata.category(character) in ("Mn", "Cf"):  # Combining accents, zero-width marks.
        return PLACEHOLDER
    return unicodedata.normalize("NFKD", make_displayable(character))[0].lower()[0]
