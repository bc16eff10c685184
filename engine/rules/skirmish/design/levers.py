"""What the tuner may change. A war is won by capture, so points are no lever."""

from engine.model.fields import read_or_default
from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.play import levers
from engine.rules.skirmish.schema.record_fields import Model
from engine.rules.skirmish.schema.settings import STANDARD_TYPES


def _notch(scenario: Scenario, unit: Unit, sign: int) -> Unit:
    """A car stays a car, and a tank a tank. A unit that is named after its type is renamed."""
    old = read_or_default(Model, unit.data).type
    kin = [id for id, unit_type in STANDARD_TYPES.items() if unit_type.car == STANDARD_TYPES[old].car]
    if not 0 <= (place := kin.index(old) + sign) < len(kin):
        return unit
    name = unit.name
    for case in str, str.title:
        name = name.replace(case(STANDARD_TYPES[old].name), case(STANDARD_TYPES[kin[place]].name))
    return unit.but(name=name).with_data(type=kin[place])


LEVERS = {
    "length": levers.Lever("Length", levers.more_time),
    "strength": levers.strength(_notch, "becomes the next heavier type", "becomes the next lighter type"),
}
