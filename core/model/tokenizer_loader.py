"""Combining the tokenizer files of a model directory as transformers' `AutoTokenizer` does.

It has two classes for this kind of tokenizer. The generic one takes tokenizer.json as it stands.
`GPT2Tokenizer` takes only the vocabulary, the merges and the post-processor from it, and the rest
from tokenizer_config.json. Padding, truncation and chat templates do not apply to a plain prompt.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.model.added_tokens import AddedToken, parse_added_token
from core.model.bpe_files import (
    STOP,
    TOKENIZER_FILE,
    Tables,
    check_tables,
    read_tokenizer_json,
    read_vocab_and_merges,
)
from core.model.checkpoint_json import (
    JsonObject,
    check_settings,
    create_unsupported_error,
    read_json_object,
)
from core.model.gpt2_config import CONFIG_FILE, read_gpt2_settings
from core.model.tensor_files import read_model_notes

_TOKENIZER_CONFIG_FILE = "tokenizer_config.json"
_GPT2_CLASSES = ["GPT2Tokenizer", "GPT2TokenizerFast"]
_GENERIC_CLASSES = ["PreTrainedTokenizerFast", "TokenizersBackend"]
_SUPPORTED_CLASSES = {"tokenizer_class": [None, *_GPT2_CLASSES, *_GENERIC_CLASSES]}
_SUPPORTED: dict[str, list[Any]] = {
    "add_prefix_space": [False, True],
    "auto_map": [None],
    "clean_up_tokenization_spaces_for_bpe_even_though_it_will_corrupt_output": [None, False],
    "fast_tokenizer_files": [None],
    "fix_mistral_regex": [None, False],
    "split_special_tokens": [None, False],
    "init_inputs": [[]],
    "gguf_file": [None],
    "merges": [None],
    "post_processor": [None],
    "vocab": [None],
}
# A special token that is not in the vocabulary gets the next free id, in this order.
_NAMED_TOKENS = [f"{name}_token" for name in ("bos", "eos", "unk", "sep", "pad", "cls", "mask")]
_GPT2_TOKENS = dict.fromkeys(_NAMED_TOKENS[:3], STOP)
# More padding than this is taken for the tokenizer of another model.
_MAX_IDS_PER_TOKEN = 2


def read_tables(directory: Path) -> Tables:
    """Read and check the tokenizer in a model's directory."""
    model_settings = {} if read_model_notes(directory) else read_gpt2_settings(directory)
    try:
        return _combine_files(directory, model_settings)
    except (OSError, ValueError) as error:
        raise InputError(f"The tokenizer in {directory} cannot be used: {error}.") from error
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"The tokenizer in {directory} is not laid out like GPT-2's.") from error


def _combine_files(directory: Path, model_settings: JsonObject) -> Tables:
    has_tokenizer_json = (directory / TOKENIZER_FILE).is_file()
    tables = (read_tokenizer_json if has_tokenizer_json else read_vocab_and_merges)(directory)
    settings = _read_settings(directory)
    class_name = settings.get("tokenizer_class") or model_settings.get("tokenizer_class")
    check_settings(directory / CONFIG_FILE, {"tokenizer_class": class_name}, _SUPPORTED_CLASSES)
    if class_name in _GENERIC_CLASSES and not has_tokenizer_json:
        raise ValueError(f"its tokenizer_class {class_name} needs {TOKENIZER_FILE}")
    declared_tokens = _read_declared_tokens(directory, settings, tables.added_tokens)
    if class_name in _GPT2_CLASSES or (
        not class_name and (model_settings or not has_tokenizer_json)
    ):
        settings = _GPT2_TOKENS | settings
        add_prefix_space = settings.get("add_prefix_space", False)
        tables = tables._replace(added_tokens=[], add_prefix_space=add_prefix_space)
    added = _assign_ids(tables.ids, [*tables.added_tokens, *declared_tokens], settings)
    tables = tables._replace(added_tokens=list(added.values()))
    if not has_tokenizer_json:  # Otherwise its post-processor decides, whatever these flags say.
        bos_ids, eos_ids = (
            _get_token_ids(added, settings, key) if settings.get(f"add_{key}") else []
            for key in ("bos_token", "eos_token")
        )
        tables = tables._replace(prefix_ids=bos_ids, suffix_ids=eos_ids)
    check_tables(tables, merges_may_be_truncated=not has_tokenizer_json)
    size = model_settings.get("vocab_size", tables.token_count)
    if not len(tables.ids) <= size <= _MAX_IDS_PER_TOKEN * tables.token_count:
        raise ValueError(
            f"it has {len(tables.ids):,} tokens and the vocab_size in {CONFIG_FILE} is {size:,}, "
            "so they belong to different models"
        )
    stop_ids = _get_token_ids(added, settings, "eos_token")
    stop_id = _choose_stop_id(tables, stop_ids, model_settings.get("eos_token_id"), size)
    return tables._replace(size=size, stop_id=stop_id)


def _read_settings(directory: Path) -> JsonObject:
    """tokenizer_config.json, under special_tokens_map.json unless `added_tokens_decoder` is set."""
    path = directory / _TOKENIZER_CONFIG_FILE
    settings = read_json_object(path)
    check_settings(path, settings, _SUPPORTED_CLASSES | _SUPPORTED)
    if "additional_special_tokens" in settings and not settings.get("extra_special_tokens"):
        settings["extra_special_tokens"] = settings.pop("additional_special_tokens")
    _expand_named_extras(settings)
    if "added_tokens_decoder" in settings:
        return settings
    path = directory / "special_tokens_map.json"
    for key, value in read_json_object(path).items():
        # transformers would take any other setting from this file too.
        if isinstance(value, bool) or not key.endswith(("_token", "_special_tokens")):
            raise create_unsupported_error(path, key, value)
        if key == "extra_special_tokens" and isinstance(value, list):
            value = [*(settings.get(key) or []), *value]
        elif key != "extra_special_tokens" and isinstance(value, dict):
            value = value | {"special": True}
        settings[key] = value
    _expand_named_extras(settings)
    return settings


def _expand_named_extras(settings: JsonObject) -> None:
    """`extra_special_tokens` is a list, or else an object of further named tokens."""
    if isinstance(settings.get("extra_special_tokens"), dict):
        named_tokens = settings.get("model_specific_special_tokens") or {}
        named_tokens |= settings.pop("extra_special_tokens")
        settings["model_specific_special_tokens"] = named_tokens


def _read_declared_tokens(
    directory: Path, settings: JsonObject, file_tokens: list[AddedToken]
) -> list[AddedToken]:
    """The added tokens that the files give an id, in order of id."""
    if "added_tokens_decoder" in settings:
        entries = settings["added_tokens_decoder"].items()
        return sorted(parse_added_token(int(token_id), entry) for token_id, entry in entries)
    special_keys = [*_NAMED_TOKENS, "extra_special_tokens"]
    specials = {
        _get_content(entry)
        for entry in _list_token_entries(settings, special_keys)
        if isinstance(entry, str) or "__type" not in entry  # transformers parses these later.
    }
    tokens = {
        token_id: parse_added_token(token_id, {"content": content, "special": content in specials})
        for content, token_id in read_json_object(directory / "added_tokens.json").items()
    }
    return sorted((tokens | {token.id: token for token in file_tokens}).values())


def _assign_ids(
    vocabulary: dict[str, int], declared_tokens: list[AddedToken], settings: JsonObject
) -> dict[str, AddedToken]:
    """Every added token by its content: the declared ones, then the other special tokens."""
    tokens: dict[str, AddedToken] = {}
    new_ids: dict[str, int] = {}

    def assign_id(content: str) -> int:
        if content in vocabulary:
            return vocabulary[content]
        return new_ids.setdefault(content, len(vocabulary) + len(new_ids))

    for token in declared_tokens:
        if token.id != (expected_id := assign_id(token.content)):
            raise ValueError(
                f"the added token {token.content!r:.40} has id {token.id}, not {expected_id}"
            )
        tokens[token.content] = token
    declared_contents = set(tokens)
    has_extras = "extra_special_tokens" in settings
    extras_key = "extra_special_tokens" if has_extras else "additional_special_tokens"
    entries = _list_token_entries(settings, [*_NAMED_TOKENS, extras_key])
    # Of several entries with the same content, the last distinct one supplies the flags.
    for entry in {repr(entry): entry for entry in entries}.values():
        if (content := _get_content(entry)) not in declared_contents:
            fields = entry if isinstance(entry, dict) else {"content": entry, "special": True}
            tokens[content] = parse_added_token(assign_id(content), fields)
    # The id of any other named token would depend on the order of keys across the files.
    custom_keys = {key for key in settings if key.endswith("_token")}.difference(_NAMED_TOKENS)
    for key in sorted({"model_specific_special_tokens", *custom_keys}):
        if not declared_contents.issuperset(
            map(_get_content, _list_token_entries(settings, [key]))
        ):
            raise ValueError(f"its {key:.40} is not among its added tokens")
    return tokens


def _list_token_entries(settings: JsonObject, keys: list[str]) -> Iterator[str | JsonObject]:
    """The tokens under `keys`. Each key holds one token, or a list or an object of tokens."""
    for key in keys:
        value = settings.get(key)
        if key.endswith("_token"):
            entries = [value]
        else:
            entries = list(value.values()) if isinstance(value, dict) else value or []
        yield from (
            entry for entry in entries if isinstance(entry, str | dict) and _get_content(entry)
        )


def _get_content(entry: str | JsonObject) -> str:
    return entry if isinstance(entry, str) else entry["content"]


def _get_token_ids(added: dict[str, AddedToken], settings: JsonObject, key: str) -> list[int]:
    return [added[_get_content(entry)].id for entry in _list_token_entries(settings, [key])]


def _choose_stop_id(tables: Tables, eos_ids: list[int], eos_token_id: object, size: int) -> int:
    """The first of `eos_token`, the model's `eos_token_id` and STOP that the model can produce."""
    model_ids = eos_token_id if isinstance(eos_token_id, list) else [eos_token_id]
    default_ids = [token.id for token in tables.added_tokens if token.content == STOP]
    for token_id in (*eos_ids, *model_ids, *default_ids, tables.ids.get(STOP)):
        if type(token_id) is int and 0 <= token_id < min(size, tables.token_count):
            return token_id
    raise ValueError(f"its vocabulary has no eos_token, no eos_token_id and no {STOP}")
