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
"""The characters that OPL writes as %hex%."""
_FIRST_INVENTED_ID = -(10**15)
"""Ids for the points of Overpass's shapes count down from here, far from any that an editor gives."""
_BLOCK_BYTES = 1 << 20
_LINES_AT_A_TIME = 10_000
_LONGEST_TEXT = 250
"""Osmium refuses a key, a value or a role that is much longer."""


@dataclass
class Rewritten:
    """A text file of OpenStreetMap's, as OPL."""

    opl: bytes = b""
    """The OPL, compressed with gzip to about a twentieth of the XML."""
    bounds: list[Box] = field(default_factory=list)
    """What the file says that it covers."""


def _escaped(value: object) -> str:
    text = "" if value is None else str(value)
    text = text.replace("\0", "")[:_LONGEST_TEXT]
    return _SPECIAL.sub(lambda found: f"%{ord(found[0]):x}%", text)


class _OplWriter:
    """Writes OPL from nodes, ways and relations, which it takes in the form that Overpass's JSON has."""

    def __init__(self, account: Account) -> None:
        self._account = account
        self._buffer = io.BytesIO()
        self._file = gzip.GzipFile(fileobj=self._buffer, mode="wb", compresslevel=1)
        self._lines: list[str] = []
        self._ids = count(_FIRST_INVENTED_ID, -1)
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
            if east <= west:
                east += 360
            self.bounds.append(Box(west, south, east, north))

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
        """A way's nodes as OPL lists them. If the way has its own shape, nodes are invented for that."""
        if way.get("geometry"):
            ids = [self._node_at(point) for point in way["geometry"]]
        else:
            ids = [int(id) for id in way.get("nodes", ())]
        return "N" + ",".join(f"n{id}" for id in ids)

    def _member(self, member: Data) -> str:
        """A relation's member as OPL lists it. If the member has its own shape, a way is invented for that."""
        id = int(member["ref"])
        if member["type"] == "way" and member.get("geometry"):
            nodes = self._nodes(member)
            id = next(self._ids)
            self._lines.append(f"w{id} {nodes}\n")
        return f"{member['type'][0]}{id}@{_escaped(member.get('role', ''))}"

    def add(self, element: Data) -> None:
        kind = element["type"]
        if kind not in _OBJECTS:
            self._account.leave_out("element", "it is not a node, way or relation", str(kind))
            return
        id = int(element["id"])
        if element.get("action") == "delete" or element.get("visible") in ("false", False):
            self._account.leave_out(kind, "it is marked as deleted", f"{kind} {id}")
            return
        if kind == "node":
            body = self._location(element) if "lat" in element else ""
        elif kind == "way":
            body = self._nodes(element)
        else:
            body = "M" + ",".join([self._member(member) for member in element.get("members", ())])
        if tags := element.get("tags"):
            body += " T" + ",".join(f"{_escaped(key)}={_escaped(value)}" for key, value in tags.items())
        self._lines.append(f"{kind[0]}{id} {body}\n")
        if len(self._lines) >= _LINES_AT_A_TIME:
            self._flush()


def _doubt_remark(account: Account, remark: str) -> None:
    if remark.strip():
        account.doubt(f"Overpass remarked “{' '.join(remark.split())[:200]}”, so the file may be incomplete.")


class _XmlHandler:
    """Gathers each node, way and relation of the XML into its JSON form, and hands it to the writer."""

    def __init__(self, writer: _OplWriter, parser: Any) -> None:
        self._writer = writer
        self._parser = parser
        self._element: Data | None = None
        self._has_root = False
        self.remarks: list[str] = []

    def _start_part(self, element: Data, name: str, attributes: Data) -> None:
        if name == "nd":
            # Within a relation, a point belongs to the member that it follows.
            holder = element["members"][-1] if "members" in element else element
            holder.setdefault("nodes", []).append(attributes.get("ref", _FIRST_INVENTED_ID))
            if "lat" in attributes or "geometry" in holder:
                holder.setdefault("geometry", []).append(attributes)
        elif name == "tag":
            element.setdefault("tags", {})[attributes["k"]] = attributes.get("v", "")
        elif name == "member":
            element.setdefault("members", []).append(attributes)

    def start(self, name: str, attributes: Data) -> None:
        if self._element is not None:
            self._start_part(self._element, name, attributes)
        elif not self._has_root:
            if name != "osm":
                raise BadInput(f"It is XML, but not OpenStreetMap's: it starts with <{name[:30]}>.")
            self._has_root = True
        elif name in _OBJECTS:
            self._element = attributes
            attributes["type"] = name
        elif name == "bounds":
            self._writer.add_bounds(attributes)
        elif name == "bound":
            sides = attributes["box"].split(",")
            self._writer.add_bounds(dict(zip(("minlat", "minlon", "maxlat", "maxlon"), sides, strict=True)))
        elif name == "remark":
            self._parser.CharacterDataHandler = self.remarks.append

    def end(self, name: str) -> None:
        if name in _OBJECTS and self._element is not None:
            self._writer.add(self._element)
            self._element = None
        elif name == "remark":
            self._parser.CharacterDataHandler = None


def _refuse_entities(*_: object) -> None:
    raise BadInput("It declares XML entities, which Hexfront does not expand.")


def rewrite_xml(file: IO[bytes], encoding: str, account: Account, tick: Callable[[], None]) -> Rewritten:
    """Rewrite an XML file as it is streamed, calling `tick` for each block. A named encoding overrules its own."""
    writer = _OplWriter(account)
    parser = expat.ParserCreate()
    handler = _XmlHandler(writer, parser)
    parser.StartElementHandler = handler.start
    parser.EndElementHandler = handler.end
    parser.EntityDeclHandler = _refuse_entities
    block = file.read(_BLOCK_BYTES).lstrip()
    account.encoding = encoding_named(encoding) if encoding else declared_encoding(block)
    decoder = None
    if encoding or parser_lacks(account.encoding):
        decoder = codecs.getincrementaldecoder(account.encoding)()
    try:
        while block:
            parser.Parse(decoder.decode(block) if decoder else block, False)
            tick()
            block = file.read(_BLOCK_BYTES)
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
    """Rewrite the JSON that Overpass gives."""
    if not isinstance(content["elements"], list):
        raise BadInput("It is not from Overpass: its “elements” are not a list.")
    writer = _OplWriter(account)
    for number, element in enumerate(content["elements"], 1):
        try:
            writer.add(element)
        except (LookupError, ValueError, TypeError, AttributeError) as failure:
            raise BadInput(f"Element {number:,} is damaged: a value is missing or wrong ({failure}).") from None
    _doubt_remark(account, str(content.get("remark", "")))
    return writer.finish()
