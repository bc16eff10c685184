"""What runs underground. Shapes are on the drawing plane."""

from dataclasses import replace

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
    """The culverts shorter than a hex, which do not break a stream. Those that follow each other count as one."""
    if not len(culverts):
        return culverts
    runs = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(culverts.shapes)))
    if not len(runs):
        return culverts
    middles = shapely.line_interpolate_point(culverts.shapes, 0.5, normalized=True)
    run_of_culvert = shapely.STRtree(runs).nearest(middles)
    is_long = shapely.length(runs)[run_of_culvert] > plane.FLAT_TO_FLAT
    for index in np.flatnonzero(is_long).tolist():
        account.leave_out("waterway", "it runs underground", str(culverts.identity(index)))
    return replace(culverts, kinds=np.full(len(culverts), "water"))[~is_long]


def tunnels_under_land(board: Board, tunnels: Features, noun: str, account: Account) -> Features:
    """The parts of some tunnels that keep a road or railway whole under land. Under water they would be bridges."""
    wet = board.where("ground", WATER).reshape(-1)
    tunnel_of_piece = []
    pieces = []
    for index, tunnel in enumerate(shapely.segmentize(tunnels.shapes, _STEP)):
        points = shapely.get_coordinates(tunnel)
        cells = cells_at(board.grid, points)
        under_water = (cells >= 0) & wet[cells]
        if under_water.any():
            account.leave_out(noun, "it runs in a tunnel under the water", str(tunnels.identity(index)))
        shores = np.flatnonzero(np.diff(under_water)) + 1
        for run, run_is_wet in zip(np.split(points, shores), np.split(under_water, shores), strict=True):
            if len(run) > 1 and not run_is_wet.any():
                tunnel_of_piece.append(index)
                pieces.append(shapely.LineString(run))
    return replace(tunnels[tunnel_of_piece], shapes=np.array(pieces, object))
