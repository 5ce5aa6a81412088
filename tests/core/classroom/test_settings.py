import json
from datetime import date
from pathlib import Path

import pytest

from core.classroom import settings as settings_module
from core.classroom.settings import (
    change_settings,
    find_data_folder,
    get_teacher_pins,
    load_settings,
    point_to,
)
from core.errors import InputError
from core.model import whereabouts
from core.model.download import GPT2
from core.progress.pins import hash_pin, pin_matches
from tests.classes import write_files

SAMPLE = Path(__file__).parents[2] / "data" / "formats" / "class"


@pytest.fixture
def program(tmp_path, monkeypatch):
    (folder := tmp_path / "program").mkdir()
    monkeypatch.setattr(settings_module, "program_folder", lambda: folder)
    return folder


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_sample_opens_however_notepad_saved_it(data_folder, encoding):
    text = (SAMPLE / "class.json").read_text("utf-8")
    (data_folder / "class.json").write_text(text, encoding, newline="\r\n")
    settings = load_settings(data_folder)
    assert list(settings.roster.values()) == ["Zoë", "Sam Lee", "Sam Lee"]
    assert settings.roster == load_settings(SAMPLE).roster
    assert settings.assignments[0].due == date(2027, 3, 1)
    assert (settings.open_floors, settings.salt, settings.downloads) == ({2, 3}, "9B", False)
    assert pin_matches("２４６８ ", settings.teacher_pin)
    assert not pin_matches("2469", settings.teacher_pin)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"salt": "a",}', "comma after"),
        ("", "empty"),
        ("[]", "must be an object"),
        ('{"format": 2}', "format"),
        ('{"teacherpin": "x"}', "Did you mean “teacher_pin”"),
        ('{"teacher_pin": "1234"}', "not a hashed PIN"),
        ('{"downloads": "false"}', "downloads: This must be true or false"),
        (r'{"hand_in_folder": "work\new"}', "backslash"),
        (r'{"hand_in_folder": "\\server\\share"}', "backslash"),
        ('{"hand_in_folder": "%NO_SUCH_NAME%/work"}', "does not name a folder"),
        ('{"data_folder": "elsewhere"}', "only in a class.json beside the program"),
        ('{"roster": [{"id": "../up", "name": "Ada"}]}', r"roster\[0\]"),
        ('{"assignments": [{"title": "A", "levels": [], "due": "01/02/2027"}]}', "year-month-day"),
    ],
)
def test_a_fault_is_explained_and_the_file_is_left_alone(data_folder, text, said):
    path = write_files(data_folder, {"class.json": text}) / "class.json"
    with pytest.raises(InputError, match=f"class.json.*{said}"):
        get_teacher_pins(data_folder)
    with pytest.raises(InputError):
        change_settings(data_folder, open_floors=[2])
    assert path.read_text() == text


def test_the_file_beside_the_program_names_the_data_folder_and_wins(program, tmp_path, monkeypatch):
    monkeypatch.delenv("TOKEN_TOWER_DATA")
    write_files(program, {"class.json": json.dumps({"downloads": False})})
    shared = write_files(tmp_path / "shared", {"class.json": '{"downloads": true, "salt": "x"}'})
    point_to(shared, program)
    assert find_data_folder() == shared
    assert (load_settings(shared).downloads, load_settings(shared).salt) == (False, "x")
    with pytest.raises(InputError, match="Change it there"):
        change_settings(shared, downloads=True)


def test_another_data_folder_or_a_lost_share_does_not_drop_the_pin(program, tmp_path, data_folder):
    (shared := tmp_path / "shared").mkdir()
    point_to(shared, program)
    change_settings(shared, teacher_pin=hash_pin("2468"))
    assert pin_matches("2468", *get_teacher_pins(data_folder))
    shared.rename(tmp_path / "unplugged")
    with pytest.raises(InputError, match="out of reach"):
        get_teacher_pins(data_folder)


def test_gpt2_is_found_in_the_shared_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("TOKEN_TOWER_GPT2", raising=False)
    monkeypatch.setattr(whereabouts, "_shared", [])
    copy = write_files(tmp_path / "gpt2", {file.name: "" for file in GPT2.files})
    for named in (tmp_path, copy):
        whereabouts.share_models_from(named)
        assert whereabouts.gpt2_folder() == copy
