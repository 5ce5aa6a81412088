import json

import pytest
from PySide6.QtCore import Qt

from core.level.calculation import Plan
from core.level.faults import ModelMissing
from core.level.loading import find_level
from core.level.text import as_text, text_in
from core.model.download import GPT2
from core.model.whereabouts import gpt2_folder, look_for_models_in
from core.play.dealing import deal, rule_for
from core.play.play import open_play
from desktop_app.cli import main
from desktop_app.screens.autoplay import play_to_win, settle
from desktop_app.tasks import hands
from desktop_app.theme import look
from tests.plays import rule

LEFT = Qt.MouseButton.LeftButton
TYPE = {
    "type": "steer",
    "controls": {"t": {"typed": 12}},
    "goal": "mentions(t, 'go') >= 1",
    "solution": {"t": "'go'"},
}
STORY = {
    "given": {"t": {"text": "sing"}},
    "compute": {"start": "'She wanted to ' + t", "rest": "write(read('voice', start), 9)"},
    "views": [{"type": "story", "of": ["start", "rest"]}],
}


@pytest.fixture
def no_gpt2(monkeypatch):
    monkeypatch.delenv("TOKEN_TOWER_GPT2", raising=False)
    monkeypatch.setattr("core.model.whereabouts._data_folders", {})


def type_in(area, text):
    hands.type_over(area.task.texts["t"].box, text)
    hands.wait_while(lambda: area.task.is_working)


def test_the_opening_is_won_through_the_window(window):
    play_to_win(window, "first-words")
    assert len(window.progress.stars("first-words")) == 3


def test_typing_redraws_the_story(play):
    area = play(TYPE, **STORY)
    [view] = area.board.views
    before = view.grab().toImage()
    type_in(area, "go")
    assert view.accessibleDescription().startswith("She wanted to go ")
    assert view.grab().toImage() != before


def test_enter_waits_for_the_model_and_then_marks_what_was_typed(play, qtbot):
    area = play(TYPE, **STORY)
    box = area.task.texts["t"].box
    hands.type_over(box, "go")
    hands.press(box, Qt.Key.Key_Return)
    assert area.task.is_working and not area.play.solved
    qtbot.waitUntil(lambda: area.play.solved)
    assert area.play.answer == {"t": "go"}


@pytest.mark.parametrize(("text", "message"), [(" ", "Type a word"), ("go " * 5, "Shorten it")])
def test_a_refused_text_stays_in_the_box_and_is_never_marked(play, text, message):
    area = play(TYPE, **STORY)
    type_in(area, "go")
    type_in(area, text)
    hands.click(area.panel.main_button)
    assert message in area.task.problem.text() and area.task.problem.isVisible()
    assert area.task.texts["t"].box.toPlainText() == text
    assert not area.play.solved and not area.play.wrong_tries and not area.task.goal.is_final
    type_in(area, "go")
    assert not area.task.problem.isVisible() and area.task.goal.is_final


def test_clicking_a_pair_merges_it_and_undo_parts_it(window, qtbot):
    look.motion = False
    window.go("play", level="merge-golf")
    settle()
    area = window.current.area
    [view] = area.board.views

    def click_first_pair():
        view.grab()
        point = view.seams[0].left.united(view.seams[0].right).center().toPoint()
        qtbot.mouseClick(view.viewport(), LEFT, pos=point)

    click_first_pair()
    assert text_in(view.picture.of[0].node).words[2] == ["m", "o", "th"]
    view.grab()
    assert not view.seams  # The only stroke is spent.
    area.undo()
    assert area.task.answer() == {"merges": ""}
    click_first_pair()
    hands.click(area.panel.main_button)
    resumed = open_play(find_level("merge-golf"), window.journal, area.play.notation)
    assert area.play.solved and resumed.step == 1


def test_switches_work_by_keyboard(play):
    flip = {"controls": {"h": {"switches": True}}, "goal": "h[1, 0] == 0"}
    area = play(TYPE | flip | {"solution": {"h": [[1, 1], [0, 1]]}}, given={"h": [[1, 1], [1, 1]]})
    switches = area.task.switches["h"]
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Space, Qt.Key.Key_Return):
        hands.press(switches, key)
    assert area.play.solved and area.play.answer == {"h": [[1, 1], [0, 1]]}


@pytest.mark.parametrize("answer", [{"t": 3}, {"t": "x" * 13}, {"t": ""}, {}])
def test_an_answer_that_no_control_could_give_is_not_marked(answer):
    assert rule(TYPE, **STORY).mark(answer).verdict == "unreadable"


def test_without_gpt2_a_quest_says_how_to_get_it(window, no_gpt2):
    with pytest.raises(ModelMissing):
        play_to_win(window, "word-sums")
    assert "The lab can download it" in window.current.message.text()


@pytest.mark.parametrize("command", ["check", "selftest"])
def test_without_gpt2_a_quest_is_skipped_and_not_failed(command, no_gpt2, capsys, qapp):
    assert main([command, "word-sums", "--json"]) == 0
    [result] = json.loads(capsys.readouterr().out)
    assert result["skipped"]


def test_gpt2_is_found_in_a_data_folder_once_it_is_whole(no_gpt2, tmp_path):
    look_for_models_in(tmp_path)
    GPT2.folder(tmp_path).mkdir(parents=True)
    for file in GPT2.files:
        assert gpt2_folder() is None
        with (GPT2.folder(tmp_path) / file.name).open("wb") as empty:
            empty.truncate(file.size)
    assert gpt2_folder() == tmp_path / "models" / "gpt2"


def test_every_start_in_the_opening_gives_a_whole_story_of_its_own(window):
    window.go("play", level="first-words")
    play = window.current.play
    rule = rule_for(play.level.tasks[1], deal(Plan(play.level)))
    starts = rule.task.controls["wish"].options
    stories = {as_text(rule.scene({"wish": s}).shown("wished").node).text for s in starts}
    assert len(stories) == 6 and all(story.endswith((".", "!", '"')) for story in stories)
    assert [start for start in starts if rule.is_right({"wish": start})] == ["She wanted to go"]


def test_merge_golf_offers_no_pair_until_one_is_chosen(window):
    window.go("play", level="merge-golf")
    merges = window.current.area.task.texts["merges"]
    assert merges.pairs.count() and not merges.pairs.currentText()
    hands.press(merges.pairs, Qt.Key.Key_Down)
    hands.click(merges.join_button)
    assert window.current.area.task.answer() == {"merges": "t+h"}
