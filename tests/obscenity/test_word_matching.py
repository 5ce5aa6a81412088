import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.masking.characters import make_displayable
from core.masking.masks import flag_pieces, mask_pieces, mask_text
from core.masking.policy import set_masking_active
from core.model.stories import training_stories
from core.resources import ASSETS, LEVELS
from tests.obscenity.checker import find_listed_words, read_listed_entries
from tests.obscenity.crude_model import SPLIT_WORD, WHOLE_WORD

SHORT_WORD = "assassin"[:3]
INNOCENT_TEXTS = """
Scunthorpe class classes assist assess assassin bass cockpit peacock cocktail Hitchcock Dickens
analysis Uranus basement Essex Sussex therapist grape scrape title button shell hello he'll spice
cucumber document circumstance Saturday wristwatch Matsushita shiitake Pakistan Montenegro raccoon
token Token cluster boastful debugger principal bisexual homosexual heterosexual gay lesbian queer
transgender God slope stroke organ pot kill murder slave naked screw sextant Moby-Dick c*m x*x
**lab** 455 7175 niño naïve 猫
"""


def test_every_listed_entry_is_masked_in_any_case():
    for entry in read_listed_entries():
        for spelling in (entry, entry.upper(), entry.title(), entry.replace(" ", "-")):
            masked = mask_text(f"oh, {spelling}. Then")
            assert masked.startswith("oh, ") and masked.endswith(". Then")
            assert "•" in masked and not find_listed_words(masked), entry
            assert not entry.isalnum() or masked.count("•") == len(entry)


@pytest.mark.parametrize("word", [SPLIT_WORD, WHOLE_WORD])
def test_inflections_compounds_and_disguises_are_masked(word):
    spellings = [
        *(word + suffix for suffix in ("s", "ed", "ing", "ery", "storm", "42")),
        f"mega{word}",
        word[:2] + word[2] * 4 + word[3],
        f"{word[0]}**{word[3]}",
        f"{word[0]}***",
        f"{word[:2]}·{word[2:]}",
        f"{word[:2]}\u200d{word[2:]}",
        f"{word[:3]}\u0301{word[3]}",
        "".join(chr(ord(letter) + 0xFEE0) for letter in word),  # Full-width letters.
    ]
    for spelling in spellings:
        assert mask_text(f"a {spelling}!") == f"a {'•' * len(spelling)}!"


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{}es", "•••••"),
        ("lard{}", "•••••••"),
        ("{}clowns", "•••••••••"),
        ("{}Tom", "•••Tom"),
        ("9{}", "9•••"),
        ("my_{}_", "my_•••_"),
        ("x·{}", "x·•••"),
        ("{}'s", "•••'s"),
    ],
)
def test_a_short_word_is_masked_wherever_it_reads_as_a_word(template, expected):
    assert mask_text(template.format(SHORT_WORD)) == expected


def test_innocent_words_are_not_masked():
    for text in [*INNOCENT_TEXTS.split(), "Homo sapiens", "a blue tit", "Puss in Boots"]:
        assert mask_text(text) == text


def test_nothing_in_the_games_own_text_is_masked():
    files = [*LEVELS.glob("*/*.json"), *ASSETS.glob("*.json")]
    texts = [json.dumps(json.loads(file.read_bytes()), ensure_ascii=False) for file in files]
    assert len(texts) > 90
    for text in [*texts, *(story.text for story in training_stories(200))]:
        assert mask_text(text) == text


def test_a_word_may_start_in_the_context():
    assert mask_text(f"{SPLIT_WORD[2:]} it", f"oh {SPLIT_WORD[:2]}") == "•• it"
    assert mask_text(f"{SPLIT_WORD[2:]} it", "oh du") == f"{SPLIT_WORD[2:]} it"
    assert mask_text(f"{SHORT_WORD} it", "top cl") == "••• it"  # It may be shown without "cl".


def test_only_the_pieces_of_a_listed_word_are_flagged():
    pieces = ["An", f" {SHORT_WORD}", "assin", " said", f" {SPLIT_WORD[:1]}", SPLIT_WORD[1:], "!"]
    assert flag_pieces(pieces) == [False, False, False, False, True, True, False]
    assert mask_pieces(pieces) == [*pieces[:4], " •", "•••", "!"]


def test_nothing_is_masked_while_masking_is_off():
    set_masking_active(False)
    assert mask_text(WHOLE_WORD) == WHOLE_WORD


FRAGMENTS = st.sampled_from([*"·* -İß\n1e\u0301\ud800", "cl", "Big", SHORT_WORD, WHOLE_WORD, "in"])


@settings(max_examples=150)
@given(st.lists(FRAGMENTS | st.text(max_size=3), max_size=8).map("".join))
def test_masking_only_replaces_characters_and_leaves_no_listed_word(text):
    masked = mask_text(text)
    pairs = zip(make_displayable(text), masked, strict=True)
    assert all(after in (before, "•") for before, after in pairs)
    assert not find_listed_words(masked)
