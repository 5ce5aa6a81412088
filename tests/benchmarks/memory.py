"""Memory over many level openings, and the processor time that each screen uses when idle.

    python -m tests.benchmarks.memory [OPENINGS]

It reads /proc, so it runs on Linux. GPT-2 is kept out.
"""

import random
import resource
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QSlider

from core.model.lesson import LONGEST_TEXT
from desktop_app.screens.autoplay import settle
from tests.endurance.campaign import Tally
from tests.endurance.monkey import come_to_rest, places
from tests.endurance.sandbox import game_in

IDLE_SECONDS = 1
DOCS = Path(__file__).parents[2] / "docs"


def megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def busy_share(seconds):
    loop, start = QEventLoop(), time.process_time()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()
    return (time.process_time() - start) / seconds


def open_levels(window, count):
    entries = window.catalog.entries
    for done, entry in enumerate(islice(cycle(entries), count), 1):
        window.go("play", level=entry.id)
        settle()
        if done % len(entries) == 0 or done == count:
            print(f"after {done} openings: {megabytes():.0f} MB", flush=True)


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def train_the_largest(window):
    """Each transformer lesson at its greatest size, and on the longest text allowed."""
    text = "".join(path.read_text(encoding="utf-8") for path in sorted(DOCS.glob("*.md")))
    for lesson, from_voice in (("sort", False), ("text", False), ("text", True)):
        window.go("training", lesson=lesson)
        screen, form = window.current, window.current.form
        screen.may_leave = lambda: True
        form.text.setPlainText((text * 2)[:LONGEST_TEXT])
        form.from_voice.setChecked(from_voice)
        if not from_voice:
            form.dials.sliders["size"].triggerAction(QSlider.SliderAction.SliderToMaximum)
        form.changed.emit()
        screen.main_button.click()
        while not (screen.now and screen.now.step > 60):
            busy_share(0.1)
        config = screen.now.model.config
        print(
            f"training {lesson}, width {config.width}: peak {peak_megabytes():.0f} MB", flush=True
        )
        come_to_rest(window)
        busy_share(1)


def sit_idle(window):
    firsts = {entry.task_types[0]: entry.id for entry in reversed(window.catalog.entries)}
    levels = [("play", {"level": level}) for level in firsts.values()]
    for name, arguments in places(window, random.Random(0)) + levels:
        come_to_rest(window)
        window.go(name, **arguments)
        waited = next((n for n in range(40) if busy_share(0.25) < 0.02), 40) / 4
        share, title = busy_share(IDLE_SECONDS), arguments.get("level", name)
        print(f"{title}: {share:.1%} of a core after {waited} s; {megabytes():.0f} MB", flush=True)


if __name__ == "__main__":
    # The timer that answers dialogs is slowed, or it would count as the screens' own work.
    with (
        tempfile.TemporaryDirectory() as folder,
        game_in(Path(folder), Tally(say=print), 5000) as game,
    ):
        game.journal.append("win", level=game.catalog.floors[-1].entries[-1].id)
        open_levels(game, int(sys.argv[1]) if sys.argv[1:] else 500)
        sit_idle(game)
        train_the_largest(game)
    print(f"peak: {peak_megabytes():.0f} MB")
