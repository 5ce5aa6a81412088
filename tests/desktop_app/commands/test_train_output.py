"""`train` and the training room never lose a saved run: not to `--out`, a full disk or a kill."""

import errno
import json
import os
import shutil
import subprocess
import sys
from functools import partial
from itertools import count
from pathlib import Path

import pytest

from core.model import voice_training
from core.model.language_model import LanguageModel
from core.model.lesson import usual_settings
from core.model.runs import begin, reopen_run, save_run
from core.model.voice import VOICE_FOLDER
from core.play.training_runs import new_run_folder, saved_runs
from desktop_app.cli import main
from desktop_app.commands import train as train_command
from tests import checkpoints

SAMPLE = Path(__file__).parents[2] / "data" / "formats" / "trained-model"  # A `reverse` run.


def run_train(*words):
    return main(["train", *map(str, words)])


def read_files(directory):
    paths = directory.rglob("*")
    return {path.relative_to(directory): path.is_dir() or path.read_bytes() for path in paths}


@pytest.fixture
def old_run(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "run")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (SAMPLE, ["reverse", "--steps", 1]),
        (SAMPLE, ["xor", "--steps", 1]),
        (SAMPLE, ["reverse", "--steps", 1, "--resume", SAMPLE]),
        (VOICE_FOLDER / "pairs", ["copy", "--steps", 1]),
        (checkpoints.SAVED_MODEL, ["copy", "--steps", 1]),
        (VOICE_FOLDER, ["voice"]),
    ],
    ids=["same lesson", "other lesson", "resumed", "model", "sharded model", "voice"],
)
def test_out_onto_another_run_is_refused_before_training(tmp_path, capsys, source, words):
    directory = shutil.copytree(source, tmp_path / "run")
    assert run_train(*words, "--out", directory) == 1
    message = capsys.readouterr().err
    assert "already holds a run" in message and "%" not in message
    assert read_files(directory) == read_files(source)


def test_out_onto_a_file_is_refused(tmp_path, capsys):
    (path := tmp_path / "notes").write_text("mine")
    assert run_train("xor", "--steps", 1, "--out", path) == 1
    assert "is not a folder" in capsys.readouterr().err and path.read_text() == "mine"


def test_out_may_hold_other_files(tmp_path, monkeypatch):
    (tmp_path / "notes.txt").write_text("mine")
    monkeypatch.chdir(tmp_path)
    assert run_train("xor", "--steps", 1, "--out", ".") == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["notes.txt", "training.safetensors"]


def test_a_resumed_run_may_name_its_own_directory(old_run):
    words = ["--resume", old_run, "--out", old_run / ".." / "run"]
    assert run_train("reverse", "--steps", 1, *words) == 0
    assert reopen_run(old_run).step == reopen_run(SAMPLE).step + 1


def test_the_voice_is_saved_in_a_new_directory(tmp_path, monkeypatch):
    recipes = {"random": voice_training.RECIPES["random"]}
    train_voice = partial(voice_training.train_voice, recipes=recipes, stories=400)
    monkeypatch.setattr(train_command, "train_voice", train_voice)
    assert run_train("voice", "--out", tmp_path / "voice") == 0
    assert sorted(path.name for path in tmp_path.glob("*/*")) == ["random", "scores.json"]


@pytest.mark.parametrize("option", ["--out", "--resume"])
def test_a_run_saved_by_another_process_during_training_is_kept(
    tmp_path, monkeypatch, capsys, option
):
    directory, train = tmp_path / "run", train_command.train
    if option == "--resume":
        save_run(begin(usual_settings("xor")), directory)

    def train_during_another_save(start):
        shutil.copytree(SAMPLE, directory, dirs_exist_ok=True)
        return train(start)

    monkeypatch.setattr(train_command, "train", train_during_another_save)
    assert run_train("xor", "--steps", 3, option, directory, "--json") == 0
    assert json.loads(capsys.readouterr().out)["folder"] == str(tmp_path / "run-2")
    assert read_files(directory) == read_files(SAMPLE)
    assert reopen_run(tmp_path / "run-2").step == 3


def test_two_training_rooms_that_choose_one_name_keep_both_runs(tmp_path):
    directory = new_run_folder(tmp_path, "xor")
    for seed in (1, 2):
        save_run(begin(usual_settings("xor", seed=seed)), directory)
    assert {reopen_run(path).settings.seed for path, _ in saved_runs(tmp_path)} == {1, 2}


@pytest.mark.parametrize("written_file_count", [0, 1, 2])
@pytest.mark.parametrize("in_place", [False, True])
def test_a_full_disk_changes_nothing(
    old_run, tmp_path, monkeypatch, capsys, written_file_count, in_place
):
    calls, before = count(), read_files(tmp_path)

    def fail_when_full(_):
        if next(calls) >= written_file_count:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail_when_full)
    directory = old_run if in_place else tmp_path / "new"
    assert run_train("reverse", "--steps", 1, "--resume", old_run, "--out", directory) == 1
    assert f"Nothing could be saved in {directory}: No space" in capsys.readouterr().err
    assert read_files(tmp_path) == before


# Copies the directory before each rename and at the end: each copy is what a kill would leave.
SNAPSHOT_SCRIPT = """
import itertools, shutil, sys
from desktop_app.cli import main

home, copies, *words = sys.argv[1:]
numbers = itertools.count()
def copy_home():
    shutil.copytree(home, f"{copies}/{next(numbers)}")
sys.addaudithook(lambda event, arguments: event == "os.rename" and copy_home())
status = main(words)
copy_home()
sys.exit(status)
"""


@pytest.mark.parametrize("output_name", ["old", "new"])
def test_a_kill_at_any_point_of_a_save_leaves_only_whole_runs(tmp_path, output_name):
    home, copies = tmp_path / "home", tmp_path / "copies"
    old = shutil.copytree(SAMPLE, home / "trained" / "old")
    words = ["train", "reverse", "--steps=1", "--resume", old, "--out", old.with_name(output_name)]
    subprocess.run([sys.executable, "-c", SNAPSHOT_SCRIPT, home, copies, *words], check=True)
    steps = set()
    for copy in copies.iterdir():
        listed = {path for path, _ in saved_runs(copy)}
        assert listed == set(copy.glob("trained/[!.]*")) and copy / "trained" / "old" in listed
        for directory in listed:
            steps.add(reopen_run(directory).step)
            assert LanguageModel.load(directory).config == LanguageModel.load(SAMPLE).config
    assert steps == {reopen_run(SAMPLE).step, reopen_run(SAMPLE).step + 1}
