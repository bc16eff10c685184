"""What the tuner may change."""

from collections.abc import Iterator

from engine.edit.edits import SetPart
from engine.model.fields import read_or_default
from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.model.words import half_up
from engine.play import levers
from engine.play.levers import Adjustment, Dial, Need
from engine.play.staff import Staff
from engine.rules.theater.schema.settings import Settings


def _notch(scenario: Scenario, unit: Unit, sign: int) -> Unit:
    parts = [
        part
        | {"equipment": [one | {"count": min(half_up(one.get("count", 10) * (1 + sign / 5)), 9999)} for one in held]}
        for part in unit.data.get("sub_units", ())
        for held in [part.get("equipment", ())]
    ]
    return unit.with_data(sub_units=parts)


def _bounds(scenario: Scenario) -> dict[str, int]:
    """Those of the length that it is set to."""
    settings = read_or_default(Settings, scenario.settings)
    return {
        name: getattr(settings.victory, name)
        for name in ("long_" * settings.long_game + end for end in ("lower", "upper"))
    }


def _moved(scenario: Scenario, lower: int, upper: int) -> Adjustment:
    old = _bounds(scenario)
    new = {name: min(max(level + by, -999), 999) for (name, level), by in zip(old.items(), (lower, upper), strict=True)}
    settings = scenario.settings | {"victory": scenario.settings.get("victory", {}) | new}
    how = f"{'rise' if lower > 0 else 'fall'} by {abs(lower)}" if lower == upper else "close in"
    words = "The bounds of a draw {}, to {} and {}.".format(how, *new.values())
    return Adjustment(SetPart("settings", settings), [words])


def _victory(staff: Staff, need: Need) -> Iterator[Dial]:
    lower, upper = _bounds(staff.scenario).values()
    if need.side:
        sign = -1 if need.side == next(iter(staff.scenario.sides)) else 1
        shortfall = (upper if sign < 0 else -lower) - need.lead
        yield levers.head_start(shortfall, need, lambda scenario, by: _moved(scenario, sign * by, sign * by))
    elif upper > lower:
        yield Dial(upper - lower, 0.3, lambda scenario, rung: _moved(scenario, rung // 2, -(rung - rung // 2)))


LEVERS = {
    "victory": levers.Lever("Victory thresholds", _victory),
    "length": levers.LENGTH,
    "arrivals": levers.ARRIVALS,
    "strength": levers.strength(_notch, "gains a fifth of its equipment", "loses a fifth of its equipment"),
}
