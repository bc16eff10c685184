"""Bands of height, hill shading and contours, from a smooth surface through the hexes' levels."""

import contourpy
import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from engine.grid.hexes import Floats
from engine.grid.noise import noise
from engine.model.terrain import TOP_LEVEL
from engine.templates.tilesets import Palette
from studio.render.ink import blend, image_of, rgb, with_opacity
from studio.render.paint_context import PaintContext
from studio.render.patch import Box, Style
from studio.render.shapes import area

_MARGIN = 32
_BLUR_REACH = 120
_BROAD_BLUR = 48
_CLOSE_BLUR = 20
_FINAL_BLUR = 2.8
_SAMPLE_STEPS = {0.7: 4, 0.35: 8, 0.17: 12}
"""From each zoom up, how far apart on the plane the surface is sampled."""
_COARSEST_STEP = 20
_OFF_HEXSIDES = (0.01, 0.02)
"""A sample is moved by this much, so that none lies exactly between two hexes."""
_ABOVE_ALL_LEVELS = 99
_BOLD_CONTOUR_EVERY = 5
_MOST_LEVELS_WITH_FORM_LINES = 8
"""A map with more levels than this has contours enough, without faint lines between them."""


def level_colour(style: Style, level: int) -> QColor:
    return band_colour(style.tileset.colours, style.top_level, level)


def band_colour(palette: Palette, top_level: int, level: int) -> QColor:
    """A level's colour, when the palette's colours are spread evenly from level 0 to `top_level`."""
    colours = palette.levels
    last = len(colours) - 1
    position = min(level / top_level, 1) * last
    below = int(position)
    return blend(colours[below], colours[min(below + 1, last)], position % 1)


def _sample_step(zoom: float) -> int:
    for least_zoom, step in _SAMPLE_STEPS.items():
        if zoom >= least_zoom:
            return step
    return _COARSEST_STEP


def _sample_points(box: Box, step: int, border: int) -> Floats:
    """A square lattice over a box and `border` samples beyond it. Every drawing at a zoom shares its points."""
    xs = np.arange(box.left // step - border, box.right // step + border + 2) * step
    ys = np.arange(box.top // step - border, box.bottom // step + border + 2) * step
    return np.stack(np.meshgrid(xs, ys), -1)


class Relief:
    """The smooth surface of a patch. It stays near each hex's level at its centre, so that levels can be read."""

    def __init__(self, context: PaintContext) -> None:
        self._context = context
        patch = context.patch
        self._step = _sample_step(context.zoom)
        self._border = _BLUR_REACH // self._step
        self._inner = np.s_[self._border : -self._border, self._border : -self._border]
        """The samples that are drawn. Those in the border around them are only there to be blurred."""
        points = _sample_points(patch.box.grown(_MARGIN), self._step, self._border)
        self._x = points[self._inner][..., 0]
        self._y = points[self._inner][..., 1]
        self._lowest = int(patch.layers["level"].min())
        self._highest = int(patch.layers["level"].max())
        if self._lowest == self._highest:
            self._surface = np.full(self._x.shape, float(self._lowest))
            self._shaded_surface = self._surface
        else:
            self._surface, self._shaded_surface = self._surfaces(points)
            self._contours = contourpy.contour_generator(
                self._x, self._y, self._surface, line_type="Separate", fill_type="OuterOffset"
            )

    def _surfaces(self, points: Floats) -> tuple[Floats, Floats]:
        """The surface that contours follow, and a broader one for hill shading."""
        from scipy.ndimage import gaussian_filter  # It is slow to import.

        patch = self._context.patch
        step = self._step
        inner = self._inner
        x, y = self._x, self._y
        rows, cols = patch.under(points + _OFF_HEXSIDES)
        all_levels = patch.layers["level"][rows, cols].astype(float)

        # Gentle land is blurred broadly, for sweeping contours. Steep land is not, or each hex would show as a pimple.
        broad = gaussian_filter(all_levels, _BROAD_BLUR / step, radius=self._border)[inner]
        close = gaussian_filter(all_levels, _CLOSE_BLUR / step, truncate=3)[inner]
        broad_share = 0.5 / (1 + (np.abs(close - broad) / 0.3) ** 4)
        surface = close + broad_share * (broad - close)

        # Only slopes are roughened, so that a plain gets no stray contours.
        steepness = np.minimum(np.hypot(*np.gradient(surface, step)) * 110, 1)
        surface += (0.13 * noise(x, y, 58, 3) + 0.04 * noise(x, y, 25, 4)) * steepness

        # The surface may stray further from a hex's level away from its centre, and freely off the map.
        places = (rows[inner], cols[inner])
        levels = all_levels[inner]
        offsets = points[inner] - patch.centres[places]
        from_centre = np.hypot(offsets[..., 0], offsets[..., 1])
        slack = 0.4 + (np.maximum(from_centre - 5, 0) / 34) ** 2 * np.maximum(1, np.abs(surface - levels))
        slack[~patch.real[places]] += TOP_LEVEL
        held = np.clip(surface, levels - slack, levels + slack)
        return gaussian_filter(held, _FINAL_BLUR / step, radius=2), 0.7 * broad + 0.3 * surface

    def _levels_crossed(self) -> range:
        """The levels whose lower edge may cross the drawing."""
        if self._context.patch.survey.hard_edges:
            return range(self._lowest + 1, self._highest + 1)
        bottom = max(self._lowest, int(self._surface.min()))
        top = min(self._highest, int(self._surface.max()) + 1)
        return range(bottom + 1, top + 1)

    def _contour_lines(self, height: float) -> list[Floats]:
        return list(self._contours.lines(height))  # type: ignore[arg-type]

    def _rings_from(self, level: int) -> list[Floats]:
        """The outline of all ground that is at a level or above it."""
        patch = self._context.patch
        if patch.survey.hard_edges:
            return area(patch, patch.layers["level"] >= level).rings
        rings = []
        for points, ring_starts in zip(*self._contours.filled(level - 0.5, _ABOVE_ALL_LEVELS), strict=True):
            rings += np.split(points, ring_starts[1:-1])
        return rings

    def paint_bands(self) -> None:
        """Fill the whole patch with the colours of its levels."""
        context = self._context
        box = context.patch.box.grown(_MARGIN)
        levels = self._levels_crossed()
        whole = QRectF(box.left, box.top, box.right - box.left, box.bottom - box.top)
        context.painter.fillRect(whole, level_colour(context.style, levels.start - 1))
        for level in levels:
            context.fill(self._rings_from(level), level_colour(context.style, level))

    def _with_ridges(self, surface: Floats) -> Floats:
        """A surface with ridges that grow with its height. Without them, hills look smudged."""
        ruggedness = np.clip(surface - 0.2, 0, 3) / 3
        if not ruggedness.any():
            return surface
        x, y = self._x, self._y
        medium = noise(x, y, 58, 3)
        fine = noise(x, y, 25, 4)
        coarse = noise(x + 7 * fine, y + 12 * medium, 105, 6)
        ridges = 0.34 * (0.4 - np.abs(coarse)) + 0.13 * (0.4 - np.abs(medium))
        ridged: Floats = surface + ruggedness * (ridges + 0.03 * fine)
        return ridged

    def paint_shading(self) -> None:
        """Shade the hills, with light from the north-west."""
        x, y = self._x, self._y
        step = self._step
        colours = self._context.colours
        rise_to_south, rise_to_east = np.gradient(self._with_ridges(self._shaded_surface), step)
        mottling = 0.07 * noise(x, y, 150, 9)
        light = np.tanh(58 * (0.62 * rise_to_east + 0.78 * rise_to_south)) + mottling
        in_shadow = light < 0
        opacity = np.where(in_shadow, -0.35 * light, 0.42 * light)
        colour = np.where(in_shadow[..., None], np.append(rgb(colours.shadow), 255), np.append(rgb(colours.light), 255))
        image = image_of(np.rint(colour * opacity[..., None]).astype(np.uint8))
        rows, columns = x.shape
        place = QRectF(x[0, 0] - step / 2, y[0, 0] - step / 2, columns * step, rows * step)
        self._context.painter.drawImage(place, image)

    def paint_contours(self) -> None:
        """Paint a line between each level and the next and, close up, a faint one on either side of it."""
        context = self._context
        ink = context.colours.contour
        for level in self._levels_crossed():
            if context.patch.survey.hard_edges:
                context.stroke(self._rings_from(level), with_opacity(ink, 0.85), 1.4)
                continue
            width = 1.9 if level % _BOLD_CONTOUR_EVERY == 0 else 1.15
            context.stroke(self._contour_lines(level - 0.5), with_opacity(ink, 0.85), width)
            if context.detailed and context.style.top_level <= _MOST_LEVELS_WITH_FORM_LINES:
                form_lines = self._contour_lines(level - 0.83) + self._contour_lines(level - 0.17)
                context.stroke(form_lines, with_opacity(ink, 0.36), 0.65)
