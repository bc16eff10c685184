"""What a side's goals ask of one unit: when and where to leave the map."""

from math import ceil
from typing import NamedTuple

from engine.play.victory.exits import Way
from engine.rules.tactical.mechanics.knowledge import TacticalKnowledge
from engine.rules.tactical.state.units import TacticalUnit

_SPARE_TURNS = 2
"""A unit cannot leave in the turn in which it gets to its exit, and may be held up on the way."""


class Departure(NamedTuple):
    """The hex from which a unit is to leave."""

    cell: int
    is_urgent: bool
    """Whether it has no time to spare."""


def _nearest_exit(knowledge: TacticalKnowledge, unit: TacticalUnit, way: Way) -> int | None:
    """The nearest hex of a way out that has room, and that a unit can get to."""
    if unit.cell in way.cells:
        return unit.cell
    field = knowledge.field
    areas = field.terrain.network(unit.mover.mobility).areas
    wading = unit.mover.mobility.wading
    for cell in sorted(way.cells, key=lambda cell: (field.distance(unit.cell, cell), cell)):
        if cell not in knowledge.barred and field.hex_effects(cell).depth <= wading and areas[cell] == areas[unit.cell]:
            return cell
    return None


def _turns_to(knowledge: TacticalKnowledge, unit: TacticalUnit, cell: int) -> int:
    field = knowledge.field
    cost = int(field.terrain.costs_to(unit.mover.mobility, cell).item(unit.cell))
    # However dear the ground, a unit can take one step a turn.
    return min(ceil(cost / unit.mover.speed), field.distance(unit.cell, cell))


def _departure_by(knowledge: TacticalKnowledge, unit: TacticalUnit, way: Way, has_waypoints: bool) -> Departure | None:
    deadline = min(way.terms.by_turn or knowledge.last_turn, knowledge.last_turn)
    if knowledge.turn > deadline or knowledge.has_enough_left_by(way):
        return None
    cell = _nearest_exit(knowledge, unit, way)
    if cell is None:
        return None
    to_hold = knowledge.named_cells(only_own=True)
    if unit.cell in to_hold and knowledge.stack(unit.cell)[0] is unit:
        return None
    arrives = knowledge.turn + _turns_to(knowledge, unit, cell)
    if arrives + _SPARE_TURNS >= deadline:
        return Departure(cell, is_urgent=True)
    # Waypoints may be the designer's route for a breakthrough, but a withdrawal overrules them.
    follows_waypoints = has_waypoints and way.terms.first_turn == 1
    if to_hold or follows_waypoints or arrives < way.terms.first_turn:
        return None
    return Departure(cell, is_urgent=False)


def departure(knowledge: TacticalKnowledge, unit: TacticalUnit, has_waypoints: bool) -> Departure | None:
    """Where a unit should now be making for to leave the map, or None if it should not.

    It sets off once nothing is left to hold or to visit, so as to arrive when it may leave; or else when time runs
    short. The first unit in an objective that must still be held stays there.
    """
    for way in knowledge.ways_out(unit):
        if found := _departure_by(knowledge, unit, way, has_waypoints):
            return found
    return None
