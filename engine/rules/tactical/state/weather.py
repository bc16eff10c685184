"""What a scenario's date and time make of its weather."""

from collections.abc import Container

from engine.model.calendar import light_of, season_of, time_of
from engine.model.fields import Data, read_or_default
from engine.model.scenario import Scenario
from engine.rules.tactical.schema.record_fields import SCHEMA
from engine.rules.tactical.schema.settings import Environment

_DRY_MONTHS = {"spring": (5, 11), "autumn": (9, 3)}
"""The last month of spring and the first of autumn, north and south of the equator. The rest of each is muddy."""


def _by_calendar(scenario: Scenario, turn: int) -> dict[str, str]:
    """The parts of the weather that follow the calendar. A season only adds mud or snow to what the designer set."""
    parts: dict[str, str] = {}
    if light := light_of(scenario, SCHEMA, turn):
        parts["lighting"] = light
    season = season_of(scenario, SCHEMA, turn)
    time = time_of(scenario, SCHEMA, turn)
    if season and time:
        designed = read_or_default(Environment, scenario.environment)
        is_muddy = season in _DRY_MONTHS and time.month not in _DRY_MONTHS[season]
        is_snowing = season == "winter" and designed.precipitation == "none"
        parts["ground"] = "soft" if is_muddy else designed.ground
        parts["precipitation"] = "light" if is_snowing else designed.precipitation
    return parts


def parts_set_by(scenario: Scenario, changes: Data) -> set[str]:
    """The parts of the weather that a trigger's change takes away from the calendar.

    The editor writes out every part, starting from the scenario's own, so then only those that differ are meant.
    """
    designed = read_or_default(Environment, scenario.environment).model_dump()
    if changes.keys() < designed.keys():
        return set(changes)
    return {part for part, value in changes.items() if value != designed.get(part)}


def weather_in_turn(scenario: Scenario, weather: Environment, turn: int, kept: Container[str] = ()) -> Environment:
    """Some weather as the calendar makes it in a turn, but for the parts that are `kept`."""
    if scenario.about.calendar is None:
        return weather
    changes = {part: value for part, value in _by_calendar(scenario, turn).items() if part not in kept}
    return weather.model_copy(update=changes)
