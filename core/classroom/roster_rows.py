"""Tells learners' rows from titles, totals and repeats, mostly by the table's structure."""

import math
import re
from collections import Counter
from dataclasses import dataclass

from core.classroom.roster_cells import Rows, is_majority, is_name_like
from core.classroom.roster_headings import normalize_heading
from core.errors import InputError
from core.progress.learners import clean_name

_SUMMARY_LABEL = re.compile(
    r"(?:(?:class|group|overall|grand|sub) ?)?(?:totals?|averages?|median)(?: ?[:=(\d].*)?"
    r"|points(?: possible)?|student, test|test student"
)
_UNIDENTIFIED = "lacks the details that other rows have"
_NUMBER = re.compile(r"-?\d{1,9}(?:[.,]\d{1,15})?")
_ID_NUMBER = re.compile(r"\d{3,}")


@dataclass(frozen=True)
class RosterEntry:
    row_number: int
    name: str
    reason: str = ""
    """Why the row is, or may be, no learner."""
    is_included: bool = True
    is_certain: bool = True


def classify_rows(rows: Rows, heading_row: int, columns: list[int]) -> list[RosterEntry]:
    """An entry for each row below `heading_row` with text in `columns`, except repeats of it."""
    headings = rows.get(heading_row)
    body = {
        number: cells
        for number, cells in rows.items()
        if number > heading_row and cells != headings and any(cells[each] for each in columns)
    }
    classifier = _RowClassifier(body, columns, has_headings=headings is not None)
    return [classifier.classify_row(number) for number in body]


def join_name(cells: list[str], columns: list[int]) -> str:
    return " ".join(filter(None, (cells[column] for column in columns)))


class _RowClassifier:
    def __init__(self, body: Rows, columns: list[int], has_headings: bool) -> None:
        self._body, self._columns, self._has_headings = body, columns, has_headings
        self._names = {number: join_name(cells, columns) for number, cells in body.items()}
        self._other_columns = {
            column: cells
            for column, cells in enumerate(zip(*body.values(), strict=True))
            if column not in columns
        }
        self._identity_columns = [
            column
            for column, cells in self._other_columns.items()
            if _is_identity_column(cells, has_name_parts=len(columns) > 1)
        ]
        self._key_columns = [
            column
            for column in self._identity_columns
            if _is_key_column(self._other_columns[column])
        ]
        identified_rows = list(filter(self._has_identity, body))
        self._first_row = min(identified_rows or body, default=0)
        self._last_row = max(identified_rows or body, default=0)
        self._edge_rows = {min(body, default=0), max(body, default=0)}
        self._has_many_repeats = len(body) > 3 and len({*self._names.values()}) <= len(body) * 2 / 3
        self._are_names_plain = is_majority(map(is_name_like, self._names.values()))
        self._seen: Counter[tuple[str, ...]] = Counter()

    def classify_row(self, row_number: int) -> RosterEntry:
        """Must be called in row order, since it remembers the rows that it has seen."""
        name = self._names[row_number]
        if reason := self._find_exclusion(row_number):
            return RosterEntry(row_number, name, reason, is_included=False)
        try:
            name = clean_name(name)
        except InputError as error:
            return RosterEntry(row_number, name[:70], str(error), False, is_certain=False)
        if reason := self._find_likely_exclusion(row_number):
            return RosterEntry(row_number, name, reason, is_included=False, is_certain=False)
        reason = self._find_doubt(row_number)
        return RosterEntry(row_number, name, reason, is_certain=not reason)

    def _find_exclusion(self, row_number: int) -> str:
        name, cells = self._names[row_number], self._body[row_number]
        addresses = [cell.casefold() for cell in cells if "@" in cell]
        self._seen[key := (name, *addresses)] += 1
        if addresses and self._seen[key] > 1:
            return "repeats a name and e-mail address"
        if _SUMMARY_LABEL.fullmatch(normalize_heading(name)):
            return "a summary or test row"
        is_above = row_number < self._first_row and self._has_values(row_number)
        if is_above and len(self._key_columns) >= (1 if self._lacks_name_part(row_number) else 2):
            return "a title or summary above the learners"
        return ""

    def _find_likely_exclusion(self, row_number: int) -> str:
        name = self._names[row_number]
        if self._is_unidentified(row_number) and self._has_values(row_number):
            return _UNIDENTIFIED
        if row_number in self._edge_rows and self._is_aggregate(row_number):
            return "may be a total or an average"
        is_first = row_number == min(self._edge_rows) and not self._has_headings
        if is_first and not self._has_identity(row_number) and self._has_unusual_name(row_number):
            return "may be a heading"
        if self._has_many_repeats and self._other_columns and self._seen[name,] > 1:
            return "may repeat an earlier row"
        return ""

    def _find_doubt(self, row_number: int) -> str:
        name = self._names[row_number]
        if re.search("\ufffd|[ÃÂ][\x80-\xbf]", name):
            return "has a damaged character"
        if self._is_unidentified(row_number):
            return _UNIDENTIFIED
        is_suspect = row_number in self._edge_rows and not self._has_identity(row_number)
        if is_suspect and not is_name_like(name) and self._are_names_plain:
            return "may not be a name"
        return ""

    def _has_identity(self, row_number: int) -> bool:
        return any(self._body[row_number][each] for each in self._identity_columns)

    def _has_values(self, row_number: int) -> bool:
        return any(self._body[row_number][each] for each in self._other_columns)

    def _lacks_name_part(self, row_number: int) -> bool:
        part_count = sum(bool(self._body[row_number][each]) for each in self._columns)
        return part_count == 1 and len(self._columns) > 1

    def _is_unidentified(self, row_number: int) -> bool:
        """One missing e-mail address in the middle of a class is normal."""
        if len(self._columns) > 1:
            has_key = any(self._body[row_number][each] for each in self._key_columns)
            return self._lacks_name_part(row_number) and not has_key
        if self._has_identity(row_number):
            return False
        is_outside = not self._first_row <= row_number <= self._last_row
        return is_outside or len(self._identity_columns) > 1

    def _has_unusual_name(self, row_number: int) -> bool:
        """Whether the row's name has a feature that under a third of the other names have."""
        others = [_get_features(name) for n, name in self._names.items() if n != row_number]
        return len(others) > 1 and any(
            3 * sum(feature in each for each in others) < len(others)
            for feature in _get_features(self._names[row_number])
        )

    def _is_aggregate(self, row_number: int) -> bool:
        """Whether the row holds a column's sum or, under an unusual name, its mean."""
        if self._has_identity(row_number):
            return False
        is_unusual = self._has_unusual_name(row_number)
        for column in self._other_columns:
            values = {
                number: float(text.replace(",", "."))
                for number, cells in self._body.items()
                if _NUMBER.fullmatch(text := cells[column].rstrip(" %"))
            }
            value = values.pop(row_number, 0)
            if value and sum(map(bool, values.values())) > (1 if is_unusual else 2):
                total = sum(values.values())
                is_mean = is_unusual and abs(value - total / len(values)) <= 0.5
                if is_mean or math.isclose(value, total):
                    return True
        return False


def _is_identity_column(cells: tuple[str, ...], has_name_parts: bool) -> bool:
    """A column of addresses, ids or groups, which learners fill and summary rows do not."""
    filled = list(filter(None, cells))
    if is_majority("@" in cell for cell in filled):
        return has_name_parts or 2 * len(filled) >= len(cells) > 2
    is_id = all(map(_ID_NUMBER.fullmatch, filled)) and len(set(filled)) == len(filled)
    is_text = is_majority(any(map(str.isalpha, cell)) for cell in filled)
    return (is_id or is_text) and 2 * len(filled) > len(cells)


def _is_key_column(cells: tuple[str, ...]) -> bool:
    """Whether an identity column has addresses or ids, as opposed to groups or notes."""
    return is_majority(re.search(r"@|\d$", cell) for cell in cells if cell)


def _get_features(name: str) -> set[str]:
    """The properties by which a heading such as “Nome completo” differs from most names."""
    words = name.split()
    features = {
        "one word": len(words) == 1,
        "lower-case last word": words[-1].islower(),
        "upper case": name.isupper(),
        "digit or symbol": re.search(r"[\d:/#]", name) is not None,
    }
    return {feature for feature, is_present in features.items() if is_present}
