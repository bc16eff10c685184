"""The page of headline results, and the charts that it and others show."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QVBoxLayout, QWidget

from engine.balance.findings import account, headline
from engine.balance.study import Study
from studio.publish import balance_figures
from studio.publish.charts import Chart, Inks
from studio.widgets.parts import configured, label
from studio.widgets.theme import COLOURS

_INVITATION = (
    "Let the computer play it a few hundred times. You will see who wins and when, where the fighting happens, and "
    "which of your formations and objectives matter. You can go on editing meanwhile."
)
_CHARTS = 4
_COLUMNS = 2


class _Drawing(QWidget):
    """Paints a chart in the theme's colours."""

    chart: Chart | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.chart:
            inks = Inks(*(COLOURS[name] for name in Inks._fields))
            with QPainter(self) as painter:
                self.chart.paint(painter, QRectF(self.rect()), inks)


class Figure(QWidget):
    """A chart under its title. With no chart, it is hidden."""

    def __init__(self) -> None:
        super().__init__()
        self._title = label(role="strong")
        self._note = label(role="muted", wrap=True)
        self.drawing = _Drawing()
        layout = QVBoxLayout(self)
        layout.setSpacing(2)
        layout.addWidget(self._title)
        layout.addWidget(self._note)
        layout.addWidget(self.drawing, 1)

    def show_chart(self, chart: Chart | None) -> None:
        self.drawing.chart = chart
        self.setVisible(chart is not None)
        if chart:
            self._title.setText(chart.title)
            self._note.setText(chart.note)
            configured(self.drawing, minimumHeight=chart.height, accessibleName=chart.title)
            self.drawing.update()


class Results(QWidget):
    """The verdict in words, above the charts. Before any study, it invites one."""

    def __init__(self) -> None:
        super().__init__()
        self.headline = label(role="headline", wrap=True)
        self.account = label(wrap=True)
        self.figures = [Figure() for _ in range(_CHARTS)]
        grid = QGridLayout(self)
        grid.setContentsMargins(14, 8, 14, 4)
        texts = self.headline, self.account
        for line, text in enumerate(texts):
            text.setContentsMargins(9, 0, 9, 0)  # In line with the charts' titles.
            grid.addWidget(text, line, 0, 1, _COLUMNS)
        for index, figure in enumerate(self.figures):
            line, column = divmod(index, _COLUMNS)
            grid.addWidget(figure, len(texts) + line, column)
            grid.setColumnStretch(column, 1)
        grid.setRowStretch(grid.rowCount() - 1, 1)

    def show_study(self, study: Study | None) -> None:
        self.headline.setText(headline(study) if study else "Is it balanced?")
        self.account.setText("\n".join(account(study)) if study else _INVITATION)
        if study and study.main.games:
            for figure, chart in zip(self.figures, balance_figures.overview(study.main), strict=True):
                figure.show_chart(chart)
        else:
            for figure in self.figures:
                figure.show_chart(None)
