"""Reading heights from a picture: in shades of grey, or coded as colour."""

import numpy as np

from engine.formats.account import Account
from engine.formats.archives import DataFile
from engine.formats.earth.rasters import HIGHEST_GROUND, LOWEST_GROUND, UNPLACED, Raster
from engine.formats.pictures import open_picture
from engine.grid.hexes import Floats

_CODES = {"Terrain-RGB": (0.1, -10_000), "Terrarium": (1 / 256, -32_768)}
"""The metres in one step of the number whose bytes are red, green and blue, and the height of black."""
_GREY_WITHIN = 12
"""Compression tints a grey picture by up to this much."""
_STEEPEST = 250
"""Few neighbouring pixels of real ground differ by more metres than this."""
_MOST_STEEP_SHARE = 0.002
_MOST_TINTED_SHARE = 0.01
"""A picture with a greater share of tinted pixels is in colour."""
_LOWEST_LAND = -500


def _could_be_ground(metres: Floats) -> bool:
    """Whether some heights lie within the Earth's, and are as smooth as real ground is."""
    known = metres[~np.isnan(metres)]
    if known.min() < LOWEST_GROUND or not _LOWEST_LAND < known.max() < HIGHEST_GROUND:
        return False
    steps = np.concatenate([np.diff(metres, axis=axis).reshape(-1) for axis in (0, 1)])
    steep_steps = (np.abs(steps) > _STEEPEST).sum()
    return bool(steep_steps <= _MOST_STEEP_SHARE * len(steps))


def _coded_heights(pixels: Floats) -> tuple[str, Floats] | None:
    """The code in which some RGBA pixels give believable ground, and those heights. None if no code does."""
    number = pixels[..., :3] @ np.array([65536, 256, 1], np.float32)
    number[pixels[..., 3] == 0] = np.nan
    for code, (step, black) in _CODES.items():
        metres = number * step + black
        if _could_be_ground(metres):
            return code, metres
    return None


def _raster(file: DataFile, values: Floats, shades: bool) -> Raster:
    def read(rows: slice, columns: slice) -> Floats:
        return values[rows, columns]

    return Raster(file.name, (values.shape[0], values.shape[1]), read, UNPLACED, None, shades=shades)


def open_height_picture(file: DataFile, account: Account) -> Raster:
    """The heights in a picture. A clear pixel has no height."""
    picture = open_picture(file.read())
    if picture.mode.startswith("I"):  # Grey of 16 bits.
        return _raster(file, np.asarray(picture, np.float32) / 65535, shades=True)
    pixels = np.asarray(picture.convert("RGBA"))
    clear = pixels[..., 3] == 0
    tinted = (np.ptp(pixels[..., :3], axis=-1) > _GREY_WITHIN) & ~clear
    if tinted.mean() > _MOST_TINTED_SHARE:
        if coded := _coded_heights(pixels):
            code, metres = coded
            account.note(f"Its colours were read as heights in the {code} code, and not as shades of grey.")
            return _raster(file, metres, shades=False)
        account.doubt("It is in colour, and in no code of heights. Its brightness was taken for height.")
    shades = np.asarray(picture.convert("L"), np.float32) / 255
    shades[clear] = np.nan
    return _raster(file, shades, shades=True)
