import numpy as np
import pytest

from core.level.picture import Handle


@pytest.mark.filterwarnings("error")
def test_any_number_snaps_to_a_step_within_the_range():
    typed = np.array([1e308, -1e308, np.inf, 0.4, 0.99])
    assert Handle("x", 0, 1, 0.35).snapped(typed).tolist() == [0.7, 0, 0.7, 0.35, 0.7]
