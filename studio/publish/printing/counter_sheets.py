"""Counters to cut out."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter

from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.play.ruleset import Ruleset
from engine.play.views import CounterFace
from studio.publish.printing.pages import INK, PAPERS, Page, PrintOptions, body, write
from studio.publish.printing.roster import Roster
from studio.render.counters import HALF, Band, paint_face, paint_marker
from studio.render.ink import pen, polyline, with_opacity
from studio.render.side_colours import SideColours

_SHARE_OF_HEX = 0.8
_ROWS_PER_STRIP = 2
_GUTTER = 8
_BLEED = 0.8
_CUT_MARK = 3
_HEADING_HEIGHT = 9
_FACE_SIDE = 2 * HALF + 3
"""A counter's face and a little room around it, in the units in which it is drawn."""
_FEWEST_HELD_MARKERS = 4
_TURN_MARKER_COLOUR = "#e8e2d0"


class _Chit(NamedTuple):
    """A counter or a marker."""

    colour: str
    paint: Callable[[QPainter], None]
    """Paints its face around the origin."""


class _Strip(NamedTuple):
    """Rows of chits that touch, so that one cut serves two."""

    top: float
    chits: Sequence[_Chit]


def counter_mm(options: PrintOptions) -> float:
    """The side of a printed counter."""
    return round(options.hex_mm * _SHARE_OF_HEX)


def _write_sideways(painter: QPainter, text: str, x: float, size: float, bold: bool) -> None:
    painter.save()
    painter.translate(x, -9)
    painter.rotate(-90)
    write(painter, text, (0, 0), size, anchor=0.5, room=26, bold=bold)
    painter.restore()


def _paint_unit(
    painter: QPainter, face: CounterFace, colour: str, band: Band, serial: int, start: str, has_front: bool
) -> None:
    """Paint a unit's face, with its number at the left and where it starts at the right."""
    paint_face(painter, face, colour, band)
    _write_sideways(painter, str(serial), x=-15, size=8, bold=True)
    _write_sideways(painter, start, x=20.4, size=7, bold=False)
    if has_front:
        painter.fillPath(polyline((-12, -17), (-9.5, -21.5), (-7, -17)), QColor(INK))


def _start_code(scenario: Scenario, unit: Unit) -> str:
    """The turn on which a unit arrives or, failing that, the number of any hex that it starts in."""
    reinforcement = scenario.arriving_with(unit.formation)
    if reinforcement and reinforcement.arrival:
        return f"T{reinforcement.arrival.turn or '?'}"
    return scenario.board.number(unit.at) if unit.at else ""


def _unit_chits(scenario: Scenario, ruleset: Ruleset, roster: Roster) -> list[_Chit]:
    side_colours = SideColours(scenario)
    staff = ruleset.staff(scenario)
    chits = []
    for unit, serial in roster.numbered():
        colour = side_colours.of(scenario.country_of(unit))
        paint = partial(
            _paint_unit,
            face=staff.face(unit),
            colour=colour,
            band=side_colours.band(unit.formation),
            serial=serial,
            start=_start_code(scenario, unit),
            has_front=ruleset.schema.facing,
        )
        chits.append(_Chit(colour, paint))
    return chits


def _marker(word: str, owner: str, colour: str) -> _Chit:
    return _Chit(colour, partial(paint_marker, word=word, owner=owner, colour=colour))


def _marker_chits(scenario: Scenario, ruleset: Ruleset, roster: Roster) -> list[_Chit]:
    """A turn marker, and enough markers for a side to hold every objective. The neutrals get none."""
    if not roster.side:
        return []
    turn = _marker(ruleset.turn_name.upper(), "", _TURN_MARKER_COLOUR)
    held = _marker("HELD", roster.side.title, SideColours(scenario).side(roster.side.id))
    return [turn] + [held] * max(len(scenario.objectives), _FEWEST_HELD_MARKERS)


class _SheetLayout:
    """How chits lie on a sheet of paper."""

    def __init__(self, options: PrintOptions, has_facing: bool) -> None:
        self._size = counter_mm(options)
        self._has_facing = has_facing
        self._room = body(PAPERS[options.paper]).adjusted(_CUT_MARK, _HEADING_HEIGHT, -_CUT_MARK, -_CUT_MARK)
        self._chits_per_row = int(self._room.width() // self._size)

    def _rows(self, chits: Sequence[_Chit]) -> int:
        return math.ceil(len(chits) / self._chits_per_row)

    def sheets(self, *groups: Sequence[_Chit]) -> list[list[_Strip]]:
        """The strips for each sheet. Each group of chits starts a new strip."""
        chits_per_strip = _ROWS_PER_STRIP * self._chits_per_row
        sheets: list[list[_Strip]] = []
        top = self._room.top()
        for group in groups:
            for first in range(0, len(group), chits_per_strip):
                chits = group[first : first + chits_per_strip]
                height = self._size * self._rows(chits)
                if not sheets or top + height > self._room.bottom():
                    sheets.append([])
                    top = self._room.top()
                sheets[-1].append(_Strip(top, chits))
                top += height + _GUTTER
        return sheets

    def paint_sheet(self, strips: list[_Strip], painter: QPainter) -> None:
        advice = f"Counters of {self._size:g} mm. Glue the sheet to card, and cut along the lines."
        if self._has_facing:
            advice += " The triangle marks a unit's front."
        write(painter, advice, (self._room.left(), self._room.top() - 6), 3.4)
        for strip in strips:
            self._paint_chits(painter, strip)
            self._paint_cuts(painter, strip)

    def _paint_chits(self, painter: QPainter, strip: _Strip) -> None:
        size = self._size
        placed = []
        for index, chit in enumerate(strip.chits):
            row, column = divmod(index, self._chits_per_row)
            placed.append((chit, QRectF(self._room.left() + column * size, strip.top + row * size, size, size)))
        # The colour first runs past the outer cuts, so that a slip of the knife leaves no white.
        for bleed in _BLEED, 0:
            for chit, square in placed:
                painter.fillRect(square.adjusted(-bleed, -bleed, bleed, bleed), QColor(chit.colour).lighter(106))
        for chit, square in placed:
            painter.save()
            painter.translate(square.center())
            painter.scale(size / _FACE_SIDE, size / _FACE_SIDE)
            chit.paint(painter)
            painter.restore()

    def _paint_cuts(self, painter: QPainter, strip: _Strip) -> None:
        columns = min(len(strip.chits), self._chits_per_row)
        xs = [self._room.left() + column * self._size for column in range(columns + 1)]
        ys = [strip.top + row * self._size for row in range(self._rows(strip.chits) + 1)]
        painter.setPen(pen(with_opacity(INK, 0.8), 0.1, flat=True))
        painter.drawLines([QLineF(x, ys[0] - _CUT_MARK, x, ys[-1] + _CUT_MARK) for x in xs])
        painter.drawLines([QLineF(xs[0] - _CUT_MARK, y, xs[-1] + _CUT_MARK, y) for y in ys])


def counter_pages(scenario: Scenario, ruleset: Ruleset, roster: Roster, options: PrintOptions) -> list[Page]:
    """One side's counters and markers. They show where it sets up, so they share no page with the other's."""
    layout = _SheetLayout(options, ruleset.schema.facing)
    sheets = layout.sheets(_unit_chits(scenario, ruleset, roster), _marker_chits(scenario, ruleset, roster))
    title = f"Counters: {roster.page_title}"
    return [Page(title, PAPERS[options.paper], partial(layout.paint_sheet, strips)) for strips in sheets]
