"""What each side knows of the enemy's units, true and false."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Mask
from engine.play.events import Event
from engine.play.views import Symbol
from engine.rules.theater.mechanics import weather
from engine.rules.theater.schema.equipment import Size
from engine.rules.theater.schema.events import MoveFacts
from engine.rules.theater.schema.record_fields import REGIONS, Region
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.turn_state import Ghost
from engine.rules.theater.state.units import SIDES, Division, enemy_of

_GHOST_RANGE = 4
"""A false unit stands within so many hexes of the real one that it looks like, if there is room."""


class Sighting(NamedTuple):
    """All that is known of an enemy unit, which may be a false one."""

    id: str
    cell: int
    country: str
    symbol: Symbol
    size: Size


def _sighting(id: str, cell: int, resembles: Division) -> Sighting:
    return Sighting(id, cell, resembles.country, resembles.kind.symbol, resembles.kind.size)


def _in_the_open(state: TheaterState, side: int) -> list[Division]:
    """A side's units on the map that are not hidden."""
    return [division for division in state.forces(side) if not division.hidden]


def sightings(state: TheaterState, side: int, limited: bool) -> list[Sighting]:
    """The enemy units that a side sees, in the order of their cells, which tells nothing.

    Unless intelligence is `limited`, that is every real one that is not hidden, and no false one.
    """
    enemies = _in_the_open(state, enemy_of(side))
    if limited:
        enemies = [division for division in enemies if division.id in state.spotted[side]]
    seen = [_sighting(division.id, division.cell, division) for division in enemies]
    if limited:
        taken = {division.cell for division in enemies}
        for ghost in state.now.ghosts[side]:
            if ghost.cell not in taken:
                seen.append(_sighting(f"?{ghost.cell}", ghost.cell, state.divisions[ghost.resembles]))
    return sorted(seen, key=lambda sighting: sighting.cell)


def is_shown(state: TheaterState, division: Division) -> bool:
    """Whether the enemy's human players see a unit."""
    if division.hidden:
        return False
    return not state.settings.limited_intelligence or division.id in state.spotted[enemy_of(division.side)]


def is_beside_hidden(state: TheaterState, division: Division) -> bool:
    """Whether a unit has come next to a hidden enemy, and has yet to look around."""
    if not state.hiders:
        return False
    neighbours = (other for cell in state.terrain.beside(division.cell) for other in state.stacks.at(cell))
    return any(other.hidden and other.side != division.side for other in neighbours)


def look_around(state: TheaterState, division: Division) -> bool:
    """Have a unit and any enemy next to it spot each other, and return whether its side has learned anything.

    Neither stays hidden, and false units in or next to its hex vanish.
    """
    side = division.side
    enemy = enemy_of(side)
    beside = state.terrain.beside(division.cell)
    spotted_before = len(state.spotted[side])
    for cell in beside:
        if state.occupier(cell) == enemy:
            for other in state.stacks[cell]:
                other.reveal()
                state.spotted[side].add(other.id)
            division.reveal()
            state.spotted[enemy].add(division.id)
    ghosts = state.now.ghosts[side]
    still_believed = [ghost for ghost in ghosts if ghost.cell not in beside and ghost.cell != division.cell]
    state.now.ghosts[side] = still_believed
    return len(state.spotted[side]) > spotted_before or len(still_believed) < len(ghosts)


def move_event(state: TheaterState, kind: str, division: Division, facts: MoveFacts, seen_from: int | None) -> Event:
    """The event of a move. The enemy sees its path from the place `seen_from` on or, with None, learns nothing."""
    seen = None
    if seen_from is not None:
        seen = MoveFacts(unit=division.id, guise=division.country, path=facts["path"][seen_from:])
    return state.private(kind, facts, to=state.audience(division.side), others_see=seen)


def step_event(state: TheaterState, kind: str, division: Division, start: int, seen_from: int | None) -> Event:
    """The same, for a unit that has just moved one hex."""
    facts = MoveFacts(unit=division.id, path=[state.coordinates(start), state.coordinates(division.cell)])
    return move_event(state, kind, division, facts, seen_from)


def recce_region(state: TheaterState, side: int, name: str) -> Mask:
    """The cells that one of a side's air recce missions covers."""
    region: Region = getattr(state.alliances[side], name)
    if zone := state.scenario.board.zones.get(region.zone or ""):
        covered = np.zeros(state.grid.size, bool)
        covered[state.grid.cells(zone.hexes)] = True
        return covered
    depths = state.terrain.depths(state.alliances[side].home)
    return (depths >= region.nearest) & (depths <= region.farthest)


def _place_ghosts(state: TheaterState, side: int) -> list[Ghost]:
    """Roll for the false units that the enemy shows a side. They stand near real ones, where they are believable."""
    enemy = enemy_of(side)
    alliance = state.alliances[enemy]
    spread = max(alliance.most_ghosts - alliance.fewest_ghosts, 0)
    count = alliance.fewest_ghosts + state.dice.roll(spread + 1) - 1
    real_units = _in_the_open(state, enemy)
    if not count or not real_units:
        return []
    watched = [cell for division in state.forces(side) for cell in state.terrain.beside(division.cell)]
    free = state.owners == enemy
    free[[*state.stacks, *watched]] = False
    ghosts = []
    for _ in range(count):
        model = state.dice.pick(real_units)
        near, _distances = state.terrain.within(model.cell, _GHOST_RANGE)
        cells = near[free[near]]
        if not len(cells):
            cells = np.flatnonzero(free)
        if len(cells):
            cell = int(cells[state.dice.roll(len(cells)) - 1])
            free[cell] = False
            ghosts.append(Ghost(cell, model.id))
    return ghosts


def _roll_to_spot(state: TheaterState, side: int, missions: int) -> set[str]:
    """Roll for each hex that the enemy is in, and return the units that a side spots."""
    cells = sorted(cell for cell in state.stacks if state.occupier(cell) == enemy_of(side))
    orbital: int = getattr(state.alliances[side], weather.current(state).sky)
    everywhere = orbital + state.alliances[side].electronic + missions * state.settings.special.intelligence
    chances = np.full(len(cells), everywhere, np.int64)
    for name, points in zip(REGIONS, state.now.recce[side], strict=False):
        if points:
            covered = recce_region(state, side, name)[cells]
            chances[covered] += int(points / state.settings.air.recce_points)
    spotted: set[str] = set()
    for cell, chance in zip(cells, chances.tolist(), strict=True):
        if state.dice.roll(100) <= chance:
            spotted.update(division.id for division in state.stacks[cell] if not division.hidden)
    return spotted


def spot_afresh(state: TheaterState, missions: Sequence[int]) -> None:
    """Replace each side's sightings and false units. `missions` are each side's intelligence missions."""
    for side in SIDES:
        state.spotted[side] = _roll_to_spot(state, side, missions[side])
        state.now.ghosts[side] = _place_ghosts(state, side)
    # Neighbours spot each other, so one side's units are enough.
    for division in state.forces(0):
        look_around(state, division)
