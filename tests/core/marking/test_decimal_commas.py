"""A decimal comma is read in English too, wherever something else separates the cells."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.marking.pasting import spread
from core.marking.reading import read_array
from core.notation import ENGLISH
from tests.plays import rule

VALUES = [0.58, 1.15, 0.58, -0.87]


@pytest.mark.parametrize(
    "typed",
    [
        "(0,58; 1,15; 0,58; -0,87)",
        "0,58\n1,15\n0,58\n-0,87",
        "0,58 1,15 0,58 -0,87",
        "(0,58|1,15|0,58|-0,87)",
        "[0,58;1,15;0,58;-0,87]",
    ],
)
def test_four_decimals_fill_four_cells(typed):
    task = rule({"answer": "x + 0"}, given={"x": VALUES})
    assert (task.mark(typed).verdict, task.mark(typed).read_as) == ("right", VALUES)
    assert list(spread(typed, (4,), range(4), 0, ENGLISH).values()) == [
        "0,58",
        "1,15",
        "0,58",
        "-0,87",
    ]


def test_table_of_decimals_is_read():
    task = rule({"answer": "x + 0"}, given={"x": [VALUES[:2], VALUES[2:]]})
    assert task.mark("0,58 1,15; 0,58 -0,87").verdict == "right"


def test_list_of_decimals_is_pasted_into_a_table():
    cells = spread("(0,58; 1,15; 0,58; -0,87)", (2, 2), range(4), 0, ENGLISH)
    assert list(cells.values()) == ["0,58", "1,15", "0,58", "-0,87"]


@pytest.mark.parametrize("typed", ["1,2; 3,4", "[[1,2],[3,4]]", "1,2\n3,4", "[1,2] [3,4]"])
def test_commas_still_separate_the_cells_of_a_table(typed):
    assert rule({"answer": "x + 0"}, given={"x": [[1, 2], [3, 4]]}).mark(typed).verdict == "right"


@given(
    st.lists(st.integers(-9999, 9999), min_size=2, max_size=6),
    st.sampled_from(["; ", ";", " ", "\n", "\t"]),
)
def test_any_list_of_decimal_commas_reads_back(hundredths, separator):
    values = [count / 100 for count in hundredths]
    text = separator.join(f"{value:.2f}".replace(".", ",") for value in values)
    shape, readings = read_array(text, 1, ENGLISH, len(values))
    assert (shape, [reading.value for reading in readings]) == ((len(values),), values)
