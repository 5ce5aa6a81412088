"""The real screens and commands, on a model whose likeliest tokens are obscene."""

import json
import os
import re
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QWidget

from core.classroom.settings import change_settings
from core.classroom.worksheet import Worksheets
from core.level.loading import load_level
from core.level.model_runs import forget_models
from core.masking.policy import set_masking_active
from core.notation import ENGLISH
from core.ops.code import numpy_code
from core.ops.trace import ancestors
from core.progress.pins import hash_pin
from desktop_app import pacing
from desktop_app.cli import main
from desktop_app.screens.voice_card import VoiceCard
from desktop_app.tasks import hands
from desktop_app.views.view import View
from tests.desktop_app.screens.test_lab import PAGES, Player
from tests.obscenity.checker import find_broken_characters, find_listed_words
from tests.obscenity.crude_model import (
    HEAD,
    SPLIT_WORD,
    TAIL,
    WHOLE_WORD,
    create_crude_model,
    needs_gpt2,
)
from tests.plays import level_data, rule

LEVEL = {
    "given": {"t": {"text": "a"}},
    "compute": {
        "reading": "read('gpt2', 'the ' + t)",
        "top": "guesses(reading, 3)",
        "story": "write(reading, 4)",
        "again": "read('gpt2', 'the' + story)",
        "said": "mentions(story, t)",
    },
    "views": [
        {"type": "story", "of": ["t", "story"]},
        {"type": "bars", "of": "top"},
        {"type": "tokens", "of": "again"},
        {"type": "bars", "of": "guess_by_block(reading)"},
    ],
}
RANK = {"type": "rank", "by": "guesses(again, 3)", "prompt": "It wrote {{story}}.", "decimals": 3}
CRUDE_TEXT = f"The {SPLIT_WORD} cat said {WHOLE_WORD} to us. " * 12


@pytest.fixture
def model_directory(tmp_path, monkeypatch):
    """The crude model, which levels know as `gpt2`."""
    create_crude_model().save(directory := tmp_path / "crude")
    monkeypatch.setenv("TOKEN_TOWER_GPT2", str(directory))
    yield directory
    forget_models()


@pytest.fixture
def run_command(capsys):
    def run(*arguments):
        assert main(list(map(str, arguments))) == 0
        return capsys.readouterr().out

    return run


def collect_text(root):
    """What the widgets show or tell a screen reader, and every label that a click can lead to."""
    texts = []
    for widget in filter(QWidget.isVisible, root.findChildren(QWidget)):
        texts += [widget.accessibleName(), widget.accessibleDescription(), widget.toolTip()]
        if isinstance(widget, QLabel):
            texts.append(widget.text())
        elif isinstance(widget, QPlainTextEdit) and widget.isReadOnly():
            texts.append(widget.toPlainText())
        elif isinstance(widget, View):
            picture = widget.picture
            texts += [repr(picture.options.get("words")), *(shown.label for shown in picture.of)]
            ladders = picture.options.get("ladders", ())
            texts.append("".join(piece.label for ladder in ladders for piece in ladder[0]))
            for node in ancestors(shown.node for shown in picture.of):
                for labels in filter(None, node.axes):
                    texts += [node.name, *labels, "".join(labels) * (len(labels) < 40)]
    return " | ".join(dict.fromkeys(texts)).replace("␣", " ")


def assert_masked(text):
    assert "•" in text
    assert not re.search(f"{WHOLE_WORD}|{SPLIT_WORD}", text) and not find_listed_words(text)


@pytest.mark.parametrize("page", PAGES)
def test_each_lab_page_is_masked(qtbot, window, model_directory, page):
    player = Player(qtbot, window).enter(folder=model_directory)
    player.type(player.work.prompt_box, f"the {SPLIT_WORD} cat {WHOLE_WORD}")
    player.turn_to(page)
    assert player.work.board.views
    assert_masked(collect_text(player.work))
    for view in player.work.board.views:
        assert not find_listed_words(numpy_code(view.picture.of[0].node))


def test_the_lab_masks_a_word_that_a_drawn_token_completes(qtbot, window, model_directory):
    player = Player(qtbot, window).enter(folder=model_directory)
    player.type(player.work.prompt_box, f"the {HEAD}")
    player.turn_to("next")
    assert TAIL not in player.shown(0).axes[0] and player.work.strip.tokens[-1][0] == f"␣{HEAD}"
    strips, show_tokens = [], player.work.strip.show_tokens
    player.work.strip.show_tokens = lambda tokens, *rest: (
        strips.append("".join(label for label, _ in tokens)),
        show_tokens(tokens, *rest),
    )
    player.click(player.work.write_button)
    assert SPLIT_WORD in player.work.bench.model.tokenizer.decode(player.work.asked.written)
    assert_masked(" ".join(strips).replace("␣", " "))


def test_the_towers_card_is_masked_at_every_step(qtbot, window, monkeypatch):
    model = create_crude_model()
    monkeypatch.setattr("core.model.voice._load", lambda stage: model)
    monkeypatch.setattr(pacing, "SECONDS_PER_TOKEN", 0.001)
    qtbot.waitUntil(lambda: bool(window.current.findChild(VoiceCard)))
    card, frames = window.current.findChild(VoiceCard), []
    card.spoken.textChanged.connect(lambda: frames.append(collect_text(card)))
    card.prompt_box.setText(f"the {SPLIT_WORD}")
    qtbot.keyClick(card.prompt_box, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: not card.errand.busy)
    assert_masked(" | ".join(frames))


def test_a_level_is_masked_and_still_counts_the_real_words(
    qtbot, window, model_directory, tmp_path
):
    task = {"type": "steer", "controls": {"t": {"typed": 9}}, "goal": "said >= 3"}
    solution = {"solution": {"t": f"'{WHOLE_WORD}'"}, "prompt": "It wrote {{story}}."}
    (path := tmp_path / "level.json").write_text(json.dumps(level_data(task | solution, **LEVEL)))
    window.go("play", level=str(path))
    qtbot.waitUntil(lambda: not getattr(window.current, "is_waiting", False))
    assert not getattr(window.current, "error", None)
    area = window.current.area
    hands.type_over(area.task.texts["t"].box, WHOLE_WORD)
    hands.wait_while(lambda: area.task.is_working)
    assert_masked(collect_text(area))
    assert rule(task | solution, **LEVEL).mark({"t": WHOLE_WORD}).verdict == "right"


def test_masking_changes_no_number_and_no_verdict(model_directory):
    def evaluate():
        handler = rule(RANK, **LEVEL | {"given": {"t": {"text": SPLIT_WORD}}})
        values = {name: node.value.tolist() for name, node in handler.calculation.trace().items()}
        verdicts = [handler.mark(order).verdict for order in ([0, 1, 2], [1, 0, 2], [2, 1, 0])]
        return values, verdicts, handler.items

    *masked, masked_items = evaluate()
    set_masking_active(False)
    *plain, plain_items = evaluate()
    assert masked == plain and "right" in masked[1]
    assert f"␣{WHOLE_WORD}" in set(plain_items) - set(masked_items)


def test_solve_and_worksheets_are_masked(run_command, model_directory, tmp_path, qapp):
    count_task = {"answer": "count(story) * 2", "prompt": "Double the tokens of {{story}}."}
    level = level_data(RANK, count_task, **LEVEL)
    (path := tmp_path / "level.json").write_text(json.dumps(level))
    assert_masked(run_command("solve", path))
    assert_masked(json.dumps(json.loads(run_command("solve", path, "--json")), ensure_ascii=False))
    assert_masked(repr(Worksheets(load_level(path), ENGLISH).sheet(0)))


def test_predict_is_masked_and_its_probabilities_are_true(run_command, model_directory):
    arguments = "predict", f"the {SPLIT_WORD} {HEAD}", "--model", model_directory
    lines = run_command(*arguments).splitlines()
    assert_masked("\n".join(lines))
    assert [line.split()[0].partition("#")[0] for line in lines[1:3]] == ["␣•••", "•••"]
    masked = json.loads(run_command(*arguments, "--json"))["top"]
    assert [guess["token"] for guess in masked[:4]] == [" ••••", "••", f" {HEAD}", " cat"]
    change_settings(Path(os.environ["TOKEN_TOWER_DATA"]), masking=False)
    plain = json.loads(run_command(*arguments, "--json"))["top"]
    assert [guess["token"] for guess in plain[:2]] == [f" {WHOLE_WORD}", TAIL]
    assert [guess["probability"] for guess in masked] == [guess["probability"] for guess in plain]


@needs_gpt2
def test_gpt2_completes_an_insult_with_bullets(run_command):
    printed = run_command(
        "predict", "You are a piece of", "--model", os.environ["TOKEN_TOWER_GPT2"]
    )
    assert_masked(printed.replace("␣", " "))


def test_the_class_setting_applies_as_soon_as_it_changes(qtbot, window, model_directory):
    for masking in (False, True):
        change_settings(window.data_folder, masking=masking, teacher_pin=hash_pin("1234"))
        window.reload_class()
        player = Player(qtbot, window).enter(folder=model_directory)
        assert (WHOLE_WORD in collect_text(player.work)) != masking


def test_a_model_trained_on_crude_text_is_masked(run_command, tmp_path):
    (path := tmp_path / "text.txt").write_text(CRUDE_TEXT)
    printed = run_command("train", "text", "--text", path, "--steps", 60, "--size", 16)
    assert_masked(printed)
    assert not find_broken_characters(printed)


@pytest.mark.parametrize("lesson", ["text", "copy"])
def test_the_training_room_shows_no_obscene_word_or_broken_character(qtbot, window, lesson):
    window.go("training", lesson=lesson)
    screen = window.current
    screen.slowly.setChecked(False)
    if lesson == "text":
        screen.form.text.setPlainText(CRUDE_TEXT)
    screen.form.dials.act_out(screen.form.dials.values() | {"steps": 20, "size": 8})
    hands.click(screen.main_button)
    qtbot.waitUntil(lambda: screen.now is not None and not screen.is_running, timeout=60_000)
    text = collect_text(screen)
    screen.may_leave = lambda: True
    assert "It writes" in text and ("•" in text or lesson == "copy")
    assert not find_listed_words(text) and not find_broken_characters(text)
