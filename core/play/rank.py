"""The rules of a `rank` task. An answer lists the items' positions, in the order chosen."""

import re
from functools import cached_property
from itertools import pairwise

import numpy as np

from core.level.faults import LevelError
from core.level.task_format import RankTask
from core.level.variants import shuffled
from core.marking.key import Unfair
from core.marking.precision import rounded
from core.ops.node import Cell, Node
from core.play.rule import Answer, Mark, Note, Rule

MOST_ITEMS = 8


class RankRule(Rule[RankTask]):
    @cached_property
    def by(self) -> Node:
        node = self.node("by", self.task.by)
        if node.ndim != 1 or not 2 <= node.shape[0] <= MOST_ITEMS:
            raise LevelError(f"This must be a list of 2 to {MOST_ITEMS} values.", self.place("by"))
        return node

    @cached_property
    def items(self) -> list[str]:
        items = self.task.items or list(self.by.axes[0] or ())
        if len(set(items)) != self.by.shape[0] or len(items) != self.by.shape[0]:
            cause = f"Each of the {self.by.shape[0]} values needs a name of its own, in “items”."
            raise LevelError(cause, self.place("items"))
        return items

    @property
    def subjects(self) -> list[str]:
        return [self.task.by]

    @property
    def secret(self) -> list[Cell]:
        return self.cells_of("hide", [self.task.by] if self.task.hide is None else self.task.hide)

    def value_texts(self) -> list[str]:
        return [self.notation.show(value, self.task.decimals, trim=True) for value in self.by.value]

    def require_fair(self) -> None:
        if np.isnan(self.by.value).any():
            raise Unfair("A value to rank by is not a number.")
        if len(set(self._keys)) < min(2, len(self.items)):
            raise Unfair("All the values look alike, so any order would be right.")

    def mark(self, answer: Answer) -> Mark:
        if sorted(answer) != list(range(len(self.items))):
            return Mark("unreadable", Note(f"Put all of these in order: {', '.join(self.items)}."))
        read_as = [self.items[item] for item in answer]
        for first, second in pairwise(answer):
            if self._keys[first] > self._keys[second]:
                pair = f"**{self.items[first]}** and **{self.items[second]}**"
                return Mark(
                    "wrong", Note(f"Not yet. Compare {pair}."), read_as, off=(first, second)
                )
        return Mark("right", Note("Right."), read_as)

    def is_draft(self, answer: Answer) -> bool:
        is_index_list = isinstance(answer, list) and all(type(index) is int for index in answer)
        return is_index_list and sorted(answer) == list(range(len(self.items)))

    def read(self, text: str) -> Answer:
        """The items' names in order, with commas, semicolons or > between them."""
        names = [item.strip().casefold() for item in self.items]
        typed = [name.strip(" \t\"'[]").casefold() for name in re.split(r"[,;<>\n]", text)]
        return [names.index(name) if name in names else -1 for name in typed if name]

    def start(self) -> Answer:
        """A shuffle that is not already right."""
        order = shuffled(f"{self.level.id}\n{self.deal.variant}\n{self.task.id}", len(self.items))
        return order[::-1] if self.mark(order).verdict == "right" else order

    def solution(self) -> Answer:
        return sorted(range(len(self.items)), key=self._keys.__getitem__)

    def value(self) -> Answer:
        return [self.items[item] for item in self.solution()]

    def wrong_answers(self) -> list[Answer]:
        return [self.solution()[::-1]]

    def worked(self) -> Note:
        values = self.value_texts()
        listed = "; ".join(f"{self.items[item]} ({values[item]})" for item in self.solution())
        return Note(f"In order: {listed}.")

    def derived_hints(self) -> list[Note]:
        names = self.value()
        ends = [Note(f"**{names[0]}** can go first."), Note(f"**{names[-1]}** can go last.")]
        return ends[: len(names) - 2]

    @cached_property
    def _keys(self) -> list[float]:
        """Sorts into the right order, and is equal for values that display alike."""
        sign = -1 if self.task.order == "descending" else 1
        return [float(key) for key in sign * rounded(self.by.value, 10.0**self.task.decimals)]
