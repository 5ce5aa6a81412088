"""The options that read `--names FILE`, and answer the questions that a roster can raise."""

import argparse
from pathlib import Path

from core.classroom.roster import (
    UncertainColumnsError,
    UncertainRowsError,
    describe_entry,
    read_pasted,
)
from core.classroom.roster_file import (
    ENCODINGS,
    get_system_code_page,
    has_symbols_in_words,
    is_code_page,
    list_non_ascii_words,
    read_decodings,
)
from core.errors import InputError
from core.level.faults import at
from desktop_app.commands.arguments import counted_from


def add_roster_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading --names")
    group.add_argument(
        "--name-column",
        action="append",
        default=[],
        metavar="COLUMN",
        help="a heading, or a number from 1; repeat it to join a split name",
    )
    for option, text in (("--keep-row", "is"), ("--skip-row", "is not")):
        group.add_argument(
            option,
            action="extend",
            nargs="+",
            default=[],
            type=counted_from(1),
            metavar="N",
            help=f"row N {text} a learner",
        )
    group.add_argument(
        "--encoding",
        type=_normalize_encoding,
        choices=ENCODINGS,
        metavar="NAME",
        help="such as cp1250",
    )


def read_names(args: argparse.Namespace) -> tuple[list[str], list[str]]:
    """The names in `args.names`, and notes on whatever was inferred or left out."""
    if not args.names:
        if args.name_column or args.keep_row or args.skip_row or args.encoding:
            raise InputError("--name-column, --keep-row, --skip-row and --encoding need --names.")
        return [], []
    with at(file=args.names):
        text, notes = _read_text(args.names, args.encoding)
        roster = read_pasted(text)
        if args.name_column:
            roster = roster.select_columns(args.name_column)
        decisions = dict.fromkeys(args.keep_row, True) | dict.fromkeys(args.skip_row, False)
        try:
            names = roster.names(decisions=decisions)
        except UncertainColumnsError as error:
            raise InputError(
                f"{error}\nChoose with --name-column: the heading, or the number if the file has "
                "no headings. Repeat it for a split name, given name first."
            ) from error
        except UncertainRowsError as error:
            numbers = " ".join(str(entry.row_number) for entry in error.entries)
            raise InputError(
                f"{error}\nChoose with --skip-row {numbers} or --keep-row {numbers}, "
                "or give the heading with --name-column."
            ) from error
        if not names:
            raise InputError("There are no names in this file.")
        entries = roster.list_entries(roster.layout.columns, decisions)
        if unknown_rows := set(args.keep_row) - {entry.row_number for entry in entries}:
            raise InputError(f"--keep-row {min(unknown_rows)}: that row is a heading or empty.")
    notes += [
        f"Left out {describe_entry(entry)}."
        for entry in entries
        if not entry.is_included and entry.row_number not in decisions
    ]
    return names, [*notes, f"Names read: {len(names)}, from “{names[0]}” to “{names[-1]}”."]


def _read_text(path: Path, encoding: str | None) -> tuple[str, list[str]]:
    """The text and any note on its code page. Raises InputError if that must be chosen."""
    decodings = read_decodings(path, encoding)
    best_encoding, text = next(iter(decodings.items()))
    if encoding or not is_code_page(best_encoding):
        return text, []
    if best_encoding == get_system_code_page() and not has_symbols_in_words(text):
        sample = ", ".join(list_non_ascii_words(text)[:20])
        return text, [f"Decoded as {best_encoding}: {sample}. If misspelt, give --encoding."]
    lines = [
        f"  --encoding {name}: {', '.join(list_non_ascii_words(each)[:6])}"
        for name, each in decodings.items()
    ]
    heading = "The file's encoding is not certain. Choose the one that spells these correctly:"
    raise InputError("\n".join([heading, *lines]))


def _normalize_encoding(name: str) -> str:
    return name.lower().replace("-", "_").replace("windows_", "cp")
