"""The keys of wire and repair tasks."""

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from core.level.parts import Expression, Id, Label, Name, Part, Text
from core.level.task_format import BaseTask

MOST_PARTS = 30


class TrayPart(Part):
    use: str = Field(max_length=200)
    """An operation, a sign (+ - * / @ **), or one of the level's functions."""
    label: Label = ""
    """What to call it on the canvas."""
    about: str = Field(default="", max_length=200)
    """One plain sentence on what it does."""
    built: bool = False
    """Star it as the player's own, because an earlier `wire` task of this level builds it."""
    from_level: Id | None = None
    """The id of another level that builds it. It is starred for a player who has won that."""

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, data: Any) -> Any:
        return {"use": data} if isinstance(data, str) else data


class CircuitTask(BaseTask):
    parts: list[TrayPart] = Field(min_length=1, max_length=12)
    """The tray. Each entry may be just its `use`, and can be used many times."""
    target: Expression
    """What the wiring must behave like."""
    solution: Expression | None = None
    """The target, written with the tray's parts. By default, it is worked out from the target."""
    inputs: list[Name] | None = Field(default=None, max_length=8)
    """The givens or results to wire from. By default, the givens that the solution needs."""
    fixed: list[Name] = []
    """Givens that keep their value when the wiring is tried on other numbers."""
    output: Label = ""
    """What to call the result."""
    voice: list[Annotated[str, Field(max_length=200)]] = Field(default=[], max_length=8)
    """Prompts to try. With these, the parts and inputs of the tower's voice can be used."""


class WireTask(CircuitTask):
    """The player connects parts on a canvas. Any wiring that behaves like the target wins."""

    type: Literal["wire"]
    par: int | None = Field(default=None, ge=1, le=MOST_PARTS)
    """The most parts for the third star. By default, as many as the solution has."""


class Fault(Part):
    slip: Id | None = None
    """A built-in slip, hidden inside the first part that it changes, or one of the level's."""
    part: str | None = Field(default=None, max_length=200)
    """With `does`: the part that is broken inside."""
    does: Expression | None = None
    """What that part does instead, in terms of its own inputs."""
    wiring: Expression | None = None
    """The whole calculation, wrongly wired from sound parts."""
    help: Text = ""
    """What was wrong, shown once it is mended. A slip brings its own."""

    @model_validator(mode="before")
    @classmethod
    def _bare_slip(cls, data: Any) -> Any:
        return {"slip": data} if isinstance(data, str) else data

    def model_post_init(self, _: Any) -> None:
        kinds = sum(key is not None for key in (self.slip, self.does, self.wiring))
        if kinds != 1 or (self.part is None) != (self.does is None):
            raise ValueError("Give just one of: “slip”; “part” with “does”; “wiring”.")


class RepairTask(CircuitTask):
    """The player finds and mends the faulty step of a running calculation."""

    type: Literal["repair"]
    faults: list[Fault] = Field(min_length=1, max_length=12)
    """Each variant has one of these planted. An entry may be just a slip's id."""
