"""Repeatable randomness that depends only on position, so any part of a map can be worked out alone."""

import numpy as np

from engine.grid.hexes import Floats, Ints

_TILT_COSINE = 0.8
_TILT_SINE = 0.6


def scatter(cols: Ints, rows: Ints, seed: int) -> Floats:
    """A number from 0 up to 1 for each point of a square lattice."""
    # A 32-bit hash. The factors are large odd numbers that stir the bits well, and the last rounds are MurmurHash3's.
    salt = np.uint32((seed * 0x632BE5AB + 0x1B873593) & 0xFFFFFFFF)
    mixed = cols.astype(np.uint32) * np.uint32(0x9E3779B1) + rows.astype(np.uint32) * np.uint32(0x7FEB352D) + salt
    for shift, factor in (16, 0x85EBCA6B), (13, 0xC2B2AE35):
        mixed = (mixed ^ (mixed >> np.uint32(shift))) * np.uint32(factor)
    shares: Floats = (mixed ^ (mixed >> np.uint32(16))) / 2.0**32
    return shares


def _eased(share: Floats) -> Floats:
    """A share from 0 to 1, bent so that it starts and ends gently and the lattice shows no creases."""
    return share * share * (3 - 2 * share)


def noise(x: Floats, y: Floats, wavelength: float, seed: int) -> Floats:
    """Smooth value noise from -1 to 1, on a tilted lattice so that it shows no grain along the map's axes."""
    across = (x * _TILT_COSINE + y * _TILT_SINE) / wavelength
    down = (y * _TILT_COSINE - x * _TILT_SINE) / wavelength
    whole_across = np.floor(across)
    whole_down = np.floor(down)
    col = whole_across.astype(np.int32)
    row = whole_down.astype(np.int32)
    # Each point blends the values at the four corners of its square.
    left, right = scatter(np.stack([col, col + 1])[:, None], np.stack([row, row + 1]), seed)
    right_weight = _eased(across - whole_across)
    bottom_weight = _eased(down - whole_down)
    top, bottom = left * (1 - right_weight) + right * right_weight
    smooth: Floats = (top * (1 - bottom_weight) + bottom * bottom_weight) * 2 - 1
    return smooth
