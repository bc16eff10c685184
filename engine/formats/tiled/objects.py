"""The objects of a Tiled map: where each stands, what it is called, and which tile it shows."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.disk.reading import errors_from
from engine.formats.account import Account
from engine.formats.tiled.cells import TILE
from engine.formats.tiled.document import TiledObject, Tileset, file_named_by, read_xml_or_json
from engine.formats.tiled.tiles import Tilesets
from engine.model.limits import BadInput


@dataclass(frozen=True)
class MapObject:
    """An object, with all that its template and its layer add to it."""

    name: str
    """Its name or, if it is text, what it says."""
    type: str
    gid: int
    x: float
    y: float
    """Its middle, in pixels from the top left of Tiled's cell 0,0."""
    place: str
    """How to find it in Tiled."""


def _towards_middle(anchor: str, near_side: str, far_side: str) -> int:
    """Which way a tile's middle lies from its anchor, such as “bottomleft”, along one axis."""
    if near_side in anchor:
        return 1
    if far_side in anchor:
        return -1
    return 0


class ObjectReader:
    """Reads the objects of one map, and the templates that they use."""

    def __init__(self, path: Path, tilesets: Tilesets, account: Account) -> None:
        self._path = path
        self._tilesets = tilesets
        self._account = account
        self._templates: dict[str, TiledObject] = {}

    def _read_template(self, name: str) -> TiledObject:
        """The object in a template's file, with its tile counted as the map counts it."""
        path = file_named_by(self._path, name)
        if path is None:
            raise BadInput("It was not found.")
        content = read_xml_or_json(path)
        try:
            template = TiledObject.model_validate(content.get("object") or content["objects"][0])
            if template.gid:
                tileset = Tileset.model_validate(content.get("tileset") or content["tilesets"][0])
                template.gid = self._tilesets.gid_in_map(template.gid, tileset, path)
        except (LookupError, TypeError):
            raise BadInput("It lacks its object, or that object's tileset.") from None
        return template

    def _template(self, name: str) -> TiledObject:
        """A template. One that cannot be read is a doubt, and adds nothing to its objects."""
        if name not in self._templates:
            try:
                with errors_from(f"The template “{name}”"):
                    self._templates[name] = self._read_template(name)
            except BadInput as failure:
                self._templates[name] = TiledObject()
                self._account.doubt(str(failure))
        return self._templates[name]

    def _with_template(self, tiled_object: TiledObject) -> TiledObject:
        """An object, with its template's values for all that it does not give itself."""
        own = {key: value for key, value in tiled_object if key in tiled_object.model_fields_set}
        # Every object is given a type as it is read, so an empty one is not its own.
        if not tiled_object.type:
            own.pop("type", None)
        return self._template(tiled_object.template).model_copy(update=own)

    def _middle(self, tiled_object: TiledObject) -> tuple[float, float]:
        """Where an object's middle is from its own origin, before it is turned."""
        if outline := tiled_object.polygon or tiled_object.polyline:
            x, y = np.mean([(point.x, point.y) for point in outline], axis=0).tolist()
            return x, y
        if not tiled_object.gid:
            return tiled_object.width / 2, tiled_object.height / 2
        tileset = self._tilesets.holding(tiled_object.gid & TILE).tileset
        anchor = "bottomleft" if tileset.objectalignment == "unspecified" else tileset.objectalignment
        width = tiled_object.width or tileset.tilewidth
        height = tiled_object.height or tileset.tileheight
        x = _towards_middle(anchor, "left", "right") * width / 2
        y = _towards_middle(anchor, "top", "bottom") * height / 2
        return x, y

    def read(self, tiled_object: TiledObject, layer: str, shift: tuple[float, float]) -> MapObject:
        """One object of a layer, which is drawn `shift` pixels from the grid."""
        if tiled_object.template:
            tiled_object = self._with_template(tiled_object)
        across, down = self._middle(tiled_object)
        sin = math.sin(math.radians(tiled_object.rotation))
        cos = math.cos(math.radians(tiled_object.rotation))
        shift_x, shift_y = shift
        x = tiled_object.x + across * cos - down * sin + shift_x
        y = tiled_object.y + across * sin + down * cos + shift_y
        written = " ".join(tiled_object.text.text.split()) if tiled_object.text else ""
        name = written or tiled_object.name.strip()
        place = f"“{name}” in “{layer}”" if name else f"object {tiled_object.id} in “{layer}”"
        return MapObject(name, tiled_object.type, tiled_object.gid, x, y, place)
