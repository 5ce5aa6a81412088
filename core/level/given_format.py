"""The numbers and texts that a level starts from: fixed, or drawn at random."""

import math
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from core.level.parts import Label, Number, Part, Range, Role
from core.level.text import MOST_LETTERS, letters
from core.ops.node import Array, Axes, Index, shape_text
from core.ops.operation import MOST_CELLS_IN_ARRAY


def _rectangular(value: Any) -> Any:
    rows = value if isinstance(value, list) else [value]
    table = rows if rows and all(isinstance(row, list) for row in rows) else [rows]
    if len({len(row) for row in table}) > 1:
        raise ValueError("The rows have different lengths.")
    if not table[0]:
        raise ValueError("The list is empty.")
    for cell in (cell for row in table for cell in row):
        if type(cell) not in (int, float):
            raise ValueError(
                "This must be a number, a list of numbers, or a list of rows of numbers, with no "
                "quotes. An expression belongs in “compute”, and words under the key “text”."
            )
        if not abs(cell) < 1e300:
            raise ValueError("A number is too large.")
    return value


Numbers = Annotated[Any, AfterValidator(_rectangular)]
Words = Annotated[str, Field(max_length=MOST_LETTERS)]


class Random(Range):
    shape: list[Annotated[int, Field(ge=1, strict=True)]] | None = Field(default=None, max_length=2)
    """[entries] or [rows, columns]. Without it, the labels set the shape."""
    without: list[Number] = Field(default=[], max_length=20)
    """Values that are never drawn, such as 0."""


class Given(Part):
    value: Numbers = None
    """A number, a vector or a matrix."""
    random: Random | None = None
    """Each cell is drawn from this range."""
    one_of: list[Numbers] | None = Field(default=None, min_length=1)
    """One of these whole values is drawn."""
    text: Words | Annotated[list[Words], Field(min_length=1)] | None = None
    """A text, or a list of texts from which one is drawn."""
    rows: list[Label] | None = Field(default=None, min_length=1)
    """A label for each row of a matrix."""
    columns: list[Label] | None = Field(default=None, min_length=1)
    """A label for each column of a matrix, or each entry of a vector."""
    role: Role | None = None
    """Sets its colour."""

    @model_validator(mode="before")
    @classmethod
    def _bare_value(cls, data: Any) -> Any:
        return data if isinstance(data, dict) else {"value": data}

    def model_post_init(self, _: Any) -> None:
        if sum(part is not None for part in (self.value, self.random, self.one_of, self.text)) != 1:
            raise ValueError("Give exactly one of “value”, “random”, “one_of” and “text”.")
        if self.one_of and len({choice.shape for choice in self.choices}) > 1:
            raise ValueError("All the values in “one_of” must have the same shape.")
        if math.prod(self.shape) > MOST_CELLS_IN_ARRAY:
            raise ValueError("This is over the limit of 100,000 cells in an array.")
        if self.rows and len(self.shape) < 2:
            raise ValueError("Only a matrix has “rows”. A vector's labels go in “columns”.")
        for key, labels, sizes in zip(
            ("rows", "columns"),
            (self.rows, self.columns),
            (self.shape[:1], self.shape[-1:]),
            strict=True,
        ):
            if labels and (len(labels),) != sizes:
                shape = shape_text(self.shape)
                raise ValueError(f"“{key}” has {len(labels)} labels, but this is {shape}.")

    @cached_property
    def choices(self) -> list[Array]:
        """The whole values that it can take, unless its cells are drawn one by one."""
        if self.text is not None:
            texts = [self.text] if isinstance(self.text, str) else self.text
            return [letters(text).value for text in texts]
        listed = [] if self.random else self.one_of or [self.value]
        return [np.array(value, dtype=np.float64) for value in listed]

    @cached_property
    def long_integer_choices(self) -> list[tuple[Array, Array]]:
        """Each choice with a cell beyond 2⁵³, as float64 and as the Python numbers typed."""
        if self.random or self.text is not None:
            return []
        pairs = zip(self.choices, self.one_of or [self.value], strict=True)
        return [(c, np.array(typed, dtype=object)) for c, typed in pairs if abs(c).max() >= 2**53]

    @property
    def shape(self) -> Index:
        if self.random is None:
            return self.choices[0].shape
        labelled = [len(labels) for labels in (self.rows, self.columns) if labels]
        return tuple(labelled if self.random.shape is None else self.random.shape)

    @property
    def axes(self) -> Axes:
        both = tuple(tuple(labels) if labels else None for labels in (self.rows, self.columns))
        return both[2 - len(self.shape) :]
