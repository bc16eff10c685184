"""What happens in a game, drawn on the map: trails, tracers, explosions, aircraft and smoke."""

import math
import random
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QRadialGradient

from engine.grid import plane
from engine.grid.hexes import Floats, Grid, Hex
from engine.play.depiction import Depiction
from studio.render.counters import PAPER
from studio.render.ink import clear_image, path_of, pen, polyline, with_opacity
from studio.render.quick_marks import paint_path

_IMPACT = 0.45
"""The share of a shot's animation that passes before it lands."""
_TRACER_LENGTH = 0.4
"""As a share of the way from the firer to the target."""
_TRACER_POINTS = 16
_MOST_BURSTS = 8
_GOLDEN_ANGLE = 2.4
"""In radians. Things set this far apart round a point never line up."""
_CLOUD_RADIUS = 52
_CLOUD_SHARPNESS = 2
_CLOUD_PATTERNS = 4
_PUFFS = 11

_HALF_AIRCRAFT = [(22, 0), (17, 3), (6, 3), (0, 22), (-6, 22), (-5, 3), (-15, 2), (-19, 9), (-23, 9), (-21, 0)]
_AIRCRAFT = [*_HALF_AIRCRAFT, *((x, -y) for x, y in reversed(_HALF_AIRCRAFT))]


def _burst_outline() -> Floats:
    """A closed, ragged star of radius 1, as the one line of a path."""
    rays = 18
    lengths = (1, 0.5, 0.8, 0.45)
    points = []
    for ray in range(rays):
        angle = 2 * math.pi * ray / rays
        length = lengths[ray % len(lengths)]
        points.append((length * math.cos(angle), length * math.sin(angle)))
    return np.array([[*points, points[0]]])


_BURST = _burst_outline()


def _centre(grid: Grid, at: Hex) -> Floats:
    return np.array(plane.centre(grid, at), float)


def _centres(grid: Grid, path: Sequence[Hex]) -> Floats:
    return plane.centres(grid, *np.array(path).T)


def point_along(grid: Grid, path: Sequence[Hex], progress: float) -> tuple[float, float]:
    """Where something is when it has gone some share of the way along a path."""
    xs, ys = _centres(grid, path).T
    steps = range(len(path))
    steps_taken = progress * (len(path) - 1)
    return float(np.interp(steps_taken, steps, xs)), float(np.interp(steps_taken, steps, ys))


def paint_trails(painter: QPainter, grid: Grid, depictions: Iterable[Depiction]) -> None:
    """Paint a dashed line along each move."""
    for depiction in depictions:
        if len(depiction.path) > 1:
            paint_path(painter, _centres(grid, depiction.path), "#ffffff", dashed=True)


def paint_action(
    painter: QPainter, grid: Grid, depiction: Depiction, tracers: bool, progress: float | None = None
) -> None:
    """Paint a shot or a strike at some point of its animation or, with None, the mark that it leaves."""
    if depiction.at is None:
        return
    target = _centre(grid, depiction.at)
    is_flown = depiction.style == "air_strike"
    if tracers and depiction.origin and not is_flown:
        is_lobbed = depiction.style in ("shell", "smoke")
        _paint_tracer(painter, _centre(grid, depiction.origin), target, is_lobbed, progress)
    if depiction.kills is not None:
        _paint_explosions(painter, target, depiction.kills, progress)
    if is_flown and depiction.origin and progress is not None:
        _paint_aircraft(painter, _centre(grid, depiction.origin), target, progress)


def _paint_tracer(painter: QPainter, origin: Floats, target: Floats, is_lobbed: bool, progress: float | None) -> None:
    """Paint the part of a shot's path that it has reached or, with no progress, all of it."""
    head = 1.0
    tail = 0.0
    if progress is not None:
        head = progress / _IMPACT
        tail = head - _TRACER_LENGTH
    if tail >= 1:
        return
    shares = np.linspace(max(tail, 0), min(head, 1), _TRACER_POINTS)[:, None]
    points = origin + (target - origin) * shares
    if is_lobbed:
        distance = np.hypot(*(target - origin))
        points += np.array([0, -0.5]) * distance * shares * (1 - shares)
    tracer = path_of(points[None])
    painter.strokePath(tracer, pen(with_opacity("#ffffff", 0.8), 7))
    painter.strokePath(tracer, pen("#e88018" if is_lobbed else "#e02818", 3.4))


def _paint_explosions(painter: QPainter, target: Floats, kills: int, progress: float | None) -> None:
    """Paint an explosion for each kill, or a puff of dust for none, once the shot has landed."""
    if progress is None:
        growth = 0.8
    elif progress > _IMPACT:
        # It swells, and then shrinks a little.
        since_impact = (progress - _IMPACT) / (1 - _IMPACT)
        growth = 0.4 + 0.8 * math.sin(since_impact * 2.4)
    else:
        return
    if kills == 0:
        _paint_burst(painter, target, 12 * growth, "#d8d2c4", "#ffffff")
    elif kills == 1:
        _paint_burst(painter, target, 26 * growth, "#f0542c", "#ffe27a")
    else:
        for number in range(min(kills, _MOST_BURSTS)):
            angle = number * _GOLDEN_ANGLE
            offset = 15 * np.array([math.cos(angle), math.sin(angle)])
            _paint_burst(painter, target + offset, 18 * growth, "#f0542c", "#ffe27a")


def _paint_burst(painter: QPainter, middle: Floats, radius: float, colour: str, core_colour: str) -> None:
    shape = _BURST * radius
    outline = path_of(middle + shape)
    painter.strokePath(outline, pen(with_opacity("#3a1408", 0.8), 2.5))
    painter.fillPath(outline, QColor(colour))
    painter.fillPath(path_of(middle + shape * 0.55), QColor(core_colour))


def _paint_aircraft(painter: QPainter, start: Floats, target: Floats, progress: float) -> None:
    """Paint an aircraft that passes over its target at the moment of impact, and flies on."""
    run = target - start
    if not run.any():
        # Its run begins over the target, so it is brought in from the west.
        run = np.array([300.0, 0])
    dx, dy = run
    position = target + run * (progress / _IMPACT - 1)
    aircraft = polyline(*_AIRCRAFT)
    painter.save()
    painter.translate(*position.tolist())
    painter.rotate(math.degrees(math.atan2(dy, dx)))
    painter.scale(1.5, 1.5)
    painter.fillPath(aircraft.translated(-6, 10), with_opacity("#000000", 0.25))
    painter.strokePath(aircraft, pen(PAPER, 2.5))
    painter.fillPath(aircraft, QColor("#39414b"))
    painter.restore()


def paint_smoke(painter: QPainter, grid: Grid, at: Hex, burning: bool, growth: float = 1) -> None:
    """Paint a cloud over a hex, at some share of its full size."""
    x, y = plane.centre(grid, at)
    radius = _CLOUD_RADIUS * growth
    pattern = (at.col + 2 * at.row) % _CLOUD_PATTERNS
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(QRectF(x - radius, y - radius, 2 * radius, 2 * radius), _cloud(pattern, burning))


@lru_cache(maxsize=2 * _CLOUD_PATTERNS)
def _cloud(pattern: int, burning: bool) -> QImage:
    """A cloud in two layers, the lighter over the darker. A burning one is black, and has a flame at its foot."""
    side = 2 * _CLOUD_RADIUS * _CLOUD_SHARPNESS
    image = clear_image(side, side)
    dice = random.Random(pattern)
    shades = ("#2c2a28", "#5a5652") if burning else ("#6f747c", "#f4f5f7")
    with QPainter(image) as painter:
        painter.translate(side / 2, side / 2)
        painter.scale(_CLOUD_SHARPNESS, _CLOUD_SHARPNESS)
        painter.setPen(Qt.PenStyle.NoPen)
        for layer, shade in enumerate(shades):
            _paint_puffs(painter, dice, layer, shade)
        if burning:
            _paint_flame(painter)
    return image


def _paint_puffs(painter: QPainter, dice: random.Random, layer: int, shade: str) -> None:
    """Paint a spiral of soft puffs. Each layer's are smaller, and nearer to the light at the top left."""
    for puff in range(_PUFFS):
        distance = 28 * math.sqrt(puff / (_PUFFS - 1))
        angle = puff * _GOLDEN_ANGLE + dice.random()
        middle = QPointF(distance * math.cos(angle) - 2 * layer, distance * math.sin(angle) - 3 * layer)
        radius = dice.uniform(15, 21) - 2 * layer
        gradient = QRadialGradient(middle, radius)
        for stop, opacity in (0, 0.7), (0.6, 0.5), (1, 0):
            gradient.setColorAt(stop, with_opacity(shade, opacity))
        painter.setBrush(gradient)
        painter.drawEllipse(middle, radius, radius)


def _paint_flame(painter: QPainter) -> None:
    foot = np.array([-20, 22])
    upright = (0.8, 1.3)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for radius, colour in (9, "#f0542c"), (5, "#ffe27a"):
        painter.fillPath(path_of(foot + _BURST * radius * upright), QColor(colour))
