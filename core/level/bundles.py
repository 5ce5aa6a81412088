"""A folder or a zip, seen as a list of named files. Nothing outside it can be read through it."""

import os
import posixpath
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import IO

from core.errors import InputError
from core.level.zip_names import (
    decode_member_names,
    decode_name_for_id,
    is_content_name,
    normalize_name,
)

MOST_FILES = 3000
MOST_BYTES = 64 * 2**20
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)
_IS_LOCKED = 0x1


@dataclass(frozen=True)
class Bundle:
    sizes: dict[str, int]
    """In bytes, by name. A name is a path from the top of the bundle, written with /."""
    opener: Callable[[str], IO[bytes]]
    wrapper: str = ""
    """The folder that held everything in a zip."""
    wrapper_for_id: str = ""
    """`wrapper`, as `decode_name_for_id` decodes it."""

    def find(self, name: str) -> str | None:
        """A file's own name. As on Windows and macOS, capitals do not matter."""
        name = normalize_name(name)
        return name if name in self.sizes else self._names_by_casefold.get(name.casefold())

    @cached_property
    def _names_by_casefold(self) -> dict[str, str]:
        return {name.casefold(): name for name in reversed(self.sizes)}

    def read(self, name: str, limit: int = MOST_BYTES) -> bytes:
        if self.sizes[name] > limit:
            raise InputError(f"The file is over the limit of {limit // 1024:,} KB.")
        with _explained(), self.opener(name) as file:
            return file.read(self.sizes[name])


@contextmanager
def open_bundle(
    path: Path, max_bytes: int = MOST_BYTES, max_files: int = MOST_FILES
) -> Iterator[Bundle]:
    with _explained():
        archive = None if path.is_dir() else _open_zip(path, max_bytes)
    try:
        with _explained():
            bundle = _of_zip(archive, max_files) if archive else _of_folder(path, max_files)
        _require_few(len(bundle.sizes), max_files)
        if sum(bundle.sizes.values()) > max_bytes:
            raise InputError(f"Its files are over the limit of {max_bytes // 2**20} MB in all.")
        yield bundle
    finally:
        if archive:
            archive.close()


def zipped(files: dict[str, bytes]) -> bytes:
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"It cannot be read ({error.strerror or error}).") from error
    except _ZIP_FAULTS as error:
        raise InputError("It is not a zip file, or it is damaged.") from error


def _of_folder(folder: Path, max_files: int) -> Bundle:
    root = folder.resolve()
    files: list[tuple[str, Path]] = []
    waiting, seen = [(root, "")], 0
    while waiting:
        here, prefix = waiting.pop()
        with os.scandir(here) as entries:
            for entry in entries:
                _require_few(seen := seen + 1, max_files)
                path, name = Path(entry.path), prefix + normalize_name(entry.name)
                if not is_content_name(name):
                    continue
                if entry.is_file(follow_symlinks=False):
                    files.append((name, path))
                # Resolving also shows up a Windows junction, which does not count as a link.
                elif entry.is_dir(follow_symlinks=False) and path.resolve() == path:
                    waiting.append((path, f"{name}/"))
    paths = _index_by_name(sorted(files))
    sizes = {name: path.stat().st_size for name, path in paths.items()}
    return Bundle(sizes, lambda name: paths[name].open("rb"))


def _open_zip(path: Path, max_bytes: int) -> zipfile.ZipFile:
    if path.stat().st_size > max_bytes:
        raise InputError(f"It is over the limit of {max_bytes // 2**20} MB.")
    return zipfile.ZipFile(path)


def _of_zip(archive: zipfile.ZipFile, max_files: int) -> Bundle:
    _require_few(sum(is_content_name(name) for name in archive.namelist()), max_files)
    for member in archive.infolist():
        # Other methods unpack with no bound on memory, and no desktop uses them unasked.
        is_plain = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if member.flag_bits & _IS_LOCKED or not is_plain:
            raise InputError("The zip has a password or unusual compression. Zip it again plainly.")
    named = zip(decode_member_names(archive), archive.infolist(), strict=True)
    members = _index_by_name([(name, member) for name, member in named if is_content_name(name)])
    start = _find_common_directory(members)
    members = {name[len(start) :].lstrip("/"): member for name, member in members.items()}
    sizes = {name: member.file_size for name, member in members.items()}
    names_for_id = list(filter(is_content_name, map(decode_name_for_id, members.values())))
    start_for_id = _find_common_directory(names_for_id) if names_for_id else start
    wrappers = posixpath.basename(start), posixpath.basename(start_for_id)
    return Bundle(sizes, lambda name: archive.open(members[name]), *wrappers)


def _find_common_directory(names: Iterable[str]) -> str:
    return posixpath.commonpath([posixpath.dirname(name) for name in names] or [""])


def _index_by_name[File](files: list[tuple[str, File]]) -> dict[str, File]:
    """The last file with a name keeps it. Earlier ones are renamed as its copies."""
    index = dict(files)
    for position, (name, file) in enumerate(files, 1):
        if index[name] is not file:
            stem, extension = posixpath.splitext(name)
            index[f"{stem} (duplicate {position}){extension}"] = file
    return index


def _require_few(count: int, max_files: int) -> None:
    if count > max_files:
        raise InputError(f"It is over the limit of {max_files:,} files.")
