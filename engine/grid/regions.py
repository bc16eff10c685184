"""Connected areas of hexes."""

import numpy as np

from engine.grid.hexes import Grid, Hex, Ints, Mask

_AXIAL_NEIGHBOURS = np.array([[0, 1, 1], [1, 1, 1], [1, 1, 0]])


def regions(grid: Grid, member: Mask) -> Ints:
    """Number the connected areas of a mask from 1; hexes outside it get 0."""
    from scipy.ndimage import label

    # In axial coordinates every hex has its neighbours in the same places, which is what `label` needs.
    q, r = grid.axial(np.arange(grid.columns)[None, :], np.arange(grid.rows)[:, None])
    q, r = q - q.min(), r - r.min()
    sheared = np.zeros((int(r.max()) + 1, int(q.max()) + 1), dtype=bool)
    sheared[r, q] = member
    sheared_numbers, _ = label(sheared, _AXIAL_NEIGHBOURS)
    numbers: Ints = sheared_numbers[r, q]
    return numbers


def flood(grid: Grid, member: Mask, start: Hex) -> Ints:
    """The cells of the mask that are connected to `start`; none if `start` is outside it."""
    numbers = regions(grid, member)
    return np.flatnonzero(member & (numbers == numbers[start.row, start.col]))


def largest_region(grid: Grid, member: Mask) -> Mask:
    """A mask with only its largest connected area."""
    numbers = regions(grid, member)
    sizes = np.bincount(numbers[member], minlength=1)
    largest: Mask = member & (numbers == sizes.argmax())
    return largest


def steps_from(grid: Grid, member: Mask, farthest: int) -> Ints:
    """For each cell, how many hexes away the nearest cell of a mask is. Any beyond `farthest` gets one more."""
    steps = np.where(member, 0, farthest + 1)
    frontier = grid.fringe(member)
    for step in range(1, farthest + 1):
        neighbours = np.unique(grid.beside(frontier[:, None], np.arange(6)))
        frontier = neighbours[(neighbours >= 0) & (steps[neighbours] > step)]
        steps[frontier] = step
    return steps
