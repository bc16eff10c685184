"""The page of headline results, and the charts and the notice that it and others show."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QVBoxLayout, QWidget

from engine.balance.approaches import Fixture
from engine.balance.exploits import ProbeResult, exploit_finding
from engine.balance.playtests import Playtest
from engine.model.scenario import Scenario
from studio.publish import balance_figures
from studio.publish.balance_games import GameSet
from studio.publish.charts import Chart, Inks
from studio.widgets.parts import button, column, configured, label, row, tip
from studio.widgets.theme import COLOURS

_CHARTS = 4
_COLUMNS = 2


class ChartView(QWidget):
    """Paints a chart in the theme's colours."""

    chart: Chart | None = None

    def show_chart(self, chart: Chart) -> None:
        self.chart = chart
        configured(self, minimumHeight=chart.height, accessibleName=chart.title, toolTip=tip(chart.note))
        self.update()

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
        self.drawing = ChartView()
        layout = QVBoxLayout(self)
        layout.setSpacing(2)
        layout.addWidget(self._title)
        layout.addWidget(self._note)
        layout.addWidget(self.drawing, 1)

    def show_chart(self, chart: Chart | None) -> None:
        self.setVisible(chart is not None)
        if chart:
            self._title.setText(chart.title)
            self._note.setText(chart.note)
            self.drawing.show_chart(chart)


class ExploitNotice(QFrame):
    """Why a scenario is broken and what to do, with a button to watch it happen. While it is not, this is hidden."""

    def __init__(self, watch: Callable[[Fixture], object]) -> None:
        super().__init__()
        self.setObjectName("card")
        self._game: Fixture | None = None
        self._reason = label(role="strong", wrap=True)
        self._remedy = label(wrap=True)
        watch_button = button("Watch such a game", lambda: self._game and watch(self._game), "play-outline")
        layout = QVBoxLayout(self)
        for part in self._reason, self._remedy, row(watch_button, None):
            layout.addWidget(part)

    def show_exploits(self, scenario: Scenario, exploits: Sequence[ProbeResult]) -> None:
        """Tell of the first. The others are among the findings."""
        finding = exploit_finding(scenario, exploits[0]) if exploits else None
        self.setVisible(finding is not None)
        if finding:
            self._game = exploits[0].game
            self._reason.setText(finding.message)
            self._remedy.setText(finding.remedy)


class Results(QWidget):
    """Some games in words, above their charts."""

    def __init__(self, watch: Callable[[Fixture], object]) -> None:
        super().__init__()
        self.headline = label(role="headline", wrap=True)
        self.account = label(wrap=True)
        self._exploit = ExploitNotice(watch)
        self.figures = [Figure() for _ in range(_CHARTS)]
        grid = QGridLayout(self)
        grid.setContentsMargins(14, 8, 14, 4)
        words = column(self.headline, self.account, self._exploit)
        words.setContentsMargins(9, 0, 9, 0)  # In line with the charts' titles.
        grid.addWidget(words, 0, 0, 1, _COLUMNS)
        for index, figure in enumerate(self.figures):
            line, place = divmod(index, _COLUMNS)
            grid.addWidget(figure, 1 + line, place)
            grid.setColumnStretch(place, 1)
        grid.setRowStretch(grid.rowCount() - 1, 1)

    def show_games(self, games: GameSet | None, playtests: Sequence[Playtest]) -> None:
        """Show some games, or that the first are being played."""
        self.headline.setText(games.headline if games else "Playing…")
        self.account.setText("\n".join(games.account) if games else "")
        self._exploit.hide()
        charts: Sequence[Chart | None] = [None] * _CHARTS
        if games and games.summary.games:
            self._exploit.show_exploits(games.summary.scenario, games.exploits)
            charts = balance_figures.overview(games.summary, playtests)
        for figure, chart in zip(self.figures, charts, strict=True):
            figure.show_chart(chart)
