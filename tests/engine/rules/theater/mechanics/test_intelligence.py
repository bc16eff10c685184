"""Spotting, recce and false units."""

import pytest

from engine.edit.edits import put
from engine.model.records import Zone
from engine.rules.theater.schema.orders import Special
from tests.support.front import BLUE, GRID, RED, Front, at, flying, going, seen, share, travel, turn, where


def scattered(**options):
    """Blue has a unit in each of 48 hexes."""
    front = Front(**options)
    for col in range(GRID.columns):
        for row in range(18, 22):
            front.add(BLUE, (col, row))
    return front


def spotted(front, *orders):
    return share(turn(game, orders) and len(seen(game, RED)) / 48 for game in front.trials(25))


@pytest.mark.rule("THR-69")
def test_a_traveller_spots_and_is_spotted_by_any_enemy_that_it_comes_next_to():
    (front := Front()).add(BLUE, (5, 12)), front.add(BLUE, 20), front.link("road", 8, 16)
    id, game = front.add(RED, 9), front.start()
    assert (seen(game, RED), seen(game, BLUE)) == ([], [])
    (event,) = game.apply(going(id, 10, 11, 12, 13))
    assert (where(game, id), seen(game, RED), seen(game, BLUE)) == (at(12), [(5, 12)], [at(12)])
    assert event.seen_by(BLUE).facts["path"] == [[4, 12]]
    travel(game, id, 11, 10)
    assert seen(game, RED) == [(5, 12)]
    turn(game)
    assert (seen(game, RED), seen(game, BLUE)) == ([], [])


@pytest.mark.rule("THR-69")
def test_with_intelligence_unlimited_players_see_every_unit_and_no_false_ones():
    (front := Front(limited_intelligence=False)).side(RED, fewest_ghosts=5, most_ghosts=5), front.add(RED, 2)
    assert seen(front.start(), BLUE) == [at(2)]


@pytest.mark.slow
@pytest.mark.rule("THR-70", "THR-61", "THR-W10")
@pytest.mark.parametrize(
    ("sky", "teams", "chance"), [("fair", 0, 0.2), ("cloudy", 0, 0.1), ("storms", 0, 0), ("cloudy", 3, 0.4)]
)
def test_orbital_recce_and_intelligence_missions_add_up(sky, teams, chance):
    (front := scattered()).weather(sky, "mild")
    front.scenario.sides[RED] = front.scenario.sides[RED].but(data={})
    assert spotted(front, Special(teams=(0, 0, 0, teams))) == pytest.approx(chance, abs=0.035)


@pytest.mark.rule("THR-61")
def test_there_are_no_intelligence_missions_when_intelligence_is_unlimited():
    assert "none to gather" in Front(limited_intelligence=False).start().refusal(Special(teams=(0, 0, 0, 1)))


@pytest.mark.slow
@pytest.mark.rule("THR-71", "THR-70")
@pytest.mark.parametrize(
    ("aircraft", "readiness", "sky", "chance"),
    [(50, 100, "fair", 0.5), (50, 50, "fair", 0.25), (100, 100, "storms", 0.3)],
)
def test_air_recce_follows_numbers_readiness_and_conditions(aircraft, readiness, sky, chance):
    (front := scattered()).aircraft("spy", RED, recce=5, readiness=readiness, avionics=2)
    front.side(BLUE, anti_aircraft=0), front.weather(sky, "mild")
    assert spotted(front, flying("spy", tactical=aircraft)) == pytest.approx(chance, abs=0.04)


@pytest.mark.rule("THR-71")
def test_air_recce_sees_only_the_region_that_it_was_sent_to():
    (front := scattered()).aircraft("spy", RED, recce=10)
    put("zones", Zone(id="z", hexes=(at(18), at(19)))).apply(front.scenario)
    front.side(RED, deep={"nearest": 2, "farthest": 3}, strategic={"zone": "z"})
    turn(game := front.start(), [flying("spy", deep=100)])
    assert seen(game, RED) == [(col, row) for col in (8, 9) for row in range(18, 22)]
    turn(game, [flying("spy", strategic=90)])
    assert seen(game, RED) == [at(18), at(19)]


@pytest.mark.rule("THR-72")
def test_a_deceiving_side_shows_one_to_ten_false_units_on_its_own_ground_each_turn():
    (front := Front()).add(RED, 6)
    front.scenario.sides[RED] = front.scenario.sides[RED].with_data(fewest_ghosts=1, most_ghosts=10)
    shown = [seen(game, BLUE) for game in front.trials(80)]
    assert ({len(one) for one in shown}, max(place.row for one in shown for place in one) < 13) == (
        set(range(1, 11)),
        True,
    )
    turn(game := front.start(0))
    assert (seen(game, BLUE) != shown[0], seen(game, RED)) == (True, [])


@pytest.mark.rule("THR-72")
def test_a_false_unit_vanishes_when_an_enemy_comes_next_to_it_and_stops_nobody():
    (front := Front()).side(RED, fewest_ghosts=99, most_ghosts=99), front.add(RED, 8), front.link("road", 9, 15)
    id, game = front.add(BLUE, 14), front.start()
    game.apply(game.decision.options[-1].form())
    assert at(12) in seen(game, BLUE)
    assert (travel(game, id, 13), at(12) in seen(game, BLUE), travel(game, id, 12)) == (1, False, 2)
