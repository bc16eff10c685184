"""Ships and landing craft: close the shore, bombard, choose a beach and land."""

from collections import Counter

import numpy as np

from engine.play.orders import Order
from engine.rules.operational.ai.assessment import UNREACHABLE, Assessment
from engine.rules.operational.mechanics import assets, movement
from engine.rules.operational.schema.orders import Act, Leg, March, Shell
from engine.rules.operational.state.routes import Reach
from engine.rules.operational.state.units import Regiment

_LONGEST_LANE = 200 * movement.SEA_STEP


def bombardment(outlook: Assessment, guns: list[Regiment]) -> Order | None:
    """A strongpoint on a beach comes first, and then the weakest."""
    state = outlook.state
    forts = [cell for cell, fort in state.forts.items() if fort.side != outlook.side]
    for regiment in (
        regiment for regiment in guns if forts and regiment.action and regiment.kind.guns and regiment.kind.guns.bombard
    ):
        if near := [cell for cell in forts if not assets.shelling_refusal(state, regiment, cell, False)]:
            cell = min(
                near,
                key=lambda cell: (
                    not state.terrain.beach[cell],
                    state.forts[cell].steps,
                    state.terrain.distance(cell, regiment.cell),
                ),
            )
            return Shell(unit=regiment.id, at=state.grid.hex(cell), reason="The strongpoint is in the way.")
    return None


def _station(outlook: Assessment, ship: Regiment, counts: Counter[int]) -> int:
    """Within range of the enemy who is nearest to its goal, and out of the lanes."""
    state = outlook.state
    cells = movement.reach(outlook.state, [ship]).cells
    goal = outlook.task(ship).goal
    reach = ship.kind.guns.range if ship.kind.guns else 1
    aims = sorted(outlook.enemies, key=lambda cell: state.terrain.distance(cell, goal))[:6] or [goal]
    gaps = state.terrain.gaps(cells, np.array(aims))
    worth = (gaps <= reach).sum(axis=1) - gaps.min(axis=1) / 4 - 0.6 * state.lanes[outlook.side][cells]
    worth[[counts[cell] >= state.settings.movement.stacking - 1 for cell in cells.tolist()]] -= 99
    worth[0] += 0.3
    return int(cells[worth.argmax()])


def _beach(outlook: Assessment, craft: Regiment, counts: Counter[int]) -> int:
    """The best beach with room or, if that is out of reach or must wait, the nearest water to it."""
    state = outlook.state
    terrain = outlook.state.terrain
    stacking = outlook.state.settings.movement.stacking
    reach = movement.reach(state, [craft])
    goal = outlook.task(craft).goal
    lane = Reach(movement.sailing(state, craft), np.zeros(state.grid.size, np.int8), {craft.cell: 0}, _LONGEST_LANE)
    beaches = [cell for cell in lane.costs if terrain.beach[cell]]

    def is_open(cell: int) -> bool:
        safe = (
            craft.kind.role == "combat"
            or outlook.near[cell] > 1
            or (state.owners[cell] == outlook.side and counts[cell] > 0)
        )
        return cell not in outlook.enemies and counts[cell] < stacking and safe

    def fault(cell: int) -> float:
        inland = min(terrain.marches("leg", goal).item(cell), UNREACHABLE) / 2
        return (
            inland
            + outlook.threat.item(cell) / 20
            + terrain.distance(cell, craft.cell) / 3
            + counts[cell] / 2
            + 4 * (not is_open(cell))
        )

    best = min(beaches, key=fault, default=craft.cell)
    if best in reach.costs and is_open(best):
        return best
    afloat = (cell for cell in reach.costs if terrain.water[cell] and counts[cell] < stacking)
    return min(afloat, key=lambda cell: terrain.distance(cell, best), default=craft.cell)


def _voyage(outlook: Assessment, vessels: list[Regiment], reason: str) -> March:
    state = outlook.state
    legs = []
    counts = Counter(regiment.cell for regiment in state.forces[outlook.side])
    for regiment in sorted(vessels, key=lambda regiment: regiment.kind.role != "combat"):
        counts[regiment.cell] -= 1
        cell = (_station if regiment.kind.role == "ship" else _beach)(outlook, regiment, counts)
        counts[cell] += 1
        legs.append(Leg(unit=regiment.id, to=state.grid.hex(cell)))
    return March(legs=tuple(legs), reason=reason)


def naval_order(outlook: Assessment) -> Order | None:
    afloat = [regiment for regiment in outlook.units if regiment.afloat]
    ships = [regiment for regiment in afloat if regiment.kind.role == "ship"]
    craft = [regiment for regiment in afloat if regiment.kind.role != "ship"]
    if sailing := [regiment for regiment in ships if not regiment.skipped and outlook.is_free(regiment)]:
        return _voyage(outlook, sailing, "The ships are closing the shore.")
    if order := bombardment(
        outlook,
        [
            regiment
            for regiment in ships
            if regiment.kind.guns and (not regiment.kind.guns.attack or any(not other.skipped for other in craft))
        ],
    ):
        return order
    for regiment in (regiment for regiment in craft if outlook.state.terrain.beach[regiment.cell]):
        return Act(unit=regiment.id, deed="land", reason="It has reached the beach.")
    sailing = [regiment for regiment in craft if not regiment.skipped and outlook.is_free(regiment)]
    return _voyage(outlook, sailing, "The landing craft are making for the beaches.") if sailing else None
