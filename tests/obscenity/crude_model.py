"""A tiny model whose likeliest tokens are obscene. Its words come from the published lists."""

import os

import numpy as np
import pytest

from core.model.bpe_training import train_tokenizer
from core.model.config import Config, random_weights
from core.model.language_model import LanguageModel
from core.model.transformer import Transformer
from tests.obscenity.checker import read_listed_entries

needs_gpt2 = pytest.mark.skipif("TOKEN_TOWER_GPT2" not in os.environ, reason="needs GPT-2")

_ENTRIES = sorted(filter(str.isalpha, read_listed_entries()))
# The two four-letter words from which the lists form most others.
SPLIT_WORD, WHOLE_WORD = sorted(
    (entry for entry in _ENTRIES if len(entry) == 4), key=" ".join(_ENTRIES).count, reverse=True
)[:2]
HEAD, TAIL = SPLIT_WORD[:2], SPLIT_WORD[2:]
"""`SPLIT_WORD` has no token of its own: it is `␣HEAD` and `TAIL`."""


def create_crude_model():
    """Whatever the prompt, it guesses `␣WHOLE_WORD`, then `TAIL`, `␣HEAD` and `␣cat`."""
    favourites = [f" {WHOLE_WORD}", TAIL, f" {HEAD}", " cat"]
    tokenizer = train_tokenizer("\n".join([*favourites, " the"] * 20), 300)
    config = Config(tokenizer.size, 128, 8, blocks=1, heads=2, output_bias=True)
    weights = random_weights(config, 0)
    weights["token_table"] /= 20  # So that the bias decides the order.
    for rank, text in enumerate(favourites):
        [token_id] = tokenizer.encode(text)
        weights["output_bias"][token_id] = np.float32(12 - rank / 2)
    return LanguageModel(Transformer(config, weights), tokenizer)
