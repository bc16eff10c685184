"""The tabs on which the lab's results are shown."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QSizePolicy, QTabWidget, QWidget

from engine.balance.approaches import Fixture
from engine.balance.playtests import Playtest
from engine.balance.summary import Summary
from engine.balance.tuning import Fix
from studio.document.document import Document
from studio.publish import balance_figures
from studio.publish.balance_figures import Row
from studio.widgets.parts import column, named, scrolling
from studio.workspaces.balance.heat_page import HeatPage
from studio.workspaces.balance.knowledge import Knowledge, Play
from studio.workspaces.balance.listing import Listing
from studio.workspaces.balance.playtests_page import PlaytestsPage
from studio.workspaces.balance.results_page import Figure, Results
from studio.workspaces.balance.tuning import Offer
from studio.workspaces.balance.verdict_page import VerdictPage

_MOST_GAMES_LISTED = 1000
_GO_TO_HINT = "Double-click one to go to it."
_PLAYS: dict[Play, str] = {"best": "With the best plans", "written": "As written"}


class Actions(NamedTuple):
    """What the pages' rows and buttons do."""

    open_row: Callable[[Row], object]
    watch: Callable[[Fixture], object]
    take_orders: Callable[[int], object]
    make_fix: Callable[[Fix], object]
    watch_playtest: Callable[[Playtest], object]
    remove_playtest: Callable[[Playtest], object]


class Pages(QTabWidget):
    """Verdict is always there. The others appear once they have something to show."""

    turned = Signal()
    """Another page is in view, or other games have been chosen."""

    def __init__(self, document: Document, actions: Actions) -> None:
        super().__init__()
        self._document = document
        self.verdict = VerdictPage(document, actions.watch, actions.take_orders)
        self.results = Results(actions.watch)
        self.heat = HeatPage(document)
        self._holders = Figure()
        self._holders.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.objectives = Listing(_GO_TO_HINT, actions.open_row)
        self.formations = Listing(_GO_TO_HINT, actions.open_row)
        self.triggers = Listing(_GO_TO_HINT, actions.open_row)
        self.games = Listing("Double-click one to watch it.", actions.open_row)
        self.playtests = PlaytestsPage(actions.watch_playtest, actions.remove_playtest)
        self.offer = Offer(actions.make_fix)
        self._details: dict[str, QWidget] = {
            "Heat maps": self.heat,
            "Objectives": scrolling(column(self._holders, self.objectives)),
            "Formations": self.formations,
            "Triggers": self.triggers,
            "Games": self.games,
        }
        self._pages: dict[str, QWidget] = {
            "Verdict": self.verdict,
            "Results": scrolling(self.results),
            **self._details,
            "Playtests": scrolling(self.playtests),
            "Tuning": scrolling(self.offer),
        }
        for title, page in self._pages.items():
            self.addTab(page, title)
        self.choice = named(QComboBox(), "Which games to show")
        self.choice.addItems(list(_PLAYS.values()))
        self.setCornerWidget(self.choice)
        self.choice.activated.connect(self.turned)
        self.currentChanged.connect(self.turned)

    @property
    def _title(self) -> str:
        """That of the page in view."""
        return self.tabText(self.currentIndex())

    def turn_to(self, title: str) -> None:
        self.setTabVisible(self.indexOf(self._pages[title]), True)
        self.setCurrentWidget(self._pages[title])

    def choose(self, play: Play) -> None:
        self.choice.setCurrentText(_PLAYS[play])

    def play_in_view(self, knowledge: Knowledge) -> Play:
        """Whose games are on show. The verdict is always the assessment's."""
        if self._title == "Verdict" and knowledge.assessment:
            return "best"
        return list(_PLAYS)[self.choice.currentIndex()]

    @property
    def shows_games(self) -> bool:
        """Whether the page in view is of an assessment's games, or a batch's."""
        return self._title != "Tuning"

    def _show_tabs(self, knowledge: Knowledge, playing: Play | None) -> None:
        plays = [play for play in _PLAYS if knowledge.has(play) or play == playing]
        if len(plays) == 1:
            self.choose(plays[0])
        self.choice.setVisible(len(plays) > 1 and self._title not in ("Verdict", "Tuning"))
        chosen = list(_PLAYS)[self.choice.currentIndex()]
        summary = knowledge.summary(chosen)
        has_content = dict.fromkeys(self._details, summary is not None) | {
            "Results": bool(plays),
            "Playtests": bool(knowledge.playtests),
            "Tuning": knowledge.tuning is not None,
        }
        with QSignalBlocker(self):
            if not has_content.get(self._title, True):
                self.turn_to("Results" if plays and self._title in self._details else "Verdict")
            for title, is_shown in has_content.items():
                self.setTabVisible(self.indexOf(self._pages[title]), is_shown)

    def show_knowledge(self, knowledge: Knowledge, playing: Play | None) -> None:
        """Show the tabs that have something on them. Only the page in view is brought up to date."""
        self._show_tabs(knowledge, playing)
        play = self.play_in_view(knowledge)
        summary = knowledge.summary(play)
        match self._title:
            case "Verdict" if assessment := knowledge.assessment:
                may_take = knowledge.sides_with_assessed_orders
                self.verdict.show_assessment(assessment, knowledge.history, knowledge.playtests, may_take)
            case "Verdict":
                self.verdict.show_nothing(is_assessing=playing == "best")
            case "Results":
                self.results.show_games(knowledge.games(play), knowledge.playtests)
            case "Heat maps":
                self.heat.show_summary(summary)
            case "Playtests":
                sides = list(self._document.scenario.sides.values())
                self.playtests.show_playtests(knowledge.playtests, sides, summary)
            case "Tuning" if tuning := knowledge.tuning:
                self.offer.show_tuning(tuning, knowledge.is_tuning_current, knowledge.fix_made)
            case "Games" if summary:
                # While the list is refilled again and again, it has only the notable games.
                self.games.show_table(balance_figures.games(summary, 0 if playing == play else _MOST_GAMES_LISTED))
            case _ if summary:
                self._show_tables(summary)

    def _show_tables(self, summary: Summary) -> None:
        self._holders.show_chart(balance_figures.holders(summary))
        listings = self.objectives, self.formations, self.triggers
        for listing, table in zip(listings, balance_figures.tables(summary), strict=True):
            listing.show_table(table)
