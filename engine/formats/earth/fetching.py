"""Taking features from the stores onto the drawing plane of a map."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from engine.formats.earth.boxes import Box
from engine.formats.earth.options import EarthOptions
from engine.formats.earth.store import Features, Shapes, Store
from engine.grid import plane
from engine.grid.hexes import Grid
from engine.model.globe import Globe

_MARGIN = 200
"""Features are kept this many pixels beyond the map, so that what leaves it does so cleanly."""
_KINDS_OF_WISHES = {"river": "water", "town": "built"}


def _clipped(shapes: Shapes, box: Box) -> Shapes:
    """Lines keep their direction, which a coast needs. An area that crosses itself is mended first."""
    areas = shapely.get_dimensions(shapes) == 2
    shapes[areas] = shapely.make_valid(shapes[areas], method="structure", keep_collapsed=False)
    shapes[areas] = shapely.intersection(shapes[areas], shapely.box(*box))
    shapes[~areas] = shapely.clip_by_rect(shapes[~areas], *box)
    return shapes


class Fetcher:
    def __init__(self, stores: list[Store], grid: Grid, globe: Globe, box: Box, wishes: EarthOptions) -> None:
        self._stores = stores
        self._globe = globe
        self._box = box
        self.frame = shapely.box(0, 0, *plane.extent(grid))
        chosen = {"other_line": wishes.other_lines, "other_area": wishes.other_areas}
        self._taken_for = {other: _KINDS_OF_WISHES.get(word, word) for other, word in chosen.items()}
        """What the designer says that lines and areas of no known kind are."""

    def reach(self, margin: float = 0) -> Box:
        """The box around the map and a margin."""
        frame = self.frame.buffer(margin, join_style="mitre")
        rim = self._globe.to_earth(shapely.get_coordinates(frame.segmentize(frame.length / 64)))
        rim[:, 0] = self._box.unwrapped(rim[:, 0])
        return Box(*rim.min(axis=0).tolist(), *rim.max(axis=0).tolist())

    def _on_plane(self, found: Features, box: Box) -> Features:
        shapes = found.shapes.copy()
        west, south, east, north = shapely.bounds(shapes).T
        spills = (west < box.west) | (east > box.east) | (south < box.south) | (north > box.north)
        shapes[spills] = _clipped(shapes[spills], box)
        shapes, which = shapely.get_parts(shapes, return_index=True)
        shapes = shapely.transform(shapely.segmentize(shapes, 0.1), self._globe.to_plane)  # type: ignore[arg-type]
        is_same_kind = shapely.get_dimensions(shapes) == shapely.get_dimensions(found.shapes[which])
        return replace(found[which], shapes=shapes)[is_same_kind & ~shapely.is_empty(shapes)]

    def fetch(self, kinds: Sequence[str], worst: float = math.inf, margin: float = _MARGIN) -> Features:
        """Features of some kinds down to a rank, cut to the map and a margin, with each line in one piece."""
        box = self.reach(margin)
        others = {other: kind for other, kind in self._taken_for.items() if kind in kinds}
        found = Features.joined([store.within(box, [*kinds, *others], worst) for store in self._stores])
        found = replace(
            found,
            kinds=np.array([others.get(kind, kind) for kind in found.kinds], str),
            ranks=np.where(found.kinds == "other_line", 1, found.ranks),
        )
        # A file may give longitudes from -180 to 180, or from 0 to 360.
        boxes = [Box(box.west + turn, box.south, box.east + turn, box.north) for turn in (0, -360, 360)]
        west, _, east, _ = shapely.bounds(found.shapes).reshape(-1, 4).T
        return Features.joined([self._on_plane(found[(east >= box.west) & (west <= box.east)], box) for box in boxes])
