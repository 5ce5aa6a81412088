import json
import os
import re
from pathlib import Path

import numpy as np
import pytest

from core.errors import InputError
from core.level.calculation import Plan
from core.level.loading import parse_level
from core.level.text import text_in
from core.model.insight import neighbours, word_id
from core.model.sampling import Sampling
from core.model.voice import voice
from core.ops.explain import explain, origin, source_cells
from core.ops.node import Cell
from core.play.checking import check_level
from core.play.dealing import deal
from tests.plays import level, node, rule, value

PROMPT = "Once there was a fox named Raj. He had a tall"
READ = f"read('voice', '{PROMPT}')"
MODEL = voice().model
IDS = [MODEL.tokenizer.stop_id, *MODEL.encode(PROMPT)]


def test_the_example_in_the_manual_can_be_won():
    manual = (Path(__file__).parents[3] / "docs" / "model-levels.md").read_text(encoding="utf-8")
    example = re.search(r"```json\n(.*?)```", manual, re.DOTALL)[1]
    assert check_level(parse_level(json.loads(example)), 10) == 10


def test_tokens_and_spell_undo_each_other():
    cut = node("tokens('Zoë had a kite')")
    assert cut.value.tolist() == MODEL.tokenizer.encode("Zoë had a kite")
    assert text_in(node(f"spell({cut.value.tolist()})")).text == "Zoë had a kite"


def test_chances_are_the_models_own():
    best = MODEL.predict(IDS, 3)
    guesses = node(f"guesses({READ}, 3)")
    assert guesses.axes[0] == tuple(guess.token for guess in best)
    assert guesses.value == pytest.approx([guess.probability for guess in best], abs=1e-5)
    assert value(f"chance({READ}, '{best[0].token}')") == guesses.value[0]
    assert value(f"guess_by_block({READ})[-1]") == pytest.approx(best[0].probability, abs=1e-5)
    last = value(f"chance_by_block({READ}, '{best[1].token}')[-1]")
    assert last == pytest.approx(best[1].probability, abs=1e-5)


def test_a_switch_turns_off_the_head_in_its_row_and_column():
    heads = np.ones((3, 4))
    heads[0, 2] = 0
    expected = [guess.probability for guess in MODEL.without([(0, 2)]).predict(IDS[:6], 3)]
    found = value("guesses(read('voice', 'Once there was a fox', h), 3)", h=heads.tolist())
    assert found == pytest.approx(expected, abs=1e-5)
    assert found != pytest.approx([g.probability for g in MODEL.predict(IDS[:6], 3)], abs=1e-3)


def test_patterns_and_their_averages_come_from_the_trace():
    shares = MODEL.inspect(IDS)["blocks.1.pattern"].value[2]
    assert np.array_equal(node(f"pattern({READ}, 2, 3)").value, shares)
    two_back = np.diagonal(shares, -2)[1:].mean()
    assert value(f"looking_back({READ}, 2)[1, 2]") == pytest.approx(two_back)


def test_written_text_follows_its_seed():
    *_, expected = MODEL.generate(IDS, Sampling(1.5), seed=4, most=20)
    texts = [text_in(node(f"write({READ}, 20, 1.5, {seed})")).text for seed in (4, 5)]
    assert texts[0] == expected.text != texts[1]


def test_nearest_leaves_out_the_words_given():
    expected = neighbours(MODEL, word_id(MODEL, "cat"), 4)
    found = node("nearest('voice', embedding('voice', 'cat'), 4, 'cat')")
    assert found.axes[0] == tuple(each.token for each in expected)
    assert found.value == pytest.approx([each.cosine for each in expected], abs=1e-5)


@pytest.mark.parametrize(
    "number",
    [
        f"guesses({READ})[0]",
        f"looking_back({READ}, 1)[2, 3]",
        f"guess_by_block({READ})[1]",
        "nearest('voice', embedding('voice', 'cat'), 2)[1]",
    ],
)
def test_a_number_can_be_followed_down_to_a_weight(number):
    waiting = [Cell(node(number))]
    for _ in range(200):
        cell = origin(waiting.pop())
        if cell.node.role == "weight":
            return
        waiting += source_cells(explain(cell))
    pytest.fail("No weight was reached.")


def test_a_hidden_pattern_is_covered_without_tracing_the_whole_model():
    options = [{"text": "Yes", "when": True}, {"text": "No"}]
    choose = {"type": "choose", "options": options, "hide": "p"}
    keys = {"compute": {"p": f"pattern({READ}, 1, 1)"}, "views": [{"type": "heatmap", "of": "p"}]}
    [picture] = rule(choose, **keys).scene([]).pictures
    assert np.isnan(picture.of[0].node.value).all()


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("read('../voice/blocks', 'Once')", "There is no model"),
        ("read('voice', '  ')", "empty"),
        ("read('voice', '" + "x7" * 40 + "')", "Shorten it to 64"),
        ("read('voice', 'Once', [1, 0])", "3 × 4 table"),
        ("guesses('Once')", "must read the text first"),
        (f"chance({READ}, 'Zorblax')", "falls into pieces"),
        (f"pattern({READ}, 0, 1)", "from 1 to 3"),
        (f"write({READ}, 81)", "from 1 to 80"),
        ("pattern(read('voice-2', 'Once'), 1, 1)", "no heads yet"),
        ("spell(-1)", "An id must be"),
        ("nearest('voice', [1, 2], 3)", "lists of 64"),
        (" + ".join(f"count(read('voice', '{c}'))" for c in "abcdefg"), "limit of 6"),
    ],
)
def test_refusals_name_their_cause(expression, cause):
    with pytest.raises(InputError, match=cause):
        node(expression)


@pytest.mark.skipif("TOKEN_TOWER_GPT2" not in os.environ, reason="needs GPT-2's folder")
def test_gpt2_has_its_published_previous_token_head():
    """Wang and others (2022) name it 4.11, counting from 0."""
    scan = "looking_back(read('gpt2', 'A small boat drifted past the pier.'), 1)"
    shares = deal(Plan(level())).calculation[scan].value
    assert np.unravel_index(shares.argmax(), shares.shape) == (4, 11)


@pytest.mark.parametrize("temperature", [0, 1])
def test_a_text_is_the_same_whatever_lengths_were_written_before(temperature):
    for most in (6, 3, 9, 80, 9, 79):
        *_, written = MODEL.generate(IDS, Sampling(temperature), 4, most)
        assert value(f"write({READ}, {most}, {temperature}, 4)") == list(written.ids)
