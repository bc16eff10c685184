"""Capturing headquarters, and how a war ends."""

import pytest

from engine.model.records import Zone
from engine.model.triggers import Trigger
from engine.rules.skirmish.schema.orders import Announce, Capture, Consent, EndTurn, Fire, Move, Rebuild, Repair, Scrap
from tests.support.arena import of_kind
from tests.support.frontier import (
    COUNTRIES,
    Frontier,
    announced,
    drive,
    duel,
    morale,
    moving,
    next_turn,
    pass_turn,
    status,
    storm,
)

rule = pytest.mark.rule


@rule("SKI-30", "SKI-33")
def test_a_headquarters_falls_to_a_unit_that_stands_on_it_and_fires():
    frontier = Frontier()
    unit, enemy = frontier.add("aldria", 21, col=10), frontier.add("corvany", 24, col=10)
    game = announced(frontier.start(), unit)
    assert game.refusal(Capture(unit=unit))
    drive(next_turn(game), unit, 23, col=10)
    assert game.outcome is None
    sheltered = "No duel is fought to or from that headquarters."
    assert announced(next_turn(game, "corvany"), enemy).refusal(Fire(unit=enemy, target=unit)) == sheltered
    assert announced(next_turn(game), unit).refusal(Fire(unit=unit, target=enemy)) == sheltered
    assert "headquarters of Corvany" in game.decision.options[1].warning
    game.apply(Capture(unit=unit))
    assert (game.outcome.winner, game.outcome.cause) == ("league", "No headquarters is left to Crimson Pact.")
    assert [site.ruined for site in game.view("corvany").sites() if site.owner == "corvany"] == [True] * 3


@rule("SKI-31")
def test_capture_empties_the_depots_and_yard_and_the_country_fights_on_without_them():
    frontier = Frontier(*COUNTRIES).sure("destroyed")
    raider, killer = frontier.add("aldria", 22, col=10), frontier.add("aldria", 10, 5)
    first, second, ally = (frontier.add(id, 11, 1, col) for id, col in (("corvany", 3), ("corvany", 4), ("dravik", 5)))
    duel(game := frontier.start(country="corvany"), first, killer)
    game.apply(Rebuild()), game.apply(Consent(agree=True))
    storm(next_turn(game), raider, "corvany")
    assert (status(game, first), game.outcome) == ("lost", None)
    duel(next_turn(game, "corvany"), second, killer)
    assert status(game, second) == "lost"
    duel(next_turn(game, "dravik"), ally, killer)
    game.apply(Rebuild())
    assert status(game, ally) == "rebuild"


@rule("SKI-31")
def test_capture_destroys_what_is_in_the_depots_and_ends_repairs():
    frontier = Frontier(*COUNTRIES).sure("damaged")
    raider, killer = frontier.add("aldria", 22, col=10), frontier.add("aldria", 10, 5)
    first, second = frontier.add("corvany", 11, 1), frontier.add("corvany", 12, 1)
    duel(game := frontier.start(), killer, first)
    game.apply(Repair(depot="corvany_1"))
    storm(next_turn(game), raider, "corvany")
    duel(next_turn(game), killer, second)
    assert (status(game, first), status(game, second)) == ("lost", "lost")


@rule("SKI-32")
def test_a_captured_headquarters_must_be_held_though_not_by_the_same_unit():
    frontier = Frontier(*COUNTRIES)
    raider, relief = frontier.add("aldria", 22, 5, col=10), frontier.add("aldria", 20, 3, col=10)
    storm(game := frontier.start(), raider, "corvany")
    assert "must hold a unit" in moving(next_turn(game)).refusal(Move(unit=raider, to=(5, 23)))
    assert (5, 23) not in game.view("aldria").reach(raider)
    assert drive(game, raider, 23, col=6) == 4
    assert all("must hold" in game.refusal(one) for one in (EndTurn(), Announce(units=[raider])))
    assert "must hold" in game.refusal(Move(unit=raider, to=(5, 23)))
    game.apply(game.computer_order("strong"))
    assert game.computer_order("random").to == game.computer_order("strong").to == (10, 23)
    drive(game, relief, 23, col=10)
    assert game.refusal(EndTurn()) is None


@rule("SKI-33", "SKI-40")
def test_an_alliance_is_beaten_only_when_both_its_headquarters_have_fallen():
    frontier = Frontier(*COUNTRIES)
    first, second = frontier.add("aldria", 22, col=10), frontier.add("brevia", 22, col=1)
    storm(game := frontier.start(), first, "corvany")
    assert (game.outcome, morale(game, "aldria"), morale(game, "corvany")) == (None, 7, 3)
    storm(next_turn(game, "brevia"), second, "dravik")
    assert (game.outcome.winner, game.outcome.scores) == ("league", {"league": 40, "pact": 0})


@rule("SKI-33")
@pytest.mark.parametrize(("both", "winner", "losses"), [(False, "league", [0, 2]), (True, None, [5, 2])])
def test_a_side_with_no_units_left_loses_and_two_such_draw(both, winner, losses):
    frontier = Frontier().sure("damaged", both)
    own, enemy = frontier.add("aldria", 10, 5), frontier.add("corvany", 11, 2)
    duel(game := frontier.start(), own, enemy)
    while game.decision:
        game.apply(Scrap())
    assert (game.outcome.winner, list(game.outcome.losses.values())) == (winner, losses)


@rule("SKI-33")
def test_a_day_limit_gives_a_draw_and_is_off_by_default():
    frontier = Frontier()
    game = frontier.start()
    for _ in range(150):
        pass_turn(game)
    assert (game.outcome, game.view("aldria").last_turn) == (None, 0)
    for overtime, days in (0, 3), (2, 5):
        frontier.scenario.about = frontier.scenario.about.but(turns=3, overtime=overtime, overtime_chance=100)
        game = frontier.start()
        while game.decision:
            pass_turn(game)
        assert (game.outcome.winner, game.outcome.turns) == (None, days)


@rule("SKI-42", "SKI-W09", "SKI-30")
@pytest.mark.parametrize(("days", "earliest"), [(0, 4), (1, 5), (3, 7)])
def test_occupation_delays_capture_by_whole_days(days, earliest):
    frontier = Frontier(hq_occupation=days)
    unit = frontier.add("aldria", 22, col=10)
    game = frontier.start()
    while game.view(None).turn < 4:
        next_turn(game)
    drive(game, unit, 23, col=10)
    while announced(game, unit).refusal(Capture(unit=unit)):
        next_turn(game)
    assert game.view(None).turn == earliest


@rule("SKI-42")
def test_an_occupier_can_fight_until_it_captures_and_its_count_restarts_if_it_leaves():
    frontier = Frontier(*COUNTRIES, hq_occupation=1)
    frontier.rules("duels", least_hit=0, most_hit=0)
    unit, enemy = frontier.add("aldria", 22, col=10), frontier.add("corvany", 24, col=10)
    drive(game := frontier.start(), unit, 23, col=10)
    assert of_kind(duel(game, unit, enemy), "return_fire")
    assert of_kind(duel(next_turn(game, "corvany"), enemy, unit), "return_fire")
    drive(next_turn(game), unit, 22, col=10), drive(game, unit, 23, col=10)
    assert announced(game, unit).refusal(Capture(unit=unit)) == "It must hold the headquarters for 1 more day first."
    announced(next_turn(game), unit).apply(Capture(unit=unit))
    assert announced(next_turn(game, "corvany"), enemy).refusal(Fire(unit=enemy, target=unit))
    assert announced(next_turn(game), unit).refusal(Fire(unit=unit, target=enemy))


@pytest.mark.parametrize(("condition", "row", "ends"), [("enters", 9, True), ("holds", 9, False), ("holds", 7, True)])
def test_a_trigger_can_end_the_war_when_a_place_is_entered_or_held(condition, row, ends):
    frontier = Frontier()
    unit, frontier.board.zones["z"] = frontier.add("aldria", 5), Zone(id="z", hexes=[(4, 7)])
    when, then = {condition: {"side": "league", "zone": "z"}}, {"end": {"winner": "league"}}
    frontier.scenario.triggers["t"] = Trigger(id="t", when=[when], then=[then])
    drive(game := frontier.start(), unit, row)
    assert (game.outcome and game.outcome.winner) == ("league" if ends else None)
