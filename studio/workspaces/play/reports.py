"""A game's reports, as the ruleset draws them up for one seat."""

from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QTabWidget, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from engine.grid.hexes import Hex
from engine.model.calendar import date_in_words
from engine.play.campaign.model import Progress
from engine.play.game import Game
from engine.play.option_summary import optional_rules, terms
from engine.play.sitting import KIND_TITLES
from engine.play.victory.briefing import victory_terms
from engine.play.views import Facts, Line, Report, View
from studio.document.document import Document
from studio.widgets.dialogs import reporting_errors, run_dialog
from studio.widgets.line_chart import LineChart
from studio.widgets.minimap import Minimap
from studio.widgets.parts import FactSheet, button, column, configured, label, named, row, scrolling
from studio.workspaces.play.campaign.veterans_card import veterans_report
from studio.workspaces.play.result import campaign_standing, chart_points
from studio.workspaces.play.scene import Scene
from studio.workspaces.play.seating import Seating
from studio.workspaces.play.seats import COMPUTER_PLAYERS
from studio.workspaces.shared.comparison import Comparison

_HEX = Qt.ItemDataRole.UserRole
_LONGEST_SIDE_NAME = 24


def _leader(game: Game, view: View) -> str:
    leaders = [side for side, points in view.scores.items() if points == max(view.scores.values())]
    return game.scenario.sides[leaders[0]].title if len(leaders) == 1 else "Neither side"


def _players(game: Game, seating: Seating) -> Facts:
    played_as = KIND_TITLES[seating.sitting.kind]
    if not seating.sitting.undo:
        played_as += ", with no undo"
    facts = [("Played as", played_as)]
    for seat in game.scenario.seats.values():
        level = seating.sitting.level(seat.id)
        facts.append((seat.title, COMPUTER_PLAYERS[level] if level else "Human"))
    return facts


def _conditions(game: Game, view: View, seating: Seating, campaign: Progress | None) -> Facts:
    """What is being played, how and by whom. Headings with nothing to say are left out."""
    scenario = game.scenario
    side = seating.viewing_side
    *side_options, _ = terms(game.ruleset, scenario)
    standing = ""
    if campaign:
        standing = campaign_standing(scenario, campaign.after(scenario, game.outcome), bool(game.outcome))
    staff = game.ruleset.staff(scenario)
    facts = [
        ("Scenario", scenario.about.title),
        ("Date", date_in_words(scenario, game.ruleset.schema, view.turn)),
        ("Briefing", scenario.about.briefing),
        ("Your orders", side.briefing if side else ""),
        *(
            (f"How {winner.title[:_LONGEST_SIDE_NAME]} wins", "\n".join(victory_terms(staff, id, seating.reader)))
            for id, winner in scenario.sides.items()
        ),
        *view.situation(),
        *_players(game, seating),
        ("Optional rules", ", ".join(optional_rules(game.ruleset, scenario)) or "None"),
        ("Set-up", "\n".join(side_options)),
        ("Ahead on points" if scenario.goals else "In the lead", _leader(game, view)),
        ("Campaign", standing),
        ("Designed by", scenario.about.author),
        ("Map", scenario.board.survey.credit),
        ("Version", f"Hexfront {version('hexfront')}, {game.ruleset.id} rules revision {game.ruleset.revision}"),
    ]
    return [(heading, text) for heading, text in facts if text]


def _add_line(parent: QTreeWidget | QTreeWidgetItem, line: Line) -> None:
    """Add a line of a report, with its parts under it. A mere heading starts open."""
    item = QTreeWidgetItem(parent, list(line.cells))
    if line.at is not None and not line.parts:
        item.setData(0, _HEX, list(line.at))
    for part in line.parts:
        _add_line(item, part)
    item.setExpanded(line.at is None and not any(line.cells[1:]))


class Reports(QDialog):
    """A tab for each of the view's reports, one for the whole map and the points so far, and one for the conditions."""

    def __init__(
        self, parent: QWidget, document: Document, game: Game, seating: Seating, campaign: Progress | None, scene: Scene
    ) -> None:
        super().__init__(parent)
        view = game.view(seating.viewing_seat)
        self._document = document
        self.setWindowTitle("Reports")
        self.tabs = QTabWidget()
        reports = list(view.reports())
        if veterans := veterans_report(game.scenario, campaign, seating.viewing_seat):
            reports.append(veterans)
        self.trees = {report.title: self._tree(report) for report in reports}
        for title, tree in self.trees.items():
            self.tabs.addTab(tree, title)
        if view.standings():
            self.tabs.insertTab(1, self._overview(game, view, scene), "The whole map")
        self.conditions = FactSheet()
        self.conditions.show_facts(_conditions(game, view, seating, campaign))
        self.tabs.addTab(scrolling(column(self.conditions, None, margin=10)), "Conditions")

        footer = [label("Double-click a unit to go to it.", "muted"), None, button("Close", self.accept)]
        if game.ruleset.compares:
            footer.insert(0, button("Compare two types…", self._compare, "chart-line"))
        layout = QVBoxLayout(self)
        layout.addWidget(self.tabs, 1)
        layout.addWidget(row(*footer))
        self.resize(1040, 640)

    def _overview(self, game: Game, view: View, scene: Scene) -> QWidget:
        minimap = Minimap(scene.terrain_cache, self._document.camera, lambda: scene.pieces)
        minimap.extra_layer = scene
        minimap.setMinimumWidth(560)
        chart = LineChart("", "{:,.0f}".format)
        chart.setMinimumWidth(360)
        chart_points(chart, game.scenario, view.standings())
        return row(minimap, chart)

    def _tree(self, report: Report) -> QTreeWidget:
        tree = configured(named(QTreeWidget(), "Report"), uniformRowHeights=True)
        tree.setHeaderLabels(list(report.headings))
        for line in report.lines:
            _add_line(tree, line)
        # A last column with no heading holds running text, and so takes the spare width.
        widest_column = 0 if report.headings[-1] else len(report.headings) - 1
        header = tree.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(widest_column, QHeaderView.ResizeMode.Stretch)
        tree.itemDoubleClicked.connect(self._go_to)
        return tree

    def _go_to(self, item: QTreeWidgetItem) -> None:
        if at := item.data(0, _HEX):
            self._document.camera.reveal(Hex(*at))
            self.accept()

    def _compare(self) -> None:
        with reporting_errors(self):
            run_dialog(Comparison(self, self._document, self._document.ruleset.compares, None))
