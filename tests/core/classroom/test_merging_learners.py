"""After a merge is undone, each learner has their own work, wherever copies of it have gone."""

import random
import shutil

import pytest

from core.classroom import homework, people
from core.level.catalog import load_catalog
from core.progress.journal import Journal
from core.progress.learners import Learner, list_learners
from core.progress.progress import Progress, record_floors_won
from tests.storage_helpers import (
    FORMATS,
    create_journal,
    get_journal_wins,
    get_reported_wins,
    import_files,
)


@pytest.fixture
def ann(data_folder):
    return create_journal(data_folder, "Ann", "a")


@pytest.fixture
def bob(data_folder):
    return create_journal(data_folder, "Bob", "b")


def restore_learner(data_directory, name):
    people.restore(*(each for each in people.removed_learners(data_directory) if each.name == name))


def test_a_hand_in_made_during_a_merge_keeps_no_merged_stars(data_folder, ann, bob):
    people.merge(ann.learner, bob.learner)
    path = homework.hand_in(bob, data_folder / "bob.tower")
    restore_learner(data_folder, "Ann")
    assert get_reported_wins(data_folder) == {"Ann": ["a"], "Bob": ["b"]}
    assert import_files(data_folder, path).added == 0
    bob.reload()
    assert get_journal_wins(bob) == ["b"]
    assert len(homework.read_lines(homework.hand_in(bob, path))) == 1


def test_a_merge_made_by_the_first_release_is_undone(tmp_path):
    directory = shutil.copytree(FORMATS / "merged-class", tmp_path / "class")
    assert get_reported_wins(directory) == {"Bob": ["level-a", "level-b"]}
    restore_learner(directory, "Ann")
    assert get_reported_wins(directory) == {"Ann": ["level-a"], "Bob": ["level-b"]}


def test_work_collected_during_a_merge_returns_to_its_author(data_folder, tmp_path, ann, bob):
    [at_home] = import_files(tmp_path, homework.hand_in(ann, tmp_path / "ann.tower")).learners
    Journal(at_home).append("win", level="home")
    people.merge(ann.learner, bob.learner)
    path = homework.hand_in(Journal(at_home), tmp_path / "ann.tower")
    assert import_files(data_folder, path).added == 1
    assert get_reported_wins(data_folder) == {"Bob": ["a", "b", "home"]}
    restore_learner(data_folder, "Ann")
    assert get_reported_wins(data_folder) == {"Ann": ["a", "home"], "Bob": ["b"]}


def test_a_floor_opened_by_merged_work_closes_again(data_folder, ann, bob):
    catalog = load_catalog()
    ann.append("win", level=next(each.id for each in catalog.floors[3].entries if each.boss))
    people.merge(ann.learner, bob.learner)
    bob.reload()
    record_floors_won(catalog, bob)
    restore_learner(data_folder, "Ann")
    floors = [Progress(catalog, Journal(each.learner)).floors_won for each in (ann, bob)]
    assert floors == [3, 0]


def test_an_id_that_prefixes_another_undoes_only_its_own_merge(data_folder, bob):
    for learner_id in ("sam", "sam-lee"):
        journal = Journal(Learner(learner_id, learner_id, data_folder))
        journal.append("win", level=learner_id)
        people.merge(journal.learner, bob.learner)
    restore_learner(data_folder, "sam")
    assert get_reported_wins(data_folder) == {"Bob": ["b", "sam-lee"], "sam": ["sam"]}


@pytest.mark.parametrize("seed", range(12))
def test_random_merges_match_a_forest_model(data_folder, seed):
    """An active learner has their own wins, and those of their descendants in `parents`."""
    generator, names, parents, paths = random.Random(seed), "abcd", {}, []
    learners = {name: create_journal(data_folder, name, name).learner for name in names}

    def find_root(name):
        return find_root(parents[name]) if name in parents else name

    for index in range(16):
        active = [name for name in names if name not in parents]
        action = generator.choice(["merge", "merge", "restore", "hand in", "collect"])
        if action == "merge" and len(active) > 1:
            source, target = generator.sample(active, 2)
            people.merge(learners[source], learners[target])
            parents[source] = target
        elif action == "restore" and parents:
            del parents[name := generator.choice(sorted(parents))]
            restore_learner(data_folder, name)
        elif action == "hand in":
            journal = Journal(learners[generator.choice(active)])
            paths.append(homework.hand_in(journal, data_folder / f"{index}.tower"))
        elif action == "collect":
            assert import_files(data_folder, *paths).faults == []
        expected = {
            root: [name for name in names if find_root(name) == root]
            for root in names
            if root not in parents
        }
        assert get_reported_wins(data_folder) == expected
        assert {
            e.name: get_journal_wins(Journal(e)) for e in list_learners(data_folder)
        } == expected
