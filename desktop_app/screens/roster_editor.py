"""Takes a pasted or loaded roster, shows how it was read, and asks where that is uncertain."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFileDialog,
    QHBoxLayout,
    QListWidgetItem,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from core.classroom.report_tables import Table
from core.classroom.roster import get_included_names, read_pasted
from core.classroom.roster_file import is_code_page, list_non_ascii_words, read_decodings
from core.classroom.roster_rows import RosterEntry
from core.errors import InputError
from desktop_app.screens.classroom.tables import TableView
from desktop_app.widgets.basics import button, label
from desktop_app.widgets.forms import Outcome, list_box, row_of

_MAX_NAME_PARTS = 3
_MIN_SIDE_BY_SIDE_WIDTH = 700


class RosterTextBox(QPlainTextEdit):
    file_dropped = Signal(Path)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if (urls := source.urls()) and urls[0].isLocalFile():
            self.file_dropped.emit(Path(urls[0].toLocalFile()))
        else:
            super().insertFromMimeData(source)


class RosterEditor(QWidget):
    """`format_names` maps the included names to their texts in the preview."""

    changed = Signal()

    def __init__(self, hint: str, format_names: Callable[[list[str]], list[str]] = list) -> None:
        super().__init__()
        self._format_names = format_names
        self._roster = read_pasted("")
        self._entries: list[RosterEntry] = []
        self._read_error = ""
        self.box = RosterTextBox(placeholderText=hint, tabChangesFocus=True)
        self.box.setAccessibleName(self.tr("Pupils' names"))
        self.box.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.box.textChanged.connect(self._parse_text)
        self.box.file_dropped.connect(self.load_file)
        self.open_button = button(self.tr("Open a file…"), self._choose_file)
        self.encodings = _make_picker(self.tr("The file's encoding"))
        self.encodings.activated.connect(self._apply_encoding)
        self.table = TableView(self.tr("The roster's table"))
        self.picker_label = label(self.tr("The name's columns, given name first:"), "muted")
        self.pickers = [
            _make_picker(self.tr("The column for part {0} of the name").format(index + 1))
            for index in range(_MAX_NAME_PARTS)
        ]
        for picker in self.pickers:
            picker.activated.connect(self._classify_rows)
        self.preview = list_box(self.tr("The names, as they were read"))
        self.preview.itemChanged.connect(self._toggle_row)
        self.outcome = Outcome()
        self.confirmation = QCheckBox(self.tr("The ticked names are right"))
        self.confirmation.toggled.connect(lambda: self.outcome.say(self._get_question()))
        self._panes = QVBoxLayout(self)
        self._lay_out()
        self._parse_text()

    @property
    def is_empty(self) -> bool:
        return not self._roster.rows and not self._read_error

    @property
    def has_table(self) -> bool:
        return not self.table.isHidden()

    def list_ticked_names(self) -> list[str]:
        return [entry.name for entry in self._entries if entry.is_included]

    def get_names(self) -> list[str]:
        """Raises InputError if the text is unreadable or a question is unanswered."""
        if self._read_error:
            raise InputError(self._read_error)
        if (question := self._get_question()) and not self.confirmation.isChecked():
            advice = self.tr("Then tick “{0}”.").format(self.confirmation.text())
            raise InputError(f"{question} {advice}")
        names = get_included_names(self._entries)
        if not names and not self.is_empty:
            raise InputError(self.tr("No names are ticked."))
        return names

    def load_file(self, path: Path) -> None:
        try:
            decodings = read_decodings(path)
        except InputError as error:
            self.outcome.complain(str(error))
            return
        self.encodings.clear()
        for encoding, text in decodings.items():
            if is_code_page(encoding):
                sample = ", ".join(list_non_ascii_words(text)[:4])
                self.encodings.addItem(f"{sample} ({encoding})", text)
        self.box.setPlainText(next(iter(decodings.values())))

    def refresh_preview(self) -> None:
        texts = iter(self._format_names(self.list_ticked_names()))
        self.preview.blockSignals(True)
        for index, entry in enumerate(self._entries):
            text = next(texts) if entry.is_included else entry.name
            item = self.preview.item(index)
            item.setText(f"{text}   ({entry.reason})" if entry.reason else text)
            item.setCheckState(
                Qt.CheckState.Checked if entry.is_included else Qt.CheckState.Unchecked
            )
        self.preview.blockSignals(False)
        self.changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        directions = QBoxLayout.Direction
        is_wide = event.size().width() >= _MIN_SIDE_BY_SIDE_WIDTH
        self._panes.setDirection(directions.LeftToRight if is_wide else directions.TopToBottom)

    def _lay_out(self) -> None:
        self._panes.setContentsMargins(0, 0, 0, 0)
        self._panes.setSpacing(8)
        for widget in (self.box, self.table, self.preview):
            widget.setMinimumHeight(2 * self.fontMetrics().height() + 12)
        source_pane = QVBoxLayout()
        source_pane.addWidget(self.box, 1)
        file_row = row_of(self.open_button)
        file_row.insertWidget(1, self.encodings, 1)
        source_pane.addLayout(file_row)
        source_pane.addWidget(self.table, 3)
        picker_row, result_pane = QHBoxLayout(), QVBoxLayout()
        for picker in self.pickers:
            picker_row.addWidget(picker, 1)
        result_pane.addWidget(self.picker_label)
        result_pane.addLayout(picker_row)
        result_pane.addWidget(self.preview, 1)
        result_pane.addWidget(self.outcome)
        result_pane.addWidget(self.confirmation)
        self._panes.addLayout(source_pane, 1)
        self._panes.addLayout(result_pane, 1)

    def _choose_file(self) -> None:
        file_filter = self.tr("Rosters (*.csv *.tsv *.txt);;All files (*)")
        path, _ = QFileDialog.getOpenFileName(self, self.tr("Open a roster"), "", file_filter)
        if path:
            self.load_file(Path(path))

    def _apply_encoding(self) -> None:
        self.box.setPlainText(self.encodings.currentData())

    def _parse_text(self) -> None:
        try:
            self._roster, self._read_error = read_pasted(self.box.toPlainText()), ""
        except InputError as error:
            self._roster, self._read_error = read_pasted(""), str(error)
        if self.is_empty:
            self.encodings.clear()
        self.encodings.setVisible(self.encodings.count() > 0)
        titles = [f"{n}: {text}" for n, text in enumerate(self._roster.describe_columns(1), 1)]
        if titles:
            numbers = [str(number) for number in range(1, len(titles) + 1)]
            self.table.show_table(Table(numbers, [[*row] for row in self._roster.rows.values()]))
        self.table.setVisible(len(titles) > 1)
        self.picker_label.setVisible(len(titles) > 1)
        columns = self._roster.layout.columns + [-1] * _MAX_NAME_PARTS
        for index, picker in enumerate(self.pickers):
            picker.clear()
            picker.addItems([self.tr("(none)"), *titles])
            picker.view().setMinimumWidth(picker.view().sizeHintForColumn(0))
            picker.setCurrentIndex(columns[index] + 1)
            picker.setVisible(len(titles) > max(1, index))
        self._classify_rows()

    def _get_columns(self) -> list[int]:
        indices = (picker.currentIndex() - 1 for picker in self.pickers)
        return list(dict.fromkeys(index for index in indices if index >= 0))

    def _classify_rows(self) -> None:
        self._entries = self._roster.list_entries(self._get_columns())
        self.preview.clear()
        self.preview.addItems([""] * len(self._entries))
        self.preview.setVisible(not self.is_empty)
        self._panes.setStretch(1, int(not self.is_empty))
        question = self._get_question()
        self.confirmation.setChecked(False)
        self.confirmation.setVisible(bool(question))
        self.outcome.say(self._read_error or question, is_problem=bool(self._read_error))
        self.refresh_preview()
        indices = (
            i for i, each in enumerate(self._entries) if each.is_included or not each.is_certain
        )
        first_item = self.preview.item(next(indices, 0))
        self.preview.scrollToItem(first_item, self.preview.ScrollHint.PositionAtTop)

    def _toggle_row(self, item: QListWidgetItem) -> None:
        index, is_included = self.preview.row(item), item.checkState() == Qt.CheckState.Checked
        self._entries[index] = replace(self._entries[index], is_included=is_included)
        self.refresh_preview()

    def _get_question(self) -> str:
        questions = []
        if self.encodings.count():
            questions.append(self.tr("Are the accents right? If not, choose another spelling."))
        if not self._roster.layout.is_certain:
            questions.append(self.tr("Which columns hold the name? Untick any heading."))
        elif uncertain_entry := next((each for each in self._entries if not each.is_certain), None):
            question = self.tr("Is “{0}” a learner? Check each row with a note.")
            questions.append(question.format(uncertain_entry.name))
        return " ".join(questions)


def _make_picker(accessible_name: str) -> QComboBox:
    picker = QComboBox()
    picker.setAccessibleName(accessible_name)
    picker.setSizeAdjustPolicy(picker.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return picker
