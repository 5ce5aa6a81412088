"""Finds everyone's work under a folder, in journals or hand-ins, without changing anything."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from core.classroom import homework, people
from core.classroom.access import (
    PinRequirement,
    VerifiedPins,
    get_class_requirement,
    get_learner_requirement,
    list_enclosing_directories,
)
from core.classroom.fields import id_from
from core.classroom.settings import (
    ClassSettings,
    load_applicable_settings,
    load_settings,
    load_teacher_pin,
)
from core.classroom.settings_file import FILE_NAME
from core.classroom.submission_scan import select_hand_ins, walk_submissions
from core.errors import InputError
from core.progress.exclusions import is_excluded, load_excluded_ids
from core.progress.learners import Learner, learner_in
from core.progress.records import Record, read_records, split_lines
from core.sync_conflicts import find_conflict_copies


@dataclass
class Work:
    """The files that hold one learner's records."""

    id: str
    name: str
    paths: list[Path] = field(default_factory=list)
    excluded_ids: frozenset[str] = frozenset()

    def records(self) -> list[Record]:
        records = read_records(self.lines([]))
        return [record for record in records if not is_excluded(record, self.excluded_ids)]

    def lines(self, faults: list[str]) -> list[bytes]:
        """A file that cannot be read is added to `faults`."""
        lines: list[bytes] = []
        for path in self.paths:
            try:
                is_journal = path.suffix == ".jsonl"
                lines += split_lines(path.read_bytes()) if is_journal else homework.read_lines(path)
            except OSError as error:
                faults.append(f"{path}: It cannot be read ({error.strerror}).")
            except InputError as error:
                faults.append(str(error))
        return lines


@dataclass
class Scan:
    """The PINs that a scan may use, and what it had to leave out."""

    verified_pins: VerifiedPins = frozenset()
    faults: list[str] = field(default_factory=list)
    locked: list[PinRequirement] = field(default_factory=list)

    def check_access(self, requirement: PinRequirement) -> bool:
        """Whether `requirement` is satisfied. If it is not, it is added to `locked`."""
        is_satisfied = requirement.is_satisfied(self.verified_pins)
        if not is_satisfied and requirement not in self.locked:
            self.locked.append(requirement)
        return is_satisfied


def gather(
    folders: list[Path], data_folder: Path, settings: ClassSettings, scan: Scan
) -> list[Work]:
    """Everyone with work in the folders, or on the roster of `data_folder`, unless locked."""
    heirs = people.successors(data_folder)
    known = {each.id: each.name for each in people.class_list(data_folder, settings)}
    expected = known if data_folder in folders else known.keys() & settings.roster.keys()
    found = {learner_id: Work(learner_id, known[learner_id]) for learner_id in expected}
    for folder in folders:
        for learner_id, name, paths in _sources(folder, scan):
            if heir := heirs.get(learner_id, learner_id):
                found.setdefault(heir, Work(heir, known.get(heir, name))).paths += paths
    # A hand-in holds no PIN, so its author's profile is looked up in every class in reach.
    directories = [*load_applicable_settings(data_folder), *list_enclosing_directories(folders)]
    class_directories = [each for each in dict.fromkeys(directories) if _has_learners(each)]
    works = [
        work
        for work in found.values()
        if heirs.get(work.id, work.id) == work.id
        if all(
            scan.check_access(get_learner_requirement(Learner(work.id, work.name, directory)))
            for directory in class_directories
        )
    ]
    names = people.told_apart({work.id: work.name for work in works})
    for work in works:
        work.name = names[work.id]
        work.excluded_ids = load_excluded_ids(Learner(work.id, work.name, data_folder))
    return works


def report_sources(folder: Path, data_folder: Path) -> tuple[list[Path], Path]:
    """The folders to read for a report on `folder`, and the data folder of its class."""
    if not os.path.isdir(folder):  # noqa: PTH112  Path.is_dir can raise.
        raise InputError(f"{folder}: There is no such folder.")
    for home in (folder, folder.parent) if folder.name == "learners" else (folder,):
        if _has_learners(home) or (home / FILE_NAME).is_file():
            inbox = load_settings(home).hand_in_folder
            return [home, *([inbox] if inbox and not inbox.is_relative_to(home) else [])], home
    return [folder], folder.parent.parent if folder.parent.name == "learners" else data_folder


def _has_learners(directory: Path) -> bool:
    return os.path.isdir(directory / "learners")  # noqa: PTH112  Path.is_dir can raise.


def _sources(folder: Path, scan: Scan) -> Iterator[tuple[str, str, list[Path]]]:
    for here, subdirectories, names in walk_submissions(folder, scan.faults):
        try:
            is_accessible = scan.check_access(_get_requirement(here, names, here != folder))
        except InputError as error:
            scan.faults.append(str(error))
            is_accessible = False
        if not is_accessible:
            subdirectories.clear()
            continue
        hand_ins = select_hand_ins(here, names, scan.faults)
        if sum(name.endswith(".json") for name in names) > 1 and "learner.json" in names:
            for copy in find_conflict_copies(here / "learner.json"):
                scan.faults.append(f"{copy}: This conflict copy of learner.json is not used.")
        journals = [here / n for n in names if n.endswith(".jsonl") and here not in hand_ins]
        learner = learner_in(here)
        if learner and (here.parent.name == "learners" or re.fullmatch("[0-9a-f]{16}", here.name)):
            yield learner.id, learner.name, journals
        elif learner and "learner.json" in names:
            yield id_from(str(here)), learner.name, journals
        else:  # A journal does not say whose it is, so go by what it or its folder was named.
            for path in journals:
                is_named = here == folder or not re.match(r"\d{8}-\d{6}-", path.name)
                owner = path.with_suffix("") if is_named else here
                yield id_from(str(owner)), owner.name, [path]
        for path in hand_ins:
            try:
                label = homework.read_label(path)
            except InputError as error:
                scan.faults.append(str(error))
            else:
                yield label.id, label.name, [path]


def _get_requirement(directory: Path, file_names: list[str], is_nested: bool) -> PinRequirement:
    """For a learner's directory, or a nested class. The root class's PIN is verified earlier."""
    if directory.parent.name == "learners" and (learner := learner_in(directory)):
        return get_learner_requirement(learner)
    pin = load_teacher_pin(directory) if is_nested and FILE_NAME in file_names else ""
    return get_class_requirement(directory, pin)
