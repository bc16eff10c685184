"""What lies and grows on the ground: fields, marsh, rock, sand and woods."""

import numpy as np

from engine.grid.hexes import Mask
from engine.grid.noise import noise
from engine.model.terrain import BUILT_UP, WATER
from studio.render.ink import Paint, blend, tint
from studio.render.paint_context import PaintContext
from studio.render.shapes import GENTLE, Area, Plots, area, plots, sown


def paint_ground(context: PaintContext) -> None:
    patch = context.patch
    colours = context.colours
    bare = patch.where("cover", ["none"])
    if context.detailed:
        points, luck = sown(patch.box, 30, 1, 0.42)
        arid = context.climate == "arid"
        grassy = (patch.where("ground", ["open"]) & bare)[patch.under(points)] & (luck < (0.6 if arid else 0.3))
        context.stamp("grains" if arid else "tuft", points[grassy], luck[grassy])
    _fields(context, patch.where("ground", ["field"]) & ~patch.where("cover", ("bocage", "town", "city")))
    shore = patch.where("ground", ["beach"])
    for direction in range(6) if shore.any() else ():
        beside = patch.beside(np.nonzero(patch.where("ground", ["beach"])), np.array(direction))
        shore[beside] |= patch.where("ground", WATER)[beside]
    grounds: list[tuple[Mask, Paint, str, float]] = [
        (shore, blend(colours.sand, colours.light, 0.3), "grains", 13),
        (patch.where("ground", ["sand"]), tint(colours.sand, 0.9), "dune", 21),
        (patch.where("ground", ["rough"]), tint(colours.rough, 0.7), "stones", 17),
        (patch.where("ground", ["hills"]), tint(colours.rough, 0.45), "hummock", 25),
        (patch.where("ground", ["mountain"]), tint(colours.rock, 0.6), "peak", 23),
        (patch.where("ground", ["marsh"]), colours.marsh, "reeds", 20),
    ]
    for where, colour, symbol, spacing in grounds:
        if spread := area(patch, where):
            context.stroke(spread.rings, tint(colour, 0.3), 6)
            context.fill(spread.rings, colour)
            paint_own_types(context, "ground", where)
            if context.detailed or symbol in ("peak", "hummock"):
                points, luck = sown(patch.box, spacing, 5, 0.26)
                kept = spread.holds(points) & ~patch.where("cover", BUILT_UP)[patch.under(points)]
                kept[kept] = context.curves.clear(points[kept], spacing / 3)
                context.stamp(symbol, points[kept], luck[kept])
    paint_own_types(context, "ground", patch.where("ground", ("open", "field")))


def paint_own_types(context: PaintContext, layer: str, among: Mask) -> None:
    """A designer's own type is its own colour under the symbols of the type that it is like."""
    for own_layer, code, colour in context.patch.own_colours:
        if own_layer == layer and colour:
            context.fill(area(context.patch, among & (context.patch.layers[layer] == code)).rings, tint(colour, 0.85))


def _crops(context: PaintContext, parcels: Plots, seed: int) -> None:
    kinds = (parcels.luck(seed) * len(context.colours.fields)).astype(int)
    for kind, colour in enumerate(context.colours.fields):
        context.fill(parcels.only(kinds == kind).outlines, tint(colour, 0.72))
    if context.detailed and len(ploughed := parcels.only(kinds % 2 == 1)):
        furrows = [np.stack([ploughed.point(u, 0.06), ploughed.point(u, 0.94)], axis=1) for u in (0.2, 0.4, 0.6, 0.8)]
        context.stroke(np.concatenate(furrows), tint(context.colours.hedge, 0.32), 0.6)


def _fields(context: PaintContext, where: Mask) -> None:
    """Parcels split in two, lengthwise or across, and mostly hedged."""
    if len(parcels := plots(context.patch, where, 27)):
        turned = parcels.luck(3) < 0.5
        parcels.corners[turned] = np.roll(parcels.corners[turned], 1, axis=1)
        split = 0.3 + 0.4 * parcels.luck(4)
        _crops(context, parcels.part((0.03, split - 0.02), (0.03, 0.97)), 5)
        _crops(context, parcels.part((split + 0.02, 0.97), (0.03, 0.97)), 6)
        context.stroke(parcels.only(parcels.luck(7) < 0.75).corners[:, :3], tint(context.colours.hedge, 0.65), 0.8)


def _trees(context: PaintContext, wood: Area, spacing: float, density: float) -> None:
    if context.detailed:
        kind = context.style.tileset.tree
        points, luck = sown(context.patch.box, spacing * (1 if kind == "round" else 1.12), 9, 0.33)
        kept = luck < density + 0.45 * noise(points[:, 0], points[:, 1], 40, 2)
        kept[kept] = wood.holds(points[kept])
        kept[kept] = context.curves.clear(points[kept], 7.5)
        context.stamp(kind, points[kept], luck[kept])


def paint_cover(context: PaintContext) -> None:
    patch = context.patch
    colours = context.colours
    _bocage(context)
    if light := area(patch, where := patch.where("cover", ["light_woods"])):
        context.fill(light.rings, tint(colours.woods, 0.5))
        paint_own_types(context, "cover", where)
        _trees(context, light, 16, 0.8)
    if dense := area(patch, where := patch.where("cover", ["woods"])):
        context.fill([ring + (1.5, 2) for ring in dense.rings], tint(colours.tree_shadow, 0.25))
        context.fill(dense.rings, colours.woods if context.detailed else blend(colours.woods, colours.trees[0], 0.5))
        paint_own_types(context, "cover", where)
        context.stroke(dense.rings, colours.woods_edge, 0.9)
        _trees(context, dense, 10.5, 0.88)
    context.fill(area(patch, patch.where("cover", ["village"]), GENTLE).rings, tint(colours.town, 0.6))
    context.fill(area(patch, patch.where("cover", ["town"]), GENTLE).rings, colours.town)
    context.fill(area(patch, patch.where("cover", ["city"]), GENTLE).rings, blend(colours.town, colours.ink, 0.14))
    paint_own_types(context, "cover", patch.where("cover", BUILT_UP))


def _bocage(context: PaintContext) -> None:
    """Small fields, each walled in by a thick hedge."""
    where = context.patch.where("cover", ["bocage"])
    if len(parcels := plots(context.patch, where, 19)):
        _crops(context, parcels, 8)
        context.fill(parcels.outlines, tint(context.colours.woods, 0.35))
        paint_own_types(context, "cover", where)
        context.stroke(parcels.outlines + (0.7, 0.9), tint(context.colours.tree_shadow, 0.4), 2.6)
        context.stroke(parcels.outlines, context.colours.trees[0], 2.4)
        for seed, (u, v) in enumerate([(0, 0), (0.5, 0), (0, 0.55)] if context.detailed else []):
            context.stamp("bush", parcels.point(u, v), parcels.luck(seed + 11))
