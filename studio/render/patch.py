"""A private copy of the part of a map that one drawing needs, safe to hand to another thread."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

import numpy as np

from engine.grid import plane
from engine.grid.hexes import Floats, Hex, Ints, Mask
from engine.model.board import Board
from engine.model.terrain import EDGE_LAYERS
from engine.templates.tilesets import Palette, Tileset
from studio.render.ink import blend

MapLayer = Literal["ground", "level", "cover", "works", "rivers", "ways"]
MAP_LAYERS: tuple[MapLayer, ...] = get_args(MapLayer)
PARTS: dict[MapLayer, tuple[str, ...]] = {
    "ground": ("ground",),
    "level": ("level",),
    "cover": ("cover",),
    "works": ("works",),
    "rivers": ("stream", "minor_river", "major_river"),
    "ways": ("road", "track", "rail", "bridge", "blown_bridge"),
}
"""The board's layers, as a designer shows, hides and locks them."""

HALO = 4
"""How many hexes beyond a rectangle can alter what is drawn in it."""

Places = tuple[Ints, ...]
"""Some hexes of a patch, as their rows and columns in its arrays."""

_LEAST_TOP_LEVEL = 5
_MUD = "#7a6244"
_MUD_SHARE = 0.42
_SNOW = "#f4f7fa"
_SNOW_SHARE = 0.78


class Box(NamedTuple):
    """A rectangle on the plane."""

    left: float
    top: float
    right: float
    bottom: float

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def holds(self, points: Floats) -> Mask:
        """Which of some points are in the box or on its edge."""
        x, y = points[..., 0], points[..., 1]
        return (x >= self.left) & (x <= self.right) & (y >= self.top) & (y <= self.bottom)


@dataclass(frozen=True)
class Style:
    """How a map is to be drawn."""

    tileset: Tileset
    top_level: int = _LEAST_TOP_LEVEL
    """The level that takes the last of the tileset's colours."""
    grid: bool = True
    numbers: bool = True
    heights: bool = False
    """Whether each hex shows its level as a figure."""
    hidden: frozenset[str] = frozenset()


def top_level(board: Board) -> int:
    """The `Style.top_level` that suits a map. A low map does not use all the colours."""
    return max(_LEAST_TOP_LEVEL, int(board.layers["level"].max()))


def hidden_layers(hidden: frozenset[str]) -> set[str]:
    """The board's layers that are hidden by `Style.hidden`."""
    return {part for layer in MAP_LAYERS if layer in hidden for part in PARTS[layer]}


class OwnType(NamedTuple):
    """A kind of ground or cover that a designer has added."""

    layer: str
    code: int
    colour: str | None


class Patch:
    """The hexes in and around a box, as arrays of rows and columns. Beyond the map's edge the nearest hex repeats."""

    def __init__(self, board: Board, box: Box, hidden: frozenset[str] = frozenset()) -> None:
        self.grid = board.grid
        self.survey = board.survey
        self.box = box
        across, down = plane.pitch(self.grid)
        self._first_col = int(box.left // across) - HALO
        self._first_row = int(box.top // down) - HALO
        cols = np.arange(self._first_col, int(box.right // across) + HALO + 1)
        rows = np.arange(self._first_row, int(box.bottom // down) + HALO + 1)
        self.cols, self.rows = np.meshgrid(cols, rows)
        self.real = self.grid.holds(self.cols, self.rows)
        """Which hexes are on the map."""
        self.centres = plane.centres(self.grid, self.cols, self.rows)
        window = np.ix_(rows.clip(0, self.grid.rows - 1), cols.clip(0, self.grid.columns - 1))
        self.layers: dict[str, Ints] = {name: layer[window] for name, layer in board.layers.items()}
        for name in *EDGE_LAYERS, "works":
            self.layers[name][~self.real] = 0
        for name in hidden_layers(hidden):
            self.layers[name][:] = 0
        self._built_in_entries: dict[str, list[str]] = {}
        """By layer and code: the built-in entry that each entry is, or is like."""
        self.own_types: list[OwnType] = []
        for layer in "ground", "cover":
            legend = board.legend(layer)
            self._built_in_entries[layer] = [board.built_in(entry) for entry in legend]
            for code, entry in enumerate(legend):
                if entry in board.terrain_types:
                    self.own_types.append(OwnType(layer, code, board.terrain_types[entry].colour))

    def where(self, layer: str, entries: Collection[str]) -> Mask:
        """The hexes whose ground or cover is one of the built-in entries, or like one."""
        is_wanted = np.array([entry in entries for entry in self._built_in_entries[layer]])
        found: Mask = is_wanted[self.layers[layer]]
        return found

    def near_box(self, margin: float) -> Mask:
        """The hexes whose centres are within a margin of the box."""
        return self.box.grown(margin).holds(self.centres)

    def under(self, points: Floats) -> Places:
        """The hex under each of some points, or the nearest that the patch has."""
        cols, rows = plane.hexes_at(self.grid, points[..., 0], points[..., 1])
        height, width = self.real.shape
        return (rows - self._first_row).clip(0, height - 1), (cols - self._first_col).clip(0, width - 1)

    def beside(self, places: Places, directions: Ints) -> Places:
        """The neighbour of each of some hexes in a direction."""
        return self.under(self.centres[places] + plane.strides(self.grid)[directions])

    def edges(self, bits: Ints) -> tuple[Places, Ints]:
        """The places and directions of every bit that is set."""
        rows, cols, directions = np.nonzero(bits[..., None] >> np.arange(6) & 1)
        return (rows, cols), directions

    def hexes(self, where: Mask) -> list[Hex]:
        """The map's own hexes for a mask of the patch."""
        return list(map(Hex, self.cols[where].tolist(), self.rows[where].tolist()))


@lru_cache(maxsize=4)
def _covered_palette(colours: Palette, cover: str, share: float) -> Palette:
    """A palette whose open ground is blended with a colour."""

    def covered(colour: str) -> str:
        return blend(colour, cover, share).name()

    changes = {
        "levels": tuple(map(covered, colours.levels)),
        "fields": tuple(map(covered, colours.fields)),
        "rough": covered(colours.rough),
        "sand": covered(colours.sand),
        "marsh": covered(colours.marsh),
    }
    return colours.model_copy(update=changes)


def muddied(tileset: Tileset) -> Tileset:
    """A tileset as it looks after rain."""
    return tileset.model_copy(update={"colours": _covered_palette(tileset.colours, _MUD, _MUD_SHARE)})


def snowed(tileset: Tileset) -> Tileset:
    """A tileset as it looks under snow."""
    return tileset.model_copy(update={"colours": _covered_palette(tileset.colours, _SNOW, _SNOW_SHARE)})
