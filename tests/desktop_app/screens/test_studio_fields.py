"""Every edit in the studio's form is applied, or refused at its field and in the verdict."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from core.classroom import level_edits
from desktop_app.screens.studio.boxes import FieldBox
from tests.desktop_app.screens.test_studio import CTRL, file, fill, quick, settle, studio

__all__ = ["file", "quick", "studio"]  # Fixtures.
NAME = "given.order name"


def get_status(studio):
    return studio.page.verdict.status.text()


@pytest.mark.parametrize(
    ("json_path", "name", "expected"),
    [
        (NAME, "notas del año", "notas_del_año"),
        (NAME, "prices", "taken"),
        (NAME, "", "letters"),
        (NAME, "if", "meaning"),
        ("compute.bill name", "pi", "meaning"),
        ("compute.bill name", "2nd", "letter first"),
    ],
)
def test_a_refused_name_is_an_error_at_its_field(studio, qtbot, json_path, name, expected):
    before = studio.draft.text
    qtbot.keyClick(box := fill(studio, json_path, name), Qt.Key.Key_Return)
    settle(qtbot, studio)
    message = studio.page.form.messages[json_path]
    assert (
        message.isVisible()
        and expected in message.text()
        and expected in box.accessibleDescription()
    )
    assert get_status(studio) == "✕ 1 fault" and studio.draft.text == before


def test_a_refused_name_outlives_other_edits_until_it_is_corrected(studio, qtbot):
    form = studio.page.form
    qtbot.keyClick(fill(studio, NAME, "notas del año"), Qt.Key.Key_Return)
    next(b for b in form.findChildren(QPushButton) if b.text() == "+ Add numbers").click()
    settle(qtbot, studio)
    assert form.inputs[NAME].text() == "notas del año" and get_status(studio) == "✕ 1 fault"
    qtbot.keyClick(fill(studio, NAME, "año"), Qt.Key.Key_Return)
    settle(qtbot, studio)
    assert "dot(prices, año)" in studio.draft.text and get_status(studio).startswith("✓")


def test_undo_takes_back_a_refused_name(studio, qtbot):
    qtbot.keyClick(fill(studio, NAME, "a b"), Qt.Key.Key_Z, CTRL)
    assert studio.page.form.inputs[NAME].text() == "order" and get_status(studio).startswith("✓")


def test_the_verdict_is_withdrawn_while_an_edit_is_not_checked(studio, qtbot):
    fill(studio, NAME, "basket")
    assert "Enter" in get_status(studio)
    fill(studio, "title", "Another")
    assert get_status(studio) == "Checking…"
    settle(qtbot, studio)
    assert "dot(prices, basket)" in studio.draft.text and get_status(studio).startswith("✓")


def test_every_field_is_applied_or_shows_an_error(studio, qtbot):
    form = studio.page.form
    boxes = {path: box for path, box in form.inputs.items() if isinstance(box, FieldBox)}
    assert len(boxes) > 20
    for json_path, box in boxes.items():
        original = box.text()
        fill(studio, json_path, "notas del año")
        is_refused = form.messages[json_path].isVisible()
        assert is_refused or "año" in studio.draft.text, json_path
        assert not get_status(studio).startswith("✓"), json_path
        fill(studio, json_path, original)


def test_the_angle_unit_is_chosen_from_a_menu(studio, qtbot):
    qtbot.keyClick(studio.page.form.inputs["angles"], Qt.Key.Key_End)
    assert json.loads(studio.draft.text)["angles"] == "degrees"


def test_renaming_leaves_parameters_and_keyword_arguments_alone():
    data = level_edits.read_data(
        json.dumps(
            {
                "given": {"temperature": 2},
                "functions": {"f(temperature)": "2 * temperature", "g(x)": "x * temperature"},
                "compute": {"y": "softmax([1, 2], temperature=temperature) * (temperature == 2)"},
            }
        )
    )
    level_edits.rename(data, "temperature", "t")
    assert data["functions"] == {"f(temperature)": "2 * temperature", "g(x)": "x * t"}
    assert data["compute"]["y"] == "softmax([1, 2], temperature=t) * (t == 2)"
