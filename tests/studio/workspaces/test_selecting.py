import pytest

from engine.grid.areas import block
from engine.grid.hexes import Hex
from engine.grid.shapes import disc, ring
from tests.support.driver import CONTROL, SHIFT
from tests.support.makers import blank, having, saved


def selected(studio):
    return set(map(studio.board.grid.hex, studio.map.clipboard.selected))


def lasso(studio, centre, radius):
    corners = ring(studio.board.grid, centre, radius)[::radius]
    studio.drag(*(studio.hexside(at, side) for side, at in enumerate(corners)))


@pytest.fixture
def lane(painter):
    """A short road north from a wood at 3,4, with a marsh to its north-east, all selected."""
    for entry, stroke in ("woods", [(3, 4)]), ("marsh", [(4, 4)]), ("road", [(3, 4), (3, 3)]):
        painter.tile(entry)
        painter.drag(*stroke)
    painter.keys("A")
    lasso(painter, Hex(3, 4), 1)
    return painter


def test_a_rectangle_selects_and_shift_adds_and_ctrl_subtracts(painter):
    painter.keys("R")
    painter.drag((1, 1), (3, 3))
    painter.drag((8, 8), keys=SHIFT)
    painter.drag((2, 2), keys=CONTROL)
    grid = painter.board.grid
    assert selected(painter) == set(map(grid.hex, block(grid, Hex(1, 1), Hex(3, 3)))) - {(2, 2)} | {(8, 8)}
    painter.keys("Ctrl+I")
    assert len(selected(painter)) == 131
    painter.keys("Esc")
    assert selected(painter) == set()


def test_the_lasso_selects_what_it_goes_round(painter):
    painter.keys("A")
    lasso(painter, Hex(6, 5), 2)
    assert selected(painter) == set(disc(painter.board.grid, Hex(6, 5), 2))


@pytest.mark.parametrize(("key", "count"), [("W", 3), ("S", 4)])
def test_the_wand_takes_one_wood_and_same_terrain_takes_all(painter, key, count):
    painter.drag((2, 2), (2, 4))
    painter.drag((9, 7))
    painter.keys(key)
    painter.drag((2, 3))
    assert len(selected(painter)) == count


def test_painting_keeps_within_the_selection(lane):
    lane.tile("mines")
    lane.drag((3, 0), (3, 9))
    assert having(lane.board, "mines") == {(3, 3), (3, 4), (3, 5)}


def test_dragging_the_selection_moves_it_in_one_step(lane):
    before = saved(lane.document.scenario)
    lane.drag((3, 4), (7, 4), (8, 6))
    assert [having(lane.board, entry) for entry in ("woods", "marsh", "road")] == [{(8, 6)}, {(9, 5)}, {(8, 6), (8, 5)}]
    assert selected(lane) == set(disc(lane.board.grid, Hex(8, 6), 1))
    lane.keys("Ctrl+Z")
    assert saved(lane.document.scenario) == before


@pytest.mark.parametrize(("key", "road", "marsh"), [("Z", 1, 2), ("Shift+Z", 5, 0), ("X", 0, 5), ("Y", 3, 2)])
@pytest.mark.parametrize("pasted", [False, True])
def test_a_selection_or_a_copy_turns_and_mirrors_with_its_links(lane, key, road, marsh, pasted):
    at = Hex(9, 5) if pasted else Hex(3, 4)
    if pasted:
        lane.keys("Ctrl+X", "Ctrl+V", key)
        lane.drag(at)
    else:
        lane.keys(key)
    assert lane.board.directions("road", at) == [road]
    assert having(lane.board, "marsh") == {lane.board.grid.neighbour(at, marsh)}


def test_a_copy_can_be_stamped_again_and_again_until_it_is_put_away(lane):
    lane.keys("Ctrl+C", "Ctrl+V")
    lane.drag((8, 2))
    lane.drag((8, 7))
    lane.keys("Esc")
    assert having(lane.board, "woods") == {(3, 4), (8, 2), (8, 7)}
    assert lane.map.tool_id == "brush"


def test_a_saved_stamp_serves_in_another_map(lane, home):
    lane.answer("OK", name="1/7 <lane>")
    lane.menu("Edit", "Save as a stamp")
    assert len(list((home / "stamps").iterdir())) == 1
    lane.open(blank(9, 9, ("pointy", "even")))
    lane.row(lane.map.stamps.list, "lane")
    lane.drag((4, 4))
    assert lane.board.terrain_counts() == {"open": 80, "marsh": 1, "woods": 1, "road": 2}
