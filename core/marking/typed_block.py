"""Cuts a typed or pasted list or table into the texts of its cells."""

import re

from core.marking.typed_number import Unreadable, is_grouped
from core.marking.typed_text import GLUE, plain, without_name
from core.notation import Notation

MAX_BLOCK_LENGTH = 8192  # Twice what 64 cells of 64 characters take.

_SQUARE = str.maketrans("({<)}>", "[[[]]]")
_ROW = re.compile(r"\[([^\[\]]*)\]")
_TABLE_RULE = re.compile(r"^ *\|[-:| ]*--[-:| ]*$\n?", re.MULTILINE)
# Spaces that part nothing: 1 / 2, 3 x 10^2, 50 %, − 4. In "1 −2" the space does part two entries.
_IDLE_SPACE = re.compile(r" ?([*/^=]) ?| ?(x) ?(?=10 ?\^)|(?<![,;]) ?([-+]) | (%)")
# numpy breaks a long list into lines of up to 75 characters, and indents all but the first.
_WRAPPED = re.compile(r"(?<=[^\n;]{55})\n +")
_DECIMAL_COMMA = re.compile(r"[^.,]*(?:\.\d{3})*,\d[^.,]*(?:/\d+,\d+)?")


def split_block(
    text: str, notation: Notation, rank: int = 2, cell_count: int | None = None
) -> list[list[str]]:
    """The rows of cells in `text`. Missing cells stay, as "", and rows may differ in length.

    Where a list is wanted (`rank` 1), lines such as 50,257 and 1 1/2 are one number each.
    Commas are decimal marks, in any notation, if that alone gives the expected `cell_count`.
    """
    if len(text) > MAX_BLOCK_LENGTH:
        raise Unreadable(f"That is too long: an answer may have {MAX_BLOCK_LENGTH} characters.")
    text = _TABLE_RULE.sub("", without_name(plain(text, notation))).translate(_SQUARE)
    lines = _lines(text)
    if rank == 1 and len(lines) > 1 and all(_is_one_number(line, notation) for line in lines):
        return [[line.strip()] for line in lines]
    commas_part = bool(re.search(r"\],\[", text)) and ";" not in text
    commas_part = commas_part or not _commas_are_in_numbers(lines, notation)
    rows = _trimmed([_cells(line, commas_part) for line in lines])
    if commas_part and _may_have_decimal_commas(lines):
        decimal_rows = _trimmed([_cells(line, commas_part=False) for line in lines])
        # Splitting 0,5 1,5 at its commas leaves the cell "5 1".
        is_misread = any(re.search(r"\d -?\d+$", cell) for row in rows for cell in row)
        if is_misread or sum(map(len, decimal_rows)) == cell_count:
            rows = decimal_rows
    return _with_own_decimal_mark(rows, notation)


def _lines(text: str) -> list[str]:
    """One text for each row, without its brackets."""
    if "[" not in text and "]" not in text:
        return _unbracketed_lines(text)
    text = text.strip().rstrip(".,;")
    while text.startswith("[") and text.endswith("]"):
        inside = text[1:-1].strip()
        if not re.search(r"[\[\]]", inside):
            return _unbracketed_lines(_WRAPPED.sub(" ", re.sub(r",[ \t]*\n", ", ", inside)))
        if _are_rows(text):
            break
        text = inside.rstrip(",;")
        if _are_rows(text):  # Even a single one: [[1; 2]] is a row, but [1; 2] is a column.
            break
    if not _are_rows(text):
        raise Unreadable("The brackets do not pair up into rows. Write [1 2] or [[1 2] [3 4]].")
    return [row.replace("\n", " ") for row in _ROW.findall(text)]


def _are_rows(text: str) -> bool:
    return bool(text) and not _ROW.sub("", text).strip(",; \t\n")


def _unbracketed_lines(text: str) -> list[str]:
    lines = [line.strip(" ").removesuffix(";") for line in text.strip("\n ").split("\n")]
    return lines[0].split(";") if len(lines) == 1 else lines


def _is_one_number(line: str, notation: Notation) -> bool:
    """Whether the line is a single number, for all the commas and spaces in it."""
    whole = re.sub(rf"[.{notation.decimal}]\d+$", "", line.strip().lstrip("-+"))
    return is_grouped(whole) or bool(re.fullmatch(r"\d+|\d+ \d+/\d+|\d+,\d+ ?%?", whole))


def _split_words(lines: list[str]) -> list[list[str]]:
    return [[word.rstrip(",") for word in re.split(r"[\s;|&]+", line.strip())] for line in lines]


def _may_have_decimal_commas(lines: list[str]) -> bool:
    """Whether there are several words, with no point, and each comma inside one fits a decimal."""
    words = [word for line in _split_words(lines) for word in line]
    with_commas = [word for word in words if "," in word]
    is_candidate = len(words) > 1 and with_commas and not any("." in word for word in words)
    return bool(is_candidate) and all(map(_DECIMAL_COMMA.fullmatch, with_commas))


def _commas_are_in_numbers(lines: list[str], notation: Notation) -> bool:
    """Whether a comma with no space after it belongs to a number, judging by the whole block."""
    words = _split_words(lines)
    with_commas = [word.lstrip("-+") for line in words for word in line if "," in word]
    if notation.decimal == ",":
        return all(map(_DECIMAL_COMMA.fullmatch, with_commas))
    # 100,200 is two entries, unless spaces do the parting, or it would leave an entry like 050.
    return all(is_grouped(word.partition(".")[0]) for word in with_commas) and (
        any(len(line) > 1 for line in words) or any(re.search(r",0\d\d", w) for w in with_commas)
    )


def _cells(line: str, commas_part: bool) -> list[str]:
    line = _IDLE_SPACE.sub(lambda m: "".join(m.groups("")), re.sub(" +", " ", line)).strip(" ")
    if line.startswith("|") and line.endswith("|"):
        line = line[1:-1]
    if "\t" in line and not re.search(r"[,;]\t", line):
        cells = line.split("\t")
    elif re.search(r"[&|;]", line):
        cells = re.split(r"[&|;]", line)
    else:
        line = line.replace("\t", " ").removesuffix(",")
        cells = re.split("," if commas_part else ", ", line)
        cells = cells if len(cells) > 1 else line.split(" ")
    return [cell.strip().replace(GLUE, " ") for cell in cells]


def _trimmed(rows: list[list[str]]) -> list[list[str]]:
    """Without empty columns at the right, or blank lines between the rows of a table."""
    width = max((i + 1 for row in rows for i, cell in enumerate(row) if cell), default=0)
    return [row[:width] for row in rows if width == 1 or (width and row != [""])]


def _with_own_decimal_mark(rows: list[list[str]], notation: Notation) -> list[list[str]]:
    """Beside 0.5, a German 1.234 has only one reading left. Write it so that a box keeps that."""
    cells = [cell.lstrip("-+") for row in rows for cell in row]
    points_are_decimal = any(cell.count(".") == 1 and not is_grouped(cell) for cell in cells)
    if notation.group != "." or not points_are_decimal or any("," in cell for cell in cells):
        return rows
    return [[c.replace(".", ",") if c.count(".") == 1 else c for c in row] for row in rows]
