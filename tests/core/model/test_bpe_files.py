"""Saving and loading tokenizers, and refusing files that are damaged or of another kind."""

import json

import pytest
import tokenizers

from core.errors import InputError
from core.model.bpe import Tokenizer
from core.model.bpe_training import train_tokenizer

TEXT = "the café cat sat on the café mat. <|endoftext|> 寿司 寿司 #1 #1"
TOKENIZER = train_tokenizer(TEXT, 300)


@pytest.fixture
def one_file(tmp_path):
    TOKENIZER.save(tmp_path / "one")
    return tmp_path / "one"


@pytest.fixture
def two_files(one_file, tmp_path):
    model = json.loads((one_file / "tokenizer.json").read_bytes())["model"]
    (tmp_path / "vocab.json").write_text(json.dumps(model["vocab"]))
    (tmp_path / "merges.txt").write_text("\n".join(["#version: 0.2", *model["merges"]]), "utf-8")
    return tmp_path


def edit(folder, change):
    document = json.loads((folder / "tokenizer.json").read_bytes())
    change(document)
    (folder / "tokenizer.json").write_text(json.dumps(document))


def test_both_forms_load(one_file, two_files):
    for folder in (one_file, two_files):
        loaded = Tokenizer.load(folder)
        assert loaded.encode(TEXT) == TOKENIZER.encode(TEXT)
        assert (loaded.size, loaded.stop_id) == (TOKENIZER.size, TOKENIZER.size - 1)


def test_merges_saved_on_windows_load(two_files):
    path = two_files / "merges.txt"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert Tokenizer.load(two_files).encode(TEXT) == TOKENIZER.encode(TEXT)


def test_merges_as_pairs_and_added_tokens_load(one_file):
    def modernise(document):
        document["model"]["merges"] = [merge.split() for merge in document["model"]["merges"]]
        document["added_tokens"].append({"id": TOKENIZER.size, "content": "[PAD]"})

    edit(one_file, modernise)
    expected = [*TOKENIZER.encode(TEXT), TOKENIZER.size]
    assert Tokenizer.load(one_file).encode(TEXT + "[PAD]") == expected


def test_the_tokenizers_library_reads_what_we_save(one_file):
    peer = tokenizers.Tokenizer.from_file(str(one_file / "tokenizer.json")).compile()
    assert peer.encode(TEXT).ids == TOKENIZER.encode(TEXT)


@pytest.mark.parametrize("name", ["one/tokenizer.json", "vocab.json", "merges.txt"])
def test_a_file_cut_short_anywhere_is_refused(two_files, name):
    path = two_files / name
    whole = path.read_bytes()
    for length in range(len(whole) - 1, -1, -max(1, len(whole) // 100)):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match="cut short"):
            Tokenizer.load(path.parent)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d: d["model"].update(type="WordPiece"), "model.type is WordPiece"),
        (lambda d: d.update(normalizer={"type": "Lowercase"}), "normalizer is Lowercase"),
        (lambda d: d["pre_tokenizer"].update(use_regex=False), "use_regex is false"),
        (lambda d: d["model"]["vocab"].pop("a"), "256 bytes"),
        (lambda d: d["model"]["vocab"].update(a=9999), "count up"),
        (lambda d: d["model"]["vocab"].update(a="64"), "count up"),
        (lambda d: d["model"]["vocab"].update({"▁a": TOKENIZER.size}), "not made of bytes"),
        (lambda d: d["model"]["merges"].append("q z"), "another vocabulary"),
        (lambda d: d["model"].update(merges=[1]), "not laid out"),
        (lambda d: d.clear(), "not laid out"),
    ],
)
def test_a_foreign_tokenizer_is_refused(one_file, change, message):
    edit(one_file, change)
    with pytest.raises(InputError, match=message):
        Tokenizer.load(one_file)


def test_a_folder_without_a_tokenizer_says_what_it_needs(tmp_path):
    with pytest.raises(InputError, match=r"needs tokenizer\.json"):
        Tokenizer.load(tmp_path / "nothing")


def test_a_failed_save_is_explained(one_file):
    with pytest.raises(InputError, match="cannot be saved"):
        TOKENIZER.save(one_file / "tokenizer.json")
