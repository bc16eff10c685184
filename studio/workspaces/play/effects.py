"""What just happened, drawn on the map: trails, tracers and explosions."""

import math
from collections.abc import Iterable

import numpy as np
from PySide6.QtGui import QColor, QPainter

from engine.grid import plane
from engine.grid.hexes import Grid, Hex
from engine.play.events import Event
from studio.render.ink import path_of, pen, tint
from studio.render.wet_paint import paint_path

_BURST = np.array([[(math.cos(ray * math.pi / 9), math.sin(ray * math.pi / 9)) for ray in range(19)]])
_BURST *= np.array([(1, 0.5, 0.8, 0.45)[ray % 4] if ray < 18 else 1 for ray in range(19)])[:, None]


def paint_trails(painter: QPainter, grid: Grid, events: Iterable[Event]) -> None:
    for event in events:
        if len(path := event.facts.get("path", ())) > 1:
            paint_path(painter, plane.centres(grid, *np.array(path).T), "#ffffff", dashed=True)


def paint_fire(painter: QPainter, grid: Grid, events: Iterable[Event]) -> None:
    for facts in (event.facts for event in events if "at" in event.facts and "kills" in event.facts):
        target = np.array(plane.centre(grid, Hex(*facts["at"])), float)
        if "origin" in facts:
            tracer = path_of(np.array([[plane.centre(grid, Hex(*facts["origin"])), target]]))
            painter.strokePath(tracer, pen(tint("#ffffff", 0.8), 7))
            painter.strokePath(tracer, pen("#e02818", 3.4))
        size = 27 if facts["kills"] else 13
        painter.strokePath(path_of(target + _BURST * size), pen(tint("#3a1408", 0.8), 2.5))
        painter.fillPath(path_of(target + _BURST * size), QColor("#f0542c" if facts["kills"] else "#d8d2c4"))
        painter.fillPath(path_of(target + _BURST * size * 0.55), QColor("#ffe27a" if facts["kills"] else "#ffffff"))
