"""The Plans page, on which the commander suggests orders for a side."""

from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QVBoxLayout, QWidget

from engine.model.limits import BadInput
from engine.model.words import counted
from engine.play.design.plan_orders import plans_as_orders
from engine.play.design.suggestions import Suggestion, suggest_orders
from studio.document.document import Document
from studio.widgets.background import BackgroundJob
from studio.widgets.dialogs import reporting_errors
from studio.widgets.parts import button, label, named, row, tip
from studio.workspaces.deploy.cards import Card, CardList

_THINKING = "The commander is weighing his plans…"
_HAS_ERRORS = "The commander can plan only for a scenario that can be played. Mend the errors under Problems first."
_ALL_ORDERED = "No formation on the map is left to the commander."
_NO_PLANS = "The commander has no plan for this side. He needs units that start on the map, and are free to move."
_NOTE = (
    "A formation is given the task that most of its units have in the plan. Reinforcements and fixed formations keep"
    " the orders that they have."
)
_LONGEST_CHOICE = 24


class PlansPage(QWidget):
    """Lists the best few plans for a side. They are worked out in the background, and again after any edit."""

    selected = Signal()
    """The `suggestion` to draw has changed."""
    taken = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.suggestions: list[Suggestion] = []
        self._is_outdated = True
        self._job = BackgroundJob(self)
        self._job.finished.connect(self._show)
        self.side = named(QComboBox(), "Side to plan for")
        self.keep_orders = QCheckBox("Only for formations without orders")
        self.keep_orders.setToolTip(tip("The others keep theirs, and the plans allow for them."))
        self.list = CardList("Suggested plans")
        self._take = button("Take this plan", self._take_plan, "check", primary=True)
        self._take.setToolTip(tip("Write it as the formations' orders, which you can then edit."))
        self._take.setEnabled(False)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 6, 6, 6)
        layout.addWidget(row(label("Suggest orders for"), self.side, None))
        layout.addWidget(self.keep_orders)
        layout.addWidget(self.list, 1)
        layout.addWidget(label(_NOTE, "muted", wrap=True))
        layout.addWidget(self._take)

        self.side.currentIndexChanged.connect(self._start_over)
        self.keep_orders.toggled.connect(self._start_over)
        self.list.itemSelectionChanged.connect(self._follow_selection)
        document.changed.connect(self._start_over)

    @property
    def suggestion(self) -> Suggestion | None:
        """The one that is selected."""
        id = self.list.selected_id
        return None if id is None else self.suggestions[int(id)]

    def choose_side(self, side: str | None) -> None:
        """Plan for a side, if it is one."""
        self._offer_sides()
        if (index := self.side.findData(side)) >= 0:
            self.side.setCurrentIndex(index)

    def _offer_sides(self) -> None:
        chosen = self.side.currentData()
        with QSignalBlocker(self.side):
            self.side.clear()
            for id, side in self._document.scenario.sides.items():
                self.side.addItem(side.title[:_LONGEST_CHOICE], id)
            self.side.setCurrentIndex(max(self.side.findData(chosen), 0))

    def _start_over(self) -> None:
        """Drop the plans, which no longer fit, and look for others if the page is in view."""
        self._job.drop()
        if not self._is_outdated:
            self._is_outdated = True
            self._list([], _THINKING)
        if self.isVisible():
            self._think()

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_outdated:
            self._think()

    def _think(self) -> None:
        document = self._document
        self._offer_sides()
        self._is_outdated = False
        self._list([], _THINKING)
        side = self.side.currentData() or ""
        keep_orders = self.keep_orders.isChecked()
        self._job.start(partial(suggest_orders, document.ruleset, document.scenario.copy(), side, keep_orders))

    def _show(self, future: "Future[list[Suggestion]]") -> None:
        try:
            suggestions = future.result()
        except BadInput:
            self._list([], _HAS_ERRORS)
        else:
            self._list(suggestions, _ALL_ORDERED if self.keep_orders.isChecked() else _NO_PLANS)

    def _list(self, suggestions: list[Suggestion], placeholder: str) -> None:
        colour = self._document.pieces.side_colours.side(self.side.currentData()) if suggestions else ""
        cards = []
        for number, suggestion in enumerate(suggestions):
            remark = "The commander rates this best." if number == 0 and len(suggestions) > 1 else ""
            cards.append(Card(str(number), suggestion.name, suggestion.reason, remark, colour))
        self.list.placeholder = placeholder
        self.list.show_cards(cards)
        self.suggestions = suggestions
        self.list.select("0")
        self._follow_selection()

    def _follow_selection(self) -> None:
        self._take.setEnabled(self.suggestion is not None)
        self.selected.emit()

    def _take_plan(self) -> None:
        document = self._document
        suggestion = self.suggestion
        if suggestion is None:
            return
        with reporting_errors(self):
            edit = plans_as_orders(document.ruleset, document.scenario, suggestion.plans)
            # The page is left first, so that the edit does not set the commander to work again.
            self.taken.emit()
            document.do("Take suggested orders", edit)
            ordered = counted(len(suggestion.formations), "formation")
            document.said.emit(f"Gave new orders to {ordered}. Select one to change them.")

    def stop(self) -> None:
        """Wait for any work in the background, and drop its result."""
        self._job.abandon()
