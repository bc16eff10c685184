"""Reinforcements on a line of turns. Click or drag along a row to change when it arrives."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from engine.edit.edits import put
from engine.model.records import Formation
from studio.document.document import Document
from studio.render.counters import strong

_FIRST_ARRIVAL_TURN = 2
_MOST_TURNS = 60
"""A later turn gets a column only if something arrives in it."""


def _arrival_turn(formation: Formation) -> int | None:
    """When a reinforcement arrives, or None if it waits for a trigger."""
    if formation.arrival and formation.arrival.turn:
        return formation.arrival.turn
    return None


class Timeline(QTableWidget):
    """A row for each reinforcement and a column for each turn. The last column is for waiting on a trigger."""

    chosen = Signal(str)
    """The id of the formation whose row has been pressed."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setAccessibleName("Reinforcements by turn")
        self._document = document
        self._formation_ids: list[str] = []
        self._column_turns: list[int | None] = []
        self._dragged_row: int | None = None
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.horizontalHeader().setMinimumSectionSize(24)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setDefaultSectionSize(24)
        self.cellPressed.connect(self._begin_drag)
        self.cellEntered.connect(self._drag_to)
        document.interrupted.connect(self._abandon_drag)

    def refill(self) -> None:
        reinforcements = [formation for formation in self._document.scenario.formations.values() if formation.arrival]
        self._formation_ids = [formation.id for formation in reinforcements]
        self._column_turns = [*self._turns_to_show(reinforcements), None]
        self.clearContents()
        self.setRowCount(len(reinforcements))
        self.setColumnCount(len(self._column_turns))
        self.setHorizontalHeaderLabels([str(turn or "Trigger") for turn in self._column_turns])
        self.setVerticalHeaderLabels([formation.title[:30] for formation in reinforcements])
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(self.columnCount() - 1, QHeaderView.ResizeMode.ResizeToContents)
        for row, formation in enumerate(reinforcements):
            column = self._column_turns.index(_arrival_turn(formation))
            self.setItem(row, column, self._item_for(formation))

    def _turns_to_show(self, reinforcements: list[Formation]) -> list[int]:
        last_turn = min(self._document.staff.turns(), _MOST_TURNS)
        turns = set(range(_FIRST_ARRIVAL_TURN, last_turn + 1))
        for formation in reinforcements:
            if turn := _arrival_turn(formation):
                turns.add(turn)
        return sorted(turns)

    def _item_for(self, formation: Formation) -> QTableWidgetItem:
        """A cell in the side's colour, with the number of units that arrive."""
        scenario = self._document.scenario
        colour = self._document.pieces.side_colours.side(scenario.side_of(formation))
        item = QTableWidgetItem(str(len(scenario.units_under(formation.id))))
        item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        item.setBackground(strong(colour))
        item.setForeground(QColor("#ffffff"))
        return item

    def _begin_drag(self, row: int, column: int) -> None:
        self._dragged_row = row
        self.chosen.emit(self._formation_ids[row])
        self._drag_to(row, column)

    def _drag_to(self, row: int, column: int) -> None:
        """Move the dragged arrival to a column's turn, whichever row the pointer has strayed into."""
        if self._dragged_row is None:
            return
        formation = self._document.scenario.formations[self._formation_ids[self._dragged_row]]
        if formation.arrival:
            arrival = formation.arrival.but(turn=self._column_turns[column])
            self._document.extend(put("formations", formation.but(arrival=arrival)))

    def _abandon_drag(self) -> None:
        if self._dragged_row is not None:
            self._dragged_row = None
            self._document.cancel()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._dragged_row = None
        self._document.finish("Change an arrival")
