"""Ships and landing craft: close the shore, bombard, choose a beach and land."""

from collections import Counter

import numpy as np

from engine.play.orders import Order
from engine.rules.operational import assets, movement
from engine.rules.operational.computer.outlook import UNREACHABLE, Outlook
from engine.rules.operational.orders import Act, Leg, March, Shell
from engine.rules.operational.regiments import Regiment
from engine.rules.operational.routes import Reach

_LONGEST_LANE = 200 * movement.SEA_STEP


def bombardment(outlook: Outlook, guns: list[Regiment]) -> Order | None:
    """A strongpoint on a beach comes first, and then the weakest."""
    battle = outlook.battle
    forts = [cell for cell, fort in battle.forts.items() if fort.side != outlook.side]
    for one in (one for one in guns if forts and one.action and one.kind.guns and one.kind.guns.bombard):
        if near := [cell for cell in forts if not assets.shelling_refusal(battle, one, cell, False)]:
            cell = min(
                near,
                key=lambda cell: (
                    not battle.terrain.beach[cell],
                    battle.forts[cell].steps,
                    battle.terrain.distance(cell, one.cell),
                ),
            )
            return Shell(unit=one.id, at=battle.grid.hex(cell), reason="The strongpoint is in the way.")
    return None


def _station(outlook: Outlook, ship: Regiment, counts: Counter[int]) -> int:
    """Within range of the enemy who is nearest to its goal, and out of the lanes."""
    battle, cells = outlook.battle, movement.reach(outlook.battle, [ship]).cells
    goal, reach = outlook.task(ship).goal, ship.kind.guns.range if ship.kind.guns else 1
    aims = sorted(outlook.enemies, key=lambda cell: battle.terrain.distance(cell, goal))[:6] or [goal]
    gaps = battle.terrain.gaps(cells, np.array(aims))
    worth = (gaps <= reach).sum(axis=1) - gaps.min(axis=1) / 4 - 0.6 * battle.lanes[outlook.side][cells]
    worth[[counts[cell] >= battle.settings.movement.stacking - 1 for cell in cells.tolist()]] -= 99
    worth[0] += 0.3
    return int(cells[worth.argmax()])


def _beach(outlook: Outlook, craft: Regiment, counts: Counter[int]) -> int:
    """The best beach with room or, if that is out of reach or must wait, the nearest water to it."""
    battle, terrain, stacking = outlook.battle, outlook.battle.terrain, outlook.battle.settings.movement.stacking
    reach, goal = movement.reach(battle, [craft]), outlook.task(craft).goal
    lane = Reach(movement.sailing(battle, craft), np.zeros(battle.grid.size, np.int8), {craft.cell: 0}, _LONGEST_LANE)
    beaches = [cell for cell in lane.costs if terrain.beach[cell]]

    def is_open(cell: int) -> bool:
        safe = (
            craft.kind.role == "combat"
            or outlook.near[cell] > 1
            or (battle.owners[cell] == outlook.side and counts[cell] > 0)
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


def _voyage(outlook: Outlook, vessels: list[Regiment], reason: str) -> March:
    battle, legs = outlook.battle, []
    counts = Counter(one.cell for one in battle.forces[outlook.side])
    for one in sorted(vessels, key=lambda one: one.kind.role != "combat"):
        counts[one.cell] -= 1
        cell = (_station if one.kind.role == "ship" else _beach)(outlook, one, counts)
        counts[cell] += 1
        legs.append(Leg(unit=one.id, to=battle.grid.hex(cell)))
    return March(legs=tuple(legs), reason=reason)


def naval_order(outlook: Outlook) -> Order | None:
    afloat = [one for one in outlook.units if one.afloat]
    ships, craft = (
        [one for one in afloat if one.kind.role == "ship"],
        [one for one in afloat if one.kind.role != "ship"],
    )
    if sailing := [one for one in ships if not one.skipped and outlook.is_free(one)]:
        return _voyage(outlook, sailing, "The ships are closing the shore.")
    if order := bombardment(
        outlook,
        [
            one
            for one in ships
            if one.kind.guns and (not one.kind.guns.attack or any(not other.skipped for other in craft))
        ],
    ):
        return order
    for one in (one for one in craft if outlook.battle.terrain.beach[one.cell]):
        return Act(unit=one.id, deed="land", reason="It has reached the beach.")
    sailing = [one for one in craft if not one.skipped and outlook.is_free(one)]
    return _voyage(outlook, sailing, "The landing craft are making for the beaches.") if sailing else None
