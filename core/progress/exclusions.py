"""The ids of records that a learner received in a merge which has since been undone.

Copies of those records survive in hand-ins and take-home files, so readers filter them by id. The
list is in the data directory and never in a journal: no imported file can remove a record.
"""

from core.progress.learners import Learner
from core.progress.records import Record
from core.progress.storage import read_object, write_object

EXCLUSIONS_FILE_NAME = "excluded.json"


def load_excluded_ids(learner: Learner) -> frozenset[str]:
    stored = read_object(learner.folder / EXCLUSIONS_FILE_NAME).get("records")
    return frozenset(map(str, stored if isinstance(stored, list) else ()))


def save_excluded_ids(learner: Learner, record_ids: frozenset[str]) -> None:
    if record_ids != load_excluded_ids(learner):
        write_object(learner.folder / EXCLUSIONS_FILE_NAME, {"records": sorted(record_ids)})


def is_excluded(record: Record, excluded_ids: frozenset[str]) -> bool:
    """Whether `excluded_ids` has the record, or the record that it was derived from."""
    if not excluded_ids:
        return False
    return record["id"] in excluded_ids or str(record.get("derived_from")) in excluded_ids
