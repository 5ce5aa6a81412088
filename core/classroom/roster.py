"""Finds the names in a roster. Where that is uncertain, it raises an error that asks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from core.classroom.roster_cells import Rows, split_rows
from core.classroom.roster_columns import Layout, find_layout, list_sample_rows
from core.classroom.roster_headings import normalize_heading
from core.classroom.roster_rows import RosterEntry, classify_rows, join_name
from core.errors import InputError
from core.progress.learners import clean_name

MOST_NAMES = 2000
_MAX_LISTED_ROWS = 20


class UncertainColumnsError(InputError):
    """The name columns must be chosen."""


class UncertainRowsError(InputError):
    """Each of `entries` must be included or excluded explicitly."""

    def __init__(self, entries: list[RosterEntry]) -> None:
        lines = (f"  {describe_entry(entry)}" for entry in entries[:_MAX_LISTED_ROWS])
        super().__init__("\n".join(["It is not certain that these rows are learners:", *lines]))
        self.entries = entries[:_MAX_LISTED_ROWS]


@dataclass(frozen=True)
class Pasted:
    """A table of cells, and its inferred layout, which can be overruled."""

    rows: Rows
    layout: Layout

    def names(
        self, columns: list[int] | None = None, decisions: Mapping[int, bool] | None = None
    ) -> list[str]:
        """The names in `columns`. `decisions` includes or excludes rows, by row number."""
        if columns is None and not self.layout.is_certain:
            message = "It is not certain which columns hold the names:"
            raise UncertainColumnsError(f"{message}\n{self._format_columns()}")
        entries = self.list_entries(self.layout.columns if columns is None else columns, decisions)
        if uncertain_entries := [entry for entry in entries if not entry.is_certain]:
            raise UncertainRowsError(uncertain_entries)
        return get_included_names(entries)

    def list_entries(
        self, columns: list[int], decisions: Mapping[int, bool] | None = None
    ) -> list[RosterEntry]:
        """Titles and an inferred heading are listed too, so that they can be included."""
        first_unlisted_row = self.layout.heading_row + self.layout.is_heading_inferred
        entries = [
            RosterEntry(number, name, "a title or heading", is_included=False)
            for number, cells in self.rows.items()
            if number < first_unlisted_row and (name := join_name(cells, columns))
        ]
        entries += classify_rows(self.rows, self.layout.heading_row, columns)
        return [
            replace(entry, is_included=decisions[entry.row_number], is_certain=True)
            if decisions and entry.row_number in decisions
            else entry
            for entry in entries
        ]

    def describe_columns(self, cell_count: int) -> list[str]:
        """For each column, `cell_count` non-empty cells: its heading, then learners' values."""
        rows = list_sample_rows(self.rows, heading_row := self.layout.heading_row)
        rows = [self.rows[heading_row], *rows] if heading_row else rows
        return [
            " | ".join([cell[:40] for cell in cells if cell][:cell_count])
            for cells in zip(*rows, strict=True)
        ]

    def select_columns(self, selectors: list[str]) -> Pasted:
        """The table with the columns that `selectors` give, each a heading or a 1-based number."""
        layout, columns = self.layout, []
        column_count = len(next(iter(self.rows.values()), ()))
        for selector in selectors:
            if selector in map(str, range(1, column_count + 1)):
                columns.append(int(selector) - 1)
            else:
                heading_row, column = self._find_heading(selector)
                layout = replace(layout, heading_row=heading_row, is_heading_inferred=False)
                columns.append(column)
        return Pasted(
            self.rows, replace(layout, columns=[*dict.fromkeys(columns)], is_certain=True)
        )

    def _find_heading(self, heading: str) -> tuple[int, int]:
        """The row number and column index of the first cell that matches `heading`."""
        key = normalize_heading(heading)
        for row_number, cells in self.rows.items():
            columns = [i for i, cell in enumerate(cells) if key and normalize_heading(cell) == key]
            if len(columns) > 1:
                numbers = " and ".join(str(column + 1) for column in columns)
                raise InputError(f"Columns {numbers} have the heading “{heading}”. Give a number.")
            if columns:
                return row_number, columns[0]
        raise InputError(f"No column is “{heading}”. The columns are:\n{self._format_columns()}")

    def _format_columns(self) -> str:
        return "\n".join(f"  {n}: {text}" for n, text in enumerate(self.describe_columns(3), 1))


def read_pasted(text: str) -> Pasted:
    rows = split_rows(text)
    return Pasted(rows, find_layout(rows))


def get_included_names(entries: list[RosterEntry]) -> list[str]:
    names = [clean_name(entry.name) for entry in entries if entry.is_included]
    if len(names) > MOST_NAMES:
        raise InputError(f"A class can have at most {MOST_NAMES:,} names.")
    return names


def describe_entry(entry: RosterEntry) -> str:
    return f"row {entry.row_number}, “{entry.name}”: {entry.reason}"
