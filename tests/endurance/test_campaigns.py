"""A short, seeded run of each campaign."""

import importlib
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs Unix timers and fork")


def tally_of(name, count, scratch, first=0):
    tally = importlib.import_module("tests.endurance.campaign").Tally(first=first)
    importlib.import_module(f"tests.endurance.{name}").run(tally, count, scratch)
    assert not tally.faults, "\n\n".join(f"{kind}\n{how}" for kind, how in tally.faults.items())
    return tally.counts


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("answers", 500),
        ("expressions", 1000),
        ("levels", 60),
        ("packs", 150),
        ("rosters", 200),
        ("class_settings", 300),
    ],
)
def test_a_reader_accepts_its_input_or_says_why_not(name, count, tmp_path):
    counts = tally_of(name, count, tmp_path)
    assert min(counts["accepted"], counts["refused"]) > count / 10


def test_a_changed_record_stops_nothing_that_reads_journals(tmp_path):
    assert tally_of("journals", 120, tmp_path)["accepted"] == 120


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_kill_loses_no_answer_that_was_shown_as_marked(tmp_path):
    assert tally_of("kills", 20, tmp_path)["answers shown"] >= 10


def test_random_input_raises_nothing_and_leaks_nothing(qapp, tmp_path):
    assert tally_of("monkey", 200, tmp_path)["inputs"] == 200


def test_markup_stays_text_on_every_screen_and_in_every_file(qapp, tmp_path):
    assert tally_of("markup", 28, tmp_path)["labels with markup"] > 10


def test_levels_at_the_limits_open_or_are_refused(qapp, tmp_path):
    assert tally_of("heavy_levels", 3, tmp_path, first=8)["accepted"] == 3


def test_quitting_during_a_download_or_training_is_clean(tmp_path):
    assert tally_of("quitting", 2, tmp_path)["inputs"] == 2
