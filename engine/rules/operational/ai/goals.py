"""What a scenario's goals ask of the computer: which objectives matter, and which units should leave the map."""

import math
from typing import NamedTuple

import numpy as np

from engine.play.orders import Order
from engine.play.victory.exits import Way
from engine.rules.operational.mechanics.knowledge import OperationalKnowledge
from engine.rules.operational.schema.orders import Leave, Leg, March
from engine.rules.operational.state.travel_costs import UNREACHABLE
from engine.rules.operational.state.units import Regiment

_EXITS_TRIED = 3
"""How many of the nearest hexes of a way out it looks for a path to. Each costs a search of the map."""
_TURNS_TO_SPARE = 1
_PACE = 0.7
"""The share of its OPs that a unit is expected to spend on getting nearer. The rest go on penalties."""
_MARGIN = 1.25
"""How much more than it needs it sends towards an exit, since some will be lost on the way."""


class Departure(NamedTuple):
    """Where a unit is to leave the map."""

    cell: int
    """The nearest hex of its way out."""
    way: Way
    turns: int
    """About how many turns it needs to get there, counting this one."""


def named_objectives(knowledge: OperationalKnowledge, own: bool) -> set[str]:
    """The objectives that its own goals, or else those of the enemy that it knows, have yet to be settled by."""
    return {
        id
        for goal in knowledge.goals
        if goal.aim.hold and knowledge.is_own(goal) == own and not knowledge.is_settled(goal)
        for id in goal.aim.hold.objectives
    }


def _departure(knowledge: OperationalKnowledge, regiment: Regiment, way: Way) -> Departure | None:
    """The nearest hex by which a unit ashore could leave, or None if it can get to none."""
    if regiment.cell in way.cells:
        return Departure(regiment.cell, way, 1)
    terrain = knowledge.terrain
    kind = regiment.kind
    cells = np.array([cell for cell in sorted(way.cells) if terrain.can_stand(kind.movement, cell)], np.int64)
    ops_a_turn = _PACE * (kind.basic + min(kind.capacity, kind.resupply))
    if not len(cells) or not ops_a_turn:
        return None
    gaps = terrain.gaps(np.array([regiment.cell]), cells)[0]
    for cell in cells[gaps.argsort(kind="stable")[:_EXITS_TRIED]].tolist():
        ops = knowledge.travel_costs(kind.movement, cell).from_cell(regiment.cell)
        if ops < UNREACHABLE:
            return Departure(cell, way, math.ceil(ops / ops_a_turn))
    return None


def _is_time_to_go(knowledge: OperationalKnowledge, regiment: Regiment, departure: Departure) -> bool:
    """Whether a unit should set out: as soon as it could leave if it has nothing else to do, or else just in time."""
    terms = departure.way.terms
    arrival = knowledge.turn + departure.turns - 1
    deadline = min(terms.by_turn or knowledge.last_turn, knowledge.last_turn)
    if arrival + _TURNS_TO_SPARE >= deadline:
        return True
    standing = knowledge.standing_order(regiment)
    has_waypoints = standing is not None and standing.waypoints_reached < len(standing.orders.waypoints)
    if (has_waypoints and regiment.cell != departure.cell) or named_objectives(knowledge, own=True):
        return False
    return arrival >= terms.first_turn


def departures(knowledge: OperationalKnowledge, units: list[Regiment]) -> dict[Regiment, Departure]:
    """Which of some units should now make for an exit. The nearest go, but one on an objective goes last."""
    needed = named_objectives(knowledge, own=True)
    posts = {objective.cell for objective in knowledge.objectives() if objective.id in needed}
    going: dict[Regiment, Departure] = {}
    for goal in knowledge.goals:
        way = knowledge.way_out(goal)
        if way is None or not knowledge.is_own(goal) or knowledge.is_settled(goal):
            continue
        wanted = knowledge.value_to_exit(way) * _MARGIN
        if wanted <= 0:
            continue
        able = {}
        for regiment in units:
            if regiment.id in way.units and (departure := _departure(knowledge, regiment, way)):
                able[regiment] = departure
        nearest_first = sorted(
            able, key=lambda unit: (unit.cell in posts, able[unit].turns, unit.cell not in way.cells)
        )
        for regiment in nearest_first:
            if wanted <= 0:
                break
            wanted -= regiment.value
            if _is_time_to_go(knowledge, regiment, able[regiment]):
                going.setdefault(regiment, able[regiment])
    return going


def exit_order(knowledge: OperationalKnowledge, going: dict[Regiment, Departure]) -> Order | None:
    """Take off a unit that is at its exit, or else move one there that could leave this turn."""
    for regiment in going:
        if knowledge.may_leave(regiment):
            return Leave(unit=regiment.id, reason="Its goals take it off the map.")
    stacking = knowledge.settings.movement.stacking
    for regiment, departure in going.items():
        if regiment.skipped or not departure.way.is_open(knowledge.turn):
            continue
        for cell in knowledge.reach(regiment).costs:
            if cell in departure.way.cells and len(knowledge.friends_at(cell)) < stacking:
                leg = Leg(unit=regiment.id, to=knowledge.grid.hex(cell))
                return March(legs=(leg,), reason="It can leave the map from there.")
    return None
