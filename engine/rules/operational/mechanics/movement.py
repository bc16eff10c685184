"""Moving a unit, or several of a stack as one."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from engine.grid.hexes import Ints
from engine.grid.paths import Steps
from engine.play.events import Event
from engine.rules.operational.mechanics import entry_penalties, exposure, supply
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.routes import BARRED, Reach
from engine.rules.operational.state.units import Regiment

SEA_STEP = 2
_FARTHEST = 240
"""How far beyond this turn's reach a way is looked for."""


class Plan(NamedTuple):
    route: list[int]
    """From the start to where the units would stop."""
    cost: int
    beyond: list[int]
    fault: Literal["", "overstacked", "distant", "impossible"]


def sailing(state: OperationalState, regiment: Regiment) -> Steps:
    """A ship may go anywhere at sea. Landing craft keep to their lanes, and go no further than a beach."""
    terrain = state.terrain
    ship = regiment.kind.role == "ship"
    waters = terrain.sea if ship else state.lanes[regiment.side]

    def steps(cell: int) -> list[tuple[int, int]]:
        onward = (one for one in terrain.beside(cell) if waters[one] and (terrain.water[one] or terrain.water[cell]))
        return [(one, SEA_STEP) for one in onward if waters[cell]]

    return steps


def _going(state: OperationalState, party: Sequence[Regiment], as_known: bool) -> tuple[Steps, Ints]:
    first = party[0]
    penalties = entry_penalties.tolls(state, first.side, as_known)
    if first.afloat:
        return sailing(state, first), np.where(penalties >= BARRED, penalties, 0)
    if len(party) == 1 and first.mode == "land":
        return state.steps(first.kind.movement), penalties
    if any(regiment.mode != "land" for regiment in party):
        penalties = np.where(state.owners == 1 - first.side, BARRED, penalties)
    return state.steps(*sorted({regiment.going for regiment in party})), penalties


def reach(state: OperationalState, party: Sequence[Regiment]) -> Reach:
    """As far as the side can tell. It includes hexes that are too full to stop in."""
    steps, penalties = _going(state, party, True)
    budget = party[0].ops if len(party) == 1 else min(regiment.ops for regiment in party)
    if party[0].afloat:
        return Reach(steps, penalties, {party[0].cell: 0}, budget)
    return state.terrain.atlas.reach(steps, penalties, party[0].cell, budget)


def has_room(state: OperationalState, party: Sequence[Regiment], cell: int) -> bool:
    """A hidden enemy takes up none."""
    stack = state.stacks.get(cell, ())
    friends = len(stack) if stack and stack[0].side == party[0].side else 0
    return cell == party[0].cell or friends + len(party) <= state.settings.movement.stacking


def plan(state: OperationalState, party: Sequence[Regiment], goal: int) -> Plan:
    near = reach(state, party)
    start = party[0].cell
    if goal in near.costs:
        return Plan(near.route(goal), near.costs[goal], [], "" if has_room(state, party, goal) else "overstacked")
    steps, penalties = _going(state, party, True)
    if penalties[goal] >= BARRED or not steps(goal):
        return Plan([start], 0, [], "impossible")
    budget = min(regiment.ops for regiment in party)
    far = Reach(steps, penalties, {start: 0}, budget + _FARTHEST, [goal])
    if goal not in far.costs and max(far.costs.values()) < budget + _FARTHEST / 2:
        return Plan([start], 0, [], "impossible")
    route = far.route(
        goal if goal in far.costs else min(far.costs, key=lambda cell: state.terrain.distance(cell, goal))
    )
    stop = max(place for place, cell in enumerate(route) if far.costs[cell] <= budget and has_room(state, party, cell))
    return Plan(route[: stop + 1], far.costs[route[stop]], route[stop:], "distant")


def refusal(state: OperationalState, party: Sequence[Regiment], goal: int) -> str | None:
    if (
        len(set(party)) < len(party)
        or len({(regiment.cell, regiment.afloat, regiment.kind.role == "ship") for regiment in party}) > 1
    ):
        return "Only units of one stack, all ashore or all afloat, move together."
    if goal == party[0].cell:
        return "It is there already."
    way = plan(state, party, goal)
    if way.fault == "overstacked":
        return f"That hex would hold more than {state.settings.movement.stacking} units."
    if way.fault == "impossible":
        return "There is no way into that hex."
    return None if way.route[1:] else "It has too few OPs left to start."


def _walk(state: OperationalState, party: Sequence[Regiment], route: list[int]) -> tuple[list[int], int]:
    """As far as the true tolls allow, to a hex with room; and the cost."""
    steps, penalties = _going(state, party, False)
    costs = [0]
    budget = min(regiment.ops for regiment in party)
    for cell, onward in pairwise(route):
        cost = costs[-1] + penalties.item(onward) + next(cost for one, cost in steps(cell) if one == onward)
        if cost > budget:
            break
        costs.append(cost)
    stop = max(place for place in range(len(costs)) if has_room(state, party, route[place]))
    return route[: stop + 1], costs[stop]


def claim(state: OperationalState, side: int, cells: Sequence[int]) -> None:
    state.contested.update(cell for cell in cells if state.owners[cell] != side and state.terrain.land[cell])
    state.entered.update(cells)


def move(state: OperationalState, party: Sequence[Regiment], goal: int) -> Iterator[Event]:
    """If the move would be refused, nothing happens."""
    side = party[0].side
    planned, _, _, fault = plan(state, party, goal)
    if fault == "overstacked" or not planned[1:]:
        return
    seen = exposure.exposed(state, side) if state.armies[1 - side].hidden else None
    route, cost = _walk(state, party, planned)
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
        state.put(regiment, route[-1])
        learned |= exposure.prove(state, regiment, route)
        if regiment.fights:
            state.standing.pass_by(regiment.formation, route, state.terrain)
        if not regiment.afloat and not state.supply[regiment.country].keys().isdisjoint(route[1:]):
            supply.resupply(state, regiment)
    claim(state, side, [] if party[0].afloat else route[1:])
    entry_penalties.after_move(
        state, side, any(one.kind.flak is not None or one.kind.anti_partisan is not None for one in party)
    )
    learned |= seen is not None and seen != exposure.exposed(state, side)
    facts = (
        {"ops": cost / 2} | ({"irrevocable": True} if learned else {}) | ({"halted": True} if route != planned else {})
    )
    for regiment in party:
        yield exposure.moving(state, "move", regiment, route, facts)
