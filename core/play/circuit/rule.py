"""What wire and repair tasks share. An answer is a wiring, in the form of `Wiring.as_json`."""

import json
from abc import abstractmethod
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice, product

import numpy as np

from core.errors import InputError
from core.level.faults import LevelError, at
from core.level.view_format import BaseView
from core.level.wire_format import CircuitTask, TrayPart
from core.marking.key import Unfair
from core.ops.node import Node
from core.ops.trace import ancestors
from core.play.circuit import voice_parts
from core.play.circuit.bench import Bench, Innards, Run, agree
from core.play.circuit.drafting import Draft
from core.play.circuit.edge_cases import (
    VOICE_EDGE_ROLLS,
    generate_random_cases,
    generate_standard_cases,
)
from core.play.circuit.telling import Teller
from core.play.circuit.tray import Functions, PartKind, part_kind
from core.play.circuit.trial_selection import Specification, Trial, select_edge_trials
from core.play.circuit.trials import meets_requirements, other_numbers
from core.play.circuit.wiring import NOT_A_WIRING, OUTPUT, Wiring, wiring_from
from core.play.rule import Answer, Mark, Note, Rule

FURTHER_TRIALS = 8
MOST_CHARACTERS = 20_000


class CircuitRule[Task: CircuitTask](Rule[Task]):
    _has_edge_trials = False

    @property
    @abstractmethod
    def par(self) -> int:
        """The most that `cost` may be, for the third star."""

    @abstractmethod
    def cost(self, answer: Answer) -> int:
        """How many parts count against par."""

    @abstractmethod
    def praise(self, answer: Answer) -> str: ...

    @property
    def broken(self) -> Mapping[str, Innards]:
        """The parts that do not do their job, by id."""
        return {}

    @property
    def first_trial(self) -> int:
        """The inputs that are on the canvas to begin with."""
        return 0

    @property
    def has_par(self) -> bool:
        return True

    @cached_property
    def views(self) -> Sequence[BaseView]:
        return []  # The canvas takes their place.

    @cached_property
    def kinds(self) -> dict[str, PartKind]:
        kinds = {}
        for position, entry in enumerate(self.task.parts):
            with at(self.place(f"parts[{position}]")):
                kind = part_kind(entry, self.calculation.plan, self.extra, self._is_built(entry))
            kinds[kind.key] = kind
        return kinds

    @cached_property
    def extra(self) -> Functions:
        return voice_parts.voice_parts() if self.task.voice else {}

    @cached_property
    def draft(self) -> Draft:
        """A wiring that is right."""
        with at(self.place("solution" if self.task.solution else "target")):
            return self.drafted(self.task.solution or self.task.target)

    def drafted(self, text: str, changes: Mapping[str, str] | None = None) -> Draft:
        results = self.level.compute | dict(changes or {})
        return Draft(self._own_bench, self.kinds, text, self.task.inputs or (), results)

    @cached_property
    def inputs(self) -> list[str]:
        return list(dict.fromkeys([*(self.task.inputs or ()), *self.draft.inputs]))

    @cached_property
    def teller(self) -> Teller:
        labels = {name: self._own_bench.value(name).name for name in self.inputs}
        output = self.task.output or self._own_bench.value(self.task.target).name or "result"
        return Teller(self.kinds, labels | {OUTPUT: output}, self.notation, bool(self.task.voice))

    @cached_property
    def trials(self) -> list[Trial]:
        """The inputs on which a wiring must give what the target gives.

        These are like the level's own. Edge cases are appended once a wiring passes them all.
        """
        return [Trial(self._specification, bench) for bench in self._create_typical_benches()]

    def _create_typical_benches(self) -> list[Bench]:
        if self.task.voice:
            return [
                self._voice_bench(p, roll) for roll in voice_parts.ROLLS for p in self.task.voice
            ]
        further = list(islice(self._further_benches(), FURTHER_TRIALS))
        return further if further and self._is_asked_later else [self._own_bench, *further]

    def wanted(self, trial: int) -> Node:
        return self.trials[trial].expected

    def run(self, wiring: Wiring, trial: int) -> Run:
        return self.trials[trial].bench.run(wiring, self.inputs, self.kinds, self.broken)

    def results_named(self, wiring: Wiring, trial: int) -> dict[str, str]:
        """A part that gives one of the solution's named results is recognised by its numbers."""
        known = {name: self.trials[trial].bench.value(name) for name in self.draft.names.values()}
        values = self.run(wiring, trial).values
        return {
            id: name
            for id in wiring.parts
            for name, node in known.items()
            if agree(values.get(id), node)
        }

    def failing_trial(self, wiring: Wiring) -> int | None:
        """The first counter-example, if there is one."""

        def find_failure(trials: Iterable[int]) -> int | None:
            failing = (t for t in trials if not self.trials[t].accepts(self.run(wiring, t).result))
            return next(failing, None)

        trial_count = len(self.trials)
        failure = find_failure(dict.fromkeys([self.first_trial, *range(trial_count)]))
        if failure is not None:
            return failure
        self._add_edge_trials()
        return find_failure(range(trial_count, len(self.trials)))

    def speak(self, wiring: Wiring, seed: int) -> Generator[voice_parts.Speech]:
        """What the voice says when this wiring runs it, a token at a time."""

        def turn(names: dict[str, Node]) -> Node | None:
            bench = Bench(self.calculation, names, self.extra)
            return bench.run(wiring, self.inputs, self.kinds, self.broken).result

        return voice_parts.speak(turn, self.task.voice[seed % len(self.task.voice)], seed)

    def require_fair(self) -> None:
        with at(self.place("fixed")):
            if strays := set(self.task.fixed) - self.level.given.keys():
                raise InputError(self.calculation.plan.unknown(min(strays)))
        with at(self.place("target")):
            wanted = self._own_bench.evaluate_target(self.task.target)
        with at(self.place("inputs")):
            given = self._own_bench.run(self.draft.wiring, self.inputs, self.kinds, {})
        if wanted is None:
            raise Unfair("The target is not a number. Look for ÷ 0, or an overflow.")
        if not Trial(self._specification, self._own_bench).accepts(given.result):
            raise Unfair("The solution does not give what the target gives.")
        if not self.draft.wiring.parts:
            raise Unfair("The target is one of the inputs, so there is nothing to wire.")

    def require_proven(self) -> None:
        """The solution must pass every trial, and there must be more than one to pass."""
        if self._varied and not self.task.voice and len(self.trials) == 1:
            cause = "No other numbers were found to test a wiring on. Draw an input at random."
            raise LevelError(cause, self.place("inputs"))
        wiring = self.draft.wiring
        for trial in self.trials:
            run = trial.bench.run(wiring, self.inputs, self.kinds, {})
            if not trial.accepts(run.result):
                said = self.teller.counter_example(wiring, run, trial.expected)
                cause = f"On other numbers this fails. {said} List in “fixed” what must not vary."
                raise LevelError(cause, self.place("solution"))

    def mark(self, answer: Answer) -> Mark:
        try:
            wiring = self.checked(answer)
        except InputError as error:
            return Mark("unreadable", Note(str(error)))
        read_as = self.teller.expression(wiring)
        if (trial := self.failing_trial(wiring)) is None:
            par = self.cost(answer) <= self.par
            return Mark("right", Note(self.praise(answer)), read_as, par=par)
        text = self.teller.counter_example(wiring, self.run(wiring, trial), self.wanted(trial))
        opening = "" if trial == self.first_trial else "It works on some numbers, but not on all. "
        return Mark("wrong", Note(opening + text), read_as, free=True)

    def is_draft(self, answer: Answer) -> bool:
        try:
            self._buildable(answer).in_order()
        except InputError:
            return False
        return type(answer.get("spares", 0)) is int

    def checked(self, answer: Answer) -> Wiring:
        """The wiring in an answer, if it is whole. Parts that lead nowhere are let be."""
        if isinstance(answer, str):
            raise InputError(answer)
        if loose := self.teller.loose_end(wiring := self._buildable(answer)):
            raise InputError(loose)
        return wiring

    def _buildable(self, answer: Answer) -> Wiring:
        """The wiring in an answer, if it uses only this task's parts and inputs."""
        wiring = wiring_from(answer)
        for part in wiring.parts.values():
            if part.kind not in self.kinds or len(part.sources) != len(self.kinds[part.kind].ports):
                raise InputError(f"The tray has no such part as “{part.kind[:40]}”.")
        for _, source in wiring.ports():
            if source is not None and source not in wiring.parts and source not in self.inputs:
                raise InputError(f"“{source[:40]}” is not one of the inputs.")
        return wiring

    def read(self, text: str) -> Answer:
        """A wiring as JSON, or an expression of the inputs and parts. Else, why it is neither."""
        try:
            if text.lstrip().startswith("{") and len(text) <= MOST_CHARACTERS:
                return json.loads(text)
            return Draft(self._own_bench, self.kinds, text, strict=True).wiring.as_json()
        except InputError as error:
            return str(error)
        except ValueError, RecursionError:
            return NOT_A_WIRING

    def value(self) -> str:
        return self.teller.expression(self.draft.wiring)

    def _is_built(self, part: TrayPart) -> bool:
        """Whether this player has wired it. No task is reached without solving those before."""
        has_wired = any(task.kind == "wire" for task in self.level.tasks[: self.position])
        return (part.built and has_wired) or part.from_level in self.deal.levels_won

    @cached_property
    def _specification(self) -> Specification:
        return Specification(self.task.target, self.draft.wiring, self.inputs, self.kinds)

    def _add_edge_trials(self) -> None:
        if self._has_edge_trials:
            return
        if self.task.voice:
            cases = product(VOICE_EDGE_ROLLS, self.task.voice)
            self.trials += select_edge_trials(
                self.trials, (), (self._voice_bench(prompt, roll) for roll, prompt in cases)
            )
        elif self._varied:
            standard, candidates = (
                map(Bench, filter(meets_requirements, generate(self.calculation, self._varied)))
                for generate in (generate_standard_cases, generate_random_cases)
            )
            self.trials += select_edge_trials(self.trials, standard, candidates)
        self._has_edge_trials = True

    @cached_property
    def _own_bench(self) -> Bench:
        if self.task.voice:
            return self._voice_bench(self.task.voice[0], voice_parts.ROLLS[0])
        return Bench(self.calculation)

    def _voice_bench(self, prompt: str, roll: float) -> Bench:
        with at(self.place("voice")):
            names = voice_parts.voice_inputs(voice_parts.prompt_ids(prompt), roll)
        return Bench(self.calculation, names, self.extra)

    @cached_property
    def _givens(self) -> list[str]:
        """The givens behind the inputs."""
        needed = {name for text in self.inputs for name in self.calculation.plan.needs(text)}
        return [name for name in self.level.given if name in needed]

    @property
    def _varied(self) -> list[str]:
        numbers = (name for name in self._givens if self.level.given[name].text is None)
        return [name for name in numbers if name not in self.task.fixed]

    def _further_benches(self) -> Iterator[Bench]:
        for calculation in other_numbers(self.calculation, self._varied) if self._varied else ():
            bench = Bench(calculation)
            try:
                is_finite = np.isfinite(bench.value(self.task.target).value).all()
                if is_finite or bench.evaluate_target(self.task.target):
                    yield bench
            except InputError:
                continue  # The target itself has no use for these numbers.

    @property
    def _is_asked_later(self) -> bool:
        """Whether running on the level's own numbers could give away a later task's answer."""
        behind = ancestors({cell.node for cell in self.later_answers(self.calculation)})
        return any(self.calculation[name] in behind for name in self._givens)
