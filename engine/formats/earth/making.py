"""Making a map of a box of real ground."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import shapely

from engine.formats.earth import landuse, places, relief
from engine.formats.earth.boxes import Box
from engine.formats.earth.coast import sea_within
from engine.formats.earth.sources import WIDEST, Source, check_cover
from engine.formats.earth.store import Features, Shapes, Store
from engine.formats.earth.tags import ROADS
from engine.formats.earth.tracing import length_in_hexes
from engine.formats.earth.ways import lay_waters, lay_ways
from engine.formats.earth.wishes import Wishes
from engine.grid import plane
from engine.grid.hexes import Grid
from engine.model.board import Board, EarthPosition, Survey
from engine.model.globe import Globe
from engine.model.limits import BadInput, check_map_size
from engine.model.words import counted, distance

Progress = Callable[[float], None]

_STREET = ROADS.index("streets")
_MARGIN = 200
"""Features are kept this many pixels beyond the map, so that what leaves it does so cleanly."""
_RENAMED = {"river": "water", "town": "built"}


def grid_for(box: Box, wishes: Wishes) -> Grid:
    (width, height), metres = box.metres, wishes.hex_size(box)
    if max(width, height) > WIDEST:
        raise BadInput(f"The box is {max(width, height) / 1000:,.0f} km across, and may be at most {distance(WIDEST)}.")
    spacing = (math.sqrt(3) / 2, 1) if wishes.orientation == "flat" else (1, math.sqrt(3) / 2)
    columns, rows = (max(round(side / metres / part), 1) for side, part in zip((width, height), spacing, strict=True))
    try:
        check_map_size(columns, rows)
    except BadInput as failure:
        raise BadInput(f"{failure} Choose larger hexes or a smaller box.") from None
    return Grid(columns, rows, wishes.orientation)


class _Maker:
    def __init__(self, sources: Sequence[Source], box: Box, wishes: Wishes, progress: Progress) -> None:
        self.sources, self.box, self.wishes, self.progress = sources, box, wishes, progress
        self.grid, self.metres = grid_for(box, wishes), wishes.hex_size(box)
        self.warnings = [warning for source in sources for warning in source.warnings] + check_cover(sources, box)
        latitude, longitude = box.middle
        earth = EarthPosition(latitude=round(latitude, 7), longitude=round((longitude + 180) % 360 - 180, 7))
        self.globe = Globe(self.grid, self.metres, earth)
        nowhere = not any(source.box for source in sources) and not (earth.latitude or earth.longitude)
        credit = "; ".join(dict.fromkeys(source.credit for source in sources if source.credit))
        survey = Survey(hex_metres=self.metres, earth=None if nowhere else earth, credit=credit)
        self.board, self.frame = Board.blank(self.grid, survey), shapely.box(0, 0, *plane.extent(self.grid))
        self.stores: list[Store] = [source.store for source in sources if source.store]

    def _stage(self, start: float, end: float) -> Progress:
        self.progress(start)
        return lambda done: self.progress(start + done * (end - start))

    def _fetch(self, kinds: Sequence[str], worst: float = math.inf, margin: float = _MARGIN) -> Features:
        """Features on the drawing plane, cut to the map and a margin, with each line in one piece."""
        frame = self.frame.buffer(margin, join_style="mitre")
        rim = self.globe.to_earth(shapely.get_coordinates(frame.segmentize(frame.length / 64)))
        rim[:, 0] = self.box.unwrapped(rim[:, 0])
        box = Box(*rim.min(axis=0).tolist(), *rim.max(axis=0).tolist())
        chosen = {"other_line": self.wishes.other_lines, "other_area": self.wishes.other_areas}
        others = {other: kind for other, word in chosen.items() if (kind := _RENAMED.get(word, word)) in kinds}
        found = Features.joined([store.within(box, [*kinds, *others], worst) for store in self.stores])
        found = replace(
            found,
            kinds=np.array([others.get(kind, kind) for kind in found.kinds], str),
            ranks=np.where(found.kinds == "other_line", 1, found.ranks),
        )
        pieces = []
        for turn in (0, *[-360] * (box.east > 180), *[360] * (box.west < -180)):
            shapes = found.shapes.copy()
            west, south, east, north = shapely.bounds(shapes).T
            spills = (west < box.west + turn) | (east > box.east + turn) | (south < box.south) | (north > box.north)
            shapes[spills] = _clipped(shapes[spills], Box(box.west + turn, box.south, box.east + turn, box.north))
            shapes, which = shapely.get_parts(shapes, return_index=True)
            shapes = shapely.transform(shapely.segmentize(shapes, 0.1), self.globe.to_plane)  # type: ignore[arg-type]
            kept = ~shapely.is_empty(shapes) & (
                shapely.get_dimensions(shapes) == shapely.get_dimensions(found.shapes[which])
            )
            pieces.append(replace(found[which], shapes=shapes)[kept])
        return Features.joined(pieces)

    def _sea(self) -> Features | None:
        """None if the files do not show a coast."""
        if self.wishes.sea == "none":
            return Features.joined([])
        lands, seas = self._fetch(["land"]).shapes, self._fetch(["sea"]).shapes
        if len(lands) or len(seas):
            rest = [self.frame.difference(shapely.union_all(shapely.make_valid(lands)))] if not len(seas) else []
            return Features.all_of("sea", shapely.get_parts([*seas, *rest]))
        coasts = self._fetch(["coast"], margin=self.frame.length / 4).shapes
        if not len(coasts):
            return None
        areas, loose = sea_within(self.frame, coasts)
        if loose:
            ends = counted(loose, "place")
            self.warnings.append(f"The coastline stops short in {ends}, and has been carried on. Check the shore.")
        return Features.all_of("sea", areas)

    def _relief(self) -> relief.Relief | None:
        if not (rasters := [raster for source in self.sources for raster in source.rasters]):
            return None
        rows, columns = np.indices(self.grid.shape)
        centres = self.globe.to_earth(plane.centres(self.grid, columns, rows))
        found = relief.measure(rasters, centres, self.box, (self.wishes.black, self.wishes.white), self._stage(0, 0.3))
        if np.isnan(found.metres).all():
            self.warnings.append("The elevation files have no heights within the box, so the map is flat.")
        elif (bare := 1 - found.covered.mean()) > 0.03:
            self.warnings.append(f"The elevation files miss {bare:.0%} of the map, which is filled in from around it.")
        return found

    def make(self) -> None:
        board, grid, wishes = self.board, self.grid, self.wishes
        heights, sea = self._relief(), self._sea()
        areas = self._fetch([kind for kind in (*landuse.AREAS, "building") if kind != "sea"])
        areas = Features.joined([areas, *([sea] if sea else [])])
        shares, course = landuse.measure_shares(grid, areas, self._stage(0.3, 0.6)), wishes.course(self.metres)
        if heights:
            if wishes.steep:
                landuse.lay_steep_ground(board, heights.spread)
            if wishes.sea == "all_below_sea_level":
                shares["sea"][heights.metres.reshape(-1) <= 0] = 1
            elif sea is None and not any(raster.shades for source in self.sources for raster in source.rasters):
                shares["sea"][relief.level_sea(grid, heights).reshape(-1)] = 1
        landuse.lay_ground(board, shares, course != "along_hexsides")
        self.progress(0.65)
        lay_waters(board, waters := self._fetch(["water"], wishes.worst_water(self.metres)), course)
        self.progress(0.75)
        roads = self._fetch(["road"], max(worst := wishes.worst_road(self.metres), _STREET * (self.metres <= 1500)))
        lay_ways(board, roads[roads.ranks <= worst], self._fetch(["rail"] * wishes.railways), waters, shares)
        self.progress(0.9)
        streets = length_in_hexes(grid, roads[roads.ranks == _STREET].shapes) / (self.metres / 1000 * math.sqrt(3) / 2)
        landuse.lay_cover(board, shares, streets)
        places.lay_places(board, points := self._fetch(places.KINDS))
        if wishes.names:
            places.lay_names(board, Features.joined([points, areas, waters]))
        if heights:
            relief.set_levels(board, relief.filled(heights.metres), wishes.levels)
        for shape, word in ("line", wishes.other_lines), ("area", wishes.other_areas):
            if word == "nothing" and (count := sum(store.counts[f"other_{shape}"] for store in self.stores)):
                self.warnings.append(f"Left out {counted(count, shape)} of no known kind.")


def _clipped(shapes: Shapes, box: Box) -> Shapes:
    """Lines keep their direction, which a coast needs. An area that crosses itself is mended first."""
    areas = shapely.get_dimensions(shapes) == 2
    shapes[areas] = shapely.make_valid(shapes[areas], method="structure", keep_collapsed=False)
    shapes[areas] = shapely.intersection(shapes[areas], shapely.box(*box))
    shapes[~areas] = shapely.clip_by_rect(shapes[~areas], *box)
    return shapes


def make_map(
    sources: Sequence[Source], box: Box, wishes: Wishes, progress: Progress = lambda done: None
) -> tuple[Board, list[str]]:
    """The map, and warnings of what the files lacked."""
    (maker := _Maker(sources, box, wishes, progress)).make()
    return maker.board, maker.warnings
