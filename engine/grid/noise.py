"""Repeatable randomness that depends only on position, so any part of a map can be worked out alone."""

import numpy as np

from engine.grid.hexes import Floats, Ints


def scatter(i: Ints, j: Ints, seed: int) -> Floats:
    """A number from 0 up to 1 for each lattice point."""
    salt = np.uint32((seed * 0x632BE5AB + 0x1B873593) & 0xFFFFFFFF)
    mixed = i.astype(np.uint32) * np.uint32(0x9E3779B1) + j.astype(np.uint32) * np.uint32(0x7FEB352D) + salt
    for shift, factor in (16, 0x85EBCA6B), (13, 0xC2B2AE35):
        mixed = (mixed ^ (mixed >> np.uint32(shift))) * np.uint32(factor)
    shares: Floats = (mixed ^ (mixed >> np.uint32(16))) / 2.0**32
    return shares


def noise(x: Floats, y: Floats, wavelength: float, seed: int) -> Floats:
    """Smooth value noise from -1 to 1, on a tilted lattice so that it shows no grain along the map's axes."""
    u = (x * 0.8 + y * 0.6) / wavelength
    v = (y * 0.8 - x * 0.6) / wavelength
    floor_u = np.floor(u)
    floor_v = np.floor(v)
    i = floor_u.astype(np.int32)
    j = floor_v.astype(np.int32)
    u = u - floor_u
    v = v - floor_v
    u = u * u * (3 - 2 * u)
    v = v * v * (3 - 2 * v)
    left, right = scatter(np.stack([i, i + 1])[:, None], np.stack([j, j + 1]), seed)
    top, bottom = left * (1 - u) + right * u
    smooth: Floats = (top * (1 - v) + bottom * v) * 2 - 1
    return smooth
