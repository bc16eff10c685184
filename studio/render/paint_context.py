"""One drawing of a patch in progress: its painter, its colours and its level of detail."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from engine.grid.hexes import Floats
from studio.render.curves import Curves
from studio.render.ink import Lines, Paint, path_of, pen
from studio.render.patch import Patch, Style
from studio.render.symbols import VARIANTS, sprites

SYMBOLS_FROM = 0.45
NUMBERS_FROM = 0.7


class PaintContext:
    """`zoom` chooses the detail. `scale` is device pixels to one unit of the plane, which is more on a sharp screen."""

    def __init__(self, painter: QPainter, patch: Patch, style: Style, zoom: float, scale: float) -> None:
        self.painter = painter
        self.patch = patch
        self.style = style
        self.zoom = zoom
        self.scale = scale
        self.colours = style.tileset.colours
        self.climate = style.tileset.climate
        self.curves = Curves(patch)
        self.detailed = zoom >= SYMBOLS_FROM

    def _near(self, lines: Floats, margin: float) -> Floats:
        box = self.patch.box.grown(margin + 4)
        low = lines.min(axis=1)
        high = lines.max(axis=1)
        near: Floats = lines[(high >= box[:2]).all(axis=1) & (low <= box[2:]).all(axis=1)]
        return near

    def fill(self, rings: Lines, colour: Paint) -> None:
        """Rings in a list cut holes in each other; shapes in an array merge."""
        if len(rings):
            merged = isinstance(rings, np.ndarray)
            shapes = self._near(rings, 0) if isinstance(rings, np.ndarray) else rings
            self.painter.fillPath(path_of(shapes, winding=merged), QColor(colour))

    def stroke(self, lines: Lines, colour: Paint, width: float, flat: bool = False) -> None:
        """Lines in a list are stroked one by one, which keeps each path small; those in an array, all at once."""
        if len(lines):
            batches = [lines] if isinstance(lines, np.ndarray) else [line[None] for line in lines]
            for batch in batches:
                if len(near := self._near(batch, width)):
                    self.painter.strokePath(path_of(near), pen(colour, width, flat or width < 1.2))

    @contextmanager
    def inside(self, rings: Lines) -> Iterator[None]:
        self.painter.save()
        self.painter.setClipPath(path_of(rings), Qt.ClipOperation.IntersectClip)
        yield
        self.painter.restore()

    def stamp(self, kind: str, points: Floats, luck: Floats) -> None:
        near = self.patch.box.grown(20).holds(points)
        if near.any():
            self._scatter(kind, points[near], (luck[near] * 997 % VARIANTS).astype(int).tolist())

    def _scatter(self, kind: str, points: Floats, variants: list[int]) -> None:
        """Symbols land on whole pixels, which keeps them sharp."""
        painter = self.painter
        images = sprites(kind, self.colours, self.scale)
        transform = painter.transform()
        corners = np.rint(points * self.scale) + np.rint([transform.dx(), transform.dy()]) - images[0].width() // 2
        painter.resetTransform()
        for (x, y), variant in zip(corners.astype(int).tolist(), variants, strict=True):
            painter.drawImage(x, y, images[variant])
        painter.setTransform(transform)
