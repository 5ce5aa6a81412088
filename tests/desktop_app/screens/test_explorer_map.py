"""The map's wires are compared with the dependencies measured by perturbing the model's results."""

from dataclasses import astuple
from itertools import pairwise, product

import numpy as np
import pytest
from PySide6.QtCore import Qt

from core.model.toy import MASKS, RESIDUALS
from core.ops.node import leaf
from core.ops.trace import rebuild
from desktop_app.screens.explorer.stages import Stages


@pytest.fixture
def explorer(window):
    window.go("explorer")
    return window.current


def measure_dependencies(toy, stages, indices):
    """(source, row, target, row) wherever a row moves another with all other results fixed."""
    nodes = {index: toy.trace[stages[index].result] for index in indices}
    random, dependencies = np.random.default_rng(0), set()
    for source, target in product(indices, repeat=2):
        if source >= target:
            continue
        fixed = {node: leaf(node.value) for index, node in nodes.items() if index < target}
        for row in range(len(toy.words)):
            perturbed = nodes[source].value.copy()
            perturbed[row] += random.uniform(2, 9, perturbed.shape[1])
            rebuilt = rebuild([nodes[target]], fixed | {nodes[source]: leaf(perturbed)})
            is_same = np.isclose(rebuilt[nodes[target]].value, nodes[target].value, 0, 1e-12)
            changed_rows = np.flatnonzero(~is_same.all(axis=-1))
            dependencies |= {(source, row, target, int(changed)) for changed in changed_rows}
    return dependencies


@pytest.mark.parametrize(("block_count", "has_mask"), [(1, True), (1, False), (3, True)])
def test_wires_join_exactly_the_rows_that_depend_on_each_other(
    explorer, qtbot, block_count, has_mask
):
    for _ in range(block_count - 1):
        qtbot.keyClick(explorer.blocks_box, Qt.Key.Key_Down)
    if not has_mask:
        explorer.switches[MASKS].click()
    layout, stages = explorer.map.create_layout(), Stages().path(block_count)
    measured = measure_dependencies(explorer.toy, stages, list(layout.tiles))
    # A residual connection is drawn as an arc, not as a wire for each row.
    expected = {
        (source, source_row, target, target_row)
        for source, source_row, target, target_row in measured
        if stages[target].result not in RESIDUALS
        or layout.is_folded(stages[target])
        or source == target - 1
    }
    # Softmax reads the first token's one unmasked score, although its result is always 1.
    masked = [stage.result for stage in stages].index("blocks.0.masked")
    expected.add((masked, 0, masked + 1, 0))
    assert set(map(astuple, layout.list_wires())) == expected


def test_query_key_and_value_are_parallel_and_each_can_be_clicked(explorer, qtbot):
    titles = [stage.title for stage in Stages().path(1)]
    layout = explorer.map.create_layout()
    edges = {(titles[wire.source], titles[wire.target]) for wire in layout.list_wires()}
    assert {source for source, target in edges if target == "Score"} == {"Query", "Key"}
    assert {source for source, target in edges if target == "Blend"} == {"Share", "Value"}
    grids = {title: layout.tiles[titles.index(title)].grid for title in ("Query", "Key", "Value")}
    assert len({grid.left() for grid in grids.values()}) == 1
    for title, grid in grids.items():
        qtbot.mouseClick(explorer.map, Qt.MouseButton.LeftButton, pos=grid.center().toPoint())
        assert explorer.stage.title == title


def test_no_wire_passes_through_a_result(explorer):
    layout = explorer.map.create_layout()
    for wire in layout.list_wires():
        points = layout.route_wire(wire)
        for (start, end), fraction in product(pairwise(points), np.linspace(0, 1, 20).tolist()):
            sample = start + (end - start) * fraction
            assert not any(tile.grid.contains(sample) for tile in layout.tiles.values()), wire
