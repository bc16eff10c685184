"""Frost, snow and darkness, by the schedule, the calendar or a trigger."""

import pytest

from tests.support.arena import of_kind
from tests.support.sector import (
    DE,
    GRID,
    US,
    Sector,
    at,
    attack,
    march,
    next_turn,
    ops,
    own_view,
    reloaded,
    steps,
    told,
    where,
)

FROZEN = {"cold": "freezing"}
SNOW = {"cold": "freezing", "ground": "bad"}


def weather(game):
    return dict(own_view(game).situation())["Weather"]


@pytest.mark.parametrize(
    ("day", "costs"), [({}, [2, 3, 4, 8, 2]), (FROZEN, [2, 2, 2, 4, 2]), (SNOW, [3, 3, 3, 5, 2.5])]
)
def test_the_costs_of_open_ground_marsh_both_rivers_and_a_road(day, costs):
    sector = Sector()
    sector.days(day)
    sector.across("marsh", 3)
    sector.river(5)
    sector.river(7, "major_river")
    sector.link("road", 9, 10)
    movers = {row: sector.add(US, row) for row in (0, 2, 5, 7, 9)}
    game = sector.start()
    assert own_view(game).map_changes().snow == (day == SNOW)
    assert [march(game, mover, row + 1) for row, mover in movers.items()] == costs


def test_wheels_cross_a_frozen_marsh_and_get_out_when_it_thaws():
    sector = Sector()
    sector.days(FROZEN, {})
    sector.paint("marsh", 5)
    lorry = sector.add(US, 4, movement="wheeled")
    game = sector.start()
    march(game, lorry, 5)
    assert where(next_turn(game), lorry) in GRID.neighbours(at(5))


@pytest.mark.parametrize(
    ("day", "trained", "shifts", "strength"),
    [
        ({}, False, {}, 10),
        (FROZEN, False, {}, 15),
        (SNOW | {"weather": "storm"}, False, {"Snow": -1, "Blizzard": -1}, 15),
        (SNOW, True, {}, 15),
        ({"light": "night"}, False, {"Night": -1}, 10),
    ],
)
def test_an_attack_across_a_river(day, trained, shifts, strength):
    sector = Sector().always("-")
    sector.days(day)
    sector.side("allies", winter_trained=trained)
    sector.river(12)
    attacker = sector.add(US, 12, **steps(3, attack=20))
    sector.add(DE, 13, **steps(3, defence=5))
    combat = attack(sector.start(), attacker)
    assert (combat["shifts"], combat["attack"]) == (shifts, strength)


@pytest.mark.parametrize(("day", "received"), [(FROZEN, 8), (SNOW, 6)])
def test_snow_cuts_the_ops_that_supply_brings(day, received):
    sector = Sector()
    sector.days(day)
    id = sector.add(US, 5, reserve=0)
    assert ops(sector.start(), id) == 4 + received


def test_frost_and_night_follow_the_calendar_unless_the_schedule_says_otherwise():
    sector = Sector()
    sector.about(calendar={"start": "1944-11-30 06:00", "minutes": 720})
    sector.days({}, {}, {"weather": "rain", "ground": "bad"}, {"light": "daylight"}, {"cold": "mild", "ground": "bad"})
    game = sector.start()
    assert [weather(game), *(weather(reloaded(next_turn(game))) for _ in range(4))] == [
        "Clear, good ground",
        "Night, clear, good ground, no flying",
        "Snowfall, deep snow, no flying",
        "Clear, frozen ground",
        "Clear, mud",
    ]
    assert "Turn 3 (1 December, 06:00): snowfall, with deep snow." in told(game)


def test_a_frozen_climate_alone_brings_no_frost():
    sector = Sector()
    sector.board.survey = sector.board.survey.but(climate="frozen")
    assert weather(sector.start()) == "Clear, good ground"


def test_night_shortens_sight():
    sector = Sector()
    sector.side("axis", hidden=True)
    sector.days({}, {"light": "night"})
    sector.add(US, 11)
    enemy = sector.add(DE, 14)
    game = sector.start()
    assert own_view(game).report(enemy)
    assert not own_view(next_turn(game)).report(enemy)


def test_in_random_winter_weather_snow_follows_a_blizzard_and_lies():
    sector = Sector(random_weather=True)
    sector.rules("winter", clearing=0)
    sector.days(FROZEN | {"weather": "storm"})
    game = next_turn(sector.start(), 6)
    assert [facts["snow"] for facts in of_kind(game.events, "turn")] == [False] + [True] * 6


@pytest.mark.parametrize(("start", "is_ever_clear"), [("1944-07-01", True), ("1944-10-01", False)])
def test_random_weather_is_wetter_out_of_summer(start, is_ever_clear):
    sector = Sector(random_weather=True)
    sector.about(calendar={"start": start})
    sector.rules("climate", wet_season=100)
    game = next_turn(sector.start(), 12)
    assert any(facts["weather"] == "clear" for facts in of_kind(game.events, "turn")[1:]) == is_ever_clear


def test_a_trigger_replaces_the_schedule_at_once_and_grounds_the_aircraft():
    sector = Sector()
    sector.allot(US, air=1)
    mover = sector.add(US, 5)
    new_days = [SNOW | {"weather": "storm"}, SNOW]
    sector.trigger({"enters": {"side": "allies", "at": at(6)}}, {"weather": {"to": {"days": new_days}}})
    game = sector.start()
    march(game, mover, 6)
    assert told(game)[-1] == "The weather changes: blizzard, with deep snow."
    assert (march(game, mover, 7), own_view(game).assets(US)) == (3, [])
    assert weather(next_turn(reloaded(game), 2)) == "Clear, deep snow"
