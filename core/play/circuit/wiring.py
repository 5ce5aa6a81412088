"""Which parts are on the canvas, and what feeds each. Every edit makes a new wiring."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from core.errors import InputError
from core.level.wire_format import MOST_PARTS

OUTPUT = "#out"
TOO_MANY = f"A wiring can have up to {MOST_PARTS} parts. Take some away."
CIRCLE = "That wire would go round in a circle: a part cannot be fed by its own result."
NOT_A_WIRING = "This is not a wiring. Write it as an expression, such as sum(a * b)."

Point = tuple[float, float]


class Port(NamedTuple):
    """One input of a part, counted from 0."""

    owner: str
    position: int


@dataclass(frozen=True)
class Placed:
    kind: str
    sources: tuple[str | None, ...]
    """What feeds each port: an input's name, a part's id, or nothing yet."""
    at: Point | None = None
    """Where the player put it, from (0, 0) at the top left to (1, 1)."""


@dataclass(frozen=True)
class Wiring:
    parts: Mapping[str, Placed] = field(default_factory=dict)
    """By id: #1, #2 and so on."""
    out: str | None = None

    def sources(self, owner: str) -> tuple[str | None, ...]:
        if owner == OUTPUT:
            return (self.out,)
        return self.parts[owner].sources if owner in self.parts else ()

    def ports(self) -> Iterator[tuple[Port, str | None]]:
        """Every port, with what feeds it."""
        for owner in (*self.parts, OUTPUT):
            for position, source in enumerate(self.sources(owner)):
                yield Port(owner, position), source

    def in_order(self) -> list[str]:
        """The parts, each after those that feed it."""
        feeds = {id: [s for s in p.sources if s in self.parts] for id, p in self.parts.items()}
        try:
            return [id for id in TopologicalSorter(feeds).static_order() if id]
        except CycleError as error:
            raise InputError(CIRCLE) from error

    def behind(self, owner: str = OUTPUT) -> list[str]:
        """The parts that a result rests on, first to last. A part rests on itself too."""
        needed, order = {owner, *self.sources(owner)}, self.in_order()
        for id in reversed(order):
            needed.update(self.parts[id].sources if id in needed else ())
        return [id for id in order if id in needed]

    def with_part(self, id: str, part: Placed) -> Wiring:
        if len(parts := {**self.parts, id: part}) > MOST_PARTS:
            raise InputError(TOO_MANY)
        return replace(self, parts=parts)

    def connected(self, port: Port, source: str | None) -> Wiring:
        """Feed a port from a source, or with None take its wire away."""
        if port.owner == OUTPUT:
            return replace(self, out=source)
        part = self.parts[port.owner]
        sources = tuple(source if i == port.position else s for i, s in enumerate(part.sources))
        wiring = self.with_part(port.owner, replace(part, sources=sources))
        wiring.in_order()
        return wiring

    def without(self, id: str, heir: str | None = None) -> Wiring:
        """Take a part away. What it fed is fed by `heir`, or left loose."""
        parts = {
            other: replace(part, sources=tuple(heir if s == id else s for s in part.sources))
            for other, part in self.parts.items()
            if other != id
        }
        return Wiring(parts, heir if self.out == id else self.out)

    def swapped(self, old: str, new: str, kind: str, ports: int) -> Wiring:
        """Fit a new part in an old one's place, keeping as many wires as it has ports."""
        part = self.parts[old]
        sources = (*part.sources, *[None] * ports)[:ports]
        rest = self.without(old, new)
        fitted = {new: Placed(kind, sources, part.at), **rest.parts}
        order = (new if id == old else id for id in self.parts)
        return Wiring({id: fitted[id] for id in order}, rest.out)

    def moved(self, places: Mapping[str, Point | None]) -> Wiring:
        parts = {id: replace(p, at=places.get(id, p.at)) for id, p in self.parts.items()}
        return replace(self, parts=parts)

    def as_json(self) -> dict[str, Any]:
        parts = {
            id: {"part": p.kind, "from": list(p.sources)} | ({"at": list(p.at)} if p.at else {})
            for id, p in self.parts.items()
        }
        return {"parts": parts, "out": self.out}


def part_id(number: int) -> str:
    return f"#{number}"


def wiring_from(data: Any) -> Wiring:
    """The wiring that `as_json` wrote."""
    try:
        if len(data["parts"]) > MOST_PARTS:
            raise InputError(TOO_MANY)
        parts = {part_id(int(id[1:])): _placed(part) for id, part in data["parts"].items()}
        return Wiring(parts, _source(data["out"]))
    except (TypeError, KeyError, ValueError, AttributeError, OverflowError) as error:
        raise InputError(NOT_A_WIRING) from error


def _placed(data: Any) -> Placed:
    sources = tuple(map(_source, data["from"]))
    if "at" not in data:
        return Placed(str(data["part"]), sources)
    x, y = (min(1.0, max(0.0, float(along))) for along in data["at"])
    return Placed(str(data["part"]), sources, (x, y))


def _source(data: Any) -> str | None:
    return None if data is None else str(data)
