"""Fixed units, reinforcements, leaders, dates, the effects of triggers, and campaigns."""

from dataclasses import replace

import numpy as np
import pytest

from engine.grid.hexes import Hex
from engine.play.campaign.progression import next_scenario, random_chain
from engine.play.game import Game
from engine.play.special_rules.choices import Choose
from engine.play.testing.case import finish
from engine.rules.registry import check
from engine.rules.skirmish.schema.orders import Move, RequestMoves
from tests.support.arena import about, of_kind
from tests.support.frontier import (
    RULES,
    Frontier,
    announced,
    drive,
    duel,
    morale,
    moving,
    next_turn,
    status,
    storm,
)
from tests.support.makers import battle


def on_day(day):
    return {"turn": {"turn": day}}


def moves_given(game):
    return game.apply(RequestMoves())[0].facts["moves"]


def reserves(game, seat="aldria"):
    return [
        line.cells[1:] for report in game.view(seat).reports() if report.title == "Reserves" for line in report.lines
    ]


def test_a_fixed_unit_has_no_reach_but_fires_and_is_freed_by_a_sighting():
    frontier = Frontier()
    frontier.rules("duels", least_hit=0, most_hit=0)
    unit = frontier.add("aldria", 10)
    enemy = frontier.add("corvany", 14)
    frontier.amend("aldria", fixed={"until_turn": None, "sighting": 2})
    game = moving(frontier.start())
    assert "fixed until the enemy is seen" in game.refusal(Move(unit=unit, to=(4, 9)))
    assert game.view("aldria").reach(unit) == []
    assert (reserves(game)[0][0], reserves(game, "corvany")) == ("Fixed", [])
    assert of_kind(duel(game, unit, enemy), "fire")
    drive(next_turn(game, "corvany"), enemy, 12)
    assert drive(next_turn(game), unit, 9) == 1


def test_a_reinforcement_spreads_out_from_its_entry_even_in_the_enemys_land_and_moves_at_once():
    frontier = Frontier()
    frontier.add("aldria", 3)
    late = [frontier.add("aldria", row, division="2") for row in (4, 5)]
    frontier.amend("aldria2", arrival={"turn": 2, "entry": (8, 18)})
    frontier.about(calendar={"start": "1944-06-06 06:00"})
    game = frontier.start()
    assert not [problem for problem in check(game.scenario) if problem.code == "entry"]
    assert reserves(game) == [("Arrives", f"Day 2 (7 June), at {frontier.board.number(Hex(8, 18))}")]
    assert not {counter.id for counter in game.view(None).counters()} & set(late)
    hexes = [Hex(*facts["at"]) for facts in of_kind(next_turn(game).events, "arrive")]
    assert [frontier.board.grid.distance(at, Hex(8, 18)) for at in hexes] == [0, 1]
    assert drive(game, late[0], 16, col=8) == 2


def test_a_reserve_that_is_bought_as_the_day_begins_comes_that_day():
    frontier = Frontier()
    unit = frontier.add("aldria", 4)
    frontier.amend("aldria", arrival={"turn": None, "entry": (4, 4)})
    frontier.about(first="league")
    frontier.trigger(None, {"choice": {"side": "league", "then": [{"release": {"formation": "aldria"}}]}})
    game = frontier.start(country=None)
    game.apply(Choose(option=1))
    assert (status(game, unit), game.decision.seat, game.view(None).turn) == ("active", "aldria", 1)


def test_withdrawn_units_are_no_loss_and_no_longer_fire():
    frontier = Frontier().sure("destroyed")
    firers = [frontier.add("aldria", 11, type=5), frontier.add("aldria", 12, division="2")]
    enemy = frontier.add("corvany", 14, type=1)
    frontier.add("corvany", 15)
    frontier.trigger({"destroyed": {"unit": enemy}}, {"withdraw": {"formation": "aldria2"}})
    game = announced(frontier.start(), *firers)
    duel(game, firers[0], enemy)
    assert (status(game, firers[1]), game.view(None).scores["pact"]) == ("gone", 0)
    assert game.decision.prompt == "No unit has a shot left."


@pytest.mark.parametrize(
    ("role", "row", "parts"),
    [("ace", 11, {"ace": 10}), ("ace", 10, {}), ("leader", 9, {"leader": 6}), ("leader", 8, {})],
)
def test_an_ace_helps_his_own_unit_and_a_leader_those_near_him(role, row, parts):
    frontier = Frontier()
    firer = frontier.add("aldria", 11)
    enemy = frontier.add("corvany", 13)
    frontier.lead(firer if row == 11 else frontier.add("aldria", row), role, 2)
    game = announced(frontier.start(), firer)
    hit = 60 + sum(parts.values())
    assert f"we hit {hit - 10}–{hit}%" in game.view("aldria").previews(firer, Hex(4, 13))[0].text
    (shot,) = of_kind(duel(game, firer, enemy), "fire")
    assert (shot["hit"], {name: shot["parts"][name] for name in parts}) == (hit, parts)


def test_a_leader_is_known_once_his_unit_is_and_is_lost_with_it():
    frontier = Frontier().sure("destroyed")
    firer = frontier.add("aldria", 11, type=5)
    enemy = frontier.add("corvany", 13)
    frontier.lead(enemy, "leader", 3)
    game = frontier.start()
    for seat, badge in ("aldria", None), ("corvany", "L3"):
        view = game.view(seat)
        assert [counter.face.badge for counter in view.counters() if counter.id == enemy] == [badge]
        assert ("Leader" in dict(view.report(enemy))) == bool(badge)
    assert of_kind(duel(game, firer, enemy), "leader_lost") == [{"unit": enemy, "name": "Orlov"}]


def test_triggers_change_morale_supply_and_the_weather():
    frontier = Frontier()
    frontier.trigger(
        on_day(2),
        {"morale": {"side": "league", "by": -20}},
        {"supply": {"side": "league", "by": -30}},
        {"weather": {"to": {"fine": 0, "foul": 1}}},
    )
    game = frontier.start()
    assert (moves_given(game), morale(game, "aldria")) == (7, 5)
    assert (moves_given(next_turn(game)), morale(game, "aldria"), morale(game, "corvany")) == (5, 3, 5)
    assert moves_given(next_turn(game, "corvany")) == 7
    assert dict(next_turn(game).view(None).situation())["Weather"] == "Foul"


def test_a_blown_bridge_closes_the_way_and_forces_off_a_unit_that_is_on_it():
    frontier = Frontier()
    frontier.across("river", 12)
    cells = frontier.board.grid.cells([Hex(4, 11), Hex(4, 12)])
    south = frontier.board.grid.neighbours(Hex(4, 11)).index(Hex(4, 12))
    frontier.board.set_edges("road", cells, np.array([south, south]), True)
    unit = frontier.add("aldria", 11)
    frontier.trigger({"enters": {"side": "league", "at": (4, 12)}}, {"bridge": {"at": (4, 12)}})
    game = frontier.start()
    drive(game, unit, 12)
    (displaced,) = of_kind(game.events, "displace")
    assert displaced["path"][1][1] != 12
    assert game.refusal(Move(unit=unit, to=(4, 12))) == "No unit can enter river."
    assert drive(frontier.start(), unit, 12) == 1


def test_winter_brings_worse_weather_and_costs_a_move_unless_the_designer_says_otherwise():
    frontier = Frontier()
    frontier.about(calendar={"start": "1944-12-16 06:00"})
    foul = [game.events[2].facts["weather"] == "foul" for game in frontier.trials(country=None)]
    assert sum(foul) / 300 == about(0.4, 300)
    game = frontier.start()
    assert RULES.narrate(game.events[2], game.scenario).startswith("Day 1 (16 December): ")
    assert moves_given(game) == 6
    frontier.about(calendar={"start": "1944-12-16 06:00", "sets_season": False})
    assert moves_given(frontier.start()) == 7


def test_night_spoils_the_aim_when_turns_are_shorter_than_a_day():
    frontier = Frontier()
    frontier.about(calendar={"start": "1944-06-06 00:00", "minutes": 60, "sets_season": False})
    firer = frontier.add("aldria", 11)
    enemy = frontier.add("corvany", 13)
    assert of_kind(duel(frontier.start(), firer, enemy), "fire")[0]["hit"] == 45


@pytest.mark.parametrize("surrender", [False, True])
def test_a_country_may_surrender_with_its_headquarters(surrender):
    frontier = Frontier("aldria", "corvany", "dravik", surrender=surrender)
    captor = frontier.add("aldria", 22, col=10)
    beaten = frontier.add("corvany", 15)
    game = frontier.start()
    storm(game, captor, "corvany")
    assert status(game, beaten) == ("lost" if surrender else "active")


@pytest.mark.parametrize("yard_falls", [False, True])
def test_the_yard_may_fall_with_an_allys_headquarters(yard_falls):
    frontier = Frontier("aldria", "corvany", "dravik", yard_falls=yard_falls).sure("destroyed")
    captor = frontier.add("aldria", 22, col=10)
    target = frontier.add("aldria", 12, type=5)
    ally = frontier.add("dravik", 14, type=1)
    game = frontier.start()
    storm(game, captor, "corvany")
    duel(next_turn(game, "dravik"), ally, target)
    assert (game.decision.kind == "rebuild") != yard_falls


@pytest.mark.parametrize("replacement", [0, 100])
def test_survivors_gain_experience_and_replacements_come_without_it_or_the_leader(replacement):
    frontier = Frontier().sure("destroyed")
    frontier.rules("carry_over", replacement=replacement, promotion=100)
    victor = frontier.add("aldria", 11, type=5)
    victim = frontier.add("corvany", 13)
    frontier.lead(victor, "ace", 1)
    frontier.lead(victim, "leader", 1)
    game = frontier.start()
    duel(game, victor, victim)
    _, units = game.veterans()
    crews = {unit.id: (unit.data["experience"], unit.leader is not None) for unit in units}
    assert crews == {victor: (1, True)} | ({victim: (0, False)} if replacement else {})


def test_experience_adds_to_the_chance_to_hit():
    frontier = Frontier()
    firer = frontier.add("aldria", 11)
    enemy = frontier.add("corvany", 13)
    frontier.scenario.units[firer] = frontier.scenario.units[firer].with_data(experience=2)
    assert of_kind(duel(frontier.start(), firer, enemy), "fire")[0]["hit"] == 66


@pytest.mark.slow
def test_a_chain_of_random_battles_can_be_played():
    scenario = battle(1, (16, 12), 16, turns=12, ruleset="skirmish")
    progress = replace(random_chain(RULES, scenario), target=10_000)
    for seed in range(3):
        game = finish(Game(RULES, scenario, seed), "strong")
        scenario, progress = next_scenario(game, progress)
    assert len(progress.battles) == 3
    assert any(unit.data.get("experience") for unit in scenario.units.values())
