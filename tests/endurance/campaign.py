"""What every campaign shares: caps on time and memory, a tally of faults, and a command line.

    python -m tests.endurance.NAME --count N --seed S

Each input has dice of its own, so `--first K --count 1` repeats input K alone. The caps and the
kills need a Unix system.
"""

import argparse
import os
import random
import re
import resource
import signal
import tempfile
import time
import traceback
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

from core.errors import InputError

MOST_MEMORY = 3 * 2**30  # Of address space, which libraries reserve far more of than they use.
MOST_SECONDS = 5
_NOT_OURS = re.compile(r"-packages|/python3|campaign.py")


class Hang(BaseException):
    """No `except Exception` in the product can swallow it."""


class Tally:
    """Counts outcomes, and keeps the first example of each different fault."""

    def __init__(self, seed=0, first=0, seconds=float("inf"), say=lambda text: None):
        self.counts, self.faults, self.slowest = Counter(), {}, 0.0
        self.number, self.doing = first, ""
        self._seed, self._first, self.say = seed, first, say
        self._end = time.monotonic() + seconds

    def inputs(self, count):
        """The dice for each input, until the count or the time is up."""
        for self.number in range(self._first, self._first + count):  # noqa: B020
            if time.monotonic() > self._end:
                return
            self.counts["inputs"] += 1
            yield random.Random(f"{self._seed}/{self.number}")

    def fault(self, kind, details=""):
        self.counts["faults"] += 1
        if kind not in self.faults:
            self.faults[kind] = f"input {self.number}: {details}"
            self.say(f"\nFAULT {kind}\n{self.faults[kind]}")

    def crash(self, error, example=""):
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if not _NOT_OURS.search(frame.filename)] or frames
        where = f"{Path(own[-1].filename).name}:{own[-1].name}" if own else ""
        trace = "".join(traceback.format_list(own[-5:]))
        details = f"{ascii(example or self.doing)[:500]}\n{trace}{ascii(error)[:300]}"
        self.fault(f"{type(error).__name__} in {where}", details)

    @contextmanager
    def trying(self, example, refusal=InputError):
        """A `refusal` that says why is a fine outcome. Any other error, or a hang, is a fault."""
        start = time.process_time()
        signal.signal(signal.SIGPROF, _give_up)
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS, 0.2)
        try:
            yield
            self.counts["accepted"] += 1
        except refusal as error:
            self.counts["refused"] += 1
            if not str(error).strip():
                self.fault("a refusal with no reason", ascii(example))
        except (Exception, Hang) as error:
            self.crash(error, example)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            self.slowest = max(self.slowest, time.process_time() - start)


def _give_up(*_):
    raise Hang


def main(run, count, most_memory=MOST_MEMORY):
    """`run(tally, count, scratch folder)` is the campaign."""
    parser = argparse.ArgumentParser()
    parser.add_argument("--count", type=int, default=count)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=float("inf"), help="stop early")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (most_memory, most_memory))
    tally = Tally(options.seed, options.first, options.seconds, lambda t: print(t, flush=True))
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TOKEN_TOWER_DATA"] = scratch
        run(tally, options.count, Path(scratch))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 // 10**6
    print(f"\n{dict(tally.counts)}; slowest {tally.slowest:.2f} s; peak {peak} MB")
    raise SystemExit(bool(tally.faults))
