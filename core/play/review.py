"""Reads a level as a colleague would: every fault that it can find, each with its line."""

import json
import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from core.level.calculation import Calculation, Plan
from core.level.faults import LevelError, ModelMissing, at
from core.level.format import Level
from core.level.formulas import find_formulas
from core.level.loading import faults_of_form, parse_level
from core.level.placeholders import replace_placeholders
from core.level.places import is_within, line_of, spots
from core.level.source import as_text, parse_json
from core.level.syntax import parse
from core.level.usage import unused_results
from core.level.variants import draw_givens
from core.marking.key import Unfair
from core.ops.effort import limited
from core.ops.logic import holds
from core.play.checking import VARIANTS, play_task, play_variants
from core.play.dealing import MOST_REDRAWS, dealing_effort, rule_for
from core.play.rule import Deal

MOST_FAULTS = 20


@dataclass(frozen=True)
class Finding:
    cause: str
    place: str
    """A path of keys, or for a fault of JSON itself a line and column."""
    line: int

    def __str__(self) -> str:
        line = f"line {self.line}" if self.line and not self.place.startswith("line ") else ""
        where = ", ".join(filter(None, (line, self.place)))
        return f"{where}: {self.cause}" if where else self.cause


@dataclass
class Review:
    level: Level | None = None
    played: int = 0
    faults: list[Finding] = field(default_factory=list)
    notes: list[Finding] = field(default_factory=list)
    """Things that look unmeant, but do not stop the level from being played."""


def review(content: bytes | str, variants: int = VARIANTS) -> Review:
    *_, last = reviewing(content, variants)
    return last


def reviewing(content: bytes | str, variants: int = VARIANTS) -> Generator[Review]:
    """The review so far, after each variant. Raises ModelMissing if it cannot be played here."""
    try:
        data = parse_json(content)
    except LevelError as fault:
        line = re.match(r"line (\d+)", fault.place)
        yield Review(faults=[Finding(fault.cause, fault.place, int(line[1]) if line else 1)])
        return
    text = as_text(content)
    if faults := faults_of_form(data):
        yield Review(faults=_findings(faults, text))
        return
    level, played = parse_level(data), 0
    notes = _findings([*_unused(level), *_lint_placeholders(level, text)], text)
    try:
        for played in play_variants(level, variants):
            yield Review(level, played, notes=notes)
    except ModelMissing:
        raise
    except LevelError as fault:
        faults = [fault] if played else [*_other_faults(level), fault]
        yield Review(level, played, _findings(faults, text))


def _unused(level: Level) -> Iterator[LevelError]:
    for name in unused_results(level):
        cause = f"Nothing uses “{name}”. Show it, ask for it or remove it."
        yield LevelError(cause, f"compute.{name}")


def _lint_placeholders(level: Level, text: str) -> Iterator[LevelError]:
    """Braces that look meant to show a value, but do not."""
    names = {*level.given, *level.compute}
    for spot in spots(text):
        if not (spot.start.startswith('"') and "{" in spot.start):
            continue
        prose = source = json.loads(spot.start)
        for formula in find_formulas(source):
            prose = prose.replace(source[formula.start : formula.end], " ")
            remainder = replace_placeholders(f"$${formula.latex}$$", names, lambda _: "{}")
            for expression in re.findall(r"\{\{([^{}\\]+)\}\}", remainder):
                if names.intersection(re.findall(r"\w+", expression)):
                    cause = (
                        f"A formula shows only a name's value. Name “{expression}” in “compute”."
                    )
                    yield LevelError(cause, spot.place)
        for name in re.findall(r"(?<!\{)\{(\w+)\}", prose):
            if name in names:
                yield LevelError("To show its value, write {{" + name + "}}.", spot.place)


def _other_faults(level: Level) -> list[LevelError]:
    """Tries each expression and task by itself, so that one fault does not hide the rest."""
    faults: list[LevelError] = []

    @contextmanager
    def noted(place: str) -> Iterator[None]:
        try:
            with at(place):
                yield
        except LevelError as fault:
            is_bad_luck = level.is_random and isinstance(fault.__cause__, Unfair)
            if not (is_bad_luck or isinstance(fault, ModelMissing)):
                faults.append(fault)

    for name, text in level.compute.items():
        with noted(f"compute.{name}"):
            parse(text)
    with noted("require"):
        if calculation := _allowed_draw(Plan(level)):
            for name in level.compute:
                with noted(f"compute.{name}"):
                    calculation[name]
            for position, task in enumerate(level.tasks):
                with noted(f"tasks[{position}]"):
                    rule = rule_for(task, Deal(calculation))
                    rule.require_fair()
                    play_task(rule)
    return faults


def _allowed_draw(plan: Plan) -> Calculation | None:
    with limited(dealing_effort()):
        for redraws in range(MOST_REDRAWS if plan.level.is_random else 1):
            calculation = Calculation(plan, draw_givens(plan.level, 0, redraws))
            if all(holds(calculation[condition]) for condition in plan.level.require):
                return calculation
    return None


def _findings(faults: list[LevelError], text: str) -> list[Finding]:
    """From the top of the file down. A fault that was met by several routes is told once."""
    found: list[Finding] = []
    for fault in faults:
        place = _narrowed(fault, text)
        same = (other for other in found if other.cause == fault.cause)
        if not any(is_within(o.place, place) or is_within(place, o.place) for o in same):
            found.append(Finding(fault.cause, place, line_of(text, place)))
        if len(found) == MOST_FAULTS:
            break
    return sorted(found, key=lambda finding: finding.line)


def _narrowed(fault: LevelError, text: str) -> str:
    """A fault that quotes an unknown word is placed at the one value that has the word."""
    word = re.match(r"(?:The name|There is no(?: \w+)?) “(.+?)”", fault.cause)
    if not word:
        return fault.place
    whole_word = re.compile(rf"(?<!\w){re.escape(word[1])}(?!\w)")
    inside = (spot for spot in spots(text) if is_within(spot.place, fault.place))
    places = [spot.place for spot in inside if whole_word.search(spot.start)]
    return places[0] if len(places) == 1 else fault.place
