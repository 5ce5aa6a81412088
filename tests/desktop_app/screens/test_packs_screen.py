import pytest
from PySide6.QtWidgets import QMessageBox

from tests.classes import write_zip
from tests.core.classroom.test_pack_installer import PACKS, list_levels, make_levels
from tests.desktop_app.screens.test_classroom import answer


def wait_for_packs(qtbot, window):
    screen = window.current
    qtbot.waitUntil(lambda: "Reading" not in screen.outcome.text())
    return [screen.packs.item(row).text() for row in range(screen.packs.count())]


def test_a_bad_file_does_not_stop_the_packs_dropped_with_it(qtbot, window, tmp_path):
    (bad_path := tmp_path / "bad.zip").write_text("half a download")
    window.open_files([PACKS / "Fractions (1).zip", bad_path, PACKS / "Fractions (2).zip"])
    assert sorted(wait_for_packs(qtbot, window)) == ["Fractions", "Fractions (2)"]
    assert "bad.zip: It is not a zip" in window.current.outcome.text()


@pytest.mark.parametrize(
    ("choice", "message", "expected_titles"),
    [
        ("Keep both", "Added “Sums (2)”.", ["A", "A", "B", "C"]),
        ("Replace", "Updated “Sums”.", ["A", "C"]),
        ("Cancel", "“Sums (1).zip” was not added.", ["A", "B"]),
    ],
)
def test_a_conflict_is_a_question(
    choice, message, expected_titles, qtbot, window, data_folder, tmp_path
):
    window.shelf.install(write_zip(tmp_path / "Sums.zip", make_levels("a", "b")))
    window.open_files([write_zip(tmp_path / "Sums (1).zip", make_levels("a", "c"))])
    qtbot.waitUntil(lambda: bool(window.findChildren(QMessageBox)))
    answer(window, choice)
    qtbot.waitUntil(lambda: window.current.outcome.text() == message)
    levels = list_levels(data_folder)
    assert sorted(levels.values()) == expected_titles and "pack:sums/a" in levels
