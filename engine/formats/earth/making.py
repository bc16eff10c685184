"""Making a map of a box of real ground."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import shapely

from engine.formats.account import MOST_PLACES, Account, ImportedMap, imported_map, listed, several
from engine.formats.earth import landuse, places, relief
from engine.formats.earth.boxes import Box
from engine.formats.earth.coast import sea_within, without_lake_islets
from engine.formats.earth.fetching import Fetcher
from engine.formats.earth.options import EarthOptions
from engine.formats.earth.sea_from_heights import sea_from_heights
from engine.formats.earth.sources import WIDEST, Source, check_cover
from engine.formats.earth.store import Features, Identity, Shapes
from engine.formats.earth.tags import PLACES, ROADS
from engine.formats.earth.tracing import length_in_hexes
from engine.formats.earth.tunnels import short_culverts, tunnels_under_land
from engine.formats.earth.ways import broad_rivers, lay_waters, lay_ways
from engine.grid import plane
from engine.grid.hexes import Grid, Hex
from engine.model.board import Board, EarthPosition, Survey
from engine.model.globe import Globe
from engine.model.limits import BadInput, check_map_size
from engine.model.words import counted, distance

Progress = Callable[[float], None]

_STREET = ROADS.index("streets")
_WIDEST_HEX_FOR_STREETS = 1500
_CLEAR_OF_THE_SEA = 15
"""Ground higher than this many metres is a sign of land."""
_MOST_HEIGHT_SIGNS = 5000


def grid_for(box: Box, wishes: EarthOptions) -> Grid:
    width, height = box.metres
    metres = wishes.hex_size(box)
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
    def __init__(self, sources: Sequence[Source], box: Box, wishes: EarthOptions, progress: Progress) -> None:
        self.sources = sources
        self.box = box
        self.wishes = wishes
        self.progress = progress
        self.grid = grid_for(box, wishes)
        self.metres = wishes.hex_size(box)
        self.account = Account()
        check_cover(sources, box, self.account)
        latitude, longitude = box.middle
        earth = EarthPosition(latitude=round(latitude, 7), longitude=round((longitude + 180) % 360 - 180, 7))
        self.globe = Globe(self.grid, self.metres, earth)
        is_nowhere = not any(source.box for source in sources) and not (earth.latitude or earth.longitude)
        credit = "; ".join(dict.fromkeys(source.credit for source in sources if source.credit))
        survey = Survey(hex_metres=self.metres, earth=None if is_nowhere else earth, credit=credit)
        self.board = Board.blank(self.grid, survey)
        self.rasters = [raster for source in sources for raster in source.rasters]
        self.stores = [source.store for source in sources if source.store]
        self.fetcher = Fetcher(self.stores, self.grid, self.globe, box, wishes)
        self.fetch = self.fetcher.fetch

    def _stage(self, start: float, end: float) -> Progress:
        self.progress(start)
        return lambda done: self.progress(start + done * (end - start))

    def _hex_near(self, point: shapely.Point) -> Hex:
        at = plane.hex_at(self.grid, point.x, point.y)
        return Hex(min(max(at.col, 0), self.grid.columns - 1), min(max(at.row, 0), self.grid.rows - 1))

    def _centres(self) -> Shapes:
        rows, columns = np.indices(self.grid.shape)
        return plane.centres(self.grid, columns, rows)

    def _relief(self) -> relief.Relief | None:
        if not self.rasters:
            return None
        centres = self.globe.to_earth(self._centres())
        found = relief.measure(self.rasters, centres, self.box, self.wishes, self._stage(0, 0.3))
        for doubt in found.doubts:
            self.account.doubt(doubt)
        return found

    def _land_signs(self, areas: Features, points: Features, heights: relief.Relief | None) -> Shapes:
        """Points that should be on land."""
        signs = [points.shapes, shapely.centroid(areas.of(*landuse.DRY_AREAS, "building").shapes)]
        signs.append(shapely.point_on_surface(areas.of("lake").shapes))
        if heights and not any(raster.shades for raster in self.rasters):
            high = self._centres()[heights.metres > _CLEAR_OF_THE_SEA]
            signs.append(np.asarray(shapely.points(high[:: len(high) // _MOST_HEIGHT_SIGNS + 1])))
        return np.concatenate(signs)

    def _sea(self, areas: Features, points: Features, heights: relief.Relief | None) -> Features | None:
        """None if the files do not show a coast."""
        frame = self.fetcher.frame
        if self.wishes.sea == "none":
            return Features.joined([])
        if len(seas := self.fetch(["sea"])):
            return seas
        if len(lands := self.fetch(["land"])):
            rest = frame.difference(shapely.union_all(shapely.make_valid(lands.shapes)))
            return Features.all_of("sea", shapely.get_parts(rest))
        found = self.fetch(["coast"], margin=frame.length / 4).shapes
        coasts = without_lake_islets(found, areas.of("lake", "wide_river").shapes)
        if len(coasts) < len(found):
            self.account.leave_out("coastline", "it lies within a lake", count=len(found) - len(coasts))
        if not len(coasts):
            return None
        sea = sea_within(frame, coasts, self._land_signs(areas, points, heights))
        if len(sea.turned):
            where = counted(len(sea.turned), "place")
            message = f"The coastline seems to run backwards in {where}, which would flood the land. Check the shore."
            self.account.doubt(message, self._hex_near(sea.turned[0]))
        if len(sea.loose_ends):
            where = counted(len(sea.loose_ends), "place")
            message = f"The coastline stops short in {where}, and has been carried on. Check the shore."
            self.account.doubt(message, self._hex_near(sea.loose_ends[0]))
        return Features.all_of("sea", sea.areas)

    def _add_sea_by_height(self, shares: landuse.Shares, heights: relief.Relief, has_coast: bool) -> None:
        if self.wishes.sea == "all_below_sea_level":
            shares["sea"][heights.metres.reshape(-1) <= 0] = 1
        elif not has_coast and not any(raster.shades for raster in self.rasters):
            shares["sea"][sea_from_heights(self.grid, heights, landuse.mapped_land(shares), self.account)] = 1

    def _waters(self) -> Features:
        worst = self.wishes.worst_water(self.metres)
        culverts = short_culverts(self.fetch(["water_tunnel"], worst), self.account)
        return Features.joined([self.fetch(["water"], worst), culverts])

    def _with_tunnels(self, kind: str, noun: str, worst: float) -> Features:
        tunnels = tunnels_under_land(self.board, self.fetch([f"{kind}_tunnel"], worst), noun, self.account)
        return Features.joined([self.fetch([kind], worst), tunnels])

    def _street_density(self) -> Shapes:
        """For each cell, the kilometres of street to a square kilometre."""
        if self.metres > _WIDEST_HEX_FOR_STREETS:
            return np.zeros(self.grid.size)
        roads = self.fetch(["road"], _STREET)
        return length_in_hexes(self.grid, roads[roads.ranks == _STREET].shapes) / (
            self.metres / 1000 * math.sqrt(3) / 2
        )

    def _doubt_missing_heights(self, heights: relief.Relief) -> None:
        land = ~self.board.where("ground", ["sea"])
        missing = np.isnan(heights.metres) & land
        if np.isnan(heights.metres).all():
            self.account.doubt("The elevation files have no heights within the box, so the map is flat.")
        elif missing.mean() > 0.03:
            message = f"The elevation files miss {missing.mean():.0%} of the map, which is filled in from around it."
            self.account.doubt(message, self.grid.hex(int(missing.argmax())))
        elif missing.any():
            self.account.read["filled-in hex"] = int(missing.sum())

    def _doubt_drowned_places(self, points: Features) -> None:
        """Those with sea all round, which are not merely on a shore."""
        towns = points.of(*PLACES)
        cells = landuse.cells_at(self.grid, shapely.get_coordinates(towns.shapes))
        sea = self.board.where("ground", ["sea"]).reshape(-1)
        around = self.grid.beside(cells.clip(0)[:, None], np.arange(6))
        drowned = np.flatnonzero((cells >= 0) & sea[cells] & (sea[around] | (around < 0)).all(axis=1))
        if len(drowned):
            names = listed([towns.identity(index) for index in drowned.tolist()])
            message = f"These places lie in the sea, and each was given a hex of land: {names}."
            self.account.doubt(message, self.grid.hex(int(cells[drowned[0]])))

    def make(self, can_draw: Callable[[str], bool]) -> None:
        board = self.board
        wishes = self.wishes
        heights = self._relief()
        areas = self.fetch([kind for kind in (*landuse.AREAS, "building") if kind != "sea"])
        points = self.fetch(places.KINDS)
        waters = self._waters()
        sea = self._sea(areas, points, heights)
        areas = Features.joined([areas, broad_rivers(waters, self.metres), *([sea] if sea else [])])
        shares = landuse.measure_shares(self.grid, areas, self._stage(0.3, 0.6))
        if heights:
            self._add_sea_by_height(shares, heights, has_coast=sea is not None)
            if wishes.steep:
                landuse.lay_steep_ground(board, heights.spread)
        course = wishes.course(self.metres)
        landuse.lay_ground(board, shares, course != "along_hexsides")
        self._doubt_drowned_places(points)
        self.progress(0.65)
        lay_waters(board, waters, course)
        self.progress(0.75)
        roads = self._with_tunnels("road", "road", wishes.worst_road(self.metres))
        rails = self._with_tunnels("rail", "railway", 0 if wishes.railways else -1)
        lay_ways(board, roads, rails, waters, shares)
        self.progress(0.9)
        landuse.lay_cover(board, shares, self._street_density())
        places.lay_places(board, points)
        self.account.read["hex"] = self.grid.size
        if wishes.names:
            places.lay_names(board, Features.joined([points, areas, waters]), can_draw, self.account)
        if heights:
            self._doubt_missing_heights(heights)
            relief.set_levels(board, relief.filled(heights.metres), wishes.levels)

    def account_of(self, source: Source) -> Account:
        """A source's own account, with what this box and these wishes leave out of it."""
        account = source.account.copy()
        store = source.store
        if store is None:
            return account
        box = self.fetcher.reach()
        wishes = self.wishes

        def leave_out(noun: str, reason: str, census: tuple[int, list[Identity]]) -> None:
            count, first = census
            for identity in first:
                account.leave_out(noun, reason, str(identity))
            if count > len(first):
                account.leave_out(noun, reason, count=count - len(first))

        leave_out("feature", "it lies outside the box", store.outside(box, MOST_PLACES))
        lesser = {
            "road": (["road", "road_tunnel"], wishes.worst_road(self.metres)),
            "waterway": (["water", "water_tunnel"], wishes.worst_water(self.metres)),
            "railway": (["rail", "rail_tunnel"], 0 if wishes.railways else -1),
            "place": (places.too_small(self.metres), -math.inf),
        }
        for noun, (kinds, worst) in lesser.items():
            leave_out(noun, "it is less than this map keeps", store.lesser(box, kinds, worst, MOST_PLACES))
        for shape, wish in ("line", wishes.other_lines), ("area", wishes.other_areas):
            count, first = unknown = store.lesser(box, [f"other_{shape}"], -math.inf, MOST_PLACES)
            if count and wish == "nothing":
                leave_out(shape, "it is of no known kind", unknown)
                account.doubt(f"Left out {several(count, shape)} of no known kind: {listed(first, count)}.")
        for gap in store.gaps:
            shared = gap.box and box.overlap(gap.box.grown(1e-6))
            if shared:
                middle = self.globe.to_plane(np.array([shared.middle[::-1]]))[0]
                account.doubt(gap.message, self._hex_near(shapely.Point(middle)))
            elif gap.box is None:
                account.doubt(gap.message)
        return account


def make_map(
    sources: Sequence[Source],
    box: Box,
    wishes: EarthOptions,
    progress: Progress = lambda done: None,
    can_draw: Callable[[str], bool] = lambda name: True,
) -> ImportedMap:
    """The map, with an account of each source and one of the making. `can_draw` says whether a name has a font."""
    maker = _Maker(sources, box, wishes, progress)
    maker.make(can_draw)
    return imported_map(maker.board, *map(maker.account_of, sources), maker.account)
