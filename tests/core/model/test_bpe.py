"""Encoding, decoding and merge steps, against ids from the `tokenizers` library."""

import json
import os
import random
from pathlib import Path

import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.model.bpe import LONGEST_SHOWN, Tokenizer

DATA = Path(__file__).parents[2] / "data"
SAMPLE = json.loads((DATA / "gpt2-tokens" / "sample.json").read_bytes())


@pytest.fixture(scope="module")
def gpt2(tmp_path_factory):
    """GPT-2's tokenizer, with a marker in place of each token that the sample leaves out."""
    pieces = [*SAMPLE["bytes"], *(f"<{n}>" for n in range(256, 50256)), "<|endoftext|>"]
    for merge, token_id in SAMPLE["merges"].items():
        pieces[token_id] = merge.replace(" ", "")
    folder = tmp_path_factory.mktemp("gpt2")
    (folder / "vocab.json").write_text(json.dumps({piece: n for n, piece in enumerate(pieces)}))
    (folder / "merges.txt").write_text("\n".join(["#version: 0.2", *SAMPLE["merges"]]), "utf-8")
    return Tokenizer.load(folder)


@pytest.mark.parametrize("case", SAMPLE["cases"], ids=range(len(SAMPLE["cases"])))
def test_ids_are_those_of_the_tokenizers_library(gpt2, case):
    assert gpt2.encode(case["text"]) == case["ids"]
    assert gpt2.decode(case["ids"]) == case["text"]
    assert gpt2.merge_steps(case["text"])[-1] == case["ids"]


def test_ids_are_those_of_the_reference_predictions(gpt2):
    for case in json.loads((DATA / "gpt2.json").read_bytes())["cases"]:
        assert gpt2.encode(case["text"]) == case["token_ids"]


def test_an_unknown_name_falls_into_pieces(gpt2):
    ids = gpt2.encode("How many days do I have to return the C-40?")
    assert len(ids) == 13
    assert [gpt2.decode([token]) for token in ids[-4:]] == [" C", "-", "40", "?"]


def test_labels_hide_nothing(gpt2):
    labels = [gpt2.label(token) for token in gpt2.encode(" the\n\x00寿<|endoftext|>")]
    assert labels[:3] == ["␣the", "↵", r"\x00"]
    assert "".join(labels[3:]) == r"\xe5\xaf\xbf<|endoftext|>"
    assert len({gpt2.label(byte) for byte in range(256)}) == 256


def test_merge_steps_go_from_bytes_to_tokens_earliest_merge_first(gpt2):
    steps = [" ".join(map(gpt2.label, step)) for step in gpt2.merge_steps(" the the")]
    assert steps == ["␣ t h e ␣ t h e", "␣t h e ␣t h e", "␣t he ␣t he", "␣the ␣the"]


def test_merge_steps_refuse_a_long_text(gpt2):
    with pytest.raises(InputError, match="2,000 characters"):
        gpt2.merge_steps("a" * (LONGEST_SHOWN + 1))


@given(st.text())
def test_any_text_comes_back(gpt2, text):
    assert gpt2.decode(gpt2.encode(text)) == text


def test_half_a_character_does_no_harm(gpt2):
    text = gpt2.decode(gpt2.encode("a\ud83d b"))
    assert text.replace("\ufffd", "") == "a b"
    assert gpt2.decode(gpt2.encode("寿")[:1]) == "\ufffd"


@pytest.mark.parametrize("unit", ["a", " ", "the", "寿", "<|"])
def test_a_long_unbroken_text_comes_back(gpt2, unit):
    assert gpt2.decode(gpt2.encode(unit * 20_000 + "x")) == unit * 20_000 + "x"


@pytest.mark.parametrize("token_id", [-1, 50257])
def test_an_id_outside_the_vocabulary_is_refused(gpt2, token_id):
    with pytest.raises(InputError, match="0 to 50256"):
        gpt2.decode([token_id])


@pytest.mark.skipif("TOKEN_TOWER_GPT2" not in os.environ, reason="needs GPT-2's folder")
def test_random_unicode_matches_the_tokenizers_library():
    folder = Path(os.environ["TOKEN_TOWER_GPT2"])
    peer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
    ours = Tokenizer.load(folder)
    dice = random.Random(0)
    blocks = [(0, 0x7F), (0x80, 0x52F), (0x900, 0x97F), (0x2000, 0x22FF), (0x3000, 0x30FF)]
    blocks += [(0x4E00, 0x9FA5), (0xAC00, 0xD7A3), (0x1F300, 0x1F64F)]

    def fragment():
        return dice.choice(
            [
                chr(dice.randint(*dice.choice(blocks))) * dice.choice([1, 1, 1, 5]),
                peer.decode([dice.randrange(ours.size)], skip_special_tokens=False),
                dice.choice([" ", "  ", "\n", "\r\n", "'s", "'ll", "'", "<|endoftext|>"]),
            ]
        )

    for _ in range(3_000):
        text = "".join(fragment() for _ in range(dice.randrange(30)))
        assert ours.encode(text) == peer.encode(text).ids, ascii(text)
