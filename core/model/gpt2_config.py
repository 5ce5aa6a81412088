"""Translating transformers' `GPT2Config`, as stored in config.json, into a `Config`.

A key that this module does not name has no effect on the logits at inference: the dropout rates,
`summary_*`, `initializer_range`, `use_cache`, `reorder_and_upcast_attn` and `dtype`, since all
arithmetic here is float32.
"""

from pathlib import Path

from core.errors import InputError
from core.model.checkpoint_json import JsonObject, check_settings, read_json_object
from core.model.config import Config

CONFIG_FILE = "config.json"
_ADAPTER_FILE = "adapter_config.json"

_TANH_GELUS = ("gelu_new", "gelu_pytorch_tanh", "gelu_python_tanh", "gelu_fast", "gelu_accurate")
_ACTIVATIONS = dict.fromkeys(_TANH_GELUS, "gelu") | {"relu": "relu"}
_SUPPORTED: dict[str, list[object]] = {
    "model_type": ["gpt2"],
    "activation_function": [*_ACTIVATIONS],
    "add_cross_attention": [False],
    "is_causal": [True],
    "scale_attn_weights": [False, True],
    "scale_attn_by_inverse_layer_idx": [False, True],
    "tie_word_embeddings": [False, True],
    "attention_chunk_size": [None],
    "auto_map": [None, {}],
    "configuration_files": [None],
    "per_layer_config": [None, {}],
    "pruned_heads": [None, {}],
    "quantization_config": [None],
    "sliding_window": [None],
    "transformers_weights": [None],
}
_DEFAULT_SIZES = {
    "vocab_size": 50257,
    "n_positions": 1024,
    "n_embd": 768,
    "n_layer": 12,
    "n_head": 12,
}
_ALIASES = {  # An alias takes precedence over the key that it stands for.
    "hidden_size": "n_embd",
    "max_position_embeddings": "n_positions",
    "num_attention_heads": "n_head",
    "num_hidden_layers": "n_layer",
}


def read_gpt2_settings(directory: Path) -> JsonObject:
    """The checked contents of config.json, with defaults and aliases resolved. Empty without it."""
    path = directory / CONFIG_FILE
    if (directory / _ADAPTER_FILE).exists():
        raise InputError(f"{directory} has an {_ADAPTER_FILE}. Merge the adapter into its model.")
    if not path.is_file():
        return {}
    settings = {"model_type": None} | _DEFAULT_SIZES | read_json_object(path)
    check_settings(path, settings, _SUPPORTED)
    for key in (*_DEFAULT_SIZES, *_ALIASES):
        if type(settings.get(key, 0)) is not int:
            raise InputError(f"{path} is not supported: its {key} is not a whole number.")
    return settings | {key: settings[alias] for alias, key in _ALIASES.items() if alias in settings}


def create_gpt2_config(settings: JsonObject, directory: Path) -> Config:
    """The `Config` for the result of `read_gpt2_settings(directory)`."""
    if not settings:
        raise InputError(f"{directory} has no {CONFIG_FILE} to say what kind of model it holds.")
    try:
        return Config(
            vocabulary=settings["vocab_size"],
            context=settings["n_positions"],
            width=settings["n_embd"],
            blocks=settings["n_layer"],
            heads=settings["n_head"],
            bend=_ACTIVATIONS[settings.get("activation_function", "gelu_new")],
            tied=settings.get("tie_word_embeddings", True),
            intermediate_size=settings.get("n_inner"),
            layer_norm_epsilon=settings.get("layer_norm_epsilon", Config.layer_norm_epsilon),
            scale_scores=settings.get("scale_attn_weights", True),
            scale_scores_by_depth=settings.get("scale_attn_by_inverse_layer_idx", False),
        )
    except InputError as error:
        raise InputError(f"{directory / CONFIG_FILE} is not supported. {error}") from error
