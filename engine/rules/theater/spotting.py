"""What each side knows of the enemy's units, true and false."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.grid.hexes import Mask
from engine.model.fields import Data
from engine.play.events import Event
from engine.rules.theater import weather
from engine.rules.theater.declared import REGIONS, Region
from engine.rules.theater.divisions import Division
from engine.rules.theater.war import War


class Sighting(NamedTuple):
    """Only the country, symbol and size of the unit that it `resembles` are known."""

    id: str
    cell: int
    resembles: Division


def sightings(war: War, side: int, limited: bool = True) -> list[Sighting]:
    """In the order of their cells, which tells nothing. With intelligence unlimited, every enemy and no false unit."""
    known = [
        Sighting(one.id, one.cell, one) for one in war.forces(1 - side) if not limited or one.id in war.spotted[side]
    ]
    held = {one.cell for one in known}
    false = (Sighting(f"?{cell}", cell, war.divisions[id]) for cell, id in war.now.ghosts[side] if cell not in held)
    return sorted([*known, *(false if limited else ())], key=lambda one: one.cell)


def is_shown(war: War, division: Division) -> bool:
    """To the enemy's human players."""
    return not war.settings.limited_intelligence or division.id in war.spotted[1 - division.side]


def look_around(war: War, division: Division) -> bool:
    """A unit and any enemy next to it spot each other, and false units there vanish. True if its side learns."""
    side, beside = division.side, war.terrain.beside(division.cell)
    known, ghosts = len(war.spotted[side]), war.now.ghosts[side]
    for cell in beside:
        if cell in war.stacks and war.stacks[cell][0].side == 1 - side:
            war.spotted[side].update(one.id for one in war.stacks[cell])
            war.spotted[1 - side].add(division.id)
    if ghosts:
        war.now.ghosts[side] = [one for one in ghosts if one[0] not in beside and one[0] != division.cell]
    return len(war.spotted[side]) > known or len(war.now.ghosts[side]) < len(ghosts)


def moving(war: War, kind: str, division: Division, cells: Sequence[int], seen_from: int | None, facts: Data) -> Event:
    """The enemy sees a path from the place at which he had spotted the unit, if he ever had."""
    path = list(map(war.coordinates, cells))
    shown = None if seen_from is None else {"unit": division.id, "guise": division.country, "path": path[seen_from:]}
    return war.private(
        kind, {"unit": division.id, "path": path} | facts, to=war.audience(division.side), others_see=shown
    )


def region(war: War, side: int, name: str) -> Mask:
    rules: Region = getattr(war.alliances[side], name)
    if zone := war.scenario.board.zones.get(rules.zone or ""):
        return np.isin(np.arange(war.grid.size), war.grid.cells(zone.hexes))
    depths = war.terrain.depths(war.alliances[side].home)
    return (depths >= rules.nearest) & (depths <= rules.farthest)


def _deceive(war: War, side: int) -> None:
    """The enemy shows a side false units. They stand near real ones, where they are believable."""
    enemy, terrain, forces = war.alliances[1 - side], war.terrain, war.forces(1 - side)
    count = enemy.fewest_ghosts + war.dice.roll(max(enemy.most_ghosts - enemy.fewest_ghosts, 0) + 1) - 1
    war.now.ghosts[side] = ghosts = []
    if count and forces:
        free = war.owners == 1 - side
        free[[*war.stacks, *(cell for one in war.forces(side) for cell in terrain.beside(one.cell))]] = False
        for model in (war.dice.pick(forces) for _ in range(count)):
            near = terrain.within(model.cell, 4)[0]
            if cells := near[free[near]].tolist() or np.flatnonzero(free).tolist():
                free[cell := war.dice.pick(cells)] = False
                ghosts.append([cell, model.id])


def gather(war: War, missions: Sequence[int]) -> None:
    """Each side's sightings start afresh. `missions` are each side's intelligence missions."""
    for side in 0, 1:
        base = getattr(war.alliances[side], weather.sky(war)) + missions[side] * war.settings.special.intelligence
        chances = np.full(war.grid.size, base, np.int64)
        for name, points in zip(REGIONS, war.now.recce[side], strict=False):
            if points:
                chances += region(war, side, name) * int(points / war.settings.air.recce_points)
        cells = sorted(cell for cell, stack in war.stacks.items() if stack[0].side == 1 - side)
        war.spotted[side] = {
            one.id for cell in cells if war.dice.roll(100) <= chances[cell] for one in war.stacks[cell]
        }
        _deceive(war, side)
    for one in war.forces(0):
        look_around(war, one)
