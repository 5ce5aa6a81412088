"""The lab's answers, against plain numpy."""

import weakref

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.model.config import Config
from core.model.insight import embedding_map, word_id
from core.model.merge_ladder import merge_ladders
from core.model.sampling import Sampling
from core.model.speech import speech
from core.model.study import Bench
from core.model.voice import VOICE_FOLDER, voice
from core.model.weight_studies import counts_by_part, nearest, token_map
from core.ops.explain import explain, source_cells
from core.ops.node import Cell
from core.ops.rows import total

BENCH = Bench(VOICE_FOLDER / voice().stage)
PROMPT, ALL_ON = "Once there was a cat", frozenset()


def test_gpt2_has_its_published_number_of_parameters():
    counts = counts_by_part(Config(50_257, 1_024, 768, blocks=12, heads=12))
    assert total(counts).value == 124_439_808
    assert dict(zip(counts.axes[0], counts.value, strict=True))["tokens"] == 50_257 * 768


def test_the_guess_after_the_last_block_is_the_models_own():
    ids = BENCH.encode(PROMPT)
    table, words = BENCH.study(ids).guesses(2, 5)
    expected = BENCH.model.predict(ids[:3], 5)
    assert words[-1] == [guess.token for guess in expected]
    np.testing.assert_allclose(table.value[-1], [g.probability for g in expected], atol=1e-5)


def test_with_a_head_off_the_usual_pass_is_let_go_but_can_still_be_explained():
    ids = BENCH.encode(PROMPT)
    usual = BENCH.study(ids).logits(2).value
    shares = weakref.ref(BENCH.study(ids).trace["blocks.0.pattern"].value)
    assert not np.allclose(BENCH.study(ids, frozenset({(0, 1)})).logits(2).value, usual)
    assert shares() is None
    np.testing.assert_array_equal(BENCH.usual_logits(2).value, usual)
    cell = Cell(BENCH.usual_logits(2), (0,))
    while formula := explain(cell):
        sources = list(source_cells(formula))
        cell = next((source for source in sources if source.node.op), sources[0])
    assert cell.node.name == "token table"


def test_a_thumbnail_of_a_long_text_loses_no_peak():
    study = BENCH.study(BENCH.encode(" ".join([PROMPT] * 9)))
    shares = study.trace["blocks.1.pattern"].value
    assert study.thumbnails.shape[-1] < shares.shape[-1]
    assert study.thumbnails[1, 2, 3, 1] == shares[2, 6:8, 2:4].max()


def test_an_analogy_is_scored_by_its_cosine():
    ids = [word_id(BENCH.model, word) for word in ("she", "he", "his")]
    near, cosines = nearest(BENCH.model, ids, 5)
    table = BENCH.model.transformer.weights["token_table"]
    target = table[ids[0]] - table[ids[1]] + table[ids[2]]
    expected = table @ target / np.linalg.norm(table, axis=1) / np.linalg.norm(target)
    np.testing.assert_allclose(cosines.value, expected[near], atol=1e-5)
    assert cosines.value[0] == pytest.approx(np.delete(expected, ids).max(), abs=1e-5)


@pytest.mark.parametrize("ids", [[300], [300, 301], list(range(300, 320))])
def test_the_explained_map_is_the_plain_one(ids):
    expected = embedding_map(BENCH.model, ids)
    np.testing.assert_allclose(token_map(BENCH.model, ids).value, expected, atol=1e-4)


def test_writing_step_by_step_gives_the_same_text_as_all_at_once():
    how, written = (ALL_ON, Sampling(1.5, stop=False), 7), ()
    for _ in range(8):
        [(written, *_)] = BENCH.write(PROMPT, False, written, *how, 1)
    assert list(BENCH.write(PROMPT, False, (), *how, 8))[-1][0] == written
    assert list(BENCH.write(PROMPT, False, (), *how[:2], 8, 8))[-1][0] != written


def test_writing_stops_at_the_limit_and_then_says_so():
    how = ALL_ON, Sampling(stop=False), 1
    written = list(BENCH.write(PROMPT, False, (), *how, 999))[-1][0]
    assert len(BENCH.encode(PROMPT) + written) == BENCH.most_tokens
    with pytest.raises(InputError, match="no room"):
        next(BENCH.write(PROMPT, False, written, *how, 1))


@settings(max_examples=40)
@given(st.lists(st.sampled_from([" the", "cat", "'s", "é", "猫", " ", "\n", "<|endoftext|>"])))
def test_each_ladder_climbs_to_its_token_without_losing_a_byte(parts):
    tokenizer, text = BENCH.model.tokenizer, "".join(parts)
    ladders = merge_ladders(BENCH.model, text)
    tops = [[piece.label for piece in ladder[-1]] for ladder in ladders]
    assert tops == [[tokenizer.label(token)] for token in tokenizer.encode(text)]
    for ladder in ladders:
        assert {sum(piece.size for piece in rung) for rung in ladder} == {ladder[-1][0].size}


def test_only_the_pieces_of_a_broken_word_are_marked():
    pieces = list(speech(8, "the zxq, cat", 0, 1))[-1].pieces
    assert "".join(label for label, is_part in pieces if is_part).endswith("zxq")
    assert {",", "␣cat"} <= {label for label, is_part in pieces if not is_part}
