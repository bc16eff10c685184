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
from studio.render.patch import MAP_LAYERS, PARTS, Style
from studio.render.relief import band_colour


@lru_cache(maxsize=8)
def _flat_colours(colours: Palette) -> dict[str, tuple[Paint, float]]:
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
        return own.colour, 0.85
    return _flat_colours(colours).get(board.built_in(entry), (colours.levels[0], 0))


def _over(under: Floats, colour: Paint, opacity: float) -> Floats:
    return under * np.float32(1 - opacity) + rgb(colour) * np.float32(opacity)


@lru_cache(maxsize=8)
def _colour_table(colours: Palette, top_level: int, *layers: tuple[tuple[str, float], ...]) -> Ints:
    """Every colour that a hex can have, by slope, cover, ground and level."""
    table: Floats = np.array([rgb(band_colour(colours, top_level, level)) for level in range(TOP_LEVEL + 1)])
    for layer in layers:
        table = np.array([_over(table, *flat) for flat in layer])
    lit = np.stack([table * np.float32(1 + 0.045 * slope) for slope in range(-3, 4)]).clip(0, 255).astype(np.uint32)
    packed: Ints = 0xFF000000 | lit[..., 0] << 16 | lit[..., 1] << 8 | lit[..., 2]
    return packed


def hex_colours(board: Board, style: Style, cells: Ints) -> Ints:
    """Each cell's colour as 0xAARRGGBB."""
    colours = style.tileset.colours
    hidden = {part for layer in MAP_LAYERS if layer in style.hidden for part in PARTS[layer]}

    def values(layer: str) -> Ints:
        return np.zeros(len(cells), np.uint8) if layer in hidden else board.flat(layer)[cells]

    def flats(layer: str) -> tuple[tuple[str, float], ...]:
        found = (flat_colour(board, colours, entry) for entry in board.legend(layer))
        return tuple((QColor(colour).name(), opacity) for colour, opacity in found)

    packed = _colour_table(colours, style.top_level, flats("ground"), flats("cover"))
    levels = values("level")
    ground = values("ground")
    slope = np.zeros(len(cells), np.int16)
    if "level" not in hidden:
        heights = board.flat("level")
        step = board.grid.columns + 1
        slope = heights.take(cells + step, mode="clip").astype(np.int16) - heights.take(cells - step, mode="clip")
        slope[board.codes_like("ground", (*WATER, "void"))[ground]] = 0
    result: Ints = packed[slope.clip(-3, 3) + 3, values("cover"), ground, levels]
    channels = result.view(np.uint8).reshape(-1, 4)
    for line in "track", "stream", "minor_river", "major_river", "rail", "road":
        crossed = np.flatnonzero(values(line))
        channels[crossed, 2::-1] = _over(
            channels[crossed, 2::-1].astype(np.float32), *flat_colour(board, colours, line)
        )
    return result


class Overview:
    """Each hex is two pixels along its line, so that the shifted lines can be shown shifted."""

    def __init__(self, board: Board, style: Style) -> None:
        self._board = board
        self._style = style
        grid = board.grid
        self._flat = grid.orientation == "flat"
        size = (grid.columns, 2 * grid.rows + 1) if self._flat else (2 * grid.columns + 1, grid.rows)
        self._pixels = np.zeros(size[::-1], np.uint32)
        self.refresh(np.arange(grid.size))

    @property
    def image(self) -> QImage:
        height, width = self._pixels.shape
        return QImage(self._pixels.data, width, height, QImage.Format.Format_RGB32)

    def refresh(self, cells: Ints) -> None:
        board = self._board
        grid = self._board.grid
        if len(cells) < grid.size // 4:
            cells = np.concatenate([cells, cells + grid.columns + 1, cells - grid.columns - 1]).clip(0, grid.size - 1)
        colours = hex_colours(board, self._style, cells)
        self._shrunk = QImage()
        cols, rows = grid.split(cells)
        line, along = (cols, rows) if self._flat else (rows, cols)
        pixels = self._pixels.T if self._flat else self._pixels
        along = 2 * along + grid.shifted_lines()[line]
        pixels[line, along] = pixels[line, along + 1] = colours
        pixels[:, 0], pixels[:, -1] = pixels[:, 1], pixels[:, -2]

    def paint(self, painter: QPainter) -> None:
        """On the plane. When hexes are smaller than a pixel or two, they are averaged once and the result is kept."""
        whole = QRectF(0, 0, *plane.extent(self._board.grid))
        size = (whole.size() * painter.transform().m11()).toSize()
        if size.width() < 2 * self._board.grid.columns and self._shrunk.size() != size:
            self._shrunk = self.image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation).copy()
        painter.drawImage(whole, self._shrunk if self._shrunk.size() == size else self.image)
