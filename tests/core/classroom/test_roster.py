from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.classroom.roster import read_pasted
from core.errors import InputError

BOTH = ["Ada Lovelace", "Zoë O'Neil"]


@pytest.mark.parametrize(
    "text",
    [
        "Ada Lovelace\nZoë O'Neil",
        "\ufeff Ada\u00a0Lovelace \r\n\r\nZoe\u0308  O'Neil\r\n",
        "Surname\tForename\tForm\nLovelace\tAda\t9B\nO'Neil\tZoë\t9B",
        "Class 9B, spring\t\t\n\nID\tStudent Name\tE-mail\n1\tAda Lovelace\ta@b.c\n2\tZoë O'Neil\t",
        "First name,Last name\nAda,Lovelace\nZoë,O'Neil",
        "Vorname;Name;Klasse\nAda;Lovelace;9b\nZoë;O'Neil;9b",
        "Ada Lovelace,ada@example.org\nZoë O'Neil,zoe@example.org",
        "```\nSurname,Forename,Note\nLovelace,Ada,a;b\nO'Neil,Zoë,\n```",
        "1. Ada Lovelace\n2. Zoë O'Neil",
        "• Ada Lovelace\n• Zoë O'Neil",
        "Ada Lovelace <ada@example.org>; Zoë O'Neil <zoe@example.org>",
        "Ada Lovelace, Zoë O'Neil",
    ],
)
def test_lists_as_people_paste_them(text):
    assert read_pasted(text).names() == BOTH


@pytest.mark.parametrize(
    "text",
    [
        "Ada\tLovelace\r\nZoë\tO'Neil\r\n\t\r\n",
        "1041\tAda\tLovelace\tF\t9B\n1042\tZoë\tO'Neil\tF\t9B",
        "Ada Lovelace\tMaths\nZoë O'Neil\tArt",
        '"Ada\nLovelace"\t9B\n"Zoë O\'Neil"\t9B',
    ],
)
def test_a_table_without_headings_is_a_question_with_the_right_suggestion(text):
    roster = read_pasted(text)
    with pytest.raises(InputError, match="which columns"):
        roster.names()
    assert roster.names(roster.layout.columns) == BOTH


def test_a_comma_down_one_column_is_part_of_the_name():
    assert read_pasted("Name\nLovelace, Ada\nLee, Sam").names() == ["Lovelace, Ada", "Lee, Sam"]
    assert read_pasted("Lovelace, Ada").names() == ["Lovelace, Ada"]
    assert read_pasted("Ada, Sam, Zoë").names() == ["Ada", "Sam", "Zoë"]


def test_the_columns_can_be_overruled():
    assert read_pasted("Lovelace\tAda\nO'Neil\tZoë").names([1, 0]) == BOTH


@pytest.mark.parametrize(
    ("text", "said"),
    [('"Ada\nSam', "never closed"), ("A" * 61, "at most 60"), ("Ada\n" * 2001, "at most 2,000")],
)
def test_what_cannot_be_read_is_refused(text, said):
    with pytest.raises(InputError, match=said):
        read_pasted(text).names()


@given(st.text('aB1 ,;\t\n"<@>.'))
def test_nothing_crashes_it(text):
    with suppress(InputError):
        assert all(name == name.strip() != "" for name in read_pasted(text).names())
