"""Two types of equipment side by side, with a chart of each one's chance of killing the other."""

from PySide6.QtWidgets import QComboBox, QDialog, QVBoxLayout, QWidget

from engine.model.records import Entry
from engine.model.scenario import Scenario
from engine.play.staff import Staff
from studio.document.document import Document
from studio.widgets.line_chart import Curve, LineChart
from studio.widgets.parts import FactSheet, column, label, named, row, searchable

_CURVE_COLOURS = ("#4f93d8", "#e0705a")
_CHART_TITLE = "The chance that one volley from one piece kills a halted target in the open"


def known_entries(document: Document, table: str) -> dict[str, Entry]:
    """The scenario's own rows of a list, and then the library's others by name."""
    entries = dict(document.scenario.table(table))
    library = document.ruleset.catalogue.lists.get(table, {})
    for entry in sorted(library.values(), key=lambda entry: entry.title):
        entries.setdefault(entry.id, entry)
    return entries


def _trimmed(curves: list[Curve]) -> list[Curve]:
    """The curves, cut off one hex beyond the longest range at which any can kill, so that each falls to zero."""
    ranges = [hexes for curve in curves for hexes, chance in enumerate(curve.values, start=1) if chance]
    longest = max(ranges, default=1)
    return [curve._replace(values=[*curve.values, 0][: longest + 1]) for curve in curves]


class Comparison(QDialog):
    """Compares any two entries of a list. It opens on `first`, if that is given, and the one after it."""

    def __init__(self, parent: QWidget, document: Document, table: str, first: str | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Compare")
        self._document = document
        self._table = table
        self._entries = list(known_entries(document, table).values())
        self.boxes = [named(QComboBox(), "The first type"), named(QComboBox(), "The second type")]
        self.sheets = [FactSheet(), FactSheet()]
        self.chart = LineChart("Range in hexes", "{:.0%}".format)
        self.chart.setMinimumSize(640, 330)
        self._fill_boxes(first)
        halves = [column(box, sheet, None) for box, sheet in zip(self.boxes, self.sheets, strict=True)]
        layout = QVBoxLayout(self)
        layout.addWidget(row(*halves, spacing=20))
        layout.addWidget(label(_CHART_TITLE, "section"))
        layout.addWidget(self.chart, 1)
        self.resize(860, 600)
        self._compare()

    def _fill_boxes(self, first: str | None) -> None:
        ids = [entry.id for entry in self._entries]
        first_index = ids.index(first) if first in ids else 0
        second_index = first_index + 1 if first_index + 1 < len(ids) else 0
        for box, index in zip(self.boxes, (first_index, second_index), strict=True):
            searchable(box, [entry.title for entry in self._entries])
            box.setCurrentIndex(index)
            box.currentIndexChanged.connect(self._compare)

    def _staff_for(self, entries: list[Entry]) -> Staff:
        """A staff for a scenario that holds just these entries, since the open one may lack those of the library."""
        scenario = self._document.scenario
        lists = {self._table: {entry.id: entry for entry in entries}}
        sample = Scenario(scenario.ruleset, scenario.board, settings=scenario.settings, lists=lists)
        return self._document.ruleset.staff(sample)

    def _compare(self) -> None:
        pair = [self._entries[box.currentIndex()] for box in self.boxes if box.currentIndex() >= 0]
        staff = self._staff_for(pair)
        curves = []
        for firer, target, sheet, colour in zip(pair, reversed(pair), self.sheets, _CURVE_COLOURS, strict=False):
            sheet.show_facts(staff.entry_report(self._table, firer.id))
            chances_by_aspect = staff.kill_chances(self._table, firer.id, target.id)
            for index, (aspect, chances) in enumerate(chances_by_aspect.items()):
                caption = f"{firer.title}, at the {aspect}" if aspect else firer.title
                curves.append(Curve(caption, colour, dashed=index > 0, values=chances))
        self.chart.show_curves(_trimmed(curves), top=1)
