"""Two types of equipment side by side, with a chart of each one's chance of killing the other."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QDialog, QVBoxLayout, QWidget

from engine.model.records import Entry
from engine.model.scenario import Scenario
from studio.document.document import Document
from studio.render.ink import pen, polyline
from studio.widgets.parts import FactSheet, column, label, row, searchable
from studio.widgets.theme import COLOURS

_INKS = ("#4f93d8", "#e0705a")


def known_entries(document: Document, table: str) -> dict[str, Entry]:
    """The scenario's own rows of a list, and then the library's others by name."""
    own, library = document.scenario.table(table), document.ruleset.catalogue.lists.get(table, {})
    return own | {
        entry.id: entry for entry in sorted(library.values(), key=lambda entry: entry.title) if entry.id not in own
    }


class KillChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.curves: list[tuple[str, str, bool, list[float]]] = []
        """Each with its caption, its colour, whether it is dashed, and a chance for each range."""
        self.setMinimumSize(640, 330)

    def paintEvent(self, event: QPaintEvent) -> None:
        plot = QRectF(self.rect()).adjusted(48, 12, -16, -88)
        ranges = (
            max(
                (
                    max((hexes for hexes, chance in enumerate(curve[3], 1) if chance), default=1)
                    for curve in self.curves
                ),
                default=1,
            )
            + 1
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)

            def write(x: float, y: float, text: str, width: float, align: Qt.AlignmentFlag) -> None:
                painter.setPen(COLOURS["muted"])
                painter.drawText(QRectF(x, y - 10, width, 20), align | Qt.AlignmentFlag.AlignVCenter, text)

            def point(hexes: int, chance: float) -> tuple[float, float]:
                return plot.left() + plot.width() * (hexes - 1) / (ranges - 1), plot.bottom() - plot.height() * chance

            for share in range(0, 101, 25):
                painter.strokePath(polyline(point(1, share / 100), point(ranges, share / 100)), pen(COLOURS["line"], 1))
                write(0, point(1, share / 100)[1], f"{share}%", 40, Qt.AlignmentFlag.AlignRight)
            for hexes in range(1, ranges + 1):
                write(point(hexes, 0)[0] - 15, plot.bottom() + 12, str(hexes), 30, Qt.AlignmentFlag.AlignHCenter)
            write(plot.left(), plot.bottom() + 30, "Range in hexes", plot.width(), Qt.AlignmentFlag.AlignHCenter)
            for caption, colour, dashed, chances in self.curves:
                ink = pen(colour, 2.4)
                ink.setStyle(Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
                painter.strokePath(
                    polyline(*(point(*pair) for pair in enumerate([*chances, 0][:ranges], start=1))), ink
                )
                key = QPointF(plot.left() + _INKS.index(colour) * plot.width() / 2, plot.bottom() + 54 + 20 * dashed)
                painter.strokePath(polyline((key.x(), key.y()), (key.x() + 28, key.y())), ink)
                write(key.x() + 36, key.y(), caption, plot.width() / 2 - 40, Qt.AlignmentFlag.AlignLeft)


class Comparison(QDialog):
    def __init__(self, parent: QWidget, document: Document, table: str, first: str | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Compare")
        self._document, self._table, self._entries = document, table, known_entries(document, table)
        self.boxes, self.sheets, self.chart = [QComboBox(), QComboBox()], [FactSheet(), FactSheet()], KillChart()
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
        entries, scenario = list(self._entries.values()), self._document.scenario
        pair = [entries[box.currentIndex()] for box in self.boxes if box.currentIndex() >= 0]
        lists = {self._table: {entry.id: entry for entry in pair}}
        staff = self._document.ruleset.staff(
            Scenario(scenario.ruleset, scenario.board, settings=scenario.settings, lists=lists)
        )
        self.chart.curves = []
        for firer, target, sheet, colour in zip(pair, pair[::-1], self.sheets, _INKS, strict=False):
            sheet.show_facts(staff.entry_report(self._table, firer.id))
            for place, (aspect, chances) in enumerate(staff.kill_chances(self._table, firer.id, target.id).items()):
                self.chart.curves.append(
                    (f"{firer.title}{f', at the {aspect}' if aspect else ''}", colour, place > 0, chances)
                )
        self.chart.update()
