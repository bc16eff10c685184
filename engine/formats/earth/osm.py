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

_MOST_BYTES_INDEXED_IN_MEMORY = 4 << 20
"""The nodes of a file with more bytes than this are indexed on disk."""
_BYTES_AN_OBJECT = 150
"""A rough figure, which serves only to show progress."""
_OBJECTS_BETWEEN_REPORTS = 500
_LEAST_RING_POINTS = 4
"""A triangle, with its first corner repeated."""
_NOT_WHOLE = "it is not whole in the file"

Point = tuple[float, float]


def _identity(tags: Mapping[str, str], origin: str) -> Identity:
    english = tags.get("name:en") or tags.get("int_name") or ""
    return Identity(tags.get("name") or english, english, origin)


def _box_around(shapes: list[bytes]) -> Box | None:
    return Box(*shapely.total_bounds(shapely.from_wkb(shapes)).tolist()) if shapes else None


def _broken_outline(area: FeatureKind) -> str:
    """The reason to give for an area that lacks a part of its outline."""
    kind = area.name.replace("_", " ").replace("+", " and ")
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
    """Reads one file. It passes over the data once for each kind of object, so they may come in any order."""

    def __init__(
        self, data: DataFile | Rewritten, store: Store, account: Account, progress: Callable[[float], None]
    ) -> None:
        """`data` is a PBF file, or a text file that has been rewritten."""
        self._file, self._size = _osmium_file(data)
        self._store = store
        self._account = account
        self._progress = progress
        self._wkb = osmium.geom.WKBFactory()
        self._seen = 0
        self.bounds = list(data.bounds) if isinstance(data, Rewritten) else []
        """What the file says that it covers."""

    def read(self) -> None:
        """Add the file's features to the store."""
        try:
            self._read()
        except (RuntimeError, ValueError, IndexError, osmium.InvalidLocationError) as failure:
            raise BadInput(f"It is not an OpenStreetMap file, or it is damaged ({failure}).") from None

    def _objects(self, kind: Any, *handlers: Any) -> Iterator[Any]:
        """Each object of a kind that passes osmium's handlers, and has not been deleted."""
        with osmium.io.Reader(self._file, kind) as reader:
            for found in osmium.OsmFileIterator(reader, *handlers):
                self._seen += 1
                if self._seen % _OBJECTS_BETWEEN_REPORTS == 0:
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
        for relation in self._objects(osmium.osm.RELATION, osmium.filter.TagFilter(("type", "multipolygon"))):
            for member in relation.members:
                members.set(abs(member.ref))
        return members

    def _ways_have_locations(self) -> bool:
        """Whether the file gives the places of a way's nodes within the way. The first way tells."""
        with osmium.io.Reader(self._file, osmium.osm.WAY) as reader:
            for way in osmium.OsmFileIterator(reader):
                return any(node.location.valid() for node in way.nodes)  # type: ignore[union-attr]
        return False

    def _read(self) -> None:
        self._read_bounds()
        # Given no file name, osmium keeps the index in a nameless temporary file, which cannot be left behind.
        is_small = self._size < _MOST_BYTES_INDEXED_IN_MEMORY
        index = osmium.index.create_map("flex_mem" if is_small else "sparse_file_array")
        locations = osmium.NodeLocationsForWays(index)
        locations.ignore_errors()
        for node in self._objects(osmium.osm.NODE, locations, osmium.filter.EmptyTagFilter()):
            self._add_node(node)
        members = self._member_ways()
        handlers = [] if self._ways_have_locations() else [locations]
        for way in self._objects(osmium.osm.WAY, *handlers):
            self._add_way(way, is_member=abs(way.id) in members)
        for relation in self._objects(osmium.osm.RELATION):
            if relation.tags.get("type") == "multipolygon":
                self._add_multipolygon(relation)
            else:
                self._account.leave_out("relation", "only multipolygons are read", f"relation {relation.id}")

    def _add_node(self, node: Any) -> None:
        origin = f"node {node.id}"
        kind = by_tags(node.tags, "point")
        if kind is None:
            self._account.leave_out("node", why_not_shown(node.tags), origin)
        elif node.location.valid():
            self._store.add(kind, _identity(node.tags, origin), bytes.fromhex(self._wkb.create_point(node)))
        else:
            self._note_gap("node", _identity(node.tags, origin), "has no position", [])

    @cached_property
    def _new_nodes(self) -> dict[int, Point]:
        """The places of the nodes that were drawn by hand. They have negative ids, which the index does not keep."""
        nodes = (node for node in self._objects(osmium.osm.NODE) if node.id < 0 and node.location.valid())
        return {node.id: (node.location.lon, node.location.lat) for node in nodes}

    def _point(self, node: Any) -> Point | None:
        """The place of one of a way's nodes, or None if the file lacks that node."""
        if node.location.valid():
            return node.lon, node.lat
        return self._new_nodes.get(node.ref) if node.ref < 0 else None

    def _pieces(self, way: Any) -> tuple[list[bytes], bool]:
        """The way as lines, and whether it is whole."""
        try:
            return [bytes.fromhex(self._wkb.create_linestring(way))], True
        except (osmium.InvalidLocationError, RuntimeError):
            points = [self._point(node) for node in way.nodes]
        runs = [list(run) for present, run in groupby(points, bool) if present]
        pieces = [shapely.LineString(run).wkb for run in runs if len(run) > 1]  # type: ignore[arg-type]
        return pieces, bool(pieces) and all(points)

    def _note_gap(self, noun: str, identity: Identity, fate: str, shapes: list[bytes]) -> None:
        """Record that the file has only some `shapes` of a feature. `fate` ends a sentence about it."""
        self._account.leave_out(noun, _NOT_WHOLE, str(identity))
        self._store.gaps.append(Gap(f"{identity} {fate}.", _box_around(shapes)))

    def _add_enclosed_area(self, way: Any, line: bytes, kind: FeatureKind, identity: Identity) -> int:
        """Add the area that a whole way encloses. Returns its number in the store, or 0 if the way is not a ring."""
        if len(way.nodes) < _LEAST_RING_POINTS or not way.is_closed():
            return 0
        # Nodes that share a place have become one point.
        ring = shapely.get_coordinates(shapely.from_wkb(line))
        if len(ring) < _LEAST_RING_POINTS:
            return 0
        return self._store.add(kind, identity, shapely.Polygon(ring).wkb)

    def _add_way(self, way: Any, is_member: bool) -> None:
        """Add a way as a line, an area or both, and keep it if a multipolygon needs it."""
        tags = dict(way.tags) if any(key in way.tags for key in KEYS) else {}
        line_kind = by_tags(tags, "line")
        area_kind = by_tags(tags, "area")
        identity = _identity(tags, f"way {way.id}")
        if not (line_kind or area_kind or is_member):
            self._account.leave_out("way", why_not_shown(tags), identity.origin)
            return
        pieces, is_whole = self._pieces(way)
        if line_kind:
            for piece in pieces:
                self._store.add(line_kind, identity, piece)
            if not is_whole:
                self._note_gap("stretch", identity, "has a stretch missing from the file", pieces)
        area_number = 0
        if area_kind and is_whole:
            area_number = self._add_enclosed_area(way, pieces[0], area_kind, identity)
        is_used = area_number or line_kind or is_member
        if area_kind and not is_used:
            if area_kind.name == "building":
                self._account.leave_out("building", _NOT_WHOLE, str(identity))
            else:
                self._note_gap("area", identity, f"was left out: {_broken_outline(area_kind)}", pieces)
        if is_member and is_whole:
            kind_name = area_kind.name if area_kind else ""
            self._store.keep_way(way.id, KeptWay(kind_name, identity.name, area_number, pieces[0]))

    def _add_multipolygon(self, relation: Any) -> None:
        tags = dict(relation.tags)
        identity = _identity(tags, f"relation {relation.id}")
        roles = {member.ref: member.role for member in relation.members if member.type == "w"}
        outer = [self._store.way(id) for id, role in roles.items() if role != "inner"]
        inner = [self._store.way(id) for id, role in roles.items() if role == "inner"]
        kind = by_tags(tags, "area")
        # Older data has the tags on the outer way, and none on the relation.
        tagged_way = next((way for way in outer if way and way.kind), None)
        if tagged_way and not any(key in tags for key in KEYS):
            kind = FeatureKind(tagged_way.kind)
            identity = identity._replace(name=identity.name or tagged_way.name)
        if kind is None:
            self._account.leave_out("multipolygon", why_not_shown(tags), identity.origin)
            return
        outer_shapes = [way.shape if way else None for way in outer]
        inner_shapes = [way.shape if way else None for way in inner]
        assembled = assemble(outer_shapes, inner_shapes)
        if assembled.lacks_outer:
            fate = "is only partly there" if assembled.area else "was left out"
            shapes = [shape for shape in outer_shapes if shape]
            self._note_gap("multipolygon", identity, f"{fate}: {_broken_outline(kind)}", shapes)
        if assembled.area is None:
            return
        if assembled.lacks_inner:
            self._account.leave_out("hole", _NOT_WHOLE, str(identity))
        # An outer way that was added as an area of its own would fill the holes.
        for way in outer:
            if way and way.feature and way.kind == kind.name:
                self._store.drop(way.feature, way.kind)
        self._store.add(kind, identity, assembled.area.wkb)
