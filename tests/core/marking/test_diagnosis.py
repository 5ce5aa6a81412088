"""Each slip is made here in bare numpy, and the marker must name it."""

import numpy as np
import pytest

from core.level.faults import LevelError
from core.ops.library import all_slips
from tests.plays import rule

a, b = np.array([2.0, -3, -1]), np.array([4.0, -2, 5])
s = np.array([1.5, 0, 0.7])
Q = np.array([[1.0, 0.5], [-0.5, 1.5], [2, -1]])
K = np.array([[0.5, 1.0], [1.5, -1], [-1, 0.5]])
V = np.array([[3.0, -1], [0, 2], [-2, 1]])
M, N = np.array([[1.0, 2], [-3, 5]]), np.array([[2.0, -1], [7, 3]])
X, W = np.array([[1.0, 4, -2], [3, 0, 6]]), np.array([[1.0, 0, -1], [-1, 1, 0], [0, 1, 2]])
p = np.array([0.5, 0.3, 0.15, 0.05])
GIVENS = {name: globals()[name].tolist() for name in "absQKVMNXWp"}
LATER = np.triu(np.ones((3, 3), bool), 1)
S = Q @ K.T / 2**0.5
norm = np.linalg.norm


def shares(x):
    return np.exp(x) / np.exp(x).sum(-1, keepdims=True)


def normed(x, ddof=0, root=0.5):
    return (x - x.mean(-1, keepdims=True)) / (x.var(-1, ddof=ddof, keepdims=True) + 1e-5) ** root


def masked(mask, scores=S, fill=-np.inf):
    return shares(np.where(mask, fill, scores)) @ V


HEAD = "softmax(causal_mask(Q @ K.T / sqrt(2))) @ V"
BLOCK = "X + relu(layer_norm(X) @ W)"
PATTERN = shares(np.where(LATER, -np.inf, S))
FIRST_SEES_ITSELF = np.array([[0, 1, 1], [0, 1, 1], [0, 0, 1]], bool)
CASES = [
    ("products-not-added", "dot(a, b)", a * b),
    ("sums-multiplied", "dot(a, b)", a.sum() * b.sum()),
    ("signs-dropped", "a @ b", 19),
    ("minus-times-minus", "dot(a, b)", 8 - 6 - 5),
    ("added-not-multiplied", "dot(a, b)", 5),
    ("term-left-out", "dot(a, b)", 8 + 6),
    ("cosine-for-score", "dot(a, b)", 9 / norm(a) / norm(b)),
    ("score-for-cosine", "cosine(a, b)", 9),
    ("no-square-root", "length(a)", 14),
    ("entries-unsquared", "length(a)", 6),
    ("one-length", "cosine(a, b)", 9 / norm(b)),
    ("lengths-added", "cosine(a, b)", 9 / (norm(a) + norm(b))),
    ("signs-dropped", "angle(a, b) / 10", np.degrees(np.arccos(19 / norm(a) / norm(b))) / 10),
    ("cell-by-cell", "M @ N", M * N),
    ("row-by-row", "M @ N", M @ N.T),
    ("transpose-left-out", "M @ N.T", M @ N),
    ("transposed", "M @ N", (M @ N).T),
    ("transposed", "X @ W", (X @ W).T),
    ("matrices-swapped", "M @ N", N @ M),
    ("bias-left-out", "a @ W + b", a @ W),
    ("scores-over-sum", "softmax(s)", s / s.sum()),
    ("powers-not-divided", "softmax(s)", np.exp(s)),
    ("powers-over-score-sum", "softmax(s)", np.exp(s) / s.sum()),
    ("e-to-zero", "softmax(s)", shares(np.where(s == 0, -np.inf, s))),
    ("softmax-twice", "softmax(s)", shares(shares(s))),
    ("softmax-down-columns", "softmax(Q)", shares(Q.T).T),
    ("times-temperature", "softmax(s, temperature=2)", shares(2 * s)),
    ("query-key-swapped", HEAD, masked(LATER, S.T)),
    ("no-scaling", HEAD, masked(LATER, Q @ K.T)),
    ("divided-by-dk", "causal_attention(Q, K, V)", masked(LATER, Q @ K.T / 2)),
    ("masked-with-zero", HEAD, masked(LATER, fill=0)),
    ("masked-after-softmax", HEAD, np.where(LATER, 0, shares(S)) @ V),
    ("diagonal-masked", HEAD, masked(FIRST_SEES_ITSELF)),
    ("wrong-triangle", HEAD, masked(LATER.T)),
    ("keys-blended", HEAD, PATTERN @ K),
    ("plain-average", "softmax(s) @ V", V.mean(0)),
    ("plain-average", HEAD, np.cumsum(V, 0) / [[1], [2], [3]]),
    ("winner-copied", "softmax(s) @ V", V[0]),
    ("scores-as-weights", "softmax(s) @ V", s @ V),
    ("biases-left-out", "dense_params([5, 7, 3])", 56),
    ("one-bias-a-layer", "dense_params([5, 7, 3])", 58),
    ("biases-on-inputs", "dense_params([5, 7, 3])", 71),
    ("neurons-counted", "dense_params([5, 7, 3])", 15),
    ("tied-table-twice", "model_params(50257, 1024, 768, 12)", 124_439_808 + 50257 * 768),
    ("norms-left-out", "block_params(10)", 1200 + 90),
    ("norms-left-out", "model_params(50257, 1024, 768, 12)", 124_439_808 - 25 * 2 * 768),
    ("no-residual", BLOCK, np.maximum(normed(X) @ W, 0)),
    ("added-to-normalised", BLOCK, normed(X) + np.maximum(normed(X) @ W, 0)),
    ("variance-n-minus-1", "variance(a)", a.var(ddof=1)),
    ("variance-n-minus-1", BLOCK, X + np.maximum(normed(X, ddof=1) @ W, 0)),
    ("divided-by-variance", "layer_norm(X)", normed(X, root=1)),
    ("mean-not-subtracted", "layer_norm(X)", X / X.std(-1, keepdims=True)),
    ("norm-down-columns", "layer_norm(X)", normed(X.T).T),
    ("relu-skipped", BLOCK, X + normed(X) @ W),
    ("relu-as-absolute", BLOCK, X + np.abs(normed(X) @ W)),
    ("crossing-token-dropped", "top_p(p, 0.9)", [0.625, 0.375, 0, 0]),
    ("not-rescaled", "top_p(p, 0.9)", [0.5, 0.3, 0.15, 0]),
    ("probabilities-added", "product(p[:2])", 0.8),
    ("loss-one-minus-p", "surprise(p[1])", 0.7),
    ("log-base-10", "-log(p[1])", -np.log10(0.3)),
    ("loss-without-minus", "surprise(p[1])", np.log(0.3)),
    ("step-uphill", "descend(a, b, 0.1)", a + 0.1 * b),
    ("step-skipped", "sqrt(abs(a)) + 1", np.sqrt(np.abs(a))),
    ("operands-swapped", "a[0] / b[2]", 2.5),
]


def typed(values):
    return str(np.round(values, 2).tolist())


@pytest.mark.parametrize(("slip", "answer", "wrong"), CASES, ids=[case[0] for case in CASES])
def test_the_slip_is_named(slip, answer, wrong):
    mark = rule({"answer": answer, "working": 3}, given=GIVENS).mark(typed(wrong))
    assert mark.verdict == "wrong"
    assert slip in mark.slips
    assert len(mark.note.lines) == 2


def test_the_cases_above_cover_every_slip():
    assert {case[0] for case in CASES} == set(all_slips())


def test_a_slip_made_at_every_step_at_once_is_named():
    wrong = normed(normed(X, ddof=1) @ W, ddof=1) @ W + normed(X, ddof=1)
    answer = "layer_norm(layer_norm(X) @ W) @ W + layer_norm(X)"
    mark = rule({"answer": answer, "working": 4}, given=GIVENS).mark(typed(wrong))
    assert mark.slips == ("variance-n-minus-1",)


def test_a_slip_in_one_cell_only_is_named():
    mark = rule({"answer": "[a, b] @ a"}, given=GIVENS).mark("14, 19")
    assert (mark.slips, mark.off) == (("signs-dropped",), (1,))


def test_both_slips_are_named_when_two_fit():
    mark = rule({"answer": "softmax([2, 0, 0])"}).mark("1, 0, 0")
    assert set(mark.slips) == {"scores-over-sum", "e-to-zero"}


def test_a_wild_answer_gets_no_diagnosis():
    assert rule({"answer": "dot(a, b)"}, given=GIVENS).mark("321.7").slips == ()


def test_feedback_shows_the_learners_working_but_not_the_answer():
    likely, right = map(str, rule({"answer": "dot(a, b)"}, given=GIVENS).mark("5").note.lines)
    assert likely.endswith("= 5")
    assert right.endswith("2 × 4 + (−3) × (−2) + (−1) × 5 = ?")


def test_a_level_can_declare_a_slip_of_its_own():
    own = {"id": "diameter", "help": "Halve it first.", "replace": {"r": "d"}}
    keys = {"given": {"d": 6}, "compute": {"r": "d / 2"}, "slips": [own]}
    mark = rule({"answer": "pi * r ** 2", "catches": ["diameter"]}, **keys).mark("113.10")
    assert (mark.slips, "Halve it first." in mark.note.text) == (("diameter",), True)


def test_variants_are_redrawn_until_they_catch_the_slip():
    given = {name: {"random": {"from": -1, "to": 3, "shape": [2]}} for name in "uv"}
    for variant in range(40):
        dealt = rule(
            {"answer": "dot(u, v)", "catches": ["signs-dropped"]}, given=given, variant=variant
        )
        assert min(dealt.calculation.givens["u"] * dealt.calculation.givens["v"]) < 0


def test_a_slip_that_fixed_numbers_cannot_catch_is_a_fault():
    with pytest.raises(LevelError, match="leads to the right answer"):
        rule({"answer": "dot([1, 2], [3, 4])", "catches": ["signs-dropped"]})
