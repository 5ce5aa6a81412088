"""A tokenizer's tables, and the files that GPT-2 and its relatives keep them in.

The files spell each byte as one printable character, so a space appears as `Ġ`. Pieces stay in
that spelling in memory too, which saves converting 50,000 of them at every start.
"""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from core.errors import InputError
from core.files import write_whole
from core.model.added_tokens import AddedToken, parse_added_token
from core.model.checkpoint_json import (
    JsonObject,
    check_settings,
    create_unsupported_error,
    read_json_object,
)

STOP = "<|endoftext|>"
TOKENIZER_FILE = "tokenizer.json"

_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_UNPRINTABLE = sorted(set(range(256)).difference(_PRINTABLE))
_LETTER_OF_BYTE = {byte: chr(byte) for byte in _PRINTABLE} | {
    byte: chr(256 + index) for index, byte in enumerate(_UNPRINTABLE)
}
_BYTE_OF_LETTER = {letter: byte for byte, letter in _LETTER_OF_BYTE.items()}
ALPHABET = list(_BYTE_OF_LETTER)
_BYTE_PIECE = re.compile(f"[{re.escape(''.join(ALPHABET))}]+")

# `unk_token`, `fuse_unk` and `byte_fallback` never apply, since every byte is in the vocabulary.
_SUPPORTED_MODEL: dict[str, list[object]] = {
    "type": ["BPE"],
    "dropout": [None, 0],
    "continuing_subword_prefix": [None, ""],
    "end_of_word_suffix": [None, ""],
    "ignore_merges": [None, False],
}


class Tables(NamedTuple):
    """All that a tokenizer knows."""

    ids: dict[str, int]  # Each piece's id. Added tokens that are not listed here have later ids.
    merges: list[str]  # "left right", in the order they were learned.
    added_tokens: list[AddedToken]
    add_prefix_space: bool = False  # Text at the start, or after an added token, gets a space.
    prefix_ids: Sequence[int] = ()  # Put before every prompt.
    suffix_ids: Sequence[int] = ()  # Put after every prompt.
    size: int | None = None  # The model's vocabulary size. By default, `token_count`.
    stop_id: int | None = None  # By default, that of STOP.

    @property
    def token_count(self) -> int:
        return max([len(self.ids), *(token.id + 1 for token in self.added_tokens)])


def spell(text: str) -> str:
    """The text's UTF-8 bytes, one letter of the alphabet each."""
    return text.encode(errors="surrogatepass").decode("latin-1").translate(_LETTER_OF_BYTE)


def unspell(piece: str) -> bytes:
    """The bytes that a piece spells."""
    return bytes(_BYTE_OF_LETTER[letter] for letter in piece)


def list_pieces(tables: Tables) -> list[str]:
    """Each token's bytes, spelled, in order of id."""
    pieces = sorted(tables.ids, key=tables.ids.__getitem__)
    pieces += [""] * (tables.token_count - len(pieces))
    for token in tables.added_tokens:
        if not _BYTE_PIECE.fullmatch(pieces[token.id]):  # An added token is stored as plain text.
            pieces[token.id] = spell(token.content)
    return pieces


def read_tokenizer_json(directory: Path) -> Tables:
    """The tables in tokenizer.json. A component that would change ids or text is refused."""
    path = directory / TOKENIZER_FILE
    document = read_json_object(path)
    model = document["model"]
    check_settings(path, model, _SUPPORTED_MODEL, "model.")
    _get_component(path, document, "normalizer", [])
    _get_component(path, document, "decoder", ["ByteLevel"])
    pre_tokenizer = _get_component(path, document, "pre_tokenizer", ["ByteLevel"])
    if not pre_tokenizer:
        raise create_unsupported_error(path, "pre_tokenizer", None)
    supported = {"use_regex": [True], "add_prefix_space": [False, True]}
    check_settings(path, pre_tokenizer, supported, "pre_tokenizer.")
    return Tables(
        model["vocab"],
        [merge if isinstance(merge, str) else " ".join(merge) for merge in model["merges"]],
        [parse_added_token(entry["id"], entry) for entry in document.get("added_tokens", [])],
        pre_tokenizer.get("add_prefix_space", False),
        *_read_template(path, document),
    )


def read_vocab_and_merges(directory: Path) -> Tables:
    """The tables in vocab.json and merges.txt."""
    vocab_path, merges_path = directory / "vocab.json", directory / "merges.txt"
    if not (vocab_path.is_file() and merges_path.is_file()):
        raise ValueError(f"it needs {TOKENIZER_FILE}, or both vocab.json and merges.txt")
    lines = merges_path.read_text(encoding="utf-8-sig", errors="replace").strip().splitlines()
    merges = lines[1:] if lines and lines[0].startswith("#version") else lines
    return Tables(read_json_object(vocab_path), merges, [])


def write_tables(tables: Tables, folder: Path) -> None:
    """Write a tokenizer.json, which other tools can read as well."""
    pieces = list_pieces(tables)
    is_resized = tables.size not in (None, len(pieces))
    has_other_stop = tables.stop_id is not None and pieces[tables.stop_id] != STOP
    if is_resized or has_other_stop or tables.prefix_ids or tables.suffix_ids:
        raise InputError(
            "A tokenizer with a padded vocabulary, a post-processor or another eos_token than "
            f"{STOP} cannot be saved. Copy its files instead."
        )
    byte_level = {
        "type": "ByteLevel",
        "add_prefix_space": tables.add_prefix_space,
        "trim_offsets": True,
    }
    document = {
        "version": "1.0",
        "added_tokens": [token._asdict() for token in tables.added_tokens],
        "pre_tokenizer": byte_level,
        "decoder": byte_level,
        "model": {"type": "BPE", "vocab": tables.ids, "merges": tables.merges},
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
        write_whole(folder / TOKENIZER_FILE, json.dumps(document).encode())
    except OSError as error:
        raise InputError(f"The tokenizer cannot be saved in {folder}: {error.strerror}.") from error


def check_tables(tables: Tables, merges_may_be_truncated: bool) -> None:
    """Make sure that every text can be encoded, and every id decoded."""
    ids, merges = tables.ids, tables.merges
    if not all(letter in ids for letter in ALPHABET):
        raise ValueError("it lacks some of the 256 bytes, so it is not GPT-2's kind")
    if set(map(type, ids.values())) != {int} or sorted(ids.values()) != list(range(len(ids))):
        raise ValueError("its ids do not count up from 0")
    for token_id in (*tables.prefix_ids, *tables.suffix_ids):
        if type(token_id) is not int or not 0 <= token_id < tables.token_count:
            raise ValueError(f"its post_processor adds the unknown id {token_id!r:.40}")
    contents = {token.content for token in tables.added_tokens}
    if "" in ids or not _BYTE_PIECE.fullmatch("".join(p for p in ids if p not in contents)):
        raise ValueError("some of its tokens are not made of bytes")
    listed = "\n".join(merges)
    made = listed.replace(" ", "").splitlines()
    if listed.count(" ") != len(merges):
        raise ValueError("its merges are damaged or cut short")
    if list(ids) == [*ALPHABET, *made, STOP]:
        return  # In this usual order, one quick comparison proves the rest.
    if not all(piece in ids for piece in made):
        raise ValueError("its merges are cut short, or belong to another vocabulary")
    # Only markers such as <pad> may be neither a byte nor the result of a merge.
    unmade = set(ids).difference(made, ALPHABET, contents)
    if merges_may_be_truncated and any(p[0] + p[-1] not in ("<>", "[]") for p in unmade):
        raise ValueError("its list of merges is cut short")


def _get_component(
    path: Path, document: JsonObject, key: str, types: list[str], ignored_type: str = ""
) -> JsonObject:
    """The one component under `key`, whose type must be in `types`, or an empty object."""
    components = [c for c in _flatten_sequence(document.get(key)) if c["type"] != ignored_type]
    if len(components) > 1 or any(component["type"] not in types for component in components):
        raise create_unsupported_error(path, key, " then ".join(c["type"] for c in components))
    return components[0] if components else {}


def _flatten_sequence(component: JsonObject | None) -> list[JsonObject]:
    if component is None:
        return []
    if component["type"] != "Sequence":
        return [component]
    [children] = (value for value in component.values() if isinstance(value, list))
    return [leaf for child in children for leaf in _flatten_sequence(child)]


def _read_template(path: Path, document: JsonObject) -> tuple[list[int], list[int]]:
    """The ids that the post-processor puts before and after a text. ByteLevel adds none."""
    types = ["TemplateProcessing", "RobertaProcessing", "BertProcessing"]
    processor = _get_component(path, document, "post_processor", types, ignored_type="ByteLevel")
    if not processor:
        return [], []
    if processor["type"] != "TemplateProcessing":
        return [processor["cls"][1]], [processor["sep"][1]]
    groups: list[list[int]] = [[]]
    for item in processor["single"]:
        if "Sequence" in item:
            groups.append([])
        else:
            groups[-1] += processor["special_tokens"][item["SpecialToken"]["id"]]["ids"]
    if [item["Sequence"]["id"] for item in processor["single"] if "Sequence" in item] != ["A"]:
        raise create_unsupported_error(path, "post_processor.single", processor["single"])
    return groups[0], groups[1]
