"""How many drills are due, on the tower's menu. It is counted in the background."""

from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QPushButton

from core.level.catalog import Catalog
from core.progress.journal import Journal
from core.progress.learners import Learner
from core.progress.progress import Progress
from desktop_app.errand import Errand

if TYPE_CHECKING:
    from desktop_app.window import Window


def show_due_count(window: Window, item: QPushButton) -> None:
    def show(count: int) -> None:
        if count:
            text = QCoreApplication.translate("TowerScreen", "{0} · {1} due")
            item.setText(text.format(item.text(), count))

    if window.progress.total_stars:
        count = partial(_count, window.catalog, window.learner, window.today())
        Errand(item, window).ask(count, show, window.notify)


def _count(catalog: Catalog, learner: Learner, today: date) -> int:
    from core.practice.schedule import Schedule  # It brings in fsrs, so it waits until now.

    journal = Journal(learner)  # This thread's own, since the window's may be written to.
    return len(Schedule(Progress(catalog, journal), journal, today).due)
