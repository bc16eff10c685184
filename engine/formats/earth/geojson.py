"""Reading GeoJSON files."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from pyproj import CRS, Transformer
from pyproj.exceptions import ProjError
from shapely.errors import ShapelyError
from shapely.geometry import shape as shape_of
from shapely.geometry.base import BaseGeometry

from engine.disk.reading import read_bytes
from engine.formats import text
from engine.formats.earth.store import Store
from engine.formats.earth.tags import KEYS, Shape, Sort, by_tags, by_words
from engine.model.fields import Data
from engine.model.limits import BadInput

_SHAPES: tuple[Shape, ...] = ("point", "line", "area")


def _to_degrees(content: Data) -> Transformer | None:
    """Older files may name a projection."""
    if not (stated := content.get("crs")):
        return None
    try:
        given = stated["properties"]
        name = given.get("name") or f"EPSG:{given['code']}"
        return Transformer.from_crs(CRS.from_user_input(str(name)), 4326, always_xy=True)
    except (ProjError, KeyError, TypeError, AttributeError):
        raise BadInput("Its “crs” names a projection that Hexfront does not know.") from None


def _parts(geometry: BaseGeometry) -> Iterator[BaseGeometry]:
    if geometry.geom_type == "GeometryCollection":
        yield from (part for inner in shapely.get_parts(geometry) for part in _parts(inner))
    elif not geometry.is_empty:
        yield shapely.force_2d(geometry)


def _properties(feature: Data) -> Data:
    """With keys in lower case, and any OpenStreetMap tags that are nested brought to the top."""
    given = found if isinstance(found := feature.get("properties"), dict) else {}
    nested = found if isinstance(found := given.get("tags"), dict) else {}
    return {key.lower(): value for key, value in (given | nested).items() if value is not None}


def read_geojson(path: Path, store: Store, progress: Callable[[float], None]) -> tuple[int, bool]:
    """Returns how many features had no sound shape, and whether any had OpenStreetMap's tags."""
    content = text.from_bytes(read_bytes(path), "GeoJSON")
    features: Any = content.get("features", [content if "geometry" in content else {"geometry": content}])
    if not isinstance(features, list) or not {"features", "geometry", "coordinates", "geometries"} & content.keys():
        raise BadInput("It is not GeoJSON: it has no list of “features”.")
    to_degrees, skipped, from_osm = _to_degrees(content), 0, False
    for number, feature in enumerate(features):
        progress(number / len(features))
        try:
            parts, properties = list(_parts(shape_of(feature["geometry"]))), _properties(feature)
        except (ShapelyError, AttributeError, KeyError, TypeError, ValueError, IndexError, OverflowError):
            skipped += 1
            continue
        tags = {key: str(value) for key, value in properties.items()}
        from_osm |= bool({"osm_id", "@id", "osm_way_id"} & tags.keys()) or str(feature.get("id")).startswith("way/")
        for part in parts:
            if to_degrees:
                part = shapely.transform(part, to_degrees.transform, interleaved=False)  # type: ignore[arg-type]
            if not (np.abs(part.bounds) <= (360, 90.001, 360, 90.001)).all():
                raise BadInput(
                    f"Feature {number + 1} is not in longitude and latitude, and no “crs” says what it is in."
                )
            shape = _SHAPES[shapely.get_dimensions(part)]
            tagged = any(key in tags for key in KEYS)
            sort = by_tags(tags, shape) if tagged else by_words(properties, shape, path.stem) or Sort(f"other_{shape}")
            for one in (shapely.get_parts(part) if shape != "area" else [part]) if sort else ():
                store.add(sort or Sort(""), tags.get("name", ""), one.wkb)
    return skipped, from_osm
