"""The tiles that a map uses, each with its words and its picture."""

import base64
import binascii
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from PIL import Image, ImageColor

from engine.disk.reading import errors_from
from engine.formats.account import Account
from engine.formats.pictures import open_picture
from engine.formats.tiled.document import Document, Pictured, Tile, Tileset, beside, read_either
from engine.model.limits import BadInput
from engine.model.terrain import TOP_LEVEL

OURS = "hexfront"
"""The property in which Hexfront's own exports say exactly what a tile, a layer or the map is."""

_SMALL = 96
_MOST_TILES = 1 << 20


@dataclass(frozen=True)
class UsedTile:
    key: str
    """`TILESET/ID`, which is the same in every map that uses the tileset."""
    names: tuple[str, ...]
    """Whatever it is called, the most telling first."""
    stated: str | None
    picture: Image.Image | None
    cell: Image.Image | None
    """The part of its picture that falls within its cell."""
    level: int | None = None
    """What its `level` or `elevation` property says."""


def _words(properties: Any) -> Iterator[str]:
    """The values of properties that are text, and the names of those that are switched on. A number says nothing."""
    for name, value in properties.items() if isinstance(properties, dict) else ():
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
    parts = [(tile.id, tile.terrain, tileset.terrains) for tile in tileset.tiles]
    for terrain_set in tileset.wangsets:
        for tile in terrain_set.wangtiles:
            parts.append((tile.tileid, [number - 1 for number in tile.wangid], terrain_set.colors))
    names = defaultdict[int, list[str]](list)
    for id, numbers, terrains in parts:
        counts = Counter(number for number in numbers if 0 <= number < len(terrains))
        names[id] += [terrains[number].name for number, _ in counts.most_common(1)]
    return names


class Tilesets:
    """A missing tileset or picture is only a doubt: the designer can still say what its tiles are."""

    def __init__(self, path: Path, document: Document, account: Account) -> None:
        self._cell = document.tilewidth, document.tileheight
        self._account = account
        self._pictures: dict[tuple[Path, str, str], Image.Image | None] = {}
        self._sets: list[tuple[Tileset, Path]] = []
        """Each with the file that its pictures lie beside."""
        for tileset in sorted(document.tilesets, key=lambda tileset: tileset.firstgid):
            self._add(tileset, path)

    def _add(self, tileset: Tileset, home: Path) -> None:
        if tileset.source and (found := beside(home, tileset.source)):
            with errors_from(found.name):
                tileset = Tileset.model_validate(read_either(found) | {"firstgid": tileset.firstgid})
            home = found
        elif tileset.source:
            self._account.doubt(f"The tileset “{tileset.source}” was not found.")
            tileset.name = PureWindowsPath(tileset.source).stem
        while tileset.name in (other.name for other, _ in self._sets):
            tileset.name += "+"
        self._sets.append((tileset, home))

    def gid_in_map(self, gid: int, tileset: Tileset, template: Path) -> int:
        """A template counts its tile in a tileset of its own. If the map lacks that tileset, it is added."""
        source = beside(template, tileset.source)
        if source is None:
            raise BadInput(f"Its tileset “{tileset.source}” was not found.")
        if not any(home.samefile(source) for _, home in self._sets):
            last = self._sets[-1][0].firstgid if self._sets else 0
            self._add(Tileset(firstgid=last + _MOST_TILES, source=tileset.source), template)
        first = next(held.firstgid for held, home in self._sets if home.samefile(source))
        return gid - tileset.firstgid + first

    def holding(self, gid: int) -> tuple[Tileset, Path] | None:
        return next((one for one in reversed(self._sets) if one[0].firstgid <= gid), None)

    def _picture(self, owner: Pictured, home: Path, clear: str = "") -> Image.Image | None:
        key = home, owner.image, owner.embedded
        if key not in self._pictures and (owner.image or owner.embedded):
            self._pictures[key] = None
            try:
                found = beside(home, owner.image) if owner.image else base64.b64decode(owner.embedded)
                if found is None:
                    raise BadInput("It was not found.")
                pixels = np.array(open_picture(found).convert("RGBA"))
                with suppress(ValueError):
                    pixels[(pixels[..., :3] == ImageColor.getrgb(f"#{clear.lstrip('#')}")[:3]).all(axis=-1)] = 0
                self._pictures[key] = Image.fromarray(pixels)
            except (BadInput, OSError, binascii.Error) as failure:
                self._account.doubt(f"The picture “{owner.image}”: {failure}")
        return self._pictures.get(key)

    def _cut(self, tileset: Tileset, home: Path, id: int) -> Image.Image | None:
        sheet = self._picture(tileset, home, tileset.transparentcolor)
        if not (sheet and tileset.tilewidth and tileset.tileheight):
            return None
        across = tileset.tilewidth + tileset.spacing
        down = tileset.tileheight + tileset.spacing
        row, column = divmod(id, max((sheet.width - tileset.margin + tileset.spacing) // across, 1))
        x, y = tileset.margin + column * across, tileset.margin + row * down
        return sheet.crop((x, y, x + tileset.tilewidth, y + tileset.tileheight)) if y < sheet.height else None

    def _own_picture(self, tile: Tile, home: Path) -> Image.Image | None:
        picture = self._picture(tile, home)
        if picture and tile.width and tile.height:
            return picture.crop((tile.x, tile.y, tile.x + tile.width, tile.y + tile.height))
        return picture

    def _describe(self, tile: Tile, tileset: Tileset, home: Path, terrains: list[str]) -> UsedTile:
        picture = self._own_picture(tile, home) or self._cut(tileset, home, tile.id)
        names = [tile.type, *_words(tile.properties), *terrains]
        # The name of a picture says what a tile is only if the tile is all of it.
        for owner, titles in (tile, []), (tileset, [tileset.name]):
            whole = self._picture(owner, home)
            if (owner is tile and whole is None) or (picture and whole and picture.size == whole.size):
                names += [*titles, PureWindowsPath(owner.image).stem]
        cell = None
        if picture:
            # A picture stands on the bottom left corner of its cell.
            left = -round(tileset.tileoffset.x)
            bottom = picture.height - round(tileset.tileoffset.y)
            extent = left, bottom - self._cell[1], left + self._cell[0], bottom
            cell = picture.transform((_SMALL, _SMALL), Image.Transform.EXTENT, extent)
            picture = picture.copy()
            picture.thumbnail((_SMALL, _SMALL))
        stated = str(tile.properties[OURS]) if OURS in tile.properties else None
        words = tuple(name for name in names if any(map(str.isalpha, name)))
        return UsedTile(f"{tileset.name}/{tile.id}", words, stated, picture, cell, _level(tile))

    def used(self, gids: Iterable[int]) -> dict[int, UsedTile]:
        described = {(tileset.name, tile.id): tile for tileset, _ in self._sets for tile in tileset.tiles}
        terrains = {tileset.name: _terrain_names(tileset) for tileset, _ in self._sets}
        found = {}
        for gid in gids:
            tileset, home = self.holding(gid) or (Tileset(name="no tileset"), Path())
            id = gid - tileset.firstgid
            tile = described.get((tileset.name, id)) or Tile(id=id)
            found[gid] = self._describe(tile, tileset, home, terrains.get(tileset.name, {}).get(id, []))
        return found
