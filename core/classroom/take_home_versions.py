"""Orders take-home files, so that the latest assignments apply whichever file is opened last.

A version is the logical time at which the file was saved in class.
"""

import json
from datetime import date
from typing import Any

from core.classroom.settings import load_settings, read_settings
from core.errors import InputError
from core.progress.journal import Journal
from core.progress.learners import Learner, profile_of, update_profile
from core.progress.logical_clock import get_logical_time
from core.progress.records import Record, read_journal_files


def issue_version(journal: Journal) -> str:
    """A new version in a class. Elsewhere the assignments keep the version that they came with."""
    learner = journal.learner
    if not load_settings(learner.data_folder).is_a_class:
        return _get_applied_version(learner, profile_of(learner))
    journal.reload()
    return get_logical_time(journal.append("take-home"))


def apply_assignments(
    learner: Learner, set_work: Any, version: str | None, file_records: list[Record]
) -> bool:
    """Store `set_work` unless a later version is stored, and return whether it was stored.

    Call it before importing `file_records`, which date a file that has no `version`.
    """
    version = _get_last_logical_time(file_records) if version is None else version
    is_latest = False

    def compute_changes(profile: dict[str, Any]) -> dict[str, Any]:
        nonlocal is_latest
        applied_version = _get_applied_version(learner, profile)
        applied_rank = _rank_assignments(learner, profile.get("set_work"), applied_version)
        is_latest = _rank_assignments(learner, set_work, version) >= applied_rank
        if is_latest:
            return {"set_work": set_work, "set_work_issued": version}
        return {"set_work_issued": applied_version}

    update_profile(learner, compute_changes)
    return is_latest


def _get_applied_version(learner: Learner, profile: dict[str, Any]) -> str:
    if "set_work" not in profile or "set_work_issued" in profile:
        return str(profile.get("set_work_issued", ""))
    # Version 0.1.0 stored none, so the records that it imported date the assignments.
    return _get_last_logical_time(read_journal_files(learner.folder.glob("brought-*.jsonl")))


def _get_last_logical_time(records: list[Record]) -> str:
    return max(map(get_logical_time, records), default="")


def _rank_assignments(learner: Learner, set_work: Any, version: str) -> tuple[Any, ...]:
    """A total order: by version, then last due date, then count. Invalid content ranks lowest."""
    try:
        assignments = read_settings(set_work, learner.folder).get("assignments", ())
    except InputError:
        return ()
    last_due = max((each.due or date.min for each in assignments), default=date.min)
    return version, last_due, len(assignments), json.dumps(set_work, sort_keys=True)
