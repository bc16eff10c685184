"""Finding hidden units."""

from collections.abc import Iterable, Iterator

from engine.grid.shapes import disc
from engine.play.events import Event
from engine.rules.skirmish.schema.events import UnitAtFacts
from engine.rules.skirmish.state.game_state import SkirmishState
from engine.rules.skirmish.state.vehicles import Vehicle


def expose(state: SkirmishState, vehicle: Vehicle) -> Iterator[Event]:
    """Show the enemy where a unit is, if it is hidden."""
    if state.is_hidden(vehicle):
        state.sight(vehicle)
        yield state.unit_event("sighted", vehicle, UnitAtFacts(unit=vehicle.id, at=state.coordinates(vehicle.cell)))


def search(state: SkirmishState, side: str, cells: Iterable[int], radius: int = 1) -> Iterator[Event]:
    """Expose a side's hidden enemies within a radius of any of some cells."""
    if not state.concealment.units:
        return
    grid = state.grid
    searched = {grid.cell(at) for cell in cells for at in disc(grid, grid.hex(cell), radius)}
    # In the order of their cells, since the order of battle could give away their types.
    for cell in sorted(searched):
        vehicle = state.occupants.get(cell)
        if vehicle and vehicle.side != side:
            yield from expose(state, vehicle)


def look_around(state: SkirmishState) -> Iterator[Event]:
    """Expose every hidden unit that has an enemy in the field next to it."""
    if not state.concealment.units:
        return
    for side, army in state.armies.items():
        yield from search(state, side, [vehicle.cell for vehicle in army if vehicle.status == "active"])
