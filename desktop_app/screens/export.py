"""The teacher's page for worksheets and Moodle questions from built-in levels."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
)

from core.classroom.worksheet import has_paper_tasks
from core.errors import InputError
from core.level.catalog import load_catalog
from core.level.format import Level
from core.level.loading import load_level
from desktop_app.screens.export_panel import ExportPanel
from desktop_app.screens.teacher import TeacherPage

if TYPE_CHECKING:
    from desktop_app.window import Window


class ExportScreen(TeacherPage):
    def __init__(self, window: Window) -> None:
        super().__init__(window, self.tr("Worksheets and Moodle"))
        built_in = ((entry, load_level(entry.path)) for entry in load_catalog().entries)
        self._levels = [(entry, level) for entry, level in built_in if has_paper_tasks(level)]
        self.level_list = QListWidget()
        self.level_list.setAccessibleName(self.tr("Levels to export"))
        self.level_list.ensurePolished()
        for entry, _ in self._levels:
            floor = window.catalog.floors[entry.floor].title
            item = QListWidgetItem(f"{entry.title} · {floor}", self.level_list)
            item.setCheckState(Qt.CheckState.Unchecked)
        self.panel = ExportPanel(self._ticked)
        self.body.addLayout(row := QHBoxLayout(), 1)
        row.setSpacing(24)
        row.addWidget(self.level_list, 2)
        row.addWidget(self.panel, 3)
        self.level_list.setFocus()

    def _ticked(self) -> list[Level]:
        items = ((self.level_list.item(row), level) for row, (_, level) in enumerate(self._levels))
        levels = [level for item, level in items if item.checkState() == Qt.CheckState.Checked]
        if not levels:
            raise InputError(self.tr("Tick at least one level."))
        return levels
