"""Tiny model directories in transformers' format, shared with tools/checkpoint_reference.py.

After a change to a case, run that tool to store transformers' results for it.
"""

import hashlib
import json
from pathlib import Path

import numpy as np

DATA = Path(__file__).parent / "data" / "checkpoints"
REFERENCE = DATA / "reference.json"
SAVED_MODEL = DATA / "save-pretrained"

STOP = "<|endoftext|>"  # Has id 0.
TOKEN_COUNT = 280
SIZES = {"vocab_size": 320, "n_positions": 32, "n_embd": 8, "n_layer": 2, "n_head": 2}
LOGIT_STRIDE = 9
PROMPT = "the cat  <mask> sat"
PROMPT_IDS = [5, 270, 33, 279, 0, 101]
TEXTS = [
    "the cat sat",
    " the café's\nhat ",
    f"the{STOP}cat {STOP} sat",
    "a  <m> \tcat<m>s<m>_ é<m>.<m>",
    "cat cats concat (cat) cat9",
    "<m><m>> x<m> <s>the</s> [PAD]",
]
BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
FLAGS = ("single_word", "lstrip", "rstrip", "normalized", "special")


def create_token(content, **flags):
    return {"content": content, **dict.fromkeys(FLAGS, False), **flags}


def create_added_tokens(*tokens):
    """Files in which tokenizer.json lists STOP and then `tokens`, with the next free ids."""
    listed = [{"id": TOKEN_COUNT + index, **token} for index, token in enumerate(tokens)]
    stop = {"id": 0, **create_token(STOP, special=True)}
    return {"tokenizer.json": {"added_tokens": [stop, *listed]}}


def create_template(*names):
    """A TemplateProcessing post-processor. Each name is "A" for the text, or STOP."""
    items = [
        {"Sequence" if name == "A" else "SpecialToken": {"id": name, "type_id": 0}}
        for name in names
    ]
    special_tokens = {STOP: {"id": STOP, "ids": [0], "tokens": [STOP]}}
    pair = [{"Sequence": {"id": name, "type_id": 0}} for name in "AB"]
    return {
        "type": "TemplateProcessing",
        "single": items,
        "pair": pair,
        "special_tokens": special_tokens,
    }


def create_settings(**settings):
    return {"tokenizer_config.json": settings}


def create_components(**components):
    return {"tokenizer.json": components}


TWO_FILES = {"tokenizer.json": None}
GENERIC = create_settings(tokenizer_class="PreTrainedTokenizerFast")
PREFIX_SPACE = create_components(pre_tokenizer=BYTE_LEVEL | {"add_prefix_space": True})
ROBERTA = BYTE_LEVEL | {"type": "RobertaProcessing", "cls": [STOP, 0], "sep": ["!", 1]}

TOKENIZER_CASES = {
    "plain": {},
    "two files": TWO_FILES,
    "add_bos_token": TWO_FILES | create_settings(add_bos_token=True),
    "add_bos_token with a new token": TWO_FILES
    | create_settings(add_bos_token=True, add_eos_token=True, bos_token="<s>", eos_token="</s>"),
    "add_bos_token without a token": TWO_FILES
    | create_settings(add_bos_token=True, bos_token=None),
    "add_bos_token beside tokenizer.json": create_settings(add_bos_token=True),
    "add_prefix_space": create_settings(add_prefix_space=True),
    "add_prefix_space, two files": TWO_FILES | create_settings(add_prefix_space=True),
    "add_prefix_space only in tokenizer.json": PREFIX_SPACE,
    "add_prefix_space, generic class": PREFIX_SPACE | GENERIC,
    "generic class in config.json": PREFIX_SPACE
    | {"config.json": {"tokenizer_class": "TokenizersBackend"}},
    "template before": create_components(post_processor=create_template(STOP, "A")),
    "template around": GENERIC
    | create_components(post_processor=create_template(STOP, "A", STOP, STOP)),
    "sequences": GENERIC
    | create_components(
        normalizer={"type": "Sequence", "normalizers": []},
        pre_tokenizer={"type": "Sequence", "pretokenizers": [BYTE_LEVEL]},
        post_processor={"type": "Sequence", "processors": [BYTE_LEVEL, create_template(STOP, "A")]},
    ),
    "RobertaProcessing": create_components(post_processor=ROBERTA),
    "BertProcessing": create_components(
        post_processor={"type": "BertProcessing", "cls": [STOP, 0], "sep": ["!", 1]}
    ),
    "truncation and padding": create_components(
        truncation={"direction": "Right", "max_length": 2, "strategy": "LongestFirst", "stride": 0},
        padding={
            "strategy": {"Fixed": 64},
            "direction": "Right",
            "pad_to_multiple_of": None,
            "pad_id": 0,
            "pad_type_id": 0,
            "pad_token": STOP,
        },
    ),
    "lstrip": create_added_tokens(create_token("<m>", lstrip=True)),
    "rstrip": create_added_tokens(create_token("<m>", rstrip=True)),
    "single_word": create_added_tokens(create_token("<m>", single_word=True)),
    "a rejected match hides an overlapping one": create_added_tokens(
        create_token("<m>", single_word=True), create_token("m>s")
    ),
    "rstrip overlaps a token": create_added_tokens(
        create_token(" \t"), create_token("a", rstrip=True) | {"id": 65}
    ),
    "longest match": create_added_tokens(create_token("<m>"), create_token("<m>>")),
    "normalized is matched second": create_added_tokens(
        create_token("x<m>", normalized=True), create_token("<m>")
    ),
    "token with a space": create_added_tokens(create_token("the café")),
    "stop token not added": GENERIC | create_components(added_tokens=[]),
    "added_tokens_decoder replaces tokenizer.json": create_added_tokens(create_token("<s>"))
    | create_settings(added_tokens_decoder={"280": create_token("<m>", lstrip=True)}),
    "added_tokens.json": TWO_FILES | {"added_tokens.json": {"[PAD]": 281, "<m>": 280}},
    "special_tokens_map.json": {
        "special_tokens_map.json": {
            "pad_token": "[PAD]",
            "mask_token": create_token("<m>", rstrip=True),
            "additional_special_tokens": ["<s>"],
        }
    },
    "one content with two sets of flags": create_settings(
        added_tokens_decoder={},
        eos_token={"__type": "AddedToken", **create_token(STOP, single_word=True)},
    ),
    "a typed entry does not make added_tokens.json special": {
        "added_tokens.json": {"<m>": 280, "<m>>": 281}
    }
    | create_settings(eos_token={"__type": "AddedToken", "content": "<m>"}),
    "custom named token": create_added_tokens(create_token("<m>"))
    | create_settings(image_token="<m>", extra_special_tokens={"video_token": "<m>"}),
    "special tokens in tokenizer_config.json": create_settings(
        pad_token="[PAD]",
        mask_token="<m>",
        extra_special_tokens={},
        eos_token={"__type": "AddedToken", **create_token(STOP, lstrip=True)},
        additional_special_tokens=["</s>", "<s>"],
    ),
}

MODEL_CASES = {
    "plain": {},
    "no prefix": {"prefix": ""},
    "float16": {"dtype": "F16"},
    "bfloat16": {"dtype": "BF16"},
    "float64": {"dtype": "F64"},
    "sharded": {"shard_count": 3},
    "sharded with lm_head": {"shard_count": 5, "lm_head": "different", "dtype": "BF16"},
    "tied, lm_head differs": {"lm_head": "different"},
    "tied, lm_head equal": {"lm_head": "equal"},
    "tied, only lm_head": {"lm_head": "only"},
    "untied": {"lm_head": "different", "tie_word_embeddings": False},
    "n_inner 12": {"n_inner": 12},
    "n_inner 32": {"n_inner": 32},
    "n_inner null": {"n_inner": None},
    "layer_norm_epsilon": {"layer_norm_epsilon": 0.01},
    "scale_attn_weights": {"scale_attn_weights": False},
    "scale_attn_by_inverse_layer_idx": {"scale_attn_by_inverse_layer_idx": True},
    "every optional field": {
        "n_inner": 3,
        "layer_norm_epsilon": 0.1,
        "scale_attn_weights": False,
        "scale_attn_by_inverse_layer_idx": True,
    },
    "aliases": {"num_attention_heads": 4},
    "no effect": {
        "reorder_and_upcast_attn": True,
        "attn_pdrop": 0.9,
        "use_cache": False,
        "n_ctx": 2,
        "architectures": ["GPT2DoubleHeadsModel"],
    },
} | {
    name: {"activation_function": name}
    for name in ("gelu_pytorch_tanh", "gelu_python_tanh", "gelu_fast", "gelu_accurate", "relu")
}


def write_json(path, document):
    path.write_text(json.dumps(document))


def write_tokenizer(directory, files):
    """The base tokenizer and config.json, with the top-level keys in `files` replaced.

    A tokenizer.json of None stands for vocab.json and merges.txt.
    """
    base = json.loads((DATA / "tokenizer.json").read_bytes())
    defaults = {"tokenizer.json": base, "config.json": {"model_type": "gpt2"} | SIZES}
    for name, document in ({name: {} for name in defaults} | files).items():
        if document is None:
            write_json(directory / "vocab.json", base["model"]["vocab"])
            lines = ["#version: 0.2", *map(" ".join, base["model"]["merges"])]
            (directory / "merges.txt").write_text("\n".join(lines), "utf-8")
        else:
            write_json(directory / name, defaults.get(name, {}) | document)


def generate_tensor(name, shape):
    """Values in (-1, 1), from a hash, so that they do not depend on numpy's version."""
    digest = hashlib.shake_256(name.encode()).digest(2 * int(np.prod(shape)))
    return (np.frombuffer(digest, "<i2") / 2**15).reshape(shape)


def write_safetensors(path, tensors, dtype):
    """Written directly, because the numpy binding of safetensors has no bfloat16."""
    header, body = {}, b""
    for name, tensor in tensors.items():
        if dtype == "BF16":
            content = (tensor.astype("<f4").view("<u4") >> 16).astype("<u2").tobytes()
        else:
            content = tensor.astype({"F16": "<f2", "F32": "<f4", "F64": "<f8"}[dtype]).tobytes()
        offsets = [len(body), len(body) + len(content)]
        header[name] = {"dtype": dtype, "shape": tensor.shape, "data_offsets": offsets}
        body += content
    encoded = json.dumps(header).encode()
    encoded += b" " * (-len(encoded) % 8)
    path.write_bytes(len(encoded).to_bytes(8, "little") + encoded + body)


def write_model(
    directory, prefix="transformer.", dtype="F32", shard_count=1, lm_head=None, **settings
):
    """A model with a padded vocabulary. `settings` go into its config.json."""
    write_tokenizer(directory, {"config.json": settings})
    width, inner = SIZES["n_embd"], settings.get("n_inner") or 4 * SIZES["n_embd"]
    block = {"ln_1": (width,), "attn.c_attn": (width, 3 * width), "attn.c_proj": (width, width)}
    block |= {"ln_2": (width,), "mlp.c_fc": (width, inner), "mlp.c_proj": (inner, width)}
    layers = {f"h.{n}.{name}": block[name] for n in range(SIZES["n_layer"]) for name in block}
    table_shape = (SIZES["vocab_size"], width)
    shapes = {"wte.weight": table_shape, "wpe.weight": (SIZES["n_positions"], width)}
    for name, shape in (layers | {"ln_f": (width,)}).items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[-1:]}
    tensors = {prefix + name: generate_tensor(name, shape) for name, shape in shapes.items()}
    if lm_head:
        seed = "wte.weight" if lm_head == "equal" else "lm_head.weight"
        tensors["lm_head.weight"] = generate_tensor(seed, table_shape)
    if lm_head == "only":
        del tensors[f"{prefix}wte.weight"]
    if shard_count == 1:
        write_safetensors(directory / "model.safetensors", tensors, dtype)
        return
    weight_map = {name: f"shard-{n % shard_count}.safetensors" for n, name in enumerate(tensors)}
    for shard in set(weight_map.values()):
        members = {name: tensors[name] for name in tensors if weight_map[name] == shard}
        write_safetensors(directory / shard, members, dtype)
    index = {"metadata": {}, "weight_map": weight_map}
    write_json(directory / "model.safetensors.index.json", index)


CONTENTS = ["<m>", "<m>>", "m><", "<s>", "at", "cat s", " x", "  ", "\n", "é", "寿", "[PAD]", STOP]
FRAGMENTS = [*CONTENTS, *" \t\x1c\x85\xa0\u2003\u200d\u0301_9²Ⅷ.<>'", "the", " ", " ", "c", "'s"]


def generate_text(generator):
    return "".join(generator.choices(FRAGMENTS, k=generator.randint(1, 9)))


def generate_added_tokens(generator, contents):
    """Tokens for `contents` with random flags, and the ids that tokenizers would assign."""
    vocabulary = json.loads((DATA / "tokenizer.json").read_bytes())["model"]["vocab"]
    return [
        {"id": vocabulary.setdefault(content, len(vocabulary)), "content": content}
        | {flag: generator.random() < 0.3 for flag in FLAGS}
        for content in contents
    ]


def generate_tokenizer_files(generator):
    """A random `files` argument for `write_tokenizer`, in which the files may disagree."""
    contents = generator.sample(CONTENTS, 4)

    def choose_subset(options):
        return {key: value for key, value in options.items() if generator.random() < 0.4}

    def generate_tokens():
        return generate_added_tokens(generator, contents[: generator.randint(0, 4)])

    def generate_special_tokens(**type_field):
        def choose_token():
            [token] = generate_added_tokens(generator, [generator.choice(CONTENTS)])
            del token["id"], token["special"]
            return generator.choice([token["content"], token | type_field])

        names = generator.sample(["bos", "eos", "unk", "pad", "mask", "sep", "cls", "image"], 3)
        options = {f"{name}_token": choose_token() for name in names}
        options["additional_special_tokens"] = generator.sample(CONTENTS, 2)
        options["extra_special_tokens"] = generator.choice(
            [[], {}, generator.sample(CONTENTS, 2), {"video_token": generator.choice(CONTENTS)}]
        )
        return choose_subset(options)

    settings = {flag: generator.random() < 0.7 for flag in ("add_bos_token", "add_eos_token")}
    settings |= {
        "add_prefix_space": True,
        "tokenizer_class": generator.choice(["GPT2Tokenizer", "PreTrainedTokenizerFast"]),
        "added_tokens_decoder": {str(token.pop("id")): token for token in generate_tokens()},
    }
    components = PREFIX_SPACE["tokenizer.json"] | {
        "post_processor": generator.choice([BYTE_LEVEL, ROBERTA, create_template(STOP, "A")]),
        "added_tokens": generate_tokens(),
    }
    optional_files = {
        "special_tokens_map.json": generate_special_tokens(),
        "added_tokens.json": {token["content"]: token["id"] for token in generate_tokens()},
    }
    return choose_subset(optional_files) | {
        "tokenizer.json": generator.choice([None, components, choose_subset(components)]),
        "tokenizer_config.json": choose_subset(settings)
        | generate_special_tokens(__type="AddedToken"),
    }
