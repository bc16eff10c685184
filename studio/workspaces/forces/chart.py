"""The organisation chart on screen. Clicking selects."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from studio.document.document import Document
from studio.render.org_chart import OrgChart
from studio.widgets.theme import COLOURS
from studio.workspaces.shared.force_tree import Ref


class Chart(QWidget):
    chosen = Signal(object)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._selected = list[Ref]()
        self.chart: OrgChart | None = None

    def refill(self) -> None:
        self.chart = OrgChart(self._document.scenario, self._document.staff)
        self.setMinimumSize(self.chart.size.toSize())
        self.update()

    def select(self, refs: list[Ref]) -> None:
        self._selected = refs
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.chart:
            with QPainter(self) as painter:
                self.chart.paint(painter, QRectF(event.rect()), COLOURS["text"], set(self._selected))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        hit = [node.ref for node in (self.chart.nodes if self.chart else []) if node.box.contains(event.position())]
        adding = event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
        self.chosen.emit(list(dict.fromkeys(self._selected + hit)) if adding else hit)
