"""From elevation files to the height of every hex, and from heights to levels."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from engine.disk.reading import blaming
from engine.formats.earth.boxes import Box
from engine.formats.earth.rasters import Raster
from engine.grid.hexes import Floats, Grid, Mask
from engine.grid.regions import regions
from engine.model.board import Board

_MOST_READ = 12_000_000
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


def _window(raster: Raster, pixels: Floats, inside: Mask) -> tuple[slice, slice, int]:
    """The rows and columns to read, and how many of those span a hex."""
    rows, columns = (size // 2 for size in inside.shape)
    strides = pixels[rows, columns] - pixels[[max(rows - 1, 0), rows], [columns, max(columns - 1, 0)]]
    across = float(np.hypot(*strides.T).mean()) or min(raster.shape)
    low = np.maximum(pixels[inside].min(axis=0) - across - 2, 0).astype(int)
    high = np.minimum(pixels[inside].max(axis=0) + across + 2, raster.shape[::-1]).astype(int)
    step = max(int(across / 5), math.ceil(math.sqrt(np.prod(high - low, dtype=float) / _MOST_READ)), 1)
    return slice(int(low[1]), int(high[1]), step), slice(int(low[0]), int(high[0]), step), max(round(across / step), 1)


def measure(
    rasters: Sequence[Raster], places: Floats, box: Box, shades: tuple[int, int], progress: Callable[[float], None]
) -> Relief:
    """Heights around a grid of longitudes and latitudes. `shades` are the heights of black and white in a picture.

    Where files overlap, the first that has a height gives it.
    """
    shape = places.shape[:2]
    relief = Relief(np.full(shape, np.nan), np.zeros(shape), np.zeros(shape, bool))
    for done, raster in enumerate(rasters):
        progress(done / len(rasters))
        if (covers := raster.box) and not covers.overlap(box.grown(0.1 * (box.east - box.west))):
            continue
        pixels = raster.pixels(places, box)
        inside = ((pixels >= 0) & (pixels < raster.shape[::-1])).all(axis=-1)
        relief.covered[inside] = True
        if not (inside := inside & np.isnan(relief.metres)).any():
            continue
        rows, columns, across = _window(raster, pixels, inside)
        with blaming(raster.path):
            values = raster.read(rows, columns)
        values = shades[0] + values * (shades[1] - shades[0]) if raster.shades else values
        at = ((pixels[inside] - 0.5 - (columns.start, rows.start)) / rows.step).T[::-1]
        known, values = ~np.isnan(values), np.nan_to_num(values)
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


def level_sea(grid: Grid, relief: Relief) -> Mask:
    """Elevation files show the sea as a flat at 0 m. Only one that reaches the map's edge, or is wide, is taken for it.

    SRTM has no tiles of open sea, so what no file covers is sea too if it adjoins some.
    """
    flat = (np.abs(relief.metres) < 0.5) & (relief.spread < 1.5)
    numbered = regions(grid, flat | ~relief.covered)
    sizes = np.bincount(numbered[flat], minlength=numbered.max() + 1)
    rim = np.concatenate([numbered[0], numbered[-1], numbered[:, 0], numbered[:, -1]])
    wide: Mask = (sizes >= 200) | ((sizes >= 4) & (np.bincount(rim, minlength=len(sizes)) > 0))
    return wide[numbered] & (numbered > 0)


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
