"""Dates, light, and the state of the ground."""

import pytest

from engine.rules.theater.schema.settings import SKIES, TEMPERATURES
from tests.support.arena import of_kind
from tests.support.front import BLUE, RED, RULES, Front, at, attack, part, travel, turn, turns, unit
from tests.support.makers import true_state


def always(front, season, *kinds):
    front.rules("seasons", **{season: {kind: 100 * (kind in kinds) for kind in SKIES + TEMPERATURES}})


def grounds(game, count):
    return [facts.get("ground", "firm") for facts in of_kind(turns(game, count - 1).events, "turn")]


@pytest.mark.parametrize(
    ("start", "latitude", "halves", "costs"),
    [
        ("1986-06-20 06:00", 50, [(1, False), (1, True), (2, False)], [3, 4]),
        ("1986-06-20 18:00", 50, [(1, True), (2, False), (2, True)], [4, 3]),
        ("1986-06-20 06:00", 70, [(1, False), (1, True), (2, False)], [3, 3]),
    ],
)
def test_the_day_its_halves_and_the_night_follow_the_date(start, latitude, halves, costs):
    front = Front()
    front.date(start)
    front.board.survey = front.board.survey.but(earth={"latitude": latitude})
    id = front.add(RED, 2)
    game = front.start()
    assert f"Turn 1 (20 June, {start[-5:]}), day 1" in RULES.narrate(game.events[0], game.scenario)
    assert [travel(game, id, 3), travel(turns(game, 1), id, 4)] == costs
    assert [(facts["day"], facts["pm"]) for facts in of_kind(turns(game, 1).events, "turn")] == halves


def test_winter_follows_the_date_or_the_designer_but_not_the_climate_or_the_season_alone():
    front = Front(season="winter")
    always(front, "winter", "fair", "cold")
    front.board.survey = front.board.survey.but(climate="frozen")
    assert grounds(front.start(), 2) == ["firm", "firm"]
    front.conditions(ground="follows_the_weather")
    assert grounds(front.start(), 2) == ["snow", "snow"]
    front.conditions(ground=None), front.date("1986-07-01 06:00")
    assert of_kind(front.start().events, "turn") == [{"day": 1, "pm": False, "weather": ["fair", "mild"]}]
    front.date("1986-01-01 06:00")
    front.board.survey = front.board.survey.but(climate="temperate")
    assert grounds(front.start(), 2) == ["frozen", "frozen"]


def test_cold_freezes_the_ground_a_blizzard_covers_it_and_a_thaw_leaves_mud_that_dries():
    front = Front()
    front.conditions(ground="follows_the_weather", temperature="cold")
    front.on_turn(4, {"weather": {"to": {"sky": "storms"}}})
    front.on_turn(5, {"weather": {"to": {"sky": None, "temperature": None}}})
    assert grounds(front.start(), 9) == ["firm", "firm", "firm", "frozen", "snow", "snow", "mud", "mud", "firm"]


@pytest.mark.parametrize(
    ("ground", "open_road_marsh_ford", "lethality", "air", "regained", "stockpile"),
    [
        ("firm", [3, 1, 4, 7], 28.2, "100%", 15, 299),
        ("frozen", [3, 1, 3, 4], 37.6, "100%", 13, 297),
        ("snow", [4, 2, 4, 5], 32, "80%", 11, 295),
        ("mud", [5, 1, 6, 9], 22.6, "90%", 13, 297),
    ],
)
def test_what_the_ground_does(ground, open_road_marsh_ford, lethality, air, regained, stockpile):
    front = Front()
    front.conditions(ground=ground)
    front.link("road", 4, 5), front.paint("marsh", 7), front.paint("river", 12, (9, 12))
    front.aircraft("jet", RED)
    steps = {front.add(RED, 1): 2, front.add(RED, 4): 5, front.add(RED, 8): 7, front.add(RED, (9, 12)): (9, 13)}
    attacker, resting = front.add(RED, 12), front.add(RED, 0, part(50, "rest"))
    front.add(BLUE, 13)
    game = front.start()
    for (id, end), cost in zip(steps.items(), open_road_marsh_ford, strict=True):
        assert f"for {cost} MP" in game.view(RED).previews(id, at(end))[0].text
        assert travel(game, id, end) == cost
    (report,) = [report for report in game.view(RED).reports() if report.title == "Air"]
    assert (report.lines[0].cells[3], attack(game, attacker)["lethality"][0]) == (air, lethality)
    assert (unit(game, resting).readiness - 50, true_state(game).now.stockpiles[0]) == (regained, stockpile)


def test_a_trigger_overrules_the_calendar_until_another_gives_it_back():
    front = Front()
    front.date("1986-06-20 06:00")
    front.on_turn(1, {"weather": {"to": {"day": 9, "light": "night", "sky": "storms", "ground": "snow"}}})
    front.on_turn(3, {"weather": {"to": {"light": None, "sky": None, "ground": None}}})
    id = front.add(RED, 2)
    game = front.start()
    assert RULES.narrate(game.events[-1], game.scenario) == "It is now a stormy and mild night. Snow lies."
    assert (travel(game, id, 3), dict(game.view(RED).situation())["Time"]) == (5, "Day 1 AM")
    assert of_kind(turn(game), "turn")[0]["weather"] == ["storms", "mild"]
    shown = dict(turns(game, 1).view(RED).situation())
    assert (shown["Weather"], shown["Ground"], "Light" in shown) == ("Fair and mild", "Snow", False)
