"""What runs underground. Shapes are on the drawing plane."""

from dataclasses import replace
from itertools import groupby

import numpy as np
import shapely

from engine.formats.account import Account
from engine.formats.earth.landuse import cells_at
from engine.formats.earth.store import Features
from engine.grid import plane
from engine.model.board import Board
from engine.model.terrain import WATER

_STEP = 8
"""Tunnels are looked at this often, in pixels."""


def short_culverts(culverts: Features, account: Account) -> Features:
    """Those shorter than a hex, which do not break a stream. Culverts that follow each other count as one."""
    if not len(culverts):
        return culverts
    runs = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(culverts.shapes)))
    if not len(runs):
        return culverts
    run = shapely.STRtree(runs).nearest(shapely.line_interpolate_point(culverts.shapes, 0.5, normalized=True))
    is_long = shapely.length(runs)[run] > plane.FLAT_TO_FLAT
    for index in np.flatnonzero(is_long).tolist():
        account.leave_out("waterway", "it runs underground", str(culverts.identity(index)))
    return replace(culverts, kinds=np.full(len(culverts), "water"))[~is_long]


def tunnels_under_land(board: Board, tunnels: Features, noun: str, account: Account) -> Features:
    """A tunnel under a hill keeps its road or railway whole. Under water it would be a bridge, so that part goes."""
    wet = board.where("ground", WATER).reshape(-1)
    kept = []
    pieces = []
    for index, tunnel in enumerate(shapely.segmentize(tunnels.shapes, _STEP)):
        points = shapely.get_coordinates(tunnel)
        cells = cells_at(board.grid, points)
        under_water = (cells >= 0) & wet[cells]
        if under_water.any():
            account.leave_out(noun, "it runs in a tunnel under the water", str(tunnels.identity(index)))
        for is_wet, numbers in groupby(range(len(points)), under_water.tolist().__getitem__):
            run = points[list(numbers)]
            if not is_wet and len(run) > 1:
                kept.append(index)
                pieces.append(shapely.LineString(run))
    return replace(tunnels[kept], shapes=np.array(pieces, object))
