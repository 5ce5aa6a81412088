import html
import math
import re
from xml.etree import ElementTree

import pytest

from core.classroom.moodle import moodle_xml
from core.classroom.worksheet import Worksheets
from core.level.loading import load_level
from core.level.templates import template_files
from tests.moodle import grade_number, parse_blanks
from tests.plays import WHO_IS_IT, level

NASTY = r"= a~b} #c {1:SA:=x} <script> 5 & \ &amp;"


def texts(made, count=1, tag="questiontext"):
    quiz = ElementTree.fromstring(moodle_xml([list(Worksheets(made).different(count))]))
    return [text.text for text in quiz.findall(f"question[@type='cloze']/{tag}/text")]


def test_moodle_marks_as_the_game_does_and_names_the_slip():
    [text] = texts(load_level(WHO_IS_IT))
    found = parse_blanks(text)
    # Scores, their softmax and the blend, worked by hand.
    answers = [2, 0, 0, 0.787, 0.107, 0.107, 0.79, 0.89, 0.11]
    assert [grade_number(b, typed)[0] for b, typed in zip(found, answers, strict=True)] == [
        True
    ] * 9
    assert not any(
        grade_number(b, typed + 0.06)[0] for b, typed in zip(found, answers, strict=True)
    )
    is_right, advice = grade_number(found[3], round(math.exp(2), 3))
    assert not is_right and "divide" in advice.lower()


def test_a_level_s_words_stay_words_in_moodle():
    options = [{"text": NASTY, "reason": NASTY}, {"text": "%100% &", "when": True}]
    task = {"type": "choose", "prompt": NASTY + "\x01 ![x](http://a/b) $\\frac{1}{2}$"}
    [text] = texts(level(task | {"options": options}, title="</text>]]>"))
    [[wrong, right]] = parse_blanks(text)
    as_read = NASTY.replace("&amp;", "&")  # Markdown reads an entity too.
    assert (wrong[0], html.unescape(wrong[1]), html.unescape(wrong[2])) == (False, as_read, as_read)
    assert (right[0], html.unescape(right[1])) == (True, "%100% &")
    assert "<script" not in text + wrong[1] and "http" not in text
    assert r"\(\frac{1}{2}\)" in html.unescape(text)


def test_tied_items_may_take_either_place_and_minus_infinity_can_be_typed():
    rank = {"type": "rank", "by": "[1, 3, 3]", "items": ["a", "b", "c"]}
    [text] = texts(level(rank, {"answer": "-inf * x"}, given={"x": 2}))
    rights = [{answer for is_right, answer, _ in blank if is_right} for blank in parse_blanks(text)]
    assert rights[:3] == [{"b", "c"}, {"b", "c"}, {"a"}] and "-inf" in rights[3]


def test_no_question_shows_the_answer_of_another():
    tasks = [
        {"answer": "total", "decimals": 0},
        {"answer": "twice", "decimals": 0, "prompt": "Double {{total}}."},
        {"type": "choose", "options": [{"text": "{{total}}", "when": True}, {"text": "none"}]},
    ]
    compute = {"total": "sum(x)", "twice": "2 * total", "more": "total + 1"}
    views = [{"type": "matrix", "of": ["x", "total", "more"]}]
    maker = Worksheets(level(*tasks, given={"x": [400, 37]}, compute=compute, views=views))
    sheet = maker.sheet(0)
    printed = str([(question.prompt, question.tables) for question in sheet.questions])
    assert "400" in printed and not re.search("437|438|874", printed)
    assert len(sheet.questions) == 2 and "“t2” is left out" in maker.notes[0]


def test_each_sheet_differs_or_the_teacher_is_told():
    assert len(set(texts(load_level(template_files()[0]), 12))) == 12
    maker = Worksheets(level({"answer": "2 * x"}, given={"x": {"one_of": [1, 2, 3]}}))
    assert len(list(maker.different(5))) == 3
    assert maker.notes == ["test: only 3 of the 5 variants can be different."]


@pytest.mark.parametrize("path", template_files()[3:], ids=lambda path: path.stem)
def test_a_task_that_needs_the_screen_is_named(path):
    maker = Worksheets(made := load_level(path))
    assert not list(maker.different(1))
    assert f"the {made.tasks[0].type} task “{made.tasks[0].id}” is left out" in maker.notes[0]
