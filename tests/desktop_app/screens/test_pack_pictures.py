"""A pack's pictures in the studio and in exports, and nothing from outside the pack."""

import base64
import json
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QColor, QImage

from core.classroom.settings import change_settings
from desktop_app.cli import main
from tests.classes import write_files
from tests.desktop_app.screens.test_studio import quick, settle  # noqa: F401
from tests.plays import level_data

GREEN, PINK = "#12fe34", "#fe12ab"
PROMPT = "![a lawn](../art/green.png) ![private](../../pink.png) Add."


def paint(path, colour):
    image = QImage(200, 100, QImage.Format.Format_RGB32)
    image.fill(QColor(colour))
    path.parent.mkdir(exist_ok=True)
    assert image.save(str(path))


@pytest.fixture
def pack(tmp_path, qapp):
    level = level_data({"answer": "2 + 3", "prompt": PROMPT})
    folder = write_files(tmp_path / "ours", {"pack.json": "{}", "week/sum.json": json.dumps(level)})
    paint(folder / "art" / "green.png", GREEN)
    paint(tmp_path / "pink.png", PINK)
    return folder


def mend(pack):
    """A whole pack is refused while a level points outside it."""
    assert main(["export", str(pack), "--moodle", str(pack.parent / "refused.xml")]) == 1
    level = pack / "week" / "sum.json"
    level.write_text(level.read_text().replace("![private](../../pink.png)", "private"))


def shows(widget, colour):
    return (QColor(colour).rgb().to_bytes(4, "little") * 100) in bytes(
        widget.grab().toImage().bits()
    )


def colours_in(bank):
    """Of the files that the question's text points at, as Moodle would find them."""
    text = ElementTree.parse(bank).find("question/questiontext")
    files = {file.get("name"): base64.b64decode(file.text) for file in text.findall("file")}
    names = re.findall(r'<img src="@@PLUGINFILE@@/([^"]+)"', text.findtext("text"))
    assert set(names) == files.keys()
    return [QImage.fromData(files[name]).pixelColor(9, 9).name() for name in names]


def open_studio(qtbot, window, file):
    window.go("studio", file=file)
    settle(qtbot, window.current)
    return window.current.page


def test_the_studio_shows_and_exports_them(qtbot, window, pack, tmp_path):
    page = open_studio(qtbot, window, pack / "week" / "sum.json")
    qtbot.waitUntil(lambda: shows(page.preview, GREEN), timeout=2000)
    assert not shows(page.preview, PINK)
    page.preview.setCurrentWidget(page.preview.answers)
    assert shows(page.preview, GREEN) and not shows(page.preview, PINK)
    page.export.export_to("moodle", bank := tmp_path / "bank.xml")
    qtbot.waitUntil(lambda: "Wrote" in page.export.outcome.toPlainText())
    assert colours_in(bank) == [GREEN]


def test_a_level_that_is_saved_into_a_class_pack_gains_them(qtbot, window, pack, tmp_path):
    (pack / "pack.json").unlink()
    change_settings(window.data_folder, pack_folders=[str(tmp_path)])
    window.reload_class()
    (loose := window.data_folder / "loose").mkdir()
    paint(window.data_folder / "art" / "green.png", GREEN)
    page = open_studio(qtbot, window, shutil.copy(pack / "week" / "sum.json", loose))
    assert not shows(page.preview, GREEN)
    window.current.save_to(pack / "week" / "copy.json")
    qtbot.waitUntil(lambda: shows(page.preview, GREEN), timeout=2000)


@pytest.mark.parametrize("named", ["pack", "file", "zip", "folder", "loose file"])
def test_moodle_gets_the_pictures_of_the_pack_alone(pack, tmp_path, named):
    if named in ("folder", "loose file"):
        (pack / "pack.json").unlink()
    if named in ("pack", "zip"):
        mend(pack)
    source = shutil.make_archive(pack, "zip", pack) if named == "zip" else pack
    source = pack / "week" / "sum.json" if "file" in named else source
    bank = tmp_path / "bank.xml"
    assert main(["export", str(source), "--moodle", str(bank)]) == 0
    assert colours_in(bank) == ([] if named == "loose file" else [GREEN])
    assert "private" in bank.read_text("utf-8")


def test_options_with_pictures_are_lettered_above_moodles_blank(pack, tmp_path):
    paint(pack / "art" / "photo.jpg", "black")
    options = [{"text": "![x](art/green.png)"}, {"text": "![y](art/photo.jpg)", "when": True}]
    write_files(pack, {"pick.json": json.dumps(level_data({"type": "choose", "options": options}))})
    bank = tmp_path / "bank.xml"
    assert main(["export", str(pack / "pick.json"), "--moodle", str(bank)]) == 0
    assert colours_in(bank) == [GREEN, "#000000"]
    assert "{1:MULTICHOICE_V:%0%A~=B}" in bank.read_text("utf-8")


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs poppler to draw the PDF")
def test_a_worksheet_has_them(pack, tmp_path):
    pdf = tmp_path / "sheets.pdf"
    assert main(["export", str(pack / "week" / "sum.json"), "--pdf", str(pdf), "--variants=1"]) == 0
    page = QImage.fromData(subprocess.check_output(["pdftoppm", "-r", "9", "-l", "1", pdf]))
    dots = [page.pixelColor(x, y) for x in range(page.width()) for y in range(page.height())]
    assert sum(dot.green() - dot.red() > 150 for dot in dots) > 100
    assert not any(dot.red() - dot.green() > 150 for dot in dots)
