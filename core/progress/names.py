"""Compares and sorts learners' names, which are often typed without their diacritics."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import Any

type SortKey = Callable[[str], Any]

_MIN_SIMILARITY = 0.8
_MAX_SIMILAR_NAMES = 5

# Unicode does not decompose these letters. Hyphens separate words, and apostrophes are dropped.
_SUBSTITUTIONS = str.maketrans(
    {"ø": "o\u0338", "ł": "l\u0337", "đ": "d\u0335", "ħ": "h\u0335", "æ": "ae", "œ": "oe", "ı": "i"}
    | dict.fromkeys("-‐–", " ")
    | dict.fromkeys("'’ʼ", "")
)
# Not every combining mark: in Japanese and the Indic scripts, a mark makes a different syllable.
_DIACRITIC = re.compile("[\u0300-\u036f]")


def fold_name(name: str) -> str:
    """`name` without case, diacritics, hyphens or apostrophes. Also the locale-free sort key."""
    return _DIACRITIC.sub("", _decompose_name(name))


def is_exact_match(first_name: str, second_name: str) -> bool:
    return first_name.casefold() == second_name.casefold()


def is_spelling_variant(first_name: str, second_name: str) -> bool:
    """Whether one name is the other with diacritics omitted. Hùng and Hưng are different names."""
    shorter, longer = sorted(map(_decompose_name, (first_name, second_name)), key=len)
    remaining = iter(longer)
    is_subsequence = all(character in remaining for character in shorter)
    return is_subsequence and fold_name(first_name) == fold_name(second_name)


def find_name_matches[Item](
    typed_name: str, items: list[Item], get_name: Callable[[Item], str]
) -> list[Item]:
    """The items named `typed_name`, ignoring case; if there are none, its spelling variants."""
    exact = [item for item in items if is_exact_match(typed_name, get_name(item))]
    return exact or [item for item in items if is_spelling_variant(typed_name, get_name(item))]


def find_similar_indices(typed_name: str, folded_names: Sequence[str]) -> set[int]:
    """The names that differ from `typed_name` by a typing error or by the order of words."""
    # Recomposed, so that a kana or Hangul syllable counts as one character.
    typed, *names = (
        unicodedata.normalize("NFC", n) for n in (fold_name(typed_name), *folded_names)
    )
    indices: set[int] = set()
    # An error in a first letter can change the sorted order, so the given order is compared too.
    for query, forms in ((typed, names), (_sort_words(typed), [*map(_sort_words, names)])):
        similar = get_close_matches(query, forms, _MAX_SIMILAR_NAMES, _MIN_SIMILARITY)
        indices |= {index for index, form in enumerate(forms) if form in similar}
    return indices


def _sort_words(name: str) -> str:
    return " ".join(sorted(name.replace(",", " ").split()))


def _decompose_name(name: str) -> str:
    decomposed = unicodedata.normalize("NFKD", name).casefold()
    return " ".join(decomposed.translate(_SUBSTITUTIONS).split())
