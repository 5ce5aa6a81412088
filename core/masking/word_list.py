"""The words to mask: two published English lists, adjusted by assets/masking.toml."""

import codecs
import json
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution

from core.resources import ASSETS

MIN_STEM_LENGTH = 4
_MIN_SHORT_STEM_COUNT = 4
_VOWEL_SUFFIXES = ("ed", "er", "ers", "ies", "ing", "y")


@dataclass(frozen=True)
class WordList:
    """All in lower case."""

    words: frozenset[str]
    """Matched as whole words. Inflections are included."""
    stems: frozenset[str]
    """Matched anywhere inside a word."""
    phrases: frozenset[str]
    """Entries with spaces or punctuation, and no listed word. A space stands for a hyphen too."""
    compound_affixes: frozenset[str]
    innocent_words: frozenset[str]
    innocent_fragments: frozenset[str]


@cache
def load_word_list() -> WordList:
    adjustments = tomllib.loads((ASSETS / "masking.toml").read_text(encoding="utf-8"))
    unlisted = set(_split_entries(" ".join(adjustments["unlisted"].values())))
    added = codecs.decode(adjustments["added_words_rot13"], "rot13").split()
    entries = set(map(_normalize_entry, [*_read_published_entries(), *added])) - unlisted
    words = set(filter(str.isalnum, entries))
    stems = _select_stems(words)
    return WordList(
        words=frozenset(form for word in words for form in _generate_inflections(word)),
        stems=frozenset(stem for stem in stems if stem not in adjustments["ambiguous_examples"]),
        phrases=frozenset(entry for entry in entries if words.isdisjoint(entry.split())),
        compound_affixes=frozenset(adjustments["compound_affixes"].split()),
        innocent_words=frozenset({*unlisted, *adjustments["innocent_words"].split()}),
        innocent_fragments=frozenset(_split_entries(adjustments["innocent_fragments"])),
    )


def _read_published_entries() -> list[str]:
    lines = _read_package_file("better_profanity", "profanity_wordlist.txt").splitlines()
    document = json.loads(_read_package_file("glin_profanity", "data/dictionaries/english.json"))
    return [*lines, *document["words"]]


def _read_package_file(package: str, relative_path: str) -> str:
    """Importing `package` would build its own matcher, which takes longer than all of ours."""
    return distribution(package).locate_file(f"{package}/{relative_path}").read_text("utf-8")


def _split_entries(text: str) -> Iterator[str]:
    return map(_normalize_entry, text.split())


def _normalize_entry(entry: str) -> str:
    return entry.lower().replace("-", " ")


def _select_stems(words: set[str]) -> set[str]:
    """A short word is a stem only if the lists themselves form several words from it."""
    joined = " ".join(words)
    return {
        word
        for word in words
        if len(word) > MIN_STEM_LENGTH
        or (len(word) == MIN_STEM_LENGTH and joined.count(word) >= _MIN_SHORT_STEM_COUNT)
    }


def _generate_inflections(word: str) -> Iterator[str]:
    yield word
    if len(word) < 3 or word.endswith(("ed", "ing", "es")):
        return
    yield word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")
    if word.endswith("al"):
        yield word + "ly"
    elif word.endswith("y"):
        yield from (word[:-1] + suffix for suffix in ("ies", "ier", "iest"))
    else:
        is_doubled = word[-1] in "bgmnpt" and word[-2] in "aeiou" and word[-3] not in "aeiou"
        base = word.removesuffix("e") + word[-1] * is_doubled
        yield from (base + suffix for suffix in _VOWEL_SUFFIXES)
