"""Counters to cut out."""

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
from studio.render.ink import pen, polyline, tint
from studio.render.side_colours import SideColours

_OF_A_HEX = 0.8
_GUTTER = 8
_BLEED = 0.8
_HEAD = 9
_CELL = 2 * HALF + 3


class _Chit(NamedTuple):
    colour: str
    paint: Callable[[QPainter], None]


def counter_mm(options: PrintOptions) -> float:
    return round(options.hex_mm * _OF_A_HEX)


def _paint_unit(
    painter: QPainter, face: CounterFace, inks: tuple[str, Band], serial: str, start: str, front: bool
) -> None:
    """Its number is at the left, and where it starts at the right."""
    paint_face(painter, face, *inks)
    for words, x in (serial, -15), (start, 20.4):
        painter.save()
        painter.translate(x, -9)
        painter.rotate(-90)
        write(painter, words, (0, 0), 8 if x < 0 else 7, 0.5, 26, bold=x < 0)
        painter.restore()
    if front:
        painter.fillPath(polyline((-12, -17), (-9.5, -21.5), (-7, -17)), QColor(INK))


def _unit_chits(scenario: Scenario, ruleset: Ruleset, roster: Roster) -> list[_Chit]:
    side_colours = SideColours(scenario)
    staff = ruleset.staff(scenario)

    def unit(one: Unit, serial: int) -> _Chit:
        late = scenario.arriving_with(one.formation)
        colour = side_colours.of(scenario.country_of(one))
        start = (
            f"T{late.arrival.turn or '?'}" if late and late.arrival else scenario.board.number(one.at) if one.at else ""
        )
        face = staff.face(one)
        inks = (colour, side_colours.band(one.formation))
        return _Chit(
            colour, lambda painter: _paint_unit(painter, face, inks, str(serial), start, ruleset.schema.facing)
        )

    return [unit(one, serial) for one, serial in roster.numbered()]


def _marker(word: str, owner: str, colour: str) -> _Chit:
    return _Chit(colour, partial(paint_marker, word=word, owner=owner, colour=colour))


def _paint_strip(painter: QPainter, chits: Sequence[_Chit], left: float, top: float, size: float, across: int) -> None:
    """Up to two rows. Their colour runs past the outer cuts, so that a slip of the knife leaves no white."""
    cells = [
        QRectF(left + place % across * size, top + place // across * size, size, size) for place in range(len(chits))
    ]
    for bleed in _BLEED, 0:
        for chit, cell in zip(chits, cells, strict=True):
            painter.fillRect(cell.adjusted(-bleed, -bleed, bleed, bleed), QColor(chit.colour).lighter(106))
    for chit, cell in zip(chits, cells, strict=True):
        painter.save()
        painter.translate(cell.center())
        painter.scale(size / _CELL, size / _CELL)
        chit.paint(painter)
        painter.restore()
    columns = min(len(chits), across)
    rows = -(-len(chits) // across)
    right = left + columns * size
    bottom = top + rows * size
    painter.setPen(pen(tint(INK, 0.8), 0.1, flat=True))
    painter.drawLines([QLineF(left + n * size, top - 3, left + n * size, bottom + 3) for n in range(columns + 1)])
    painter.drawLines([QLineF(left - 3, top + n * size, right + 3, top + n * size) for n in range(rows + 1)])


def counter_pages(scenario: Scenario, ruleset: Ruleset, roster: Roster, options: PrintOptions) -> list[Page]:
    """One side's counters and markers. They show where it sets up, so they share no page with the other's."""
    markers = []
    if roster.side:
        held = _marker("HELD", roster.side.title, SideColours(scenario).side(roster.side.id))
        markers = [_marker(ruleset.turn_name.upper(), "", "#e8e2d0"), *[held] * max(len(scenario.objectives), 4)]
    paper = PAPERS[options.paper]
    size = counter_mm(options)
    room = body(paper).adjusted(3, _HEAD, -3, -3)
    across = int(room.width() // size)
    sheets = list[list[tuple[float, list[_Chit]]]]()
    top = room.bottom()
    for chits in _unit_chits(scenario, ruleset, roster), markers:
        for first in range(0, len(chits), 2 * across):
            strip = chits[first : first + 2 * across]
            if top + (height := size * -(-len(strip) // across)) > room.bottom():
                sheets.append([])
                top = room.top()
            sheets[-1].append((top, strip))
            top += height + _GUTTER

    def paint(strips: list[tuple[float, list[_Chit]]], painter: QPainter) -> None:
        advice = f"Counters of {size:g} mm. Glue the sheet to card, and cut along the lines."
        advice += " The triangle marks a unit's front." * ruleset.schema.facing
        write(painter, advice, (room.left(), room.top() - 6), 3.4)
        for top, strip in strips:
            _paint_strip(painter, strip, room.left(), top, size, across)

    return [Page(f"Counters: {roster.page_title}", paper, partial(paint, strips)) for strips in sheets]
