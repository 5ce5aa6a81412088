"""Hand-ins and take-home files: any order, any name, any size, and nothing is lost."""

import json
import random
import shutil
import zipfile
from itertools import permutations

import pytest

from core.classroom import homework
from core.classroom.remarking import remark
from core.classroom.settings import change_settings, load_settings, settings_for
from core.errors import InputError
from core.notation import ENGLISH
from core.progress.journal import Journal
from core.progress.learners import Learner, change_profile, list_learners
from core.progress.records import join_lines
from tests.classes import finish, play_sum, report_on, shelf_of, sum_level, write_files, write_zip
from tests.storage_helpers import (
    FORMATS,
    create_journal,
    get_journal_wins,
    get_reported_wins,
    import_files,
    set_clock_offset,
)


def write_hand_in(path, learner, records):
    label = json.dumps({"format": 1, "id": learner.id, "name": learner.name})
    return write_zip(path, {"work.json": label, "journal.jsonl": join_lines(records)})


def save_take_home(journal, path):
    directory = journal.learner.data_folder
    settings = settings_for(journal.learner, load_settings(directory))
    return homework.take_home(journal, path, settings, shelf_of(directory))


def assign_work(directory, title, levels=("film-night",)):
    change_settings(directory, assignments=[{"title": title, "levels": list(levels)}])


def get_assignment_titles(directory):
    [learner] = list_learners(directory)
    return [each.title for each in settings_for(learner, load_settings(directory)).assignments]


@pytest.mark.parametrize("change", [{"kind": "hint"}, {"level": "other"}, {"stars": []}])
@pytest.mark.parametrize("file_name", ["a.tower", "z.tower"])
def test_a_reused_id_removes_no_star(data_folder, tmp_path, change, file_name):
    journal = create_journal(data_folder, "Ada")
    win = journal.append("win", level="dot", stars=["won", "par"])
    forged = write_hand_in(data_folder / file_name, journal.learner, [win | change])
    (journal.learner.folder / "zz.jsonl").write_bytes(join_lines([win | change]))
    assert report_on(data_folder).rows[0].standings["dot"].stars == {"won", "par"}
    assert win in Journal(journal.learner).records
    import_files(tmp_path, forged, write_hand_in(tmp_path / "true.tower", journal.learner, [win]))
    assert win in Journal(*list_learners(tmp_path)).records


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_the_latest_assignments_apply_in_any_order(data_folder, tmp_path, monkeypatch, order):
    journal, paths = create_journal(data_folder, "Ada"), []
    for week, title in enumerate(["Vectors", "Softmax", "Attention"]):
        set_clock_offset(monkeypatch, days=-week)
        assign_work(data_folder, title)
        paths.append(save_take_home(Journal(journal.learner), tmp_path / f"{week}.tower"))
    for index in order:
        assert not import_files(tmp_path, paths[index]).faults
    assert get_assignment_titles(tmp_path) == ["Attention"]


@pytest.mark.parametrize("weeks", [(1, 2), (2, 1), (2, 1, 1)])
def test_old_take_home_files_apply_in_any_order(data_folder, weeks):
    import_files(data_folder, *(FORMATS / "take-home" / f"week-{week}.tower" for week in weeks))
    assert get_assignment_titles(data_folder) == ["Attention"]


def test_assignments_stored_without_a_version_outrank_an_older_file(data_folder):
    [learner] = import_files(data_folder, FORMATS / "take-home" / "week-2.tower").learners
    change_profile(learner, set_work_issued=None)
    import_files(data_folder, FORMATS / "take-home" / "week-1.tower")
    assert get_assignment_titles(data_folder) == ["Attention"]


def test_a_file_saved_again_at_home_keeps_its_version(data_folder, tmp_path):
    journal = create_journal(data_folder, "Ada")
    assign_work(data_folder, "Vectors")
    (first_home := tmp_path / "first").mkdir()
    [at_home] = import_files(first_home, save_take_home(journal, tmp_path / "1.tower")).learners
    assign_work(data_folder, "Attention")
    second_week = save_take_home(journal, tmp_path / "2.tower")
    home_journal = Journal(at_home)
    home_journal.append("win", level="dot")
    import_files(tmp_path, second_week, save_take_home(home_journal, tmp_path / "again.tower"))
    assert get_assignment_titles(tmp_path) == ["Attention"]


def test_an_older_file_does_not_downgrade_a_pack(data_folder, tmp_path):
    journal, paths = create_journal(data_folder, "Ada"), []
    assign_work(data_folder, "Sums", ["pack:ours/sum"])
    for title in ("Old", "New"):
        write_files(data_folder / "packs" / "ours", {"sum.json": sum_level(title=title)})
        paths.append(save_take_home(journal, tmp_path / f"{title}.tower"))
    import_files(tmp_path, *reversed(paths))
    assert shelf_of(tmp_path).title("pack:ours/sum") == "New"


@pytest.mark.parametrize(
    "relative_path",
    [
        "Submitted files/Bob/Week 1/Version 1/b.tower",
        "Student Work/Submitted files/Bob/Week 1/Version 1/b.tower",
        "a/b/c/d/e/f/g/h/i/b.tower",
        "b.tower (1).zip",
        "B.TOWER-2",
        "homework.zip",
        "attachment",
        "Bob/models/b.tower",
    ],
)
def test_nested_and_renamed_hand_ins_are_read(data_folder, tmp_path, relative_path):
    (path := tmp_path / relative_path).parent.mkdir(parents=True, exist_ok=True)
    homework.hand_in(create_journal(data_folder, "Bob", "dot"), path)
    write_zip(tmp_path / "essay.docx", {"word/document.xml": ""})
    write_files(tmp_path, {"notes.txt": "", "the.tower.of.london.png": ""})
    assert (get_reported_wins(tmp_path), report_on(tmp_path).faults) == ({"Bob": ["dot"]}, [])


def test_an_extracted_hand_in_is_read_once_under_its_author(data_folder, tmp_path):
    path = homework.hand_in(create_journal(data_folder, "Bob", "dot"), data_folder / "b.tower")
    with zipfile.ZipFile(path) as archive:
        archive.extractall(tmp_path / "b")
    assert get_reported_wins(tmp_path) == {"Bob": ["dot"]}


@pytest.mark.parametrize(
    ("relative_path", "expected_name"),
    [
        ("all.zip", "all.zip"),
        ("all.7z", "all.7z"),
        ("b.tower (2).zip", "b.tower (2).zip"),
        (".b.tower.icloud", ".b.tower.icloud"),
        ("deep/" * 21 + "b.tower", "deep"),
    ],
)
def test_a_hand_in_that_is_not_read_is_named(data_folder, tmp_path, relative_path, expected_name):
    homework.hand_in(create_journal(data_folder, "Ada", "dot"), tmp_path / "a.tower")
    (path := tmp_path / relative_path).parent.mkdir(parents=True, exist_ok=True)
    write_zip(path, {"Bob/b.tower": ""})
    [fault] = report_on(tmp_path).faults
    assert f"{expected_name}: " in fault


def test_two_35_mb_packs_go_home(data_folder, tmp_path):
    picture = random.Random(0).randbytes(2**10) * 2**10
    intro = " ".join(f"![p]({index}.png)" for index in range(35))
    pictures = {f"{index}.png": picture for index in range(35)}
    (data_folder / "packs").mkdir()
    for pack_id in ("one", "two"):
        files = {"sum.json": sum_level(intro=intro)} | pictures
        write_zip(data_folder / "packs" / f"{pack_id}.zip", files)
    assign_work(data_folder, "Sums", ["pack:one/sum", "pack:two/sum"])
    path = save_take_home(create_journal(data_folder, "Ada"), tmp_path / "a.tower")
    assert import_files(tmp_path, path).faults == []
    assert [len(pack.portable_files()) >= 36 for pack in shelf_of(tmp_path).packs.values()] == [
        True
    ] * 2


def test_a_hand_in_of_200_000_answers_is_read(data_folder, tmp_path):
    learner = create_journal(data_folder, "Ada").learner
    line = b'{"format":1,"id":"%d","time":"2027","kind":"answer","typed":"' + b"9" * 280 + b'"}\n'
    (learner.folder / "big.jsonl").write_bytes(b"".join(line % n for n in range(200_000)))
    path = homework.hand_in(Journal(learner), tmp_path / "a.tower")
    assert len(homework.read_lines(path)) == 200_000


def test_a_file_that_could_not_be_read_back_is_not_written(data_folder, tmp_path, monkeypatch):
    journal = create_journal(data_folder, "Ada", "dot")
    content = (path := homework.hand_in(journal, tmp_path / "a.tower")).read_bytes()
    journal.append("answer", typed="9" * 2**20)
    monkeypatch.setattr(homework, "MAX_WORK_BYTES", 2**20)
    with pytest.raises(InputError, match="limit of 1 MB"):
        homework.hand_in(journal, path)
    assert path.read_bytes() == content
    with pytest.raises(InputError, match="whose work"):
        homework.hand_in(Journal(Learner("Ada (1)", "Ada", data_folder)), tmp_path / "b.tower")


@pytest.mark.parametrize(
    ("edit", "is_edited"),
    [
        ({"title": "New"}, False),
        ({"intro": "New."}, False),
        ({"compute": {"total": "b + a + 0"}}, True),
    ],
)
def test_only_a_changed_calculation_marks_an_answer_as_edited(data_folder, edit, is_edited):
    journal, key = create_journal(data_folder, "Ada"), "pack:ours/sum"
    pack = write_files(data_folder / "packs" / "ours", {"sum.json": sum_level()})
    play_sum(journal, key, "right")
    write_files(pack, {"sum.json": sum_level(**edit)})
    [answer] = finish(remark(journal.records, key, shelf_of(data_folder), ENGLISH))
    assert (answer.edited, answer.verdict_now) == (is_edited, "right")


def test_the_sample_with_logical_times_and_exclusions_opens(data_folder, tmp_path):
    sample = shutil.copytree(FORMATS / "synced-class", tmp_path / "class")
    bob = list_learners(sample)[1]
    assert [record["kind"] for record in Journal(bob).records][:3] == ["start", "answer", "win"]
    assert get_journal_wins(Journal(bob)) == ["pack:ours/sum"]
    assert import_files(data_folder, sample / "bob.tower").faults == []
    assert get_assignment_titles(data_folder) == ["Sums"]
