"""Reading a GPT-2 checkpoint's tensors, from one file or shards, under this project's names."""

import re
from functools import partial
from pathlib import Path, PureWindowsPath

import numpy as np

from core.errors import InputError
from core.model.checkpoint_json import create_unsupported_error, read_json_object
from core.model.config import Weights
from core.model.tensor_files import WEIGHTS_FILE, damaged, map_tensors, read_notes, read_tensors
from core.ops.node import Array

SHARD_INDEX_FILE = f"{WEIGHTS_FILE}.index.json"

_OUTPUT_TENSOR = "lm_head.weight"
_BODY_TENSOR = re.compile(
    r"(?:transformer\.)?(?:h\.(\d+)\.)?"
    r"(wte|wpe|ln_[12f]|attn\.c_attn|attn\.c_proj|mlp\.c_fc|mlp\.c_proj)\.(weight|bias)"
)
_LINEAR_LAYER = re.compile(r"\.(attn|mlp)\.")
_WEIGHT_NAMES = {  # For a layer's weight, and for its bias. Three share one of GPT-2's tensors.
    "wte": ("token_table", ""),
    "wpe": ("position_table", ""),
    "ln_1": ("norm1_scale", "norm1_offset"),
    "attn.c_attn": ("w_q w_k w_v", "b_q b_k b_v"),
    "attn.c_proj": ("w_o", "b_o"),
    "ln_2": ("norm2_scale", "norm2_offset"),
    "mlp.c_fc": ("w_in", "b_in"),
    "mlp.c_proj": ("w_out", "b_out"),
    "ln_f": ("final_norm_scale", "final_norm_offset"),
}


def read_gpt2_weights(directory: Path, tied: bool, memory_map: bool) -> Weights:
    """The checkpoint's weights. `tied` is the config's `tie_word_embeddings`.

    As in transformers, a stored `lm_head` that differs from the embeddings overrides `tied`: the
    result then has an "output_table".
    """
    # A neuron's weights are a column, and are quickest to use when they lie together in memory.
    read = map_tensors if memory_map else partial(read_tensors, by_column=_LINEAR_LAYER.search)
    paths = _list_weight_files(directory)
    weights: Weights = {}
    for path in paths:
        for name, array in read(path, _BODY_TENSOR.fullmatch).items():
            renamed = _rename_tensor(name, array)
            if renamed.keys() & weights.keys():
                raise InputError(f"{directory} holds the tensor {name} twice.")
            weights |= renamed
    is_output = _OUTPUT_TENSOR.__eq__
    for path in paths:
        # Compared through a memory map, so that a copy of the embeddings is never kept.
        for table in map_tensors(path, is_output).values():
            if tied and "token_table" not in weights:
                weights["token_table"] = read(path, is_output)[_OUTPUT_TENSOR]
            elif not (tied and np.array_equal(table, weights["token_table"])):
                weights["output_table"] = read(path, is_output)[_OUTPUT_TENSOR]
    if not tied and "output_table" not in weights:
        raise InputError(f"{directory} has no {_OUTPUT_TENSOR}, but tie_word_embeddings is false.")
    return weights


def _list_weight_files(directory: Path) -> list[Path]:
    """The single weight file, or else the shards that the index names, each checked to be whole."""
    index_path = directory / SHARD_INDEX_FILE
    if (directory / WEIGHTS_FILE).is_file():
        return [directory / WEIGHTS_FILE]
    weight_map = read_json_object(index_path).get("weight_map")
    if not isinstance(weight_map, dict):
        raise damaged(index_path)
    paths = []
    for name in sorted(set(map(str, weight_map.values()))):
        # Windows syntax treats both kinds of slash, and a drive, as leading to another directory.
        if PureWindowsPath(name).name != name or not name.endswith(".safetensors"):
            raise create_unsupported_error(index_path, "shard name", name)
        if not (path := directory / name).is_file():
            raise InputError(f"{directory} lacks the shard {name:.60}. Copy or download it again.")
        read_notes(path)
        paths.append(path)
    return paths


def _rename_tensor(name: str, array: Array) -> Weights:
    [(block, layer, kind)] = _BODY_TENSOR.findall(name)
    names = _WEIGHT_NAMES[layer][kind == "bias"].split(" ")
    scope = f"blocks.{block}." if block else ""
    parts = np.array_split(np.atleast_1d(array), len(names), axis=-1)
    return {scope + ours: part for ours, part in zip(names, parts, strict=True)}
