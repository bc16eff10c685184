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


class Box(NamedTuple):
    """A rectangle on the plane."""

    left: float
    top: float
    right: float
    bottom: float

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def holds(self, points: Floats) -> Mask:
        x, y = points[..., 0], points[..., 1]
        return (x >= self.left) & (x <= self.right) & (y >= self.top) & (y <= self.bottom)


@dataclass(frozen=True)
class Style:
    tileset: Tileset
    top_level: int = 5
    """The level that takes the last of the tileset's colours."""
    grid: bool = True
    numbers: bool = True
    heights: bool = False
    """Whether each hex shows its level as a figure."""
    hidden: frozenset[str] = frozenset()


def top_level(board: Board) -> int:
    return max(5, int(board.layers["level"].max()))


class Patch:
    """Arrays have the shape (rows, columns) of the patch. Beyond the map's edge the nearest hex is repeated."""

    def __init__(self, board: Board, box: Box, hidden: frozenset[str] = frozenset()) -> None:
        self.grid = board.grid
        self.survey = board.survey
        self.box = box
        across, down = plane.pitch(self.grid)
        self._left = int(box.left // across) - HALO
        self._top = int(box.top // down) - HALO
        cols = np.arange(self._left, int(box.right // across) + HALO + 1)
        rows = np.arange(self._top, int(box.bottom // down) + HALO + 1)
        self.cols, self.rows = np.meshgrid(cols, rows)
        self.real = self.grid.holds(self.cols, self.rows)
        self.centres = plane.centres(self.grid, self.cols, self.rows)
        window = np.ix_(rows.clip(0, self.grid.rows - 1), cols.clip(0, self.grid.columns - 1))
        self.layers: dict[str, Ints] = {name: layer[window] for name, layer in board.layers.items()}
        for name in *EDGE_LAYERS, "works":
            self.layers[name] = self.layers[name] * self.real
        for name in (part for layer in MAP_LAYERS if layer in hidden for part in PARTS[layer]):
            self.layers[name][:] = 0
        self._likes = {layer: [board.built_in(entry) for entry in board.legend(layer)] for layer in ("ground", "cover")}
        self.own_colours = [
            (layer, code, board.terrain_types[entry].colour)
            for layer in ("ground", "cover")
            for code, entry in enumerate(board.legend(layer))
            if entry in board.terrain_types
        ]

    def where(self, layer: str, entries: Collection[str]) -> Mask:
        """The hexes whose ground or cover is one of the built-in entries, or like one."""
        found: Mask = np.array([like in entries for like in self._likes[layer]])[self.layers[layer]]
        return found

    def places(self, cols: Ints, rows: Ints) -> tuple[Ints, Ints]:
        """Indices into the patch's arrays."""
        height, width = self.real.shape
        return (rows - self._top).clip(0, height - 1), (cols - self._left).clip(0, width - 1)

    def under(self, points: Floats) -> tuple[Ints, Ints]:
        return self.places(*plane.hexes_at(self.grid, points[..., 0], points[..., 1]))

    def beside(self, places: tuple[Ints, ...], directions: Ints) -> tuple[Ints, Ints]:
        return self.under(self.centres[places] + plane.strides(self.grid)[directions])

    def edges(self, bits: Ints) -> tuple[tuple[Ints, Ints], Ints]:
        """The places and directions of every bit that is set."""
        rows, cols, directions = np.nonzero(bits[..., None] >> np.arange(6) & 1)
        return (rows, cols), directions

    def hexes(self, where: Mask) -> list[Hex]:
        return list(map(Hex, self.cols[where].tolist(), self.rows[where].tolist()))


@lru_cache(maxsize=4)
def _muddy(colours: Palette) -> Palette:
    def wet(colour: str) -> str:
        return blend(colour, "#7a6244", 0.42).name()

    several = {name: tuple(map(wet, getattr(colours, name))) for name in ("levels", "fields")}
    return colours.model_copy(
        update=several | {name: wet(getattr(colours, name)) for name in ("rough", "sand", "marsh")}
    )


def muddied(tileset: Tileset) -> Tileset:
    """The same country after rain."""
    return tileset.model_copy(update={"colours": _muddy(tileset.colours)})
