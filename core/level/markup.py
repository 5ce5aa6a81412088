"""Reads level text: Markdown with LaTeX, in which arithmetic and HTML are only text."""

import re
from functools import cache
from typing import TYPE_CHECKING

from core.level.formulas import find_formulas, match_formula

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_core import StateCore
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

_IMAGE = re.compile(r'!\[([^\[\]]*)\]\(((?:[^()\n"]|\([^()\n]*\))++)(?:"[^"\n]*" *)?\)')
_LINK_TARGET = re.compile(r"://|^mailto:|^[#/]|\.[A-Za-z]{2}")
_OPERAND = "A-Za-z0-9Α-ω?$"
_ASTERISK_OPERATOR = re.compile(
    rf"(?<=[{_OPERAND})\]%⁰¹²³⁴-⁹])\*\*?(?=[{_OPERAND}(\[√]|[-−.][{_OPERAND}(\[√])"
)
_BOLD_WITHIN_WORD = re.compile(r"(?<=[A-Za-z]{2})\*\*[A-Za-z]{2}")
_LEADING_SIGN = re.compile(
    r" *(?:\d+[.)]|[-+*>#] *(?:$|[-+−=<>$(√∞]|\\\(|\.?\d|[^\W\d] *(?:$|[-+−=<>*/^×·÷²])))"
)
_BLOCK_MARKER = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[>#]|[-+*](?: |$)|[-*_ ]+$|~~~|\[.*\]:))")
_CONTAINERS = ("bullet_list_open", "ordered_list_open", "blockquote_open", "heading_open")


@cache
def markdown_parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.validateLink = _is_link_target  # type: ignore[method-assign]
    parser.core.ruler.before("block", "display_maths", _join_display_formula_lines)
    parser.core.ruler.after("block", "leading_signs", _restore_leading_signs)
    parser.inline.ruler.before("escape", "maths", _parse_maths)
    parser.inline.ruler.before("emphasis", "asterisk_operator", _parse_asterisk_operator)
    parser.inline.ruler.after("image", "image_with_spaces", _parse_image_with_spaces)
    return parser


def escape_block_marker(text: str) -> str:
    """Markdown in which a one-line `text`, such as an option, is no list, quote or heading."""
    line = text.strip()
    return text if "\n" in line else _BLOCK_MARKER.sub(r"\1\\", line)


def _is_link_target(url: str) -> bool:
    """False for the second factor of [a + b](c)."""
    return bool(_LINK_TARGET.search(url))


def _join_display_formula_lines(state: StateCore) -> None:
    """Keeps a formula's line that starts with + or - from opening a list."""
    source = state.src
    for start, end, _, _, is_display in find_formulas(source) if "\n" in source else ():
        if is_display:
            source = source[:start] + source[start:end].replace("\n", " ") + source[end:]
    state.src = source


def _restore_leading_signs(state: StateCore) -> None:
    """Turns a lone line such as "> 5" or "- x + 1" from a quote or a list into a paragraph."""
    lines, tokens = ["", *state.src.split("\n")], state.tokens
    for index, token in reversed(list(enumerate(tokens))):
        if token.level or token.type not in _CONTAINERS or not token.map:
            continue
        previous, line, *rest = lines[token.map[0] : token.map[1] + 1]
        if _LEADING_SIGN.match(line) and not "".join([previous, *rest]).strip():
            end = next(i for i in range(index + 1, len(tokens)) if tokens[i].level == 0)
            paragraph: list[Token] = []
            state.md.block.parse(escape_block_marker(line), state.md, state.env, paragraph)
            tokens[index : end + 1] = paragraph


def _parse_maths(state: StateInline, silent: bool) -> bool:
    if not (formula := match_formula(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("maths", "", 0)
        token.content, token.markup = formula.latex.strip(), "$$" if formula.is_display else "$"
    state.pos = formula.end
    return True


def _parse_asterisk_operator(state: StateInline, silent: bool) -> bool:
    """Reads * or ** between two operands as text, unless it closes emphasis that is open."""
    match = _ASTERISK_OPERATOR.match(state.src, state.pos, state.posMax)
    if silent or not match or _BOLD_WITHIN_WORD.match(state.src, state.pos):
        return False
    length = len(match[0])
    # markdown-it keeps one delimiter for each character of a run.
    marker_count = sum(
        delimiter.marker == ord("*")
        and delimiter.length in (length, 3)
        and (delimiter.open or delimiter.close)
        for delimiter in state.delimiters
    )
    is_between_digits = (
        length == 1 and (state.src[state.pos - 1] + state.src[match.end()]).isdigit()
    )
    if marker_count // length % 2 and not is_between_digits:
        return False
    state.pending += match[0]
    state.pos = match.end()
    return True


def _parse_image_with_spaces(state: StateInline, silent: bool) -> bool:
    """Reads ![words](my shot.png), for which CommonMark requires <my shot.png>."""
    if not (match := _IMAGE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("image", "img", 0)
        token.content, token.attrs = match[1], {"src": state.md.normalizeLink(match[2].strip())}
    state.pos = match.end()
    return True
