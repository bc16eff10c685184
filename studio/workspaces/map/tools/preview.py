"""Showing where a shape would be painted."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QPainter

from engine.grid import plane
from engine.grid.hexes import Grid, Hex
from engine.grid.hexsides import Hexside
from studio.render.ink import Paint, path_of, pen, with_opacity
from studio.render.overview import flat_colour
from studio.render.patch import Box
from studio.render.pieces import SELECTED
from studio.render.quick_marks import hexside_lines, paint_border, paint_cells, paint_path
from studio.render.relief import level_colour
from studio.workspaces.map.paintbox import Paintbox
from studio.workspaces.map.shapes import Shape

_ERASING_COLOUR = "#ff8a7a"


def paint_preview(painter: QPainter, view: Box, paintbox: Paintbox, shape: Shape, erasing: bool) -> None:
    """Tint all that drawing a shape would change, in the colour of the tile in hand."""
    grid = paintbox.document.board.grid
    colour = _ERASING_COLOUR if erasing else _tile_colour(paintbox)
    for target in paintbox.affected(shape):
        if paintbox.tile.kind == "link" and target.chain:
            _paint_chain(painter, grid, view, target.chain, colour)
        elif paintbox.tile.kind == "hexside" and target.hexsides:
            _paint_hexsides(painter, grid, target.hexsides, colour)
        else:
            paint_cells(painter, grid, view, target.cells, with_opacity(colour, 0.3 if erasing else 0.55))


def _tile_colour(paintbox: Paintbox) -> Paint:
    tile = paintbox.tile
    style = paintbox.document.terrain_cache.style
    if tile.sets_level:
        return level_colour(style, paintbox.level)
    if tile.kind == "height":
        return "#ffffff"
    colour, opacity = flat_colour(paintbox.document.board, style.tileset.colours, tile.entry)
    has_own_colour = opacity or tile.entry == "open"
    return colour if has_own_colour else SELECTED


def _paint_chain(painter: QPainter, grid: Grid, view: Box, chain: Sequence[Hex], colour: Paint) -> None:
    # The first hex is doubled, so that even a chain of one hex has two ends.
    cols, rows = np.array([chain[0], *chain]).T
    paint_path(painter, plane.centres(grid, cols, rows), colour)
    paint_cells(painter, grid, view, grid.cells([chain[-1]]), with_opacity(colour, 0.2))


def _paint_hexsides(painter: QPainter, grid: Grid, hexsides: Sequence[Hexside], colour: Paint) -> None:
    on_map = [(grid.cell(at), direction) for at, direction in hexsides if at in grid]
    cells, directions = np.array(on_map, np.int64).reshape(-1, 2).T
    lines = hexside_lines(grid, cells, directions)
    painter.strokePath(path_of(lines), pen(with_opacity(colour, 0.9), 10))
    paint_border(painter, lines)
