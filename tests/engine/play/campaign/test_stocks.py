"""What goes on in a campaign apart from units, and what a random battle leaves behind."""

import pytest

from engine.formats import files
from engine.model.problems import errors
from engine.play.campaign.model import RESULTS, Campaign, Chapter
from engine.play.campaign.progression import first_scenario, next_scenario, random_chain
from engine.play.endings import Resign
from engine.play.game import Game
from engine.rules.registry import check
from tests.support import sector
from tests.support.front import BLUE, RED, Front, flying, turn
from tests.support.makers import saved, true_state


def air_war():
    """Two turns in which both air forces fight, and each side uses 100 supplies. Red then resigns."""
    front = Front(air_campaign=True)
    for side, row in (RED, 2), (BLUE, 20):
        front.add(side, row)
        front.side(side, income=0, upkeep=50, congestion=4)
        front.aircraft(f"{side} jets", side, count=1000)
    front.aircraft("bombers", BLUE, count=40)
    front.entry("convoys", "first", side=BLUE, turn=3)
    front.entry("campaigns", "atlantic", state="unattacked")
    game = front.start()
    for _ in range(2):
        turn(game, [flying("red jets", superiority=900)], [flying("blue jets", superiority=900)])
    game.apply(Resign())
    return game


def second_front():
    front = Front()
    for side, row in (RED, 2), (BLUE, 20):
        front.add(side, row)
        front.side(side, stockpile=900, missiles=7)
        front.aircraft(f"{side} jets", side, count=5000)
    return front.start().scenario


def follow(game, design, carried, **more):
    chapter = Chapter(game.scenario, dict.fromkeys(RESULTS, "b"), carried, **more)
    plan = files.from_bytes(saved(Campaign(chapters={"a": chapter, "b": Chapter(design)})))
    return next_scenario(game, first_scenario(plan)[1])


def holdings(scenario, side):
    state = true_state(Game(air_war().ruleset, scenario, 1))
    number = state.sides.index(side)
    return state.now.stockpiles[number], {wing.id: wing.count for wing in state.air_force(number)}


@pytest.mark.parametrize(("replacements", "stockpile"), [(0, 200), (None, 250), (100, 300)])
def test_aircraft_and_supplies_go_on_with_a_sides_formations(replacements, stockpile):
    game = air_war()
    lost = 1000 - true_state(game).wings["blue jets"].count
    following, progress = follow(game, second_front(), (BLUE,), replacements=replacements)
    supplies, aircraft = holdings(following, BLUE)
    assert lost > 0
    assert (supplies, aircraft["bombers"]) == (stockpile, 40)
    assert aircraft["blue jets"] == pytest.approx(1000 - lost * (300 - stockpile) / 100, abs=0.5)
    assert holdings(following, RED) == (900, {"red jets": 5000})
    assert following.sides[BLUE].data["missiles"] == 7
    (account,) = [account for account in progress.carried if account.is_stocks]
    assert {line.title: line.lost for line in account.units if line.lost} == {"Stockpile": 100, "Blue Jets": lost}


def test_a_chapter_can_keep_them_from_going_on():
    following, progress = follow(air_war(), second_front(), (BLUE,), stocks=False)
    assert holdings(following, BLUE) == (900, {"blue jets": 5000})
    assert not any(account.is_stocks for account in progress.carried)


def test_a_random_battle_has_the_winners_stocks_and_none_of_the_old_timetable():
    game = air_war()
    following, _ = next_scenario(game, random_chain(game.ruleset, game.scenario))
    state = true_state(Game(game.ruleset, following, 1))
    assert state.now.stockpiles == [300, 250]
    assert state.wings["blue jets"].count < state.wings["red jets"].count == 1000
    assert (state.convoys, state.campaigns, state.alliances[1].congestion) == ({}, {}, 0)
    assert game.scenario.table("aircraft")["blue jets"].data["count"] == 1000


def test_a_random_battle_keeps_only_the_usual_figures_of_a_schedule():
    design = sector.Sector()
    design.days({"date": "6 June", "weather": "storm"}, {"weather": "rain"}, {"weather": "rain", "ground": "bad"})
    design.country(sector.US, schedule=[{"carpet": 1, "air": 3}, {"air": 3}, {"supply": 25}])
    design.side("allies", points=500)
    design.amend("sides", "allies", lost_in_history=20)
    game = sector.end(design.start())
    game.apply(Resign())
    following, _ = next_scenario(game, random_chain(game.ruleset, game.scenario))
    state = true_state(Game(game.ruleset, following, 1))
    (day,) = state.calendar.days
    (allotment,) = state.country_rules[sector.US].schedule
    assert (day.date, day.weather, day.ground) == ("", "rain", "good")
    assert (allotment.carpet, allotment.air, allotment.supply) == (0, 3, 100)
    assert (state.side_rules[0].points, following.sides["allies"].lost_in_history) == (0, None)


def landing():
    design = sector.Sector(supplied=False)
    design.across("sea", 0, 1)
    design.add(sector.US, 0, **sector.GUNS | {"role": "ship", "points": 300}, guns={})
    design.add(sector.US, 5)
    game = design.start()
    game.apply(Resign())
    return game


def test_ships_count_for_nothing_in_an_inland_chapter_and_go_on_from_it():
    game = landing()
    inland = sector.Sector()
    inland.about(turns=3)
    inland.add(sector.US, 0)
    goal = inland.goal("allies", exit={"edge": "north", "share": 100})
    trigger = inland.trigger({"exited": {"formation": sector.US}})
    following, _ = follow(game, inland.start().scenario, (sector.US,))
    assert len(following.units_of_side("allies")) == 2
    game = Game(game.ruleset, following, 1)
    game.auto_play(dict.fromkeys(following.seats, "strong"))
    assert (game.outcome.goals, game.outcome.turns < 3) == ({goal: True}, True)
    assert trigger in true_state(game).triggers.fired
    assert "ship" in [veteran.data.get("role") for veteran in game.veterans()[1]]


def test_a_port_stays_shut_if_its_trigger_waits_for_a_unit_that_died_in_an_earlier_chapter():
    def design():
        made = sector.Sector().always("D1")
        attacker = made.add(sector.US, 12)
        defender = made.add(sector.DE, 13, **sector.steps(1, defence=1))
        made.add(sector.DE, 20)
        return made, attacker, defender

    first, attacker, _ = design()
    game = first.start()
    sector.attack(game, attacker)
    game.apply(Resign())
    second, _, defender = design()
    second.mark("supply_source", 22, kind="port", opened_by=second.trigger({"spotted": {"unit": defender}}))
    following, progress = follow(game, second.scenario, (sector.DE,), replacements=0)
    assert (len(following.units), errors(check(following))) == (2, [])
    assert not any(formation.relieved for formation in progress.carried)
    assert "m2" not in true_state(sector.next_turn(Game(game.ruleset, following, 1))).now.working_depots
