"""The panel under the map: the scenario's problems, and its undo history."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHeaderView, QListWidget, QTabWidget, QTreeWidget, QTreeWidgetItem

from engine.model.problems import Problem
from engine.play.design.fixes import remedy
from studio.document.document import Document
from studio.widgets.dialogs import reporting
from studio.widgets.parts import configured, named, tip
from studio.widgets.theme import COLOURS, icon

_MOST_LISTED = 500


class Notices(QTabWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._others = list[Problem]()
        self.problems = configured(named(QTreeWidget(), "Problems"), rootIsDecorated=False, uniformRowHeights=True)
        self.history = named(QListWidget(), "History")
        self.problems.setHeaderLabels(["Problem", "Where", "Remedy"])
        self.problems.header().setStretchLastSection(False)
        self.problems.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.problems.setColumnWidth(1, 64)
        self.problems.setColumnWidth(2, 250)
        self.problems.itemClicked.connect(self._clicked)
        self.history.setUniformItemSizes(True)
        self.history.clicked.connect(lambda index: document.go_to_step(index.row()))
        self.addTab(self.problems, "Problems")
        self.addTab(self.history, "History")
        self.setMinimumHeight(96)
        document.checker.checked.connect(self._list_problems)
        document.stepped.connect(self._list_steps)
        self.currentChanged.connect(self._list_steps)

    def showEvent(self, event: QShowEvent) -> None:
        self._list_problems()
        self._list_steps()

    def add_to_list(self, others: list[Problem]) -> None:
        """List these after the scenario's own, in place of any given before."""
        self._others = others
        self._list_problems()

    def _clicked(self, item: QTreeWidgetItem, column: int) -> None:
        """A remedy is applied only while the list is up to date, so that it finds the fault as it was described."""
        document = self._document
        problem = item.data(0, Qt.ItemDataRole.UserRole)
        if problem and column == 2 and (fix := remedy(problem, document.ruleset)) and document.checker.current:
            title, make = fix
            with reporting(self):
                document.interrupted.emit()
                document.do(title, make(problem, document.scenario, document.ruleset))
        else:
            document.sought.emit(problem)

    def _list_problems(self) -> None:
        if not self.isVisible():
            return
        problems = self._document.checker.problems + self._others
        board = self._document.board
        icons = {"error": icon("close-circle", "error"), "warning": icon("alert", "warning")}
        self.setTabText(0, f"Problems  {len(problems):,}" if problems else "Problems")
        self.problems.clear()
        for problem in problems[:_MOST_LISTED]:
            item = QTreeWidgetItem([problem.message, board.number(problem.at) if problem.at else "", problem.remedy])
            item.setIcon(0, icons[problem.severity])
            item.setToolTip(0, tip(str(problem)))
            fix = remedy(problem, self._document.ruleset)
            item.setForeground(2, COLOURS["accent" if fix else "muted"])
            if fix:
                item.setText(2, fix[0])
                item.setIcon(2, icon("auto-fix", "accent"))
            item.setData(0, Qt.ItemDataRole.UserRole, problem)
            self.problems.addTopLevelItem(item)
        if not problems and self._document.checker.current:
            item = QTreeWidgetItem(self.problems, ["No problems. The scenario is ready to play."])
            item.setIcon(0, icon("check-circle", "good"))

    def _list_steps(self) -> None:
        if self.history.isVisible():
            history = self._document.history
            self.history.clear()
            first = "As opened" if history.reaches_start else "The earliest that is still kept"
            self.history.addItems([first, *(step.name for step in [*history.done, *reversed(history.undone)])])
            for index in range(len(history.done) + 1, self.history.count()):
                self.history.item(index).setForeground(COLOURS["faint"])
            self.history.setCurrentRow(len(history.done))
