"""Says in words what a wiring is, what it lacks, and where it goes wrong."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.notation import Notation
from core.ops.node import Cell, Node, leaf, shape_text
from core.play.circuit.bench import Run, differences
from core.play.circuit.tray import SIGNS, PartKind
from core.play.circuit.voice_parts import words_in
from core.play.circuit.wiring import OUTPUT, Wiring

MOST_WRITTEN_OUT = 6
LONGEST_EXPRESSION = 500
MAX_GIVEN_DECIMALS, MAX_DECIMALS = 10, 30
_SIGN_OF = {kind.key: sign for sign, kind in SIGNS.items()}


@dataclass(frozen=True)
class Teller:
    kinds: Mapping[str, PartKind]
    labels: Mapping[str, str]
    """What the inputs and the output are called. A bare number has no label."""
    notation: Notation
    has_tokens: bool

    def title(self, wiring: Wiring, id: str) -> str:
        """A name that tells an input or a part from all the others."""
        if id not in wiring.parts:
            return self.labels[id] or id.replace(".", self.notation.decimal)
        kind = wiring.parts[id].kind
        twins = [other for other, part in wiring.parts.items() if part.kind == kind]
        return self.kinds[kind].label + f" ({twins.index(id) + 1})" * (len(twins) > 1)

    def step(self, wiring: Wiring, id: str) -> str:
        """What feeds a part, in Markdown."""
        feeds = (self.title(wiring, s) if s else "nothing" for s in wiring.sources(id))
        return f"**{self.title(wiring, id)}** takes {' and '.join(feeds)}"

    def expression(self, wiring: Wiring) -> str:
        """The wiring as a level would write it."""
        texts: dict[str | None, str] = {}
        for id in wiring.behind():
            part = wiring.parts[id]
            sides = [texts.get(source, str(source)) for source in part.sources]
            if sign := _SIGN_OF.get(part.kind):
                text = f"({sides[0]} {sign} {sides[1]})"
            else:
                text = f"{part.kind}({', '.join(map(_bare, sides))})"
            texts[id] = text if len(text) <= LONGEST_EXPRESSION else "…"
        return _bare(texts.get(wiring.out, str(wiring.out)))

    def loose_end(self, wiring: Wiring) -> str:
        parts = wiring.behind()
        if wiring.out is None:
            return f"Nothing reaches **{self.labels[OUTPUT]}** yet. Wire your last part to it."
        for id in parts:
            part = wiring.parts[id]
            if None in part.sources:
                port = self.kinds[part.kind].ports[part.sources.index(None)]
                return f"**{self.title(wiring, id)}** has a loose end: nothing feeds “{port}”."
        return ""

    def words(self, node: Node) -> list[str] | None:
        return words_in(node) if self.has_tokens else None

    def written(self, node: Node, decimals: int = 2) -> str:
        if (words := self.words(node)) is not None:
            return f"“{''.join(words).replace('␣', ' ').strip()}”"
        if node.value.size > MOST_WRITTEN_OUT:
            return shape_text(node.shape)
        return self.notation.show_array(node.value, decimals)

    def counter_example(self, wiring: Wiring, run: Run, wanted: Node) -> str:
        if (yours := run.result) is None:
            id = next(id for id in wiring.behind() if id in run.errors)
            return f"**{self.title(wiring, id)}** is stuck. {run.errors[id]}"
        named = [name for name, label in self.labels.items() if label and name != OUTPUT]
        inputs = (f"{self.labels[name]} = {self._write_input(run.values[name])}" for name in named)
        is_short = all(self._is_short(run.values[name]) for name in named) and named
        opening = f"With {' and '.join(inputs)}" if is_short else "With the inputs shown"
        return f"{opening}, {self._difference(yours, wanted)}."

    def _write_input(self, node: Node) -> str:
        """A given is written in full, as an edge case may be tiny."""
        return self.written(node) if node.op else self.written(node, MAX_GIVEN_DECIMALS)

    def _is_short(self, node: Node) -> bool:
        return node.value.size <= MOST_WRITTEN_OUT or self.words(node) is not None

    def _difference(self, yours: Node, wanted: Node) -> str:
        if self.words(wanted) is not None:
            return f"yours gives {self.written(yours)}, but {self.written(wanted)} is wanted"
        if yours.shape != wanted.shape:
            return (
                f"yours gives {shape_text(yours.shape)}, but {shape_text(wanted.shape)} is wanted"
            )
        with np.errstate(all="ignore"):
            gaps = np.nan_to_num(np.abs(yours.value - wanted.value), nan=np.inf)
        gaps = np.where(yours.value == wanted.value, 0, gaps)  # Equal infinities.
        is_plain = differences(yours, wanted)
        worst = np.argmax(np.where(is_plain | ~is_plain.any(), gaps, -1))
        index = tuple(map(int, np.unravel_index(worst, wanted.shape)))
        places = next((n for n in range(2, MAX_DECIMALS) if gaps[index] > 10.0**-n), MAX_DECIMALS)
        where = ""
        if not self._is_short(wanted):
            where = f" at ({', '.join(Cell(wanted, index).labels)})"
            yours, wanted = (leaf(np.asarray(n.value[index])) for n in (yours, wanted))
        lost = " (? is a number that could not be worked out)" * bool(np.isnan(yours.value).any())
        mine, right = self.written(yours, places), self.written(wanted, places)
        return f"yours gives {mine}{where}, but {right} is wanted{lost}"


def _bare(text: str) -> str:
    """Without the brackets that a sign's result is given."""
    return text[1:-1] if text.startswith("(") else text
