"""The people who play. Each has a folder, named by an id that never changes."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.files import lock_for_update
from core.progress.names import SortKey, fold_name
from core.progress.storage import make_data_folder, new_id, read_object, write_object

MAX_NAME_LENGTH = 60
_PROFILE = "learner.json"


@dataclass(frozen=True)
class Learner:
    id: str
    name: str
    data_folder: Path

    @property
    def folder(self) -> Path:
        return self.data_folder / "learners" / self.id


def create_learner(data_folder: Path, name: str) -> Learner:
    """A new learner, even if the name is in use.

    If the data folder is out of reach they can play all the same: their journal reports the
    trouble, and saves them together with their work once it is back.
    """
    learner = Learner(new_id(), clean_name(name), data_folder)
    make_data_folder(data_folder)
    with suppress(OSError):
        ensure_saved(learner)
    return learner


def ensure_saved(learner: Learner) -> None:
    """Give the learner a folder and a profile, if they have none."""
    if not (learner.folder / _PROFILE).exists():
        # Never the data folder itself: a new one would stand in the place of an unplugged drive.
        learner.folder.parent.mkdir(exist_ok=True)
        learner.folder.mkdir(exist_ok=True)
        write_object(learner.folder / _PROFILE, {"name": learner.name})


def profile_of(learner: Learner) -> dict[str, Any]:
    return read_object(learner.folder / _PROFILE)


def change_profile(learner: Learner, **changes: object) -> None:
    """Set keys in the learner's profile. None removes one."""
    update_profile(learner, lambda _: changes)


def update_profile(
    learner: Learner, compute_changes: Callable[[dict[str, Any]], dict[str, Any]]
) -> None:
    """Like `change_profile`, with changes computed from the current profile under a lock."""
    ensure_saved(learner)
    with lock_for_update(path := learner.folder / _PROFILE):
        profile = {"name": learner.name} | profile_of(learner)
        profile |= compute_changes(profile)
        write_object(path, {key: value for key, value in profile.items() if value is not None})


def pin_of(learner: Learner) -> str:
    """The hash of the learner's own PIN, or nothing."""
    return str(profile_of(learner).get("pin") or "")


def is_learner_id(text: object) -> bool:
    """An id names a folder, so one that comes from a file must not be able to leave it."""
    return isinstance(text, str) and bool(re.fullmatch(r"[a-z0-9-]{1,64}", text))


def list_learners(data_folder: Path) -> list[Learner]:
    """Everyone in the data folder, by name."""
    return sort_learners(filter(None, map(learner_in, _learner_folders(data_folder))))


def sort_learners(learners: Iterable[Learner], name_key: SortKey = fold_name) -> list[Learner]:
    return sorted(learners, key=lambda learner: (name_key(learner.name), learner.id))


def find_learner(data_folder: Path, learner_id: str) -> Learner | None:
    for folder in _learner_folders(data_folder):
        if folder.name == learner_id:
            return learner_in(folder)
    return None


def clean_name(typed: str) -> str:
    """The name with single spaces, and without characters that cannot be shown."""
    spaced = " ".join(unicodedata.normalize("NFC", typed).split())
    name = "".join(c for c in spaced if unicodedata.category(c) not in ("Cc", "Cs")).strip()
    if not any(character.isprintable() and character != " " for character in name):
        raise InputError("Type a name first. A nickname is fine.")
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"A name can have at most {MAX_NAME_LENGTH} characters.")
    return name


def _learner_folders(data_folder: Path) -> list[Path]:
    try:
        return list((data_folder / "learners").iterdir())
    except OSError:
        return []


def learner_in(folder: Path) -> Learner | None:
    """A learner whose profile is damaged keeps their work, under a stand-in name."""
    learner_id, data_folder = folder.name, folder.parent.parent
    name = read_object(folder / _PROFILE).get("name")
    with suppress(InputError):
        return Learner(learner_id, clean_name(name if isinstance(name, str) else ""), data_folder)
    if _holds_work(folder):
        return Learner(learner_id, f"Player {learner_id[:4]}", data_folder)
    return None


def _holds_work(folder: Path) -> bool:
    try:
        return any(folder.glob("*.jsonl"))
    except OSError:
        return False
