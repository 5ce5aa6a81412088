"""What the levels say about the voice, GPT-2 and trained models holds when they are run."""

import re

import numpy as np
import pytest

from core.level.text import text_in
from core.model.language_model import LanguageModel
from core.model.lesson_tokens import DIGITS
from core.model.story_cast import BOYS, GIRLS
from core.model.whereabouts import gpt2_folder
from tests.levels.built_in import (
    evaluate_expression,
    load_plan,
    load_rule,
    parse_number,
    requires_gpt2,
)

UNKNOWN_NAMES = ["Batman", "Robin", "Priya", "Olivia", "Santa", "Gustav", "Dracula", "Xi", "Zoë"]


def generate_caller_name(rule, guest):
    reply = text_in(evaluate_expression(rule, "caller", guest=guest)).text
    return re.match(r" me, (\w+)!", reply)[1]


@pytest.mark.parametrize("guest", GIRLS + BOYS)
def test_voice_copies_a_name_from_the_story_for_a_known_guest(guest):
    rule = load_rule("nobody-home", "who")
    assert generate_caller_name(rule, guest) in {guest, "Mia", "Tom"}
    assert rule.is_right({"guest": guest}) == (guest == "Gus")


def test_voice_claims_another_name_for_an_unknown_guest():
    rule = load_rule("nobody-home", "who")
    [example] = re.findall(r"such as (\w+), and it claims to be someone else", rule.task.after)
    for guest in {example, *UNKNOWN_NAMES}:
        assert guest not in GIRLS + BOYS
        assert generate_caller_name(rule, guest) in GIRLS + BOYS


def test_voice_loves_every_offered_gift():
    rule = load_rule("nobody-home", "love")
    for gift in rule.task.controls["gift"].options:
        reply = text_in(evaluate_expression(rule, "thanks", gift=gift)).text
        assert f"I love my {gift.split()[-1]}!" in reply


def test_only_the_named_head_is_needed_for_the_hat():
    finder, rule = load_rule("the-toy-finder", "find"), load_rule("the-toy-finder", "test")
    block, head = (parse_number(f"{name} #", finder.task.after) for name in ("Block", "head"))
    for index in np.ndindex(3, 4):
        heads = np.ones((3, 4))
        heads[index] = 0
        reply = text_in(evaluate_expression(rule, "reply", heads=heads.tolist())).text
        assert reply.startswith(" hat") == (index != (block - 1, head - 1))


def test_voice_adds_the_nine_sums_of_its_stories():
    rule = load_rule("never-lost-for-words", "blunder")
    words = ["four", "five", "six", "seven", "eight"]
    for first, second in np.ndindex(3, 3):
        reply = text_in(evaluate_expression(rule, "reply", had=first + 2, more=second + 2)).text
        assert reply.startswith(f" {words[first + second]}.")


def train_solution(rule):
    assert rule.mark(rule.solution()).verdict == "right"
    return rule.remembered(rule.solution()).last


def test_copy_task_trains_a_head_with_a_fixed_offset_whatever_the_digits():
    rule = load_rule("a-head-is-born", "copy")
    snapshot = train_solution(rule)
    trace = snapshot.lesson.run(snapshot.learner.weights, snapshot.lesson.unseen.inputs)
    query_positions = DIGITS + np.arange(DIGITS)
    offsets = query_positions - trace["blocks.0.pattern"].value[:, :, query_positions].argmax(-1)
    assert (offsets == DIGITS).mean(axis=(0, 2)).max() > 0.99
    assert "a fixed distance back" in rule.level.outro


def test_reverse_task_starts_a_new_model_that_differs_only_in_width():
    rules = [load_rule("a-head-is-born", task_id) for task_id in ("copy", "reverse")]
    copy, reverse = (next(rule.training(rule.start())) for rule in rules)
    configs = vars(copy.lesson.config), vars(reverse.lesson.config)
    assert {key for key in configs[0] if configs[0][key] != configs[1][key]} == {"width"}
    assert rules[1].task.prompt.startswith("A new model")


@requires_gpt2
def test_gpt2_has_a_fixed_offset_head_and_its_induction_heads_follow_content():
    calculation = load_rule("the-copycats", "find").calculation
    for period in (3, 5):
        words = ["jam", "tiger", "seven", "sofa", "melt"][:period]
        reading = f"read('gpt2', 'the {' '.join(words + words[:-1])}')"
        for block, head, expected_offset in ((5, 12, 1), (7, 10, period - 1)):
            weights = calculation[f"pattern({reading}, {block}, {head})"].value[-1]
            assert weights[::-1].argmax() == expected_offset


@requires_gpt2
def test_gpt2_sizes_in_outros_match_its_weights():
    config = LanguageModel.load(gpt2_folder()).config
    heads_outro = load_plan("two-heads").level.outro
    assert parse_number("runs # heads", heads_outro) == config.heads
    assert parse_number("reading all # features", heads_outro) == config.width
    assert parse_number("blend of #", heads_outro) == config.width / config.heads
    cache_growth = parse_number("grows by #", load_plan("the-notebook").level.outro)
    assert cache_growth == 2 * config.width * config.blocks
    neuron_count = parse_number("has # such", load_plan("penguin-patch").level.outro)
    assert neuron_count == config.widening * config.width
