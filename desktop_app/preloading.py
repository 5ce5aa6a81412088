"""The tower opens without what levels need. That is imported while the player looks at it."""

import gc
import threading
from collections.abc import Generator
from functools import cache
from pkgutil import resolve_name
from typing import Any

from PySide6.QtCore import QObject, QTimer

from desktop_app.worker import Job

# Importing these makes no Qt object, so another thread may do it.
MODULES = (
    "numpy",
    "numpy.random",
    "markdown_it",
    "core.level.loading",
    "core.level.model_functions",
    "pyqtgraph",
    "desktop_app.screens.warm_up",
    *(f"desktop_app.tasks.{kind}" for kind in ("steer", "enter", "choose", "rank", "wire")),
)
_AFTER_MS = 100  # The first frames come first.
_IMPORT_LOCK = threading.RLock()


def import_exclusively(name: str) -> Any:
    """Resolve "module" or "module:attribute", after any preloading import that is in progress.

    If two threads import pydantic at once, PySide's import hook meets a partly initialised module.
    """
    with _IMPORT_LOCK:
        return resolve_name(name)


def preload_levels(parent: QObject) -> Job:
    """A module that fails here is simply imported again, and reported, when it is needed."""

    def work() -> Generator[object]:
        from core.masking.matcher import get_matcher

        yield from map(import_exclusively, MODULES)
        yield get_matcher()  # The first level shows model text.

    job = Job(work(), id, lambda _: set_imports_aside(), id, parent)
    QTimer.singleShot(_AFTER_MS, parent, job.start)
    return job


@cache
def set_imports_aside() -> None:
    """The libraries live for ever, and searching them for garbage again would stall a drag."""
    gc.collect(1)
    gc.freeze()
