"""What stands on the map: counters, objective flags and the entries of reinforcements."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from engine.grid import plane
from engine.grid.hexes import Grid, Hex
from engine.model.scenario import Scenario
from engine.play.staff import Staff
from engine.play.views import Counter, CounterFace, Flag, Readiness
from studio.render.counters import (
    HALF,
    PAPER,
    counter_image,
    dart_image,
    deepened,
    paint_counter,
    paint_dart,
    selection_image,
)
from studio.render.fonts import SANS, fitted, outline
from studio.render.geometry import hex_centres
from studio.render.ink import Paint, clear_image, is_vector, path_of, pen, polyline, with_opacity
from studio.render.patch import Box
from studio.render.side_colours import SideColours
from studio.render.silhouettes import silhouette

SELECTED = "#ffd54a"
_UNHELD = "#6f7378"
_COUNTERS_FROM_ZOOM = 0.3
_DARTS_FROM_ZOOM = 0.45
_DOT_PIXELS = 3
_MOST_COUNTERS_SHOWN = 4
_STACK_STEP = 3.4
"""How far down and to the right each counter of a stack is from the one above it."""
_DART_GAP = 5
_STACK_REACH = 50
_FLAG_REACH = 60
"""How far from the centre of its hex a stack or a flag may show."""
_LEAST_FLAG_SCALE = 1.1
_LEAST_FLAG_SCALE_ON_SCREEN = 0.6
_MOST_TURNS_SHOWN = 3
_MOST_KEPT_PIXELS = 5_000_000


class _Sprite(NamedTuple):
    """An image, and where its corner goes in device pixels from the centre of a hex."""

    dx: int
    dy: int
    image: QImage


def _centred(image: QImage, x: float, y: float) -> _Sprite:
    return _Sprite(round(x - image.width() / 2), round(y - image.height() / 2), image)


def _bottom_up(stack: list[Counter]) -> list[tuple[int, Counter]]:
    """The counters of a stack that are shown, in the order of painting, each with its depth below the top."""
    shown = stack[-_MOST_COUNTERS_SHOWN:]
    depths = reversed(range(len(shown)))
    return list(zip(depths, shown, strict=True))


def dart_place(grid: Grid, facing: int) -> tuple[float, float, float]:
    """The angle of the dart that shows a facing, and where it stands from the middle of its counter."""
    dx, dy = plane.strides(grid)[facing].tolist()
    share_to_edge = HALF / max(abs(dx), abs(dy))
    share = share_to_edge + _DART_GAP / plane.FLAT_TO_FLAT
    return math.degrees(math.atan2(dy, dx)), dx * share, dy * share


class Pieces:
    """Counters and flags, ready to paint. The last counter given for a hex is the top of its stack."""

    def __init__(
        self, grid: Grid, side_colours: SideColours, counters: Sequence[Counter], flags: Sequence[Flag]
    ) -> None:
        self.grid = grid
        self.side_colours = side_colours
        self.flags = [flag for flag in flags if flag.at in grid]
        self.stacks: dict[Hex, list[Counter]] = {}
        for counter in counters:
            if counter.at in grid:
                self.stacks.setdefault(counter.at, []).append(counter)
        self._stack_list = list(self.stacks.values())
        self._centres = hex_centres(grid, list(self.stacks))
        colours = np.array([side_colours.counter(stack[-1]) for stack in self._stack_list], "U9")
        self._centres_by_colour = {str(colour): self._centres[colours == colour] for colour in np.unique(colours)}
        self._layouts: dict[int, list[_Sprite]] = {}
        """The sprites of the stacks that have been painted at `_layout_scale`, by their place in `_stack_list`."""
        self._layout_scale = 0.0
        self._dots = QImage()
        self._dots_scale_and_size = (0.0, 0)

    def paint_dots(self, painter: QPainter, view: Box, pixels: float) -> None:
        """Paint each stack as a square of its side's colour, at least some device pixels wide.

        When the whole map is small on screen, so that every stack is in view, they are drawn once and kept.
        """
        transform = painter.transform()
        width, height = plane.extent(self.grid)
        scale = transform.m11()
        size = max(round(pixels), round(2 * HALF * scale))
        painter.save()
        painter.resetTransform()
        painter.translate(QPointF(transform.dx(), transform.dy()).toPoint())
        if width * height * scale**2 > _MOST_KEPT_PIXELS:
            self._paint_squares(painter, view, scale, size)
        else:
            painter.drawImage(0, 0, self._all_dots(scale, size))
        painter.restore()

    def _all_dots(self, scale: float, size: int) -> QImage:
        if self._dots_scale_and_size != (scale, size):
            width, height = plane.extent(self.grid)
            self._dots_scale_and_size = (scale, size)
            self._dots = clear_image(math.ceil(width * scale), math.ceil(height * scale))
            with QPainter(self._dots) as painter:
                self._paint_squares(painter, Box(0, 0, width, height), scale, size)
        return self._dots

    def _paint_squares(self, painter: QPainter, view: Box, scale: float, size: int) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        square = np.array([(0, 0), (size, 0), (size, size), (0, size)], float)
        for colour, centres in self._centres_by_colour.items():
            in_view = centres[view.grown(HALF).holds(centres)]
            corners = np.rint(in_view * scale - size / 2)
            painter.fillPath(path_of(corners[:, None] + square, winding=True), deepened(colour))

    def paint_counters(self, painter: QPainter, view: Box, zoom: float, selected: Collection[str] = ()) -> None:
        """Paint the stacks, with a painter that maps the plane to device pixels. A selected unit comes to the top."""
        if is_vector(painter):
            self._paint_as_shapes(painter)
        elif zoom < _COUNTERS_FROM_ZOOM:
            self.paint_dots(painter, view, _DOT_PIXELS * painter.transform().m11() / zoom)
        else:
            self._paint_as_images(painter, view, zoom, selected)

    def _paint_as_images(self, painter: QPainter, view: Box, zoom: float, selected: Collection[str]) -> None:
        transform = painter.transform()
        scale = transform.m11()
        if self._layout_scale != scale:
            self._layout_scale = scale
            self._layouts = {}
        in_view = np.flatnonzero(view.grown(_STACK_REACH).holds(self._centres))
        points = np.rint(self._centres[in_view] * scale + (transform.dx(), transform.dy())).astype(int)
        draw_image = painter.drawImage  # Looked up once, since a frame may have thousands of counters.
        painter.resetTransform()
        for index, (x, y) in zip(in_view.tolist(), points.tolist(), strict=True):
            stack = self._stack_list[index]
            if selected and any(counter.id in selected for counter in stack):
                selected_on_top = sorted(stack, key=lambda counter: counter.id in selected)
                sprites = self._layout(selected_on_top, scale, zoom)
                sprites.append(_centred(selection_image(SELECTED, scale), 0, 0))
            else:
                if index not in self._layouts:
                    self._layouts[index] = self._layout(stack, scale, zoom)
                sprites = self._layouts[index]
            for dx, dy, image in sprites:
                draw_image(x + dx, y + dy, image)
        painter.setTransform(transform)

    def _layout(self, stack: list[Counter], scale: float, zoom: float) -> list[_Sprite]:
        """The sprites for the top few counters of a stack, and for the facing of the top one."""
        side_colours = self.side_colours
        top = stack[-1]
        sprites = []
        for depth, counter in _bottom_up(stack):
            bars: tuple[Readiness, ...] = ()
            if depth == 0 and top.readiness:
                bars = tuple(member.readiness for member in reversed(stack))
            colour = side_colours.counter(counter)
            band = side_colours.band_of(counter)
            image = counter_image(counter.face, colour, band, scale, counter.spent, counter.number, counter.lamps, bars)
            offset = depth * _STACK_STEP * scale
            sprites.append(_centred(image, offset, offset))
        if top.facing is not None and zoom >= _DARTS_FROM_ZOOM:
            degrees, x, y = dart_place(self.grid, top.facing)
            dart = dart_image(side_colours.counter(top), degrees, scale)
            sprites.append(_centred(dart, x * scale, y * scale))
        return sprites

    def _paint_as_shapes(self, painter: QPainter) -> None:
        for at, stack in self.stacks.items():
            x, y = plane.centre(self.grid, at)
            for depth, counter in _bottom_up(stack):
                colour = self.side_colours.counter(counter)
                offset = depth * _STACK_STEP
                painter.save()
                painter.translate(x + offset, y + offset)
                paint_counter(painter, counter.face, colour, self.side_colours.band_of(counter))
                if depth == 0 and counter.facing is not None:
                    paint_dart(painter, colour, *dart_place(self.grid, counter.facing))
                painter.restore()

    def paint_flags(self, painter: QPainter, view: Box, zoom: float) -> None:
        """Paint the objectives. In a hex with counters, the flag stands at the side so that it shows."""
        scale = max(_LEAST_FLAG_SCALE, _LEAST_FLAG_SCALE_ON_SCREEN / zoom)
        near_view = view.grown(_FLAG_REACH * scale)
        for flag in self.flags:
            x, y = plane.centre(self.grid, flag.at)
            if not near_view.holds(np.array([x, y])):
                continue
            colour = deepened(self.side_colours.side(flag.holder) if flag.holder else _UNHELD)
            painter.strokePath(hex_outline(self.grid, flag.at), pen(with_opacity(colour, 0.75), 2.6))
            dx = 27 if flag.at in self.stacks else -6
            painter.save()
            painter.translate(x + dx, y + 14)
            painter.scale(scale, scale)
            _paint_flag(painter, flag, colour, swallowtail=self.side_colours.is_second(flag.holder))
            painter.restore()


def hex_outline(grid: Grid, at: Hex) -> QPainterPath:
    corners = plane.corners(grid) + plane.centre(grid, at)
    path = path_of(corners[None])
    path.closeSubpath()
    return path


def _paint_flag(painter: QPainter, flag: Flag, colour: QColor, swallowtail: bool) -> None:
    """Paint a flag with its value on it, and the foot of its pole at the origin."""
    cloth = QPainterPath(QPointF(1, -30))
    cloth.cubicTo(10, -34, 19, -26, 30, -29)
    if swallowtail:
        for x, y in (38, -30), (30, -20.5), (38, -12):
            cloth.lineTo(x, y)
    cloth.lineTo(30, -12)
    cloth.cubicTo(19, -9, 10, -17, 1, -13)
    cloth.closeSubpath()
    pole = polyline((0, 0), (0, -30))
    painter.strokePath(pole, pen(PAPER, 4))
    painter.strokePath(pole, pen("#2b2622", 1.8))
    painter.fillPath(cloth.translated(1.5, 2), with_opacity("#000000", 0.3))
    painter.fillPath(cloth, colour)
    painter.strokePath(cloth, pen(PAPER, 1.2))
    value = fitted(outline(f"{flag.value:,}", SANS, 13, bold=True), 24)
    painter.fillPath(value.translated(15.5, -16.8), QColor("#ffffff"))
    if flag.exit:
        letters = outline("EXIT", SANS, 11, bold=True).translated(15, 0)
        painter.strokePath(letters, pen(PAPER, 3.5))
        painter.fillPath(letters, colour)


def paint_badge(painter: QPainter, point: tuple[float, float], text: str, colour: Paint, radius: float = 9) -> None:
    """Paint a few letters in a ring."""
    x, y = point
    painter.setBrush(QColor(PAPER))
    painter.setPen(pen(colour, 1.8))
    painter.drawEllipse(QPointF(x, y), radius, radius)
    letters = fitted(outline(text, SANS, radius * 1.35, bold=True), radius * 1.5)
    painter.fillPath(letters.translated(x, y + radius * 0.45), QColor(colour))


def deployed(scenario: Scenario, staff: Staff, facing: bool) -> Pieces:
    """A scenario's pieces as they stand before the game."""
    counters = [staff.counter(unit, unit.at, facing) for unit in scenario.on_map() if unit.at is not None]
    return Pieces(scenario.board.grid, SideColours(scenario), counters, staff.flags())


def paint_entries(painter: QPainter, scenario: Scenario, side_colours: SideColours) -> None:
    """Mark where reinforcements enter, each with its turn, or a question mark if it waits for a trigger."""
    grid = scenario.board.grid
    turns_by_entry: dict[tuple[Hex, str | None], list[str]] = {}
    for formation in scenario.formations.values():
        arrival = formation.arrival
        if arrival is None:
            continue
        for at in arrival.entries:
            if at in grid:
                turns_by_entry.setdefault((at, scenario.side_of(formation)), []).append(str(arrival.turn or "?"))
    for (at, side), turns in turns_by_entry.items():
        colour = deepened(side_colours.side(side))
        text = "T" + ",".join(turns[:_MOST_TURNS_SHOWN])
        painter.fillPath(hex_outline(grid, at), with_opacity(colour, 0.45))
        paint_badge(painter, plane.centre(grid, at), text, colour, radius=17)


def paint_silhouette(painter: QPainter, x: float, y: float, face: CounterFace, colour: str) -> None:
    """Paint a unit as a side view with its name under it, in place of its counter."""
    text = f"{face.strength} × {face.label}" if face.strength and face.pieces else face.label
    name = fitted(outline(text, SANS, 12, bold=True), 66)
    for shape in silhouette(face.symbol).translated(x, y - 3), name.translated(x, y + 25):
        painter.strokePath(shape, pen(PAPER, 3.5))
        painter.fillPath(shape, deepened(colour).darker(125))
