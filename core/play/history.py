"""Selects the journal records that resume a play."""

from core.progress.records import Record


def find_unfinished_run(level_records: list[Record]) -> list[Record]:
    """The records of the latest run, from its `start`, or none if that run was won.

    Two computers can continue one run before they sync. Each record's `previous` id then forms a
    tree, and the branch that reached the highest step is returned.
    """
    starts = [record for record in level_records if record["kind"] == "start"]
    if not starts:
        return []
    start = starts[-1]
    events = [
        record
        for record in level_records
        if record.get("run") == start.get("run") and record["kind"] != "start"
    ]
    if any(record["kind"] == "win" for record in events):
        return []
    # Neither value decreases within a branch, so this also repairs an order based on `time` alone.
    records = [start, *sorted(events, key=lambda record: (record["step"], record["variant"]))]
    index_by_id = {record["id"]: index for index, record in enumerate(records)}

    def get_progress(index: int) -> tuple[int, int]:
        record = records[index]
        return record.get("step", 0) + (record.get("verdict") == "right"), index

    branch, index = [], max(range(len(records)), key=get_progress)
    while index >= 0:
        branch.append(records[index])
        # If `previous` is absent or names a lost record, the predecessor in the list applies.
        index = min(index_by_id.get(str(records[index].get("previous")), index), index - 1)
    return branch[::-1]
