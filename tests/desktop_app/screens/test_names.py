"""Names match without their diacritics, and sort by the locale."""

import json

import pytest
from PySide6.QtCore import QLocale, Qt

from core.classroom import people
from core.classroom.settings import load_settings
from desktop_app.cli import main
from desktop_app.tasks import hands

UNSORTED_NAMES = ["Zoë", "Åsa", "émile", "Anna", "Fred"]
ENGLISH_ORDER = ["Anna", "Åsa", "émile", "Fred", "Zoë"]
SWEDISH_ORDER = ["Anna", "émile", "Fred", "Zoë", "Åsa"]


def sign_in_as(window, typed_name):
    window.go("players")
    hands.type_over(window.current.name_box, typed_name)
    hands.press(window.current.name_box, Qt.Key.Key_Return)
    return window.learner.name


@pytest.mark.parametrize(
    ("roster", "typed_name", "expected"),
    [
        (["María José"], "maria jose", "María José"),
        (["María José"], "MARÍA  JOSE", "María José"),
        (["Łukasz Søren"], "lukasz soren", "Łukasz Søren"),
        (["Anne-Marie O’Neill"], "anne marie o'neill", "Anne-Marie O’Neill"),
        (["Işıl İnce"], "isil ince", "Işıl İnce"),
        (["José", "Jose"], "jose", "Jose"),
        (["がく"], "かく", "かく"),
        (["Hùng", "Hưng"], "hung", "Ada"),  # Ambiguous, so the list is offered.
    ],
)
def test_signing_in_matches_spelling_variants(window, data_folder, roster, typed_name, expected):
    people.enrol(data_folder, roster)
    assert sign_in_as(window, typed_name) == expected


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (["María José"], ["Maria Jose"], ["María José"]),
        (["Jose"], ["José", "Jose"], ["Jose", "José"]),
        (["Hùng"], ["Hưng"], ["Hùng", "Hưng"]),
    ],
)
def test_enrolling_again_adds_only_new_people(data_folder, first, second, expected):
    people.enrol(data_folder, first)
    people.enrol(data_folder, second)
    assert list(load_settings(data_folder).roster.values()) == expected


@pytest.fixture(params=[("C", ENGLISH_ORDER), ("en_GB", ENGLISH_ORDER), ("sv_SE", SWEDISH_ORDER)])
def expected_order(request, data_folder):
    locale_name, expected = request.param
    people.enrol(data_folder, UNSORTED_NAMES)
    original = QLocale()
    QLocale.setDefault(QLocale(locale_name))
    yield expected
    QLocale.setDefault(original)


def test_lists_are_sorted_by_the_locale(window, expected_order):
    for screen_name, attribute in (("players", "players"), ("learners", "list")):
        window.go(screen_name)
        widget = getattr(window.current, attribute)
        assert [widget.item(row).text() for row in range(1, widget.count())] == expected_order


@pytest.mark.parametrize(("locale", "expected"), [("en", ENGLISH_ORDER), ("sv_SE", SWEDISH_ORDER)])
def test_the_report_command_sorts_and_finds_names(data_folder, capsys, locale, expected):
    people.enrol(data_folder, UNSORTED_NAMES)
    assert main(["report", str(data_folder), "--json", "--locale", locale]) == 0
    assert [each["name"] for each in json.loads(capsys.readouterr().out)["learners"]] == expected
    assert main(["report", str(data_folder), "--learner", "zoe"]) == 0
