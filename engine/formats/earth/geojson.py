"""Reading GeoJSON."""

from collections.abc import Callable
from typing import Any

from shapely.errors import ShapelyError
from shapely.geometry import shape as shape_of
from shapely.geometry.base import BaseGeometry

from engine.formats.earth.features import FeatureReader
from engine.model.fields import Data
from engine.model.limits import BadInput


def _projection(content: Data) -> str | None:
    """Older files may name one."""
    if not content.get("crs"):
        return None
    try:
        given = content["crs"]["properties"]
        return str(given.get("name") or f"EPSG:{given['code']}")
    except (KeyError, TypeError, AttributeError):
        raise BadInput("Its “crs” does not name a projection.") from None


def _geometry(feature: Data) -> BaseGeometry | None:
    try:
        return shape_of(feature["geometry"])
    except (ShapelyError, AttributeError, KeyError, TypeError, ValueError, IndexError, OverflowError):
        return None


def read_geojson(content: Data, title: str, reader: FeatureReader, progress: Callable[[float], None]) -> None:
    """A single feature, or a bare shape, is read like a list of one."""
    features: Any = content.get("features", [content if "geometry" in content else {"geometry": content}])
    if not isinstance(features, list) or not {"features", "geometry", "coordinates", "geometries"} & content.keys():
        raise BadInput("It is not GeoJSON: it has no list of “features”.")
    reader.start_layer(_projection(content), [title, str(content.get("name", ""))])
    for number, given in enumerate(features, 1):
        progress(number / len(features))
        feature = given if isinstance(given, dict) else {}
        properties = feature.get("properties")
        reader.from_osm |= str(feature.get("id")).startswith(("way/", "node/"))
        reader.add(_geometry(feature), properties if isinstance(properties, dict) else {}, f"feature {number}")
