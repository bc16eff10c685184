"""A random map while it is being made, and what every stage of the making shares."""

import random
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.generate.names import place_names
from engine.grid import plane
from engine.grid.hexes import Floats, Mask
from engine.grid.noise import noise
from engine.grid.regions import regions
from engine.model.board import Board
from engine.model.terrain import COVERS, GROUNDS

# Each octave of noise is about half the size and half the strength of the last. Exact halves would line up.
_OCTAVE_FREQUENCY = 2.1
_OCTAVE_STRENGTH = 0.48
# The map is moved off the origin, where the lattices of all the octaves meet.
_OFFSET_X = 91.7
_OFFSET_Y = 53.3


class Pattern(IntEnum):
    """What a field of noise is for. Each has its own, so that the woods do not follow the marshes."""

    HILLS = 1
    UPLANDS = 2
    MEANDERS = 3
    BEACHES = 4
    SITES = 5
    MARSH = 6
    ROUGH = 7
    SAND = 8
    WOODS = 9
    LIGHT_WOODS = 10
    FIELDS = 11
    COASTLINE = 12
    CLIFFS = 13


def ranked(values: Floats) -> Floats:
    """Each value's place among them all, from 0 up to 1, so that a threshold picks an exact share."""
    ranks = np.empty(len(values))
    ranks[np.argsort(values, kind="stable")] = np.arange(len(values)) / len(values)
    return ranks


def top_share(values: Floats, share: float) -> Mask:
    """The cells with the highest values, up to a share of them all. With a share of zero or less there are none."""
    return ranked(values) > 1 - share


class MapDraft:
    """A board that is being filled in, with its dice and its noise. Every mask and array here is by cell.

    The stages' weights and thresholds were chosen for the look of the result. Changing one changes every seed's map.
    """

    def __init__(self, board: Board, seed: int, symmetric: bool) -> None:
        self.board = board
        self.grid = board.grid
        self.symmetric = symmetric
        self._seed = seed
        self.dice = random.Random(seed)
        self.names = place_names(board.survey.climate, seed)
        self.neighbours = self.grid.neighbour_table()
        self.rim: Mask = np.asarray((self.neighbours < 0).any(axis=1))
        centres = plane.centres(self.grid, *self.grid.split(np.arange(self.grid.size))) / plane.FLAT_TO_FLAT
        self._x, self._y = centres.T

    def position(self) -> tuple[Floats, Floats]:
        """How far east and how far south each cell is, as shares of the map."""
        return self._x / self._x.max(), self._y / self._y.max()

    def noise(self, pattern: Pattern, wavelength: float, octaves: int = 3) -> Floats:
        """A smooth random field around zero, with features about `wavelength` hexes across and finer ones on top."""
        total = np.zeros(self.grid.size)
        for octave in range(octaves):
            # The factors keep the seeds of all maps, patterns and octaves apart.
            seed = self._seed * 1009 + pattern * 7 + octave
            finer = wavelength / _OCTAVE_FREQUENCY**octave
            total += noise(self._x + _OFFSET_X, self._y + _OFFSET_Y, finer, seed) * _OCTAVE_STRENGTH**octave
        return total

    def paint(self, layer: str, entry: str, where: Mask) -> None:
        """Give some cells a built-in ground or cover."""
        legend = GROUNDS if layer == "ground" else COVERS
        self.board.flat(layer)[where] = legend.index(entry)

    def having(self, layer: str, *entries: str) -> Mask:
        """The cells that have any of some grounds or covers."""
        return self.board.where(layer, entries).reshape(-1)

    def of_neighbours(self, values: NDArray[Any], off_map: int) -> NDArray[Any]:
        """For each cell, the values of its six neighbours, with a stand-in for any that is off the map."""
        # A missing neighbour is -1, which picks the stand-in from the end.
        return np.append(values, off_map)[self.neighbours]

    def around(self, where: Mask, steps: int = 1) -> Mask:
        """The cells within some steps of any in a mask."""
        for _ in range(steps):
            where = where | self.of_neighbours(where, off_map=False).any(axis=1)
        return where

    def without_specks(self, where: Mask, least: int) -> Mask:
        """A mask less its connected areas of fewer than some cells."""
        numbers = regions(self.grid, where.reshape(self.grid.shape)).reshape(-1)
        sizes = np.bincount(numbers)
        kept: Mask = where & (sizes[numbers] >= least)
        return kept
