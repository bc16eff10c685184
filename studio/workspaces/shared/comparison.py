"""Two types of equipment side by side, with a chart of each one's chance of killing the other."""

from PySide6.QtWidgets import QComboBox, QDialog, QVBoxLayout, QWidget

from engine.model.records import Entry
from engine.model.scenario import Scenario
from studio.document.document import Document
from studio.widgets.line_chart import Curve, LineChart
from studio.widgets.parts import FactSheet, column, label, named, row, searchable

_INKS = ("#4f93d8", "#e0705a")


def known_entries(document: Document, table: str) -> dict[str, Entry]:
    """The scenario's own rows of a list, and then the library's others by name."""
    own = document.scenario.table(table)
    library = document.ruleset.catalogue.lists.get(table, {})
    return own | {
        entry.id: entry for entry in sorted(library.values(), key=lambda entry: entry.title) if entry.id not in own
    }


class Comparison(QDialog):
    def __init__(self, parent: QWidget, document: Document, table: str, first: str | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Compare")
        self._document = document
        self._table = table
        self._entries = known_entries(document, table)
        self.boxes = [named(QComboBox(), name) for name in ("The first type", "The second type")]
        self.sheets = [FactSheet(), FactSheet()]
        self.chart = LineChart("Range in hexes", "{:.0%}".format)
        self.chart.setMinimumSize(640, 330)
        ids = list(self._entries)
        start = ids.index(first) if first in ids else 0
        for box, index in zip(self.boxes, (start, (start + 1) % max(len(ids), 1)), strict=True):
            searchable(box, [entry.title for entry in self._entries.values()]).setCurrentIndex(index)
            box.currentIndexChanged.connect(self._compare)
        layout = QVBoxLayout(self)
        layout.addWidget(
            row(*(column(box, sheet, None) for box, sheet in zip(self.boxes, self.sheets, strict=True)), spacing=20)
        )
        layout.addWidget(
            label("The chance that one volley from one piece kills a halted target in the open", "section")
        )
        layout.addWidget(self.chart, 1)
        self.resize(860, 600)
        self._compare()

    def _compare(self) -> None:
        entries = list(self._entries.values())
        scenario = self._document.scenario
        pair = [entries[box.currentIndex()] for box in self.boxes if box.currentIndex() >= 0]
        lists = {self._table: {entry.id: entry for entry in pair}}
        staff = self._document.ruleset.staff(
            Scenario(scenario.ruleset, scenario.board, settings=scenario.settings, lists=lists)
        )
        curves = []
        for firer, target, sheet, colour in zip(pair, pair[::-1], self.sheets, _INKS, strict=False):
            sheet.show_facts(staff.entry_report(self._table, firer.id))
            for place, (aspect, chances) in enumerate(staff.kill_chances(self._table, firer.id, target.id).items()):
                curves.append(
                    Curve(f"{firer.title}{f', at the {aspect}' if aspect else ''}", colour, place > 0, chances)
                )
        longest = max((hexes for curve in curves for hexes, chance in enumerate(curve.values, 1) if chance), default=1)
        self.chart.show_curves([curve._replace(values=[*curve.values, 0][: longest + 1]) for curve in curves], 1)
