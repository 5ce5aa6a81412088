"""A learner's actual numbers and answers, marked again by the level as it is now."""

import json
from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core.classroom.shelf import Shelf
from core.errors import InputError
from core.level.calculation import Plan
from core.level.fingerprint import compute_fingerprint, matches_level
from core.level.format import Level
from core.level.text import spelled
from core.notation import Notation
from core.ops.library import all_slips
from core.ops.node import Array
from core.play.choose import ChooseRule
from core.play.circuit.rule import CircuitRule
from core.play.circuit.wiring import wiring_from
from core.play.dealing import deal, rule_for
from core.play.enter import EnterRule
from core.play.plain_json import plain_json
from core.play.rank import RankRule
from core.play.rule import Answer, Deal, Rule
from core.progress.records import Record

# What following a record can raise, if it is damaged or its level has changed under it.
_MISFITS = (InputError, LookupError, TypeError, ValueError, AttributeError)


@dataclass(frozen=True)
class Remarked:
    time: str
    task: str
    numbers: str
    typed: str
    verdict_then: str
    verdict_now: str = ""
    """Nothing, if it cannot be marked again."""
    expected: str = ""
    feedback: str = ""
    edited: bool = False
    """The calculation or tasks have been edited since this answer was given."""


def remark(
    records: list[Record], key: str, shelf: Shelf, notation: Notation
) -> Generator[None, None, list[Remarked]]:
    """Every answer to one level, oldest first. It can be stopped between answers."""
    answers = [r for r in records if r["kind"] == "answer" and r.get("level") == key]
    try:
        marker = _Marker(_load(key, shelf), notation)
    except InputError as error:
        return [replace(_as_recorded(record), feedback=str(error)) for record in answers]
    remarked = []
    for record in answers:
        remarked.append(marker.remark(record))
        yield
    return remarked


def slip_advice(key: str, slip: str, shelf: Shelf) -> str:
    """What a slip's id means: the sentence that a learner is given."""
    if slip in (built_in := all_slips()):
        return built_in[slip].help
    try:
        return next((own.help for own in _load(key, shelf).slips if own.id == slip), "")
    except InputError:
        return ""


class _Marker:
    def __init__(self, level: Level, notation: Notation) -> None:
        self._level, self._plan, self._notation = level, Plan(level), notation
        self._fingerprint = compute_fingerprint(level)
        # One deal lasts through a play, so that carrying on from one's own answers stays right.
        self._deals: dict[str, Deal] = {}

    def remark(self, record: Record) -> Remarked:
        recorded = replace(_as_recorded(record), edited=self._is_edited(record))
        try:
            return self._marked(record, recorded)
        except _MISFITS as error:
            cause = str(error) if isinstance(error, InputError) else "It no longer fits the level."
            return replace(recorded, feedback=f"This answer cannot be marked again. {cause}")

    def _is_edited(self, record: Record) -> bool:
        return not matches_level(record, self._level.hash, self._fingerprint)

    def _marked(self, record: Record, recorded: Remarked) -> Remarked:
        [task] = (task for task in self._level.tasks if task.id == record["task"])
        dealt = replace(self._deal(record), notation=Notation(*record["notation"]))
        rule = rule_for(task, dealt)
        mark = rule.recalled(record)
        remarked = replace(
            recorded,
            numbers=self._numbers(dealt, record),
            typed=_in_words(rule, record["typed"]),
            verdict_now=mark.verdict,
            expected=_in_words(rule, rule.solution()),
            feedback=str(mark.note),
        )
        if mark.verdict == "right":
            rule.accept(record["typed"])
        return remarked

    def _deal(self, record: Record) -> Deal:
        """The learner's own numbers, even where an edit would now draw others."""
        play = str([record.get(key) for key in ("run", "variant", "hash")])
        if play not in self._deals:
            dealt = deal(self._plan, record["variant"])
            givens = {name: dealt.calculation.givens.get(name) for name in record["givens"]}
            if plain_json(givens) != record["givens"] or self._is_edited(record):
                dealt = replace(dealt, calculation=dealt.calculation.changed(self._drawn(record)))
            self._deals[play] = dealt
        return self._deals[play]

    def _drawn(self, record: Record) -> dict[str, Array]:
        names = [name for name, given in self._level.given.items() if len(given.choices) != 1]
        if set(names) != record["givens"].keys():
            raise InputError("The level no longer draws the numbers that this learner saw.")
        return {name: np.array(record["givens"][name], float) for name in names}

    def _numbers(self, dealt: Deal, record: Record) -> str:
        """Those drawn for this learner or, if the level draws none, its small fixed ones."""
        givens = dealt.calculation.givens
        names = record["givens"] or [name for name in givens if givens[name].size <= 16]
        return "; ".join(f"{name} = {self._shown(name, givens[name])}" for name in names)

    def _shown(self, name: str, value: Array) -> str:
        is_text = self._level.given[name].text is not None
        return f"“{spelled(value)}”" if is_text else self._notation.show_array(value, 6)


def _load(key: str, shelf: Shelf) -> Level:
    if not (found := shelf.find(key)):
        raise InputError("This level is not here, so its answers cannot be marked again.")
    return found.load()


def _as_recorded(record: Record) -> Remarked:
    task, verdict = str(record.get("task", "")), str(record.get("verdict", ""))
    numbers, typed = _plainly(record.get("givens", "")), _plainly(record.get("typed", ""))
    return Remarked(record["time"], task, numbers, typed, verdict)


def _in_words(rule: Rule[Any], answer: Answer) -> str:
    if isinstance(rule, ChooseRule):
        return "; ".join(rule.option_texts()[position] for position in answer)
    if isinstance(rule, RankRule):
        return ", ".join(rule.items[position] for position in answer)
    if isinstance(rule, CircuitRule):
        return rule.teller.expression(wiring_from(answer))
    return _plainly(answer if isinstance(rule, EnterRule) else plain_json(answer))


def _plainly(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name} = {_plainly(entry)}" for name, entry in value.items())
    if isinstance(value, list) and all(isinstance(entry, str) for entry in value):
        return "; ".join(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
