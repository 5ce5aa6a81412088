"""What a learner can do by accident: mistype a name, or change files from a file dialog."""

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileSystemModel, QPushButton

from core.classroom.people import class_list, enrol
from core.classroom.settings import load_settings

ROSTER = ["Priya Patel", "Wałęsa Łukasz", "Noor, Amal", "Ben South"]


def submit_name(qtbot, window, name):
    enrol(window.data_folder, ROSTER)
    window.go("players")
    (screen := window.current).name_box.setText(name)
    qtbot.keyClick(screen.name_box, Qt.Key.Key_Return)
    return screen


def list_names(data_directory):
    return {each.name for each in class_list(data_directory, load_settings(data_directory))}


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Pryia Patel", "Priya Patel"),
        ("lukasz walesa", "Wałęsa Łukasz"),
        ("Amal Noor", "Noor, Amal"),
        ("Ven South", "Ben South"),
    ],
)
def test_a_mistyped_name_offers_the_enrolled_learner(qtbot, window, typed, expected):
    screen = submit_name(qtbot, window, typed)
    assert list_names(window.data_folder) == {"Ada", *ROSTER}
    assert screen.players.currentItem().text() == expected
    screen.namesake_button.click()
    assert typed in list_names(window.data_folder)


def test_an_unrelated_name_starts_at_once(qtbot, window):
    submit_name(qtbot, window, "Zed Quill")
    assert "Zed Quill" in list_names(window.data_folder)


@pytest.mark.parametrize(
    ("screen_name", "button_text"),
    [
        ("homework", "Save my file…"),
        ("players", "Open a take-home file…"),
        ("lab", "Open a folder…"),
    ],
)
def test_a_learners_file_dialog_cannot_rename_or_delete(qtbot, window, screen_name, button_text):
    window.go(screen_name)
    read_only_flags = []

    def inspect_dialog():
        dialog = QApplication.activeModalWidget()
        read_only_flags.append(dialog.findChild(QFileSystemModel).isReadOnly())
        dialog.reject()

    QTimer.singleShot(0, inspect_dialog)
    buttons = window.current.findChildren(QPushButton)
    next(button for button in buttons if button.text() == button_text).click()
    qtbot.waitUntil(lambda: bool(read_only_flags))
    assert read_only_flags == [True]
