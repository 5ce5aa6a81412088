"""A calculator in the level language. It knows only what the player types into it."""

import re

from core.errors import InputError
from core.level.expressions import Evaluator
from core.level.format import AngleUnit
from core.notation import Notation
from core.ops.node import Node, leaf, shape_text

DECIMALS = 6
MOST_CELLS_SHOWN = 64
_ASSIGNMENT = re.compile(r"\s*([^\W\d]\w*)\s*=(?!=)(.+)", re.DOTALL)


class Scratchpad:
    """`x = 2 * 3` keeps a result as x, and `ans` is always the last one."""

    def __init__(self, notation: Notation, angle_unit: AngleUnit = "radians") -> None:
        self._notation, self._angle_unit = notation, angle_unit
        self._names: dict[str, Node] = {}

    def work_out(self, line: str, keep: bool = True) -> str:
        """The result as text. Raises an InputError that says why, if there is none."""
        assignment = _ASSIGNMENT.fullmatch(line)
        name, text = assignment.groups() if assignment else ("ans", line.strip().rstrip("="))
        evaluator = Evaluator(self._names, self._angle_unit)
        node = evaluator.evaluate(self._in_level_language(text))
        if node.value.size > MOST_CELLS_SHOWN:
            raise InputError(f"That makes {shape_text(node.shape)}, which is too large to show.")
        evaluator.verify(node)
        value = node.value
        if keep:
            self._names |= {key: leaf(value, key) for key in (name, "ans")}
        if value.ndim == 0 and 0 < abs(value) < 1e-4:
            return f"{float(value):.4e}".replace(".", self._notation.decimal)
        return self._notation.show_array(value, DECIMALS)

    def _in_level_language(self, text: str) -> str:
        if self._notation.decimal == ",":
            text = re.sub(r"(?<=\d),(?=\d)", ".", text).replace(";", ",")
        text = re.sub(r"(?<=[\d)]) ?x ?(?=[\d(])", "*", text)
        return re.sub(r"(\d*\.?\d+) ?%(?! ?[\w(])", r"(\1 / 100)", text)
