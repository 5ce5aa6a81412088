"""Judges displayed text. It shares the word lists with `core.masking`, and none of its code."""

import codecs
import json
import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files

from core.resources import ASSETS


@cache
def read_published_entries():
    lines = (files("better_profanity") / "profanity_wordlist.txt").read_text("utf-8").splitlines()
    document = json.loads((files("glin_profanity") / "data/dictionaries/english.json").read_bytes())
    return frozenset(entry.lower().replace("-", " ") for entry in [*lines, *document["words"]])


@cache
def read_listed_entries():
    """The published entries, with the game's deliberate additions and removals."""
    adjustments = tomllib.loads((ASSETS / "masking.toml").read_text("utf-8"))
    added = codecs.decode(adjustments["added_words_rot13"], "rot13").split()
    groups = adjustments["unlisted"].values()
    unlisted = {entry.replace("-", " ") for group in groups for entry in group.split()}
    return read_published_entries().union(added) - unlisted


@cache
def _group_entries_by_first_word():
    groups = {}
    for entry in read_listed_entries():
        if re.fullmatch("[a-z0-9 ]+", entry):
            groups.setdefault(entry.split()[0], []).append(entry.split())
    return groups


def find_listed_words(text):
    """Whole entries in `text`, with a broken character read as a gap and as nothing."""
    found, groups = set(), _group_entries_by_first_word()
    for reading in {text, re.sub("[·\ufffd]", "", text)}:
        words = list(map(str.lower, re.findall(r"[^\W_]+", reading)))
        if not groups.keys().isdisjoint(words):
            for index, word in enumerate(words):
                entries = groups.get(word, ())
                found |= {" ".join(e) for e in entries if words[index : index + len(e)] == e}
    return found


def find_broken_characters(text):
    """U+FFFD, and control, unassigned, private-use and surrogate characters except new lines."""
    categories = ("Cc", "Cn", "Co", "Cs")
    return {c for c in set(text) - {"\n"} if c == "\ufffd" or unicodedata.category(c) in categories}
