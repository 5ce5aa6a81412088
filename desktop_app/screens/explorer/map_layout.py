"""The geometry of the explorer's map: a tile for each stage, and the wires between their rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, QSizeF

from core.model.toy import RESIDUALS, Toy
from desktop_app.screens.explorer.pictures import rows_read
from desktop_app.screens.explorer.stages import Stage
from desktop_app.views.canvas import scaled

_PARALLEL_RESULTS = ("q", "k", "v")
"""These stages read the same input, so they are stacked in one column."""
_COLUMN_WEIGHTS = {"q": 1.9, "k": 0.0, "v": 0.0, "scores": 1.15, "z": 1.3}
"""Relative widths, by result. A stage with weight 0 shares the previous column."""
_BYPASS_HEIGHT = 14
"""Pixels below the titles, where the values' wires pass Score, Mask and Share."""


@dataclass(frozen=True)
class Tile:
    bounds: QRectF
    grid: QRectF
    title: QRectF
    input_x: float
    """Where incoming wires end."""


@dataclass(frozen=True)
class Wire:
    """From a row of one stage's result to a row of another's. Stages are indices into the path."""

    source: int
    source_row: int
    target: int
    target_row: int


class MapLayout:
    """Only `open_block` is expanded. Each other block is a single tile."""

    def __init__(self, toy: Toy, stages: list[Stage], open_block: int, size: QSizeF) -> None:
        self._toy, self._stages, self._open_block = toy, stages, open_block
        self.tiles = dict(self._arrange_tiles(size))

    def is_folded(self, stage: Stage) -> bool:
        return stage.block not in (None, self._open_block)

    def get_row_y(self, index: int, row: int) -> float:
        grid = self.tiles[index].grid
        return grid.y() + (row + 0.5) * grid.height() / len(self._toy.words)

    def list_wires(self) -> list[Wire]:
        """Every dependency between rows of visible results, except the residual connections."""
        return [
            Wire(source, source_row, target, target_row)
            for previous, target in pairwise(self.tiles)
            for source, mixing_stage in self._list_inputs(target, previous)
            for target_row in range(len(self._toy.words))
            for source_row in (
                rows_read(self._toy, mixing_stage, target_row) if mixing_stage else [target_row]
            )
        ]

    def route_wire(self, wire: Wire) -> list[QPointF]:
        source, target = self.tiles[wire.source], self.tiles[wire.target]
        start = QPointF(source.grid.right() + 2, self.get_row_y(wire.source, wire.source_row))
        end = QPointF(target.input_x, self.get_row_y(wire.target, wire.target_row))
        if _get_short_name(self._stages[wire.source]) != "v":
            return [start, end]
        fraction = (wire.source_row + 0.5) / len(self._toy.words)
        y = target.bounds.bottom() + fraction * _BYPASS_HEIGHT
        left, right = source.bounds.right() + 6, target.bounds.left()
        return [start, QPointF(left, y), QPointF(right, y), end]

    def _list_inputs(self, target: int, previous: int) -> Iterator[tuple[int, Stage | None]]:
        """Each source tile, with the stage that mixes its rows, or None if rows stay separate."""
        stage = self._stages[target]
        if self.is_folded(stage):
            yield previous, next(s for s in self._stages if s.result == f"blocks.{stage.block}.z")
            return
        index_by_result = {self._stages[index].result: index for index in self.tiles}
        for term in stage.terms[stage.result in RESIDUALS : -1]:
            role = self._toy.trace[term.name].role
            if role != "weight":
                # The stream has another name on entering a block or the final norm.
                source = index_by_result.get(term.name, previous)
                yield source, stage if role in ("key", "value") else None

    def _arrange_tiles(self, size: QSizeF) -> Iterator[tuple[int, Tile]]:
        names = {
            index: _get_short_name(stage)
            for index, stage in enumerate(self._stages)
            if not self.is_folded(stage) or stage.result.endswith("resid_post")
        }
        weights = {index: _COLUMN_WEIGHTS.get(name, 1.0) for index, name in names.items()}
        column = QRectF(scaled(40), scaled(22), 0, size.height() - scaled(22) - 4)
        unit = (size.width() - column.left() - 8) / sum(weights.values())
        for index, name in names.items():
            if weights[index]:
                column = QRectF(column.right(), column.y(), weights[index] * unit, column.height())
            if name in _PARALLEL_RESULTS:
                yield index, _create_stacked_tile(column, _PARALLEL_RESULTS.index(name), unit)
            else:
                yield index, _create_tile(column, unit)


def _get_short_name(stage: Stage) -> str:
    return stage.result.rpartition(".")[2]


def _create_tile(column: QRectF, unit: float) -> Tile:
    """The grid is above the title. `unit` is the width of a column with weight 1."""
    bounds = column.adjusted(0, 0, 0, -_BYPASS_HEIGHT)
    grid = bounds.adjusted(bounds.width() - unit * 0.64, 11, -unit * 0.14, -scaled(19))
    title = QRectF(bounds.right() - unit, grid.bottom() + 2, unit, scaled(16))
    return Tile(bounds, grid, title, grid.left() - 1)


def _create_stacked_tile(column: QRectF, lane: int, unit: float) -> Tile:
    """The title is left of the grid, in the `lane`th third of the column."""
    height = (column.height() - 6) / len(_PARALLEL_RESULTS)
    bounds = QRectF(column.x(), column.y() + 6 + lane * height, column.width(), height)
    grid = bounds.adjusted(bounds.width() - unit * 0.64, 2, -unit * 0.14, -2)
    title = QRectF(grid.left() - unit * 0.76, grid.y(), unit * 0.74, grid.height())
    return Tile(bounds, grid, title, title.left())
