"""A training run, live: how far it is, what it writes, and its pictures."""

from itertools import cycle, islice

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QProgressBar, QVBoxLayout, QWidget

from core.level.picture import Picture
from core.masking.characters import PLACEHOLDER
from core.masking.masks import BULLET, mask_text
from core.model.lesson import Sample
from core.model.runs import Snapshot
from desktop_app.notation import notation
from desktop_app.tasks.training_pictures import TrainingPictures
from desktop_app.theme import look
from desktop_app.views.board import Board
from desktop_app.views.canvas import CENTRE, RIGHT, Canvas, scaled
from desktop_app.widgets.basics import label, smooth_painter

_TURNS = (0, 1, 0, 2, 0, 3)  # The large picture gets every other one.


class TrainingDisplay(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.now: Snapshot | None = None
        self._newest: list[Picture] = []
        self._turns = cycle(_TURNS)
        self._catching_up = QTimer(self, singleShot=True, interval=40)
        self._catching_up.timeout.connect(self._draw_next)
        self.status = _Status()
        self.problem = label(kind="problem")
        self.samples = _Samples()
        self.board = Board()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedHeight(8)
        self.bar.setAccessibleName(self.tr("Steps taken"))
        self.pages = QComboBox()
        self.pages.setAccessibleName(self.tr("Which attention to show"))
        self.pages.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.pages.activated.connect(self._on_page)
        self.invitation = label(kind="muted")
        self.invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        top = QHBoxLayout()
        top.addWidget(self.status, 1)
        top.addWidget(self.pages)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(7)
        column.addLayout(top)
        for widget in (self.bar, self.problem, self.samples):
            column.addWidget(widget)
        column.addWidget(self.board, 1)
        column.addWidget(self.invitation, 1)
        self.show_nothing(self.tr("Getting the examples ready…"))

    def show_nothing(self, words: str) -> None:
        self.now = None
        self.invitation.setText(words)
        for widget in (self.status, self.bar, self.problem, self.samples, self.pages, self.board):
            widget.hide()
        self.invitation.show()

    def show_problem(self, words: str) -> None:
        self.problem.setText(words)
        self.problem.setVisible(bool(words))

    def show_run(self, now: Snapshot) -> None:
        before, self.now = self.now, now
        self.status.show_run(now)
        self.bar.setMaximum(now.settings.steps)
        self.bar.setValue(now.step)
        if before is None or before.lesson is not now.lesson:
            self._list_pages(list(TrainingPictures(now).pages()))
        if before is None or before.picture is not now.picture:
            self.samples.show_samples(now.picture.samples, now.settings.text)
            self._newest = TrainingPictures(now).pictures(self.pages.currentIndex())
        if before is None or before.lesson is not now.lesson:
            self.board.show_pictures(self._newest)
        self._draw_next()
        if before is None:
            self.invitation.hide()
            for widget in (self.status, self.bar, self.board):
                widget.show()

    def _list_pages(self, names: list[str]) -> None:
        if names != [self.pages.itemText(i) for i in range(self.pages.count())]:
            self.pages.clear()
            self.pages.addItems(names)
        self.pages.setVisible(len(names) > 1)

    def _on_page(self, page: int) -> None:
        assert self.now is not None
        self._newest = TrainingPictures(self.now).pictures(page)
        self.board.show_pictures(self._newest)

    def _draw_next(self) -> None:
        """All the pictures would not fit in one frame, so they take turns to catch up."""
        shown = [view.picture for view in self.board.views]
        for turn in islice(self._turns, len(_TURNS)):
            if turn < len(shown) and shown[turn] is not self._newest[turn]:
                shown[turn] = self._newest[turn]
                self.board.show_pictures(shown)
                self._catching_up.start()
                return


class _Status(QWidget):
    """Painted, because a label whose text changes has the whole window laid out again."""

    def __init__(self) -> None:
        super().__init__()
        self.parts = ("", "", "")
        self.setFixedHeight(round(scaled(26)))

    def show_run(self, now: Snapshot) -> None:
        latest, written = now.latest, notation()
        steps = (written.show(count, 0) for count in (now.step, now.settings.steps))
        self.parts = (
            self.tr("Step {0} of {1}").format(*steps),
            self.tr("seen: {0} right").format(written.percent(latest.seen_accuracy, 0)),
            self.tr("unseen: {0} right").format(written.percent(latest.unseen_accuracy, 0)),
        )
        self.setAccessibleName(", ".join(self.parts))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        area, (step, seen, unseen) = QRectF(self.rect()), self.parts
        with QPainter(self) as painter:
            canvas = Canvas(painter, area)
            canvas.text(area, step, look.colour("text"), 17, True)
            canvas.text(area, unseen, look.colour("value"), 17, True, RIGHT)
            area.setRight(area.right() - scaled(185))
            canvas.text(area, seen, look.colour("activation"), 17, True, RIGHT)


class _Samples(QWidget):
    """What the model writes as it stands. Where there is a right answer, each digit is marked."""

    def __init__(self) -> None:
        super().__init__()
        self.samples: tuple[Sample, ...] = ()

    def show_samples(self, samples: tuple[Sample, ...], text: str) -> None:
        self.samples = tuple(s._replace(written=_legible(s.written, text)) for s in samples)
        is_prose = any(sample.wanted is None for sample in samples)
        self.setFixedHeight(round(scaled(92 if is_prose else 44)))
        self.setVisible(bool(samples))
        said = "; ".join(sample.prompt + sample.written for sample in self.samples)
        self.setAccessibleName(self.tr("It writes: {0}").format(said))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        wide = (self.width() + 12) / max(len(self.samples), 1)
        with smooth_painter(self) as painter:
            canvas = Canvas(painter, QRectF(self.rect()))
            for place, sample in enumerate(self.samples):
                card = QRectF(place * wide, 0, wide - 12, self.height()).adjusted(1, 1, -1, -1)
                right = sample.written == sample.wanted
                canvas.box(
                    card, look.colour("card"), look.colour("good" if right else "line"), 12, 1
                )
                draw = self._draw_prose if sample.wanted is None else self._draw_digits
                draw(canvas, card.adjusted(14, 0, -14, 0), sample)

    def _draw_prose(self, canvas: Canvas, room: QRectF, sample: Sample) -> None:
        caption = QRectF(room.x(), room.y() + 6, room.width(), scaled(20))
        canvas.text(caption, self.tr("WHAT IT WRITES NOW"), look.colour("muted"), 12, True)
        room.setTop(caption.bottom() + 2)
        canvas.painter.setFont(look.font(20))
        canvas.painter.setPen(look.colour("text"))
        words = " ".join((sample.prompt + sample.written).split())
        canvas.painter.drawText(room, Qt.TextFlag.TextWordWrap, words)

    def _draw_digits(self, canvas: Canvas, room: QRectF, sample: Sample) -> None:
        wanted = sample.wanted or ""
        letters = [(letter, "text") for letter in sample.prompt]
        for place, letter in enumerate(sample.written.ljust(len(wanted))):
            letters.append((letter, "good" if letter == wanted[place : place + 1] else "bad"))
        mark = ("✓", "good") if sample.written == wanted else ("✕", "bad")
        wide = min(room.width() / (len(sample.prompt) + len(wanted) + 3), scaled(16))
        for place, (letter, colour) in enumerate(letters):
            cell = QRectF(room.x() + (place - 0.5) * wide, room.y(), 2 * wide, room.height())
            canvas.text(cell, letter.strip(), look.colour(colour), 19, True, CENTRE)
        canvas.text(room, mark[0], look.colour(mark[1]), 17, True, RIGHT)


def _legible(written: str, text: str) -> str:
    """An untrained model writes any byte at all, and finding a font for each would stall."""
    plain = (" " if letter.isspace() else letter for letter in written)
    legible = (x if x.isascii() or x == BULLET or x in text else PLACEHOLDER for x in plain)
    return mask_text("".join(legible))  # A replaced letter may uncover a listed word.
