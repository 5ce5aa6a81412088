"""A level being played. Each event goes into the journal first, so a play can be resumed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from core.errors import InputError
from core.level.calculation import Plan
from core.level.fingerprint import compute_fingerprint, matches_level
from core.level.format import Level
from core.level.variants import whole_numbers
from core.notation import ENGLISH, Notation
from core.play.dealing import deal, rule_for
from core.play.history import find_unfinished_run
from core.play.plain_json import plain_json
from core.play.rule import Answer, Mark, Note, Rule
from core.progress.journal import Journal
from core.progress.records import Record
from core.progress.storage import new_id

TRIES = 3
VARIANTS = 1_000_000
# What replaying a damaged record can raise.
_REPLAY_ERRORS = (ArithmeticError, AttributeError, InputError, LookupError, TypeError, ValueError)


class Play:
    """One go at a level, from its first task to its stars. With no journal, nothing is kept.

    `key` names the level in the journal, and is its id unless it comes from a file or a pack.
    """

    rule: Rule[Any]
    answer: Answer
    """The last answer to this step that was marked or kept as a draft, or its start."""
    solved: bool
    revealed: bool

    def __init__(
        self,
        level: Level,
        variant: int = 0,
        notation: Notation = ENGLISH,
        journal: Journal | None = None,
        key: str = "",
        levels_won: frozenset[str] = frozenset(),
        checked: bool = False,
    ) -> None:
        self.level, self.key, self.notation = level, key or level.id, notation
        self.steps = [task for task in level.tasks for _ in range(task.repeat)]
        self.step = 0
        self.run = new_id()
        self.aided = False
        self.wrong_tries = 0
        self._pars: list[bool] = []
        self._journal, self._last_record_id = journal, ""
        self._plan = Plan(level)
        self._first_variant, self._levels_won = variant, levels_won
        self._deal = deal(self._plan, variant, notation, checked)
        self._begin_step()

    @property
    def variant(self) -> int:
        return self._deal.variant

    @cached_property
    def fingerprint(self) -> str:
        return compute_fingerprint(self.level)

    @property
    def is_last_step(self) -> bool:
        return self.step == len(self.steps) - 1

    @property
    def won(self) -> bool:
        return self.solved and self.is_last_step

    @property
    def has_par(self) -> bool:
        return any(rule_for(task, self._deal).has_par for task in self.level.tasks)

    @property
    def stars(self) -> list[str]:
        """The stars that this play has earned, or is still on course for."""
        par = all(self._pars) if self.has_par else not self.wrong_tries
        earned = {"won": True, "unaided": not self.aided, "par": par}
        return [star for star, is_earned in earned.items() if is_earned]

    @property
    def hints_left(self) -> int:
        return len(self._all_hints()) - len(self.hints)

    def submit(self, answer: Answer, mark: Mark | None = None) -> Mark:
        """Mark an answer and record it. Pass `mark` if it was worked out in the background."""
        assert not (self.solved or self.revealed)
        mark = mark or self.rule.mark(answer)
        if mark.verdict == "unreadable":
            return mark
        self.answer = answer
        self._record(
            "answer",
            givens=plain_json(self._drawn_givens()),
            typed=answer,
            notation=[self.notation.decimal, self.notation.group],
            verdict=mark.verdict,
            slip=next(iter(mark.slips), None),
            par=mark.par,
        )
        if mark.verdict == "right":
            self._solve(answer, mark)
        elif not mark.free:
            self._count_try(mark)
        return mark

    def keep_draft(self, answer: Answer) -> None:
        """Record unfinished work, without marking it, so that it is there after a break."""
        is_open = not (self.solved or self.revealed)
        if is_open and answer != self.answer and self.rule.is_draft(answer):
            self.answer = answer
            self._record("draft", typed=answer)

    def hint(self) -> Note:
        """The next hint. When none is left, the worked solution."""
        if not self.hints_left:
            return self.reveal()
        self._record("hint")
        self.aided = True
        self.hints.append(self._all_hints()[len(self.hints)])
        return self.hints[-1]

    def reveal(self) -> Note:
        """Show the worked solution. The task must then be done again, with `retry`."""
        if not self.revealed:
            self._record("reveal")
        self.aided = self.revealed = True
        return self.rule.worked()

    def retry(self) -> None:
        """The same task again, on fresh numbers if the level has any."""
        self._redeal()
        self._begin_step()

    def advance(self) -> None:
        assert self.solved and not self.is_last_step
        self.step += 1
        if self.steps[self.step] is self.steps[self.step - 1]:
            self._redeal()
        self._begin_step()

    def _begin_step(self) -> None:
        dealt = replace(self._deal, levels_won=self._levels_won)
        self.rule = rule_for(self.steps[self.step], dealt)
        self.answer = self.rule.start()
        self.solved = self.revealed = False
        self.hints: list[Note] = []
        self.tries = 0
        self._missed: list[Any] = []
        self._was_close = False
        self._hints: list[Note] | None = None

    def _redeal(self) -> None:
        if self.level.is_random:
            self._deal = deal(self._plan, self.variant + 1, self.notation)

    def _solve(self, answer: Answer, mark: Mark) -> None:
        self.solved = True
        self.rule.accept(answer)
        if self.rule.has_par:
            self._pars.append(mark.par)
        if self.won:
            self._record("win", stars=self.stars)

    def _count_try(self, mark: Mark) -> None:
        """The first close answer is free, and the same miss twice counts once."""
        is_free = mark.read_as in self._missed or (mark.verdict == "close" and not self._was_close)
        self._missed.append(mark.read_as)
        self._was_close |= mark.verdict == "close"
        if not is_free:
            self.tries += 1
            self.wrong_tries += 1
        if self.tries == TRIES:
            self.reveal()

    def _all_hints(self) -> list[Note]:
        if self._hints is None:
            self._hints = self.rule.hints()
        return self._hints

    def _drawn_givens(self) -> dict[str, Any]:
        """Fixed givens are in the level, and very large ones can be drawn again."""
        givens = self._deal.calculation.givens.items()
        return {n: v for n, v in givens if len(self.level.given[n].choices) != 1 and v.size <= 256}

    def _record(self, kind: str, **fields: object) -> None:
        if self._journal is None:
            return
        heading = {
            "level": self.key,
            "hash": self.level.hash,
            "fingerprint": self.fingerprint,
            "run": self.run,
        }
        if not self._last_record_id:  # Merely looking at a level leaves no trace.
            start = self._journal.append("start", **heading, variant=self._first_variant)
            self._last_record_id = start["id"]
        place = {"variant": self.variant, "task": self.rule.task.id, "step": self.step}
        record = self._journal.append(
            kind, **heading, previous=self._last_record_id, **place, **fields
        )
        self._last_record_id = record["id"]

    def catch_up(self, records: Sequence[Record], journal: Journal) -> None:
        """Go through the events of an unfinished play, then carry on recording it."""
        drafts: list[Record] = []
        for record in records[1:]:
            if self.solved and not self.won:
                self.advance()
            if self.revealed and record["kind"] != "reveal":
                self.retry()
            if record["step"] != self.step or self.solved:
                continue  # An earlier record is damaged, or its file has not been synced yet.
            if record["kind"] == "draft":
                drafts.append(record)
            elif record["kind"] == "answer":
                drafts.clear()
                self._replay_answer(record)
            elif record["kind"] == "hint":
                self.aided = True
                if self.hints_left:  # The level may have fewer hints by now.
                    self.hint()
            elif record["kind"] == "reveal":
                drafts.clear()
                self.reveal()
        self._restore_latest_draft(drafts)
        self.rule.scene(self.answer)  # An answer that cannot be shown would bar the level for ever.
        self.run, self._last_record_id = records[0]["run"], records[-1]["id"]
        self._journal = journal
        if self.won:  # The app was stopped between the last answer and the win.
            self._record("win", stars=self.stars)
        elif self.solved:
            self.advance()
        elif self.revealed:
            self.retry()

    def _replay_answer(self, record: Record) -> None:
        """The recorded verdict stands, even if this version would mark the answer differently."""
        self.rule.notation = Notation(*record["notation"])
        mark, verdict = self.rule.recalled(record), record["verdict"]
        if mark.verdict != "unreadable":
            is_free = mark.free or mark.verdict == "right"
            is_par = bool(record.get("par"))
            self.submit(record["typed"], replace(mark, verdict=verdict, par=is_par, free=is_free))
        elif verdict == "right":
            self.answer = self.rule.solution()
            self._solve(self.answer, replace(mark, par=bool(record.get("par"))))
        self.rule.notation = self.notation

    def _restore_latest_draft(self, drafts: Sequence[Record]) -> None:
        """A draft that is invalid, or cannot be displayed, gives way to the one before it."""
        for record in reversed(drafts):
            with suppress(*_REPLAY_ERRORS):
                if self.rule.is_draft(record["typed"]):
                    self.rule.scene(record["typed"])
                    self.answer = record["typed"]
                    return


def open_play(
    level: Level,
    journal: Journal,
    notation: Notation,
    key: str = "",
    salt: str = "",
    afresh: bool = False,
    checked: bool = False,
) -> Play:
    """The learner's unfinished play of a level, or else a new one with numbers of their own."""
    key = key or level.id
    pack = key.removesuffix(level.id)
    journal.reload()  # Another computer may have continued this level.
    won = frozenset(str(win.get("level")).removeprefix(pack) for win in journal.of_kind("win"))
    records = journal.of_level(key)
    with suppress(*_REPLAY_ERRORS):  # The play then restarts. Stars are not affected.
        if not afresh and (run := find_unfinished_run(records)):
            fingerprint = compute_fingerprint(level)
            if any(matches_level(record, level.hash, fingerprint) for record in run):
                variant = run[0]["variant"]
                play = Play(level, variant, notation, key=key, levels_won=won, checked=checked)
                play.catch_up(run, journal)
                return play
    start_count = sum(record["kind"] == "start" for record in records)
    seed = f"{salt}\n{journal.learner.id}\n{key}\n{start_count}"
    return Play(
        level, int(whole_numbers(seed, 1, VARIANTS)[0]), notation, journal, key, won, checked
    )
