"""class.json: the teacher's in the data directory, and those that IT staff deploy.

In order of precedence, a key comes from beside the program, from the system-wide config directory,
or from the data directory. An invalid file is an error and never a default, because a default
would drop the PIN or send work to another directory.
"""

import os
from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from core.classroom import fields
from core.classroom.fields import Assignment, expect
from core.classroom.settings_file import (
    FILE_NAME,
    describe_conflict_copies,
    read_settings_file,
    write_settings_file,
)
from core.errors import InputError
from core.files import lock_for_update
from core.level.faults import at
from core.progress.learner_pins import transfer_pin_overrides
from core.progress.learners import Learner, list_learners, profile_of
from core.progress.storage import (
    FORMAT,
    choose_data_folder,
    get_default_data_directory,
    get_system_config_directory,
    get_trash_directory,
)
from core.resources import program_folder


@dataclass(frozen=True)
class ClassSettings:
    data_folder: Path | None = None
    roster: dict[str, str] = field(default_factory=dict)
    pack_folders: tuple[Path, ...] = ()
    open_floors: frozenset[int] = frozenset()
    assignments: tuple[Assignment, ...] = ()
    hand_in_folder: Path | None = None
    models_folder: Path | None = None
    salt: str = ""
    downloads: bool | None = None
    """As stored. `are_downloads_allowed` gives the effective value."""
    masking: bool = True
    """As stored. `is_masking_enabled` gives the effective value."""
    teacher_pin: str = ""

    @property
    def assigned(self) -> frozenset[str]:
        return frozenset(level for each in self.assignments for level in each.levels)

    @property
    def is_a_class(self) -> bool:
        return bool(self.roster or self.assignments or self.teacher_pin)

    @property
    def is_supervised(self) -> bool:
        """Whether class defaults apply. A shared directory implies a class without a roster."""
        return self.is_a_class or bool(self.data_folder or self.hand_in_folder)


def find_data_folder(option: Path | None = None) -> Path:
    return choose_data_folder(option, _read_fixed().get("data_folder"))


def load_settings(data_folder: Path) -> ClassSettings:
    own, fixed = _read(data_folder), _read_fixed(data_folder)
    if own.get("data_folder", data_folder).resolve() != data_folder.resolve():
        cause = "This key works only in a class.json beside the program. Move or remove it."
        raise InputError(f"{data_folder / FILE_NAME}: data_folder: {cause}")
    return ClassSettings(**(own | fixed))


def settings_for(learner: Learner, settings: ClassSettings) -> ClassSettings:
    """Away from a class, a learner has the assignments that they took home."""
    if settings.is_a_class:
        return settings
    try:
        taken = read_settings(profile_of(learner).get("set_work", {}), learner.folder)
    except InputError:
        return settings  # Opening the take-home file again restores them.
    keys = taken.keys() & {"assignments", "open_floors", "salt"}
    return replace(settings, **{key: taken[key] for key in keys})


def load_teacher_pin(directory: Path) -> str:
    """The PIN hash, or "", of `directory`, which may hold a deployed class.json."""
    return str((_read(directory) | _read_fixed()).get("teacher_pin", ""))


def get_teacher_pins(data_folder: Path) -> dict[str, Path]:
    """The PIN hash of every class that applies to `data_folder`, with that class's directory."""
    pins: dict[str, Path] = {}
    for directory, settings in load_applicable_settings(data_folder).items():
        if settings.teacher_pin:
            pins.setdefault(settings.teacher_pin, directory)
    return pins


def load_applicable_settings(data_folder: Path) -> dict[Path, ClassSettings]:
    """By resolved directory: `data_folder`, then any that it was chosen in place of."""
    chosen = load_settings(data_folder)
    default_directory = chosen.data_folder or get_default_data_directory()
    applicable = {data_folder.resolve(): chosen}
    for directory in (choose_data_folder(None, default_directory), default_directory):
        if directory.resolve() not in applicable:
            if directory == chosen.data_folder and not os.path.isdir(directory):  # noqa: PTH112
                raise InputError(f"The class's folder, {directory}, is out of reach.")
            applicable[directory.resolve()] = load_settings(directory)
    return applicable


def list_settings_conflicts(data_folder: Path) -> list[str]:
    """A message for each sync conflict copy of a class.json that `data_folder` uses."""
    keys = frozenset(_get_readers(data_folder))
    directories = (data_folder, *_get_deployment_directories(data_folder))
    return [message for each in directories for message in describe_conflict_copies(each, keys)]


def is_masking_enabled(data_folder: Path) -> bool:
    """True unless `masking` is false here and, behind a PIN, in every class that applies."""
    try:
        chosen, *others = load_applicable_settings(data_folder).values()
    except InputError:
        return True
    classes = [settings for settings in (chosen, *others) if settings.is_supervised]
    return chosen.masking or any(each.masking or not each.teacher_pin for each in classes)


def are_downloads_allowed(data_folder: Path) -> bool:
    """`downloads` defaults to false in a class and to true otherwise. Any false prevails."""
    try:
        applicable = load_applicable_settings(data_folder).values()
    except InputError:
        return False
    return all(
        not each.is_supervised if each.downloads is None else each.downloads for each in applicable
    )


def change_settings(data_folder: Path, **changes: Any) -> ClassSettings:
    """Set keys, given as JSON values, in the teacher's file. None removes one."""
    return update_settings(data_folder, lambda _: changes)


def update_settings(
    data_folder: Path, compute_changes: Callable[[ClassSettings], dict[str, Any]]
) -> ClassSettings:
    """Like `change_settings`, with changes computed from the current settings under a lock."""
    with _lock_settings(data_folder):
        current = load_settings(data_folder)
        changes = compute_changes(current)
        for directory in _get_deployment_directories(data_folder):
            if fixed := changes.keys() & _read(directory).keys():
                path = directory / FILE_NAME
                raise InputError(f"“{min(fixed)}” is set in {path}. Change it there.")
        old_pin = current.teacher_pin
        new_pin = changes.get("teacher_pin", old_pin) or ""
        if bool(old_pin) != bool(new_pin):  # The choice was not made behind this PIN.
            changes = {"masking": None} | changes
        stored = _apply_changes(data_folder, changes)
        updated = replace(current, **read_settings(stored, data_folder))
        if changes.get("masking") is False and updated.is_supervised and not new_pin:
            raise InputError("In a class, set a teacher's PIN before you turn masking off.")
        if new_pin != old_pin:
            for directory in (data_folder, get_trash_directory(data_folder)):
                for learner in list_learners(directory):
                    transfer_pin_overrides(learner, old_pin, new_pin)
        write_settings_file(data_folder, stored)
    return load_settings(data_folder)


def point_to(data_folder: Path, beside: Path) -> None:
    """Name the data folder in a class.json that is to go beside the program."""
    if beside.resolve() == data_folder.resolve():
        raise InputError(f"The shared folder gets a {FILE_NAME} of its own. Choose another.")
    with _lock_settings(beside):
        _read(beside)  # A damaged file is never overwritten.
        stored = _apply_changes(beside, {"data_folder": data_folder.as_posix()})
        read_settings(stored, beside)
        write_settings_file(beside, stored)


def portable_path(folder: Path, data_folder: Path) -> str:
    """Relative where it can be, since a share may have another letter at the next seat."""
    is_inside = folder.is_relative_to(data_folder)
    return (folder.relative_to(data_folder) if is_inside else folder).as_posix()


def _get_readers(folder: Path) -> dict[str, Callable[[Any], Any]]:
    one_folder = partial(fields.read_folder, beside=folder)
    return {
        "data_folder": one_folder,
        "roster": fields.read_roster,
        "pack_folders": lambda value: tuple(map(one_folder, expect(list, value))),
        "open_floors": fields.read_floors,
        "assignments": fields.read_assignments,
        "hand_in_folder": one_folder,
        "models_folder": one_folder,
        "salt": partial(expect, str),
        "downloads": partial(expect, bool),
        "masking": partial(expect, bool),
        "teacher_pin": fields.read_pin,
    }


def read_settings(stored: object, folder: Path) -> dict[str, Any]:
    """The fields of a ClassSettings. Relative paths start from `folder`."""
    readers = _get_readers(folder)
    if expect(dict, stored).get("format", FORMAT) != FORMAT:
        raise InputError(f"This Token Tower reads only “format”: {FORMAT}, with no quotes.")
    found = {}
    for key, value in fields.with_keys(stored, "format", *readers).items():
        if key in readers and value is not None:
            with at(key):
                found[key] = readers[key](value)
    return found


@contextmanager
def _lock_settings(directory: Path) -> Iterator[None]:
    path = directory / FILE_NAME
    try:
        with lock_for_update(path):
            yield
    except OSError as error:
        raise InputError(f"{path} cannot be saved ({error.strerror}).") from error


def _apply_changes(directory: Path, changes: dict[str, Any]) -> dict[str, Any]:
    merged = read_settings_file(directory) | changes
    return {key: value for key, value in merged.items() if value is not None}


def _get_deployment_directories(data_folder: Path | None) -> list[Path]:
    """Where IT staff put class.json, highest precedence first, except `data_folder` itself."""
    excluded = data_folder and data_folder.resolve()
    return [each for each in (program_folder(), get_system_config_directory()) if each != excluded]


def _read_fixed(data_folder: Path | None = None) -> dict[str, Any]:
    return dict(ChainMap(*map(_read, _get_deployment_directories(data_folder))))


def _read(folder: Path) -> dict[str, Any]:
    with at(file=folder / FILE_NAME):
        return read_settings(read_settings_file(folder), folder)
