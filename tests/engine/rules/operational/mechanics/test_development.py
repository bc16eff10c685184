"""Ports that open and grow, units that change, and the veterans of a campaign."""

import pytest

from engine.model.records import Entry
from engine.play.campaign.model import RESULTS, Campaign, Chapter
from engine.play.campaign.progression import first_scenario, next_scenario, random_chain
from engine.play.endings import Resign
from engine.play.game import Game
from tests.support.sector import (
    DE,
    GUNS,
    RULES,
    US,
    Sector,
    at,
    attack,
    end,
    march,
    next_turn,
    own_view,
    reloaded,
    steps,
    supplied,
    told,
    unit,
)


def status(game, place):
    return next(site.note for site in game.view("allies").sites() if site.at == at(place))


@pytest.mark.rule("OPR-86")
def test_a_captured_port_opens_after_its_repairs_and_then_grows():
    sector = Sector(supplied=False)
    stages = [{"after": 2, "burst": 4, "going": "leg", "supply": 25}]
    sector.mark("supply_source", 14, kind="port", country=US, repairs=2, burst=0, replacements=False, stages=stages)
    taker = sector.add(US, 13)
    game = sector.start()
    march(game, taker, 14)
    assert status(next_turn(game), 14) == status(end(game), 14) == "Under repair until turn 4"
    assert supplied(end(game)) == ([], [])
    assert supplied(next_turn(game)) == supplied(next_turn(game)) == ([14], [])
    assert supplied(next_turn(game)) == ([12, 13, 14, 15], [12, 13, 14, 15])
    assert dict(own_view(reloaded(game)).situation())["Supply"].startswith("United States 125%")
    news = [(event.turn, event.facts["change"]) for event in game.events if event.kind == "source"]
    assert news == [(4, "opened"), (6, "grown")]
    assert not any("supply source" in sentence for sentence in told(game, "axis"))


def test_a_port_that_is_lost_and_retaken_starts_again():
    sector = Sector(supplied=False)
    sector.mark("supply_source", 12, country=US, repairs=1, burst=0, stages=[{"after": 1, "burst": 8}])
    friend, raider = sector.add(US, 10, basic=40), sector.add(DE, 14, basic=40)
    game = end(next_turn(sector.start()))
    assert len(supplied(game)[0]) > 1
    march(game, raider, 12)
    march(game, raider, 16)
    march(end(game), friend, 12)
    assert supplied(next_turn(game))[0] == []
    assert supplied(next_turn(game))[0] == [12]


def test_triggers_open_a_source_and_shut_it_for_good():
    sector = Sector(supplied=False)
    sector.mark("supply_source", 5, burst=0, opened_by=sector.trigger(2), closed_by=sector.trigger(3))
    game = sector.start()
    assert [status(game, 5), status(next_turn(game), 5), status(next_turn(game), 5)] == [
        "Not yet open",
        "Working",
        "Shut for good",
    ]
    assert not [problem for problem in RULES.problems(sector.scenario) if problem.table == "triggers"]


def with_types():
    sector = Sector().always("-")
    for id, strength in ("guards", 10), ("tanks", 20):
        sector.scenario.table("definitions")[id] = Entry(id=id, name=id.title(), data=steps(3, attack=strength))
    return sector


@pytest.mark.rule("OPR-23")
def test_a_unit_changes_in_order_and_may_wait_for_a_trigger():
    sector = with_types()
    later = {"turn": 1, "into": "tanks", "trigger": sector.trigger(4), "full_strength": True}
    id = sector.add(US, 5, steps=2, evolution={"turn": 2, "into": "guards"}, later_evolutions=[later])
    game = sector.start()
    assert dict(own_view(game).report(id))["Becomes"] == "Guards, from turn 2"
    states = []
    for _ in range(4):
        game = reloaded(next_turn(game))
        states.append((unit(game, id).attack, unit(game, id).steps))
    assert states == [(10, 2), (10, 2), (20, 3), (20, 3)]


def test_a_unit_may_have_to_leave_the_line_to_change():
    sector = with_types()
    id = sector.add(US, 12, evolution={"turn": 1, "into": "guards", "out_of_line": True})
    sector.add(DE, 13)
    game = next_turn(sector.start())
    assert unit(game, id).attack == 6
    march(game, id, 11)
    assert unit(next_turn(game), id).attack == 10


def test_a_source_or_a_change_that_comes_after_the_end_is_a_problem():
    sector = with_types()
    sector.mark("supply_source", 5, first=31)
    sector.add(US, 5, evolution={"turn": 31, "into": "guards"})
    messages = [problem.message for problem in RULES.problems(sector.scenario) if "turn 31" in problem.message]
    assert len(messages) == 2


@pytest.mark.rule("OPR-21")
def test_a_unit_may_have_its_own_bonus_for_integrity():
    sector = Sector().always("-")
    sector.formation(US, integrity=25)
    attackers = sector.add(US, 12, **steps(3, attack=8)), sector.add(US, 12, **steps(3, attack=8), own_integrity=100)
    sector.add(DE, 13)
    assert attack(sector.start(), *attackers)["attack"] == 10 + 16


@pytest.mark.parametrize(
    ("replacement", "rebuild", "expected"), [(0, True, [1]), (100, False, [2]), (100, True, [2, None])]
)
def test_veterans_keep_their_new_types_and_leaders_and_get_back_only_what_they_lost(replacement, rebuild, expected):
    sector = with_types().always("A1 D1")
    sector.rules("carry_over", replacement=replacement, rebuild=rebuild, to_elite=100)
    attacker = sector.add(US, 12, steps=2, evolution={"turn": 1, "into": "guards"})
    defender = sector.add(DE, 13, **steps(1))
    for id in attacker, defender:
        sector.amend("units", id, leader={"name": "Roe"})
    game = sector.start()
    attack(game, attacker)
    _, units = game.veterans()
    assert [veteran.data["steps"] for veteran in units] == expected
    survivor, *rebuilt = units
    assert (survivor.data["attack"], survivor.data["evolution"]) == ([10] * 3, None)
    assert (survivor.data["quality"], survivor.leader.name) == ("elite", "Roe")
    assert all(veteran.data["quality"] == "standard" and not veteran.leader for veteran in rebuilt)


@pytest.mark.parametrize(("turn", "attacks"), [(3, [6, 30, 30]), (None, [6, 6, 6])])
def test_a_veteran_changes_as_its_stand_in_was_to_and_not_by_the_last_battles_turn(turn, attacks):
    first = with_types()
    first.add(US, 5, evolution={"turn": 2, "into": "guards"})
    game = first.start()
    game.apply(Resign())
    second = with_types()
    second.scenario.table("definitions")["guards"] = Entry(id="guards", name="Guards", data=steps(3, attack=30))
    second.add(US, 5, evolution=turn and {"turn": turn, "into": "guards", "trigger": second.trigger(1)})
    design = second.start().scenario
    chapter = Chapter(game.scenario, dict.fromkeys(RESULTS, "b"), tuple(game.scenario.formations))
    _, progress = first_scenario(Campaign(chapters={"a": chapter, "b": Chapter(design)}))
    following, progress = next_scenario(game, progress)
    assert not any(formation.relieved for formation in progress.carried)
    (veteran,) = following.units_of_side("allies")
    game = Game(RULES, following, 1)
    assert [unit(next_turn(game), veteran.id).attack for _ in attacks] == attacks


def test_a_force_with_ships_and_landing_craft_goes_on_to_a_random_battle_inland():
    sector = Sector(supplied=False)
    sector.across("sea", 0, 1)
    sector.across("beach", 2)
    sector.own("allies", [1], layer="sea_lane")
    ship = sector.add(US, 0, "fleet", **GUNS | {"role": "ship"}, guns={})
    craft = sector.add(US, 1, mode="amphibious")
    game = end(sector.start())
    game.apply(Resign())
    following, _ = next_scenario(game, random_chain(RULES, game.scenario))
    next_game = Game(RULES, following, 1)
    assert (unit(next_game, craft).status, unit(next_game, craft).mode) == ("active", "land")
    assert ship not in following.units
    assert following.goals


def test_a_unit_that_changes_keeps_the_reserve_that_its_new_type_can_hold():
    sector = with_types()
    id = sector.add(US, 5, evolution={"turn": 2, "into": "guards"})
    unchanged = sector.add(US, 6)
    game = next_turn(sector.start())
    assert unit(game, id).evolved
    assert unit(game, id).reserve == unit(game, unchanged).reserve > 0


def test_a_port_that_works_from_the_start_has_worked_no_turn_as_the_first_begins():
    sector = Sector(supplied=False)
    sector.mark("supply_source", 5, country=US, burst=0, stages=[{"after": 1, "burst": 8}])
    game = next_turn(sector.start(), 2)
    assert [event.turn for event in game.events if event.kind == "source"] == [2]
