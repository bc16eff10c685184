"""What each side knows of the enemy's units, true and false."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Mask
from engine.model.fields import Data
from engine.play.events import Event
from engine.rules.theater.mechanics import weather
from engine.rules.theater.schema.record_fields import REGIONS, Region
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import Division


class Sighting(NamedTuple):
    """Only the country, symbol and size of the unit that it `resembles` are known."""

    id: str
    cell: int
    resembles: Division


def sightings(state: TheaterState, side: int, limited: bool = True) -> list[Sighting]:
    """In the order of their cells, which tells nothing. With intelligence unlimited, every enemy and no false unit."""
    known = [
        Sighting(division.id, division.cell, division)
        for division in state.forces(1 - side)
        if not limited or division.id in state.spotted[side]
    ]
    held = {sighting.cell for sighting in known}
    false = (Sighting(f"?{cell}", cell, state.divisions[id]) for cell, id in state.now.ghosts[side] if cell not in held)
    return sorted([*known, *(false if limited else ())], key=lambda sighting: sighting.cell)


def is_shown(state: TheaterState, division: Division) -> bool:
    """To the enemy's human players."""
    return not state.settings.limited_intelligence or division.id in state.spotted[1 - division.side]


def look_around(state: TheaterState, division: Division) -> bool:
    """A unit and any enemy next to it spot each other, and false units there vanish. True if its side learns."""
    side = division.side
    beside = state.terrain.beside(division.cell)
    known = len(state.spotted[side])
    ghosts = state.now.ghosts[side]
    for cell in beside:
        if cell in state.stacks and state.stacks[cell][0].side == 1 - side:
            state.spotted[side].update(one.id for one in state.stacks[cell])
            state.spotted[1 - side].add(division.id)
    if ghosts:
        state.now.ghosts[side] = [one for one in ghosts if one[0] not in beside and one[0] != division.cell]
    return len(state.spotted[side]) > known or len(state.now.ghosts[side]) < len(ghosts)


def moving(
    state: TheaterState, kind: str, division: Division, cells: Sequence[int], seen_from: int | None, facts: Data
) -> Event:
    """The enemy sees a path from the place at which he had spotted the unit, if he ever had."""
    path = list(map(state.coordinates, cells))
    shown = None if seen_from is None else {"unit": division.id, "guise": division.country, "path": path[seen_from:]}
    return state.private(
        kind, {"unit": division.id, "path": path} | facts, to=state.audience(division.side), others_see=shown
    )


def region(state: TheaterState, side: int, name: str) -> Mask:
    rules: Region = getattr(state.alliances[side], name)
    if zone := state.scenario.board.zones.get(rules.zone or ""):
        return np.isin(np.arange(state.grid.size), state.grid.cells(zone.hexes))
    depths = state.terrain.depths(state.alliances[side].home)
    return (depths >= rules.nearest) & (depths <= rules.farthest)


def _deceive(state: TheaterState, side: int) -> None:
    """The enemy shows a side false units. They stand near real ones, where they are believable."""
    enemy = state.alliances[1 - side]
    terrain = state.terrain
    forces = state.forces(1 - side)
    count = enemy.fewest_ghosts + state.dice.roll(max(enemy.most_ghosts - enemy.fewest_ghosts, 0) + 1) - 1
    state.now.ghosts[side] = ghosts = []
    if count and forces:
        free = state.owners == 1 - side
        free[[*state.stacks, *(cell for division in state.forces(side) for cell in terrain.beside(division.cell))]] = (
            False
        )
        for model in (state.dice.pick(forces) for _ in range(count)):
            near = terrain.within(model.cell, 4)[0]
            if cells := near[free[near]].tolist() or np.flatnonzero(free).tolist():
                free[cell := state.dice.pick(cells)] = False
                ghosts.append([cell, model.id])


def gather(state: TheaterState, missions: Sequence[int]) -> None:
    """Each side's sightings start afresh. `missions` are each side's intelligence missions."""
    for side in 0, 1:
        base = getattr(state.alliances[side], weather.sky(state)) + missions[side] * state.settings.special.intelligence
        chances = np.full(state.grid.size, base, np.int64)
        for name, points in zip(REGIONS, state.now.recce[side], strict=False):
            if points:
                chances += region(state, side, name) * int(points / state.settings.air.recce_points)
        cells = sorted(cell for cell, stack in state.stacks.items() if stack[0].side == 1 - side)
        state.spotted[side] = {
            division.id for cell in cells if state.dice.roll(100) <= chances[cell] for division in state.stacks[cell]
        }
        _deceive(state, side)
    for division in state.forces(0):
        look_around(state, division)
