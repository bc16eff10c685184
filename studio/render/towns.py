"""Buildings: blocks along the streets of a town, and houses along the roads of a village."""

import math
import random

import numpy as np

from engine.grid.hexes import Floats
from engine.grid.noise import scatter
from studio.render.curves import POINTS, bezier, frames
from studio.render.easel import Easel
from studio.render.ink import tint
from studio.render.shapes import Plots, plots


def _blocks(easel: Easel, entry: str) -> Plots:
    return plots(easel.patch, easel.patch.where("cover", [entry]), 17)


def paint_streets(easel: Easel) -> None:
    """Each block is a filled frame, which is quicker than a stroked outline."""
    for entry in "town", "city":
        blocks = _blocks(easel, entry)
        kerbs = blocks.part((-0.06, 1.06), (-0.06, 1.06)).outlines, blocks.part((0.94, 0.06), (0.06, 0.94)).outlines
        easel.fill(np.concatenate(kerbs, axis=1), tint(easel.colours.halo, 0.9))


def _town_houses(easel: Easel) -> list[Floats]:
    """Four houses to a town's block. A city's blocks are built solid, in two halves."""
    town, city = _blocks(easel, "town"), _blocks(easel, "city")
    houses = [city.part((0.1, 0.9), across).corners for across in ((0.1, 0.49), (0.53, 0.9))]
    for corner in range(4):
        built = town.only(town.luck(30 + corner) < 0.9)
        width, depth = 0.27 + 0.11 * built.luck(10 + corner), 0.27 + 0.11 * built.luck(20 + corner)
        along = (0.88 - width, 0.88) if corner & 1 else (0.12, 0.12 + width)
        houses.append(built.part(along, (0.88 - depth, 0.88) if corner & 2 else (0.12, 0.12 + depth)).corners)
    return houses


def _house(middle: Floats, along: Floats, across: Floats) -> Floats:
    points: Floats = middle + np.array([-along + across, along + across, along - across, -along - across])
    return points


def _village(easel: Easel, centre: Floats) -> list[Floats]:
    """Houses line the roads through a hex, or a lane of its own if it has none."""
    dice, curves = random.Random(f"{centre[0]:.0f},{centre[1]:.0f}"), easel.curves
    lanes = np.concatenate([curves.road, curves.track])
    lanes = lanes[np.hypot(*(lanes[:, POINTS // 2] - centre).T) < 30]
    if not len(lanes):
        angle = dice.uniform(0, math.pi)
        reach = 23 * np.array([[math.cos(angle), math.sin(angle)]])
        lanes = bezier(centre - reach, centre + reach[:, ::-1] * (0.3, -0.3), centre + reach)
        easel.stroke(lanes, tint(easel.colours.halo, 0.9), 2.6)
    tangents, normals = frames(lanes)
    houses: list[Floats] = []
    middles: list[list[float]] = []
    for _ in range(60):
        spot = dice.randrange(len(lanes)), dice.randrange(POINTS)
        middle = lanes[spot] + normals[spot] * dice.choice((-16, -7.8, -7.8, 7.8, 7.8, 16))
        length, depth, point = dice.uniform(3, 4.3), dice.uniform(2.3, 3), middle.tolist()
        if math.dist(point, centre) < 26 and all(math.dist(point, other) > 8.8 for other in middles):
            middles.append(point)
            houses.append(_house(middle, tangents[spot] * length, normals[spot] * depth))
    return houses


def _farm(easel: Easel, centre: Floats) -> list[Floats]:
    """One large building with a wing, beside whatever runs through the hex."""
    sites = centre + np.array([(0, 0), (13, -9), (-13, 9), (-13, -9), (13, 9), (0, 17), (0, -17)])
    site = sites[easel.curves.clear(sites, 13).argmax()]
    along, across = np.array([0.96, -0.28]), np.array([0.28, 0.96])
    easel.fill(_house(site, along * 15, across * 12)[None], tint(easel.colours.town, 0.9))
    return [
        _house(site - across * 4, along * 11, across * -4.5),
        _house(site + along * 7 + across * 4.5, across * 4.5, along * 4),
    ]


def paint_buildings(easel: Easel) -> None:
    patch, colours = easel.patch, easel.colours
    near = patch.real & patch.box.grown(40).holds(patch.centres)
    houses = _town_houses(easel)
    houses += [
        np.array(_village(easel, centre)).reshape(-1, 4, 2)
        for centre in patch.centres[near & patch.where("cover", ["village"])]
    ]
    corners = np.concatenate(houses)
    corners = corners[easel.curves.clear(corners.mean(axis=1), 6.2)]
    farms = [
        house for centre in patch.centres[near & patch.where("cover", ["building"])] for house in _farm(easel, centre)
    ]
    corners = np.concatenate([corners, np.array(farms).reshape(-1, 4, 2)])
    if len(corners):
        i, j = (corners.mean(axis=1) // 3).astype(int).T
        built, roofs = Plots(corners, i, j), (scatter(i, j, 4) * len(colours.roofs)).astype(int)
        easel.fill(built.outlines + (1, 1.2), tint(colours.ink, 0.5))
        for roof, colour in enumerate(colours.roofs):
            easel.fill(built.only(roofs == roof).outlines, colour)
        if easel.detailed:
            easel.fill(built.part((0, 1), (0, 0.5)).outlines, tint("#ffffff", 0.17))
            easel.stroke(built.outlines, tint(colours.ink, 0.55), 0.45)
