"""The manual's example pack, added and played as a class would."""

from pathlib import Path

import pytest

from core.classroom.remarking import remark
from core.level.packs import open_pack
from core.notation import ENGLISH
from core.play.play import open_play
from core.progress.journal import Journal
from core.progress.learners import create_learner
from desktop_app.cli import main
from tests.classes import finish, shelf_of, write_files
from tests.plays import rule

FOLDER = Path(__file__).parents[2] / "docs" / "example-pack"
PACK = open_pack(FOLDER)


@pytest.fixture
def journal(data_folder):
    return Journal(create_learner(data_folder, "Ada"))


@pytest.fixture
def shelf(data_folder):
    files = {path.name: path.read_text(encoding="utf-8") for path in FOLDER.iterdir()}
    write_files(data_folder / "packs" / PACK.id, files)
    return shelf_of(data_folder)


@pytest.fixture
def start(journal, shelf):
    def opened(level_id):
        key = PACK.key(level_id)
        return open_play(shelf.find(key).load(), journal, ENGLISH, key)

    return opened


def test_the_pack_passes_its_check(capsys):
    assert main(["check", str(FOLDER), "--variants", "20"]) == 0
    assert "3 checked, 0 with faults" in capsys.readouterr().out


def test_the_spam_filter_names_each_wrong_total(start):
    play = start("the-spam-filter")
    (caught, missed), (lost, kept) = play.rule.calculation["mail"].value.astype(int).tolist()
    binned, spam = caught + lost, caught + missed
    assert "**binned** column" in play.hint().text
    assert play.submit(f"{caught}/{spam}").slips[0] == "row-for-column"
    assert play.submit(f"{caught}/{binned}").verdict == "right"
    play.advance()
    assert play.submit(f"{caught}/{binned}").slips[0] == "column-for-row"
    assert "only some of the mail" in play.submit(f"{caught}/{spam + lost + kept}").note.text
    play.submit(f"{caught}/{spam}")
    assert play.won and play.stars == ["won"]


def test_the_thermometer_is_steadied_by_a_quarter_a_half_and_a_quarter(start):
    play = start("the-shaky-thermometer")
    assert "adding up to 1" in play.hint().text
    assert play.submit(play.rule.read("[0.5, 0, 0.5]")).verdict == "wrong"
    play.submit(play.rule.read("[0.25, 0.5, 0.25]"))
    assert play.won and play.stars == ["won", "par"]


def test_the_cake_needs_bayes_rule_and_the_report_writes_wirings_as_formulas(start, journal, shelf):
    play = start("who-ate-the-cake")
    wrong, right = "(raids * crumbs) / sum(raids)", "(crumbs * raids) / sum(crumbs * raids)"
    assert "raids often" in play.hint().text and "3 parts" in play.hint().text
    assert "is wanted" in play.submit(play.rule.read(wrong)).note.text
    play.submit(play.rule.read(right))
    assert play.won and play.stars == ["won", "par"]
    answers = finish(remark(journal.records, play.key, shelf, ENGLISH))
    assert [each.typed for each in answers] == [wrong, right]


def test_a_named_cell_of_a_table_is_not_shown_as_its_whole_row():
    mail = {"rows": ["spam", "real"], "columns": ["binned", "kept"], "value": [[7, 2], [1, 9]]}
    compute = {"caught": "mail['spam', 'binned']"}
    views = [{"type": "numbers", "of": "caught"}]
    task = rule({"answer": "caught / 9"}, given={"mail": mail}, compute=compute, views=views)
    assert task.scene(task.start()).shown("caught").label == "caught"
