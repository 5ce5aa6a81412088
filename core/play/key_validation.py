"""Checks that every value behind a task's verdict, or shown in its text, is the true one."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from core.errors import InputError
from core.level.calculation import Calculation
from core.level.cells import listed_cells
from core.level.faults import LevelError
from core.level.merging import Merged
from core.level.task_format import ChooseTask, EnterTask, RankTask, SteerTask
from core.level.text import Text, text_in
from core.level.text_functions import is_slow
from core.marking.key import Unfair
from core.ops.exact.state import Accuracy
from core.play.enter import EnterRule
from core.play.rule import Rule
from core.play.scene import blanks_in

MIN_SIGNIFICANT_MAGNITUDE = 1e-290

_CAUSES = {
    Accuracy.OVERFLOW: "is over the limit of 1.8 × 10³⁰⁸. Use smaller numbers, or logarithms.",
    Accuracy.UNDERFLOW: "is too near 0 to be stored, but is not 0. Use logarithms.",
    Accuracy.UNDETERMINED: "cannot be determined within the limits of exact arithmetic. "
    "Use less extreme numbers, or a smaller calculation.",
}


def require_true_value(
    calculation: Calculation, expression: str, allow_underflow: bool = True
) -> None:
    """Raise Unfair unless float64 holds the true value of `expression`."""
    accuracy = calculation.get_accuracy(expression)
    if accuracy in _CAUSES and not (allow_underflow and accuracy is Accuracy.UNDERFLOW):
        raise Unfair(f"The value of “{expression}” {_CAUSES[accuracy]}")


def require_true_keys(rule: Rule[Any]) -> None:
    """Raise Unfair if these givens leave `rule` without a true key, or a LevelError if any do."""
    calculation = rule.calculation
    for json_key, expression, allow_underflow in _get_graded_expressions(rule):
        rule.node(json_key, expression)
        require_true_value(calculation, expression, allow_underflow)
    if isinstance(rule, EnterRule):
        _require_numeric_answer(rule)
    if not is_slow(rule.level):  # Its text would start model runs that dealing does not need.
        for expression in _get_shown_expressions(rule):
            require_true_value(calculation, expression)
            if np.isnan(calculation[expression].value).any():
                raise Unfair(f"The text shows “{expression}”, which is undefined. Look for ÷ 0.")


def has_all_zero_answer(calculation: Calculation) -> bool:
    """Whether some `enter` task asks for several cells, and every one of them is 0."""
    for task in calculation.level.tasks:
        if isinstance(task, EnterTask):
            answer = calculation[task.answer]
            cells = answer.value.ravel()[list(listed_cells(answer, task.cells))]
            if cells.size > 1 and not cells.any():
                return True
    return False


def _get_graded_expressions(rule: Rule[Any]) -> Iterator[tuple[str, str, bool]]:
    """Each expression's JSON key, its text, and whether rounding it to 0 is harmless."""
    match task := rule.task:
        case EnterTask():
            yield "answer", task.answer, not task.significant
        case RankTask():
            yield "by", task.by, True
        case ChooseTask():
            for index, option in enumerate(task.options):
                yield f"options[{index}].when", option.when, False
        case SteerTask():
            yield "goal", task.goal, False


def _get_shown_expressions(rule: Rule[Any]) -> Iterator[str]:
    for text in rule.texts:
        for expression in blanks_in(text, rule.calculation.plan.names):
            with suppress(InputError):  # Showing the text reports this, with its JSON path.
                rule.calculation[expression]
                yield expression


def _require_numeric_answer(rule: EnterRule) -> None:
    text = text_in(rule.calculation[rule.task.answer])
    if type(text) in (Text, Merged):  # A subclass for tokens holds their ids, which can be asked.
        raise LevelError(
            "This is a text, but an “enter” task takes only numbers. Use a “choose” task, or a "
            "“steer” task with a “typed” control.",
            rule.place("answer"),
        )
    magnitudes = np.abs(rule.key.truth)
    if rule.task.significant and np.any(magnitudes[magnitudes > 0] < MIN_SIGNIFICANT_MAGNITUDE):
        raise Unfair("The answer is under the limit of 10⁻²⁹⁰ for significant figures.")
