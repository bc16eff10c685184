"""A Tiled map as its JSON form holds it. The XML form is turned into the same."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self
from xml.etree.ElementTree import Element

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from engine.disk.encodings import ascii_outline, decode, encoding_named
from engine.disk.reading import read_bytes
from engine.formats import text
from engine.formats.account import Account
from engine.formats.markup import declared_encoding, read_xml
from engine.model.fields import Data


class Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)

    name: str = ""
    type: str = ""
    properties: dict[str, Any] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _todays_form(cls, given: Any) -> Any:
        """Tiled 1.9 wrote `class` for `type`, and JSON before 1.2 had objects where there are now lists."""
        if not isinstance(given, dict):
            return given
        given = {"type": given.get("class", "")} | {key: value for key, value in given.items() if value is not None}
        if isinstance(listed := given.get("properties"), list):
            given["properties"] = {str(one.get("name")): one.get("value") for one in listed if isinstance(one, dict)}
        if isinstance(tiles := given.get("tiles"), dict):
            given["tiles"] = [{"id": id} | tile for id, tile in tiles.items() if isinstance(tile, dict)]
        return given


class Spot(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    x: float = 0
    y: float = 0


class Pictured(Part):
    image: str = ""
    embedded: str = ""
    """A picture in base64, which only the XML form can hold."""


def _numbers(given: Any) -> Any:
    """The XML form has a list of numbers as text. Before Tiled 1.5 it was in hexadecimal, which is not read."""
    if not isinstance(given, str):
        return given
    return [] if given.startswith("0x") else [part.strip() or -1 for part in given.split(",")]


Numbers = Annotated[list[int], BeforeValidator(_numbers)]


class Tile(Pictured):
    id: int
    x: int = Field(default=0, ge=0, le=100_000)
    y: int = Field(default=0, ge=0, le=100_000)
    width: int = Field(default=0, ge=0, le=8192)
    height: int = Field(default=0, ge=0, le=8192)
    """With `x` and `y`, the part of its picture that it shows. 0 is all of it."""
    terrain: Numbers = []
    """Before Tiled 1.5: the terrain of each corner, counted from 0."""


class WangTile(BaseModel):
    tileid: int
    wangid: Numbers = []
    """The terrain of each side and corner, counted from 1."""


class WangSet(Part):
    """What Tiled calls a terrain set."""

    colors: list[Part] = []
    wangtiles: list[WangTile] = []


class Tileset(Pictured):
    firstgid: int = Field(default=1, ge=1)
    source: str = ""
    tilewidth: int = Field(default=0, ge=0, le=8192)
    tileheight: int = Field(default=0, ge=0, le=8192)
    margin: int = Field(default=0, ge=0, le=8192)
    spacing: int = Field(default=0, ge=0, le=8192)
    tileoffset: Spot = Spot()
    objectalignment: str = "unspecified"
    transparentcolor: str = ""
    tiles: list[Tile] = []
    wangsets: list[WangSet] = []
    terrains: list[Part] = []


class Text(BaseModel):
    text: str = ""


class TiledObject(Part, Spot):
    """An object."""

    id: int = 0
    text: Text | None = None
    width: float = 0
    height: float = 0
    rotation: float = 0
    gid: int = Field(default=0, ge=0, lt=1 << 32)
    template: str = ""
    polygon: list[Spot] = []
    polyline: list[Spot] = []


class Chunk(BaseModel):
    x: int = Field(default=0, ge=-(10**9), le=10**9)
    y: int = Field(default=0, ge=-(10**9), le=10**9)
    width: int = Field(ge=0)
    height: int = Field(ge=0)
    data: Any = None


class Layer(Part):
    visible: bool = True
    offsetx: float = 0
    offsety: float = 0
    width: int | None = Field(default=None, ge=0)
    height: int | None = Field(default=None, ge=0)
    encoding: str = ""
    compression: str = ""
    data: Any = None
    chunks: list[Chunk] = []
    objects: list[TiledObject] = []
    layers: list[Self] = []


class Document(Part):
    orientation: str
    width: int
    height: int
    tilewidth: int = Field(gt=0, le=100_000)
    tileheight: int = Field(gt=0, le=100_000)
    hexsidelength: int = Field(default=0, ge=0, le=100_000)
    staggeraxis: Literal["x", "y"] | None = None
    staggerindex: Literal["odd", "even"] = "odd"
    infinite: bool = False
    tilesets: list[Tileset] = []
    layers: list[Layer] = []


_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group", "imagelayer": "imagelayer"}
_LISTS = {
    "tileset": "tilesets", "tile": "tiles", "object": "objects", "wangset": "wangsets", "wangcolor": "colors",
    "wangtile": "wangtiles", "terrain": "terrains", **dict.fromkeys(_LAYERS, "layers"),
}  # fmt: skip


def _properties(node: Element) -> Data:
    return {
        element.get("name", ""): _properties(element[0]) if len(element) else element.get("value", element.text or "")
        for element in node.findall("property")
    }


def _cells(node: Element, encoding: str | None) -> Any:
    return node.text or "" if encoding else [tile.get("gid", "0") for tile in node.findall("tile")]


def _as_json(node: Element) -> Data:
    content: Data = dict(node.attrib) | ({"type": _LAYERS[node.tag]} if node.tag in _LAYERS else {})
    for child in node:
        if child.tag in _LISTS:
            content[_LISTS[child.tag]] = listed = content.get(_LISTS[child.tag]) or []
            if isinstance(listed, list):
                listed.append(_as_json(child))
        elif child.tag in ("wangsets", "terraintypes"):
            content |= _as_json(child)
        elif child.tag == "text":
            content["text"] = {"text": child.text or ""}
        elif child.tag == "properties":
            content["properties"] = _properties(child)
        elif child.tag == "image":
            content |= {"image": child.get("source", ""), "transparentcolor": child.get("trans", "")}
            content["embedded"] = child.findtext("data", "")
        elif child.tag == "tileoffset":
            content["tileoffset"] = dict(child.attrib)
        elif child.tag in ("polygon", "polyline"):
            points = child.get("points", "").split()
            content[child.tag] = [dict(zip("xy", point.split(","), strict=False)) for point in points]
        elif child.tag == "data":
            encoding = child.get("encoding")
            chunks = [dict(chunk.attrib, data=_cells(chunk, encoding)) for chunk in child.findall("chunk")]
            content |= dict(child.attrib) | {"chunks": chunks, "data": None if chunks else _cells(child, encoding)}
    return content


def read_either(path: Path, encoding: str = "", account: Account | None = None) -> Data:
    """A map, a tileset or a template, in XML or JSON, whatever its name. The account is told its encoding."""
    content = read_bytes(path)
    account = account or Account()
    start = ascii_outline(content[:4096]).lstrip()
    if start.startswith((b"{", b"[")) or (path.suffix.lower().endswith(("j", "json")) and not start.startswith(b"<")):
        decoded = decode(content, encoding)
        account.used_encoding(decoded.encoding, chosen=bool(encoding))
        return text.parse(decoded.text, "a Tiled file")
    root = read_xml(content, encoding)
    account.encoding = encoding_named(encoding) if encoding else declared_encoding(content)
    return _as_json(root)


def beside(path: Path, named: str) -> Path | None:
    """The file that another names, even with Windows' slashes or in other capitals. None if there is none."""
    named = named.replace("\\", "/")
    try:
        if (found := path.parent / named).is_file():
            return found
        alike = (one for one in found.parent.iterdir() if one.name.lower() == found.name.lower() and one.is_file())
        return next(alike, None)
    except (OSError, ValueError):
        return None
