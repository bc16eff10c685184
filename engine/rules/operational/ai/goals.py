"""Which units the computer takes off the map for its goals, and how."""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from engine.play.kernel.exit_planner import EXITS_TRIED, Departure, ExitPlanner
from engine.play.kernel.leaving import Leave
from engine.play.orders import Order
from engine.play.victory.exits import Way
from engine.rules.operational.mechanics.knowledge import OperationalKnowledge
from engine.rules.operational.schema.orders import Leg, March
from engine.rules.operational.state.travel_costs import UNREACHABLE
from engine.rules.operational.state.units import Regiment

_PACE = 0.7
"""The share of its OPs that a unit is expected to spend on getting nearer. The rest go on penalties."""


class OperationalExitPlanner(ExitPlanner[OperationalKnowledge, Regiment]):
    """Chooses among units that are ashore."""

    turns_to_spare = 1

    def departure(self, unit: Regiment, way: Way) -> Departure | None:
        if unit.cell in way.cells:
            return Departure(unit.cell, way, turns=0, is_there=True)
        terrain = self.knowledge.terrain
        kind = unit.kind
        cells = np.array([cell for cell in sorted(way.cells) if terrain.can_stand(kind.movement, cell)], np.int64)
        ops_a_turn = _PACE * (kind.basic + min(kind.capacity, kind.resupply))
        if not len(cells) or not ops_a_turn:
            return None
        gaps = terrain.gaps(np.array([unit.cell]), cells)[0]
        for cell in cells[gaps.argsort(kind="stable")[:EXITS_TRIED]].tolist():
            ops = self.knowledge.travel_costs(kind.movement, cell).from_cell(unit.cell)
            if ops < UNREACHABLE:
                # It can leave in the turn in which it gets there.
                return Departure(cell, way, turns=math.ceil(ops / ops_a_turn) - 1, is_there=False)
        return None

    def value(self, unit: Regiment) -> float:
        return unit.value

    def starting_value(self, way: Way) -> float:
        return self.knowledge.starting_value(way.units)

    def has_waypoints(self, unit: Regiment) -> bool:
        return bool(self.knowledge.designers_orders(unit.formation).ahead)


def is_held_back(knowledge: OperationalKnowledge, regiment: Regiment) -> bool:
    """Whether a unit is fixed, must wait for a later turn, or has been ordered to stay."""
    orders = knowledge.designers_orders(regiment.formation)
    return orders.is_held or orders.stance == "stay"


def departures(knowledge: OperationalKnowledge, units: Iterable[Regiment]) -> dict[Regiment, Departure]:
    """Those of some units that should now make for an exit."""
    if not knowledge.own_ways:
        return {}
    free = [regiment for regiment in units if not regiment.afloat and not is_held_back(knowledge, regiment)]
    return OperationalExitPlanner(knowledge).departures(free)


def exit_order(knowledge: OperationalKnowledge, going: Mapping[Regiment, Departure]) -> Order | None:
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
