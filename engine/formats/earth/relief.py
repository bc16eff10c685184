"""From elevation files to the height of every hex, and from heights to levels."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from engine.disk.reading import errors_from
from engine.formats.earth.boxes import Box
from engine.formats.earth.options import EarthOptions
from engine.formats.earth.rasters import HEIGHT_UNITS, HIGHEST_GROUND, LOWEST_GROUND, Raster
from engine.grid.hexes import Floats, Mask
from engine.grid.regions import regions
from engine.model.board import Board

_MOST_VALUES_READ = 12_000_000
_VALUES_ACROSS_A_HEX = 5
"""A file that is finer than this is read more coarsely."""
_LEAST_KNOWN_SHARE = 0.05
"""A hex that has heights for less of its area is a void."""
_MOST_IMPOSSIBLE_SHARE = 0.01
_SMOOTHING_PASSES = 30

_LEAST_LEVEL = 5
"""Elevation data is too noisy for levels of fewer metres."""
_GREATEST_LEVEL = 2000
_LOWEST_BASE = -500
"""This and the greatest level are the limits of a map's survey."""
_LOWEST_SHORE = -10
"""Beside a sea, levels start at 0 m unless some land lies lower than this."""


@dataclass(frozen=True)
class Relief:
    """The heights of a map's hexes. Each array has the map's shape."""

    metres: Floats
    """The mean height. It is NaN in a void."""
    spread: Floats
    """The standard deviation of heights within the hex."""
    covered: Mask
    """Where some file reaches, void or not."""
    doubts: list[str]


class _Window(NamedTuple):
    """The part of a raster that is read."""

    rows: slice
    columns: slice
    values_across_a_hex: int


def _pixels_across_a_hex(raster: Raster, pixels: Floats) -> float:
    """The mean distance, in the raster's cells, from the middle hex to the one above it and the one to its left."""
    row = pixels.shape[0] // 2
    column = pixels.shape[1] // 2
    above = pixels[max(row - 1, 0), column]
    left = pixels[row, max(column - 1, 0)]
    strides = pixels[row, column] - np.array([above, left])
    # A map of a single hex has no stride, and that hex spans the whole raster.
    return float(np.hypot(*strides.T).mean()) or min(raster.shape)


def _window(raster: Raster, pixels: Floats, wanted: Mask) -> _Window:
    """What to read for the wanted hexes, with a margin of a hex and two cells around them."""
    across = _pixels_across_a_hex(raster, pixels)
    low = np.maximum(pixels[wanted].min(axis=0) - across - 2, 0).astype(int)
    high = np.minimum(pixels[wanted].max(axis=0) + across + 2, raster.size).astype(int)
    step_for_detail = int(across / _VALUES_ACROSS_A_HEX)
    step_for_memory = math.ceil(math.sqrt(np.prod(high - low, dtype=float) / _MOST_VALUES_READ))
    step = max(step_for_detail, step_for_memory, 1)
    left, top = low.tolist()
    right, bottom = high.tolist()
    return _Window(slice(top, bottom, step), slice(left, right, step), max(round(across / step), 1))


def _likely_unit(raster: Raster, values: Floats, box: Box) -> tuple[str, str]:
    """The likeliest unit of height for a file that gives none, and the reason to doubt that it is metres, if any."""
    known = values[~np.isnan(values)]
    highest = np.percentile(known, 99) if len(known) else 0
    if highest > HIGHEST_GROUND:
        latitude, longitude = box.middle
        in_north_america = latitude > 15 and -180 <= longitude < -50
        units = ["feet"] if in_north_america else []
        units += ["decimetres", "centimetres"]
        unit = next((unit for unit in units if highest * HEIGHT_UNITS[unit] <= HIGHEST_GROUND), units[-1])
        return unit, f"Its values reach {highest:,.0f}, which is too high to be metres"
    if raster.crs and raster.crs.is_projected and "foot" in raster.crs.axis_info[0].unit_name.lower():
        return "metres", "It gives no unit of height, and may be in feet as its projection is"
    return "metres", ""


def _in_metres(raster: Raster, values: Floats, box: Box, options: EarthOptions, doubts: list[str]) -> Floats:
    """A raster's values as heights in metres, with NaN for any that no ground has."""
    if raster.shades:
        return options.black + values * (options.white - options.black)
    metres_in_unit = HEIGHT_UNITS.get(options.height_unit) or raster.unit
    if metres_in_unit is None:
        unit, reason = _likely_unit(raster, values, box)
        metres_in_unit = HEIGHT_UNITS[unit]
        if reason:
            doubts.append(f"{raster.file}: {reason}. Its heights were taken as {unit}; choose another unit if need be.")
    heights = values * metres_in_unit
    impossible = (heights < LOWEST_GROUND) | (heights > HIGHEST_GROUND)
    if impossible.mean() > _MOST_IMPOSSIBLE_SHARE:
        doubts.append(f"{raster.file}: {impossible.mean():.0%} of its heights are too high or low for their unit.")
    return np.where(impossible, np.nan, heights)


def _averaged(values: Floats, across: int) -> Floats:
    """Each value as the mean of the square around it that is `across` cells wide."""
    if across % 2:
        weights = np.ones(across)
    else:
        # An even number of cells has no middle one, so two half cells stand at the ends.
        weights = np.ones(across + 1)
        weights[[0, -1]] = 0.5
    for axis in 0, 1:
        values = ndimage.correlate1d(values, weights / across, axis, mode="nearest")
    return values


def _mean_and_spread(heights: Floats, window: _Window, pixels: Floats) -> tuple[Floats, Floats]:
    """The mean and standard deviation of a window's heights in the hex around each of some pixels."""
    columns, rows = ((pixels - 0.5 - (window.columns.start, window.rows.start)) / window.rows.step).T

    def means_of(values: Floats) -> Floats:
        averaged = _averaged(values, window.values_across_a_hex)
        means: Floats = ndimage.map_coordinates(averaged, [rows, columns], np.float64, order=1, mode="nearest")
        return means

    # A void counts as 0, and each mean is then divided by the share of its hex that is not void.
    known_share = means_of((~np.isnan(heights)).astype(np.float32))
    known_share[known_share < _LEAST_KNOWN_SHARE] = np.nan
    heights = np.nan_to_num(heights)
    mean = means_of(heights) / known_share
    variance = means_of(heights * heights) / known_share - mean**2
    return mean, np.sqrt(np.nan_to_num(variance).clip(0))


def measure(
    rasters: Sequence[Raster], places: Floats, box: Box, options: EarthOptions, progress: Callable[[float], None]
) -> Relief:
    """Heights around a grid of longitudes and latitudes. Where files overlap, the first that has a height gives it."""
    shape = places.shape[:2]
    relief = Relief(np.full(shape, np.nan), np.zeros(shape), np.zeros(shape, bool), [])
    # The outer hexes overhang the box.
    reach = box.grown(0.1 * (box.east - box.west))
    for done, raster in enumerate(rasters):
        progress(done / len(rasters))
        raster_box = raster.box
        if raster_box and not raster_box.overlap(reach):
            continue
        pixels = raster.pixels(places, box)
        inside = ((pixels >= 0) & (pixels < raster.size)).all(axis=-1)
        relief.covered[inside] = True
        wanted = inside & np.isnan(relief.metres)
        if not wanted.any():
            continue
        window = _window(raster, pixels, wanted)
        with errors_from(raster.file):
            heights = _in_metres(raster, raster.read(window.rows, window.columns), box, options, relief.doubts)
        mean, spread = _mean_and_spread(heights, window, pixels[wanted])
        relief.metres[wanted] = mean
        relief.spread[wanted] = spread
    return relief


def filled(metres: Floats) -> Floats:
    """The heights, with each void sloped between the heights around it."""
    void = np.isnan(metres)
    if void.all() or not void.any():
        return np.nan_to_num(metres)
    nearest_known = ndimage.distance_transform_edt(void, return_distances=False, return_indices=True)
    heights: Floats = metres[tuple(nearest_known)]
    for _ in range(_SMOOTHING_PASSES):
        heights[void] = ndimage.uniform_filter(heights, 3, mode="nearest")[void]
    return heights


def _flatten_lakes(board: Board, level: Floats) -> None:
    """Put all the hexes of each lake at their median level."""
    lake_numbers = regions(board.grid, board.where("ground", ["lake"]))
    if not lake_numbers.any():
        return
    surfaces = np.floor(ndimage.median(level, lake_numbers, np.arange(1, lake_numbers.max() + 1)))
    is_lake = lake_numbers > 0
    level[is_lake] = surfaces[lake_numbers[is_lake] - 1]


def set_levels(board: Board, metres: Floats, levels: int) -> None:
    """Spread the land's heights over the levels. The sea is at the lowest, and each lake at one level."""
    is_sea = board.where("ground", ["sea"])
    land_heights = np.zeros(1) if is_sea.all() else metres[~is_sea]
    lowest = land_heights.min()
    if is_sea.any() and lowest > _LOWEST_SHORE:
        lowest = 0
    base = max(round(lowest), _LOWEST_BASE)
    step = math.ceil((land_heights.max() - base) / max(levels - 1, 1))
    step = min(max(step, _LEAST_LEVEL), _GREATEST_LEVEL)
    level = np.rint((metres - base) / step).clip(0, levels - 1)
    _flatten_lakes(board, level)
    board.layers["level"][:] = np.where(is_sea, 0, level)
    board.survey = board.survey.but(base_metres=base, level_metres=step)
