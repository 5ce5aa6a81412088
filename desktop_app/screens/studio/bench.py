"""One level being edited: the form and the JSON on the left, the preview on the right."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QSplitter, QTabWidget, QVBoxLayout, QWidget

from core.errors import InputError
from core.level.format import Level
from core.level.illustrations import Illustrations
from core.level.loading import json_schema
from core.level.places import spots
from core.level.vocabulary import vocabulary
from core.ops.library import all_slips
from core.play.review import Finding
from desktop_app.screens.export_panel import ExportPanel
from desktop_app.screens.studio.boxes import JsonBox
from desktop_app.screens.studio.form import Form
from desktop_app.screens.studio.preview import Preview
from desktop_app.screens.studio.verdict import Verdict

PAUSE_MS = 350


class Bench(QWidget):
    changed = Signal()
    paused = Signal()
    """The typing has stopped for a moment."""

    def __init__(self, text: str, pictures: Callable[[], Illustrations]) -> None:
        """`pictures` looks afresh at the pack that the level's file is in."""
        super().__init__()
        self._pictures = pictures
        self.json = JsonBox(lambda: self._names() | self._slips() | _keys())
        self.json.setAccessibleName(self.tr("The level as JSON"))
        self.json.setPlainText(text)
        self.form = Form(self._names, self._slips)
        self.editors = QTabWidget()
        self.editors.addTab(self.form, self.tr("Form"))
        self.editors.addTab(self.json, self.tr("JSON"))
        self.preview, self.verdict = Preview(), Verdict()
        self.export = ExportPanel(self._sound_levels)
        self.preview.addTab(self.export, self.tr("Export"))
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._lay_out()
        self._connect()
        self.form.load(text, "title")
        self.verdict.check(text)

    @property
    def is_settled(self) -> bool:
        """Whether the verdict is final, and about the text as it is now."""
        return not (self._pause.isActive() or self.verdict.is_checking)

    def replace(self, text: str) -> None:
        self.json.replace(text)
        self._reload_form()

    def show_level(self, level: Level) -> None:
        self.preview.show_level(level, pictures := self._pictures())
        self.export.pictures = [pictures]

    def _lay_out(self) -> None:
        halves = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=12)
        halves.addWidget(self.editors)
        halves.addWidget(self.preview)
        halves.setSizes([440, 790])
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(halves, 1)
        column.addWidget(self.verdict)

    def _connect(self) -> None:
        self.json.textChanged.connect(self.changed)
        self.json.textChanged.connect(self._on_text_changed)
        self._pause.timeout.connect(self.paused)
        self._pause.timeout.connect(lambda: self.verdict.check(self.json.text()))
        self.editors.currentChanged.connect(self._reload_form)
        self.form.edited.connect(self.json.replace)
        self.form.unapplied_changed.connect(self.verdict.set_unapplied)
        for signal, action in (
            (self.form.undone, self.json.undo),
            (self.form.redone, self.json.redo),
        ):
            signal.connect(action)
            signal.connect(self._reload_form)
        self.preview.wide_button.toggled.connect(self.editors.setHidden)
        self.verdict.playable.connect(self.show_level)
        self.verdict.found.connect(self._mark)
        self.verdict.chosen.connect(self._go_to)

    def _on_text_changed(self) -> None:
        self.verdict.invalidate()
        self._pause.start()
        if self.editors.currentWidget() is self.json:
            self.form.discard_unapplied()

    def _reload_form(self) -> None:
        if self.editors.currentWidget() is self.form:
            self.form.load(self.json.text())

    def _mark(self, faults: list[Finding]) -> None:
        self.json.mark([fault.line for fault in faults if fault.line])
        self.form.show_findings(faults)
        self.preview.set_stale(bool(faults))

    def _go_to(self, finding: Finding) -> None:
        self.preview.wide_button.setChecked(False)
        if not finding.line and finding.place:  # Only the form holds the refused text.
            self.editors.setCurrentWidget(self.form)
        if self.editors.currentWidget() is self.json or not self.form.go_to(finding.place):
            self.editors.setCurrentWidget(self.json)
            self.json.go_to(max(finding.line, 1))

    def _sound_levels(self) -> list[Level]:
        review = self.verdict.review
        if self.verdict.faults:
            raise InputError(self.tr("Mend the level's faults first."))
        if self._pause.isActive() or review.level is None:
            raise InputError(self.tr("The level is still being checked. Try again in a moment."))
        return [review.level]

    def _names(self) -> dict[str, str]:
        places = (spot.place.split(".") for spot in spots(self.json.text()))
        own = [p[1] for p in places if len(p) == 2 and p[0] in ("given", "compute")]
        functions = sorted(vocabulary().items())
        offers = {name: name for name in own if name.isidentifier()}
        return offers | {f"{name}(": f"{word.usage}   {word.summary}" for name, word in functions}

    def _slips(self) -> dict[str, str]:
        ids = (s for s in spots(self.json.text()) if s.place.startswith("slips["))
        own = [spot.start.strip('"') for spot in ids if spot.place.endswith("].id")]
        built_in = {name: f"{name}   {slip.help}" for name, slip in sorted(all_slips().items())}
        return {name: name for name in own} | built_in


def _keys() -> dict[str, str]:
    models = (*json_schema()["$defs"].values(), json_schema())
    keys = ((key, about) for model in models for key, about in model["properties"].items())
    return {f'{key}": ': f"{key}:   {about.get('description', '')}" for key, about in keys}
