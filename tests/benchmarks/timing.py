"""The clock that runs from an event to its painted frame, and the repaint that it is held to."""

import math
import time
from collections import defaultdict
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

SIZE = (1280, 680)


def timed(action):
    start = time.perf_counter()
    action()
    # As the event loop does. Deleting a widget has the place where it was painted again.
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    for _ in range(2):  # One pass may only post the request to paint.
        QApplication.processEvents()
    return 1000 * (time.perf_counter() - start)


def settle():
    """Finish what is left of work that is not being timed."""
    timed(QApplication.processEvents)


def eight_arrows():
    """A plot the size of the game's window, with eight wide, smooth, labelled arrows."""
    import pyqtgraph as pg

    plot = pg.PlotWidget()
    plot.resize(*SIZE)
    for n in range(8):
        x, y = math.cos(n * 0.8), math.sin(n * 0.8)
        plot.plot([0, x], [0, y], pen=pg.mkPen(pg.intColor(n), width=3), antialias=True)
        for item in (pg.ArrowItem(angle=180 - math.degrees(-n * 0.8)), pg.TextItem(f"word {n}")):
            plot.addItem(item)
            item.setPos(x, y)
    return plot


def baseline(plot, repaints=40):
    """The median time to repaint the plot, on its own in front of any other window."""
    plot.show()
    QTest.qWaitForWindowExposed(plot)
    times = [timed(plot.viewport().update) for _ in range(repaints)]
    plot.hide()
    settle()
    return float(np.median(times))


class Ledger:
    """Times by action and place, in ms and as ratios to the bare repaint.

    A shared machine's speed drifts, so the repaint is timed before and after each place. The
    quicker of the two counts.
    """

    def __init__(self):
        self._plot = eight_arrows()
        self.units = [baseline(self._plot, 300)]
        self.rows = defaultdict(lambda: defaultdict(list))

    @contextmanager
    def visiting(self, place):
        """Gives a list for each action, to add its times to."""
        yield (times := defaultdict(list))
        self.units.append(baseline(self._plot))
        for action, measured in times.items():
            for took in measured:
                self.rows[action][place].append((took, took / min(self.units[-2:])))
