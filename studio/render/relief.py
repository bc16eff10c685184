"""Bands of height, hill shading and contours, from a smooth surface through the hexes' levels."""

import contourpy
import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from engine.grid.hexes import Floats
from engine.grid.noise import noise
from engine.model.terrain import TOP_LEVEL
from engine.templates.tilesets import Palette
from studio.render.ink import blend, image_of, rgb, tint
from studio.render.paint_context import PaintContext
from studio.render.patch import Style
from studio.render.shapes import area

_BLUR_REACH = 120
_MARGIN = 32


def level_colour(style: Style, level: int) -> QColor:
    return band_colour(style.tileset.colours, style.top_level, level)


def band_colour(palette: Palette, top_level: int, level: int) -> QColor:
    colours = palette.levels
    place = min(level / top_level, 1) * (len(colours) - 1)
    return blend(colours[int(place)], colours[min(int(place) + 1, len(colours) - 1)], place % 1)


class Relief:
    """The surface is held near each hex's own level at its centre, so that every level can be read.

    Gentle land is blurred broadly, for sweeping contours. Steep land is not, or each hex would show as a pimple.
    """

    def __init__(self, context: PaintContext) -> None:
        from scipy.ndimage import gaussian_filter

        self._context = context
        patch = context.patch
        self._step = step = (
            4 if context.zoom >= 0.7 else 8 if context.zoom >= 0.35 else 12 if context.zoom >= 0.17 else 20
        )
        box = patch.box.grown(_MARGIN)
        reach = _BLUR_REACH // step
        across = np.arange(box.left // step - reach, box.right // step + reach + 2) * step
        points = np.stack(
            np.meshgrid(across, np.arange(box.top // step - reach, box.bottom // step + reach + 2) * step), -1
        )
        inner = np.s_[reach:-reach, reach:-reach]
        self._x, self._y = x, y = points[inner][..., 0], points[inner][..., 1]
        self._low = int(patch.layers["level"].min())
        self._high = int(patch.layers["level"].max())
        if self._low == self._high:
            self._surface = self._broad = np.full(x.shape, float(self._low))
            return
        places = patch.under(points + (0.01, 0.02))
        levels = patch.layers["level"][places].astype(float)
        broad = gaussian_filter(levels, 48 / step, radius=reach)[inner]
        close = gaussian_filter(levels, 20 / step, truncate=3)[inner]
        broadness = 0.5 / (1 + (np.abs(close - broad) / 0.3) ** 4)
        surface = close + broadness * (broad - close)
        steepness = np.minimum(np.hypot(*np.gradient(surface, step)) * 110, 1)
        surface += (0.13 * noise(x, y, 58, 3) + 0.04 * noise(x, y, 25, 4)) * steepness
        off_centre = np.hypot(*(points[inner] - patch.centres[places[0][inner], places[1][inner]]).transpose(2, 0, 1))
        slack = 0.4 + (np.maximum(off_centre - 5, 0) / 34) ** 2 * np.maximum(1, np.abs(surface - levels[inner]))
        slack += TOP_LEVEL * ~patch.real[places[0][inner], places[1][inner]]
        self._broad = 0.7 * broad + 0.3 * surface
        self._surface = gaussian_filter(
            np.clip(surface, levels[inner] - slack, levels[inner] + slack), 2.8 / step, radius=2
        )
        self._tracer = contourpy.contour_generator(x, y, self._surface, line_type="Separate", fill_type="OuterOffset")

    def _steps(self) -> range:
        """The levels whose lower edge may cross the drawing."""
        return range(max(self._low, int(self._surface.min())) + 1, min(self._high, int(self._surface.max()) + 1) + 1)

    def _lines(self, height: float) -> list[Floats]:
        return list(self._tracer.lines(height))  # type: ignore[arg-type]

    def _exact(self, level: int) -> list[Floats]:
        return area(self._context.patch, self._context.patch.layers["level"] >= level).rings

    def paint_bands(self) -> None:
        context = self._context
        box = self._context.patch.box.grown(_MARGIN)
        hard = context.patch.survey.hard_edges
        steps = range(self._low + 1, self._high + 1) if hard else self._steps()
        whole = QRectF(box.left, box.top, box.right - box.left, box.bottom - box.top)
        context.painter.fillRect(whole, level_colour(context.style, steps.start - 1))
        for level in steps:
            if hard:
                rings = self._exact(level)
            else:
                parts = zip(*self._tracer.filled(level - 0.5, 99), strict=True)
                rings = [ring for points, starts in parts for ring in np.split(points, starts[1:-1])]
            context.fill(rings, level_colour(context.style, level))

    def paint_shading(self) -> None:
        """Light from the north-west. Ridges grow with height, without which hills look smudged."""
        x = self._x
        y = self._y
        step = self._step
        colours = self._context.colours
        height = self._broad
        ruggedness = np.clip(self._broad - 0.2, 0, 3) / 3
        if ruggedness.any():
            medium = noise(x, y, 58, 3)
            fine = noise(x, y, 25, 4)
            ridges = 0.34 * (0.4 - np.abs(noise(x + 7 * fine, y + 12 * medium, 105, 6))) + 0.13 * (0.4 - np.abs(medium))
            height = height + ruggedness * (ridges + 0.03 * fine)
        down, across = np.gradient(height, step)
        light = np.tanh(58 * (0.62 * across + 0.78 * down)) + 0.07 * noise(x, y, 150, 9)
        opacity = np.where(light < 0, -0.35 * light, 0.42 * light)[..., None]
        colour = np.where(light[..., None] < 0, np.append(rgb(colours.shadow), 255), np.append(rgb(colours.light), 255))
        place = QRectF(x[0, 0] - step / 2, y[0, 0] - step / 2, x.shape[1] * step, x.shape[0] * step)
        self._context.painter.drawImage(place, image_of(np.rint(colour * opacity).astype(np.uint8)))

    def paint_contours(self) -> None:
        context = self._context
        ink = self._context.colours.contour
        if context.patch.survey.hard_edges:
            for level in range(self._low + 1, self._high + 1):
                context.stroke(self._exact(level), tint(ink, 0.85), 1.4)
            return
        for level in self._steps():
            context.stroke(self._lines(level - 0.5), tint(ink, 0.85), 1.9 if level % 5 == 0 else 1.15)
            if context.detailed and context.style.top_level <= 8:
                context.stroke(self._lines(level - 0.83) + self._lines(level - 0.17), tint(ink, 0.36), 0.65)
