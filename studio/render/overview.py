"""The whole map as a small shaded image, one colour to a hex. It stands in when zoomed out, and while drawing."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from engine.grid import plane
from engine.grid.hexes import Floats, Ints
from engine.model.board import Board
from engine.model.terrain import TOP_LEVEL, WATER
from engine.templates.tilesets import Palette
from studio.render.ink import Paint, blend, rgb
from studio.render.patch import Style, hidden_layers
from studio.render.relief import band_colour

_LINES = ("track", "stream", "minor_river", "major_river", "rail", "road")
"""The lines that tint a hex, in the order in which they are laid over it."""
_OWN_COLOUR_OPACITY = 0.85
_STEEPEST_SLOPE = 3
_LIGHT_PER_LEVEL = 0.045
"""How much lighter a hex is for each level that the ground rises across it, away from the light."""
_OPAQUE = 0xFF000000


@lru_cache(maxsize=8)
def _flat_colours(colours: Palette) -> dict[str, tuple[Paint, float]]:
    """The colour and opacity of each built-in entry."""
    woods = blend(colours.woods, colours.trees[0], 0.6)
    return {
        "field": (colours.fields[1 % len(colours.fields)], 0.55),
        "rough": (colours.rough, 0.7),
        "hills": (colours.rough, 0.6),
        "marsh": (blend(colours.marsh, colours.reed, 0.15), 1),
        "sand": (colours.sand, 0.9),
        "beach": (colours.sand, 1),
        "mountain": (colours.rock, 0.75),
        "river": (blend(colours.water, colours.shallows, 0.3), 1),
        "lake": (colours.water, 1),
        "sea": (blend(colours.water, colours.bank, 0.2), 1),
        "void": (colours.void, 1),
        "light_woods": (woods, 0.55),
        "woods": (woods, 1),
        "bocage": (colours.hedge, 0.5),
        "village": (blend(colours.town, colours.roofs[0], 0.35), 0.8),
        "town": (blend(colours.town, colours.roofs[0], 0.6), 1),
        "city": (blend(colours.roofs[0], colours.ink, 0.3), 1),
        "building": (blend(colours.town, colours.roofs[0], 0.3), 0.6),
        "stream": (colours.water, 0.45),
        "minor_river": (colours.water, 0.55),
        "major_river": (colours.water, 0.85),
        "track": (colours.track, 0.12),
        "rail": (colours.ink, 0.3),
        "road": (blend(colours.road, colours.casing, 0.45), 0.55),
    }


def flat_colour(board: Board, colours: Palette, entry: str) -> tuple[Paint, float]:
    """The one colour that stands for a terrain entry, and how much of the ground beneath it hides."""
    own = board.terrain_types.get(entry)
    if own and own.colour and QColor.isValidColorName(own.colour):
        return own.colour, _OWN_COLOUR_OPACITY
    return _flat_colours(colours).get(board.built_in(entry), (colours.levels[0], 0))


def _overlaid(under: Floats, colour: Paint, opacity: float) -> Floats:
    return under * np.float32(1 - opacity) + rgb(colour) * np.float32(opacity)


@lru_cache(maxsize=8)
def _colour_table(colours: Palette, top_level: int, *layers: tuple[tuple[str, float], ...]) -> Ints:
    """Every colour that a hex can have, by slope, cover, ground and level."""
    table: Floats = np.array([rgb(band_colour(colours, top_level, level)) for level in range(TOP_LEVEL + 1)])
    for layer in layers:
        table = np.array([_overlaid(table, colour, opacity) for colour, opacity in layer])
    slopes = range(-_STEEPEST_SLOPE, _STEEPEST_SLOPE + 1)
    lit = np.stack([table * np.float32(1 + _LIGHT_PER_LEVEL * slope) for slope in slopes])
    red, green, blue = np.moveaxis(lit.clip(0, 255).astype(np.uint32), -1, 0)
    packed: Ints = _OPAQUE | red << 16 | green << 8 | blue
    return packed


def _legend_colours(board: Board, colours: Palette, layer: str) -> tuple[tuple[str, float], ...]:
    """The colour and opacity of each entry of a layer, in a form that can be a key to a cache."""
    found = [flat_colour(board, colours, entry) for entry in board.legend(layer)]
    return tuple((QColor(colour).name(), opacity) for colour, opacity in found)


def _slopes(board: Board, cells: Ints, grounds: Ints) -> Ints:
    """How many levels the land rises across each cell, from the north-west to the south-east. Water is level."""
    levels = board.flat("level")
    diagonal = board.grid.columns + 1
    south_east = levels.take(cells + diagonal, mode="clip").astype(np.int16)
    north_west = levels.take(cells - diagonal, mode="clip")
    slopes: Ints = (south_east - north_west).clip(-_STEEPEST_SLOPE, _STEEPEST_SLOPE)
    is_flat = board.codes_like("ground", (*WATER, "void"))
    slopes[is_flat[grounds]] = 0
    return slopes


def hex_colours(board: Board, style: Style, cells: Ints) -> Ints:
    """Each cell's colour as 0xAARRGGBB."""
    colours = style.tileset.colours
    hidden = hidden_layers(style.hidden)

    def shown(layer: str) -> Ints:
        return np.zeros(len(cells), np.uint8) if layer in hidden else board.flat(layer)[cells]

    ground_colours = _legend_colours(board, colours, "ground")
    cover_colours = _legend_colours(board, colours, "cover")
    table = _colour_table(colours, style.top_level, ground_colours, cover_colours)
    grounds = shown("ground")
    slopes = 0 if "level" in hidden else _slopes(board, cells, grounds)
    packed: Ints = table[slopes + _STEEPEST_SLOPE, shown("cover"), grounds, shown("level")]
    channels = packed.view(np.uint8).reshape(-1, 4)[:, 2::-1]  # Red, green and blue, in the same memory.
    for line in _LINES:
        crossed = np.flatnonzero(shown(line))
        colour, opacity = flat_colour(board, colours, line)
        channels[crossed] = _overlaid(channels[crossed].astype(np.float32), colour, opacity)
    return packed


class Overview:
    """An image of a whole map. Each hex is two pixels along its line, so that shifted lines can be shown shifted."""

    def __init__(self, board: Board, style: Style) -> None:
        self._board = board
        self._style = style
        grid = board.grid
        self._has_flat_tops = grid.orientation == "flat"
        shape = (2 * grid.rows + 1, grid.columns) if self._has_flat_tops else (grid.rows, 2 * grid.columns + 1)
        self._pixels = np.zeros(shape, np.uint32)
        self._shrunk = QImage()
        self.refresh(np.arange(grid.size))

    @property
    def image(self) -> QImage:
        """The overview as an image, which shares its memory."""
        height, width = self._pixels.shape
        return QImage(self._pixels.data, width, height, QImage.Format.Format_RGB32)

    def refresh(self, cells: Ints) -> None:
        """Recolour some cells that have changed."""
        grid = self._board.grid
        if len(cells) < grid.size // 4:
            # A cell's level shades its neighbours on the diagonal.
            diagonal = grid.columns + 1
            cells = np.concatenate([cells, cells + diagonal, cells - diagonal]).clip(0, grid.size - 1)
        colours = hex_colours(self._board, self._style, cells)
        self._shrunk = QImage()
        cols, rows = grid.split(cells)
        lines, hexes_along = (cols, rows) if self._has_flat_tops else (rows, cols)
        pixels = self._pixels.T if self._has_flat_tops else self._pixels
        along = 2 * hexes_along + grid.shifted_lines()[lines]
        pixels[lines, along] = colours
        pixels[lines, along + 1] = colours
        # The shift leaves each line a pixel short at one end.
        pixels[:, 0] = pixels[:, 1]
        pixels[:, -1] = pixels[:, -2]

    def paint(self, painter: QPainter) -> None:
        """Paint it on the plane. When hexes are under two pixels wide, they are averaged once, and that is kept."""
        whole = QRectF(0, 0, *plane.extent(self._board.grid))
        size = (whole.size() * painter.transform().m11()).toSize()
        if size.width() < 2 * self._board.grid.columns and self._shrunk.size() != size:
            self._shrunk = self.image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation).copy()
        painter.drawImage(whole, self._shrunk if self._shrunk.size() == size else self.image)
