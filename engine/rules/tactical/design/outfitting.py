"""Fitting out a new unit to suit its formation."""

from engine.model.fields import read_or_default
from engine.model.records import Formation, Unit
from engine.model.scenario import Scenario
from engine.model.words import half_up
from engine.play.dice import Dice
from engine.rules.tactical.schema.record_fields import MOST_PIECES, Establishment, Ratings
from engine.rules.tactical.schema.settings import Settings


def _variation(dice: Dice, chance: float) -> int:
    """One fewer with some chance, one more with the same chance, and otherwise no change."""
    roll = dice.share()
    if roll < chance:
        return -1
    return 1 if roll >= 1 - chance else 0


def outfit(scenario: Scenario, formation: Formation, unit: Unit) -> Unit:
    """Scale a unit's pieces by its formation's equipment. They and its ammunition then vary, the same way each time."""
    given = read_or_default(Establishment, unit.data)
    tenths = read_or_default(Ratings, formation.data).equipment
    dice = Dice(0, f"{unit.id}/{unit.name}")
    chance = read_or_default(Settings, scenario.settings).variation / 100
    extra_pieces = _variation(dice, chance)
    extra_ammunition = _variation(dice, chance)
    room = MOST_PIECES // 2 if given.transports else MOST_PIECES

    def scaled(count: int) -> int:
        if not count:
            return 0
        varied = half_up(count * tenths / 10) + extra_pieces
        return min(max(varied, 1), max(room, count))

    return unit.with_data(pieces=scaled(given.pieces), transports=scaled(given.transports), ammunition=extra_ammunition)
