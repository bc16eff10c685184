"""How the commander reads the ground."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.grid.hexes import Grid, Hex
from engine.play.commander import places
from engine.play.commander.areas import Areas
from engine.play.commander.doctrine import Doctrine
from engine.play.commander.front import cheapest_line
from engine.play.commander.ground import NO_WAY, MapSurvey, window_around

GRID = Grid(21, 21)


def cell(column, row):
    return GRID.cell(Hex(column, row))


class Sketch(MapSurvey):
    """Open ground, with some cells that cannot be entered, some that give cover, and some that cannot be seen."""

    def __init__(self, closed=(), covered=(), unseen=()):
        super().__init__(GRID, "foot")
        self.closed = list(closed)
        self.covered = list(covered)
        self.unseen = list(unseen)

    def step_costs(self, kind, cells):
        ends = GRID.beside(cells[:, None], np.arange(6))
        return np.where(np.isin(ends, self.closed) | np.isin(cells, self.closed)[:, None], 0, 2)

    def cover(self, cells):
        return np.where(np.isin(cells, self.covered), 3.0, 1.0)

    def seen_from(self, cell):
        return np.setdiff1d(np.arange(GRID.size), self.unseen)


def ground_of(**features):
    return Sketch(**features).ground(window_around(GRID, []))


OPEN = ground_of()


def river(*fords):
    """It runs along row 10."""
    return [cell(column, 10) for column in range(GRID.columns) if column not in fords]


@given(st.integers(0, GRID.size - 1), st.integers(0, GRID.size - 1))
def test_in_the_open_a_way_is_as_long_as_the_distance(start, goal):
    ground = OPEN
    assert ground.cost("foot", start, goal) == 2 * ground.distance(start, goal) == 2 * len(ground.way(start, goal))
    assert ground.cell_near(ground.point(start)) == start


def test_a_way_over_a_river_goes_by_its_ford_and_with_none_there_is_no_way():
    assert cell(17, 10) in ground_of(closed=river(17)).way(cell(2, 2), cell(2, 18))
    assert ground_of(closed=river()).cost("foot", cell(2, 2), cell(2, 18)) == NO_WAY


def test_no_area_lies_on_both_banks_of_a_river():
    areas = Areas(ground_of(closed=river()))
    north, south = ({areas.of(cell(column, row)) for column in range(21)} for row in (9, 11))
    assert north.isdisjoint(south)


def test_an_axis_takes_the_other_ford_to_avoid_the_enemy_at_the_nearer():
    areas = Areas(ground_of(closed=river(3, 17)))
    start, end = cell(5, 2), cell(5, 18)
    assert areas.axis(start, end, {}) == ()
    (by,) = areas.axis(start, end, {areas.of(cell(3, 10)): 100})
    assert GRID.hex(by).col > 12


def test_an_attack_forms_up_out_of_sight_on_the_side_that_is_asked_for():
    hollow = cell(12, 6)
    target, origin = cell(10, 10), cell(10, 0)
    assert places.forming_up_place(ground_of(unseen=[hollow]), target, origin, "ahead", 5) == hollow
    left, right = (GRID.hex(places.forming_up_place(OPEN, target, origin, side, 5)) for side in ("left", "right"))
    # Coming from the north, the left is the east.
    assert right.col < 10 < left.col


def test_a_defence_takes_the_cover_that_is_ahead_and_its_reserve_waits_behind():
    ahead, behind = cell(11, 6), cell(10, 14)
    ground = ground_of(covered=[ahead, behind])
    assert places.position(ground, cell(10, 10), cell(10, 0), "ahead", 4) == ahead
    assert GRID.hex(places.reserve_place(ground, cell(10, 10), cell(10, 0), 2)).row > 10


@pytest.mark.parametrize(
    ("features", "line"),
    [
        ({"closed": river(4, 16)}, [cell(4, 10), cell(16, 10)]),
        ({"covered": [cell(column, 12) for column in range(21)]}, [cell(column, 12) for column in range(21)]),
    ],
)
def test_the_front_is_at_the_fords_or_along_the_woods(features, line):
    rows = np.arange(GRID.size) // GRID.columns
    found = cheapest_line(ground_of(**features), rows < 5, rows > 15).tolist()
    assert len(found) == len(line)
    assert all(min(OPEN.distance(place, wanted) for wanted in line) <= 1 for place in found)


def test_only_the_part_of_a_large_map_around_the_battle_is_read():
    window = window_around(Grid(2000, 2000), [Hex(900, 40), Hex(950, 60)])
    assert window == (885, 25, 966, 76)


def test_the_coarse_model_favours_the_stronger_and_costs_the_weaker_more():
    even, uneven = Doctrine().fight(10, 10), Doctrine().fight(20, 10)
    assert (even.chance, uneven.chance) == pytest.approx((0.5, 0.8))
    assert uneven.attackers_loss < even.attackers_loss < uneven.defenders_loss
