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

_DETAILED_FROM_ZOOM = 0.45
_THINNEST_ROUND_PEN = 1.2
"""The round ends of a thinner line would not show, and a flat pen is faster."""
_LINE_MARGIN = 4
_SYMBOL_MARGIN = 20
"""How far outside the patch's box a line or a symbol may be, and still be drawn."""
_VARIANT_MIXER = 997
"""The first digits of a point's random number have chosen whether it gets a symbol, so its variant uses later ones."""


class PaintContext:
    """What every layer of terrain is painted with.

    `zoom` chooses the detail. `scale` is device pixels to one unit of the plane, which is more on a sharp screen.
    """

    def __init__(self, painter: QPainter, patch: Patch, style: Style, zoom: float, scale: float) -> None:
        self.painter = painter
        self.patch = patch
        self.style = style
        self.zoom = zoom
        self.scale = scale
        self.colours = style.tileset.colours
        self.climate = style.tileset.climate
        self.curves = Curves(patch)
        self.detailed = zoom >= _DETAILED_FROM_ZOOM
        """Whether the zoom is close enough for symbols and fine lines."""

    def _visible(self, lines: Floats, width: float) -> Floats:
        """Those of some lines that may show in the patch's box."""
        box = self.patch.box.grown(width + _LINE_MARGIN)
        reaches_in = (lines.max(axis=1) >= (box.left, box.top)).all(axis=1)
        starts_in = (lines.min(axis=1) <= (box.right, box.bottom)).all(axis=1)
        visible: Floats = lines[reaches_in & starts_in]
        return visible

    def fill(self, rings: Lines, colour: Paint) -> None:
        """Fill some closed lines. Rings in a list cut holes in each other; shapes in an array merge."""
        if not len(rings):
            return
        if isinstance(rings, np.ndarray):
            self.painter.fillPath(path_of(self._visible(rings, 0), winding=True), QColor(colour))
        else:
            self.painter.fillPath(path_of(rings), QColor(colour))

    def stroke(self, lines: Lines, colour: Paint, width: float, flat: bool = False) -> None:
        """Stroke some lines: those in an array all at once, and those in a list singly, which keeps each path small."""
        if not len(lines):
            return
        batches = [lines] if isinstance(lines, np.ndarray) else [line[None] for line in lines]
        ink = pen(colour, width, flat or width < _THINNEST_ROUND_PEN)
        for batch in batches:
            visible = self._visible(batch, width)
            if len(visible):
                self.painter.strokePath(path_of(visible), ink)

    @contextmanager
    def inside(self, rings: Lines) -> Iterator[None]:
        """Clip all painting to some closed lines."""
        self.painter.save()
        self.painter.setClipPath(path_of(rings), Qt.ClipOperation.IntersectClip)
        yield
        self.painter.restore()

    def stamp(self, kind: str, points: Floats, randoms: Floats) -> None:
        """Paint a symbol at each of some points. Each point's random number, from 0 up to 1, chooses its variant."""
        visible = self.patch.box.grown(_SYMBOL_MARGIN).holds(points)
        if visible.any():
            variants = (randoms[visible] * _VARIANT_MIXER % VARIANTS).astype(int)
            self._paint_symbols(kind, points[visible], variants.tolist())

    def _paint_symbols(self, kind: str, points: Floats, variants: list[int]) -> None:
        """Paint symbols as images. They land on whole pixels, which keeps them sharp."""
        painter = self.painter
        images = sprites(kind, self.colours, self.scale)
        transform = painter.transform()
        origin = np.rint([transform.dx(), transform.dy()])
        corners = np.rint(points * self.scale) + origin - images[0].width() // 2
        painter.resetTransform()
        for (x, y), variant in zip(corners.astype(int).tolist(), variants, strict=True):
            painter.drawImage(x, y, images[variant])
        painter.setTransform(transform)
