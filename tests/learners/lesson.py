"""A class of simulated pupils types answers to a level's `enter` tasks, and the marker is scored.

The game gives them its drawn givens and its screen, and nothing else.
"""

import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from core.level.calculation import Plan
from core.level.catalog import load_catalog
from core.level.loading import load_level
from core.ops.library import all_slips
from core.play.dealing import deal, rule_for
from tests.learners.methods import METHODS
from tests.learners.paper import Paper, school_round
from tests.learners.pupil import Pupil, Sheet

LEVELS_WITH_SUMS = [entry for entry in load_catalog().entries if "enter" in entry.task_types]
TEACHER_LEVELS = sorted((Path(__file__).parents[1] / "data" / "teacher_levels").glob("*.json"))
MIXED_PUPIL_COUNT = 4
WITNESS_TRIALS = 600

# The slips that pupils make wherever a level uses the operation, whatever its `catches` lists.
SLIPS_BY_OPERATION = {
    "dot": ["sums-multiplied", "signs-dropped", "minus-times-minus", "term-left-out"],
    "length": ["no-square-root", "entries-unsquared"],
    "cosine": ["score-for-cosine", "one-length", "lengths-added"],
    "variance": ["variance-n-minus-1"],
    "softmax": ["scores-over-sum", "powers-over-score-sum", "softmax-twice", "times-temperature"],
    "attention_scores": ["no-scaling", "divided-by-dk"],
    "layer_norm": ["divided-by-variance", "mean-not-subtracted"],
    "feed_forward": ["relu-skipped", "relu-as-absolute"],
    "top_k": ["not-rescaled"],
    "top_p": ["not-rescaled", "crossing-token-dropped"],
    "surprise": ["loss-one-minus-p", "loss-without-minus", "log-base-10"],
    "descend": ["step-uphill"],
}


@dataclass
class Tally:
    """How many answers got each verdict, and a line about each that the marker got wrong."""

    honest: Counter = field(default_factory=Counter)
    slipped: Counter = field(default_factory=Counter)
    caught_count: int = 0
    """Slipped answers whose slip is in the task's `catches`, and so should be named."""
    indistinguishable_count: int = 0
    """Slipped answers marked right that an honest pupil also gives, digit for digit."""
    used_methods: set = field(default_factory=set)
    rejected: list[str] = field(default_factory=list)
    accepted: list[str] = field(default_factory=list)
    unnamed: list[str] = field(default_factory=list)


def play(path, variants, tally):
    sheet, plan = Sheet(json.loads(path.read_bytes())), Plan(load_level(path))
    sums = [task.answer for task in plan.level.tasks if task.type == "enter"]
    used = [name for text in sums for name in plan.needs(text) if name in plan.level.given]
    marks = defaultdict(dict)  # The same answer to the same numbers is marked only once.
    for variant in variants:
        dealt, own_answers = deal(plan, variant), {}
        numbers = tuple(dealt.calculation.givens[name].tobytes() for name in used)
        for task, checked in zip(sheet.level["tasks"], plan.level.tasks, strict=True):
            if task["type"] == "enter":
                desk = Desk(sheet, task, rule_for(checked, dealt), marks[numbers, checked.id])
                desk.make_slips(tally)
                desk.answer_honestly(own_answers, tally)


def slipped_answers(path, rule):
    """What pupils type when they make each slip that a task catches."""
    sheet = Sheet(json.loads(path.read_bytes()))
    desk = Desk(sheet, sheet.level["tasks"][rule.position], rule, {})
    return [desk.slipped(slip) for slip in rule.task.catches]


def is_slip_named(slip, mark):
    """If valid working gives the answer too, the slip's advice is shown but no slip is recorded."""
    if mark.verdict == "close" and slip in all_slips():
        return all_slips()[slip].help in mark.note.text
    return slip in mark.slips


class Desk:
    """One task of one variant."""

    def __init__(self, sheet, task, rule, marks):
        self.sheet, self.task, self.rule, self.variant = sheet, task, rule, rule.deal.variant
        self.givens = rule.calculation.givens
        self.significant = "significant" in task
        self.decimals = task.get("significant", task.get("decimals", 2))
        default = self.decimals + 1 if self.significant else max(self.decimals, 2)
        self.working = task.get("working", default)
        self._marks = marks
        calculator = self._create_pupil()
        self._typed(calculator)
        self._operations = sorted({operation for operation, _ in calculator.paper.used_methods})

    def answer_honestly(self, own_answers, tally):
        """One right answer is then accepted, and added to `own_answers` to carry on from."""
        pupils, carrier = self._honest_pupils(own_answers), None
        for style, pupil in pupils.items():
            typed = self._typed(pupil)
            if "nan" in typed:  # Raw sums gave a negative variance, so this pupil has no answer.
                continue
            mark = self._mark(typed)
            tally.honest[mark.verdict] += 1
            tally.used_methods |= pupil.paper.used_methods
            asks_for_places = (
                mark.verdict == "close" and mark.free and "Keep more" in mark.note.text
            )
            if mark.verdict != "right" and not asks_for_places:
                tally.rejected.append(self._line(style, typed, mark))
            if mark.verdict == "right" and style in ("a calculator", "carrying on"):
                carrier = pupil
        self.rule.accept(self._typed(carrier))
        result = carrier.result(self.task, self.decimals)
        boxes = self.sheet.asked(self.task, result)
        own_answers[self.task["answer"]] = np.where(boxes, result, np.nan)

    def make_slips(self, tally):
        screen, catches = self._on_screen(), self.task.get("catches", [])
        slips = [slip for name in self._operations for slip in SLIPS_BY_OPERATION.get(name, [])]
        for slip in dict.fromkeys([*catches, *slips, "step-skipped", "operands-swapped"]):
            for habit in ((self.working, 0), (None, 0), (None, 2), (self.working, 0, screen)):
                typed = self.slipped(slip, *habit)
                has_effect = typed != self.slipped(None, *habit)
                if slip in catches or (has_effect and not re.search("nan|inf", str(typed))):
                    self._score_slip(slip, typed, habit[1], tally)

    def _score_slip(self, slip, typed, extra_places, tally):
        mark, is_caught = self._mark(typed), slip in self.task.get("catches", [])
        tally.slipped[mark.verdict] += 1
        tally.caught_count += is_caught
        if is_caught and not is_slip_named(slip, mark):
            tally.unnamed.append(self._line(slip, typed, mark))
        if mark.verdict != "right":
            return
        if not is_caught and self._has_honest_witness(typed, extra_places):
            tally.indistinguishable_count += 1
        else:
            tally.accepted.append(self._line(slip, typed, mark))

    def _has_honest_witness(self, typed, extra_places):
        """Whether some pupil who makes no slip types exactly the same."""
        pupils = (
            self._create_pupil(
                self.working,
                methods=str(seed) if seed % 3 else None,
                rounding_seed=seed if seed % 4 else None,
            )
            for seed in range(WITNESS_TRIALS)
        )
        return any(self._typed(pupil, extra_places) == typed for pupil in pupils)

    def slipped(self, slip, kept=None, extra_places=0, copied=()):
        pupil = self._create_pupil(kept, copied, slip=slip, way=self.variant % 6)
        return self._typed(pupil, extra_places)

    def _create_pupil(self, places=None, copied=(), named=None, **habits):
        paper = Paper(places, significant=self.significant, **habits)
        return Pupil(self.sheet, self.givens, paper, copied, named)

    def _honest_pupils(self, own_answers):
        pupil = self._create_pupil
        pupils = {
            "rounding each step": pupil(self.working),
            "rounding named results": pupil(None, named=self.working),
            "keeping one more place": pupil(self.working + 1),
            "a calculator": pupil(None),
            "carrying on": pupil(self.working, own_answers),
            "reading the screen": pupil(self.working, self._on_screen()),
            "taking off the largest score": pupil(self.working, shift="largest"),
            "taking off the smallest score": pupil(self.working, shift="smallest"),
        }
        for operation in self._operations:
            for name in METHODS[operation]:
                pupils[f"{operation}: {name}"] = pupil(self.working, methods={operation: name})
        for index in range(MIXED_PUPIL_COUNT):
            seed = f"{self.variant}/{index}"
            rounding_seed = seed if index == 0 else None
            pupils[f"mixed methods {seed}"] = pupil(
                self.working, methods=seed, rounding_seed=rounding_seed
            )
        return pupils

    def _on_screen(self):
        scene = self.rule.scene(self.rule.start())
        shown = {name: scene.shown(name) for view in self.rule.views for name in view.of}
        return {
            name: school_round(one.node.value, one.decimals + 2 * one.percent)
            for name, one in shown.items()
            if not np.isnan(one.node.value).any()
        }

    def _typed(self, pupil, extra_places=0):
        places = self.decimals + extra_places
        result = pupil.result(self.task, places)
        spec = f".{places - 1}e" if self.significant else f".{places}f"
        texts = tuple(
            format(value + 0, spec) for value in result[self.sheet.asked(self.task, result)]
        )
        return texts if len(texts) == len(self.rule.start()) else ", ".join(texts)

    def _mark(self, typed):
        if typed not in self._marks:
            self._marks[typed] = self.rule.mark(typed)
        return self._marks[typed]

    def _line(self, how, typed, mark):
        where = f"{self.sheet.level['id']} {self.task['id']}, variant {self.variant}"
        return f"{where}, {how}: {typed} is {mark.verdict} {list(mark.slips)}"
