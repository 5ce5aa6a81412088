"""What `steer` and `train` tasks share: the player sets controls until a goal holds."""

import json
from abc import abstractmethod

from core.level.task_format import SteerTask
from core.level.train_format import TrainTask
from core.play.meters import Meter
from core.play.rule import Answer, Mark, Note, Rule


class GoalRule[Task: SteerTask | TrainTask](Rule[Task]):
    """An answer gives each control's value, by name. Missing the goal never costs a try."""

    @abstractmethod
    def fault_in(self, answer: Answer) -> str:
        """Why the controls could not have been set like this, if they could not."""

    @abstractmethod
    def moves_to_solve(self) -> list[str]:
        """Each change that the solution makes, in words."""

    def is_draft(self, answer: Answer) -> bool:
        return not self.fault_in(answer)

    @property
    def has_par(self) -> bool:
        return self.task.par is not None

    @property
    def aims(self) -> tuple[str, ...]:
        """The task's keys that hold a condition."""
        return ("goal", "par") if self.has_par else ("goal",)

    def worked(self) -> Note:
        return Note(f"One way to do it: {'; '.join(self.moves_to_solve())}.")

    def read_object(self, text: str) -> Answer:
        """The start, with the controls that a JSON object names. None if it is no such object."""
        try:
            typed = json.loads(text)
        except ValueError, RecursionError:
            return None
        return self.start() | typed if isinstance(typed, dict) else None


def reached(answer: Answer, par: bool) -> Mark:
    note = Note("Goal reached. On par, too!" if par else "Goal reached.")
    return Mark("right", note, answer, par=par)


def missed(answer: Answer, meters: list[Meter]) -> Mark:
    unmet = next(meter for meter in meters if not meter.met)
    return Mark("wrong", Note(f"Not yet. Still to do: {unmet.text}."), answer, free=True)
