"""The pairing of hexes that makes a map the same for both sides."""

import numpy as np

from engine.grid.hexes import Grid, Hex, Ints, Whole, opposite


def _fits_half_turn(grid: Grid) -> bool:
    """Whether a grid fits itself turned half round, as it does with an even count of staggered lines.

    Any other fits its reflection.
    """
    lines = grid.columns if grid.orientation == "flat" else grid.rows
    return lines % 2 == 0


def faces_east(grid: Grid) -> bool:
    """Whether twins lie east and west of each other, rather than north and south."""
    if _fits_half_turn(grid):
        return grid.columns >= grid.rows
    return grid.orientation == "flat"


def _twin(grid: Grid, col: Whole, row: Whole) -> tuple[Whole, Whole]:
    mirrored_col = grid.columns - 1 - col
    mirrored_row = grid.rows - 1 - row
    if _fits_half_turn(grid):
        return mirrored_col, mirrored_row
    if grid.orientation == "flat":
        return mirrored_col, row
    return col, mirrored_row


def twin(grid: Grid, at: Hex) -> Hex:
    """The hex that is to the other side what this hex is to one."""
    return Hex(*_twin(grid, at.col, at.row))


def twin_cells(grid: Grid) -> Ints:
    """Every cell's twin."""
    cols, rows = grid.split(np.arange(grid.size))
    return grid.join(*_twin(grid, cols, rows))


def twin_direction(grid: Grid, direction: int) -> int:
    """The direction from a hex's twin that matches a direction from the hex."""
    if _fits_half_turn(grid):
        return opposite(direction)
    if grid.orientation == "flat":
        return -direction % 6  # North stays north.
    return (2 - direction) % 6  # East, which is direction 1, stays east.
