"""The weather and the ground, in words."""

from engine.rules.operational.schema.schedules import Ground, Weather

GROUNDS: dict[Ground, str] = {"good": "good ground", "mud": "mud", "frozen": "frozen ground", "snow": "deep snow"}
_IN_FROST: dict[Weather, str] = {"rain": "snowfall", "storm": "blizzard"}


def sky(weather: Weather, frost: bool) -> str:
    """What a weather is called. In frost, rain and storms bring snow."""
    return _IN_FROST.get(weather, weather) if frost else weather
