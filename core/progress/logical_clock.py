"""A hybrid logical clock: a record sorts after every record that its writer had read.

A logical time is a UTC timestamp, so records that have only a `time` are comparable with it.
"""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

_TICK = timedelta(microseconds=1)


def get_logical_time(record: dict[str, Any]) -> str:
    """The record's sort key. `logical_time` is stored only where it differs from `time`."""
    stored = record.get("logical_time")
    return stored if type(stored) is str else str(record["time"])


def advance_logical_time(wall_time: str, observed_times: Iterable[str]) -> str:
    """The later of `wall_time` and one tick after the latest valid entry of `observed_times`."""
    for observed in sorted((time for time in observed_times if time >= wall_time), reverse=True):
        with suppress(ValueError, OverflowError):
            successor = datetime.fromisoformat(observed) + _TICK
            return max(wall_time, successor.isoformat(timespec="microseconds"))
    return wall_time
