import locale
import random

import pytest

from core.classroom.roster_file import read_decodings
from desktop_app.cli import main
from desktop_app.commands import export
from tests.core.classroom.test_roster_exports import ROSTERS, SAMPLES
from tests.plays import WHO_IS_IT

NAMES_BY_ENCODING = {
    "cp1252": ["Íñigo Núñez", "François Lefèvre", "Søren Bjørn", "Seán O’Neill"],
    "cp1250": ["Łukasz Wójcik", "Jiří Dvořák", "Kovács Győző"],
    "cp1251": ["Иван Петров", "Юлия Фёдорова"],
    "cp932": ["山田 太郎", "佐藤 花子", "鈴木 一郎"],
    "mac_roman": ["María José", "Íñigo Núñez"],
}


def write_roster(directory, names, encoding):
    text = "Name,Form\r\n" + "".join(f"{name},9B\r\n" for name in names)
    (path := directory / "class.csv").write_bytes(text.encode(encoding))
    return path


@pytest.fixture
def run_export(monkeypatch, capsys, tmp_path):
    """Returns the names that reach the exporter, or None after a refusal, and the output."""
    calls, real_export = [], export.export
    monkeypatch.setattr(export, "export", lambda *args: calls.append(args[3]) or real_export(*args))
    monkeypatch.setattr(locale, "getencoding", lambda: "UTF-8")

    def run(path, *options):
        target = ["--moodle", str(tmp_path / "bank.xml")]
        exit_code = main(["export", str(WHO_IS_IT), *target, "--names", str(path), *options])
        return None if exit_code else calls.pop(), "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize("file_name", SAMPLES)
def test_a_roster_gives_the_right_names_or_asks_for_the_column(file_name, run_export):
    selectors, expected = SAMPLES[file_name]
    names, output = run_export(ROSTERS / file_name)
    if selectors:
        assert names is None and "--name-column" in output and "\n  2: " in output
        names, _ = run_export(ROSTERS / file_name, *(f"--name-column={s}" for s in selectors))
    assert names == expected


def test_rows_that_are_left_out_are_listed(run_export):
    assert "Left out row 3, “Points”" in run_export(ROSTERS / "gradebook.csv")[1]
    assert run_export(ROSTERS / "gradebook.csv", "--keep-row", "3")[0][0] == "Points"


def test_an_uncertain_row_is_decided_by_an_option(run_export, tmp_path):
    (path := tmp_path / "class.txt").write_text("Cher\nAda North\nBen South")
    names, output = run_export(path)
    assert names is None and "--skip-row 1 or --keep-row 1" in output
    assert run_export(path, "--keep-row", "1")[0] == ["Cher", "Ada North", "Ben South"]
    assert run_export(path, "--skip-row", "1")[0] == ["Ada North", "Ben South"]


@pytest.mark.parametrize("encoding", NAMES_BY_ENCODING)
def test_a_code_page_is_decoded_correctly_or_offered(encoding, run_export, tmp_path):
    expected = NAMES_BY_ENCODING[encoding]
    names, output = run_export(path := write_roster(tmp_path, expected, encoding))
    if names is None:
        assert encoding != "cp1252" and f"--encoding {encoding}: " in output
        names, _ = run_export(path, "--encoding", encoding)
    assert names == expected


@pytest.mark.parametrize("encoding", ["cp1252", "cp1250", "cp1251", "cp932"])
def test_the_system_code_page_needs_no_option(encoding, run_export, tmp_path, monkeypatch):
    monkeypatch.setattr(locale, "getencoding", lambda: encoding)
    expected = NAMES_BY_ENCODING[encoding]
    names, output = run_export(write_roster(tmp_path, expected, encoding))
    assert names == expected and f"Decoded as {encoding}: {expected[0].split()[0]}" in output


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_needs_no_option(encoding, run_export, tmp_path):
    expected = [names[0] for names in NAMES_BY_ENCODING.values()]
    assert run_export(write_roster(tmp_path, expected, encoding))[0] == expected


@pytest.mark.parametrize("encoding", NAMES_BY_ENCODING)
def test_the_correct_decoding_of_a_short_roster_is_always_offered(encoding, tmp_path):
    rng = random.Random(0)
    for _ in range(25):
        names = rng.choices(NAMES_BY_ENCODING[encoding], k=rng.randint(1, 25))
        path = write_roster(tmp_path, names, encoding)
        assert path.read_bytes().decode(encoding) in read_decodings(path).values()


def test_a_large_gradebook_is_not_truncated(run_export, tmp_path):
    (path := tmp_path / "class.csv").write_text(
        "Name,Comment\n" + "".join(f"Pupil {n},{'word ' * 6000}\n" for n in range(10))
    )
    assert run_export(path)[0] == [f"Pupil {n}" for n in range(10)]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"PK\x03\x04workbook", [], "Save it as CSV"),
        (b"", [], "no names"),
        (b"a" * 2_000_001, [], "2 MB"),
        (b"Name,Form\nAda,9B", ["--name-column", "3"], "2: Form | 9B"),
        (b"Name,Form\nAda,9B", ["--keep-row", "1"], "heading or empty"),
        (b"Name,Name\nAda,Lee", ["--name-column", "Name"], "Columns 1 and 2"),
        (b"Zo\xeb", ["--encoding", "utf-8"], "not utf_8 text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_refused(content, options, message, run_export, tmp_path):
    (path := tmp_path / "class.csv").write_bytes(content)
    names, output = run_export(path, *options)
    assert names is None and message in output
