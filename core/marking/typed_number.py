"""Reads one number, in any of the ways that people write one."""

import math
import re
from dataclasses import dataclass, field

from core.errors import InputError
from core.marking.typed_text import GLUE, plain, without_name
from core.notation import Notation

MAX_CELL_LENGTH = 64
_MAX_POWER = 308  # Of ten, in a float.

_DIGITS = r"[.,]?\d(?:[\d.,'_ ]*\d)?[.,]?"
_SIGNED = re.compile(r"(?P<sign>[-+]?) ?(?P<size>.*?) ?(?P<unit>%|per ?cent|°|deg|degrees?)?")
_DECIMAL = re.compile(rf"({_DIGITS})(?:(?: ?e ?| ?[x*] ?10 ?\^ ?)([-+]? ?\d+))?")
_MIXED = re.compile(r"(\d+) (\d+) ?/ ?(\d+)")
_FRACTION = re.compile(rf"({_DIGITS}) ?/ ?([-+]?) ?({_DIGITS})")
_INFINITY = ("∞", "inf", "infty", "infinity")
# In threes, or the Indian way, where only the last group has three digits.
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,'_ ])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}")
_CALCULATION = re.compile(r"[\d)%] ?[-+*/^x:] ?[-+(]?[.,]?\d|\d ?\(|√|π|\b(sqrt|exp|ln|log|pi)|e\^")


class Unreadable(InputError):
    """Text that is not an answer. `cell` is the place of the fault among the cells, if known."""

    def __init__(self, message: str, cell: int | None = None) -> None:
        super().__init__(message)
        self.cell = cell


class Ambiguous(Unreadable):
    """A number with two readings. The message offers both."""


@dataclass(frozen=True)
class Reading:
    """A number and the decimal places it was given to: 2 for 50%, None for a fraction or ∞."""

    value: float
    places: int | None
    is_percent: bool = field(default=False, compare=False)


def read_number(text: str, notation: Notation) -> Reading:
    """The one number in `text`. Raises Unreadable, with the cause, rather than guess."""
    if len(text.strip()) > MAX_CELL_LENGTH:
        raise Unreadable(f"That is too long: a number may have {MAX_CELL_LENGTH} characters.")
    text = _bare(without_name(plain(text, notation)))
    parts = _SIGNED.fullmatch(text)
    assert parts  # Every part is optional.
    is_percent = (parts["unit"] or "").startswith(("%", "per"))
    size = _read_size(parts["size"], -2 if is_percent else 0, notation)
    if size is None:
        raise Unreadable(_cause(text))
    value = (-size.value if parts["sign"] == "-" else size.value) + 0.0
    return Reading(value, size.places, is_percent)


def is_grouped(digits: str) -> bool:
    """Whether these are the digits of a whole number, with marks between the thousands."""
    return _GROUPED.fullmatch(digits) is not None


def _bare(text: str) -> str:
    """Without brackets round it, or punctuation after it."""
    text = " ".join(text.replace(GLUE, " ").lower().split()).strip("'")
    text = re.sub(r"(?<=[\d%)\]])[.,;]$", "", text)
    while text[:1] + text[-1:] in ("()", "[]", "{}"):
        text = text[1:-1].strip()
    return re.sub(r"^-\((\d[\d.,/]*)\)$", r"-\1", text)


def _read_size(text: str, power: int, notation: Notation) -> Reading | None:
    """The unsigned number in `text` times 10 to `power`, or None if it has no known form."""
    if text in _INFINITY:
        return Reading(math.inf, None)
    if (mixed := _MIXED.fullmatch(text)) and int(mixed[2]) < int(mixed[3]):
        whole, top, bottom = map(int, mixed.groups())
        return Reading((whole * bottom + top) / (bottom * 10**-power), None)
    if fraction := _FRACTION.fullmatch(text):
        above, below = (_read_decimal(fraction[i], 0, notation).value for i in (1, 3))
        if below == 0:
            raise Unreadable("A fraction cannot have 0 underneath.")
        return Reading(above / (-below if fraction[2] == "-" else below) / 10**-power, None)
    if decimal := _DECIMAL.fullmatch(re.sub(r"^10 ?\^", "1e", text)):
        if decimal[2] is None:
            return _read_decimal(decimal[1], power, notation)
        # Nobody groups thousands in standard form, so a lone mark is a decimal mark.
        own = Notation("," if decimal[1].rfind(",") > decimal[1].rfind(".") else ".")
        return _read_decimal(decimal[1], power + int(decimal[2].replace(" ", "")), own)
    return None


def _read_decimal(digits: str, power: int, notation: Notation) -> Reading:
    mark = _decimal_mark(digits, notation)
    whole, _, fraction = digits.rpartition(mark) if mark else (digits, "", "")
    if not (re.fullmatch(r"\d*", whole) or is_grouped(whole)) or re.search(r"\D", fraction):
        raise Unreadable(_cause(digits))
    places = len(fraction) - power
    value = float(re.sub(r"\D", "", digits) + f"e{-places}")
    if math.isinf(value) or abs(places) > _MAX_POWER:
        raise Unreadable(f"That number is too {'small' if places > 0 else 'large'} to work with.")
    return Reading(value, places)


def _decimal_mark(digits: str, notation: Notation) -> str | None:
    """The point or comma that starts the decimal places, if there is one."""
    marks: list[str] = re.findall(r"[.,]", digits)
    if not marks or marks.count(marks[-1]) > 1:
        return None
    mark = marks[-1]
    if mark == notation.decimal or not is_grouped(digits):
        return mark
    if mark == notation.group == ",":
        return None
    if mark == "." and notation.group != ".":  # The keypad's point, where nothing else uses one.
        return mark
    whole, decimal = digits.replace(mark, ""), digits.replace(mark, notation.decimal)
    raise Ambiguous(f"“{digits}” can be read in two ways. Type {whole} or {decimal}.")


def _cause(text: str) -> str:
    """Why `text` is not a number, as nearly as can be told."""
    if not text:
        return "Type a number."
    if "..." in text or "…" in text:
        return "Write out every number, with no dots for the rest."
    if _CALCULATION.search(text):
        return "That is a calculation. Work it out in the scratchpad, then type the result."
    if re.fullmatch(r"[-+]?[\d.,]*(o[\d.,]+|[\d.,]o)[\d.,o]*", text):
        return "There is a letter O where a zero belongs."
    if re.fullmatch(r"[-+]?[\d.,]*([li][\d.,]+|[\d.,][li])[\d.,]*", text):
        return "There is a letter where a 1 belongs."
    if re.fullmatch(r"[&é'(\-è_çà,;]+", text) and re.search("[éèçà]", text):
        return "Those are the digit keys without Shift. Hold Shift to type digits."
    if not re.search(r"\d", text):
        return f"“{text}” is not a number."
    if re.search(r"\d[,;|]? [-+]?[.,]?\d|\d[;|]|,\d+,\d", text):
        return "That looks like several numbers, and one is wanted here."
    if re.search(r"[.,]\d*[.,]", text):
        return f"“{text}” has more than one decimal mark."
    if text[-1] in "/^*e+-":
        return f"“{text}” is not finished."
    return f"“{text}” is not a number. Use digits, with no words or units."
