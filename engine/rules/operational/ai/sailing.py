"""Ships and landing craft: close the shore, bombard, choose a beach and land."""

from collections import Counter

import numpy as np

from engine.play.orders import Order
from engine.rules.operational.ai.assessment import Assessment
from engine.rules.operational.ai.chores import bombardment
from engine.rules.operational.schema.orders import Act, Leg, March
from engine.rules.operational.state.units import Regiment

_TARGETS_COVERED = 6
"""How many of the enemy's hexes a ship tries to have in range."""
# What a ship's station is worth, beside one for each target in range.
_IN_A_LANE = -0.6
_CROWDED = -99
_NOT_MOVING = 0.3
_CLOSED_BEACH = 4
"""What counts against a beach that cannot be landed on yet."""


def _station(assessment: Assessment, ship: Regiment, stack_sizes: Counter[int]) -> int:
    """Where a ship goes: within range of the enemies who are nearest to its goal, and out of the lanes."""
    knowledge = assessment.knowledge
    terrain = knowledge.terrain
    cells = knowledge.reach(ship).cells
    # Unless the designer sends it somewhere, it supports the shore off which it lies.
    goal = assessment.missions.of(ship).place if assessment.missions.has_own_orders(ship) else ship.cell
    gun_range = ship.kind.guns.range if ship.kind.guns else 1
    enemies = sorted(assessment.enemies, key=lambda cell: terrain.distance(cell, goal))
    distances = terrain.gaps(cells, np.array(enemies[:_TARGETS_COVERED] or [goal]))
    # Four hexes nearer is as good as one more target.
    worth = (distances <= gun_range).sum(axis=1) - distances.min(axis=1) / 4
    worth[knowledge.sea_lanes[knowledge.side][cells]] += _IN_A_LANE
    # A place in each hex is left for landing craft.
    most_ships = knowledge.settings.movement.stacking - 1
    worth[[stack_sizes[cell] >= most_ships for cell in cells.tolist()]] += _CROWDED
    worth[cells == ship.cell] += _NOT_MOVING
    return int(cells[worth.argmax()])


def _beach(assessment: Assessment, craft: Regiment, stack_sizes: Counter[int]) -> int:
    """Where landing craft go: the best beach or, if that is out of reach or must wait, the nearest water to it."""
    knowledge = assessment.knowledge
    terrain = knowledge.terrain
    stacking = knowledge.settings.movement.stacking
    goal = assessment.missions.of(craft).place

    def is_open(cell: int) -> bool:
        if cell in assessment.enemies or stack_sizes[cell] >= stacking:
            return False
        # Only a combat unit lands alone next to the enemy.
        is_secured = knowledge.owners[cell] == knowledge.side and stack_sizes[cell] > 0
        return bool(craft.kind.role == "combat" or assessment.depth[cell] > 1 or is_secured)

    def drawbacks(cell: int) -> float:
        march_inland = terrain.travel_costs("leg", goal).from_cell(cell)
        threat: float = assessment.threat.item(cell)
        voyage = terrain.distance(cell, craft.cell)
        # The divisors weigh OPs, strength, hexes and units against each other.
        total = march_inland / 2 + threat / 20 + voyage / 3 + stack_sizes[cell] / 2
        return total if is_open(cell) else total + _CLOSED_BEACH

    beaches = [cell for cell in knowledge.reach_by_sea(craft).costs if terrain.beach[cell]]
    best = min(beaches, key=drawbacks, default=craft.cell)
    in_reach = knowledge.reach(craft).costs
    if best in in_reach and is_open(best):
        return best
    waters = [cell for cell in in_reach if terrain.water[cell] and stack_sizes[cell] < stacking]
    return min(waters, key=lambda cell: terrain.distance(cell, best), default=craft.cell)


def _voyage(assessment: Assessment, vessels: list[Regiment], reason: str) -> March | None:
    """The moves of those of some vessels that have yet to sail, combat units first. None if all have."""
    knowledge = assessment.knowledge
    to_sail = [vessel for vessel in vessels if not vessel.skipped and assessment.missions.may_move(vessel)]
    if not to_sail:
        return None
    stack_sizes = Counter(regiment.cell for regiment in knowledge.friends())
    legs = []
    for vessel in sorted(to_sail, key=lambda vessel: vessel.kind.role != "combat"):
        stack_sizes[vessel.cell] -= 1
        choose_cell = _station if vessel.is_ship else _beach
        cell = choose_cell(assessment, vessel, stack_sizes)
        stack_sizes[cell] += 1
        legs.append(Leg(unit=vessel.id, to=knowledge.grid.hex(cell)))
    return March(legs=tuple(legs), reason=reason)


def naval_order(assessment: Assessment) -> Order | None:
    """The next order for a unit that is afloat, or None once they all have had theirs."""
    knowledge = assessment.knowledge
    ships = [regiment for regiment in assessment.afloat if regiment.is_ship]
    landing_craft = [regiment for regiment in assessment.afloat if not regiment.is_ship]
    if voyage := _voyage(assessment, ships, "The ships are closing the shore."):
        return voyage
    landing_to_come = any(not craft.skipped for craft in landing_craft)
    for ship in ships:
        # Once the craft have sailed, guns that can support an attack are kept for one.
        can_support = ship.kind.guns is not None and ship.kind.guns.attack > 0
        if can_support and not landing_to_come:
            continue
        if order := bombardment(knowledge, ship):
            return order
    for craft in landing_craft:
        if knowledge.terrain.beach[craft.cell]:
            return Act(unit=craft.id, deed="land", reason="It has reached the beach.")
    return _voyage(assessment, landing_craft, "The landing craft are making for the beaches.")
