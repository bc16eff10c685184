"""Objectives changing hands."""

from collections.abc import Collection, Iterator

from engine.play.events import Event
from engine.rules.skirmish.mechanics import spotting
from engine.rules.skirmish.schema.events import ObjectiveFacts
from engine.rules.skirmish.state.game_state import SkirmishState
from engine.rules.skirmish.state.vehicles import Vehicle


def take(state: SkirmishState, vehicle: Vehicle, cells: Collection[int]) -> Iterator[Event]:
    """Give a unit's side the objectives in some cells. Everybody sees that, so the unit cannot stay hidden."""
    for id, objective in state.scenario.objectives.items():
        if state.grid.cell(objective.at) in cells and state.holders[id] != vehicle.side:
            state.holders[id] = vehicle.side
            yield from spotting.expose(state, vehicle)
            yield state.public("objective", ObjectiveFacts(objective=id, side=vehicle.side))


def enter(state: SkirmishState, vehicle: Vehicle, cells: Collection[int]) -> Iterator[Event]:
    """Take the objectives in the cells that a unit has entered. One on a headquarters waits for its capture."""
    if state.holders:
        yield from take(state, vehicle, [cell for cell in cells if state.headquarters_at(cell) is None])
