"""A prompt, its tokens, and one page of what the model makes of them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from core.model.language_model import MOST_CHARACTERS, has_trailing_space
from core.model.study import Bench, WritingStep
from desktop_app.errand import Errand
from desktop_app.notation import notation
from desktop_app.screens.lab.controls import Controls
from desktop_app.screens.lab.head_grid import HeadGrid
from desktop_app.screens.lab.pages import Answer, Pages, Question
from desktop_app.views.model_board import ModelBoard
from desktop_app.widgets.basics import button, label
from desktop_app.widgets.token_strip import TokenStrip

if TYPE_CHECKING:
    from desktop_app.window import Window

MOST_WRITTEN_AT_ONCE = 30
_PATIENCE_MS = 250


class Workbench(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self.bench: Bench | None = None
        self.asked = Question()
        self.errand = Errand(self, window)
        self._game, self._writing = window, False
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(6)
        self._add_prompt()
        self.controls = Controls()
        self.controls.changed.connect(self._ask)
        self._column.addWidget(self.controls)
        self._add_pictures()
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._say_working)

    def open(self, bench: Bench, prompt: str) -> None:
        """Start on a model, with `prompt` unless the player has typed their own."""
        self.bench = bench
        if not self.prompt_box.isModified():
            self.prompt_box.setText(prompt)
        with QSignalBlocker(self.start_token_switch):
            is_forced = bench.model.tokenizer.adds_start_token
            self.start_token_switch.setChecked(is_forced)
            self.start_token_switch.setEnabled(not is_forced)
        self.controls.fit(bench.model.config)
        self._ask({"head": (0, 0), "heads_off": frozenset(), **self._typed()})

    def release(self) -> None:
        """Let go of the model and all that was worked out with it."""
        self.errand.cancel()
        self.bench = None
        self._show_fault("")

    def _add_prompt(self) -> None:
        self.prompt_box = QLineEdit(maxLength=MOST_CHARACTERS + 1)
        self.prompt_box.setAccessibleName(self.tr("Prompt"))
        self.prompt_box.setPlaceholderText(self.tr("Type the start of a sentence"))
        self.prompt_box.textEdited.connect(lambda: self._ask(self._typed()))
        self.prompt_box.returnPressed.connect(partial(self._write, 1))
        self.step_button = button(self.tr("Draw a token"), partial(self._write, 1), "primary")
        self.write_button = button(self.tr("Write on"), self._write_or_stop)
        self.undo_button = button(self.tr("Take one back"), self._take_back)
        row = QHBoxLayout()
        for widget in (self.prompt_box, self.step_button, self.write_button, self.undo_button):
            row.addWidget(widget)
        self.strip = TokenStrip(most_lines=2)
        self.strip.setAccessibleName(self.tr("Tokens. Left and right choose one to look into."))
        self.strip.picked.connect(self._pick_token)
        self.drawn = label(kind="muted")
        self.drawn.setWordWrap(False)
        tokens = QHBoxLayout()
        tokens.addWidget(self.strip, 1)
        tokens.addWidget(self.drawn)
        self._column.addLayout(row)
        self._column.addLayout(tokens)
        self._add_prompt_options()

    def _add_prompt_options(self) -> None:
        self.start_token_switch = QCheckBox(self.tr("Start token, as in levels"))
        self.start_token_switch.setToolTip(
            self.tr(
                "In training, each text came just after an end-of-text token. Levels put one "
                "before their text, which changes the numbers."
            )
        )
        self.start_token_switch.toggled.connect(lambda: self._ask(self._typed()))
        note = self.tr("It ends with a space. Word tokens bring their own, so none fits next.")
        self.space_note = label(note, "muted")
        self.space_note.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.trim_button = button(self.tr("Trim it"), self._trim_prompt)
        self.trim_button.setStyleSheet("padding: 1px 8px")
        row = QHBoxLayout()
        row.addWidget(self.start_token_switch)
        row.addWidget(self.space_note, 1)
        row.addWidget(self.trim_button)
        for widget in (self.space_note, self.trim_button):
            # Typing a space between two words must not move the pictures.
            policy = widget.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            widget.setSizePolicy(policy)
        self._column.addLayout(row)

    def _trim_prompt(self) -> None:
        self.prompt_box.setText(self.prompt_box.text().rstrip(" "))
        self.prompt_box.setModified(True)
        self.prompt_box.setFocus()
        self._ask(self._typed())

    def _add_pictures(self) -> None:
        self.heads, self.board, self.problem = HeadGrid(), ModelBoard(), label(kind="problem")
        self.heads.picked.connect(lambda head: self._ask({"head": head}))
        row = QHBoxLayout()
        row.setSpacing(12)
        row.addWidget(self.heads)
        row.addWidget(self.board, 1)
        self._column.addWidget(self.problem)
        self._column.addLayout(row, 1)

    def _typed(self) -> dict[str, Any]:
        return {
            "prompt": self.prompt_box.text(),
            "has_start_token": self.start_token_switch.isChecked(),
            "written": (),
            "position": -1,
        }

    def _pick_token(self, position: int) -> None:
        self.strip.show_tokens(self.strip.tokens, position)
        self._ask({"position": position})

    def _take_back(self) -> None:
        self._ask({"written": self.asked.written[:-1], "position": -1})

    def _ask(self, changes: dict[str, Any]) -> None:
        if "page" in changes or "part" in changes:
            self.board.unpin()
        if "written" in changes:
            self.drawn.clear()
        bench, asked = self.bench, replace(self.asked, **changes)
        self.asked = asked
        self._set_writing(False)
        self.controls.show_question(asked)
        for widget in (self.space_note, self.trim_button):
            widget.setVisible(has_trailing_space(asked.prompt))
        self.heads.mark(asked.head, asked.heads_off)
        if bench:
            self.errand.ask(lambda: Pages(bench, asked).answer(), self._show, self._show_fault)
            self._patience.start()

    def _say_working(self) -> None:
        if self.errand.busy:
            self.controls.sentence.setText(self.tr("Working it out…"))

    def _show(self, answer: Answer) -> None:
        self._show_tokens(answer.tokens, answer.position if answer.tokens else None)
        self.problem.setText(answer.sentence if answer.is_fault else "")
        self.problem.setVisible(answer.is_fault)
        self.controls.sentence.setText("" if answer.is_fault else answer.sentence)
        self.heads.setVisible(answer.thumbnails is not None)
        if answer.thumbnails is not None:
            self.heads.show_shares(answer.thumbnails)
        if answer.pictures:
            self.board.show_pictures(answer.pictures)
        else:
            self.board.empty()
        for control in (self.step_button, self.write_button):
            control.setEnabled(bool(answer.tokens))

    def _show_tokens(self, labels: Sequence[str], chosen_index: int | None = None) -> None:
        typed_count = len(labels) - len(self.asked.written)
        colours = ["text"] * typed_count + ["good"] * len(self.asked.written)
        self.strip.show_tokens(list(zip(labels, colours, strict=True)), chosen_index)

    def _show_fault(self, message: str) -> None:
        self.asked = replace(self.asked, written=())
        self._show(Answer([], 0, message, [], is_fault=True))

    def _write_or_stop(self) -> None:
        if self._writing:
            self._ask({})
        else:
            self._write(MOST_WRITTEN_AT_ONCE)

    def _write(self, most: int) -> None:
        if self.bench and self.step_button.isEnabled():
            asked, seed = self.asked, self.controls.seed_box.value()
            self._set_writing(most > 1)
            how = asked.heads_off, asked.sampling, seed, most
            work = self.bench.write(asked.prompt, asked.has_start_token, asked.written, *how)
            self.errand.start(work, self._on_written, lambda _: self._ask({}), self._cannot_write)

    def _on_written(self, step: WritingStep) -> None:
        written, newest, labels = step
        self.asked = replace(self.asked, written=written, position=-1)
        self._show_tokens(labels)
        chance = notation().percent(newest.probability, 1)
        text = self.tr("It chose to stop: {0}") if newest.stopped else self.tr("Its chance was {0}")
        self.drawn.setText(text.format(chance))

    def _cannot_write(self, message: str) -> None:
        self._game.notify(message)
        self._ask({})

    def _set_writing(self, writing: bool) -> None:
        self._writing = writing
        self.write_button.setText(self.tr("Stop") if writing else self.tr("Write on"))
        self.undo_button.setEnabled(bool(self.asked.written))
