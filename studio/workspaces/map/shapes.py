"""The shapes that the painting tools draw."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.grid.hexes import Grid, Hex, Ints
from engine.grid.hexsides import Hexside
from engine.grid.motions import Motion


def no_cells() -> Ints:
    return np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False)
class Shape:
    """Part of the map, in the three forms that tiles take: an area, a chain through hexes, and hexsides."""

    cells: Ints = field(default_factory=no_cells)
    chain: Sequence[Hex] = ()
    hexsides: Sequence[Hexside] = ()

    def moved(self, grid: Grid, motion: Motion) -> "Shape":
        """The shape turned or mirrored."""
        cells = motion.cells(grid, self.cells)
        chain = [motion.hex(grid, at) for at in self.chain]
        hexsides = [(motion.hex(grid, at), motion.direction(grid, direction)) for at, direction in self.hexsides]
        return Shape(cells, chain, hexsides)
