"""Turns LaTeX into HTML for Qt: ordinary text where that will do, and otherwise a picture."""

import math
import re
from functools import lru_cache
from html import escape
from xml.etree import ElementTree

from PySide6.QtCore import QBuffer, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter

MAX_LENGTH = 500
MAX_WORK = 2000
MAX_SIDE = 60  # Of a picture, in text heights.
_SIZE = 1.15  # The maths font looks smaller than the text font at the same size.

_GREEK = """alpha α beta β gamma γ delta δ epsilon ε varepsilon ε eta η theta θ lambda λ mu μ
    pi π sigma σ tau τ phi φ omega ω"""
_SIGNS = r"""Delta Δ Sigma Σ infty ∞ partial ∂ nabla ∇ dots … ldots … cdots ⋯ top T circ ∘ % %
    | ‖ lVert ‖ rVert ‖"""
_OPERATORS = """times × cdot · div ÷ pm ± approx ≈ le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ to →
    rightarrow → leftarrow ←"""
_FUNCTIONS = ("sin", "cos", "tan", "tanh", "exp", "log", "ln", "max", "min")
_TOKEN = re.compile(
    r"\\(?:text|mathrm|operatorname)\{(?P<upright>[^{}\\]*)\}"
    r"|(?P<level>[_^])(?:\{(?P<group>[^{}]+)\}|(?P<single>\\[a-zA-Z]+|[^\W_]))"
    r"|\\[a-zA-Z]+|\\.|\S"
)
# The root of one letter, with nothing after it, needs no bar to show where it ends.
_LAST_ROOT = re.compile(r"\\sqrt\{([a-zA-Z](?:_\w)?)\}$")
# Macros can expand without end.
_DEFINITION = re.compile(r"\\(?:[gex]?def|let|(?:re)?new\w+|provide\w+|Declare\w+)(?![a-zA-Z])")
_LONG_LENGTH = re.compile(r"(?<![.\d])\d{2}|\de[-+]?\d|inf(?!ix)", re.IGNORECASE)


def _commands(table: str) -> dict[str, str]:
    words = table.split()
    return {"\\" + name: sign for name, sign in zip(words[::2], words[1::2], strict=True)}


_LETTERS = _commands(_GREEK)
_BETWEEN = _commands(_OPERATORS) | {sign: sign for sign in "+=<>×·≈−"} | {"-": "−"}
_UPRIGHT = (
    _commands(_SIGNS)
    | {f"\\{name}": name + "\u202f" for name in _FUNCTIONS}
    | {sign: sign for sign in "0123456789.,;:()[]|/!°∞√"}
    | {"\\,": "\u202f", "\\;": " ", "\\ ": " ", "'": "′"}
)


def formula_as_text(latex: str, space: str = " ") -> str | None:
    """HTML for maths that is only letters, signs, powers and subscripts. None for the rest."""
    if not _has_balanced_braces(latex):
        return None
    latex = _LAST_ROOT.sub(r"√\1", latex)
    parts: list[str] = []
    after_value = False
    for token in _TOKEN.finditer(latex):
        if token[0] in "{}":  # A group that is no command's argument changes nothing.
            continue
        if token[0] in _BETWEEN:
            sign = escape(_BETWEEN[token[0]])
            # A line may break after an operator, but not inside a product. A lone minus is a sign.
            tie = space and "&nbsp;"
            parts.append(tie + sign + (tie if sign in "·×" else space) if after_value else sign)
        elif (part := _term(token)) is None:
            return None
        else:
            is_list = token[0] in ",;" and latex[token.end() : token.end() + 1] == " "
            parts.append(part + space * is_list)
        after_value = token[0] not in _BETWEEN and token[0] not in "([,;/"
    return "".join(parts).replace("\u202f(", "(")


def _has_balanced_braces(latex: str) -> bool:
    unescaped = re.sub(r"\\.", "", latex)
    return unescaped.count("{") == unescaped.count("}")


def _term(token: re.Match[str]) -> str | None:
    if token["upright"] is not None:
        return escape(token["upright"])
    if token["level"]:
        tag = "sup" if token["level"] == "^" else "sub"
        inside = formula_as_text(token["group"] or token["single"], space="")
        is_stacked = token.string[token.end() : token.end() + 1] in ("^", "_")
        return (
            None if inside is None or is_stacked or "<su" in inside else f"<{tag}>{inside}</{tag}>"
        )
    letter = _LETTERS.get(token[0], token[0])
    return f"<i>{letter}</i>" if letter.isalpha() else _UPRIGHT.get(token[0])


@lru_cache(maxsize=256)
def formula_as_picture(
    latex: str, inline: bool, pixels: int, x_height: float, colour: str, sharpness: float
) -> str | None:
    """An <img> that holds its own data and sits on the baseline. None for bad or huge LaTeX."""
    from PySide6.QtSvg import QSvgRenderer

    svg = _typeset(latex, inline, pixels * _SIZE)
    if svg is None:
        return None
    _, top, width, height = map(float, ElementTree.fromstring(svg).attrib["viewBox"].split())
    if not (0 < width < MAX_SIDE * pixels and 0 < height < MAX_SIDE * pixels):
        return None
    # Qt puts a picture's middle a quarter of an x above the baseline, so pad it evenly from there.
    middle = -x_height / 4
    half = math.ceil(max(middle - top, top + height - middle))
    size = QSize(math.ceil(width), 2 * half)
    image = QImage(size * sharpness, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.scale(sharpness, sharpness)
        QSvgRenderer(svg.encode()).render(painter, QRectF(0, half + top - middle, width, height))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(0, 0, size.width(), size.height(), colour)
    return (
        f'<img src="{data_address(image)}" width="{size.width()}" '
        f'alt="{escape(latex)}" style="vertical-align: middle; max-width: 100%">'
    )


def _typeset(latex: str, inline: bool, size: float) -> str | None:
    """SVG whose baseline is at y = 0."""
    if len(latex) > MAX_LENGTH or _DEFINITION.search(latex) or not _has_balanced_braces(latex):
        return None
    from ziamath.config import config
    from ziamath.tex import tex2mml
    from ziamath.zmath import Math

    config.svg2 = False  # Qt draws only SVG 1.
    try:
        mathml = tex2mml(latex, inline=inline)
        tree = ElementTree.fromstring(mathml)
        has_unknown_command = "\\" in "".join(tree.itertext())
        if has_unknown_command or _work(tree) > MAX_WORK:
            return None
        return str(Math(mathml, size).svg())
    except Exception:  # Bad LaTeX raises errors of many unrelated kinds.
        return None


def _work(element: ElementTree.Element) -> float:
    """Roughly how many parts the typesetter will lay out for this MathML."""
    if any(_LONG_LENGTH.search(v) for name, v in element.items() if "color" not in name):
        return math.inf  # Brackets and roots are stretched piece by piece, however far.
    # Fractions, brackets and the like lay out what they hold twice: first to measure it.
    is_row = element.tag.rpartition("}")[2] in ("math", "mrow", "mstyle", "mtr", "mtd")
    is_measured = not is_row or element.find("{*}mo") is not None
    return 1 + sum(map(_work, element)) * (2 if is_measured else 1)


def data_address(image: QImage) -> str:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return "data:image/png;base64," + bytes(buffer.data().toBase64().data()).decode()
