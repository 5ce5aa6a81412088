"""`token-tower report FOLDER [--csv FILE] [--learner NAME]`"""

import argparse
import json
import sys
from datetime import date
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

from core.classroom import report_tables as tables
from core.classroom.access import list_teacher_requirements
from core.classroom.gathering import report_sources
from core.classroom.remarking import remark
from core.classroom.report import Report, Row, build_report
from core.classroom.report_tables import Table
from core.classroom.settings import find_data_folder, load_settings
from core.classroom.shelf import Shelf
from core.errors import InputError
from core.level.catalog import load_catalog
from core.level.faults import suggestion
from core.notation import Notation, notation_for
from core.progress.names import find_name_matches
from desktop_app.collation import create_collation_key
from desktop_app.commands.pin_prompt import verify_pins
from desktop_app.commands.steps import finish


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, metavar="FOLDER", help="a data folder, or a folder of hand-ins"
    )
    parser.add_argument("--csv", type=Path, metavar="FILE", help="save learners against levels")
    parser.add_argument("--learner", metavar="NAME", help="show one learner's answers, re-marked")
    parser.add_argument("--locale", default="en", help="for numbers and sorting, such as de_DE")


def run(args: argparse.Namespace) -> int:
    notation = notation_for(args.locale)
    data_folder = find_data_folder(args.data_dir)
    folders, home = report_sources(args.folder.absolute(), data_folder)
    verified_pins = verify_pins("report", list_teacher_requirements(data_folder, folders))
    settings = load_settings(home)
    shelf = Shelf(load_catalog(), home, settings.pack_folders)
    name_key = create_collation_key(args.locale)
    build = partial(build_report, folders, home, settings, shelf, name_key=name_key)
    report = finish(build(verified_pins), _show_progress)
    if locked := find_name_matches(args.learner or "", report.locked, attrgetter("owner")):
        report = finish(build(verified_pins | verify_pins("report", locked)), _show_progress)
    if args.csv:
        tables.write_csv(tables.levels_table(report), args.csv, notation)
    if args.learner:
        _print(_answers(_row_of(args.learner, report), report, shelf, notation), args.json)
    else:
        _print_class(report, shelf, args.json)
    for fault in report.faults:
        print(_printable(fault), file=sys.stderr)
    return 1 if report.faults else 0


def _print_class(report: Report, shelf: Shelf, as_json: bool) -> None:
    sections = {
        "stuck": tables.stuck_table(report),
        "missing": tables.missing_table(report, date.today()),
        "slips": tables.slips_table(report, shelf),
    }
    if as_json:
        learners = {"learners": [_learner_json(row) for row in report.rows]}
        print(json.dumps(learners | {name: table.as_json() for name, table in sections.items()}))
    else:
        grid = tables.levels_table(report)
        _print({"learners": Table(grid.headings[:3], [r[:3] for r in grid.rows])} | sections, False)


def _learner_json(row: Row) -> dict[str, Any]:
    levels = {
        key: {"stars": len(s.stars), "answers": s.answers, "wrong": s.wrong, "hints": s.hints}
        for key, s in row.standings.items()
    }
    return {"id": row.work.id, "name": row.work.name, "stars": row.stars, "levels": levels}


def _row_of(name: str, report: Report) -> Row:
    by_id = [row for row in report.rows if row.work.id == name.strip().casefold()]
    if rows := by_id or find_name_matches(name.strip(), report.rows, attrgetter("work.name")):
        return rows[0]
    known = [row.work.name for row in report.rows]
    raise InputError(f"There is no learner “{name}”.{suggestion(name, known)}")


def _answers(row: Row, report: Report, shelf: Shelf, notation: Notation) -> dict[str, Table]:
    records = row.work.records()
    return {
        key: tables.answers_table(finish(remark(records, key, shelf, notation)))
        for key in report.titles
        if key in row.standings
    }


def _print(sections: dict[str, Table], as_json: bool) -> None:
    if as_json:
        print(json.dumps({name: table.as_json() for name, table in sections.items()}))
        return
    for name, table in sections.items():
        lines = [[_printable(cell) for cell in row] for row in table.with_headings()]
        widths = [min(max(map(len, column)), 40) for column in zip(*lines, strict=True)]
        print(f"== {name} ==")
        for line in lines if table.rows else [["none"]]:
            print("  ".join(map(str.ljust, line, widths, strict=False)).rstrip())
        print()


def _printable(cell: object) -> str:
    """What a pupil typed must not be able to drive the teacher's terminal."""
    return "".join(character if character.isprintable() else " " for character in str(cell))


def _show_progress(step: tuple[int, int]) -> None:
    if sys.stderr.isatty():
        done, total = step
        end = "\n" if done == total else ""
        print(f"\rRead {done} of {total} learners", end=end, file=sys.stderr, flush=True)
