"""Carrying out a move, which a hidden enemy or a minefield may cut short."""

from collections.abc import Iterator

from engine.grid.hexes import Hex
from engine.play.events import Event
from engine.rules.skirmish.mechanics import mines, movement, objectives, spotting
from engine.rules.skirmish.schema.events import MoveFacts
from engine.rules.skirmish.state.game_state import SkirmishState
from engine.rules.skirmish.state.vehicles import Vehicle


def _follow_waypoints(state: SkirmishState, vehicle: Vehicle, path: list[Hex]) -> None:
    """Tick off, for a unit's whole formation, each waypoint in turn that its path comes next to."""
    commander, reached = state.standing.of(vehicle.formation)
    if commander is None:
        return
    for waypoint in commander.orders.waypoints[reached:]:
        if min(state.grid.distance(waypoint, at) for at in path) > 1:
            break
        reached += 1
        state.standing.legs[commander.id] = reached


def _until_stopped(state: SkirmishState, vehicle: Vehicle, planned: tuple[int, ...]) -> list[int]:
    """The cells that a unit gets into. It stops short of a hidden enemy, and in a minefield."""
    enemy = state.enemy_of(vehicle.side)
    reached = []
    for cell in planned:
        if cell in state.occupants and state.occupants[cell].side == enemy:
            break
        reached.append(cell)
        if cell in state.concealment.mines[enemy]:
            break
    return reached


def _drive(state: SkirmishState, vehicle: Vehicle, cells: list[int], moves: int) -> Iterator[Event]:
    path = [state.grid.hex(cell) for cell in (vehicle.cell, *cells)]
    state.now.moves[vehicle.division] -= moves
    state.put(vehicle, cells[-1])
    state.entered.update(cells)
    _follow_waypoints(state, vehicle, path)
    facts = MoveFacts(unit=vehicle.id, path=[list(at) for at in path], moves=moves)
    if state.enemy_of(vehicle.side) in state.concealment.hiding_sides:
        facts["irrevocable"] = True
    yield state.unit_event("move", vehicle, facts)
    yield from objectives.enter(state, vehicle, cells)


def move(state: SkirmishState, vehicle: Vehicle, to: Hex) -> Iterator[Event]:
    """Drive a unit towards a hex that it has not been refused. It pays only for as far as it gets."""
    goal = state.grid.cell(to)
    ways = movement.ways(state, vehicle, state.moves_left(vehicle), goal)
    reached = _until_stopped(state, vehicle, ways[goal].cells)
    driven = list(reached)
    # It cannot stop on a friend, so it falls back along its way.
    while driven and driven[-1] in state.occupants:
        driven.pop()
    yield from spotting.expose(state, vehicle)
    if driven:
        yield from _drive(state, vehicle, driven, ways[driven[-1]].moves)
    yield from spotting.search(state, vehicle.side, [vehicle.cell, *reached])
    if reached and reached[-1] in state.concealment.mines[state.enemy_of(vehicle.side)]:
        yield from mines.strike(state, vehicle, reached[-1])
