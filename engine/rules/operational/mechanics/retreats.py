"""Falling back from a lost combat."""

from collections.abc import Iterator

import numpy as np

from engine.play.events import Event
from engine.rules.operational.mechanics import entry_penalties, exposure, losses
from engine.rules.operational.schema.events import PathFacts, RetreatLossFacts
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment

_RANKS = {"leg": 0, "motorised_leg": 0, "horse": 1, "wheeled": 2, "tracked": 3}
_SUPPLY_RANK = 4


def _place_in_retreat(regiment: Regiment) -> tuple[int, int]:
    """The order in which a stack goes: most steps first, then those on foot, and supply last."""
    rank = _SUPPLY_RANK if regiment.kind.role == "supply" else _RANKS[regiment.kind.movement]
    return -regiment.steps, rank


def has_room(state: OperationalState, regiment: Regiment, cell: int) -> bool:
    """Whether a cell is free of the enemy, and could hold one more unit."""
    return state.holder(cell) != 1 - regiment.side and len(state.stacks.at(cell)) < state.settings.movement.stacking


def _open_cells(state: OperationalState, regiment: Regiment) -> list[int]:
    """Where a unit could retreat to, clockwise from north. Landing craft have nowhere to go."""
    if regiment.afloat:
        return []
    steps = state.steps(regiment.kind.movement)
    return [cell for cell, _ in steps(regiment.cell) if has_room(state, regiment, cell)]


def _best_cell(state: OperationalState, regiment: Regiment, cells: list[int]) -> int:
    """The cell with the least drawbacks and, between equals, the nearest to a friendly town."""
    terrain = state.terrain
    zones = entry_penalties.zones(state, regiment.side).penalties
    start = regiment.cell

    def drawbacks(cell: int) -> tuple[bool, bool, bool]:
        """Worst first: a zone of control, other units, and a river with no bridge."""
        direction = terrain.around(start).index(cell)
        wading = bool(terrain.river(start, direction)) and not terrain.bridge(start, direction, state.bridges)
        return bool(zones[cell]), cell in state.stacks, wading

    least = min(map(drawbacks, cells))
    best = [cell for cell in cells if drawbacks(cell) == least]
    towns = terrain.towns[state.owners[terrain.towns] == regiment.side]
    if len(best) == 1 or not len(towns):
        return best[0]
    to_nearest_town = terrain.gaps(np.array(best), towns).min(axis=1)
    return best[int(to_nearest_town.argmin())]


def _is_unsupported(state: OperationalState, regiment: Regiment) -> bool:
    """Whether a unit is next to the enemy, with no friend in its hex or beside it."""
    land = [cell for cell in (regiment.cell, *state.terrain.beside(regiment.cell)) if state.terrain.land[cell]]
    sides_near = {other.side for cell in land for other in state.stacks.at(cell) if other is not regiment}
    return sides_near == {1 - regiment.side}


def fall_back(state: OperationalState, regiment: Regiment, cell: int) -> Event:
    """Put a unit in another cell, which becomes its side's at once."""
    route = [regiment.cell, cell]
    regiment.entrenched = False
    exposure.break_cover(state, regiment)
    state.relocate(regiment, cell)
    if not regiment.afloat:
        state.owners[cell] = regiment.side
    state.contested.discard(cell)
    state.changed(keep=entry_penalties.still_valid(regiment.side, same_sightings=False, same_ground=False))
    exposure.reveal(state, regiment, [cell])
    facts = PathFacts(unit=regiment.id, path=[state.coordinates(step) for step in route])
    return exposure.path_event(state, "retreat", regiment, route, facts)


def _roll_for_loss(state: OperationalState, regiment: Regiment, trapped: bool) -> Iterator[Event]:
    quality = "substandard" if regiment.isolated else regiment.kind.quality
    usual_chance = getattr(state.settings.combat, f"{quality}_loss")
    chance = min(max(usual_chance - regiment.morale, 0), 100)
    roll = state.dice.roll(100)
    facts = RetreatLossFacts(unit=regiment.id, trapped=trapped, chance=chance, roll=roll, lost=roll <= chance)
    yield state.public("harried", facts)
    if facts["lost"]:
        yield from losses.lose_step(state, regiment)


def retreat(state: OperationalState, stack: list[Regiment]) -> Iterator[Event]:
    """Move each unit of a stack back a hex. One that cannot go, or ends up unsupported, may lose a step."""
    for regiment in sorted(stack, key=_place_in_retreat):
        cells = _open_cells(state, regiment)
        if cells:
            yield fall_back(state, regiment, _best_cell(state, regiment, cells))
        if not cells or _is_unsupported(state, regiment):
            yield from _roll_for_loss(state, regiment, trapped=not cells)
