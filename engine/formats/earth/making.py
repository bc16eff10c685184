"""Making a map of a box of real ground."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import shapely

from engine.formats.account import Account, ImportedMap, imported_map, listed
from engine.formats.earth import landuse, places, relief
from engine.formats.earth.boxes import Box, wrapped
from engine.formats.earth.coast import sea_within, without_lake_islets
from engine.formats.earth.fetching import Fetcher
from engine.formats.earth.left_out import account_for_features, doubt_gaps
from engine.formats.earth.options import EarthOptions
from engine.formats.earth.sea_from_heights import sea_from_heights
from engine.formats.earth.sources import WIDEST, Source, check_cover
from engine.formats.earth.store import Features, Shapes
from engine.formats.earth.tags import PLACES, ROADS
from engine.formats.earth.tracing import length_in_hexes
from engine.formats.earth.tunnels import short_culverts, tunnels_under_land
from engine.formats.earth.ways import broad_rivers, lay_waters, lay_ways
from engine.grid import plane
from engine.grid.hexes import Floats, Grid, Hex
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
_MOST_MISSING_HEIGHTS = 0.03
"""If a greater share of the map has no heights, filling them in is a doubt."""
_LINE_SPACING = math.sqrt(3) / 2
"""The distance between neighbouring lines of hexes, in hex widths."""


def grid_for(box: Box, options: EarthOptions) -> Grid:
    """The grid that covers a box. Raises `BadInput` if the box or the map would be too large."""
    width, height = box.metres
    hex_metres = options.hex_size(box)
    if max(width, height) > WIDEST:
        raise BadInput(f"The box is {max(width, height) / 1000:,.0f} km across, and may be at most {distance(WIDEST)}.")
    hexes_across = width / hex_metres
    hexes_down = height / hex_metres
    if options.orientation == "flat":
        hexes_across /= _LINE_SPACING
    else:
        hexes_down /= _LINE_SPACING
    columns = max(round(hexes_across), 1)
    rows = max(round(hexes_down), 1)
    try:
        check_map_size(columns, rows)
    except BadInput as failure:
        raise BadInput(f"{failure} Choose larger hexes or a smaller box.") from None
    return Grid(columns, rows, options.orientation)


def _survey(sources: Sequence[Source], earth: EarthPosition, hex_metres: int) -> Survey:
    """The map's scale, place and credits. Files that do not say where they are give it no place on Earth."""
    is_placed = any(source.box for source in sources) or earth.latitude != 0 or earth.longitude != 0
    credits = dict.fromkeys(source.credit for source in sources if source.credit)
    return Survey(hex_metres=hex_metres, earth=earth if is_placed else None, credit="; ".join(credits))


class _MapMaker:
    """Lays one map, layer by layer, and keeps the account of doing so."""

    def __init__(self, sources: Sequence[Source], box: Box, options: EarthOptions, progress: Progress) -> None:
        self.box = box
        self.options = options
        self.progress = progress
        self.grid = grid_for(box, options)
        self.hex_metres = options.hex_size(box)
        self.account = Account()
        check_cover(sources, box, self.account)
        latitude, longitude = box.middle
        earth = EarthPosition(latitude=round(latitude, 7), longitude=round(wrapped(longitude), 7))
        self.globe = Globe(self.grid, self.hex_metres, earth)
        self.board = Board.blank(self.grid, _survey(sources, earth, self.hex_metres))
        self.rasters = [raster for source in sources for raster in source.rasters]
        self.knows_sea_level = not any(raster.shades for raster in self.rasters)
        """Shades of grey do not say where sea level is."""
        stores = [source.store for source in sources if source.store]
        self.fetcher = Fetcher(stores, self.grid, self.globe, box, options)
        self.fetch = self.fetcher.fetch

    def _stage(self, start: float, end: float) -> Progress:
        """Begin a stage that takes the whole work from one share to another. Returns how it reports its progress."""
        self.progress(start)
        return lambda done: self.progress(start + done * (end - start))

    def _hex_near(self, point: shapely.Point) -> Hex:
        """The hex under a point of the plane, or the nearest on the map."""
        at = plane.hex_at(self.grid, point.x, point.y)
        col = min(max(at.col, 0), self.grid.columns - 1)
        row = min(max(at.row, 0), self.grid.rows - 1)
        return Hex(col, row)

    def _hex_in(self, box: Box) -> Hex:
        latitude, longitude = box.middle
        (middle,) = self.globe.to_plane(np.array([[longitude, latitude]]))
        return self._hex_near(shapely.Point(middle))

    def _centres(self) -> Floats:
        rows, columns = np.indices(self.grid.shape)
        return plane.centres(self.grid, columns, rows)

    def _measure_heights(self) -> relief.Relief | None:
        """The height of every hex, or None if no file has heights."""
        if not self.rasters:
            return None
        centres = self.globe.to_earth(self._centres())
        found = relief.measure(self.rasters, centres, self.box, self.options, self._stage(0, 0.3))
        for doubt in found.doubts:
            self.account.doubt(doubt)
        return found

    def _land_signs(self, areas: Features, points: Features, heights: relief.Relief | None) -> Shapes:
        """Points that should be on land."""
        signs = [
            points.shapes,
            shapely.centroid(areas.of(*landuse.DRY_AREAS, "building").shapes),
            shapely.point_on_surface(areas.of("lake").shapes),
        ]
        if heights and self.knows_sea_level:
            high = self._centres()[heights.metres > _CLEAR_OF_THE_SEA]
            stride = len(high) // _MOST_HEIGHT_SIGNS + 1
            signs.append(np.asarray(shapely.points(high[::stride])))
        return np.concatenate(signs)

    def _sea(self, areas: Features, points: Features, heights: relief.Relief | None) -> Features | None:
        """The sea, by areas of sea, else by areas of land, else by coastlines. None if the files show no coast."""
        if self.options.sea == "none":
            return Features.joined([])
        seas = self.fetch(["sea"])
        if len(seas):
            return seas
        lands = self.fetch(["land"])
        if len(lands):
            all_land = shapely.union_all(shapely.make_valid(lands.shapes))
            return Features.all_of("sea", shapely.get_parts(self.fetcher.frame.difference(all_land)))
        return self._sea_from_coastlines(areas, points, heights)

    def _sea_from_coastlines(self, areas: Features, points: Features, heights: relief.Relief | None) -> Features | None:
        frame = self.fetcher.frame
        # Even a coast well off the map tells whether the whole map is at sea.
        found = self.fetch(["coast"], margin=frame.length / 4).shapes
        coasts = without_lake_islets(found, areas.of("lake", "wide_river").shapes)
        if len(coasts) < len(found):
            self.account.leave_out("coastline", "it lies within a lake", count=len(found) - len(coasts))
        if not len(coasts):
            return None
        sea = sea_within(frame, coasts, self._land_signs(areas, points, heights))
        if len(sea.backwards):
            where = counted(len(sea.backwards), "place")
            message = f"The coastline seems to run backwards in {where}, which would flood the land. Check the shore."
            self.account.doubt(message, self._hex_near(sea.backwards[0]))
        if len(sea.loose_ends):
            where = counted(len(sea.loose_ends), "place")
            message = f"The coastline stops short in {where}, and has been carried on. Check the shore."
            self.account.doubt(message, self._hex_near(sea.loose_ends[0]))
        return Features.all_of("sea", sea.areas)

    def _add_sea_by_height(self, shares: landuse.Shares, heights: relief.Relief, has_coast: bool) -> None:
        if self.options.sea == "all_below_sea_level":
            shares["sea"][heights.metres.reshape(-1) <= 0] = 1
        elif not has_coast and self.knows_sea_level:
            is_sea = sea_from_heights(self.grid, heights, landuse.mapped_land(shares), self.account)
            shares["sea"][is_sea] = 1

    def _waters(self) -> Features:
        """The rivers and streams that are kept, with the culverts that are too short to break them."""
        worst = self.options.worst_water(self.hex_metres)
        culverts = short_culverts(self.fetch(["water_tunnel"], worst), self.account)
        return Features.joined([self.fetch(["water"], worst), culverts])

    def _with_tunnels(self, kind: str, noun: str, worst: float) -> Features:
        """The roads or railways that are kept, with those of their tunnels that run under land."""
        tunnels = tunnels_under_land(self.board, self.fetch([f"{kind}_tunnel"], worst), noun, self.account)
        return Features.joined([self.fetch([kind], worst), tunnels])

    def _street_density(self) -> Floats:
        """For each cell, the kilometres of street to a square kilometre."""
        if self.hex_metres > _WIDEST_HEX_FOR_STREETS:
            return np.zeros(self.grid.size)
        roads = self.fetch(["road"], _STREET)
        lengths = length_in_hexes(self.grid, roads[roads.ranks == _STREET].shapes)
        hex_kilometres = self.hex_metres / 1000
        return lengths / (hex_kilometres * _LINE_SPACING)

    def _doubt_missing_heights(self, heights: relief.Relief) -> None:
        land = ~self.board.where("ground", ["sea"])
        missing = np.isnan(heights.metres) & land
        if np.isnan(heights.metres).all():
            self.account.doubt("The elevation files have no heights within the box, so the map is flat.")
        elif missing.mean() > _MOST_MISSING_HEIGHTS:
            message = f"The elevation files miss {missing.mean():.0%} of the map, which is filled in from around it."
            self.account.doubt(message, self.grid.hex(int(missing.argmax())))
        elif missing.any():
            self.account.read["filled-in hex"] = int(missing.sum())

    def _doubt_drowned_places(self, points: Features) -> None:
        """Raise a doubt about the places that have sea all round, and so are not merely on a shore."""
        towns = points.of(*PLACES)
        cells = landuse.cells_at(self.grid, shapely.get_coordinates(towns.shapes))
        is_sea = self.board.where("ground", ["sea"]).reshape(-1)
        around = self.grid.beside(cells.clip(0)[:, None], np.arange(6))
        has_no_land_around = (is_sea[around] | (around < 0)).all(axis=1)
        drowned = np.flatnonzero((cells >= 0) & is_sea[cells] & has_no_land_around)
        if len(drowned):
            names = listed([towns.identity(index) for index in drowned.tolist()])
            message = f"These places lie in the sea, and each was given a hex of land: {names}."
            self.account.doubt(message, self.grid.hex(int(cells[drowned[0]])))

    def make(self, can_draw: Callable[[str], bool]) -> None:
        """Fill in the board. The order matters: ways need the water, and levels need the sea and the lakes."""
        board = self.board
        options = self.options
        heights = self._measure_heights()
        areas = self.fetch([kind for kind in (*landuse.AREAS, "building") if kind != "sea"])
        points = self.fetch(places.POINT_KINDS)
        waters = self._waters()
        sea = self._sea(areas, points, heights)
        areas = Features.joined([areas, broad_rivers(waters, self.hex_metres)])
        if sea:
            areas = Features.joined([areas, sea])

        shares = landuse.measure_shares(self.grid, areas, self._stage(0.3, 0.6))
        if heights:
            self._add_sea_by_height(shares, heights, has_coast=sea is not None)
            if options.steep:
                landuse.lay_steep_ground(board, heights.spread)
        course = options.river_course(self.hex_metres)
        landuse.lay_ground(board, shares, rivers_fill_hexes=course != "along_hexsides")
        self._doubt_drowned_places(points)

        self.progress(0.65)
        lay_waters(board, waters, course)

        self.progress(0.75)
        roads = self._with_tunnels("road", "road", options.worst_road(self.hex_metres))
        rails = self._with_tunnels("rail", "railway", options.worst_railway())
        lay_ways(board, roads, rails, waters, shares)

        self.progress(0.9)
        landuse.lay_cover(board, shares, self._street_density())
        places.lay_places(board, points)
        self.account.read["hex"] = self.grid.size
        if options.names:
            places.lay_names(board, Features.joined([points, areas, waters]), can_draw, self.account)
        if heights:
            self._doubt_missing_heights(heights)
            relief.set_levels(board, relief.filled(heights.metres), options.levels)

    def account_of(self, source: Source) -> Account:
        """A source's own account, with what this box and these options leave out of it."""
        account = source.account.copy()
        if source.store is not None:
            box = self.fetcher.reach()
            account_for_features(account, source.store, box, self.options, self.hex_metres)
            doubt_gaps(account, source.store, box, self._hex_in)
        return account


def make_map(
    sources: Sequence[Source],
    box: Box,
    options: EarthOptions,
    progress: Progress = lambda done: None,
    can_draw: Callable[[str], bool] = lambda name: True,
) -> ImportedMap:
    """The map, with an account of each source and one of the making. `can_draw` says whether a name has a font."""
    maker = _MapMaker(sources, box, options, progress)
    maker.make(can_draw)
    accounts = [maker.account_of(source) for source in sources]
    return imported_map(maker.board, *accounts, maker.account)
