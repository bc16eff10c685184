"""What everybody knows of a battle: the ground, the rules, the weather and the lines of sight."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from engine.grid.hexes import Ints, axial_length
from engine.grid.sight import Sight
from engine.model.board import Board
from engine.rules.tactical.equipment import LONGEST_DIRECT_RANGE
from engine.rules.tactical.settings import Environment, Radius, Settings
from engine.rules.tactical.terrain import Terrain
from engine.rules.tactical.troops import Troop


@dataclass(frozen=True, slots=True)
class Outlook:
    """Everything with a clear line from one hex, whatever the light."""

    cells: Ints
    """Nearest first."""
    within: list[int]
    """How many of the cells lie within each radius."""
    ranges: bytes
    """A square of axial steps around the hex, holding the range of each that is in the clear and 0 for the rest."""


class Battlefield:
    def __init__(self, board: Board, settings: Settings, environment: Environment) -> None:
        self.grid, self.settings, self.environment = board.grid, settings, environment
        self.terrain = Terrain(board, settings, environment)
        self.outlook = lru_cache(maxsize=8192)(self._outlook)
        radii = [radius for _, radius in settings.seeing if isinstance(radius, Radius)]
        self.horizon = max(LONGEST_DIRECT_RANGE, *(max(radius.stationary, radius.moving) for radius in radii))
        self._span = 2 * self.horizon + 1

    @cached_property
    def axial(self) -> tuple[Ints, Ints]:
        return self.grid.axial(*self.grid.split(np.arange(self.grid.size, dtype=np.int32)))

    @cached_property
    def _places(self) -> tuple[memoryview, memoryview]:
        return self.axial[0].data, self.axial[1].data

    @cached_property
    def sight(self) -> Sight:
        levels = self.terrain.board.flat("level")
        return Sight(self.grid, levels, levels + self.terrain.columns["height"])

    def between(self, start: int, end: int) -> tuple[int, int]:
        q, r = self._places
        return q[end] - q[start], r[end] - r[start]

    def distance(self, start: int, end: int) -> int:
        q, r = self._places
        dq, dr = q[end] - q[start], r[end] - r[start]
        return (abs(dq) + abs(dr) + abs(dq + dr)) >> 1

    def bearing(self, start: int, end: int) -> int:
        return self.grid.bearing(self.grid.hex(start), self.grid.hex(end))

    def in_front(self, troop: Troop, cell: int) -> bool:
        """Exactly 90 degrees from the facing is still front."""
        return self.grid.alignment(troop.facing, *self.between(troop.cell, cell)) >= 0

    def _outlook(self, cell: int) -> Outlook:
        cells = self.sight.field_of_view(self.grid.hex(cell), self.horizon)
        dq, dr = (axis[cells] - axis[cell] for axis in self.axial)
        distances = axial_length(dq, dr)
        ranges = np.zeros((self._span, self._span), np.uint8)
        ranges[dq + self.horizon, dr + self.horizon] = distances
        within = np.bincount(distances, minlength=self.horizon + 1).cumsum().tolist()
        return Outlook(cells[np.argsort(distances, kind="stable")].astype(np.int32), within, ranges.tobytes())

    def clear_range(self, start: int, end: int) -> int:
        """The range between two hexes if the line is clear and within the horizon, otherwise 0."""
        (dq, dr), horizon = self.between(start, end), self.horizon
        if abs(dq) > horizon or abs(dr) > horizon:
            return 0
        return self.outlook(start).ranges[(dq + horizon) * self._span + dr + horizon]

    def clear_ranges(self, starts: list[int], ends: Ints) -> Ints:
        """`clear_range` from each start (rows) to each end (columns)."""
        dq, dr = (axis[ends] - axis[starts][:, None] for axis in self.axial)
        near = np.maximum(np.abs(dq), np.abs(dr)) <= self.horizon
        squares = np.frombuffer(b"".join(self.outlook(start).ranges for start in starts), np.uint8)
        places = np.where(near, (dq + self.horizon) * self._span + dr + self.horizon, 0)
        ranges: Ints = squares[places + np.arange(len(starts))[:, None] * self._span**2]
        return ranges

    def view_radius(self, troop: Troop | None) -> int:
        """How far a unit sees, or for None a halted one with unaided eyes. Vision aids matter only at night."""
        seeing, lighting = self.settings.seeing, self.environment.lighting
        radius: Radius = getattr(seeing, lighting)
        if lighting == "night" and troop:
            radius = (
                seeing.thermal if troop.has("thermal") else seeing.night_vision if troop.has("night_vision") else radius
            )
        weather = self.environment.precipitation
        lost = (
            0 if weather == "none" else seeing.light_precipitation if weather == "light" else seeing.heavy_precipitation
        )
        return max(1, (radius.moving if troop and troop.moved else radius.stationary) - lost)

    def in_view(self, troop: Troop) -> Ints:
        outlook = self.outlook(troop.cell)
        return outlook.cells[: outlook.within[self.view_radius(troop)]]

    def sighted_range(self, troop: Troop, cell: int) -> int:
        """The range to a hex that a unit can aim at, otherwise 0. Under simple spotting only obstructions matter."""
        distance = self.clear_range(troop.cell, cell)
        return distance if distance and (self.settings.simple_spotting or distance <= self.view_radius(troop)) else 0
