import pytest
from PySide6.QtCore import QMimeData, Qt, QUrl

from core.classroom.settings import load_settings
from tests.core.classroom.test_roster_exports import ROSTERS, SAMPLES
from tests.desktop_app.commands.test_export_names import NAMES_BY_ENCODING, write_roster


@pytest.fixture
def card(window):
    window.go("learners")
    yield (card := window.current.roster)
    card.box.clear()


def click_add(card, data_directory):
    card.add_button.click()
    return list(load_settings(data_directory).roster.values())


def choose_item(picker, index):
    picker.setCurrentIndex(index)
    picker.activated.emit(index)


@pytest.mark.parametrize("file_name", SAMPLES)
def test_a_pasted_roster_is_enrolled_correctly_or_after_a_question(file_name, card, data_folder):
    selectors, expected = SAMPLES[file_name]
    card.box.setPlainText((ROSTERS / file_name).read_text("utf-8"))
    if selectors:
        assert click_add(card, data_folder) == []
        assert card.editor.table.isVisible() and "Which columns" in card.editor.outcome.text()
        for picker, selector in zip(card.editor.pickers, selectors, strict=False):
            choose_item(picker, int(selector) if selector.isdigit() else 1)
        card.editor.confirmation.click()
    assert click_add(card, data_folder) == expected


def test_a_heading_can_be_unticked_and_an_edit_withdraws_the_confirmation(card, data_folder):
    card.box.setPlainText((ROSTERS / "gradebook.csv").read_text("utf-8"))
    card.box.setPlainText("Imię;Nazwisko\nAnna;Nowak")
    card.editor.confirmation.click()
    card.box.appendPlainText("Jan;Lis")
    assert click_add(card, data_folder) == []
    card.editor.preview.item(0).setCheckState(Qt.CheckState.Unchecked)
    card.editor.confirmation.click()
    assert click_add(card, data_folder) == ["Anna Nowak", "Jan Lis"]


@pytest.mark.parametrize("encoding", NAMES_BY_ENCODING)
def test_accents_from_a_code_page_are_confirmed_first(encoding, card, data_folder, tmp_path):
    expected, encodings = NAMES_BY_ENCODING[encoding], card.editor.encodings
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(write_roster(tmp_path, expected, encoding))])
    card.box.insertFromMimeData(dropped)
    assert click_add(card, data_folder) == [] and "accents" in card.editor.outcome.text()
    choose_item(encodings, encodings.findText(encoding, Qt.MatchFlag.MatchContains))
    card.editor.confirmation.click()
    assert click_add(card, data_folder) == expected
    assert not encodings.isVisible()


def test_a_unicode_file_needs_no_confirmation(card, data_folder, tmp_path):
    card.editor.load_file(write_roster(tmp_path, ["Zoë North"], "utf-16"))
    assert click_add(card, data_folder) == ["Zoë North"]


def test_the_export_panel_asks_too(window, tmp_path):
    window.go("export")
    panel = window.current.panel
    panel.names.setPlainText((ROSTERS / "greek-headings.csv").read_text("utf-8"))
    panel.export_to("pdf", tmp_path / "sheets.pdf")
    assert "Which columns" in panel.outcome.toPlainText()
    panel.roster.confirmation.click()
    assert panel.roster.get_names() == SAMPLES["greek-headings.csv"][1]


def test_a_table_is_shown_beside_its_names_with_room_for_ten(card, qtbot):
    rows = "".join(f"Surname{n},Given{n},p{n}@example.org\n" for n in range(30))
    card.box.setPlainText(f"Last name,First name,Email\n{rows}")
    table, preview = card.editor.table, card.editor.preview
    qtbot.waitUntil(lambda: preview.x() > table.geometry().right())
    assert preview.viewport().height() >= 10 * preview.sizeHintForRow(0)
    assert card.window().size().toTuple() == (1280, 680)


def test_the_saved_message_stays_until_more_names_are_typed(card, window):
    card.box.setPlainText("Ann Lee")
    card.add_button.click()
    assert window.current.outcome.text().startswith("Saved.")
    card.box.setPlainText("Bo Kim")
    assert window.current.outcome.text() == ""
