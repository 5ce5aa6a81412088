"""Saving the several files of a run so that no failure, and no other process, loses a run."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path

from core.errors import InputError

FileVersions = dict[str, tuple[int, int]]
"""The size and modification time of each file that exists, by name."""


def get_file_versions(directory: Path, names: Iterable[str]) -> FileVersions:
    stats = {name: path.stat() for name in names if (path := directory / name).exists()}
    return {name: (stat.st_size, stat.st_mtime_ns) for name, stat in stats.items()}


def save_staged(
    write: Callable[[Path], object], directory: Path, names: Iterable[str], replaces: FileVersions
) -> Path:
    """Call `write` on a staging directory, move its files to `directory`, and return that.

    Unless the files among `names` in `directory` are exactly `replaces`, they belong to another
    run. The new files then go to a numbered sibling, which is returned instead.
    """
    try:
        target = directory.resolve()
        with _create_staging_directory(target if target.is_dir() else target.parent) as staging:
            write(staging)
            if target.is_dir() and get_file_versions(target, names) == replaces:
                for path in sorted(staging.iterdir()):
                    path.replace(target / path.name)
                return directory
            candidates = chain([target], (Path(f"{target}-{n}") for n in count(2)))
            saved = next(path for path in candidates if _rename_if_absent(staging, path))
            return directory if saved == target else saved
    except (OSError, InputError) as error:
        cause = error if isinstance(error, OSError) else error.__cause__
        if not isinstance(cause, OSError):
            raise
        raise InputError(f"Nothing could be saved in {directory}: {cause.strerror}.") from error


@contextmanager
def _create_staging_directory(parent: Path) -> Iterator[Path]:
    """Two levels below `parent`, so that what a killed process leaves is not listed as a run."""
    # Not from `tempfile`: on Windows its owner-only permissions would stay with the moved files.
    staging = parent / f".{os.urandom(8).hex()}.tmp" / "run"
    try:
        staging.mkdir(parents=True)
        yield staging
    finally:
        shutil.rmtree(staging.parent, ignore_errors=True)


def _rename_if_absent(source: Path, target: Path) -> bool:
    if target.exists(follow_symlinks=False):
        return False
    try:
        source.rename(target)
    except OSError:
        if not target.exists(follow_symlinks=False):
            raise
        return False  # Another process has created it since the check.
    return True
