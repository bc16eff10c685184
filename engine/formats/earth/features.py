"""Taking features that have properties into a store: those of GeoJSON, shapefiles, GeoPackage and KML."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from pyproj import CRS, Transformer
from pyproj.exceptions import ProjError
from shapely.geometry.base import BaseGeometry

from engine.formats.account import Account
from engine.formats.earth.properties import NOT_SHOWN, by_properties, stated_kinds
from engine.formats.earth.store import Gap, Identity, Store
from engine.formats.earth.tags import KEYS, FeatureKind, Shape, by_tags, why_not_shown
from engine.model.fields import Data
from engine.model.limits import BadInput

_SHAPES_BY_DIMENSIONS: tuple[Shape, ...] = ("point", "line", "area")
_OTHER_TAG = re.compile(r'"([^"]+)"=>"([^"]*)"')
"""GDAL packs the OpenStreetMap tags that have no column of their own into `other_tags`, in this form."""
_OSM_ID_KEYS = ("osm_id", "@id", "osm_way_id")
_DEGREES_AT_MOST = (360, 90.001, 360, 90.001)
"""The largest west, south, east and north that could be degrees, with a little room for rounding."""
_NEAR_THE_DATE_LINE = 150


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
    """A feature's properties, with keys in lower case, no empty values, and nested tags brought to the top."""
    nested = given["tags"] if isinstance(given.get("tags"), dict) else {}
    packed = dict(_OTHER_TAG.findall(str(given.get("other_tags", ""))))
    properties = {key.lower(): value for key, value in {**given, **nested, **packed}.items()}
    return {key: value for key, value in properties.items() if value not in (None, "")}


def _in_one_piece(part: BaseGeometry) -> BaseGeometry:
    """The same shape, going the short way round if it is small and steps from 179° E to 179° W."""
    west, _, east, _ = part.bounds
    if east - west <= 180:
        return part
    longitudes = np.abs(shapely.get_coordinates(part)[:, 0])
    if longitudes.min() < _NEAR_THE_DATE_LINE or longitudes.max() >= 180:
        return part
    return shapely.transform(part, _counted_eastward)


def _counted_eastward(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The points, with western longitudes counted on past 180."""
    longitudes, latitudes = points.T
    return np.column_stack([np.where(longitudes < 0, longitudes + 360, longitudes), latitudes])


class FeatureReader:
    """Works out what each feature of a file is, and adds it to a store or accounts for leaving it out."""

    def __init__(self, store: Store, account: Account) -> None:
        self._store = store
        self._account = account
        self._to_degrees: Transformer | None = None
        self._titles: list[str] = []
        self.from_osm = False
        """Whether any feature shows that it came from OpenStreetMap."""

    def start_layer(self, crs: str | None, titles: list[str]) -> None:
        """Begin a layer. `titles` are its name and its file's. With no projection, coordinates are degrees."""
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
        """Take one feature. Its geometry is None if that is missing or broken."""
        properties = _plain_properties(given)
        tags = {key: str(value) for key, value in properties.items()}
        english = tags.get("name:en") or tags.get("name_en") or tags.get("nameascii") or ""
        identity = Identity(tags.get("name") or english, english, origin)
        if any(key in tags for key in _OSM_ID_KEYS):
            self.from_osm = True
        parts = [] if geometry is None else list(_parts(geometry))
        if not parts:
            self._account.leave_out("feature", "it has no shape, or a broken one", str(identity))
            self._store.gaps.append(Gap(f"{identity} was left out: it has no shape, or a broken one.", None))
            return
        has_osm_tags = any(key in tags for key in KEYS)
        reasons = []
        for part in parts:
            part = self._in_degrees(part, origin)
            shape = _SHAPES_BY_DIMENSIONS[shapely.get_dimensions(part)]
            if has_osm_tags:
                reason = self._add_by_tags(part, shape, tags, identity)
            else:
                reason = self._add_by_properties(part, shape, properties, identity)
            reasons.append(reason)
        if all(reasons):
            self._account.leave_out("feature", reasons[0], str(identity))

    def _add_by_tags(self, part: BaseGeometry, shape: Shape, tags: dict[str, str], identity: Identity) -> str:
        """Add a part as its OpenStreetMap tags describe it. Returns why it was left out, or "" if it was not."""
        if kind := by_tags(tags, shape):
            self._store.add(kind, identity, part.wkb)
            return ""
        if shape == "area" and (kind := by_tags(tags, "line")):
            # A closed way, such as an island's coast, was saved as an area.
            for ring in shapely.get_parts(part.boundary):
                self._store.add(kind, identity, ring.wkb)
            return ""
        return why_not_shown(tags)

    def _add_by_properties(self, part: BaseGeometry, shape: Shape, properties: Data, identity: Identity) -> str:
        """Add a part as the words in its properties describe it. Returns why it was left out, or "" if it was not."""
        kind = by_properties(properties, shape, self._titles)
        if kind == NOT_SHOWN:
            descriptions = stated_kinds(properties) or self._titles
            return f"a map does not show “{descriptions[0][:40]}”"
        self._store.add(kind or FeatureKind(f"other_{shape}"), identity, part.wkb)
        return ""
