"""Starts the game, and ends it cleanly."""

import signal
import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QCursor, QIcon
from PySide6.QtWidgets import QApplication, QWidget

from core.classroom.settings import find_data_folder, load_settings
from core.errors import InputError
from core.model.memory import keep_freed_memory
from core.resources import ASSETS
from desktop_app.crashes import CrashReporter
from desktop_app.preloading import preload_levels
from desktop_app.style import apply_look, install_style
from desktop_app.widgets.basics import message_box
from desktop_app.window import Window

_USUAL_SIZE = QSize(1320, 760)
_ROOM_FOR_FRAME = QSize(16, 48)


def make_application() -> QApplication:
    """The one QApplication, with the game's fonts, style and icon."""
    app = QApplication.instance()
    if isinstance(app, QApplication):
        return app
    if sys.platform == "win32":
        # The game has its own colours and fonts, and asking for Windows' aborts Qt under Wine.
        QApplication.setDesktopSettingsAware(False)
    keep_freed_memory()
    app = QApplication(["token-tower"])
    app.setWindowIcon(QIcon(str(ASSETS / "icons" / "token-tower.svg")))
    install_style(app)
    apply_look()
    return app


def run_app(
    data_dir: Path | None = None,
    level: str | None = None,
    begin: Callable[[Window], object] | None = None,
) -> int:
    """Play until the window is closed, and return the exit status.

    `level`, a built-in id or a path, opens as soon as a player is chosen. `begin` opens a screen
    that needs no player.
    """
    app = make_application()
    try:
        load_settings(data_folder := find_data_folder(data_dir))
    except InputError as error:
        return _refuse_to_start(error)
    sys.excepthook = reporter = CrashReporter(data_folder)
    # Every answer is saved as it is given, so Ctrl+C in a terminal may simply end the program.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        window = Window(data_folder)
        if begin:
            begin(window)
        else:
            window.start(level)
        show_on_screen(window)
        preload_levels(window)
    except Exception as error:
        reporter.report_failed_start(error)
        return 1
    status = app.exec()
    # Widgets that are still alive when Python shuts down can crash it.
    window.deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return status


def _refuse_to_start(error: InputError) -> int:
    text = QApplication.translate(
        "app",
        "The class's settings have a fault. Token Tower will start once it is mended, so that no "
        "work goes to the wrong place. Please show this to your teacher or IT staff.\n\n{0}",
    )
    print(error, file=sys.stderr)
    message_box(None, text.format(error)).exec()
    return 1


def show_on_screen(window: QWidget) -> None:
    """Centre the window on the screen that has the pointer, or fill that screen if it is small."""
    screen = QApplication.screenAt(QCursor.pos()) or QApplication.primaryScreen()
    room = screen.availableGeometry()
    size = _USUAL_SIZE.boundedTo(room.size() - _ROOM_FOR_FRAME)
    window.resize(size)
    window.move(room.center() - window.rect().center())
    if size == _USUAL_SIZE:
        window.show()
    else:
        window.showMaximized()
