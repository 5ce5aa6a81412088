import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from core.errors import InputError
from core.model.config import Config, random_weights
from core.model.language_model import LanguageModel
from core.model.transformer import Transformer
from core.model.voice import VOICE_FOLDER
from core.model.weight_files import load_transformer, save_transformer

SAMPLE = Path(__file__).parents[2] / "data" / "formats" / "trained-model"
GPT2 = {"vocab_size": 5, "n_positions": 3, "n_embd": 2, "n_layer": 1, "n_head": 1}


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(SAMPLE, tmp_path / "Zoë's model"))


def write_like_gpt2(folder, prefix="", dtype=np.float32, **config):
    shapes = {"ln_f": (2,), "h.0.ln_1": (2,), "h.0.ln_2": (2,), "h.0.attn.c_attn": (2, 6)}
    shapes |= {"h.0.attn.c_proj": (2, 2), "h.0.mlp.c_fc": (2, 8), "h.0.mlp.c_proj": (8, 2)}
    tensors = {"wte.weight": np.ones((5, 2)), "wpe.weight": np.ones((3, 2))}
    tensors["h.0.attn.bias"] = np.ones((1, 1, 3, 3))  # GPT-2 stores its mask too.
    for name, shape in shapes.items():
        tensors[f"{name}.weight"] = np.arange(np.prod(shape)).reshape(shape)
        tensors[f"{name}.bias"] = -np.arange(shape[-1])
    save_file(
        {prefix + n: t.astype(dtype) for n, t in tensors.items()}, folder / "model.safetensors"
    )
    (folder / "config.json").write_text(json.dumps({"model_type": "gpt2"} | GPT2 | config))


def test_the_stored_sample_opens_and_still_reverses():
    model = LanguageModel.load(SAMPLE)
    assert model.predict(model.encode("314159=95"))[0].token == "1"


def test_what_is_saved_comes_back(tmp_path):
    config = Config(7, 5, 6, 2, 3, bend="relu", tied=False, output_bias=True)
    save_transformer(Transformer(config, random_weights(config, 3)), tmp_path / "new" / "folder")
    loaded = load_transformer(tmp_path / "new" / "folder")
    assert loaded.config == config
    np.testing.assert_equal(loaded.weights, random_weights(config, 3))


@pytest.mark.parametrize(("prefix", "dtype"), [("", np.float32), ("transformer.", np.float16)])
@pytest.mark.parametrize("briefly", [False, True])
def test_gpt2s_tensors_get_our_names(tmp_path, monkeypatch, prefix, dtype, briefly):
    monkeypatch.setattr("core.model.tensor_files.ROWS_AT_ONCE", 3)
    write_like_gpt2(tmp_path, prefix, dtype)
    model = load_transformer(tmp_path, briefly)
    assert model.weights["blocks.0.w_out"].tolist() == np.arange(16).reshape(8, 2).tolist()
    assert model.config == Config(5, 3, 2)
    assert model.weights["blocks.0.w_k"].tolist() == [[2, 3], [8, 9]]
    assert model.weights["blocks.0.b_v"].tolist() == [-4, -5]
    assert model.run([0, 1])["logits"].value.dtype == np.float32


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"model_type": "llama"}, "model_type is llama"),
        ({"activation_function": "silu"}, "activation_function is silu"),
        ({"n_layer": 2}, "does not fit.*blocks.1"),
        ({"n_layer": 10**9}, "0 to 48 blocks"),
        ({"n_embd": "wide"}, "whole number"),
    ],
)
def test_a_foreign_model_is_refused_by_name(tmp_path, config, message):
    write_like_gpt2(tmp_path, **config)
    with pytest.raises(InputError, match=message):
        load_transformer(tmp_path)


def test_saving_never_replaces_a_model_from_elsewhere(tmp_path):
    write_like_gpt2(tmp_path)
    with pytest.raises(InputError, match="from elsewhere"):
        LanguageModel.load(SAMPLE).save(tmp_path)
    assert load_transformer(tmp_path).config == Config(5, 3, 2)


@pytest.mark.parametrize("kept", [0, 4, 100, -1])
def test_a_truncated_file_is_named(folder, kept):
    path = folder / "model.safetensors"
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(InputError, match=r"model\.safetensors is damaged or cut short"):
        LanguageModel.load(folder)


def test_a_newer_format_asks_for_an_update(folder):
    path = folder / "model.safetensors"
    save_file(load_file(SAMPLE / path.name), path, {"token-tower": '{"format": 2}'})
    with pytest.raises(InputError, match="newer Token Tower"):
        LanguageModel.load(folder)


def test_weights_in_other_formats_are_never_opened(folder):
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(InputError, match="can run code"):
        LanguageModel.load(folder)
    with pytest.raises(InputError, match="not a folder"):
        LanguageModel.load(folder / "pytorch_model.bin")


def test_another_models_tokenizer_is_noticed(folder):
    shutil.copy(VOICE_FOLDER / "blocks" / "tokenizer.json", folder)
    with pytest.raises(InputError, match="different models"):
        LanguageModel.load(folder)
