from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.ops.prediction import largest_first, top_k, top_p

# Few different counts, so that there are many ties.
ROWS = st.lists(st.lists(st.integers(1, 4), min_size=6, max_size=6), min_size=1, max_size=3)
seeded = settings(derandomize=True, max_examples=60, deadline=None)


def in_order(row):
    return sorted(range(len(row)), key=lambda place: -row[place])


def rescaled(row, kept):
    return [row[i] / sum(row[j] for j in kept) if i in kept else 0 for i in range(len(row))]


@seeded
@given(ROWS, st.integers(1, 8))
def test_top_k_keeps_the_first_of_equal_shares(rows, k):
    expected = [rescaled(row, in_order(row)[:k]) for row in rows]
    assert top_k(np.array(rows, float), k).value == pytest.approx(np.array(expected))


@seeded
@given(ROWS, st.integers(0, 20))
def test_top_p_stops_at_the_share_that_reaches_p(rows, twentieths):
    expected = []
    for row in rows:
        sums = accumulate(row[place] for place in in_order(row))
        count = next(n for n, so_far in enumerate(sums, 1) if 20 * so_far >= twentieths * sum(row))
        expected.append(rescaled(row, in_order(row)[:count]))
    shares = np.array(rows) / np.sum(rows, axis=1, keepdims=True)
    assert top_p(shares, twentieths / 20).value == pytest.approx(np.array(expected))


@seeded
@given(ROWS, st.integers(0, 8))
def test_the_largest_come_first_and_ties_keep_their_order(rows, count):
    assert largest_first(np.array(rows[0], float), count) == in_order(rows[0])[:count]


def test_unknown_values_come_last():
    assert largest_first(np.array([np.nan, 1, 2, np.nan]), 3) == [2, 1, 0]
