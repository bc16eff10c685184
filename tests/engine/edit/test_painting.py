import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.edit.edits import without_locked
from engine.edit.heights import basin, fill_in_heights, flood_to, set_levels
from engine.edit.lay import lay_hexsides, lay_link
from engine.edit.paint import erase, fill_area, paint
from engine.grid.areas import swept
from engine.grid.hexes import Hex
from engine.grid.shapes import line, ring
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.model.terrain import EDGE_LAYERS, LAYERS, LINKS, RIVERS
from tests.support.makers import (
    LAYOUTS,
    blank,
    breadth_first,
    every_hex,
    grids,
    having,
    hexes,
    jumbled_board,
    steepest_step,
)

AT = Hex(5, 5)


@pytest.fixture
def scenario():
    return blank(14, 12)


def do(scenario, make, *arguments):
    make(scenario.board, *arguments).apply(scenario)


def cells(scenario, *places):
    return scenario.board.grid.cells(Hex(*at) for at in places)


@pytest.mark.rule("ED-04")
def test_a_hex_has_one_ground_under_any_mix_of_overlays(scenario):
    for entry in "marsh", "field", "woods", "mines", "fort":
        do(scenario, paint, cells(scenario, AT), entry)
    for side, link in enumerate(LINKS):
        do(scenario, lay_link, [AT, scenario.board.grid.neighbour(AT, side)], link, False)
    do(scenario, lay_hexsides, [(AT, 0), (AT, 1)], "minor_river", False)
    do(scenario, lay_hexsides, [(AT, 4)], "major_river", False)
    board = scenario.board
    assert (board.entry("ground", AT), board.entry("cover", AT), board.works(AT)) == (
        "field",
        "woods",
        ["mines", "fort"],
    )
    assert [board.directions(layer, AT) for layer in LINKS + RIVERS] == [[0], [1], [2], [3], [0, 1], [4]]


@pytest.mark.rule("ED-04")
def test_water_keeps_only_roads_and_rail(scenario):
    do(scenario, paint, cells(scenario, AT), "town")
    for link in "road", "track", "rail":
        do(scenario, lay_link, [Hex(5, 4), AT], link, False)
    do(scenario, paint, cells(scenario, AT), "lake")
    do(scenario, paint, cells(scenario, AT), "woods")
    assert scenario.board.terrain_counts() == {"open": 167, "lake": 1, "road": 2, "rail": 2}


@pytest.mark.rule("ED-12")
@given(grids(), st.data())
def test_the_eraser_leaves_the_ground_and_its_height(grid, data):
    board, at = jumbled_board(grid, 1), data.draw(hexes(grid))
    before = board.copy()
    erase(board, grid.cells([at])).apply(Scenario("", board))
    assert all((board.layers[name] == before.layers[name]).all() for name in ("ground", "level"))
    assert not any(board.layers[name][at.row, at.col] for name in ("cover", "works", *EDGE_LAYERS))


@pytest.mark.rule("ED-10")
@given(grids(), st.data(), st.sets(st.sampled_from(["ground", "cover", "level"])))
def test_a_fill_matches_the_layers_chosen_connected_or_not(grid, data, matching):
    board, start = jumbled_board(grid, 2), data.draw(hexes(grid))
    for name in "ground", "cover", "level":
        board.layers[name] //= 6

    def alike(at):
        return all(board.layers[name][at.row, at.col] == board.layers[name][start.row, start.col] for name in matching)

    assert set(map(grid.hex, fill_area(board, start, matching))) == set(breadth_first(grid, start, alike))
    assert set(map(grid.hex, fill_area(board, start, matching, False))) == set(filter(alike, every_hex(grid)))


@pytest.mark.rule("ED-11")
@given(
    st.sampled_from(LAYOUTS), st.lists(st.tuples(st.integers(0, 11), st.integers(0, 9), st.integers(0, 15)), max_size=5)
)
def test_auto_contour_leaves_no_step_of_more_than_one_level(layout, dabs):
    scenario = blank(layout=layout)
    for col, row, level in dabs:
        do(scenario, set_levels, swept(scenario.board.grid, [Hex(col, row)], 1), level, True)
        assert scenario.board.level(Hex(col, row)) == level
        assert steepest_step(scenario.board) <= 1


@pytest.mark.rule("ED-11")
def test_an_escarpment_or_auto_contour_off_keeps_a_cliff(scenario):
    do(scenario, set_levels, cells(scenario, (2, 2)), 5, False)
    do(scenario, paint, cells(scenario, (9, 9)), "escarpment")
    do(scenario, set_levels, cells(scenario, (9, 9)), 4, True)
    assert np.count_nonzero(scenario.board.layers["level"]) == 2


@pytest.mark.rule("ED-11")
@pytest.mark.parametrize(("auto", "joins"), [(True, [0, 3]), (False, [0])])
def test_a_road_joins_its_neighbour_only_under_auto_contour(scenario, auto, joins):
    do(scenario, lay_link, line(scenario.board.grid, Hex(5, 6), Hex(5, 9)), "road", auto)
    do(scenario, lay_link, [Hex(5, 4), AT], "road", auto)
    assert scenario.board.directions("road", AT) == joins


@pytest.mark.rule("ED-11")
@pytest.mark.parametrize(("auto", "links"), [(True, 2), (False, 3)])
def test_auto_contour_closes_no_triangle(scenario, auto, links):
    do(scenario, lay_link, [AT, Hex(5, 4), Hex(6, 5), AT], "road", auto)
    assert len(scenario.board.edges("road")[0]) == 2 * links


@pytest.mark.rule("ED-11")
@pytest.mark.parametrize("auto", [True, False])
@pytest.mark.parametrize("river_first", [True, False])
def test_a_bridge_appears_where_a_road_meets_a_river(scenario, auto, river_first):
    steps = [(lay_hexsides, [(AT, 0)], "major_river", auto), (lay_link, [AT, Hex(5, 4)], "road", auto)]
    for step in steps if river_first else reversed(steps):
        do(scenario, *step)
    assert having(scenario.board, "bridge") == ({AT, Hex(5, 4)} if auto else set())


def test_changing_heights_touches_no_other_layer():
    scenario = blank()
    scenario.board = board = jumbled_board(scenario.board.grid, 3)
    before = board.copy()
    do(scenario, set_levels, cells(scenario, AT), 15, True)
    do(scenario, fill_in_heights)
    assert [name for name in LAYERS if (board.layers[name] != before.layers[name]).any()] == ["level"]


def test_a_locked_layer_is_spared(scenario):
    do(scenario, paint, cells(scenario, AT), "woods")
    without_locked(paint(scenario.board, cells(scenario, AT), "lake"), {"cover"}).apply(scenario)
    assert having(scenario.board, "woods") == having(scenario.board, "lake") == {AT}


@pytest.mark.parametrize(("with_water", "level", "ground"), [(False, 3, "open"), (True, 2, "lake")])
def test_a_flood_fills_a_hollow_and_stops_at_its_rim(scenario, with_water, level, ground):
    board = scenario.board
    do(scenario, set_levels, board.grid.cells(ring(board.grid, AT, 2)), 3, False)
    do(scenario, flood_to, basin(board, AT, 3), 3, with_water)
    assert (board.level(AT), board.entry("ground", AT), board.level(Hex(0, 0))) == (level, ground, 0)


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_heights_are_filled_in_between_sketched_contours(layout):
    scenario, peak = blank(41, 41, layout), Hex(20, 20)
    board, grid = scenario.board, scenario.board.grid
    for radius, level in (14, 1), (6, 5), (0, 8):
        do(scenario, set_levels, grid.cells(ring(grid, peak, radius)), level, False)
    do(scenario, fill_in_heights)
    for radius, level in (0, 8), (6, 5), (10, 3), (14, 1), (19, 0):
        assert {board.level(at) for at in ring(grid, peak, radius)} == {level}
    assert steepest_step(board) == 1


def test_one_spot_height_becomes_a_hill(scenario):
    do(scenario, set_levels, cells(scenario, AT), 2, False)
    do(scenario, fill_in_heights)
    assert [scenario.board.level(Hex(5, row)) for row in (5, 8, 11)] == [2, 1, 0]


def test_filling_in_a_flat_map_says_what_to_do_first(scenario):
    with pytest.raises(BadInput, match="Sketch some contours"):
        fill_in_heights(scenario.board)
