"""What stands on the map: counters, objective flags and the entries of reinforcements."""

import math
from collections.abc import Collection, Sequence

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from engine.grid import plane
from engine.grid.hexes import Grid, Hex
from engine.model.scenario import Scenario
from engine.play.staff import Staff
from engine.play.views import Counter, CounterFace, Flag
from studio.render.counters import (
    HALF,
    PAPER,
    counter_image,
    dart_image,
    paint_counter,
    paint_dart,
    selection_image,
    strong,
)
from studio.render.fonts import SANS, fitted, outline
from studio.render.ink import Paint, clear_image, is_vector, path_of, pen, polyline, tint
from studio.render.patch import Box
from studio.render.side_colours import SideColours
from studio.render.silhouettes import silhouette

SELECTED = "#ffd54a"
_COUNTERS_FROM = 0.3
_STACK_STEP = 3.4
Sprite = tuple[int, int, QImage]
_MOST_KEPT_PIXELS = 5_000_000


def _centred(image: QImage, x: float, y: float) -> Sprite:
    return round(x - image.width() / 2), round(y - image.height() / 2), image


def dart_place(grid: Grid, facing: int) -> tuple[float, float, float]:
    """The angle of the dart that shows a facing, and where it stands from the middle of its counter."""
    dx, dy = plane.strides(grid)[facing].tolist()
    out = HALF / max(abs(dx), abs(dy)) + 5 / plane.FLAT_TO_FLAT
    return math.degrees(math.atan2(dy, dx)), dx * out, dy * out


class Pieces:
    """The last counter given for a hex is the top of its stack."""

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
        self._laid_out: tuple[float, dict[int, list[Sprite]]] = 0, {}
        self._dots = (0.0, 0), QImage()
        self._listed = list(self.stacks.values())
        self._centres = plane.centres(grid, *np.array(list(self.stacks), np.int64).reshape(-1, 2).T)
        self._colours = np.array([side_colours.counter(stack[-1]) for stack in self._listed], "U9")
        self._by_colour = {str(colour): self._centres[self._colours == colour] for colour in np.unique(self._colours)}

    def paint_dots(self, painter: QPainter, view: Box, pixels: float) -> None:
        """Each stack as a square of its side's colour, at least some device pixels wide.

        When the whole map is small on screen, so that every stack is in view, they are drawn once and kept.
        """
        transform = painter.transform()
        width, height = plane.extent(self.grid)
        scale = transform.m11()
        corner = QPointF(transform.dx(), transform.dy()).toPoint()
        size = max(round(pixels), round(2 * HALF * scale))
        painter.save()
        painter.resetTransform()
        painter.translate(corner)
        if width * height * scale**2 > _MOST_KEPT_PIXELS:
            self._squares(painter, view, scale, size)
        else:
            if self._dots[0] != (scale, size):
                self._dots = (scale, size), clear_image(math.ceil(width * scale), math.ceil(height * scale))
                with QPainter(self._dots[1]) as sheet:
                    self._squares(sheet, Box(0, 0, width, height), scale, size)
            painter.drawImage(0, 0, self._dots[1])
        painter.restore()

    def _squares(self, painter: QPainter, view: Box, scale: float, size: int) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for colour, centres in self._by_colour.items():
            corners = np.rint(centres[view.grown(HALF).holds(centres)] * scale - size / 2)
            squares = corners[:, None] + np.array([(0, 0), (size, 0), (size, size), (0, size)], float)
            painter.fillPath(path_of(squares, winding=True), strong(colour))

    def paint_counters(self, painter: QPainter, view: Box, zoom: float, selected: Collection[str] = ()) -> None:
        """The painter maps the plane to device pixels. A selected unit comes to the top of its stack."""
        transform = painter.transform()
        scale = transform.m11()
        if is_vector(painter):
            self._trace_counters(painter)
            return
        if zoom < _COUNTERS_FROM:
            self.paint_dots(painter, view, 3 * scale / zoom)
            return
        if self._laid_out[0] != scale:
            self._laid_out = scale, {}
        layouts = self._laid_out[1]
        draw = painter.drawImage
        near = np.flatnonzero(view.grown(50).holds(self._centres))
        points = np.rint(self._centres[near] * scale + (transform.dx(), transform.dy())).astype(int)
        painter.resetTransform()
        for index, (x, y) in zip(near.tolist(), points.tolist(), strict=True):
            stack = self._listed[index]
            if selected and any(counter.id in selected for counter in stack):
                layout = self._layout(sorted(stack, key=lambda counter: counter.id in selected), scale, zoom)
                layout.append(_centred(selection_image(SELECTED, scale), 0, 0))
            else:
                layout = layouts.get(index) or layouts.setdefault(index, self._layout(stack, scale, zoom))
            for dx, dy, image in layout:
                draw(x + dx, y + dy, image)
        painter.setTransform(transform)

    def _layout(self, stack: list[Counter], scale: float, zoom: float) -> list[Sprite]:
        """The top four counters of a stack, and the facing of the top one."""
        side_colours = self.side_colours
        top = stack[-1]
        sprites = []
        for depth, counter in reversed(list(enumerate(stack[:-5:-1]))):
            image = counter_image(
                counter.face,
                side_colours.counter(counter),
                side_colours.band_of(counter),
                scale,
                counter.spent,
                counter.number,
                counter.lamps,
                () if depth or not top.readiness else tuple(one.readiness for one in reversed(stack)),
            )
            sprites.append(_centred(image, depth * _STACK_STEP * scale, depth * _STACK_STEP * scale))
        if top.facing is not None and zoom >= 0.45:
            degrees, x, y = dart_place(self.grid, top.facing)
            sprites.append(_centred(dart_image(side_colours.counter(top), degrees, scale), x * scale, y * scale))
        return sprites

    def _trace_counters(self, painter: QPainter) -> None:
        for at, stack in self.stacks.items():
            for depth, counter in reversed(list(enumerate(stack[:-5:-1]))):
                painter.save()
                painter.translate(*(figure + depth * _STACK_STEP for figure in plane.centre(self.grid, at)))
                paint_counter(
                    painter, counter.face, self.side_colours.counter(counter), self.side_colours.band_of(counter)
                )
                if counter.facing is not None and not depth:
                    paint_dart(painter, self.side_colours.counter(counter), *dart_place(self.grid, counter.facing))
                painter.restore()

    def paint_flags(self, painter: QPainter, view: Box, zoom: float) -> None:
        """A flag stands at the side of its hex, so that it shows beside a counter."""
        size = max(1.1, 0.6 / zoom)
        for flag in self.flags:
            x, y = plane.centre(self.grid, flag.at)
            if view.grown(60 * size).holds(np.array([x, y])):
                colour = strong(self.side_colours.side(flag.holder) if flag.holder else "#6f7378")
                painter.strokePath(hex_outline(self.grid, flag.at), pen(tint(colour, 0.75), 2.6))
                painter.save()
                painter.translate(x + (27 if flag.at in self.stacks else -6), y + 14)
                painter.scale(size, size)
                _flag(painter, colour, f"{flag.value:,}", self.side_colours.is_second(flag.holder))
                if flag.exit:
                    letters = outline("EXIT", SANS, 11, bold=True).translated(15, 0)
                    painter.strokePath(letters, pen(PAPER, 3.5))
                    painter.fillPath(letters, colour)
                painter.restore()


def hex_outline(grid: Grid, at: Hex) -> QPainterPath:
    path = path_of((plane.corners(grid) + plane.centre(grid, at))[None])
    path.closeSubpath()
    return path


def _flag(painter: QPainter, colour: QColor, text: str, swallowtail: bool) -> None:
    cloth = QPainterPath(QPointF(1, -30))
    cloth.cubicTo(10, -34, 19, -26, 30, -29)
    for x, y in ((38, -30), (30, -20.5), (38, -12)) if swallowtail else ():
        cloth.lineTo(x, y)
    cloth.lineTo(30, -12)
    cloth.cubicTo(19, -9, 10, -17, 1, -13)
    cloth.closeSubpath()
    for ink in pen(PAPER, 4), pen("#2b2622", 1.8):
        painter.strokePath(polyline((0, 0), (0, -30)), ink)
    painter.fillPath(cloth.translated(1.5, 2), tint("#000000", 0.3))
    painter.fillPath(cloth, colour)
    painter.strokePath(cloth, pen(PAPER, 1.2))
    painter.fillPath(fitted(outline(text, SANS, 13, bold=True), 24).translated(15.5, -16.8), QColor("#ffffff"))


def paint_badge(painter: QPainter, point: tuple[float, float], text: str, colour: Paint, radius: float = 9) -> None:
    painter.setBrush(QColor(PAPER))
    painter.setPen(pen(colour, 1.8))
    painter.drawEllipse(QPointF(*point), radius, radius)
    letters = fitted(outline(text, SANS, radius * 1.35, bold=True), radius * 1.5)
    painter.fillPath(letters.translated(point[0], point[1] + radius * 0.45), QColor(colour))


def deployed(scenario: Scenario, staff: Staff, facing: bool) -> Pieces:
    """A scenario's pieces as they stand before the game."""
    counters = [staff.counter(unit, unit.at, facing) for unit in scenario.on_map() if unit.at is not None]
    return Pieces(scenario.board.grid, SideColours(scenario), counters, staff.flags())


def paint_entries(painter: QPainter, scenario: Scenario, side_colours: SideColours) -> None:
    """Where reinforcements enter, each with its turn, or a question mark if it waits for a trigger."""
    grid = scenario.board.grid
    turns = dict[tuple[Hex, str | None], list[str]]()
    for formation in scenario.formations.values():
        if (arrival := formation.arrival) and arrival.entry and arrival.entry in grid:
            turns.setdefault((arrival.entry, scenario.side_of(formation)), []).append(str(arrival.turn or "?"))
    for (at, side), due in turns.items():
        painter.fillPath(hex_outline(grid, at), tint(strong(side_colours.side(side)), 0.45))
        paint_badge(painter, plane.centre(grid, at), f"T{','.join(due[:3])}", strong(side_colours.side(side)), 17)


def paint_silhouette(painter: QPainter, x: float, y: float, face: CounterFace, colour: str) -> None:
    name = fitted(
        outline(
            f"{face.strength} × {face.label}" if face.strength and face.pieces else face.label, SANS, 12, bold=True
        ),
        66,
    )
    for shape in silhouette(face.symbol).translated(x, y - 3), name.translated(x, y + 25):
        painter.strokePath(shape, pen(PAPER, 3.5))
        painter.fillPath(shape, strong(colour).darker(125))
