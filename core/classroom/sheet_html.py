"""The HTML that worksheets, Moodle questions and the studio's answers have in common."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape
from itertools import chain, groupby, pairwise
from unicodedata import east_asian_width

import numpy as np

from core.classroom.worksheet import Question, Table
from core.play.enter import EnterRule
from core.play.rule import Note

Markdown = Callable[[str], str]
"""Turns level text into HTML."""

SEMIBOLD = "b, th, h1, h2, h3 { font-weight: 600 }"  # The bundled font has no heavier face.
_RULES = 'border="1" style="border-collapse: collapse; border-style: solid"'
_TABLE = f'<table {_RULES} cellspacing="0" cellpadding="5">'
_WHOLE = 'style="white-space: nowrap"'
# Estimates in pixels, at the worksheet's font size.
CONTENT_WIDTH = 620
_CHARACTER_WIDTH, _CELL_PADDING, _TABLE_GAP, _BLANK_WIDTH = 9, 12, 24, 76
_MAX_UNBROKEN_LABEL_LENGTH = 16
_MARKUP_CHARACTER = re.compile(r"[{}()~\\]|-(?!\d)")


def plain(text: str) -> str:
    """HTML for a text as it is, even in Moodle, where {1:…} is a blank and (y) an emoticon."""
    return _MARKUP_CHARACTER.sub(lambda match: f"&#{ord(match[0])};", escape(text))


def grid(rows: Sequence[str], columns: Sequence[str], cells: Sequence[Sequence[str]]) -> str:
    """A table with plain labels, and cells that are HTML already."""
    heads = ["<th></th>" * bool(rows), *(_format_label(name, "center") for name in columns)]
    lines = ["".join(heads)] if columns else []
    for position, row in enumerate(cells):
        name = _format_label(rows[position], "left") if rows else ""
        style = (
            "" if len(row) == 1 and " " in row[0] else _WHOLE
        )  # A lone cell may hold a sentence.
        lines.append(name + "".join(f'<td align="center" {style}>{cell}</td>' for cell in row))
    return _TABLE + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def _format_label(label: str, alignment: str) -> str:
    style = _WHOLE if len(label) <= _MAX_UNBROKEN_LABEL_LENGTH else ""
    return f'<th align="{alignment}" {style}>{plain(label)}</th>'


def _estimate_width(texts: Iterable[str]) -> int:
    """The width of a column that holds `texts`. Long ones wrap at spaces."""
    pieces = (
        piece
        for text in texts
        for piece in ([text] if len(text) <= _MAX_UNBROKEN_LABEL_LENGTH else text.split(" "))
    )
    lengths = (sum(1 + (east_asian_width(c) in "WF") for c in piece) for piece in pieces)
    return max(lengths, default=0) * _CHARACTER_WIDTH + _CELL_PADDING


def _pack_by_width(widths: Sequence[float], max_width: float) -> list[slice]:
    """Consecutive runs of items that each fit in `max_width`, or hold a single item."""
    starts, used = list[int](), 0.0
    for index, width in enumerate(widths):
        if not starts or used + width > max_width:
            starts.append(index)
            used = 0
        used += width
    return [slice(*bounds) for bounds in pairwise([*starts, len(widths)])]


def _split_grid(
    rows: Sequence[str],
    columns: Sequence[str],
    cells: Sequence[Sequence[str]],
    cell_widths: Sequence[int],
    max_width: float,
) -> Iterator[tuple[str, int]]:
    """A grid in parts that fit `max_width`, each with its width. Parts number their columns."""
    labels = columns or [str(number) for number in range(1, len(cell_widths) + 1)]
    widths = [max(w, _estimate_width([c])) for w, c in zip(cell_widths, labels, strict=True)]
    margin = _estimate_width(rows) if rows else 0
    parts = _pack_by_width(widths, max_width - margin)
    for part in parts:
        heads = labels[part] if columns or len(parts) > 1 else ()
        yield grid(rows, heads, [row[part] for row in cells]), margin + sum(widths[part])


def tables_html(tables: Sequence[Table]) -> str:
    """Under their captions, and side by side as far as they fit."""
    html = ""
    for caption, group in groupby(tables, lambda table: table.caption):
        blocks, widths = zip(*chain.from_iterable(map(_format_table, group)), strict=True)
        html += f'<p style="margin: 10px 0 0 0">{plain(caption)}</p>' if caption else ""
        for line in _pack_by_width(widths, CONTENT_WIDTH + _TABLE_GAP):
            html += f"<table><tr>{''.join(blocks[line])}</tr></table>"
    return html


def _format_table(table: Table) -> Iterator[tuple[str, int]]:
    """Each part of `table` as a layout cell, with its width."""
    cells = [[plain(cell) for cell in row] for row in table.cells]
    cell_widths = [_estimate_width(column) for column in zip(*table.cells, strict=True)]
    parts = _split_grid(table.rows, table.columns, cells, cell_widths, CONTENT_WIDTH)
    for index, (html, width) in enumerate(parts):
        title = f"{table.title} (continued)".strip() if index else table.title
        heading = f"<b>{plain(title)}</b>" if title else ""
        style = f"padding: 8px {_TABLE_GAP}px 0 0"
        width = max(width, len(title) * _CHARACTER_WIDTH) + _TABLE_GAP
        yield f'<td valign="top" style="{style}">{heading}{html}</td>', width


def format_question_body(question: Question, markdown: Markdown) -> str:
    """The prompt, tables and remarks: all that comes before the blanks."""
    remarks = plain(" ".join(question.remarks))
    ending = f'<p style="margin: 10px 0 0 0">{remarks}</p>' if remarks else ""
    return markdown(question.prompt) + tables_html(question.tables) + ending


def answer_grid(rule: EnterRule, blanks: Sequence[str], max_width: float = math.inf) -> str:
    """A blank for each asked cell. The other cells stay empty: one may be another's answer."""
    shape, rows, columns, asked, _ = rule.grid()
    filled = dict(zip(asked, blanks, strict=True))
    places = np.atleast_2d(np.arange(int(np.prod(shape))).reshape(shape))
    down, across = (np.flatnonzero(np.isin(places, asked).any(axis)) for axis in (1, 0))
    if not (rows and columns):  # Without labels, only its position says which cell is meant.
        down, across = map(np.arange, places.shape)
    cells = [[filled.get(i, "–") for i in row] for row in places[np.ix_(down, across)].tolist()]
    parts = _split_grid(
        [rows[i] for i in down] if rows else (),
        [columns[i] for i in across] if columns else (),
        cells,
        [_BLANK_WIDTH] * len(across),
        max_width,
    )
    return "<br>".join(html for html, _ in parts)


def note_html(note: Note, markdown: Markdown) -> str:
    working = "<br>".join(plain(str(line)) for line in note.lines)
    return markdown(note.text) + (
        f'<p style="margin: 4px 0 0 16px">{working}</p>' if working else ""
    )
