"""Hidden units and minefields."""

import pytest

from engine.grid.hexes import Hex
from engine.play.game import Game
from engine.play.undo import undo_refusal
from engine.rules.skirmish.schema.orders import EndTurn, Fire, Move, Place, Repair, Scrap
from tests.support.arena import about, of_kind
from tests.support.frontier import (
    RULES,
    Frontier,
    announced,
    drive,
    duel,
    moving,
    next_turn,
    status,
    storm,
)


def ambush(row=14, col=4, **variants):
    """A tank of Aldria at row 10, and a hidden one of Corvany."""
    frontier = Frontier(**variants)
    own = frontier.add("aldria", 10)
    enemy = frontier.add("corvany", row, col=col)
    frontier.amend("corvany", hidden=True)
    return frontier, own, enemy


def places(game, seat="aldria"):
    return {counter.id: counter.at for counter in game.view(seat).counters()}


def mines(game, seat):
    return [site.at for site in game.view(seat).sites() if site.emblem == "mines"]


def test_a_hidden_unit_is_not_shown_and_cannot_be_fired_on():
    frontier, own, enemy = ambush()
    game = moving(frontier.start())
    assert (enemy in places(game), enemy in places(game, "corvany")) == (False, True)
    assert Hex(4, 14) in game.view("aldria").reach(own)
    assert announced(game, own).refusal(Fire(unit=own, target=enemy)) == "There is no such enemy."
    assert RULES.staff(frontier.scenario).is_setup_secret("pact")
    assert not RULES.staff(frontier.scenario).is_setup_secret("league")


def test_a_unit_stops_short_of_a_hidden_enemy_and_pays_only_for_as_far_as_it_got():
    frontier, own, enemy = ambush()
    game = frontier.start()
    assert drive(game, own, 16) == 3
    assert places(game) == {own: (4, 13), enemy: (4, 14)}


@pytest.mark.parametrize(("col", "is_found"), [(5, True), (6, False)])
def test_driving_past_finds_a_hidden_unit_only_next_to_the_way_and_cannot_be_undone(col, is_found):
    frontier, own, enemy = ambush(12, col)
    game = frontier.start()
    assert drive(game, own, 16) == 6
    assert (enemy in places(game)) == is_found
    assert undo_refusal(game, len(game.moves) - 1, strict=True)


def test_a_hidden_unit_is_shown_by_moving_or_firing_but_not_by_being_announced():
    frontier, own, enemy = ambush()
    frontier.rules("duels", least_hit=0, most_hit=0)
    game = announced(frontier.start(country="corvany"), enemy)
    assert game.events[-1].seen_by("aldria").facts["hexes"] == []
    assert enemy not in places(game)
    duel(game, enemy, own)
    assert enemy in places(game)
    game = frontier.start(country="corvany")
    moving(game).apply(Move(unit=enemy, to=(4, 15)))
    assert places(game)[enemy] == (4, 15)


def test_a_hidden_unit_is_set_up_unseen():
    frontier, _, enemy = ambush(free_setup=True)
    frontier.about(first="pact")
    (event,) = frontier.start(country=None).apply(Place(unit=enemy, to=(9, 18)))
    assert (event.seen_by("aldria"), event.seen_by("corvany").kind) == (None, "place")


def test_mines_stop_the_enemy_who_then_sees_them_and_drives_round():
    frontier = Frontier()
    first = frontier.add("aldria", 10)
    second = frontier.add("aldria", 9)
    frontier.mine("pact", (4, 12))
    frontier.rules("mines", hit=0)
    game = frontier.start()
    assert (mines(game, "aldria"), mines(game, "corvany")) == ([], [(4, 12)])
    assert drive(game, first, 15) == 2
    assert (places(game)[first], mines(game, "aldria")) == ((4, 12), [(4, 12)])
    assert drive(game, second, 13) == 5
    assert len(of_kind(game.events, "mines")) == 1


def test_mines_do_nothing_to_their_owner():
    frontier = Frontier()
    unit = frontier.add("aldria", 10)
    frontier.mine("league", (4, 12))
    assert drive(frontier.start(), unit, 15) == 5


def test_mines_hit_half_of_those_who_enter_and_destroy_a_quarter_of_those():
    frontier = Frontier()
    unit = frontier.add("aldria", 10)
    frontier.mine("pact", (4, 11))
    results = [
        of_kind(moving(game).apply(Move(unit=unit, to=(4, 11))), "mines")[0]["result"] for game in frontier.trials()
    ]
    assert results.count("unharmed") / 300 == about(0.5, 300)
    assert results.count("destroyed") / 300 == about(0.125, 300)


def test_a_mined_unit_can_be_repaired_and_triggers_still_learn_where_it_went():
    frontier = Frontier()
    unit = frontier.add("aldria", 10)
    frontier.mine("pact", (4, 12))
    frontier.rules("mines", hit=100, destroy=0)
    frontier.trigger({"enters": {"side": "league", "at": (4, 11)}}, {"points": {"side": "league", "points": 4}})
    game = frontier.start()
    drive(game, unit, 14)
    game = Game(RULES, game.scenario, game.seed, game.position())
    game.apply(Repair(depot="aldria_2"))
    assert (status(game, unit), game.decision.kind, game.view(None).scores["league"]) == ("repair", "move", 4)


@pytest.mark.rule("SKI-32")
def test_a_turn_can_end_if_mines_keep_the_relief_from_a_captured_headquarters():
    frontier = Frontier("aldria", "corvany", "dravik", moves=3)
    garrison = frontier.add("aldria", 22, col=10)
    frontier.add("aldria", 3)
    frontier.mine("pact", (10, 24))
    frontier.rules("mines", hit=100, destroy=100)
    game = frontier.start()
    storm(game, garrison, "corvany")
    drive(next_turn(game), garrison, 24, col=10)
    game.apply(Scrap())
    assert game.refusal(EndTurn()) is None
