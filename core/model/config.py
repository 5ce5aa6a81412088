"""Which parts a transformer has, and so which weights it needs."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from core.errors import InputError
from core.ops.block import EPS
from core.ops.node import Array, Index

Weights = dict[str, Array]

BENDS = ("relu", "gelu")
MOST_BLOCKS = 48


@dataclass(frozen=True)
class Config:
    """The sizes of a transformer, and a switch for each part. All on, it has GPT-2's form."""

    vocabulary: int
    context: int  # The most tokens that it can read at once.
    width: int
    blocks: int = 1
    heads: int = 1
    widening: int = 4  # Feed-forward has this many times `width` neurons.
    bend: str = "gelu"
    positions: bool = True
    attention: bool = True
    mask: bool = True
    feed_forward: bool = True
    norms: bool = True
    residuals: bool = True
    biases: bool = True
    tied: bool = True  # One table both embeds tokens and scores them.
    output_bias: bool = False  # Each token has a head start, whatever came before.
    intermediate_size: int | None = (
        None  # The number of feed-forward neurons; overrides `widening`.
    )
    layer_norm_epsilon: float = EPS
    scale_scores: bool = True  # Attention scores are divided by the root of a head's width.
    scale_scores_by_depth: bool = False  # They are also divided by the block's index plus 1.

    def __post_init__(self) -> None:
        for name in ("vocabulary", "context", "width", "heads", "widening"):
            if type(size := getattr(self, name)) is not int or size < 1:
                raise InputError(f"A model's {name} must be a whole number, 1 or more.")
        if type(self.hidden) is not int or self.hidden < 1:
            raise InputError("A model's n_inner must be a whole number, 1 or more.")
        epsilon = self.layer_norm_epsilon
        if type(epsilon) not in (int, float) or not 0 <= epsilon <= 1:
            raise InputError("A model's layer_norm_epsilon must be a number from 0 to 1.")
        if type(self.blocks) is not int or not 0 <= self.blocks <= MOST_BLOCKS:
            raise InputError(f"A model can have from 0 to {MOST_BLOCKS} blocks.")
        if self.width % self.heads:
            raise InputError(f"A width of {self.width} cannot be split over {self.heads} heads.")
        if self.bend not in BENDS:
            raise InputError(f"A model's bend must be {' or '.join(BENDS)}.")

    @property
    def hidden(self) -> int:
        size = self.intermediate_size
        return self.widening * self.width if size is None else size


def weight_shapes(config: Config) -> dict[str, Index]:
    """The name and shape of every weight, in the order of use."""
    shapes: dict[str, Index] = {"token_table": (config.vocabulary, config.width)}
    if config.positions:
        shapes["position_table"] = (config.context, config.width)
    for block in range(config.blocks):
        shapes |= {f"blocks.{block}.{name}": size for name, size in _block_shapes(config).items()}
    shapes |= _norm_shapes(config, "final_norm")
    if not config.tied:
        shapes["output_table"] = (config.vocabulary, config.width)
    if config.output_bias:
        shapes["output_bias"] = (config.vocabulary,)
    return shapes


def _block_shapes(config: Config) -> dict[str, Index]:
    shapes: dict[str, Index] = {}
    if config.attention:
        shapes |= _norm_shapes(config, "norm1")
        for name in ("q", "k", "v", "o"):
            shapes |= _layer_shapes(config, name, config.width, config.width)
    if config.feed_forward:
        shapes |= _norm_shapes(config, "norm2")
        shapes |= _layer_shapes(config, "in", config.width, config.hidden)
        shapes |= _layer_shapes(config, "out", config.hidden, config.width)
    return shapes


def _norm_shapes(config: Config, name: str) -> dict[str, Index]:
    parts = (f"{name}_scale", f"{name}_offset") if config.norms else ()
    return dict.fromkeys(parts, (config.width,))


def _layer_shapes(config: Config, name: str, inputs: int, outputs: int) -> dict[str, Index]:
    bias: dict[str, Index] = {f"b_{name}": (outputs,)} if config.biases else {}
    return {f"w_{name}": (inputs, outputs), **bias}


def random_weights(config: Config, seed: int, dtype: DTypeLike = np.float32) -> Weights:
    """Where training starts: norms that change nothing, no biases, and small random tables."""
    random = np.random.default_rng(seed)

    def start(name: str, shape: Index) -> Array:
        if len(shape) == 1:
            return np.full(shape, name.endswith("_scale"), dtype)
        # The more numbers a sum has, the smaller each must be for the sum to stay modest.
        terms = shape[1] if name.endswith("_table") else shape[0]
        return random.normal(0, 0.5 / math.sqrt(terms), shape).astype(dtype)

    return {name: start(name, shape) for name, shape in weight_shapes(config).items()}
