"""Adds records to a learner from a file or a merge, and revokes those of an undone merge.

A learner always keeps their own records. A merge target gets copies, in files named for the source.
"""

import re
from itertools import pairwise
from pathlib import Path

from core.errors import InputError
from core.files import write_whole
from core.progress.exclusions import is_excluded, load_excluded_ids, save_excluded_ids
from core.progress.journal import Journal
from core.progress.learners import Learner, ensure_saved, is_learner_id, learner_in, profile_of
from core.progress.records import Record, join_lines, merge_records, read_journal_files
from core.progress.storage import get_trash_directory, new_id


def read_all_records(journal: Journal) -> list[Record]:
    if journal.read_errors:
        raise InputError(f"Some saved work cannot be read. {journal.read_errors[0]}")
    return journal.records


def import_records(author_id: str, target: Learner, records: list[Record]) -> int:
    """Add `records` to their author, and to each merge target up to `target`.

    Returns the number that were new to `target`.
    """
    chain = [*_list_merged_learners(target.data_folder, author_id), target]
    excluded_ids = load_excluded_ids(chain[0])
    own_records = [record for record in records if not is_excluded(record, excluded_ids)]
    added_count = _add_missing_records(chain[0], own_records, f"brought-{new_id()}")
    for source, merge_target in pairwise(chain):
        added_count = copy_merged_records(source, merge_target)
    return added_count


def copy_merged_records(source: Learner, target: Learner) -> int:
    """Give `target` the records of `source`. Returns the number that were new."""
    records = read_all_records(Journal(source))
    added_count = _add_missing_records(target, records, f"merged-{source.id}-{new_id()}")
    if excluded_ids := load_excluded_ids(target) | load_excluded_ids(source):
        owned_ids = {record["id"] for record in [*records, *Journal(target).records]}
        save_excluded_ids(target, excluded_ids - owned_ids)
    return added_count


def revoke_merged_records(source: Learner) -> None:
    """Take the records of `source`, in the trash, from all who received them through merges."""
    data_folder, trash_directory = source.data_folder.parent, source.data_folder
    # A copy may also hold records of a learner who has since been merged elsewhere.
    source_ids = {record["id"] for record in read_all_records(Journal(source))}
    name_pattern = re.compile(rf"merged-{re.escape(source.id)}-[0-9a-f]{{16}}\b")
    for directory in (data_folder, trash_directory):
        for path in sorted(directory.glob("learners/*/merged-*.jsonl")):
            if name_pattern.match(path.name):
                record_ids = source_ids & {record["id"] for record in read_journal_files([path])}
                for holder in _list_holders(data_folder, path.parent.name):
                    if holder.id != source.id:
                        save_excluded_ids(holder, load_excluded_ids(holder) | record_ids)
                path.unlink()


def _add_missing_records(learner: Learner, records: list[Record], file_stem: str) -> int:
    ensure_saved(learner)
    known = read_all_records(Journal(learner))
    known_objects = set(map(id, known))
    missing = [each for each in merge_records([*known, *records]) if id(each) not in known_objects]
    if missing:
        write_whole(learner.folder / f"{file_stem}.jsonl", join_lines(missing))
    return len(missing)


def _list_merged_learners(data_folder: Path, learner_id: str) -> list[Learner]:
    """The chain of merge sources in the trash that starts at `learner_id`. It may be empty."""
    chain: list[Learner] = []
    learners_directory = get_trash_directory(data_folder) / "learners"
    while (learner := learner_in(learners_directory / learner_id)) and learner not in chain:
        learner_id = profile_of(learner).get("merged_into", "")
        if not is_learner_id(learner_id):
            break
        chain.append(learner)
    return chain


def _list_holders(data_folder: Path, learner_id: str) -> list[Learner]:
    """`learner_id` and its merge targets, whether active or in the trash."""
    merged = _list_merged_learners(data_folder, learner_id)
    learner_ids = [learner_id, *(profile_of(each)["merged_into"] for each in merged)]
    directories = (data_folder, get_trash_directory(data_folder))
    found = (learner_in(root / "learners" / each) for each in learner_ids for root in directories)
    return list(filter(None, found))
