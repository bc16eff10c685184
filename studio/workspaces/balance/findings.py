"""The list of what the lab has found, each with something to try."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from engine.balance.findings import FEWEST_GAMES
from engine.model.board import Board
from engine.model.problems import Problem
from studio.publish.balance_games import GameSet
from studio.widgets.parts import configured, tip
from studio.widgets.theme import COLOURS, icon

_MESSAGE_COLUMN = 0
_PLACE_COLUMN = 1
_REMEDY_COLUMN = 2
_PROBLEM_ROLE = Qt.ItemDataRole.UserRole


class Findings(QTreeWidget):
    """`go_to` is given the finding that is clicked, or None for the row that says that there are none."""

    def __init__(self, go_to: Callable[[Problem | None], object]) -> None:
        super().__init__()
        configured(self, rootIsDecorated=False, uniformRowHeights=True, accessibleName="Findings")
        self.setHeaderLabels(["Finding", "Where", "What to try"])
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(_MESSAGE_COLUMN, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(_PLACE_COLUMN, 64)
        self.setColumnWidth(_REMEDY_COLUMN, 400)
        self.itemClicked.connect(lambda item: go_to(item.data(_MESSAGE_COLUMN, _PROBLEM_ROLE)))
        self._shown: tuple[list[Problem], bool] | None = None
        """What the rows were made from, so that live results do not disturb them unless it changes."""

    def show_games(self, games: GameSet | None) -> None:
        found = games.findings if games else []
        has_enough_games = games is not None and games.summary.games >= FEWEST_GAMES
        if self._shown == (found, has_enough_games):
            return
        self._shown = found, has_enough_games
        self.clear()
        if games:
            for problem in found:
                self._add_finding(problem, games.summary.scenario.board)
        if has_enough_games and not found:
            item = QTreeWidgetItem(self, ["Nothing stands out."])
            item.setIcon(_MESSAGE_COLUMN, icon("check-circle", "good"))

    def _add_finding(self, problem: Problem, board: Board) -> None:
        place = board.number(problem.at) if problem.at else ""
        item = QTreeWidgetItem(self, [problem.message, place, problem.remedy])
        if problem.severity == "error":
            item.setIcon(_MESSAGE_COLUMN, icon("close-circle", "error"))
        else:
            item.setIcon(_MESSAGE_COLUMN, icon("lightbulb-on-outline", "accent"))
        item.setToolTip(_MESSAGE_COLUMN, tip(str(problem)))
        item.setData(_MESSAGE_COLUMN, _PROBLEM_ROLE, problem)
        item.setForeground(_REMEDY_COLUMN, COLOURS["muted"])
