"""Quick, flat marks for hexes: an edit that is still being drawn in detail, a brush's outline, a selection."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from engine.edit.edits import Change
from engine.grid import plane
from engine.grid.hexes import Floats, Grid, Ints, Mask
from engine.model.board import Board
from engine.model.terrain import EDGE_LAYERS, LINKS
from studio.render.ink import Paint, image_of, path_of, pen, rgb, tint
from studio.render.overview import flat_colour, hex_colours
from studio.render.patch import Box, Style

_MOST_OUTLINED = 6000


def hexagons(grid: Grid, cells: Ints) -> QPainterPath:
    return path_of(plane.centres(grid, *grid.split(cells))[:, None] + plane.corners(grid), winding=True)


def hexside_lines(grid: Grid, cells: Ints, directions: Ints) -> Floats:
    ends = plane.corners(grid)[(directions[:, None] + np.arange(2)) % 6]
    return plane.centres(grid, *grid.split(cells))[:, None] + ends


def paint_wet(painter: QPainter, board: Board, style: Style, change: Change) -> None:
    grid = board.grid
    cells = np.unique(change.cells)
    if change.touches("ground", "cover", "level", "works"):
        colours = hex_colours(board, style, cells)
        for colour in np.unique(colours).tolist():
            painter.fillPath(hexagons(grid, cells[colours == colour]), tint(QColor.fromRgb(colour), 0.85))
    for layer in filter(change.touches, EDGE_LAYERS):
        starts, directions = board.edges(layer, cells)
        lines = hexside_lines(grid, starts, directions)
        if layer in LINKS:
            lines = np.stack([plane.centres(grid, *grid.split(starts)), lines.mean(axis=1)], axis=1)
        painter.strokePath(path_of(lines), pen(flat_colour(board, style.tileset.colours, layer)[0], 4))


def cells_in(grid: Grid, view: Box) -> Ints:
    """The cells that may show in a rectangle, as rows and columns."""
    across, down = plane.pitch(grid)
    cols = np.arange(max(0, int(view.left // across) - 1), min(grid.columns, int(view.right // across) + 1))
    rows = np.arange(max(0, int(view.top // down) - 1), min(grid.rows, int(view.bottom // down) + 1))
    return rows[:, None] * grid.columns + cols


def paint_border(painter: QPainter, lines: Floats, colour: Paint = "#ffffff") -> None:
    """A line that shows on any ground, and is as thick at any zoom."""
    scale = painter.transform().m11()
    path = path_of(lines)
    painter.strokePath(path, pen(tint("#1b1e23", 0.75), 3.6 / scale))
    painter.strokePath(path, pen(colour, 1.8 / scale))


def paint_region(
    painter: QPainter, grid: Grid, view: Box, member: Mask, fill: QColor, edge: Paint | None = None
) -> None:
    """Tint the cells of a mask, and perhaps outline them. The cost follows what is in view, not the mask's size."""
    window = cells_in(grid, view)
    inside = member[window]
    if not inside.any():
        return
    if np.count_nonzero(inside) > _MOST_OUTLINED or (inside.size > _MOST_OUTLINED and np.count_nonzero(inside) > 900):
        _paint_coarsely(painter, grid, window, inside, fill)
        return
    cells = window[inside]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.fillPath(hexagons(grid, cells), fill)
    painter.restore()
    if edge is not None:
        beyond = grid.beside(cells[:, None], np.arange(6))
        which, directions = np.nonzero((beyond < 0) | ~member[beyond])
        paint_border(painter, hexside_lines(grid, cells[which], directions), edge)


def _paint_coarsely(painter: QPainter, grid: Grid, window: Ints, inside: Mask, fill: QColor) -> None:
    opacity = max(fill.alphaF(), 0.35)
    pixel = np.rint(np.append(rgb(fill), 255) * opacity).astype(np.uint8).view(np.uint32)
    first = grid.hex(int(window[0, 0]))
    painter.save()
    painter.translate(9, 12)
    painter.scale(*plane.pitch(grid))
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    painter.drawImage(first.col, first.row, image_of((inside * pixel)[..., None].view(np.uint8)))
    painter.restore()


def paint_cells(
    painter: QPainter, grid: Grid, view: Box, cells: Ints, fill: QColor, edge: Paint | None = "#ffffff"
) -> None:
    member: Mask = np.zeros(grid.size, bool)
    member[cells] = True
    paint_region(painter, grid, view, member, fill, edge)


def paint_path(painter: QPainter, points: Floats, colour: Paint, dashed: bool = False) -> None:
    scale = max(painter.transform().m11(), 0.3) ** 0.5
    path = path_of(points[None])
    painter.strokePath(path, pen(tint("#1b1e23", 0.6), 6 / scale))
    ink = pen(colour, 3.4 / scale)
    ink.setStyle(Qt.PenStyle.DotLine if dashed else Qt.PenStyle.SolidLine)
    painter.strokePath(path, ink)
