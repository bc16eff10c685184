"""The date and time of each turn, and the light and season that follow from them."""

import math
from datetime import datetime, timedelta
from typing import Literal

from engine.model.fields import read_moment
from engine.model.scenario import Scenario
from engine.model.schema import Schema

Light = Literal["daylight", "twilight", "night"]
Season = Literal["winter", "spring", "summer", "autumn"]

MINUTES_A_DAY = 24 * 60
_USUAL_LATITUDE = 50
"""For a map that has no place on Earth."""
_SUNSET = -0.8
_END_OF_TWILIGHT = -9
"""The sun's height in degrees. Halfway through nautical twilight, a target can no longer be made out."""
_AXIAL_TILT = 23.44
_TROPICS = 30
"""Nearer to the equator than this, no season brings snow."""
_SEASONS: tuple[Season, ...] = ("winter", "spring", "summer", "autumn")
_MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
    "December",
)  # fmt: skip
"""Spelled out, since `strftime` would follow the machine's language and the rest of the sentence would not."""


def turn_minutes(scenario: Scenario, schema: Schema) -> int:
    """How long a turn lasts."""
    calendar = scenario.about.calendar
    return (calendar and calendar.minutes) or schema.turn_minutes


def time_of(scenario: Scenario, schema: Schema, turn: int) -> datetime | None:
    """When a turn begins, or None if the scenario has no date. Setting up counts as the first turn."""
    calendar = scenario.about.calendar
    start = read_moment(calendar.start) if calendar else None
    if start is None:
        return None
    try:
        return start + timedelta(minutes=turn_minutes(scenario, schema) * max(turn - 1, 0))
    except OverflowError:
        return None


def date_in_words(scenario: Scenario, schema: Schema, turn: int, year: bool = True) -> str:
    """A turn's date, with its time if turns are shorter than a day: “6 June 1944, 06:30”. Empty if there is none."""
    time = time_of(scenario, schema, turn)
    if time is None:
        return ""
    date = f"{time.day} {_MONTHS[time.month - 1]}"
    if year:
        date += f" {time.year}"
    if turn_minutes(scenario, schema) % MINUTES_A_DAY:
        date += f", {time.hour:02}:{time.minute:02}"
    return date


def turn_in_words(scenario: Scenario, schema: Schema, turn: int, name: str = "Turn") -> str:
    """A turn with its date, if it has one: “Turn 3 (6 June, 06:40)”."""
    date = date_in_words(scenario, schema, turn, year=False)
    return f"{name} {turn} ({date})" if date else f"{name} {turn}"


def _latitude(scenario: Scenario) -> float:
    earth = scenario.board.survey.earth
    return earth.latitude if earth else _USUAL_LATITUDE


def _sun_height(time: datetime, latitude: float) -> float:
    """In degrees, taking the clock for local solar time. That is right to about a quarter of an hour."""
    days_since_solstice = time.timetuple().tm_yday + 10
    declination = math.radians(-_AXIAL_TILT * math.cos(math.tau * days_since_solstice / 365))
    hour_angle = math.tau * (time.hour * 60 + time.minute) / MINUTES_A_DAY - math.pi
    north = math.radians(latitude)
    sine = math.sin(north) * math.sin(declination) + math.cos(north) * math.cos(declination) * math.cos(hour_angle)
    # Rounded, so that machines whose sines differ in the last place still agree on when night falls.
    return round(math.degrees(math.asin(max(min(sine, 1), -1))), 6)


def light_of(scenario: Scenario, schema: Schema, turn: int) -> Light | None:
    """The light in the middle of a turn, or None if it does not follow the calendar or a turn lasts a whole day."""
    calendar = scenario.about.calendar
    time = time_of(scenario, schema, turn)
    minutes = turn_minutes(scenario, schema)
    if time is None or calendar is None or not calendar.sets_light or minutes >= MINUTES_A_DAY:
        return None
    height = _sun_height(time + timedelta(minutes=minutes // 2), _latitude(scenario))
    if height > _SUNSET:
        return "daylight"
    return "twilight" if height > _END_OF_TWILIGHT else "night"


def season_of(scenario: Scenario, schema: Schema, turn: int) -> Season | None:
    """The season of a turn, or None if it does not follow the calendar. Tropics and deserts have only summer."""
    calendar = scenario.about.calendar
    time = time_of(scenario, schema, turn)
    if time is None or calendar is None or not calendar.sets_season:
        return None
    latitude = _latitude(scenario)
    if abs(latitude) < _TROPICS or scenario.board.survey.climate == "arid":
        return "summer"
    quarter = time.month % 12 // 3
    if latitude < 0:
        quarter = (quarter + 2) % 4
    return _SEASONS[quarter]
