"""Moving a party: one unit, or several of a stack as one."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from engine.grid.hexes import Ints
from engine.grid.paths import Steps
from engine.play.events import Event
from engine.rules.operational.mechanics import entry_penalties, exposure, hidden_mines, supply
from engine.rules.operational.schema.events import MoveFacts
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.routes import BARRED, Reach
from engine.rules.operational.state.units import Regiment

SEA_STEP = 2
"""What a hex at sea costs, in half OPs."""
_FARTHEST = 240
"""How many half OPs beyond this turn's reach a way is looked for."""


class MovePlan(NamedTuple):
    """How a party expects to go towards a hex."""

    route: list[int]
    """From the start to where the units would stop."""
    cost: int
    beyond: list[int]
    """The rest of the way, if it is too far for this turn."""
    fault: Literal["", "overstacked", "distant", "impossible"]


class _Advance(NamedTuple):
    """What came of a move."""

    route: list[int]
    cost: int
    mines_found: Event | None


def sea_steps(state: OperationalState, regiment: Regiment) -> Steps:
    """The steps open to a unit that is afloat.

    A ship may go anywhere at sea. Landing craft keep to their lanes, and go no further than a beach.
    """
    terrain = state.terrain
    waters = terrain.sea if regiment.is_ship else state.sea_lanes[regiment.side]

    def steps(cell: int) -> list[tuple[int, int]]:
        if not waters[cell]:
            return []
        return [
            (onward, SEA_STEP)
            for onward in terrain.beside(cell)
            if waters[onward] and (terrain.water[onward] or terrain.water[cell])
        ]

    return steps


def transport_penalties(state: OperationalState, side: int, as_known: bool) -> Ints:
    """The entry penalties for trucks and trains, which may not enter an enemy hex."""
    return np.where(state.owners == 1 - side, BARRED, entry_penalties.for_movement(state, side, as_known))


def _steps_and_penalties(state: OperationalState, party: Sequence[Regiment], as_known: bool) -> tuple[Steps, Ints]:
    leader = party[0]
    penalties = entry_penalties.for_movement(state, leader.side, as_known)
    if leader.afloat:
        # At sea there are no penalties, but a hex that the enemy is in is still barred.
        return sea_steps(state, leader), np.where(penalties >= BARRED, penalties, 0)
    # Nearly every move is of this kind, so it is kept quick.
    if len(party) == 1 and leader.mode == "land":
        return state.steps(leader.kind.movement), penalties
    if any(regiment.mode != "land" for regiment in party):
        penalties = transport_penalties(state, leader.side, as_known)
    return state.steps(*sorted({regiment.movement_type for regiment in party})), penalties


def fixed_refusal(state: OperationalState, units: Sequence[Regiment]) -> str | None:
    """Why one of some units may not move yet, or None if they all may."""
    for regiment in units:
        if reason := state.special.fixed.refusal(regiment.formation):
            return reason
    return None


def party_ops(state: OperationalState, party: Sequence[Regiment]) -> int:
    """The half OPs that all of a party can still spend. With a fixed unit in it, there are none."""
    if state.special.fixed.still and fixed_refusal(state, party):
        return 0
    return party[0].ops if len(party) == 1 else min(regiment.ops for regiment in party)


def reach(state: OperationalState, party: Sequence[Regiment]) -> Reach:
    """Where a party can go, as far as its side can tell. It includes hexes that are too full to stop in."""
    steps, penalties = _steps_and_penalties(state, party, as_known=True)
    leader = party[0]
    if leader.afloat:
        return Reach(steps, penalties, {leader.cell: 0}, party_ops(state, party))
    return state.terrain.reach_cache.reach(steps, penalties, leader.cell, party_ops(state, party))


def has_room(state: OperationalState, party: Sequence[Regiment], cell: int) -> bool:
    """Whether a party may stop in a hex without overstacking. A hidden enemy takes up no room."""
    stack = state.stacks.at(cell)
    friends = len(stack) if stack and stack[0].side == party[0].side else 0
    return cell == party[0].cell or friends + len(party) <= state.settings.movement.stacking


def can_go_together(regiment: Regiment, other: Regiment) -> bool:
    """Whether two units are in one stack, and both ashore, both ships or both in landing craft."""
    return regiment.cell == other.cell and regiment.afloat == other.afloat and regiment.is_ship == other.is_ship


def _distant_plan(state: OperationalState, party: Sequence[Regiment], goal: int) -> MovePlan:
    """The way towards a hex that is beyond this turn's reach."""
    start = party[0].cell
    impossible = MovePlan([start], 0, [], "impossible")
    steps, penalties = _steps_and_penalties(state, party, as_known=True)
    if penalties[goal] >= BARRED or not steps(goal):
        return impossible
    budget = party_ops(state, party)
    search = Reach(steps, penalties, {start: 0}, budget + _FARTHEST, [goal])
    if goal in search.costs:
        route = search.route(goal)
    elif max(search.costs.values()) < budget + _FARTHEST / 2:
        # The search ran out of ground long before it ran out of OPs, so the party is cut off from the goal.
        return impossible
    else:
        route = search.route(min(search.costs, key=lambda cell: state.terrain.distance(cell, goal)))
    stop = max(
        place for place, cell in enumerate(route) if search.costs[cell] <= budget and has_room(state, party, cell)
    )
    return MovePlan(route[: stop + 1], search.costs[route[stop]], route[stop:], "distant")


def plan(state: OperationalState, party: Sequence[Regiment], goal: int) -> MovePlan:
    """The way to a hex, on what the party's side knows."""
    in_reach = reach(state, party)
    if goal not in in_reach.costs:
        return _distant_plan(state, party, goal)
    fits = has_room(state, party, goal)
    return MovePlan(in_reach.route(goal), in_reach.costs[goal], [], "" if fits else "overstacked")


def refusal(state: OperationalState, party: Sequence[Regiment], goal: int) -> str | None:
    if len(set(party)) < len(party) or not all(can_go_together(party[0], regiment) for regiment in party):
        return "Only units of one stack, all ashore or all afloat, move together."
    if reason := fixed_refusal(state, party):
        return reason
    if goal == party[0].cell:
        return "It is there already."
    planned = plan(state, party, goal)
    if planned.fault == "overstacked":
        return f"That hex would hold more than {state.settings.movement.stacking} units."
    if planned.fault == "impossible":
        return "There is no way into that hex."
    return None if len(planned.route) > 1 else "It has too few OPs left to start."


def _follow(state: OperationalState, party: Sequence[Regiment], route: list[int]) -> tuple[list[int], int]:
    """As much of a route as the true penalties allow, ending in a hex with room; and its cost."""
    steps, penalties = _steps_and_penalties(state, party, as_known=False)
    budget = party_ops(state, party)
    costs = [0]
    for cell, onward in pairwise(route):
        cost = costs[-1] + dict(steps(cell))[onward] + penalties.item(onward)
        if cost > budget:
            break
        costs.append(cost)
    stop = max(place for place in range(len(costs)) if has_room(state, party, route[place]))
    return route[: stop + 1], costs[stop]


def _advance(state: OperationalState, party: Sequence[Regiment], planned: list[int]) -> _Advance:
    """How far a party gets along its route. It stops at hidden mines, and finds any concealed unit that stops it."""
    side = party[0].side
    route, cost = _follow(state, party, planned)
    mined = None if party[0].afloat else hidden_mines.first_on(state, side, route)
    if mined is not None:
        found = hidden_mines.find(state, route[mined], owner=1 - side)
        # Their penalty may now be more than it can pay, and it then stops short of them.
        route, cost = _follow(state, party, route[: mined + 1])
        return _Advance(route, cost, found)
    if route != planned:
        exposure.flush_out(state, side, planned[len(route)])
    return _Advance(route, cost, None)


def probes(state: OperationalState, side: int, route: list[int]) -> bool:
    """Whether a route could have run into something that started hidden, so that even finding nothing is news."""
    enemy = 1 - side
    if state.scenario.sides[state.sides[enemy]].minefields:
        return True
    if not state.has_hidden_formations[enemy]:
        return False
    return any(state.owners[near] != side for cell in route for near in state.terrain.beside(cell))


def claim(state: OperationalState, side: int, cells: Sequence[int]) -> None:
    """Note that a side has entered some cells, and contests those that it does not own."""
    state.contested.update(cell for cell in cells if state.owners[cell] != side and state.terrain.land[cell])
    state.entered.update(cells)


def _travel(state: OperationalState, regiment: Regiment, route: list[int], cost: int) -> None:
    """Take one unit to the end of a route."""
    if regiment.is_carried:
        regiment.transport_ops -= cost
    else:
        regiment.spent += cost
    regiment.entrenched = False
    exposure.break_cover(state, regiment)
    state.relocate(regiment, route[-1])
    if regiment.fights:
        state.standing.pass_by(regiment.formation, route, state.terrain)
    supplied_cells = state.supply[regiment.country]
    if not regiment.afloat and any(cell in supplied_cells for cell in route[1:]):
        supply.resupply(state, regiment)


def move(state: OperationalState, party: Sequence[Regiment], goal: int) -> Iterator[Event]:
    """Move a party as far towards a hex as it can go. If the move would be refused, nothing happens."""
    side = party[0].side
    planned = plan(state, party, goal)
    if planned.fault == "overstacked" or len(planned.route) == 1:
        return
    seen_before = state.sightings(side).exposed
    route, cost, mines_found = _advance(state, party, planned.route)
    any_revealed = False
    for regiment in party:
        regiment.moved = True
        if len(route) > 1:
            _travel(state, regiment, route, cost)
            any_revealed |= exposure.reveal(state, regiment, route)
    if not party[0].afloat:
        claim(state, side, route[1:])

    seen_now = state.sightings(side).exposed
    same_sightings = seen_now is seen_before or seen_now == seen_before
    suppresses = any(regiment.kind.flak is not None or regiment.kind.anti_partisan is not None for regiment in party)
    state.changed(keep=entry_penalties.still_valid(side, same_sightings, same_ground=not suppresses))

    halted = route != planned.route
    has_learned = halted or any_revealed or not same_sightings or probes(state, side, route)
    for regiment in party:
        facts = MoveFacts(unit=regiment.id, path=[state.coordinates(cell) for cell in route], ops=cost / 2)
        # A player may not take back a move that has taught him something.
        if has_learned:
            facts["irrevocable"] = True
        if halted:
            facts["halted"] = True
        yield exposure.path_event(state, "move", regiment, route, facts)
    if mines_found:
        yield mines_found
