"""Shaping the land."""

from contextlib import suppress

import numpy as np

from engine.edit.edits import Edit, SetHexes, together
from engine.edit.paint import paint_ground
from engine.grid import plane
from engine.grid.hexes import Floats, Grid, Hex, Ints, Mask
from engine.grid.regions import flood
from engine.model.board import Board
from engine.model.limits import BadInput
from engine.model.terrain import TOP_LEVEL, WATER, works_bit

_HEXES_A_LEVEL = 3
"""How fast the land falls away beyond what has been sketched."""
_MANY_CELLS = 2000
"""With more than this, it is quicker to find their fringe than to look round each."""


def set_levels(board: Board, cells: Ints, wanted: Ints | int, auto_contour: bool) -> Edit:
    """Raise or lower some cells to given levels.

    Auto-contour terraces the ground around, so that no step exceeds one level but at an escarpment.
    """
    wanted = np.clip(wanted, 0, TOP_LEVEL).astype(np.uint8)
    if not auto_contour:
        return SetHexes("level", cells, wanted)
    levels = board.flat("level").astype(np.int8)
    levels[cells] = wanted
    settled: Mask = np.zeros(board.grid.size, bool)
    settled[cells] = True
    is_escarpment = (board.flat("works") & works_bit("escarpment")) > 0
    front = board.grid.fringe(settled) if len(cells) > _MANY_CELLS else cells
    # Each round brings the next ring of hexes to within one level of the last.
    while len(front):
        neighbours = board.grid.beside(front[:, None], np.arange(6))
        indices, directions = np.nonzero((neighbours >= 0) & ~settled[neighbours])
        inner = front[indices]
        outer = neighbours[indices, directions]
        drop = levels[inner] - levels[outer]
        higher = np.where(drop > 0, inner, outer)
        too_steep = (np.abs(drop) > 1) & ~is_escarpment[higher]
        terraced = levels[inner] - np.sign(drop)
        levels[outer[too_steep]] = terraced[too_steep]
        front = np.unique(outer[too_steep])
        settled[front] = True
    changed = np.flatnonzero(settled)
    return SetHexes("level", changed, levels[changed].astype(np.uint8))


def _local_mean(grid: Grid, values: Floats | Ints, cells: Ints) -> Floats:
    """The mean of each cell and its six neighbours. The cell stands in for any that are off the map."""
    neighbours = grid.beside(cells[:, None], np.arange(6))
    neighbours = np.where(neighbours >= 0, neighbours, cells[:, None])
    mean: Floats = (values[neighbours].sum(axis=1, dtype=float) + values[cells]) / 7
    return mean


def smooth(board: Board, cells: Ints) -> Edit:
    """Bring some cells towards the levels of their neighbours."""
    mean = _local_mean(board.grid, board.flat("level"), cells)
    return SetHexes("level", cells, np.rint(mean).astype(np.uint8))


def basin(board: Board, start: Hex, level: int) -> Ints:
    """The cells that would be covered if `start` were flooded up to a level: all that connect and lie below it."""
    below = (board.layers["level"] < level) & ~board.where("ground", ["void"])
    return flood(board.grid, below, start)


def flood_to(board: Board, cells: Ints, level: int, with_water: bool) -> Edit:
    """Fill a hollow with earth up to a level, or with a lake that lies one level lower than that shore."""
    if not with_water:
        return SetHexes("level", cells, level)
    return together([SetHexes("level", cells, max(level - 1, 0)), paint_ground(board, cells, "lake")])


def fill_in_heights(board: Board, within: Mask | None = None) -> Edit:
    """Give a height to every dry hex at level 0, sloping evenly between the levels that have been sketched.

    Sketched hexes and water keep their levels. Beyond the sketch, the land falls gently away.
    """
    from scipy.interpolate import LinearNDInterpolator
    from scipy.spatial import KDTree, QhullError

    grid = board.grid
    levels = board.flat("level")
    if not levels.any():
        raise BadInput(
            "Sketch some contours or spot heights first: choose Height in the tiles, and switch off auto-contour."
        )
    known = (levels > 0) | board.where("ground", WATER).reshape(-1)
    points = plane.centres(grid, *grid.split(np.arange(grid.size))) / plane.FLAT_TO_FLAT
    sketch = grid.fringe(known)
    blank = np.flatnonzero(~known)
    if not len(blank):
        return together([])
    surface = np.where(known, levels, np.nan)
    with suppress(QhullError):  # the sketch is a point or a line, and so has no inside
        surface[blank] = LinearNDInterpolator(points[sketch], levels[sketch])(points[blank])
    edge = grid.fringe(~np.isnan(surface))
    beyond = np.flatnonzero(np.isnan(surface))
    if len(beyond):
        distances, nearest = KDTree(points[edge]).query(points[beyond])
        surface[beyond] = np.maximum(surface[edge[nearest]] - distances / _HEXES_A_LEVEL, 0)
    # Smoothing takes out the creases between the interpolator's triangles.
    surface[blank] = _local_mean(grid, surface, blank)
    if within is not None:
        blank = blank[within[blank]]
    return SetHexes("level", blank, np.rint(surface[blank]).astype(np.uint8))
