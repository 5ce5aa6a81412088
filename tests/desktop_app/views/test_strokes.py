import pytest
from PySide6.QtCore import QPointF

from desktop_app.views.strokes import dashes


def test_dashes_keep_their_rhythm_round_a_corner():
    corner = [QPointF(0, 0), QPointF(80, 0), QPointF(80, 100)]
    lines = [line for line in dashes(corner, 10) if line.length()]
    ends = [(line.x1(), line.y1(), line.x2(), line.y2()) for line in lines]
    wanted = [(0, 0, 46, 0), (60, 0, 80, 0), (80, 0, 80, 26), (80, 40, 80, 86)]
    assert ends == [pytest.approx(each) for each in wanted]


@pytest.mark.parametrize("count", [0, 1, 3])
def test_a_line_with_no_length_has_no_dashes(count):
    assert not any(line.length() for line in dashes([QPointF(5, 5)] * count, 2))
