"""Buildings: blocks along the streets of a town, and houses along the roads of a village."""

import math
import random

import numpy as np

from engine.grid.hexes import Floats
from studio.render.curves import MIDDLE, POINTS, bezier
from studio.render.geometry import distances, tangents_and_normals
from studio.render.ink import with_opacity
from studio.render.paint_context import PaintContext
from studio.render.shapes import Plots, plots

_BLOCK_SIZE = 17
_BUILT_SHARE = 0.9
"""The share of the corners of a town's blocks that have a house."""
_HEX_REACH = 40
_LANE_REACH = 30
"""A road whose middle is this near to a village's centre runs through it."""
_VILLAGE_RADIUS = 26
_VILLAGE_TRIES = 60
_SETBACKS = (-16, -7.8, -7.8, 7.8, 7.8, 16)
"""How far to one side of a road a house may stand. The front row is twice as likely."""
_HOUSE_SPACING = 8.8
_HOUSE_CLEARANCE = 6.2
_FARM_CLEARANCE = 13
"""How far these keep from a road or a river."""
_FARM_SITES = np.array([(0, 0), (13, -9), (-13, 9), (-13, -9), (13, 9), (0, 17), (0, -17)])
"""From the centre of the hex, with the best first."""


def _blocks(context: PaintContext, entry: str) -> Plots:
    return plots(context.patch, context.patch.where("cover", [entry]), _BLOCK_SIZE)


def paint_streets(context: PaintContext) -> None:
    """Paint a street round each block of a town or city."""
    for entry in "town", "city":
        blocks = _blocks(context, entry)
        # A filled frame is quicker than a stroked outline. Its inner edge runs the other way, to cut the hole.
        outer = blocks.part((-0.06, 1.06), (-0.06, 1.06)).outlines
        inner = blocks.part((0.94, 0.06), (0.06, 0.94)).outlines
        context.fill(np.concatenate([outer, inner], axis=1), with_opacity(context.colours.halo, 0.9))


def _city_houses(context: PaintContext) -> list[Floats]:
    """The corners of a city's houses. Its blocks are built solid, in two halves."""
    blocks = _blocks(context, "city")
    return [blocks.part((0.1, 0.9), across).corners for across in ((0.1, 0.49), (0.53, 0.9))]


def _town_houses(context: PaintContext) -> list[Floats]:
    """The corners of a town's houses, which stand up to four to a block."""
    blocks = _blocks(context, "town")
    houses = []
    for corner in range(4):
        is_far, is_at_end = divmod(corner, 2)
        built = blocks.only(blocks.randoms(seed=30 + corner) < _BUILT_SHARE)
        width = 0.27 + 0.11 * built.randoms(seed=10 + corner)
        depth = 0.27 + 0.11 * built.randoms(seed=20 + corner)
        along = (0.88 - width, 0.88) if is_at_end else (0.12, 0.12 + width)
        across = (0.88 - depth, 0.88) if is_far else (0.12, 0.12 + depth)
        houses.append(built.part(along, across).corners)
    return houses


def _rectangle(middle: Floats, along: Floats, across: Floats) -> Floats:
    """The corners of a rectangle, from its middle and the vectors that reach two of its sides."""
    corners: Floats = middle + np.array([-along + across, along + across, along - across, -along - across])
    return corners


def _lay_out_village(context: PaintContext, centre: Floats) -> Floats:
    """The corners of houses along the roads through a hex. If it has none, this paints a lane for them."""
    x, y = centre
    dice = random.Random(f"{x:.0f},{y:.0f}")
    ways = np.concatenate([context.curves.road, context.curves.track])
    lanes = ways[distances(ways[:, MIDDLE], centre) < _LANE_REACH]
    if not len(lanes):
        angle = dice.uniform(0, math.pi)
        reach = 23 * np.array([[math.cos(angle), math.sin(angle)]])
        bend = reach[:, ::-1] * (0.3, -0.3)
        lanes = bezier(centre - reach, centre + bend, centre + reach)
        context.stroke(lanes, with_opacity(context.colours.halo, 0.9), 2.6)
    tangents, normals = tangents_and_normals(lanes)
    houses: list[Floats] = []
    middles: list[list[float]] = []
    for _ in range(_VILLAGE_TRIES):
        lane = dice.randrange(len(lanes))
        point = dice.randrange(POINTS)
        middle = lanes[lane, point] + normals[lane, point] * dice.choice(_SETBACKS)
        length = dice.uniform(3, 4.3)
        depth = dice.uniform(2.3, 3)
        place = middle.tolist()  # `math.dist` is faster on a list.
        is_in_village = math.dist(place, centre) < _VILLAGE_RADIUS
        if is_in_village and all(math.dist(place, other) > _HOUSE_SPACING for other in middles):
            middles.append(place)
            houses.append(_rectangle(middle, tangents[lane, point] * length, normals[lane, point] * depth))
    return np.array(houses).reshape(-1, 4, 2)


def _lay_out_farm(context: PaintContext, centre: Floats) -> Floats:
    """The corners of one large building and its wing, beside whatever runs through the hex. This paints their yard."""
    sites = centre + _FARM_SITES
    first_clear = context.curves.are_clear(sites, _FARM_CLEARANCE).argmax()
    site = sites[first_clear]
    along = np.array([0.96, -0.28])
    across = np.array([0.28, 0.96])
    yard = _rectangle(site, along * 15, across * 12)
    context.fill(yard[None], with_opacity(context.colours.town, 0.9))
    house = _rectangle(site - across * 4, along * 11, across * -4.5)
    wing = _rectangle(site + along * 7 + across * 4.5, across * 4.5, along * 4)
    return np.array([house, wing])


def _paint_houses(context: PaintContext, corners: Floats) -> None:
    colours = context.colours
    # Houses are on no lattice, so each takes its random numbers from its position.
    cols, rows = (corners.mean(axis=1) // 3).astype(int).T
    houses = Plots(corners, cols, rows)
    roofs = (houses.randoms(seed=4) * len(colours.roofs)).astype(int)
    shadows = houses.outlines + (1, 1.2)
    context.fill(shadows, with_opacity(colours.ink, 0.5))
    for roof, colour in enumerate(colours.roofs):
        context.fill(houses.only(roofs == roof).outlines, colour)
    if context.detailed:
        lit_slopes = houses.part((0, 1), (0, 0.5))
        context.fill(lit_slopes.outlines, with_opacity("#ffffff", 0.17))
        context.stroke(houses.outlines, with_opacity(colours.ink, 0.55), 0.45)


def paint_buildings(context: PaintContext) -> None:
    """Paint the houses of cities, towns, villages and farms."""
    patch = context.patch
    near = patch.real & patch.near_box(_HEX_REACH)
    villages = [_lay_out_village(context, centre) for centre in patch.centres[near & patch.where("cover", ["village"])]]
    houses = np.concatenate([*_city_houses(context), *_town_houses(context), *villages])
    houses = houses[context.curves.are_clear(houses.mean(axis=1), _HOUSE_CLEARANCE)]
    # A farm is a hex's only building, so it is drawn even if a road runs over it.
    farms = [_lay_out_farm(context, centre) for centre in patch.centres[near & patch.where("cover", ["building"])]]
    houses = np.concatenate([houses, *farms])
    if len(houses):
        _paint_houses(context, houses)
