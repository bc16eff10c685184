"""The small marks that are scattered over terrain. Each comes in several variants, drawn around the origin."""

import math
from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from engine.templates.tilesets import Palette
from studio.render.ink import blend, clear_image, pen, polyline, with_opacity

VARIANTS = 9


def _dots(*circles: tuple[float, float, float]) -> QPainterPath:
    """Some circles as one shape. Each is given as x, y and radius."""
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for x, y, radius in circles:
        path.addEllipse(QPointF(x, y), radius, radius)
    return path


def _leaf_colour(colours: Palette, variant: int) -> QColor:
    return QColor(colours.trees[variant % len(colours.trees)])


def _paint_round_tree(painter: QPainter, colours: Palette, variant: int) -> None:
    lobes = []
    for lobe in range(5):
        angle = variant + lobe * 1.26
        radius = 2.35 + 0.35 * math.sin(variant * 3 + lobe * 2)
        lobes.append((2.4 * math.cos(angle), 2.4 * math.sin(angle), radius))
    crown = _dots((0, 0, 2.5), *lobes)
    painter.fillPath(crown.translated(1.1, 1.5), with_opacity(colours.tree_shadow, 0.55))
    painter.fillPath(crown, _leaf_colour(colours, variant).darker(104))
    painter.fillPath(
        _dots((-1.1, -1.3, 2.7), (0.9, -1.9, 1.6)), with_opacity(_leaf_colour(colours, variant).lighter(116), 0.75)
    )


def _paint_fir(painter: QPainter, colours: Palette, variant: int) -> None:
    right_half = [(0, -7.2), (2.2, -2.8), (1.2, -2.8), (3.2, 0.6), (2, 0.6), (4.2, 4), (0, 4)]
    left_half = [(0.2 - x, y) for x, y in right_half]
    shadow = polyline((-1, 3.4), (7, 3.2), (8, 4.8), (0, 5.6))
    snow = polyline((0, -7.2), (-2, -2.9), (0.5, -3.8))
    painter.fillPath(shadow, with_opacity(colours.shadow, 0.2))
    painter.fillPath(polyline(*right_half), _leaf_colour(colours, variant).darker(118))
    painter.fillPath(polyline(*left_half), _leaf_colour(colours, variant).lighter(118))
    painter.fillPath(snow, with_opacity("#ffffff", 0.85))


def _paint_palm(painter: QPainter, colours: Palette, variant: int) -> None:
    fronds = QPainterPath()
    fronds.setFillRule(Qt.FillRule.WindingFill)
    for frond in range(7):
        angle = variant + frond * 0.9
        x, y = math.cos(angle), math.sin(angle)
        fronds.moveTo(0, 0)
        fronds.quadTo(3.4 * x - 2 * y, 3.4 * y + 2 * x, 6.2 * x, 6.2 * y)
        fronds.quadTo(3.4 * x + 1.6 * y, 3.4 * y - 1.6 * x, 0, 0)
    painter.fillPath(fronds.translated(1.3, 1.4), with_opacity(colours.shadow, 0.24))
    painter.fillPath(fronds, _leaf_colour(colours, variant))


def _paint_bush(painter: QPainter, colours: Palette, variant: int) -> None:
    painter.fillPath(_dots((0.7, 0.9, 2.2)), with_opacity(colours.tree_shadow, 0.5))
    painter.fillPath(_dots((0, 0, 2.1)), _leaf_colour(colours, variant))


def _paint_tuft(painter: QPainter, colours: Palette, variant: int) -> None:
    for x in -1, 0, 1:
        blade = polyline((x, 1), (x * 2, abs(x) * 0.7 - 2))
        painter.strokePath(blade, pen(with_opacity(colours.hedge, 0.55), 0.65))


def _paint_grains(painter: QPainter, colours: Palette, variant: int) -> None:
    grains = []
    for grain in range(5):
        x = 6 * math.sin(variant * 5 + grain * 2.4)
        y = 4.5 * math.cos(variant + grain * 4.1)
        grains.append((x, y, 0.65))
    painter.fillPath(_dots(*grains), with_opacity(colours.contour, 0.45))


def _paint_reeds(painter: QPainter, colours: Palette, variant: int) -> None:
    ink = pen(colours.reed, 0.75)
    if variant % 3 == 0:
        puddle = polyline((-1, 7.5), (8, 7.5))
        painter.strokePath(puddle, pen(with_opacity(colours.water, 0.6), 3))
    painter.strokePath(polyline((-5.5, 1.5), (5.5, 1.5)), ink)
    painter.strokePath(polyline((-2.4, 3.6), (3.2, 3.6)), ink)
    for stalk in range(-2, 3):
        painter.strokePath(polyline((stalk * 1.2, 1), (stalk * 2.2, abs(stalk) * 1.2 - 4.5)), ink)


def _paint_stones(painter: QPainter, colours: Palette, variant: int) -> None:
    corners = (-3, 1.5), (-2, -1.4), (0.8, -2.3), (3, 0), (2.2, 1.8), (-3, 1.5)
    for x, y, size in (-2.5, 0.5, 1), (3, 2 - variant % 3 * 2, 0.65):
        stone = polyline(*[(x + dx * size, y + dy * size) for dx, dy in corners])
        painter.fillPath(stone.translated(0.8, 0.8), with_opacity(colours.shadow, 0.4))
        painter.fillPath(stone, blend(colours.rock, colours.light, 0.1 * (variant % 4)))


def _paint_dune(painter: QPainter, colours: Palette, variant: int) -> None:
    crest = QPainterPath(QPointF(-9, 2))
    crest.cubicTo(-4, -4, 2, -3.5, 9, 1)
    painter.strokePath(crest.translated(0.5, 1.5), pen(with_opacity(colours.contour, 0.13), 3))
    painter.strokePath(crest, pen(with_opacity(colours.contour, 0.6), 0.8))


def _paint_hummock(painter: QPainter, colours: Palette, variant: int) -> None:
    hill = QPainterPath(QPointF(-11, 4))
    hill.cubicTo(-5, -7, 4, -8, 11, 4)
    shade = QPainterPath(QPointF(0, -4.6))
    shade.quadTo(6, -4.2, 11, 4)
    shade.quadTo(5, 5, 0, -4.6)
    painter.fillPath(hill, with_opacity(colours.light, 0.4))
    painter.fillPath(shade, with_opacity(colours.shadow, 0.25))
    painter.strokePath(hill, pen(with_opacity(colours.earthworks, 0.75), 0.9))


def _paint_peak(painter: QPainter, colours: Palette, variant: int) -> None:
    top = (variant % 3 - 1.0, -12.0)
    spur = [(1.8, -4.0), (-0.8, 1.0), (2.0, 8.0)]
    west = [(-13.0, 7.0), (-7.0, -2.0), (-5.0, -3.0)]
    east = [(13.0, 7.0), (8.5, -1.0), (6.0, -2.0)]
    painter.fillPath(polyline(*west, top, *spur), blend(colours.rock, colours.light, 0.6))
    painter.fillPath(polyline(*east, top, *spur), blend(colours.rock, colours.shadow, 0.38))
    painter.strokePath(polyline(*west, top, *east[::-1]), pen(with_opacity(colours.ink, 0.7), 0.9))


def _paint_ripple(painter: QPainter, colours: Palette, variant: int) -> None:
    wave = [(x, 1.1 * math.sin(x * 0.8)) for x in range(-8, 9)]
    painter.strokePath(polyline(*wave), pen(with_opacity(colours.shallows, 0.65), 0.8))


def _paint_crack(painter: QPainter, colours: Palette, variant: int) -> None:
    painter.rotate(variant * 67)
    trunk = polyline((-13, -3), (-6, 0), (-1, -1.5), (5, 2), (13, 1))
    branch = polyline((-1, -1.5), (1, -7), (-1, -12))
    for crack in trunk, branch:
        painter.strokePath(crack, pen(with_opacity("#ffffff", 0.65), 0.9))


SYMBOLS: dict[str, Callable[[QPainter, Palette, int], None]] = {
    "round": _paint_round_tree,
    "fir": _paint_fir,
    "palm": _paint_palm,
    "bush": _paint_bush,
    "tuft": _paint_tuft,
    "grains": _paint_grains,
    "reeds": _paint_reeds,
    "stones": _paint_stones,
    "dune": _paint_dune,
    "hummock": _paint_hummock,
    "peak": _paint_peak,
    "ripple": _paint_ripple,
    "crack": _paint_crack,
}
_REACH = {
    "peak": 17,
    "crack": 17,
    "hummock": 15,
    "dune": 13,
    "reeds": 12,
    "ripple": 11,
    "fir": 10,
    "bush": 4,
    "tuft": 4,
}
"""How far each symbol reaches from the origin, if not the usual distance."""
_USUAL_REACH = 9


def paint_variant(painter: QPainter, kind: str, colours: Palette, variant: int, scale: float = 1) -> None:
    """Paint one variant of a symbol. Later variants are larger. The painter is left scaled."""
    size = scale * (0.84 + 0.04 * variant)
    painter.scale(size, size)
    SYMBOLS[kind](painter, colours, variant)


@lru_cache(maxsize=256)
def sprites(kind: str, colours: Palette, scale: float) -> list[QImage]:
    """Every variant of a symbol, each in the middle of a square image."""
    reach = math.ceil(_REACH.get(kind, _USUAL_REACH) * scale) + 1
    images = [clear_image(2 * reach, 2 * reach) for _ in range(VARIANTS)]
    for variant, image in enumerate(images):
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(reach, reach)
            paint_variant(painter, kind, colours, variant, scale)
    return images
