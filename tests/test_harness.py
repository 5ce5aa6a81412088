"""The test configuration itself: paint errors and, in CI, skips must fail a test."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest

from start import ROOT

INNER_TESTS = """
import pytest

from desktop_app.screens.explorer.path_map import PathMap
from desktop_app.views.painted import PaintedView


def raise_error(*_):
    raise ZeroDivisionError("in paint")


def test_control(window):
    window.go("explorer")


def test_view_paint_error(window, monkeypatch):
    monkeypatch.setattr(PaintedView, "paint_on", raise_error)
    window.go("explorer")
    window.grab()


def test_pending_paint_error(window, monkeypatch):
    monkeypatch.setattr(PaintedView, "paint_on", raise_error)
    window.go("explorer")


def test_widget_paint_error(window, monkeypatch):
    monkeypatch.setattr(PathMap, "paintEvent", raise_error)
    window.go("explorer")


def test_skip():
    pytest.skip("no model")
"""


@pytest.fixture(scope="module")
def failure_texts(tmp_path_factory):
    """For each inner test, the text of its failures and errors."""
    directory = tmp_path_factory.mktemp("inner")
    test_path, report_path = directory / "test_inner.py", directory / "report.xml"
    test_path.write_text(INNER_TESTS)
    options = ["-c", "pyproject.toml", "-p", "tests.conftest", "-p", "no:cacheprovider"]
    options += ["--fail-on-skip", f"--junitxml={report_path}"]
    subprocess.run([sys.executable, "-m", "pytest", *options, test_path], cwd=ROOT, timeout=300)
    texts = {}
    for case in ElementTree.parse(report_path).iter("testcase"):
        text = "".join(child.text for child in case if child.tag in ("failure", "error"))
        texts[case.get("name")] = texts.get(case.get("name"), "") + text
    return texts


def test_paint_errors_and_skips_fail_and_a_sound_test_passes(failure_texts):
    assert failure_texts["test_control"] == ""
    for name in ("view", "pending", "widget"):
        assert "ZeroDivisionError" in failure_texts[f"test_{name}_paint_error"]
    assert "no model" in failure_texts["test_skip"]
