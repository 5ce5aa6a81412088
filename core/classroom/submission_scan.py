"""Walks a directory of submissions, and recognises hand-ins by content as well as by name."""

import os
from collections.abc import Iterator
from pathlib import Path

from core.classroom.homework import ENDING, is_work_file, list_zip_members
from core.classroom.settings_file import FILE_NAME

MAX_DEPTH = 20
_RESERVED_DIRECTORIES = {"removed", "packs", "models", "logs", "seats"}
_OTHER_ARCHIVE_SUFFIXES = {".7z", ".rar", ".tar", ".gz", ".tgz"}


def walk_submissions(root: Path, faults: list[str]) -> Iterator[tuple[Path, list[str], list[str]]]:
    """Like `os.walk`, sorted and without hidden entries. What it skips is added to `faults`."""

    def record_error(error: OSError) -> None:
        faults.append(f"{error.filename}: It cannot be read ({error.strerror}).")

    for path, subdirectories, file_names in os.walk(root, onerror=record_error):
        directory = Path(path)
        is_data_directory = "learners" in subdirectories or FILE_NAME in file_names
        skipped = {"__MACOSX", *(_RESERVED_DIRECTORIES if is_data_directory else ())}
        subdirectories[:] = sorted(n for n in subdirectories if n[0] != "." and n not in skipped)
        if subdirectories and len(directory.parts) - len(root.parts) == MAX_DEPTH:
            faults.append(f"{directory}: Directories over {MAX_DEPTH} levels deep are not read.")
            subdirectories.clear()
        for link in filter(os.path.islink, (directory / name for name in subdirectories)):
            faults.append(f"{link}: Links to directories are not followed.")
        for name in file_names:
            if name.endswith(".icloud") and ENDING in name.lower():
                faults.append(f"{directory / name}: iCloud has not downloaded this hand-in yet.")
        yield directory, subdirectories, sorted(name for name in file_names if name[0] != ".")


def select_hand_ins(directory: Path, file_names: list[str], faults: list[str]) -> list[Path]:
    """The hand-ins among `file_names`, and `directory` itself if it is an extracted one."""
    hand_ins = [directory] if is_work_file(directory) else []
    for path in (directory / name for name in file_names if not name.endswith((".json", ".jsonl"))):
        if _may_contain_hand_ins(path):
            faults.append(f"{path}: Hand-ins inside an archive are not read. Extract it first.")
        elif is_work_file(path):
            hand_ins.append(path)
    return hand_ins


def find_hand_ins(root: Path, faults: list[str]) -> list[Path]:
    return [
        path
        for directory, _, file_names in walk_submissions(root, faults)
        for path in select_hand_ins(directory, file_names, faults)
    ]


def _may_contain_hand_ins(path: Path) -> bool:
    if path.suffix.lower() != ".zip":
        return path.suffix.lower() in _OTHER_ARCHIVE_SUFFIXES
    return any(ENDING in Path(name).name.lower() for name in list_zip_members(path))
