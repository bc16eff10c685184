"""The designer's timeline shows the weather that a game will have."""

from engine.play.design.timeline import weather_by_turn
from engine.rules.registry import ruleset_named
from tests.support.arena import Arena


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
