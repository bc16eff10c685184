"""Goals as lines of a list, each with a mark for how it stands."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from engine.model.records import Side
from engine.model.scenario import Scenario
from engine.play.victory.reports import STATUS_WORDS, GoalReport, Status
from studio.widgets.parts import label, row
from studio.widgets.theme import COLOURS, icon


class _Mark(NamedTuple):
    icon: str
    colour: str


MARKS: dict[Status, _Mark] = {
    "met": _Mark("check-circle", "good"),
    "failed": _Mark("close-circle", "error"),
    "on_course": _Mark("arrow-right-circle-outline", "good"),
    "behind": _Mark("circle-outline", "warning"),
    "unknown": _Mark("help-circle-outline", "muted"),
}
"""Each has a shape of its own, so that none rests on colour alone."""

_MARK_BOX = QRect(2, 3, 18, 18)
_PRESSING_KEYS = (Qt.Key.Key_Space, Qt.Key.Key_Return)


def sides_in_order(scenario: Scenario, own: Side | None) -> list[Side]:
    """The sides, with the viewer's own first."""
    return sorted(scenario.sides.values(), key=lambda side: side != own)


def side_by_side(columns: Iterable[QWidget]) -> QWidget:
    """Some columns of equal width, whatever they hold."""
    parts = list(columns)
    for part in parts:
        policy = part.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
        part.setSizePolicy(policy)
    return row(*parts, spacing=20)


class GoalLine(QWidget):
    """A goal with its mark, its status in words and its figures. Given `go_to`, it can be clicked."""

    def __init__(self, report: GoalReport, go_to: Callable[[], None] | None = None, coloured: bool = True) -> None:
        super().__init__()
        self.report = report
        self._go_to = go_to
        mark = MARKS[report.status]
        self._icon = icon(mark.icon, mark.colour if coloured else "muted")
        standing = STATUS_WORDS[report.status]
        if report.figures:
            standing += f"  ·  {report.figures}"
        self.standing = label(standing, "muted", wrap=True)
        self.standing.setStyleSheet("font-size: 12px")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(_MARK_BOX.right() + 6, 2, 2, 2)
        layout.setSpacing(0)
        layout.addWidget(label(report.text, wrap=True))
        layout.addWidget(self.standing)
        self.setAccessibleName(f"{report.text} {standing}")
        if go_to:
            self.setToolTip("Show it on the map")
            self.setCursor(Qt.CursorShape.PointingHandCursor)
            self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._go_to and (self.underMouse() or self.hasFocus()):
                painter.fillRect(self.rect(), COLOURS["hover"])
            self._icon.paint(painter, _MARK_BOX)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._go_to and event.button() == Qt.MouseButton.LeftButton:
            self._go_to()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._go_to and event.key() in _PRESSING_KEYS:
            self._go_to()
        else:
            super().keyPressEvent(event)
