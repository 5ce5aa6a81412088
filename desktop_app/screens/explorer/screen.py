"""Step through a toy transformer, change anything in it, and see what follows."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QLabel, QVBoxLayout

from core.model.toy import MASKS, MOST_BLOCKS, MOST_TOKENS, NORMS, RESIDUALS, Toy, vocabulary
from core.ops.node import Array
from desktop_app.screens.base import Screen
from desktop_app.screens.explorer.path_map import PathMap
from desktop_app.screens.explorer.pictures import Pictures
from desktop_app.screens.explorer.stages import Mixes, Stage, Stages
from desktop_app.views.model_board import ModelBoard
from desktop_app.widgets.basics import button, label

if TYPE_CHECKING:
    from desktop_app.window import Window


class ExplorerScreen(Screen):
    def __init__(self, window: Window) -> None:
        super().__init__(window, window.tr("Explorer"))
        self.toy = Toy()
        self._before: Toy | None = None  # As it was before the latest change.
        self._dragging = False
        self._stages = Stages().path(self.toy.blocks)
        self._at, self._row = 0, len(self.toy.words) - 1
        self.body.setSpacing(8)
        self._add_switches()
        self._add_words()
        self.map = PathMap()
        self.map.stage_chosen.connect(self._go_to)
        self.map.row_chosen.connect(self._follow)
        self.body.addWidget(self.map)
        self._add_caption()
        self.board = ModelBoard()
        self.board.steered.connect(self._edit_weight)
        self.board.released.connect(self._end_drag)
        self.body.addWidget(self.board, 1)
        self._show()
        self.map.setFocus()

    @property
    def stage(self) -> Stage:
        return self._stages[self._at]

    def _add_switches(self) -> None:
        self.blocks_box = QComboBox()
        self.blocks_box.setAccessibleName(self.tr("Number of blocks"))
        several = (self.tr("{0} blocks").format(n) for n in range(2, MOST_BLOCKS + 1))
        self.blocks_box.addItems([self.tr("1 block"), *several])
        self.blocks_box.activated.connect(self._stack)
        self.header.addWidget(self.blocks_box)
        kinds = {MASKS: self.tr("Mask"), RESIDUALS: self.tr("Residuals"), NORMS: self.tr("Norms")}
        self.switches = {names: QCheckBox(text) for names, text in kinds.items()}
        for names, switch in self.switches.items():
            switch.clicked.connect(partial(self._switch_all, names))
            self.header.addWidget(switch)
        self.reset_button = button(self.tr("Reset"), self._reset)
        self.header.addWidget(self.reset_button)

    def _add_words(self) -> None:
        row = QHBoxLayout()
        row.setSpacing(6)
        self.word_boxes = [QComboBox() for _ in range(MOST_TOKENS)]
        for place, box in enumerate(self.word_boxes):
            box.addItems(vocabulary())
            box.setAccessibleName(self.tr("Token {0}").format(place + 1))
            box.textActivated.connect(partial(self._put_word, place))
            row.addWidget(box)
        self.append_button = button("", self._append, "primary")
        self.remove_button = button(self.tr("Remove last"), self._remove, "quiet")
        self.follow_box = QComboBox()
        self.follow_box.setAccessibleName(self.tr("The token to follow"))
        self.follow_box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.follow_box.activated.connect(self._follow)
        row.addWidget(self.append_button)
        row.addWidget(self.remove_button)
        row.addStretch()
        row.addWidget(self.follow_box)
        self.body.addLayout(row)

    def _add_caption(self) -> None:
        self.previous_button = button("‹", lambda: self._go_to(self._at - 1))
        self.previous_button.setAccessibleName(self.tr("Previous stage"))
        self.next_button = button(self.tr("Next ›"), lambda: self._go_to(self._at + 1))
        self.sentence, self.remark = _line(label()), _line(label(kind="muted"))
        self.stage_switch = QCheckBox(self.tr("This one is on"))
        self.stage_switch.clicked.connect(self._switch_stage)
        lines, row = QVBoxLayout(), QHBoxLayout()
        lines.setSpacing(0)
        lines.addWidget(self.sentence)
        lines.addWidget(self.remark)
        row.addWidget(self.previous_button)
        row.addWidget(self.next_button)
        row.addLayout(lines, 1)
        row.addWidget(self.stage_switch)
        self.body.addLayout(row)

    def _go_to(self, position: int) -> None:
        self._at = min(max(position, 0), len(self._stages) - 1)
        self._show_afresh()

    def _follow(self, row: int) -> None:
        self._row = min(max(row, 0), len(self.toy.words) - 1)
        self._show()

    def _put_word(self, place: int, word: str) -> None:
        self._change(self.toy.with_word(place, word))

    def _append(self) -> None:
        self._row = len(self.toy.words)
        self._put_word(self._row, self.toy.likeliest)

    def _remove(self) -> None:
        self._change(replace(self.toy, words=self.toy.words[:-1]))

    def _stack(self, choice: int) -> None:
        result, self._stages = self.stage.result, Stages().path(choice + 1)
        results = [stage.result for stage in self._stages]
        self._at = results.index(result if result in results else f"blocks.{choice}.resid_post")
        self._change(replace(self.toy, blocks=choice + 1))

    def _switch_all(self, names: frozenset[str]) -> None:
        self._change(self.toy.switched(names, self.switches[names].isChecked()))

    def _switch_stage(self, on: bool) -> None:
        self._change(self.toy.switched([self.stage.result], on))

    def _edit_weight(self, name: str, values: Array) -> None:
        self._change(self.toy.with_weight(name, values))
        self._dragging = True

    def _end_drag(self) -> None:
        self._dragging = False

    def _reset(self) -> None:
        self._stack(0)
        self.toy, self._before = Toy(), None
        self._follow(MOST_TOKENS)

    def _change(self, toy: Toy) -> None:
        self._before, self.toy = self._before if self._dragging else self.toy, toy
        self._follow(self._row)

    def _show_afresh(self) -> None:
        """The number that was being explained belongs to the last stage, so it is let go."""
        self.board.unpin()
        self._show()

    def _show(self) -> None:
        self._show_controls()
        self.map.show_path(self.toy, self._before, self._stages, self._at, self._row)
        is_off = self.stage.result in self.toy.off
        sentence = self.tr("It is switched off, so it is skipped.") if is_off else None
        self.sentence.setText(f"{self.stage.title}: {sentence or self.stage.sentence}")
        self.remark.setText(f"{self._mixing()} {self._changes()}")
        self.board.show_pictures(Pictures(self.toy, self._row).of(self.stage))

    def _show_controls(self) -> None:
        toy = self.toy
        for place, box in enumerate(self.word_boxes):
            box.setVisible(place < len(toy.words))
        for box, word in zip(self.word_boxes, toy.words, strict=False):
            box.setCurrentText(word)
        has_room = len(toy.words) < MOST_TOKENS
        append = self.tr("Append “{0}”").format(toy.likeliest)
        self.append_button.setText(append if has_room else self.tr("Its context is full"))
        self.append_button.setEnabled(has_room)
        self.remove_button.setEnabled(len(toy.words) > 1)
        if self._before is None or self._before.words != toy.words:
            self.follow_box.clear()
            follow = self.tr("Follow token {0}: {1}")
            self.follow_box.addItems([follow.format(*pair) for pair in enumerate(toy.words, 1)])
        self.follow_box.setCurrentIndex(self._row)
        self.blocks_box.setCurrentIndex(toy.blocks - 1)
        for names, switch in self.switches.items():
            switch.setChecked(not names & toy.off)
        self.stage_switch.setVisible(any(self.stage.result in names for names in self.switches))
        self.stage_switch.setChecked(self.stage.result not in toy.off)

    def _mixing(self) -> str:
        if self.stage.result.endswith(".scores"):
            return self.tr("QKᵀ compares positions.")
        return {
            Mixes.NOTHING: self.tr("Each row keeps to itself."),
            Mixes.FEATURES: self.tr("XW mixes features, within each row."),
            Mixes.POSITIONS: self.tr("AV mixes positions, within each column."),
        }[self.stage.mixes]

    def _changes(self) -> str:
        if self._before is None:
            return self.tr("Change a word or drag a weight, and see which rows it reaches.")
        changes = self.toy.changed_rows(self._before, self.stage.result)
        if not any(changes):
            return self.tr("Your change moved no row here.")
        moved = ", ".join(word for word, it in zip(self.toy.words, changes, strict=True) if it)
        text = self.tr("● Your change moved: {0}.").format(moved)
        if self.toy.words == self._before.words or MASKS & self.toy.off:
            return text
        if self.stage.result.endswith(".scores"):
            return text + " " + self.tr("The mask is yet to come.")
        if not changes[0]:
            return text + " " + self.tr("The mask shields earlier rows.")
        return text


def _line(text: QLabel) -> QLabel:
    text.setIndent(6)
    text.setAlignment(Qt.AlignmentFlag.AlignVCenter)
    return text
