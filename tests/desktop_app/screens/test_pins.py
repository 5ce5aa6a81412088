"""Learners' and teachers' PINs, and the settings behind them, through the window and commands."""

import io
import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QMessageBox

from core.classroom import homework, people
from core.classroom.settings import (
    are_downloads_allowed,
    change_settings,
    is_masking_enabled,
    load_settings,
)
from core.errors import InputError
from core.masking.policy import is_masking_active
from core.progress.learners import change_profile, list_learners, pin_of
from core.progress.pins import hash_pin
from core.progress.storage import get_default_data_directory
from desktop_app.cli import main
from desktop_app.tasks import hands
from desktop_app.window import Window
from tests.classes import write_files
from tests.plays import WHO_IS_IT
from tests.storage_helpers import create_journal


def type_pin(box, pin):
    hands.type_over(box, pin)
    hands.press(box, Qt.Key.Key_Return)


def set_pin(window, screen_name, pin):
    window.go(screen_name)
    form = window.current.pin_form
    type_pin(form.first, pin)
    type_pin(form.second, pin)


def open_teacher_page(window, screen_name, pin):
    window.go("tower")
    window.go(screen_name)
    type_pin(window.current.box, pin)
    return window.current


def find_dialog_box(window):
    dialogs = (dialog for dialog in window.findChildren(QDialog) if dialog.isVisible())
    return next(filter(None, (dialog.findChild(QLineEdit) for dialog in dialogs)), None)


def confirm_choice(window, text):
    [box] = (box for box in window.findChildren(QMessageBox) if box.isVisible())
    next(choice for choice in box.buttons() if choice.text() == text).click()


def click_clear_pin(window):
    window.current.list.setCurrentRow(0)
    window.current.pin_button.click()


def click_delete(window):
    window.current.list.setCurrentRow(0)
    window.current.delete_button.click()
    confirm_choice(window, "Delete")


def click_rename(window):
    window.current.list.setCurrentRow(0)
    window.current.name_box.setText("Eve")
    window.current.rename_button.click()


def click_merge(window, kept_name="Sam"):
    window.current.list.selectAll()
    window.current.merge_button.click()
    confirm_choice(window, kept_name)


def get_learner_states(directory):
    return [(learner.name, pin_of(learner)) for learner in list_learners(directory)]


@pytest.mark.parametrize(
    "click_action",
    [click_clear_pin, click_delete, click_rename, click_merge, lambda w: click_merge(w, "Ada")],
)
def test_changing_a_learner_needs_their_pin(window, data_folder, click_action):
    create_journal(data_folder, "Sam")
    set_pin(window, "homework", "moth")
    before = get_learner_states(data_folder)
    window.go("learners")
    click_action(window)
    assert get_learner_states(data_folder) == before
    type_pin(find_dialog_box(window), "lamp")
    assert get_learner_states(data_folder) == before
    type_pin(find_dialog_box(window), "moth")
    assert get_learner_states(data_folder) != before


@pytest.mark.parametrize("has_stored_overrides", [True, False])
def test_a_later_teacher_pin_does_not_override(window, has_stored_overrides):
    ada = window.learner
    set_pin(window, "homework", "moth")
    if not has_stored_overrides:
        change_profile(ada, pin_overrides=None)
    set_pin(window, "class", "2468")
    set_pin(window, "class", "1357")
    open_teacher_page(window, "learners", "1357")
    click_clear_pin(window)
    assert pin_of(ada)
    type_pin(find_dialog_box(window), "1357")
    assert pin_of(ada)


@pytest.mark.parametrize("has_stored_overrides", [True, False])
@pytest.mark.parametrize("current_pin", ["2468", "1357"])
def test_an_earlier_teacher_pin_or_its_successor_overrides(
    window, current_pin, has_stored_overrides
):
    ada = window.learner
    set_pin(window, "class", "2468")
    set_pin(window, "homework", "moth")
    if not has_stored_overrides:
        change_profile(ada, pin_overrides=None)
    if current_pin != "2468":
        open_teacher_page(window, "class", "2468")
        set_pin(window, "class", current_pin)
    open_teacher_page(window, "learners", current_pin)
    click_clear_pin(window)
    assert not pin_of(ada)


def test_the_core_refuses_without_a_verified_pin(data_folder):
    ada, sam = (create_journal(data_folder, name).learner for name in ("Ada", "Sam"))
    change_profile(ada, pin=hash_pin("moth"))
    for action, arguments in ((people.remove, [ada]), (people.merge, [sam, ada])):
        with pytest.raises(InputError, match="PIN of Ada"):
            action(*arguments)


def test_the_report_withholds_a_learner_until_their_pin_is_typed(qtbot, window, data_folder):
    homework.hand_in(window.journal, data_folder / "ada.tower")
    set_pin(window, "homework", "moth")
    for _ in range(2):  # Leaving the teacher's pages forgets the PIN.
        window.go("tower")
        window.go("report")
        page = window.current
        qtbot.waitUntil(lambda page=page: page.report is not None)
        assert page.report.rows == [] and "PIN of Ada" in page.outcome.text()
        page.unlock_button.click()
        type_pin(find_dialog_box(window), "moth")
        qtbot.waitUntil(lambda page=page: len(page.report.rows) == 1)


def test_the_report_page_asks_for_another_classes_pin(qtbot, window, tmp_path):
    bob = create_journal(tmp_path, "Bob", "dot").learner
    change_settings(tmp_path, teacher_pin=hash_pin("2468"))
    window.go("report")
    page = window.current
    qtbot.waitUntil(lambda: page.report is not None)
    page.open_folder(bob.folder)
    type_pin(find_dialog_box(window), "2468")
    qtbot.waitUntil(lambda: page.report.rows[0].work.name == "Bob")


def test_another_data_directory_asks_for_the_default_classes_pin_too(qtbot, data_folder, tmp_path):
    change_settings(data_folder, teacher_pin=hash_pin("2468"))
    change_settings(tmp_path, teacher_pin=hash_pin("mine"))
    qtbot.addWidget(window := Window(tmp_path))
    window.go("teacher")
    for pin, expected in (("mine", "Pin"), ("mine", "Pin"), ("2468", "Teacher")):
        type_pin(window.current.box, pin)
        assert type(window.current).__name__ == f"{expected}Screen"


@pytest.fixture
def run_command(monkeypatch, capsys, tmp_path):
    """Runs a command with `--data-dir other`, and returns its exit status and output."""

    def run(*arguments, pins=()):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(pins)))
        status = main([*map(str, arguments), "--data-dir", str(tmp_path / "other")])
        return status, capsys.readouterr().out

    (tmp_path / "other").mkdir()
    return run


@pytest.mark.parametrize("is_platform_default", [True, False])
def test_solve_needs_the_default_classes_pin(
    run_command, data_folder, tmp_path, is_platform_default
):
    directory = get_default_data_directory() if is_platform_default else data_folder
    write_files(directory, {"class.json": json.dumps({"teacher_pin": hash_pin("2468")})})
    assert run_command("solve", WHO_IS_IT) == (1, "")
    assert run_command("solve", WHO_IS_IT, pins=["2468"])[0] == 0
    change_settings(tmp_path / "other", teacher_pin=hash_pin("mine"))
    assert run_command("solve", WHO_IS_IT, pins=["mine"]) == (1, "")
    assert run_command("solve", WHO_IS_IT, pins=["2468", "mine"])[0] == 0


@pytest.mark.parametrize("relative_path", ["learners/{id}", "learners/{id}/..", "hand-ins"])
def test_report_needs_the_pin_of_the_enclosing_class(run_command, tmp_path, relative_path):
    journal = create_journal(directory := tmp_path / "class", "Ada", "dot")
    (directory / "hand-ins").mkdir()
    homework.hand_in(journal, directory / "hand-ins" / "ada.tower")
    change_settings(directory, teacher_pin=hash_pin("2468"))
    path = directory / relative_path.format(id=journal.learner.id)
    assert run_command("report", path) == (1, "")
    status, output = run_command("report", path, pins=["2468"])
    assert status == 0 and "Ada" in output


def test_report_reaches_no_class_from_above_or_as_a_hand_in_directory(run_command, tmp_path):
    create_journal(directory := tmp_path / "school" / "class", "Ada", "dot")
    change_settings(directory, teacher_pin=hash_pin("2468"))
    change_settings(tmp_path / "other", hand_in_folder=directory.as_posix())
    for path in (tmp_path / "school", tmp_path / "other"):
        status, output = run_command("report", path)
        assert status == 1 and "Ada" not in output


def test_report_works_on_a_class_inside_the_program_directory(run_command, tmp_path, monkeypatch):
    program = write_files(tmp_path / "stick", {"class.json": '{"data_folder": "data"}'})
    monkeypatch.setattr("core.classroom.settings.program_folder", lambda: program)
    create_journal(program / "data", "Ada", "dot")
    assert run_command("report", program / "data")[0] == 0


@pytest.mark.parametrize("relative_path", [".", "hand-ins"])
def test_report_withholds_a_learner_with_a_pin(run_command, tmp_path, relative_path):
    journal = create_journal(directory := tmp_path / "class", "Ada", "secret-level")
    (directory / "hand-ins").mkdir()
    homework.hand_in(journal, directory / "hand-ins" / "ada.tower")
    change_profile(journal.learner, pin=hash_pin("moth"))
    status, output = run_command("report", directory / relative_path, "--json")
    assert (status, json.loads(output)["learners"]) == (1, [])
    arguments = "report", directory / relative_path, "--learner", "Ada"
    assert run_command(*arguments, pins=["lamp"]) == (1, "")
    assert "secret-level" in run_command(*arguments, pins=["moth"])[1]


def test_masking_goes_off_after_a_confirmation(window, data_folder):
    window.go("class")
    for choice, expected in (("Cancel", True), ("Turn masking off", False)):
        window.current.masking.click()
        confirm_choice(window, choice)
        assert window.current.masking.isChecked() == is_masking_active() == expected
    window.current.masking.click()
    assert is_masking_enabled(data_folder) and is_masking_active()


def test_a_class_needs_a_pin_to_turn_masking_off(window, data_folder):
    people.enrol(data_folder, ["Ada"])
    window.go("class")
    window.current.masking.click()
    confirm_choice(window, "Turn masking off")
    assert load_settings(data_folder).masking and "PIN" in window.current.outcome.text()
    set_pin(window, "class", "2468")
    window.current.masking.click()
    confirm_choice(window, "Turn masking off")
    assert not is_masking_enabled(data_folder)
    window.current.pin_form.remove_button.click()
    assert window.current.masking.isChecked() and is_masking_active()


def test_the_teacher_allows_downloads(window, data_folder):
    people.enrol(data_folder, ["Ada"])
    window.go("class")
    assert not window.current.downloads.isChecked()
    window.current.downloads.click()
    assert are_downloads_allowed(data_folder)


def test_a_conflict_copy_is_named_in_the_window(window, data_folder):
    write_files(data_folder, {"class.json": "{}", "class-LAPTOP7.json": '{"salt": "x"}'})
    window.go("teacher")
    assert "class-LAPTOP7.json" in window.toast.message.text()
    assert "class-LAPTOP7.json" in window.current.conflicts.text()


def test_opening_a_floor_keeps_those_that_a_colleague_opened(window, data_folder):
    window.go("assignments")
    change_settings(data_folder, open_floors=[2])
    window.current.floor_boxes[5].click()
    assert load_settings(data_folder).open_floors == {2, 5}
