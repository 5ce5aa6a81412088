"""Clocks, learners and concurrent processes for tests of storage."""

import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

from core.classroom import homework
from core.classroom.settings import load_settings
from core.progress.journal import Journal
from core.progress.learners import create_learner
from tests.classes import finish, report_on, shelf_of

PROJECT_ROOT = Path(__file__).parents[1]
FORMATS = PROJECT_ROOT / "tests" / "data" / "formats"


def set_clock_offset(monkeypatch, **offset):
    class OffsetDatetime(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + timedelta(**offset)

    monkeypatch.setattr("core.progress.journal.datetime", OffsetDatetime)


def create_journal(data_directory, name, *won_levels):
    journal = Journal(create_learner(data_directory, name))
    for level in won_levels:
        journal.append("win", level=level, stars=["won"])
    return journal


def get_reported_wins(directory, data_directory=None):
    return {
        row.work.name: sorted(key for key, standing in row.standings.items() if standing.stars)
        for row in report_on(directory, data_directory).rows
    }


def get_journal_wins(journal):
    return sorted({win["level"] for win in journal.of_kind("win")})


def import_files(data_directory, *paths):
    settings, shelf = load_settings(data_directory), shelf_of(data_directory)
    return finish(homework.bring_in_all(paths, data_directory, settings, shelf))


def run_concurrently(imports, body, data_directory, process_count):
    """Run `body` in processes that start together. It sees `directory` and `process_index`."""
    script = (
        f"import sys, pathlib\n{imports}\n"
        "directory, process_index = pathlib.Path(sys.argv[1]), int(sys.argv[2])\n"
        f"print(flush=True)\nsys.stdin.read()\n{body}"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": PROJECT_ROOT}
    processes = [
        subprocess.Popen([sys.executable, "-c", script, data_directory, str(index)], **pipes)
        for index in range(process_count)
    ]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.close()
    for process in processes:
        with process:
            assert process.wait() == 0
