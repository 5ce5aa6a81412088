"""How a class is doing: one pass over each learner's records, keeping only the totals."""

from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass, field
from datetime import date
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from core.classroom.access import PinRequirement, VerifiedPins
from core.classroom.fields import Assignment
from core.classroom.gathering import Scan, Work, gather
from core.classroom.settings import ClassSettings, list_settings_conflicts
from core.classroom.shelf import Shelf
from core.errors import InputError
from core.progress.exclusions import is_excluded
from core.progress.logical_clock import get_logical_time
from core.progress.names import SortKey, fold_name
from core.progress.progress import stars_in
from core.progress.records import decode, local_time

MISSES_WHEN_STUCK = 3
Event = tuple[str, str, str, str, str, Any]
"""Its logical time, time, level, kind and task, then a wrong answer's slip or a win's stars."""


@dataclass(slots=True)
class Standing:
    """One learner at one level. Times are as the journal has them."""

    stars: frozenset[str] = frozenset()
    answers: int = 0
    wrong: int = 0
    hints: int = 0
    won_at: str = ""
    last_at: str = ""
    misses: dict[str, int] = field(default_factory=dict)
    """For each task, the wrong answers since it was last got right."""
    revealed: set[str] = field(default_factory=set)
    """The tasks whose solution was shown, and that have not been got right since."""
    slips: dict[str, int] = field(default_factory=dict)

    @property
    def stuck_on(self) -> str | None:
        """The task that stands between the learner and a first win."""
        missed = (task for task, count in self.misses.items() if count >= MISSES_WHEN_STUCK)
        return None if self.stars else next(missed, min(self.revealed, default=None))


class Row(NamedTuple):
    work: Work
    standings: dict[str, Standing]

    @property
    def stars(self) -> int:
        return sum(len(standing.stars) for standing in self.standings.values())


class Stuck(NamedTuple):
    row: Row
    level: str
    standing: Standing


class Owed(NamedTuple):
    row: Row
    assignment: Assignment
    missing: list[str]
    late: list[str]
    """Won, but after the due date."""


class CommonSlip(NamedTuple):
    level: str
    slip: str
    learners: list[Row]
    times: int


@dataclass
class Report:
    rows: list[Row]
    assignments: tuple[Assignment, ...]
    titles: dict[str, str]
    """Of every level that was assigned or tried, by key, in the order of the columns."""
    faults: list[str]
    locked: list[PinRequirement] = field(default_factory=list)
    """For the learners and nested classes that are left out until a PIN is given."""

    def stuck(self) -> list[Stuck]:
        """The most recently active first."""
        found = (Stuck(row, *each) for row in self.rows for each in row.standings.items())
        stuck = (each for each in found if each.standing.stuck_on is not None)
        return sorted(stuck, key=lambda each: each.standing.last_at, reverse=True)

    def owed(self) -> list[Owed]:
        owed = (_owed(row, assignment) for assignment in self.assignments for row in self.rows)
        return [each for each in owed if each.missing or each.late]

    def slips(self) -> list[CommonSlip]:
        """Those that caught the most learners first."""
        makers: dict[tuple[str, str], list[Row]] = {}
        times: Counter[tuple[str, str]] = Counter()
        for row in self.rows:
            for level, standing in row.standings.items():
                for slip, count in standing.slips.items():
                    makers.setdefault((level, slip), []).append(row)
                    times[level, slip] += count
        slips = (CommonSlip(*key, rows, times[key]) for key, rows in makers.items())
        return sorted(slips, key=lambda each: (-len(each.learners), -each.times, each[:2]))


def build_report(
    folders: list[Path],
    data_folder: Path,
    settings: ClassSettings,
    shelf: Shelf,
    verified_pins: VerifiedPins = frozenset(),
    name_key: SortKey = fold_name,
) -> Generator[tuple[int, int], None, Report]:
    """Yields how many learners are done, and of how many."""
    faults = list_settings_conflicts(data_folder)
    scan = Scan(verified_pins, faults)
    works = gather(folders, data_folder, settings, scan)
    if not works and not scan.locked:
        raise InputError("\n".join([f"{folders[0]}: No journals or hand-ins are here.", *faults]))
    faults += [f"Work that needs the PIN of {each.owner} is left out." for each in scan.locked]
    rows = []
    for work in sorted(works, key=lambda work: (name_key(work.name), work.id)):
        rows.append(Row(work, standings_of(work, faults)))
        yield len(rows), len(works)
    return Report(rows, settings.assignments, _titles(rows, settings, shelf), faults, scan.locked)


def standings_of(work: Work, faults: list[str]) -> dict[str, Standing]:
    standings: dict[str, Standing] = {}
    for _, time, level, kind, task, detail in _events(work, faults):
        standing = standings.get(level) or standings.setdefault(level, Standing())
        standing.last_at = time
        if kind == "right":
            standing.answers += 1
            standing.misses.pop(task, None)
            standing.revealed.discard(task)
        elif kind == "wrong":
            _count_miss(standing, task, detail)
        elif kind == "hint":
            standing.hints += 1
        elif kind == "reveal":
            standing.revealed.add(task)
        elif kind == "win":
            standing.stars |= detail
            standing.won_at = standing.won_at or time
    return standings


def _events(work: Work, faults: list[str]) -> list[Event]:
    """Each once, oldest first. Whole records are let go at once: holding them doubles the time."""
    events: dict[tuple[str, Event], Event] = {}  # A record that reuses an id replaces nothing.
    damaged = 0
    for line in work.lines(faults):
        if not (record := decode(line)):
            damaged += bool(line.strip())
        elif is_excluded(record, work.excluded_ids):
            continue
        elif type(level := record.get("level")) is str:
            kind, slip = record["kind"], record.get("slip")
            detail: Any = slip if type(slip) is str else None
            if kind == "answer":
                kind = "right" if record.get("verdict") == "right" else "wrong"
            elif kind == "win":
                detail = stars_in(record)
            task = str(record.get("task"))
            event = get_logical_time(record), record["time"], level, kind, task, detail
            events[record["id"], event] = event
    if damaged:
        faults.append(f"{work.name}: damaged lines left out of the journal: {damaged}.")
    return sorted(events.values(), key=itemgetter(0))


def _count_miss(standing: Standing, task: str, slip: str | None) -> None:
    standing.answers += 1
    standing.wrong += 1
    standing.misses[task] = standing.misses.get(task, 0) + 1
    if slip is not None:
        standing.slips[slip] = standing.slips.get(slip, 0) + 1


def _owed(row: Row, assignment: Assignment) -> Owed:
    won = {key: s.won_at for key in assignment.levels if (s := row.standings.get(key)) and s.stars}
    late = [key for key, time in won.items() if assignment.is_overdue(_day(time))]
    return Owed(row, assignment, [key for key in assignment.levels if key not in won], late)


def _day(time: str) -> date:
    moment = local_time(time)
    return moment.date() if moment else date.min


def _titles(rows: list[Row], settings: ClassSettings, shelf: Shelf) -> dict[str, str]:
    """Assigned levels first, then the tower's from the ground up, then any others."""
    tried = {key for row in rows for key in row.standings}
    assigned = [key for assignment in settings.assignments for key in assignment.levels]
    built_in = [entry.id for entry in shelf.catalog.entries if entry.id in tried]
    titles = {key: shelf.title(key) for key in [*assigned, *built_in, *sorted(tried)]}
    uses = Counter(titles.values())
    return {key: f"{title} ({key})" if uses[title] > 1 else title for key, title in titles.items()}
