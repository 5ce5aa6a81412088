import pytest

from core.sync_conflicts import find_conflict_copies, find_originals, has_conflict_marker

MARKED_COPIES = [
    "sum (conflicted copy).json",
    "sum (Ana's conflicted copy 2026-01-02).json",
    "sum (conflicted copy 2026-01-02 101500).json",
    "sum (In Konflikt stehende Kopie von Ana 2026-01-02).json",
    "sum (Case Conflict).json",
    "sum.sync-conflict-20260102-101500-ABCDEFG.json",
    "sum_conflict-20260102-101500.json",
    "sum[Conflict].json",
    "sum_conf(1).json",
]
AMBIGUOUS_COPIES = [
    "sum-LAPTOP7.json",
    "sum-DESKTOP-AB12CD3-2.json",
    "sum-Ana’s MacBook Air.json",
    "sum (1).json",
    "sum(1).json",
    "sum 2.json",
    "sum - Copy (2).json",
    "sum - копия.json",
    "sum copy.json",
    "sumのコピー.json",
    "Copy of sum.json",
    "SUM (1).JSON",
    "sum (conflict resolution).json",
]


@pytest.mark.parametrize("name", MARKED_COPIES + AMBIGUOUS_COPIES)
def test_a_copy_is_matched_to_its_original(name, tmp_path):
    assert find_originals([name, "sum.json", "other.json"]) == {name: ["sum.json"]}
    assert has_conflict_marker(name) == (name in MARKED_COPIES)
    for file_name in (name, "sum.json", "other.json"):
        (tmp_path / file_name).touch()
    assert find_conflict_copies(tmp_path / "sum.json") == [tmp_path / name]


@pytest.mark.parametrize("name", ["summary.json", "sum2.json", "sum (1).png", "a/sum (1).json"])
def test_another_stem_extension_or_directory_is_not_a_copy(name):
    assert find_originals([name, "sum.json"]) == {}


def test_a_copy_of_a_copy_lists_the_shortest_original_first():
    originals = find_originals(["a/sum-2 (1).json", "a/sum-2.json", "a/sum.json"])
    assert originals["a/sum-2 (1).json"] == ["a/sum.json", "a/sum-2.json"]


def test_a_missing_directory_has_no_copies(tmp_path):
    assert find_conflict_copies(tmp_path / "missing" / "class.json") == []
