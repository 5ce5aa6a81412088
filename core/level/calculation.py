"""A level's trace for one set of givens. Each result is worked out when it is first needed."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter

import numpy as np

from core.errors import InputError
from core.level.expressions import Evaluator, Scope, is_plain_constant
from core.level.faults import LevelError, at, suggestion
from core.level.format import Level
from core.level.syntax import names_in, parse_heading
from core.level.text import letters, spelled
from core.ops.exact.state import Accuracy, set_typed_decimals
from core.ops.moves import relabel, same
from core.ops.node import ROLES, Array, Node, leaf, shape_text


class Plan:
    """What a level's names depend on. It is the same for every variant."""

    def __init__(self, level: Level) -> None:
        self.level = level
        self.functions: dict[str, tuple[list[str], str]] = {}
        self._uses: dict[str, set[str]] = {}
        for name, text in level.compute.items():
            with at(f"compute.{name}"):
                self._uses[name] = set(names_in(text))
        for heading, body in level.functions.items():
            with at(f"functions.{heading}"):
                name, parameters = parse_heading(heading)
                self.functions[name] = parameters, body
                self._uses[f"{name}()"] = set(names_in(body)) - set(parameters)
        self._order = self._sorted()
        self._needs: dict[str, list[str]] = {}
        if strays := level.show.keys() - set(self.names):
            raise LevelError(self.unknown(min(strays)), f"show.{min(strays)}")

    @property
    def names(self) -> list[str]:
        return [*self.level.given, *self.level.compute]

    def unknown(self, name: str) -> str:
        return f"The name “{name}” is not known.{suggestion(name, self.names)}"

    def needs(self, text: str) -> list[str]:
        """The givens and results that an expression rests on, each after those that it uses."""
        if text not in self._needs:
            needed = set(names_in(text))
            for name in reversed(self._order):
                if name in needed:
                    needed |= self._uses.get(name, set())
            self._needs[text] = [
                *(name for name in self.level.given if name in needed),
                *(name for name in self._order if name in needed and name in self.level.compute),
            ]
        return self._needs[text]

    def _sorted(self) -> list[str]:
        try:
            uses = {name: sorted(used) for name, used in self._uses.items()}
            return list(TopologicalSorter(uses).static_order())
        except CycleError as error:
            circle = error.args[1][::-1]
            cause = f"These go round in a circle: {' needs '.join(circle)}."
            raise LevelError(cause, "compute") from error


class Calculation:
    def __init__(
        self, plan: Plan, givens: Mapping[str, Array], shared: Scope | None = None
    ) -> None:
        """`shared` holds the nodes of another calculation that are the same in this one."""
        self.plan, self.level, self.givens = plan, plan.level, dict(givens)
        shared = shared or {}
        nodes = {name: self._given(name) for name in givens if name not in shared}
        self._evaluator = Evaluator({**nodes, **shared}, self.level.angle_unit, self.level.is_exact)
        self._evaluator.functions = plan.functions
        self._evaluator.other_names = list(self.level.compute)
        self._evaluator.budget.cells = sum(value.size for value in givens.values())
        self._results: dict[str, Node] = {}

    def __getitem__(self, text: str) -> Node:
        """The node for a name or an expression."""
        if text not in self._results:
            for name in self.plan.needs(text):
                if name not in self._evaluator.names:
                    with at(f"compute.{name}"):
                        self._evaluator.names[name] = self._computed(name)
            self._results[text] = self._evaluator.evaluate(text)
        return self._results[text]

    def evaluate_exactly(self, text: str) -> Node:
        """The node for `text`, with its true value: for anything that a verdict depends on."""
        self._evaluator.verify(node := self[text])
        return node

    def get_accuracy(self, text: str) -> Accuracy:
        """Whether float64 can hold the true value of `text`."""
        return self._evaluator.verify(self[text])

    def trace(self) -> dict[str, Node]:
        """Every given and result, by name."""
        return {name: self[name] for name in self.plan.names}

    def changed(self, givens: Mapping[str, Array]) -> Calculation:
        return Calculation(self.plan, self.givens | dict(givens))

    def steered(self, givens: Mapping[str, Array]) -> Calculation:
        """As `changed`, but sharing all that is known so far and does not rest on these givens."""
        known = list(self._evaluator.names.items())
        shared = {
            name: node for name, node in known if givens.keys().isdisjoint(self.plan.needs(name))
        }
        other = Calculation(self.plan, self.givens | dict(givens), shared)
        other._evaluator.take_over(self._evaluator)
        return other

    def _given(self, name: str) -> Node:
        given = self.level.given[name]
        if given.text is not None:
            return letters(spelled(self.givens[name])).named(self._label(name))
        role = self._role(name) or given.role or _role_in(name) or ("key" if given.rows else "")
        node = leaf(self.givens[name], self._label(name), role, given.axes)
        for choice, typed in given.long_integer_choices:
            if np.array_equal(choice, node.value):
                return set_typed_decimals(node, typed)
        return node

    def _computed(self, name: str) -> Node:
        node = self._relabelled(name, self._evaluator.evaluate(self.level.compute[name]))
        if is_plain_constant(node):  # A bare number, which other expressions may share.
            node = leaf(node.value)
        elif (node.name and node in self._evaluator.names.values()) or not (node.name or node.op):
            node = same(node)
        role = self._role(name) or (node.op.role if node.op else "") or _role_in(name)
        return node.named(self._label(name), role)

    def _relabelled(self, name: str, node: Node) -> Node:
        show = self.level.show.get(name)
        if not show or not (show.rows or show.columns):
            return node
        wanted = (show.rows, show.columns) if node.ndim == 2 else (show.columns or show.rows,)
        axes = tuple(tuple(labels) if labels else None for labels in wanted)
        sizes = zip(axes, node.shape, strict=False)
        if node.ndim not in (1, 2) or any(labels and len(labels) != n for labels, n in sizes):
            raise InputError(f"Its labels in “show” do not fit {shape_text(node.shape)}.")
        return relabel(node, axes=axes)

    def _label(self, name: str) -> str:
        show = self.level.show.get(name)
        return show.label if show and show.label else name.replace("_", " ")

    def _role(self, name: str) -> str:
        show = self.level.show.get(name)
        return show.role if show and show.role else ""


def _role_in(name: str) -> str:
    """The role that a name such as `keys` or `Q` speaks of."""
    word = name.lower().replace("queries", "query").removesuffix("s")
    return word if word in ROLES else {"Q": "query", "K": "key", "V": "value"}.get(name, "")
