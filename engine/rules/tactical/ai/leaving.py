"""When and where a unit leaves the map, for its side's goals or for points."""

from math import ceil

from engine.play.orders import IllegalOrder
from engine.play.victory.exits import Way
from engine.rules.tactical.ai.appraisal import Appraisal
from engine.rules.tactical.mechanics.knowledge import TacticalKnowledge
from engine.rules.tactical.schema.orders import Leave
from engine.rules.tactical.state.units import TacticalUnit

_SPARE_TURNS = 2
"""A unit cannot leave in the turn in which it gets to its exit, and may be held up on the way."""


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


def _exit_by(knowledge: TacticalKnowledge, unit: TacticalUnit, way: Way, has_waypoints: bool) -> int | None:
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
        return cell
    # Waypoints may be the designer's route for a breakthrough, but a withdrawal overrules them.
    follows_waypoints = has_waypoints and way.terms.first_turn == 1
    return None if to_hold or follows_waypoints or arrives < way.terms.first_turn else cell


def exit_for(knowledge: TacticalKnowledge, unit: TacticalUnit) -> int | None:
    """The cell that a unit should now be making for to leave the map, or None if it should not.

    For a goal, it sets off once nothing is left to hold or to visit, so as to arrive when it may leave; or else when
    time runs short. The first unit in an objective that must still be held stays there. An attack whose waypoints end
    at an exit leaves by that once its side holds every objective.
    """
    ways = knowledge.ways_out(unit)
    if not ways and not knowledge.exits:
        return None
    orders = knowledge.designers_orders(unit.formation)
    attacks = orders.stance == "attack"
    for way in ways:
        if (cell := _exit_by(knowledge, unit, way, attacks and bool(orders.ahead))) is not None:
            return cell
    if attacks and orders.last and orders.last[0] in knowledge.exits and all(knowledge.objectives.values()):
        return orders.last[0]
    return None


def leave(appraisal: Appraisal) -> Leave | None:
    """Leave for a goal as soon as that is allowed, or for points. The last unit stays while the enemy is in sight."""
    knowledge = appraisal.knowledge
    unit = appraisal.unit
    if exit_for(knowledge, unit) is None:
        # Enough have left since the turn was planned.
        return None
    if not knowledge.goal_exit_refusal(unit):
        reason = "A goal takes it off the map."
    elif len(knowledge.friends) == 1 and knowledge.turn < knowledge.last_turn and knowledge.enemies:
        return None
    else:
        reason = "It scores for leaving by the exit."
    try:
        appraisal.planner.leave(unit, by_exit=True)
    except IllegalOrder:
        return None
    return Leave(unit=unit.id, by_exit=True, reason=reason)
