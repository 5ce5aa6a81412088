import numpy as np
import pytest

from core.level.calculation import Plan
from core.level.catalog import load_catalog
from core.level.loading import load_level
from core.level.text_functions import is_slow
from core.play.dealing import deal, rule_for
from tests.plays import level


def test_steering_redoes_what_rests_on_the_control_and_shares_the_rest():
    compute = {"still": "b * 2", "moved": "a + still", "hidden": "scaled(b)"}
    made = level(given={"a": 1, "b": 5}, compute=compute, functions={"scaled(v)": "a * v"})
    start = deal(Plan(made)).calculation
    start.trace()
    steered = start.steered({"a": np.array(3.0)})
    assert (steered["moved"].value, steered["hidden"].value) == (13, 15)
    assert steered["still"] is steered["b * 2"] is start["still"]
    assert (start["moved"].value, start["hidden"].value) == (11, 5)


@pytest.mark.parametrize("floor", range(10))
def test_a_steered_calculation_is_the_same_as_a_fresh_one(floor):
    for entry in (entry for entry in load_catalog().entries if entry.floor == floor):
        made = load_level(entry.path)
        tasks = [task for task in made.tasks if task.kind == "steer" and not is_slow(made)]
        for task in tasks:
            rule = rule_for(task, deal(Plan(made)))
            rule.scene(rule.start())
            steered = rule.calculation_for(rule.solution())
            fresh = steered.changed({})
            for one, other in zip(*map(rule.on_screen, (steered, fresh)), strict=True):
                assert (one.name, one.role, one.axes) == (other.name, other.role, other.axes)
                # Shared nodes may have had their rounding error corrected; fresh ones have not.
                np.testing.assert_allclose(one.value, other.value, 1e-14, 1e-15, err_msg=entry.id)
