"""A campaign's branches as cards and arrows, which are selected and linked with the mouse."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QScrollArea, QToolTip, QWidget

from engine.play.campaign.model import RESULTS, Campaign, Result
from studio.render.ink import blend
from studio.widgets.parts import tip
from studio.widgets.theme import COLOURS
from studio.workspaces.play.campaign.cards import Card, paint_arrow, paint_badge, paint_card
from studio.workspaces.play.campaign.layout import Layout, columns_within, port, result_rect

_PORT_REACH = 10
"""How far beyond its card a result can still be taken hold of."""
_SCROLL_MARGIN = 40
_STEPS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


@dataclass
class _Drag:
    """An arrow that is being drawn from a result."""

    source: str
    result: Result
    start: QPointF
    end: QPointF | None = None
    """None until the mouse has moved far enough for this to be more than a click."""


class Diagram(QWidget):
    """It changes nothing itself, but says what the designer has asked for."""

    picked = Signal(str)
    opened = Signal(str)
    linked = Signal(str, str, object)
    """A chapter, one of its results, and the chapter that it is to lead to, or None for the end."""
    pointed = Signal(QRectF)
    """A part of it that should be in view."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Diagram of the campaign")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self._campaign = Campaign()
        self._columns = columns_within(0)
        self._drag: _Drag | None = None
        self.cards: dict[str, Card] = {}
        self.selected: str | None = None
        self.places = Layout(self._campaign, self._columns)

    def show_campaign(self, campaign: Campaign, cards: dict[str, Card]) -> None:
        self._campaign = campaign
        self.cards = cards
        self._lay_out()

    def fit_width(self, width: int) -> None:
        self._columns = columns_within(width)
        self._lay_out()

    def _lay_out(self) -> None:
        self.places = Layout(self._campaign, self._columns)
        self.setMinimumSize(self.places.size)
        self.update()

    def select(self, id: str | None) -> None:
        self.selected = id
        self.setAccessibleDescription(self.cards[id].description() if id else "")
        self.update()

    def _card_at(self, point: QPointF) -> str | None:
        return next((id for id, box in self.places.cards.items() if box.contains(point)), None)

    def _result_at(self, point: QPointF) -> tuple[str, Result] | None:
        for id, box in self.places.cards.items():
            for result in RESULTS:
                if result_rect(box, result).adjusted(0, 0, _PORT_REACH, 0).contains(point):
                    return id, result
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        self._drag = None
        self.update()
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if grip := self._result_at(point):
            self._drag = _Drag(*grip, start=point)
            self.picked.emit(self._drag.source)
        elif id := self._card_at(point):
            self.picked.emit(id)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        drag = self._drag
        if drag is None:
            self.setCursor(Qt.CursorShape.CrossCursor if self._result_at(point) else Qt.CursorShape.ArrowCursor)
        elif drag.end is not None or (point - drag.start).manhattanLength() >= QApplication.startDragDistance():
            drag.end = point
            self.pointed.emit(QRectF(point, point))
            self.update()

    def _is_idle(self, drag: _Drag, point: QPointF) -> bool:
        """Whether letting go would do nothing. A slip of the mouse among a card's own results must not make a loop."""
        grip = self._result_at(point)
        is_at_home = grip is not None and grip[0] == drag.source
        return is_at_home or not self.visibleRegion().contains(point.toPoint())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag = self._drag
        self._drag = None
        self.update()
        if drag and drag.end is not None and not self._is_idle(drag, event.position()):
            self.linked.emit(drag.source, drag.result, self._card_at(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        id = self._card_at(event.position())
        if id and event.button() == Qt.MouseButton.LeftButton:
            self._drag = None
            self.opened.emit(id)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key == Qt.Key.Key_Escape and self._drag:
            self._drag = None
            self.update()
        elif key in _STEPS and self.selected:
            self._step(self.selected, *_STEPS[key])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.selected:
            self.opened.emit(self.selected)
        else:
            super().keyPressEvent(event)

    def _step(self, start: str, across: int, down: int) -> None:
        """Pick the nearest card in a direction, preferring one that is in line."""
        here = self.places.slots[start]
        distances = {}
        for id, slot in self.places.slots.items():
            ahead = (slot.column - here.column) * across + (slot.row - here.row) * down
            aside = abs((slot.column - here.column) * down + (slot.row - here.row) * across)
            if ahead > 0:
                distances[id] = ahead + 2 * aside
        if distances:
            nearest = min(distances, key=lambda id: distances[id])
            self.picked.emit(nearest)
            self.pointed.emit(self.places.cards[nearest])

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            id = self._card_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), tip(self.cards[id].description()) if id else "", self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.rect(), COLOURS["input"])
            # The selected card's arrows are painted last and boldest, since arrows to one card share their lanes.
            for arrow in sorted(self.places.arrows, key=lambda arrow: arrow.source == self.selected):
                colour = self.cards[arrow.source].colours[arrow.result]
                if arrow.source == self.selected:
                    paint_arrow(painter, arrow.points, colour, 2.6)
                else:
                    paint_arrow(painter, arrow.points, blend(colour, COLOURS["input"], 0.3), 1.4)
            for id, box in self.places.cards.items():
                paint_card(painter, box, self.cards[id], id == self.selected)
            if self._drag and self._drag.end is not None:
                self._paint_drag(painter, self._drag, self._drag.end)

    def _paint_drag(self, painter: QPainter, drag: _Drag, end: QPointF) -> None:
        """The arrow in hand, with what letting go of it would do."""
        start = port(self.places.cards[drag.source], drag.result)
        paint_arrow(painter, [start, end], self.cards[drag.source].colours[drag.result], 2.6)
        if self._is_idle(drag, end):
            return
        target = self._card_at(end)
        if target is None:
            words = "The campaign ends"
        else:
            words = "Fight it again" if target == drag.source else "Go on to this"
        paint_badge(painter, end + QPointF(12, 10), words, COLOURS["accent"])


class DiagramArea(QScrollArea):
    """Scrolls a diagram, which wraps to its width."""

    def __init__(self, diagram: Diagram) -> None:
        super().__init__(widgetResizable=True)
        self._diagram = diagram
        self.setWidget(diagram)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        diagram.pointed.connect(self.reveal)

    def reveal(self, part: QRectF) -> None:
        centre = part.center().toPoint()
        margin_x = int(part.width() / 2) + _SCROLL_MARGIN
        margin_y = int(part.height() / 2) + _SCROLL_MARGIN
        self.ensureVisible(centre.x(), centre.y(), margin_x, margin_y)

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Room is always left for the scroll bar, or its coming and going would wrap the diagram again.
        self._diagram.fit_width(self.width() - self.verticalScrollBar().sizeHint().width())
        super().resizeEvent(event)
