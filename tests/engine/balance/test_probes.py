"""Each trivial player does its one trick, under every ruleset."""

import pytest

from engine.balance.approaches import Approach, Fixture
from engine.balance.matchup import Matchup
from engine.grid.hexes import Hex
from engine.model.records import Objective
from engine.play.design.victory_presets import preset_victory
from engine.rules.registry import ruleset_named
from tests.support.makers import battle

pytestmark = pytest.mark.parametrize("name", ["tactical", "skirmish", "operational", "theater"])


def meeting(name, preset="meeting_engagement"):
    scenario = battle(3, (20, 16), 12, turns=8, ruleset=name)
    first = next(iter(scenario.sides))
    if name == "skirmish":
        # A unit that is hit goes home for repair, which would hide where it was making for.
        scenario.settings["duels"] = scenario.settings["duels"] | {"least_hit": 0, "most_hit": 0}
    if not scenario.objectives:
        scenario.objectives["middle"] = middle_objective(scenario)
    preset_victory(scenario, preset, first, 8).apply(scenario)
    return scenario


def middle_objective(scenario):
    board = scenario.board
    hexes = sorted(map(board.grid.hex, range(board.grid.size)), key=lambda at: board.grid.distance(at, Hex(10, 8)))
    return Objective(id="middle", at=next(at for at in hexes if board.entry("ground", at) == "open"))


def played(scenario, probe):
    """A game in which the first side tries a probe, and the second gives no orders."""
    matchup = Matchup(ruleset_named(scenario.ruleset), scenario, ("strong", "strong"))
    return matchup.replayed(Fixture(1, (Approach(probe=probe), Approach(probe="idle"))))


def places(game):
    first = next(iter(game.scenario.sides))
    return {counter.id: counter.at for counter in game.view(None).counters() if counter.side == first}


def at_turn(game, turn):
    start = next(point for point in game.checkpoints if point.events and game.events[point.events - 1].turn >= turn)
    return game.rewound_to(start.moves)


def gap(game):
    """How far the first side's units are from the nearest objective, on average."""
    distance = game.scenario.board.grid.distance
    goals = [flag.at for flag in game.view(None).stakes() if flag.holder != next(iter(game.scenario.sides))]
    goals += [objective.at for objective in game.scenario.objectives.values()]
    gaps = [min(distance(at, goal) for goal in goals) for at in places(game).values()]
    return sum(gaps) / len(gaps)


@pytest.mark.slow
@pytest.mark.parametrize("probe", ["idle", "sit"])
def test_a_side_that_idles_or_sits_ends_where_it_began(name, probe):
    game = played(meeting(name), probe)
    assert places(game).items() <= places(at_turn(game, 1)).items()


@pytest.mark.slow
def test_a_rush_closes_on_the_objectives_and_a_side_that_hides_keeps_away(name):
    rush, hide = (played(meeting(name), probe) for probe in ("rush", "hide"))
    assert gap(at_turn(rush, 4)) < gap(at_turn(rush, 1)) - 1 < gap(hide)


@pytest.mark.slow
def test_a_grab_waits_until_it_must_go(name):
    scenario = meeting(name)
    scenario.about = scenario.about.but(turns=30)
    game = played(scenario, "grab")
    assert places(at_turn(game, 3)) == places(at_turn(game, 1))
    assert gap(game) < gap(at_turn(game, 1)) - 1


def test_a_run_for_the_exit_takes_units_off_the_map(name):
    game = played(meeting(name, "raid"), "exit")
    assert any(event.kind == "exit" for event in game.events)
