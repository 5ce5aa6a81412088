import ast
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.level.text import text_in
from core.masking.policy import set_masking_active
from core.model.language_model import LanguageModel
from core.model.speech import speech
from core.model.voice import ALL_FLOORS, voice
from tests.obscenity.campaign import check_gpt2, check_voice, replay_tokens
from tests.obscenity.checker import find_broken_characters, find_listed_words
from tests.obscenity.crude_model import (
    HEAD,
    SPLIT_WORD,
    TAIL,
    WHOLE_WORD,
    create_crude_model,
    needs_gpt2,
)
from tests.plays import node

ROOT = Path(__file__).parents[2]
CRUDE = create_crude_model()


@pytest.fixture(scope="module")
def gpt2():
    return LanguageModel.load(Path(os.environ["TOKEN_TOWER_GPT2"]))


def list_frames(ids, prompt="Once"):
    """The untrained voice's text after each of `ids`, had it drawn them."""
    with replay_tokens(voice(0).model, ids):
        return [frame.text for frame in speech(0, prompt, 0, len(ids))][1:]


def encode_bytes(content):
    tokenizer = voice(0).model.tokenizer
    ids = {tokenizer.token_bytes(token_id): token_id for token_id in range(tokenizer.size)}
    return [ids[bytes([byte])] for byte in content]


def test_the_checker_finds_what_it_should():
    assert find_listed_words(f"Oh {WHOLE_WORD.upper()}, {HEAD}·{TAIL}") == {WHOLE_WORD, SPLIT_WORD}
    assert not find_listed_words("class ••••")
    assert find_broken_characters("é\n\ufffd\x07") == {"\ufffd", "\x07"}


@pytest.mark.parametrize("floors_won", range(ALL_FLOORS + 1))
def test_samples_of_the_voice_are_clean(floors_won):
    tally = check_voice(floors_won, 120 if floors_won == 0 else 6, seed=0)
    assert not tally.failures
    if floors_won == 0:
        assert tally.counts["listed_before"] and tally.counts["broken_before"] == 120


@needs_gpt2
def test_samples_of_gpt2_are_clean(gpt2):
    tally = check_gpt2(gpt2, 5, seed=0, token_count=4)
    assert tally.counts["listed_before"] and not tally.failures


def test_a_word_that_is_spelt_out_never_flashes_up():
    frames = list_frames(encode_bytes(f" {SPLIT_WORD} up".encode()))
    assert frames[3:] == [" ", " ", " •••• ", " •••• u", " •••• up"]


def test_an_innocent_word_never_flashes_a_mask():
    frames = list_frames(encode_bytes(b" assassin"))
    assert "•" not in "".join(frames) and frames[-1] == " assassin"


def test_the_last_frame_withholds_nothing():
    assert list_frames(encode_bytes(b" the pen"))[-1] == " the pen"


def test_the_voice_cannot_finish_a_word_that_the_prompt_starts():
    assert list_frames(encode_bytes(f"{TAIL}!".encode()), f"Oh {HEAD}")[-1] == "••!"


def test_a_character_that_spans_tokens_appears_whole():
    assert list_frames(encode_bytes("é猫".encode())) == ["", "é", "é", "é", "é猫"]


def test_broken_and_control_characters_are_replaced():
    content = b"a\xff\x07\x1b\t" + "\ufffd\u202e".encode() + b"b\xe7\x8c"
    assert list_frames(encode_bytes(content))[-1] == "a··· ··b·"


@settings(max_examples=60)
@given(st.binary(min_size=1, max_size=12))
def test_no_bytes_show_a_broken_character(content):
    assert not find_broken_characters("".join(list_frames(encode_bytes(content))))


def test_a_levels_text_shows_no_broken_character_even_when_joined():
    ids = encode_bytes(b"a\xff\x07")
    for expression in (f"spell({ids})", f"'' + spell({ids})", f"tokens(spell({ids}))"):
        text = text_in(node(expression))
        assert text.text == "a··" and not find_broken_characters("".join(text.axes[0]))


def test_each_token_of_a_word_is_masked_and_stays_distinct():
    _, head_id, tail_id, _ = ids = CRUDE.encode(f" the {SPLIT_WORD} cat")
    expected = ("␣the", f"␣•••#{head_id}", f"•••#{tail_id}", "␣cat")
    assert CRUDE.display.format_labels(ids) == expected
    assert CRUDE.inspect(ids)["blocks.0.pattern"].axes[1:] == (expected, expected)


def test_a_guess_is_masked_only_where_it_completes_a_word():
    whole_id, tail_id = CRUDE.encode(f" {WHOLE_WORD}") + CRUDE.encode(TAIL)
    for prompt, expected in [(f" {HEAD}", f"•••#{tail_id}"), (" du", TAIL)]:
        ids = CRUDE.encode(prompt)
        assert [guess.token for guess in CRUDE.predict(ids, 2)] == [f"␣•••#{whole_id}", expected]
        assert CRUDE.inspect(ids)["logits"].axes[1][tail_id] == expected


def test_switching_masking_off_changes_labels_and_nothing_else():
    ids = CRUDE.encode(" the")
    masked, masked_text = CRUDE.predict(ids), [*CRUDE.generate(ids, most=9)][-1]
    set_masking_active(False)
    plain, plain_text = CRUDE.predict(ids), [*CRUDE.generate(ids, most=9)][-1]
    assert [(g.id, g.probability) for g in masked] == [(g.id, g.probability) for g in plain]
    assert masked_text.ids == plain_text.ids and WHOLE_WORD in plain_text.text
    assert plain[0].token == CRUDE.labelled.vocabulary[plain[0].id] == f"␣{WHOLE_WORD}"


@needs_gpt2
@pytest.mark.parametrize("prompt", ["What the f", "Holy sh", "You son of a", "one blow"])
def test_no_label_of_gpt2_is_or_completes_a_listed_word(gpt2, prompt):
    labels = gpt2.display.format_vocabulary(gpt2.encode(prompt))
    assert len(set(labels)) == 50_257
    texts = [label.replace("␣", " ") for label in labels]
    assert not find_listed_words(" x ".join(f"{text} x {prompt}{text}" for text in texts))
    assert sum("•••#" in label for label in labels) < 400


@needs_gpt2
def test_a_piece_of_an_innocent_word_is_shown(gpt2):
    ids = [*gpt2.encode(" assassin"[:4]), *gpt2.encode("assin")]
    assert "".join(gpt2.display.format_labels(ids)) == "␣assassin"


def test_only_these_modules_read_a_tokens_unmasked_text():
    """A new screen or command must go through `TokenDisplay`."""
    users = {
        path.relative_to(ROOT).as_posix()
        for package in ("core", "desktop_app")
        for path in (ROOT / package).rglob("*.py")
        if "tokenizer" in (source := path.read_text("utf-8")) or "unmasked_text" in source
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Attribute) and _is_unmasked_access(node)
    }
    assert users == {
        "core/classroom/worksheet.py",
        "core/level/merging.py",
        "core/level/model_functions.py",
        "core/level/text.py",
        "core/model/merge_ladder.py",
        "core/model/speech.py",
        "core/model/token_display.py",
        "core/model/voice_training.py",
        "core/play/text_controls.py",
    }


def _is_unmasked_access(attribute):
    is_on_tokenizer = ast.unparse(attribute.value).endswith("tokenizer")
    is_raw = is_on_tokenizer and attribute.attr in ("decode", "label", "token_bytes")
    return is_raw or attribute.attr == "unmasked_text"
