"""A game's reports, as the ruleset draws them up for one seat."""

from collections.abc import Callable
from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QTabWidget, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from engine.grid.hexes import Hex
from engine.play.game import Game
from engine.play.option_summary import optional_rules, terms
from engine.play.sitting import KIND_TITLES
from engine.play.views import Facts, Line, Report, View
from studio.document.document import Document
from studio.widgets.dialogs import reporting, run_dialog
from studio.widgets.parts import FactSheet, button, column, configured, label, named, row, scrolling
from studio.workspaces.play.result import standing
from studio.workspaces.play.table import Table
from studio.workspaces.shared.comparison import Comparison

_PLACE = Qt.ItemDataRole.UserRole


def _conditions(table: Table, game: Game, view: View) -> Facts:
    scenario = game.scenario
    leaders = [side for side, points in view.scores.items() if points == max(view.scores.values())]
    side = (
        scenario.sides.get(scenario.side_of(scenario.seats[table.viewing_seat]) or "") if table.viewing_seat else None
    )
    facts = [
        ("Scenario", scenario.about.title),
        ("Briefing", scenario.about.briefing),
        ("Your orders", side.briefing if side else ""),
        *view.situation(),
        ("Played as", KIND_TITLES[table.sitting.kind] + ", with no undo" * (not table.sitting.undo)),
        *(
            (seat.title, f"Computer, {level}" if (level := table.sitting.level(id)) else "Human")
            for id, seat in scenario.seats.items()
        ),
        ("Optional rules", ", ".join(optional_rules(game.ruleset, scenario)) or "None"),
        ("Set-up", "\n".join(terms(game.ruleset, scenario)[:-1])),
        ("In the lead", scenario.sides[leaders[0]].title if len(leaders) == 1 else "Neither side"),
        (
            "Campaign",
            standing(scenario, table.campaign.after(scenario, game.outcome), bool(game.outcome))
            if table.campaign
            else "",
        ),
        ("Designed by", scenario.about.author),
        ("Map", scenario.board.survey.credit),
        ("Version", f"Hexfront {version('hexfront')}, {game.ruleset.id} rules revision {game.ruleset.revision}"),
    ]
    return [fact for fact in facts if fact[1]]


class Reports(QDialog):
    def __init__(
        self, parent: QWidget, document: Document, table: Table, overview: QWidget, reveal: Callable[[Hex], None]
    ) -> None:
        super().__init__(parent)
        game = table.shown
        view = table.view
        assert game is not None
        assert view is not None
        self.setWindowTitle("Reports")
        self._document = document
        self._reveal = reveal
        self.tabs = QTabWidget()
        self.conditions = FactSheet()
        self.trees = {report.title: self._tree(report) for report in view.reports()}
        for title, tree in self.trees.items():
            self.tabs.addTab(tree, title)
        if view.standings():
            self.tabs.insertTab(1, overview, "The whole map")
        self.conditions.show_facts(_conditions(table, game, view))
        self.tabs.addTab(scrolling(column(self.conditions, None, margin=10)), "Conditions")
        compare = [button("Compare two types…", self._compare, "chart-line")] if game.ruleset.compares else []
        layout = QVBoxLayout(self)
        layout.addWidget(self.tabs, 1)
        layout.addWidget(
            row(*compare, label("Double-click a unit to go to it.", "muted"), None, button("Close", self.accept))
        )
        self.resize(1040, 640)

    def _tree(self, report: Report) -> QTreeWidget:
        tree = configured(named(QTreeWidget(), "Report"), uniformRowHeights=True)
        tree.setHeaderLabels(list(report.headings))

        def add(parent: QTreeWidget | QTreeWidgetItem, line: Line) -> None:
            item = QTreeWidgetItem(parent, list(line.cells))
            item.setData(0, _PLACE, None if line.parts or line.at is None else list(line.at))
            for part in line.parts:
                add(item, part)
            item.setExpanded(line.at is None and not any(line.cells[1:]))

        for line in report.lines:
            add(tree, line)
        tree.header().setStretchLastSection(False)
        tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        tree.header().setSectionResizeMode(
            0 if report.headings[-1] else len(report.headings) - 1, QHeaderView.ResizeMode.Stretch
        )
        tree.itemDoubleClicked.connect(self._go_to)
        return tree

    def _go_to(self, item: QTreeWidgetItem) -> None:
        if at := item.data(0, _PLACE):
            self._reveal(Hex(*at))
            self.accept()

    def _compare(self) -> None:
        with reporting(self):
            run_dialog(Comparison(self, self._document, self._document.ruleset.compares, None))
