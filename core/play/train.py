"""The rules of a `train` task. An answer gives each control's value, by name.

The verdict is read from a real run with those settings. Finished runs are remembered, so the run
that the player watched is the one that is marked, and no settings are trained twice.
"""

from collections import deque
from collections.abc import Generator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property

from core.errors import InputError
from core.level.expressions import Evaluator
from core.level.faults import LevelError, at
from core.level.syntax import names_in
from core.level.train_format import TrainTask
from core.level.view_format import BaseView
from core.marking.reading import Unreadable, read_number
from core.model.lesson import Settings, usual_settings
from core.model.runs import Snapshot
from core.model.training import DivergedError
from core.ops.logic import holds
from core.ops.node import Node
from core.play.goal import GoalRule, missed, reached
from core.play.meters import Meter, compared, meters
from core.play.rule import Answer, Mark, Note
from core.play.scene import role_of
from core.play.training_readings import readings, settings_of
from core.play.training_runs import train_on_one_core
from core.play.training_words import POINT_LESSONS, setting_name, setting_text
from core.progress.records import Record

RUNS_REMEMBERED = 48


@dataclass(frozen=True)
class Ending:
    settings: Settings
    last: Snapshot
    blow_up: str = ""
    """Why it stopped early, if it did."""


_endings: deque[Ending] = deque(maxlen=RUNS_REMEMBERED)


class TrainRule(GoalRule[TrainTask]):
    @property
    def is_quick(self) -> bool:
        return False

    @cached_property
    def views(self) -> Sequence[BaseView]:
        return []

    @cached_property
    def notches(self) -> dict[str, list[float]]:
        return self.task.notches

    def settings(self, answer: Answer) -> Settings:
        return usual_settings(self.task.lesson, **self.task.settings | answer)

    def remembered(self, answer: Answer) -> Ending | None:
        settings = self.settings(answer)
        return next((ending for ending in list(_endings) if ending.settings == settings), None)

    def training(self, answer: Answer) -> Generator[Snapshot, None, Ending]:
        """The run for an answer, a step at a time."""
        settings, blow_up = self.settings(answer), ""
        try:
            for now in train_on_one_core(settings):
                yield now
        except DivergedError as error:
            blow_up = str(error)
        _endings.append(ending := Ending(settings, now, blow_up))
        return ending

    def require_fair(self) -> None:
        """All that can be told without training, which is left to `check`."""
        lesson = self.task.lesson
        if unknown := {*self.task.settings, *self.notches} - {*settings_of(lesson)}:
            raise LevelError(f"The {lesson} lesson has no “{min(unknown)}”.", self.place())
        with at(self.place("settings")):
            start = self.start()
        for key, answer in (("settings", start), ("solution", self.solution())):
            if fault := self.fault_in(answer):
                raise LevelError(fault, self.place(key))
        for name, values in self.notches.items():
            with at(self.place(f"controls.{name}")):
                tried = [self.settings({name: value}) for value in values]
                if lesson not in POINT_LESSONS and not all(each.size for each in tried):
                    raise InputError("A transformer's size must be 1 or more.")
        for key in self.aims:
            self.meters(start, key)

    def mark(self, answer: Answer) -> Mark:
        if fault := self.fault_in(answer):
            return Mark("unreadable", Note(fault))
        ending = self._trained(answer)
        if ending.blow_up:
            return Mark("wrong", Note(ending.blow_up), answer, free=True)
        if not holds(self._condition("goal", answer, ending.last)):
            return missed(answer, self.meters(answer, "goal", ending.last))
        return reached(answer, self.has_par and holds(self._condition("par", answer, ending.last)))

    def recalled(self, record: Record) -> Mark:
        """The journal has the verdict of the real run, so resuming trains nothing."""
        if fault := self.fault_in(record["typed"]):
            raise ValueError(fault)
        verdict, par = record["verdict"], bool(record.get("par"))
        return Mark(verdict, Note(""), record["typed"], par=par, free=True)

    def meters(self, answer: Answer, key: str, now: Snapshot | None = None) -> list[Meter]:
        """How near a run is to the `goal`, or to `par`."""
        condition = self._condition(key, answer, now)
        visible = {node: node for node in compared([condition])}
        return meters(condition, self._landmarks[key], visible, self.notation, _is_share)

    def read(self, text: str) -> Answer:
        """A JSON object of the controls; or for one control, just its value."""
        if len(self.notches) > 1 or text.lstrip().startswith("{"):
            return self.read_object(text)
        try:
            return dict.fromkeys(self.notches, read_number(text, self.notation).value)
        except Unreadable:
            return None

    def start(self) -> Answer:
        settings = asdict(self.settings({}))
        return {name: float(settings[name]) for name in self.notches}

    def solution(self) -> Answer:
        return dict(self.task.solution)

    def wrong_answers(self) -> list[Answer]:
        return []

    def derived_hints(self) -> list[Note]:
        first, *others = self.moves_to_solve() or [""]
        return [Note(f"One way to win has {first}.")] if others else []

    def moves_to_solve(self) -> list[str]:
        lesson, start = self.task.lesson, self.start()
        return [
            f"{setting_name(lesson, name)} at **{setting_text(name, value, self.notation)}**"
            for name, value in self.solution().items()
            if value != start[name]
        ]

    def _trained(self, answer: Answer) -> Ending:
        while not (ending := self.remembered(answer)):
            deque(self.training(answer), maxlen=0)
        return ending

    def fault_in(self, answer: Answer) -> str:
        if not isinstance(answer, dict) or answer.keys() != self.notches.keys():
            return f"Give a value for just these controls: {', '.join(self.notches)}."
        for name, values in self.notches.items():
            if answer[name] not in values:
                listed = [f"{value:g}" for value in values]
                if len(listed) > 7:
                    listed[6:-1] = ["…"]
                return f"“{name}” must be one of its control's values: {', '.join(listed)}."
        return ""

    def _condition(self, key: str, answer: Answer, now: Snapshot | None) -> Node:
        """A condition may use the level's own names too, but a run's readings come first."""
        text, plan = getattr(self.task, key), self.calculation.plan
        with at(self.place(key)):
            own = {name: self.calculation[name] for name in plan.needs(text)}
            names = own | readings(self.settings(answer), now, names_in(text))
            evaluator = Evaluator(names, self.level.angle_unit, self.level.is_exact)
            evaluator.verify(condition := evaluator.evaluate(text))
            return condition

    @cached_property
    def _landmarks(self) -> dict[str, list[Node]]:
        """Nothing is measured yet, so each meter takes its scale from its own limit."""
        return {key: [self._condition(key, self.solution(), None)] for key in self.aims}


def _is_share(node: Node) -> bool:
    return role_of(node if node.name or not node.inputs else node.inputs[0]) == "share"
