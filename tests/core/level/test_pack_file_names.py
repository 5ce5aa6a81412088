import json
import struct
import zipfile
import zlib
from pathlib import Path

import pytest

from core.classroom.settings import change_settings
from core.level import bundles
from core.level.catalog import load_catalog
from core.level.packs import open_pack
from desktop_app.cli import main
from tests.classes import shelf_of, sum_level, write_files, write_zip
from tests.core.level.test_packs import as_written
from tests.core.test_sync_conflicts import AMBIGUOUS_COPIES, MARKED_COPIES

PACKS = Path(__file__).parents[2] / "data" / "packs"


def read_titles(pack):
    return [entry.title for entry in pack.contents.entries.values()]


@pytest.mark.parametrize(
    ("file_name", "title", "level_ids", "picture_name"),
    [
        ("unicode-path.zip", "unicode-path", ["one", "two"], "árvore-maçã.png"),
        ("japanese-windows.zip", "図表", ["pic"], "図表.png"),
    ],
)
def test_every_level_and_picture_is_read(file_name, title, level_ids, picture_name, data_folder):
    for pack in (open_pack(PACKS / file_name), shelf_of(data_folder).install(PACKS / file_name)):
        entries = list(pack.contents.entries.values())
        assert (pack.title, pack.contents.faults) == (title, [])
        assert [pack.load(entry).id for entry in entries] == level_ids
        assert pack.picture(entries[0], picture_name).startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("code_page", "directory", "picture"),
    [
        ("cp932", "ソフト", "能力表"),
        ("cp936", "数学练习", "三角形"),
        ("cp950", "功課", "許可"),
        ("cp949", "수학", "삼각형"),
        ("cp866", "Дроби", "рисунок"),
        ("cp852", "Ułamki", "trójkąt"),
        ("cp737", "Κλάσματα", "τρίγωνο"),
        ("cp857", "Sayılar", "doğru"),
        ("cp850", "Frações", "maçã"),
    ],
)
@pytest.mark.parametrize("separator", "/\\")
def test_windows_code_pages(code_page, directory, picture, separator, tmp_path):
    files = {"1.json": sum_level(intro=f"![x]({picture}.png)"), f"{picture}.png": "picture"}
    members = {as_written(directory + separator + n, code_page): c for n, c in files.items()}
    pack = open_pack(write_zip(tmp_path / "download.zip", members))
    [entry] = pack.contents.entries.values()
    assert (pack.title, pack.picture(entry, f"{picture}.png")) == (directory, b"picture")


def test_a_trailing_backslash_byte_loses_no_level_that_nothing_mentions(tmp_path):
    files = {as_written(f"{n}.json", "cp932"): sum_level(i) for n, i in [("表", "a"), ("図", "b")]}
    assert sorted(read_titles(open_pack(write_zip(tmp_path / "p.zip", files)))) == ["A", "B"]


def test_the_unicode_path_field_overrides_a_lossy_header_name(tmp_path):
    files = {}
    for name, level_id in [("和.json", "a"), ("差.json", "b")]:
        member, field = zipfile.ZipInfo("_.json"), name.encode()
        member.extra = struct.pack("<HHBL", 0x7075, 5 + len(field), 1, zlib.crc32(b"_.json"))
        member.extra += field
        files[member] = sum_level(level_id)
    with pytest.warns(UserWarning, match="Duplicate name"):
        path = write_zip(tmp_path / "p.zip", files)
    assert open_pack(path).files == ("和.json", "差.json")


def test_a_better_decoding_does_not_change_progress_keys(tmp_path):
    path = write_zip(tmp_path / "Дроби.zip", {as_written("Дроби/1.json", "cp866"): sum_level()})
    pack = open_pack(path)
    assert (pack.title, list(pack.contents.entries)) == ("Дроби", ["pack:äó-í/sum"])


def test_names_that_normalise_alike_are_both_read(tmp_path):
    files = {"é.json": sum_level("a"), "e\u0301.json": sum_level("b")}
    assert sorted(read_titles(open_pack(write_zip(tmp_path / "p.zip", files)))) == ["A", "B"]


@pytest.mark.parametrize("copy_name", MARKED_COPIES + AMBIGUOUS_COPIES)
def test_the_original_is_served_and_the_copy_is_named(copy_name, tmp_path, data_folder):
    files = {"sum.json": sum_level(title="Current"), copy_name: sum_level(title="Stale")}
    path = write_files(tmp_path / "p", files)
    for pack in (open_pack(path), shelf_of(data_folder).install(path)):
        [fault] = pack.contents.faults
        assert read_titles(pack) == ["Current"]
        assert f"{copy_name}: This is a conflict copy of “sum.json”" in str(fault)


@pytest.mark.parametrize("name", ["sum-2.json", "sum (1).json", "sum - Copy.json"])
def test_a_similar_name_with_another_id_is_another_level(name, tmp_path):
    pack = open_pack(write_files(tmp_path, {"sum.json": sum_level("a"), name: sum_level("b")}))
    assert (sorted(read_titles(pack)), pack.contents.faults) == (["A", "B"], [])


def test_a_marked_copy_is_left_out_even_if_the_id_has_changed_since(tmp_path):
    files = {"sum.json": sum_level("a"), "sum (conflicted copy).json": sum_level("b")}
    assert read_titles(open_pack(write_files(tmp_path, files))) == ["A"]


@pytest.mark.parametrize(
    ("listed", "expected"), [(["sum-2.json"], "Second"), (["sum-2.json", "sum.json"], "First")]
)
def test_the_manifest_may_prefer_a_copy_to_an_unlisted_original(listed, expected, tmp_path):
    files = {"sum.json": sum_level(title="First"), "sum-2.json": sum_level(title="Second")}
    files["pack.json"] = json.dumps({"levels": listed})
    assert read_titles(open_pack(write_files(tmp_path, files))) == [expected]


def test_a_copy_of_the_manifest_is_named_as_one(tmp_path):
    files = {"pack.json": '{"id": "new"}', "pack-LAPTOP7.json": '{"id": "old"}'}
    pack = open_pack(write_files(tmp_path, files | {"pack-the-basket.json": sum_level()}))
    [fault] = pack.contents.faults
    assert read_titles(pack) == ["Sum"] and "conflict copy of “pack.json”" in str(fault)


@pytest.mark.parametrize("copy_name", ["Sums (1).zip", "Sums (conflicted copy).zip"])
def test_a_copy_of_a_zip_in_a_pack_directory_is_not_served(copy_name, tmp_path, data_folder):
    (directory := tmp_path / "shared").mkdir()
    for name, title in [("Sums.zip", "Current"), (copy_name, "Stale")]:
        write_zip(directory / name, {"sum.json": sum_level(title=title)})
    change_settings(data_folder, pack_folders=[str(directory)])
    shelf = shelf_of(data_folder)
    assert list(map(read_titles, shelf.packs.values())) == [["Current"]]
    assert copy_name in shelf.faults[0]


def test_the_catalog_and_check_name_a_copy(tmp_path, capsys):
    files = {"sum.json": sum_level(title="Current"), "sum (1).json": sum_level(title="Stale")}
    catalog = load_catalog(write_files(tmp_path / "1-floor", files).parent)
    assert catalog.find("sum").title == "Current" and "conflict copy" in catalog.faults[0]
    assert main(["check", str(tmp_path), "--variants", "1"]) == 1
    assert "sum (1).json: This is a conflict copy" in capsys.readouterr().out


@pytest.mark.parametrize("kind", ["zip", "zip-with-other-case", "directory"])
def test_check_does_work_linear_in_the_level_count(kind, tmp_path, monkeypatch):
    """Counts the directory entries that are parsed."""
    work_counts = []
    for level_count in (10, 40):
        picture = "X.PNG" if kind == "zip-with-other-case" else "x.png"
        level = {"intro": f"![x]({picture})"}
        files = {f"{n}.json": sum_level(f"l{n}", **level) for n in range(level_count)}
        files |= {"pack.json": "{}", "x.png": ""}
        write = write_files if kind == "directory" else write_zip
        path = write(tmp_path / f"{level_count}{'' if kind == 'directory' else '.zip'}", files)
        sizes = []

        def record_size(entries, *rest, sizes=sizes, make_bundle=bundles.Bundle):
            sizes.append(len(entries))
            return make_bundle(entries, *rest)

        with monkeypatch.context() as patch:
            patch.setattr(bundles, "Bundle", record_size)
            assert main(["check", str(path), "--variants", "1"]) == 0
        work_counts.append(sum(sizes))
    assert 0 < work_counts[1] <= 4 * work_counts[0]
