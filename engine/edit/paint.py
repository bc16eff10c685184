"""Painting areas of hexes: ground, cover and works."""

from collections.abc import Sequence

import numpy as np

from engine.edit.edits import Edit, SetEdges, SetHexes, together
from engine.grid.hexes import Hex, Ints, Mask
from engine.grid.regions import flood
from engine.model.board import Board
from engine.model.limits import BadInput
from engine.model.terrain import EDGE_LAYERS, WATER, WORKS, works_bit

FILL_MATCHES = ("ground", "cover", "level")
"""The layers in which hexes must match to be filled together, unless the designer chooses others."""


def _land(board: Board, cells: Ints) -> Ints:
    """Those of some cells that are neither water nor void."""
    is_land_code = ~board.codes_like("ground", (*WATER, "void"))
    codes = board.flat("ground")[cells]
    return cells[is_land_code[codes]]


def paint_ground(board: Board, cells: Ints, ground: str) -> Edit:
    """Change the ground, and keep what may still lie on it. Water keeps only roads, rail and the mouths of streams."""
    painted = SetHexes("ground", cells, board.legend("ground").index(ground))
    like = board.built_in(ground)
    if like == "void":
        return together([painted, erase(board, cells)])
    if like not in WATER:
        return painted
    starts, directions = board.edges("stream", cells)
    ends = board.grid.beside(starts, directions)
    ends_in_new_water = np.isin(ends, cells, kind="table")
    ends_on_land = np.isin(ends, _land(board, ends[ends >= 0]))
    submerged = ends_in_new_water | ~ends_on_land
    return together(
        [
            painted,
            SetHexes("cover", cells, 0),
            SetHexes("works", cells, 0),
            SetEdges("track", *board.edges("track", cells), present=False),
            SetEdges("stream", starts[submerged], directions[submerged], present=False),
        ]
    )


def paint_cover(board: Board, cells: Ints, cover: str) -> Edit:
    """Change the cover of some cells. Water takes none."""
    return SetHexes("cover", _land(board, cells), board.legend("cover").index(cover))


def paint_works(board: Board, cells: Ints, works: str) -> Edit:
    """Add to whatever works the hexes have. Water takes none."""
    cells = _land(board, cells)
    return SetHexes("works", cells, board.flat("works")[cells] | np.uint8(works_bit(works)))


def paint(board: Board, cells: Ints, entry: str) -> Edit:
    """Paint any ground, cover or works."""
    if entry in board.legend("ground"):
        return paint_ground(board, cells, entry)
    if entry in board.legend("cover"):
        return paint_cover(board, cells, entry)
    if entry in WORKS:
        return paint_works(board, cells, entry)
    raise BadInput(f"“{entry}” is not a ground, cover or works entry of this map.")


def erase(board: Board, cells: Ints) -> Edit:
    """Clear everything that lies on the ground, and leave the ground and its height."""
    edges = [SetEdges(layer, *board.edges(layer, cells), present=False) for layer in EDGE_LAYERS]
    return together([SetHexes("cover", cells, 0), SetHexes("works", cells, 0), *edges])


def unpaint(board: Board, cells: Ints, entry: str) -> Edit:
    """Take one entry off some hexes, and leave all else. Ground goes back to open."""
    if entry in EDGE_LAYERS:
        return SetEdges(entry, *board.edges(entry, cells), present=False)
    if entry in WORKS:
        return SetHexes("works", cells, board.flat("works")[cells] & ~np.uint8(works_bit(entry)))
    layer = "ground" if entry in board.legend("ground") else "cover"
    has_entry = board.flat(layer)[cells] == board.legend(layer).index(entry)
    return SetHexes(layer, cells[has_entry], 0)


def fill_area(board: Board, start: Hex, matching: Sequence[str] = FILL_MATCHES, contiguous: bool = True) -> Ints:
    """The cells that are like `start` in each of the matching layers: those connected to it, or all.

    Hexes match in a layer of links or hexsides if both have some, or neither has.
    """
    alike: Mask = np.ones(board.grid.shape, bool)
    for name in matching:
        layer = board.layers[name] > 0 if name in EDGE_LAYERS else board.layers[name]
        alike &= layer == layer[start.row, start.col]
    return flood(board.grid, alike, start) if contiguous else np.flatnonzero(alike)
