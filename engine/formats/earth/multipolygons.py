"""Building the area of an OpenStreetMap multipolygon from as many of its ways as a file holds."""

from typing import Any, NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry


class Assembled(NamedTuple):
    area: BaseGeometry | None
    """None if no outer ring is whole."""
    lacks_outer: bool
    lacks_inner: bool


def _closes(lines: list[Any]) -> bool:
    return bool(shapely.MultiLineString(lines).boundary.is_empty)


def _enclosed(lines: list[Any]) -> BaseGeometry:
    """What some lines enclose, with a ring inside another as a hole. Lines that close no ring count for nothing."""
    if not lines:
        return shapely.Polygon()
    return shapely.build_area(shapely.node(shapely.MultiLineString(lines)))


def assemble(outer: list[bytes | None], inner: list[bytes | None]) -> Assembled:
    """Each way is well-known binary, or None if the file lacks it. A hole that is not whole is filled in."""
    outer_lines = [shapely.from_wkb(way) for way in outer if way]
    inner_lines = [shapely.from_wkb(way) for way in inner if way]
    lines = outer_lines + inner_lines
    if lines and all(outer + inner) and _closes(lines):
        # Roles are often wrong, so with everything at hand they are not needed.
        area = _enclosed(lines)
        return Assembled(None if area.is_empty else area, area.is_empty, False)
    area = _enclosed(outer_lines)
    if area.is_empty:
        return Assembled(None, True, False)
    outline = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(area))))
    area = _enclosed(outer_lines + [line for line in inner_lines if outline.covers(line)])
    lacks_outer = not (all(outer) and _closes(outer_lines))
    lacks_inner = not all(inner) or (bool(inner_lines) and not _closes(inner_lines))
    return Assembled(area, lacks_outer, lacks_inner)
