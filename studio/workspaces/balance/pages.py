"""The pages on which a study is shown."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QGridLayout, QHeaderView, QSizePolicy, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from engine.balance.findings import FEWEST_GAMES, account, findings, headline
from engine.balance.study import Study
from engine.model.problems import Problem
from studio.publish import balance_figures
from studio.publish.balance_figures import Row, Table
from studio.publish.charts import Chart, Inks
from studio.widgets.parts import configured, label, tip
from studio.widgets.theme import COLOURS, icon

_PAYLOAD = Qt.ItemDataRole.UserRole
_INVITATION = (
    "Let the computer play it a few hundred times. You will see who wins and when, where the fighting happens, and "
    "which of your formations and objectives matter. You can go on editing meanwhile."
)


class _Drawing(QWidget):
    chart: Chart | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.chart:
            with QPainter(self) as painter:
                self.chart.paint(painter, QRectF(self.rect()), Inks(*(COLOURS[ink] for ink in Inks._fields)))


class Figure(QWidget):
    """A chart under its title."""

    def __init__(self) -> None:
        super().__init__()
        self._title = label(role="strong")
        self._note = label(role="muted", wrap=True)
        self.drawing = _Drawing()
        layout = QVBoxLayout(self)
        layout.setSpacing(2)
        for part in self._title, self._note, self.drawing:
            layout.addWidget(part, int(part is self.drawing))

    def show_chart(self, chart: Chart | None) -> None:
        self.drawing.chart = chart
        self.setVisible(chart is not None)
        if chart:
            self._title.setText(chart.title)
            self._note.setText(chart.note)
            configured(self.drawing, minimumHeight=chart.height, accessibleName=chart.title).update()


class Results(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.headline = label(role="headline", wrap=True)
        self.account = label(wrap=True)
        self.figures = [Figure() for _ in range(4)]
        grid = QGridLayout(self)
        grid.setContentsMargins(14, 8, 14, 4)
        for line, text in enumerate((self.headline, self.account)):
            text.setContentsMargins(9, 0, 9, 0)
            grid.addWidget(text, line, 0, 1, 2)
        for place, figure in enumerate(self.figures):
            grid.addWidget(figure, 2 + place // 2, place % 2)
            grid.setColumnStretch(place % 2, 1)
        grid.setRowStretch(3, 1)

    def show_study(self, study: Study | None) -> None:
        self.headline.setText(headline(study.main) if study else "Is it balanced?")
        self.account.setText("\n".join(account(study)) if study else _INVITATION)
        charts: list[Chart | None] = (
            [*balance_figures.overview(study.main)] if study and study.main.games else [None] * 4
        )
        for figure, chart in zip(self.figures, charts, strict=True):
            figure.show_chart(chart)


class _Item(QTreeWidgetItem):
    """It sorts by the number that a cell starts with, if it has one."""

    def _key(self, column: int) -> tuple[float, str]:
        figure = self.text(column).partition(" ")[0].replace(",", "").rstrip("%")
        return (float(figure) if figure.replace(".", "", 1).isdecimal() else -1), self.text(column)

    def __lt__(self, other: QTreeWidgetItem) -> bool:
        tree = self.treeWidget()
        column = tree.sortColumn() if tree else 0
        return isinstance(other, _Item) and self._key(column) < other._key(column)


class Listing(QWidget):
    """A table whose rows lead somewhere."""

    def __init__(self, hint: str, chosen: Callable[[Row], object]) -> None:
        super().__init__()
        self._hint = hint
        self._note = label(role="muted", wrap=True)
        self._rows = list[Row]()
        self.tree = configured(QTreeWidget(), rootIsDecorated=False, uniformRowHeights=True, accessibleName=hint)
        self.tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.tree.header().setMinimumSectionSize(86)
        self.tree.setStyleSheet("QTreeView::item { padding-right: 18px; }")
        self.tree.sortByColumn(-1, Qt.SortOrder.AscendingOrder)
        self.tree.setSortingEnabled(True)
        self.tree.itemActivated.connect(lambda item: chosen(self._rows[item.data(0, _PAYLOAD)]))
        layout = QVBoxLayout(self)
        layout.addWidget(self._note)
        layout.addWidget(self.tree)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)

    def show_table(self, table: Table) -> None:
        self._note.setText(f"{table.note} {self._hint}".strip() if table.rows else "This scenario has none.")
        if table.rows != self._rows:
            self._rows, scrolled = table.rows, self.tree.verticalScrollBar().value()
            self.tree.clear()
            self.tree.setColumnCount(len(table.headings))
            self.tree.setHeaderLabels(table.headings)
            for place, row in enumerate(table.rows):
                self.tree.addTopLevelItem(self._item(place, row))
            self.tree.doItemsLayout()
            self.tree.verticalScrollBar().setValue(scrolled)

    def _item(self, place: int, row: Row) -> QTreeWidgetItem:
        item = _Item([" ".join(cell.split())[:60] for cell in row.cells])
        item.setData(0, _PAYLOAD, place)
        if row.colour:
            (swatch := QPixmap(10, 10)).fill(QColor(row.colour))
            item.setIcon(0, swatch)
        return item


class Findings(QTreeWidget):
    def __init__(self, chosen: Callable[[Problem | None], object]) -> None:
        super().__init__()
        self.setAccessibleName("Findings")
        configured(self, rootIsDecorated=False, uniformRowHeights=True, accessibleName="Findings")
        self.setHeaderLabels(["Finding", "Where", "What to try"])
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(1, 64)
        self.setColumnWidth(2, 400)
        self.itemClicked.connect(lambda item: chosen(item.data(0, _PAYLOAD)))
        self._shown: object = ()

    def show_study(self, study: Study | None) -> None:
        found = list(findings(study.main)) if study else []
        if self._shown == (shown := (found, bool(study and study.main.games >= FEWEST_GAMES))):
            return
        self._shown = shown
        self.clear()
        for problem in found:
            where = study.main.scenario.board.number(problem.at) if study and problem.at else ""
            item = QTreeWidgetItem(self, [problem.message, where, problem.remedy])
            item.setIcon(
                0,
                icon("close-circle", "error")
                if problem.severity == "error"
                else icon("lightbulb-on-outline", "accent"),
            )
            item.setToolTip(0, tip(str(problem)))
            item.setForeground(2, COLOURS["muted"])
            item.setData(0, _PAYLOAD, problem)
        if shown[1] and not found:
            QTreeWidgetItem(self, ["Nothing stands out."]).setIcon(0, icon("check-circle", "good"))
