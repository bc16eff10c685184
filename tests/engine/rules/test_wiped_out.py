"""A side with no units left, and none exited, does not win, unless the players choose literal scoring."""

import pytest

from engine.rules.tactical.schema.orders import Leave
from tests.support import front
from tests.support.arena import Arena, next_turn, play_out
from tests.support.front import BLUE, RED, Front, part, plotting
from tests.support.sector import DE, US, Sector, attack, end

pytestmark = pytest.mark.fault("W4")
either_way = pytest.mark.parametrize("literal", [False, True])


def far_ahead(literal=False):
    (arena := Arena()).rules(literal_scoring=literal)
    arena.trigger([], {"points": {"side": "blue", "points": 5000}})
    return arena


@either_way
def test_a_tactical_side_that_flees_while_ahead_loses(literal):
    arena = far_ahead(literal)
    last = arena.add("blue", 0)
    game = next_turn(arena.start())
    game.apply(Leave(unit=last, by_exit=False))
    assert (game.outcome.winner, game.outcome.grade) == (
        ("blue", "Brilliant victory") if literal else ("red", "Debatable victory")
    )


def test_a_reinforcement_that_never_comes_does_not_save_a_side():
    arena = far_ahead()
    arena.scenario.about = arena.scenario.about.but(turns=3)
    arena.formation("late", "blue"), arena.amend("late", arrival={"turn": None, "entry": (0, 0)})
    arena.trigger([{"turn": {"turn": 3}}, {"chance": {"percent": 0}}], {"release": {"formation": "late"}})
    last, _ = arena.add("blue", 0), arena.add("late", 1)
    game = next_turn(arena.start())
    game.apply(Leave(unit=last, by_exit=False))
    assert (game.outcome, play_out(game).winner) == (None, "red")


def test_a_trigger_that_ends_the_game_as_it_stands_obeys_the_rule_and_one_that_names_a_winner_is_obeyed():
    for named, winner in (None, "red"), ("blue", "blue"):
        arena = far_ahead()
        arena.trigger([{"turn": {"turn": 2}}], {"withdraw": {"formation": "blue"}}, {"end": {"winner": named}})
        assert play_out(arena.start()).winner == winner


@either_way
def test_an_operational_side_that_loses_every_unit_loses_at_once(literal):
    sector = Sector(literal_scoring=literal).always("D3")
    sector.scenario.about = sector.scenario.about.but(turns=2)
    sector.objective(20, 900)
    attacker, _ = sector.add(US, 12), sector.add(DE, 13)
    game = sector.start()
    attack(game, attacker)
    outcome = end(game, 4 if literal else 0).outcome
    assert (outcome.winner, outcome.turns) == (("axis", 2) if literal else ("allies", 1))


@either_way
def test_a_theater_side_that_loses_every_unit_loses_at_once(literal):
    line = Front(bloody=True, literal_scoring=literal)
    line.scenario.about = line.scenario.about.but(turns=2)
    line.country(BLUE, morale=900, immune=True), line.rules("combat", frailty=99, toughness=1)
    attacker, _ = line.add(RED, 12, part(plain=9000)), line.add(BLUE, 13, part(plain=5))
    game = line.start()
    front.turn(game, [plotting(attacker, 13)])
    outcome = front.turns(game, 1 if literal else 0).outcome
    assert (outcome.winner, outcome.turns) == ((BLUE, 2) if literal else (RED, 1))
