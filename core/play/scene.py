"""What the player may see of a calculation: its pictures, and the values in its text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from core.errors import InputError
from core.level.calculation import Calculation
from core.level.describe import describe
from core.level.format import Show
from core.level.picture import Handle, Picture, Shown
from core.level.placeholders import (
    Placeholder,
    embed_number,
    find_placeholders,
    format_latex_text,
    replace_placeholders,
)
from core.level.text import as_markdown, text_in
from core.level.view_format import BaseView
from core.notation import Notation
from core.ops.moves import pick, row_label
from core.ops.node import ROLES, Array, Node, shape_text
from core.ops.operation import Kind

MOST_PLACES_OF_A_GIVEN = 6
LONGEST_UNBROKEN = 28
LONGEST_SIDE_DRAWN = 1024


@dataclass(frozen=True)
class Style:
    """How a task shows numbers, unless the level says otherwise."""

    notation: Notation
    decimals: int = 2
    percent: bool = True
    typed: bool = False
    handles: Mapping[str, Handle] = field(default_factory=dict)
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Givens that hold the position of a choice, and those choices."""


class Scene:
    """`visible` maps each node of the calculation to the one that may be shown in its place."""

    def __init__(
        self,
        calculation: Calculation,
        views: Sequence[BaseView],
        visible: Mapping[Node, Node],
        style: Style,
    ) -> None:
        self._calculation, self._views, self._visible = calculation, views, visible
        self._style = style

    @property
    def pictures(self) -> list[Picture]:
        return [
            Picture(
                view.type,
                tuple(map(self.shown, view.of)),
                view.title,
                {key: self.shown(text) for key, text in view.extras().items()},
                view.options(),
            )
            for view in self._views
        ]

    def fill(self, text: str) -> str:
        """The text, with each {{expression}} replaced by its value."""
        return replace_placeholders(text, self._calculation.plan.names, self._format_placeholder)

    def _format_placeholder(self, placeholder: Placeholder) -> str:
        shown = self.shown(placeholder.expression)
        value, choices = shown.node.value, self._style.choices.get(placeholder.expression.strip())
        if text := text_in(shown.node):
            words = text.text
        elif choices and not value.ndim:
            words = choices[int(value)]
        elif value.size > 64:
            words = shape_text(value.shape)
        else:
            return embed_number(self._format_numbers(shown), placeholder)
        return format_latex_text(words) if placeholder.is_in_formula else as_markdown(words)

    def _format_numbers(self, shown: Shown) -> str:
        value, notation = shown.node.value, self._style.notation
        if value.ndim == 0 and shown.percent:
            return notation.percent(float(value), max(shown.decimals - 2, 0))
        written = notation.show_array(value, shown.decimals)
        return written.replace(" ", "\u00a0") if len(written) <= LONGEST_UNBROKEN else written

    def shown(self, text: str) -> Shown:
        true = self._calculation[text]
        node, handle = self._visible[true], self._style.handles.get(text.strip())
        show = self._calculation.level.show.get(text.strip(), _PLAIN)
        role = role_of(true)
        percent = role == "share" and self._style.percent if show.percent is None else show.percent
        decimals = show.decimals
        if decimals is None:
            decimals = 2 if percent else self._places(node, true, handle)
        row = "" if _is_cell_of_table(true) else row_label(node)
        label = true.name or row or describe(true, self._style.notation)
        if true.name and not show.label and true.op:
            label = row or label
        return Shown(
            label, node, role, decimals, percent, node is not true, handle, self._style.typed
        )

    def _places(self, node: Node, true: Node, handle: Handle | None) -> int:
        """As few places as show it exactly, but steady while the player drags."""
        most = self._style.decimals
        if handle:
            return _exact_places(np.append(node.value, [handle.low, handle.step]), 10)
        if true.op is None:
            return _exact_places(node.value, max(most, MOST_PLACES_OF_A_GIVEN))
        if any(handle.step % 1 for handle in self._style.handles.values()):
            return 0 if true.op.counts and not np.any(np.nan_to_num(node.value) % 1) else most
        return _exact_places(node.value, most + 2 * (node is not true))


_PLAIN = Show()


def _is_cell_of_table(node: Node) -> bool:
    """`table[row, column]` picks the column, then the row. The row's label alone would mislead."""
    if node.ndim or node.op is not pick:
        return False
    column = node.inputs[0]
    return column.op is pick and not column.name and column.inputs[0].ndim == 2


def role_of(node: Node) -> str:
    while not node.role and node.op and node.op.kind is Kind.MOVE:
        node = node.inputs[0]
    return node.role or (node.op.role if node.op else "") or "activation"


def word_roles(calculation: Calculation) -> dict[str, str]:
    """The words that take a role's colour when the level's text has them in bold."""
    roles = {"queries": "query"} | {role + end: role for role in ROLES for end in ("", "s")}
    for name in calculation.level.given:
        node = calculation[name]
        rows = node.axes[0] or () if node.ndim == 2 else ()
        roles |= {word.lower(): node.role for word in (node.name, *rows) if node.role}
    shows = calculation.level.show.items()
    return roles | {(show.label or name).lower(): show.role for name, show in shows if show.role}


def blanks_in(text: str, names: Iterable[str]) -> list[str]:
    """The expressions whose values a text shows. In a formula, only names count."""
    return [placeholder.expression for placeholder in find_placeholders(text, set(names))]


def nodes_of(view: BaseView, calculation: Calculation) -> list[Node]:
    """Everything that a view draws. It is a fault if a shape does not suit the view."""
    nodes = []
    for position, text in enumerate(view.of):
        node = calculation[text]
        if node.ndim not in view.ranks[min(position, len(view.ranks) - 1)]:
            raise InputError(f"A {view.type} view cannot draw “{text}”: {shape_text(node.shape)}.")
        nodes.append(node)
    if view.type in ("vectors", "features", "curve") and len({n.shape[-1] for n in nodes}) > 1:
        raise InputError(f"All that a {view.type} view draws must have equally many entries.")
    nodes += [calculation[text] for text in view.extras().values()]
    for node in nodes if view.type != "bars" else ():  # Bars show only the largest.
        if max(node.shape, default=0) > LONGEST_SIDE_DRAWN:
            raise InputError(
                f"A {view.type} view of {shape_text(node.shape)} is over the limit of "
                f"{LONGEST_SIDE_DRAWN:,} rows or columns. Name a slice of it in “views”."
            )
    return nodes


def _exact_places(values: Array, most: int) -> int:
    known = set(values[np.isfinite(values)][:256].tolist())
    for places in range(most):
        if all(abs(round(value, places) - value) < 1e-11 for value in known):
            return places
    return most
