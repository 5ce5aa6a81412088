import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from core.model.speech import speech
from core.progress.learners import change_profile, create_learner
from core.progress.pins import hash_pin
from core.progress.story import Scene
from desktop_app.screens.autoplay import play_to_win
from desktop_app.screens.certificate import CertificateCard, CertificateScreen
from desktop_app.screens.scene import FIRST_SEED, MOST_TOKENS, PROMPT, SceneScreen
from desktop_app.screens.tower import TowerScreen
from desktop_app.tasks import hands
from desktop_app.theme import look
from desktop_app.widgets.medal import BadgeCard


@pytest.fixture(autouse=True)
def still(window):
    look.motion = False


def join(qtbot, window, name):
    window.go("players")
    hands.type_over(window.current.name_box, name)
    qtbot.keyClick(window.current.name_box, Qt.Key.Key_Return)


def heard(qtbot, screen):
    qtbot.waitUntil(lambda: screen.after.isVisible() and not screen.errand.busy, timeout=20_000)
    return [
        telling.spoken.toPlainText().strip("…").split() for telling in (screen.before, screen.after)
    ]


def really_said(floors):
    return list(speech(floors, PROMPT, FIRST_SEED, MOST_TOKENS))[-1].text.split()


def leave(window):
    hands.click(window.current.area.panel.main_button)
    return window.current


def test_a_new_player_starts_in_the_opening_and_can_skip_it_for_good(qtbot, window):
    join(qtbot, window, "Bo")
    assert window.current.play.key == "first-words"
    hands.click(window.current.back_button)
    assert isinstance(window.current, TowerScreen)
    join(qtbot, window, "Bo")
    assert isinstance(window.current, TowerScreen)


def test_winning_the_opening_breaks_the_real_voice_once(qtbot, window):
    play_to_win(window, "first-words")
    screen = leave(window)
    assert heard(qtbot, screen) == [really_said(8), really_said(0)]
    assert "broken" in screen.title.text()
    hands.click(screen.onward_button)
    assert isinstance(window.current, TowerScreen)
    play_to_win(window, "first-words")
    assert not isinstance(leave(window), SceneScreen)


def test_a_boss_brings_a_badge_and_the_voice_before_and_after(qtbot, window):
    window.journal.append("win", level="the-mapmaker")
    play_to_win(window, "wire-softmax")
    assert "leapfrog" in [card.badge.id for card in window.current.findChildren(BadgeCard)]
    qtbot.keyClick(window.current, Qt.Key.Key_Escape)
    assert window.current.scene == Scene(floor=3, before=1, after=3)
    assert heard(qtbot, window.current) == [really_said(1), really_said(3)]


def test_the_roof_ends_in_a_true_certificate_that_stays(qtbot, window, tmp_path, monkeypatch):
    window.go("certificate")
    assert isinstance(window.current, TowerScreen)
    window.journal.append("win", level="file:mine", stars=["won", "par"])
    window.journal.append("win", level="in-pieces", stars=["won"])
    play_to_win(window, "the-whole-model")
    ending = leave(window)
    assert heard(qtbot, ending) == [really_said(0), really_said(8)]
    hands.click(ending.onward_button)
    certificate, count = window.current.certificate, len(window.catalog.entries)
    assert (certificate.levels, certificate.stars) == ((2, count), (4, 3 * count))
    assert (certificate.name, certificate.bosses) == ("Ada", (1, 9))
    for path, said in ((tmp_path / "no" / "a.pdf", "not saved"), (tmp_path / "a.pdf", "Saved")):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, p=path, **__: (str(p), ""))
        hands.click(window.current.save_button)
        assert said in window.toast.message.text()
    assert path.read_bytes().startswith(b"%PDF")
    window.go("tower")
    qtbot.waitUntil(lambda: window.current.findChild(CertificateCard) is not None)
    window.current.findChild(CertificateCard).open_button.click()
    assert isinstance(window.current, CertificateScreen)


def test_a_new_player_with_a_pin_gets_the_opening_too(qtbot, window):
    change_profile(create_learner(window.data_folder, "Bo"), pin=hash_pin("moth"))
    join(qtbot, window, "Bo")
    hands.type_over(window.current.box, "moth")
    qtbot.keyClick(window.current.box, Qt.Key.Key_Return)
    assert window.current.play.key == "first-words"
