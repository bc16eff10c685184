"""Dividing any map between the two sides."""

import numpy as np

from engine.generate.deployment import Battleground
from engine.grid.hexes import Grid, Ints, Mask
from engine.grid.symmetry import twin_cells
from engine.model.scenario import Scenario
from engine.rules.theater.design.staff import TheaterStaff
from engine.rules.theater.schema.record_fields import COUNTRY
from engine.rules.theater.state import setup
from engine.rules.theater.state.units import SIDES
from engine.templates.catalogue import Edge

_SAME_DEPTH = 1e-6


def _first_half(field: Battleground, mirror: bool) -> Mask:
    """The first side's half of a map that has no countries. With `mirror` it has one of each pair of twin cells."""
    if not mirror:
        return field.depth < 0
    twins = twin_cells(field.grid)
    twin_depths = field.depth[twins]
    on_the_line = np.abs(field.depth - twin_depths) < _SAME_DEPTH
    return np.where(on_the_line, np.arange(field.grid.size) < twins, field.depth < twin_depths)


def _home_edges(grid: Grid, first: Mask, second: Mask) -> list[Edge]:
    """The edge behind each side, given their ground. If either has none, the first side's is the west."""
    if not first.any() or not second.any():
        return ["west", "east"]
    columns, rows = grid.split(np.arange(grid.size))
    eastward = columns[second].mean() - columns[first].mean()
    southward = rows[second].mean() - rows[first].mean()
    if abs(eastward) >= abs(southward):
        return ["west", "east"] if eastward > 0 else ["east", "west"]
    return ["north", "south"] if southward > 0 else ["south", "north"]


class Front:
    """Each side's part of the map: its countries if any are painted, and otherwise a half.

    Where units are `deployed` and will stay, each side has the ground that is nearest to its own.
    """

    def __init__(self, scenario: Scenario, mirror: bool, home: Edge | None, deployed: bool = False) -> None:
        self.staff = TheaterStaff(scenario)
        self.field = Battleground(scenario, self.staff.main_ground(), mirror, home)
        self.is_unpainted = COUNTRY not in scenario.painted or not scenario.painted[COUNTRY].codes.any()
        self.halves: list[Mask]
        if self.is_unpainted and not deployed:
            first = _first_half(self.field, mirror)
            self.halves = [first, ~first]
        else:
            owners = setup.first_owners(scenario, self.staff.terrain, [])
            self.halves = [owners == side for side in SIDES]
        self.grounds = [self._usable_ground(half) for half in self.halves]
        self.homes = _home_edges(scenario.board.grid, *self.grounds)

    def _usable_ground(self, half: Mask) -> Mask:
        """The part of a half that is on the mainland or, if none is, all of its land."""
        mainland = half & self.field.ground
        return mainland if mainland.any() else half & self.staff.terrain.land

    def depths(self, side: int) -> Ints:
        """How many hexes each cell is from a side's home edge."""
        return self.staff.terrain.depths(self.homes[side])
