"""A number from a large model is explained, and exported, with the steps that made it."""

import math

import numpy as np
import pytest

from core.notation import ENGLISH
from core.ops.block import layer_norm
from core.ops.code import numpy_code
from core.ops.explain import explain, source_cells
from core.ops.node import Cell, leaf
from core.ops.softmax import softmax
from core.ops.wording import Writer, plain, title


def create_logits(offset):
    """As many as GPT-2's vocabulary. Index 7 has the largest."""
    logits = np.random.default_rng(0).uniform(-30, -3, 50257) + offset
    logits[7] = offset
    return logits


def run_program(code):
    printed = []
    exec(code, {"print": printed.append})
    return printed[0]


@pytest.mark.parametrize(
    ("offset", "expected"), [(-80, "e^(−80 − (−80)) = 1"), (40, "e^(40 − 40) = 1")]
)
def test_the_trace_shows_the_maximum_being_subtracted(offset, expected):
    probability = Cell(softmax(leaf(create_logits(offset), "logits")), (7,))
    power, _ = source_cells(explain(probability))
    assert plain(Writer(ENGLISH).equation(power)) == expected and "top score" in title(power)
    _, maximum = source_cells(explain(power))
    assert next(source_cells(explain(maximum))).index == (7,)


@pytest.mark.parametrize("offset", [-80, 2])
@pytest.mark.parametrize("index", [7, 100])
def test_the_program_for_a_probability_has_every_step(offset, index):
    logits = create_logits(offset)
    code = numpy_code(Cell(softmax(leaf(logits, "logits")), (index,)))
    expected = math.exp(logits[index]) / math.fsum(map(math.exp, logits))
    assert run_program(code) == pytest.approx(expected, rel=1e-9)
    assert "np.exp(" in code and "np.sum(" in code and ("np.max(" in code) == (offset == -80)
    assert repr(float(logits[index])) in code and len(code) < 3000


def test_the_program_for_a_layer_norm_has_every_step():
    x = np.random.default_rng(0).normal(size=(4, 768))
    code = numpy_code(Cell(layer_norm(leaf(x, "x")), (1, 5)))
    assert run_program(code) == pytest.approx((x[1, 5] - x[1].mean()) / x[1].std(), rel=1e-4)
    assert "np.sum(" in code and "np.sqrt(" in code
