import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.grid import plane
from engine.grid.areas import block, block_outline, chain_through, enclosed, swept
from engine.grid.hexes import DIRECTIONS, Grid, Hex, opposite
from engine.grid.hexsides import boundary, hexsides_between, nearest_corner
from engine.grid.motions import Motion, about_middle, mirror
from engine.grid.paths import UNREACHABLE, Network
from engine.grid.regions import flood
from engine.grid.shapes import disc, full_ring, line, ring
from engine.grid.sight import Sight
from engine.grid.symmetry import twin, twin_direction
from tests.support.makers import LAYOUTS, breadth_first, every_hex, grids, hexes

seeds = st.integers(0, 10_000)


def joined(grid, chain):
    return all(grid.distance(one, other) == 1 for one, other in pairwise(chain))


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        (("flat", "odd"), [(2, 1), (3, 1), (3, 2), (2, 3), (1, 2), (1, 1)]),
        (("flat", "even"), [(2, 1), (3, 2), (3, 3), (2, 3), (1, 3), (1, 2)]),
        (("pointy", "odd"), [(2, 1), (3, 2), (2, 3), (1, 3), (1, 2), (1, 1)]),
        (("pointy", "even"), [(3, 1), (3, 2), (3, 3), (2, 3), (1, 2), (2, 1)]),
    ],
)
def test_neighbours_run_clockwise_from_the_north(layout, expected):
    assert Grid(5, 5, *layout).neighbours(Hex(2, 2)) == expected


@given(grids(), st.data())
def test_neighbours_touch_on_the_plane_and_lead_back(grid, data):
    at = data.draw(hexes(grid))
    for direction in DIRECTIONS:
        beside = grid.neighbour(at, direction)
        assert grid.neighbour(beside, opposite(direction)) == at
        assert grid.bearing(at, beside) == direction
        assert math.dist(plane.centre(grid, at), plane.centre(grid, beside)) == pytest.approx(62, abs=0.5)


@given(grids(), st.data())
def test_distance_is_the_number_of_steps(grid, data):
    start = data.draw(hexes(grid))
    assert breadth_first(grid, start, lambda at: True) == {at: grid.distance(start, at) for at in every_hex(grid)}


@given(grids(), st.data(), st.floats(0, 0.97), st.sampled_from(DIRECTIONS))
def test_a_point_near_any_corner_is_in_its_own_hex(grid, data, reach, corner):
    at = data.draw(hexes(grid))
    assert plane.hex_at(grid, *(plane.centre(grid, at) + plane.corners(grid)[corner] * reach)) == at


@pytest.mark.rule("ED-09")
@given(grids(), st.data())
def test_a_line_has_no_gaps_and_keeps_to_the_map(grid, data):
    start, end = data.draw(hexes(grid)), data.draw(hexes(grid))
    drawn = line(grid, start, end)
    assert (drawn[0], drawn[-1], len(drawn)) == (start, end, grid.distance(start, end) + 1)
    assert joined(grid, drawn)
    assert all(at in grid for at in drawn)


@pytest.mark.rule("ED-10", "ED-W10")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_ring_is_joined_and_holds_a_fill(layout):
    grid, centre = Grid(12, 12, *layout), Hex(5, 6)
    rim = ring(grid, centre, 3)
    assert len(rim) == 18
    assert joined(grid, [*rim, rim[0]])
    free = np.ones(grid.size, bool)
    free[grid.cells(rim)] = False
    assert len(flood(grid, free.reshape(grid.shape), centre)) == 19


@given(grids(), st.data(), seeds)
def test_a_flood_is_a_plain_breadth_first_search(grid, data, seed):
    member, start = np.random.default_rng(seed).random(grid.shape) < 0.55, data.draw(hexes(grid))
    member[start.row, start.col] = True
    expected = breadth_first(grid, start, lambda at: member[at.row, at.col])
    assert set(map(grid.hex, flood(grid, member, start))) == set(expected)


@given(grids(), seeds)
def test_the_fringe_is_every_member_with_an_outside_neighbour(grid, seed):
    member = np.random.default_rng(seed).random(grid.size) < 0.85
    expected = [
        at for at in every_hex(grid) if member[grid.cell(at)] and not member[grid.cells(grid.neighbours(at))].all()
    ]
    assert list(map(grid.hex, grid.fringe(member))) == expected


@given(grids(), st.data(), st.integers(0, 4))
def test_a_brush_covers_every_hex_within_its_radius(grid, data, radius):
    centres = data.draw(st.lists(hexes(grid), min_size=1, max_size=3))
    assert set(map(grid.hex, swept(grid, centres, radius))) == {at for one in centres for at in disc(grid, one, radius)}


@given(grids(), st.data())
def test_a_rectangles_outline_is_closed_and_within_it(grid, data):
    one, other = data.draw(hexes(grid)), data.draw(hexes(grid))
    outline = block_outline(one, other)
    assert outline[0] == outline[-1]
    assert joined(grid, outline)
    assert set(grid.cells(outline)) <= set(block(grid, one, other))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_polygon_through_six_corners_is_a_disc(layout):
    grid, centre = Grid(14, 14, *layout), Hex(6, 7)
    corners = full_ring(grid, centre, 4)[::4]
    inside = set(enclosed(grid, [plane.centre(grid, at) for at in corners]))
    assert inside | set(grid.cells(chain_through(grid, [*corners, corners[0]]))) == set(
        grid.cells(disc(grid, centre, 4))
    )


@given(grids(least=12), st.lists(st.floats(150, 520), min_size=4, max_size=4))
def test_a_chain_of_hexsides_runs_unbroken_from_corner_to_corner(grid, figures):
    here, end = nearest_corner(grid, *figures[:2]), nearest_corner(grid, *figures[2:])
    for at, direction in hexsides_between(grid, here, end):
        ends = {tuple(plane.centre(grid, at) + plane.corners(grid)[(direction + turn) % 6]) for turn in (0, 1)}
        (here,) = ends - {here}
    assert here == end


def test_seven_hexes_have_eighteen_outer_hexsides():
    grid = Grid(9, 9)
    assert len(boundary(grid, grid.cells(disc(grid, Hex(4, 4), 1)))) == 18


@given(grids(), st.data(), st.integers(-6, 6), st.booleans())
def test_a_motion_keeps_distances_and_carries_directions(grid, data, turns, reflected):
    motion, one, other = Motion(turns, reflected, (3, -2)), data.draw(hexes(grid)), data.draw(hexes(grid))
    assert grid.distance(motion.hex(grid, one), motion.hex(grid, other)) == grid.distance(one, other)
    for direction in DIRECTIONS:
        carried = grid.neighbour(motion.hex(grid, one), motion.direction(grid, direction))
        assert motion.hex(grid, grid.neighbour(one, direction)) == carried


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("axis", "signs"), [("left_right", (-1, 1)), ("top_bottom", (1, -1))])
def test_a_mirror_flips_the_axis_that_it_names(layout, axis, signs):
    grid = Grid(3, 3, *layout)
    turned = [mirror(grid, axis).direction(grid, direction) for direction in DIRECTIONS]
    assert (plane.strides(grid)[turned] == plane.strides(grid) * signs).all()


@given(grids(least=6), st.sampled_from(["left_right", "top_bottom", "half_turn"]))
def test_a_symmetry_pairs_hexes_off_and_keeps_all_but_the_rim_on_the_map(grid, symmetry):
    motion = about_middle(grid, symmetry)
    for at in every_hex(grid):
        assert motion.hex(grid, motion.hex(grid, at)) == at
        assert grid.on_edge(at) or motion.hex(grid, at) in grid


@given(grids(), st.data())
def test_twins_keep_their_neighbours(grid, data):
    at = data.draw(hexes(grid))
    for direction in DIRECTIONS:
        assert twin(grid, grid.neighbour(at, direction)) == grid.neighbour(
            twin(grid, at), twin_direction(grid, direction)
        )


@given(grids(), st.data(), seeds)
def test_a_field_of_view_agrees_with_single_lines_from_either_end(grid, data, seed):
    dice, origin = np.random.default_rng(seed), data.draw(hexes(grid))
    levels = dice.integers(0, 3, grid.shape)
    sight = Sight(grid, levels, levels + (dice.random(grid.shape) < 0.2))
    seen = set(map(grid.hex, sight.field_of_view(origin, 6)))
    assert seen == {at for at in disc(grid, origin, 6) if sight.is_clear(origin, at)}
    assert seen == {at for at in disc(grid, origin, 6) if sight.is_clear(at, origin)}


@given(grids(), st.data(), seeds)
def test_reach_routes_and_cost_fields_agree(grid, data, seed):
    network = Network(grid.neighbour_table(), np.random.default_rng(seed).integers(0, 5, (grid.size, 6)))
    start, goal = (grid.cell(data.draw(hexes(grid))) for _ in range(2))
    cheapest = network.reach(start, 10**6).get(goal, UNREACHABLE)
    route = network.route(start, goal, lambda cell: grid.distance(grid.hex(cell), grid.hex(goal)))
    assert network.costs_to(goal)[start] == cheapest
    assert sum(network.step_cost(*step) for step in pairwise([start, *route])) == cheapest % UNREACHABLE
