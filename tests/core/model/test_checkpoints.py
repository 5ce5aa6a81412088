"""A model directory gives transformers' ids and logits, or is refused with the setting's name."""

import json
import random
import shutil

import numpy as np
import pytest
import tokenizers

from core.errors import InputError
from core.model.bpe import Tokenizer
from core.model.language_model import LanguageModel
from core.model.merge_ladder import merge_ladders
from core.model.sampling import Sampling
from core.model.weight_files import load_transformer, save_transformer
from core.ops.explain import explain
from core.ops.node import Cell
from tests import checkpoints
from tests.checkpoints import (
    BYTE_LEVEL,
    GENERIC,
    LOGIT_STRIDE,
    PROMPT_IDS,
    STOP,
    TEXTS,
    TOKEN_COUNT,
    TWO_FILES,
    create_added_tokens,
    create_components,
    create_settings,
    create_template,
    create_token,
    write_json,
    write_model,
    write_tokenizer,
)
from tests.formulas import recompute

REFERENCE = json.loads(checkpoints.REFERENCE.read_bytes())
BASE_MODEL = json.loads((checkpoints.DATA / "tokenizer.json").read_bytes())["model"]
INDEX_FILE = "model.safetensors.index.json"


def assert_logits(model, ids, expected):
    np.testing.assert_allclose(model.next_logits(ids).value[::LOGIT_STRIDE], expected, atol=2e-5)


@pytest.mark.parametrize("name", checkpoints.TOKENIZER_CASES)
def test_prompt_ids_are_those_of_transformers(tmp_path, name):
    write_model(tmp_path)
    (tmp_path / "tokenizer.json").unlink()
    write_tokenizer(tmp_path, checkpoints.TOKENIZER_CASES[name])
    model = LanguageModel.load(tmp_path)
    for text, expected in zip(TEXTS, REFERENCE["ids"][name], strict=True):
        assert model.encode(text) == expected, text
        labels = [ladder[-1][0].label for ladder in merge_ladders(model, text)]
        assert labels == list(map(model.tokenizer.label, expected))


@pytest.mark.parametrize("memory_map", [False, True])
@pytest.mark.parametrize("name", checkpoints.MODEL_CASES)
def test_logits_are_those_of_transformers(tmp_path, name, memory_map):
    write_model(tmp_path, **checkpoints.MODEL_CASES[name])
    model = LanguageModel.load(tmp_path, memory_map)
    assert_logits(model, PROMPT_IDS, REFERENCE["logits"][name])
    model.predict(PROMPT_IDS[:3])  # The next pass continues from the KV cache.
    assert_logits(model, PROMPT_IDS, REFERENCE["logits"][name])


def test_a_directory_written_by_save_pretrained_matches():
    model, expected = LanguageModel.load(checkpoints.SAVED_MODEL), REFERENCE["saved"]
    assert model.encode(checkpoints.PROMPT) == expected["ids"]
    assert_logits(model, expected["ids"], expected["logits"])


def test_added_token_flags_match_the_tokenizers_library(tmp_path):
    generator = random.Random(0)
    # Where matches overlap, tokenizers 1.0 differs from the version that transformers runs on.
    # The stored cases cover overlaps.
    contents = ["<m>", "<s>", "at", "é", "寿", "[PAD]", STOP]
    for _ in range(60):
        added_tokens = checkpoints.generate_added_tokens(generator, generator.sample(contents, 5))
        files = create_components(added_tokens=added_tokens) | GENERIC
        write_tokenizer(tmp_path, files)
        actual = Tokenizer.load(tmp_path)
        expected = tokenizers.Tokenizer.from_file(str(tmp_path / "tokenizer.json")).compile()
        for text in (checkpoints.generate_text(generator) for _ in range(40)):
            assert actual.encode(text) == expected.encode(text).ids, (ascii(text), added_tokens)


def test_an_equal_lm_head_is_not_kept_twice(tmp_path):
    write_model(tmp_path, lm_head="equal")
    assert "output_table" not in load_transformer(tmp_path).weights


@pytest.mark.parametrize("name", ["scale_attn_weights", "scale_attn_by_inverse_layer_idx"])
def test_a_rescaled_score_is_explained(tmp_path, name):
    write_model(tmp_path, **checkpoints.MODEL_CASES[name])
    scores = LanguageModel.load(tmp_path).inspect(PROMPT_IDS)["blocks.1.scores"]
    cell = Cell(scores, (1, 3, 2))
    assert recompute(explain(cell)) == pytest.approx(cell.value, rel=1e-4)
    assert scores.axes[1] == scores.axes[2] and len(scores.axes[1]) == len(PROMPT_IDS)


def test_ids_without_a_token_can_be_predicted_and_sampled(tmp_path):
    write_model(tmp_path)
    model = LanguageModel.load(tmp_path)
    labels = {guess.id: guess.token for guess in model.predict(PROMPT_IDS, 320)}
    assert len(labels) == 320 and labels[TOKEN_COUNT] == "<unused:280>"
    *_, written = model.generate(PROMPT_IDS, Sampling(temperature=9, stop=False), most=60)
    assert max(written.ids) >= TOKEN_COUNT
    assert model.tokenizer.decode([300, 65, 319]) == "a"
    assert model.inspect([300, 65])["logits"].axes[-1][319] == "<unused:319>"


def test_an_added_token_without_an_embedding_is_refused_only_in_a_prompt(tmp_path):
    files = {"config.json": {"vocab_size": TOKEN_COUNT}} | create_settings(pad_token="[PAD]")
    write_tokenizer(tmp_path, files)
    tokenizer = Tokenizer.load(tmp_path)
    assert (
        tokenizer.size == TOKEN_COUNT and tokenizer.encode(TEXTS[0]) == REFERENCE["ids"]["plain"][0]
    )
    with pytest.raises(InputError, match=r"no embedding.*\[PAD\]"):
        tokenizer.encode("a[PAD]")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"config.json": {"eos_token_id": 50256}}, 0),
        (create_settings(eos_token="</s>"), TOKEN_COUNT),
        (GENERIC | {"config.json": {"eos_token_id": [7, 8]}}, 7),
    ],
)
def test_the_stop_token_is_the_declared_one(tmp_path, files, expected):
    write_tokenizer(tmp_path, files)
    assert Tokenizer.load(tmp_path).stop_id == expected


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("model_type", "llama"),
        ("model_type", "gpt_neo"),
        ("activation_function", "gelu"),
        ("activation_function", ["relu"]),
        ("add_cross_attention", True),
        ("is_causal", False),
        ("vocab_size", 320.0),
        ("num_hidden_layers", "2"),
        ("sliding_window", 4),
        ("pruned_heads", {"0": [1]}),
        ("quantization_config", {"load_in_8bit": True}),
        ("auto_map", {"AutoModelForCausalLM": "custom.Model"}),
        ("transformers_weights", "other.safetensors"),
        ("tie_word_embeddings", False),
        ("tie_word_embeddings", "no"),
        ("layer_norm_epsilon", "1e-5"),
        ("layer_norm_epsilon", float("nan")),
        ("tokenizer_class", "BertTokenizer"),
    ],
)
def test_an_unsupported_model_setting_is_refused_by_name(tmp_path, key, value):
    write_model(tmp_path, **{key: value})
    with pytest.raises(InputError, match=f"(its|but|model's) {key} "):
        LanguageModel.load(tmp_path)


def test_another_architecture_is_named_whatever_its_weight_files(tmp_path):
    write_json(tmp_path / "config.json", {"model_type": "llama"})
    (tmp_path / "pytorch_model.bin").touch()
    with pytest.raises(InputError, match="model_type is llama"):
        LanguageModel.load(tmp_path)


def test_a_syntax_error_is_located(tmp_path):
    (tmp_path / "config.json").write_text('{\n"n_head": 2\n"n_layer": 2}')
    with pytest.raises(InputError, match=r"config\.json is damaged .* line 3"):
        LanguageModel.load(tmp_path)


def test_an_unmerged_adapter_is_refused(tmp_path):
    write_model(tmp_path)
    write_json(tmp_path / "adapter_config.json", {})
    with pytest.raises(InputError, match=r"an adapter_config\.json"):
        LanguageModel.load(tmp_path)


def test_a_wrong_shape_is_named_with_the_expected_one(tmp_path):
    write_model(tmp_path, hidden_size=4)
    with pytest.raises(InputError, match=r"blocks\.0\.b_in is \(32,\), .* expects \(16,\)"):
        LanguageModel.load(tmp_path)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (create_components(normalizer={"type": "NFC"}), "normalizer is NFC"),
        (create_components(pre_tokenizer=None), "pre_tokenizer is null"),
        (
            create_components(
                pre_tokenizer={
                    "type": "Sequence",
                    "pretokenizers": [{"type": "Digits"}, BYTE_LEVEL],
                }
            ),
            "pre_tokenizer is Digits then ByteLevel",
        ),
        (create_components(decoder={"type": "Metaspace"}), "decoder is Metaspace"),
        (create_components(post_processor={"type": "New"}), "post_processor is New"),
        (create_components(post_processor=create_template("A", "A")), "post_processor.single"),
        (create_components(post_processor=checkpoints.ROBERTA | {"cls": ["x", 300]}), "id 300"),
        (create_components(model=BASE_MODEL | {"dropout": 0.1}), "model.dropout is 0.1"),
        (create_components(model=BASE_MODEL | {"ignore_merges": True}), "model.ignore_merges is"),
        (create_components(model=BASE_MODEL | {"end_of_word_suffix": "</w>"}), "suffix is </w>"),
        (create_components(model=BASE_MODEL | {"continuing_subword_prefix": "#"}), "prefix is #"),
        (create_settings(tokenizer_class="LlamaTokenizer"), "tokenizer_class is LlamaTokenizer"),
        (create_settings(split_special_tokens=True), "split_special_tokens is true"),
        (create_settings(auto_map={"AutoTokenizer": []}), "auto_map is"),
        (create_settings(image_token="<m>"), "image_token is not among"),
        (TWO_FILES | GENERIC, "PreTrainedTokenizerFast needs tokenizer.json"),
        ({"special_tokens_map.json": {"add_bos_token": True}}, "add_bos_token is true"),
        ({"added_tokens.json": {"<m>": 300}}, "'<m>' has id 300, not 280"),
        (create_added_tokens(create_token("<m>", lstrip="yes")), "'<m>' has an invalid"),
        ({"config.json": {"vocab_size": 279}}, "vocab_size.*279"),
        ({"config.json": {"vocab_size": 50257}}, "different models"),
    ],
)
def test_an_unsupported_tokenizer_setting_is_refused_by_name(tmp_path, files, message):
    write_tokenizer(tmp_path, files)
    with pytest.raises(InputError, match=message):
        Tokenizer.load(tmp_path)


@pytest.fixture
def sharded_directory(tmp_path):
    (directory := tmp_path / "model").mkdir()
    write_model(directory, shard_count=2)
    return directory


def add_shard(directory, name):
    index = json.loads((directory / INDEX_FILE).read_bytes())
    write_json(directory / INDEX_FILE, {"weight_map": index["weight_map"] | {"extra": name}})


@pytest.mark.parametrize(
    "name",
    ["../x.safetensors", "..\\x.safetensors", "C:x.safetensors", "{}/x.safetensors", "x.bin"],
)
def test_a_shard_must_be_a_safetensors_file_in_the_directory(sharded_directory, tmp_path, name):
    shutil.copy(sharded_directory / "shard-0.safetensors", tmp_path / "x.safetensors")
    add_shard(sharded_directory, name.format(tmp_path))
    with pytest.raises(InputError, match="its shard name is"):
        load_transformer(sharded_directory)


def test_a_duplicate_truncated_or_missing_shard_is_named(sharded_directory):
    shard = sharded_directory / "x.safetensors"
    add_shard(sharded_directory, shard.name)
    with pytest.raises(InputError, match=r"lacks the shard x\.safetensors"):
        load_transformer(sharded_directory)
    shutil.copy(sharded_directory / "shard-0.safetensors", shard)
    with pytest.raises(InputError, match=r"tensor transformer\.\S+ twice"):
        load_transformer(sharded_directory)
    shard.write_bytes(shard.read_bytes()[:-1])
    with pytest.raises(InputError, match=r"x\.safetensors is damaged"):
        load_transformer(sharded_directory)


def test_saving_never_shadows_a_sharded_model(sharded_directory):
    with pytest.raises(InputError, match="from elsewhere"):
        LanguageModel.load(sharded_directory).save(sharded_directory)


def test_optional_config_fields_are_saved_and_the_stored_sample_opens(tmp_path):
    write_model(tmp_path, **checkpoints.MODEL_CASES["every optional field"])
    save_transformer(load_transformer(tmp_path), tmp_path / "copy")
    for directory in (tmp_path / "copy", checkpoints.DATA.parent / "formats" / "converted-model"):
        logits = load_transformer(directory).run(PROMPT_IDS)["logits"].value[-1, ::LOGIT_STRIDE]
        np.testing.assert_allclose(logits, REFERENCE["logits"]["every optional field"], atol=2e-5)


def test_a_saved_tokenizer_keeps_its_flags_or_is_refused(tmp_path):
    files = create_added_tokens(create_token("<m>", lstrip=True)) | GENERIC
    files["tokenizer.json"] |= checkpoints.PREFIX_SPACE["tokenizer.json"]
    write_tokenizer(tmp_path, files | {"config.json": {"vocab_size": TOKEN_COUNT + 1}})
    Tokenizer.load(tmp_path).save(tmp_path / "copy")
    assert Tokenizer.load(tmp_path / "copy").encode("a  <m>") == [221, 65, TOKEN_COUNT]
    write_tokenizer(tmp_path, files)
    with pytest.raises(InputError, match="padded vocabulary"):
        Tokenizer.load(tmp_path).save(tmp_path / "copy")


def mutate_json(document, generator):
    """A copy of `document` in which one randomly chosen value is replaced."""
    if not isinstance(document, dict | list) or not document or generator.random() < 0.15:
        return generator.choice([None, True, -1, 0, 10**30, 0.5, "", "\ud83d", STOP, [], {}, [[]]])
    copy = document.copy()
    key = generator.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    copy[key] = mutate_json(copy[key], generator)
    return copy


def test_mutated_json_files_load_or_are_refused(tmp_path):
    generator, outcomes = random.Random(0), set()
    shutil.copytree(checkpoints.SAVED_MODEL, tmp_path, dirs_exist_ok=True)
    write_json(tmp_path / "special_tokens_map.json", {"pad_token": create_token("[PAD]")})
    write_json(tmp_path / "added_tokens.json", {"<mask>": TOKEN_COUNT})
    paths = sorted(tmp_path.glob("*.json"))
    for _ in range(250):
        original = (path := generator.choice(paths)).read_bytes()
        write_json(path, mutate_json(json.loads(original), generator))
        try:
            model = LanguageModel.load(tmp_path)
            outcomes.add(len(model.predict(model.encode(checkpoints.PROMPT), 3)))
        except InputError:
            outcomes.add("refused")
        path.write_bytes(original)
    assert outcomes == {3, "refused"}
