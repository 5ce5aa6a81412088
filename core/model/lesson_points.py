"""Lessons in telling two kinds of point apart, with a network small enough to draw."""

from abc import abstractmethod

import numpy as np

from core.model.config import Weights
from core.model.lesson import Lesson, Picture, Settings, Surface
from core.model.training import Batch
from core.ops.block import relu
from core.ops.layers import linear
from core.ops.moves import pick
from core.ops.node import Array, leaf
from core.ops.softmax import softmax
from core.ops.trace import Trace

UNSEEN_POINTS = 200
PATCHES = 48


class PointLesson(Lesson):
    """Two inputs, a layer of bent neurons if the size is above 0, and two scores."""

    batch_size, steps_between_looks = 128, 1
    axes: tuple[str, str]
    classes: tuple[str, str]
    groups: tuple[tuple[str, int], ...]  # The name and the class of each kind of point.

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        # The test is the same whatever the settings, so that two runs can be compared.
        self._unseen_groups = self.even_groups(UNSEEN_POINTS)
        self.unseen = self._examples(self._unseen_groups, np.random.default_rng([0, 1]))
        self.seen = self._examples(self.seen_groups(), np.random.default_rng([settings.seed, 2]))

    @abstractmethod
    def points(self, groups: Array, random: np.random.Generator) -> Array:
        """A point for each example, given its group: (examples,) → (examples, 2)."""

    def even_groups(self, count: int) -> Array:
        return np.arange(count) % len(self.groups)

    def seen_groups(self) -> Array:
        return self.even_groups(self.settings.examples)

    def _examples(self, groups: Array, random: np.random.Generator) -> Batch:
        answers = np.array([answer for _, answer in self.groups])[groups]
        return Batch(self.points(groups, random).astype(np.float32), answers, np.ones(len(groups)))

    def first_weights(self) -> Weights:
        random, size = np.random.default_rng(self.settings.seed), self.settings.size
        layers = {"in": (2, size), "out": (size, 2)} if size else {"out": (2, 2)}
        weights: Weights = {}
        for name, shape in layers.items():
            # With a faint start for the scores, each neuron can still take either side.
            spread = 1 if name == "in" else 0.05
            weights[f"w_{name}"] = random.normal(0, spread, shape).astype(np.float32)
            weights[f"b_{name}"] = np.zeros(shape[1], np.float32)
        return weights

    def run(self, weights: Weights, inputs: Array) -> Trace:
        trace = Trace()
        w = {name: trace.keep(name, leaf(array), "weight") for name, array in weights.items()}
        x = trace.keep("points", leaf(inputs))
        if "w_in" in w:
            x = trace.keep("hidden", relu(linear(x, w["w_in"], w["b_in"])), "activation")
        trace.keep("logits", linear(x, w["w_out"], w["b_out"]), "activation")
        return trace

    def picture(self, weights: Weights) -> Picture:
        middles = (np.arange(PATCHES, dtype=np.float32) + 0.5) * 2 / PATCHES - 1
        grid = np.stack(np.meshgrid(middles, middles), axis=-1)
        both = softmax(self.run(weights, grid)["logits"])
        chances = pick(both, key=(slice(None), slice(None), 1))
        tested = softmax(self.run(weights, self.unseen.inputs)["logits"]).value[:, 1]
        surface = Surface(chances, self.seen, self.unseen, self.axes, self.classes, tested)
        right = ~surface.is_missed
        groups = {
            name: float(right[self._unseen_groups == group].mean())
            for group, (name, _) in enumerate(self.groups)
        }
        return Picture(surface, groups)


class Xor(PointLesson):
    """Exactly one of two inputs is on. No straight line can tell."""

    axes, classes = ("first input", "second input"), ("same", "different")
    groups = (("both off", 0), ("first on", 1), ("second on", 1), ("both on", 0))

    def points(self, groups: Array, random: np.random.Generator) -> Array:
        corners = np.array([[-1, -1], [1, -1], [-1, 1], [1, 1]])
        return np.asarray(corners[groups] * random.uniform(0.15, 0.95, (len(groups), 2)))


class Skewed(PointLesson):
    """Apples are larger than limes. But in a basket of only red apples, colour is the easy clue."""

    axes, classes = ("green to red", "small to large"), ("lime", "apple")
    groups = (("limes", 0), ("red apples", 1), ("green apples", 1))

    def even_groups(self, count: int) -> Array:
        return _basket(count, 0.5)

    def seen_groups(self) -> Array:
        return _basket(self.settings.examples, self.settings.skew)

    def points(self, groups: Array, random: np.random.Generator) -> Array:
        middles = np.array([[-0.6, -0.25], [0.6, 0.25], [-0.6, 0.25]])
        return np.asarray(middles[groups] + random.uniform(-1, 1, (len(groups), 2)) * [0.3, 0.2])


class Speakers(PointLesson):
    """Made-up voices. “Sip” hisses higher than “ship”, but a child's voice is higher all round,
    so a child's “ship” hisses like an adult's “sip”."""

    axes, classes = ("deep to high voice", "low to high hiss"), ("ship", "sip")
    groups = (("adult “ship”", 0), ("adult “sip”", 1), ("child “ship”", 0), ("child “sip”", 1))

    def seen_groups(self) -> Array:
        places = np.arange(self.settings.examples)
        is_child = places >= round(self.settings.examples * self.settings.skew)
        return np.asarray(2 * is_child + places % 2)

    def points(self, groups: Array, random: np.random.Generator) -> Array:
        middles = np.array([[-0.5, -0.6], [-0.5, 0], [0.5, 0], [0.5, 0.6]])
        return np.asarray(middles[groups] + random.uniform(-1, 1, (len(groups), 2)) * [0.25, 0.16])


def _basket(count: int, red_share: float) -> Array:
    """Half are limes. Of the apples, this share is red."""
    apples = count // 2
    red = round(apples * red_share)
    return np.repeat([0, 1, 2], [count - apples, red, apples - red])
