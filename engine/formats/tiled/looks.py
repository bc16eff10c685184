"""What a tile's picture shows: whether it fills its hex, the terrain that its colour suggests, and its lines."""

import colorsys

import numpy as np

from engine.formats.tiled.tiles import UsedTile
from engine.grid import plane
from engine.grid.hexes import Floats, Grid

_ALPHA = 3
_OPAQUE = 0.5
_LEAST_SOLID = 0.7
"""A tile is solid if its middle is at least this opaque on average."""
_MIDDLE_REACH = 22
_MIDDLE_POINTS = 15
"""The middle of a hex is a square that reaches so many pixels from its centre, with so many points along a side."""
_LEAST_BUSY = 0.085
"""A picture whose brightness varies by more than this has trees or hills drawn on it."""


def _pixels_at(tile: UsedTile, grid: Grid, points: Floats) -> Floats:
    """The pixels of a tile's cell at points around a hex's centre, as RGBA from 0 to 1."""
    assert tile.cell
    pixels = np.asarray(tile.cell) / 255
    half_size = plane.corners(grid).max(axis=0)
    shares = (points / half_size + 1) / 2
    places = (shares * (len(pixels) - 1)).round().astype(int)
    found: Floats = pixels[places[..., 1], places[..., 0]]
    return found


def _middle_pixels(tile: UsedTile, grid: Grid) -> Floats:
    offsets = np.linspace(-_MIDDLE_REACH, _MIDDLE_REACH, _MIDDLE_POINTS)
    points = np.stack(np.meshgrid(offsets, offsets), axis=-1).reshape(-1, 2)
    return _pixels_at(tile, grid, points)


def is_solid(tile: UsedTile, grid: Grid) -> bool:
    """Whether a tile fills its hex, and is not a line or a mark on a clear ground. One with no picture is taken to."""
    return not tile.cell or bool(_middle_pixels(tile, grid)[:, _ALPHA].mean() > _LEAST_SOLID)


def covers_its_centre(tile: UsedTile, grid: Grid) -> bool:
    (centre,) = _pixels_at(tile, grid, np.zeros((1, 2)))
    return bool(centre[_ALPHA] > _OPAQUE)


def sides_drawn(tile: UsedTile, grid: Grid, along: bool) -> list[int]:
    """The hexsides that a see-through tile draws along, or those that it draws a line out to."""
    if is_solid(tile, grid):
        return []
    starts = plane.corners(grid)
    ends = np.roll(starts, -1, axis=0)
    # A line along a hexside shows at three places on it, and a line out to it only at its middle.
    shares = np.array([0.25, 0.5, 0.75] if along else [0.5])
    on_hexsides = starts + (ends - starts) * shares[:, None, None]
    # Each place is looked at from well inside the hex out to its edge.
    reaches = np.linspace(0.78, 0.98, 9)
    points = on_hexsides * reaches[:, None, None, None]
    is_drawn = _pixels_at(tile, grid, points)[..., _ALPHA] > _OPAQUE
    is_place_drawn = is_drawn.any(axis=0)
    return np.flatnonzero(is_place_drawn.all(axis=0)).tolist()


def entries_by_colour(tile: UsedTile, grid: Grid) -> tuple[str, ...]:
    """The terrain that the colour of a solid tile suggests."""
    pixels = _middle_pixels(tile, grid)
    colours = pixels[pixels[:, _ALPHA] > _OPAQUE, :_ALPHA]
    share_of_turn, saturation, brightness = colorsys.rgb_to_hsv(*colours.mean(axis=0).tolist())
    hue = share_of_turn * 360
    is_busy = colours.mean(axis=1).std() > _LEAST_BUSY

    # Grass may be a very dull green, so green must be duller than other hues to count as grey.
    is_grey = saturation < (0.17 if 70 < hue < 170 else 0.25)
    if is_grey:
        is_snow = brightness > 0.8
        return ("open",) if is_snow else ("mountain",)
    is_blue = 175 <= hue < 270
    if is_blue:
        is_shallow = brightness > 0.75 and hue < 215
        return ("lake",) if is_shallow else ("sea",)
    is_green = 68 <= hue < 175
    if is_green:
        is_wooded = brightness < 0.4 or (is_busy and brightness < 0.62)
        return ("open", "woods") if is_wooded else ("open",)
    is_pale_yellow = brightness > 0.76 and 25 < hue < 68
    if is_pale_yellow:
        return ("sand",)
    return ("hills",) if is_busy else ("rough",)
