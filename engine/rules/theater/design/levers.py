"""What the tuner may change."""

from collections.abc import Iterator

from engine.edit.edits import SetPart
from engine.model.fields import read_or_default
from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.model.words import half_up
from engine.play import levers
from engine.play.levers import Adjustment, Dial
from engine.play.staff import Staff
from engine.play.victory_levers import victory_lever
from engine.rules.theater.schema.equipment import Holding
from engine.rules.theater.schema.settings import Settings

_USUAL_COUNT = Holding().count
_MOST_ITEMS = 9999
"""The limit of `Holding.count`."""
_NARROWING_SIZE = 0.3
"""How drastic it is to leave no room for a draw, as in `Dial.size`."""


def _notch(scenario: Scenario, unit: Unit, sign: int) -> Unit:
    """A unit with a fifth more equipment for 1, or a fifth less for -1."""
    sub_units = []
    for sub_unit in unit.data.get("sub_units", ()):
        equipment = []
        for holding in sub_unit.get("equipment", ()):
            count = holding.get("count", _USUAL_COUNT)
            equipment.append(holding | {"count": min(half_up(count * (1 + sign / 5)), _MOST_ITEMS)})
        sub_units.append(sub_unit | {"equipment": equipment})
    return unit.with_data(sub_units=sub_units)


def _bounds(scenario: Scenario) -> dict[str, int]:
    """The lower and upper bounds of a draw, by the names of their settings, for the length that the game is set to."""
    settings = read_or_default(Settings, scenario.settings)
    names = ("long_lower", "long_upper") if settings.long_game else ("lower", "upper")
    return {name: getattr(settings.victory, name) for name in names}


def _narrow_bounds(scenario: Scenario, levels: int) -> Adjustment:
    """Take some levels out of the draw, half from each end."""
    (lower_name, lower), (upper_name, upper) = _bounds(scenario).items()
    lower += levels // 2
    upper -= levels - levels // 2
    victory = scenario.settings.get("victory", {}) | {lower_name: lower, upper_name: upper}
    edit = SetPart("settings", scenario.settings | {"victory": victory})
    return Adjustment(edit, [f"The bounds of a draw close in, to {lower} and {upper}."])


def _cut_draws(staff: Staff) -> Iterator[Dial]:
    lower, upper = _bounds(staff.scenario).values()
    if upper > lower:
        yield Dial(upper - lower, _NARROWING_SIZE, _narrow_bounds)


LEVERS = {
    "victory": victory_lever(_cut_draws),
    "length": levers.LENGTH,
    "arrivals": levers.ARRIVALS,
    "strength": levers.strength(_notch, "gains a fifth of its equipment", "loses a fifth of its equipment"),
}
