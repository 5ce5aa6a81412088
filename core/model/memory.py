"""Passes make and drop the same large arrays again and again, so their memory is worth keeping.

Left alone, Linux's allocator hands memory back after each pass, only to ask for it again page by
page, which takes a third of a long pass. It also gives each thread a heap that no other can reuse.
"""

import ctypes
import sys
from functools import cache

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # See `man mallopt`.
_SETTINGS = {_TRIM_THRESHOLD: 2**30, _MMAP_THRESHOLD: 2**25, _ARENA_MAX: 1}


@cache
def keep_freed_memory() -> None:
    """From now on, freed memory waits for the next pass. Best called before any thread starts."""
    if sys.platform == "linux":
        for setting, value in _SETTINGS.items():
            ctypes.CDLL(None).mallopt(setting, value)


def give_back_memory() -> None:
    """Hand all freed memory to the system, when no more passes are coming."""
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)
