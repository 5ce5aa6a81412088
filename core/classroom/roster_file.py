"""Decodes a roster file. Excel's plain CSV has a legacy code page that it does not declare."""

import locale
import math
import re
from pathlib import Path

from core.classroom.roster_cells import MAX_CHARACTERS
from core.errors import InputError
from core.level.source import read_content

MAX_FILE_BYTES = 2 * MAX_CHARACTERS
_MAX_CHAOS = 0.5
"""charset-normalizer's limit on implausible sequences. Its default is for prose, not names."""
_CODE_PAGES = (
    *(f"cp{number}" for number in (*range(1250, 1259), 874, 932, 949, 950)),
    *("gb18030", "mac_roman"),
)
ENCODINGS = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", *_CODE_PAGES)
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")


def read_decodings(path: Path, encoding: str | None = None) -> dict[str, str]:
    """The file's plausible texts by encoding, likeliest first, or only its text in `encoding`.

    A roster is too short to identify a code page, so the system's, which Excel uses, comes first.
    """
    from charset_normalizer import from_bytes  # Slow to import, and pasting does not need it.

    if len(content := read_content(path, MAX_FILE_BYTES)) > MAX_FILE_BYTES:
        raise InputError("The file is over the limit of 2 MB. Keep just the columns with names.")
    if content.startswith(_WORKBOOK_SIGNATURES):
        raise InputError("This is not a text file. Save it as CSV, or copy and paste its rows.")
    matches = from_bytes(
        content,
        cp_isolation=[encoding] if encoding else [*ENCODINGS],
        threshold=math.inf if encoding else _MAX_CHAOS,
    )
    if not (best := matches.best()):
        raise InputError(f"The file is not {encoding or 'readable'} text. Save it as CSV UTF-8.")
    if not is_code_page(best.encoding):
        return {best.encoding: str(best)}
    system = get_system_code_page()
    texts = {
        system if system in match.could_be_from_charset else match.encoding: str(match)
        for match in matches
    }
    return dict(sorted(texts.items(), key=lambda item: item[0] != system))


def list_non_ascii_words(text: str) -> list[str]:
    """The distinct words of `text` that its encoding affects."""
    words = re.findall(r"[A-Za-z\x80-\x9f\xa1-\u2fff\u3001-\U0010ffff]+", text)
    return list(dict.fromkeys(word[:30] for word in words if not word.isascii()))


def has_symbols_in_words(text: str) -> bool:
    """True for “£ukasz”, which shows a wrong code page. False for “O’Neill” and a lone “€”."""
    words = (word for word in list_non_ascii_words(text) if len(word) > 1)
    return not all(re.sub("’(?=[A-Z])", "", word).isalpha() for word in words)


def is_code_page(encoding: str) -> bool:
    return encoding in _CODE_PAGES


def get_system_code_page() -> str:
    """The ANSI code page on Windows. Other systems have none, and get the Western European one."""
    encoding = locale.getencoding().replace("cp936", "gb18030")
    return encoding if is_code_page(encoding) else "cp1252"
