import shutil
from pathlib import Path

from core.level.loading import load_level
from core.notation import ENGLISH
from core.play.play import open_play
from core.progress.journal import Journal
from core.progress.learners import create_learner

SAMPLE = Path(__file__).parents[2] / "data" / "formats" / "draft"


def test_a_stored_draft_comes_back_with_its_loose_end(tmp_path):
    learner = create_learner(tmp_path, "Ada")
    shutil.copy(SAMPLE / "run.jsonl", learner.folder)
    play = open_play(load_level(SAMPLE / "level.json"), Journal(learner), ENGLISH)
    [part] = play.answer["parts"].values()
    assert (play.variant, part["part"], part["from"]) == (802695, "multiply", ["you", None])
