"""The objectives of a generated attack."""

import numpy as np

from engine.grid.shapes import disc
from engine.model.records import Objective
from engine.rules.skirmish.design.staff import SkirmishStaff
from engine.rules.skirmish.mechanics.movement import setup_ground

_COUNT = 3
_POINTS = 10
_DEPTH = 5
"""How far from the attacker's land they lie, which is just behind the defender's line."""
_DEEPEST = 8 * _DEPTH
_FOR_A_NAME = 3
"""How many hexes from that depth a town or village may be, and still be as good as open ground."""
_SPACING = 6
"""The hexes within which one objective counts against another."""


def attack_objectives(staff: SkirmishStaff, defender: str) -> list[Objective]:
    """A few places, spread across a defender's land. Towns and villages come first."""
    scenario = staff.scenario
    territories = staff.territories
    grid = territories.grid
    legal = np.zeros(grid.size, bool)
    for country in territories.members(defender):
        legal |= setup_ground(territories, staff.ground, country)
    if (legal & staff.ground.mainland).any():
        legal &= staff.ground.mainland
    faults = np.where(legal, np.abs(territories.depths(_DEEPEST) - _DEPTH), np.inf)
    places = [label for label in scenario.board.labels.values() if label.style in ("town", "village")]
    names = {grid.cell(label.at): label.name for label in places if label.at in grid}
    faults[list(names)] -= _FOR_A_NAME
    objectives = []
    for number in range(1, min(_COUNT, int(legal.sum())) + 1):
        cell = int(faults.argmin())
        at = grid.hex(cell)
        name = names.get(cell) or f"Square {scenario.board.number(at)}"
        objectives.append(Objective(id=f"o{number}", name=name, at=at, value=_POINTS, owner=defender))
        faults[cell] = np.inf
        for near in disc(grid, at, _SPACING):
            faults[grid.cell(near)] += 2 * (_SPACING - grid.distance(at, near))
    return objectives
