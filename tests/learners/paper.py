"""Each operation as a pupil does it on paper, rightly or with one slip.

Nothing here comes from `core`: it is a second opinion on the marker, from the manual alone.
"""

import math
import random
from functools import wraps
from itertools import pairwise

import numpy as np

from tests.learners.methods import METHODS

SCHOOLBOOK = "schoolbook"


def school_round(x, places, significant=False):
    """Halves go away from zero, as they do at school."""
    if significant:
        magnitude = np.where(np.isfinite(x) & (x != 0), np.abs(x), 1)
        places = places - 1 - np.floor(np.log10(magnitude))
    return np.sign(x) * np.floor(np.abs(x) * 10.0**places + 0.5 + 1e-9) / 10.0**places


def dispatch_method(schoolbook):
    """Runs the pupil's method for this operation: the decorated one, or one from METHODS."""
    methods = {SCHOOLBOOK: schoolbook, **METHODS[schoolbook.__name__]}

    @wraps(schoolbook)
    def run_method(paper, *args, **keywords):
        name = paper.select_method(schoolbook.__name__, tuple(methods))
        paper.used_methods.add((schoolbook.__name__, name))
        return methods[name](paper, *args, **keywords)

    return run_method


class Paper:
    """`places` are kept at each step (None: all). `way` picks among the forms of one slip.

    `shift` is what this pupil takes away from scores before softmax, if anything.
    `methods` maps operations to method names, or is a seed for a random choice of each.
    With a `rounding_seed`, each number keeps `places`, one more, or all, at random.
    """

    def __init__(
        self,
        places=None,
        slip=None,
        way=0,
        shift=None,
        *,
        significant=False,
        methods=None,
        rounding_seed=None,
    ):
        self.places, self.slip, self.way, self.shift = places, slip, way, shift
        self.significant, self.used_methods = significant, set()
        is_seed = isinstance(methods, str)
        self._methods = {} if is_seed else dict(methods or {})
        self._method_random = random.Random(methods) if is_seed else None
        self._rounding_random = rounding_seed and random.Random(rounding_seed)

    def select_method(self, operation, names):
        """A pupil keeps to one method for each operation. The first of `names` is the default."""
        if operation not in self._methods and self._method_random:
            self._methods[operation] = self._method_random.choice(names)
        return self._methods.get(operation, names[0])

    def jot(self, x):
        extra = 0
        if self._rounding_random:
            extra = np.reshape(
                self._rounding_random.choices((0, 0, 1, 9), k=np.size(x)), np.shape(x)
            )
        return x if self.places is None else school_round(x, self.places + extra, self.significant)

    def jot_factor(self, x):
        """Nobody multiplies by 0.00: a small factor keeps its first digit."""
        written = self.jot(x)
        return np.where(written == 0, school_round(x, 1, significant=True), written)

    @dispatch_method
    def divide(self, a, b):
        return self.jot(a / b)

    @dispatch_method
    def sum(self, x):
        return self.jot(np.sum(x, axis=-1))

    @dispatch_method
    def product(self, x):
        return self.sum(x) if self.slip == "probabilities-added" else self.jot(np.prod(x, axis=-1))

    @dispatch_method
    def mean(self, x):
        return self.divide(self.sum(x), x.shape[-1])

    @dispatch_method
    def variance(self, x):
        gaps = self.jot(x - self.mean(x)[..., None])
        count = x.shape[-1] - (self.slip == "variance-n-minus-1")
        return self.divide(self.sum(self.jot(gaps * gaps)), count)

    def abs(self, x):
        return np.abs(x)

    def max(self, x):
        return np.max(x, axis=-1)

    def min(self, x):
        return np.min(x, axis=-1)

    def column(self, x):
        return x[..., None]

    def log10(self, x):
        return self.jot(np.log10(x))

    def sin(self, degrees):
        return self.jot(np.sin(np.radians(degrees)))

    def cos(self, degrees):
        return self.jot(np.cos(np.radians(degrees)))

    def arccos(self, x):
        return self.jot(np.degrees(np.arccos(np.clip(x, -1, 1))))

    @dispatch_method
    def sigmoid(self, x):
        return self.jot(1 / (1 + np.exp(-x)))

    @dispatch_method
    def tanh(self, x):
        return self.jot(np.tanh(x))

    def compute_gate_argument(self, x):
        return self.jot(math.sqrt(2 / math.pi) * self.jot(x + self.jot(0.044715 * self.jot(x**3))))

    @dispatch_method
    def gelu(self, x):
        return self.jot(x * self.jot(0.5 * (1 + self.tanh(self.compute_gate_argument(x)))))

    @dispatch_method
    def linspace(self, first, last, count):
        return self.jot(first + self.jot(np.arange(count) * self.divide(last - first, count - 1)))

    def exp(self, x):
        return self.jot(np.exp(x))

    def sqrt(self, x):
        return self.jot(np.sqrt(x))

    def log(self, x):
        return self.jot(np.log10(x) if self.slip == "log-base-10" else np.log(x))

    @dispatch_method
    def dot(self, a, b):
        products = self.jot(a * b)
        match self.slip:
            case "products-not-added":
                return products
            case "sums-multiplied":
                return self.jot(self.sum(a) * self.sum(b))
            case "added-not-multiplied":
                return self.sum(a + b)
            case "signs-dropped":
                return self.sum(abs(products))
            case "minus-times-minus":
                return self.sum(np.where((a < 0) & (b < 0), -products, products))
            case "term-left-out":
                return self.sum(np.delete(products, self.way % products.shape[-1], axis=-1))
            case "cosine-for-score":
                return self.jot(self.sum(products) / self.jot(self.length(a) * self.length(b)))
        return self.sum(products)

    @dispatch_method
    def length(self, x):
        if self.slip == "entries-unsquared":
            return self.sum(x)
        squares = self.sum(self.jot(x * x))
        return squares if self.slip == "no-square-root" else self.sqrt(squares)

    @dispatch_method
    def normalize(self, x):
        return self.divide(x, self.length(x)[..., None])

    @dispatch_method
    def cosine(self, a, b):
        lengths = self.length(a), self.length(b)
        divisor = {
            "score-for-cosine": 1,
            "one-length": lengths[self.way % 2],
            "lengths-added": lengths[0] + lengths[1],
        }.get(self.slip, self.jot(lengths[0] * lengths[1]))
        return self.divide(self.dot(a, b), divisor)

    @dispatch_method
    def angle(self, a, b):
        return self.arccos(self.cosine(a, b))

    @dispatch_method
    def distance(self, a, b):
        return self.length(self.jot(a - b))

    @dispatch_method
    def matmul(self, a, b):
        match self.slip:
            case "cell-by-cell":
                return self.jot(a * b)
            case "row-by-row":
                b = b.T
            case "matrices-swapped":
                a, b = b, a
            case "transposed" | "query-key-swapped":
                a, b = b.T, a.T
            case "plain-average":
                return self.jot(self.sum(b.T) / len(b))
            case "winner-copied":
                return b[np.argmax(a, axis=-1)]
        if b.ndim == 1:
            return self.dot(a, b)
        return np.stack([self.dot(a, column) for column in b.T], axis=-1)

    @dispatch_method
    def softmax(self, scores, temperature=1):
        if self.slip == "scores-as-weights":
            return scores
        if self.slip == "softmax-down-columns":
            return self._shares(self.jot(scores.T / temperature)).T
        hotter = self.slip == "times-temperature"
        shares = self._shares(self.jot(scores * temperature if hotter else scores / temperature))
        if self.slip == "masked-after-softmax":
            return np.tril(shares)
        return self._shares(shares) if self.slip == "softmax-twice" else shares

    def _shares(self, scores):
        if self.slip == "scores-over-sum":
            return self.jot(scores / self.sum(scores)[..., None])
        powers = self.exp(self.shift_scores(scores))
        if self.slip == "e-to-zero":
            powers = np.where(scores == 0, 0, powers)
        if self.slip == "powers-not-divided":
            return powers
        total = self.sum(scores if self.slip == "powers-over-score-sum" else powers)
        return self.divide(powers, total[..., None])

    def shift_scores(self, scores):
        """Everybody shifts scores whose powers would not fit on the page."""
        finite = np.where(np.isfinite(scores), scores, np.nan)
        top = np.fmax.reduce(finite, axis=-1, keepdims=True)
        if self.shift == "smallest":
            return scores - np.fmin.reduce(finite, axis=-1, keepdims=True)
        if self.shift == "largest" or (top > 8).any() or (top < -2).any():
            return scores - top
        return scores

    def causal_mask(self, scores):
        row, column = np.indices(scores.shape)
        masked = {
            "masked-after-softmax": False,
            "diagonal-masked": column >= row,
            "wrong-triangle": column < row,
        }.get(self.slip, column > row)
        return np.where(masked, 0 if self.slip == "masked-with-zero" else -np.inf, scores)

    @dispatch_method
    def attention_scores(self, q, k):
        return self.scaled(self.matmul(q, k.T), k.shape[-1])

    def scaled(self, scores, width):
        divisor = {"no-scaling": 1, "divided-by-dk": width}.get(self.slip, self.sqrt(width))
        return self.divide(scores, divisor)

    @dispatch_method
    def attention(self, q, k, v):
        return self.matmul(self.softmax(self.attention_scores(q, k)), v)

    @dispatch_method
    def causal_attention(self, q, k, v):
        return self.matmul(self.softmax(self.causal_mask(self.attention_scores(q, k))), v)

    def relu(self, x):
        return {"relu-skipped": x, "relu-as-absolute": abs(x)}.get(self.slip, np.maximum(x, 0))

    @dispatch_method
    def feed_forward(self, x, w_in, w_out):
        return self.matmul(self.relu(self.matmul(x, w_in)), w_out)

    @dispatch_method
    def layer_norm(self, x):
        return self._norm(x.T).T if self.slip == "norm-down-columns" else self._norm(x)

    def _norm(self, x):
        gaps = self.jot(x - self.mean(x)[..., None])
        variance = self.jot(self.variance(x) + 0.00001)
        spread = variance if self.slip == "divided-by-variance" else self.sqrt(variance)
        return self.divide(x if self.slip == "mean-not-subtracted" else gaps, spread[..., None])

    @dispatch_method
    def dense_weights(self, layers):
        return math.fsum(a * b for a, b in pairwise(layers))

    @dispatch_method
    def dense_params(self, layers):
        if self.slip == "neurons-counted":
            return layers.sum()
        biases = {
            "biases-left-out": 0,
            "one-bias-a-layer": len(layers) - 1,
            "biases-on-inputs": layers.sum(),
        }.get(self.slip, layers[1:].sum())
        return self.dense_weights(layers) + biases

    @dispatch_method
    def block_params(self, d):
        attention = 4 * self.dense_params(np.array([d, d]))
        return attention + self.dense_params(np.array([d, 4 * d, d])) + 2 * self._norm_params(d)

    @dispatch_method
    def model_params(self, tokens, positions, d, blocks):
        tables = (2 if self.slip == "tied-table-twice" else 1) * tokens * d + positions * d
        return tables + blocks * self.block_params(d) + self._norm_params(d)

    def _norm_params(self, d):
        return 0 if self.slip == "norms-left-out" else 2 * d

    @dispatch_method
    def top_k(self, shares, k):
        return self._rescale(self.keep_largest(shares, k))

    @dispatch_method
    def top_p(self, shares, p):
        return self._rescale(self.keep_nucleus(shares, p))

    def _rescale(self, kept):
        return kept if self.slip == "not-rescaled" else self.divide(kept, self.sum(kept))

    def _rank_tokens(self, shares):
        """Largest first. Pupils differ in which of two equal shares they take first."""
        direction = self.select_method("tie_break", (1, -1))
        return sorted(range(len(shares))[::direction], key=lambda token: -shares[token])

    def keep_largest(self, shares, k):
        return np.where(np.isin(range(len(shares)), self._rank_tokens(shares)[: int(k)]), shares, 0)

    def keep_nucleus(self, shares, p):
        kept, total = np.zeros_like(shares), 0
        for token in self._rank_tokens(shares):
            total += shares[token]
            if total < p - 1e-9 or self.slip != "crossing-token-dropped":
                kept[token] = shares[token]
            if total >= p - 1e-9:
                break
        return kept

    @dispatch_method
    def surprise(self, p):
        if self.slip == "loss-one-minus-p":
            return self.jot(1 - p)
        return self.log(p) if self.slip == "loss-without-minus" else -self.log(p)

    @dispatch_method
    def descend(self, weights, slope, rate):
        step = self.jot(rate * slope)
        return self.jot(weights + step if self.slip == "step-uphill" else weights - step)
