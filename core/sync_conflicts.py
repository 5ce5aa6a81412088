"""Recognises the file names that sync clients and file managers give to copies of a file.

Most of these names are ambiguous: `week 2.json` is an iCloud copy of `week.json`, or an unrelated
file. Unless `has_conflict_marker` holds, the caller must confirm a match by the files' content.
"""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

_CONFLICT_MARKER = re.compile(
    r"\([^()]*(?:conflicted copy|case conflict|sync conflict)[^()]*\)"  # Dropbox, Nextcloud
    r"|\([^()]*[ck]onfli[^()]*\d{4}-\d\d-\d\d[^()]*\)"  # The same, localised
    r"|[._](?:sync-)?conflict-\d{8}-\d{6}"  # Syncthing, ownCloud
    r"|\[conflict(?: \d+)?\]|_conf\(\d+\)",  # Google Drive
    re.IGNORECASE,
)
# The suffix is free text: a host name (OneDrive), a counter, or "copy" in the system's language.
_SUFFIX_START = re.compile(r"[-_ .(\[（]|のコピー|的?副本")


def has_conflict_marker(file_name: str) -> bool:
    """Whether `file_name` contains a marker that only a sync client writes."""
    return _CONFLICT_MARKER.search(file_name) is not None


def find_originals(file_names: Iterable[str]) -> dict[str, list[str]]:
    """Map each possible copy in `file_names` to its possible originals there, shortest first.

    Names are POSIX paths. A copy has its original's directory and extension.
    """
    names_by_key = {_normalize_name(name): name for name in file_names}
    originals = {
        name: [names_by_key[each] for each in _list_original_keys(key) if each in names_by_key]
        for key, name in names_by_key.items()
    }
    return {name: candidates for name, candidates in originals.items() if candidates}


def find_conflict_copies(original: Path) -> list[Path]:
    """The files beside `original`, which need not exist, that are named like copies of it."""
    original_key = _normalize_name(original.name)
    siblings = original.parent.glob(f"*{original.suffix}", case_sensitive=False)
    return sorted(
        path for path in siblings if original_key in _list_original_keys(_normalize_name(path.name))
    )


def _normalize_name(file_name: str) -> str:
    return unicodedata.normalize("NFC", file_name).casefold()


def _list_original_keys(key: str) -> list[str]:
    directory, separator, file_name = key.rpartition("/")
    stem, extension = posixpath.splitext(file_name)
    stems = sorted(set(_iter_original_stems(stem)), key=len)
    return [f"{directory}{separator}{each}{extension}" for each in stems]


def _iter_original_stems(stem: str) -> Iterator[str]:
    yield from (stem[: match.start()] for match in _SUFFIX_START.finditer(stem, 1))
    if prefix := re.match(r"(?:copy|copia|cópia|copie|kopie|kopia) (?:\(\d+\) )?\w+ (?=.)", stem):
        yield stem[prefix.end() :]  # Google Drive: "Copy of sum"
