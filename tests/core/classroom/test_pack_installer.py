import errno
import itertools
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from core.classroom import homework
from core.classroom.settings import change_settings, load_settings
from core.errors import InputError
from core.level.packs import open_pack
from core.progress.journal import Journal
from core.progress.learners import create_learner
from tests.classes import finish, shelf_of, sum_level, write_files, write_zip

PACKS = Path(__file__).parents[2] / "data" / "packs"


def list_levels(data_directory):
    """The title of every playable level, by progress key."""
    shelf = shelf_of(data_directory)
    assert shelf.all_faults() == []
    entries = (entry for pack in shelf.packs.values() for entry in pack.contents.entries.values())
    return {entry.id: entry.title for entry in entries}


def make_levels(*level_ids, prefix=""):
    return {f"{prefix}{level_id}.json": sum_level(level_id) for level_id in level_ids}


def test_two_downloads_with_one_name_are_both_kept_and_each_is_updated(data_folder, tmp_path):
    shelf = shelf_of(data_folder)
    first, second = (shelf.install(PACKS / f"Fractions ({n}).zip") for n in (1, 2))
    assert (first.id, first.title, second.title) == ("fractions", "Fractions", "Fractions (2)")
    expected = {"pack:fractions/halves": "halves", second.key("thirds"): "thirds"}
    assert list_levels(data_folder) == expected
    files = {"thirds.json": second.portable_files()["thirds.json"]} | make_levels("ninths")
    updated = shelf.install(write_zip(tmp_path / "Fractions (3).zip", files))
    assert (updated.id, updated.title) == (second.id, "Fractions (2)")
    assert list_levels(data_folder) == expected | {second.key("ninths"): "Ninths"}


@pytest.mark.parametrize(
    ("names", "prefix"),
    [
        (["Algebra", "Vectors", "Graphs"], "levels/"),
        (["C", "C++", "C#"], ""),
        (["🎈", "🎉", "!!!"], ""),
        (["x" * 42 + " " + "y" * 9 + suffix for suffix in "abc"], ""),
    ],
)
def test_different_packs_with_one_default_id_are_all_kept(names, prefix, data_folder, tmp_path):
    shelf = shelf_of(data_folder)
    for name, level_id in [*zip(names, "abc", strict=True)] * 2:
        shelf.install(write_zip(tmp_path / f"{name}.zip", make_levels(level_id, prefix=prefix)))
    assert sorted(list_levels(data_folder).values()) == ["A", "B", "C"]


def test_an_edited_level_updates_its_pack_under_the_same_key(data_folder, tmp_path):
    shelf_of(data_folder).install(write_zip(tmp_path / "Sums.zip", make_levels("a")))
    edited = {"renamed.json": sum_level("a", intro="New text.")}
    shelf_of(data_folder).install(write_zip(tmp_path / "Sums (1).zip", edited))
    assert list_levels(data_folder) == {"pack:sums/a": "A"}
    assert shelf_of(data_folder).find("pack:sums/a").load().intro == "New text."


OTHER_TASKS = [{"id": "t", "prompt": "Do it.", "type": "enter", "answer": "1"}]


@pytest.mark.parametrize(
    "files",
    [
        make_levels("a"),
        make_levels("a") | {"b.json": "{"},
        make_levels("a") | {"b.json": sum_level("b", title="Another topic")},
        make_levels("a") | {"b.json": json.dumps({"id": "b", "title": "B", "tasks": OTHER_TASKS})},
        make_levels("c") | {"pack.json": '{"id": "sums"}'},
    ],
    ids=["missing", "broken", "other-title", "other-content", "explicit-id"],
)
def test_a_pack_that_would_lose_a_level_needs_a_resolution(files, data_folder, tmp_path):
    shelf = shelf_of(data_folder)
    shelf.install(write_zip(tmp_path / "Sums.zip", make_levels("a", "b")))
    path = write_zip(tmp_path / "Sums (1).zip", files)
    with pytest.raises(InputError, match=r"same id as the pack “Sums”.*“B”"):
        shelf.install(path)
    assert list_levels(data_folder) == {"pack:sums/a": "A", "pack:sums/b": "B"}
    assert shelf.install(path, "keep_both").id != "sums"
    assert list(shelf.packs["sums"].level_data) == ["a", "b"]


def test_a_pack_is_not_overwritten_because_of_its_file_name(data_folder, tmp_path):
    (data_folder / "packs").mkdir()
    files = make_levels("a") | {"pack.json": '{"id": "other"}'}
    write_zip(data_folder / "packs" / "pack-sums.zip", files)
    shelf_of(data_folder).install(write_zip(tmp_path / "Sums.zip", make_levels("b")))
    assert list_levels(data_folder) == {"pack:other/a": "A", "pack:sums/b": "B"}


def test_a_pack_that_could_not_be_opened_again_is_not_installed(data_folder, tmp_path):
    shelf_of(data_folder).install(write_zip(tmp_path / "Sums.zip", make_levels("a")))
    at_limit = make_levels("a") | {f"{n}.png": "" for n in range(2999)}  # The manifest is added.
    with pytest.raises(InputError, match="3,000 files"):
        shelf_of(data_folder).install(write_zip(tmp_path / "Sums.zip", at_limit))
    assert list_levels(data_folder) == {"pack:sums/a": "A"}


@pytest.mark.parametrize("is_directory", [False, True])
def test_a_full_disk_at_any_write_keeps_the_old_pack(
    is_directory, data_folder, tmp_path, monkeypatch
):
    old_path = write_files(data_folder / "packs" / "sums", make_levels("a"))
    if not is_directory:
        shelf_of(data_folder).install(old_path)
    new_path = write_zip(tmp_path / "Sums.zip", make_levels("a", "b"))
    for successful_writes in itertools.count():
        results = iter(range(successful_writes))

        def fail_when_full(_descriptor, results=results):
            if next(results, None) is None:
                raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(os, "fsync", fail_when_full)
        try:
            shelf_of(data_folder).install(new_path)
            break
        except InputError as error:
            assert "No space left" in str(error)
            assert list_levels(data_folder) == {"pack:sums/a": "A"}
            assert len(list((data_folder / "packs").iterdir())) == 1
    assert successful_writes > 0
    assert list_levels(data_folder) == {"pack:sums/a": "A", "pack:sums/b": "B"}


EXIT_AT_RENAME = """
import os, sys
from pathlib import Path
from core.classroom.shelf import Shelf
from core.level.catalog import Catalog

renames = iter(range(int(sys.argv[3])))
sys.addaudithook(lambda event, _: event == "os.rename" and next(renames, -1) < 0 and os._exit(9))
Shelf(Catalog([], []), Path(sys.argv[1])).install(Path(sys.argv[2]))
"""


def test_a_kill_before_any_rename_leaves_a_whole_pack(data_folder, tmp_path):
    shelf_of(data_folder).install(write_zip(tmp_path / "Sums.zip", make_levels("a")))
    new_path = write_zip(tmp_path / "Sums.zip", make_levels("a", "b"))
    for rename_count in itertools.count():
        command = [sys.executable, "-c", EXIT_AT_RENAME, data_folder, new_path, str(rename_count)]
        exit_code = subprocess.run(command, cwd=Path(__file__).parents[3], check=False).returncode
        if exit_code != 9:
            break
        assert list_levels(data_folder) == {"pack:sums/a": "A"}
    assert exit_code == 0 and rename_count > 0
    assert list_levels(data_folder) == {"pack:sums/a": "A", "pack:sums/b": "B"}


def test_concurrent_installs_with_one_id_are_all_kept(data_folder, tmp_path):
    paths = [write_zip(tmp_path / f"{n}.zip", make_levels(n, prefix="levels/")) for n in "abcd"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda path: shelf_of(data_folder).install(path), paths))
    assert sorted(list_levels(data_folder).values()) == ["A", "B", "C", "D"]


def write_take_home_file(school_directory, files):
    """A take-home file of a new learner, with an assignment of every level in `files`."""
    pack = open_pack(write_files(school_directory / "packs" / "levels", files))
    assignment = {"title": "Homework", "levels": list(pack.contents.entries)}
    settings = change_settings(school_directory, assignments=[assignment])
    journal = Journal(create_learner(school_directory, school_directory.name))
    path = school_directory / "work.tower"
    return homework.take_home(journal, path, settings, shelf_of(school_directory))


def open_take_home_files(paths, home_directory):
    settings, shelf = load_settings(home_directory), shelf_of(home_directory)
    assert finish(homework.bring_in_all(paths, home_directory, settings, shelf)).faults == []


@pytest.mark.parametrize("order", [1, -1])
def test_take_home_packs_with_one_id_keep_all_keys_and_pictures(order, data_folder, tmp_path):
    paths = [
        write_take_home_file(
            tmp_path / level_id,
            {"1.json": sum_level(level_id, intro="![x](art/x.png)"), "art/x.png": level_id},
        )
        for level_id in "abc"
    ]
    open_take_home_files(paths[::order] * 2, data_folder)
    assert list_levels(data_folder) == {f"pack:levels/{each}": each.upper() for each in "abc"}
    for level_id in "abc":
        located = shelf_of(data_folder).find(f"pack:levels/{level_id}")
        assert located.pack.picture(located.entry, "art/x.png") == level_id.encode()


def test_a_level_that_a_take_home_pack_displaces_stays_playable(data_folder, tmp_path):
    own_files = {"levels/1.json": sum_level("one", title="Mine")}
    shelf_of(data_folder).install(write_zip(tmp_path / "Mine.zip", own_files))
    path = write_take_home_file(tmp_path / "school", {"1.json": sum_level("one", title="Assigned")})
    open_take_home_files([path, path], data_folder)
    levels = list_levels(data_folder)
    assert levels.pop("pack:levels/one") == "Assigned"
    assert list(levels.values()) == ["Mine"]


@pytest.mark.parametrize("weeks", [(1, 2), (2, 1)])
def test_the_latest_version_of_a_level_wins_in_either_order(weeks, data_folder):
    for index, week in enumerate(weeks):
        files = {"a.json": sum_level("a", intro=f"Week {week}")} | make_levels(f"w{week}")
        encoded_files = {name: text.encode() for name, text in files.items()}
        shelf_of(data_folder).receive_pack("sums", encoded_files, week == max(weeks[: index + 1]))
    assert sorted(list_levels(data_folder)) == ["pack:sums/a", "pack:sums/w1", "pack:sums/w2"]
    assert shelf_of(data_folder).find("pack:sums/a").load().intro == "Week 2"
