"""Formations and minefields that start hidden."""

import pytest

from engine.play.undo import undo_refusal
from engine.rules.operational.schema.orders import Act, Attack, Move, Shell
from tests.support.makers import true_state
from tests.support.sector import (
    DE,
    GRID,
    GUNS,
    RULES,
    TARGET,
    US,
    Sector,
    at,
    attack,
    end,
    march,
    next_turn,
    own_view,
    reloaded,
    report,
    steps,
    where,
)


def seen(game, seat="allies"):
    return {counter.id for counter in game.view(seat).counters()}


def ambush(place, hidden_side=False, **data):
    sector = Sector().always("-")
    sector.side("axis", hidden=hidden_side)
    lurker = sector.add(DE, place, "ambush", **data)
    sector.amend("formations", DE + "ambush", hidden=True)
    return sector, lurker


@pytest.mark.parametrize("hidden_side", [False, True])
def test_a_hidden_formation_is_seen_only_when_it_is_met(hidden_side):
    sector, lurker = ambush(14, hidden_side)
    scout = sector.add(US, 11, abilities=["recon"], basic=30)
    game = sector.start()
    march(game, scout, 12)
    assert lurker not in seen(game)
    assert report(game, "Orders of battle", "allies")[lurker][0] == "Not in sight"
    game.apply(Move(unit=scout, to=at(15)))
    assert (where(game, scout), lurker in seen(game)) == (at(13), True)
    march(game, scout, 12)
    assert lurker in seen(reloaded(game))


def test_a_hidden_unit_whose_zone_stops_a_move_is_found():
    sector, lurker = ambush(14)
    mover = sector.add(US, 12, basic=4, capacity=0)
    game = sector.start()
    game.apply(Move(unit=mover, to=at(13)))
    assert (where(game, mover), lurker in seen(game)) == (at(12), True)


@pytest.mark.parametrize("deed", ["move", "shell", "support", "defend", "entrench"])
def test_moving_or_firing_gives_a_hidden_unit_away(deed):
    sector, guns = ambush(15, **GUNS, guns={"interdicts": True})
    enemy, friend = sector.add(US, 12), sector.add(DE, 13)
    game = sector.start()
    orders = {
        "move": Move(unit=guns, to=at(16)),
        "shell": Shell(unit=guns, at=at(12), interdict=True),
        "support": Attack(at=at(12), units=(friend, guns)),
        "entrench": Act(unit=guns, deed="entrench"),
    }
    if deed == "defend":
        assert attack(game, enemy)["shifts"]["Defending artillery"] == -1
    else:
        end(game).apply(orders[deed])
    assert (guns in seen(game)) == (deed != "entrench")


def test_the_advisor_does_not_count_a_hidden_unit_that_is_stacked_with_one_in_the_open():
    advice = []
    for place in 13, 20:
        sector, _ = ambush(place)
        sector.add(US, 11, **steps(3, attack=24))
        sector.add(DE, 13)
        advice.append(own_view(sector.start()).advice(US))
    assert advice[0] == advice[1] != []


def test_a_match_allows_no_undo_of_a_move_that_could_have_met_a_hidden_unit():
    sector, _ = ambush(20)
    mover = sector.add(US, 9)
    game = sector.start()
    march(game, mover, 10)
    assert undo_refusal(game, 0, strict=True) is None
    march(game, mover, 12)
    assert undo_refusal(game, 1, strict=True)


def mines_shown(game, seat):
    return [(site.kind, site.at) for site in game.view(seat).shading("mines", "", "").sites]


def test_hidden_mines_stop_the_unit_that_finds_them_and_are_ordinary_ones_afterwards():
    sector = Sector()
    sector.amend("sides", "axis", minefields=[at(7)])
    mover = sector.add(US, 5)
    game = sector.start()
    assert [mines_shown(game, seat) for seat in ("allies", "axis")] == [[], [("Hidden minefield", at(7))]]
    assert (march(game, mover, 10), where(game, mover)) == (8, at(7))
    game = reloaded(game)
    assert mines_shown(game, "allies") == mines_shown(game, "axis") == [("Minefield", at(7))]
    assert mines_shown(next_turn(game, 2), "axis") == []
    assert RULES.staff(sector.scenario).is_setup_secret("axis")


def test_a_retreat_finds_hidden_mines():
    sector = Sector().always("R")
    sector.amend("sides", "allies", minefields=[at(place) for place in GRID.neighbours(TARGET) if place != at(12)])
    attacker, defender = sector.add(US, 12), sector.add(DE, 13)
    game = sector.start()
    attack(game, attacker)
    assert mines_shown(game, "axis") == [("Minefield", where(game, defender))]


def test_mines_that_the_second_side_runs_into_belong_to_the_first():
    sector = Sector()
    sector.amend("sides", "allies", minefields=[at(17)])
    mover = sector.add(DE, 19)
    game = end(sector.start())
    march(game, mover, 15)
    assert (where(game, mover), true_state(game).marks.mines[GRID.cell(at(17))].side) == (at(17), 0)
