"""The order of play, movement orders and movement."""

import random
from collections import Counter
from itertools import pairwise

import pytest

from engine.edit.lay import lay_hexsides, lay_link
from engine.grid.hexes import Grid, Hex
from engine.model.records import TerrainType
from engine.rules.skirmish.schema.orders import Announce, AnnounceAll, EndTurn, Fire, Move, RequestMoves
from engine.rules.skirmish.state.routes import explore
from tests.support.arena import is_likely, of_kind
from tests.support.frontier import (
    COUNTRIES,
    Frontier,
    announced,
    drive,
    in_turn,
    moving,
    next_turn,
    pass_turn,
    with_morale,
)

rule = pytest.mark.rule


def farthest(game, unit):
    start = next(one.at for one in game.view(None).counters() if one.id == unit)
    return max(game.scenario.board.grid.distance(start, at) for at in moving(game).view("aldria").reach(unit))


@rule("SKI-09")
def test_a_random_country_starts_and_the_sides_alternate_in_an_order_that_stays():
    orders = Counter()
    for game in Frontier(*COUNTRIES).trials(120, None):
        for _ in range(7):
            pass_turn(game)
        goes = [event for event in game.events if event.kind == "go"]
        countries = [event.facts["country"] for event in goes]
        assert [event.turn for event in goes] == [1] * 4 + [2] * 4
        assert countries[:4] == countries[4:]
        assert all(game.scenario.countries[a].side != game.scenario.countries[b].side for a, b in pairwise(countries))
        orders[tuple(countries[:4])] += 1
    assert len(orders) == 8


@rule("SKI-10", "SKI-35")
def test_a_turn_is_orders_then_movement_then_announcement_then_fire():
    frontier = Frontier()
    unit, enemy = frontier.add("aldria", 10), frontier.add("corvany", 12)
    game = frontier.start()
    orders = RequestMoves(), Move(unit=unit, to=(4, 11)), Announce(units=[unit]), Fire(unit=unit, target=enemy)
    for step, allowed in (0, [0]), (1, [1, 2]), (2, [2]), (3, [3]):
        assert [place for place, order in enumerate(orders) if not game.refusal(order)] == allowed
        game.apply(orders[step])


@rule("SKI-11")
@pytest.mark.parametrize("stage", range(3))
def test_a_turn_can_be_ended_at_any_point_and_its_moves_are_lost(stage):
    frontier = Frontier()
    unit = frontier.add("aldria", 5)
    game = frontier.start()
    for order in (RequestMoves(), Announce(units=[unit]))[:stage]:
        game.apply(order)
    game.apply(EndTurn())
    assert in_turn(game) == "corvany"
    assert farthest(next_turn(game), unit) == 7


@pytest.mark.slow
@rule("SKI-12", "SKI-W10", "SKI-40")
@pytest.mark.parametrize(
    ("weather", "morale", "moves"), [("foul", 3, range(3, 8)), ("overcast", 4, range(5, 10)), ("fine", 7, range(7, 12))]
)
def test_moves_follow_the_weather_morale_and_chance(weather, morale, moves):
    games = Frontier(moves=None, weather=weather).trials(60)
    rolled = [with_morale(game, aldria=morale).apply(RequestMoves())[0].facts["moves"] for game in games]
    assert set(rolled) == set(moves)
    assert is_likely((one == moves[0] for one in rolled), 0.2)


@rule("SKI-12")
def test_a_division_shares_its_own_moves_among_its_units():
    frontier = Frontier()
    first, second = frontier.add("aldria", 2), frontier.add("aldria", 2, col=5)
    other = frontier.add("aldria", 2, col=6, division="2")
    game = frontier.start()
    assert (drive(game, first, 7), farthest(game, second), farthest(game, other)) == (5, 2, 7)
    assert game.refusal(Move(unit=second, to=(5, 5))) == "There is no way there within the 2 moves left."
    assert drive(game, second, 4, col=5) == 2
    assert game.view("aldria").reach(first) == []
    assert len(of_kind(game.events, "orders")) == 2


@rule("SKI-13", "SKI-W02", "SKI-W03")
@pytest.mark.parametrize(("type", "moves", "spaces"), [(3, 7, 7), (5, 7, 7), (1, 7, 14), (2, 3, 6), (1, 11, 22)])
def test_a_move_takes_a_tank_one_space_and_a_car_two(type, moves, spaces):
    frontier = Frontier(moves=moves)
    unit = frontier.add("aldria", 1, type)
    assert farthest(frontier.start(), unit) == spaces


@rule("SKI-14", "SKI-W04")
@pytest.mark.parametrize(
    ("type", "entry", "rows", "goal", "moves"),
    [
        (1, "woods", (6, 7, 8), 8, 5),
        (3, "woods", (6, 7, 8), 8, 7),
        (1, "woods", (3,), 3, 2),
        (1, "woods", (2,), 4, 2),
        (1, "town", (2,), 4, 3),
        (1, "village", (2, 3), 6, 4),
    ],
)
def test_forests_and_towns_slow_cars_and_a_spare_half_move_is_lost(type, entry, rows, goal, moves):
    frontier = Frontier()
    unit = frontier.add("aldria", 1, type)
    frontier.across(entry, *rows)
    assert drive(frontier.start(), unit, goal) == moves


@rule("SKI-15")
@pytest.mark.parametrize("entry", ["building", "mountain", "river", "lake"])
def test_barriers_are_never_entered_and_water_is_crossed_only_by_a_bridge(entry):
    frontier = Frontier()
    unit = frontier.add("aldria", 9)
    frontier.across(entry, 10)
    game = moving(frontier.start())
    assert game.refusal(Move(unit=unit, to=(4, 10))) == f"No unit can enter {entry}."
    assert max(at.row for at in game.view("aldria").reach(unit)) == 9
    lay_link(frontier.board, [Hex(6, 9), Hex(6, 10), Hex(6, 11)], "road", False).apply(frontier.scenario)
    game = moving(frontier.start())
    if entry in ("river", "lake"):
        assert drive(game, unit, 11) == 6
    else:
        assert game.refusal(Move(unit=unit, to=(4, 11)))


@rule("SKI-15")
def test_a_river_along_hexsides_is_crossed_only_by_a_whole_bridge():
    frontier = Frontier()
    unit = frontier.add("aldria", 9)
    lay_hexsides(frontier.board, [(Hex(4, 9), side) for side in range(6)], "minor_river", False).apply(
        frontier.scenario
    )
    for bridge, spaces in ("blown_bridge", 0), ("bridge", 1):
        lay_hexsides(frontier.board, [(Hex(4, 9), 3)], bridge, False).apply(frontier.scenario)
        assert (Hex(4, 10) in moving(frontier.start()).view("aldria").reach(unit)) == spaces


@rule("SKI-16")
def test_depots_and_yards_are_closed_and_a_headquarters_is_open_only_to_its_enemies():
    frontier = Frontier("aldria", "brevia", "corvany", moves=20)
    unit = frontier.add("aldria", 12, 1, col=10)
    game = moving(frontier.start())
    reach = game.view("aldria").reach(unit)
    for marker in game.scenario.markers.values():
        assert (marker.at in reach) == (not game.refusal(Move(unit=unit, to=marker.at))) == (marker.id == "corvany_hq")
    frontier = Frontier()
    tank, car = frontier.add("aldria", 1, col=10), frontier.add("aldria", 5, col=12)
    game = frontier.start()
    assert (drive(game, tank, 3, col=10), drive(game, car, 7, col=12)) == (3, 3)


@rule("SKI-17")
@pytest.mark.parametrize(("other", "moves"), [("aldria", 2), ("brevia", 2), ("corvany", 3)])
def test_units_pass_through_friends_and_round_enemies_and_never_share_a_space(other, moves):
    frontier = Frontier(*COUNTRIES)
    unit = frontier.add("aldria", 9)
    frontier.add(other, 10)
    game = moving(frontier.start())
    assert game.refusal(Move(unit=unit, to=(4, 10))) == "No two units may end movement in one space."
    assert drive(game, unit, 11) == moves


@rule("SKI-45", "SKI-W08")
def test_house_rules_change_rates_by_type_and_by_terrain():
    frontier = Frontier(moves=5)
    light, medium = frontier.add("aldria", 1, 1), frontier.add("aldria", 1, 2, col=5)
    frontier.house_rule("types", "light_car", spaces=3)
    assert (farthest(frontier.start(), light), farthest(frontier.start(), medium)) == (15, 10)
    frontier.across("woods", 2, 3, 4, 5)
    frontier.house_rule("terrain", "woods", car_spaces=2)
    assert drive(frontier.start(), light, 8) == 3


def test_a_designers_own_terrain_acts_as_its_model_until_it_has_a_row():
    frontier = Frontier()
    frontier.board.terrain_types["pines"] = TerrainType(id="pines", like="woods")
    unit = frontier.add("aldria", 1, 1)
    frontier.across("pines", 2, 3)
    assert drive(frontier.start(), unit, 3) == 2
    frontier.rules("terrain", pines={"passage": "open"})
    assert drive(frontier.start(), unit, 3) == 1


@pytest.mark.parametrize("seed", range(6))
def test_the_cheapest_ways_agree_with_trying_every_move(seed):
    dice, grid, spaces = random.Random(seed), Grid(6, 6), 1 + seed % 4
    rates = {cell: dice.randint(1, spaces) for cell in range(grid.size)}
    barred, stops = set(dice.sample(range(1, 36), 5)), set(dice.sample(range(1, 36), 2))

    def steps(cell):
        return [(grid.cell(at), rates[grid.cell(at)]) for at in grid.neighbours(grid.hex(cell))]

    def one_move(cell, taken=1, slowest=spaces):
        for onward, rate in steps(cell) if cell not in stops else ():
            if min(rate, slowest) >= taken and onward not in barred:
                yield from (onward, *one_move(onward, taken + 1, min(rate, slowest)))

    expected = {0: 0}
    for move in range(1, 5):
        expected = {onward: move for cell in expected for onward in one_move(cell)} | expected
    assert {cell: way.moves for cell, way in explore(steps, spaces, 0, 4, barred, stops).items()} == expected


@rule("SKI-10", "SKI-19")
def test_announcing_all_names_just_those_with_something_to_fire_on():
    frontier = Frontier()
    near, far, enemy = frontier.add("aldria", 9), frontier.add("aldria", 2), frontier.add("corvany", 14)
    game = moving(frontier.start())
    assert game.refusal(AnnounceAll()) == "No unit has anything to fire on."
    assert game.refusal(Announce(units=[near, enemy])) == "It is not that unit's turn."
    drive(game, near, 10)
    assert of_kind(game.apply(AnnounceAll()), "announce")[0]["hexes"] == [[4, 10]]
    assert announced(next_turn(game), far).refusal(Fire(unit=near, target=enemy)).startswith("It was not announced")
