"""A wiring as the player works on it: the edits, and what each box on the canvas shows."""

from dataclasses import dataclass, replace
from typing import Any

from core.ops.node import Node
from core.play.circuit.rule import CircuitRule
from core.play.circuit.wiring import OUTPUT, Placed, Point, Port, Wiring, part_id, wiring_from
from core.play.rule import Answer
from core.play.scene import role_of


@dataclass(frozen=True)
class Box:
    """An input, a part or the output."""

    title: str
    value: Node | None
    role: str
    result: str = ""
    """The level's name for its value."""
    ports: tuple[str, ...] = ()
    about: str = ""
    error: str = ""
    built: bool = False
    words: list[str] | None = None
    """The tokens that its value stands for."""


class Editor:
    def __init__(self, rule: CircuitRule[Any]) -> None:
        self.rule, self.trial = rule, rule.first_trial
        self.wiring = self._start = wiring_from(rule.start())
        self._last_number = 0
        self._tried: set[str] = set()
        self._tried_earlier = 0
        self.show(self.wiring)

    @property
    def answer(self) -> Answer:
        """A repair also owns up to the new parts that were tried and taken out again."""
        tried = {"spares": len(self._tried) + self._tried_earlier} if self._start.parts else {}
        return self.wiring.as_json() | tried

    @property
    def wanted(self) -> Box:
        node = self.rule.wanted(self.trial)
        return Box("", node, role_of(node), words=self.rule.teller.words(node))

    @property
    def matches(self) -> bool:
        return self.rule.trials[self.trial].accepts(self.boxes[OUTPUT].value)

    def restore(self, answer: Answer) -> None:
        """Go back to an earlier answer, by Undo or after a break."""
        self.show(wiring_from(answer))
        self._tried_earlier = max(self._tried_earlier, answer.get("spares", 0) - len(self._tried))

    def show(self, wiring: Wiring) -> None:
        self.wiring = wiring
        numbers = (int(id[1:]) for id in (*wiring.parts, *self._start.parts))
        self._last_number = max([self._last_number, *numbers])
        self._tried |= set(wiring.behind()) - self._start.parts.keys()
        self.boxes = self._boxes()

    def use_trial(self, trial: int) -> None:
        self.trial = trial % len(self.rule.trials)
        self.boxes = self._boxes()

    def add(self, kind: str, at: Point | None = None) -> str:
        id, ports = part_id(self._last_number + 1), self.rule.kinds[kind].ports
        self.show(self.wiring.with_part(id, Placed(kind, (None,) * len(ports), at)))
        return id

    def swap(self, old: str, kind: str | None = None) -> str:
        """Fit a new part in an old one's place: by default, one of the same kind."""
        id, kind = part_id(self._last_number + 1), kind or self.wiring.parts[old].kind
        self.show(self.wiring.swapped(old, id, kind, len(self.rule.kinds[kind].ports)))
        return id

    def connect(self, port: Port, source: str | None, moved_from: Port | None = None) -> None:
        wiring = self.wiring.connected(moved_from, None) if moved_from else self.wiring
        self.show(wiring.connected(port, source))

    def cross(self, id: str) -> None:
        """Move each of a part's wires to its next port."""
        part = self.wiring.parts[id]
        self.show(
            self.wiring.with_part(id, replace(part, sources=part.sources[-1:] + part.sources[:-1]))
        )

    def unplug(self, id: str) -> None:
        for position in range(len(self.wiring.sources(id))):
            self.connect(Port(id, position), None)

    def ports_for(self, source: str) -> list[Port]:
        """The ports that a source could feed without making a circle."""
        before = self.wiring.behind(source)
        return [port for port, _ in self.wiring.ports() if port.owner not in before]

    def _boxes(self) -> dict[str, Box]:
        rule, wiring, teller = self.rule, self.wiring, self.rule.teller
        run, names = rule.run(wiring, self.trial), rule.results_named(wiring, self.trial)
        boxes = {}
        for id in (*rule.inputs, *wiring.parts, OUTPUT):
            node = run.values.get(id)
            box = Box(teller.title(wiring, id), node, role_of(node) if node else "activation")
            words = teller.words(node) if node else None
            box = replace(box, words=words, error=run.errors.get(id, ""))
            if part := wiring.parts.get(id):
                kind = rule.kinds[part.kind]
                box = replace(box, ports=kind.ports, about=kind.about, built=kind.built)
            if id in names:
                known = rule.trials[self.trial].bench.value(names[id])
                box = replace(box, result=known.name, role=role_of(known))
            boxes[id] = box
        return boxes | {OUTPUT: replace(boxes[OUTPUT], ports=("",), role=self.wanted.role)}
