"""What the tuner may change."""

from engine.model.fields import read_or_default
from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.play import levers
from engine.play.victory_levers import victory_lever
from engine.rules.tactical.schema.record_fields import MOST_PIECES, Establishment


def _change_strength(scenario: Scenario, unit: Unit, change: int) -> Unit:
    """A unit with a piece more or fewer, and its transport in step; or unchanged if that would pass a limit."""
    given = read_or_default(Establishment, unit.data)
    pieces = given.pieces + change
    transports = max(given.transports + change, 1) if given.transports else 0
    if not 0 < pieces <= MOST_PIECES - transports:
        return unit
    return unit.with_data(pieces=pieces, transports=transports)


LEVERS = {
    "objectives": levers.OBJECTIVES,
    "victory": victory_lever(),
    "length": levers.LENGTH,
    "arrivals": levers.ARRIVALS,
    "strength": levers.strength(_change_strength, "gains a piece", "loses a piece"),
}
