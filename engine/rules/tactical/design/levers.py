"""What the tuner may change."""

from engine.model.fields import read_or_default
from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.play import levers
from engine.rules.tactical.schema.record_fields import MOST_PIECES, Establishment


def _notch(scenario: Scenario, unit: Unit, sign: int) -> Unit:
    """Transport keeps in step."""
    given = read_or_default(Establishment, unit.data)
    pieces = given.pieces + sign
    transports = given.transports and max(given.transports + sign, 1)
    return unit.with_data(pieces=pieces, transports=transports) if 0 < pieces <= MOST_PIECES - transports else unit


LEVERS = {
    "objectives": levers.OBJECTIVES,
    "victory": levers.AWARDS,
    "length": levers.LENGTH,
    "arrivals": levers.ARRIVALS,
    "strength": levers.strength(_notch, "gains a piece", "loses a piece"),
}
