"""What the tuner may change."""

from engine.model.fields import read_or_default
from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.play import levers
from engine.play.victory_levers import victory_lever
from engine.rules.skirmish.schema.record_fields import UnitFields
from engine.rules.skirmish.schema.settings import STANDARD_TYPES


def _notch(scenario: Scenario, unit: Unit, sign: int) -> Unit:
    """A unit as the next heavier type for 1, or the next lighter for -1. A car stays a car, and a tank a tank.

    A unit that is named after its type is renamed.
    """
    old_id = read_or_default(UnitFields, unit.data).type
    old = STANDARD_TYPES[old_id]
    same_class = [id for id, unit_type in STANDARD_TYPES.items() if unit_type.car == old.car]
    place = same_class.index(old_id) + sign
    if not 0 <= place < len(same_class):
        return unit
    new_id = same_class[place]
    new = STANDARD_TYPES[new_id]
    name = unit.name.replace(old.name, new.name).replace(old.name.title(), new.name.title())
    return unit.but(name=name).with_data(type=new_id)


LEVERS = {
    "victory": victory_lever(),
    "length": levers.Lever("Length", levers.more_time, "length"),
    "arrivals": levers.ARRIVALS,
    "strength": levers.strength(_notch, "becomes the next heavier type", "becomes the next lighter type"),
}
