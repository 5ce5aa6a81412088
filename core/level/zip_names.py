"""Decodes the member names of a zip, which Windows writes in an undeclared OEM code page."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import PurePath
from urllib.parse import unquote
from zipfile import ZipFile, ZipInfo

_UTF8_FLAG = 0x800
_MAX_SCANNED_BYTES = 2**21
_DEFAULT_CODE_PAGE = "cp850"
_CODE_PAGES = (
    *(_DEFAULT_CODE_PAGE, "cp932", "cp936", "cp949", "cp950", "cp437", "cp852", "cp866"),
    *("cp857", "cp737", "cp775", "cp862", "cp720", "cp874", "cp1258"),
)


def decode_member_names(archive: ZipFile) -> list[str]:
    """One normalised name for each member of `archive.infolist()`.

    A few short names do not identify a code page. The zip's own name and its JSON files are
    Unicode, and mention its pictures, levels and title, so the code page that matches them is used.
    """
    members = archive.infolist()
    if not any(map(_is_in_code_page, members)):
        return [normalize_name(member.filename) for member in members]
    candidates = []
    for code_page in _CODE_PAGES:
        with suppress(UnicodeDecodeError):
            candidates.append([_decode_name(member, code_page) for member in members])
    known_words = _find_words([PurePath(archive.filename or "").stem, *_iter_json_texts(archive)])

    def score_names(names: list[str]) -> tuple[int, int]:
        # The second byte of a double-byte character may be a backslash, which splits a path.
        return sum(map(len, _find_words(names) & known_words)), sum(map(is_content_name, names))

    return max(candidates, key=score_names)


def decode_name_for_id(member: ZipInfo) -> str:
    """The name that a pack's default id derives from. Journals store that id, so this is frozen."""
    if member.flag_bits & _UTF8_FLAG:
        return normalize_name(member.filename)
    return _decode_bytes(member.filename.encode("cp437", errors="replace"), _DEFAULT_CODE_PAGE)


def normalize_name(name: str) -> str:
    return unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./")


def is_content_name(name: str) -> bool:
    """False for a directory, a hidden or metadata file, and an absolute or parent path."""
    return not any(not part or part[0] == "." or part == "__MACOSX" for part in name.split("/"))


def _get_raw_name(member: ZipInfo) -> bytes | None:
    """None if the name is declared as Unicode, by the UTF-8 flag or by extra field 0x7075."""
    header_name = member.orig_filename.partition("\0")[0]
    is_overridden = normalize_name(header_name) != normalize_name(member.filename)
    return None if member.flag_bits & _UTF8_FLAG or is_overridden else header_name.encode("cp437")


def _is_in_code_page(member: ZipInfo) -> bool:
    return not member.filename.isascii() and _get_raw_name(member) is not None


def _decode_name(member: ZipInfo, code_page: str) -> str:
    raw_name = _get_raw_name(member)
    return _decode_bytes(raw_name, code_page) if raw_name else normalize_name(member.filename)


def _decode_bytes(raw_name: bytes, code_page: str) -> str:
    try:
        return normalize_name(raw_name.decode())  # macOS writes UTF-8 without the flag.
    except UnicodeDecodeError:
        return normalize_name(raw_name.decode(code_page))


def _iter_json_texts(archive: ZipFile) -> Iterator[str]:
    """The first JSON members, without JSON escapes and percent-encoding."""
    remaining_bytes = _MAX_SCANNED_BYTES
    for member in archive.infolist():
        if member.filename.lower().endswith(".json") and 0 < member.file_size <= remaining_bytes:
            remaining_bytes -= member.file_size
            with suppress(ValueError, RecursionError), archive.open(member) as file:
                value = json.loads(file.read(member.file_size))
                yield unquote(json.dumps(value, ensure_ascii=False))


def _find_words(texts: Iterable[str]) -> set[str]:
    """The distinct non-ASCII words, case-folded."""
    text = unicodedata.normalize("NFC", " ".join(texts)).casefold()
    return {word for word in re.findall(r"[^\W_]+", text) if not word.isascii()}
