"""Opening a Tiled map: its layers as arrays, the tiles that they use, and its named objects."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.disk.reading import errors_from
from engine.formats.account import Account, listed, several
from engine.formats.tiled.cells import TILE, Gids, read_cells
from engine.formats.tiled.document import Chunk, Document, Layer, read_either
from engine.formats.tiled.objects import MapObject, ObjectReader
from engine.formats.tiled.tiles import OURS, Tilesets, UsedTile
from engine.grid import plane
from engine.grid.hexes import Grid, Hex, Orientation
from engine.model.limits import UNPACKED_BYTES, BadInput, check_map_size

_SHAPES = {"orthogonal": "square (orthogonal)", "staggered": "isometric (staggered)"}
_MOST_IN_A_HEX = 4


@dataclass(frozen=True)
class TileLayer:
    name: str
    visible: bool
    gids: Gids
    of_objects: bool = False
    """Whether its tiles were placed as objects."""


@dataclass(frozen=True)
class TiledMap:
    path: Path
    document: Document
    origin: Hex
    """Tiled's cell for the top left hex. Only an infinite map has one other than 0,0."""
    shape: tuple[int, int]
    layers: list[TileLayer]
    tiles: dict[int, UsedTile]
    objects: list[MapObject]
    """Those that have names."""
    account: Account

    def grid(self, orientation: Orientation | None = None) -> Grid:
        """`orientation` is only for a map too old to have one. Tiled takes such a map as pointy."""
        tops: Orientation = {"x": "flat", "y": "pointy", None: orientation or "pointy"}[self.document.staggeraxis]
        odd = (self.document.staggerindex == "odd") != bool(self.origin[tops == "pointy"] % 2)
        return Grid(self.shape[1], self.shape[0], tops, "odd" if odd else "even")

    def hex_of(self, thing: MapObject, grid: Grid) -> Hex:
        """Tiled's hexes are often squashed, so its pixels are stretched to fit ours."""
        size = np.array([self.document.tilewidth, self.document.tileheight])
        side = self.document.hexsidelength
        flat = grid.orientation == "flat"
        spacing = np.where([flat, not flat], (size + side) / 2, size)
        from_first = (np.clip((thing.x, thing.y), -1e12, 1e12) - size / 2) / spacing - self.origin
        return plane.hex_at(grid, *(from_first * plane.pitch(grid) + plane.corners(grid).max(axis=0)).tolist())


def _flattened(layers: list[Layer], within: Layer) -> Iterator[Layer]:
    """With what each inherits from its groups."""
    for layer in layers:
        layer.visible &= within.visible
        layer.offsetx = layer.offsetx + within.offsetx
        layer.offsety = layer.offsety + within.offsety
        yield layer
        yield from _flattened(layer.layers, layer)


def _pieces(document: Document, layer: Layer) -> list[tuple[Chunk, Gids]]:
    width = layer.width or document.width
    height = layer.height or document.height
    whole = [] if document.infinite and not layer.data else [Chunk(width=width, height=height, data=layer.data)]
    with errors_from(f"Layer “{layer.name}”"):
        return [(chunk, read_cells(layer, chunk)) for chunk in layer.chunks or whole]


def _check_size(document: Document, layers: list[Layer], cells: int) -> None:
    chunks = sum(chunk.width * chunk.height for layer in layers for chunk in layer.chunks)
    plain = sum((layer.width or 0) * (layer.height or 0) for layer in layers if not document.infinite or layer.data)
    if 4 * max(chunks, plain, cells * len(layers)) > UNPACKED_BYTES:
        raise BadInput(f"Unpacked, its layers would be larger than the limit of {UNPACKED_BYTES >> 30} GB.")


def _unused_name(layer: Layer, others: list[TileLayer]) -> str:
    name = layer.name or "Layer"
    while name in (other.name for other in others):
        name += "+"
    return name


def _tile_layers(document: Document, layers: list[Layer]) -> tuple[Hex, list[TileLayer]]:
    """An infinite map is cut down to the cells that it uses."""
    low = np.zeros(2, int)
    high = np.array([document.width, document.height], object)
    if not document.infinite:
        check_map_size(*high)
    _check_size(document, layers, 0 if document.infinite else document.width * document.height)
    pieces = [_pieces(document, layer) for layer in layers]
    if document.infinite:
        used = [np.argwhere(gids.T) + (chunk.x, chunk.y) for chunks in pieces for chunk, gids in chunks if gids.any()]
        if not used:
            raise BadInput("It is an infinite map with no tiles.")
        low = np.min([one.min(axis=0) for one in used], axis=0)
        high = np.max([one.max(axis=0) for one in used], axis=0) + 1
        check_map_size(*(high - low))
        _check_size(document, layers, int(np.prod(high - low)))
    grid = Grid(int(high[0] - low[0]), int(high[1] - low[1]))
    found = list[TileLayer]()
    for layer, chunks in zip(layers, pieces, strict=True):
        cells = np.zeros(grid.shape, np.uint32)
        for chunk, gids in chunks:
            rows, columns = np.nonzero(gids)
            cols_here = columns + chunk.x - low[0]
            rows_here = rows + chunk.y - low[1]
            on = grid.holds(cols_here, rows_here)
            cells[rows_here[on], cols_here[on]] = gids[rows[on], columns[on]]
        found.append(TileLayer(_unused_name(layer, found), layer.visible, cells))
    return Hex(*low.tolist()), found


def _layer_of_objects(tiled: TiledMap, layer: Layer, things: list[MapObject]) -> list[TileLayer]:
    """Tiles that were placed as objects, each in the hex under its middle. Several in one hex need several layers."""
    grid = tiled.grid()
    depths = Counter[Hex]()
    found: list[TileLayer] = []
    for thing in things:
        at = tiled.hex_of(thing, grid)
        if at not in grid:
            tiled.account.leave_out("tile object", "it lies off the map", thing.place)
        elif depths[at] >= _MOST_IN_A_HEX:
            tiled.account.leave_out("tile object", f"its hex already has {_MOST_IN_A_HEX}", thing.place)
        else:
            if depths[at] == len(found):
                name = _unused_name(layer, tiled.layers + found)
                found.append(TileLayer(name, layer.visible, np.zeros(grid.shape, np.uint32), of_objects=True))
            found[depths[at]].gids[at.row, at.col] = thing.gid
            depths[at] += 1
    return found


def _read_objects(tiled: TiledMap, layers: list[Layer], reader: ObjectReader, first: Layer) -> None:
    """Add the objects' tiles to the map as layers, and their names. `first` is the layer that the grid follows."""
    credit = tiled.document.properties.get("credit")
    nameless = []
    for layer in layers:
        shift = layer.offsetx - first.offsetx, layer.offsety - first.offsety
        things = [reader.read(thing, layer.name, shift) for thing in layer.objects]
        if OURS in layer.properties:
            for thing in things:
                tiled.account.leave_out("object", "units and objectives are not part of a map", thing.place)
            continue
        tiled.layers.extend(_layer_of_objects(tiled, layer, [thing for thing in things if thing.gid]))
        tiled.objects.extend(thing for thing in things if thing.name and thing.name != credit)
        nameless += [thing.place for thing in things if not (thing.name or thing.gid)]
    for place in nameless:
        tiled.account.leave_out("object", "it has no name, text or tile", place)
    if nameless:
        tiled.account.doubt(f"Left out {several(len(nameless), 'object')} with no name or tile: {listed(nameless)}.")


def _doubt_shifted_layers(document: Document, layers: list[Layer], account: Account) -> None:
    first = layers[0]
    for layer in layers:
        across = abs(layer.offsetx - first.offsetx) / document.tilewidth
        down = abs(layer.offsety - first.offsety) / document.tileheight
        if max(across, down) > 0.6:
            account.doubt(f"Tiled draws the layer “{layer.name}” shifted to other hexes. It was read unshifted.")


def read_tiled(path: Path, encoding: str = "") -> TiledMap:
    """An encoding that is named overrules the map's own. Its tilesets and templates keep theirs."""
    account = Account(path.name)
    with errors_from(path):
        content = read_either(path, encoding, account)
        if "orientation" not in content:
            raise BadInput("It is not a Tiled map. If it is a tileset, choose a map that uses it.")
        if (shape := str(content["orientation"])) != "hexagonal":
            raise BadInput(f"This Tiled map is {_SHAPES.get(shape, shape)}. Only a hexagonal map can be imported.")
        document = Document.model_validate(content)
        everything = list(_flattened(document.layers, Layer()))
        tile_layers = [layer for layer in everything if layer.type == "tilelayer"]
        if not tile_layers:
            raise BadInput("It has no layer of tiles.")
        origin, layers = _tile_layers(document, tile_layers)
        _doubt_shifted_layers(document, tile_layers, account)
        tilesets = Tilesets(path, document, account)
        tiled = TiledMap(path, document, origin, layers[0].gids.shape, layers, {}, [], account)
        _read_objects(tiled, everything, ObjectReader(path, tilesets, account), tile_layers[0])
        gids = {gid for layer in tiled.layers for gid in np.unique(layer.gids & TILE).tolist()}
        tiled.tiles.update(tilesets.used(sorted(gids - {0})))
    for layer in everything:
        if layer.type == "imagelayer":
            account.leave_out("layer", "it is a picture, which you can use as a tracing image", layer.name)
    return tiled
