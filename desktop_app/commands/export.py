"""`token-tower export LEVEL... (--pdf FILE | --moodle FILE) [--variants N | --names FILE]`"""

import argparse
import json
import os
from collections.abc import Callable
from pathlib import Path

from core.classroom.worksheet import MOST_SHEETS
from core.level.faults import at
from core.level.format import Level
from core.level.loading import parse_level
from core.level.source import parse_json
from core.notation import notation_for
from core.play.checking import check_level
from desktop_app.commands.arguments import counted_from
from desktop_app.commands.roster_options import add_roster_arguments, read_names
from desktop_app.commands.sources import level_sources
from desktop_app.commands.steps import finish
from desktop_app.exporting import Kind, export
from desktop_app.widgets.pack_pictures import pictures_for_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "levels", nargs="+", metavar="LEVEL", help="built-in ids, level files, folders or packs"
    )
    target = parser.add_mutually_exclusive_group(required=True)
    target.add_argument("--pdf", type=Path, metavar="FILE", help="worksheets, then their key")
    target.add_argument("--moodle", type=Path, metavar="FILE", help="a Moodle XML question bank")
    who = parser.add_mutually_exclusive_group()
    who.add_argument("--variants", type=counted_from(1), default=30, help="how many; 30 by default")
    who.add_argument("--names", type=Path, metavar="FILE", help="a list of pupils, one sheet each")
    parser.add_argument("--locale", default="en", help="how to write numbers, such as de_DE")
    add_roster_arguments(parser)


def run(args: argparse.Namespace) -> int:
    sources, named = level_sources(args.levels), [Path(name) for name in args.levels]
    levels = [_sound(*source) for source in sources]
    pictures = [pictures_for_file(file, named) for file, _ in sources]
    path = args.pdf or args.moodle
    names, notes = read_names(args)
    names = names or [""] * min(args.variants, MOST_SHEETS + 1)
    if args.pdf:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")  # Paper needs no screen.
        from desktop_app.app import make_application

        make_application()
    kind: Kind = "pdf" if args.pdf else "moodle"
    notes += finish(export(levels, kind, path, names, notation_for(args.locale), pictures))
    result = {"file": str(path), "notes": notes}
    print(json.dumps(result) if args.json else "\n".join([*notes, f"Wrote {path}"]))
    return 0


def _sound(path: Path, read: Callable[[], bytes]) -> Level:
    with at(file=path):
        check_level(level := parse_level(parse_json(read())), 1)
    return level
