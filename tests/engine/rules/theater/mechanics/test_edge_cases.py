"""Theater rules at their limits."""

import pytest

from engine.rules.theater.schema.orders import MISSIONS
from tests.support.front import BLUE, RED, RULES, Front, attack, morale, part, turns, unit
from tests.support.makers import true_state


@pytest.mark.rule("THR-77")
def test_morale_stops_at_nothing_and_a_country_that_is_driven_past_it_is_broken():
    (front := Front()).rules("combat", frailty=99, toughness=1)
    front.country("green", BLUE, morale=10, peace=100)
    front.add("green", 13, part(plain=1)), front.add("green", 24), front.add(BLUE, 25)
    attacker = front.add(RED, 12, part(plain=900, bunker=9000))
    attack(game := front.start(), attacker)
    assert (morale(game)["green"], true_state(game).now.at_peace) == (0, ["green"])


def test_the_designer_is_shown_a_units_strengths_at_its_readiness():
    front = Front()
    id = front.add(RED, 5, part(readiness=50, plain=100, light=100, gun=10))
    shown = dict(RULES.staff(front.scenario).report(front.scenario.units[id]))
    assert [shown[heading] for heading in ("Lethality", "Survivability", "Artillery")] == ["40", "32", "5"]


@pytest.mark.parametrize(("sub_units", "deployments"), [(1, ["forward"]), (2, ["reserve", "forward"])])
def test_deploying_to_attack_keeps_the_weakest_back_unless_it_is_alone(sub_units, deployments):
    front = Front()
    id = front.add(RED, 5, *[part(deployment="rest", plain=100 * size) for size in range(1, sub_units + 1)])
    game = front.start()
    game.apply(next(action.order for action in game.view(RED).actions(id) if action.text == "Deploy to attack"))
    assert [sub_unit.deployment for sub_unit in unit(game, id).sub_units] == deployments


def test_a_seat_is_offered_no_orders_for_its_units_out_of_turn():
    front = Front()
    red, blue = front.add(RED, 5), front.add(BLUE, 20)
    game = front.start()
    assert (bool(game.view(RED).actions(red)), game.view(BLUE).actions(blue), game.view(BLUE).reach(blue)) == (
        True,
        [],
        [],
    )


def test_strike_aircraft_are_sent_against_troops_if_the_enemy_has_no_air_force():
    (front := Front(air_campaign=False)).aircraft("bomber", RED, strike=9)
    allotted = true_state(turns(front.start(), 1)).wings["bomber"].allotted
    assert [mission for mission, number in zip(MISSIONS, allotted, strict=True) if number] == ["troops"]
