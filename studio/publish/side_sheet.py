"""The picture behind a side's private window in VASSAL: its briefing, its secrets and its reinforcements."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter

from engine.formats.vassal.module import Piece
from engine.model.scenario import Scenario
from engine.play.victory.briefing import own_rules, secret_sheet
from engine.rules.registry import ruleset_named
from studio.publish.drawing import SMOOTH
from studio.render.fonts import SANS, font

_WIDTH = 820
_MARGIN = 28
_GAP = 10
_TRAY_PIXELS = 84
"""The room for a stack, at a scale of 1."""
_MOST_LETTERS = 20_000
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignVCenter


class _Paragraph(NamedTuple):
    room: QRect
    typeface: QFont
    text: str


class _Sheet:
    """Paragraphs one under another, on a picture that is as tall as they need."""

    def __init__(self) -> None:
        self._paragraphs: list[_Paragraph] = []

    def add(self, text: str, typeface: QFont, indent: int = 0, least_height: int = 0) -> QRect:
        """Add a paragraph, and return the room that it takes."""
        top = self._paragraphs[-1].room.bottom() + _GAP if self._paragraphs else _MARGIN
        room = QRect(_MARGIN + indent, top, _WIDTH - 2 * _MARGIN - indent, 0)
        text = text[:_MOST_LETTERS]
        text_height = QFontMetrics(typeface).boundingRect(room, _WRAPPED, text).height()
        room.setHeight(max(text_height, least_height))
        self._paragraphs.append(_Paragraph(room, typeface, text))
        return room

    def image(self) -> QImage:
        image = QImage(_WIDTH, self._paragraphs[-1].room.bottom() + _MARGIN, QImage.Format.Format_RGB32)
        image.fill(QColor("#f6f3ea"))
        with QPainter(image) as painter:
            painter.setRenderHints(SMOOTH)
            painter.setPen(QColor("#1d1a16"))
            for room, typeface, text in self._paragraphs:
                painter.setFont(typeface)
                painter.drawText(room, _WRAPPED, text)
        return image


def _turn_of(tray: str) -> float:
    """The turn that a tray's name starts with, as in "Turn 3". A tray with none sorts last."""
    found = re.match(r"\w+ (\d+)", tray)
    return int(found[1]) if found else math.inf


def draw_side_sheet(
    scenario: Scenario, side: str, waiting: Sequence[Piece], scale: int
) -> tuple[QImage, dict[str, tuple[int, int]]]:
    """The picture, and the place on it of each tray of counters that are not yet on the map."""
    heading = font(SANS, 20, bold=True)
    plain = font(SANS, 17)
    sheet = _Sheet()
    sheet.add(scenario.sides[side].title, font(SANS, 30, bold=True))
    sheet.add(scenario.sides[side].briefing or "This side has no briefing of its own.", plain)
    if secret_goals := secret_sheet(scenario, side):
        sheet.add("Your secret goals", heading)
        sheet.add("\n".join(secret_goals), plain)
    if rules := own_rules(scenario, ruleset_named(scenario.ruleset).schema, side):
        sheet.add("Rules known only to you", heading)
        sheet.add("\n".join(map(str, rules)), plain)
    if waiting:
        sheet.add("Reinforcements", heading)
    tray_places = {}
    tray_size = _TRAY_PIXELS * scale
    trays = dict.fromkeys(piece.tray for piece in waiting)
    for tray in sorted(trays, key=_turn_of):
        formations = ", ".join(dict.fromkeys(piece.formation for piece in waiting if piece.tray == tray))
        room = sheet.add(f"{tray}\n{formations}", plain, indent=tray_size + _GAP, least_height=tray_size)
        tray_places[tray] = (_MARGIN + tray_size // 2, room.center().y())
    return sheet.image(), tray_places
