"""The lab's start token and trailing spaces, and the GPT-2 directory that it passes to levels."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt

from core.classroom.settings import change_settings
from core.level.faults import ModelMissing
from core.level.model_runs import forget_models
from core.model.whereabouts import gpt2_folder, set_chosen_gpt2_directory
from core.ops import products
from core.progress.pins import hash_pin
from desktop_app.cli import main
from desktop_app.screens.lab import loader, sources
from desktop_app.screens.play import PlayScreen
from desktop_app.style import apply_preferences
from desktop_app.window import Window
from tests.desktop_app.screens.test_lab import PAGES, Player, tiny_model
from tests.plays import level_data, value

GPT2_DIRECTORY = os.environ.get("TOKEN_TOWER_GPT2")
START_TOKEN_MODEL = Path(__file__).parents[2] / "data" / "checkpoints" / "save-pretrained"


@pytest.fixture
def player(qtbot, window, monkeypatch):
    monkeypatch.delenv("TOKEN_TOWER_GPT2", raising=False)
    monkeypatch.setattr("core.model.whereabouts._data_folders", {})
    yield Player(qtbot, window)
    set_chosen_gpt2_directory("")
    forget_models()


@pytest.fixture
def stand_in_directory(tmp_path, monkeypatch):
    """A tiny model that the lab takes for GPT-2."""
    directory = tiny_model(tmp_path / "stand-in", blocks=3)
    config = json.loads((directory / "tokenizer.json").read_bytes())
    monkeypatch.setattr(sources, "GPT2_SHAPE", (len(config["model"]["vocab"]), 8, 3, 2))
    return directory


def list_labels(player):
    return [label for label, _ in player.work.strip.tokens]


def toggle_start_token(player):
    player.press(player.work.start_token_switch, Qt.Key.Key_Space)


@pytest.mark.parametrize("prompt", ["Once there was a", "She", "Tom the cat"])
def test_the_start_token_switch_gives_a_levels_numbers(player, prompt):
    expected = value(f"guesses(read('voice', '{prompt}'), 10)")
    player.enter().type(player.work.prompt_box, prompt)
    assert not np.allclose(player.shown(1).value, expected, atol=1e-4)
    toggle_start_token(player)
    assert list_labels(player)[0] == "<|endoftext|>"
    np.testing.assert_allclose(player.shown(1).value, expected, atol=1e-5)


def test_every_page_and_writing_work_with_a_start_token(player):
    toggle_start_token(player.enter())
    labels = list_labels(player)
    player.click(player.work.step_button)
    assert list_labels(player)[:-1] == labels
    player.press(player.work.strip, Qt.Key.Key_Home)
    for page in PAGES:
        player.turn_to(page)
        assert player.work.board.views and not player.work.problem.isVisible()
    player.turn_to("tokens")
    assert list(player.shown(0).axes[0]) == labels[1:]


def test_a_tokenizers_own_start_token_is_not_doubled(player):
    player.enter(folder=START_TOKEN_MODEL).type(player.work.prompt_box, "a")
    switch = player.work.start_token_switch
    assert switch.isChecked() and not switch.isEnabled()
    assert len(list_labels(player)) == 2
    player.turn_to("tokens")
    assert list(player.shown(0).axes[0]) == list_labels(player)
    player.turn_to("embeddings")
    player.type(player.controls.word_boxes[0], "!")
    assert not player.work.problem.isVisible()


@pytest.mark.parametrize(
    "prompt", ["Once there was a ", "Once there was a   ", " Once there was a "]
)
def test_a_trailing_space_is_explained_and_can_be_trimmed(player, prompt):
    work = player.enter().work
    player.type(work.prompt_box, prompt.rstrip())
    expected, geometry = player.shown(1).value, work.board.geometry()
    assert not work.space_note.isVisible()
    player.type(work.prompt_box, prompt)
    assert work.space_note.isVisible() and "ends with a space" in work.space_note.text()
    assert work.board.geometry() == geometry
    player.click(work.trim_button)
    assert work.prompt_box.text() == prompt.rstrip() and not work.trim_button.isVisible()
    np.testing.assert_array_equal(player.shown(1).value, expected)


def test_predict_explains_a_trailing_space_and_can_trim_it(capsys):
    def predict(*arguments):
        assert main(["predict", *arguments, "--json"]) == 0
        printed = capsys.readouterr()
        return json.loads(printed.out), printed.err

    spaced, note = predict("Once there was a ")
    assert "--trim" in note
    assert predict("Once there was a ", "--trim") == predict("Once there was a") != (spaced, "")


def choose_directory(player, directory):
    player.enter().lab.open_folder(str(directory))
    player.qtbot.waitUntil(lambda: player.work.isVisible(), timeout=60_000)
    player.wait()


def restart_game(qtbot, window):
    set_chosen_gpt2_directory("")
    qtbot.addWidget(restarted := Window(window.data_folder))
    restarted.sign_in(window.learner)
    return restarted


def assert_playable(qtbot, window, level):
    window.go("play", level=level)
    qtbot.waitUntil(lambda: not getattr(window.current, "is_waiting", False), timeout=120_000)
    assert isinstance(window.current, PlayScreen), window.current.error


@pytest.fixture(scope="module")
def matmul_thread():
    """GPT-2 starts a thread that is meant to stay. Started here, it does not count as a leak."""
    products._HELPER.submit(int).result()


@pytest.mark.usefixtures("matmul_thread")
@pytest.mark.skipif(not GPT2_DIRECTORY, reason="needs GPT-2")
def test_the_copycats_plays_with_the_directory_chosen_in_the_lab(player, qtbot, window):
    choose_directory(player, GPT2_DIRECTORY)
    window.go("tower")
    assert_playable(qtbot, restart_game(qtbot, window), "the-copycats")


def test_the_chosen_directory_serves_levels_and_commands_and_outlasts_other_choices(
    player, qtbot, window, stand_in_directory, tmp_path
):
    level = level_data(
        {"answer": "p"}, compute={"p": "count(read('gpt2', 'the cat'))"}, optional=True
    )
    (path := tmp_path / "level.json").write_text(json.dumps(level))
    choose_directory(player, stand_in_directory)
    assert_playable(qtbot, window, str(path))
    choose_directory(player, tiny_model(tmp_path / "other"))
    assert_playable(qtbot, restart_game(qtbot, window), str(path))
    assert gpt2_folder() == stand_in_directory
    set_chosen_gpt2_directory("")
    assert main(["solve", str(path)]) == 0


def test_another_model_or_a_deleted_directory_is_not_taken_for_gpt2(
    player, stand_in_directory, tmp_path
):
    choose_directory(player, tiny_model(tmp_path / "other"))
    assert gpt2_folder() is None
    choose_directory(player, stand_in_directory)
    player.window.go("tower")
    shutil.rmtree(stand_in_directory)
    assert gpt2_folder() is None


@pytest.mark.parametrize("has_large_text", [False, True])
def test_the_message_for_a_missing_gpt2_is_not_clipped(player, qtbot, window, has_large_text):
    window.preferences.large_text = has_large_text
    apply_preferences(window.preferences)
    window.go("play", level="the-copycats")
    qtbot.wait(1)
    message = window.current.message
    assert message.text() == str(ModelMissing())
    assert message.height() >= message.heightForWidth(message.width())


def test_a_download_is_refused_in_a_class_even_if_it_was_on_offer(player, window, monkeypatch):
    monkeypatch.setattr(loader, "download", lambda *_: pytest.fail("a download was started"))
    player.enter().press(player.lab.model_box, Qt.Key.Key_Down)
    assert player.loader.action_button.isVisible()
    change_settings(window.data_folder, teacher_pin=hash_pin("1234"))
    player.click(player.loader.action_button)
    assert "switched off" in player.loader.message.text()
    change_settings(window.data_folder, downloads=True)
    player.press(player.lab.model_box, Qt.Key.Key_Down)
    assert player.loader.action_button.isVisible()
