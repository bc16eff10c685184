"""Buildings: blocks along the streets of a town, and houses along the roads of a village."""

import math
import random

import numpy as np

from engine.grid.hexes import Floats
from engine.grid.noise import scatter
from studio.render.curves import POINTS, bezier, frames
from studio.render.ink import tint
from studio.render.paint_context import PaintContext
from studio.render.shapes import Plots, plots


def _blocks(context: PaintContext, entry: str) -> Plots:
    return plots(context.patch, context.patch.where("cover", [entry]), 17)


def paint_streets(context: PaintContext) -> None:
    """Each block is a filled frame, which is quicker than a stroked outline."""
    for entry in "town", "city":
        blocks = _blocks(context, entry)
        kerbs = blocks.part((-0.06, 1.06), (-0.06, 1.06)).outlines, blocks.part((0.94, 0.06), (0.06, 0.94)).outlines
        context.fill(np.concatenate(kerbs, axis=1), tint(context.colours.halo, 0.9))


def _town_houses(context: PaintContext) -> list[Floats]:
    """Four houses to a town's block. A city's blocks are built solid, in two halves."""
    town = _blocks(context, "town")
    city = _blocks(context, "city")
    houses = [city.part((0.1, 0.9), across).corners for across in ((0.1, 0.49), (0.53, 0.9))]
    for corner in range(4):
        built = town.only(town.luck(30 + corner) < 0.9)
        width = 0.27 + 0.11 * built.luck(10 + corner)
        depth = 0.27 + 0.11 * built.luck(20 + corner)
        along = (0.88 - width, 0.88) if corner & 1 else (0.12, 0.12 + width)
        houses.append(built.part(along, (0.88 - depth, 0.88) if corner & 2 else (0.12, 0.12 + depth)).corners)
    return houses


def _house(middle: Floats, along: Floats, across: Floats) -> Floats:
    points: Floats = middle + np.array([-along + across, along + across, along - across, -along - across])
    return points


def _village(context: PaintContext, centre: Floats) -> list[Floats]:
    """Houses line the roads through a hex, or a lane of its own if it has none."""
    dice = random.Random(f"{centre[0]:.0f},{centre[1]:.0f}")
    curves = context.curves
    lanes = np.concatenate([curves.road, curves.track])
    lanes = lanes[np.hypot(*(lanes[:, POINTS // 2] - centre).T) < 30]
    if not len(lanes):
        angle = dice.uniform(0, math.pi)
        reach = 23 * np.array([[math.cos(angle), math.sin(angle)]])
        lanes = bezier(centre - reach, centre + reach[:, ::-1] * (0.3, -0.3), centre + reach)
        context.stroke(lanes, tint(context.colours.halo, 0.9), 2.6)
    tangents, normals = frames(lanes)
    houses: list[Floats] = []
    middles: list[list[float]] = []
    for _ in range(60):
        spot = dice.randrange(len(lanes)), dice.randrange(POINTS)
        middle = lanes[spot] + normals[spot] * dice.choice((-16, -7.8, -7.8, 7.8, 7.8, 16))
        length = dice.uniform(3, 4.3)
        depth = dice.uniform(2.3, 3)
        point = middle.tolist()
        if math.dist(point, centre) < 26 and all(math.dist(point, other) > 8.8 for other in middles):
            middles.append(point)
            houses.append(_house(middle, tangents[spot] * length, normals[spot] * depth))
    return houses


def _farm(context: PaintContext, centre: Floats) -> list[Floats]:
    """One large building with a wing, beside whatever runs through the hex."""
    sites = centre + np.array([(0, 0), (13, -9), (-13, 9), (-13, -9), (13, 9), (0, 17), (0, -17)])
    site = sites[context.curves.clear(sites, 13).argmax()]
    along = np.array([0.96, -0.28])
    across = np.array([0.28, 0.96])
    context.fill(_house(site, along * 15, across * 12)[None], tint(context.colours.town, 0.9))
    return [
        _house(site - across * 4, along * 11, across * -4.5),
        _house(site + along * 7 + across * 4.5, across * 4.5, along * 4),
    ]


def paint_buildings(context: PaintContext) -> None:
    patch = context.patch
    colours = context.colours
    near = patch.real & patch.box.grown(40).holds(patch.centres)
    houses = _town_houses(context)
    houses += [
        np.array(_village(context, centre)).reshape(-1, 4, 2)
        for centre in patch.centres[near & patch.where("cover", ["village"])]
    ]
    corners = np.concatenate(houses)
    corners = corners[context.curves.clear(corners.mean(axis=1), 6.2)]
    farms = [
        house for centre in patch.centres[near & patch.where("cover", ["building"])] for house in _farm(context, centre)
    ]
    corners = np.concatenate([corners, np.array(farms).reshape(-1, 4, 2)])
    if len(corners):
        i, j = (corners.mean(axis=1) // 3).astype(int).T
        built = Plots(corners, i, j)
        roofs = (scatter(i, j, 4) * len(colours.roofs)).astype(int)
        context.fill(built.outlines + (1, 1.2), tint(colours.ink, 0.5))
        for roof, colour in enumerate(colours.roofs):
            context.fill(built.only(roofs == roof).outlines, colour)
        if context.detailed:
            context.fill(built.part((0, 1), (0, 0.5)).outlines, tint("#ffffff", 0.17))
            context.stroke(built.outlines, tint(colours.ink, 0.55), 0.45)
