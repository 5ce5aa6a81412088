import json
import zipfile
from pathlib import Path

import pytest

from core.classroom.settings import change_settings
from core.errors import InputError
from core.level.packs import open_pack
from tests.classes import shelf_of, sum_level, write_files, write_zip

SAMPLE = Path(__file__).parents[2] / "data" / "formats" / "pack"
FILES = {"10.json": sum_level("ten"), "2.json": sum_level("two"), "art/Zoë.png": b"picture"}
UTF8_FLAG = 0x800


class NamedInBytes(zipfile.ZipInfo):
    """A name in some encoding, without the flag that says UTF-8."""

    def _encodeFilenameFlags(self):
        return self.filename.encode("latin-1"), self.flag_bits & ~UTF8_FLAG


def as_written(name, encoding):
    return NamedInBytes(name.encode(encoding).decode("latin-1"))


def test_the_sample_opens():
    pack = open_pack(SAMPLE)
    assert (pack.title, list(pack.contents.entries)) == ("Sums for Zoë", ["pack:sums/sum"])


def from_macos(path):
    files = {
        as_written(f"My Sums/{n}".replace("ë", "e\u0308"), "utf-8"): c for n, c in FILES.items()
    }
    clutter = {"My Sums/": "", "My Sums/.DS_Store": "", "__MACOSX/My Sums/._2.json": "\0"}
    return write_zip(path / "Archive.zip", files | clutter)


def from_windows(path):
    files = {as_written(name.replace("/", "\\"), "cp850"): c for name, c in FILES.items()}
    return write_zip(path / "My Sums (1).ZIP", files | {"Thumbs.db": ""})


@pytest.mark.parametrize(
    "make", [from_macos, from_windows, lambda path: write_files(path / "My Sums", FILES)]
)
def test_a_pack_is_the_same_however_it_was_made_and_once_installed(make, tmp_path, data_folder):
    for pack in (open_pack(path := make(tmp_path)), shelf_of(data_folder).install(path)):
        assert (pack.title, pack.contents.faults) == ("My Sums", [])
        assert list(pack.contents.entries) == ["pack:my-sums/two", "pack:my-sums/ten"]
        entry = pack.contents.entries["pack:my-sums/two"]
        assert pack.load(entry).id == "two"
        assert pack.picture(entry, "./Art/Zo%C3%AB.PNG") == b"picture"


def test_faulty_levels_are_left_out_and_the_rest_keep_their_order(tmp_path):
    manifest = json.dumps({"levels": ["10", "gone.json", "../secret.json"]})
    more = {"pack.json": manifest, "3.json": "{", "4.json": sum_level("two"), "5.json": " " * 10**6}
    write_files(tmp_path, {"secret.json": sum_level("secret")})
    contents = open_pack(write_files(tmp_path / "p", FILES | more)).contents
    assert list(contents.entries) == ["pack:p/ten", "pack:p/two"]
    causes = ["has no “gone.json”", "has no “../secret.json”", "ends too early", "taken", "256 KB"]
    assert all(c in str(fault) for c, fault in zip(causes, contents.faults, strict=True))


def test_nothing_outside_is_read_through_a_path_or_a_link(tmp_path):
    outside = write_files(tmp_path / "outside", {"x.png": b"secret", "x.json": sum_level("x")})
    folder = write_files(tmp_path / "p", {"1.json": sum_level()})
    for name, target in (("dir", outside), ("x.png", outside / "x.png")):
        (folder / name).symlink_to(target)
    pack = open_pack(folder)
    [entry] = pack.contents.entries.values()
    for address in ("x.png", "dir/x.png", "../outside/x.png", str(outside / "x.png"), "1.json"):
        assert pack.picture(entry, address) is None
    climbing = {"1.json": sum_level(), "../up.json": sum_level("up"), "/root.json": sum_level("r")}
    assert open_pack(write_zip(tmp_path / "z.zip", climbing)).files == ("1.json",)


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda path: write_zip(path, {"1.json": bytes(65 * 2**20)}), "64 MB"),
        (lambda path: write_zip(path, {f"{n}.json": "" for n in range(3001)}), "3,000 files"),
        (lambda path: write_zip(path, FILES, zipfile.ZIP_BZIP2), "unusual compression"),
        (lambda path: write_zip(path, {"notes.txt": ""}), "no levels"),
        (lambda path: write_zip(path, FILES | {"pack.json": '{"titel": ""}'}), "mean “title”"),
        (lambda path: path.write_text("half a download"), "damaged"),
    ],
)
def test_a_bad_zip_is_refused_and_leaves_other_packs_alone(data_folder, make, said):
    write_files(data_folder / "packs" / "good", FILES)
    make(data_folder / "packs" / "bad.zip")
    shelf = shelf_of(data_folder)
    assert list(shelf.packs) == ["good"]
    assert said in shelf.faults[0]


def test_installing_again_keeps_the_old_and_cannot_stand_in_for_the_classs(data_folder, tmp_path):
    folder = write_files(tmp_path / "p", FILES)
    shelf_of(data_folder).install(folder)
    shelf_of(data_folder).install(write_files(folder, {"11.json": sum_level("new")}))
    assert len(shelf_of(data_folder).packs["p"].contents.entries) == 3
    [old] = (data_folder / "removed" / "packs").iterdir()
    assert len(open_pack(old).files) == 2
    change_settings(data_folder, pack_folders=[str(tmp_path)])
    with pytest.raises(InputError, match="has this pack already"):
        shelf_of(data_folder).install(folder)


def test_a_level_that_notepad_saved_with_a_txt_suffix_is_served(tmp_path):
    files = {"a.json": sum_level("a"), "b.json.txt": sum_level("b"), "notes.txt": "Not a level."}
    contents = open_pack(write_files(tmp_path / "sums", files)).contents
    assert (list(contents.entries), contents.faults) == (["pack:sums/a", "pack:sums/b"], [])
