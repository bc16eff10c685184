"""Quick, flat marks for hexes: an edit that is still being drawn in detail, a brush's outline, a selection."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from engine.edit.edits import Change
from engine.grid import plane
from engine.grid.hexes import Floats, Grid, Ints, Mask
from engine.model.board import Board
from engine.model.terrain import EDGE_LAYERS, LINKS
from studio.render.geometry import cell_centres, hexside_ends
from studio.render.ink import Paint, image_of, path_of, pen, rgb, with_opacity
from studio.render.overview import flat_colour, hex_colours
from studio.render.patch import Box, Style

_SHADOW = "#1b1e23"
_MOST_HEXES_IN_VIEW = 6000
_MOST_HEXAGONS_FROM_AFAR = 900
"""With more hexes than the first in view, a region of more than the second is painted as pixels, which is faster."""
_LEAST_COARSE_OPACITY = 0.35
"""A region that is painted as pixels has no outline, so its tint must show by itself."""


def hexagons(grid: Grid, cells: Ints) -> QPainterPath:
    """Some hexes as one path."""
    return path_of(cell_centres(grid, cells)[:, None] + plane.corners(grid), winding=True)


def hexside_lines(grid: Grid, cells: Ints, directions: Ints) -> Floats:
    """The two ends of one hexside for each of some cells."""
    return cell_centres(grid, cells)[:, None] + hexside_ends(grid, directions)


def paint_pending_edit(painter: QPainter, board: Board, style: Style, change: Change) -> None:
    """Show an edit in flat colour, until it has been drawn in detail."""
    grid = board.grid
    cells = np.unique(change.cells)
    if change.touches("ground", "cover", "level", "works"):
        colours = hex_colours(board, style, cells)
        for packed in np.unique(colours).tolist():
            painter.fillPath(hexagons(grid, cells[colours == packed]), with_opacity(QColor.fromRgb(packed), 0.85))
    for layer in EDGE_LAYERS:
        if not change.touches(layer):
            continue
        starts, directions = board.edges(layer, cells)
        lines = hexside_lines(grid, starts, directions)
        if layer in LINKS:
            # A link runs from the centre of the hex to the middle of the hexside.
            lines = np.stack([cell_centres(grid, starts), lines.mean(axis=1)], axis=1)
        colour, _ = flat_colour(board, style.tileset.colours, layer)
        painter.strokePath(path_of(lines), pen(colour, 4))


def cells_in(grid: Grid, view: Box) -> Ints:
    """The cells that may show in a rectangle, as rows and columns."""
    across, down = plane.pitch(grid)
    cols = np.arange(max(0, int(view.left // across) - 1), min(grid.columns, int(view.right // across) + 1))
    rows = np.arange(max(0, int(view.top // down) - 1), min(grid.rows, int(view.bottom // down) + 1))
    return rows[:, None] * grid.columns + cols


def paint_border(painter: QPainter, lines: Floats, colour: Paint = "#ffffff") -> None:
    """Paint lines that show on any ground, and are as thick at any zoom."""
    scale = painter.transform().m11()
    path = path_of(lines)
    painter.strokePath(path, pen(with_opacity(_SHADOW, 0.75), 3.6 / scale))
    painter.strokePath(path, pen(colour, 1.8 / scale))


def paint_region(
    painter: QPainter, grid: Grid, view: Box, member: Mask, fill: QColor, edge: Paint | None = None
) -> None:
    """Tint the cells of a mask, and perhaps outline them. The cost follows what is in view, not the mask's size."""
    window = cells_in(grid, view)
    inside = member[window]
    if not inside.any():
        return
    if window.size > _MOST_HEXES_IN_VIEW and np.count_nonzero(inside) > _MOST_HEXAGONS_FROM_AFAR:
        _paint_as_pixels(painter, grid, window, inside, fill)
        return
    cells = window[inside]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.fillPath(hexagons(grid, cells), fill)
    painter.restore()
    if edge is not None:
        neighbours = grid.beside(cells[:, None], np.arange(6))
        off_map = neighbours < 0
        indices, directions = np.nonzero(off_map | ~member[neighbours])
        paint_border(painter, hexside_lines(grid, cells[indices], directions), edge)


def _paint_as_pixels(painter: QPainter, grid: Grid, window: Ints, inside: Mask, fill: QColor) -> None:
    """Paint a region as an image with one pixel to a hex, stretched over the map."""
    opacity = max(fill.alphaF(), _LEAST_COARSE_OPACITY)
    premultiplied = np.rint(np.append(rgb(fill), 255) * opacity).astype(np.uint8)
    pixels = np.where(inside, premultiplied.view(np.uint32), 0)
    first = grid.hex(int(window[0, 0]))
    painter.save()
    painter.translate(9, 12)  # Roughly, this centres the pixels on their hexes.
    painter.scale(*plane.pitch(grid))
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    painter.drawImage(first.col, first.row, image_of(pixels[..., None].view(np.uint8)))
    painter.restore()


def paint_cells(
    painter: QPainter, grid: Grid, view: Box, cells: Ints, fill: QColor, edge: Paint | None = "#ffffff"
) -> None:
    """Tint some cells, and outline them unless `edge` is None."""
    member: Mask = np.zeros(grid.size, bool)
    member[cells] = True
    paint_region(painter, grid, view, member, fill, edge)


def paint_path(painter: QPainter, points: Floats, colour: Paint, dashed: bool = False) -> None:
    """Paint a route. As the map is zoomed out, it thins more slowly than the hexes shrink."""
    scale = max(painter.transform().m11(), 0.3) ** 0.5
    path = path_of(points[None])
    painter.strokePath(path, pen(with_opacity(_SHADOW, 0.6), 6 / scale))
    ink = pen(colour, 3.4 / scale)
    if dashed:
        ink.setStyle(Qt.PenStyle.DotLine)
    painter.strokePath(path, ink)
