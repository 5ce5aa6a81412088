"""Rows times a table of weights: where models spend most of their time.

Every way here gives `rows @ table`. Which is quickest depends on the sizes, and on how the table
lies in memory. A large one is best kept column by column.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from core.ops.node import Array

# In cells. A small table fits in a core's nearest cache, and a large one in none of its own.
SMALL_TABLE, LARGE_TABLE, HUGE_TABLE = 10_000, 100_000, 10_000_000
MANY_ROWS = 48
ROWS_AT_ONCE = 8  # As the processor takes them.

_HELPER = ThreadPoolExecutor(1, "huge-tables")  # Its thread starts when first needed, and stays.


def times_table(rows: Array, table: Array) -> Array:
    """(..., n), (n, p) → (..., p)."""
    if rows.ndim > 2:
        return _batches(rows, table)
    if not table.flags.f_contiguous:
        return np.asarray(rows @ table)
    if not table.flags.aligned:  # It is still in its file, and numpy would first copy all of it.
        bands = (band.copy("F") for band in _bands(table, LARGE_TABLE))
        return np.concatenate([times_table(rows, band) for band in bands], axis=-1)
    if rows.shape[:-1] == (1,):
        return _one_row(rows[0], table)[None]
    if table.size <= LARGE_TABLE:
        return np.asarray(rows @ table)
    return _one_row(rows, table) if rows.ndim == 1 else _several_rows(rows, table)


def _one_row(row: Array, table: Array) -> Array:
    """(n,), (n, p) → (p,). The time goes on fetching weights, and two cores fetch faster."""
    row = np.ascontiguousarray(row)
    if table.size <= HUGE_TABLE:
        return np.asarray(np.vecdot(table.T, row))
    half = table.shape[1] // 2
    rest = _HELPER.submit(np.vecdot, table.T[half:], row)
    return np.concatenate([np.vecdot(table.T[:half], row), rest.result()])


def _several_rows(rows: Array, table: Array) -> Array:
    """(m, n), (n, p) → (m, p). Rows that are left over cost more than a few blank ones do."""
    count = len(rows)
    if 0 < (missing := -count % ROWS_AT_ONCE) < ROWS_AT_ONCE / 2:
        rows = np.concatenate([rows, np.zeros_like(rows[:missing])])
    if table.size > HUGE_TABLE:  # In one go, numpy would keep 50 MB for its working.
        columns = np.concatenate([band.T @ rows.T for band in _bands(table, HUGE_TABLE // 4)])
    else:
        columns = table.T @ rows.T
    return np.ascontiguousarray(columns[:, :count]).T


def _bands(table: Array, cells: int) -> list[Array]:
    """Its columns, in groups of about this many cells."""
    return np.array_split(table, 1 + table.size // cells, axis=1)


def _batches(rows: Array, table: Array) -> Array:
    """(..., m, n), (n, p) → (..., m, p). One large product is faster than many thin ones."""
    if rows.shape[-2] >= MANY_ROWS and table.size <= SMALL_TABLE:
        return np.asarray(rows @ np.ascontiguousarray(table))
    return np.reshape(rows.reshape(-1, rows.shape[-1]) @ table, (*rows.shape[:-1], -1))
