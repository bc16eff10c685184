"""Small hexagonal pictures of terrain, made by the map's own renderer."""

import numpy as np
from PySide6.QtCore import QRect
from PySide6.QtGui import QBrush, QImage, QPainter, QTransform

from engine.edit.lay import lay_hexsides, lay_link
from engine.edit.paint import paint
from engine.grid import plane
from engine.grid.hexes import Grid, Hex, Orientation
from engine.grid.shapes import disc
from engine.model.board import Board
from engine.model.scenario import Scenario
from engine.model.terrain import BRIDGES, HEXSIDES, LINKS, WORKS
from engine.templates.tilesets import Tileset
from studio.render.ink import clear_image, path_of, pen, tint
from studio.render.patch import Style
from studio.render.terrain import Drawing

_MIDDLE = Hex(2, 2)
_MOST_KEPT = 200
_kept: dict[str, QImage] = {}


def hex_picture(board: Board, style: Style, centre: tuple[float, float], width: int) -> QImage:
    """What a hex at some point of a map would show, `width` pixels from corner to corner."""
    scale = width / (2 * plane.RADIUS)
    pixels = QRect(round(centre[0] * scale - width / 2), round(centre[1] * scale - width / 2), width, width)
    drawn = Drawing(board, style, pixels, 1, scale).draw()
    image = clear_image(width, width)
    shape = QTransform.fromTranslate(width / 2, width / 2).map(
        path_of(plane.corners(board.grid)[None] * (scale * 0.98))
    )
    shape.closeSubpath()
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(shape, QBrush(drawn))
        painter.strokePath(shape, pen(tint("#000000", 0.3), 1))
    return image


def swatch(like: Board, tileset: Tileset, entry: str, width: int, orientation: Orientation = "flat") -> QImage:
    """A sample of any entry of a map, or of `level` for a hill."""
    key = repr((like.terrain_types.get(entry), tileset, entry, width, orientation))
    if key not in _kept:
        if len(_kept) >= _MOST_KEPT:
            _kept.clear()
        _kept[key] = _sample(like, tileset, entry, width, Grid(5, 5, orientation))
    return _kept[key]


def _sample(like: Board, tileset: Tileset, entry: str, width: int, grid: Grid) -> QImage:
    board = Board.blank(grid)
    board.terrain_types = like.terrain_types
    bench = Scenario("", board)
    centre = np.array(plane.centre(grid, _MIDDLE), float)
    if entry in ("level", "escarpment"):
        board.layers["level"][_MIDDLE.row, _MIDDLE.col] = 2 if entry == "level" else 1
    if entry in LINKS:
        lay_link(board, [grid.neighbour(_MIDDLE, 4), _MIDDLE, grid.neighbour(_MIDDLE, 1)], entry, False).apply(bench)
    elif entry in HEXSIDES:
        sides = [(_MIDDLE, direction) for direction in (2, 3, 4)]
        lay_hexsides(board, sides, "minor_river" if entry in BRIDGES else entry, False).apply(bench)
        if entry in BRIDGES:
            lay_link(board, [_MIDDLE, grid.neighbour(_MIDDLE, 3)], "road", False).apply(bench)
            lay_hexsides(board, sides[1:2], entry, False).apply(bench)
    elif entry != "level":
        alone = entry in WORKS or board.built_in(entry) in ("village", "building")
        paint(board, grid.cells([_MIDDLE] if alone else disc(grid, _MIDDLE, 1)), entry).apply(bench)
    centre[1] += 27 if entry in HEXSIDES else 22 if entry == "escarpment" else 0
    return hex_picture(board, Style(tileset, grid=False, numbers=False), (centre[0], centre[1]), width)
