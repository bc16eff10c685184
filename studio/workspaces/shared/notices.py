"""The panel under the map: the scenario's problems, and its undo history."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHeaderView, QListWidget, QListWidgetItem, QTabWidget, QTreeWidget, QTreeWidgetItem

from engine.edit.edits import together
from engine.model.problems import Problem
from engine.play.design.fixes import fix_for
from studio.document.document import Document
from studio.widgets.dialogs import reporting_errors
from studio.widgets.parts import configured, named, tip
from studio.widgets.theme import COLOURS, icon
from studio.workspaces.shared.deleting import agree_to_loose_ends

_MOST_LISTED = 500
_MESSAGE_COLUMN = 0
_PLACE_COLUMN = 1
_REMEDY_COLUMN = 2
_PROBLEM_ROLE = Qt.ItemDataRole.UserRole


class ProblemsPanel(QTabWidget):
    """A tab of problems, which lead to their places, and one of undo steps. Each is refilled only while in view."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._extra_problems: list[Problem] = []
        self.problems = configured(named(QTreeWidget(), "Problems"), rootIsDecorated=False, uniformRowHeights=True)
        self.problems.setHeaderLabels(["Problem", "Where", "Remedy"])
        self.problems.header().setStretchLastSection(False)
        self.problems.header().setSectionResizeMode(_MESSAGE_COLUMN, QHeaderView.ResizeMode.Stretch)
        self.problems.setColumnWidth(_PLACE_COLUMN, 64)
        self.problems.setColumnWidth(_REMEDY_COLUMN, 250)
        self.problems.itemClicked.connect(self._problem_clicked)
        self.history = named(QListWidget(), "History")
        self.history.setUniformItemSizes(True)
        self.history.clicked.connect(lambda index: document.go_to_step(index.row()))
        self.addTab(self.problems, "Problems")
        self.addTab(self.history, "History")
        self.setMinimumHeight(96)
        document.checker.checked.connect(self._list_problems)
        document.history_changed.connect(self._list_steps)
        self.currentChanged.connect(self._list_steps)

    def showEvent(self, event: QShowEvent) -> None:
        self._list_problems()
        self._list_steps()

    def set_extra_problems(self, problems: list[Problem]) -> None:
        """List these after the scenario's own, in place of any given before."""
        self._extra_problems = problems
        self._list_problems()

    def _problem_clicked(self, item: QTreeWidgetItem, column: int) -> None:
        """Apply a problem's remedy if that was clicked, or else go to the problem."""
        document = self._document
        problem = item.data(_MESSAGE_COLUMN, _PROBLEM_ROLE)
        fix = fix_for(problem, document.ruleset) if problem and column == _REMEDY_COLUMN else None
        # Only while the list is up to date will a remedy find the fault as it was described.
        if fix and document.checker.current:
            with reporting_errors(self):
                document.interrupted.emit()
                edit = fix.make_edit(problem, document.scenario, document.ruleset)
                tidying = agree_to_loose_ends(self, document, fix.deletes(problem, document.scenario))
                document.do(fix.title, together([tidying, edit]))
        else:
            document.problem_requested.emit(problem)

    def _list_problems(self) -> None:
        if not self.isVisible():
            return
        problems = self._document.checker.problems + self._extra_problems
        icons = {"error": icon("close-circle", "error"), "warning": icon("alert", "warning")}
        self.setTabText(0, f"Problems  {len(problems):,}" if problems else "Problems")
        self.problems.setColumnHidden(_PLACE_COLUMN, not any(problem.at for problem in problems))
        self.problems.clear()
        for problem in problems[:_MOST_LISTED]:
            item = self._problem_item(problem)
            item.setIcon(_MESSAGE_COLUMN, icons[problem.severity])
            self.problems.addTopLevelItem(item)
        if not problems and self._document.checker.current:
            item = QTreeWidgetItem(self.problems, ["No problems. The scenario is ready to play."])
            item.setIcon(_MESSAGE_COLUMN, icon("check-circle", "good"))

    def _problem_item(self, problem: Problem) -> QTreeWidgetItem:
        place = self._document.board.number(problem.at) if problem.at else ""
        item = QTreeWidgetItem([problem.message, place, problem.remedy])
        item.setToolTip(_MESSAGE_COLUMN, tip(str(problem)))
        item.setData(_MESSAGE_COLUMN, _PROBLEM_ROLE, problem)
        if fix := fix_for(problem, self._document.ruleset):
            item.setText(_REMEDY_COLUMN, fix.title)
            item.setIcon(_REMEDY_COLUMN, icon("auto-fix", "accent"))
            item.setForeground(_REMEDY_COLUMN, COLOURS["accent"])
        else:
            item.setForeground(_REMEDY_COLUMN, COLOURS["muted"])
        return item

    def _list_steps(self) -> None:
        if not self.history.isVisible():
            return
        history = self._document.history
        self.history.clear()
        self.history.addItem("As opened" if history.reaches_start else "The earliest that is still kept")
        self.history.addItems([step.name for step in history.done])
        for step in reversed(history.undone):
            item = QListWidgetItem(step.name, self.history)
            item.setForeground(COLOURS["faint"])
        self.history.setCurrentRow(len(history.done))
