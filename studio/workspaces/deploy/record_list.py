"""A list of goals, grades, triggers or variants, with the buttons that change it."""

from typing import ClassVar, Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from engine.edit.edits import SetRecords, put
from engine.model.records import Record, fresh_ids
from studio.document.document import Document
from studio.widgets.dialogs import reporting_errors
from studio.widgets.parts import button, icon_button, label, row, tight
from studio.workspaces.deploy.cards import Card, CardList
from studio.workspaces.shared.deleting import delete_record

Listed = TypeVar("Listed", bound=Record)
_MOST_ROWS_COUNTED = 5


class RecordList(QWidget, Generic[Listed]):
    """Adding, editing, copying and deleting are each one undo step."""

    table: ClassVar[str]
    noun: ClassVar[str]
    id_stem: ClassVar[str]

    def __init__(self, document: Document, heading: str) -> None:
        super().__init__()
        self.document = document
        self.heading = label(heading, "strong")
        # It takes whatever room the buttons leave, so that a long name does not widen the list.
        self.heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.list = CardList(heading)
        self.add_button = button("Add…", self.add, "plus")
        self._selection_buttons = [
            icon_button("pencil-outline", f"Edit the {self.noun}", self.edit),
            icon_button("content-copy", f"Copy the {self.noun}", self._copy),
            icon_button("delete-outline", f"Delete the {self.noun}", self._delete),
        ]
        self.list.itemActivated.connect(self.edit)
        self.list.itemSelectionChanged.connect(self._enable_buttons)
        buttons = row(*self._selection_buttons, self.add_button, spacing=2)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(row(self.heading, tight(buttons), spacing=0))
        layout.addWidget(self.list, 1)

    def records(self) -> list[Listed]:
        """Those to list, in order."""
        return list(self.document.scenario.table(self.table).values())

    def card(self, record: Listed) -> Card:
        raise NotImplementedError

    def new_record(self, id: str) -> Listed:
        """What the editor starts with when one is added."""
        raise NotImplementedError

    def run_editor(self, record: Listed) -> Listed:
        """Let the designer change a record, which may not be in the scenario yet. Raises `Cancelled`."""
        raise NotImplementedError

    @property
    def selected(self) -> Listed | None:
        return self.document.scenario.table(self.table).get(self.list.selected_id or "")

    def refill(self) -> None:
        # Errors come first among the problems, and so must be entered last.
        problems = {
            problem.id: problem for problem in reversed(self.document.checker.problems) if problem.table == self.table
        }
        self.list.show_cards([self.card(record)._replace(problem=problems.get(record.id)) for record in self.records()])
        self._enable_buttons()

    def share_of_room(self) -> int:
        """Its stretch beside another list. The longer gets more, but never so much as to hide the other."""
        return min(len(self.list.cards), _MOST_ROWS_COUNTED) + 2

    def _enable_buttons(self) -> None:
        for selection_button in self._selection_buttons:
            selection_button.setEnabled(self.selected is not None)

    def _fresh_id(self) -> str:
        return next(fresh_ids(self.document.scenario.table(self.table), self.id_stem))

    def add(self) -> None:
        with reporting_errors(self):
            record = self.run_editor(self.new_record(self._fresh_id()))
            self.document.do(f"Add a {self.noun}", put(self.table, record))
            self.list.select(record.id)

    def edit(self) -> None:
        if record := self.selected:
            with reporting_errors(self):
                self.document.do(f"Edit a {self.noun}", put(self.table, self.run_editor(record)))

    def _copy(self) -> None:
        if record := self.selected:
            copy = record.but(id=self._fresh_id(), name=f"{record.name} (copy)" if record.name else "")
            place = list(self.document.scenario.table(self.table)).index(record.id) + 1
            self.document.do(f"Copy a {self.noun}", SetRecords(self.table, {copy.id: copy}, {copy.id: place}))
            self.list.select(copy.id)

    def _delete(self) -> None:
        if record := self.selected:
            with reporting_errors(self):
                delete_record(self, self.document, f"Delete a {self.noun}", self.table, record.id)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Delete:
            self._delete()
        else:
            super().keyPressEvent(event)
