"""The real GPT-2 against transformers' numbers."""

import json
import os
from functools import cache, partial
from pathlib import Path

import numpy as np
import pytest

from core.model.language_model import LanguageModel
from core.ops.explain import explain, source_cells
from core.ops.node import Cell
from tests.formulas import recompute

pytestmark = pytest.mark.skipif("TOKEN_TOWER_GPT2" not in os.environ, reason="needs GPT-2's folder")

CASES = json.loads((Path(__file__).parents[2] / "data" / "gpt2.json").read_bytes())["cases"]


@pytest.fixture(scope="module")
def load():
    return cache(partial(LanguageModel.load, Path(os.environ["TOKEN_TOWER_GPT2"])))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"])
@pytest.mark.parametrize("briefly", [False, True])
def test_probabilities_and_attention_match(load, case, briefly):
    model = load(briefly)
    ids = model.encode(case["text"])
    assert ids == case["token_ids"]
    model.predict([*ids[:-2], 0])  # So that the answer comes by way of the cache.
    top = {guess.id: guess.probability for guess in model.predict(ids, len(case["top"]))}
    assert top == pytest.approx({g["id"]: g["probability"] for g in case["top"]}, abs=1e-4)
    trace = model.inspect(ids)
    np.testing.assert_allclose(trace["logits"].value[0], model.next_logits(ids).value, atol=1e-3)
    for key, row in case.items():
        if key.startswith("last_row_of"):
            *_, block, _, head = key.split("_")
            pattern = trace[f"blocks.{block}.pattern"].value
            np.testing.assert_allclose(pattern[int(head), -1], row, atol=1e-4)


def test_a_logit_is_explained_all_the_way_down_to_the_token_table(load):
    model = load(False)
    cell, passed = Cell(model.inspect(model.encode("The cat sat"))["logits"], (0, 319)), set()
    while formula := explain(cell):
        assert recompute(formula) == pytest.approx(cell.value, rel=1e-3, abs=1e-3)
        sources = list(source_cells(formula))
        cell = next((source for source in sources if source.node.op), sources[0])
        passed.add(cell.node.name)
    assert cell.node.name == "token_table"
    assert {"blocks.11.resid_mid", "blocks.0.resid_pre"} <= passed
