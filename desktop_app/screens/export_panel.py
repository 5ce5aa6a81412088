"""Asks for names or a count, and exports in the background. The studio has one too."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import (
    QHBoxLayout,
    QPlainTextEdit,
    QProgressBar,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from core.classroom.worksheet import MOST_SHEETS
from core.errors import InputError
from core.level.format import Level
from core.level.illustrations import Illustrations
from desktop_app.exporting import Kind, export
from desktop_app.notation import notation
from desktop_app.screens.roster_editor import RosterEditor
from desktop_app.widgets.basics import button, label
from desktop_app.widgets.files import ask_where_to_save
from desktop_app.worker import Job


class ExportPanel(QWidget):
    """`levels` gives what to export, or raises an InputError that says why nothing can be."""

    def __init__(self, levels: Callable[[], list[Level]]) -> None:
        super().__init__()
        self._levels = levels
        self.pictures: list[Illustrations] = []
        """Those of each level, if they are from a pack."""
        self.roster = RosterEditor(self.tr("Paste names here, and each pupil gets a named sheet."))
        self.names = self.roster.box
        self.count = QSpinBox(minimum=1, maximum=MOST_SHEETS, value=30)
        self.count.setAccessibleName(self.tr("How many variants"))
        self.roster.changed.connect(lambda: self.count.setEnabled(self.roster.is_empty))
        self._buttons = [
            button(self.tr("Worksheets as PDF…"), lambda: self._ask_where("pdf"), "primary"),
            button(self.tr("Moodle XML…"), lambda: self._ask_where("moodle")),
        ]
        self._bar = QProgressBar(maximum=100, textVisible=False)
        self._bar.setFixedHeight(8)
        self.outcome = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.outcome.setAccessibleName(self.tr("What was exported"))
        self._lay_out()

    def export_to(self, kind: Kind, path: Path) -> None:
        try:
            names = self.roster.get_names() or [""] * self.count.value()
            steps = export(self._levels(), kind, path, names, notation(), self.pictures)
        except InputError as error:
            self._finish(str(error))
            return

        def done(notes: list[str]) -> None:
            self._finish("\n".join([self.tr("Wrote {0}").format(path), *notes]))

        self._set_busy(True)
        Job(
            steps, lambda share: self._bar.setValue(round(100 * share)), done, self._fail, self
        ).start()

    def _lay_out(self) -> None:
        about = self.tr(
            "Each pupil gets different numbers, and you get a worked key. Tasks in which pupils "
            "type, pick or put in order are exported; any others are listed here afterwards."
        )
        row = QHBoxLayout()
        row.addWidget(label(self.tr("Variants")))
        row.addWidget(self.count)
        row.addStretch()
        for one in self._buttons:
            row.addWidget(one)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 10, 0, 0)
        column.setSpacing(10)
        column.addWidget(label(about, "muted"))
        column.addWidget(self.roster, 2)
        column.addLayout(row)
        column.addWidget(self._bar)
        column.addWidget(self.outcome, 1)
        self._bar.hide()
        self.outcome.hide()

    def _ask_where(self, kind: Kind) -> None:
        try:
            self.roster.get_names()  # An open question is reported before the file dialog.
            name, suffix = self._levels()[0].id, "pdf" if kind == "pdf" else "xml"
        except InputError as error:
            self._finish(str(error))
            return
        usual = Path.home() / f"{name}.{suffix}"
        ask_where_to_save(self, self.tr("Export"), usual, suffix, partial(self.export_to, kind))

    def _set_busy(self, is_busy: bool) -> None:
        self._bar.setValue(0)
        self._bar.setVisible(is_busy)
        self.outcome.setVisible(not is_busy)
        for one in self._buttons:
            one.setEnabled(not is_busy)

    def _fail(self, error: Exception) -> None:
        self._finish(str(error))
        if not isinstance(error, InputError):
            raise error

    def _finish(self, text: str) -> None:
        self.outcome.setPlainText(text)
        self._set_busy(False)
