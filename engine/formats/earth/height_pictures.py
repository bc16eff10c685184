"""Reading heights from a picture: in shades of grey, or coded as colour."""

import numpy as np

from engine.formats.account import Account
from engine.formats.archives import DataFile
from engine.formats.earth.rasters import UNPLACED, Raster
from engine.formats.pictures import open_picture
from engine.grid.hexes import Floats

_CODES = {"Terrain-RGB": (0.1, -10_000), "Terrarium": (1 / 256, -32_768)}
"""The metres in one step of the number whose bytes are red, green and blue, and the height of black."""
_GREY_WITHIN = 12
"""Compression tints a grey picture by up to this much."""
_STEEPEST = 250
"""In metres. Few neighbouring pixels of real ground differ by more."""


def _could_be_ground(metres: Floats) -> bool:
    known = metres[~np.isnan(metres)]
    if known.min() < -11_100 or not -500 < known.max() < 9000:
        return False
    steps = np.concatenate([np.diff(metres, axis=axis).reshape(-1) for axis in (0, 1)])
    return bool((np.abs(steps) > _STEEPEST).sum() <= 0.002 * len(steps))


def _coded_heights(pixels: Floats) -> tuple[str, Floats] | None:
    """The code that gives believable ground, and its heights."""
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
    """A clear pixel has no height."""
    picture = open_picture(file.read())
    if picture.mode.startswith("I"):
        return _raster(file, np.asarray(picture, np.float32) / 65535, shades=True)
    pixels = np.asarray(picture.convert("RGBA"))
    clear = pixels[..., 3] == 0
    tinted = (np.ptp(pixels[..., :3], axis=-1) > _GREY_WITHIN) & ~clear
    if tinted.mean() > 0.01:
        if coded := _coded_heights(pixels):
            account.note(f"Its colours were read as heights in the {coded[0]} code, and not as shades of grey.")
            return _raster(file, coded[1], shades=False)
        account.doubt("It is in colour, and in no code of heights. Its brightness was taken for height.")
    shades = np.asarray(picture.convert("L"), np.float32) / 255
    shades[clear] = np.nan
    return _raster(file, shades, shades=True)
