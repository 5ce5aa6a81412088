"""Turns level text, which is Markdown with $LaTeX$, into Qt's rich text.

Nothing in the text can make Qt open a file or an address: HTML stays text, and links are shown
as their words. So are images, unless they are in the level's own pack.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

from PySide6.QtGui import QFont, QFontMetrics, QTextCursor, QTextDocument, QTextOption

from core.level.illustrations import Illustrations, no_illustrations
from core.level.markup import markdown_parser
from desktop_app import theme
from desktop_app.widgets.formula import formula_as_picture, formula_as_text

if TYPE_CHECKING:
    from markdown_it.token import Token

MAX_PICTURES = 40  # In one text. Further formulas show as their source.


def disable_contextual_alternates(font: QFont) -> QFont:
    """A copy of `font` that draws each character as typed.

    Inter would draw x<-3 with an arrow, and its raised minus is missing from a PDF's text.
    """
    literal = QFont(font)
    literal.setFeature(QFont.Tag("calt"), 0)
    return literal


def text_document(html: str, font: QFont) -> QTextDocument:
    """What `markdown_html` wrote, ready to draw."""
    document = QTextDocument()
    document.setUndoRedoEnabled(False)
    document.setDocumentMargin(0)
    document.setIndentWidth(font.pixelSize() * 1.4)
    document.setDefaultFont(disable_contextual_alternates(font))
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    document.setDefaultTextOption(option)
    document.setHtml(html)
    cursor = QTextCursor(document)
    first = cursor.blockFormat()
    first.setTopMargin(0)
    cursor.setBlockFormat(first)
    return document


def markdown_html(
    text: str,
    roles: Mapping[str, str] = {},
    *,
    pixels: int = 15,
    colour: str = "text",
    look: theme.Look = theme.look,
    sharpness: float = 4.0,
    pictures: Illustrations = no_illustrations,
) -> str:
    """The text as HTML that needs nothing else. For paper, pass `look=Look(LIGHT)`.

    `roles` maps a lower-case word to the palette colour that it has in bold. `sharpness` is the
    dots in a formula's picture for each pixel of the layout.
    """
    writer = _Writer(roles, pixels, look, sharpness, [look.colour(colour).name()], pictures)
    html = "".join(writer.write(markdown_parser().parse(text)))
    return f'<div style="color: {look.colour(colour).name()}">{html}</div>'


def markdown_words(text: str) -> str:
    """The text without its markup, a line for each paragraph. Formulas stay as LaTeX."""
    blocks = (t for t in markdown_parser().parse(text) if t.content)
    return "\n".join(_words(t.children) if t.children else t.content.rstrip() for t in blocks)


def _words(tokens: list[Token]) -> str:
    return "".join(" " if t.type.endswith("break") else t.content for t in tokens)


@dataclass
class _Writer:
    """Writes only the tags that it knows, with none of the text's own attributes."""

    roles: Mapping[str, str]
    pixels: int
    look: theme.Look
    sharpness: float
    colours: list[str]  # Of the bold spans that are open, after the text's own.
    from_pack: Illustrations
    pictures: int = 0

    def write(self, tokens: list[Token]) -> Iterator[str]:
        for position, token in enumerate(tokens):
            if token.type == "inline":
                yield from self.write(token.children or [])
            elif token.type == "strong_open":
                yield self._open_bold(tokens[position + 1].content)
            elif token.type == "strong_close":
                self.colours.pop()
                yield "</span>"
            elif not token.nesting:
                yield self._leaf(token)
            elif not token.hidden and token.tag != "a":
                tag = "p" if token.type.startswith("heading") else token.tag
                yield f"<{tag} {self._attributes(token)}>" if token.nesting > 0 else f"</{tag}>"

    def _open_bold(self, word: str) -> str:
        role = self.roles.get(word.lower())
        self.colours.append(self.look.colour(role).name() if role else self.colours[-1])
        return f'<span style="font-weight: 600; color: {self.colours[-1]}">'

    def _attributes(self, token: Token) -> str:
        gap = f"margin-top: {self.look.font(self.pixels).pixelSize() * 2 // 3}px; margin-bottom: 0"
        weight = "600" if token.type in ("heading_open", "th_open") else "400"
        if token.tag in ("td", "th"):
            rule = f"border-bottom: 1px solid {self.look.palette.line}"
            return f'align="left" style="padding: 3px 8px; font-weight: {weight}; {rule}"'
        if token.tag == "table":
            return f'style="{gap}; border-collapse: collapse"'
        if token.tag in ("ul", "ol"):
            return f'start="{int(token.attrs.get("start", 1))}" style="{gap}"'
        if token.type in ("paragraph_open", "heading_open"):
            return f'style="{gap}; font-weight: {weight}; line-height: 112%"'
        return ""

    def _leaf(self, token: Token) -> str:
        if token.type == "maths":
            return self._maths(token.content, token.markup)
        if token.type == "image":
            return self._illustration(str(token.attrs["src"])) or escape(token.content)
        if token.tag == "code":
            style = f"white-space: pre-wrap; background-color: {self.look.palette.grid}"
            code = f'<span style="{style}">{escape(token.content.rstrip(chr(10)))}</span>'
            return f'<p style="margin: 8px 0 0 0">{code}</p>' if token.block else code
        fixed = {"softbreak": " ", "hardbreak": "<br>", "hr": "<hr>"}
        return fixed.get(token.type, escape(token.content))

    def _illustration(self, address: str) -> str | None:
        self.pictures += 1
        if self.pictures > MAX_PICTURES or not (found := self.from_pack(address)):
            return None
        source = f"data:image/{found.kind};base64,{found.base64}"
        return f'<img src="{source}" width="{found.width}" style="max-width: 100%">'

    def _maths(self, latex: str, dollars: str) -> str:
        html = formula_as_text(latex) or self._picture(latex, inline=dollars == "$")
        return html or escape(dollars + latex + dollars)

    def _picture(self, latex: str, inline: bool) -> str | None:
        if self.pictures >= MAX_PICTURES:
            return None
        self.pictures += 1
        font = self.look.font(self.pixels)
        size, x_height = font.pixelSize(), QFontMetrics(font).xHeight()
        return formula_as_picture(latex, inline, size, x_height, self.colours[-1], self.sharpness)
