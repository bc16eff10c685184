"""Ground and cover, by the share of each hex that each kind of land takes. Shapes are on the drawing plane."""

import math
from collections.abc import Callable

import numpy as np
import shapely

from engine.formats.earth.store import Features, Shapes
from engine.formats.earth.tags import LAND_COVERS, LAND_GROUNDS, MIXED_LAND
from engine.grid import plane
from engine.grid.hexes import Floats, Grid, Ints, Mask
from engine.model.board import Board
from engine.model.terrain import COVERS, GROUNDS, WATER

_PLAIN_AREAS = ("open", *LAND_GROUNDS, *LAND_COVERS, "wide_river", "lake", "sea")
AREAS = (*_PLAIN_AREAS, *MIXED_LAND)
DRY_AREAS = tuple(kind for kind in AREAS if set(kind.split("+")) & {"field", *LAND_COVERS})
"""The kinds that cannot lie under the sea, as a marsh or a beach can at high tide."""
HEX_AREA = 54 * plane.FLAT_TO_FLAT
"""A hex's area in square pixels: the spacing of the lines of hexes, by the spacing along them."""

# Shares are measured by painting the shapes on a lattice of points, and counting the points in each hex.
_FINEST_SPACING = 9.0
_MOST_POINTS = 20_000_000
_POINTS_AT_A_TIME = 2_000_000
_LARGE_BUILDING = 0.2
"""A building that fills more of a hex than this is painted. A smaller one counts for the hex that has its middle."""

# The standard deviation of heights within a hex, in metres, above which it is steep.
_HILLS_SPREAD = 50
_MOUNTAIN_SPREAD_AT_A_KILOMETRE = 110
_LEAST_HEX_FOR_HILLS = 500

_LEAST_GROUND_SHARE = 0.4
_LEAST_WATER_SHARE = 0.5
_HEXSIDE_RIVER_WEIGHT = 0.6
"""Where rivers run along hexsides, a wide one counts for less, so that it takes only the hexes that it nearly fills."""

_WIDEST_HEX_FOR_BUILDINGS = 150
_LEAST_HEX_FOR_SETTLEMENTS = 60
_LEAST_HEX_FOR_STREETS = 100
_WIDE_HEX = 1500
_LEAST_BUILT = {"village": 0.28, "town": 0.6, "city": 1.1}
"""How densely built a hex must be, for each size of settlement."""
_LEAST_BUILT_IN_WIDE_HEXES = {"village": 0.12, "town": 0.25, "city": 0.45}
"""A settlement seldom fills a wide hex, so it needs less."""

Shares = dict[str, Floats]
"""For each kind of area, the share of each cell that it covers."""


def cells_at(grid: Grid, points: Floats) -> Ints:
    """The cell under each point, with -1 for any off the map."""
    return grid.join(*plane.hexes_at(grid, points[..., 0], points[..., 1]))


def _covered(grid: Grid, shapes: Shapes, codes: Ints, code_count: int, progress: Callable[[float], None]) -> Floats:
    """By code and cell, the share that the shapes of that code cover. Where they overlap, the later is on top."""
    from rasterio.features import rasterize
    from rasterio.transform import Affine

    if not len(shapes):
        return np.zeros((code_count, grid.size), np.float32)
    unpainted = code_count
    counts = np.zeros((code_count + 1, grid.size), np.uint8)
    spacing = max(_FINEST_SPACING, math.sqrt(grid.size * HEX_AREA / _MOST_POINTS))
    columns, rows = (math.ceil(side / spacing) for side in plane.extent(grid))
    _, shape_tops, _, shape_bottoms = shapely.bounds(shapes).T
    band_rows = max(_POINTS_AT_A_TIME // columns, 1)
    for top in range(0, rows, band_rows):
        progress(top / rows)
        in_band = np.flatnonzero((shape_bottoms >= top * spacing) & (shape_tops <= (top + band_rows) * spacing))
        painted = np.full((min(band_rows, rows - top), columns), unpainted, np.uint8)
        if len(in_band):
            transform = Affine(spacing, 0, 0, 0, spacing, top * spacing)
            rasterize(zip(shapes[in_band], codes[in_band].tolist(), strict=True), out=painted, transform=transform)
        y, x = np.indices(painted.shape) + 0.5
        cells = cells_at(grid, np.stack([x, y + top], axis=-1) * spacing)
        on_map = cells >= 0
        np.add.at(counts, (painted[on_map], cells[on_map]), 1)
    shares: Floats = counts[:code_count] / counts.sum(axis=0, dtype=np.float32).clip(1)
    return shares


def _building_shares(grid: Grid, buildings: Shapes) -> Floats:
    sizes = shapely.area(buildings) / HEX_AREA
    is_large = sizes > _LARGE_BUILDING
    large = buildings[is_large]
    shares: Floats = _covered(grid, large, np.zeros(len(large), int), 1, lambda done: None)[0]
    cells = cells_at(grid, shapely.get_coordinates(shapely.centroid(buildings[~is_large])))
    on_map = cells >= 0
    shares += np.bincount(cells[on_map], sizes[~is_large][on_map], grid.size)
    return shares


def measure_shares(grid: Grid, features: Features, progress: Callable[[float], None]) -> Shares:
    """How much of each cell each kind of area covers. Buildings are counted apart, and hide nothing."""
    areas = features.of(*AREAS)
    # A small area lies on top of a large one, as a clearing does on a wood, and the sea lies on top of all.
    areas = areas[np.lexsort([-shapely.area(areas.shapes), areas.kinds == "sea"])]
    kinds, codes = np.unique(areas.kinds, return_inverse=True)
    covered = _covered(grid, areas.shapes, codes, len(kinds), progress)
    shares: Shares = {kind: np.zeros(grid.size, np.float32) for kind in _PLAIN_AREAS}
    for kind, share in zip(kinds, covered, strict=True):
        for part in kind.split("+"):
            shares[part] += share
    shares["building"] = _building_shares(grid, features.of("building").shapes)
    return shares


def mapped_land(shares: Shares) -> Mask:
    """The cells that are mostly fields, woods or houses."""
    total: Floats = np.sum([shares[kind] for kind in ("field", "building", *LAND_COVERS)], axis=0)
    return total >= 0.5


def set_terrain(board: Board, cells: Mask | Ints, entry: str) -> None:
    """Give some cells a ground or a cover."""
    if entry in GROUNDS:
        board.flat("ground")[cells] = GROUNDS.index(entry)
    else:
        board.flat("cover")[cells] = COVERS.index(entry)


def lay_steep_ground(board: Board, spread: Floats) -> None:
    """Lay hills and mountains, by the standard deviation of heights within each hex.

    In a small hex, what would be hills is a rough slope.
    """
    hex_metres = board.survey.hex_metres
    spread = spread.reshape(-1)
    set_terrain(board, spread > _HILLS_SPREAD, "hills" if hex_metres >= _LEAST_HEX_FOR_HILLS else "rough")
    # A wider hex takes in more heights, though only a little more.
    mountain_spread = _MOUNTAIN_SPREAD_AT_A_KILOMETRE * (hex_metres / 1000) ** 0.2
    set_terrain(board, spread > mountain_spread, "mountain")


def _lay_commonest(board: Board, cells: Mask, shares: Shares) -> None:
    """Give each of some cells the ground that has the largest share of it."""
    commonest = np.argmax(list(shares.values()), axis=0)
    for index, entry in enumerate(shares):
        set_terrain(board, cells & (commonest == index), entry)


def lay_ground(board: Board, shares: Shares, rivers_fill_hexes: bool) -> None:
    """Lay the ground that covers most of each hex. Steep ground gives way only to water."""
    land = {entry: shares[entry] for entry in ("field", "rough", "marsh", "sand", "beach")}
    land["field"] = land["field"] + shares["orchard"]
    is_gentle = board.flat("ground") == GROUNDS.index("open")
    largest_share = np.max(list(land.values()), axis=0)
    _lay_commonest(board, is_gentle & (largest_share >= _LEAST_GROUND_SHARE), land)

    river_weight = 1 if rivers_fill_hexes else _HEXSIDE_RIVER_WEIGHT
    water = {"river": shares["wide_river"] * river_weight, "lake": shares["lake"], "sea": shares["sea"]}
    water_share = water["river"] + water["lake"] + water["sea"]
    _lay_commonest(board, water_share >= _LEAST_WATER_SHARE, water)


def lay_cover(board: Board, shares: Shares, streets: Floats) -> None:
    """Lay woods, buildings and settlements, each over those before it.

    `streets` is the kilometres of them to a square kilometre, which shows a town whose houses are not mapped.
    """
    hex_metres = board.survey.hex_metres
    dry = ~board.where("ground", WATER).reshape(-1)
    # Cover is judged by its share of the land in a hex, but a sliver of shore must not count as a whole wood.
    land = (1 - shares["sea"] - shares["lake"] - shares["wide_river"]).clip(0.3)
    woods = shares["woods"] / land
    set_terrain(board, dry & (woods + shares["orchard"] / 2 >= 0.3), "light_woods")
    set_terrain(board, dry & (woods >= 0.55), "woods")

    houses = shares["building"] / land
    if hex_metres <= _WIDEST_HEX_FOR_BUILDINGS:
        set_terrain(board, dry & (houses >= 0.04), "building")
    if hex_metres < _LEAST_HEX_FOR_SETTLEMENTS:
        return
    # Three signs of a settlement, weighted to one scale: built-up land, houses and streets. The strongest counts.
    built = np.maximum(shares["built"] / land * 0.7, houses * 3)
    if hex_metres >= _LEAST_HEX_FOR_STREETS:
        built = np.maximum(built, streets / 25)
    least_built = _LEAST_BUILT_IN_WIDE_HEXES if hex_metres > _WIDE_HEX else _LEAST_BUILT
    for entry, least in least_built.items():
        set_terrain(board, dry & (built >= least), entry)
