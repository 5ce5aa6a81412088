"""The class list, and changes to it. Nothing here destroys work: each change can be taken back."""

import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

from core.classroom.access import VerifiedPins, get_learner_requirement, require_pins
from core.classroom.record_transfer import copy_merged_records, revoke_merged_records
from core.classroom.settings import ClassSettings, update_settings
from core.errors import InputError
from core.files import writing_to
from core.progress.learner_pins import set_learner_pin
from core.progress.learners import (
    Learner,
    change_profile,
    clean_name,
    ensure_saved,
    find_learner,
    list_learners,
    profile_of,
    sort_learners,
)
from core.progress.names import fold_name, is_exact_match, is_spelling_variant
from core.progress.storage import get_trash_directory, new_id


def class_list(data_folder: Path, settings: ClassSettings) -> list[Learner]:
    """Everyone who has played here or is on the roster, by name."""
    gone = {learner.id for learner in removed_learners(data_folder)}
    listed = {i: Learner(i, name, data_folder) for i, name in settings.roster.items()}
    everyone = {i: learner for i, learner in listed.items() if i not in gone}
    everyone |= {learner.id: learner for learner in list_learners(data_folder)}
    return sort_learners(everyone.values())


def told_apart(names: dict[str, str]) -> dict[str, str]:
    """Names by id, with a short tag on those that are shared."""
    uses = Counter(name.casefold() for name in names.values())
    return {i: f"{n} #{i[:4]}" if uses[n.casefold()] > 1 else n for i, n in names.items()}


def match_names(names: list[str], known: list[Learner]) -> list[tuple[str, Learner | None]]:
    """Each name with the learner who already has it. A name listed twice is two people.

    Exact matches are assigned first, so that a spelling variant cannot take another's learner.
    """
    unmatched: dict[str, list[Learner]] = {}
    for learner in known:
        unmatched.setdefault(fold_name(learner.name), []).append(learner)
    matches: dict[int, Learner] = {}
    for is_match in (is_exact_match, is_spelling_variant):
        for index, name in enumerate(names):
            candidates = [] if index in matches else unmatched.get(fold_name(name), [])
            if found := next((each for each in candidates if is_match(name, each.name)), None):
                candidates.remove(matches.setdefault(index, found))
    return [(name, matches.get(index)) for index, name in enumerate(names)]


def enrol(data_folder: Path, names: list[str]) -> None:
    """Put names on the roster. Pasting a list again adds only those who are new."""

    def extend_roster(settings: ClassSettings) -> dict[str, object]:
        roster = dict(settings.roster)
        for name, known in match_names(names, class_list(data_folder, settings)):
            learner_id = known.id if known else new_id()
            if is_exact_match(name, roster.get(learner_id, name)):  # A variant keeps the spelling.
                roster[learner_id] = name
        return {"roster": [{"id": i, "name": name} for i, name in roster.items()]}

    update_settings(data_folder, extend_roster)


def rename(learner: Learner, name: str, verified_pins: VerifiedPins = frozenset()) -> None:
    require_learner_pins([learner], verified_pins)
    with writing_to(learner.folder):
        change_profile(learner, name=clean_name(name))


def clear_pin(learner: Learner, verified_pins: VerifiedPins = frozenset()) -> None:
    require_learner_pins([learner], verified_pins)
    with writing_to(learner.folder):
        set_learner_pin(learner, None)


def remove(learner: Learner, verified_pins: VerifiedPins = frozenset()) -> None:
    """Move a learner and all their work to the data folder's bin."""
    require_learner_pins([learner], verified_pins)
    trash_directory = get_trash_directory(learner.data_folder)
    with writing_to(learner.folder):
        ensure_saved(learner)
        _move(learner.folder, replace(learner, data_folder=trash_directory).folder)


def merge(extra: Learner, kept: Learner, verified_pins: VerifiedPins = frozenset()) -> None:
    """Two entries are one person: `kept` gains the work of `extra`, who goes to the bin."""
    if extra.id == kept.id:
        raise InputError("Pick two different learners.")
    require_learner_pins([extra, kept], verified_pins)
    with writing_to(kept.folder):
        copy_merged_records(extra, kept)
        change_profile(extra, merged_into=kept.id)
    remove(extra, verified_pins)


def require_learner_pins(learners: list[Learner], verified_pins: VerifiedPins) -> None:
    require_pins(map(get_learner_requirement, learners), verified_pins)


def removed_learners(data_folder: Path) -> list[Learner]:
    return list_learners(get_trash_directory(data_folder))


def restore(removed: Learner) -> None:
    """Bring a learner back from the bin, and undo the merge that put them there."""
    learner = replace(removed, data_folder=removed.data_folder.parent)
    with writing_to(learner.folder):
        revoke_merged_records(removed)
        change_profile(removed, merged_into=None)
        _move(removed.folder, learner.folder)


def successors(data_folder: Path) -> dict[str, str | None]:
    """For each id in the bin, who now gets its work: the learner merged into, or nobody."""
    steps = {each.id: profile_of(each).get("merged_into") for each in removed_learners(data_folder)}
    # One who was deleted but has played on at some seat is still in the class.
    steps = {i: heir for i, heir in steps.items() if heir or not find_learner(data_folder, i)}
    found = {}
    for start in steps:
        heir: object = start
        seen = set()
        while isinstance(heir, str) and heir in steps and heir not in seen:
            seen.add(heir)
            heir = steps[heir]
        found[start] = heir if isinstance(heir, str) and heir not in steps else None
    return found


def _move(source: Path, target: Path) -> None:
    """A seat that was still playing may have made the folder again. Then both are kept."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if not target.exists():
        source.rename(target)
        return
    for journal in source.glob("*.jsonl"):
        journal.rename(target / f"{journal.stem[:60]}-{new_id()}.jsonl")
    shutil.copytree(source, target, dirs_exist_ok=True)
    shutil.rmtree(source)
