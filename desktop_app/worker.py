"""Background work: a generator runs on a thread, and its results arrive on the main thread."""

import contextvars
import gc
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from functools import cache, partial
from typing import Any

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal

FRAME_SECONDS = 1 / 60


class Job:
    """Runs a generator in the background. Call its methods from the main thread.

    `on_step(value)` gets the newest yielded value, at most once a frame: values in between are
    dropped, so yield the whole state and not a change. The last value always arrives. Then comes
    `on_done(returned value)` or `on_error(exception)`. After `cancel`, nothing more is called.
    """

    def __init__(
        self,
        generator: Generator[Any, None, Any],
        on_step: Callable[[Any], object],
        on_done: Callable[[Any], object],
        on_error: Callable[[Exception], object],
        parent: QObject,
    ) -> None:
        self.running = False
        self.finished = False
        self._generator = generator
        self._on_step, self._on_done, self._on_error = on_step, on_done, on_error
        self._pool = _pool()
        self._thread: threading.Thread | None = None
        # A pause ends the thread, but `with` blocks open in the generator need their context back.
        self._context = contextvars.copy_context()
        self._steps_owed = 0
        self._newest: deque[Any] = deque(maxlen=1)
        self._ending: Callable[[], object] | None = None
        self._delivery_due = False
        self._delivered_at = 0.0
        self._may_work = threading.Event()
        self._may_work.set()
        self._parent_watch = parent.destroyed.connect(lambda: self.cancel(wait=True))

    def start(self) -> None:
        self.resume()

    def resume(self) -> None:
        self.running = not self.finished
        self._launch()

    def pause(self) -> None:
        """Stop after the step that is under way."""
        self.running = False

    def step(self) -> None:
        """Take one more step, then pause."""
        self.running = False
        self._steps_owed += 1
        self._launch()

    def cancel(self, wait: bool = False) -> None:
        """Stop for good after the step that is under way; with `wait`, return only then."""
        self.finished, self.running = True, False
        self._may_work.set()
        if wait or self._thread is None:
            self._reap(self._thread)

    def _launch(self) -> None:
        if self.finished or self._thread is not None:
            return
        if not self.running:
            self._steps_owed -= 1
        # A cancelled job may still be in its last step, and share a model with this one.
        earlier = [job._thread for job in self._pool.jobs if job.finished and job._thread]
        self._thread = threading.Thread(target=self._context.run, args=(self._work, earlier))
        self._pool.add(self)
        self._thread.start()

    def _work(self, earlier: list[threading.Thread]) -> None:
        for thread in earlier:
            thread.join()
        try:
            while not self.finished:
                self._offer(next(self._generator))
                self._may_work.wait()
                if not self.running:
                    break
            if self.finished:  # Qt frees a thread's fonts with it, so a painter must end here.
                self._generator.close()
        except StopIteration as stop:
            self._ending = partial(self._on_done, stop.value)
        except Exception as error:
            self._ending = partial(self._on_error, error)
        self._pool.posted.emit(partial(self._reap, threading.current_thread()))

    def _offer(self, value: object) -> None:
        self._newest.append(value)
        if not self._delivery_due:
            self._delivery_due = True
            self._pool.posted.emit(self._deliver_next_frame)

    def _deliver_next_frame(self) -> None:
        wait = self._delivered_at + FRAME_SECONDS - time.monotonic()
        QTimer.singleShot(max(0, round(wait * 1000)), self._deliver)

    def _deliver(self) -> None:
        self._delivery_due = False
        if self._newest and not self.finished:
            self._delivered_at = time.monotonic()
            # The thread rests until this value is painted, or the two would fight for Python.
            self._may_work.clear()
            QTimer.singleShot(1, lambda: self._may_work.set())
            self._on_step(self._newest.pop())

    def _reap(self, thread: threading.Thread | None) -> None:
        """Join a thread that is ending, then finish or carry on as has been asked since."""
        if thread is not self._thread:
            return
        if thread is not None:
            thread.join()
            self._thread = None
            self._pool.remove(self)
        if self._ending:
            self._deliver()
        if self.finished or self._ending:
            self._finish()
        elif self.running or self._steps_owed:
            self._launch()

    def _finish(self) -> None:
        ending = None if self.finished else self._ending
        self.running, self.finished, self._ending = False, True, None
        self._generator.close()
        if self._parent_watch:
            QObject.disconnect(self._parent_watch)
        if ending:
            ending()


def run_once(
    function: Callable[[], Any],
    on_done: Callable[[Any], object],
    on_error: Callable[[Exception], object],
    parent: QObject,
) -> Job:
    """Start `function` in the background, and hand its result to `on_done`."""

    def work() -> Generator[None, None, Any]:
        yield from ()
        return function()

    job = Job(work(), lambda _: None, on_done, on_error, parent)
    job.start()
    return job


class _Pool(QObject):
    """The jobs that have a thread. While there are any, only the main thread collects garbage:
    a collection on another thread could destroy a Qt object there, and crash."""

    posted = Signal(object)

    def __init__(self, app: QCoreApplication) -> None:
        super().__init__(app)
        self.jobs: set[Job] = set()
        self._collector = QTimer(self, interval=250)
        self._collector.timeout.connect(self._collect)
        self.posted.connect(self._call, Qt.ConnectionType.QueuedConnection)
        app.aboutToQuit.connect(self._cancel_all)
        # Each call from Qt into Python may wait this long for a busy thread. The default is 5 ms.
        sys.setswitchinterval(0.00003)

    def add(self, job: Job) -> None:
        gc.disable()
        self.jobs.add(job)
        self._collector.start()

    def remove(self, job: Job) -> None:
        self.jobs.remove(job)
        if not self.jobs:
            self._collector.stop()
            gc.enable()

    def _call(self, function: Callable[[], None]) -> None:
        function()

    def _collect(self) -> None:
        # Young objects only: a full collection takes several frames, and can wait for the end.
        gc.collect(1)

    def _cancel_all(self) -> None:
        for job in list(self.jobs):
            job.cancel(wait=True)


@cache
def _pool() -> _Pool:
    app = QCoreApplication.instance()
    assert app is not None
    return _Pool(app)
