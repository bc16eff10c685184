"""Taking features that have properties into a store: those of GeoJSON, shapefiles, GeoPackage and KML."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import shapely
from pyproj import CRS, Transformer
from pyproj.exceptions import ProjError
from shapely.geometry.base import BaseGeometry

from engine.formats.account import Account
from engine.formats.earth.properties import NOT_SHOWN, by_properties, stated_kinds
from engine.formats.earth.store import Gap, Identity, Store
from engine.formats.earth.tags import KEYS, FeatureKind, Shape, by_tags, why_not_shown
from engine.model.fields import Data
from engine.model.limits import BadInput

_SHAPES: tuple[Shape, ...] = ("point", "line", "area")
_OTHER_TAG = re.compile(r'"([^"]+)"=>"([^"]*)"')
_DEGREES_AT_MOST = (360, 90.001, 360, 90.001)


def _parts(geometry: BaseGeometry) -> Iterator[BaseGeometry]:
    """Each point and line by itself. The parts of an area stay together, unless the date line may divide them."""
    west, _, east, _ = geometry.bounds
    is_divided = geometry.geom_type == "MultiPolygon" and east - west > 180
    if is_divided or geometry.geom_type in ("GeometryCollection", "MultiPoint", "MultiLineString"):
        for inner in shapely.get_parts(geometry):
            yield from _parts(inner)
    elif not geometry.is_empty:
        yield shapely.force_2d(geometry)


def _plain_properties(given: Mapping[str, Any]) -> Data:
    """With keys in lower case, no empty values, and any OpenStreetMap tags that are nested brought to the top."""
    nested = given["tags"] if isinstance(given.get("tags"), dict) else {}
    packed = dict(_OTHER_TAG.findall(str(given.get("other_tags", ""))))
    properties = {key.lower(): value for key, value in {**given, **nested, **packed}.items()}
    return {key: value for key, value in properties.items() if value not in (None, "")}


def _in_one_piece(part: BaseGeometry) -> BaseGeometry:
    """A small shape that steps from 179° E to 179° W goes the short way round."""
    west, _, east, _ = part.bounds
    longitudes = np.abs(shapely.get_coordinates(part)[:, 0]) if east - west > 180 else np.zeros(1)
    if longitudes.min() < 150 or longitudes.max() >= 180:
        return part
    return shapely.transform(part, lambda points: points + (points < 0) * (360, 0))


class FeatureReader:
    def __init__(self, store: Store, account: Account) -> None:
        self._store = store
        self._account = account
        self._to_degrees: Transformer | None = None
        self._titles: list[str] = []
        self.from_osm = False
        """Whether any feature shows that it came from OpenStreetMap."""

    def start_layer(self, crs: str | None, titles: list[str]) -> None:
        """`titles` are the names of the layer and its file. With no projection, coordinates are degrees."""
        self._titles = titles
        try:
            self._to_degrees = Transformer.from_crs(CRS.from_user_input(crs), 4326, always_xy=True) if crs else None
        except ProjError:
            raise BadInput("It names a projection that Hexfront does not know.") from None

    def _in_degrees(self, part: BaseGeometry, origin: str) -> BaseGeometry:
        if self._to_degrees:
            part = shapely.transform(part, self._to_degrees.transform, interleaved=False)  # type: ignore[arg-type]
        if not (np.abs(part.bounds) <= _DEGREES_AT_MOST).all():
            raise BadInput(
                f"{origin[0].upper()}{origin[1:]} is not in longitude and latitude, and no “crs” or .prj file says "
                "what it is in."
            )
        return _in_one_piece(part)

    def add(self, geometry: BaseGeometry | None, given: Mapping[str, Any], origin: str) -> None:
        """A geometry of None is one that is missing or broken."""
        properties = _plain_properties(given)
        tags = {key: str(value) for key, value in properties.items()}
        english = tags.get("name:en") or tags.get("name_en") or tags.get("nameascii") or ""
        identity = Identity(tags.get("name") or english, english, origin)
        self.from_osm |= bool({"osm_id", "@id", "osm_way_id"} & tags.keys())
        parts = [] if geometry is None else list(_parts(geometry))
        if not parts:
            self._account.leave_out("feature", "it has no shape, or a broken one", str(identity))
            self._store.gaps.append(Gap(f"{identity} was left out: it has no shape, or a broken one.", None))
        reasons = []
        for part in parts:
            part = self._in_degrees(part, origin)
            shape = _SHAPES[shapely.get_dimensions(part)]
            if any(key in tags for key in KEYS):
                reasons.append(self._add_tagged(part, shape, tags, identity))
            else:
                reasons.append(self._add_worded(part, shape, properties, identity))
        if reasons and all(reasons):
            self._account.leave_out("feature", reasons[0], str(identity))

    def _add_tagged(self, part: BaseGeometry, shape: Shape, tags: dict[str, str], identity: Identity) -> str:
        """Returns why it was left out, if it was."""
        sort = by_tags(tags, shape)
        if sort is None and shape == "area" and (sort := by_tags(tags, "line")):
            # A closed way, such as an island's coast, was saved as an area.
            for ring in shapely.get_parts(part.boundary):
                self._store.add(sort, identity, ring.wkb)
        elif sort:
            self._store.add(sort, identity, part.wkb)
        return "" if sort else why_not_shown(tags)

    def _add_worded(self, part: BaseGeometry, shape: Shape, properties: Data, identity: Identity) -> str:
        """Returns why it was left out, if it was."""
        sort = by_properties(properties, shape, self._titles)
        if sort == NOT_SHOWN:
            return f"a map does not show “{(stated_kinds(properties) or self._titles)[0][:40]}”"
        self._store.add(sort or FeatureKind(f"other_{shape}"), identity, part.wkb)
        return ""
