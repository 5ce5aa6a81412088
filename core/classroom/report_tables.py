"""A report as tables of plain cells, which the screen, the terminal and a spreadsheet all show."""

import csv
import io
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from core.classroom.remarking import Remarked, slip_advice
from core.classroom.report import Owed, Report, Row, Standing
from core.classroom.shelf import Shelf
from core.classroom.spreadsheet_text import escape_text
from core.files import write_whole, writing_to
from core.notation import Notation
from core.progress.records import local_time

MOST_SLIPS = 30
Cell = str | int


@dataclass
class Table:
    headings: list[str]
    rows: list[list[Cell]] = field(default_factory=list)
    links: list[tuple[Row, str]] = field(default_factory=list)
    """For each row, the learner and level that it is about, if any."""

    def with_headings(self) -> list[list[Cell]]:
        return [[*self.headings], *self.rows]

    def as_json(self) -> list[dict[str, Cell]]:
        keys = [heading.lower().replace(" ", "_") for heading in self.headings]
        return [dict(zip(keys, row, strict=True)) for row in self.rows]


def levels_table(report: Report) -> Table:
    """Learners against levels. A cell holds stars: 0 if tried but not won, nothing if untried."""
    table = Table(["Learner", "Stars", "Levels won", *report.titles.values()])
    for row in report.rows:
        stars = {key: len(standing.stars) for key, standing in row.standings.items()}
        cells: list[Cell] = [stars.get(key, "") for key in report.titles]
        table.rows.append([row.work.name, row.stars, sum(map(bool, stars.values())), *cells])
    return table


def stuck_table(report: Report) -> Table:
    table = Table(
        ["Learner", "Level", "Task", "Wrong answers", "Hints", "Usual slip", "Last tried"]
    )
    for row, key, standing in report.stuck():
        counts: list[Cell] = [standing.wrong, standing.hints, _usual_slip(standing)]
        place: list[Cell] = [row.work.name, report.titles[key], standing.stuck_on or ""]
        table.rows.append([*place, *counts, _when(standing.last_at)])
        table.links.append((row, key))
    return table


def missing_table(report: Report, today: date) -> Table:
    table = Table(["Learner", "Assignment", "Due", "State", "Still to win", "Won late"])
    for owed in report.owed():
        row, assignment, missing, late = owed
        titles = (", ".join(report.titles[key] for key in keys) for keys in (missing, late))
        due = assignment.due.isoformat() if assignment.due else ""
        table.rows.append([row.work.name, assignment.title, due, _state(owed, today), *titles])
        table.links.append((row, (missing or late)[0]))
    return table


def slips_table(report: Report, shelf: Shelf) -> Table:
    table = Table(["Slip", "Level", "Learners", "Times", "Advice", "Who"])
    for key, slip, learners, times in report.slips()[:MOST_SLIPS]:
        advice, names = slip_advice(key, slip, shelf), ", ".join(row.work.name for row in learners)
        table.rows.append([slip, report.titles[key], len(learners), times, advice, names])
        table.links.append((learners[0], key))
    return table


def answers_table(answers: list[Remarked]) -> Table:
    table = Table(["When", "Task", "Their numbers", "Answer", "Expected", "Verdict", "Feedback"])
    for each in answers:
        given: list[Cell] = [_when(each.time), each.task, each.numbers, each.typed, each.expected]
        table.rows.append([*given, _verdict(each), each.feedback])
    return table


def write_csv(table: Table, path: Path, notation: Notation) -> None:
    """Excel needs a byte-order mark to see UTF-8, and semicolons where 0,5 is a number."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if notation.decimal == "," else ",")
    writer.writerows([_kept_as_text(cell) for cell in row] for row in table.with_headings())
    with writing_to(path):
        write_whole(path, text.getvalue().encode("utf-8-sig", errors="replace"))


def _kept_as_text(cell: Cell) -> Cell:
    return escape_text(cell) if isinstance(cell, str) else cell


def _usual_slip(standing: Standing) -> str:
    return max(standing.slips, key=standing.slips.__getitem__, default="")


def _state(owed: Owed, today: date) -> str:
    if not owed.missing:
        return "done late"
    return "overdue" if owed.assignment.is_overdue(today) else "to do"


def _verdict(answer: Remarked) -> str:
    then, now = answer.verdict_then, answer.verdict_now
    verdict = then if now in ("", then) else f"{then} then, {now} now"
    return f"{verdict} (level edited since)" if answer.edited else verdict


def _when(time: str) -> str:
    moment = local_time(time)
    return f"{moment:%Y-%m-%d %H:%M}" if moment else ""
