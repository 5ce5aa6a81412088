"""Valid hand methods other than the one in `Paper`, by operation name.

Each takes the paper and the operation's arguments. Like `paper.py`, it imports nothing from `core`.
"""

import math
from collections import defaultdict
from functools import reduce
from itertools import pairwise

import numpy as np

METHODS = defaultdict(dict)


def register_method(operation):
    def register(function):
        METHODS[operation][function.__name__] = function
        return function

    return register


def split_columns(x):
    return list(np.moveaxis(x, -1, 0))


@register_method("divide")
def multiply_by_reciprocal(paper, a, b):
    return paper.jot(a * paper.jot_factor(1 / b))


@register_method("sum")
def accumulate_terms(paper, x):
    return reduce(lambda a, b: paper.jot(a + b), split_columns(x))


@register_method("sum")
def group_by_sign(paper, x):
    gains, losses = (paper.jot(np.maximum(part, 0).sum(-1)) for part in (x, -x))
    return paper.jot(gains - losses)


@register_method("product")
def accumulate_forwards(paper, x):
    return reduce(lambda a, b: paper.jot(a * b), split_columns(x))


@register_method("product")
def accumulate_backwards(paper, x):
    return accumulate_forwards(paper, x[..., ::-1])


@register_method("mean")
def divide_each_term(paper, x):
    return paper.sum(paper.divide(x, x.shape[-1]))


@register_method("mean")
def offset_from_first(paper, x):
    return paper.jot(x[..., 0] + paper.divide(paper.sum(x - x[..., :1]), x.shape[-1]))


@register_method("variance")
def subtract_squared_mean(paper, x):
    return paper.jot(paper.mean(paper.jot(x * x)) - paper.jot(paper.mean(x) ** 2))


@register_method("variance")
def subtract_correction_term(paper, x):
    count = x.shape[-1]
    correction = paper.divide(paper.jot(paper.sum(x) ** 2), count)
    return paper.divide(paper.sum(paper.jot(x * x)) - correction, count)


@register_method("dot")
def accumulate_products(paper, a, b):
    return reduce(lambda total, term: paper.jot(total + term), split_columns(a * b))


@register_method("dot")
def subtract_disagreements(paper, a, b):
    return group_by_sign(paper, paper.jot(a * b))


@register_method("length")
def repeat_pythagoras(paper, x):
    def compute_hypotenuse(a, b):
        return paper.sqrt(paper.jot(paper.jot(a * a) + paper.jot(b * b)))

    return reduce(compute_hypotenuse, split_columns(abs(x)))


@register_method("length")
def factor_out_largest(paper, x):
    largest = abs(x).max(-1)
    ratios = paper.divide(x, np.where(largest, largest, 1)[..., None])
    return paper.jot(largest * paper.sqrt(paper.sum(paper.jot(ratios**2))))


@register_method("distance")
def expand_square(paper, a, b):
    return paper.sqrt(paper.jot(paper.dot(a, a) + paper.dot(b, b) - 2 * paper.dot(a, b)))


@register_method("distance")
def chain_triangles(paper, a, b):
    return repeat_pythagoras(paper, paper.jot(b - a))


@register_method("normalize")
def scale_by_inverse_length(paper, x):
    return multiply_by_reciprocal(paper, x, paper.length(x)[..., None])


@register_method("normalize")
def take_root_of_fractions(paper, x):
    squares = paper.jot(x * x)
    return np.sign(x) * paper.sqrt(paper.divide(squares, paper.sum(squares)[..., None]))


@register_method("cosine")
def dot_unit_vectors(paper, a, b):
    return paper.dot(paper.normalize(a), paper.normalize(b))


@register_method("cosine")
def divide_twice(paper, a, b):
    return paper.divide(paper.divide(paper.dot(a, b), paper.length(a)), paper.length(b))


@register_method("cosine")
def take_one_root(paper, a, b):
    return paper.divide(paper.dot(a, b), paper.sqrt(paper.jot(paper.dot(a, a) * paper.dot(b, b))))


@register_method("angle")
def invert_unit_dot(paper, a, b):
    return paper.arccos(dot_unit_vectors(paper, a, b))


@register_method("angle")
def apply_cosine_rule(paper, a, b):
    squares = paper.dot(a, a) + paper.dot(b, b) - paper.dot(a - b, a - b)
    return paper.arccos(paper.divide(squares, paper.jot(2 * paper.length(a) * paper.length(b))))


@register_method("matmul")
def sum_outer_products(paper, a, b):
    terms = (paper.jot(np.multiply.outer(x, y)) for x, y in zip(split_columns(a), b, strict=True))
    return reduce(lambda total, term: paper.jot(total + term), terms)


@register_method("matmul")
def multiply_transposes(paper, a, b):
    rows = [paper.dot(b.T, row) for row in np.atleast_2d(a)]
    return np.array(rows if a.ndim > 1 else rows[0])


def _exponentiate(paper, scores, temperature):
    return paper.exp(paper.shift_scores(paper.divide(scores, temperature)))


@register_method("softmax")
def scale_by_inverse_total(paper, scores, temperature=1):
    powers = _exponentiate(paper, scores, temperature)
    return multiply_by_reciprocal(paper, powers, paper.sum(powers)[..., None])


@register_method("softmax")
def subtract_log_total(paper, scores, temperature=1):
    scores = paper.shift_scores(paper.divide(scores, temperature))
    return paper.exp(paper.jot(scores - paper.log(paper.sum(paper.exp(scores)))[..., None]))


@register_method("softmax")
def compare_each_score(paper, scores, temperature=1):
    scores = paper.divide(scores, temperature)
    is_masked = np.isinf(scores)
    gaps = scores[..., None, :] - np.where(is_masked, 0, scores)[..., None]
    return np.where(is_masked, 0, paper.jot(1 / paper.sum(paper.exp(gaps))))


@register_method("attention_scores")
def scale_queries(paper, q, k):
    return paper.matmul(paper.divide(q, paper.sqrt(k.shape[-1])), k.T)


@register_method("attention_scores")
def rationalise_divisor(paper, q, k):
    return paper.divide(paper.jot(paper.matmul(q, k.T) * paper.sqrt(k.shape[-1])), k.shape[-1])


def _blend_powers(paper, scores, v):
    powers = _exponentiate(paper, scores, 1)
    return paper.divide(paper.matmul(powers, v), paper.sum(powers)[..., None])


@register_method("attention")
def normalise_last(paper, q, k, v):
    return _blend_powers(paper, paper.attention_scores(q, k), v)


@register_method("attention")
def attend_row_by_row(paper, q, k, v):
    rows = [paper.softmax(scale_queries(paper, query, k)) for query in np.atleast_2d(q)]
    return paper.matmul(np.array(rows if q.ndim > 1 else rows[0]), v)


@register_method("causal_attention")
def normalise_masked_last(paper, q, k, v):
    return _blend_powers(paper, paper.causal_mask(paper.attention_scores(q, k)), v)


@register_method("causal_attention")
def attend_to_prefixes(paper, q, k, v):
    return np.array([paper.attention(row, k[: i + 1], v[: i + 1]) for i, row in enumerate(q)])


@register_method("sigmoid")
def invert_one_plus_power(paper, x):
    return paper.jot(1 / paper.jot(1 + paper.exp(-x)))


@register_method("sigmoid")
def convert_odds(paper, x):
    return paper.divide(paper.exp(x), paper.jot(1 + paper.exp(x)))


@register_method("tanh")
def divide_sinh_by_cosh(paper, x):
    return paper.divide(paper.exp(x) - paper.exp(-x), paper.exp(x) + paper.exp(-x))


@register_method("tanh")
def use_doubled_exponent(paper, x):
    return paper.divide(paper.exp(2 * x) - 1, paper.exp(2 * x) + 1)


@register_method("gelu")
def halve_input_first(paper, x):
    return paper.jot(paper.jot(x / 2) * (1 + paper.tanh(paper.compute_gate_argument(x))))


@register_method("gelu")
def gate_with_sigmoid(paper, x):
    return paper.jot(x * paper.sigmoid(2 * paper.compute_gate_argument(x)))


@register_method("layer_norm")
def use_raw_moments(paper, x):
    spread = paper.sqrt(paper.jot(subtract_squared_mean(paper, x) + 0.00001))
    return paper.divide(paper.jot(x - paper.mean(x)[..., None]), spread[..., None])


@register_method("layer_norm")
def divide_before_centring(paper, x):
    spread = paper.sqrt(paper.jot(paper.variance(x) + 0.00001))[..., None]
    return paper.jot(paper.divide(x, spread) - paper.divide(paper.mean(x)[..., None], spread))


@register_method("feed_forward")
def sum_active_neurons(paper, x, w_in, w_out):
    hidden = paper.matmul(x, w_in)
    return sum_outer_products(paper, np.where(hidden > 0, hidden, 0), w_out)


@register_method("feed_forward")
def work_neuron_by_neuron(paper, x, w_in, w_out):
    hidden = np.stack([np.maximum(paper.dot(x, weights), 0) for weights in w_in.T], axis=-1)
    return multiply_transposes(paper, hidden, w_out)


def _register_rescaling(operation, select):
    @register_method(operation)
    def scale_by_inverse_kept(paper, shares, limit):
        kept = select(paper, shares, limit)
        return multiply_by_reciprocal(paper, kept, paper.sum(kept))

    @register_method(operation)
    def subtract_dropped_from_one(paper, shares, limit):
        kept = select(paper, shares, limit)
        return paper.divide(kept, paper.jot(1 - paper.sum(shares - kept)))


_register_rescaling("top_k", lambda paper, shares, k: paper.keep_largest(shares, k))
_register_rescaling("top_p", lambda paper, shares, p: paper.keep_nucleus(shares, p))


@register_method("surprise")
def take_log_of_inverse(paper, p):
    return paper.log(paper.jot(1 / p))


@register_method("surprise")
def convert_common_log(paper, p):
    return -paper.jot(paper.log10(p) * paper.jot(math.log(10)))


@register_method("descend")
def add_negated_gradient(paper, weights, slope, rate):
    return paper.jot(weights + rate * -slope)


@register_method("descend")
def divide_by_inverse_rate(paper, weights, slope, rate):
    return paper.jot(weights - paper.jot(slope / paper.jot(1 / rate)))


@register_method("linspace")
def interpolate_fractions(paper, first, last, count):
    return paper.jot(first + paper.jot(paper.divide(np.arange(count), count - 1) * (last - first)))


@register_method("linspace")
def multiply_before_dividing(paper, first, last, count):
    return paper.jot(first + paper.divide(np.arange(count) * (last - first), count - 1))


@register_method("dense_weights")
def count_incoming_weights(paper, layers):
    return math.fsum(inputs for inputs, size in pairwise(layers) for _ in range(int(size)))


@register_method("dense_weights")
def factor_out_odd_layers(paper, layers):
    padded = [0, *layers, 0]
    return math.fsum(
        padded[i] * (padded[i - 1] + padded[i + 1]) for i in range(1, len(layers) + 1, 2)
    )


@register_method("dense_params")
def count_per_neuron(paper, layers):
    return math.fsum((inputs + 1) * size for inputs, size in pairwise(layers))


@register_method("dense_params")
def count_per_layer(paper, layers):
    return math.fsum(inputs * size + size for inputs, size in pairwise(layers))


@register_method("block_params")
def apply_closed_form(paper, width):
    return 12 * width * width + 13 * width


@register_method("block_params")
def count_weights_then_vectors(paper, width):
    matrices = 3 * width * width + width * width + 2 * width * 4 * width
    return matrices + (3 + 1 + 4 + 1) * width + 2 * 2 * width


@register_method("model_params")
def factor_out_width(paper, tokens, positions, width, blocks):
    return width * (tokens + positions + blocks * (12 * width + 13) + 2)


@register_method("model_params")
def add_block_by_block(paper, tokens, positions, width, blocks):
    stack = math.fsum(paper.block_params(width) for _ in range(int(blocks)))
    return (tokens + positions) * width + stack + 2 * width
