"""Small hexagonal pictures of terrain, made by the map's own renderer."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QBrush, QImage, QPainter

from engine.edit.lay import lay_hexsides, lay_link
from engine.edit.paint import paint
from engine.grid import plane
from engine.grid.hexes import Grid, Hex, Orientation
from engine.grid.shapes import disc
from engine.model.board import Board
from engine.model.scenario import Scenario
from engine.model.terrain import BRIDGES, HEXSIDES, LINKS, WORKS
from engine.templates.tilesets import Tileset
from studio.render.ink import clear_image, path_of, pen, with_opacity
from studio.render.patch import Style
from studio.render.terrain import Drawing

_SAMPLE_SIDE = 5
_MIDDLE = Hex(2, 2)
_BOTTOM_SIDE = 3
_HEXSIDE_DROP = 27
_ESCARPMENT_DROP = 22
"""What lies along the bottom of a hex is pictured from this far below its centre."""
_MOST_KEPT = 200
_kept: dict[str, QImage] = {}


def hex_picture(board: Board, style: Style, centre: tuple[float, float], width: int) -> QImage:
    """What a hex at some point of a map would show, `width` pixels from corner to corner."""
    x, y = centre
    scale = width / (2 * plane.RADIUS)
    pixels = QRect(round(x * scale - width / 2), round(y * scale - width / 2), width, width)
    terrain = Drawing(board, style, pixels, 1, scale).draw()
    corners = plane.corners(board.grid) * (scale * 0.98)  # The outline must fit within the image.
    hexagon = path_of(corners[None]).translated(width / 2, width / 2)
    hexagon.closeSubpath()
    image = clear_image(width, width)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(hexagon, QBrush(terrain))
        painter.strokePath(hexagon, pen(with_opacity("#000000", 0.3), 1))
    return image


def swatch(like: Board, tileset: Tileset, entry: str, width: int, orientation: Orientation = "flat") -> QImage:
    """A sample of any entry of a map, or of `level` for a hill."""
    key = repr((like.terrain_types.get(entry), tileset, entry, width, orientation))
    if key not in _kept:
        if len(_kept) >= _MOST_KEPT:
            _kept.clear()
        board = _sample_board(like, entry, Grid(_SAMPLE_SIDE, _SAMPLE_SIDE, orientation))
        style = Style(tileset, grid=False, numbers=False)
        _kept[key] = hex_picture(board, style, _viewpoint(board.grid, entry), width)
    return _kept[key]


def _viewpoint(grid: Grid, entry: str) -> tuple[float, float]:
    """The point of a sample board that shows an entry best."""
    x, y = plane.centre(grid, _MIDDLE)
    if entry in HEXSIDES:
        y += _HEXSIDE_DROP
    elif entry == "escarpment":
        y += _ESCARPMENT_DROP
    return x, y


def _sample_board(like: Board, entry: str, grid: Grid) -> Board:
    """A small board with the terrain types of another, and one entry in its middle."""
    board = Board.blank(grid)
    board.terrain_types = like.terrain_types
    scenario = Scenario("", board)  # Edits apply to a scenario.
    lower_sides = [(_MIDDLE, direction) for direction in (2, _BOTTOM_SIDE, 4)]
    if entry == "escarpment":
        board.layers["level"][_MIDDLE.row, _MIDDLE.col] = 1
    if entry == "level":
        board.layers["level"][_MIDDLE.row, _MIDDLE.col] = 2
    elif entry in LINKS:
        right_across = [grid.neighbour(_MIDDLE, 4), _MIDDLE, grid.neighbour(_MIDDLE, 1)]
        lay_link(board, right_across, entry, False).apply(scenario)
    elif entry in BRIDGES:
        lay_hexsides(board, lower_sides, "minor_river", False).apply(scenario)
        lay_link(board, [_MIDDLE, grid.neighbour(_MIDDLE, _BOTTOM_SIDE)], "road", False).apply(scenario)
        lay_hexsides(board, [(_MIDDLE, _BOTTOM_SIDE)], entry, False).apply(scenario)
    elif entry in HEXSIDES:
        lay_hexsides(board, lower_sides, entry, False).apply(scenario)
    else:
        stands_alone = entry in WORKS or board.built_in(entry) in ("village", "building")
        hexes = [_MIDDLE] if stands_alone else disc(grid, _MIDDLE, 1)
        paint(board, grid.cells(hexes), entry).apply(scenario)
    return board
