"""Splits roster text into cells: spreadsheet rows, CSV, a list, or a line of e-mail addresses."""

import csv
import io
import re
from collections.abc import Iterable

from core.classroom.roster_headings import match_headings
from core.errors import InputError

MAX_CHARACTERS = 1_000_000
MAX_ROWS = 2100
"""The largest class, plus its titles, headings and totals."""
_MAX_COLUMNS = 60

_LIST_MARKER = re.compile(r"^(?:\d+[.)]|[-•*–·]) ")
_ADDRESS = re.compile(r"<[^<>@\s]+@[^<>]+>")
_QUOTED_CELL = re.compile(r'"[^"\n]*"')

type Rows = dict[int, list[str]]
"""The non-empty rows, all of one length, by their 1-based row number."""


def split_rows(text: str) -> Rows:
    if len(text) > MAX_CHARACTERS:
        raise InputError("That is too much text. Copy just the columns with names.")
    text = _ADDRESS.sub("", re.sub("[\ufeff\u200b\u200e\u200f\0\x1a]", "", text))
    lines = ["" if line.startswith("```") else line for line in text.splitlines()]
    if lines and re.fullmatch(r"sep=.", lines[0], re.IGNORECASE):  # Excel's delimiter hint.
        del lines[0]
    filled_lines = [line for line in lines if line.strip()]
    if len(filled_lines) == 1 and (names := _split_line_of_names(filled_lines[0])):
        records: Iterable[list[str]] = ([name] for name in names)
    else:
        if any(line.lstrip().startswith('"') for line in lines) and text.count('"') % 2:
            raise InputError("A quotation mark is opened and never closed.")
        delimiter = _find_delimiter(filled_lines)
        records = csv.reader(
            io.StringIO("\n".join(lines)), delimiter=delimiter, skipinitialspace=True
        )
    rows: Rows = {}
    try:
        for row_number, record in enumerate(records, 1):
            cells = [_LIST_MARKER.sub("", " ".join(cell.split())) for cell in record[:_MAX_COLUMNS]]
            if any(cells):
                rows[row_number] = cells
            if len(rows) > MAX_ROWS:
                raise InputError(f"A roster can have at most {MAX_ROWS:,} rows.")
    except csv.Error as error:
        raise InputError("A cell is far too long. Copy just the columns with names.") from error
    filled_columns = (i for cells in rows.values() for i, cell in enumerate(cells) if cell)
    width = max(filled_columns, default=-1) + 1
    return {number: (cells + [""] * width)[:width] for number, cells in rows.items()}


def is_name_like(cell: str) -> bool:
    """Text without a digit or @, and not a one-letter code such as a grade."""
    is_code = len(cell) < 2 and cell.isascii()
    return not is_code and not re.search(r"[\d@]", cell) and any(map(str.isalpha, cell))


def is_majority(flags: Iterable[object]) -> bool:
    """Whether more than half of `flags` are true."""
    values = list(map(bool, flags))
    return 2 * sum(values) > len(values)


def _find_delimiter(lines: list[str]) -> str:
    """The delimiter that the most lines have, since a stray one may be inside a cell."""
    unquoted_lines = [_QUOTED_CELL.sub('"', line) for line in lines]
    delimiter = max("\t;,|", key=lambda mark: sum(mark in line for line in unquoted_lines))
    comma_lines = [line for line in unquoted_lines if "," in line]
    # In a single column, a comma and a space belong to the name: “Lovelace, Ada”.
    is_one_column = all(re.fullmatch(r'[^,"@\d]+,\s[^,"@\d]+', line) for line in comma_lines)
    has_headings = any(len(match_headings(line.split(","))) > 1 for line in comma_lines[:3])
    return "\t" if delimiter == "," and is_one_column and not has_headings else delimiter


def _split_line_of_names(line: str) -> list[str]:
    """The names of several people on one line, or nothing if the line may be one person's row."""
    delimiter = next((mark for mark in "\t;" if mark in line), ",")
    cells = [name for cell in line.split(delimiter) if (name := cell.strip().strip('"'))]
    are_full_names = all(" " in cell for cell in cells)
    if delimiter == "\t":
        are_several = len(cells) > 2 and are_full_names
    else:
        are_several = len(cells) > 2 or (len(cells) == 2 and are_full_names and line[0] != '"')
    are_names = all(map(is_name_like, cells)) and not match_headings(cells)
    return cells if are_several and are_names else []
