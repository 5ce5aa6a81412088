"""Markup and a formula in every name, title, label, prompt and answer. All must stay text."""

import csv
import json
import re
from unittest.mock import patch
from xml.etree import ElementTree

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QLabel,
    QMenu,
    QTabBar,
)

from core.classroom.report_tables import levels_table, missing_table, stuck_table, write_csv
from core.errors import InputError
from core.level.loading import load_level
from core.notation import ENGLISH
from desktop_app.exporting import export
from desktop_app.screens.autoplay import settle
from desktop_app.screens.play import PlayScreen
from desktop_app.tasks import hands
from tests.classes import finish, play_sum, report_on
from tests.endurance.campaign import main
from tests.endurance.levels import sound_levels
from tests.endurance.monkey import come_to_rest, places
from tests.endurance.mutations import slots
from tests.endurance.sandbox import MARKUP, PACK_LEVEL, game_in

TAG, AMPERSAND = "<u>Zq", "R&D"
PROSE = {"title", "blurb", "intro", "outro", "prompt", "after", "reason", "help", "label", "about"}


def with_markup(level):
    """Labels are changed wherever they are quoted, so that expressions still find them."""
    level, labels = json.loads(json.dumps(level)), set()
    for holder, key in list(slots(level)):
        value = holder[key]
        if key in ("rows", "columns", "items", "options", "hints") and isinstance(value, list):
            labels.update(each for each in value if isinstance(each, str) and key != "hints")
            for n, each in enumerate(value):
                value[n] = MARKUP + each if isinstance(each, str) else each
                if isinstance(each, dict):
                    each["text"] = MARKUP + each["text"]
        elif key in PROSE and isinstance(value, str) and holder is not level.get("compute"):
            holder[key] = MARKUP if key in ("title", "label") else f"{MARKUP} {value}"
    text = json.dumps(level, ensure_ascii=False)
    return re.sub(r"(?<!\w)'([^'\"]*)'", lambda m: f"'{MARKUP * (m[1] in labels)}{m[1]}'", text)


def misread_texts():
    """Where Qt would take a user's text for a tag, or its & for a shortcut."""
    for widget in QApplication.allWidgets():
        rich, captions = [widget.toolTip()], []
        if isinstance(widget, QLabel) and widget.textFormat() != Qt.TextFormat.PlainText:
            rich.append(widget.text())
        elif isinstance(widget, QAbstractButton):
            captions = [widget.text()]
        elif isinstance(widget, QTabBar):
            captions = map(widget.tabText, range(widget.count()))
        elif isinstance(widget, QMenu):
            captions = [action.text() for action in widget.actions()]
        elif isinstance(widget, QAbstractItemView) and widget.model():
            rich += _tips_in(widget)
        if any(TAG in text for text in rich) or any(AMPERSAND in text for text in captions):
            yield f"{type(widget).__name__} in {type(widget.parent()).__name__}"


def _tips_in(view):
    model, tip = view.model(), Qt.ItemDataRole.ToolTipRole
    cells = (model.index(row, column) for row in range(40) for column in range(8))
    orientations = (Qt.Orientation.Horizontal, Qt.Orientation.Vertical)
    heads = (model.headerData(0, each, tip) for each in orientations if model.index(0, 0).isValid())
    return [str(text) for text in (*(cell.data(tip) for cell in cells if cell.isValid()), *heads)]


def inspect(window, tally):
    settle()
    tally.counts["pages inspected"] += 1
    tally.counts["labels with markup"] += sum(TAG in w.text() for w in window.findChildren(QLabel))
    for place in misread_texts():
        tally.fault(f"markup is live in a {place}", tally.doing)


def play_with_markup(window, path, tally):
    window.go("play", level=str(path), afresh=True)
    if not isinstance(window.current, PlayScreen):
        tally.counts["not opened"] += 1
        return
    area, rule = window.current.area, window.current.play.rule
    inspect(window, tally)
    if rule.task.kind == "enter":
        area.task.act_out([MARKUP] * len(rule.start()))
        area.go_on()
        hands.wait_while(lambda: area.is_marking)
        inspect(window, tally)
    while area.is_open:
        area.hint()
    inspect(window, tally)


def export_with_markup(path, kind, tally):
    file = path.with_suffix(f".{kind}")
    try:
        finish(export([load_level(path)], kind, file, [MARKUP]))
    except InputError:  # Only some types of task go on paper.
        return
    tally.counts[kind] += 1
    for element in ElementTree.parse(file).iter() if kind == "moodle" else ():
        is_html = element.get("format") == "html"
        if element.tag == "u" or (is_html and TAG in element.findtext("text", "")):
            tally.fault(f"markup is live in Moodle's {element.tag}", tally.doing)


def check_spreadsheets(window, path, tally):
    report = report_on(window.data_folder)
    for table in (levels_table(report), stuck_table(report), missing_table(report, window.today())):
        write_csv(table, path, ENGLISH)
        with path.open(encoding="utf-8-sig", newline="") as file:
            cells = [cell for row in csv.reader(file) for cell in row if TAG in cell]
        if not cells or any(cell.startswith("=") for cell in cells):
            tally.fault("a formula is live in a spreadsheet, or a name is missing", cells)


def run(tally, count, scratch):
    def set_html(document, html, real=QTextDocument.setHtml):  # For both screen and paper.
        tally.counts["documents"] += 1
        if TAG in html:
            tally.fault("markup is live in a document", tally.doing)
        real(document, html)

    levels, path = sound_levels(), scratch / "marked.json"
    with game_in(scratch, tally) as window, patch.object(QTextDocument, "setHtml", set_html):
        play_sum(window.journal, PACK_LEVEL, 1, 2, 3)
        window.journal.append("win", level=window.catalog.floors[-1].entries[-1].id)
        check_spreadsheets(window, scratch / "report.csv", tally)
        for dice in tally.inputs(count):
            screens = places(window, dice)
            if (place := tally.number - len(screens)) < 0:
                tally.doing, arguments = screens[place]
                window.go(tally.doing, **arguments)
                errand = getattr(window.current, "errand", None)
                hands.wait_while(lambda errand=errand: errand and errand.busy)
                inspect(window, tally)
                come_to_rest(window)
                continue
            level = levels[place % len(levels)]
            tally.doing = level["id"], level["tasks"][0]["id"]
            path.write_text(with_markup(level), encoding="utf-8")
            play_with_markup(window, path, tally)
            for kind in ("pdf", "moodle"):
                export_with_markup(path, kind, tally)


if __name__ == "__main__":
    main(run, 320)
