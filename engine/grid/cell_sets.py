"""Sets of cells as the bits of an integer, for a computer player that floods the map thousands of times a turn."""

from collections.abc import Iterable

import numpy as np

from engine.grid.hexes import Grid, Ints, Mask

CellSet = int
"""One bit for each cell. `|`, `&` and `& ~` give the union, the intersection and the difference."""


class CellSets:
    """Makes and spreads sets of the cells in one part of a grid. Any cell outside that part is left out of them."""

    def __init__(self, grid: Grid, cells: Ints) -> None:
        # In axial coordinates every hex has its neighbours in the same places, so that shifting a set moves it.
        q, r = grid.axial(*grid.split(cells))
        # A spare bit ends each column, so that no shift carries a cell into the next.
        self._column: int = int(r.max() - r.min()) + 2
        self._cells = cells
        self._places = (q - q.min()).astype(np.int64) * self._column + (r - r.min())
        self._length = int(self._places.max()) + 1
        places: list[int] = self._places.tolist()
        self._bits: dict[int, CellSet] = {cell: 1 << place for cell, place in zip(cells.tolist(), places, strict=True)}
        self.whole = self.of(self._bits)

    def only(self, cell: int) -> CellSet:
        """The set of one cell."""
        return self._bits.get(cell, 0)

    def of(self, cells: Iterable[int]) -> CellSet:
        members = 0
        for cell in cells:
            members |= self._bits.get(cell, 0)
        return members

    def where(self, mask: Mask) -> CellSet:
        """The set of the cells of a flat mask of the whole grid."""
        bits = np.zeros(self._length, bool)
        bits[self._places] = mask[self._cells]
        return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")

    def spread(self, members: CellSet) -> CellSet:
        """A set with all its neighbours."""
        with_above = members | members >> 1
        with_below = members | members << 1
        return (with_above | with_below | with_above << self._column | with_below >> self._column) & self.whole

    def flood(self, start: CellSet, passable: CellSet) -> CellSet:
        """The passable cells that are connected to any passable cell of a set."""
        reached = start & passable
        while (further := self.spread(reached) & passable) != reached:
            reached = further
        return reached
