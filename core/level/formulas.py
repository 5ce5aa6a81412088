"""Finds the LaTeX formulas in level text. The renderer, placeholders and linter all use this."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_CHARACTER = r"(?:(?!\n\s*\n)(?s:.))"  # A formula does not cross a paragraph break.
_FORMULA = re.compile(
    rf"\$\$(?P<double>(?:(?!\$){_CHARACTER})+)\$\$"
    # As in Pandoc: no space just inside the dollars and no number after them, so $5-$6 are prices.
    rf"|\$(?!\s)(?P<single>(?:(?!\$){_CHARACTER})+)(?<![\s\\])\$(?!\d|\{{\{{)"
    rf"|\\\((?P<parentheses>(?:(?!\\[()])\\?+{_CHARACTER})++)\\\)"
    rf"|\\\[(?P<brackets>(?:(?!\\[\[\]])\\?+{_CHARACTER})++)\\\]"
)
# Without one of these, \[1, 2\] is Markdown's way to escape square brackets.
_LATEX_EVIDENCE = re.compile(r"^\s|[\\^_=+*/<>]| - |\b\w-\w\b|^\d*[a-z]$")
_FORMULA_START_OR_LITERAL = re.compile(r"(?<!`)(`++)(?s:.+?)(?<!`)\1(?!`)|\\.|\$")


class FormulaSpan(NamedTuple):
    """`start` and `end` include the delimiters."""

    start: int
    end: int
    latex_start: int
    latex: str
    is_display: bool


def match_formula(text: str, start: int, end: int) -> FormulaSpan | None:
    """The formula that opens at index `start` and closes by index `end`."""
    if not (match := _FORMULA.match(text, start, end)):
        return None
    kind = str(match.lastgroup)
    if kind == "brackets" and not _LATEX_EVIDENCE.search(match[kind]):
        return None
    return FormulaSpan(
        *match.span(), match.start(kind), match[kind], kind in ("double", "brackets")
    )


def find_formulas(text: str) -> Iterator[FormulaSpan]:
    """Every formula, in order. Code spans and escaped dollars hold none."""
    index = 0
    while candidate := _FORMULA_START_OR_LITERAL.search(text, index):
        index = candidate.end()
        if formula := match_formula(text, candidate.start(), len(text)):
            yield formula
            index = formula.end
