"""A printed sheet shows every number whole, and can be worked without the game."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from core.classroom.worksheet import Worksheets
from core.level.loading import load_level
from core.resources import LEVELS
from desktop_app.commands.steps import finish
from desktop_app.paper import worksheets_pdf
from tests.plays import level

pytestmark = [
    pytest.mark.usefixtures("qapp"),
    pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler to read the PDF"),
]
DATA = Path(__file__).parents[1] / "data" / "display"
RIGHT_MARGIN_POINTS = 50


def load_built_in(level_id):
    return load_level(next(LEVELS.glob(f"*/*-{level_id}.json")))


def print_words(made):
    """The words of the pupil's pages, after checking that none crosses the right margin."""
    pdf = finish(worksheets_pdf([("", [Worksheets(made).sheet(0)])]))
    xml = subprocess.check_output(["pdftotext", "-bbox", "-", "-"], input=pdf).decode()
    page_width = float(re.search(r'<page width="([\d.]+)"', xml)[1])
    boxes = re.findall(r'xMax="([\d.]+)"[^>]*>([^<]*)</word>', xml)
    assert max(float(right) for right, _ in boxes) <= page_width - RIGHT_MARGIN_POINTS + 2
    pages = (page for page in xml.split("<page ") if ">teacher</word>" not in page)
    return re.findall(r">([^<]*)</word>", "".join(pages))


@pytest.mark.parametrize(
    "made",
    [load_level(DATA / "wide-numbers.json"), *map(load_built_in, ["in-the-fog", "rebuild-gpt2"])],
    ids=lambda made: made.id,
)
def test_no_number_is_broken(made):
    tables = [t for question in Worksheets(made).sheet(0).questions for t in question.tables]
    cells = {cell for table in tables for row in table.cells for cell in row}
    assert cells and cells <= set(print_words(made))


@pytest.mark.parametrize("columns", [None, [f"a rather long label {n}" for n in range(12)]])
def test_a_table_wider_than_the_page_is_continued(columns):
    row = [-1234.567891 - n for n in range(12)]
    given = {"x": {"value": [row, row], "columns": columns}}
    words = print_words(level({"answer": "x * 2"}, given=given))
    assert all(words.count(f"−{-value:.6f}") == 2 for value in row)
    assert "(continued)" in words


def test_every_box_of_a_long_answer_is_on_the_page():
    show = {"y": {"columns": [f"c{n}" for n in range(30)]}}
    made = level(
        {"answer": "y"}, compute={"y": "linspace(1, 30, 30) * x"}, given={"x": 2}, show=show
    )
    assert {f"c{n}" for n in range(30)} <= set(print_words(made))


def test_an_unbreakable_number_wider_than_the_page_is_scaled_to_fit():
    digits = "3." + "1415926535" * 10
    assert digits in print_words(level({"prompt": f"Round {digits}", "answer": "pi * 1"}))


@pytest.mark.parametrize(
    ("level_id", "expected"),
    [
        ("count-the-dials", "size of each layer inputs hidden 1 outputs"),
        ("rebuild-gpt2", "The feed-forward part"),
        ("room-for-everyone", "Random pairs: 500 dimensions"),
        ("side-road", "Token + layer(norm(token))"),
        ("phone-keyboard", "Use the numbers in question 1"),
        ("vanishing-story", "use ln on a calculator"),
        ("the-forecaster", "use ln on a calculator"),
    ],
)
def test_a_built_in_sheet_says_what_the_screen_would_show(level_id, expected):
    assert set(expected.split()) <= {
        word.rstrip(".") for word in print_words(load_built_in(level_id))
    }


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("log(x) + 1", ("Logarithms are natural: use ln on a calculator.",)),
        ("log10(x)", ()),
        ("sin(x)", ("Angles are in degrees.",)),
    ],
)
def test_a_sheet_names_the_calculator_key_or_mode(answer, expected):
    [question] = Worksheets(level({"answer": answer}, given={"x": 30})).sheet(0).questions
    assert question.remarks == expected


def test_a_sheet_in_format_2_says_that_angles_are_in_radians():
    [question] = (
        Worksheets(level({"answer": "cos(x)"}, given={"x": 2}, format=2)).sheet(0).questions
    )
    assert question.remarks == ("Angles are in radians.",)


def test_a_story_is_printed_as_one_text_under_its_title():
    views = [{"type": "story", "of": ["opening", "ending"], "title": "A tale"}]
    given = {"opening": {"text": "Once there"}, "ending": {"text": " was a cat."}}
    [question] = Worksheets(level({"answer": "2 + 3"}, given=given, views=views)).sheet(0).questions
    assert [(t.title, t.cells) for t in question.tables] == [
        ("A tale", (("Once there was a cat.",),))
    ]


def test_a_diagram_adds_no_table_that_the_task_does_not_need():
    [question] = Worksheets(load_built_in("the-royal-road")).sheet(0).questions
    assert [table.rows for table in question.tables] == [("prince", "boy", "girl")]


def test_a_diagram_is_printed_if_the_answer_is_read_from_it():
    views = [{"type": "numbers", "of": "k"}, {"type": "vectors", "of": "v"}]
    made = level({"answer": "v"}, given={"k": 2, "v": [3, 4]}, views=views)
    [question] = Worksheets(made).sheet(0).questions
    assert [table.title for table in question.tables] == ["k", "v"]


def test_a_question_builds_on_an_earlier_answer():
    first, second = Worksheets(load_level(DATA / "two-heads.json")).sheet(0).questions
    assert [table.title for table in first.tables] == [
        "X",
        "Wq1",
        "Wk1",
        "Wv1",
        "Wq2",
        "Wk2",
        "Wv2",
    ]
    assert [table.title for table in second.tables] == ["Wo"]
    assert second.remarks == ("Use your answer to question 1 (both).",)
