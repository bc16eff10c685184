"""What the computer players can be relied on to do."""

import pytest

from engine.grid.hexes import Hex
from engine.model.triggers import Trigger
from engine.play.ruleset import LEVELS
from tests.support.arena import of_kind, where
from tests.support.frontier import Frontier, pass_turn, play_turn

thinking = pytest.mark.parametrize("level", LEVELS[1:])


def fortified():
    """Aldria's headquarters has one way in, from the south."""
    frontier = Frontier(moves=None)
    for at in frontier.board.grid.neighbours(Hex(10, 2)):
        if at != (10, 3):
            frontier.paint("building", at.row, col=at.col)
    return frontier


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_pushes_for_the_enemys_headquarters_and_takes_it(level):
    frontier = Frontier()
    frontier.add("aldria", 10, 1), frontier.add("aldria", 9, 4)
    game = frontier.start()
    for _ in range(25):
        if game.decision and play_turn(game, level).decision:
            pass_turn(game)
    assert game.outcome.winner == "league"


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_keeps_a_guard_at_a_threatened_gate(level):
    frontier = fortified()
    guard = frontier.add("aldria", 3, col=10)
    frontier.add("aldria", 20), frontier.add("corvany", 10, 1, col=8)
    assert all(where(play_turn(game, level), guard) == (10, 3) for game in frontier.trials(10))


@thinking
def test_an_open_gate_is_closed_against_a_car_within_reach(level):
    frontier = fortified()
    guard = frontier.add("aldria", 5, col=10)
    frontier.add("corvany", 13, 1, col=10)
    frontier.paint("woods", 13, col=10)
    assert all(where(play_turn(game, level), guard) == (10, 3) for game in frontier.trials(10))


@pytest.mark.parametrize("level", LEVELS[2:])
def test_a_guard_risks_no_duel_while_a_car_waits_to_use_its_gate(level):
    for row, duels in (5, 0), (25, 1):
        frontier = fortified()
        frontier.across("lake", 6)
        frontier.add("aldria", 3, 4, col=10, stance="stay"), frontier.add("corvany", 7, 4, col=10)
        frontier.add("corvany", row, 1, col=3)
        frontier.scenario.about = frontier.scenario.about.but(turns=999)
        assert len(of_kind(play_turn(frontier.start(), level).events, "fire")) == duels


@pytest.mark.parametrize("level", LEVELS[2:])
def test_it_obeys_the_designers_orders(level):
    frontier = Frontier()
    held = frontier.add("aldria", 8, 4, col=6, division="held", hold_until=9)
    idle = frontier.add("aldria", 8, col=7, division="idle", stance="stay")
    sentry = frontier.add("aldria", 2, col=3, division="sentry", stance="defend", waypoints=[(2, 10)])
    scout = frontier.add("aldria", 12, col=8, division="scout", waypoints=[(13, 8)])
    frontier.scenario.triggers["t"] = Trigger(
        id="t", when=[{"turn": {"turn": 3}}], then=[{"release": {"formation": "aldriaheld"}}]
    )
    game, grid = frontier.start(), frontier.board.grid
    for _ in range(2):
        pass_turn(play_turn(game, level))
    assert (where(game, held), where(game, idle)) == ((6, 8), (7, 8))
    for _ in range(3):
        if game.decision and play_turn(game, level).decision:
            pass_turn(game)
    route = [Hex(*at) for move in of_kind(game.events, "move") if move["unit"] == scout for at in move["path"]]
    assert min(grid.distance(at, Hex(13, 8)) for at in route) <= 1 < grid.distance(route[-1], Hex(13, 8))
    assert where(game, held) != (6, 8)
    assert grid.distance(where(game, sentry), Hex(2, 10)) <= 3
