"""The map: one array for each layer, and what is written on top."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from engine.grid.hexes import DIRECTIONS, Grid, Hex, Ints, Mask, opposite
from engine.model.fields import Data, Unset, Within
from engine.model.limits import check_map_size
from engine.model.numbering import Numbering
from engine.model.records import Doubt, Label, Stored, TerrainType, Zone
from engine.model.terrain import COVERS, EDGE_LAYERS, GROUNDS, LAYERS, LINKS, WATER, WORKS, Climate, works_bit

Layer = NDArray[np.uint8]


class EarthPosition(Stored):
    """The origin of the map's projection. It is the middle of the map, until the map is grown or cropped."""

    latitude: Annotated[float, Within(-90, 90)] = Field(default=0, description="Of the middle of the map.")
    longitude: Annotated[float, Within(-180, 180)] = Field(default=0, description="Of the middle of the map.")
    east: float = Field(default=0, title="Then east by (m)", description="How far resizing has moved the middle.")
    north: float = Field(default=0, title="And north by (m)", description="How far resizing has moved the middle.")


class Tracing(Stored):
    """An image to trace over, kept in its own file. `x` and `y` place its top left corner on the drawing plane."""

    file: str
    x: float = 0
    y: float = 0
    scale: float = 1
    stretch: float = 1
    """How many times more it is enlarged downwards than across."""
    degrees: float = 0
    opacity: Annotated[int, Within(5, 100)] = 50


class Survey(Stored):
    """The settings of a whole map: its look, its scale, its hex numbers and its place on Earth."""

    tileset: str = "temperate"
    climate: Climate = "temperate"
    hex_metres: Annotated[int, Within(1, 1_000_000)] = Field(
        default=250, title="Metres per hex", description="Flat to flat."
    )
    base_metres: Annotated[int, Within(-500, 9000)] = Field(default=0, title="Height of level 0 (m)")
    level_metres: Annotated[int, Within(1, 2000)] = Field(default=20, title="Metres per level")
    hard_edges: bool = Field(
        default=False, title="Hard hex edges", description="Draw woods, water and heights exactly to their hexes."
    )
    numbering: Numbering = Field(default=Numbering(), title="Hex numbers")
    earth: Annotated[EarthPosition | None, Unset("Nowhere")] = Field(default=None, title="Place on Earth")
    tracing: Tracing | None = None
    credit: str = Field(default="", description="Who made the map or its data. It is printed under every picture.")


@dataclass(eq=False)
class Board:
    """A map: its layers of terrain, and the records that lie on top of them.

    Layers have the shape (rows, columns). Change links and hexsides only by `set_edges`, which tells both hexes.
    """

    grid: Grid
    layers: dict[str, Layer]
    survey: Survey = field(default_factory=Survey)
    terrain_types: dict[str, TerrainType] = field(default_factory=dict)
    labels: dict[str, Label] = field(default_factory=dict)
    zones: dict[str, Zone] = field(default_factory=dict)
    doubts: dict[str, Doubt] = field(default_factory=dict)
    unknown: Data = field(default_factory=dict)
    """Keys of its file that this version does not know, kept to be written out again."""

    @classmethod
    def blank(cls, grid: Grid, survey: Survey | None = None) -> Self:
        """A map of open ground at level 0."""
        check_map_size(grid.columns, grid.rows)
        layers = {name: np.zeros(grid.shape, np.uint8) for name in LAYERS}
        return cls(grid, layers, survey or Survey())

    def copy(self) -> Self:
        """A copy that later edits to this one leave alone."""
        return replace(
            self,
            layers={name: layer.copy() for name, layer in self.layers.items()},
            terrain_types=dict(self.terrain_types),
            labels=dict(self.labels),
            zones=dict(self.zones),
            doubts=dict(self.doubts),
        )

    def flat(self, layer: str) -> Layer:
        """A layer indexed by cell. It shares the layer's memory."""
        return self.layers[layer].reshape(-1)

    def legend(self, layer: str) -> tuple[str, ...]:
        """The entries of ground or cover by code: the built-in ones, then the designer's own."""
        built_in = GROUNDS if layer == "ground" else COVERS
        own = tuple(terrain.id for terrain in self.terrain_types.values() if terrain.like in built_in)
        return built_in + own

    def built_in(self, entry: str) -> str:
        """The entry itself, or the built-in one that a designer's own type is like."""
        return self.terrain_types[entry].like if entry in self.terrain_types else entry

    def codes_like(self, layer: str, entries: Collection[str]) -> Mask:
        """For each code of ground or cover, whether it is one of the built-in entries or like one."""
        return np.array([self.built_in(entry) in entries for entry in self.legend(layer)])

    def where(self, layer: str, entries: Collection[str]) -> Mask:
        """By row and column, whether the ground or cover is one of some built-in entries or like one."""
        return self.codes_like(layer, entries)[self.layers[layer]]

    def entry(self, layer: str, at: Hex) -> str:
        """The ground or the cover of a hex."""
        code = int(self.layers[layer][at.row, at.col])
        return self.legend(layer)[code]

    def number(self, at: Hex) -> str:
        """The number printed on a hex."""
        return self.survey.numbering.of(self.grid, at)

    def level(self, at: Hex) -> int:
        return int(self.layers["level"][at.row, at.col])

    def metres(self, at: Hex) -> int:
        """The height of a hex above the sea."""
        return self.survey.base_metres + self.level(at) * self.survey.level_metres

    def works(self, at: Hex) -> list[str]:
        bits = int(self.layers["works"][at.row, at.col])
        return [entry for entry in WORKS if bits & works_bit(entry)]

    def features_at(self, at: Hex) -> list[str]:
        """All that fills a hex: its ground, cover and works, and a stream unless it lies in water."""
        ground = self.entry("ground", at)
        features = [ground, self.entry("cover", at), *self.works(at)]
        if self.directions("stream", at) and self.built_in(ground) not in WATER:
            features.append("stream")
        return features

    def features(self) -> Iterator[tuple[str, Mask]]:
        """What `features_at` says, for the whole map: each entry, with a mask of its cells."""
        for layer in "ground", "cover":
            codes = self.flat(layer)
            legend = self.legend(layer)
            for code in np.flatnonzero(np.bincount(codes)).tolist():
                yield legend[code], codes == code
        for entry in WORKS:
            yield entry, (self.flat("works") & works_bit(entry)) > 0
        yield "stream", (self.flat("stream") > 0) & ~self.where("ground", WATER).reshape(-1)

    def directions(self, layer: str, at: Hex) -> list[int]:
        """Where a link leaves a hex, or which of its sides carry a river or bridge."""
        bits = int(self.layers[layer][at.row, at.col])
        return [direction for direction in DIRECTIONS if bits >> direction & 1]

    def has_edges(self, layer: str, cells: Ints, directions: Ints | int) -> Mask:
        """Whether each of some cells has a link or hexside in its direction."""
        present: Mask = (self.flat(layer)[cells] >> directions & 1).astype(bool)
        return present

    def set_edges(self, layer: str, cells: Ints, directions: Ints, present: bool) -> None:
        """Add or remove links or hexsides, in both the hexes that share each."""
        neighbours = self.grid.beside(cells, directions)
        on_map = neighbours >= 0
        both_cells = np.concatenate([cells, neighbours[on_map]])
        both_directions = np.concatenate([directions, opposite(directions[on_map])])
        bits = (1 << both_directions).astype(np.uint8)
        # A cell may come more than once, and only `at` applies every one of its bits.
        if present:
            np.bitwise_or.at(self.flat(layer), both_cells, bits)
        else:
            np.bitwise_and.at(self.flat(layer), both_cells, ~bits)

    def edges(self, layer: str, cells: Ints | None = None) -> tuple[Ints, Ints]:
        """Every link or hexside of some cells, or of the whole map, as cells and directions."""
        bits = self.flat(layer)
        cells = np.flatnonzero(bits) if cells is None else cells[bits[cells] > 0]
        indices, directions = np.nonzero(bits[cells, None] >> np.arange(6) & 1)
        return cells[indices], directions

    def mend_edges(self) -> None:
        """Give both hexes any link or hexside that only one of them has, after layers were filled in directly."""
        for layer in EDGE_LAYERS:
            cells, directions = self.edges(layer)
            self.set_edges(layer, cells, directions, present=True)

    def terrain_counts(self) -> dict[str, int]:
        """How many hexes hold each ground, cover, works and link entry that is on the map."""
        counts: dict[str, int] = {}
        for layer in "ground", "cover":
            count_by_code = np.bincount(self.flat(layer)).tolist()
            counts.update(zip(self.legend(layer), count_by_code, strict=False))
        for entry in WORKS:
            counts[entry] = int(np.count_nonzero(self.layers["works"] & works_bit(entry)))
        for link in LINKS:
            counts[link] = int(np.count_nonzero(self.layers[link]))
        return {entry: count for entry, count in counts.items() if count and entry != "none"}
