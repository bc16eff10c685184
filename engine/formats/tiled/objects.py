"""The objects of a Tiled map: where each stands, what it is called, and which tile it shows."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.disk.reading import errors_from
from engine.formats.account import Account
from engine.formats.tiled.cells import TILE
from engine.formats.tiled.document import TiledObject, Tileset, beside, read_either
from engine.formats.tiled.tiles import Tilesets
from engine.model.limits import BadInput


@dataclass(frozen=True)
class MapObject:
    name: str
    """Its name or, if it is text, what it says."""
    type: str
    gid: int
    x: float
    y: float
    """Its middle, in pixels from the top left of Tiled's cell 0,0."""
    place: str
    """How to find it in Tiled."""


class ObjectReader:
    def __init__(self, path: Path, tilesets: Tilesets, account: Account) -> None:
        self._path = path
        self._tilesets = tilesets
        self._account = account
        self._templates: dict[str, TiledObject] = {}

    def _read_template(self, name: str) -> TiledObject:
        """With its tile counted as the map counts it."""
        path = beside(self._path, name)
        if path is None:
            raise BadInput("It was not found.")
        content = read_either(path)
        try:
            template = TiledObject.model_validate(content.get("object") or content["objects"][0])
            if template.gid:
                tileset = Tileset.model_validate(content.get("tileset") or content["tilesets"][0])
                template.gid = self._tilesets.gid_in_map(template.gid, tileset, path)
        except (LookupError, TypeError):
            raise BadInput("It lacks its object, or that object's tileset.") from None
        return template

    def _with_template(self, thing: TiledObject) -> TiledObject:
        if thing.template not in self._templates:
            try:
                with errors_from(f"The template “{thing.template}”"):
                    self._templates[thing.template] = self._read_template(thing.template)
            except BadInput as failure:
                self._templates[thing.template] = TiledObject()
                self._account.doubt(str(failure))
        own = {key: value for key, value in thing if key in thing.model_fields_set and (value != "" or key != "type")}
        return self._templates[thing.template].model_copy(update=own)

    def _middle(self, thing: TiledObject) -> tuple[float, float]:
        """From its own origin, before it is turned."""
        if outline := thing.polygon or thing.polyline:
            x, y = np.mean([(spot.x, spot.y) for spot in outline], axis=0).tolist()
            return x, y
        if not thing.gid:
            return thing.width / 2, thing.height / 2
        tileset, _ = self._tilesets.holding(thing.gid & TILE) or (Tileset(), None)
        anchor = "bottomleft" if tileset.objectalignment == "unspecified" else tileset.objectalignment
        right = ("left" in anchor) - ("right" in anchor)
        down = ("top" in anchor) - ("bottom" in anchor)
        return right * (thing.width or tileset.tilewidth) / 2, down * (thing.height or tileset.tileheight) / 2

    def read(self, thing: TiledObject, layer: str, shift: tuple[float, float]) -> MapObject:
        if thing.template:
            thing = self._with_template(thing)
        across, down = self._middle(thing)
        sin = math.sin(math.radians(thing.rotation))
        cos = math.cos(math.radians(thing.rotation))
        x = thing.x + across * cos - down * sin + shift[0]
        y = thing.y + across * sin + down * cos + shift[1]
        written = " ".join(thing.text.text.split()) if thing.text else ""
        name = written or thing.name.strip()
        place = f"“{name}” in “{layer}”" if name else f"object {thing.id} in “{layer}”"
        return MapObject(name, thing.type, thing.gid, x, y, place)
