"""Finding the sea from heights alone. A file shows it as a flat at 0 m, as depths, or by having no heights there."""

from collections.abc import Iterator

import numpy as np

from engine.formats.account import Account
from engine.formats.earth.relief import Relief
from engine.grid.hexes import Grid, Hex, Ints, Mask
from engine.grid.regions import regions

_LEAST_HEXES = 4
_WIDE_HEXES = 200
"""A flat of this many hexes is sea even if it does not reach the map's edge."""
_SEA_LEVEL_WITHIN = 0.5
_FLAT_SPREAD = 1.5
"""A hex is a flat at 0 m if its mean height, and the spread of its heights, are within these many metres."""
_MOST_MAPPED_LAND = 0.25
"""A stretch is land if the features show this share of it to be."""
_MOST_LOWER_SHORE = 0.3
_POLDER_DEPTH = -12
"""No drained land lies lower than this."""
_SHORE_HEIGHT = 15
"""Where there is sea beside it, some of a shore comes down to this height."""


class _SeaFinder:
    """Finds the stretches of a map that look like sea, in each of the three ways."""

    def __init__(self, grid: Grid, relief: Relief, mapped_land: Mask) -> None:
        self.grid = grid
        self.metres = relief.metres.reshape(-1)
        self.spread = relief.spread.reshape(-1)
        self.covered = relief.covered.reshape(-1)
        self.mapped_land = mapped_land
        rim = np.ones(grid.shape, bool)
        rim[1:-1, 1:-1] = False
        self.rim = rim.reshape(-1)

    def stretches(self, where: Mask) -> Iterator[Ints]:
        """The cells of each stretch that has more than a few."""
        numbered = regions(self.grid, where.reshape(self.grid.shape)).reshape(-1)
        order = np.argsort(numbered, kind="stable")
        starts = np.flatnonzero(np.diff(numbered[order])) + 1
        for cells in np.split(order, starts):
            if numbered[cells[0]] and len(cells) >= _LEAST_HEXES:
                yield cells

    def shore(self, cells: Ints) -> Ints:
        """The cells around a stretch that have heights."""
        around = np.setdiff1d(self.grid.beside(cells[:, None], np.arange(6)), cells)
        around = around[around >= 0]
        known: Ints = around[~np.isnan(self.metres[around])]
        return known

    def is_open(self, cells: Ints) -> bool:
        """Whether a stretch reaches the map's edge, and the features do not show it to be land."""
        return bool(self.rim[cells].any() and self.mapped_land[cells].mean() < _MOST_MAPPED_LAND)

    def flats(self) -> Iterator[Ints]:
        """The stretches that lie flat at 0 m."""
        flat = (np.abs(self.metres) < _SEA_LEVEL_WITHIN) & (self.spread < _FLAT_SPREAD)
        # SRTM has no tiles of open sea, so what no file covers is sea too if it adjoins some.
        for cells in self.stretches(flat | ~self.covered):
            flat_cells = cells[flat[cells]]
            if len(flat_cells) < _LEAST_HEXES or self.mapped_land[flat_cells].mean() >= _MOST_MAPPED_LAND:
                continue
            # Land that slopes gently through 0 m has lower ground all along one side.
            shore = self.shore(cells)
            is_slope = len(shore) > 0 and (self.metres[shore] < -_SEA_LEVEL_WITHIN).mean() > _MOST_LOWER_SHORE
            if not is_slope and (self.rim[cells].any() or len(flat_cells) >= _WIDE_HEXES):
                yield cells

    def depths(self) -> Iterator[Ints]:
        """The stretches below sea level, of which a tenth or more is too deep to be drained land."""
        for cells in self.stretches(self.metres < _SEA_LEVEL_WITHIN):
            if self.is_open(cells) and np.percentile(self.metres[cells], 10) < _POLDER_DEPTH:
                yield cells

    def voids(self) -> Iterator[Ints]:
        """The stretches with no heights, of whose shore a quarter or more comes down near to sea level."""
        for cells in self.stretches(np.isnan(self.metres)):
            shore = self.shore(cells)
            if self.is_open(cells) and len(shore) and self.covered[cells].sum() >= _LEAST_HEXES:
                lowest = self.metres[shore] - 2 * self.spread[shore]
                if np.percentile(lowest, 25) < _SHORE_HEIGHT:
                    yield cells

    def middle(self, cells: Ints) -> Hex:
        return self.grid.hex(int(cells[len(cells) // 2]))


def sea_from_heights(grid: Grid, relief: Relief, mapped_land: Mask, account: Account) -> Mask:
    """The cells of sea. `mapped_land` has those that the features show to be land, which stay so."""
    finder = _SeaFinder(grid, relief, mapped_land)
    sea = np.zeros(grid.size, bool)
    for cells in finder.flats():
        sea[cells] = True
    guesses = {
        "Ground below sea level that reaches the map's edge was taken for the sea floor": finder.depths(),
        "Where the file has no heights beside low ground, the void was taken for sea": finder.voids(),
    }
    for guess, stretches in guesses.items():
        cells = np.concatenate([np.zeros(0, int), *stretches])
        if not sea[cells].all():
            sea[cells] = True
            account.doubt(f"{guess}. If it is land, import again with no sea.", finder.middle(cells))
    return sea & ~mapped_land
