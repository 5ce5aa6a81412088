"""Finds the {{expressions}} in level text, and writes a value so that it keeps its meaning."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from core.level.formulas import find_formulas
from core.notation import MINUS, THIN_SPACE

_IN_PROSE = re.compile(r"\{\{(.+?)\}\}")
_IN_FORMULA = re.compile(r"\{\{ *((\w+)(?:\[[^{}]+\])?) *\}\}")  # Other braces are LaTeX's own.

_SPACE = r"(?:\s|\\[,;! ])*"
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_LATEX_ARGUMENT = re.compile(
    rf"(?:[_^]|\\(?:[dtc]?frac|binom)(?:{_GROUP}|\d)?|\\sqrt(?:\[[^\]]*\])?"
    rf"|\\(?:math\w+|text\w*|boxed|overline))\s*$"
)
_LATEX_OPENING = re.compile(
    r"(?:^|[=<>≈≤≥≠(\[{,;:&|]|\\\\|\\(?:begin|text)\{[^{}]*\}"
    r"|\\(?:[lgn]eq?|[lg]t|approx|sim|equiv|to|in|\w*arrow|implies|q?quad|l[vV]ert|langle"
    rf"|lfloor|lceil)){_SPACE}$"
)
_LATEX_DIGIT_BEFORE = re.compile(rf"(?:\d|\}}\}}){_SPACE}$")
_LATEX_POSTFIX = re.compile(r"\s*[\^!²³]")
_PROSE_OPERATOR = re.compile(
    r"(?:[\d)⁰¹²³⁴-⁹]|\}\}|\b[^\W\d])(?: ?[-+−×·/÷] ?|\*\*?| \*\*? )$|(?:^|[\s(])[-−]$"
)
_PROSE_POSTFIX = re.compile(r" ?\^|[⁰¹²³⁴-⁹⁻]|\*\*[\d{]| \*\* ")
_CONTEXT_LENGTH = 120
_LATEX_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "{}%#&_"}
    | {"\\": "∖", "$": "＄", "^": "ˆ", "~": "∼"}  # These have no escape that every renderer reads.
)


class Placeholder(NamedTuple):
    expression: str
    start: int
    end: int
    is_in_formula: bool
    before: str
    """The source that precedes it, within its formula or its run of prose."""
    after: str


def find_placeholders(text: str, names: Collection[str]) -> Iterator[Placeholder]:
    """In order. In a formula, only one of `names`, with or without an index, is a placeholder."""
    if "{{" not in text:
        return
    index = 0
    for formula in find_formulas(text):
        for match in _IN_PROSE.finditer(text[index : formula.start]):
            yield _create_placeholder(match, index, is_in_formula=False)
        for match in _IN_FORMULA.finditer(formula.latex):
            if match[2] in names:
                yield _create_placeholder(match, formula.latex_start, is_in_formula=True)
        index = formula.end
    for match in _IN_PROSE.finditer(text[index:]):
        yield _create_placeholder(match, index, is_in_formula=False)


def replace_placeholders(
    text: str, names: Collection[str], format_value: Callable[[Placeholder], str]
) -> str:
    parts, index = [], 0
    for placeholder in find_placeholders(text, names):
        parts += [text[index : placeholder.start], format_value(placeholder)]
        index = placeholder.end
    return "".join([*parts, text[index:]])


def embed_number(number: str, placeholder: Placeholder) -> str:
    """The formatted `number`, in parentheses where its neighbours would change its value."""
    before, after = placeholder.before, placeholder.after
    is_negative = number.startswith(MINUS)
    is_compound = is_negative or ("×" in number and not number.startswith("["))
    if not placeholder.is_in_formula:
        is_operand = _PROSE_POSTFIX.match(after) or _PROSE_OPERATOR.search(before)
        return f"({number})" if is_compound and is_operand else number
    # A bare comma is punctuation in LaTeX, with a space after it.
    latex = re.sub(r",(?=\d)", "{,}", number).replace("%", r"\%").replace(THIN_SPACE, r"\,")
    is_ambiguous = not _LATEX_ARGUMENT.search(before) and (
        (is_compound and (_LATEX_POSTFIX.match(after) or not _LATEX_OPENING.search(before)))
        or (number[0].isdigit() and _LATEX_DIGIT_BEFORE.search(before))
    )
    return f"{{({latex})}}" if is_ambiguous else f"{{{latex}}}"


def format_latex_text(text: str) -> str:
    return rf"{{\text{{{' '.join(text.split()).translate(_LATEX_ESCAPES)}}}}}"


def _create_placeholder(match: re.Match[str], offset: int, is_in_formula: bool) -> Placeholder:
    start, end = match.span()
    before = match.string[max(start - _CONTEXT_LENGTH, 0) : start]
    after = match.string[end : end + _CONTEXT_LENGTH]
    return Placeholder(match[1], offset + start, offset + end, is_in_formula, before, after)
