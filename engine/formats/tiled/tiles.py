"""The tiles that a map uses, each with its words and its picture."""

import base64
import binascii
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageColor

from engine.disk.reading import errors_from
from engine.formats.account import Account
from engine.formats.pictures import open_picture
from engine.formats.tiled.document import Document, Part, Pictured, Tile, Tileset, file_named_by, read_xml_or_json
from engine.model.limits import BadInput
from engine.model.terrain import TOP_LEVEL

OURS = "hexfront"
"""The property in which Hexfront's own exports say exactly what a tile, a layer or the map is."""

_THUMBNAIL_PIXELS = 96
_MOST_TILES = 1 << 20
"""A tileset that only a template uses is numbered this far past the last, which is beyond any of its tiles."""


@dataclass(frozen=True)
class UsedTile:
    """A tile that is on the map, with all that shows what it is."""

    key: str
    """`TILESET/ID`, which is the same in every map that uses the tileset."""
    names: tuple[str, ...]
    """Whatever it is called, the most telling first."""
    stated: str | None
    """The entry that one of our own exports says it is."""
    picture: Image.Image | None
    cell: Image.Image | None
    """The part of its picture that falls within its cell."""
    level: int | None = None
    """What its `level` or `elevation` property says."""


class PlacedTileset(NamedTuple):
    tileset: Tileset
    file: Path
    """The file that holds it, beside which its pictures lie."""


def _words(properties: dict[str, Any]) -> Iterator[str]:
    """The values of properties that are text, and the names of those that are switched on. A number says nothing."""
    for name, value in properties.items():
        if isinstance(value, dict):
            yield from _words(value)
        elif value is True or value == "true":
            yield name
        elif isinstance(value, str) and value != "false":
            yield value


def _level(tile: Tile) -> int | None:
    properties = {name.lower(): str(value) for name, value in tile.properties.items()}
    stated = properties.get("level", properties.get("elevation"))
    return next((level for level in range(TOP_LEVEL + 1) if str(level) == stated), None)


def _terrain_names(tileset: Tileset) -> dict[int, list[str]]:
    """By a tile's id, the name of the terrain that most of it has, in each of the tileset's terrain sets."""
    names = defaultdict[int, list[str]](list)

    def add_commonest(tile_id: int, indexes: list[int], terrains: list[Part]) -> None:
        counts = Counter(index for index in indexes if 0 <= index < len(terrains))
        if counts:
            commonest = max(counts, key=lambda index: counts[index])
            names[tile_id].append(terrains[commonest].name)

    for tile in tileset.tiles:
        add_commonest(tile.id, tile.terrain, tileset.terrains)
    for terrain_set in tileset.wangsets:
        for wang_tile in terrain_set.wangtiles:
            add_commonest(wang_tile.tileid, [number - 1 for number in wang_tile.wangid], terrain_set.colors)
    return names


def _load_picture(owner: Pictured, file: Path, clear_colour: str) -> Image.Image:
    """The picture of a tile or a tileset, with the pixels of one colour made clear."""
    source = file_named_by(file, owner.image) if owner.image else base64.b64decode(owner.embedded)
    if source is None:
        raise BadInput("It was not found.")
    pixels = np.array(open_picture(source).convert("RGBA"))
    # Most pictures name no such colour, and then this fails.
    with suppress(ValueError):
        colour = ImageColor.getrgb(f"#{clear_colour.lstrip('#')}")[:3]
        is_clear = (pixels[..., :3] == colour).all(axis=-1)
        pixels[is_clear] = 0
    return Image.fromarray(pixels)


def _thumbnail(picture: Image.Image) -> Image.Image:
    small = picture.copy()
    small.thumbnail((_THUMBNAIL_PIXELS, _THUMBNAIL_PIXELS))
    return small


class Tilesets:
    """The tilesets of one map.

    A missing tileset or picture is only a doubt: the designer can still say what its tiles are.
    """

    def __init__(self, path: Path, document: Document, account: Account) -> None:
        self._cell_size = document.tilewidth, document.tileheight
        self._account = account
        self._pictures: dict[tuple[Path, str, str], Image.Image | None] = {}
        self._placed: list[PlacedTileset] = []
        """The tilesets, in the order of their GIDs."""
        for tileset in sorted(document.tilesets, key=lambda tileset: tileset.firstgid):
            self._add(tileset, path)

    def _add(self, tileset: Tileset, file: Path) -> None:
        """Add a tileset that a file holds, or read it from the other file that it names."""
        if tileset.source:
            source = file_named_by(file, tileset.source)
            if source:
                with errors_from(source.name):
                    tileset = Tileset.model_validate(read_xml_or_json(source) | {"firstgid": tileset.firstgid})
                file = source
            else:
                self._account.doubt(f"The tileset “{tileset.source}” was not found.")
                tileset.name = PureWindowsPath(tileset.source).stem
        while any(tileset.name == other.tileset.name for other in self._placed):
            tileset.name += "+"
        self._placed.append(PlacedTileset(tileset, file))

    def gid_in_map(self, gid: int, tileset: Tileset, template: Path) -> int:
        """The map's GID for a tile that a template counts in its own way. A tileset that the map lacks is added."""
        source = file_named_by(template, tileset.source)
        if source is None:
            raise BadInput(f"Its tileset “{tileset.source}” was not found.")
        if not any(placed.file.samefile(source) for placed in self._placed):
            last = self._placed[-1].tileset.firstgid if self._placed else 0
            self._add(Tileset(firstgid=last + _MOST_TILES, source=tileset.source), template)
        in_map = next(placed.tileset for placed in self._placed if placed.file.samefile(source))
        return gid - tileset.firstgid + in_map.firstgid

    def holding(self, gid: int) -> PlacedTileset:
        """The tileset that has a tile, or an empty one if none has."""
        for placed in reversed(self._placed):
            if placed.tileset.firstgid <= gid:
                return placed
        return PlacedTileset(Tileset(name="no tileset"), Path())

    def _picture(self, owner: Pictured, file: Path, clear_colour: str = "") -> Image.Image | None:
        """The whole picture of a tile or a tileset, or None if it has none that can be read. Each is read only once."""
        if not (owner.image or owner.embedded):
            return None
        key = file, owner.image, owner.embedded
        if key not in self._pictures:
            try:
                self._pictures[key] = _load_picture(owner, file, clear_colour)
            except (BadInput, OSError, binascii.Error) as failure:
                self._pictures[key] = None
                self._account.doubt(f"The picture “{owner.image}”: {failure}")
        return self._pictures[key]

    def _cut_from_sheet(self, tileset: Tileset, file: Path, id: int) -> Image.Image | None:
        """A tile's part of its tileset's picture."""
        sheet = self._picture(tileset, file, tileset.transparentcolor)
        if not (sheet and tileset.tilewidth and tileset.tileheight):
            return None
        across = tileset.tilewidth + tileset.spacing
        down = tileset.tileheight + tileset.spacing
        columns = max((sheet.width - tileset.margin + tileset.spacing) // across, 1)
        row, column = divmod(id, columns)
        x = tileset.margin + column * across
        y = tileset.margin + row * down
        if y >= sheet.height:
            return None
        return sheet.crop((x, y, x + tileset.tilewidth, y + tileset.tileheight))

    def _own_picture(self, tile: Tile, file: Path) -> Image.Image | None:
        picture = self._picture(tile, file)
        if picture and tile.width and tile.height:
            return picture.crop((tile.x, tile.y, tile.x + tile.width, tile.y + tile.height))
        return picture

    def _picture_names(self, tile: Tile, tileset: Tileset, file: Path, picture: Image.Image | None) -> list[str]:
        """The names of a tile's picture and tileset, which say what it is only if it is all of that picture."""

        def is_all_of(whole: Image.Image | None) -> bool:
            return picture is not None and whole is not None and picture.size == whole.size

        names = []
        own_picture = self._picture(tile, file)
        if own_picture is None or is_all_of(own_picture):
            names.append(PureWindowsPath(tile.image).stem)
        if is_all_of(self._picture(tileset, file)):
            names += [tileset.name, PureWindowsPath(tileset.image).stem]
        return names

    def _within_cell(self, picture: Image.Image, tileset: Tileset) -> Image.Image:
        """The part of a picture that falls within its cell, on whose bottom left corner it stands."""
        width, height = self._cell_size
        left = -round(tileset.tileoffset.x)
        bottom = picture.height - round(tileset.tileoffset.y)
        extent = left, bottom - height, left + width, bottom
        return picture.transform((_THUMBNAIL_PIXELS, _THUMBNAIL_PIXELS), Image.Transform.EXTENT, extent)

    def _describe(self, tile: Tile, tileset: Tileset, file: Path, terrains: list[str]) -> UsedTile:
        picture = self._own_picture(tile, file) or self._cut_from_sheet(tileset, file, tile.id)
        names = [tile.type, *_words(tile.properties), *terrains, *self._picture_names(tile, tileset, file, picture)]
        return UsedTile(
            key=f"{tileset.name}/{tile.id}",
            names=tuple(name for name in names if any(map(str.isalpha, name))),
            stated=str(tile.properties[OURS]) if OURS in tile.properties else None,
            picture=_thumbnail(picture) if picture else None,
            cell=self._within_cell(picture, tileset) if picture else None,
            level=_level(tile),
        )

    def used(self, gids: Iterable[int]) -> dict[int, UsedTile]:
        """Describe some tiles, by their GIDs."""
        tiles = {(tileset.name, tile.id): tile for tileset, _ in self._placed for tile in tileset.tiles}
        terrains = {tileset.name: _terrain_names(tileset) for tileset, _ in self._placed}
        used = {}
        for gid in gids:
            tileset, file = self.holding(gid)
            id = gid - tileset.firstgid
            tile = tiles.get((tileset.name, id)) or Tile(id=id)
            tile_terrains = terrains.get(tileset.name, {}).get(id, [])
            used[gid] = self._describe(tile, tileset, file, tile_terrains)
        return used
