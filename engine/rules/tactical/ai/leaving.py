"""When and where a unit leaves the map, for its side's goals or for points."""

from math import ceil

from engine.play.orders import IllegalOrder
from engine.play.victory.exits import Way
from engine.rules.tactical.ai.appraisal import Appraisal
from engine.rules.tactical.mechanics.knowledge import TacticalKnowledge
from engine.rules.tactical.schema.orders import Leave
from engine.rules.tactical.state.units import TacticalUnit

_MARGIN = 1.3
"""How much more sets off than a goal needs."""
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
    mover = unit.carrier if unit.carrier and unit.carriers else unit.mover
    cost = int(field.terrain.costs_to(mover.mobility, cell).item(unit.cell))
    # However dear the ground, a unit can take one step a turn.
    return min(ceil(cost / mover.speed), field.distance(unit.cell, cell))


def _is_guarding(knowledge: TacticalKnowledge, unit: TacticalUnit, to_hold: list[int]) -> bool:
    return unit.cell in to_hold and knowledge.stack(unit.cell)[0] is unit


def _chosen_to_leave(knowledge: TacticalKnowledge, way: Way) -> list[tuple[TacticalUnit, int, int]]:
    """The units that could leave soonest, each with its exit and the turn in which it would get there.

    While there are objectives to fight for, they are only enough to meet the goal after some losses.
    """
    to_hold = knowledge.named_cells(only_own=True)
    able = []
    for unit in knowledge.friends:
        if unit.id in way.units and not _is_guarding(knowledge, unit, to_hold):
            cell = _nearest_exit(knowledge, unit, way)
            if cell is not None:
                able.append((unit, cell, knowledge.turn + _turns_to(knowledge, unit, cell)))
    if not to_hold:
        return able
    wanted = knowledge.still_to_leave(way) * _MARGIN
    chosen = []
    for leaver in sorted(able, key=lambda leaver: leaver[-1]):
        if wanted > 0:
            chosen.append(leaver)
            wanted -= leaver[0].value
    return chosen


def _should_set_off(knowledge: TacticalKnowledge, unit: TacticalUnit, way: Way, arrives: int) -> bool:
    if arrives + _SPARE_TURNS >= _deadline(knowledge, way):
        return True
    orders = knowledge.designers_orders(unit.formation)
    # Waypoints may be the designer's route for a breakthrough, but a withdrawal overrules them.
    follows_waypoints = orders.stance == "attack" and bool(orders.ahead) and way.terms.first_turn == 1
    return not (knowledge.named_cells(only_own=True) or follows_waypoints or arrives < way.terms.first_turn)


def _deadline(knowledge: TacticalKnowledge, way: Way) -> int:
    return min(way.terms.by_turn or knowledge.last_turn, knowledge.last_turn)


def _is_wanted(knowledge: TacticalKnowledge, way: Way) -> bool:
    return knowledge.turn <= _deadline(knowledge, way) and knowledge.still_to_leave(way) > 0


def _scoring_exit(knowledge: TacticalKnowledge, unit: TacticalUnit) -> int | None:
    """The exit at the end of an attack's waypoints, once its side holds every objective."""
    if not knowledge.exits or not all(knowledge.objectives.values()):
        return None
    orders = knowledge.designers_orders(unit.formation)
    return orders.last[0] if orders.stance == "attack" and orders.last and orders.last[0] in knowledge.exits else None


def exits_now(knowledge: TacticalKnowledge) -> dict[str, int]:
    """The cell that each of some units should now be making for to leave the map, by its id.

    For a goal, it sets off once nothing is left to hold or to visit, so as to arrive when it may leave; or else when
    time runs short. The first unit in an objective that must still be held stays there.
    """
    exits = {unit.id: cell for unit in knowledge.friends if (cell := _scoring_exit(knowledge, unit)) is not None}
    for way in knowledge.own_ways:
        if _is_wanted(knowledge, way):
            for unit, cell, arrives in _chosen_to_leave(knowledge, way):
                if _should_set_off(knowledge, unit, way, arrives):
                    exits[unit.id] = cell
    return exits


def leave(appraisal: Appraisal) -> Leave | None:
    """Leave for a goal as soon as that is allowed, or for points. The last unit stays while the enemy is in sight."""
    knowledge = appraisal.knowledge
    unit = appraisal.unit
    is_for_goal = any(_is_wanted(knowledge, way) for way in knowledge.ways_out(unit))
    if not is_for_goal and _scoring_exit(knowledge, unit) is None:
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
