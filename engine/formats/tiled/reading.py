"""Opening a Tiled map: its layers as arrays, the tiles that they use, and its named objects."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.disk.reading import errors_from
from engine.formats.account import Account, counted_noun, listed
from engine.formats.tiled.cells import GID_BYTES, TILE, Gids, read_cells
from engine.formats.tiled.document import Chunk, Document, Layer, read_xml_or_json
from engine.formats.tiled.objects import MapObject, ObjectReader
from engine.formats.tiled.tiles import OURS, Tilesets, UsedTile
from engine.grid import plane
from engine.grid.hexes import Grid, Hex, Ints, Orientation
from engine.model.limits import UNPACKED_BYTES, BadInput, check_map_size

_SHAPES = {"orthogonal": "square (orthogonal)", "staggered": "isometric (staggered)"}
_MOST_IN_A_HEX = 4
_MOST_SHIFT = 0.6
"""A layer that is drawn more than this share of a tile from the first layer seems to lie on other hexes."""

_Chunks = list[tuple[Chunk, Gids]]


@dataclass(frozen=True)
class TileLayer:
    """A layer of tiles, with a GID for each of the map's hexes."""

    name: str
    visible: bool
    gids: Gids
    of_objects: bool = False
    """Whether its tiles were placed as objects."""


@dataclass(frozen=True)
class TiledMap:
    """A Tiled map as it was read, before its tiles are given any meaning."""

    path: Path
    document: Document
    origin: Hex
    """Tiled's cell for the top left hex. Only an infinite map has one other than 0,0."""
    shape: tuple[int, int]
    layers: list[TileLayer]
    tiles: dict[int, UsedTile]
    objects: list[MapObject]
    """The objects that have names."""
    account: Account

    def grid(self, orientation: Orientation | None = None) -> Grid:
        """The map's grid. `orientation` is only for a map too old to have one, which Tiled takes as pointy."""
        if self.document.staggeraxis:
            orientation = "flat" if self.document.staggeraxis == "x" else "pointy"
        orientation = orientation or "pointy"
        odd_are_shifted = self.document.staggerindex == "odd"
        first_line = self.origin.col if orientation == "flat" else self.origin.row
        # If the map starts on one of Tiled's odd lines, those are its even ones.
        if first_line % 2:
            odd_are_shifted = not odd_are_shifted
        rows, columns = self.shape
        return Grid(columns, rows, orientation, "odd" if odd_are_shifted else "even")

    def hex_of(self, map_object: MapObject, grid: Grid) -> Hex:
        """The hex under an object. Tiled's hexes are often squashed, so its pixels are stretched to fit ours."""
        width = self.document.tilewidth
        height = self.document.tileheight
        side = self.document.hexsidelength
        spacing = ((width + side) / 2, height) if grid.orientation == "flat" else (width, (height + side) / 2)
        pixels = np.clip((map_object.x, map_object.y), -1e12, 1e12)
        # This is in columns and rows, from the middle of the map's first cell.
        from_first = (pixels - (width / 2, height / 2)) / spacing - self.origin
        x, y = (from_first * plane.pitch(grid) + plane.corners(grid).max(axis=0)).tolist()
        return plane.hex_at(grid, x, y)


def _flattened(layers: list[Layer], group: Layer) -> Iterator[Layer]:
    """Some layers and all those within them, each with the visibility and offset that it inherits from its groups."""
    for layer in layers:
        layer.visible = layer.visible and group.visible
        layer.offsetx += group.offsetx
        layer.offsety += group.offsety
        yield layer
        yield from _flattened(layer.layers, layer)


def _read_chunks(document: Document, layer: Layer) -> _Chunks:
    """A layer's chunks with their tiles. A plain layer is one chunk, and an empty one of an infinite map has none."""
    chunks = layer.chunks
    if not chunks and (layer.data or not document.infinite):
        width = layer.width or document.width
        height = layer.height or document.height
        chunks = [Chunk(width=width, height=height, data=layer.data)]
    with errors_from(f"Layer “{layer.name}”"):
        return [(chunk, read_cells(layer, chunk)) for chunk in chunks]


def _check_size(document: Document, layers: list[Layer], cells: int) -> None:
    """Refuse layers that would take too much memory, as they are stored or as a map of so many `cells`."""
    chunks = sum(chunk.width * chunk.height for layer in layers for chunk in layer.chunks)
    plain = sum((layer.width or 0) * (layer.height or 0) for layer in layers if not document.infinite or layer.data)
    if GID_BYTES * max(chunks, plain, cells * len(layers)) > UNPACKED_BYTES:
        raise BadInput(f"Unpacked, its layers would be larger than the limit of {UNPACKED_BYTES >> 30} GB.")


def _unused_name(layer: Layer, others: list[TileLayer]) -> str:
    name = layer.name or "Layer"
    while name in (other.name for other in others):
        name += "+"
    return name


def _used_part(chunks_by_layer: list[_Chunks]) -> tuple[Hex, int, int]:
    """The top left cell of the part of an infinite map that has tiles, and its numbers of columns and rows."""
    corners: list[Ints] = []
    for chunks in chunks_by_layer:
        for chunk, gids in chunks:
            if gids.any():
                used = np.argwhere(gids.T) + (chunk.x, chunk.y)
                corners += [used.min(axis=0), used.max(axis=0)]
    if not corners:
        raise BadInput("It is an infinite map with no tiles.")
    left, top = np.min(corners, axis=0).tolist()
    right, bottom = np.max(corners, axis=0).tolist()
    return Hex(left, top), right - left + 1, bottom - top + 1


def _assembled(chunks: _Chunks, origin: Hex, grid: Grid) -> Gids:
    """A layer's chunks as one array. Whatever lies off the grid is dropped."""
    cells = np.zeros(grid.shape, np.uint32)
    for chunk, gids in chunks:
        chunk_rows, chunk_columns = np.nonzero(gids)
        columns = chunk_columns + chunk.x - origin.col
        rows = chunk_rows + chunk.y - origin.row
        on_map = grid.holds(columns, rows)
        cells[rows[on_map], columns[on_map]] = gids[chunk_rows[on_map], chunk_columns[on_map]]
    return cells


def _tile_layers(document: Document, layers: list[Layer]) -> tuple[Hex, list[TileLayer]]:
    """Tiled's cell for the top left hex, and the layers. An infinite map is cut down to the cells that it uses."""
    if document.infinite:
        _check_size(document, layers, 0)
        chunks_by_layer = [_read_chunks(document, layer) for layer in layers]
        origin, columns, rows = _used_part(chunks_by_layer)
        check_map_size(columns, rows)
        _check_size(document, layers, columns * rows)
    else:
        origin = Hex(0, 0)
        columns = document.width
        rows = document.height
        check_map_size(columns, rows)
        _check_size(document, layers, columns * rows)
        chunks_by_layer = [_read_chunks(document, layer) for layer in layers]
    grid = Grid(columns, rows)
    tile_layers: list[TileLayer] = []
    for layer, chunks in zip(layers, chunks_by_layer, strict=True):
        name = _unused_name(layer, tile_layers)
        tile_layers.append(TileLayer(name, layer.visible, _assembled(chunks, origin, grid)))
    return origin, tile_layers


def _layers_of_objects(tiled: TiledMap, layer: Layer, objects: list[MapObject]) -> list[TileLayer]:
    """Tiles that were placed as objects, each in the hex under its middle. Several in one hex need several layers."""
    grid = tiled.grid()
    depths = Counter[Hex]()
    found: list[TileLayer] = []
    for map_object in objects:
        at = tiled.hex_of(map_object, grid)
        if at not in grid:
            tiled.account.leave_out("tile object", "it lies off the map", map_object.place)
        elif depths[at] >= _MOST_IN_A_HEX:
            tiled.account.leave_out("tile object", f"its hex already has {_MOST_IN_A_HEX}", map_object.place)
        else:
            if depths[at] == len(found):
                name = _unused_name(layer, tiled.layers + found)
                found.append(TileLayer(name, layer.visible, np.zeros(grid.shape, np.uint32), of_objects=True))
            found[depths[at]].gids[at.row, at.col] = map_object.gid
            depths[at] += 1
    return found


def _read_objects(tiled: TiledMap, layers: list[Layer], reader: ObjectReader, first: Layer) -> None:
    """Add the objects' tiles to the map as layers, and their names. `first` is the layer that the grid follows."""
    credit = tiled.document.properties.get("credit")
    nameless = []
    for layer in layers:
        shift = layer.offsetx - first.offsetx, layer.offsety - first.offsety
        objects = [reader.read(map_object, layer.name, shift) for map_object in layer.objects]
        if OURS in layer.properties:
            for map_object in objects:
                tiled.account.leave_out("object", "units and objectives are not part of a map", map_object.place)
            continue
        tiled.layers.extend(_layers_of_objects(tiled, layer, [map_object for map_object in objects if map_object.gid]))
        tiled.objects.extend(map_object for map_object in objects if map_object.name and map_object.name != credit)
        nameless += [map_object.place for map_object in objects if not (map_object.name or map_object.gid)]
    for place in nameless:
        tiled.account.leave_out("object", "it has no name, text or tile", place)
    if nameless:
        tiled.account.doubt(
            f"Left out {counted_noun(len(nameless), 'object')} with no name or tile: {listed(nameless)}."
        )


def _doubt_shifted_layers(document: Document, layers: list[Layer], account: Account) -> None:
    first = layers[0]
    for layer in layers:
        across = abs(layer.offsetx - first.offsetx) / document.tilewidth
        down = abs(layer.offsety - first.offsety) / document.tileheight
        if max(across, down) > _MOST_SHIFT:
            account.doubt(f"Tiled draws the layer “{layer.name}” shifted to other hexes. It was read unshifted.")


def read_tiled(path: Path, encoding: str = "") -> TiledMap:
    """Open a map. An encoding that is named overrules the map's own, but its tilesets and templates keep theirs."""
    account = Account(path.name)
    with errors_from(path):
        content = read_xml_or_json(path, encoding, account)
        if "orientation" not in content:
            raise BadInput("It is not a Tiled map. If it is a tileset, choose a map that uses it.")
        shape = str(content["orientation"])
        if shape != "hexagonal":
            raise BadInput(f"This Tiled map is {_SHAPES.get(shape, shape)}. Only a hexagonal map can be imported.")
        document = Document.model_validate(content)
        all_layers = list(_flattened(document.layers, Layer()))
        tile_layers = [layer for layer in all_layers if layer.type == "tilelayer"]
        if not tile_layers:
            raise BadInput("It has no layer of tiles.")
        origin, layers = _tile_layers(document, tile_layers)
        _doubt_shifted_layers(document, tile_layers, account)
        tilesets = Tilesets(path, document, account)
        tiled = TiledMap(path, document, origin, layers[0].gids.shape, layers, {}, [], account)
        _read_objects(tiled, all_layers, ObjectReader(path, tilesets, account), tile_layers[0])
        gids = {gid for layer in tiled.layers for gid in np.unique(layer.gids & TILE).tolist()}
        tiled.tiles.update(tilesets.used(sorted(gids - {0})))
    for layer in all_layers:
        if layer.type == "imagelayer":
            account.leave_out("layer", "it is a picture, which you can use as a tracing image", layer.name)
    return tiled
