"""The rules of a `steer` task. An answer gives each control's value, by name."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.errors import InputError
from core.level.calculation import Calculation
from core.level.faults import LevelError, at
from core.level.picture import Handle
from core.level.task_format import (
    MergesControl,
    PickControl,
    RangeControl,
    SteerTask,
    SwitchesControl,
)
from core.level.text import as_markdown, letters
from core.level.view_format import BaseView
from core.marking.key import Unfair
from core.marking.reading import Unreadable, read_array
from core.ops.logic import holds
from core.ops.node import Array, Cell, Node, cell_at, shape_text
from core.play.fitting_views import with_numbers
from core.play.goal import GoalRule, missed, reached
from core.play.meters import Meter, compared, meters
from core.play.number_controls import fault_in_setting, handle_for, nearest_setting
from core.play.rule import Answer, Mark, Note
from core.play.scene import Scene, Style, role_of
from core.play.text_controls import TextHandle
from core.play.veil import Veil

MOST_SLIDERS = 6


@dataclass
class _Tried:
    """An answer and what follows from it, kept because its scene and its meters both need it."""

    answer: Answer
    calculation: Calculation
    visible: dict[Node, Node] | None = None


class SteerRule(GoalRule[SteerTask]):
    _latest: _Tried | None = None

    @cached_property
    def text_handles(self) -> dict[str, TextHandle]:
        return {
            name: TextHandle(name, control, self.calculation)
            for name, control in self.task.controls.items()
            if name in self.level.given and self.level.given[name].text is not None
            if not isinstance(control, RangeControl | SwitchesControl)
        }

    @cached_property
    def handles(self) -> dict[str, Handle]:
        """The controls that set numbers."""
        handles = {}
        for name, control in self.task.controls.items():
            if name not in self.text_handles:
                with at(self.place(f"controls.{name}")):
                    handles[name] = handle_for(name, control, self.calculation)
        return handles

    @property
    def choices(self) -> dict[str, list[str]]:
        controls = ((name, self.task.controls[name]) for name in self.handles)
        return {name: pick.options for name, pick in controls if isinstance(pick, PickControl)}

    @property
    def switches(self) -> list[str]:
        return [name for name, kind in self.task.controls.items() if type(kind) is SwitchesControl]

    @property
    def subjects(self) -> list[str]:
        return [*self.task.controls, self.task.goal]

    @cached_property
    def style(self) -> Style:
        ranges = {name: h for name, h in self.handles.items() if name not in self.choices}
        for name, control in self.task.controls.items():
            if isinstance(control, MergesControl):
                ranges[name] = Handle(name, 0, control.merges, 1)
        return Style(self.notation, handles=ranges, choices=self.choices)

    def completed(self, views: Sequence[BaseView]) -> Sequence[BaseView]:
        """A control with too many cells for sliders must be in a view."""
        drawn = {text for view in views for text in view.of}
        sliders = (name for name in self.handles if name not in (*self.choices, *self.switches))
        large = [name for name in sliders if len(self.free_cells(name)) > MOST_SLIDERS]
        return with_numbers(views, [name for name in large if name not in drawn])

    def free_cells(self, name: str) -> list[Cell]:
        node, free = self.calculation[name], self.handles[name].free
        return [cell_at(node, i) for i in sorted(free or range(node.value.size))]

    def caption(self, cell: Cell) -> str:
        """What to write beside the control of one cell: as little as tells it from the others."""
        is_clear = len(self.handles) == 1 and cell.index and all(cell.node.axes)
        place = " ".join(cell.labels)
        if len(cell.labels) == 2:  # Weights, and tables of who looks at whom, lead from the row.
            leads = cell.node.role == "weight" or cell.node.axes[0] == cell.node.axes[1]
            row, column = cell.labels
            place = f"{row.removesuffix(' →')}{' → ' if leads else ': '}{column}"
        return place if is_clear else f"{cell.node.name} {place}".strip()

    def require_fair(self) -> None:
        start, solution = self.start(), self.solution()
        if holds(self._condition("goal", self.calculation)):
            raise Unfair("The goal already holds at the start.")
        if fault := self.fault_in(start):
            raise Unfair(f"The start is not one of the options. {fault}")
        if not self._meets("goal", solution):
            raise Unfair(
                "The solution does not meet the goal, once it is put on the controls' steps and "
                "within their ranges. The goal may be out of reach."
            )
        if self.has_par and not self._meets("par", solution):
            raise Unfair("The solution does not meet par.")

    def mark(self, answer: Answer) -> Mark:
        if fault := self.fault_in(answer):
            return Mark("unreadable", Note(fault))
        if not self._meets("goal", answer):
            return missed(answer, self.meters(answer, "goal"))
        return reached(answer, self.has_par and self._meets("par", answer))

    def is_right(self, answer: Answer) -> bool:
        return not self.fault_in(answer) and self._meets("goal", answer)

    def meters(self, answer: Answer, key: str) -> list[Meter]:
        """How near the answer is to the `goal`, or to `par`."""
        calculation, visible = self._looked_at(answer)
        condition = self._condition(key, calculation)
        return meters(condition, self._landmarks[key], visible, self.notation, self._is_percent)

    def scene(self, answer: Answer, solved: bool = False) -> Scene:
        calculation, visible = self._looked_at(answer)
        return Scene(calculation, self.views, visible, self.style)

    def prepare(self, answer: Answer) -> None:
        """Do an answer's model runs, which are kept. This is safe on a background thread."""
        if not self.fault_in(answer):
            self.on_screen(self.calculation_for(answer))

    def require_allowed(self, answer: Answer) -> None:
        if fault := self.fault_in(answer):
            raise InputError(fault)

    def read(self, text: str) -> Answer:
        """A JSON object of the controls; or for one control, just its value or option."""
        if len(self.task.controls) > 1 or text.lstrip().startswith("{"):
            return self.read_object(text)
        [name] = self.task.controls
        if name in self.text_handles:
            return {name: text}
        if text.strip() in self.choices.get(name, ()):
            return {name: self.choices[name].index(text.strip())}
        try:
            shape, readings = read_array(text, self.calculation[name].ndim, self.notation)
        except Unreadable:
            return None
        return {name: np.reshape([reading.value for reading in readings], shape).tolist()}

    def start(self) -> Answer:
        texts = {name: handle.start for name, handle in self.text_handles.items()}
        return {name: self.calculation.givens[name].tolist() for name in self.handles} | texts

    def solution(self) -> Answer:
        if self.task.solution.keys() != self.task.controls.keys():
            cause = f"This needs a value for just these controls: {', '.join(self.task.controls)}."
            raise LevelError(cause, self.place("solution"))
        solution = {name: self._solved(name).tolist() for name in self.handles}
        for name, handle in self.text_handles.items():
            with at(self.place(f"solution.{name}")):
                solution[name] = handle.solution(self.task.solution[name])
                if fault := handle.fault_in(solution[name]):
                    raise InputError(fault)
        return solution

    def wrong_answers(self) -> list[Answer]:
        return [self.start()]

    def derived_hints(self) -> list[Note]:
        moves = self.moves_to_solve()
        some = dict.fromkeys(n for n in (1, len(moves) // 2) if 0 < n < len(moves))
        return [Note(f"One way to win has {'; '.join(moves[:count])}.") for count in some]

    def moves_to_solve(self) -> list[str]:
        moves = []
        for name, setting in self.solution().items():
            if name in self.handles:
                moves += self._cells_moved(name, np.asarray(setting))
            elif setting != (handle := self.text_handles[name]).start:
                moves.append(f"{handle.caption} as **{as_markdown(setting)}**")
        return moves

    def value_text(self, name: str, value: float) -> str:
        """A control's value as the player sees it: an option, or a number."""
        options = self.choices.get(name)
        return options[int(value)] if options else self.notation.show(value, 6, trim=True)

    def _cells_moved(self, name: str, values: Array) -> list[str]:
        return [
            f"{self.caption(cell)} at **{self.value_text(name, values[cell.index])}**"
            for cell in self.free_cells(name)
            if values[cell.index] != cell.value
        ]

    def _solved(self, name: str) -> Array:
        text, start = self.task.solution[name], self.calculation.givens[name]
        if text in self.choices.get(name, ()) and not text.isdigit():
            text = str(self.choices[name].index(text))
        wanted = self.node(f"solution.{name}", text).value
        if wanted.shape != start.shape:
            cause = f"This must be {shape_text(start.shape)}, like the given."
            raise LevelError(cause, self.place(f"solution.{name}"))
        if np.isnan(wanted).any():
            raise Unfair("The solution is not a number.")
        return nearest_setting(self.handles[name], start, wanted)

    def fault_in(self, answer: Answer) -> str:
        if not isinstance(answer, dict) or answer.keys() != self.task.controls.keys():
            return f"Give a value for each of these: {', '.join(self.task.controls)}."
        for name, handle in self.text_handles.items():
            if fault := handle.fault_in(answer[name]):
                return fault
        for name, numbers in self.handles.items():
            start, is_pick = self.calculation.givens[name], name in self.choices
            if fault := fault_in_setting(numbers, start, answer[name], is_pick):
                return fault
        return ""

    def _meets(self, key: str, answer: Answer) -> bool:
        return holds(self._condition(key, self._tried(answer).calculation))

    def _condition(self, key: str, calculation: Calculation) -> Node:
        with at(self.place(key)):
            return calculation.evaluate_exactly(getattr(self.task, key))

    def _tried(self, answer: Answer) -> _Tried:
        if self._latest is None or self._latest.answer != answer:
            self._latest = _Tried(dict(answer), self.calculation_for(answer))
        return self._latest

    def calculation_for(self, answer: Answer) -> Calculation:
        texts = {name: letters(answer[name]).value for name in self.text_handles}
        numbers = {
            name: nearest_setting(
                handle, self.calculation.givens[name], np.array(answer[name], float)
            )
            for name, handle in self.handles.items()
        }
        return self.calculation.steered(texts | numbers)

    def _looked_at(self, answer: Answer) -> tuple[Calculation, dict[Node, Node]]:
        """The calculation for an answer, and what may be seen of it."""
        tried = self._tried(answer)
        if tried.visible is None:
            veil = Veil(self.on_screen(tried.calculation), self._exposed(tried.calculation))
            tried.visible = veil.drawn({})
        return tried.calculation, tried.visible

    def on_screen(self, calculation: Calculation) -> list[Node]:
        conditions = [self._condition(key, calculation) for key in self._landmarks]
        return [*super().on_screen(calculation), *compared(conditions)]

    def _exposed(self, calculation: Calculation) -> list[Cell]:
        """Later answers are in plain view only while the controls leave them as they will be."""
        if not self._veil.places:
            return []
        pairs = zip(
            self.later_answers(calculation), self.later_answers(self.calculation), strict=True
        )
        return [now for now, then in pairs if abs(now.value - then.value) < 1e-9]

    @cached_property
    def _landmarks(self) -> dict[str, list[Node]]:
        ends = (self.calculation, self.calculation_for(self.solution()))
        return {key: [self._condition(key, end) for end in ends] for key in self.aims}

    def _is_percent(self, node: Node) -> bool:
        names = (name for name, show in self.level.show.items() if show.percent is not None)
        shown = {self.calculation[name].name: self.level.show[name].percent for name in names}
        source = node if node.name or not node.inputs else node.inputs[0]
        return bool(shown.get(source.name, role_of(node) == "share"))
