"""Choosing the hexes for headquarters, depots and yards."""

import numpy as np

from engine.generate.deployment import Battleground
from engine.grid.hexes import Floats, Mask
from engine.grid.noise import scatter
from engine.grid.paths import cheapest_route
from engine.grid.regions import steps_from
from engine.grid.symmetry import twin_cells
from engine.rules.skirmish.design.staff import SkirmishStaff
from engine.rules.skirmish.schema.record_fields import HEADQUARTERS
from engine.rules.skirmish.state.routes import MOVE

_TRIES = 40
"""How many of the most appealing cells are tried for each marker."""
_GATES = 2
"""The ways into a headquarters that should be left once its depots are built."""
_BEHIND = 3
"""How much further back than it need be a headquarters is best."""
_LAST_RESORT = 100
"""What takes a cell's appeal below that of any reasonable one. The lesser weights were set by eye."""


class Surveyor:
    """Chooses cells for markers, so that every headquarters stays within reach of the middle of the map.

    Each method gives None if there is no such cell. With `mirror`, a cell's twin is taken with it.
    """

    def __init__(self, staff: SkirmishStaff, field: Battleground, seed: int, mirror: bool) -> None:
        territories = staff.territories
        grid = territories.grid
        self._territories = territories
        self._grid = grid
        self._field = field
        self._rules = staff.settings.borders
        self._mobility = staff.ground.any_unit
        self._twins = twin_cells(grid) if mirror else None
        self._middle = grid.cell(field.nearest(0, 0, field.ground))
        self._luck = scatter(*grid.split(np.arange(grid.size)), seed)
        self._depths = territories.depths(self._rules.hq_depth + 4 * _BEHIND)
        water = staff.scenario.board.where("ground", ["river", "lake", "sea"]).reshape(-1)
        self._free = field.ground & ~territories.dmz & ~water
        self._free[[*territories.installation_at, *grid.cells(staff.scenario.stacks())]] = False
        self._headquarters = [headquarters.cell for headquarters in territories.of_kind(HEADQUARTERS)]
        self._built = set(territories.installation_at)

    def _candidates(self, appeal: Floats, within: Mask) -> list[int]:
        """The most appealing of the free cells in an area, best first."""
        cells = np.flatnonzero(within & self._free)
        ranking = np.argsort(-(appeal + self._luck)[cells], kind="stable")
        best: list[int] = cells[ranking[:_TRIES]].tolist()
        return best

    def _is_reachable(self, start: int, barred: set[int]) -> bool:
        """Whether there is a way from a cell to the middle of the map."""
        if start == self._middle:
            return True
        middle = self._grid.hex(self._middle)

        def least_cost(cell: int) -> int:
            return MOVE * self._grid.distance(self._grid.hex(cell), middle)

        return bool(cheapest_route(self._mobility.network.steps, start, self._middle, least_cost, barred))

    def _cuts_off_headquarters(self, built: set[int]) -> bool:
        """Whether building in these cells would close the last way to a headquarters that has one."""
        return any(
            self._is_reachable(cell, self._built) and not self._is_reachable(cell, built) for cell in self._headquarters
        )

    def _claim(self, candidates: list[int], is_headquarters: bool = False) -> int | None:
        """Take the first of some cells that cuts no headquarters off."""
        for cell in candidates:
            claimed = {cell} if self._twins is None else {cell, int(self._twins[cell])}
            built = self._built | claimed
            if self._cuts_off_headquarters(built) or (is_headquarters and not self._is_reachable(cell, built)):
                continue
            if is_headquarters:
                self._headquarters.append(cell)
            self._built = built
            self._free[list(claimed)] = False
            return cell
        return None

    def headquarters(self, country: str) -> int | None:
        """A cell for a headquarters: well back, near the middle of the country's breadth, and with few ways in."""
        field = self._field
        land = self._territories.land(country)
        usable = land & self._free
        if not usable.any():
            return None
        least_depth = self._rules.hq_depth
        ways_in = (self._mobility.network.costs > 0).sum(axis=1)
        wrong_ways_in = np.abs(ways_in - _GATES - self._rules.depots)
        middle = np.clip(np.median(field.breadth[usable]), -field.front, field.front)
        aside = np.abs(field.breadth - middle)
        wrong_depth = np.abs(self._depths - least_depth - _BEHIND)
        too_near = np.maximum(least_depth - self._depths, 0)
        appeal = -2.0 * wrong_ways_in - 0.6 * aside
        appeal -= 0.7 * wrong_depth + 5 * too_near
        appeal[too_near > 0] -= _LAST_RESORT / 2
        return self._claim(self._candidates(appeal, land), is_headquarters=True)

    def depot(self, country: str, headquarters: int) -> int | None:
        """A cell for a depot: in a gate of the headquarters, so long as enough are left open, or else near by."""
        distances = self._grid.distances(self._grid.hex(headquarters), np.arange(self._grid.size))
        gates = [cell for cell, _ in self._mobility.steps(headquarters) if cell not in self._built]
        appeal = -3.0 * distances - 0.5 * self._depths
        appeal[distances == 1] -= _LAST_RESORT
        if len(gates) > _GATES:
            appeal[gates] += _LAST_RESORT + 10
        return self._claim(self._candidates(appeal, self._territories.land(country)))

    def yard(self, side: str, members: list[str]) -> int | None:
        """A cell for a yard: on the border between allies, as far back as their headquarters but next to none."""
        territories = self._territories
        from_allies = [steps_from(self._grid, territories.land(country), 2 * _BEHIND) for country in members]
        appeal = -5.0 * np.max(from_allies, axis=0) - np.abs(self._depths - self._rules.hq_depth)
        is_headquarters = np.zeros(self._grid.size, bool)
        is_headquarters[self._headquarters] = True
        appeal[steps_from(self._grid, is_headquarters, 1) <= 1] -= _LAST_RESORT
        return self._claim(self._candidates(appeal, territories.territory(side)))
