"""One side's order of battle under its totals."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from engine.model.records import Country, Formation, Unit
from engine.model.scenario import Scenario
from engine.model.words import counted
from studio.document.document import Document
from studio.widgets.parts import column, label, row
from studio.workspaces.shared.force_tree import Column, ForceTree

_LONGEST_TITLE = 40


def _side_of(scenario: Scenario, country: Country) -> str | None:
    """A country's side, or None if it is neutral or its side is missing."""
    return country.side if country.side in scenario.sides else None


class SidePane(QWidget):
    """The tree of one side's forces. The side None is the neutral countries."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.tree = ForceTree(document, [Column("Points", 64, self._unit_points, self._group_points)])
        self.name = label(role="title")
        self.totals = label(role="muted", wrap=True)
        self._colour_bar = label()
        self._colour_bar.setFixedSize(6, 42)
        layout = QVBoxLayout(self)
        layout.addWidget(row(self._colour_bar, column(self.name, self.totals, spacing=0), spacing=10))
        layout.addWidget(self.tree, 1)

    def _points(self, units: list[Unit]) -> int:
        return sum(map(self._document.staff.value, units))

    def _unit_points(self, unit: Unit) -> str:
        return f"{self._document.staff.value(unit):,}"

    def _group_points(self, formation: Formation | None, units: list[Unit]) -> str:
        return f"{self._points(units):,}"

    def show_side(self, side: str | None) -> None:
        """Show a side's forces. The neutral pane hides itself if there are no neutrals."""
        scenario = self._document.scenario
        countries = [country for country in scenario.countries.values() if _side_of(scenario, country) == side]
        formations = [formation for formation in scenario.formations.values() if scenario.side_of(formation) == side]
        units = [unit for unit in scenario.units.values() if scenario.side_of(unit) == side]
        self.tree.fill(countries)
        self.setVisible(side is not None or bool(countries))
        self.name.setText(scenario.sides[side].title[:_LONGEST_TITLE] if side else "Neutral")
        totals = (
            counted(len(formations), "formation"),
            counted(len(units), "unit"),
            counted(self._points(units), "point"),
        )
        self.totals.setText("  ·  ".join(totals))
        colour = self._document.pieces.side_colours.side(side)
        self._colour_bar.setStyleSheet(f"background: {colour}; border-radius: 3px")
