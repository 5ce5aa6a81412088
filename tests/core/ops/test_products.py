import tracemalloc

import numpy as np
import pytest

from core.ops.products import times_table

RANDOM = np.random.default_rng(0)


def unaligned(table):
    """As GPT-2's numbers lie in its file."""
    return np.ndarray(table.shape, table.dtype, b"\0" + table.tobytes("F"), 1, order="F")


@pytest.mark.parametrize("laid_out", [np.ascontiguousarray, np.asfortranarray, unaligned])
@pytest.mark.parametrize("columns", [1, 7, 601, 4001])
def test_every_way_gives_the_sum_of_products(monkeypatch, laid_out, columns):
    monkeypatch.setattr("core.ops.products.HUGE_TABLE", 100_000)
    table = RANDOM.integers(-9, 9, (30, columns))
    for shape in [(), *((count,) for count in range(1, 18)), (2, 1), (2, 3), (2, 48)]:
        rows = RANDOM.integers(-9, 9, (*shape, 30))
        found = times_table(rows.astype(np.float32, "F"), laid_out(table.astype(np.float32)))
        np.testing.assert_array_equal(
            found, np.einsum("...n,np->...p", rows, table).astype(np.float32), strict=True
        )


def test_a_table_in_its_file_is_never_copied_whole():
    table = unaligned(np.ones((100, 20_000), np.float32))
    tracemalloc.start()
    times_table(np.ones((1, 100), np.float32), table)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < table.nbytes / 4
