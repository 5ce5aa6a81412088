import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from core.model.toy import MASKS, Toy
from core.ops.explain import explain, origin, source_cells
from core.ops.node import Cell
from desktop_app.theme import LIGHT, look
from desktop_app.views.canvas import Canvas, text_width
from tests.formulas import recompute

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def explorer(window, qtbot):
    qtbot.mouseClick(window.current.menu_buttons["explorer"], LEFT)
    return window.current


def go_to(qtbot, explorer, result):
    qtbot.keyClick(explorer.map, Qt.Key.Key_Home)
    for _ in range(70):
        if explorer.stage.result != result:
            qtbot.keyClick(explorer.map, Qt.Key.Key_Right)
    assert explorer.stage.result == result


def tables(explorer):
    return explorer.board.views[0].picture.of


@pytest.mark.parametrize("extra_words", [0, 3])
def test_every_stage_writes_out_all_its_numbers_within_the_window(explorer, qtbot, extra_words):
    for _ in range(extra_words):
        qtbot.mouseClick(explorer.append_button, LEFT)
    results = []
    while explorer.stage.result not in results:
        results.append(explorer.stage.result)
        qtbot.wait(1)
        view = explorer.board.views[0]
        assert len(view.canvas.spots) == sum(shown.node.value.size for shown in tables(explorer))
        for spot in view.canvas.spots:
            assert view.rect().contains(spot.rect.toRect())
            if formula := explain(spot.cell):
                assert recompute(formula) == pytest.approx(spot.cell.value, abs=1e-9)
        qtbot.mouseClick(explorer.next_button, LEFT)
    assert (results[0], results[-1], len(results)) == ("embed", "chances", 20)
    assert explorer.game.size().toTuple() == (1280, 680)


def test_a_click_on_the_map_opens_that_stage_or_unfolds_that_block(explorer, qtbot):
    for _ in range(3):
        qtbot.keyClick(explorer.blocks_box, Qt.Key.Key_Down)
    assert explorer.toy.blocks == 4
    qtbot.mouseClick(explorer.map, LEFT, pos=explorer.map.tiles()[61].center().toPoint())
    assert explorer.stage.result == "blocks.3.resid_post"
    assert 47 in explorer.map.tiles()
    for _ in range(3):
        qtbot.keyClick(explorer.blocks_box, Qt.Key.Key_Up)
    assert explorer.stage.result == "blocks.0.resid_post"


def test_changing_a_word_says_which_rows_moved(explorer, qtbot):
    go_to(qtbot, explorer, "blocks.0.z")
    qtbot.keyClick(explorer.word_boxes[1], Qt.Key.Key_Down)
    assert explorer.toy.words == ("the", "dog", "sat")
    assert "moved: dog, sat. The mask" in explorer.remark.text()
    assert "AV mixes positions" in explorer.remark.text()
    go_to(qtbot, explorer, "blocks.0.q")
    assert "XW mixes features" in explorer.remark.text()
    assert "moved: dog." in explorer.remark.text()


def test_the_followed_row_is_made_from_the_values_that_it_may_see(explorer, qtbot):
    go_to(qtbot, explorer, "blocks.0.z")
    qtbot.keyClick(explorer.map, Qt.Key.Key_Up)
    assert explorer.board.views[0].picture.options["rows"] == [[1], [0, 1], [1]]
    qtbot.keyClick(explorer.switches[MASKS], Qt.Key.Key_Space)
    assert explorer.board.views[0].picture.options["rows"] == [[1], [0, 1, 2], [1]]
    assert tables(explorer)[0].node.value[0, 2] > 0


def test_one_residual_can_be_switched_off(explorer, qtbot):
    go_to(qtbot, explorer, "blocks.0.resid_mid")
    qtbot.keyClick(explorer.stage_switch, Qt.Key.Key_Space)
    assert explorer.toy.off == {"blocks.0.resid_mid"}
    np.testing.assert_array_equal(
        tables(explorer)[-1].node.value, Toy().trace["blocks.0.attention_out"].value
    )


def test_dragging_a_weight_moves_one_column_of_the_result_and_reset_undoes_it(explorer, qtbot):
    go_to(qtbot, explorer, "blocks.0.q")
    before = tables(explorer)[-1].node.value
    widget, point = explorer.board.grip("blocks.0.w_q", 1)
    qtbot.mousePress(widget, LEFT, pos=point)
    qtbot.mouseMove(widget, point - QPoint(0, 40))
    qtbot.mouseRelease(widget, LEFT, pos=point - QPoint(0, 40))
    moved = (tables(explorer)[-1].node.value != before).any(axis=0)
    assert moved.tolist() == [False, True, False, False]
    qtbot.mouseClick(explorer.reset_button, LEFT)
    np.testing.assert_array_equal(tables(explorer)[-1].node.value, before)


def test_a_chance_can_be_followed_back_to_a_weight(explorer, qtbot):
    go_to(qtbot, explorer, "chances")
    qtbot.wait(1)
    widget, point = explorer.board.spot(Cell(tables(explorer)[-1].node, (2, 4)))
    qtbot.mouseClick(widget, LEFT, pos=point)
    inspector = explorer.board.inspector
    while origin(inspector.cell).node.op:
        inspector.follow(next(source_cells(explain(inspector.cell))))
    assert origin(inspector.cell).node.role == "weight"
    qtbot.mouseClick(explorer.previous_button, LEFT)
    assert inspector.cell is None


def test_appending_stops_when_the_context_is_full(explorer, qtbot):
    for _ in range(5):
        qtbot.mouseClick(explorer.append_button, LEFT)
    assert " ".join(explorer.toy.words) == "the cat sat on the mat"
    for _ in range(7):
        qtbot.mouseClick(explorer.remove_button, LEFT)
    assert explorer.toy.words == ("the",)


def test_the_map_after_each_change_is_as_a_new_map_would_be(explorer, qtbot, monkeypatch):
    def matches_a_new_one():
        kept = explorer.map.grab().toImage()
        explorer.map._backdrop_for = None
        return kept == explorer.map.grab().toImage()

    changes = [
        lambda: qtbot.keyClick(explorer.map, Qt.Key.Key_Right),
        lambda: qtbot.keyClick(explorer.map, Qt.Key.Key_Up),
        lambda: qtbot.mouseClick(explorer.append_button, LEFT),
        explorer.switches[MASKS].click,
        lambda: qtbot.keyClick(explorer.blocks_box, Qt.Key.Key_Down),
        explorer.reset_button.setFocus,
        lambda: explorer.window().resize(1400, 700),
        lambda: monkeypatch.setattr(look, "palette", LIGHT),
    ]
    for number, change in enumerate(changes):
        before = explorer.map.grab().toImage()
        change()
        qtbot.wait(1)
        assert explorer.map.grab().toImage() != before and matches_a_new_one(), number


@pytest.mark.parametrize("size", [(1280, 680), (1320, 760)])
def test_no_number_is_cut_short(explorer, qtbot, monkeypatch, size):
    shortened, write = [], Canvas.text

    def noting(canvas, rect, text, colour, size=14, bold=False, *rest):
        if text.lstrip("−")[:1].isdigit() and text_width(text, size, bold) > rect.width() + 2:
            shortened.append((explorer.stage.result, text))
        return write(canvas, rect, text, colour, size, bold, *rest)

    explorer.window().resize(*size)
    for _ in range(3):
        qtbot.mouseClick(explorer.append_button, LEFT)
    monkeypatch.setattr(Canvas, "text", noting)
    for _ in explorer.map.tiles():
        qtbot.mouseClick(explorer.next_button, LEFT)
        explorer.board.grab()
    assert not shortened
