"""OpenStreetMap's text forms, XML and Overpass's JSON, rewritten as the compact OPL that osmium reads.

Osmium's own XML reader ignores JOSM's marks of deletion, and refuses the shapes that Overpass writes inside a way or
a relation.
"""

import codecs
import gzip
import io
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import IO, Any
from xml.parsers import expat

from engine.disk.encodings import WrongEncoding, encoding_named
from engine.formats.account import Account
from engine.formats.earth.boxes import Box
from engine.formats.markup import declared_encoding, parser_lacks, xml_fault
from engine.model.fields import Data
from engine.model.limits import BadInput

_OBJECTS = ("node", "way", "relation")
_SPECIAL = re.compile(r"[\x00-\x20,=@%\x7f]")
_INVENTED_IDS = -(10**15)
_BLOCK = 1 << 20
_LINES_AT_A_TIME = 10_000


@dataclass
class Rewritten:
    opl: bytes = b""
    """Compressed with gzip, to about a twentieth of the XML."""
    bounds: list[Box] = field(default_factory=list)
    """What the file says that it covers."""


def _escaped(text: object) -> str:
    return _SPECIAL.sub(lambda found: f"%{ord(found[0]):x}%", str("" if text is None else text).replace("\0", "")[:250])


class _Writer:
    """It takes objects as Overpass's JSON has them."""

    def __init__(self, account: Account) -> None:
        self._account = account
        self._buffer = io.BytesIO()
        self._file = gzip.GzipFile(fileobj=self._buffer, mode="wb", compresslevel=1)
        self._lines: list[str] = []
        self._ids = count(_INVENTED_IDS, -1)
        self._invented_nodes: dict[str, int] = {}
        self.bounds: list[Box] = []

    def _flush(self) -> None:
        self._file.write("".join(self._lines).encode(errors="replace"))
        self._lines = []

    def finish(self) -> Rewritten:
        self._flush()
        self._file.close()
        return Rewritten(self._buffer.getvalue(), self.bounds)

    def add_bounds(self, sides: Data) -> None:
        west, south, east, north = (float(sides[key]) for key in ("minlon", "minlat", "maxlon", "maxlat"))
        if -180 <= west <= 180 and -180 <= east <= 180 and -90 <= south < north <= 90:
            self.bounds.append(Box(west, south, east if east > west else east + 360, north))

    @staticmethod
    def _location(point: Data) -> str:
        return f"x{float(point['lon']):.7f} y{float(point['lat']):.7f}"

    def _node_at(self, point: Data | None) -> int:
        """The id of a node for a point of a shape. A point that Overpass cut off gets one that does not exist."""
        if not point or "lat" not in point:
            return next(self._ids)
        location = self._location(point)
        if location not in self._invented_nodes:
            self._invented_nodes[location] = next(self._ids)
            self._lines.append(f"n{self._invented_nodes[location]} {location}\n")
        return self._invented_nodes[location]

    def _nodes(self, way: Data) -> str:
        ids = map(self._node_at, way["geometry"]) if way.get("geometry") else map(int, way.get("nodes", ()))
        return "N" + ",".join(f"n{id}" for id in ids)

    def _member(self, member: Data) -> str:
        id = int(member["ref"])
        if member["type"] == "way" and member.get("geometry"):
            nodes = self._nodes(member)
            id = next(self._ids)
            self._lines.append(f"w{id} {nodes}\n")
        return f"{member['type'][0]}{id}@{_escaped(member.get('role', ''))}"

    def add(self, thing: Data) -> None:
        kind = thing["type"]
        if kind not in _OBJECTS:
            self._account.leave_out("element", "it is not a node, way or relation", str(kind))
            return
        id = int(thing["id"])
        if thing.get("action") == "delete" or thing.get("visible") in ("false", False):
            self._account.leave_out(kind, "it is marked as deleted", f"{kind} {id}")
            return
        if kind == "node":
            body = self._location(thing) if "lat" in thing else ""
        elif kind == "way":
            body = self._nodes(thing)
        else:
            body = "M" + ",".join([self._member(member) for member in thing.get("members", ())])
        if tags := thing.get("tags"):
            body += " T" + ",".join(f"{_escaped(key)}={_escaped(value)}" for key, value in tags.items())
        self._lines.append(f"{kind[0]}{id} {body}\n")
        if len(self._lines) >= _LINES_AT_A_TIME:
            self._flush()


def _doubt_remark(account: Account, remark: str) -> None:
    if remark.strip():
        account.doubt(f"Overpass remarked “{' '.join(remark.split())[:200]}”, so the file may be incomplete.")


class _XmlHandler:
    """It gathers each object of the XML into its JSON form."""

    def __init__(self, writer: _Writer, parser: Any) -> None:
        self._writer = writer
        self._parser = parser
        self._thing: Data | None = None
        self._has_root = False
        self.remarks: list[str] = []

    def _start_part(self, thing: Data, name: str, attributes: Data) -> None:
        if name == "nd":
            holder = thing["members"][-1] if "members" in thing else thing
            holder.setdefault("nodes", []).append(attributes.get("ref", _INVENTED_IDS))
            if "lat" in attributes or "geometry" in holder:
                holder.setdefault("geometry", []).append(attributes)
        elif name == "tag":
            thing.setdefault("tags", {})[attributes["k"]] = attributes.get("v", "")
        elif name == "member":
            thing.setdefault("members", []).append(attributes)

    def start(self, name: str, attributes: Data) -> None:
        if self._thing is not None:
            self._start_part(self._thing, name, attributes)
        elif not self._has_root:
            if name != "osm":
                raise BadInput(f"It is XML, but not OpenStreetMap's: it starts with <{name[:30]}>.")
            self._has_root = True
        elif name in _OBJECTS:
            self._thing = attributes
            attributes["type"] = name
        elif name == "bounds":
            self._writer.add_bounds(attributes)
        elif name == "bound":
            sides = attributes["box"].split(",")
            self._writer.add_bounds(dict(zip(("minlat", "minlon", "maxlat", "maxlon"), sides, strict=True)))
        elif name == "remark":
            self._parser.CharacterDataHandler = self.remarks.append

    def end(self, name: str) -> None:
        if name in _OBJECTS and self._thing is not None:
            self._writer.add(self._thing)
            self._thing = None
        elif name == "remark":
            self._parser.CharacterDataHandler = None


def _refuse_entities(*_: object) -> None:
    raise BadInput("It declares XML entities, which Hexfront does not expand.")


def rewrite_xml(file: IO[bytes], encoding: str, account: Account, tick: Callable[[], None]) -> Rewritten:
    """The file is streamed. An encoding that is named overrules its own. `tick` is called for each block."""
    writer = _Writer(account)
    parser = expat.ParserCreate()
    handler = _XmlHandler(writer, parser)
    parser.StartElementHandler = handler.start
    parser.EndElementHandler = handler.end
    parser.EntityDeclHandler = _refuse_entities
    block = file.read(_BLOCK).lstrip()
    account.encoding = encoding_named(encoding) if encoding else declared_encoding(block)
    decoder = codecs.getincrementaldecoder(account.encoding)() if encoding or parser_lacks(account.encoding) else None
    try:
        while block:
            parser.Parse(decoder.decode(block) if decoder else block, False)
            tick()
            block = file.read(_BLOCK)
        parser.Parse(b"", True)
    except expat.ExpatError as failure:
        raise xml_fault(failure.lineno, failure.offset, failure.code) from None
    except UnicodeError:
        raise WrongEncoding(f"It is not written in {account.encoding}. Choose another encoding.") from None
    except (LookupError, ValueError) as failure:
        line = parser.CurrentLineNumber
        raise BadInput(f"It is damaged at line {line:,}: a value is missing or is not a number ({failure}).") from None
    _doubt_remark(account, "".join(handler.remarks))
    return writer.finish()


def rewrite_json(content: Data, account: Account) -> Rewritten:
    if not isinstance(content["elements"], list):
        raise BadInput("It is not from Overpass: its “elements” are not a list.")
    writer = _Writer(account)
    for number, thing in enumerate(content["elements"], 1):
        try:
            writer.add(thing)
        except (LookupError, ValueError, TypeError, AttributeError) as failure:
            raise BadInput(f"Element {number:,} is damaged: a value is missing or wrong ({failure}).") from None
    _doubt_remark(account, str(content.get("remark", "")))
    return writer.finish()
