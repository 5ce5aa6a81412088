"""Arithmetic, cell by cell. Inputs of different shapes are stretched to fit, as in numpy."""

from functools import partial

import numpy as np

from core.ops.labels import matching_axes
from core.ops.node import Array, Node
from core.ops.operation import Gradients, Kind, operation

cellwise = partial(operation, Kind.CELLWISE)
symbol = partial(cellwise, public=False)


@symbol(text="{0} + {1}", code="{0} + {1}", binding=4, noun="sum")
def add(a: Array, b: Array) -> Array:
    return np.add(a, b)


@add.backward
def _(gradient: Array, result: Array, a: Array, b: Array) -> Gradients:
    yield gradient
    yield gradient


@symbol(text="{0} − {1}", code="{0} - {1}", binding=4, noun="difference")
def subtract(a: Array, b: Array) -> Array:
    return np.subtract(a, b)


@subtract.backward
def _(gradient: Array, result: Array, a: Array, b: Array) -> Gradients:
    yield gradient
    yield -gradient


@symbol(text="{0} × {1}", code="{0} * {1}", binding=5, label=matching_axes, noun="product")
def multiply(a: Array, b: Array) -> Array:
    return np.multiply(a, b)


@multiply.backward
def _(gradient: Array, result: Array, a: Array, b: Array) -> Gradients:
    yield gradient * b
    yield gradient * a


@symbol(text="{0} ÷ {1}", code="{0} / {1}", binding=5, noun="quotient")
def divide(a: Array, b: Array) -> Array:
    return np.divide(a, b)


@divide.backward
def _(gradient: Array, result: Array, a: Array, b: Array) -> Gradients:
    yield gradient / b
    yield -gradient * result / b


@symbol(text="{0} mod {1}", code="{0} % {1}", binding=5)
def remainder(a: Array, b: Array) -> Array:
    return np.remainder(a, b)


@symbol(text="{0}^{1}", code="{0} ** {1}", binding=7)
def power(base: Array, exponent: Array) -> Array:
    return np.power(base, exponent)


@power.backward
def _(gradient: Array, result: Array, base: Array, exponent: Array) -> Gradients:
    yield gradient * exponent * base ** (exponent - 1)
    yield gradient * result * np.log(base)


@symbol(text="−{0}", code="-{0}", binding=6, noun="opposite")
def negative(x: Array) -> Array:
    return np.subtract(0, x)  # Unlike -x, this never makes −0.


@negative.backward
def _(gradient: Array, result: Array, x: Array) -> Gradients:
    yield -gradient


@cellwise(name="abs", text="|{0}|", code="np.abs({0})", noun="size")
def absolute(x: Array) -> Array:
    """The size of a number, without its sign."""
    return np.abs(x)


@absolute.backward
def _(gradient: Array, result: Array, x: Array) -> Gradients:
    yield gradient * np.sign(x)


def unsigned(x: Node) -> Node:
    """For slips that lose a sign. Being named, it is written as a plain number, without bars."""
    return absolute(x).named("size")


@cellwise(text="√({0})", code="np.sqrt({0})", noun="square root")
def sqrt(x: Array) -> Array:
    """The square root."""
    return np.sqrt(x)


@sqrt.backward
def _(gradient: Array, result: Array, x: Array) -> Gradients:
    yield gradient / (2 * result)


@cellwise(text="e^{0}", code="np.exp({0})", noun="power of e")
def exp(x: Array) -> Array:
    """e (about 2.718) to the power x."""
    return np.exp(x)


@exp.backward
def _(gradient: Array, result: Array, x: Array) -> Gradients:
    yield gradient * result


@cellwise(text="ln({0})", code="np.log({0})", noun="logarithm")
def log(x: Array) -> Array:
    """The natural logarithm, which undoes exp."""
    return np.log(x)


@log.backward
def _(gradient: Array, result: Array, x: Array) -> Gradients:
    yield gradient / x


@cellwise(text="log₁₀({0})", code="np.log10({0})")
def log10(x: Array) -> Array:
    """The logarithm in base 10."""
    return np.log10(x)


@cellwise(text="tanh({0})", code="np.tanh({0})")
def tanh(x: Array) -> Array:
    """A smooth step from −1 to 1."""
    return np.tanh(x)


@tanh.backward
def _(gradient: Array, result: Array, x: Array) -> Gradients:
    yield gradient * (1 - result * result)


@cellwise(text="floor({0})", code="np.floor({0} + 1e-9)")
def floor(x: Array) -> Array:
    """Rounds down to a whole number."""
    return np.asarray(np.floor(x + 1e-9))  # 0.3 / 0.1 is a hair under 3.


@cellwise(text="cos⁻¹({0})", code="np.degrees(np.arccos(np.clip({0}, -1, 1)))")
def arccos(x: Array) -> Array:
    """The angle, in degrees, that has this cosine."""
    return np.asarray(np.degrees(np.arccos(np.clip(x, -1, 1))))


@cellwise(text="max({0}, {1})", code="np.maximum({0}, {1})")
def maximum(a: Array, b: Array) -> Array:
    """The larger of two numbers, cell by cell."""
    return np.maximum(a, b)


@cellwise(text="min({0}, {1})", code="np.minimum({0}, {1})")
def minimum(a: Array, b: Array) -> Array:
    """The smaller of two numbers, cell by cell."""
    return np.minimum(a, b)
