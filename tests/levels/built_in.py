"""Access to the tasks of built-in levels: their rules, settings, values and rendered text."""

import itertools
import re
from functools import cache

import numpy as np
import pytest

from core.level.calculation import Plan
from core.level.catalog import load_catalog
from core.level.loading import load_level
from core.model.whereabouts import gpt2_folder
from core.play.dealing import deal, rule_for

requires_gpt2 = pytest.mark.skipif(not gpt2_folder(), reason="GPT-2 has not been downloaded")


@cache
def load_plan(level_id):
    return Plan(load_level(load_catalog().find(level_id).path))


def load_rule(level_id, task_id, variant=0):
    plan = load_plan(level_id)
    [task] = (task for task in plan.level.tasks if task.id == task_id)
    return rule_for(task, deal(plan, variant))


def enumerate_settings(rule):
    """Every setting of a steer task whose controls are all numeric."""
    cells = [(name, cell.index) for name in rule.handles for cell in rule.free_cells(name)]
    handles = [rule.handles[name] for name, _ in cells]
    grids = [np.arange(h.low, h.high + h.step / 2, h.step).round(10) for h in handles]
    for values in itertools.product(*grids):
        setting = {name: rule.calculation.givens[name].astype(float) for name in rule.handles}
        for (name, index), value in zip(cells, values, strict=True):
            setting[name][index] = value
        yield {name: array.tolist() for name, array in setting.items()}


def find_winning_settings(rule):
    settings = [setting for setting in enumerate_settings(rule) if rule.is_right(setting)]
    assert settings
    return settings


def evaluate_expression(rule, expression, **setting):
    """The node for `expression`, with `setting` applied over the task's initial setting."""
    return rule.calculation_for(rule.start() | setting)[expression]


def render_prompt(rule):
    return rule.scene(rule.start()).fill(rule.task.prompt)


def render_after(rule, setting):
    return rule.scene(setting, solved=True).fill(rule.task.after)


def parse_number(template, text):
    """The number in `text` at the `#` of the regular expression `template`."""
    match = re.search(template.replace("#", r"(−?\d[\d,]*(?:\.\d+)?)"), text)
    assert match, f"{template!r} does not match {text!r}"
    return float(match[1].replace("−", "-").replace(",", ""))
