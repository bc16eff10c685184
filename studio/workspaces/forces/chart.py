"""The organisation chart on screen. Clicking selects."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from studio.document.document import Document
from studio.render.org_chart import OrgChart
from studio.widgets.theme import COLOURS
from studio.workspaces.shared.refs import Ref


class Chart(QWidget):
    """Shows the forces as an organisation chart."""

    chosen = Signal(object)
    """The `Ref`s that the designer has selected."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._selected: list[Ref] = []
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
        nodes = self.chart.nodes if self.chart else []
        clicked = [node.ref for node in nodes if node.box.contains(event.position())]
        is_adding = event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
        if is_adding:
            self.chosen.emit(self._selected + [ref for ref in clicked if ref not in self._selected])
        else:
            self.chosen.emit(clicked)
