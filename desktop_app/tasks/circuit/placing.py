"""Where the boxes go: from left to right in the order of the calculation, clear of the wires."""

from collections.abc import Mapping, Sequence

from core.play.circuit.wiring import OUTPUT, Point, Port, Wiring

# A box with the room round it, as a share of how far boxes can move on the smallest canvas.
_WIDE, _HIGH = 0.122, 0.33
_ROWS = [row / 8 for row in range(9)]
_PASSES = 3
_MANY = 14
_PORT_GAP = 0.1

Places = dict[str, Point]
Wire = tuple[str, str, float]
"""Its source, the box that it feeds, and how far its port is below that box's middle."""


def input_places(start: Wiring, inputs: Sequence[str]) -> Places:
    """Down the left side; but in a wiring that is handed over whole, just before what they feed."""
    spread = min(1.0, 0.42 * (len(inputs) - 1))
    side = {
        name: (0.0, 0.5 + spread * (row / max(len(inputs) - 1, 1) - 0.5))
        for row, name in enumerate(inputs)
    }
    depths = _depths(start)
    fed = {name: [id for id in depths if name in start.sources(id)] for name in inputs}
    columns = {name: min(map(depths.__getitem__, fed[name]), default=1) - 1 for name in inputs}
    if not any(columns.values()):
        return side
    places = _arranged(start, {}, depths | columns)
    return {name: places[name] for name in inputs}


def places_of(wiring: Wiring, inputs: Places, room: int) -> Places:
    """Every box's place, with `room` for so many parts in a row. A pinned part stays put."""
    pinned = {id: part.at for id, part in wiring.parts.items() if part.at}
    return _arranged(wiring, inputs | pinned, _depths(wiring, room))


def depth_of(wiring: Wiring) -> int:
    return max(_depths(wiring).values(), default=0)


def _arranged(wiring: Wiring, pinned: Places, depths: Mapping[str, int]) -> Places:
    """Each loose box in turn takes the best row of its column, a few times over."""
    places = pinned | {OUTPUT: (1.0, 0.5)}
    columns = max([2, *depths.values()]) + 1
    loose = [id for id in depths if id not in places]
    wires = [_wire(wiring, port, source) for port, source in wiring.ports() if source]
    for turn, id in enumerate(loose * (_PASSES if len(loose) <= _MANY else 1)):
        # At first a box heeds only its neighbours, so that a chain starts out straight.
        heeded = [w for w in wires if _is_short(w, depths)] if turn < len(loose) else wires
        rows = [(depths[id] / columns, y) for y in _ROWS]
        places[id] = min(rows, key=lambda at: _untidiness(id, places | {id: at}, heeded))
    return _unstacked(places, loose)


def free_place(places: Mapping[str, Point]) -> Point:
    """The emptiest spot, and of those the first along the middle."""
    spots = [(column / 7, y) for y in (0.5, 0.1, 0.9) for column in range(1, 7)]
    spots.sort(key=lambda spot: (spot[1] != 0.5, round(spot[0] * 7) % 2))
    return min(spots, key=lambda spot: sum(_overlap(spot, other) for other in places.values()))


def _depths(wiring: Wiring, room: int = 0) -> dict[str, int]:
    depths: dict[str, int] = {}
    for id in wiring.in_order():
        depths[id] = 1 + max(depths.get(source or "", 0) for source in wiring.sources(id))
    # A part with no wires yet waits at the end, beside what is likeliest to feed it.
    used = {source for _, source in wiring.ports()}
    new = [id for id in depths if id not in used and not any(wiring.sources(id))]
    last = max((depth for id, depth in depths.items() if id not in new), default=0)
    # In a full row it shares the last column, so that the others are not squeezed together.
    return depths | dict.fromkeys(new, last if 2 < room <= last else last + 1)


def _wire(wiring: Wiring, port: Port, source: str) -> Wire:
    middle = (len(wiring.sources(port.owner)) - 1) / 2
    return source, port.owner, (port.position - middle) * _PORT_GAP


def _is_short(wire: Wire, depths: Mapping[str, int]) -> bool:
    return depths.get(wire[1], 0) - depths.get(wire[0], 0) <= 1


def _unstacked(places: Places, loose: Sequence[str]) -> Places:
    """A column has room for only so many, and the rest go wherever there is some."""
    for id in reversed(loose):
        others = {other: at for other, at in places.items() if other != id}
        if any(_overlap(places[id], at) > 0.25 for at in others.values()):
            places[id] = free_place(others)
    return places


def _untidiness(id: str, places: Places, wires: Sequence[Wire]) -> float:
    here = places[id]
    cost = abs(here[1] - 0.5) / 20
    near = (at for other, at in places.items() if other != id and abs(at[0] - here[0]) < _WIDE)
    cost += 40 * sum(_overlap(here, at) for at in near)
    for source, owner, drop in wires:
        if source in places and owner in places:
            start, end = places[source], places[owner]
            if id in (source, owner):
                rise = abs(start[1] - end[1] - drop)
                cost += (rise + rise * rise) / 2
                cost += 0.4 * sum([_hides(at, start, end) for at in places.values()])
            elif _hides(here, start, end):
                cost += 0.4
    return cost


def _overlap(a: Point, b: Point) -> float:
    across, down = 1 - abs(a[0] - b[0]) / _WIDE, 1 - abs(a[1] - b[1]) / _HIGH
    return max(0.0, min(across, down))


def _hides(box: Point, start: Point, end: Point) -> bool:
    """Whether a wire would pass behind a box."""
    if not start[0] < box[0] < end[0]:
        return False
    along = (box[0] - start[0]) / (end[0] - start[0])
    eased = along * along * (3 - 2 * along)
    return abs(start[1] + (end[1] - start[1]) * eased - box[1]) < _HIGH * 0.75
