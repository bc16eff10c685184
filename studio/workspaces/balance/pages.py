"""The tabs on which a study is shown."""

from collections.abc import Callable

from PySide6.QtWidgets import QSizePolicy, QTabWidget, QWidget

from engine.balance.study import Study
from studio.document.document import Document
from studio.publish import balance_figures
from studio.publish.balance_figures import Row
from studio.widgets.parts import column, scrolling
from studio.workspaces.balance.heat_page import HeatPage
from studio.workspaces.balance.listing import Listing
from studio.workspaces.balance.results_page import Figure, Results
from studio.workspaces.balance.tuning import Offer

_MOST_GAMES_LISTED = 1000
_GO_TO_HINT = "Double-click one to go to it."


class Pages(QTabWidget):
    """Results is always there. The others appear once there are games, or a tuning, to show."""

    def __init__(self, document: Document, open_row: Callable[[Row], object], apply_tuning: Callable[[], None]) -> None:
        super().__init__()
        self.results = Results()
        self.heat = HeatPage(document)
        self._holders = Figure()
        self._holders.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.objectives = Listing(_GO_TO_HINT, open_row)
        self.formations = Listing(_GO_TO_HINT, open_row)
        self.triggers = Listing(_GO_TO_HINT, open_row)
        self.games = Listing("Double-click one to watch it.", open_row)
        self.offer = Offer(apply_tuning)
        self._results_page = scrolling(self.results)
        self._tuning_page = scrolling(self.offer)
        self._detail_pages: dict[str, QWidget] = {
            "Heat maps": self.heat,
            "Objectives": scrolling(column(self._holders, self.objectives)),
            "Formations": self.formations,
            "Triggers": self.triggers,
            "Games": self.games,
        }
        self.addTab(self._results_page, "Results")
        for title, page in self._detail_pages.items():
            self.addTab(page, title)
        self.addTab(self._tuning_page, "Tuning")

    def turn_to_results(self) -> None:
        self.setCurrentWidget(self._results_page)

    def turn_to_tuning(self) -> None:
        self.setCurrentWidget(self._tuning_page)

    def show_study(self, study: Study | None, has_tuning: bool, is_playing: bool) -> None:
        """Show the tabs that have something on them. Only the page in view is brought up to date."""
        summary = study.main if study and study.main.games else None
        for page in self._detail_pages.values():
            self.setTabVisible(self.indexOf(page), summary is not None)
        self.setTabVisible(self.indexOf(self._tuning_page), has_tuning)
        in_view = self.currentWidget()
        if in_view is self._results_page:
            self.results.show_study(study)
        elif in_view is self.heat:
            self.heat.show_summary(summary)
        elif summary and in_view is self.games:
            # While the list is refilled again and again, it has only the notable games.
            self.games.show_table(balance_figures.games(summary, 0 if is_playing else _MOST_GAMES_LISTED))
        elif summary:
            self._holders.show_chart(balance_figures.holders(summary))
            listings = self.objectives, self.formations, self.triggers
            for listing, table in zip(listings, balance_figures.tables(summary), strict=True):
                listing.show_table(table)
