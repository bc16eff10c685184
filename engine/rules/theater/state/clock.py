"""The day, light and season of each turn."""

from typing import NamedTuple

from engine.model.calendar import MINUTES_A_DAY, Season, light_of, season_of, time_of, turn_minutes
from engine.model.scenario import Scenario
from engine.rules.theater.schema.record_fields import SCHEMA, Calendar

_NOON = 12


class Time(NamedTuple):
    day: int
    is_pm: bool
    is_dark: bool
    season: Season | None
    """That of its date, or None if the season does not follow one."""


class Clock:
    """Tells the time by the scenario's date or, if it has none, by half days from the first."""

    def __init__(self, scenario: Scenario, calendar: Calendar) -> None:
        self._scenario = scenario
        self._calendar = calendar
        self._times: dict[int, Time] = {}

    def time(self, turn: int) -> Time:
        # Every step of a move asks whether it is dark, and the sun's height is slow to find.
        if turn not in self._times:
            self._times[turn] = self._by_date(turn) or self._by_half_days(turn)
        return self._times[turn]

    def _by_half_days(self, turn: int) -> Time:
        half_days = turn - 1
        if self._calendar.half == "PM":
            half_days += 1
        days, half = divmod(half_days, 2)
        return Time(self._calendar.day + days, is_pm=half == 1, is_dark=half == 1, season=None)

    def _by_date(self, turn: int) -> Time | None:
        scenario = self._scenario
        first = time_of(scenario, SCHEMA, 1)
        now = time_of(scenario, SCHEMA, turn)
        if first is None or now is None:
            return None
        is_pm = now.hour >= _NOON
        if light := light_of(scenario, SCHEMA, turn):
            is_dark = light == "night"
        else:
            is_dark = is_pm and turn_minutes(scenario, SCHEMA) < MINUTES_A_DAY
        day = self._calendar.day + (now.date() - first.date()).days
        return Time(day, is_pm, is_dark, season_of(scenario, SCHEMA, turn))
