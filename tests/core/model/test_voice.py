import json
import math
from dataclasses import replace
from itertools import pairwise

import pytest

from core.model.voice import VOICE_FOLDER, voice
from core.model.voice_training import RECIPES, recall, train_voice, unseen_loss

SCORES = json.loads((VOICE_FOLDER / "scores.json").read_bytes())["stages"]
FLOORS_WITH_NEW_WEIGHTS = (0, 1, 2, 4, 5, 6)


def said(floors, seed=0):
    return list(voice(floors).speak(seed))[-1]


def test_the_loss_on_unseen_stories_falls_with_each_set_and_is_as_stored():
    stages = [voice(floors) for floors in FLOORS_WITH_NEW_WEIGHTS]
    losses = [unseen_loss(stage.model) for stage in stages]
    assert losses[0] == pytest.approx(math.log(stages[0].model.tokenizer.size), abs=1e-3)
    assert all(later < earlier - 0.01 for earlier, later in pairwise(losses))
    assert losses == pytest.approx([stage.unseen_loss for stage in stages], abs=1e-3)


def test_the_finished_voice_recalls_names_and_objects():
    measured = recall(voice().model)
    assert measured >= 0.95
    assert measured == pytest.approx(SCORES["blocks"]["recall"], abs=0.005)


def test_each_set_has_the_parts_of_its_recipe_and_all_fit_in_ten_megabytes():
    for floors, recipe in zip(FLOORS_WITH_NEW_WEIGHTS, RECIPES.values(), strict=True):
        model = voice(floors).model
        assert model.config == recipe.untrained(model.tokenizer.size).config
    assert sum(path.stat().st_size for path in VOICE_FOLDER.rglob("*")) < 10**7


def test_it_loops_then_wanders_and_at_last_stops():
    assert said(2, seed=1).ids == said(2, seed=2).ids and len(set(said(2).ids[40:])) < 20
    assert said(3, seed=1).ids != said(3, seed=2).ids
    assert not said(6).stopped
    assert said(7).stopped and said(7).text.endswith((".", "!", '"'))


@pytest.mark.parametrize("threads", [1, 2])
def test_training_twice_writes_the_same_files(tmp_path, monkeypatch, threads):
    monkeypatch.setattr("core.model.voice_training.TEST_STORIES", 3)
    recipes = {name: replace(RECIPES[name], steps=2) for name in ("frequency", "blocks")}
    files = []
    for folder in (tmp_path / "a", tmp_path / "b"):
        assert list(train_voice(folder, recipes, 400, threads))[-1] == ("blocks", 4)
        files.append([path.read_bytes() for path in sorted(folder.rglob("*.*"))])
    assert len(files[0]) == 5 and files[0] == files[1]
