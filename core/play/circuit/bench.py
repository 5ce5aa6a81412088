"""Runs a wiring on one set of inputs, and compares what comes out with what should."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from core.errors import InputError
from core.level.calculation import Calculation
from core.level.expressions import Evaluator, Scope
from core.ops.exact.state import Accuracy
from core.ops.moves import pick
from core.ops.node import Array, Node
from core.ops.operation import Budget, checked
from core.play.circuit.tray import Functions, PartKind
from core.play.circuit.wiring import OUTPUT, Wiring

Innards = Callable[["Bench", PartKind, Sequence[Node]], Node]
"""What a broken part does in place of its job."""


@dataclass
class Run:
    """What is on each wire. A part that is still waiting for an input is in neither table."""

    values: dict[str, Node] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)

    @property
    def result(self) -> Node | None:
        return self.values.get(OUTPUT)


class Bench(Evaluator):
    """Expressions here can use the level's names, and any `names` and `extra` functions too."""

    def __init__(
        self, calculation: Calculation, names: Scope | None = None, extra: Functions | None = None
    ) -> None:
        level = calculation.level
        # With `extra` functions the numbers are a model's, which are taken as they are.
        super().__init__(names or {}, level.angle_unit, level.is_exact and not extra)
        self.calculation, self._extra = calculation, extra or {}
        self.functions = calculation.plan.functions
        self.other_names = calculation.plan.names

    def value(self, text: str, local: Scope | None = None) -> Node:
        """A bench serves every edit of a wiring, so each expression has a budget of its own."""
        self.budget = Budget()
        return self.evaluate(text, local)

    def evaluate_target(self, text: str) -> Node | None:
        """The true value of `text`. None if it is undefined, or float64 cannot compute it."""
        target = self.value(text)
        if np.isnan(target.value).any():
            return None
        is_finite = self.verify(target) in (Accuracy.ACCURATE, Accuracy.UNDERFLOW)
        return target if is_finite and not np.isnan(target.value).any() else None

    def apply(self, kind: PartKind, inputs: Sequence[Node]) -> Node:
        return self.value(kind.expression, dict(zip(kind.ports, inputs, strict=True)))

    def run(
        self,
        wiring: Wiring,
        inputs: Sequence[str],
        kinds: Mapping[str, PartKind],
        broken: Mapping[str, Innards],
    ) -> Run:
        run = Run({name: self.value(name) for name in inputs})
        for id in wiring.in_order():
            part = wiring.parts[id]
            fed = [run.values[source] for source in part.sources if source in run.values]
            if len(fed) == len(part.sources):
                try:
                    run.values[id] = broken.get(id, Bench.apply)(self, kinds[part.kind], fed)
                except InputError as error:
                    run.errors[id] = str(error).replace("@ cannot", "This cannot")
        if wiring.out in run.values:
            run.values[OUTPUT] = run.values[wiring.out]
        return run

    def result_of(self, function: Callable[..., Node], *inputs: Node, **options: Any) -> Node:
        has_tokens = self._extra and any(node.value.dtype.kind == "i" for node in inputs)
        if has_tokens and function not in (pick, *self._extra.values()):
            raise InputError("A token's id is only a name tag. This part needs real numbers.")
        return super().result_of(function, *inputs, **options)

    def look_up(self, name: str) -> Node:
        is_the_levels = name not in self.names and name in self.other_names
        return self.calculation[name] if is_the_levels else super().look_up(name)

    def call(self, name: str, inputs: list[Node], named: dict[str, Node]) -> Node:
        if name in self.functions or name not in self._extra:
            return super().call(name, inputs, named)
        if named or len(inputs) != self._extra[name].__code__.co_argcount:
            raise InputError(f"“{name}” was not given the inputs that it takes.")
        with checked(None):  # A model's weights are outside a level's limits.
            return self.result_of(self._extra[name], *inputs)


def differences(yours: Node, wanted: Node) -> Array:
    """The cells that differ by more than float error, for equal shapes: (...) of bool."""
    known = np.abs(wanted.value[np.isfinite(wanted.value)])
    slack = 1e-9 * known.max() + 1e-12 if known.size else 0
    return ~np.isclose(yours.value, wanted.value, rtol=1e-6, atol=slack)


def agree(yours: Node | None, wanted: Node) -> bool:
    return bool(yours and yours.shape == wanted.shape and not differences(yours, wanted).any())
