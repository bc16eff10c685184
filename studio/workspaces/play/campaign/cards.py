"""What the diagram says of each chapter, and how its card and arrows are painted."""

from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPolygonF

from engine.model.scenario import Scenario
from engine.play.campaign.checks import chapter_errors, chapter_warnings
from engine.play.campaign.model import RESULTS, Campaign, Result
from studio.render.fonts import SANS, font, one_line
from studio.render.ink import pen
from studio.render.side_colours import SideColours
from studio.widgets.theme import COLOURS
from studio.workspaces.play.campaign.layout import PICTURE_HEIGHT, TITLE_HEIGHT, port, result_rect
from studio.workspaces.play.campaign.previews import Preview

_LONGEST_SIDE_NAME = 24
_CORNER = 6
_PADDING = 8
_PORT_RADIUS = 4.5
_ARROWHEAD = 8
_BADGE_HEIGHT = 17
_DESTINATION_WIDTH = 30


class Card(NamedTuple):
    """All that is shown of a chapter."""

    title: str
    picture: QImage | None
    results: dict[Result, str]
    colours: dict[Result, QColor]
    destinations: dict[Result, int]
    """The number of the chapter that each result leads to. A result with none ends the campaign."""
    is_first: bool
    is_reachable: bool
    errors: list[str]
    warnings: list[str]

    def description(self) -> str:
        """The card in words, for a tooltip or a screen reader."""
        links = [f"{title} → {self.destinations.get(result, 'the end')}" for result, title in self.results.items()]
        return "\n".join([self.title, *links, *self.errors, *self.warnings])


def _number(campaign: Campaign, id: str) -> int:
    return list(campaign.chapters).index(id) + 1


def numbered_title(campaign: Campaign, id: str) -> str:
    return f"{_number(campaign, id)}. {one_line(campaign.chapters[id].scenario.about.title)}"


def result_titles(scenario: Scenario) -> dict[Result, str]:
    names = [one_line(side.title)[:_LONGEST_SIDE_NAME] for side in scenario.sides.values()]
    # A file may hold a scenario that lacks a side. That is reported as an error, and its card is still drawn.
    names += ["nobody", "nobody"]
    first, second = names[:2]
    return {"first": f"Won by {first}", "second": f"Won by {second}", "draw": "Drawn"}


def card_of(campaign: Campaign, id: str, preview: Preview) -> Card:
    scenario = campaign.chapters[id].scenario
    side_colours = SideColours(scenario)
    colours = dict.fromkeys(RESULTS, COLOURS["muted"])
    for result, side in zip(RESULTS[:2], scenario.sides, strict=False):
        colours[result] = QColor(side_colours.side(side))
    reachable = campaign.reachable()
    return Card(
        title=numbered_title(campaign, id),
        picture=preview.picture,
        results=result_titles(scenario),
        colours=colours,
        destinations={result: _number(campaign, next_id) for result, next_id in campaign.links(id).items()},
        is_first=id == reachable[0],
        is_reachable=id in reachable,
        errors=list(chapter_errors(campaign, id, preview.error)),
        warnings=list(chapter_warnings(campaign, id)),
    )


def _write(painter: QPainter, box: QRectF, text: str, colour: QColor, size: int, bold: bool = False) -> None:
    """One line of text, cut short if it does not fit."""
    painter.setFont(font(SANS, size, bold))
    painter.setPen(colour)
    fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, fitted)


def paint_badge(painter: QPainter, corner: QPointF, text: str, colour: QColor) -> None:
    """A word or two on a coloured tag, with its top left at a corner."""
    painter.setFont(font(SANS, 11, bold=True))
    box = QRectF(corner.x(), corner.y(), painter.fontMetrics().horizontalAdvance(text) + _PADDING + 2, _BADGE_HEIGHT)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(box, 3, 3)
    painter.setPen(COLOURS["input"])
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def paint_card(painter: QPainter, box: QRectF, card: Card, is_selected: bool) -> None:
    outline = QPainterPath()
    outline.addRoundedRect(box, _CORNER, _CORNER)
    painter.fillPath(outline, COLOURS["heading"])
    _paint_picture(painter, box, outline, card)
    title_box = QRectF(box.left() + _PADDING, box.top() + PICTURE_HEIGHT, box.width() - 2 * _PADDING, TITLE_HEIGHT)
    _write(painter, title_box, card.title, COLOURS["text"], 13, bold=True)

    border = pen(COLOURS["error" if card.errors else "faint"], 1)
    if is_selected:
        border = pen(COLOURS["accent"], 2.5)
    if not card.is_reachable:
        border.setStyle(Qt.PenStyle.DashLine)
    painter.strokePath(outline, border)
    for result in RESULTS:
        _paint_result(painter, box, card, result)
    for line, (text, colour) in enumerate(_badges(card)):
        paint_badge(painter, box.topLeft() + QPointF(5, 5 + line * (_BADGE_HEIGHT + 3)), text, COLOURS[colour])


def _badges(card: Card) -> list[tuple[str, str]]:
    """The text and the theme's colour of each tag on a card."""
    badges = []
    if card.is_first:
        badges.append(("Start", "good"))
    if card.errors:
        badges.append(("Cannot be played", "error"))
    if card.warnings:
        badges.append(("Never ends" if card.is_reachable else "Never reached", "warning"))
    return badges


def _paint_picture(painter: QPainter, box: QRectF, outline: QPainterPath, card: Card) -> None:
    """The middle of the thumbnail, enlarged if need be to fill the top of a card."""
    frame = QRectF(box.left(), box.top(), box.width(), PICTURE_HEIGHT)
    painter.save()
    painter.setClipPath(outline)
    painter.fillRect(frame, COLOURS["hover"])
    if card.picture:
        whole = QRectF(card.picture.rect())
        shown = QRectF(QPointF(), frame.size().scaled(whole.size(), Qt.AspectRatioMode.KeepAspectRatio))
        shown.moveCenter(whole.center())
        painter.setOpacity(1 if card.is_reachable else 0.4)
        painter.drawImage(frame, card.picture, shown)
    painter.restore()


def _paint_result(painter: QPainter, box: QRectF, card: Card, result: Result) -> None:
    """A result's name, where it leads, and the dot that its arrow starts from. The dot of an ending is hollow."""
    line = result_rect(box, result).adjusted(_PADDING, 0, -_PADDING - _DESTINATION_WIDTH, 0)
    _write(painter, line, card.results[result], COLOURS["text"], 12)
    destination_box = QRectF(line.right() + 4, line.top(), _DESTINATION_WIDTH, line.height())
    colour = card.colours[result]
    if result in card.destinations:
        _write(painter, destination_box, f"to {card.destinations[result]}", COLOURS["muted"], 11)
        painter.setBrush(colour)
    else:
        _write(painter, destination_box, "END", COLOURS["accent"], 11, bold=True)
        painter.setBrush(COLOURS["input"])
    painter.setPen(pen(colour, 1.5))
    painter.drawEllipse(port(box, result), _PORT_RADIUS, _PORT_RADIUS)


def paint_arrow(painter: QPainter, points: list[QPointF], colour: QColor, width: float) -> None:
    """A line through some points, with rounded corners and a head at the last."""
    legs = [QLineF(start, end) for start, end in pairwise(points) if start != end]
    if not legs:
        return
    path = QPainterPath(points[0])
    for leg, next_leg in pairwise(legs):
        path.lineTo(leg.pointAt(1 - min(_CORNER / leg.length(), 0.5)))
        path.quadTo(leg.p2(), next_leg.pointAt(min(_CORNER / next_leg.length(), 0.5)))
    tip = points[-1]
    direction = legs[-1].unitVector()
    back = QPointF(direction.dx(), direction.dy()) * -_ARROWHEAD
    across = QPointF(back.y(), -back.x()) * 0.55
    path.lineTo(tip + back)
    painter.strokePath(path, pen(colour, width))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(QPolygonF([tip, tip + back + across, tip + back - across]))
