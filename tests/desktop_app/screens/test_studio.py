import json
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from core.classroom.draft import kept_drafts
from core.level.templates import template_files
from desktop_app.screens.studio import bench, verdict
from desktop_app.style import apply_preferences
from tests.tools.test_reference import levels_in

CTRL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(verdict, "VARIANTS", 2)
    monkeypatch.setattr(bench, "PAUSE_MS", 10)


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "bill.json").write_bytes(template_files()[0].read_bytes())
    return path


@pytest.fixture
def studio(window, qtbot, file):
    window.go("studio", file=file)
    settle(qtbot, window.current)
    return window.current


def settle(qtbot, studio):
    qtbot.waitUntil(
        lambda: studio.page.is_settled and bool(studio.page.preview.area), timeout=30000
    )


def fill(studio, place, text):
    box = studio.page.form.inputs[place]
    box.setFocus()
    box.selectAll()
    box.insertPlainText(text)
    return box


def edit_elsewhere(file, title):
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"title": title}), "utf-16")


def title_of(file):
    return json.loads(file.read_bytes())["title"]


def test_the_tutorial_makes_the_file_that_it_shows(window, qtbot, tmp_path):
    window.go("teacher")
    window.current.page_buttons["studio"].click()
    studio = window.current
    studio.page.template_buttons["the-bill"].click()
    fill(studio, "title", "The school trip")
    fill(studio, "intro", "The class is off to the zoo.")
    fill(studio, "given.prices.columns", "child, adult, coach")
    qtbot.waitUntil(lambda: studio.page.is_settled, timeout=30000)
    assert "labels differ" in studio.page.form.messages["compute.bill"].text()
    fill(studio, "given.order.columns", "child, adult, coach")
    fill(studio, "given.prices.value", "4, 7, 90")
    box = fill(studio, "tasks[0].prompt", "What does the trip cost?")
    settle(qtbot, studio)
    assert box.hasFocus() and studio.page.verdict.status.text().startswith("✓")
    assert (window.width(), window.height()) == (1280, 680)

    preview = studio.page.preview
    preview.next_button.click()
    qtbot.waitUntil(lambda: preview.area.play.variant == 1, timeout=30000)
    child, adult, coach = preview.area.play.rule.calculation.givens["order"]
    answers = preview.answers.toPlainText()
    assert f"= {4 * child + 7 * adult + 90 * coach:.0f}" in answers
    assert f"{101 + child + adult + coach:.0f}" in answers and "added-not-multiplied" in answers

    studio.save_to(saved := tmp_path / "trip.json")
    assert json.loads(saved.read_bytes()) == levels_in("docs/first-level.md")[0]
    assert not kept_drafts(window.data_folder)


def test_a_fault_leads_to_its_field_or_its_line(studio, qtbot):
    page = studio.page
    box = fill(studio, "tasks[0].answer", "bil")
    settle(qtbot, studio)
    page.verdict.list.setFocus()
    page.verdict.list.setCurrentRow(0)
    qtbot.keyClick(page.verdict.list, Qt.Key.Key_Return)
    assert box.hasFocus() and "“bill”" in box.accessibleDescription()
    assert '"bil"' in page.json.text().split("\n")[page.json.faulty_lines[0] - 1]
    qtbot.keyClick(box, Qt.Key.Key_Z, CTRL)
    assert page.form.inputs["tasks[0].answer"].text() == "bill" and not studio.draft.is_unsaved


@pytest.mark.parametrize(
    ("place", "typed", "completed"),
    [
        ("compute.bill", "1-sof", "1-softmax("),
        ("compute.bill", "pric", "prices"),
        ("tasks[0].catches", "signs-d", "signs-dropped"),
    ],
)
def test_names_operations_and_slips_are_completed(studio, qtbot, place, typed, completed):
    qtbot.keyClicks(box := fill(studio, place, ""), typed)
    qtbot.keyClick(box.completer.popup(), Qt.Key.Key_Return)
    assert box.text() == completed and completed in studio.draft.text


def test_a_file_edited_elsewhere_is_followed(studio, file):
    edit_elsewhere(file, "Theirs")
    studio.follow_file()
    assert studio.page.form.inputs["title"].text() == "Theirs" and not studio.draft.is_unsaved


@pytest.mark.parametrize(("winner", "loser"), [("Mine", "Theirs"), ("Theirs", "Mine")])
def test_a_conflict_overwrites_nothing_and_keeps_both(studio, window, file, winner, loser):
    fill(studio, "title", "Mine")
    edit_elsewhere(file, "Theirs")
    studio.save()
    assert title_of(file) == "Theirs" and studio.alarm.isVisible()
    (studio.mine_button if winner == "Mine" else studio.theirs_button).click()
    studio.save()
    assert title_of(file) == winner
    assert [draft.title for draft in kept_drafts(window.data_folder)] == [loser]


def test_unsaved_work_outlives_a_crash_leaving_and_a_failed_save(studio, window, qtbot, file):
    fill(studio, "title", "Typed")
    settle(qtbot, studio)
    assert [draft.title for draft in kept_drafts(window.data_folder)] == ["Typed"]
    fill(studio, "given.order name", "basket")
    window.go("tower")
    window.go("studio", file=file)
    studio = window.current
    assert "dot(prices, basket)" in studio.page.json.text() and title_of(file) == "The bill"
    studio.save_to(file.parent / "unplugged" / "bill.json")
    assert "Not saved" in studio.alarm_label.text() and len(kept_drafts(window.data_folder)) == 1


def test_a_deleted_file_becomes_a_draft(studio, window, file):
    file.unlink()
    studio.go_back()
    assert [draft.title for draft in kept_drafts(window.data_folder)] == ["The bill"]


def test_a_built_in_level_is_copied_under_a_new_id_and_exported(window, qtbot, tmp_path):
    window.go("studio")
    studio = window.current
    row = [entry.id for entry in window.catalog.entries].index("film-night")
    studio.page.level_list.setCurrentRow(row)
    qtbot.keyClick(studio.page.level_list, Qt.Key.Key_Return)
    settle(qtbot, studio)
    assert studio.page.preview.level.id == "my-film-night"
    panel = studio.page.export
    panel.names.setPlainText("Zoë\nBen")
    panel.export_to("pdf", pdf := tmp_path / "sheets.pdf")
    qtbot.waitUntil(lambda: bool(panel.outcome.toPlainText()), timeout=30000)
    assert "the steer task “fan” is left out" in panel.outcome.toPlainText()
    assert pdf.read_bytes().count(b"/Type /Page\n") == 3  # Two pupils, and the key.


def test_ticked_levels_go_to_moodle_from_the_teachers_desk(window, qtbot, tmp_path):
    window.go("export")
    screen = window.current
    [item] = screen.level_list.findItems("Film night", Qt.MatchFlag.MatchStartsWith)
    item.setCheckState(Qt.CheckState.Checked)
    screen.panel.count.setValue(2)
    screen.panel.export_to("moodle", bank := tmp_path / "bank.xml")
    qtbot.waitUntil(lambda: bool(screen.panel.outcome.toPlainText()), timeout=30000)
    assert bank.read_bytes().count(b'type="cloze"') == 2


def test_added_numbers_wait_with_their_name_selected(studio, qtbot):
    form = studio.page.form
    before = set(form.inputs)
    next(b for b in form.findChildren(QPushButton) if b.text() == "+ Add numbers").click()
    [name] = (box for at, box in form.inputs.items() if at not in before and at.endswith(" name"))
    qtbot.waitUntil(lambda: form.focusWidget() is name)
    assert name.textCursor().selectedText() == name.text() != ""


def test_a_name_fits_on_one_line_in_large_text(window, qtbot, file):
    apply_preferences(replace(window.preferences, large_text=True))
    window.go("studio", file=file)
    settle(qtbot, window.current)
    form = window.current.page.form
    box = form.inputs["given.prices name"]
    assert box.viewport().width() > box.fontMetrics().horizontalAdvance("ticket_prices")
    assert form.widget().width() <= form.viewport().width()
