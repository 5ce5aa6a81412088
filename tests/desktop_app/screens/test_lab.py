import hashlib
import shutil
import threading
import time
import weakref
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt

from core.errors import InputError
from core.level.model_runs import model_named
from core.model.bpe_training import train_tokenizer
from core.model.config import Config, random_weights
from core.model.download import Progress, RemoteFile, RemoteModel
from core.model.language_model import LanguageModel
from core.model.lesson import usual_settings
from core.model.runs import begin, save_run
from core.model.study import Bench
from core.model.transformer import Transformer
from core.model.voice import VOICE_FOLDER, voice
from core.ops.code import numpy_code
from core.ops.explain import explain, origin, source_cells
from desktop_app.screens.lab import loader, sources
from tests.formulas import recompute

LEFT = Qt.MouseButton.LeftButton
PAGES = ["tokens", "embeddings", "attention", "neurons", "stream", "guesses", "next", "parameters"]


class Player:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    def enter(self, **arguments):
        self.window.go("lab", **arguments)
        self.lab = self.window.current
        self.work, self.loader = self.lab.work, self.lab.loader
        self.controls = self.work.controls
        return self.wait()

    def wait(self):
        self.qtbot.waitUntil(lambda: not (self.loader.errand.busy or self.work.errand.busy))
        self.qtbot.wait(1)
        return self

    def click(self, widget, **where):
        self.qtbot.mouseClick(widget, LEFT, **where)
        self.wait()

    def press(self, widget, key):
        self.qtbot.keyClick(widget, key)
        self.wait()

    def type(self, box, text):
        box.setText(text + "x")
        self.press(box, Qt.Key.Key_Backspace)

    def turn_to(self, page):
        tabs = self.controls.tabs
        self.click(tabs, pos=tabs.tabRect(PAGES.index(page)).center())

    def shown(self, picture):
        return self.work.board.views[picture].picture.of[0].node

    @property
    def models(self):
        return [self.lab.model_box.itemText(n) for n in range(self.lab.model_box.count())]


@pytest.fixture
def player(qtbot, window, monkeypatch):
    monkeypatch.delenv("TOKEN_TOWER_GPT2", raising=False)
    return Player(qtbot, window)


def tiny_model(folder, **parts):
    tokenizer = train_tokenizer("the cat sat on the mat " * 9, 270)
    config = Config(tokenizer.size, 64, 8, **{"blocks": 2, "heads": 2} | parts)
    LanguageModel(Transformer(config, random_weights(config, 0)), tokenizer).save(folder)
    return folder


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """Stands in for the download. Each call takes one of `faults`, or else arrives."""
    real = tiny_model(tmp_path / "published")
    files = [(path.name, path.read_bytes()) for path in real.iterdir()]
    listed = (RemoteFile(name, len(body), hashlib.sha256(body).hexdigest()) for name, body in files)

    class Hub:
        model = RemoteModel("tiny", "Tiny", "owner/tiny", "abc", tuple(listed))
        calls, closed, faults = 0, 0, ()

    def download(model, data_folder):
        Hub.calls += 1
        fault = Hub.faults[Hub.calls - 1 : Hub.calls]
        try:
            yield Progress(model.size // 2 + 1, model.size)
            while "slow" in fault:
                time.sleep(0.002)
                yield Progress(model.size // 2 + 1, model.size)
        except GeneratorExit:
            Hub.closed += 1
            raise
        if fault:
            raise InputError("The connection was lost.")
        return shutil.copytree(real, model.folder(data_folder))

    monkeypatch.setattr(sources, "MODELS", {"tiny": Hub.model})
    monkeypatch.setattr(loader, "download", download)
    return Hub


@pytest.mark.parametrize("page", PAGES)
def test_a_number_in_every_picture_explains_itself(player, page):
    player.enter().turn_to(page)
    for _ in range(max(player.controls.part_box.count(), 1)):
        assert len(player.work.board.views) == 2, player.work.problem.text()
        for view in player.work.board.views:
            view.settle()
            spot = view.canvas.spots[0] if view.canvas.spots else view.canvas.fields[0].spot(1, 1)
            player.qtbot.mouseClick(view.viewport(), LEFT, pos=spot.rect.center().toPoint())
            cell = player.work.board.inspector.cell
            assert recompute(explain(cell) or cell) == pytest.approx(cell.value, abs=1e-4)
            printed = []
            exec(numpy_code(cell), {"print": printed.append})
            assert printed == [pytest.approx(cell.value, abs=1e-4)]
        player.press(player.controls.part_box, Qt.Key.Key_Down)
    assert player.window.size().toTuple() == (1280, 680)


def test_a_chance_is_the_models_own_and_leads_back_to_a_weight(player):
    player.enter().type(player.work.prompt_box, "Once there was a")
    player.click(player.work.strip.viewport(), pos=player.work.strip.box_of(1).center().toPoint())
    expected = voice().model.predict(voice().model.encode("Once there"), 3)
    assert player.shown(1).axes[0][0] == expected[0].token
    np.testing.assert_allclose(player.shown(1).value[:3], [g.probability for g in expected], 1e-3)
    view, inspector = player.work.board.views[1], player.work.board.inspector
    player.click(view.viewport(), pos=view.canvas.spots[0].rect.center().toPoint())
    while origin(inspector.cell).node.op:
        inspector.follow(next(source_cells(explain(inspector.cell))))
    assert origin(inspector.cell).node.role == "weight"


def test_switching_a_head_off_shows_the_chances_with_and_without_it(player):
    player.enter().click(player.work.heads, pos=player.work.heads.square(1, 1).center().toPoint())
    before = player.shown(1).value
    player.press(player.controls.head_switch, Qt.Key.Key_Space)
    ids = voice().model.encode(player.work.prompt_box.text())
    [expected] = voice().model.without([(1, 1)]).predict(ids, 1)
    assert player.shown(1).value.max() == pytest.approx(expected.probability, abs=1e-5)
    assert player.work.board.views[1].picture.extras["target"].node.value.max() == before.max()
    assert "The largest change" in player.controls.sentence.text()
    assert (np.diff(player.shown(1).value) <= 0).all()
    player.click(player.controls.all_on_button)
    np.testing.assert_array_equal(player.shown(1).value, before)


def test_the_dials_shape_the_chances_and_the_token_that_is_drawn(player):
    player.enter().turn_to("next")
    likeliest = player.shown(0).axes[0][0]
    player.press(player.controls.dials["top_k"].slider, Qt.Key.Key_Right)
    assert player.shown(0).value[:2].tolist() == [1, 0]
    player.click(player.work.step_button)
    assert player.work.strip.tokens[-1] == (likeliest, "good")
    player.click(player.work.write_button)
    count = len(player.work.asked.written)
    assert count > 2
    player.click(player.work.undo_button)
    assert [colour for _, colour in player.work.strip.tokens].count("good") == count - 1


def test_words_and_analogies_are_mapped_and_a_broken_word_is_named(player):
    player.enter().turn_to("embeddings")
    for box, word in zip(player.controls.word_boxes, ("she", "he", "his"), strict=True):
        player.type(box, word)
    assert player.shown(0).axes[0] == ("␣she", "␣he", "␣his")
    player.type(player.controls.word_boxes[0], "quokka")
    assert "“quokka”" in player.work.problem.text()


@pytest.mark.parametrize(("prompt", "message"), [("", "is empty"), ("zq " * 900, "Shorten it")])
def test_a_bad_prompt_is_explained_and_can_be_mended(player, prompt, message):
    player.enter().type(player.work.prompt_box, prompt)
    assert message in player.work.problem.text()
    assert not player.work.board.views
    player.type(player.work.prompt_box, "<b>猫</b>")
    assert player.work.board.views
    assert not player.work.problem.isVisible()


@pytest.mark.parametrize("stage", ["random", "pairs", "attention"])
def test_a_model_that_lacks_parts_says_so(player, stage):
    player.enter(folder=VOICE_FOLDER / stage)
    for page in PAGES:
        player.turn_to(page)
        assert player.work.board.views or "This model has no" in player.work.problem.text()


def test_a_trained_model_is_listed_and_opens(player, window):
    folder = window.learner.folder / "trained" / "sort-1"
    save_run(begin(usual_settings("sort")), folder)
    assert "Trained: sort-1" in player.enter().models
    player.enter(folder=folder)
    assert player.models.count("Trained: sort-1") == 1
    assert player.work.strip.tokens[-1][0] == "="
    assert not player.lab.warning.isVisible()


def test_only_a_folder_that_opens_is_remembered(player, tmp_path):
    cut, whole = tiny_model(tmp_path / "cut"), tiny_model(tmp_path / "whole")
    (cut / "model.safetensors").write_bytes((cut / "model.safetensors").read_bytes()[:-99])
    player.enter().lab.open_folder(str(whole))
    assert player.wait().work.bench.model.config.width == 8
    assert player.lab.warning.isVisible()
    for folder in (cut, tmp_path):
        player.lab.open_folder(str(folder))
        assert player.wait().loader.isVisible()
        assert "model.safetensors" in player.loader.message.text()
    assert [name for name in player.enter().models if "Folder" in name] == ["Folder: whole"]


def test_the_stored_sample_opens(player, window):
    shutil.copy(Path(__file__).parents[2] / "data" / "formats" / "lab.json", window.learner.folder)
    assert "Folder: my-gpt2" in player.enter().models


def test_the_last_model_is_gone_before_the_next_is_read(player, tmp_path, monkeypatch):
    player.enter(folder=tiny_model(tmp_path / "first")).turn_to("guesses")
    player.click(player.work.step_button)
    table, alive = weakref.ref(player.work.bench.model.transformer.weights["token_table"]), []
    monkeypatch.setattr(loader, "Bench", lambda folder: alive.append(table()) or Bench(folder))
    player.lab.open_folder(str(tiny_model(tmp_path / "second")))
    player.wait()
    assert [kept is None for kept in alive] == [True]


def test_the_model_that_levels_keep_makes_way(player, tmp_path, monkeypatch):
    monkeypatch.setenv("TOKEN_TOWER_GPT2", str(tiny_model(tmp_path / "gpt2")))
    kept = weakref.ref(model_named("gpt2"))
    assert kept()
    player.enter()
    assert kept() is None


def test_a_download_waits_to_be_asked_and_can_be_cancelled_and_retried(player, hub, qtbot):
    hub.faults = ("slow", "lost")
    player.enter().press(player.lab.model_box, Qt.Key.Key_Down)
    action = player.loader.action_button
    assert (hub.calls, action.text()) == (0, "Download 0 MB")
    assert "biased or offensive" in player.loader.message.text()
    qtbot.mouseClick(action, LEFT)
    qtbot.waitUntil(lambda: player.loader.bar.value() == 50)
    player.click(action)
    qtbot.waitUntil(lambda: hub.closed == 1)
    player.click(action)
    assert (player.loader.message.text(), action.text()) == (
        "The connection was lost.",
        "Try again",
    )
    player.click(action)
    assert player.work.board.views
    assert player.lab.warning.isVisible()


def test_no_download_is_offered_where_it_is_not_allowed(player, hub, monkeypatch):
    monkeypatch.setattr(sources, "downloads_allowed", lambda window: False)
    player.enter().press(player.lab.model_box, Qt.Key.Key_Down)
    assert "switched off" in player.loader.message.text()
    assert not player.loader.action_button.isVisible()
    assert player.loader.folder_button.isVisible()


def test_leaving_does_not_wait_for_a_model_that_is_still_opening(window, qtbot, monkeypatch):
    started, may_finish = threading.Event(), threading.Event()

    def slowly(folder):
        started.set()
        assert may_finish.wait(5)
        return Bench(folder)

    monkeypatch.setattr(loader, "Bench", slowly)
    window.go("lab")
    qtbot.waitUntil(started.is_set)
    with qtbot.waitSignal(window.current.destroyed):
        window.go("settings")
    threads = threading.active_count()
    may_finish.set()
    qtbot.waitUntil(lambda: threading.active_count() < threads)


def test_no_turn_of_the_page_makes_the_window_grow(player, window):
    player.enter()
    size = window.size()
    for page in ("next", "attention", "embeddings", "next", "neurons", "next", "embeddings"):
        player.turn_to(page)
        assert window.size() == size, page
