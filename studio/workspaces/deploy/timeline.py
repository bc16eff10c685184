"""Reinforcements on a line of turns. Click or drag along a row to change when it arrives."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from engine.edit.edits import put
from studio.document.document import Document
from studio.render.counters import strong

_MOST_TURNS = 60


class Timeline(QTableWidget):
    """The last column is for a formation that waits to be released by a trigger."""

    chosen = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setAccessibleName("Reinforcements by turn")
        self._document = document
        self._ids = list[str]()
        self._turns = list[int | None]()
        self._row: int | None = None
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.horizontalHeader().setMinimumSectionSize(24)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setDefaultSectionSize(24)
        self.cellPressed.connect(self._grip)
        self.cellEntered.connect(self._slide)
        document.interrupted.connect(self._abandon)

    def refill(self) -> None:
        scenario = self._document.scenario
        side_colours = self._document.pieces.side_colours
        late = {id: formation for id, formation in scenario.formations.items() if formation.arrival}
        given = {formation.arrival.turn for formation in late.values() if formation.arrival and formation.arrival.turn}
        self._ids, self._turns = (
            list(late),
            [*sorted({*range(2, min(self._document.staff.turns(), _MOST_TURNS) + 1), *given}), None],
        )
        self.clearContents()
        self.setRowCount(len(late))
        self.setColumnCount(len(self._turns))
        self.setHorizontalHeaderLabels([str(turn or "Trigger") for turn in self._turns])
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setSectionResizeMode(len(self._turns) - 1, QHeaderView.ResizeMode.ResizeToContents)
        self.setVerticalHeaderLabels([formation.title[:30] for formation in late.values()])
        for row, formation in enumerate(late.values()):
            item = QTableWidgetItem(str(len(scenario.units_under(formation.id))))
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            item.setBackground(strong(side_colours.side(scenario.side_of(formation))))
            item.setForeground(QColor("#ffffff"))
            self.setItem(row, self._turns.index(formation.arrival.turn or None if formation.arrival else None), item)

    def _grip(self, row: int, column: int) -> None:
        self._row = row
        self.chosen.emit(self._ids[row])
        self._slide(row, column)

    def _slide(self, row: int, column: int) -> None:
        if self._row is not None and (formation := self._document.scenario.formations[self._ids[self._row]]).arrival:
            self._document.extend(
                put("formations", formation.but(arrival=formation.arrival.but(turn=self._turns[column])))
            )

    def _abandon(self) -> None:
        if self._row is not None:
            self._row = None
            self._document.cancel()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._row = None
        self._document.finish("Change an arrival")
