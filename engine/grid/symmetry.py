"""The pairing of hexes that makes a map the same for both sides."""

import numpy as np

from engine.grid.hexes import Grid, Hex, Ints, Whole, opposite


def _turns(grid: Grid) -> bool:
    """A grid with an even count of staggered lines fits itself turned half round; any other fits its reflection."""
    return (grid.columns if grid.orientation == "flat" else grid.rows) % 2 == 0


def faces_east(grid: Grid) -> bool:
    """Whether twins lie east and west of each other, rather than north and south."""
    return grid.columns >= grid.rows if _turns(grid) else grid.orientation == "flat"


def _twin(grid: Grid, col: Whole, row: Whole) -> tuple[Whole, Whole]:
    across = grid.columns - 1 - col
    down = grid.rows - 1 - row
    if _turns(grid):
        return across, down
    return (across, row) if grid.orientation == "flat" else (col, down)


def twin(grid: Grid, at: Hex) -> Hex:
    return Hex(*_twin(grid, at.col, at.row))


def twin_cells(grid: Grid) -> Ints:
    return grid.join(*_twin(grid, *grid.split(np.arange(grid.size))))


def twin_direction(grid: Grid, direction: int) -> int:
    if _turns(grid):
        return opposite(direction)
    return -direction % 6 if grid.orientation == "flat" else (2 - direction) % 6
