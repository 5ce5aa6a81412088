"""The class report. It is read, and answers are marked again, in the background."""

from collections.abc import Generator, Sequence
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QComboBox, QFileDialog, QProgressBar, QTabWidget, QVBoxLayout, QWidget

from core.classroom import homework
from core.classroom import report_tables as tables
from core.classroom.access import VerifiedPins, list_teacher_requirements
from core.classroom.gathering import report_sources
from core.classroom.remarking import Remarked, remark
from core.classroom.report import Report, Row, build_report
from core.classroom.report_tables import Table
from core.classroom.settings import load_settings
from core.classroom.shelf import Shelf
from core.classroom.submission_scan import find_hand_ins
from core.errors import InputError
from core.notation import Notation
from desktop_app.collation import create_collation_key
from desktop_app.errand import Errand
from desktop_app.notation import notation
from desktop_app.screens.classroom.tables import TableView
from desktop_app.screens.teacher import TeacherPage
from desktop_app.widgets.basics import button, label, list_faults
from desktop_app.widgets.forms import Outcome, row_of
from desktop_app.widgets.markdown import markdown_words

if TYPE_CHECKING:
    from desktop_app.window import Window


class ReportPage(TeacherPage):
    def __init__(self, window: Window) -> None:
        super().__init__(window, self.tr("Class report"))
        self.report: Report | None = None
        self._folder, self._shelf = window.data_folder, window.shelf
        self._tables: list[Table] = []
        self._faults: list[str] = []
        self.errand, self.marking = Errand(self, window), Errand(self, window)
        self.outcome = Outcome()
        self.bar = QProgressBar(format=self.tr("Read %v of %m learners"))
        self.bar.setAccessibleName(self.tr("Progress"))
        self._add_buttons()
        self.tabs = self._make_tabs()
        self.body.addWidget(self.bar)
        self.body.addWidget(self.tabs, 1)
        self.faults_button = button(self.tr("Show all problems"), self._show_faults, "quiet")
        self.body.addLayout(row_of(self.outcome, self.faults_button, stretch=self.outcome))
        self.faults_button.hide()
        self.tabs.setFocus()
        self.open_folder(window.data_folder)

    def open_folder(self, folder: Path, news: str = "", faults: Sequence[str] = ()) -> None:
        try:
            folders, home = report_sources(folder, self.game.data_folder)
            requirements = list_teacher_requirements(self.game.data_folder, folders)
        except InputError as error:
            self._refuse(str(error))
            return

        def start_reading() -> None:
            self._folder = folder
            reading = self._reading(folders, home, frozenset(self.game.verified_pins))
            self._start(reading, partial(self._show, news, faults))

        self.run_with_pins(requirements, start_reading)

    def save_csv(self, path: Path) -> None:
        """The table in view; from the answers, learners against levels."""
        table = self._tables[self.tabs.currentIndex() % len(self._tables)]
        save = partial(tables.write_csv, table, path, notation())
        self.outcome.attempt(save, self.tr("Saved as {0}").format(path))

    def collect(self, folder: Path) -> None:
        self._start(self._collecting(folder), self._show_arrivals)

    def _add_buttons(self) -> None:
        self.csv_button = button(self.tr("Save as CSV…"), self._choose_csv, "primary")
        self.csv_button.setEnabled(False)
        self.unlock_button = button(self.tr("Enter a PIN…"), self._unlock_work)
        self.header.addWidget(self.unlock_button)
        self.unlock_button.hide()
        self.header.addWidget(button(self.tr("Refresh"), lambda: self.open_folder(self._folder)))
        self.header.addWidget(button(self.tr("Another folder…"), self._choose_folder))
        self.header.addWidget(button(self.tr("Collect hand-ins…"), self._choose_hand_ins))
        self.header.addWidget(self.csv_button)

    def _make_tabs(self) -> QTabWidget:
        tabs = QTabWidget()
        self._names = (
            self.tr("Levels"),
            self.tr("Stuck now"),
            self.tr("Missing work"),
            self.tr("Slips"),
        )
        self.views = [TableView(name) for name in self._names]
        for place, view in enumerate(self.views):
            view.activated.connect(partial(self._follow_link, place))
            tabs.addTab(view, self._names[place])
        self.learner_box, self.level_box = QComboBox(), QComboBox()
        for box, name in (
            (self.learner_box, self.tr("Learner")),
            (self.level_box, self.tr("Level")),
        ):
            box.setAccessibleName(name)
            box.setFixedWidth(280)
        self.learner_box.activated.connect(lambda row: self._show_learner(row, ""))
        self.level_box.activated.connect(self._remark)
        self.answers_note = label(kind="muted")
        self.answers = TableView(self.tr("Answers"))
        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 8, 0, 0)
        note = self.answers_note
        column.addLayout(row_of(self.learner_box, self.level_box, note, stretch=note))
        column.addWidget(self.answers, 1)
        tabs.addTab(page, self.tr("Answers"))
        return tabs

    def _start(self, work: Generator[tuple[int, int], None, Any], on_done: Any) -> None:
        self.bar.setRange(0, 0)
        self.bar.show()
        self.errand.start(work, self._show_progress, on_done, self._refuse)

    def _reading(
        self, folders: list[Path], home: Path, verified_pins: VerifiedPins
    ) -> Generator[tuple[int, int], None, tuple[Any, ...]]:
        settings = load_settings(home)
        shelf = Shelf(self.game.catalog, home, settings.pack_folders)
        name_key = create_collation_key()
        report = yield from build_report(folders, home, settings, shelf, verified_pins, name_key)
        lists = tables.stuck_table(report), tables.missing_table(report, date.today())
        return (
            report,
            shelf,
            [tables.levels_table(report), *lists, tables.slips_table(report, shelf)],
        )

    def _collecting(self, folder: Path) -> Generator[tuple[int, int], None, homework.Arrivals]:
        game, faults = self.game, list[str]()
        here = game.data_folder, game.class_settings, game.shelf
        arrivals = yield from homework.bring_in_all(find_hand_ins(folder, faults), *here)
        arrivals.faults += faults
        return arrivals

    def _show_progress(self, step: tuple[int, int]) -> None:
        self.bar.setRange(0, step[1])
        self.bar.setValue(step[0])

    def _refuse(self, problem: str) -> None:
        self.bar.hide()
        self.outcome.complain(problem)

    def _show_arrivals(self, arrivals: homework.Arrivals) -> None:
        news = self.tr("Learners collected: {0}. New records: {1}.")
        news = news.format(len(arrivals.learners), arrivals.added)
        self.open_folder(self.game.data_folder, news, arrivals.faults)

    def _show(
        self, news: str, faults: Sequence[str], result: tuple[Report, Shelf, list[Table]]
    ) -> None:
        report, self._shelf, self._tables = result
        self.report = report
        self.bar.hide()
        self.csv_button.setEnabled(True)
        self.unlock_button.setVisible(bool(report.locked))
        self.views[0].show_grid(report)
        for place, table in enumerate(self._tables[1:], 1):
            self.views[place].show_table(table, lines=1 if place == 1 else 2)
            self.tabs.setTabText(place, f"{self._names[place]} · {len(table.rows)}")
        self.learner_box.clear()
        self.learner_box.addItems([row.work.name for row in report.rows])
        self.level_box.clear()
        self.answers.show_table(tables.answers_table([]))
        if report.rows:
            self._show_learner(0, "")
        advice = self.tr("From {0}. Double-click a row or a cell to see the answers behind it.")
        self._faults = list(dict.fromkeys([*faults, *report.faults]))
        self.faults_button.setVisible(len(self._faults) > 1)
        if self._faults:
            count = self.tr("Problems in reading: {0}.").format(len(self._faults))
            self.outcome.complain(" ".join([news, count, *self._faults[:2]]).strip())
        else:
            self.outcome.say(news or advice.format(self._folder))

    def _follow_link(self, place: int, index: QModelIndex) -> None:
        assert self.report
        if place == 0:
            self._show_learner(index.row(), list(self.report.titles)[index.column()])
        else:
            row, key = self._tables[place].links[index.row()]
            self._show_learner(self.report.rows.index(row), key)
        self.tabs.setCurrentIndex(len(self.views))

    def _show_learner(self, position: int, key: str) -> None:
        assert self.report
        tried = self.report.rows[position].standings
        self.learner_box.setCurrentIndex(position)
        self.level_box.clear()
        for each, title in self.report.titles.items():
            if each in tried or each == key:
                self.level_box.addItem(title, each)
        self.level_box.setCurrentIndex(max(self.level_box.findData(key), 0))
        self._remark()

    def _remark(self) -> None:
        assert self.report
        row = self.report.rows[self.learner_box.currentIndex()]
        self.answers.show_table(tables.answers_table([]))
        self.answers_note.setText(self.tr("Marking…"))
        work = _remarking(row, self.level_box.currentData() or "", self._shelf, notation())
        self.marking.start(work, lambda _: None, self._show_answers, self.outcome.complain)

    def _show_answers(self, answers: list[Remarked]) -> None:
        table = tables.answers_table(answers)
        for row in table.rows:
            row[-1] = markdown_words(str(row[-1])).replace("\n", " ")
        self.answers.show_table(table, lines=3)
        if any(answer.edited for answer in answers):
            note = self.tr("This level has been edited since. It is marked here as it is now.")
        else:
            note = self.tr("Marked again just now.") if answers else self.tr("No answers yet.")
        self.answers_note.setText(note)

    def _show_faults(self) -> None:
        list_faults(self, self._faults)

    def _unlock_work(self) -> None:
        assert self.report
        self.request_pin(self.report.locked, partial(self.open_folder, self._folder))

    def _choose_folder(self) -> None:
        question = self.tr("Choose a folder of journals or hand-ins")
        if folder := QFileDialog.getExistingDirectory(self, question):
            self.open_folder(Path(folder))

    def _choose_hand_ins(self) -> None:
        start = str(self.game.class_settings.hand_in_folder or "")
        if folder := QFileDialog.getExistingDirectory(self, self.tr("Where are they?"), start):
            self.collect(Path(folder))

    def _choose_csv(self) -> None:
        path, _ = QFileDialog.getSaveFileName(self, "", f"report-{date.today()}.csv", "*.csv")
        if path:
            self.save_csv(Path(path))


def _remarking(
    row: Row, key: str, shelf: Shelf, numbers: Notation
) -> Generator[None, None, list[Remarked]]:
    return (yield from remark(row.work.records(), key, shelf, numbers))
