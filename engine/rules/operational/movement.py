"""Moving a unit, or several of a stack as one."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from engine.grid.hexes import Ints
from engine.grid.paths import Steps
from engine.play.events import Event
from engine.rules.operational import exposure, supply, tolls
from engine.rules.operational.battle import Battle
from engine.rules.operational.regiments import Regiment
from engine.rules.operational.routes import BARRED, Reach

SEA_STEP = 2
_FARTHEST = 240
"""How far beyond this turn's reach a way is looked for."""


class Plan(NamedTuple):
    route: list[int]
    """From the start to where the units would stop."""
    cost: int
    beyond: list[int]
    fault: Literal["", "overstacked", "distant", "impossible"]


def sailing(battle: Battle, regiment: Regiment) -> Steps:
    """A ship may go anywhere at sea. Landing craft keep to their lanes, and go no further than a beach."""
    terrain, ship = battle.terrain, regiment.kind.role == "ship"
    waters = terrain.sea if ship else battle.lanes[regiment.side]

    def steps(cell: int) -> list[tuple[int, int]]:
        onward = (one for one in terrain.beside(cell) if waters[one] and (terrain.water[one] or terrain.water[cell]))
        return [(one, SEA_STEP) for one in onward if waters[cell]]

    return steps


def _going(battle: Battle, party: Sequence[Regiment], as_known: bool) -> tuple[Steps, Ints]:
    first = party[0]
    penalties = tolls.tolls(battle, first.side, as_known)
    if first.afloat:
        return sailing(battle, first), np.where(penalties >= BARRED, penalties, 0)
    if len(party) == 1 and first.mode == "land":
        return battle.steps(first.kind.movement), penalties
    if any(one.mode != "land" for one in party):
        penalties = np.where(battle.owners == 1 - first.side, BARRED, penalties)
    return battle.steps(*sorted({one.going for one in party})), penalties


def reach(battle: Battle, party: Sequence[Regiment]) -> Reach:
    """As far as the side can tell. It includes hexes that are too full to stop in."""
    steps, penalties = _going(battle, party, True)
    budget = party[0].ops if len(party) == 1 else min(one.ops for one in party)
    if party[0].afloat:
        return Reach(steps, penalties, {party[0].cell: 0}, budget)
    return battle.terrain.atlas.reach(steps, penalties, party[0].cell, budget)


def has_room(battle: Battle, party: Sequence[Regiment], cell: int) -> bool:
    """A hidden enemy takes up none."""
    stack = battle.stacks.get(cell, ())
    friends = len(stack) if stack and stack[0].side == party[0].side else 0
    return cell == party[0].cell or friends + len(party) <= battle.settings.movement.stacking


def plan(battle: Battle, party: Sequence[Regiment], goal: int) -> Plan:
    near, start = reach(battle, party), party[0].cell
    if goal in near.costs:
        return Plan(near.route(goal), near.costs[goal], [], "" if has_room(battle, party, goal) else "overstacked")
    steps, penalties = _going(battle, party, True)
    if penalties[goal] >= BARRED or not steps(goal):
        return Plan([start], 0, [], "impossible")
    budget = min(one.ops for one in party)
    far = Reach(steps, penalties, {start: 0}, budget + _FARTHEST, [goal])
    if goal not in far.costs and max(far.costs.values()) < budget + _FARTHEST / 2:
        return Plan([start], 0, [], "impossible")
    route = far.route(
        goal if goal in far.costs else min(far.costs, key=lambda cell: battle.terrain.distance(cell, goal))
    )
    stop = max(place for place, cell in enumerate(route) if far.costs[cell] <= budget and has_room(battle, party, cell))
    return Plan(route[: stop + 1], far.costs[route[stop]], route[stop:], "distant")


def refusal(battle: Battle, party: Sequence[Regiment], goal: int) -> str | None:
    if len(set(party)) < len(party) or len({(one.cell, one.afloat, one.kind.role == "ship") for one in party}) > 1:
        return "Only units of one stack, all ashore or all afloat, move together."
    if goal == party[0].cell:
        return "It is there already."
    way = plan(battle, party, goal)
    if way.fault == "overstacked":
        return f"That hex would hold more than {battle.settings.movement.stacking} units."
    if way.fault == "impossible":
        return "There is no way into that hex."
    return None if way.route[1:] else "It has too few OPs left to start."


def _walk(battle: Battle, party: Sequence[Regiment], route: list[int]) -> tuple[list[int], int]:
    """As far as the true tolls allow, to a hex with room; and the cost."""
    steps, penalties = _going(battle, party, False)
    costs, budget = [0], min(one.ops for one in party)
    for cell, onward in pairwise(route):
        cost = costs[-1] + penalties.item(onward) + next(cost for one, cost in steps(cell) if one == onward)
        if cost > budget:
            break
        costs.append(cost)
    stop = max(place for place in range(len(costs)) if has_room(battle, party, route[place]))
    return route[: stop + 1], costs[stop]


def claim(battle: Battle, side: int, cells: Sequence[int]) -> None:
    battle.contested.update(cell for cell in cells if battle.owners[cell] != side and battle.terrain.land[cell])
    battle.entered.update(cells)


def move(battle: Battle, party: Sequence[Regiment], goal: int) -> Iterator[Event]:
    """If the move would be refused, nothing happens."""
    side, (planned, _, _, fault) = party[0].side, plan(battle, party, goal)
    if fault == "overstacked" or not planned[1:]:
        return
    seen = exposure.exposed(battle, side) if battle.armies[1 - side].hidden else None
    route, cost = _walk(battle, party, planned)
    learned = route != planned
    for regiment in party:
        regiment.moved = True
        if not route[1:]:
            continue
        if regiment.afloat or regiment.mode != "land":
            regiment.lift -= cost
        else:
            regiment.spent += cost
        regiment.entrenched = False
        battle.put(regiment, route[-1])
        learned |= exposure.prove(battle, regiment, route)
        if regiment.fights:
            battle.standing.pass_by(regiment.formation, route, battle.terrain)
        if not regiment.afloat and not battle.supply[regiment.country].keys().isdisjoint(route[1:]):
            supply.resupply(battle, regiment)
    claim(battle, side, [] if party[0].afloat else route[1:])
    tolls.after_move(
        battle, side, any(one.kind.flak is not None or one.kind.anti_partisan is not None for one in party)
    )
    learned |= seen is not None and seen != exposure.exposed(battle, side)
    facts = (
        {"ops": cost / 2} | ({"irrevocable": True} if learned else {}) | ({"halted": True} if route != planned else {})
    )
    for regiment in party:
        yield exposure.moving(battle, "move", regiment, route, facts)
