"""What every test can rely on: no screen, a scratch data folder, and nothing left running."""

import gc
import json
import os
import threading

import pytest
from hypothesis import settings

from core.masking.policy import set_masking_active
from core.progress import storage

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("PYQTGRAPH_QT_LIB", "PySide6")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="count a skipped test as failed")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--fail-on-skip"):
        report.outcome, report.longrepr = "failed", f"--fail-on-skip: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("TOKEN_TOWER_DATA", str(folder))
    # The default data directory's class.json and the system-wide one apply to every data directory.
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.setenv("XDG_CONFIG_DIRS", str(home / "config"))
    monkeypatch.setattr(storage, "user_data_path", lambda name, **_: home / "data" / name)
    monkeypatch.setattr(storage, "site_config_path", lambda name, **_: home / "config" / name)
    return folder


@pytest.fixture(autouse=True)
def restore_process_state():
    yield
    set_masking_active(True)
    gc.unfreeze()  # A window freezes the heap, which hides Hypothesis's objects from its checks.


@pytest.fixture(scope="session")
def qapp(qapp):
    from desktop_app.style import apply_look, install_style

    install_style(qapp)
    apply_look()
    return qapp


@pytest.fixture(autouse=True)
def nothing_leaks(request):
    """Fail a Qt test that leaves a window or thread behind, and restore the look it changed."""
    if "qapp" not in request.fixturenames:
        yield
        return
    from desktop_app.style import apply_look
    from desktop_app.theme import Look, look

    app = request.getfixturevalue("qapp")
    threads_before = set(threading.enumerate())
    yield
    windows = _delete_leaked_windows(app)
    if look != Look():
        vars(look).update(vars(Look()))
        apply_look()
    threads = [t for t in set(threading.enumerate()) - threads_before if not t.daemon]
    assert not windows, "left alive: give each a parent, or pass it to qtbot.addWidget"
    assert not threads


def _delete_leaked_windows(app):
    from PySide6.QtCore import QEvent, Qt

    def windows():
        app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return [
            widget
            for widget in app.topLevelWidgets()
            if widget.parent() is None and widget.windowType() == Qt.WindowType.Window
        ]

    if windows():
        gc.collect()
    names = []
    for widget in windows():
        names.append(type(widget).__name__)
        widget.deleteLater()
    windows()
    return names


@pytest.fixture
def window(qtbot, data_folder):
    """The game's window at its smallest size, with a new learner signed in."""
    from core.progress.learners import create_learner
    from desktop_app.window import Window

    window = Window(data_folder)
    qtbot.addWidget(window)
    window.resize(1280, 680)
    window.sign_in(create_learner(data_folder, "Ada"))
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    return window


@pytest.fixture
def play(window, tmp_path):
    """Opens a level made of these tasks and keys, and gives its play area."""
    from desktop_app.screens.autoplay import settle
    from desktop_app.theme import look
    from tests.plays import level_data

    def open_level(*tasks, **keys):
        look.motion = False
        path = tmp_path / "level.json"
        path.write_text(json.dumps(level_data(*tasks, **keys)))
        window.go("play", level=str(path))
        settle()
        return window.current.area

    return open_level
