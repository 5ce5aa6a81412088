"""The real window in a scratch folder, with every dialog answered and every complaint noted."""

import json
import os
import random
import re
import sys
import threading
import time
import warnings
from contextlib import ExitStack, chdir, contextmanager
from unittest.mock import patch

from PySide6.QtCore import QThread, QTimer, qInstallMessageHandler
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from core.classroom.settings import change_settings
from core.errors import InputError
from core.model.download import Progress
from core.progress.learners import create_learner
from desktop_app.app import make_application
from desktop_app.screens.autoplay import settle
from desktop_app.window import Window
from tests.classes import sum_level, write_zip

MARKUP = "=1+1<u>Zq</u>R&D"
PACK_LEVEL = "pack:sums/sum"
_OFFSCREEN = re.compile("This plugin does not support")


def mock_download(model, data_folder):
    """Gets nowhere for a while, and then fails as a lost connection does."""
    for done in range(100):
        time.sleep(0.01)
        yield Progress(done, model.size)
    raise InputError("The connection was lost.")


@contextmanager
def game_in(scratch, tally, answer_every=30):
    """A window for a class whose names and titles all hold markup."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    make_application()
    data, files = scratch / "data", scratch / "files"
    learner = create_learner(data, MARKUP)
    create_learner(data, "Bo")
    manifest = {"id": "sums", "title": MARKUP, "blurb": MARKUP}
    pack = {"pack.json": json.dumps(manifest), "sum.json": sum_level(title=MARKUP)}
    for folder in (files, data / "packs"):
        folder.mkdir()
        write_zip(folder / "sums.zip", pack)
    (files / "level.json").write_text(sum_level(title=MARKUP))
    work = {"title": MARKUP, "levels": [PACK_LEVEL], "due": "2027-03-01"}
    change_settings(data, assignments=[work], open_floors=list(range(10)))
    with chdir(files), _complaints_noted(tally), _dialogs_answered(files, tally, answer_every):
        window = Window(data)
        window.resize(1280, 680)
        window.sign_in(learner)
        window.show()
        window.activateWindow()
        settle()
        try:
            yield window
        finally:
            window.deleteLater()
            settle()


@contextmanager
def _complaints_noted(tally):
    def on_error(kind, error, trace):
        if not isinstance(error, InputError):  # The game shows those in a message box.
            tally.crash(error)

    def on_warning(message, kind, file, line, *_):  # pyqtgraph makes one of an error in painting.
        details = f"{tally.doing}, {file}:{line}: {str(message)[-900:]}"
        tally.fault(f"warning: {str(message).strip().splitlines()[-1]}", details)

    def on_qt_message(kind, context, message):
        if not _OFFSCREEN.match(message):
            tally.fault(f"Qt: {re.sub(r'[0-9][0-9a-fx]*', 'N', message)[:160]}", tally.doing)

    earlier = qInstallMessageHandler(on_qt_message)
    with (
        patch.object(sys, "excepthook", on_error),
        patch.object(sys, "unraisablehook", lambda args: tally.crash(args.exc_value)),
        patch.object(threading, "excepthook", lambda args: tally.crash(args.exc_value)),
        warnings.catch_warnings(action="default"),
    ):
        warnings.filterwarnings("ignore", "path is deprecated")  # Said by ziamath, of itself.
        warnings.showwarning = on_warning
        try:
            yield
        finally:
            qInstallMessageHandler(earlier)


@contextmanager
def _dialogs_answered(files, tally, milliseconds):
    dice = random.Random(0)

    def any_file():
        return str(dice.choice(["", *sorted(files.glob("*.*"))]))

    def any_folder(*_, **__):
        return dice.choice(["", str(files)])

    def new_file(parent, caption="", offered="", *_, **__):
        name = os.path.basename(offered) or "saved"  # noqa: PTH119
        return dice.choice(["", str(files / name), str(files / "gone" / name)]), ""

    def choose_at_once(dialog):
        dialog.fileSelected.emit(str(files))
        dialog.deleteLater()

    def answer_a_waiting_box():
        top = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if top and QThread.currentThread().loopLevel():
            (dice.choice(top.buttons()).click if isinstance(top, QMessageBox) else top.close)()

    stand_ins = [
        patch.object(QFileDialog, "getExistingDirectory", any_folder),
        patch.object(QFileDialog, "getOpenFileName", lambda *_, **__: (any_file(), "")),
        patch.object(
            QFileDialog, "getOpenFileNames", lambda *_, **__: ([*filter(None, [any_file()])], "")
        ),
        patch.object(QFileDialog, "getSaveFileName", new_file),
        patch.object(QFileDialog, "open", choose_at_once),
        patch.object(QDesktopServices, "openUrl", lambda url: tally.fault(f"opened {url}")),
        patch("desktop_app.screens.lab.loader.download", mock_download),
        patch.dict(os.environ, TOKEN_TOWER_GPT2=""),
    ]
    timer = QTimer(interval=milliseconds)
    timer.timeout.connect(answer_a_waiting_box)
    timer.start()
    with ExitStack() as stack:
        stack.callback(timer.stop)
        for stand_in in stand_ins:
            stack.enter_context(stand_in)
        yield
