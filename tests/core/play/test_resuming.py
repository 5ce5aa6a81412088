"""An unfinished play survives wrong clocks, sync, rewording and changes to marking."""

import json
import random
import shutil
from dataclasses import replace

import pytest

from core.level.loading import find_level
from core.notation import ENGLISH
from core.play.play import open_play
from core.progress.journal import Journal
from core.progress.learners import create_learner
from core.progress.records import join_lines
from tests.classes import report_on
from tests.plays import level
from tests.storage_helpers import FORMATS, run_concurrently, set_clock_offset

GIVEN = {"a": {"random": {"from": 100, "to": 100_000}}}
TASKS = [{"answer": f"a + {addend}"} for addend in range(1, 5)]
LEVEL = level(*TASKS, given=GIVEN)
ALL_STARS = ["won", "unaided", "par"]


@pytest.fixture
def learner(data_folder):
    return create_learner(data_folder, "Ada")


def resume_play(learner, played_level=LEVEL):
    return open_play(played_level, Journal(learner), ENGLISH)


def solve_steps(play, step_count):
    for _ in range(step_count):
        play.submit(play.rule.solution())
        if not play.won:
            play.advance()
    return play


def rewrite_records(learner, transform):
    """Replace the journal with the records that `transform` returns for each existing one."""
    records = [new for record in Journal(learner).records for new in transform(record)]
    for path in learner.folder.glob("*.jsonl"):
        path.unlink()
    (learner.folder / "rewritten.jsonl").write_bytes(join_lines(records))


def strip_new_keys(record):
    new_keys = ("fingerprint", "previous", "logical_time")
    return [{key: value for key, value in record.items() if key not in new_keys}]


@pytest.mark.parametrize("hour_offsets", [(1, 0, 0), (0, -200_000, 0), (900_000, 1, -1)])
def test_clock_changes_between_runs_lose_no_step_or_star(learner, monkeypatch, hour_offsets):
    for expected_step, hours in enumerate(hour_offsets):
        set_clock_offset(monkeypatch, hours=hours)
        assert solve_steps(resume_play(learner), 1).step == expected_step + 1
    play = solve_steps(resume_play(learner), 1)
    assert (play.won, play.stars) == (True, ALL_STARS)


def test_a_restart_supersedes_a_run_with_later_timestamps(learner, monkeypatch):
    set_clock_offset(monkeypatch, hours=1)
    solve_steps(resume_play(learner), 3)
    set_clock_offset(monkeypatch)
    restarted = solve_steps(open_play(LEVEL, Journal(learner), ENGLISH, afresh=True), 1)
    resumed = resume_play(learner)
    assert (resumed.step, resumed.variant) == (1, restarted.variant)


def test_the_report_orders_answers_causally(learner, monkeypatch, data_folder):
    set_clock_offset(monkeypatch, hours=1)
    play = resume_play(learner)
    for typed in "123":
        play.submit([typed])
    set_clock_offset(monkeypatch)
    solve_steps(resume_play(learner), 1)
    assert report_on(data_folder).stuck() == []


def test_records_sort_after_all_that_their_writer_had_read(learner, monkeypatch):
    generator = random.Random(7)
    journals = [Journal(learner) for _ in range(3)]
    for index in range(60):
        set_clock_offset(monkeypatch, seconds=generator.randint(-(10**8), 10**8))
        journal = generator.choice(journals)
        journal.reload()
        journal.append("hint", index=index)
    for journal in (*journals, Journal(learner)):
        journal.reload()
        assert [record["index"] for record in journal.of_kind("hint")] == list(range(60))


@pytest.mark.parametrize("invalid_time", ["zzz", "9999-12-31T23:59:59.999999+00:00"])
def test_a_record_with_an_unusable_time_does_not_stop_the_clock(learner, monkeypatch, invalid_time):
    damaged = {"format": 1, "id": "x", "time": invalid_time, "kind": "scene"}
    (learner.folder / "damaged.jsonl").write_text(json.dumps(damaged))
    for index, hours in enumerate((5, 0)):
        set_clock_offset(monkeypatch, hours=hours)
        Journal(learner).append("hint", index=index)
    assert [record["index"] for record in Journal(learner).of_kind("hint")] == [0, 1]


SKEWED_WRITER = """
import datetime
class Skewed(datetime.datetime):
    now = classmethod(lambda cls, tz: datetime.datetime.now(tz) - datetime.timedelta(process_index))
journal_module.datetime = Skewed
journal = journal_module.Journal(list_learners(directory)[0])
for _ in range(25):
    journal.reload()
    journal.append("hint", observed=[record["id"] for record in journal.records])
"""


def test_concurrent_processes_with_different_clocks_keep_causal_order(learner, data_folder):
    imports = "from core.progress import journal as journal_module\n"
    imports += "from core.progress.learners import list_learners"
    Journal(learner).append("hint", observed=[])
    run_concurrently(imports, SKEWED_WRITER, data_folder, process_count=3)
    earlier_ids = set()
    for record in Journal(learner).records:
        assert earlier_ids.issuperset(record["observed"])
        earlier_ids.add(record["id"])
    assert len(earlier_ids) == 76


@pytest.mark.parametrize("home_hours", [-1, 1])
@pytest.mark.parametrize("school_reveals", [False, True])
def test_the_furthest_of_two_unsynced_branches_resumes(
    learner, tmp_path, monkeypatch, home_hours, school_reveals
):
    solve_steps(resume_play(learner), 1)
    home_learner = replace(learner, data_folder=tmp_path)
    shutil.copytree(learner.folder, home_learner.folder)
    school_play = resume_play(learner)
    if school_reveals:
        school_play.reveal()
        school_play.retry()
    solve_steps(school_play, 1)
    set_clock_offset(monkeypatch, hours=home_hours)
    home_play = solve_steps(resume_play(home_learner), 2)
    shutil.copytree(home_learner.folder, learner.folder, dirs_exist_ok=True)
    play = resume_play(learner)
    assert (play.step, play.variant, play.stars) == (3, home_play.variant, ALL_STARS)


def test_an_idle_computer_resumes_what_another_has_played_since(learner):
    idle_journal = Journal(learner)
    solve_steps(resume_play(learner), 2)
    assert open_play(LEVEL, idle_journal, ENGLISH).step == 2


def test_a_missing_record_costs_its_step_and_no_star(learner):
    solve_steps(resume_play(learner), 3)
    rewrite_records(learner, lambda record: [] if record.get("step") == 1 else [record])
    play = resume_play(learner)
    assert (play.step, play.tries) == (1, 0)
    solve_steps(play, 1)
    assert (resume_play(learner).step, resume_play(learner).stars) == (3, ALL_STARS)


def test_an_old_journal_written_with_a_wrong_clock_resumes(learner, monkeypatch):
    for hours in (1, 0):
        set_clock_offset(monkeypatch, hours=hours)
        solve_steps(resume_play(learner), 1)
    rewrite_records(learner, strip_new_keys)
    play = resume_play(learner)
    assert (play.step, play.stars) == (2, ALL_STARS)


@pytest.mark.parametrize("edit", [{"title": "Renamed"}, {"intro": "New."}, {"views": []}])
def test_rewording_keeps_the_play(learner, edit):
    played = solve_steps(resume_play(learner), 2)
    play = resume_play(
        learner, LEVEL.model_validate(LEVEL.model_dump(by_alias=True, exclude_defaults=True) | edit)
    )
    assert (play.step, play.variant) == (2, played.variant)


def test_removing_hints_does_not_turn_a_used_hint_into_a_reveal(learner):
    played = resume_play(learner, level(TASKS[0] | {"hints": list("abcdefghij")}, given=GIVEN))
    for _ in range(10):
        played.hint()
    play = resume_play(learner, level(TASKS[0], given=GIVEN))
    assert (play.variant, play.stars) == (played.variant, ["won", "par"])


def test_an_old_play_of_a_built_in_level_resumes_after_rewording(learner):
    shutil.copy(FORMATS / "half-played" / "three-hats.jsonl", learner.folder)
    play = resume_play(learner, find_level("three-hats").model_copy(update={"title": "Renamed"}))
    assert (play.step, play.variant, play.stars) == (2, 221998, ["won", "par"])


def test_an_old_play_of_an_unchanged_level_file_resumes(learner):
    solve_steps(resume_play(learner), 2)
    rewrite_records(learner, strip_new_keys)
    assert resume_play(learner).step == 2


@pytest.mark.parametrize("typed", ["1", "not a number"])
def test_a_recorded_right_verdict_stands_when_marking_changes(learner, typed):
    solve_steps(resume_play(learner), 2)
    rewrite_records(learner, lambda r: [r | {"typed": [typed]} if r.get("step") == 0 else r])
    play = resume_play(learner)
    assert (play.step, play.stars) == (2, ALL_STARS)


def test_a_recorded_wrong_verdict_does_not_advance_the_play(learner):
    solve_steps(resume_play(learner), 1)
    rewrite_records(learner, lambda r: [r | {"verdict": "wrong"} if "verdict" in r else r])
    assert resume_play(learner).step == 0
