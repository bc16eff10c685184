"""Small elevation and OpenStreetMap files of an invented place."""

from itertools import count
from xml.sax.saxutils import quoteattr

import numpy as np

from engine.formats.earth.boxes import Box
from engine.formats.earth.making import make_map
from engine.formats.earth.options import EarthOptions
from engine.formats.earth.sources import open_source
from engine.model.globe import globe_of

BOX = Box.about(50.5, 10.5, 6000, 5000)


def place(east, north, box=BOX):
    """The longitude and latitude at some kilometres from the box's south-west corner."""
    (width, height), (west, south, right, top) = box.metres, box
    return west + (right - west) * east * 1000 / width, south + (top - south) * north * 1000 / height


def hex_at(board, east, north):
    return globe_of(board).hex_at(*place(east, north)[::-1])


def square(west, south, east, north):
    return [(west, south), (east, south), (east, north), (west, north), (west, south)]


def made(*paths, box=BOX, **options):
    """The map and its warnings."""
    imported = make_map([open_source(path) for path in paths], box, EarthOptions(**{"hex_metres": 250} | options))
    return imported.board, imported.warnings


def write_tile(path, heights):
    """`heights` is given the shares of the tile's width from the west, and of its height from the south."""
    north, east = np.meshgrid(np.linspace(1, 0, 1201), np.linspace(0, 1, 1201), indexing="ij")
    path.write_bytes(np.broadcast_to(heights(east, north), north.shape).round().astype(">i2").tobytes())
    return path


class Osm:
    """Places are in kilometres from the box's south-west corner."""

    def __init__(self, sign=1):
        self._ids, self._at = count(sign, sign), {}
        self.nodes, self.ways, self.relations = [], [], []

    def _tags(self, tags):
        return "".join(f"<tag k={quoteattr(key)} v={quoteattr(value)}/>" for key, value in tags.items())

    def node(self, east, north, **tags):
        if tags or (east, north) not in self._at:
            (lon, lat), self._at[east, north] = place(east, north), next(self._ids)
            self.nodes.append(
                f'<node id="{self._at[east, north]}" lat="{lat:.7f}" lon="{lon:.7f}">{self._tags(tags)}</node>'
            )
        return self._at[east, north]

    def way(self, points, **tags):
        """None stands for a node that the file lacks."""
        refs = "".join(f'<nd ref="{self.node(*point) if point else 999_999}"/>' for point in points)
        self.ways.append(f'<way id="{(id := next(self._ids))}">{refs}{self._tags(tags)}</way>')
        return id

    def multipolygon(self, outer, inner=(), **tags):
        roles = [(id, "outer") for id in outer] + [(id, "inner") for id in inner]
        members = "".join(f'<member type="way" ref="{id}" role="{role}"/>' for id, role in roles)
        self.relations.append(
            f'<relation id="{next(self._ids)}">{members}{self._tags(tags | {"type": "multipolygon"})}</relation>'
        )

    def text(self, ways_first=False):
        parts = self.relations + self.ways + self.nodes[::-1] if ways_first else self.nodes + self.ways + self.relations
        return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', '<osm version="0.6">', *parts, "</osm>"])

    def save(self, folder):
        (folder / "here.osm").write_text(self.text(), encoding="utf-8")
        return folder / "here.osm"


def valley(sign=1):
    """A wood, a lake, a town on a road that crosses a river, a railway and a peak."""
    osm = Osm(sign)
    osm.way(square(0.2, 3.2, 2.2, 4.8), landuse="forest", name="Großer Wald")
    osm.way(square(4.2, 3.4, 5.4, 4.4), natural="water")
    osm.way([(3.1, 5.5), (2.9, 3), (3.2, 1.5), (3, -0.5)], waterway="river", name="Aue")
    osm.way([(-0.5, 2), (1.5, 2.1), (4.5, 2.4), (6.5, 2)], highway="primary")
    osm.way([(-0.5, 0.6), (6.5, 0.9)], railway="rail")
    osm.node(1.5, 2.1, place="town", name="<b>& 5-я", population="12,500")
    osm.node(5, 1.5, natural="peak", name="Kopf", ele="843,5")
    return osm
