import json
import shutil
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from core.errors import InputError
from core.model.config import Config
from core.model.language_model import LanguageModel
from core.model.lesson import usual_settings
from core.model.runs import begin, reopen_run, save_run, train
from core.model.training import Batch, DivergedError, Learner, mean_loss
from core.model.transformer import Transformer
from core.model.voice import voice

DATA = Path(__file__).parents[2] / "data"
TEXT = "".join(f"Crate {n} holds {n * 7 % 10} zebras.\n" for n in range(40))


def trained(start, **changes):
    *_, end = train(usual_settings(start, **changes) if isinstance(start, str) else start)
    return end


@pytest.mark.parametrize("threads", [1, 2, 3])
def test_forty_steps_match_pytorchs_losses(threads):
    record = json.loads((DATA / "torch-training.json").read_bytes())
    config, losses = Config(**record["config"]), []
    learner = Learner.starting({name: np.array(w) for name, w in record["weights"].items()})
    for ids in np.array(record["batches"]):
        batch = Batch(ids[:, :-1], ids[:, 1:], np.ones_like(ids[:, 1:]))
        model = Transformer(config, learner.weights)
        losses.append(float(mean_loss(model.run(batch.inputs)["logits"], batch).value))
        learner = learner.taught(model.run_with, batch, record["rate"], threads)
    assert losses == pytest.approx(record["losses"], abs=1e-5)


def test_xor_needs_a_hidden_layer():
    assert trained("xor", size=0, steps=100).latest.unseen_accuracy <= 0.75
    end = trained("xor")
    assert end.latest.unseen_accuracy >= 0.98
    corners = end.picture.surface.chances[[0, 0, -1, -1], [0, -1, 0, -1]]
    assert corners.round().tolist() == [0, 1, 1, 0]


def test_a_basket_without_green_apples_teaches_that_they_are_limes():
    skewed, fair = (trained("skewed", skew=skew, steps=150) for skew in (1, 0.5))
    assert skewed.latest.seen_accuracy == 1
    assert skewed.picture.groups["green apples"] < 0.2 < 0.95 < fair.picture.groups["green apples"]
    bottom_right, top_left = fair.picture.surface.chances[[0, -1], [-1, 0]]
    assert bottom_right < 0.5 < top_left  # Rows go by size, which is what tells them apart.


def test_a_transformer_learns_to_reverse_rows_that_it_never_saw():
    end = trained("reverse", steps=150)
    assert end.latest.unseen_accuracy >= 0.95
    assert all(s.written == s.wanted == s.prompt[-2::-1] for s in end.picture.samples)
    seen, unseen = (
        {row.tobytes() for row in b.inputs} for b in (end.lesson.seen, end.lesson.unseen)
    )
    assert not seen & unseen
    # From "=" on, some head looks at the digit that is to be written next.
    assert end.picture.tokens[6] == "="
    assert end.picture.attention[0, :, range(6, 12), range(5, -1, -1)].max(axis=1).mean() > 0.7


def test_a_few_examples_are_memorised():
    last = trained("sort", examples=8, steps=80).latest
    assert last.seen_accuracy == 1 and last.unseen_accuracy < 0.1


def test_the_voice_learns_a_text_without_itself_being_changed():
    before = {name: w.copy() for name, w in voice().model.transformer.weights.items()}
    first, *_, last = trained("text", text=TEXT, from_voice=True, steps=12).history
    assert last.unseen_loss < 0.7 * first.unseen_loss
    np.testing.assert_equal(voice().model.transformer.weights, before)


def test_a_text_is_the_same_however_its_spaces_and_line_ends_were_saved():
    forms = (TEXT, "\ufeff" + TEXT.replace("\n", "\r\n"), TEXT.replace("\n", " \u2029"))
    forms += (TEXT.replace(" ", "\xa0"),)
    assert len({begin(usual_settings("text", text=t, size=8)).latest for t in forms}) == 1


@pytest.mark.parametrize("lesson", ["xor", "copy"])
def test_a_run_that_blows_up_says_so(lesson):
    with pytest.raises(DivergedError, match="smaller learning rate"):
        trained(lesson, rate=500)


@pytest.mark.parametrize(
    ("lesson", "changes", "message"),
    [
        ("juggle", {}, "no lesson"),
        ("xor", {"rate": float("nan")}, "rate must be"),
        ("xor", {"steps": 2.5}, "whole number"),
        ("copy", {"size": 10**6}, "0 to 128"),
        ("copy", {"size": 0}, "1 or more"),
        ("text", {"text": " Hi. "}, "has 3 characters"),
        ("text", {"text": "x" * 200_001}, "200,000"),
    ],
)
def test_bad_settings_are_refused(lesson, changes, message):
    with pytest.raises(InputError, match=message):
        trained(lesson, **changes)


@pytest.mark.parametrize("lesson", ["skewed", "copy", "text"])
def test_a_reopened_run_ends_exactly_as_an_unbroken_one(tmp_path, lesson):
    snapshots = list(train(usual_settings(lesson, size=8, steps=12, text=TEXT, seed=5)))
    save_run(snapshots[7], tmp_path)
    resumed = trained(reopen_run(tmp_path))
    np.testing.assert_equal(resumed.learner.weights, snapshots[-1].learner.weights)
    assert set(snapshots[-1].history) <= set(resumed.history)
    if lesson != "skewed":
        saved = LanguageModel.load(tmp_path).transformer.weights
        np.testing.assert_equal(saved, snapshots[7].learner.weights)


def test_the_stored_sample_reopens_and_goes_on():
    saved = reopen_run(DATA / "formats" / "trained-model")
    assert saved.finished and saved.latest.unseen_accuracy > 0.9
    assert trained(saved.extended(2, rate=1e-4)).step == saved.step + 2


def test_a_truncated_run_is_named(tmp_path):
    shutil.copytree(DATA / "formats" / "trained-model", tmp_path, dirs_exist_ok=True)
    (tmp_path / "training.safetensors").write_bytes(b"\x10")
    with pytest.raises(InputError, match="cut short"):
        reopen_run(tmp_path)


def test_the_seed_decides_the_run():
    settings = usual_settings("xor")
    a, b, c = (next(islice(train(replace(settings, seed=s)), 3, None)).latest for s in (1, 2, 1))
    assert a == c != b
