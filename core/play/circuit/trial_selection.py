"""Compares a wiring with the target, on trials that are chosen so that no part can be bypassed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.errors import InputError
from core.ops.effort import Effort, limited
from core.ops.node import Array, Node
from core.play.circuit.bench import Bench, differences
from core.play.circuit.tray import PartKind
from core.play.circuit.wiring import Wiring

RELATIVE_TOLERANCE = 1e-11
MAX_SELECTION_STEPS = 50_000
"""The work after which the edge trials found so far must do."""


@dataclass(frozen=True)
class Specification:
    """What a task's wiring must compute, and one wiring that does."""

    target: str
    solution: Wiring
    inputs: Sequence[str]
    kinds: Mapping[str, PartKind]


@dataclass(frozen=True)
class Trial:
    specification: Specification
    bench: Bench
    allows_undefined: bool = False
    """The inputs are outside the level's ranges, so a wiring need not be defined on them."""

    @cached_property
    def expected(self) -> Node:
        self.bench.verify(target := self.bench.value(self.specification.target))
        return target

    def accepts(self, result: Node | None) -> bool:
        """To 11 digits in each cell; to about 6 for a model, or if the solution is no closer."""
        if result is None or result.shape != self.expected.shape:
            return False
        if self._matches_tightly(result):
            return True
        is_close = self._covers_all(result, ~differences(result, self.expected))
        if not is_close or not self.bench.is_exact:
            return is_close
        reference = self._run(self.specification.solution)
        return reference is not None and not self._matches_tightly(reference)

    def accepts_wiring(self, wiring: Wiring) -> bool:
        return self.accepts(self._run(wiring))

    def _run(self, wiring: Wiring) -> Node | None:
        inputs, kinds = self.specification.inputs, self.specification.kinds
        return self.bench.run(wiring, inputs, kinds, {}).result

    def _matches_tightly(self, result: Node) -> bool:
        """Corrects the rounding error in `result` if it would otherwise not match."""
        if result.shape != self.expected.shape:
            return False
        if self._find_matching_cells(result).all():
            return True
        # A wiring that overflows to NaN within the level's ranges is broken, and stays so.
        if self.allows_undefined or not np.isnan(result.value).any():
            self.bench.verify(result)
        return self._covers_all(result, self._find_matching_cells(result))

    @np.errstate(all="ignore")
    def _find_matching_cells(self, result: Node) -> Array:
        expected = self.expected.value
        is_near = np.abs(result.value / expected - 1) <= RELATIVE_TOLERANCE
        return np.asarray(is_near | (result.value == expected))

    def _covers_all(self, result: Node, matches: Array) -> bool:
        is_exempt = np.isnan(self.expected.value) | (self.allows_undefined & np.isnan(result.value))
        return bool(np.all(matches | is_exempt))


def select_edge_trials(
    typical_trials: Sequence[Trial], standard: Iterable[Bench], candidates: Iterable[Bench]
) -> list[Trial]:
    """A trial for each usable `standard` bench, and for `candidates` that expose a mutant."""
    trials: list[Trial] = []
    with suppress(InputError), limited(Effort(MAX_SELECTION_STEPS, "")):
        trials += _generate_edge_trials(list(typical_trials), standard, candidates)
    return trials


def _generate_edge_trials(
    trials: list[Trial], standard: Iterable[Bench], candidates: Iterable[Bench]
) -> Iterator[Trial]:
    specification = trials[0].specification
    for trial in filter(None, (_create_edge_trial(specification, bench) for bench in standard)):
        trials.append(trial)
        yield trial
    mutants = _create_mutants(specification.solution)
    survivors = [mutant for mutant in mutants if all(t.accepts_wiring(mutant) for t in trials)]
    for bench in candidates if survivors else ():
        lenient = _create_edge_trial(specification, bench)
        # Only the strict trial exposes sqrt(x) in place of sqrt(abs(x)).
        for trial in (lenient, replace(lenient, allows_undefined=False)) if lenient else ():
            remaining = [mutant for mutant in survivors if trial.accepts_wiring(mutant)]
            if len(remaining) < len(survivors) and trial.accepts_wiring(specification.solution):
                survivors = remaining
                yield trial
                break
        if not survivors:
            return


def _create_mutants(solution: Wiring) -> list[Wiring]:
    """`solution` with one part bypassed by one of its inputs, in every way."""
    bypasses = ((id, source) for id, part in solution.parts.items() for source in part.sources)
    return [solution.without(id, source) for id, source in dict.fromkeys(bypasses)]


def _create_edge_trial(specification: Specification, bench: Bench) -> Trial | None:
    """None unless the target is defined on `bench`, and the solution agrees with it."""
    trial = Trial(specification, bench, allows_undefined=True)
    try:
        if bench.evaluate_target(specification.target):
            return trial if trial.accepts_wiring(specification.solution) else None
    except InputError:  # Such as a negative count or index.
        pass
    return None
