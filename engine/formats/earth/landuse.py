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
HEX_AREA = 54 * 62
_BAND = 2_000_000
"""How many points are looked at together."""

Shares = dict[str, Floats]
"""For each kind of area, the share of each cell that it covers."""


def cells_at(grid: Grid, points: Floats) -> Ints:
    """With -1 for any off the map."""
    return grid.join(*plane.hexes_at(grid, points[..., 0], points[..., 1]))


def _covered(grid: Grid, shapes: Shapes, codes: Ints, kinds: int, progress: Callable[[float], None]) -> Floats:
    """Shares by code and cell. Where shapes overlap, the later hides the earlier."""
    from rasterio.features import rasterize
    from rasterio.transform import Affine

    counts = np.zeros((kinds + 1, grid.size), np.uint8)
    step = max(9.0, math.sqrt(grid.size * HEX_AREA / 20_000_000))
    columns, rows = (math.ceil(side / step) for side in plane.extent(grid))
    bounds = shapely.bounds(shapes)
    depth = max(_BAND // columns, 1)
    for top in range(0, rows if len(shapes) else 0, depth):
        progress(top / rows)
        near = np.flatnonzero((bounds[:, 3] >= top * step) & (bounds[:, 1] <= (top + depth) * step))
        painted = np.full((min(depth, rows - top), columns), kinds, np.uint8)
        if len(near):
            place = Affine(step, 0, 0, 0, step, top * step)
            rasterize(zip(shapes[near], codes[near].tolist(), strict=True), out=painted, transform=place)
        y, x = np.indices(painted.shape) + 0.5
        cells = cells_at(grid, np.stack([x, y + top], axis=-1) * step)
        np.add.at(counts, (painted[cells >= 0], cells[cells >= 0]), 1)
    shares: Floats = counts[:kinds] / counts.sum(axis=0, dtype=np.float32).clip(1)
    return shares


def measure_shares(grid: Grid, features: Features, progress: Callable[[float], None]) -> Shares:
    """A small area lies on top of a large one, as a clearing does on a wood. Buildings are counted apart."""
    areas = features.of(*AREAS)
    areas = areas[np.lexsort([-shapely.area(areas.shapes), areas.kinds == "sea"])]
    kinds, codes = np.unique(areas.kinds, return_inverse=True)
    shares: Shares = {kind: np.zeros(grid.size, np.float32) for kind in _PLAIN_AREAS}
    for kind, share in zip(kinds, _covered(grid, areas.shapes, codes, len(kinds), progress), strict=True):
        for part in kind.split("+"):
            shares[part] += share
    buildings = features.of("building").shapes
    size = shapely.area(buildings) / HEX_AREA
    large = size > 0.2
    cells = cells_at(grid, shapely.get_coordinates(shapely.centroid(buildings[~large])))
    shares["building"] = _covered(grid, buildings[large], np.zeros(large.sum(), int), 1, lambda done: None)[0]
    shares["building"] += np.bincount(cells[cells >= 0], size[~large][cells >= 0], grid.size)
    return shares


def mapped_land(shares: Shares) -> Mask:
    """The cells that are mostly fields, woods or houses."""
    total: Floats = np.sum([shares[kind] for kind in ("field", "building", *LAND_COVERS)], axis=0)
    return total >= 0.5


def put(board: Board, where: Mask | Ints, entry: str) -> None:
    layer, legend = ("ground", GROUNDS) if entry in GROUNDS else ("cover", COVERS)
    board.flat(layer)[where] = legend.index(entry)


def lay_steep_ground(board: Board, spread: Floats) -> None:
    """By the standard deviation of heights within each hex. In a small hex, what would be hills is a rough slope."""
    metres = board.survey.hex_metres
    spread = spread.reshape(-1)
    put(board, spread > 50, "hills" if metres >= 500 else "rough")
    put(board, spread > 110 * (metres / 1000) ** 0.2, "mountain")


def lay_ground(board: Board, shares: Shares, rivers_fill_hexes: bool) -> None:
    """Water takes a hex if it covers half of it. Otherwise the commonest ground does, if it covers two fifths."""
    gentle = board.flat("ground") == GROUNDS.index("open")
    land = {entry: shares[entry] for entry in ("field", "rough", "marsh", "sand", "beach")}
    land["field"] = land["field"] + shares["orchard"]
    water = {
        "river": shares["wide_river"] * (1 if rivers_fill_hexes else 0.6),
        "lake": shares["lake"],
        "sea": shares["sea"],
    }
    for choices, taken in (
        (land, gentle & (np.max(list(land.values()), axis=0) >= 0.4)),
        (water, sum(water.values()) >= 0.5),
    ):
        best = np.argmax(list(choices.values()), axis=0)
        for place, entry in enumerate(choices):
            put(board, taken & (best == place), entry)


def lay_cover(board: Board, shares: Shares, streets: Floats) -> None:
    """`streets` is the kilometres of them to a square kilometre, which shows a town whose houses are not mapped."""
    metres = board.survey.hex_metres
    dry = ~board.where("ground", WATER).reshape(-1)
    land = (1 - shares["sea"] - shares["lake"] - shares["wide_river"]).clip(0.3)
    woods = shares["woods"] / land
    houses = shares["building"] / land
    built = np.maximum.reduce([shares["built"] / land * 0.7, houses * 3, streets / 25 if metres >= 100 else houses])
    wide = metres > 1500
    for entry, where in {
        "light_woods": woods + shares["orchard"] / 2 >= 0.3,
        "woods": woods >= 0.55,
        "building": (houses >= 0.04) & (metres <= 150),
        "village": (built >= (0.12 if wide else 0.28)) & (metres >= 60),
        "town": (built >= (0.25 if wide else 0.6)) & (metres >= 60),
        "city": (built >= (0.45 if wide else 1.1)) & (metres >= 60),
    }.items():
        put(board, dry & where, entry)
