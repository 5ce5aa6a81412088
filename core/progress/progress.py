"""Stars, open levels and what to play next. All are worked out from the journal."""

from core.level.catalog import LOBBY, ROOF, Catalog, Entry, Floor
from core.progress.journal import Journal
from core.progress.records import Record

STARS = ("won", "unaided", "par")
# How many levels of a floor may be left unwon on the way, so that a hard one never blocks.
SLACK = 1


class Progress:
    """Where a learner stands at this moment. Make a new one after a win.

    A teacher can unlock `open_floors`, with all their levels, and the `assigned` levels.
    """

    def __init__(
        self,
        catalog: Catalog,
        journal: Journal,
        open_floors: frozenset[int] = frozenset(),
        assigned: frozenset[str] = frozenset(),
    ) -> None:
        self.catalog = catalog
        self._open_floors, self._assigned = open_floors, assigned
        self._stars = _stars_by_level(journal)
        bosses = [entry.floor for entry in catalog.entries if entry.boss and self.is_won(entry.id)]
        self.floors_won = max(_climbed([*bosses, *_floors_on_record(journal)]), default=0)
        self.top_open_floor = self._find_top_open_floor()

    def stars(self, level_id: str) -> frozenset[str]:
        """Which of `STARS` the level has earned, over all its wins."""
        return self._stars.get(level_id, frozenset())

    @property
    def total_stars(self) -> int:
        """Including those of levels that have since been removed, or were played from a file."""
        return sum(map(len, self._stars.values()))

    def is_won(self, level_id: str) -> bool:
        return level_id in self._stars

    def is_floor_open(self, floor: int) -> bool:
        return floor <= self.top_open_floor or floor in self._open_floors

    def is_open(self, level_id: str) -> bool:
        """Whether it may be played. A level from outside the tower always may."""
        entry = self.catalog.find(level_id)
        if entry is None or entry.boss or entry.floor <= self.floors_won or self.is_won(level_id):
            return True
        if entry.floor in self._open_floors or level_id in self._assigned:
            return True
        return self.is_floor_open(entry.floor) and self._is_within_reach(entry)

    @property
    def next_level(self) -> Entry | None:
        """The first open, unwon level beyond the newest win; failing that, any that was skipped."""
        entries = self.catalog.entries
        newest = next(filter(None, map(self.catalog.find, reversed(self._stars))), None)
        start = entries.index(newest) + 1 if newest else 0
        waiting = [
            entry
            for entry in entries[start:] + entries[:start]
            if not self.is_won(entry.id)
            and self.is_floor_open(entry.floor)
            and self.is_open(entry.id)
        ]
        return min(waiting, key=lambda entry: entry.optional, default=None)

    def _is_within_reach(self, entry: Entry) -> bool:
        row = [other for other in self.catalog.floors[entry.floor].entries if not other.boss]
        place = row.index(entry)
        skipped = sum(not (other.optional or self.is_won(other.id)) for other in row[:place])
        return skipped <= SLACK or any(self.is_won(other.id) for other in row[place:])

    def _find_top_open_floor(self) -> int:
        # A floor with a win on it stays open, whatever is added to the floors below.
        won = (e for e in self.catalog.entries if not e.boss and self.is_won(e.id))
        # But a level that was assigned opens nothing beyond itself.
        visited = [entry.floor for entry in won if entry.id not in self._assigned]
        top = max([self.floors_won + 1, *visited])
        while top < ROOF and self._lets_through(self.catalog.floors[top]):
            top += 1
        return top

    def _lets_through(self, floor: Floor) -> bool:
        """A floor without a boss is passed by winning its levels, and an unbuilt one at once."""
        if any(entry.boss for entry in floor.entries):
            return False
        return all(entry.optional or self.is_won(entry.id) for entry in floor.entries)


def record_floors_won(catalog: Catalog, journal: Journal) -> None:
    """Write down a newly won floor, so that it stays won if its boss is ever replaced."""
    won = Progress(catalog, journal).floors_won
    if won > max(_climbed(_floors_on_record(journal)), default=0):
        bosses = [entry.id for entry in catalog.floors[won].entries if entry.boss]
        win = next(win for win in journal.of_kind("win") if win.get("level") in bosses)
        journal.append("floor", floor=won, derived_from=win["id"])


def stars_in(win: Record) -> frozenset[str]:
    listed = win["stars"] if isinstance(win.get("stars"), list) else []
    return frozenset(star for star in STARS if star == "won" or star in listed)


def _stars_by_level(journal: Journal) -> dict[str, frozenset[str]]:
    """In the order in which the levels were first won."""
    stars: dict[str, frozenset[str]] = {}
    for win in journal.of_kind("win"):
        if isinstance(level := win.get("level"), str):
            stars[level] = stars.get(level, frozenset()) | stars_in(win)
    return stars


def _floors_on_record(journal: Journal) -> list[int]:
    floors = (record.get("floor") for record in journal.of_kind("floor"))
    return [floor for floor in floors if isinstance(floor, int)]


def _climbed(floors: list[int]) -> list[int]:
    return [floor for floor in floors if LOBBY < floor < ROOF]
