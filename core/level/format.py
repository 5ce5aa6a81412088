"""A level file. It holds no answers: each is calculated from the givens."""

import hashlib
import math
from collections import Counter
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field

from core.level.given_format import Given
from core.level.parts import Expression, Expressions, Id, Name, Part, Places, Role, Text
from core.level.task_format import ChooseTask, EnterTask, RankTask, SteerTask
from core.level.train_format import TrainTask
from core.level.view_format import Views
from core.level.wire_format import RepairTask, WireTask
from core.ops.operation import MOST_CELLS_IN_ALL

MOST_NAMES = 200
LATEST_FORMAT = 2

AngleUnit = Literal["radians", "degrees"]
Task = Annotated[
    EnterTask | ChooseTask | RankTask | SteerTask | WireTask | RepairTask | TrainTask,
    Field(discriminator="type"),
]


class Show(Part):
    label: Text | None = Field(default=None, max_length=80)
    """What to call it on screen."""
    role: Role | None = None
    """Sets its colour."""
    decimals: Places | None = None
    """The places to show."""
    percent: bool | None = None
    """Show it as a percentage. Shares are, except while numbers are being typed."""
    rows: list[str] | None = None
    """New labels for a computed matrix's rows."""
    columns: list[str] | None = None
    """New labels for a computed matrix's columns, or a vector's entries."""


class OwnSlip(Part):
    id: Id
    """For `catches` and reports."""
    help: Text
    """One sentence that puts it right."""
    replace: dict[str, Expression] = Field(min_length=1)
    """For each result that goes wrong, what the learner works out in its place."""


class Level(Part):
    json_schema: str = Field(default="", alias="$schema")
    """Where editors find the JSON Schema."""
    format: Literal[1, 2]
    """The version of the level format. They differ only in the default of `angles`."""
    id: Id
    """Names the level in journals. Keep it when you edit the level."""
    title: Text = Field(min_length=1, max_length=80)
    """Shown at the top."""
    blurb: Text = ""
    """One line for the tower."""
    intro: Text = ""
    """Shown above the first task."""
    outro: Text = ""
    """Shown on winning: the idea to take away, such as where it is used in real life."""
    teaches: list[str] = []
    """The ideas that it teaches."""
    boss: bool = False
    """Winning it opens the next floor."""
    optional: bool = False
    """The climb never waits for it."""
    angles: AngleUnit | None = None
    """The unit that `sin` and `cos` take. By default radians, or degrees in format 1."""
    arithmetic: Literal["exact", "float64"] = "exact"
    """With float64, results keep a computer's overflow and rounding, for a level about those."""
    given: dict[Name, Given] = {}
    """The numbers to start from."""
    compute: dict[Name, Expression] = {}
    """Named results, in any order."""
    functions: dict[str, Expression] = {}
    """Your own functions, such as "double(x)": "2 * x"."""
    require: Expressions = []
    """Conditions that a random draw must meet."""
    show: dict[Name, Show] = {}
    """How to show a given or a result."""
    slips: list[OwnSlip] = Field(default=[], max_length=20)
    """Mistakes of this level's own, beside the built-in ones."""
    tasks: list[Task] = Field(min_length=1, max_length=20)
    """Played in order."""
    views: Views | None = None
    """The first is drawn large. Without any, they are chosen from the shapes."""

    def model_post_init(self, _: Any) -> None:
        if len(self.given) + len(self.compute) + len(self.functions) > MOST_NAMES:
            raise ValueError(f"The level is over the limit of {MOST_NAMES} names.")
        if sum(math.prod(given.shape) for given in self.given.values()) > MOST_CELLS_IN_ALL:
            raise ValueError("The givens are over the limit of 1,000,000 cells in a level.")
        if twice := self.given.keys() & self.compute.keys():
            raise ValueError(f"“{min(twice)}” is in both “given” and “compute”. Rename one.")
        [(task_id, count)] = Counter(task.id for task in self.tasks).most_common(1)
        if count > 1:
            raise ValueError(f"Two tasks have the id “{task_id}”. Rename one.")

    @cached_property
    def hash(self) -> str:
        """Changes whenever the level is edited, but not with its spacing or encoding."""
        content = self.model_dump_json(exclude_defaults=True, warnings=False)
        return hashlib.sha256(content.encode()).hexdigest()[:16]

    @property
    def angle_unit(self) -> AngleUnit:
        return self.angles or ("degrees" if self.format == 1 else "radians")

    @property
    def is_exact(self) -> bool:
        return self.arithmetic == "exact"

    @property
    def is_random(self) -> bool:
        return any(len(given.choices) != 1 for given in self.given.values())
