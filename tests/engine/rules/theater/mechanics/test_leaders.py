"""Leaders, aces, experience, and the veterans of a campaign."""

import pytest

from engine.model.problems import errors
from engine.play.campaign.progression import next_scenario, random_chain
from engine.play.game import Game
from engine.play.testing.case import finish
from engine.rules.theater.schema.orders import EndGame
from tests.support.cases import theater_scenario
from tests.support.front import BLUE, RED, RULES, Front, at, attack, items, part, plotting, turn


def lethality(game, id):
    return int(dict(game.view(None).report(id))["Mobile"].split()[0])


def test_the_best_leader_helps_his_corps_nearby_and_an_ace_only_his_own_unit():
    front = Front()
    chief, deputy, ace, far = (front.add(RED, row, part(plain=250)) for row in (5, 6, 7, 9))
    stranger = front.add(RED, 4, part(plain=250), corps="other")
    veteran = front.add(RED, 0, part(plain=250), experience=4)
    front.amend("units", chief, leader={"rating": 3})
    front.amend("units", deputy, leader={"rating": 1})
    front.amend("units", ace, leader={"role": "ace", "rating": 2})
    game = front.start()
    units = chief, deputy, ace, far, stranger, veteran
    assert [lethality(game, id) for id in units] == [109, 109, 119, 100, 100, 112]


def test_a_leader_is_shown_and_explained_only_to_his_own_side():
    front = Front()
    red = front.add(RED, 12)
    front.add(BLUE, 13)
    front.amend("units", red, leader={"name": "Orlov", "rating": 2})
    game = front.start()
    badges = [{counter.id: counter.face.badge for counter in game.view(seat).counters()}[red] for seat in (RED, BLUE)]
    assert badges == ["L2", None]
    assert "(+6% for Orlov)" in game.view(RED).previews(red, at(13))[0].text
    (combat,) = [event for event in turn(game, [plotting(red, 13)]) if event.kind == "combat"]
    told = [dict(RULES.explain(combat.seen_by(seat), game.scenario)).get("Attackers' leaders") for seat in (RED, BLUE)]
    assert (told, combat.facts["lethality"][0]) == (["+6% for Orlov", None], round(40 * 0.94 * 1.06, 1))


def after_a_rout(replacement):
    """Red's attacker has taken losses, and Blue's outpost is destroyed."""
    front = Front(bloody=True)
    front.rules("combat", frailty=8, least_ratio=10), front.rules("carry_over", replacement=replacement, seasoning=100)
    ids = front.add(RED, 12, part(plain=5000)), front.add(BLUE, 13, experience=2), front.add(BLUE, 20)
    for id in ids:
        front.amend("units", id, leader={"name": f"Colonel {id}"})
    game = front.start()
    attack(game, ids[0])
    game.apply(EndGame())
    return game, ids


def test_a_leader_is_lost_with_his_unit():
    game, (_, outpost, _) = after_a_rout(0)
    (lost,) = [event for event in game.events if event.kind == "leader_lost"]
    assert RULES.narrate(lost, game.scenario) == f"Colonel {outpost} is lost with {outpost}."
    assert lost.seen_by(RED) is None


@pytest.mark.parametrize("replacement", [0, 100])
def test_veterans_carry_losses_replacements_experience_and_living_leaders(replacement):
    game, (attacker, outpost, idle) = after_a_rout(replacement)
    _, units = game.veterans()
    carried = {
        unit.id: (unit.data["sub_units"][0]["equipment"][0]["count"], unit.data.get("experience", 0), bool(unit.leader))
        for unit in units
    }
    assert items(game, attacker) < 5000
    if replacement:
        assert carried == {attacker: (5000, 1, True), outpost: (100, 0, False), idle: (100, 0, True)}
    else:
        assert carried == {attacker: (items(game, attacker), 1, True), idle: (100, 0, True)}


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 2])
def test_a_war_goes_on_as_a_chain_of_random_battles(seed):
    scenario = theater_scenario(seed)
    progress = random_chain(RULES, scenario)
    for _ in range(2):
        scenario, progress = next_scenario(finish(Game(RULES, scenario, seed), "moderate"), progress)
        assert errors(RULES.problems(scenario)) == []
    assert any(unit.data["experience"] for unit in scenario.units.values())
