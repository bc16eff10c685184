"""Connected areas of hexes."""

import numpy as np

from engine.grid.hexes import Grid, Hex, Ints, Mask

_AXIAL_NEIGHBOURS = np.array([[0, 1, 1], [1, 1, 1], [1, 1, 0]])


def regions(grid: Grid, member: Mask) -> Ints:
    """Number the connected areas of a mask from 1; hexes outside it get 0."""
    from scipy.ndimage import label

    q, r = grid.axial(np.arange(grid.columns)[None, :], np.arange(grid.rows)[:, None])
    q, r = q - q.min(), r - r.min()
    sheared = np.zeros((int(r.max()) + 1, int(q.max()) + 1), dtype=bool)
    sheared[r, q] = member
    numbered: Ints = label(sheared, _AXIAL_NEIGHBOURS)[0][r, q]
    return numbered


def flood(grid: Grid, member: Mask, start: Hex) -> Ints:
    """The cells of the mask that are connected to `start`; none if `start` is outside it."""
    numbered = regions(grid, member)
    return np.flatnonzero(member & (numbered == numbered[start.row, start.col]))


def largest_region(grid: Grid, member: Mask) -> Mask:
    numbered = regions(grid, member)
    largest: Mask = member & (numbered == np.bincount(numbered[member], minlength=1).argmax())
    return largest


def steps_from(grid: Grid, member: Mask, farthest: int) -> Ints:
    """For each cell, how many hexes away the nearest cell of a mask is. Any beyond `farthest` gets one more."""
    steps = np.where(member, 0, farthest + 1)
    frontier = grid.fringe(member)
    for step in range(1, farthest + 1):
        beyond = np.unique(grid.beside(frontier[:, None], np.arange(6)))
        frontier = beyond[(beyond >= 0) & (steps[beyond] > step)]
        steps[frontier] = step
    return steps
