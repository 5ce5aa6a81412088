"""Scores the marker on simulated pupils: python -m tests.learners [--variants N] [LEVEL...]."""

import argparse
import sys

from tests.learners.lesson import LEVELS_WITH_SUMS, TEACHER_LEVELS, Tally, play

GROUPS = {
    "Built-in levels": {entry.id: entry.path for entry in LEVELS_WITH_SUMS},
    "Teacher-style levels": {path.stem: path for path in TEACHER_LEVELS},
}

parser = argparse.ArgumentParser(prog="python -m tests.learners", description=__doc__)
parser.add_argument("levels", nargs="*", help="level ids; by default, all with an enter task")
parser.add_argument("--variants", type=int, default=200)
options = parser.parse_args()
if unknown := set(options.levels).difference(*GROUPS.values()):
    parser.error(f"no level with an enter task is called {', '.join(unknown)}")
if options.variants < 1:
    parser.error("play at least one variant")

has_failed = False
for title, paths in GROUPS.items():
    tally = Tally()
    for level_id, path in paths.items():
        if level_id in (options.levels or paths):
            play(path, range(options.variants), tally)
    if not (honest_count := tally.honest.total()):
        continue
    for line in dict.fromkeys([*tally.rejected, *tally.accepted, *tally.unnamed]):
        print(line)
    rejected = len(tally.rejected) / honest_count
    named = 1 - len(tally.unnamed) / max(tally.caught_count, 1)
    print(f"{title}: {honest_count:,} honest answers, {tally.slipped.total():,} with a slip")
    print(f"  Honest, rejected: {len(tally.rejected)} ({rejected:.3%})")
    print(f"  Honest, close: {tally.honest['close'] / honest_count:.2%}")
    print(f"  Slips marked right: {len(tally.accepted)}")
    print(f"  Slips marked right that an honest pupil also types: {tally.indistinguishable_count}")
    print(f"  Slips marked close: {tally.slipped['close']:,}")
    print(f"  Slips in `catches` named: {named:.2%} of {tally.caught_count:,}")
    is_over_limit = bool(tally.rejected) if title == "Built-in levels" else rejected >= 0.001
    has_failed |= is_over_limit or bool(tally.accepted) or named < 0.99
sys.exit(has_failed)
