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
    """The projection that a file names, as older ones may."""
    if not content.get("crs"):
        return None
    try:
        given = content["crs"]["properties"]
        return str(given.get("name") or f"EPSG:{given['code']}")
    except (KeyError, TypeError, AttributeError):
        raise BadInput("Its “crs” does not name a projection.") from None


def _geometry(feature: Data) -> BaseGeometry | None:
    """A feature's shape, or None if it is missing or broken."""
    try:
        return shape_of(feature["geometry"])
    except (ShapelyError, AttributeError, KeyError, TypeError, ValueError, IndexError, OverflowError):
        return None


def _features(content: Data) -> list[Any]:
    """The features of a file. A single feature, or a bare shape, is read like a list of one."""
    if "features" in content:
        if isinstance(content["features"], list):
            return content["features"]
    elif "geometry" in content:
        return [content]
    elif "coordinates" in content or "geometries" in content:
        return [{"geometry": content}]
    raise BadInput("It is not GeoJSON: it has no list of “features”.")


def read_geojson(content: Data, title: str, reader: FeatureReader, progress: Callable[[float], None]) -> None:
    features = _features(content)
    reader.start_layer(_projection(content), [title, str(content.get("name", ""))])
    for number, given in enumerate(features, 1):
        progress(number / len(features))
        feature = given if isinstance(given, dict) else {}
        properties = feature.get("properties")
        if not isinstance(properties, dict):
            properties = {}
        if str(feature.get("id")).startswith(("way/", "node/")):
            reader.from_osm = True
        reader.add(_geometry(feature), properties, f"feature {number}")
