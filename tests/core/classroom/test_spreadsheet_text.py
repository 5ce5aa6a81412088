import csv

import pytest

from core.classroom.report_tables import Table, write_csv
from core.notation import ENGLISH

CONVERTIBLE_TEXTS = [
    *("Mar 5", "5-Mar", "MARCH1", "Sept 2", "March 5, 2027", "5. März", "5 de marzo", "3月5日"),
    *("$5", "5 €", "£1,000", "(5)", "5 kr", "R$ 5", "5 %", " 007", "1 1/2", "1e5", "５"),
    *("#N/A", "#DIV/0!", "#WERT!", "9 AM", "9:30 p.m.", "Mar 5 9:30 PM", "2027-03-05T09:30"),
    *("true", " FALSE ", "WAHR", "=1+1", "+1", "-x", "@x"),
]
PLAIN_TEXTS = ["Ada", "May", "April Jones", "Week 1", "Sam Lee #3fa1", "2027-03-05 09:30", ""]


@pytest.mark.parametrize("text", CONVERTIBLE_TEXTS + PLAIN_TEXTS)
def test_only_text_that_a_spreadsheet_would_convert_is_escaped(text, tmp_path):
    write_csv(Table([text, "Stars"], [[text, 5]]), path := tmp_path / "report.csv", ENGLISH)
    expected = f"'{text}" if text in CONVERTIBLE_TEXTS else text
    rows = list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    assert rows == [[expected, "Stars"], [expected, "5"]]
