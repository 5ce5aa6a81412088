"""Writing a file safely, and saying why when that cannot be done."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from core.errors import InputError

LOCK_TIMEOUT_SECONDS = 10


def write_through(file: BinaryIO, content: bytes) -> None:
    """On return the bytes are on the disk, and not just on their way to it."""
    file.write(content)
    file.flush()
    os.fsync(file.fileno())


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that a crash leaves either the old or the new."""
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("wb") as file:
            write_through(file, content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def lock_for_update(path: Path) -> Iterator[None]:
    """Serialise a read-modify-write of `path` across processes. Failure raises OSError."""
    from filelock import FileLock, Timeout

    path.parent.stat()  # FileLock would create the directory in place of a disconnected drive.
    lock = FileLock(path.with_name(f".{path.name}.lock"), LOCK_TIMEOUT_SECONDS, mode=0o666)
    try:
        lock.acquire(poll_interval=0.005)
    except Timeout as error:
        cause = f"another process has locked it for {LOCK_TIMEOUT_SECONDS} seconds"
        raise TimeoutError(errno.ETIMEDOUT, cause) from error
    try:
        yield
    finally:
        lock.release()


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Turn a failure inside this block into an error that people can act on."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} cannot be written ({error.strerror or error}).") from error
