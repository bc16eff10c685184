"""The designer's timeline shows the weather that a game will have."""

from engine.model.triggers import Trigger
from engine.play.design.timeline import weather_by_turn
from engine.rules.registry import ruleset_named
from tests.support.arena import Arena
from tests.support.makers import blank


def test_a_winter_date_brings_snow_and_a_trigger_overrules_its_night():
    arena = Arena()
    scenario = arena.scenario
    scenario.about = scenario.about.but(calendar={"start": "1944-12-16 01:00"})
    arena.trigger([{"turn": {"turn": 3}}], {"weather": {"to": scenario.environment | {"lighting": "twilight"}}})
    arena.trigger([{"chance": {}}, {"turn": {"turn": 2}}], {"weather": {"to": {"precipitation": "heavy"}}})
    assert weather_by_turn(scenario, ruleset_named("tactical"), [2, 3]) == {
        "Light": {2: "Night", 3: "Twilight"},
        "Season": {2: "Winter", 3: "Winter"},
        "Weather": {2: "Light rain or snow", 3: "Light rain or snow"},
    }


def with_change(ruleset, turn, to):
    scenario = blank(8, 8, ruleset=ruleset)
    scenario.triggers["t"] = Trigger(id="t", when=[{"turn": {"turn": turn}}], then=[{"weather": {"to": to}}])
    return scenario


def row(scenario, heading):
    return list(weather_by_turn(scenario, ruleset_named(scenario.ruleset), [1, 2, 3])[heading].values())


def test_a_skirmish_trigger_names_one_days_weather_and_the_chances_of_the_rest():
    scenario = with_change("skirmish", 2, {"first_day": "fine", "fine": 10, "overcast": 10, "foul": 80})
    assert row(scenario, "Weather") == ["By chance", "Fine", "Mostly foul"]


def test_a_theater_trigger_adds_to_the_conditions_that_are_set():
    scenario = with_change("theater", 2, {"sky": "storms", "light": "night"})
    scenario.environment |= {"temperature": "cold"}
    assert row(scenario, "Weather") == ["Cold", "Storms and cold", "Storms and cold"]
    assert row(scenario, "Light") == ["As usual", "Night", "Night"]


def test_an_operational_winter_freezes_the_schedule_that_a_trigger_brings():
    scenario = with_change("operational", 2, {"days": [{"weather": "storm", "ground": "bad"}]})
    scenario.about = scenario.about.but(calendar={"start": "1944-12-16 08:00"})
    assert row(scenario, "Weather") == ["Clear", "Blizzard", "Blizzard"]
    assert row(scenario, "Ground") == ["Frozen", "Snow", "Snow"]
    scenario.settings |= {"random_weather": True}
    assert row(scenario, "Weather") == ["Clear", "Blizzard", "By chance"]
