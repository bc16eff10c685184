"""What happens in a game, drawn on the map: trails, tracers, explosions, aircraft and smoke."""

import math
import random
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QRadialGradient

from engine.grid import plane
from engine.grid.hexes import Floats, Grid, Hex
from engine.model.fields import Data
from engine.play.events import Event
from studio.render.counters import PAPER
from studio.render.ink import clear_image, path_of, pen, polyline, tint
from studio.render.quick_marks import paint_path

_BURST = np.array([[(math.cos(ray * math.pi / 9), math.sin(ray * math.pi / 9)) for ray in range(19)]])
_BURST *= np.array([(1, 0.5, 0.8, 0.45)[ray % 4] if ray < 18 else 1 for ray in range(19)])[:, None]
_WING = [(22, 0), (17, 3), (6, 3), (0, 22), (-6, 22), (-5, 3), (-15, 2), (-19, 9), (-23, 9), (-21, 0)]
_AIRCRAFT = [*_WING, *((x, -y) for x, y in reversed(_WING))]
_IMPACT = 0.45
"""The share of a shot's animation that passes before it lands."""
_MOST_BURSTS = 8
_CLOUD = 52
_GOLDEN_ANGLE = 2.4


def _centre(grid: Grid, at: list[int] | Hex) -> Floats:
    return np.array(plane.centre(grid, Hex(*at)), float)


def point_along(grid: Grid, path: list[list[int]], progress: float) -> tuple[float, float]:
    x, y = (
        float(np.interp(progress * (len(path) - 1), range(len(path)), axis))
        for axis in plane.centres(grid, *np.array(path).T).T
    )
    return x, y


def paint_trails(painter: QPainter, grid: Grid, events: Iterable[Event]) -> None:
    for event in events:
        if len(path := event.facts.get("path", ())) > 1:
            paint_path(painter, plane.centres(grid, *np.array(path).T), "#ffffff", dashed=True)


def _paint_bursts(painter: QPainter, target: Floats, kills: int, growth: float) -> None:
    """An explosion for each kill, or a puff of dust for none."""
    count = min(kills, _MOST_BURSTS)
    for number in range(max(count, 1)):
        offset = np.array([math.cos(number * _GOLDEN_ANGLE), math.sin(number * _GOLDEN_ANGLE)]) * 15 * (count > 1)
        shape = _BURST * (26 if count == 1 else 18 if count else 12) * growth
        painter.strokePath(path_of(target + offset + shape), pen(tint("#3a1408", 0.8), 2.5))
        painter.fillPath(path_of(target + offset + shape), QColor("#f0542c" if kills else "#d8d2c4"))
        painter.fillPath(path_of(target + offset + shape * 0.55), QColor("#ffe27a" if kills else "#ffffff"))


def _paint_tracer(painter: QPainter, origin: Floats, target: Floats, span: tuple[float, float], lobbed: bool) -> None:
    shares = np.linspace(min(max(span[0], 0), 1), min(span[1], 1), 16)[:, None]
    arc = np.array([0, -0.5 * lobbed]) * np.hypot(*(target - origin)) * shares * (1 - shares)
    tracer = path_of((origin + (target - origin) * shares + arc)[None])
    painter.strokePath(tracer, pen(tint("#ffffff", 0.8), 7))
    painter.strokePath(tracer, pen("#e88018" if lobbed else "#e02818", 3.4))


def _paint_aircraft(painter: QPainter, start: Floats, target: Floats, progress: float) -> None:
    run = target - start if (target != start).any() else np.array([300.0, 0])
    painter.save()
    painter.translate(*(target + run * (progress / _IMPACT - 1)).tolist())
    painter.rotate(math.degrees(math.atan2(run[1], run[0])))
    painter.scale(1.5, 1.5)
    painter.fillPath(polyline(*_AIRCRAFT).translated(-6, 10), tint("#000000", 0.25))
    painter.strokePath(polyline(*_AIRCRAFT), pen(PAPER, 2.5))
    painter.fillPath(polyline(*_AIRCRAFT), QColor("#39414b"))
    painter.restore()


def paint_action(painter: QPainter, grid: Grid, facts: Data, tracers: bool, progress: float | None = None) -> None:
    """A shot or a strike at some point of its animation or, with None, the mark that it leaves."""
    if "at" not in facts:
        return
    target = _centre(grid, facts["at"])
    lobbed = "victims" in facts or "aimed" in facts or "laid" in facts
    if tracers and "origin" in facts and (progress is None or progress < _IMPACT * 1.4):
        span = (0, 1) if progress is None else (progress / _IMPACT - 0.4, progress / _IMPACT)
        _paint_tracer(painter, _centre(grid, facts["origin"]), target, span, lobbed)
    if "kills" in facts and (progress is None or progress > _IMPACT):
        growth = 0.8 if progress is None else 0.4 + 0.8 * math.sin((progress - _IMPACT) / (1 - _IMPACT) * 2.4)
        _paint_bursts(painter, target, facts["kills"], growth)
    if "flight" in facts and progress is not None:
        _paint_aircraft(painter, _centre(grid, facts["flight"]), target, progress)


@lru_cache(maxsize=8)
def _cloud(pattern: int, burning: bool) -> QImage:
    image = clear_image(4 * _CLOUD, 4 * _CLOUD)
    dice = random.Random(pattern)
    with QPainter(image) as painter:
        painter.translate(2 * _CLOUD, 2 * _CLOUD)
        painter.scale(2, 2)
        painter.setPen(Qt.PenStyle.NoPen)
        for layer, shade in enumerate(("#2c2a28", "#5a5652") if burning else ("#6f747c", "#f4f5f7")):
            for puff in range(11):
                out = 28 * math.sqrt(puff / 10)
                angle = puff * _GOLDEN_ANGLE + dice.random()
                middle = QPointF(out * math.cos(angle) - 2 * layer, out * math.sin(angle) - 3 * layer)
                glow = QRadialGradient(middle, radius := dice.uniform(15, 21) - 2 * layer)
                for stop, opacity in (0, 0.7), (0.6, 0.5), (1, 0):
                    glow.setColorAt(stop, tint(shade, opacity))
                painter.setBrush(glow)
                painter.drawEllipse(middle, radius, radius)
        if burning:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for size, colour in (9, "#f0542c"), (5, "#ffe27a"):
                painter.fillPath(path_of(np.array([-20, 22]) + _BURST * size * (0.8, 1.3)), QColor(colour))
    return image


def paint_smoke(painter: QPainter, grid: Grid, at: Hex, burning: bool, growth: float = 1) -> None:
    x, y = plane.centre(grid, at)
    reach = _CLOUD * growth
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(QRectF(x - reach, y - reach, 2 * reach, 2 * reach), _cloud((at.col + 2 * at.row) % 4, burning))
