"""From elevation files to the height of every hex, and from heights to levels."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from engine.disk.reading import errors_from
from engine.formats.earth.boxes import Box
from engine.formats.earth.options import EarthOptions
from engine.formats.earth.rasters import HEIGHT_UNITS, Raster
from engine.grid.hexes import Floats, Mask
from engine.grid.regions import regions
from engine.model.board import Board

_MOST_READ = 12_000_000
_LOWEST = -11_100
_HIGHEST = 9000
"""No ground on Earth lies outside these heights."""
_LEAST_LEVEL = 5
"""Elevation data is too noisy for levels of fewer metres."""


@dataclass(frozen=True)
class Relief:
    """Each array has the map's shape."""

    metres: Floats
    """The mean height. It is NaN in a void."""
    spread: Floats
    """The standard deviation of heights within the hex."""
    covered: Mask
    """Where some file reaches, void or not."""
    doubts: list[str]


def _window(raster: Raster, pixels: Floats, inside: Mask) -> tuple[slice, slice, int]:
    """The rows and columns to read, and how many of those span a hex."""
    rows, columns = (size // 2 for size in inside.shape)
    strides = pixels[rows, columns] - pixels[[max(rows - 1, 0), rows], [columns, max(columns - 1, 0)]]
    across = float(np.hypot(*strides.T).mean()) or min(raster.shape)
    low = np.maximum(pixels[inside].min(axis=0) - across - 2, 0).astype(int)
    high = np.minimum(pixels[inside].max(axis=0) + across + 2, raster.shape[::-1]).astype(int)
    step = max(int(across / 5), math.ceil(math.sqrt(np.prod(high - low, dtype=float) / _MOST_READ)), 1)
    return slice(int(low[1]), int(high[1]), step), slice(int(low[0]), int(high[0]), step), max(round(across / step), 1)


def _likely_unit(raster: Raster, values: Floats, box: Box) -> tuple[str, str]:
    """For a file that does not give its unit of height: the likeliest, and why it is not metres."""
    known = values[~np.isnan(values)]
    highest = np.percentile(known, 99) if len(known) else 0
    if highest > _HIGHEST:
        latitude, longitude = box.middle
        in_north_america = latitude > 15 and -180 <= longitude < -50
        units = ["feet"] if in_north_america else []
        units += ["decimetres", "centimetres"]
        unit = next((unit for unit in units if highest * HEIGHT_UNITS[unit] <= _HIGHEST), units[-1])
        return unit, f"Its values reach {highest:,.0f}, which is too high to be metres"
    if raster.crs and raster.crs.is_projected and "foot" in raster.crs.axis_info[0].unit_name.lower():
        return "metres", "It gives no unit of height, and may be in feet as its projection is"
    return "metres", ""


def _in_metres(raster: Raster, values: Floats, box: Box, wishes: EarthOptions, doubts: list[str]) -> Floats:
    if raster.shades:
        return wishes.black + values * (wishes.white - wishes.black)
    metres = HEIGHT_UNITS.get(wishes.height_unit) or raster.unit
    if metres is None:
        unit, reason = _likely_unit(raster, values, box)
        metres = HEIGHT_UNITS[unit]
        if reason:
            doubts.append(f"{raster.file}: {reason}. Its heights were taken as {unit}; choose another unit if need be.")
    heights = values * metres
    impossible = (heights < _LOWEST) | (heights > _HIGHEST)
    if impossible.mean() > 0.01:
        doubts.append(f"{raster.file}: {impossible.mean():.0%} of its heights are too high or low for their unit.")
    return np.where(impossible, np.nan, heights)


def measure(
    rasters: Sequence[Raster], places: Floats, box: Box, wishes: EarthOptions, progress: Callable[[float], None]
) -> Relief:
    """Heights around a grid of longitudes and latitudes. Where files overlap, the first that has a height gives it."""
    shape = places.shape[:2]
    relief = Relief(np.full(shape, np.nan), np.zeros(shape), np.zeros(shape, bool), [])
    for done, raster in enumerate(rasters):
        progress(done / len(rasters))
        if (covers := raster.box) and not covers.overlap(box.grown(0.1 * (box.east - box.west))):
            continue
        pixels = raster.pixels(places, box)
        inside = ((pixels >= 0) & (pixels < raster.shape[::-1])).all(axis=-1)
        relief.covered[inside] = True
        inside &= np.isnan(relief.metres)
        if not inside.any():
            continue
        rows, columns, across = _window(raster, pixels, inside)
        with errors_from(raster.file):
            values = _in_metres(raster, raster.read(rows, columns), box, wishes, relief.doubts)
        at = ((pixels[inside] - 0.5 - (columns.start, rows.start)) / rows.step).T[::-1]
        known = ~np.isnan(values)
        values = np.nan_to_num(values)
        weight, total, squares = (
            ndimage.map_coordinates(_averaged(layer, across), at, np.float64, order=1, mode="nearest")
            for layer in (known.astype(np.float32), values, values * values)
        )
        weight[weight < 0.05] = np.nan
        relief.metres[inside] = total / weight
        relief.spread[inside] = np.sqrt(np.nan_to_num(squares / weight - (total / weight) ** 2).clip(0))
    return relief


def _averaged(values: Floats, across: int) -> Floats:
    """An even number of cells has no middle one, so two half cells stand at the ends."""
    weights = np.ones(across) if across % 2 else np.array([0.5, *[1] * (across - 1), 0.5])
    for axis in 0, 1:
        values = ndimage.correlate1d(values, weights / across, axis, mode="nearest")
    return values


def filled(metres: Floats) -> Floats:
    """With each void sloped between the heights around it."""
    void = np.isnan(metres)
    if void.all() or not void.any():
        return np.nan_to_num(metres)
    heights: Floats = metres[tuple(ndimage.distance_transform_edt(void, return_distances=False, return_indices=True))]
    for _ in range(30):
        heights[void] = ndimage.uniform_filter(heights, 3, mode="nearest")[void]
    return heights


def set_levels(board: Board, metres: Floats, levels: int) -> None:
    """Spread the land's heights over the levels. The sea is at the lowest, and each lake at one level."""
    sea = board.where("ground", ["sea"])
    land = metres[~sea] if not sea.all() else np.zeros(1)
    lowest = 0 if sea.any() and land.min() > -10 else land.min()
    base = max(round(lowest), -500)
    step = min(max(math.ceil((land.max() - base) / max(levels - 1, 1)), _LEAST_LEVEL), 2000)
    level = np.rint((metres - base) / step).clip(0, levels - 1)
    lakes = regions(board.grid, board.where("ground", ["lake"]))
    if lakes.any():
        surfaces = ndimage.median(level, lakes, np.arange(1, lakes.max() + 1))
        level[lakes > 0] = np.floor(surfaces)[lakes[lakes > 0] - 1]
    board.layers["level"][:] = np.where(sea, 0, level)
    board.survey = board.survey.but(base_metres=base, level_metres=step)
