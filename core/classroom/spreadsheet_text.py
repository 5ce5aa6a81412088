"""Escapes the text that a spreadsheet would run, or convert to a number, date, boolean or error."""

import re

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d)?")
_FORMULA_OR_CONSTANT = re.compile(
    r"[\t\r]|\s*[=+\-@#＝＋－＠]"
    r"|\s*(?:true|false|wahr|falsch|vrai|faux|verdadei?ro|vero|falso|(?:on)?waar)\s*$",
    re.IGNORECASE,
)
_DATE_TIME_AFFIX = re.compile(
    r"(?<=\d)(?:\s*[ap]\.?m\b|[TZ年月日時时分秒년월일])|\bde\b", re.IGNORECASE
)
_MONTH_PREFIX = re.compile(
    r"jan|ene|gen|fe[bv]|ma[argijy]|a[bpv]r|ju[iln]|giu|lug|aug|ago|se[pt]|o[cktu]t|nov|de[cz]|dic",
    re.IGNORECASE,
)


def escape_text(text: str) -> str:
    """`text`, after an apostrophe if it needs one. The report's own ISO dates stay dates."""
    return f"'{text}" if _is_convertible(text) and not _ISO_DATE.fullmatch(text) else text


def _is_convertible(text: str) -> bool:
    if _FORMULA_OR_CONSTANT.match(text):
        return True
    words = re.findall(r"[^\W\d_]+", _DATE_TIME_AFFIX.sub(" ", text))
    return any(map(str.isdecimal, text)) and len(words) <= 1 and all(map(_is_unit_word, words))


def _is_unit_word(word: str) -> bool:
    """Whether `word` may be a month, a currency or an exponent in the spreadsheet's locale."""
    return len(word) <= 3 or not word.isascii() or _MONTH_PREFIX.match(word) is not None
