import json
from functools import reduce
from operator import getitem

import pytest

from core.level.catalog import load_catalog
from core.level.fingerprint import RELEASED_FINGERPRINTS_PATH, compute_fingerprint
from core.level.loading import load_level, parse_level
from tests.plays import level, level_data
from tests.storage_helpers import FORMATS


def create_document():
    return level_data(
        {"answer": "table['cat']", "cells": ["size"]},
        {"type": "choose", "options": [{"text": "Yes", "when": "x > 0"}, {"text": "No"}]},
        {"type": "rank", "by": "drawn"},
        {
            "type": "steer",
            "controls": {"x": {"options": ["low", "high"]}, "word": {"options": ["a", "b"]}},
            "goal": "x == 1",
            "solution": {"x": "1", "word": "b"},
        },
        {"type": "repair", "parts": [{"use": "+"}], "target": "x + x", "faults": [{"wiring": "x"}]},
        given={
            "x": {"value": 0},
            "word": {"text": "a"},
            "drawn": {"random": {"from": 1, "to": 9}, "columns": ["p", "q"]},
            "table": {
                "value": [[1, 2], [3, 4]],
                "rows": ["cat", "dog"],
                "columns": ["size", "age"],
            },
        },
        compute={"y": "x + 1"},
        slips=[{"id": "minus", "help": "Add.", "replace": {"y": "x - 1"}}],
    )


def changes_fingerprint(json_path, value):
    document = create_document()
    *parent_keys, key = (int(part) if part.isdigit() else part for part in json_path.split("."))
    reduce(getitem, parent_keys, document)[key] = value
    edited, original = parse_level(document), parse_level(create_document())
    return compute_fingerprint(edited) != compute_fingerprint(original)


@pytest.mark.parametrize(
    ("json_path", "value"),
    [
        *((key, "New") for key in ("title", "blurb", "intro", "outro", "$schema")),
        ("teaches", ["sums"]),
        ("optional", True),
        ("show", {"y": {"label": "Total", "role": "key", "decimals": 1}}),
        ("views", [{"type": "bars", "of": "drawn"}]),
        ("slips.0.help", "New"),
        ("given.x", 0.0),
        ("given.x.role", "query"),
        ("given.drawn.columns", ["r", "s"]),
        ("given.drawn.random.step", 1),
        ("given.table.rows", ["cat", "hound"]),
        ("tasks.0.prompt", "Use sin and 'dog'."),
        ("tasks.0.hints", ["New"]),
        ("tasks.0.after", "New"),
        ("tasks.0.hide", "y"),
        ("tasks.1.options.0.text", "New"),
        ("tasks.1.options.0.reason", "New"),
        ("tasks.2.items", ["first", "second"]),
        ("tasks.3.controls.x.options", ["off", "on"]),
        ("tasks.3.solution.x", "high"),
        ("tasks.4.parts.0.label", "New"),
        ("tasks.4.output", "New"),
        ("tasks.4.faults.0.help", "New"),
    ],
)
def test_display_keys_keep_the_fingerprint(json_path, value):
    assert not changes_fingerprint(json_path, value)


@pytest.mark.parametrize(
    ("json_path", "value"),
    [
        ("compute.y", "x + 2"),
        ("require", "x >= 0"),
        ("functions", {"double(v)": "2 * v"}),
        ("slips.0.replace.y", "x"),
        ("given.x", 1),
        ("given.drawn.random.to", 8),
        ("given.drawn.columns", ["p", "q", "r"]),
        ("given.table.rows", ["dog", "cat"]),
        ("given.table.columns", ["age", "size"]),
        ("tasks.0.id", "renamed"),
        ("tasks.0.decimals", 1),
        ("tasks.0.repeat", 2),
        ("tasks.1.options.0.when", "x < 0"),
        ("tasks.2.order", "ascending"),
        ("tasks.3.goal", "x == 0"),
        ("tasks.3.controls.x.options", ["low", "high", "top"]),
        ("tasks.3.controls.word.options", ["c", "b"]),
        ("tasks.4.parts.0.use", "*"),
        ("tasks.4.faults.0.wiring", "x + x + x"),
    ],
)
def test_calculation_and_task_keys_change_the_fingerprint(json_path, value):
    assert changes_fingerprint(json_path, value)


def test_the_angle_unit_counts_where_it_is_used_and_the_format_does_not():
    def get_fingerprint(answer, **keys):
        return compute_fingerprint(level({"answer": answer}, **keys))

    in_degrees = get_fingerprint("sin(30)", format=1)
    assert in_degrees == get_fingerprint("sin(30)", format=2, angles="degrees")
    assert in_degrees != get_fingerprint("sin(30)", format=2)
    assert get_fingerprint("1 + 2", format=1) == get_fingerprint("1 + 2", format=2)


def test_the_stored_definition_is_stable():
    """Journals hold this value, so it must survive any renaming in the code."""
    assert compute_fingerprint(load_level(FORMATS / "level.json")) == "9b3e6be2b6781917"


def test_built_in_levels_keep_their_released_fingerprints():
    """A level that is listed here restarts its learners' unfinished plays when they upgrade."""
    released = set(json.loads(RELEASED_FINGERPRINTS_PATH.read_bytes()).values())
    levels = [load_level(entry.path) for entry in load_catalog().entries]
    changed_ids = [each.id for each in levels if compute_fingerprint(each) not in released]
    assert changed_ids == ["past-the-guards"]
