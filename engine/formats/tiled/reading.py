"""Opening a Tiled map: its layers as arrays, the tiles that they use, and its named objects."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.disk.reading import blaming
from engine.formats.tiled.cells import TILE, Gids, read_cells
from engine.formats.tiled.document import Chunk, Document, Layer, Thing, beside, read_either
from engine.formats.tiled.tiles import OURS, Tilesets, UsedTile
from engine.grid import plane
from engine.grid.hexes import Grid, Hex, Orientation
from engine.model.limits import UNPACKED_BYTES, BadInput, check_map_size

_SHAPES = {"orthogonal": "square (orthogonal)", "staggered": "isometric (staggered)"}


@dataclass(frozen=True)
class TileLayer:
    name: str
    visible: bool
    gids: Gids


@dataclass(frozen=True)
class Named:
    """An object. Its middle is in pixels, from the top left of Tiled's cell 0,0."""

    name: str
    type: str
    x: float
    y: float


@dataclass(frozen=True)
class TiledMap:
    path: Path
    document: Document
    origin: Hex
    """Tiled's cell for the top left hex. Only an infinite map has one other than 0,0."""
    shape: tuple[int, int]
    layers: list[TileLayer]
    tiles: dict[int, UsedTile]
    objects: list[Named]
    warnings: list[str]

    def grid(self, orientation: Orientation | None = None) -> Grid:
        """`orientation` is only for a map too old to have one. Tiled takes such a map as pointy."""
        tops: Orientation = {"x": "flat", "y": "pointy", None: orientation or "pointy"}[self.document.staggeraxis]
        odd = (self.document.staggerindex == "odd") != bool(self.origin[tops == "pointy"] % 2)
        return Grid(self.shape[1], self.shape[0], tops, "odd" if odd else "even")

    def hex_of(self, thing: Named, grid: Grid) -> Hex:
        """Tiled's hexes are often squashed, so its pixels are stretched to fit ours."""
        size, side = np.array([self.document.tilewidth, self.document.tileheight]), self.document.hexsidelength
        flat = grid.orientation == "flat"
        spacing = np.where([flat, not flat], (size + side) / 2, size)
        from_first = (np.clip((thing.x, thing.y), -1e12, 1e12) - size / 2) / spacing - self.origin
        return plane.hex_at(grid, *(from_first * plane.pitch(grid) + plane.corners(grid).max(axis=0)).tolist())


def _flattened(layers: list[Layer], within: Layer) -> Iterator[Layer]:
    """With what each inherits from its groups."""
    for layer in layers:
        layer.visible &= within.visible
        layer.offsetx, layer.offsety = layer.offsetx + within.offsetx, layer.offsety + within.offsety
        yield layer
        yield from _flattened(layer.layers, layer)


def _pieces(document: Document, layer: Layer) -> list[tuple[Chunk, Gids]]:
    width, height = layer.width or document.width, layer.height or document.height
    whole = [] if document.infinite and not layer.data else [Chunk(width=width, height=height, data=layer.data)]
    with blaming(f"Layer “{layer.name}”"):
        return [(chunk, read_cells(layer, chunk)) for chunk in layer.chunks or whole]


def _check_size(document: Document, layers: list[Layer], cells: int) -> None:
    chunks = sum(chunk.width * chunk.height for layer in layers for chunk in layer.chunks)
    plain = sum((layer.width or 0) * (layer.height or 0) for layer in layers if not document.infinite or layer.data)
    if 4 * max(chunks, plain, cells * len(layers)) > UNPACKED_BYTES:
        raise BadInput(f"Unpacked, its layers would be larger than the limit of {UNPACKED_BYTES >> 30} GB.")


def _tile_layers(document: Document, layers: list[Layer]) -> tuple[Hex, list[TileLayer]]:
    """An infinite map is cut down to the cells that it uses."""
    low, high = np.zeros(2, int), np.array([document.width, document.height], object)
    if not document.infinite:
        check_map_size(*high)
    _check_size(document, layers, 0 if document.infinite else document.width * document.height)
    pieces = [_pieces(document, layer) for layer in layers]
    if document.infinite:
        used = [np.argwhere(gids.T) + (chunk.x, chunk.y) for chunks in pieces for chunk, gids in chunks if gids.any()]
        if not used:
            raise BadInput("It is an infinite map with no tiles.")
        low, high = (
            np.min([one.min(axis=0) for one in used], axis=0),
            np.max([one.max(axis=0) for one in used], axis=0) + 1,
        )
        check_map_size(*(high - low))
        _check_size(document, layers, int(np.prod(high - low)))
    grid, found = Grid(int(high[0] - low[0]), int(high[1] - low[1])), list[TileLayer]()
    for layer, chunks in zip(layers, pieces, strict=True):
        cells = np.zeros(grid.shape, np.uint32)
        for chunk, gids in chunks:
            rows, columns = np.nonzero(gids)
            cols_here, rows_here = columns + chunk.x - low[0], rows + chunk.y - low[1]
            on = grid.holds(cols_here, rows_here)
            cells[rows_here[on], cols_here[on]] = gids[rows[on], columns[on]]
        name = layer.name or "Layer"
        while name in (one.name for one in found):
            name += "+"
        found.append(TileLayer(name, layer.visible, cells))
    return Hex(*low.tolist()), found


def _named(path: Path, thing: Thing, tilesets: Tilesets, shift: tuple[float, float]) -> Named:
    if thing.template and (template := beside(path, thing.template)):
        with suppress(BadInput, LookupError, TypeError), blaming(template):
            content = read_either(template)
            own = thing.model_dump(exclude_defaults=True)
            thing = Thing.model_validate((content.get("object") or content["objects"][0]) | own)
    x, y = thing.width / 2, thing.height / 2
    if outline := thing.polygon or thing.polyline:
        x, y = np.mean([(spot.x, spot.y) for spot in outline], axis=0).tolist()
    elif thing.gid:
        held = tilesets.holding(thing.gid & TILE)
        anchor = held[0].objectalignment if held and held[0].objectalignment != "unspecified" else "bottomleft"
        x, y = x * (("left" in anchor) - ("right" in anchor)), y * (("top" in anchor) - ("bottom" in anchor))
    sin, cos = math.sin(math.radians(thing.rotation)), math.cos(math.radians(thing.rotation))
    return Named(thing.name, thing.type, thing.x + x * cos - y * sin + shift[0], thing.y + x * sin + y * cos + shift[1])


def read_tiled(path: Path) -> TiledMap:
    with blaming(path):
        content = read_either(path)
        if "orientation" not in content:
            raise BadInput("It is not a Tiled map. If it is a tileset, choose a map that uses it.")
        if (shape := str(content["orientation"])) != "hexagonal":
            raise BadInput(f"This Tiled map is {_SHAPES.get(shape, shape)}. Only a hexagonal map can be imported.")
        document, warnings = Document.model_validate(content), list[str]()
        everything = list(_flattened(document.layers, Layer()))
        tiled = [layer for layer in everything if layer.type == "tilelayer"]
        if not tiled:
            raise BadInput("It has no layer of tiles.")
        origin, layers = _tile_layers(document, tiled)
        tilesets = Tilesets(path, document, warnings)
        tiles = tilesets.used(sorted({gid for one in layers for gid in np.unique(one.gids & TILE).tolist()} - {0}))
        objects = [
            _named(path, thing, tilesets, (layer.offsetx - tiled[0].offsetx, layer.offsety - tiled[0].offsety))
            for layer in everything
            if OURS not in layer.properties
            for thing in layer.objects
        ]
    named = [thing for thing in objects if thing.name.strip()]
    return TiledMap(path, document, origin, layers[0].gids.shape, layers, tiles, named, warnings)
