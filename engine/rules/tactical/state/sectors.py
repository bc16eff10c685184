"""Finding the units or cells near a hex without looking through them all, so that a big game stays in proportion."""

from bisect import bisect_left, insort
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

from engine.grid.hexes import Grid
from engine.rules.tactical.state.ruler import Ruler
from engine.rules.tactical.state.units import TacticalUnit

T = TypeVar("T", bound=Hashable)

_SECTOR_SIDE = 8
FEW = 64
"""Up to this many things, it is quicker to look through them all."""


class Sectors(Generic[T]):
    """Things on the map, filed under the square of hexes in which each lies."""

    def __init__(self, grid: Grid) -> None:
        self._columns = grid.columns
        self._across = grid.columns // _SECTOR_SIDE + 1
        self._down = grid.rows // _SECTOR_SIDE + 1
        self._members: list[set[T]] = [set() for _ in range(self._across * self._down)]

    def at(self, cell: int) -> set[T]:
        """The things in a cell's sector, to be added to or taken from."""
        row, col = divmod(cell, self._columns)
        return self._members[row // _SECTOR_SIDE * self._across + col // _SECTOR_SIDE]

    def around(self, cell: int, radius: int) -> set[T]:
        """Everything within a radius of a cell, and perhaps more."""
        row, col = divmod(cell, self._columns)
        left = max((col - radius) // _SECTOR_SIDE, 0)
        right = min((col + radius) // _SECTOR_SIDE + 1, self._across)
        top = max((row - radius) // _SECTOR_SIDE, 0)
        bottom = min((row + radius) // _SECTOR_SIDE + 1, self._down)
        found: set[T] = set()
        for first in range(top * self._across, bottom * self._across, self._across):
            found.update(*self._members[first + left : first + right])
        return found


class CellSet:
    """A set of cells that can give those near a hex. Read `cells` freely, but change it only by the methods."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self.cells: set[int] = set()
        self._sectors: Sectors[int] | None = None
        """None for as long as the cells have always been few."""

    def add(self, cell: int) -> None:
        self.cells.add(cell)
        if self._sectors:
            self._sectors.at(cell).add(cell)
        elif len(self.cells) > FEW:
            self._sectors = Sectors(self._grid)
            for member in self.cells:
                self._sectors.at(member).add(member)

    def discard(self, cell: int) -> None:
        self.cells.discard(cell)
        if self._sectors:
            self._sectors.at(cell).discard(cell)

    def replace(self, cells: Iterable[int]) -> None:
        """Make it hold just these cells."""
        for cell in list(self.cells):
            self.discard(cell)
        for cell in cells:
            self.add(cell)

    def around(self, cell: int, radius: int) -> set[int]:
        """All its cells within a radius, and perhaps more."""
        return self._sectors.around(cell, radius) if self._sectors else self.cells


class Roster:
    """Units in a fixed order, which decides such things as who fires first. It can give those near a hex."""

    def __init__(self, ruler: Ruler, units: Iterable[TacticalUnit] = ()) -> None:
        self._ruler = ruler
        self.units: list[TacticalUnit] = []
        self.ranks: dict[TacticalUnit, int] = {}
        """For each unit, a number that rises along the list."""
        self._sectors: Sectors[TacticalUnit] | None = None
        """None for as long as the units have always been few."""
        for unit in units:
            self.append(unit)

    def append(self, unit: TacticalUnit) -> None:
        rank = self.ranks[self.units[-1]] + 1 if self.units else 0
        self.insert(unit, rank)

    def insert(self, unit: TacticalUnit, rank: int) -> None:
        self.ranks[unit] = rank
        insort(self.units, unit, key=self.ranks.__getitem__)
        if self._sectors:
            self._sectors.at(unit.cell).add(unit)
        elif len(self.units) > FEW:
            self._sectors = Sectors(self._ruler.grid)
            for member in self.units:
                self._sectors.at(member.cell).add(member)

    def remove(self, unit: TacticalUnit) -> None:
        place = bisect_left(self.units, self.ranks[unit], key=self.ranks.__getitem__)
        del self.units[place]
        del self.ranks[unit]
        if self._sectors:
            self._sectors.at(unit.cell).remove(unit)

    def move(self, unit: TacticalUnit, cell: int) -> None:
        """Change a unit's cell."""
        if self._sectors:
            self._sectors.at(unit.cell).remove(unit)
            self._sectors.at(cell).add(unit)
        unit.cell = cell

    def around(self, cells: Sequence[int], radius: int) -> Collection[TacticalUnit]:
        """All the units within a radius of any of some cells, and perhaps more, in no fixed order."""
        if not self._sectors:
            return self.units
        middle = cells[len(cells) // 2]
        furthest = max([self._ruler.distance(middle, cell) for cell in cells])
        return self._sectors.around(middle, furthest + radius)

    def near(self, cell: int, radius: int) -> dict[TacticalUnit, int]:
        """The units within a radius, in their order, each with its distance."""
        if not self._sectors:
            return self._ruler.units_within(cell, radius, self.units) if self.units else {}
        gaps = self._ruler.units_within(cell, radius, self._sectors.around(cell, radius))
        return {unit: gaps[unit] for unit in sorted(gaps, key=self.ranks.__getitem__)}
