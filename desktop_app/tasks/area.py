"""A level being played: the panel and the pictures, both driven by a `Play`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QHBoxLayout, QWidget

from core.errors import InputError
from core.level.glossary import Term
from core.ops.node import Array
from core.ops.wording import Writer
from core.play.play import TRIES, Play
from core.play.rule import Answer, Mark, Note
from core.play.scene import word_roles
from desktop_app.errand import telling
from desktop_app.preloading import set_imports_aside
from desktop_app.tasks.base import TaskWidget, widget_for
from desktop_app.tasks.notes import NoteCard
from desktop_app.tasks.panel import Panel
from desktop_app.tasks.word_help import WordHelp
from desktop_app.views.board import Board
from desktop_app.widgets.basics import label
from desktop_app.widgets.rich_text import RichText
from desktop_app.worker import run_once

AUTOSAVE_DELAY_MS = 1000  # From the first unsaved edit. Later edits do not postpone the save.


class PlayArea(QWidget):
    progressed = Signal()
    """The step, or the stars still on offer, may have changed."""
    won = Signal()
    finished = Signal()
    """The main button was pressed after the win."""

    task: TaskWidget[Any]

    def __init__(self, play: Play, terms: Sequence[Term] = ()) -> None:
        """`terms` are the glossary's words that the player may ask about."""
        super().__init__()
        self.play = play
        self.is_marking = False
        self.note_card: NoteCard | None = None
        self._passing_note: NoteCard | None = None
        """A note about the controls as they stood, which the next move makes untrue."""
        self.roles: dict[str, str] = {}
        self.panel = Panel(self.go_on, self.hint, self.undo)
        self.panel.angle_unit = play.level.angle_unit
        self.word_help = WordHelp(self, self.panel, terms)
        self.board = Board()
        self.board.steered.connect(self._on_steered)
        self.board.released.connect(self._remember)
        self._stage: QWidget | None = None
        self._history: list[Answer] = []
        self._texts: dict[RichText, tuple[str, str]] = {}
        self._autosave_timer = QTimer(self, singleShot=True, interval=AUTOSAVE_DELAY_MS)
        self._autosave_timer.timeout.connect(self.keep_draft)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(12)
        self._row.addWidget(self.panel)
        self._row.addWidget(self.board, 1)
        actions = {"Ctrl+Return": self.go_on, "F1": self.hint, "Ctrl+Z": self.undo}
        for keys, action in (actions | {"F2": self.panel.toggle_scratchpad}).items():
            shortcut = QShortcut(QKeySequence(keys), self, action, autoRepeat=False)
            shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self._begin_step()
        set_imports_aside()

    @property
    def is_open(self) -> bool:
        """Whether the task is waiting for the player."""
        return not (self.play.solved or self.play.revealed or self.is_marking)

    def go_on(self) -> None:
        """What the main button does: check, try again, move on, or leave."""
        if self.is_open:
            self._submit()
        elif self.play.won:
            self.finished.emit()
        elif not self.is_marking:
            try:
                (self.play.advance if self.play.solved else self.play.retry)()
                self._begin_step()
            except InputError as error:
                self._on_fault(str(error))

    def hint(self) -> None:
        if self.is_open:
            note = self.play.hint()
            if self.play.revealed:
                self._show_solution()
            else:
                self._say(self.tr("HINT {0}").format(len(self.play.hints)), note, "accent")
                self.task.focus_first()
            self._refresh()

    def undo(self) -> None:
        if self.is_open and len(self._history) > 1:
            self._history.pop()
            self.task.set_answer(self._history[-1])
            self._schedule_autosave()
            self._drop_passing_note()
            self._redraw()
            self._refresh()

    def keep_draft(self) -> None:
        if not self.play.solved:  # After a win, the task's widget is gone.
            self.play.keep_draft(self.task.answer())

    def _schedule_autosave(self) -> None:
        if not self._autosave_timer.isActive():
            self._autosave_timer.start()

    def _begin_step(self) -> None:
        play, rule = self.play, self.play.rule
        self.task = widget_for(rule)
        self.task.set_answer(play.answer)
        self.task.changed.connect(self._redraw)
        self.task.changed.connect(self._schedule_autosave)
        self.task.settled.connect(self._remember)
        self.task.submitted.connect(self._submit)
        self.task.action_changed.connect(self._refresh)
        self.roles = word_roles(rule.calculation)
        self._history, self.note_card = [self.task.answer()], None
        intro = play.level.intro if play.step == 0 else ""
        self.word_help.start_page()
        self._texts = {self.word_help.text(15, "muted"): (intro, "")} if intro else {}
        self._texts[self.word_help.text(17)] = rule.task.prompt, ""
        step = label(self.tr("STEP {0} OF {1}").format(play.step + 1, len(play.steps)), "caption")
        self.panel.fill([step, *self._texts, self.task])
        step.setVisible(len(play.steps) > 1)
        self._set_stage(self.task.stage)
        self.board.writer = Writer(rule.notation, rule.style.decimals)
        self._redraw()
        if play.hints:
            self._say(self.tr("HINT {0}").format(len(play.hints)), play.hints[-1], "accent")
        self.task.focus_first()
        self._refresh()

    def _set_stage(self, stage: QWidget | None) -> None:
        if self._stage:
            self._stage.hide()
            self._stage.deleteLater()
        self._stage = stage
        self.board.setVisible(stage is None)
        if stage:
            self._row.addWidget(stage, 1)

    def _redraw(self) -> None:
        is_over = self.play.solved or self.play.revealed
        scene = self.play.rule.scene(self.task.answer(), is_over)
        if self._stage is None:
            self.board.show_pictures(scene.pictures)
        for widget, (text, shown) in self._texts.items():
            if (not shown or "{{" in text) and (filled := scene.fill(text)) != shown:
                widget.set_markdown(filled, self.roles)
                self._texts[widget] = text, filled

    def _refresh(self) -> None:
        play, panel = self.play, self.panel
        again = self.tr("Try fresh numbers") if play.level.is_random else self.tr("Try it myself")
        onwards = self.tr("Next →") if play.solved else again
        panel.main_button.setText(onwards if play.solved or play.revealed else self.task.action)
        panel.main_button.setEnabled(not self.is_marking)
        is_last_hint = bool(play.hints) and not play.hints_left
        panel.hint_button.setText(self.tr("Show me") if is_last_hint else self.tr("Hint"))
        panel.hint_button.setEnabled(self.is_open)
        panel.undo_button.setEnabled(self.is_open and len(self._history) > 1)
        if play.solved or play.revealed:
            panel.main_button.setFocus()
        self.progressed.emit()

    def _remember(self) -> None:
        if self.is_open and self.task.answer() != self._history[-1]:
            self._history.append(self.task.answer())
            self._schedule_autosave()
            self.panel.undo_button.setEnabled(True)
            self._drop_passing_note()

    def _drop_passing_note(self) -> None:
        if self.note_card and self.note_card is self._passing_note:
            self.panel.remove(self.note_card)
            self.note_card = None

    def _on_steered(self, name: str, values: Array) -> None:
        if self.is_open:
            self.task.steer(name, values)

    def _submit(self) -> None:
        if not self.is_open:
            return
        if self.task.act_first():
            self._refresh()
            return
        answer, rule = self.task.answer(), self.play.rule
        if rule.is_quick:
            self._on_marked(answer, rule.mark(answer))
            return
        self.is_marking = True
        self.task.set_locked(True)
        self._refresh()
        done = partial(self._on_marked, answer)
        run_once(partial(rule.mark, answer), done, telling(self._on_fault), self)

    def _on_marked(self, answer: Answer, mark: Mark) -> None:
        self.is_marking = False
        self.play.submit(answer, mark)
        self.task.show_mark(mark)
        self.task.set_locked(self.play.solved)
        if self.play.solved:
            self._show_success(mark)
        elif self.play.revealed:
            self._show_solution(mark)
        else:
            self._say(
                self._heading(mark), mark.note, "bad" if mark.verdict == "wrong" else "accent"
            )
            is_steer = self.play.rule.task.kind == "steer"
            if is_steer:
                self._passing_note = self.note_card
            if not (is_steer and any(view.hasFocus() for view in self.board.views)):
                self.task.focus_first()
        self._refresh()
        if self.play.won:
            self._texts = {}
            self.word_help.start_page()
            self.won.emit()

    def _heading(self, mark: Mark) -> str:
        if mark.verdict == "unreadable":
            return self.tr("NOT MARKED: THIS COSTS NOTHING")
        if mark.verdict == "close":
            return self.tr("SO CLOSE")
        tries = self.tr("✕ TRY {0} OF {1}").format(self.play.tries, TRIES)
        return self.tr("KEEP GOING") if mark.free else tries

    def _show_success(self, mark: Mark) -> None:
        self._redraw()
        scene = self.play.rule.scene(self.task.answer(), solved=True)
        said = mark.note.text.removeprefix("Right.").removeprefix("Goal reached.").strip()
        text = f"{said}\n\n{scene.fill(self.play.rule.task.after)}".strip()
        heading = self.tr("SURPRISE") if mark.off else self.tr("✓ RIGHT")
        self._say(heading, Note(text, mark.note.lines), "accent" if mark.off else "good")

    def _show_solution(self, last_try: Mark | None = None) -> None:
        self.task.set_locked(True)
        self._redraw()
        if last_try:
            self._say(self._heading(last_try), last_try.note, "bad")
            self.note_card = None  # So that it stays, above the solution.
        self._say(self.tr("WORKED SOLUTION"), self.play.reveal(), "accent")

    def _on_fault(self, fault: str) -> None:
        self.is_marking = False
        self._say(self.tr("THIS LEVEL HAS A FAULT"), Note(fault), "bad")

    def _say(self, heading: str, note: Note, tone: str) -> None:
        if self.note_card:
            self.panel.remove(self.note_card)
        self.note_card = NoteCard(heading, note, tone, self.roles)
        self.panel.add(self.note_card)
