"""Deals a variant: draws the givens, again and again if need be, until every task is fair."""

from collections import Counter
from collections.abc import Iterator
from itertools import filterfalse, islice
from pkgutil import resolve_name
from typing import Any

from core.level.calculation import Calculation, Plan
from core.level.faults import LevelError, at
from core.level.task_format import BaseTask
from core.level.variants import draw_givens
from core.marking.key import Unfair
from core.notation import ENGLISH, Notation
from core.ops.effort import Effort, exert, limited
from core.ops.logic import holds
from core.play.key_validation import has_all_zero_answer, require_true_keys, require_true_value
from core.play.rule import Deal, Rule

MOST_REDRAWS = 1000
MOST_STEPS = 100_000
ZERO_SAMPLE_SIZE, MIN_ZERO_FRACTION = 60, 0.1
MAX_ZERO_REDRAWS = 200
MAX_UNVERIFIED_REJECTIONS = 100
"""Until this redraw, float64 alone may reject a draw: a wrong rejection only costs a redraw."""

Refusal = tuple[str, str]
"""Why a draw is rejected, and the JSON path of the cause."""

RULES = {
    "enter": "core.play.enter:EnterRule",
    "choose": "core.play.choose:ChooseRule",
    "rank": "core.play.rank:RankRule",
    "steer": "core.play.steer:SteerRule",
    "moves": "core.play.moves:MovesRule",
    "wire": "core.play.wire:WireRule",
    "repair": "core.play.repair:RepairRule",
    "train": "core.play.train:TrainRule",
}


def rule_for(task: BaseTask, dealt: Deal) -> Rule[Any]:
    rule: Rule[Any] = resolve_name(RULES[task.kind])(task, dealt)
    return rule


def dealing_effort() -> Effort:
    refusal = (
        f"Finding fair numbers is over the limit of {MOST_STEPS:,} steps of work. "
        "Loosen “require”, or make the calculation smaller."
    )
    return Effort(MOST_STEPS, refusal)


def deal(plan: Plan, variant: int = 0, notation: Notation = ENGLISH, checked: bool = False) -> Deal:
    """A level with fixed numbers that has passed `check` needs no second proof."""
    if checked and not plan.level.is_random:
        return Deal(Calculation(plan, draw_givens(plan.level, variant, 0)), variant, notation)
    with at("require" if plan.level.require else "tasks"), limited(dealing_effort()):
        return _first_fair(plan, variant, notation)


def _first_fair(plan: Plan, variant: int, notation: Notation) -> Deal:
    refusals: Counter[Refusal] = Counter()
    calculations = _draw_calculations(plan, variant)
    for redraws, calculation in enumerate(calculations):
        trusts_float = plan.level.is_random and redraws < MAX_UNVERIFIED_REJECTIONS
        if refusal := _find_refusal(calculation, variant, trusts_float):
            refusals[refusal] += 1
            continue
        if has_all_zero_answer(calculation) and _are_zero_answers_common(plan):
            allowed = filterfalse(_find_unmet_requirement, islice(calculations, MAX_ZERO_REDRAWS))
            nonzero = filterfalse(has_all_zero_answer, allowed)
            # If there is no other, the level evidently intends the zeros.
            calculation = next((c for c in nonzero if not _find_refusal(c, variant)), calculation)
        return Deal(calculation, variant, notation)
    # The requirements come first, so a task's own complaint is the more telling.
    cause, place = max(refusals, key=lambda r: (not r[1].startswith("require"), refusals[r]))
    if plan.level.is_random:
        cause = f"No fair numbers were found within the limit of 1,000 redraws. {cause}"
    raise LevelError(cause, place)


def _draw_calculations(plan: Plan, variant: int) -> Iterator[Calculation]:
    for redraws in range(MOST_REDRAWS + 1 if plan.level.is_random else 1):
        yield Calculation(plan, draw_givens(plan.level, variant, redraws))


def _are_zero_answers_common(plan: Plan) -> bool:
    """Whether guessing all zeros would pay, judged on draws that are the same for every variant."""
    draws = islice(_draw_calculations(plan, -1), ZERO_SAMPLE_SIZE)
    are_zero = [has_all_zero_answer(c) for c in filterfalse(_find_unmet_requirement, draws)]
    return sum(are_zero) >= MIN_ZERO_FRACTION * len(are_zero)


def _find_refusal(
    calculation: Calculation, variant: int, trusts_float: bool = False
) -> Refusal | None:
    refusal = _find_unmet_requirement(calculation) if trusts_float else None
    refusal = refusal or _find_unmet_requirement(calculation, verify=True)
    refusal = refusal or _find_unfair_task(Deal(calculation, variant))
    exert()  # The search for slips passes over errors, so the limit may have gone unnoticed.
    return refusal


def _find_unmet_requirement(calculation: Calculation, verify: bool = False) -> Refusal | None:
    for position, condition in enumerate(calculation.level.require):
        with at(place := f"require[{position}]"):
            try:
                if verify:
                    require_true_value(calculation, condition, allow_underflow=False)
            except Unfair as unfair:
                return str(unfair), place
            if not holds(calculation[condition]):
                return f"The condition “{condition}” does not hold.", place
    return None


def _find_unfair_task(dealt: Deal) -> Refusal | None:
    for task in dealt.calculation.level.tasks:
        rule = rule_for(task, dealt)
        with at(rule.place()):
            try:
                require_true_keys(rule)
                rule.require_fair()
            except Unfair as unfair:
                return str(unfair), rule.place()
    return None
