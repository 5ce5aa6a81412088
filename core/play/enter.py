"""The rules of an `enter` task. An answer is a text for each asked cell, or one for them all."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from core.level.cells import listed_cells
from core.level.faults import LevelError, at, suggestion
from core.level.task_format import EnterTask
from core.level.view_format import BaseView
from core.marking.diagnosis import require_caught
from core.marking.key import Key, OwnSlip
from core.marking.percentages import convert_percentages
from core.marking.precision import Precision, rounded
from core.marking.reading import Reading, Unreadable, read_array, read_cells, read_number
from core.marking.verdicts import is_too_far, judge
from core.ops.library import all_slips
from core.ops.node import Array, Cell, Index, Labels, Node, leaf, shape_text
from core.ops.operation import Slip
from core.ops.trace import sites
from core.play import tutor
from core.play.fitting_views import named_inputs, with_numbers, written_out
from core.play.rule import Answer, Mark, Note, Rule
from core.play.scene import Style
from core.play.veil import Veil

MOST_CELLS = 64
MOST_CELLS_FILLED_IN = 16
MOST_STEPS_IN_A_FRAME = 24
MOST_CELLS_IN_A_FRAME = 1000
MAX_METHODS_IN_A_FRAME = 33


class EnterRule(Rule[EnterTask]):
    @cached_property
    def key(self) -> Key:
        answer = self.node("answer", self.task.answer)
        with at(self.place("cells")):
            asked = listed_cells(answer, self.task.cells)
        if len(asked) > MOST_CELLS or answer.ndim > 2:
            cause = f"This asks for {shape_text(answer.shape)}, over the limit of {MOST_CELLS} "
            raise LevelError(cause + "cells. Pick some with “cells”.", self.place("answer"))
        earlier = (t for t in self.level.tasks[: self.position] if isinstance(t, EnterTask))
        settled = frozenset(self.calculation[task.answer] for task in earlier)
        return Key(answer, asked, self.precision, self._own_slips(), settled)

    @property
    def precision(self) -> Precision:
        task = self.task
        if task.significant:
            return Precision(task.significant, task.working or task.significant + 1, True)
        working = max(task.decimals, 2) if task.working is None else task.working
        return Precision(task.decimals, working)

    @property
    def subjects(self) -> list[str]:
        return [self.task.answer]

    @property
    def secret(self) -> list[Cell]:
        return [*self.cells_of("hide", self.task.hide), *self.key.cells]

    @property
    def style(self) -> Style:
        places = self.precision.places(self.key.truth, self.precision.working)
        return Style(self.notation, int(np.clip(places.max(), 2, 12)), percent=False, typed=True)

    def completed(self, views: Sequence[BaseView]) -> Sequence[BaseView]:
        if self.task.views is not None:
            return views
        hidden = {cell.node for cell in self.secret}
        return with_numbers(views, named_inputs(self.calculation, self.task.answer, hidden))

    @property
    def instruction(self) -> str:
        return tutor.instruction(self.key)

    @property
    def is_quick(self) -> bool:
        steps = sites([self.key.answer])
        cells = sum(step.value.size for step in steps)
        method_count = sum(len(step.op.methods) for step in steps if step.op)
        is_small = len(steps) <= MOST_STEPS_IN_A_FRAME and cells <= MOST_CELLS_IN_A_FRAME
        return is_small and method_count <= MAX_METHODS_IN_A_FRAME

    def grid(self) -> tuple[Index, Labels, Labels, Sequence[int], dict[int, str]]:
        """The shape, row and column labels, asked cells and other cells' texts of the boxes."""
        answer, asked = self.key.answer, self.key.asked
        if answer.value.size > MOST_CELLS_FILLED_IN and len(asked) < answer.value.size:
            names = tuple(", ".join(cell.labels) for cell in self.key.cells)
            return (len(asked),), None, names, range(len(asked)), {}
        hidden = [*self.later_answers(self.calculation), *self.secret]
        others = Veil([answer], hidden).drawn({})[answer].value.ravel()
        places = self.style.decimals
        known = {i: self.notation.show(v, places, trim=True) for i, v in enumerate(others)}
        rows, columns = (None, None, *answer.axes)[-2:]
        return answer.shape, rows, columns, asked, {i: known[i] for i in known.keys() - asked}

    def require_fair(self) -> None:
        known = [*all_slips(), *(slip.id for slip in self.level.slips)]
        for slip_id in self.task.catches:
            if slip_id not in known:
                cause = f"There is no slip “{slip_id}”.{suggestion(slip_id, known)}"
                raise LevelError(cause, self.place("catches"))
        self.key.require_fair()
        require_caught(self.key, self.task.catches)

    def mark(self, answer: Answer) -> Mark:
        try:
            shape, readings = self._readings(answer)
        except Unreadable as error:
            return Mark("unreadable", Note(str(error)), off=(error.cell or 0,))
        judgement = judge(self.key, readings, shape, self.deal.carried, self.task.catches)
        values = np.array([reading.value for reading in readings])
        secret = [*self.secret, *self.later_answers(self.calculation)]
        is_wrong = judgement.verdict == "wrong"
        return Mark(
            judgement.verdict,
            tutor.feedback(self.key, judgement, shape, self.style, secret),
            values.reshape(shape if values.size == np.prod(shape) else -1).tolist(),
            tuple(mistake.slip.id for mistake in judgement.mistakes if is_wrong),
            judgement.off,
            free=judgement.is_free,
        )

    def is_right(self, answer: Answer) -> bool:
        try:
            shape, readings = self._readings(answer)
        except Unreadable:
            return False
        typed = np.array([reading.value for reading in readings])
        if shape != self.key.answer.shape or is_too_far(self.key, typed, self.deal.carried):
            return False
        return judge(self.key, readings, shape, self.deal.carried).verdict == "right"

    def is_draft(self, answer: Answer) -> bool:
        is_list = isinstance(answer, list) and len(answer) == len(self.key.asked)
        return is_list and all(isinstance(text, str) for text in answer)

    def read(self, text: str) -> Answer:
        return text

    def start(self) -> Answer:
        return [""] * len(self.key.asked)

    def solution(self) -> Answer:
        return self._typed(self.key.truth)

    def wrong_answers(self) -> list[Answer]:
        values = np.where(np.isfinite(self.key.truth), self.key.truth, 0)
        values[-1] += 17 * self.key.unit[-1]
        return [self._typed(values)]

    def value(self) -> Any:
        is_whole = len(self.key.asked) == self.key.answer.value.size
        return (self.key.answer.value if is_whole else self.key.truth).tolist()

    def worked(self) -> Note:
        return tutor.worked_solution(self.key, self.style, self.solution(), self._known)

    def derived_hints(self) -> list[Note]:
        return tutor.hints(self.key, self.style, self.later_answers(self.calculation), self._known)

    def accept(self, answer: Answer) -> None:
        node = self.key.answer
        values = node.value.astype(float)
        values.flat[list(self.key.asked)] = [reading.value for reading in self._readings(answer)[1]]
        self.deal.carried[node] = leaf(values, node.name, node.role, node.axes)

    def entry(self, answer: Answer) -> Mapping[Cell, float]:
        entry = {}
        for cell, text in zip(self.key.cells, answer, strict=True):
            with suppress(Unreadable):
                [reading] = convert_percentages(self.key, [read_number(text, self.notation)])
                entry[cell] = reading.value
        return entry

    @cached_property
    def _known(self) -> set[Node]:
        """Results that need no working: the player has found them, or can read them on screen."""
        visible = self._veil.drawn({})
        shown = (self.calculation[text] for text in written_out(self.views))
        read = {node for node in shown if node.name and visible[node] is node}
        return (read | self.key.settled) - {self.key.answer}

    def _readings(self, answer: Answer) -> tuple[Index, list[Reading]]:
        """What was typed, and its shape: the answer's own if it holds just the asked cells."""
        shape, readings = self._parse_answer(answer)
        return shape, convert_percentages(self.key, readings)

    def _parse_answer(self, answer: Answer) -> tuple[Index, list[Reading]]:
        full, count = self.key.answer.shape, len(self.key.asked)
        if not isinstance(answer, str) and full:
            names = [", ".join(cell.labels) for cell in self.key.cells]
            return full, read_cells(answer, self.notation, names)
        wanted = full if count == self.key.answer.value.size else (count,) * (count > 1)
        shape, readings = read_array("".join(answer), len(wanted), self.notation, count)
        if [n for n in shape if n > 1] == [n for n in wanted if n > 1]:
            return full, readings
        return shape, [readings[i] for i in self.key.asked] if shape == full else readings

    def _typed(self, values: Array) -> list[str]:
        places = self.precision.places(values, self.precision.asked)
        pairs = zip(rounded(values, 10.0**places), places.astype(int).tolist(), strict=True)
        return [self._written(value, 0 if self.key.is_count else n) for value, n in pairs]

    def _written(self, value: float, places: int) -> str:
        if places > 12 or 1e16 <= abs(value) < np.inf:
            return f"{value:.{self.precision.asked - 1}e}".replace(".", self.notation.decimal)
        return self.notation.show(value, places)

    def _own_slips(self) -> list[OwnSlip]:
        own = []
        for position, slip in enumerate(self.level.slips):
            with at(f"slips[{position}].replace"):
                pairs = slip.replace.items()
                replacements = {self.calculation[a]: self.calculation[b] for a, b in pairs}
            own.append(OwnSlip(Slip(slip.id, slip.help, lambda node: []), replacements))
        return own
