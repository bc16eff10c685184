"""Taking features from the stores onto the drawing plane of a map."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from engine.formats.earth.boxes import TURNS, Box
from engine.formats.earth.options import EarthOptions
from engine.formats.earth.store import Features, Shapes, Store
from engine.formats.earth.tags import ROADS
from engine.grid import plane
from engine.grid.hexes import Grid
from engine.model.globe import Globe

_MARGIN = 200
"""Features are kept this many pixels beyond the map, so that what leaves it does so cleanly."""
_KINDS_BY_OPTION = {"river": "water", "town": "built"}
"""The kinds of feature that the options call by other names."""
_UNKNOWN_LINE_RANK = ROADS.index("main_roads")
"""A line of no known kind ranks as a main road or a river."""
_LONGEST_STEP = 0.1
"""A straight line of longitude and latitude curves on the plane, so it is cut into steps of so many degrees."""
_RIM_POINTS = 64


def _clipped(shapes: Shapes, box: Box) -> Shapes:
    """Shapes cut to a box. Lines keep their direction, which a coast needs. An area that crosses itself is mended."""
    is_area = shapely.get_dimensions(shapes) == 2
    shapes[is_area] = shapely.make_valid(shapes[is_area], method="structure", keep_collapsed=False)
    shapes[is_area] = shapely.intersection(shapes[is_area], shapely.box(*box))
    shapes[~is_area] = shapely.clip_by_rect(shapes[~is_area], *box)
    return shapes


class Fetcher:
    """Fetches the features that fall on one map."""

    def __init__(self, stores: list[Store], grid: Grid, globe: Globe, box: Box, options: EarthOptions) -> None:
        self._stores = stores
        self._globe = globe
        self._box = box
        self.frame = shapely.box(0, 0, *plane.extent(grid))
        """The map's outline on the drawing plane."""
        chosen = {"other_line": options.other_lines, "other_area": options.other_areas}
        self._taken_for = {unknown: _KINDS_BY_OPTION.get(option, option) for unknown, option in chosen.items()}
        """What the designer says that lines and areas of no known kind are."""

    def reach(self, margin: float = 0) -> Box:
        """The box around the map and a margin."""
        frame = self.frame.buffer(margin, join_style="mitre")
        rim = shapely.get_coordinates(frame.segmentize(frame.length / _RIM_POINTS))
        longitudes, latitudes = self._globe.to_earth(rim).T
        longitudes = self._box.unwrapped(longitudes)
        return Box(float(longitudes.min()), float(latitudes.min()), float(longitudes.max()), float(latitudes.max()))

    def _on_plane(self, features: Features, box: Box) -> Features:
        """Features cut to a box and put on the plane, with each part of a shape as a feature of its own."""
        shapes = features.shapes.copy()
        west, south, east, north = shapely.bounds(shapes).T
        spills = (west < box.west) | (east > box.east) | (south < box.south) | (north > box.north)
        shapes[spills] = _clipped(shapes[spills], box)
        parts, feature_of_part = shapely.get_parts(shapes, return_index=True)
        parts = shapely.segmentize(parts, _LONGEST_STEP)
        parts = shapely.transform(parts, self._globe.to_plane)  # type: ignore[arg-type]
        # Cutting can leave a line where an area only touched the box.
        keeps_dimensions = shapely.get_dimensions(parts) == shapely.get_dimensions(features.shapes[feature_of_part])
        return replace(features[feature_of_part], shapes=parts)[keeps_dimensions & ~shapely.is_empty(parts)]

    def fetch(self, kinds: Sequence[str], worst: float = math.inf, margin: float = _MARGIN) -> Features:
        """Features of some kinds down to a rank, cut to the map and a margin, with each line in one piece."""
        box = self.reach(margin)
        taken_for = {unknown: kind for unknown, kind in self._taken_for.items() if kind in kinds}
        found = Features.joined([store.within(box, [*kinds, *taken_for], worst) for store in self._stores])
        found = replace(
            found,
            kinds=np.array([taken_for.get(kind, kind) for kind in found.kinds], str),
            ranks=np.where(found.kinds == "other_line", _UNKNOWN_LINE_RANK, found.ranks),
        )
        west, _, east, _ = shapely.bounds(found.shapes).reshape(-1, 4).T
        on_plane = []
        for turn in TURNS:
            turned = box.moved_east(turn)
            reaches_in = (east >= turned.west) & (west <= turned.east)
            on_plane.append(self._on_plane(found[reaches_in], turned))
        return Features.joined(on_plane)
