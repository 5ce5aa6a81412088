"""Packs: levels from outside the tower, as a folder or a zip with their order and pictures."""

import json
import posixpath
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from core.errors import InputError
from core.level.bundles import Bundle, open_bundle
from core.level.catalog import LOBBY, Entry, entry_for
from core.level.faults import LevelError, at, suggestion
from core.level.source import MOST_BYTES, parse_json
from core.level.stale_copies import StaleCopyError, find_stale_copies

if TYPE_CHECKING:
    from core.level.format import Level

MANIFEST = "pack.json"
PICTURE_ENDINGS = (".png", ".jpg", ".jpeg")
MAX_ID_LENGTH = 50
MOST_PICTURE_BYTES = 8 * 2**20
_MANIFEST_KEYS = {"format": int, "id": str, "title": str, "blurb": str, "levels": list}
NOT_LEVELS = (MANIFEST, "level.schema.json")


class _IdTaken(LevelError):
    """Two levels of a pack have one id."""


@dataclass(frozen=True)
class Contents:
    entries: dict[str, Entry]
    """In playing order, by key. The `id` of each is that key."""
    faults: list[LevelError]


@dataclass(frozen=True)
class Pack:
    path: Path
    id: str
    title: str
    blurb: str
    files: tuple[str, ...]
    """The level files, in playing order."""
    listed_files: tuple[str, ...]
    """Those of `files` that the manifest lists."""
    has_explicit_id: bool

    def key(self, level_id: str) -> str:
        """A level's name in journals. No built-in id has a colon, so none can be displaced."""
        return f"pack:{self.id}/{level_id}"

    @cached_property
    def contents(self) -> Contents:
        """A faulty level is reported and left out."""
        found = Contents({}, [])
        with _noting(found.faults), at(file=self.path), open_bundle(self.path) as bundle:
            originals = self._find_stale_copies(bundle)
            for name in self.files:
                with _noting(found.faults):
                    self._add(found.entries, bundle, name, originals.get(name))
        return found

    @cached_property
    def level_data(self) -> dict[str, dict[str, Any]]:
        """The parsed JSON of each level in `contents`, by level id."""
        with at(file=self.path), open_bundle(self.path) as bundle:
            names = map(self._name_of, self.contents.entries.values())
            return {level["id"]: level for level in map(partial(_read_json, bundle), names)}

    def read_checked(self, name: str) -> bytes:
        """A level's file, for `check`. Raises the faults that it has as part of this pack."""
        if isinstance(result := self._checked_files[name], LevelError):
            raise result
        return result

    @cached_property
    def _checked_files(self) -> dict[str, bytes | LevelError]:
        """All files in one pass, because opening the pack takes time linear in its file count."""
        faults = {fault.file: fault for fault in self.contents.faults}
        results: dict[str, bytes | LevelError] = {}
        with at(file=self.path), open_bundle(self.path) as bundle:
            for name in self.files:
                try:
                    with at(file=(path := self.path / name)):
                        results[name] = _check_file(bundle, name, faults.get(path))
                except LevelError as fault:
                    results[name] = fault
        return results

    def load(self, entry: Entry) -> Level:
        from core.level.loading import parse_level

        with at(file=entry.path), open_bundle(self.path) as bundle:
            return parse_level(_read_json(bundle, self._name_of(entry)))

    def picture(self, entry: Entry, address: str) -> bytes | None:
        return _read_picture(self.path, entry.path, address)

    def portable_files(self) -> dict[str, bytes]:
        """Its levels and pictures, under a manifest that keeps its id whatever it is named."""
        with at(file=self.path), open_bundle(self.path) as bundle:
            names = [n for n in bundle.sizes if n.lower().endswith(PICTURE_ENDINGS)]
            files = {name: bundle.read(name) for name in filter(None, map(bundle.find, self.files))}
            files[MANIFEST] = self.encode_manifest()
            return files | {name: bundle.read(name) for name in names}

    def encode_manifest(self) -> bytes:
        manifest = {"format": 1, "id": self.id, "title": self.title, "blurb": self.blurb}
        return json.dumps(manifest | {"levels": list(self.listed_files)}).encode()

    def extract_levels(self, level_ids: Iterable[str]) -> dict[str, bytes]:
        """The files of the levels `level_ids` and of the pictures that they show, by name."""
        names: list[str | None] = []
        with at(file=self.path), open_bundle(self.path) as bundle:
            for level_id in level_ids:
                name = self._name_of(self.contents.entries[self.key(level_id)])
                addresses = _picture_addresses(self.level_data[level_id])
                names += [name, *(_find_picture(bundle, name, address) for address in addresses)]
            return {name: bundle.read(name) for name in filter(None, names)}

    def _find_stale_copies(self, bundle: Bundle) -> dict[str, str]:
        """The manifest takes precedence: a file that it lists is no copy of an unlisted level."""

        def read_level(name: str) -> Any:
            value = _read_json(bundle, name)
            is_manifest = isinstance(value, dict) and value.keys() <= _MANIFEST_KEYS.keys()
            return {} if is_manifest else value

        names = filter(None, map(bundle.find, (MANIFEST, *self.files)))
        listed = {*self.listed_files}
        return {
            name: original
            for name, original in find_stale_copies(names, read_level).items()
            if name not in listed or original in listed or original.lower() == MANIFEST
        }

    def _name_of(self, entry: Entry) -> str:
        return entry.path.relative_to(self.path).as_posix()

    def _add(
        self, entries: dict[str, Entry], bundle: Bundle, name: str, original_name: str | None
    ) -> None:
        with at(file=(path := self.path / (bundle.find(name) or MANIFEST))):
            if original_name:
                raise StaleCopyError(original_name)
            entry = entry_for(_read_json(bundle, name), path, LOBBY)
            if (key := self.key(entry.id)) in entries:
                raise _IdTaken(f"The id “{entry.id}” is taken by {entries[key].path.name}.")
            entries[key] = replace(entry, id=key)


def open_pack(path: Path) -> Pack:
    """Reads the manifest and the list of files, but no level."""
    with at(file=path), open_bundle(path) as bundle:
        with at(file=path / MANIFEST):
            manifest = _read_manifest(bundle)
        listed_files = _resolve_listed_files(bundle, manifest.get("levels", []))
        files = tuple(dict.fromkeys([*listed_files, *_list_level_files(bundle)]))
        if not files:
            raise InputError("There are no levels in it. A level is a .json file.")
    # A browser appends “ (1)” to a second download, which may be an update of the first.
    stem = re.sub(r" ?\(\d+\)$", "", path.name if path.is_dir() else path.stem)
    title = manifest.get("title", "").strip() or bundle.wrapper or stem
    pack_id = _slug(manifest.get("id") or bundle.wrapper_for_id or stem)
    blurb = manifest.get("blurb", "")
    return Pack(path, pack_id, title, blurb, files, listed_files, bool(manifest.get("id")))


def picture_for_file(level_file: Path, packs: Collection[Path], address: str) -> bytes | None:
    """From the nearest pack that holds the file: a zip, a folder with a manifest, or in `packs`.

    Any other folder may be somebody's Downloads, whose pictures must not get into an export.
    """
    file, known = level_file.resolve(), {pack.resolve() for pack in packs}
    for folder in file.parents:
        if is_pack(folder) or folder in known:
            return _read_picture(folder, file, address)
    return None


def _read_picture(pack: Path, level_file: Path, address: str) -> bytes | None:
    """The picture at a path from the level's file, if that is inside the pack."""
    with at(file=pack / address), open_bundle(pack) as bundle:
        name = _find_picture(bundle, level_file.relative_to(pack).as_posix(), address)
        return bundle.read(name, MOST_PICTURE_BYTES) if name else None


def is_pack(path: Path) -> bool:
    return path.suffix.lower() == ".zip" or (path / MANIFEST).is_file()


def pack_id_in(key: str) -> str | None:
    found = re.match(r"pack:([^/]+)/", key)
    return found[1] if found else None


@contextmanager
def _noting(faults: list[LevelError]) -> Iterator[None]:
    try:
        yield
    except LevelError as fault:
        faults.append(fault)


def _check_file(bundle: Bundle, name: str, fault: LevelError | None) -> bytes:
    """`fault` is the file's fault in `Pack.contents`, if it has one."""
    if isinstance(fault, _IdTaken | StaleCopyError):
        raise fault
    content = _read(bundle, name)
    for address in _picture_addresses(None if fault else parse_json(content)):
        if not _find_picture(bundle, name, address):
            raise LevelError(f"The pack has no PNG or JPEG picture “{unquote(address)}”.")
    return content


def _find_picture(bundle: Bundle, level_name: str, address: str) -> str | None:
    wanted = posixpath.join(posixpath.dirname(level_name), unquote(address).replace("\\", "/"))
    name = bundle.find(posixpath.normpath(wanted))
    return name if name and name.lower().endswith(PICTURE_ENDINGS) else None


def _picture_addresses(value: object) -> Iterator[str]:
    """Where the Markdown images point, in every text of a level."""
    from core.level.markup import markdown_parser

    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _picture_addresses(part)
    elif isinstance(value, str) and "![" in value:
        spans = (span for block in markdown_parser().parse(value) for span in block.children or [])
        yield from (str(span.attrs["src"]) for span in spans if span.type == "image")


def _read_json(bundle: Bundle, name: str) -> Any:
    return parse_json(_read(bundle, name))


def _read(bundle: Bundle, name: str) -> bytes:
    if not (own_name := bundle.find(name)):
        raise LevelError(f"The pack has no “{name}”.{suggestion(name, list(bundle.sizes)[:200])}")
    return bundle.read(own_name, MOST_BYTES)


def _read_manifest(bundle: Bundle) -> dict[str, Any]:
    manifest = _read_json(bundle, MANIFEST) if bundle.find(MANIFEST) else {}
    if not isinstance(manifest, dict):
        raise LevelError("This must be an object, between { and }.")
    for key, value in manifest.items():
        if key not in _MANIFEST_KEYS:
            hint = suggestion(key, list(_MANIFEST_KEYS))
            raise LevelError(f"The key “{key}” has no meaning here.{hint}")
        wanted = {int: "a number", str: "text", list: "a list of file names"}[_MANIFEST_KEYS[key]]
        items = value if isinstance(value, list) else []
        if type(value) is not _MANIFEST_KEYS[key] or not all(isinstance(n, str) for n in items):
            raise LevelError(f"This must be {wanted}.", key)
    if manifest.get("format", 1) != 1:
        raise LevelError("This pack needs a newer Token Tower.", "format")
    return manifest


def _resolve_listed_files(bundle: Bundle, listed: list[str]) -> tuple[str, ...]:
    names = (bundle.find(n.strip()) or bundle.find(f"{n}.json") or n for n in listed)
    return tuple(dict.fromkeys(names))


def _list_level_files(bundle: Bundle) -> Iterator[str]:
    """In order of name, with 2 before 10."""
    for name in sorted(bundle.sizes, key=_naturally):
        file_name = Path(name).name.lower().removesuffix(".txt")  # Notepad appends this suffix.
        if file_name.endswith(".json") and file_name not in NOT_LEVELS:
            yield name


def _naturally(name: str) -> str:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(12), name.casefold())


def _slug(name: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).casefold())
    return "-".join(words)[:MAX_ID_LENGTH] or "pack"
