"""Reading OpenStreetMap's nodes, ways and multipolygons into a store."""

import os
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import groupby
from typing import Any

import osmium
import shapely

from engine.formats.account import Account
from engine.formats.archives import DataFile
from engine.formats.earth.boxes import Box
from engine.formats.earth.multipolygons import assemble
from engine.formats.earth.osm_text import Rewritten
from engine.formats.earth.store import Gap, Identity, KeptWay, Store
from engine.formats.earth.tags import KEYS, FeatureKind, by_tags, why_not_shown
from engine.model.limits import BadInput

CREDIT = "© OpenStreetMap contributors"

_SMALL = 4 << 20
"""The nodes of a file with more bytes than this are indexed on disk."""
_BYTES_AN_OBJECT = 150
_LACKING = "it is not whole in the file"

Point = tuple[float, float]


def _identity(tags: Mapping[str, str], origin: str) -> Identity:
    english = tags.get("name:en") or tags.get("int_name") or ""
    return Identity(tags.get("name") or english, english, origin)


def _box_around(shapes: list[bytes]) -> Box | None:
    return Box(*shapely.total_bounds(shapely.from_wkb(shapes)).tolist()) if shapes else None


def _broken_outline(area: FeatureKind) -> str:
    kind = area.kind.replace("_", " ").replace("+", " and ")
    return f"it is an area ({kind}) whose outline is not whole"


def _osmium_file(data: DataFile | Rewritten) -> tuple[Any, int]:
    """What osmium is to read, and its size."""
    if isinstance(data, Rewritten):
        return osmium.io.FileBuffer(data.opl, "opl.gz"), len(data.opl)
    # On Windows, osmium can open a file only by a name in ASCII.
    if data.path and (os.name != "nt" or str(data.path.resolve()).isascii()):
        return osmium.io.File(os.fsencode(data.path.resolve()), "pbf"), data.size or 0  # type: ignore[arg-type]
    content = data.read()
    return osmium.io.FileBuffer(content, "pbf"), len(content)


class OsmReader:
    """It passes over the data once for each kind of object, so the objects may come in any order."""

    def __init__(
        self, data: DataFile | Rewritten, store: Store, account: Account, progress: Callable[[float], None]
    ) -> None:
        """`data` is a PBF file, or a text file that has been rewritten."""
        self._file, self._size = _osmium_file(data)
        self._store = store
        self._account = account
        self._progress = progress
        self._shapes = osmium.geom.WKBFactory()
        self._seen = 0
        self.bounds = list(data.bounds) if isinstance(data, Rewritten) else []
        """What the file says that it covers."""

    def read(self) -> None:
        try:
            self._read()
        except (RuntimeError, ValueError, IndexError, osmium.InvalidLocationError) as failure:
            raise BadInput(f"It is not an OpenStreetMap file, or it is damaged ({failure}).") from None

    def _each(self, kind: Any, *handlers: Any) -> Iterator[Any]:
        with osmium.io.Reader(self._file, kind) as reader:
            for found in osmium.OsmFileIterator(reader, *handlers):
                self._seen += 1
                if self._seen % 500 == 0:
                    self._progress(self._seen / (self._seen + self._size / _BYTES_AN_OBJECT))
                if getattr(found, "visible", True):
                    yield found

    def _read_bounds(self) -> None:
        with osmium.io.Reader(self._file, osmium.osm.NOTHING) as reader:
            box = reader.header().box()
        if box.valid():
            self.bounds.append(Box(box.bottom_left.lon, box.bottom_left.lat, box.top_right.lon, box.top_right.lat))

    def _member_ways(self) -> Any:
        """The ids, without their signs, of the ways that multipolygons need."""
        members = osmium.index.IdSet()
        for relation in self._each(osmium.osm.RELATION, osmium.filter.TagFilter(("type", "multipolygon"))):
            for member in relation.members:
                members.set(abs(member.ref))
        return members

    def _ways_have_locations(self) -> bool:
        with osmium.io.Reader(self._file, osmium.osm.WAY) as reader:
            for way in osmium.OsmFileIterator(reader):
                return any(node.location.valid() for node in way.nodes)  # type: ignore[union-attr]
        return False

    def _read(self) -> None:
        self._read_bounds()
        # Given no file name, osmium keeps the index in a nameless temporary file, which cannot be left behind.
        index = osmium.index.create_map("flex_mem" if self._size < _SMALL else "sparse_file_array")
        locations = osmium.NodeLocationsForWays(index)
        locations.ignore_errors()
        for node in self._each(osmium.osm.NODE, locations, osmium.filter.EmptyTagFilter()):
            self._node(node)
        members = self._member_ways()
        handlers = [] if self._ways_have_locations() else [locations]
        for way in self._each(osmium.osm.WAY, *handlers):
            self._way(way, abs(way.id) in members)
        for relation in self._each(osmium.osm.RELATION):
            if relation.tags.get("type") == "multipolygon":
                self._multipolygon(relation)
            else:
                self._account.leave_out("relation", "only multipolygons are read", f"relation {relation.id}")

    def _node(self, node: Any) -> None:
        origin = f"node {node.id}"
        sort = by_tags(node.tags, "point")
        if sort is None:
            self._account.leave_out("node", why_not_shown(node.tags), origin)
        elif node.location.valid():
            self._store.add(sort, _identity(node.tags, origin), bytes.fromhex(self._shapes.create_point(node)))
        else:
            self._lacks("node", _identity(node.tags, origin), "has no position", [])

    @cached_property
    def _new_nodes(self) -> dict[int, Point]:
        """Nodes drawn by hand have negative ids, which the index does not keep."""
        nodes = (node for node in self._each(osmium.osm.NODE) if node.id < 0 and node.location.valid())
        return {node.id: (node.location.lon, node.location.lat) for node in nodes}

    def _point(self, node: Any) -> Point | None:
        if node.location.valid():
            return node.lon, node.lat
        return self._new_nodes.get(node.ref) if node.ref < 0 else None

    def _pieces(self, way: Any) -> tuple[list[bytes], bool]:
        """The way as lines, and whether it is whole."""
        try:
            return [bytes.fromhex(self._shapes.create_linestring(way))], True
        except (osmium.InvalidLocationError, RuntimeError):
            points = [self._point(node) for node in way.nodes]
        runs = [list(run) for present, run in groupby(points, bool) if present]
        pieces = [shapely.LineString(run).wkb for run in runs if len(run) > 1]  # type: ignore[arg-type]
        return pieces, bool(pieces) and all(points)

    def _lacks(self, noun: str, identity: Identity, fate: str, shapes: list[bytes]) -> None:
        self._account.leave_out(noun, _LACKING, str(identity))
        self._store.gaps.append(Gap(f"{identity} {fate}.", _box_around(shapes)))

    def _way(self, way: Any, is_member: bool) -> None:
        tags = dict(way.tags) if any(key in way.tags for key in KEYS) else {}
        line = by_tags(tags, "line")
        area = by_tags(tags, "area")
        identity = _identity(tags, f"way {way.id}")
        if not (line or area or is_member):
            self._account.leave_out("way", why_not_shown(tags), identity.origin)
            return
        pieces, whole = self._pieces(way)
        if line:
            for piece in pieces:
                self._store.add(line, identity, piece)
            if not whole:
                self._lacks("stretch", identity, "has a stretch missing from the file", pieces)
        number = 0
        if area and whole and len(way.nodes) > 3 and way.is_closed():
            ring = shapely.get_coordinates(shapely.from_wkb(pieces[0]))
            number = self._store.add(area, identity, shapely.Polygon(ring).wkb) if len(ring) > 3 else 0
        if area and not (number or line or is_member):
            if area.kind == "building":
                self._account.leave_out("building", _LACKING, str(identity))
            else:
                self._lacks("area", identity, f"was left out: {_broken_outline(area)}", pieces)
        if is_member and whole:
            self._store.keep_way(way.id, KeptWay(area.kind if area else "", identity.name, number, pieces[0]))

    def _multipolygon(self, relation: Any) -> None:
        tags = dict(relation.tags)
        identity = _identity(tags, f"relation {relation.id}")
        roles = {member.ref: member.role for member in relation.members if member.type == "w"}
        outer = [self._store.way(id) for id, role in roles.items() if role != "inner"]
        inner = [self._store.way(id) for id, role in roles.items() if role == "inner"]
        sort = by_tags(tags, "area")
        # Older data has the tags on the outer way, and none on the relation.
        tagged = next((way for way in outer if way and way.kind), None)
        if tagged and not any(key in tags for key in KEYS):
            sort = FeatureKind(tagged.kind)
            identity = identity._replace(name=identity.name or tagged.name)
        if sort is None:
            self._account.leave_out("multipolygon", why_not_shown(tags), identity.origin)
            return
        outer_shapes = [way.shape if way else None for way in outer]
        assembled = assemble(outer_shapes, [way.shape if way else None for way in inner])
        if assembled.lacks_outer:
            fate = "is only partly there" if assembled.area else "was left out"
            shapes = [shape for shape in outer_shapes if shape]
            self._lacks("multipolygon", identity, f"{fate}: {_broken_outline(sort)}", shapes)
        if assembled.area is None:
            return
        if assembled.lacks_inner:
            self._account.leave_out("hole", _LACKING, str(identity))
        for way in outer:
            if way and way.feature and way.kind == sort.kind:
                self._store.drop(way.feature, way.kind)
        self._store.add(sort, identity, assembled.area.wkb)
