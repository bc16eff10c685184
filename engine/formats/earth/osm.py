"""Reading OpenStreetMap files: plain, compressed or PBF."""

import codecs
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import osmium
import shapely

from engine.disk.reading import decode, read_bytes
from engine.formats.earth.boxes import Box
from engine.formats.earth.store import Store
from engine.formats.earth.tags import KEYS, Sort, by_tags
from engine.formats.markup import undeclared
from engine.model.limits import BadInput

CREDIT = "© OpenStreetMap contributors"

_SMALL = 4 << 20
"""The nodes of a file with more bytes than this are indexed on disk."""


def _format(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(64)
    if not head:
        raise BadInput("The file is empty.")
    return (
        "osm.gz"
        if head[:2] == b"\x1f\x8b"
        else "osm.bz2"
        if head[:3] == b"BZh"
        else "pbf"
        if b"OSMHeader" in head
        else "osm"
    )


def _is_utf8(path: Path) -> bool:
    decoder = codecs.getincrementaldecoder("utf-8")()
    with suppress(UnicodeDecodeError), path.open("rb") as file:
        while block := file.read(1 << 20):
            decoder.decode(block)
        return True
    return False


class OsmReader:
    """It passes over the file once for each kind of object, so the objects may come in any order."""

    def __init__(self, path: Path, store: Store, progress: Callable[[float], None]) -> None:
        self._path, self._store, self._progress = path, store, progress
        self._file, self._shapes = osmium.io.File(str(path.resolve()), _format(path)), osmium.geom.WKBFactory()
        self._seen, self._expected = 0, path.stat().st_size / 150
        self.box: Box | None = None
        """What the file says that it covers."""
        self.broken = self.cut = 0
        """Multipolygons that could not be built, and ways with nodes missing."""

    def read(self) -> None:
        try:
            with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                if _format(self._path) == "osm" and not _is_utf8(self._path):
                    (copy := Path(folder, "recoded.osm")).write_bytes(
                        undeclared(decode(read_bytes(self._path))).encode()
                    )
                    self._file = osmium.io.File(str(copy))
                small = self._path.stat().st_size < _SMALL
                self._read("flex_mem" if small else f"sparse_file_array,{Path(folder) / 'nodes'}")
        except (RuntimeError, ValueError, IndexError, osmium.InvalidLocationError) as failure:
            raise BadInput(f"It is not an OpenStreetMap file, or it is damaged ({failure}).") from None

    def _each(self, kind: Any, *handlers: Any) -> Iterator[Any]:
        with osmium.io.Reader(self._file, kind) as reader:
            for found in osmium.OsmFileIterator(reader, *handlers):
                self._seen += 1
                if self._seen % 500 == 0:
                    self._progress(self._seen / (self._seen + self._expected))
                if getattr(found, "visible", True):
                    yield found

    def _multipolygons(self) -> Iterator[Any]:
        return self._each(osmium.osm.RELATION, osmium.filter.TagFilter(("type", "multipolygon")))

    def _read(self, index: str) -> None:
        with osmium.io.Reader(self._file, osmium.osm.NOTHING) as reader:
            if (stated := reader.header().box()).valid():
                self.box = Box(
                    stated.bottom_left.lon, stated.bottom_left.lat, stated.top_right.lon, stated.top_right.lat
                )
        locations = osmium.NodeLocationsForWays(osmium.index.create_map(index))
        locations.ignore_errors()
        for node in self._each(osmium.osm.NODE, locations, osmium.filter.KeyFilter("place", "natural")):
            if (sort := by_tags(node.tags, "point")) and node.location.valid():
                self._store.add(sort, node.tags.get("name", ""), bytes.fromhex(self._shapes.create_point(node)))
        members = osmium.index.IdSet()
        for relation in self._multipolygons():
            for member in relation.members:
                members.set(abs(member.ref))
        ways = self._each(osmium.osm.WAY)
        located = next((any(node.location.valid() for node in way.nodes) for way in ways), False)
        ways.close()  # type: ignore[attr-defined]
        for way in self._each(osmium.osm.WAY, *([] if located else [locations])):
            self._way(way, abs(way.id) in members)
        for relation in self._multipolygons():
            self._multipolygon(relation)

    @cached_property
    def _new_nodes(self) -> dict[int, Any]:
        """Nodes drawn by hand have negative ids, which the index does not keep."""
        nodes = (node for node in self._each(osmium.osm.NODE) if node.id < 0 and node.location.valid())
        return {node.id: (node.location.lon, node.location.lat) for node in nodes}

    def _pieces(self, way: Any) -> tuple[list[bytes], bool]:
        """The way as lines, and whether it is whole."""
        try:
            return [bytes.fromhex(self._shapes.create_linestring(way))], True
        except (osmium.InvalidLocationError, RuntimeError):
            points = [
                (node.lon, node.lat)
                if node.location.valid()
                else self._new_nodes.get(node.ref)
                if node.ref < 0
                else None
                for node in way.nodes
            ]
        runs = [list(run) for present, run in groupby(points, bool) if present]
        return [shapely.LineString(run).wkb for run in runs if len(run) > 1], all(points)  # type: ignore[arg-type]

    def _way(self, way: Any, member: bool) -> None:
        tags = dict(way.tags) if any(key in way.tags for key in KEYS) else {}
        line, area = by_tags(tags, "line"), by_tags(tags, "area")
        if not (line or area or member):
            return
        (pieces, whole), name, number = self._pieces(way), tags.get("name", ""), 0
        self.cut += not whole
        for piece in pieces if line else ():
            self._store.add(line or Sort(""), name, piece)
        if area and whole and pieces and len(way.nodes) > 3 and way.is_closed():
            ring = shapely.get_coordinates(shapely.from_wkb(pieces[0]))
            number = self._store.add(area, name, shapely.Polygon(ring).wkb) if len(ring) > 3 else 0
        if member and whole and pieces:
            self._store.keep_way(way.id, area.kind if area else "", name, number, pieces[0])

    def _multipolygon(self, relation: Any) -> None:
        """Older data has the tags on the outer way, and none on the relation."""
        tags = dict(relation.tags)
        ways = {one.ref: (one.role, self._store.way(one.ref)) for one in relation.members if one.type == "w"}
        outer = [way for role, way in ways.values() if way and role != "inner"]
        sort, name = by_tags(tags, "area"), tags.get("name", "")
        if not any(key in tags for key in KEYS) and (tagged := next((way for way in outer if way[0]), None)):
            sort, name = Sort(tagged[0]), name or tagged[1]
        area = None
        if ways and all(way for _, way in ways.values()):
            lines = shapely.from_wkb([way[3] for _, way in ways.values() if way])
            rings = shapely.MultiLineString(list(lines))
            area = shapely.build_area(shapely.node(rings)) if rings.boundary.is_empty else None
        if area is None or area.is_empty:
            self.broken += 1
        elif sort:
            for kind, _, number, _ in outer:
                if number and kind == sort.kind:
                    self._store.drop(number)
            self._store.add(sort, name, area.wkb)
