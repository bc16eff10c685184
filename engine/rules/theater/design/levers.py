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
from engine.rules.theater.schema.equipment import Holding
from engine.rules.theater.schema.settings import Settings

_USUAL_COUNT = Holding().count
_MOST_ITEMS = 9999
_HIGHEST_BOUND = 999
"""The limits of `Holding.count`, and of the bounds in `Victory`."""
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


def _move_bounds(scenario: Scenario, lower_by: int, upper_by: int) -> Adjustment:
    moved = {
        name: min(max(bound + change, -_HIGHEST_BOUND), _HIGHEST_BOUND)
        for (name, bound), change in zip(_bounds(scenario).items(), (lower_by, upper_by), strict=True)
    }
    settings = scenario.settings | {"victory": scenario.settings.get("victory", {}) | moved}
    if lower_by != upper_by:
        how = "close in"
    elif lower_by > 0:
        how = f"rise by {lower_by}"
    else:
        how = f"fall by {-lower_by}"
    lower, upper = moved.values()
    return Adjustment(SetPart("settings", settings), [f"The bounds of a draw {how}, to {lower} and {upper}."])


def _narrow_bounds(scenario: Scenario, levels: int) -> Adjustment:
    """Take some levels out of the draw, half from each end."""
    from_below = levels // 2
    return _move_bounds(scenario, from_below, from_below - levels)


def _victory(staff: Staff, need: Need) -> Iterator[Dial]:
    """The dial that moves both bounds in a side's favour or, against too many draws, brings them together."""
    if staff.scenario.goals:
        return
    lower, upper = _bounds(staff.scenario).values()
    if need.side:
        helps_first = need.side == next(iter(staff.scenario.sides))
        sign = -1 if helps_first else 1
        lead_needed = upper if helps_first else -lower
        yield levers.head_start(
            lead_needed - need.lead, need, lambda scenario, levels: _move_bounds(scenario, sign * levels, sign * levels)
        )
    elif upper > lower:
        yield Dial(upper - lower, _NARROWING_SIZE, _narrow_bounds)


LEVERS = {
    "victory": levers.Lever("Victory thresholds", _victory),
    "length": levers.LENGTH,
    "arrivals": levers.ARRIVALS,
    "strength": levers.strength(_notch, "gains a fifth of its equipment", "loses a fifth of its equipment"),
}
