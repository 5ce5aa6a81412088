"""The strip under the studio: it checks the level in the background, and lists what it finds."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QProgressBar, QWidget

from core.level.places import is_within
from core.play.checking import VARIANTS
from core.play.review import Finding, Review, reviewing
from desktop_app.errand import Errand
from desktop_app.widgets.basics import label


class Verdict(QWidget):
    playable = Signal(object)
    """A level whose first variant is sound."""
    found = Signal(object)
    """The list of faults, which may be empty."""
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.review = Review()
        self.is_checking = False
        self._errand = Errand(self, self)
        self._listed: list[Finding] | None = None
        self._input_errors: list[Finding] = []
        self._is_name_pending = False
        self.status = label()
        self.status.setWordWrap(False)
        self._bar = QProgressBar(maximum=VARIANTS, textVisible=False)
        self._bar.setFixedSize(160, 8)
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 36)
        self.list.setAccessibleName(self.tr("Faults and notes"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemClicked.connect(self._choose)
        self.list.itemActivated.connect(self._choose)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(12)
        row.addWidget(self.status)
        row.addWidget(self._bar)
        row.addWidget(self.list, 1000)
        row.addStretch(1)
        self.list.hide()

    @property
    def faults(self) -> list[Finding]:
        """The form's refused fields, and the review's faults anywhere else."""
        return self._input_errors + [
            fault
            for fault in self.review.faults
            if not any(is_within(fault.place, error.place) for error in self._input_errors)
        ]

    def invalidate(self) -> None:
        """The text has changed: withdraw the verdict until the next `check` ends."""
        self._errand.cancel()
        self.is_checking = True
        self._update_status()

    def check(self, text: str) -> None:
        self.review, self._listed = Review(), None
        self.invalidate()
        self._errand.start(reviewing(text, VARIANTS), self._step, self._finish, self._refuse)

    def set_unapplied(self, input_errors: list[Finding], is_name_pending: bool) -> None:
        self._input_errors, self._is_name_pending = input_errors, is_name_pending
        self._update_findings()
        self._update_status()

    def _step(self, review: Review) -> None:
        if review.played and not self.review.played:
            self.playable.emit(review.level)
        self.review = review
        self._bar.setValue(review.played)
        self._bar.show()
        self._update_findings()

    def _update_findings(self) -> None:
        if (findings := [*self.faults, *self.review.notes]) != self._listed:
            self._list(findings)
            self.found.emit(self.review.faults)

    def _list(self, findings: list[Finding]) -> None:
        self._listed = findings
        self.list.clear()
        for text in map(str, findings):
            # Qt measures a wrapped row without the style's padding, and so cuts it short.
            lines = 1 + self.fontMetrics().horizontalAdvance(text) // max(self.width() - 400, 400)
            item = QListWidgetItem(text, self.list)
            item.setSizeHint(QSize(0, lines * self.fontMetrics().lineSpacing() + 16))
        self.list.setVisible(bool(findings))

    def _finish(self, _: object) -> None:
        self.is_checking = False
        self._bar.hide()
        self._update_status()

    def _update_status(self) -> None:
        faults, played = len(self.faults), self.review.played
        if self.is_checking:
            text = self.tr("Checking…")
        elif faults:
            text = self.tr("✕ {0} faults").format(faults) if faults > 1 else self.tr("✕ 1 fault")
        elif self._is_name_pending:
            text = self.tr("Press Enter to apply the new name")
        elif played > 1:
            text = self.tr("✓ {0} variants played, and all are fair").format(played)
        else:
            text = self.tr("✓ No faults. Nothing is random, so everyone gets the same numbers")
        self.status.setText(text)

    def _refuse(self, fault: str) -> None:
        self._step(Review(faults=[Finding(fault, "", 0)]))
        self._finish(None)

    def _choose(self) -> None:
        if self._listed:
            self.chosen.emit(self._listed[self.list.currentRow()])
