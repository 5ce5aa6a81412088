"""What every type of task can do. Each type's rules are in a module of their own."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from core.level.calculation import Calculation
from core.level.cells import listed_cells
from core.level.faults import LevelError, at
from core.level.task_format import BaseTask, EnterTask
from core.level.view_format import BaseView
from core.marking.verdicts import Verdict
from core.marking.working import Line
from core.notation import ENGLISH, Notation
from core.ops.node import Cell, Node, cell_at
from core.play.fitting_views import (
    create_input_views,
    find_inputs,
    fitting_views,
    needs_results_shown,
)
from core.play.scene import Scene, Style, blanks_in, nodes_of
from core.play.veil import Veil
from core.progress.records import Record

MOST_CELLS_HIDDEN = 10_000

Answer = Any
"""What the player submits, as plain JSON. Each rule says what form it takes."""


@dataclass(frozen=True)
class Note:
    """Something said to the player: Markdown, then lines of working."""

    text: str
    lines: Sequence[Line] = ()

    def __str__(self) -> str:
        return "\n".join([self.text, *map(str, self.lines)])


@dataclass(frozen=True)
class Mark:
    verdict: Verdict
    note: Note
    read_as: Any = None
    slips: tuple[str, ...] = ()
    off: tuple[int, ...] = ()
    """Which cells, options or items are not right."""
    par: bool = False
    free: bool = False
    """It is wrong, but costs no try."""


@dataclass(frozen=True)
class Deal:
    """One variant of a level, as one player sees it."""

    calculation: Calculation
    variant: int = 0
    notation: Notation = ENGLISH
    carried: dict[Node, Node] = field(default_factory=dict)
    """The player's own right answers, by the result that each stands for."""
    levels_won: frozenset[str] = frozenset()
    """The ids of those that the player has won, in the tower or in this level's pack."""


class Rule[Task: BaseTask](ABC):
    def __init__(self, task: Task, deal: Deal) -> None:
        self.task, self.deal = task, deal
        self.calculation, self.notation = deal.calculation, deal.notation
        self.level = deal.calculation.level
        self.position = [other.id for other in self.level.tasks].index(task.id)

    @abstractmethod
    def require_fair(self) -> None:
        """Raise Unfair if these numbers make a bad task, or a LevelError if any would."""

    @abstractmethod
    def mark(self, answer: Answer) -> Mark: ...

    @abstractmethod
    def read(self, text: str) -> Answer:
        """An answer from one line of text, as the `mark` command gets it."""

    @abstractmethod
    def start(self) -> Answer:
        """The answer before the player has touched anything."""

    @abstractmethod
    def solution(self) -> Answer: ...

    @abstractmethod
    def wrong_answers(self) -> list[Answer]:
        """Answers that must lose, for test-play."""

    @abstractmethod
    def worked(self) -> Note:
        """The worked solution."""

    def is_right(self, answer: Answer) -> bool:
        """The verdict alone, for when finding the reason would be wasted."""
        return self.mark(answer).verdict == "right"

    def recalled(self, record: Record) -> Mark:
        """The mark of an answer in the journal, when a play is resumed."""
        return self.mark(record["typed"])

    def is_draft(self, answer: Answer) -> bool:
        """Whether this is work that is worth keeping unmarked, and can be put back on screen."""
        return False

    def value(self) -> Any:
        """The answer as the `solve` command prints it."""
        return self.solution()

    def derived_hints(self) -> list[Note]:
        """Hints worked out from the calculation, each giving more away than the last."""
        return []

    def accept(self, answer: Answer) -> None:  # noqa: B027  An optional hook.
        """Called with a right answer, in case later tasks depend on it."""

    @property
    def is_quick(self) -> bool:
        """Whether marking fits in a frame. If not, the app does it in the background."""
        return True

    @property
    def has_par(self) -> bool:
        return False

    @property
    def subjects(self) -> list[str]:
        """The expressions that the task is about."""
        return []

    @property
    def secret(self) -> list[Cell]:
        """The cells that would give this task's answer away."""
        return []

    @property
    def texts(self) -> list[str]:
        """All the text that may show values while this task is on screen."""
        return [*self._opening_texts, self.task.after, *self.task.hints]

    @property
    def _opening_texts(self) -> list[str]:
        return [self.level.intro, self.task.prompt] if self.position == 0 else [self.task.prompt]

    @property
    def style(self) -> Style:
        return Style(self.notation)

    @cached_property
    def views(self) -> Sequence[BaseView]:
        for views in (self.task.views, self.level.views):
            if views is not None:
                return self.completed(views)
        if needs_results_shown(self.task):
            return self.completed(fitting_views(self.calculation, self.subjects))
        return create_input_views(self.calculation, self._find_inputs() or list(self.level.given))

    def _find_inputs(self) -> list[str]:
        """The names that the task starts from. Earlier answers and values in its text are known."""
        calculation = self.calculation
        known = set(self._find_placeholder_nodes(self._opening_texts, calculation))
        for task in self.level.tasks[: self.position]:
            if isinstance(task, EnterTask) and task.cells is None:
                known.add(calculation[task.answer])
        hidden = {cell.node for cell in (*self.secret, *self.later_answers(calculation))}
        return find_inputs(calculation, self.subjects, known, hidden)

    def completed(self, views: Sequence[BaseView]) -> Sequence[BaseView]:
        """The views, with whatever else the task cannot be done without."""
        return views

    def hints(self) -> list[Note]:
        scene = self.scene(self.start())
        return [*(Note(scene.fill(hint)) for hint in self.task.hints), *self.derived_hints()]

    def entry(self, answer: Answer) -> Mapping[Cell, float]:
        """What an unfinished answer puts in place of the secret cells."""
        return {}

    def scene(self, answer: Answer, solved: bool = False) -> Scene:
        """What the player sees, with their answer so far drawn in."""
        visible = self._solved_veil.drawn({}) if solved else self._veil.drawn(self.entry(answer))
        return Scene(self.calculation, self.views, visible, self.style)

    def place(self, key: str = "") -> str:
        return f"tasks[{self.position}]" + (f".{key}" if key else "")

    def node(self, key: str, text: str) -> Node:
        """The result of one of the task's expressions. A fault is placed at `key`."""
        with at(self.place(key)):
            return self.calculation.evaluate_exactly(text)

    def cells_of(self, key: str, texts: Iterable[str]) -> list[Cell]:
        nodes = [self.node(key, text) for text in texts]
        if sum(node.value.size for node in nodes) > MOST_CELLS_HIDDEN:
            cause = f"This is over the limit of {MOST_CELLS_HIDDEN:,} hidden cells."
            raise LevelError(cause, self.place(key))
        return [cell_at(node, i) for node in nodes for i in range(node.value.size)]

    def on_screen(self, calculation: Calculation) -> list[Node]:
        """Every node that the views and the text may show."""
        where = "views" if self.task.views is None else self.place("views")
        nodes = []
        written: Sequence[BaseView] = self.task.views or self.level.views or []
        for view in self.views:
            with at(f"{where}[{written.index(view)}]" if view in written else self.place()):
                nodes += nodes_of(view, calculation)
        return nodes + self._find_placeholder_nodes(self.texts, calculation)

    def _find_placeholder_nodes(self, texts: Iterable[str], calculation: Calculation) -> list[Node]:
        nodes: list[Node] = []
        for text in texts:
            with at("intro" if text is self.level.intro else self.place()):
                nodes += map(calculation.evaluate_exactly, blanks_in(text, calculation.plan.names))
        return nodes

    def later_answers(self, calculation: Calculation) -> list[Cell]:
        """The cells that the tasks still to come will ask for."""
        cells = []
        for position, task in enumerate(self.level.tasks):
            if position > self.position and isinstance(task, EnterTask):
                with at(f"tasks[{position}]"):
                    answer = calculation[task.answer]
                    cells += [cell_at(answer, i) for i in listed_cells(answer, task.cells)]
        return cells

    @cached_property
    def _veil(self) -> Veil:
        secret = [*self.later_answers(self.calculation), *self.secret]
        return Veil(self.on_screen(self.calculation), secret)

    @cached_property
    def _solved_veil(self) -> Veil:
        return Veil(self.on_screen(self.calculation), self.later_answers(self.calculation))
