"""What must hold of every built-in level, and of the campaign as a whole."""

import re
from functools import cache

import numpy as np
import pytest

from core.level.calculation import Plan
from core.level.catalog import ROOF, load_catalog
from core.level.loading import load_level
from core.level.text_functions import is_slow, needs_gpt2
from core.model.whereabouts import gpt2_folder
from core.ops.explain import origin
from core.ops.library import all_slips
from core.play.checking import check_level
from core.play.dealing import deal, rule_for
from core.play.rule import Deal
from tests.learners.lesson import slipped_answers
from tests.levels import sight
from tools.puzzle_odds import random_setting, wins

CATALOG = load_catalog()
HANDS_ON = {"steer", "wire", "repair", "train"}
NOTHING_CHANGES = {("the-cat-sat", "still"), ("the-notebook", "stale")}
"""Here the discovery is that the hidden rows will turn out equal to rows on screen."""


@cache
def written(entry):
    return load_level(entry.path)


def playable(entry):
    if needs_gpt2(written(entry)) and not gpt2_folder():
        pytest.skip("GPT-2 has not been downloaded")
    return written(entry)


def each_level(*task_types, from_floor=0):
    entries = [
        entry
        for entry in CATALOG.entries
        if entry.floor >= from_floor and (not task_types or {*task_types} & {*entry.task_types})
    ]
    return pytest.mark.parametrize("entry", entries, ids=lambda entry: entry.id)


def rules(dealt, *task_types):
    tasks = dealt.calculation.level.tasks
    return [rule_for(task, dealt) for task in tasks if task.type in task_types]


@each_level()
def test_its_solution_wins_and_wrong_answers_lose(entry):
    assert check_level(playable(entry), variants=2)


@each_level()
def test_it_has_a_blurb_an_outro_and_something_to_teach(entry):
    level = written(entry)
    assert level.blurb and level.outro and level.teaches


@each_level("enter", "choose", "rank")
def test_no_open_answer_can_be_reached(entry):
    plain = deal(Plan(playable(entry)))
    nudged = Deal(sight.nudged(plain.calculation))
    kinds = "enter", "choose", "rank"
    for before, rule in zip(rules(plain, *kinds), rules(nudged, *kinds), strict=True):
        secrets = {cell for cell in rule.secret if origin(cell).node.op}
        # A number that the nudge left alone, such as a masked 0, may be anywhere by chance.
        values = [*{cell.value for cell in secrets} - {cell.value for cell in before.secret}]
        if (entry.id, rule.task.id) in NOTHING_CHANGES:
            values = []
        assert sight.reached(sight.shown_nodes(rule), secrets, values) == [], rule.task.id
        if rule.task.type == "enter":
            answers = [*before.wrong_answers(), *slipped_answers(entry.path, before)]
            notes = [*rule.hints(), *(rule.mark(answer).note for answer in answers)]
            lines = [line for note in notes for line in note.lines]
            for line in lines:
                numbers = [piece.cell.value for piece in line.pieces if piece.cell]
                assert not sight.among(numbers, values), f"{rule.task.id}: {line}"


@each_level("enter")
def test_no_text_spells_out_an_answer_that_never_changes(entry):
    plan = Plan(playable(entry))
    for variants in zip(*(rules(deal(plan, n), "enter") for n in range(3)), strict=True):
        spelt = [
            set(re.findall(r"−?\d+(?:\.\d+)?", " ".join([r.task.prompt, *r.task.hints])))
            >= set(r.solution())
            for r in variants
        ]
        assert not all(spelt), variants[0].task.id


@each_level("enter")
def test_the_numbers_that_a_sum_needs_are_on_screen(entry):
    plan = Plan(playable(entry))
    for rule in (rule for variant in range(2) for rule in rules(deal(plan, variant), "enter")):
        assert not sight.unseen_givens(rule), rule.task.id


def luck(variants, first_tries):
    """The share of random settings that win. More are tried only while it is too near to call."""
    random, outcomes, known = np.random.default_rng(0), [], {}
    for tries, clear in ((first_tries, 0.02), (300, 0.035), (2000, 1)):
        while len(outcomes) < tries:
            rule = variants[len(outcomes) % len(variants)]
            setting = random_setting(rule, random)
            if (key := (rule, str(setting))) not in known:
                known[key] = wins(rule, setting)
            outcomes.append(known[key])
        if np.mean(outcomes) < clear:
            break
    return np.mean(outcomes)


@each_level("steer", from_floor=2)
def test_luck_seldom_wins_a_puzzle(entry):
    level = playable(entry)
    deals = [deal(Plan(level), variant) for variant in range(2 if level.is_random else 1)]
    for variants in zip(*(rules(dealt, "steer") for dealt in deals), strict=True):
        assert luck(variants, 20 if is_slow(level) else 60) < 0.05, variants[0].task.id


def test_the_campaign_is_long_and_mostly_hands_on():
    assert CATALOG.faults == ()
    assert len(CATALOG.entries) >= 72
    hands_on = [entry for entry in CATALOG.entries if HANDS_ON & {*entry.task_types}]
    assert len(hands_on) >= len(CATALOG.entries) / 2


def test_each_floor_above_the_lobby_has_one_boss():
    assert [entry.floor for entry in CATALOG.entries if entry.boss] == [*range(1, ROOF + 1)]


def test_every_slip_is_caught_or_repaired_somewhere():
    tasks = [task for entry in CATALOG.entries for task in written(entry).tasks]
    met = {slip for task in tasks if task.type == "enter" for slip in task.catches}
    met |= {fault.slip for task in tasks if task.type == "repair" for fault in task.faults}
    specific = [slip for slip in all_slips().values() if not slip.general]
    assert [slip.id for slip in specific if not slip.is_named_in(met)] == []
