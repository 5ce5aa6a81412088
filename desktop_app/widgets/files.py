"""Asking where to save, and making a PDF to save there."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QStandardPaths
from PySide6.QtGui import QPdfWriter
from PySide6.QtWidgets import QFileDialog, QWidget

READ_ONLY = QFileDialog.Option.ReadOnly
"""For dialogs that a learner can open: Qt's own dialog otherwise offers Rename and Delete."""
READ_ONLY_DIRECTORIES = READ_ONLY | QFileDialog.Option.ShowDirsOnly


def documents_folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))


def ask_where_to_save(
    parent: QWidget, title: str, usual: Path, suffix: str, save: Callable[[Path], object]
) -> None:
    """A name that is typed without the suffix is given it."""
    dialog = QFileDialog(parent, title, str(usual), f"*.{suffix}")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.fileSelected.connect(lambda name: save(Path(name)))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


class Pdf:
    """A PDF in memory. Paint on `writer`, and take `content` once the painter has ended."""

    def __init__(self, title: str) -> None:
        self._buffer = QBuffer()
        self._buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        self.writer = QPdfWriter(self._buffer)
        self.writer.setTitle(title)

    def content(self) -> bytes:
        return bytes(self._buffer.data().data())
