"""The tiles that a map uses, each with its words and its picture."""

import base64
import binascii
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from PIL import Image, ImageColor

from engine.disk.reading import blaming
from engine.formats.pictures import open_picture
from engine.formats.tiled.document import Document, Pictured, Tile, Tileset, beside, read_either
from engine.model.limits import BadInput

OURS = "hexfront"
"""The property in which Hexfront's own exports say exactly what a tile, a layer or the map is."""

_SMALL = 96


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


def _words(value: Any) -> Iterator[str]:
    """The values of properties, and the names of those that are switched on."""
    for name, inner in value.items() if isinstance(value, dict) else ():
        yield from _words(inner) if isinstance(inner, dict) else [name if inner in (True, "true") else str(inner)]


class Tilesets:
    """A missing tileset or picture is only a warning: the designer can still say what its tiles are."""

    def __init__(self, path: Path, document: Document, warnings: list[str]) -> None:
        self._cell, self._warnings = (document.tilewidth, document.tileheight), warnings
        self._pictures: dict[tuple[Path, str, str], Image.Image | None] = {}
        self._sets: list[tuple[Tileset, Path]] = []
        for tileset in sorted(document.tilesets, key=lambda one: one.firstgid):
            home = path
            if tileset.source and (found := beside(path, tileset.source)):
                with blaming(found.name):
                    tileset, home = Tileset.model_validate(read_either(found) | {"firstgid": tileset.firstgid}), found
            elif tileset.source:
                warnings.append(f"The tileset “{tileset.source}” was not found.")
                tileset.name = PureWindowsPath(tileset.source).stem
            while tileset.name in (one.name for one, _ in self._sets):
                tileset.name += "+"
            self._sets.append((tileset, home))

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
                self._warnings.append(f"The picture “{owner.image}”: {failure}")
        return self._pictures.get(key)

    def _cut(self, tileset: Tileset, home: Path, id: int) -> Image.Image | None:
        sheet = self._picture(tileset, home, tileset.transparentcolor)
        if not (sheet and tileset.tilewidth and tileset.tileheight):
            return None
        across, down = tileset.tilewidth + tileset.spacing, tileset.tileheight + tileset.spacing
        row, column = divmod(id, max((sheet.width - tileset.margin + tileset.spacing) // across, 1))
        x, y = tileset.margin + column * across, tileset.margin + row * down
        return sheet.crop((x, y, x + tileset.tilewidth, y + tileset.tileheight)) if y < sheet.height else None

    def used(self, gids: Iterable[int]) -> dict[int, UsedTile]:
        described = {(tileset.name, tile.id): tile for tileset, _ in self._sets for tile in tileset.tiles}
        found = {}
        for gid in gids:
            tileset, home = self.holding(gid) or (Tileset(name="no tileset"), Path())
            id = gid - tileset.firstgid
            tile = described.get((tileset.name, id)) or Tile(id=id)
            picture = self._picture(tile, home) or self._cut(tileset, home, id)
            sheet = self._picture(tileset, home)
            alone = bool(picture and sheet and picture.size == sheet.size)
            names = [tile.type, *_words(tile.properties), PureWindowsPath(tile.image).stem]
            names += [tileset.name, PureWindowsPath(tileset.image).stem] * alone
            cell = None
            if picture:
                # A picture stands on the bottom left corner of its cell.
                left, bottom = -round(tileset.tileoffset.x), picture.height - round(tileset.tileoffset.y)
                extent = left, bottom - self._cell[1], left + self._cell[0], bottom
                cell = picture.transform((_SMALL, _SMALL), Image.Transform.EXTENT, extent)
                (picture := picture.copy()).thumbnail((_SMALL, _SMALL))
            stated = str(tile.properties[OURS]) if OURS in tile.properties else None
            found[gid] = UsedTile(
                f"{tileset.name}/{id}",
                tuple(name for name in names if any(map(str.isalpha, name))),
                stated,
                picture,
                cell,
            )
        return found
