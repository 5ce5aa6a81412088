"""Plants a fault in a right wiring: inside one of its parts, or in the wires between them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from core.errors import InputError
from core.ops.library import slips_of
from core.ops.node import Node
from core.ops.trace import ancestors, rebuild
from core.play.circuit.bench import Bench, Innards, agree
from core.play.circuit.drafting import Draft
from core.play.circuit.tray import PartKind
from core.play.circuit.wiring import Placed, Wiring, part_id


@dataclass(frozen=True)
class Planted:
    wiring: Wiring
    mended: Wiring
    """The right wiring that keeps the most of the old parts."""
    help: str
    names: Mapping[str, str]
    broken: Mapping[str, Innards] = field(default_factory=dict)

    @property
    def changes(self) -> list[str]:
        """The parts of the mended wiring that are new, or fed from somewhere else."""
        old, new = self.wiring.parts, self.mended.parts
        return [id for id in self.mended.in_order() if new[id] != old.get(id)]


def inside_parts(
    right: Wiring, ids: Sequence[str], innards: Innards, help: str, names: Mapping[str, str]
) -> Iterator[Planted]:
    """The wiring with each of these parts in turn broken inside."""
    for id in ids:
        part = right.parts[id]
        mended = right.swapped(id, part_id(len(right.parts) + 1), part.kind, len(part.sources))
        yield Planted(right, mended, help, names, {id: innards})


def doing(text: str) -> Innards:
    def innards(bench: Bench, kind: PartKind, inputs: Sequence[Node]) -> Node:
        return bench.value(text, dict(zip(kind.ports, inputs, strict=True)))

    return innards


def slipping(slip_id: str) -> Innards:
    return partial(_slipped, slip_id)


def _slipped(slip_id: str, bench: Bench, kind: PartKind, inputs: Sequence[Node]) -> Node:
    """A part's result, with the slip made at the first of its steps where it shows."""
    right = bench.apply(kind, inputs)
    inside = ancestors([right], lambda node: () if node in inputs else node.inputs)
    steps = (step for step in inside if step not in inputs)
    sites = (
        (step, slip) for step in steps for slip in slips_of(step) if slip.is_named_in([slip_id])
    )
    for step, slip in sites:
        with suppress(InputError):  # The slip does not fit this step's shapes.
            for wrong in slip.rewrite(step):
                if not agree(result := rebuild([right], {step: wrong})[right], right):
                    return result
    return right


def aligned(right: Draft, wrong: Draft) -> Wiring:
    """The right wiring, made of the wrong one's parts wherever it has them to spare."""
    ids = _matched(right, wrong)
    lacking = [id for id in right.wiring.parts if id not in ids]
    ids |= {id: part_id(n) for n, id in enumerate(lacking, len(wrong.wiring.parts) + 1)}
    parts = {ids[id]: _renamed(part, ids) for id, part in right.wiring.parts.items()}
    ordered = {id: parts[id] for id in (*wrong.wiring.parts, *parts) if id in parts}
    return Wiring(ordered, ids.get(right.wiring.out, right.wiring.out))


def _matched(right: Draft, wrong: Draft) -> dict[str | None, str]:
    """Pairs off parts of one kind: those fed alike, then those named alike, then any."""
    ids: dict[str | None, str] = {}
    spare = dict(wrong.wiring.parts)

    def fed_alike(id: str, other: str) -> bool:
        part = right.wiring.parts[id]
        is_settled = all(s in ids or s not in right.wiring.parts for s in part.sources)
        return is_settled and _renamed(part, ids) == spare[other]

    def named_alike(id: str, other: str) -> bool:
        return id in right.names and right.names[id] == wrong.names.get(other)

    for test in (fed_alike, named_alike, fed_alike, lambda id, other: True):
        for id, part in right.wiring.parts.items():
            alike = (o for o in spare if spare[o].kind == part.kind and test(id, o))
            if id not in ids and (match := next(alike, None)):
                ids[id] = match
                del spare[match]
    return ids


def _renamed(part: Placed, ids: Mapping[str | None, str]) -> Placed:
    return replace(part, sources=tuple(ids.get(source, source) for source in part.sources))
