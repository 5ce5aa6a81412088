"""Finds a roster's heading row and name columns, and reports whether they are certain."""

import re
from dataclasses import dataclass
from itertools import islice

from core.classroom.roster_cells import Rows, is_majority, is_name_like
from core.classroom.roster_headings import match_headings, normalize_heading

_MAX_HEADING_INDEX = 20
_SURNAME_WORD = re.compile(r"(?:last|sur|family) ?name|apellido")
_COMBINATIONS = (
    *(("first", "last", "second_last"), ("first", "last"), ("whole", "last"), ("first", "whole")),
    *(("whole",), ("first",), ("last",)),
)


@dataclass(frozen=True)
class Layout:
    heading_row: int
    """The number of the heading row, or 0 if there is none."""
    columns: list[int]
    """The indices of the columns that make up a name, in the order in which they are joined."""
    is_certain: bool
    is_heading_inferred: bool = False


def find_layout(rows: Rows) -> Layout:
    if not rows:
        return Layout(0, [], True)
    for row_number, cells in islice(rows.items(), _MAX_HEADING_INDEX):
        columns_by_kind = match_headings(cells)
        is_record = any(re.search(r"@|^\d+$", cell) for cell in cells[:2])
        if columns_by_kind and not is_record and _follows_only_titles(rows, row_number):
            return _choose_named_columns(rows, row_number, columns_by_kind)
    heading_row = _infer_heading_row(rows)
    body = list_sample_rows(rows, heading_row)
    name_columns = _find_name_like_columns(body)
    first_row = next(iter(rows.values()))
    # A row with an e-mail address is no heading, in any language.
    has_one_choice = len(name_columns) == 1 and any("@" in cell for cell in first_row)
    is_whole = bool(name_columns) and _has_full_names(body, name_columns[0])
    columns = name_columns[: 1 if is_whole else 2] or [0]
    is_list = len(first_row) == 1 and not is_majority("@" in row[0] for row in rows.values())
    return Layout(heading_row, columns, has_one_choice or is_list, is_heading_inferred=True)


def list_sample_rows(rows: Rows, heading_row: int) -> list[list[str]]:
    """The rows that are likeliest to be learners: those with an e-mail address, if any has one."""
    body = _get_body(rows, heading_row)
    return [cells for cells in body if any("@" in cell for cell in cells)] or body


def _follows_only_titles(rows: Rows, row_number: int) -> bool:
    """A title has fewer cells than the heading row, or has digits or a colon in its first cell."""
    cell_count = _count_cells(rows[row_number])
    return all(
        _count_cells(cells) < cell_count or re.search(r"[\d:#]", next(filter(None, cells)))
        for number, cells in rows.items()
        if number < row_number
    )


def _choose_named_columns(
    rows: Rows, heading_row: int, columns_by_kind: dict[str, list[int]]
) -> Layout:
    body = _get_body(rows, heading_row)
    name_columns = _find_name_like_columns(body)
    kinds = next(each for each in _COMBINATIONS if columns_by_kind.keys() >= {*each})
    choices = {
        kind: [each for each in columns_by_kind[kind] if each in name_columns]
        or columns_by_kind[kind]
        for kind in kinds
    }
    columns = [choices[kind][0] for kind in kinds]
    is_certain = all(len(each) == 1 for each in choices.values())
    other_columns = [each for each in name_columns if each not in columns]
    if "whole" in kinds and _has_full_names(body, whole_column := choices["whole"][0]):
        # Beside a name part, “Name” holds either the other part or the whole name.
        if all(is_majority(row[each] in row[whole_column] for row in body) for each in columns):
            columns = [whole_column]
        else:
            is_certain = False
    elif len(columns) == 1 and other_columns:
        is_certain = False
    headings = [normalize_heading(rows[heading_row][each]) for each in other_columns]
    is_certain &= len(columns) == 1 or not any(map(_SURNAME_WORD.search, headings))
    has_letters = any(re.fullmatch(r"[^@]*[^\W\d][^@]*", row[columns[0]][:100]) for row in body)
    return Layout(heading_row, columns, is_certain and (has_letters or not body))


def _infer_heading_row(rows: Rows) -> int:
    """The first wide row, if it has words above a column of numbers, codes or addresses."""
    max_count = max(map(_count_cells, rows.values()))
    row_number = next(n for n, cells in rows.items() if 2 * _count_cells(cells) > max_count)
    cells, body = rows[row_number], _get_body(rows, row_number)
    has_contrast = any(
        is_name_like(cell)
        and is_majority(re.search(r"[\d@]", row[column]) for row in body if row[column])
        for column, cell in enumerate(cells)
    )
    is_heading = has_contrast and len(cells) > 1 and not any("@" in cell for cell in cells)
    return row_number if is_heading else 0


def _find_name_like_columns(body: list[list[str]]) -> list[int]:
    """Columns of varied text. A column of groups or subjects repeats a few values."""
    columns = []
    for column, cells in enumerate(zip(*body, strict=True)):
        filled = list(filter(None, cells))
        is_varied = len(filled) < 3 or len(set(filled)) > max(1, len(filled) / 4)
        if is_varied and is_majority(map(is_name_like, filled)):
            columns.append(column)
    return columns


def _has_full_names(body: list[list[str]], column: int) -> bool:
    return is_majority(" " in row[column] for row in body if row[column])


def _get_body(rows: Rows, heading_row: int) -> list[list[str]]:
    return [cells for number, cells in rows.items() if number > heading_row]


def _count_cells(cells: list[str]) -> int:
    return sum(map(bool, cells))
