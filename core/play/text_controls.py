"""The controls of a `steer` task that set a text: picked, typed, or built up from merges."""

from dataclasses import dataclass

from core.errors import InputError
from core.level.calculation import Calculation
from core.level.merging import Merged, merged, move_for
from core.level.task_format import MergesControl, PickControl, TypedControl
from core.level.text import as_text, letters, spelled


@dataclass(frozen=True)
class TextHandle:
    name: str
    control: PickControl | TypedControl | MergesControl
    calculation: Calculation

    @property
    def caption(self) -> str:
        return self.calculation[self.name].name

    @property
    def start(self) -> str:
        return spelled(self.calculation.givens[self.name])

    def solution(self, expression: str) -> str:
        if isinstance(self.control, PickControl) and expression in self.control.options:
            return expression
        return as_text(self.calculation[expression]).unmasked_text

    def fault_in(self, text: object) -> str:
        """Why the control could not have been set like this, if it could not."""
        if not isinstance(text, str):
            return f"{self.name} must be a text."
        match self.control:
            case PickControl(options=options) if text not in options:
                return f"{self.name} must be one of these: {', '.join(options)}."
            case TypedControl(typed=most) if len(text) > most:
                return f"That is {len(text):,} characters. Shorten it to {most} or fewer."
            case TypedControl() if not text.strip():
                return "Type a word or two."
            case MergesControl(merges=most) if len(text.split()) > most:
                return f"There are only {most} merges to spend."
            case MergesControl():
                try:
                    self._merged(text)
                except InputError as error:
                    return str(error)
        return ""

    def moves(self, text: str) -> list[str]:
        """The merges that can follow these. None once they are all spent."""
        assert isinstance(self.control, MergesControl)
        is_spent = len(text.split()) >= self.control.merges
        return [] if is_spent else list(map(move_for, self._merged(text).pairs))

    def _merged(self, merges: str) -> Merged:
        assert isinstance(self.control, MergesControl)
        return merged(self.calculation[self.control.of], letters(merges))
