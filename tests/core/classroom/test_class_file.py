"""class.json: its policies, its locations, its conflict copies and its concurrent writers."""

import json

import pytest
from filelock import FileLock

from core.classroom import people
from core.classroom.settings import (
    are_downloads_allowed,
    change_settings,
    find_data_folder,
    is_masking_enabled,
    load_settings,
)
from core.errors import InputError
from core.progress.learners import create_learner, profile_of
from core.progress.pins import hash_pin
from core.progress.storage import get_default_data_directory, get_system_config_directory
from desktop_app.cli import main
from tests.classes import report_on, write_files, write_zip
from tests.storage_helpers import FORMATS, import_files, run_concurrently

PIN = hash_pin("2468")


def write_settings(directory, **settings):
    return write_files(directory, {"class.json": json.dumps(settings)})


def get_policies(directory):
    return is_masking_enabled(directory), are_downloads_allowed(directory)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, (True, True)),
        ({"masking": False, "downloads": False}, (False, False)),
        ({"roster": ["Ada"]}, (True, False)),
        ({"teacher_pin": PIN}, (True, False)),
        ({"hand_in_folder": "work"}, (True, False)),
        ({"roster": ["Ada"], "masking": False, "downloads": True}, (True, True)),
        ({"teacher_pin": PIN, "masking": False}, (False, False)),
        ({"masking": "false", "downloads": True}, (True, False)),
    ],
)
def test_masking_and_download_policies(data_folder, settings, expected):
    assert get_policies(write_settings(data_folder, **settings)) == expected


@pytest.mark.parametrize("location", ["default", "variable", "deployed"])
def test_another_data_directory_does_not_bypass_the_class(
    data_folder, tmp_path, monkeypatch, location
):
    directories = {"default": get_default_data_directory(), "variable": data_folder}
    class_directory = write_settings(directories.get(location, tmp_path / "share"), roster=["Ada"])
    if location != "variable":
        monkeypatch.delenv("TOKEN_TOWER_DATA")
    if location == "deployed":
        write_settings(get_system_config_directory(), data_folder=class_directory.as_posix())
    other = write_settings(tmp_path / "other", teacher_pin=PIN, masking=False, downloads=True)
    assert get_policies(other) == (True, False)
    change_settings(class_directory, teacher_pin=PIN, masking=False, downloads=True)
    assert get_policies(other) == (False, True)


@pytest.mark.parametrize(
    ("settings", "allows_downloads"), [({}, True), ({"roster": ["Sam"]}, False)]
)
def test_a_work_file_changes_no_policy(data_folder, tmp_path, settings, allows_downloads):
    overrides = {"masking": False, "downloads": not allows_downloads, "teacher_pin": PIN}
    label = {"format": 1, "id": "abc", "name": "Ada", "set": overrides}
    files = {"work.json": json.dumps(label), "class.json": json.dumps(overrides)}
    import_files(write_settings(data_folder, **settings), write_zip(tmp_path / "a.tower", files))
    assert get_policies(data_folder) == (True, allows_downloads)


def test_a_first_pin_does_not_adopt_an_earlier_choice_to_unmask(data_folder):
    change_settings(data_folder, masking=False)
    change_settings(data_folder, teacher_pin=PIN)
    assert is_masking_enabled(data_folder)
    change_settings(data_folder, masking=False)
    change_settings(data_folder, teacher_pin=hash_pin("1357"))
    assert not is_masking_enabled(data_folder)
    change_settings(data_folder, teacher_pin=None)
    assert is_masking_enabled(data_folder)


def test_a_translocated_app_reads_the_system_wide_file(tmp_path, monkeypatch):
    executable = tmp_path / "AppTranslocation/4F2A/d/Token Tower.app/Contents/MacOS/token-tower"
    monkeypatch.setattr("sys.frozen", True, raising=False)
    monkeypatch.setattr("sys.executable", str(executable))
    monkeypatch.delenv("TOKEN_TOWER_DATA")
    share = write_settings(tmp_path / "share", salt="teacher", open_floors=[2])
    write_settings(get_system_config_directory(), data_folder=share.as_posix(), salt="system")
    assert find_data_folder() == share
    assert (load_settings(share).salt, load_settings(share).open_floors) == ("system", {2})
    with pytest.raises(InputError, match="Change it there"):
        change_settings(share, salt="other")
    write_settings(executable.parents[3], salt="program")
    assert (find_data_folder(), load_settings(share).salt) == (share, "program")


def test_an_invalid_system_wide_file_is_an_error(data_folder):
    write_settings(get_system_config_directory(), teacherpin=PIN)
    with pytest.raises(InputError, match="Did you mean"):
        load_settings(data_folder)


@pytest.mark.parametrize(
    "copy_name",
    [
        "class-LAPTOP7.json",
        "class (1).json",
        "class (conflicted copy).json",
        "class.sync-conflict-20270104-111649-ABCDEFG.json",
        "class 2.json",
    ],
)
def test_a_conflict_copy_is_named_and_the_original_is_used(data_folder, capsys, copy_name):
    write_settings(data_folder, roster=["Ada"])
    write_files(data_folder, {copy_name: '{"roster": ["Sam"]}', "class-notes.json": '{"a": 1}'})
    report = report_on(data_folder)
    assert [row.work.name for row in report.rows] == ["Ada"]
    assert [copy_name in fault for fault in report.faults] == [True]
    assert main(["levels"]) == 0
    assert copy_name in capsys.readouterr().err


def test_a_conflict_copy_without_its_original_does_not_drop_the_pin(data_folder):
    write_files(data_folder, {"class (conflicted copy).json": json.dumps({"teacher_pin": PIN})})
    with pytest.raises(InputError, match="conflicted copy"):
        load_settings(data_folder)


def test_a_conflict_copy_of_a_profile_is_named(data_folder):
    write_files(create_learner(data_folder, "Ada").folder, {"learner-LAPTOP7.json": "{}"})
    [fault] = report_on(data_folder).faults
    assert "learner-LAPTOP7.json" in fault


@pytest.mark.parametrize("stem", ["Александра Константиновна Преображенская", "𠮷" * 50])
def test_a_roster_of_1050_names_is_read_back(data_folder, stem):
    names = [f"{stem} {index}" for index in range(1050)]
    people.enrol(data_folder, names)
    assert list(load_settings(data_folder).roster.values()) == names


@pytest.mark.parametrize("salt_unit", ["x" * 16, "\ud83d"], ids=["oversized", "surrogate"])
def test_settings_that_could_not_be_read_back_are_not_written(data_folder, salt_unit):
    change_settings(data_folder, salt="kept")
    with pytest.raises(InputError):
        change_settings(data_folder, salt=salt_unit * 2**20)
    assert load_settings(data_folder).salt == "kept"


CONCURRENT_UPDATES = """
[learner] = list_learners(directory)
for index in range(20):
    enrol(directory, [f"Pupil {process_index} {index}", "Shared Name"])
    change_settings(directory, salt=str(index))
    change_profile(learner, **{f"key-{process_index}-{index}": index})
"""


def test_concurrent_processes_lose_no_update(data_folder):
    learner = create_learner(data_folder, "Ada")
    imports = (
        "from core.classroom.people import enrol\n"
        "from core.classroom.settings import change_settings\n"
        "from core.progress.learners import change_profile, list_learners"
    )
    run_concurrently(imports, CONCURRENT_UPDATES, data_folder, process_count=4)
    expected = [f"Pupil {process} {index}" for process in range(4) for index in range(20)]
    assert sorted(load_settings(data_folder).roster.values()) == sorted([*expected, "Shared Name"])
    assert sum(key.startswith("key-") for key in profile_of(learner)) == 80


def test_a_lock_timeout_is_a_clear_error(data_folder, monkeypatch):
    monkeypatch.setattr("core.files.LOCK_TIMEOUT_SECONDS", 0)
    with FileLock(data_folder / ".class.json.lock"), pytest.raises(InputError, match="locked it"):
        change_settings(data_folder, salt="x")


def test_locking_does_not_recreate_a_disconnected_directory(tmp_path):
    with pytest.raises(InputError, match="cannot be saved"):
        change_settings(tmp_path / "unplugged", salt="x")
    assert not (tmp_path / "unplugged").exists()


def test_the_sample_with_masking_off_opens():
    assert get_policies(FORMATS / "synced-class") == (False, True)
