"""Levels that were written in each format must go on opening. Never edit these samples."""

import math
from pathlib import Path

import pytest

from core.level.calculation import Plan
from core.level.loading import load_level
from core.play.checking import check_level
from core.play.dealing import deal

FORMATS = Path(__file__).parents[2] / "data" / "formats"


@pytest.mark.parametrize("name", ["level.json", "pack/sum.json"])
def test_a_level_in_format_1_can_be_won(name):
    assert check_level(load_level(FORMATS / name), variants=1) == 1


def test_the_sample_has_every_kind_of_task_in_format_1():
    kinds = [task.kind for task in load_level(FORMATS / "level.json").tasks]
    assert kinds == ["enter", "choose", "rank", "steer", "moves", "wire", "repair", "train"]


def test_the_sample_in_format_2_can_be_won_and_takes_radians():
    level = load_level(FORMATS / "level-format-2.json")
    assert check_level(level, variants=1) == 1
    assert deal(Plan(level)).calculation["code"].value == pytest.approx([math.sin(3), math.cos(3)])
