"""Building the area of an OpenStreetMap multipolygon from as many of its ways as a file holds."""

from typing import Any, NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry


class Assembled(NamedTuple):
    """What could be made of a multipolygon, and which of its rings were not whole."""

    area: BaseGeometry | None
    """Its area, or None if no outer ring is whole."""
    lacks_outer: bool
    lacks_inner: bool


_NO_AREA = Assembled(None, lacks_outer=True, lacks_inner=False)


def _closes(lines: list[Any]) -> bool:
    """Whether some lines join into rings, with no loose end."""
    return bool(shapely.MultiLineString(lines).boundary.is_empty)


def _enclosed(lines: list[Any]) -> BaseGeometry:
    """What some lines enclose, with a ring inside another as a hole. Lines that close no ring count for nothing."""
    if not lines:
        return shapely.Polygon()
    return shapely.build_area(shapely.node(shapely.MultiLineString(lines)))


def assemble(outer: list[bytes | None], inner: list[bytes | None]) -> Assembled:
    """Build an area from its ways, each as well-known binary or None if the file lacks it.

    A hole that is not whole is filled in.
    """
    outer_lines = [shapely.from_wkb(way) for way in outer if way]
    inner_lines = [shapely.from_wkb(way) for way in inner if way]
    lines = outer_lines + inner_lines
    if lines and all(outer + inner) and _closes(lines):
        # Roles are often wrong, so with everything at hand they are not needed.
        area = _enclosed(lines)
        return _NO_AREA if area.is_empty else Assembled(area, lacks_outer=False, lacks_inner=False)
    area = _enclosed(outer_lines)
    if area.is_empty:
        return _NO_AREA
    outline = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(area))))
    holes = [line for line in inner_lines if outline.covers(line)]
    area = _enclosed(outer_lines + holes)
    lacks_outer = not (all(outer) and _closes(outer_lines))
    lacks_inner = not all(inner) or (bool(inner_lines) and not _closes(inner_lines))
    return Assembled(area, lacks_outer, lacks_inner)
