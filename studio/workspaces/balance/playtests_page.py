"""The page that lists playtesters' games, and marks them on the computer's charts."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from engine.balance.playtests import Playtest, playtests_account
from engine.balance.summary import Summary
from engine.model.records import Side
from studio.publish import balance_figures
from studio.publish.balance_figures import Row
from studio.publish.charts import Chart
from studio.widgets.parts import button, column, label, row
from studio.workspaces.balance.listing import Listing
from studio.workspaces.balance.results_page import Figure

_NOT_COMPARED = "Assess the scenario to see these games beside the computer's."
_MOST_ROWS_IN_VIEW = 8


class PlaytestsPage(QWidget):
    """Lists the playtests above their charts. `watch` and `remove` are given the playtest that is selected."""

    def __init__(self, watch: Callable[[Playtest], object], remove: Callable[[Playtest], object]) -> None:
        super().__init__()
        self._playtests: dict[Row, Playtest] = {}
        self._account = label(role="strong", wrap=True)
        self._account.setContentsMargins(9, 0, 9, 0)  # In line with the list and the charts.
        self.listing = Listing("Double-click one to watch it.", lambda row: watch(self._playtests[row]))
        self.listing.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self.listing.tree.itemSelectionChanged.connect(self._follow_selection)
        self._buttons = (
            button("Watch", partial(self._with_selected, watch), "play-outline"),
            button("Remove", partial(self._with_selected, remove), "close"),
        )
        self.figures = [Figure(), Figure()]
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 10, 14, 4)
        layout.setSpacing(0)
        layout.addWidget(self._account)
        layout.addWidget(row(self.listing, column(*self._buttons, None, margin=9), spacing=0))
        layout.addWidget(row(*self.figures))
        layout.addStretch(1)

    def _with_selected(self, act: Callable[[Playtest], object]) -> None:
        if selected := self.listing.selected:
            act(self._playtests[selected])

    def _follow_selection(self) -> None:
        for action_button in self._buttons:
            action_button.setEnabled(bool(self.listing.tree.selectedItems()))

    def show_playtests(self, playtests: Sequence[Playtest], sides: Sequence[Side], summary: Summary | None) -> None:
        """Show at least one playtest, beside the computer's games if there are any."""
        table = balance_figures.playtests_table(playtests, sides, summary)
        self._playtests = dict(zip(table.rows, playtests, strict=True))
        self.listing.show_table(table)
        tree = self.listing.tree
        # It is no taller than it need be, which leaves room for the charts.
        rows_in_view = min(len(playtests), _MOST_ROWS_IN_VIEW) + 0.5
        tree.setFixedHeight(tree.header().sizeHint().height() + round(rows_in_view * tree.sizeHintForRow(0)))
        self._follow_selection()
        self._account.setText(next(playtests_account(playtests, summary)) if summary else _NOT_COMPARED)
        charts: Sequence[Chart | None] = balance_figures.spreads(summary, playtests) if summary else [None, None]
        for figure, chart in zip(self.figures, charts, strict=True):
            figure.show_chart(chart)
