"""The rules of a `repair` task: a wiring has one fault, and must be made to behave again.

An answer may also hold `spares`: how many new parts were tried, even if they were taken out again.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from core.errors import InputError
from core.level.faults import at, suggestion
from core.level.wire_format import MOST_PARTS, Fault, RepairTask
from core.marking.key import Unfair
from core.ops.library import all_slips
from core.ops.node import Node
from core.play.circuit.bench import Innards
from core.play.circuit.planting import Planted, aligned, doing, inside_parts, slipping
from core.play.circuit.rule import CircuitRule
from core.play.circuit.tray import plain_kind
from core.play.circuit.wiring import OUTPUT, Wiring, part_id, wiring_from
from core.play.rule import Answer, Note

SMALLEST_SYMPTOM = 0.02


class RepairRule(CircuitRule[RepairTask]):
    @property
    def planted(self) -> Planted:
        return self._chosen[0]

    @property
    def first_trial(self) -> int:
        return self._chosen[1]

    @property
    def broken(self) -> Mapping[str, Innards]:
        return self.planted.broken

    @property
    def par(self) -> int:
        """One wrong guess is allowed."""
        return len(self.spares_in(self.planted.mended)) + 1

    def spares_in(self, wiring: Wiring) -> set[str]:
        return set(wiring.behind()) - self.planted.wiring.parts.keys()

    def cost(self, answer: Answer) -> int:
        tried = answer.get("spares")
        return max(len(self.spares_in(wiring_from(answer))), tried if type(tried) is int else 0)

    def praise(self, answer: Answer) -> str:
        return f"Mended. {self.planted.help}".strip()

    def results_named(self, wiring: Wiring, trial: int) -> dict[str, str]:
        """Old parts go by what they should give, so a name never shows whether they do."""
        old, found = self.planted.wiring.parts, super().results_named(wiring, trial)
        return {id: name for id, name in found.items() if id not in old} | dict(self.planted.names)

    def require_fair(self) -> None:
        super().require_fair()
        _ = self._chosen
        if self.deal.variant == 0:  # A level with fixed numbers is checked on this variant alone.
            for position in range(len(self.task.faults)):
                self._with_symptom(position)

    def start(self) -> Answer:
        return self.planted.wiring.as_json() | {"spares": 0}

    def solution(self) -> Answer:
        self.require_proven()
        return self.planted.mended.as_json()

    def read(self, text: str) -> Answer:
        """An expression cannot point at the broken part, so all of its parts are sound ones."""
        answer = super().read(text)
        if isinstance(answer, str) or text.lstrip().startswith("{"):
            return answer
        wiring = wiring_from(answer)
        for spare, id in enumerate(wiring.parts.keys() & self.broken.keys(), MOST_PARTS + 1):
            part = wiring.parts[id]
            wiring = wiring.swapped(id, part_id(spare), part.kind, len(part.sources))
        return wiring.as_json()

    def wrong_answers(self) -> list[Answer]:
        return [self.start()]

    def worked(self) -> Note:
        mended = self.planted.mended
        if self.broken:
            title = self._title(next(iter(self.broken)))
            mend = f"**{title}** is broken inside. Swap it for a new one."
        else:
            moved = [OUTPUT] if mended.out != self.planted.wiring.out else []
            steps = (self.teller.step(mended, id) for id in self.planted.changes + moved)
            mend = "Rewire it so that " + "; ".join(steps) + "."
        return Note(f"{mend}\n\n{self.planted.help}".strip())

    def derived_hints(self) -> list[Note]:
        kind = "One part is broken inside." if self.broken else "The parts work. The wiring is off."
        suspect = self._suspect
        sound = [id for id in self.planted.wiring.behind(suspect) if id != suspect]
        well = [f"All is well as far as **{self._title(id)}**." for id in sound[-1:]]
        last = f"Look hard at what goes through **{self._title(suspect)}**."
        return [Note(" ".join([kind, *well])), Note(last)]

    @property
    def _suspect(self) -> str:
        """The first place at which the planted wiring goes wrong."""
        wiring, mended = self.planted.wiring, self.planted.mended
        changed = (id for id in wiring.behind() if mended.parts.get(id) != wiring.parts[id])
        return next(changed, OUTPUT)

    def _title(self, id: str) -> str:
        return self.teller.title(self.planted.wiring, id)

    @cached_property
    def _chosen(self) -> tuple[Planted, int]:
        return self._with_symptom((self.deal.variant + self.position) % len(self.task.faults))

    def _with_symptom(self, position: int) -> tuple[Planted, int]:
        """A fault in place, and the first trial in which it plainly changes the result."""
        with at(self.place(f"faults[{position}]")):
            ways = list(self._ways_to_plant(self.task.faults[position]))
            for trial, bench in enumerate(trial.bench for trial in self.trials):
                for planted in ways:
                    run = bench.run(planted.wiring, self.inputs, self.kinds, planted.broken)
                    if run.errors and len(ways) == 1:
                        error = next(iter(run.errors.values()))
                        raise InputError(f"With this fault the calculation cannot run. {error}")
                    if run.result and _plainly_differ(run.result, bench.value(self.task.target)):
                        return planted, trial
        raise Unfair(f"Fault {position + 1} does not change the result enough to be seen.")

    def _ways_to_plant(self, fault: Fault) -> Iterator[Planted]:
        right, names = self.draft.wiring, self.draft.names
        own = {slip.id: slip for slip in self.level.slips}
        if fault.part and fault.does:
            key = plain_kind(fault.part, self.calculation.plan, self.extra).key
            if not (ids := [id for id, part in right.parts.items() if part.kind == key]):
                raise InputError(f"The calculation does not use the part “{fault.part}”.")
            yield from inside_parts(right, self._turned(ids), doing(fault.does), fault.help, names)
        elif fault.wiring:
            yield self._miswired(fault.wiring, {}, fault.help)
        elif slip := own.get(fault.slip or ""):
            whole = self.task.solution or self.task.target
            yield self._miswired(whole, slip.replace, fault.help or slip.help)
        elif built_in := all_slips().get(fault.slip or ""):
            ids, help = self._turned([*right.parts]), fault.help or built_in.help
            yield from inside_parts(right, ids, slipping(built_in.id), help, names)
        else:
            known = [*own, *all_slips()]
            raise InputError(
                f"There is no slip “{fault.slip}”.{suggestion(str(fault.slip), known)}"
            )

    def _turned(self, ids: list[str]) -> list[str]:
        """Where a fault fits several parts, variants take turns at them."""
        first = self.deal.variant // len(self.task.faults) % len(ids)
        return ids[first:] + ids[:first]

    def _miswired(self, text: str, changes: Mapping[str, str], help: str) -> Planted:
        wrong = self.drafted(text, changes)
        if lacking := set(wrong.inputs) - set(self.inputs):
            raise InputError(
                f"This fault needs “{min(lacking)}”, which is not one of the “inputs”."
            )
        return Planted(wrong.wiring, aligned(self.draft, wrong), help, wrong.names)


def _plainly_differ(yours: Node, wanted: Node) -> bool:
    if yours.shape != wanted.shape:
        return True
    return not np.allclose(yours.value, wanted.value, rtol=0, atol=SMALLEST_SYMPTOM)
