"""A model's folder: our own weights with their config inside, or GPT-2's beside a config.json."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.model.config import Config, Weights, weight_shapes
from core.model.gpt2_config import create_gpt2_config, read_gpt2_settings
from core.model.gpt2_weights import SHARD_INDEX_FILE, read_gpt2_weights
from core.model.tensor_files import WEIGHTS_FILE as WEIGHTS_FILE
from core.model.tensor_files import (
    damaged,
    read_model_notes,
    read_notes,
    read_tensors,
    write_tensors,
)
from core.model.transformer import Transformer
from core.ops.node import Index

# Stored only where they differ from the default, so that other models' files do not change.
_OPTIONAL_FIELDS = (
    "intermediate_size",
    "layer_norm_epsilon",
    "scale_scores",
    "scale_scores_by_depth",
)


def save_transformer(model: Transformer, folder: Path) -> None:
    path = folder / WEIGHTS_FILE
    if (folder / SHARD_INDEX_FILE).exists() or (path.is_file() and read_notes(path) is None):
        raise InputError(f"{folder} already holds a model from elsewhere. Choose another folder.")
    fields = {
        name: value
        for name, value in asdict(model.config).items()
        if name not in _OPTIONAL_FIELDS or value != getattr(Config, name)
    }
    write_tensors(path, model.weights, {"config": fields})


def load_transformer(folder: Path, briefly: bool = False) -> Transformer:
    """With `briefly`, GPT-2 stays in its file: quicker for one pass, and slower for many."""
    path = folder / WEIGHTS_FILE
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Choose the one that holds {WEIGHTS_FILE}.")
    if notes := read_model_notes(folder):
        config = _our_config(notes, path)
        return Transformer(config, fitted(read_tensors(path), weight_shapes(config), path))
    settings = read_gpt2_settings(folder)  # First, so that another architecture is named as such.
    if not path.is_file() and not (folder / SHARD_INDEX_FILE).is_file():
        raise InputError(
            f"{folder} has no {WEIGHTS_FILE}. Weights in other formats, such as "
            "pytorch_model.bin, are never opened, because they can run code."
        )
    config = create_gpt2_config(settings, folder)
    weights = read_gpt2_weights(folder, config.tied, memory_map=briefly)
    config = replace(config, tied="output_table" not in weights)
    return Transformer(config, fitted(weights, weight_shapes(config), folder))


def fitted(weights: Weights, shapes: dict[str, Index], path: Path) -> Weights:
    """The weights in the order of `shapes`, if they are exactly the ones that it lists."""
    found = {name: array.shape for name, array in weights.items()}
    if mismatches := found.items() ^ shapes.items():
        name, _ = min(mismatches)
        raise InputError(
            f"{path} does not fit its model's config: the shape of {name} is "
            f"{found.get(name, 'absent')}, and the config expects {shapes.get(name, 'none')}."
        )
    return {name: weights[name] for name in shapes}


def _our_config(notes: dict[str, Any], path: Path) -> Config:
    try:
        return Config(**notes["config"])
    except (KeyError, TypeError) as error:
        raise damaged(path) from error
