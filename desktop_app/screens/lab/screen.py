"""Choose a model, and look inside it."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFileDialog

from core.level import model_runs
from core.masking.policy import is_masking_active
from core.model.study import Bench
from desktop_app.screens.base import Screen
from desktop_app.screens.lab.loader import Loader
from desktop_app.screens.lab.sources import Source, Sources
from desktop_app.screens.lab.workbench import Workbench
from desktop_app.widgets.basics import button, label
from desktop_app.widgets.files import READ_ONLY

if TYPE_CHECKING:
    from desktop_app.window import Window


class LabScreen(Screen):
    def __init__(self, window: Window, folder: Path | None = None) -> None:
        super().__init__(window, window.tr("Lab"))
        self._sources = Sources(window)
        self._chosen_folder: Path | None = None
        self.body.setSpacing(8)
        self._add_chooser()
        self.loader, self.work = Loader(window), Workbench(window)
        self.loader.opened.connect(self._on_opened)
        self.loader.folder_wanted.connect(self._choose_folder)
        self.body.addWidget(self.loader, 1)
        self.body.addWidget(self.work, 1)
        self._open(self._sources.in_folder(Path(folder)) if folder else self.model_box.itemData(0))

    @property
    def source(self) -> Source:
        source: Source = self.model_box.currentData()
        return source

    def open_folder(self, folder: str) -> None:
        """Open a folder that the player chose, and remember it if it holds a model."""
        self._chosen_folder = Path(folder)
        self._open(self._sources.in_folder(self._chosen_folder))

    def hideEvent(self, event: object) -> None:
        if self.game.isVisible() and self.isHidden():  # Left for good, not just minimised.
            self.loader.errand.cancel()
            self.work.release()

    def _add_chooser(self) -> None:
        masked = self.tr("Rude words are masked, but this model can still be false or offensive.")
        unmasked = self.tr("Unfiltered: its text can be false or offensive.")
        self.warning = label(masked if is_masking_active() else unmasked, "problem")
        self.warning.setWordWrap(False)
        self.model_box = QComboBox(minimumContentsLength=18)
        policy = QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        self.model_box.setSizeAdjustPolicy(policy)
        self.model_box.setAccessibleName(self.tr("Model"))
        for source in self._sources.listed():
            self.model_box.addItem(source.title, source)
        self.model_box.activated.connect(lambda: self._open(self.source))
        self.folder_button = button(self.tr("Open a folder…"), self._choose_folder)
        for widget in (self.warning, self.model_box, self.folder_button):
            self.header.addWidget(widget)

    def _choose_folder(self) -> None:
        dialog = QFileDialog(self, self.tr("Choose the folder that holds model.safetensors"))
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.setOptions(READ_ONLY)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(self.open_folder)
        dialog.open()

    def _open(self, source: Source) -> None:
        folders = [self.model_box.itemData(n).folder for n in range(self.model_box.count())]
        if source.folder not in folders:
            folders.append(source.folder)
            self.model_box.addItem(source.title, source)
        self.model_box.setCurrentIndex(folders.index(source.folder))
        self.warning.setVisible(source.unfiltered)
        self.work.hide()
        self.loader.show()
        self._free_memory()
        self.loader.open(source)

    def _free_memory(self) -> None:
        """Two models are never in memory at once, counting the one that levels keep at hand."""
        had_model = model_runs.forget_models()
        if self.work.bench or had_model:
            self.work.release()
            gc.collect()

    def _on_opened(self, bench: Bench) -> None:
        if self.source.folder == self._chosen_folder:
            self._sources.remember(self.source.folder)
        if not self.source.remote:
            self._sources.share_with_levels(self.source.folder, bench.model.config)
        self.loader.hide()
        self.work.show()
        self.work.open(bench, self.source.prompt)
        if not self.model_box.hasFocus():
            self.work.prompt_box.setFocus()
