"""Travel: moves that happen at once. Plots are here too, since they share the MPs."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.play.events import Event
from engine.rules.theater.mechanics import mines, spotting, weather
from engine.rules.theater.schema.events import TravelFacts
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.terrain import Crossing
from engine.rules.theater.state.units import Division, enemy_of

NOT_ASKED = "That country has not yet asked for help."


def jam_cost(state: TheaterState, side: int) -> int:
    """The MPs that a side pays this turn, on top of the usual, for each road hex that can jam."""
    total = 0
    if weather.jams_roads(state):
        total += state.settings.movement.jam
    if state.turn <= state.alliances[side].congestion:
        total += state.settings.movement.jam
    return total


def step_cost(state: TheaterState, side: int, start: int, end: int) -> int:
    """The MPs for one step into passable ground. It gives nothing away, since an enemy beside the start is known."""
    rules = state.settings.movement
    terrain = state.terrain
    total: int = state.entry_costs.item(end) + mines.delay(state, side, end)
    if state.is_night:
        total += rules.night
    if terrain.jams.item(end):
        total += jam_cost(state, side)
    if state.owners.item(end) != side:
        total += rules.hostile
        if state.rivers.item(start) and not terrain.road.item(end):
            total += rules.fording
    elif end in state.stacks:
        total += rules.crowded
    if enemy_of(side) in map(state.occupier, terrain.beside(start)):
        total += rules.disengaging
    return total


def crossing(state: TheaterState, start: int, entry: int) -> Crossing | None:
    """The route, if any, that a step from one cell towards another would take."""
    for route in state.crossings:
        if route.start == start and route.entry == entry:
            return route
    return None


def usable_crossings(state: TheaterState, division: Division) -> list[Crossing]:
    """The routes that a unit could take now, from where it stands."""
    from_here = [route for route in state.crossings if route.start == division.cell]
    return [route for route in from_here if not refusal(state, division, route.entry)]


def _ground_refusal(state: TheaterState, division: Division, start: int, cell: int) -> str | None:
    if cell not in state.terrain.beside(start):
        return "Each hex must be next to the one before."
    if not state.terrain.land[cell]:
        return "That hex is impassable."
    if state.neutral_ground[cell]:
        return "That hex is neutral."
    if state.is_barred(division, cell):
        return NOT_ASKED
    return None


def _crossing_refusal(state: TheaterState, division: Division, route: Crossing) -> str | None:
    if state.owners[route.end] != division.side or route.end in state.stacks:
        return "The far end of the route must be friendly and empty."
    if state.is_barred(division, route.end):
        return NOT_ASKED
    if division.mps < route.mps_needed:
        return f"The route needs {route.mps_needed} MPs."
    return None


def refusal(state: TheaterState, division: Division, cell: int) -> str | None:
    """Why a unit may not travel one step to a cell, or take the route that the cell enters."""
    if reason := state.special.fixed.refusal(division.formation):
        return reason
    if route := crossing(state, division.cell, cell):
        return _crossing_refusal(state, division, route)
    if reason := _ground_refusal(state, division, division.cell, cell):
        return reason
    if state.occupier(cell) == enemy_of(division.side):
        return "The enemy is there. Only a maneuver can attack him."
    if not state.has_room(cell):
        return f"A hex holds at most {state.settings.movement.stacking} units."
    needed = step_cost(state, division.side, division.cell, cell)
    if needed > division.mps:
        return f"It needs {needed} MPs, and has {division.mps}."
    return None


def _take_step(state: TheaterState, division: Division, cell: int) -> None:
    """Pay for one step and make it. A route takes all the MPs that the unit has."""
    if route := crossing(state, division.cell, cell):
        division.mps = 0
        state.put(division, route.end)
    else:
        division.mps -= step_cost(state, division.side, division.cell, cell)
        state.put(division, cell)


def travel(state: TheaterState, division: Division, path: Sequence[int]) -> Iterator[Event]:
    """Move a unit along a path. It stops where it can go no further, meets mines, or learns more of the enemy."""
    cells = [division.cell]
    mps_before = division.mps
    # The place in `cells` at which the enemy first sees it, if he does.
    seen_from = 0 if spotting.is_shown(state, division) else None
    for cell in path:
        if refusal(state, division, cell):
            break
        _take_step(state, division, cell)
        cells.append(division.cell)
        is_surprised = spotting.is_beside_hidden(state, division)
        learned = spotting.look_around(state, division)
        if seen_from is None and spotting.is_shown(state, division):
            seen_from = len(cells) - 1
        if is_surprised or (learned and state.settings.limited_intelligence):
            break
        if mines.lie_in_wait(state, division.side, division.cell):
            break
    if len(cells) == 1:
        return
    mps_spent = mps_before - division.mps
    division.plot = ()
    state.follow_waypoints(division, cells)
    division.tire(mps_spent * state.settings.movement.fatigue)
    hexes = [state.coordinates(cell) for cell in cells]
    facts = TravelFacts(unit=division.id, path=hexes, mps=mps_spent, irrevocable=True)
    yield spotting.move_event(state, "travel", division, facts, seen_from)
    yield from mines.meet(state, [division], division.cell)


def mps_left(state: TheaterState, division: Division) -> int:
    """The MPs that a unit has once its plot is paid for."""
    return division.mps - len(division.plot) * state.settings.movement.maneuver


def _attacks_neighbour(state: TheaterState, division: Division, path: Sequence[int]) -> bool:
    if len(path) != 1 or path[0] not in state.terrain.beside(division.cell):
        return False
    return state.occupier(path[0]) == enemy_of(division.side)


def plot_refusal(state: TheaterState, division: Division, path: Sequence[int]) -> str | None:
    """Why a unit may not plot a path. Whoever stands in the way is no reason.

    A fixed unit may plot only an attack on a hex next to it.
    """
    rules = state.settings.movement
    if path and state.is_fixed(division) and not _attacks_neighbour(state, division, path):
        return state.special.fixed.refusal(division.formation)
    if len(path) > rules.longest_plot:
        return f"A plot has at most {rules.longest_plot} hexes."
    needed = len(path) * rules.maneuver
    if needed > division.mps:
        return f"It needs {needed} MPs, and has {division.mps}."
    for start, cell in pairwise([division.cell, *path]):
        if reason := _ground_refusal(state, division, start, cell):
            return reason
    return None
