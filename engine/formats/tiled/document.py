"""A Tiled map as its JSON form holds it. The XML form is turned into the same."""

from contextlib import suppress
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
    """Anything in Tiled that has a name, a type and properties."""

    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)

    name: str = ""
    type: str = ""
    properties: dict[str, Any] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _todays_form(cls, given: Any) -> Any:
        """Bring what any version of Tiled wrote into one form."""
        if not isinstance(given, dict):
            return given
        # Tiled 1.9 wrote `class` for `type`.
        old_type = given.get("class", "")
        given = {key: value for key, value in given.items() if value is not None}
        given.setdefault("type", old_type)
        # JSON before Tiled 1.2 had objects where there are now lists.
        properties = given.get("properties")
        if isinstance(properties, list):
            entries = [entry for entry in properties if isinstance(entry, dict)]
            given["properties"] = {str(entry.get("name")): entry.get("value") for entry in entries}
        tiles = given.get("tiles")
        if isinstance(tiles, dict):
            given["tiles"] = [{"id": id} | tile for id, tile in tiles.items() if isinstance(tile, dict)]
        return given


class Point(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    x: float = 0
    y: float = 0


class Pictured(Part):
    """A tile or a tileset, either of which may have a picture."""

    image: str = ""
    embedded: str = ""
    """A picture in base64, which only the XML form can hold."""


def _numbers(given: Any) -> Any:
    """A list of numbers from the text that the XML form has for it, with -1 for any that is left blank."""
    if not isinstance(given, str):
        return given
    # Before Tiled 1.5 it was in hexadecimal, which is not read.
    if given.startswith("0x"):
        return []
    return [part.strip() or -1 for part in given.split(",")]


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
    tileoffset: Point = Point()
    objectalignment: str = "unspecified"
    transparentcolor: str = ""
    tiles: list[Tile] = []
    wangsets: list[WangSet] = []
    terrains: list[Part] = []


class Text(BaseModel):
    text: str = ""


class TiledObject(Part, Point):
    """A point, a shape, a text or a tile that is placed freely on an object layer."""

    id: int = 0
    text: Text | None = None
    width: float = 0
    height: float = 0
    rotation: float = 0
    gid: int = Field(default=0, ge=0, lt=1 << 32)
    template: str = ""
    polygon: list[Point] = []
    polyline: list[Point] = []


class Chunk(BaseModel):
    """A rectangle of a layer's cells. Only an infinite map has more than one to a layer."""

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
    """A whole map."""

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


_LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group", "imagelayer": "imagelayer"}
"""The JSON form's type for each of the XML form's layers."""
_LIST_KEYS = {
    "tileset": "tilesets",
    "tile": "tiles",
    "object": "objects",
    "wangset": "wangsets",
    "wangcolor": "colors",
    "wangtile": "wangtiles",
    "terrain": "terrains",
    **dict.fromkeys(_LAYER_TYPES, "layers"),
}
"""The list in the JSON form that holds each of the XML form's repeated elements."""
_HEAD_BYTES = 4096


def _properties(node: Element) -> Data:
    properties: Data = {}
    for child in node.findall("property"):
        name = child.get("name", "")
        if len(child):
            # A property of a custom class holds properties of its own.
            properties[name] = _properties(child[0])
        else:
            properties[name] = child.get("value", child.text or "")
    return properties


def _cells(node: Element, encoding: str | None) -> Any:
    if encoding:
        return node.text or ""
    return [tile.get("gid", "0") for tile in node.findall("tile")]


def _layer_data(node: Element) -> Data:
    encoding = node.get("encoding")
    chunks = [dict(chunk.attrib, data=_cells(chunk, encoding)) for chunk in node.findall("chunk")]
    data = None if chunks else _cells(node, encoding)
    return {**node.attrib, "chunks": chunks, "data": data}


def _as_json(node: Element) -> Data:
    """An element of the XML form, as the JSON form has it."""
    content: Data = dict(node.attrib)
    if node.tag in _LAYER_TYPES:
        content["type"] = _LAYER_TYPES[node.tag]
    for child in node:
        if child.tag in _LIST_KEYS:
            key = _LIST_KEYS[child.tag]
            if not content.get(key):
                content[key] = []
            # An attribute of the same name is left for the validation to refuse.
            if isinstance(content[key], list):
                content[key].append(_as_json(child))
        elif child.tag in ("wangsets", "terraintypes"):
            content |= _as_json(child)
        elif child.tag == "text":
            content["text"] = {"text": child.text or ""}
        elif child.tag == "properties":
            content["properties"] = _properties(child)
        elif child.tag == "image":
            content["image"] = child.get("source", "")
            content["transparentcolor"] = child.get("trans", "")
            content["embedded"] = child.findtext("data", "")
        elif child.tag == "tileoffset":
            content["tileoffset"] = dict(child.attrib)
        elif child.tag in ("polygon", "polyline"):
            points = child.get("points", "").split()
            content[child.tag] = [dict(zip(("x", "y"), point.split(","), strict=False)) for point in points]
        elif child.tag == "data":
            content |= _layer_data(child)
    return content


def _is_json(path: Path, content: bytes) -> bool:
    """Whether a file is JSON: by its first character or, if that settles nothing, by a name such as .tmj or .json."""
    start = ascii_outline(content[:_HEAD_BYTES]).lstrip()
    if start.startswith((b"{", b"[")):
        return True
    return not start.startswith(b"<") and path.suffix.lower().endswith(("j", "json"))


def read_xml_or_json(path: Path, encoding: str = "", account: Account | None = None) -> Data:
    """A map, a tileset or a template, in XML or JSON, whatever its name. The account is told its encoding."""
    content = read_bytes(path)
    account = account or Account()
    if _is_json(path, content):
        decoded = decode(content, encoding)
        account.used_encoding(decoded.encoding, chosen=bool(encoding))
        return text.parse(decoded.text, "a Tiled file")
    root = read_xml(content, encoding)
    account.encoding = encoding_named(encoding) if encoding else declared_encoding(content)
    return _as_json(root)


def file_named_by(path: Path, name: str) -> Path | None:
    """The file that another names, even with Windows' slashes or in other capitals. None if there is none."""
    wanted = path.parent / name.replace("\\", "/")
    with suppress(OSError, ValueError):
        if wanted.is_file():
            return wanted
        for other in wanted.parent.iterdir():
            if other.name.lower() == wanted.name.lower() and other.is_file():
                return other
    return None
