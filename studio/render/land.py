"""What lies and grows on the ground: fields, marsh, rock, sand and woods."""

from typing import NamedTuple

import numpy as np

from engine.grid.hexes import DIRECTIONS, Mask
from engine.grid.noise import noise
from engine.model.terrain import BUILT_UP, WATER
from studio.render.ink import Paint, blend, with_opacity
from studio.render.paint_context import PaintContext
from studio.render.patch import Patch
from studio.render.shapes import GENTLE, Area, Plots, area, plots, scattered_points

_GRASS_SPACING = 30
_GRASS_SHARE = 0.3
_ARID_GRAINS_SHARE = 0.6
_FIELD_SIZE = 27
_BOCAGE_FIELD_SIZE = 19
_HEDGED_SHARE = 0.75
_FURROWS = (0.2, 0.4, 0.6, 0.8)
_BUSHES = ((0, 0), (0.5, 0), (0, 0.55))
"""Where bushes stand in a field of bocage, as shares of its sides."""
_TREE_CLEARANCE = 7.5
"""How far a tree keeps from a road or a river."""
_OWN_COLOUR_OPACITY = 0.85
_ALWAYS_SHOWN = ("peak", "hummock")
"""The symbols that are large enough to be drawn from afar."""


class _Ground(NamedTuple):
    """A kind of ground that is drawn as a colour with a symbol scattered over it."""

    where: Mask
    colour: Paint
    symbol: str
    spacing: float


def paint_ground(context: PaintContext) -> None:
    """Paint every kind of ground but water."""
    patch = context.patch
    colours = context.colours
    if context.detailed:
        _paint_grass(context)
    _paint_fields(context)
    grounds = [
        _Ground(_shore(patch), blend(colours.sand, colours.light, 0.3), "grains", spacing=13),
        _Ground(patch.where("ground", ["sand"]), with_opacity(colours.sand, 0.9), "dune", spacing=21),
        _Ground(patch.where("ground", ["rough"]), with_opacity(colours.rough, 0.7), "stones", spacing=17),
        _Ground(patch.where("ground", ["hills"]), with_opacity(colours.rough, 0.45), "hummock", spacing=25),
        _Ground(patch.where("ground", ["mountain"]), with_opacity(colours.rock, 0.6), "peak", spacing=23),
        _Ground(patch.where("ground", ["marsh"]), colours.marsh, "reeds", spacing=20),
    ]
    for ground in grounds:
        _paint_one_ground(context, ground)
    paint_own_types(context, "ground", patch.where("ground", ("open", "field")))


def _paint_grass(context: PaintContext) -> None:
    """Scatter tufts over bare open ground or, in an arid climate, grains."""
    patch = context.patch
    is_arid = context.climate == "arid"
    share = _ARID_GRAINS_SHARE if is_arid else _GRASS_SHARE
    bare = patch.where("ground", ["open"]) & patch.where("cover", ["none"])
    points, randoms = scattered_points(patch.box, _GRASS_SPACING, seed=1, jitter=0.42)
    kept = bare[patch.under(points)] & (randoms < share)
    context.stamp("grains" if is_arid else "tuft", points[kept], randoms[kept])


def _shore(patch: Patch) -> Mask:
    """The beaches and the water beside them, so that the sand runs on under the water's edge."""
    shore = patch.where("ground", ["beach"])
    if shore.any():
        beaches = np.nonzero(shore)
        water = patch.where("ground", WATER)
        for direction in DIRECTIONS:
            beside = patch.beside(beaches, np.array(direction))
            shore[beside] |= water[beside]
    return shore


def _paint_one_ground(context: PaintContext, ground: _Ground) -> None:
    patch = context.patch
    outline = area(patch, ground.where)
    if not outline:
        return
    context.stroke(outline.rings, with_opacity(ground.colour, 0.3), 6)
    context.fill(outline.rings, ground.colour)
    paint_own_types(context, "ground", ground.where)
    if context.detailed or ground.symbol in _ALWAYS_SHOWN:
        points, randoms = scattered_points(patch.box, ground.spacing, seed=5, jitter=0.26)
        kept = outline.holds(points) & ~patch.where("cover", BUILT_UP)[patch.under(points)]
        kept[kept] = context.curves.are_clear(points[kept], ground.spacing / 3)
        context.stamp(ground.symbol, points[kept], randoms[kept])


def paint_own_types(context: PaintContext, layer: str, among: Mask) -> None:
    """Fill a designer's own types among some hexes with their colours. The symbols of a like type go over that."""
    patch = context.patch
    for own in patch.own_types:
        if own.layer == layer and own.colour:
            outline = area(patch, among & (patch.layers[layer] == own.code))
            context.fill(outline.rings, with_opacity(own.colour, _OWN_COLOUR_OPACITY))


def _paint_crops(context: PaintContext, fields: Plots, seed: int) -> None:
    """Give each field one of the crops' colours. Every other crop has furrows."""
    colours = context.colours
    crops = (fields.randoms(seed) * len(colours.fields)).astype(int)
    for crop, colour in enumerate(colours.fields):
        context.fill(fields.only(crops == crop).outlines, with_opacity(colour, 0.72))
    if not context.detailed:
        return
    ploughed = fields.only(crops % 2 == 1)
    if len(ploughed):
        furrows = [np.stack([ploughed.point(along, 0.06), ploughed.point(along, 0.94)], axis=1) for along in _FURROWS]
        context.stroke(np.concatenate(furrows), with_opacity(colours.hedge, 0.32), 0.6)


def _paint_fields(context: PaintContext) -> None:
    """Paint fields that are each split in two, lengthwise or across, and mostly hedged."""
    patch = context.patch
    farmed = patch.where("ground", ["field"]) & ~patch.where("cover", ("bocage", "town", "city"))
    fields = plots(patch, farmed, _FIELD_SIZE)
    if not len(fields):
        return
    turned = fields.randoms(seed=3) < 0.5
    fields.corners[turned] = np.roll(fields.corners[turned], 1, axis=1)
    split = 0.3 + 0.4 * fields.randoms(seed=4)
    _paint_crops(context, fields.part((0.03, split - 0.02), (0.03, 0.97)), seed=5)
    _paint_crops(context, fields.part((split + 0.02, 0.97), (0.03, 0.97)), seed=6)
    hedged = fields.only(fields.randoms(seed=7) < _HEDGED_SHARE)
    two_sides = hedged.corners[:, :3]
    context.stroke(two_sides, with_opacity(context.colours.hedge, 0.65), 0.8)


def paint_cover(context: PaintContext) -> None:
    """Paint bocage, woods, and the ground of built-up hexes. Their buildings come later."""
    _paint_bocage(context)
    _paint_light_woods(context)
    _paint_dense_woods(context)
    _paint_built_up_ground(context)


def _paint_bocage(context: PaintContext) -> None:
    """Paint small fields, each walled in by a thick hedge."""
    colours = context.colours
    where = context.patch.where("cover", ["bocage"])
    fields = plots(context.patch, where, _BOCAGE_FIELD_SIZE)
    if not len(fields):
        return
    _paint_crops(context, fields, seed=8)
    context.fill(fields.outlines, with_opacity(colours.woods, 0.35))
    paint_own_types(context, "cover", where)
    context.stroke(fields.outlines + (0.7, 0.9), with_opacity(colours.tree_shadow, 0.4), 2.6)
    context.stroke(fields.outlines, colours.trees[0], 2.4)
    if context.detailed:
        for seed, (along, across) in enumerate(_BUSHES, start=11):
            context.stamp("bush", fields.point(along, across), fields.randoms(seed))


def _paint_trees(context: PaintContext, wood: Area, spacing: float, density: float) -> None:
    """Scatter trees over a wood, with clearings here and there."""
    if not context.detailed:
        return
    kind = context.style.tileset.tree
    if kind != "round":
        spacing *= 1.12  # Firs and palms are larger.
    points, randoms = scattered_points(context.patch.box, spacing, seed=9, jitter=0.33)
    kept = randoms < density + 0.45 * noise(points[:, 0], points[:, 1], 40, 2)
    # Each test is slower than the one before, so it is made only of the points that are left.
    kept[kept] = wood.holds(points[kept])
    kept[kept] = context.curves.are_clear(points[kept], _TREE_CLEARANCE)
    context.stamp(kind, points[kept], randoms[kept])


def _paint_light_woods(context: PaintContext) -> None:
    where = context.patch.where("cover", ["light_woods"])
    wood = area(context.patch, where)
    if not wood:
        return
    context.fill(wood.rings, with_opacity(context.colours.woods, 0.5))
    paint_own_types(context, "cover", where)
    _paint_trees(context, wood, spacing=16, density=0.8)


def _paint_dense_woods(context: PaintContext) -> None:
    colours = context.colours
    where = context.patch.where("cover", ["woods"])
    wood = area(context.patch, where)
    if not wood:
        return
    shadow = [ring + (1.5, 2) for ring in wood.rings]
    context.fill(shadow, with_opacity(colours.tree_shadow, 0.25))
    # From afar no trees are drawn, so their colour is mixed in.
    colour = colours.woods if context.detailed else blend(colours.woods, colours.trees[0], 0.5)
    context.fill(wood.rings, colour)
    paint_own_types(context, "cover", where)
    context.stroke(wood.rings, colours.woods_edge, 0.9)
    _paint_trees(context, wood, spacing=10.5, density=0.88)


def _paint_built_up_ground(context: PaintContext) -> None:
    patch = context.patch
    colours = context.colours
    fills: dict[str, Paint] = {
        "village": with_opacity(colours.town, 0.6),
        "town": colours.town,
        "city": blend(colours.town, colours.ink, 0.14),
    }
    for entry, colour in fills.items():
        context.fill(area(patch, patch.where("cover", [entry]), GENTLE).rings, colour)
    paint_own_types(context, "cover", patch.where("cover", BUILT_UP))
