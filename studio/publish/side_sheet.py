"""The picture behind a side's private window in VASSAL: its briefing, its secret rules and its reinforcements."""

import re
from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter

from engine.formats.vassal.module import Piece
from engine.model.scenario import Scenario
from engine.model.wording import special_rules
from studio.publish.drawing import SMOOTH
from studio.render.fonts import SANS, font

_WIDTH = 820
_MARGIN = 28
_GAP = 10
_TRAY_PIXELS = 84
"""The room for a stack, at a scale of 1."""
_MOST_LETTERS = 20_000
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignVCenter


def _trays_in_order(waiting: Sequence[Piece]) -> list[str]:
    """By turn, with those that have none last."""

    def turn(tray: str) -> float:
        found = re.match(r"\w+ (\d+)", tray)
        return int(found[1]) if found else float("inf")

    return sorted(dict.fromkeys(piece.tray for piece in waiting), key=turn)


def draw_side_sheet(
    scenario: Scenario, side: str, waiting: Sequence[Piece], scale: int
) -> tuple[QImage, dict[str, tuple[int, int]]]:
    """The picture, and the place on it of each tray of counters that are not yet on the map."""
    title = font(SANS, 30, True)
    heading = font(SANS, 20, True)
    plain = font(SANS, 17)
    blocks: list[tuple[QRect, QFont, str]] = []

    def add(text: str, face: QFont, indent: int = 0, least_height: int = 0) -> QRect:
        top = blocks[-1][0].bottom() + _GAP if blocks else _MARGIN
        room = QRect(_MARGIN + indent, top, _WIDTH - 2 * _MARGIN - indent, 0)
        words = text[:_MOST_LETTERS]
        room.setHeight(max(QFontMetrics(face).boundingRect(room, _WRAPPED, words).height(), least_height))
        blocks.append((room, face, words))
        return room

    add(scenario.sides[side].title, title)
    add(scenario.sides[side].briefing or "This side has no briefing of its own.", plain)
    if rules := special_rules(scenario, side):
        add("Rules known only to you", heading)
        add("\n".join(map(str, rules)), plain)
    if waiting:
        add("Reinforcements", heading)
    trays = {}
    size = _TRAY_PIXELS * scale
    for tray in _trays_in_order(waiting):
        formations = dict.fromkeys(piece.formation for piece in waiting if piece.tray == tray)
        row = add(f"{tray}\n{', '.join(formations)}", plain, size + _GAP, size)
        trays[tray] = _MARGIN + size // 2, row.center().y()
    image = QImage(_WIDTH, blocks[-1][0].bottom() + _MARGIN, QImage.Format.Format_RGB32)
    image.fill(QColor("#f6f3ea"))
    with QPainter(image) as painter:
        painter.setRenderHints(SMOOTH)
        painter.setPen(QColor("#1d1a16"))
        for room, face, words in blocks:
            painter.setFont(face)
            painter.drawText(room, _WRAPPED, words)
    return image, trays
