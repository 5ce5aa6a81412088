"""Reads an expression into a tree. Python's parser does the reading; nothing is ever run."""

import ast
import re
import warnings
from decimal import Decimal
from functools import lru_cache

from core.errors import InputError

MOST_CHARACTERS = 500
MOST_DEPTH = 32
MAX_EXPONENT_DIGITS = 9

_SIGNS = str.maketrans(
    {"×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "^": "**", "≤": "<=", "≥": ">=", "≠": "!="}
    | {"∞": "inf", "π": "pi", "\u00a0": " ", "\u202f": " ", "\u200b": "", "\n": " ", "\r": " "}
)
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_KEYWORD = r"(?:and|or|not|if|else)\b"
_QUOTED = re.compile(r"""("[^"]*"|'[^']*'|“[^”]*”|‘[^’]*’)""")
# What people bring from spreadsheets and from paper.
_HABITS = [
    (r"^=", "An expression does not start with =. Remove it."),
    (r"=[<>]|<>", "Write <= for at most, >= for at least, and != for not equal."),
    (r";", "Put commas between inputs, and not semicolons."),
    (r"\d\s*%\s*($|[-+*/,)<>=])", "Write a percentage as a decimal: 0.2 for 20%."),
    (r"[£€$°]", "An expression has no units. Put them in the prompt."),
    (r"[\w)\]]\s+x\s+[\w(]", "To multiply, write * and not x."),
    (r"\b(AND|OR|NOT)\b|&&|\|\|", "Write “and”, “or” and “not” as words, in small letters."),
    (r"\\|[{}]", "An expression is not LaTeX, and has no braces: write sqrt(x) or a / b."),
    (r"^\w+\s*=(?!=)", "To compare, write == and not =. To name a result, use its key."),
    (
        rf"\b(?!{_KEYWORD})[^\W\d]\w*\s+(?!{_KEYWORD})\w",
        "A name has no spaces, or a sign is missing.",
    ),
]


@lru_cache(maxsize=4096)
def parse(text: str) -> ast.expr:
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"The expression is over the limit of {MOST_CHARACTERS} characters.")
    source = _in_plain_signs(text).strip()
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError) as error:
        raise InputError(_cause(source, error)) from error
    if _depth(tree) > MOST_DEPTH:
        raise InputError(f"The expression is over the limit of {MOST_DEPTH} levels of nesting.")
    _keep_long_literals(tree, source)
    return tree


def _keep_long_literals(tree: ast.expr, source: str) -> None:
    """Where a float literal lost digits, put the text that was typed in the constant's `kind`."""
    for part in ast.walk(tree):
        if isinstance(part, ast.Constant) and type(part.value) is float:
            typed = source.encode()[part.col_offset : part.end_col_offset].decode()
            if len(typed.lower().partition("e")[2].lstrip("+-0")) > MAX_EXPONENT_DIGITS:
                raise InputError(f"The exponent of {typed} has over {MAX_EXPONENT_DIGITS} digits.")
            if Decimal(typed) != Decimal(repr(part.value)):
                part.kind = typed


@lru_cache(maxsize=4096)
def names_in(text: str) -> tuple[str, ...]:
    """The names that an expression uses. A function's name ends in ()."""
    parts = list(ast.walk(parse(text)))
    called = {part.func for part in parts if isinstance(part, ast.Call)}
    names = (part for part in parts if isinstance(part, ast.Name))
    return tuple(dict.fromkeys(name.id + "()" * (name in called) for name in names))


def parse_heading(text: str) -> tuple[str, list[str]]:
    """The name and parameters in a function's heading, such as "double(x)"."""
    match parse(text):
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            parameters = [part.id for part in arguments if isinstance(part, ast.Name)]
            if len(set(parameters)) == len(arguments):
                return name, parameters
    raise InputError("A function's key is its name and its inputs, such as “double(x)”.")


def _in_plain_signs(text: str) -> str:
    """Accepts the signs that people paste from documents, except inside a label's quotes."""
    pieces = _QUOTED.split(text)
    pieces[::2] = [_plain(piece) for piece in pieces[::2]]
    pieces[1::2] = [repr(piece[1:-1]) for piece in pieces[1::2]]
    return "".join(pieces)


def _plain(text: str) -> str:
    if "#" in text:  # Python would take the rest for a comment, and drop it.
        raise InputError("# has no meaning in an expression.")
    text = re.sub("⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda found: f"**{found[0].translate(_LOWERED)}", text)
    return re.sub(r"√ ?([\w.]+)", r"sqrt(\1)", text).replace("√", "sqrt").translate(_SIGNS)


def _cause(source: str, error: Exception) -> str:
    if not source:
        return "The expression is empty."
    if "nested" in str(error) or isinstance(error, MemoryError | RecursionError):
        return f"The expression is over the limit of {MOST_DEPTH} levels of nesting."
    if source.count("(") != source.count(")") or source.count("[") != source.count("]"):
        return "A bracket is not closed, or is closed twice."
    unquoted = _QUOTED.sub("''", source)
    for habit, cause in _HABITS:
        if re.search(habit, unquoted):
            return cause
    if re.search(r"(?<![=<>!])=(?!=)", re.sub(r"[(,]\s*\w+\s*=", "", source)):
        return "To compare, write == and not =."
    if re.search(r"(?<![\w.])[\d.]+(?![eE][-+]?\d)\s?[A-Za-z(]", source):
        return "A multiplication needs its sign: write 2 * x and not 2x."
    column = getattr(error, "offset", None) or len(source)
    return f"This cannot be read near “{source[max(0, column - 6) : column + 6]}”."


def _depth(tree: ast.expr) -> int:
    depth, layer = 0, list[ast.AST]([tree])
    while layer:
        depth += any(isinstance(part, ast.expr) for part in layer)
        layer = [child for part in layer for child in ast.iter_child_nodes(part)]
    return depth
