"""Fetching GPT-2 or DistilGPT-2 from Hugging Face: the only use of the network in the program.

Each file's size and checksum are listed here. So the size can be shown before any contact is made,
and what arrives is known to be the real thing. Files gather in `downloads` under other names, and
move to `models` in one step once all are checked.
"""

import errno
import hashlib
import os
import shutil
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from core.errors import InputError
from core.model.transfer import CHUNK_BYTES, Address, Transfer, create_wrong_file_error


class RemoteFile(NamedTuple):
    name: str
    size: int
    sha256: str


class RemoteModel(NamedTuple):
    name: str  # Of its folder.
    title: str
    repository: str
    revision: str
    files: tuple[RemoteFile, ...]

    @property
    def size(self) -> int:
        """In bytes, both to download and on disk."""
        return sum(file.size for file in self.files)

    def folder(self, data_folder: Path) -> Path:
        return data_folder / "models" / self.name

    def is_downloaded(self, data_folder: Path) -> bool:
        folder = self.folder(data_folder)
        return all(_size_of(folder / file.name) == file.size for file in self.files)


class Progress(NamedTuple):
    done: int  # Bytes.
    total: int


_TOKENIZER = RemoteFile(
    "tokenizer.json", 1_355_256, "8414cab924d8b9b33013f0d221c5862f365ee9be39c5c2bfae8a5a9e970478a6"
)
GPT2 = RemoteModel(
    name="gpt2",
    title="GPT-2",
    repository="openai-community/gpt2",
    revision="607a30d783dfa663caf39e06633721c8d4cfcd7e",
    files=(
        RemoteFile(
            "config.json", 665, "0daed7749b4f02b8f76240d5444551d7b08712dab4d0adb8239c56ba823bb7b4"
        ),
        _TOKENIZER,
        RemoteFile(
            "model.safetensors",
            548_105_171,
            "248dfc3911869ec493c76e65bf2fcf7f615828b0254c12b473182f0f81d3a707",
        ),
    ),
)
DISTILGPT2 = RemoteModel(
    name="distilgpt2",
    title="DistilGPT-2",
    repository="distilbert/distilgpt2",
    revision="2290a62682d06624634c1f46a6ad5be0f47f38aa",
    files=(
        RemoteFile(
            "config.json", 762, "4ec5947c1d59fee6212cdf3b0ec1a53eac02092554c5ff0a733488cbd2c64f3a"
        ),
        _TOKENIZER,
        RemoteFile(
            "model.safetensors",
            352_824_413,
            "e1ff18884359fe8beb795a5f414feb85a6ce3d929ad019c0d958c039d2b94a1b",
        ),
    ),
)
MODELS = {model.name: model for model in (GPT2, DISTILGPT2)}


def download(
    model: RemoteModel, data_folder: Path, endpoint: str | None = None
) -> Generator[Progress, None, Path]:
    """Fetch the model, yielding many times a second, and return its folder.

    Closing the generator cancels, and removes what had arrived. After a lost connection that is
    kept instead, and calling again carries on from there. `endpoint` is the address of a mirror.
    """
    folder, parts = model.folder(data_folder), data_folder / "downloads" / model.name
    if model.is_downloaded(data_folder):
        return folder
    with _explaining_disk_errors(model, data_folder), _claimed(parts, model):
        _check_room(model, folder, parts)
        done = 0
        for file in model.files:
            address = Address(model.repository, model.revision, file.name, endpoint)
            with closing(_fetch(file, address, _part(parts, file))) as sizes:
                yield from (Progress(done + size, model.size) for size in sizes)
            done += file.size
        for file in model.files:
            _part(parts, file).replace(parts / file.name)
        folder.parent.mkdir(exist_ok=True)
        parts.rename(folder)
    return folder


@contextmanager
def _explaining_disk_errors(model: RemoteModel, data_folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise InputError(
                f"There is not enough room on the disk: {model.title} needs "
                f"{model.size / 1e6:,.0f} MB in {data_folder}. Free some space and try again."
            ) from error
        raise InputError(
            f"{model.title} cannot be saved in {data_folder}: {error.strerror}."
        ) from error


@contextmanager
def _claimed(parts: Path, model: RemoteModel) -> Iterator[None]:
    """Have the folder of parts to ourselves: several seats may share one data folder."""
    from filelock import FileLock, Timeout

    parts.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(f"{parts}.lock", thread_local=False).acquire(blocking=False)
    except Timeout as error:
        raise InputError(f"{model.title} is already being downloaded to this folder.") from error
    with lock:
        try:
            parts.mkdir(exist_ok=True)
            yield
        except GeneratorExit, OSError:  # Cancelled, or the disk is full: give the room back.
            shutil.rmtree(parts, ignore_errors=True)
            raise


def _check_room(model: RemoteModel, folder: Path, parts: Path) -> None:
    if folder.exists():
        if any(folder.iterdir()):  # It might be someone's own work, so it is never replaced.
            raise InputError(
                f"{folder} holds something other than a whole {model.title}. "
                "Move or delete it, and try again."
            )
        folder.rmdir()
    arrived = sum(_size_of(_part(parts, file)) for file in model.files)
    if shutil.disk_usage(parts).free < model.size - arrived:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def _fetch(file: RemoteFile, address: Address, part: Path) -> Generator[int]:
    """Complete one file and check it, yielding the number of its bytes that are here."""
    size, checksum = 0, hashlib.sha256()
    with part.open("a+b") as stored:
        stored.seek(0)
        while chunk := stored.read(CHUNK_BYTES):
            checksum.update(chunk)
            yield min(size := size + len(chunk), file.size)
        if size < file.size:
            with closing(Transfer(address, size, file.size).chunks()) as chunks:
                for chunk in chunks:
                    if (size := size + len(chunk)) > file.size:
                        break
                    stored.write(chunk)
                    checksum.update(chunk)
                    yield size
        stored.flush()
        os.fsync(stored.fileno())
    if checksum.hexdigest() != file.sha256:
        part.unlink()
        raise create_wrong_file_error(file.name)


def _part(parts: Path, file: RemoteFile) -> Path:
    return parts / f"{file.name}.part"


def _size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0
