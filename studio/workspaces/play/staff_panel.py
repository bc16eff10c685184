"""A player's staff: which country is in hand, its assets and desks, the combat advisor, and finding its units."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QComboBox, QVBoxLayout, QWidget

from engine.grid.hexes import Hex
from engine.play.aids import Asset
from studio.widgets.dialogs import reporting
from studio.widgets.forms.base import Context
from studio.widgets.parts import WidgetHolder, button, column, configured, icon_button, label, named, row, tip
from studio.workspaces.play.desk import draw_up
from studio.workspaces.play.order_tool import Give, OrderTool
from studio.workspaces.play.table import Table


class StaffPanel(QWidget):
    """It shows itself only under rules whose views offer searches."""

    def __init__(
        self,
        table: Table,
        ordering: OrderTool,
        give: Give,
        centre: Callable[[Hex], None],
        pick_hex: Callable[[QWidget, str], Hex],
    ) -> None:
        super().__init__()
        self._pick_hex = pick_hex
        self._table = table
        self._ordering = ordering
        self._give = give
        self._centre = centre
        self.countries = named(QComboBox(), "Country in hand")
        self.searches = configured(named(QComboBox(), "Find units"), maxVisibleItems=24, minimumContentsLength=8)
        self.searches.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.countries.activated.connect(lambda _: ordering.switch_country(self.countries.currentData()))
        self.searches.activated.connect(lambda _: self._step(1))
        self.next = icon_button("chevron-right", "Go to the next of them", partial(self._step, 1))
        self.previous = icon_button("chevron-left", "Go to the previous one", partial(self._step, -1))
        self._assets = WidgetHolder()
        self._shown = list[object]()
        self.advisor = configured(button("Combat advisor", ordering.consult, "lightbulb-outline"), checkable=True)
        self.advice = label(wrap=True)
        self.bring_up = button("Bring them up", ordering.follow_advice, primary=True)
        finder = row(self.searches, self.previous, self.next, spacing=2)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for part in self.countries, finder, self.advisor, self.advice, self.bring_up, self._assets:
            layout.addWidget(part)

    def _step(self, step: int) -> None:
        view = self._table.view
        ordering = self._ordering
        units = list(view.searches(ordering.country).get(self.searches.currentData(), ())) if view else []
        if view and units:
            unit = units[(units.index(ordering.unit) + step) % len(units) if ordering.unit in units else 0]
            ordering.select(unit)
            self._centre(next(counter.at for counter in view.counters() if counter.id == unit))

    def _sit_at(self, title: str) -> None:
        game = self._table.game
        view = self._table.view
        with reporting(self):
            if game and view and (desk := next((one for one in view.desks() if one.title == title), None)):
                self._give(draw_up(self, desk, Context(lambda: game.scenario, self._pick_hex), game.refusal), "", None)

    def _asset(self, asset: Asset, number: Callable[[Hex], str]) -> list[QWidget]:
        place = button(f"{asset.title} ({asset.left})", partial(self._ordering.hold, asset.title))
        configured(
            place,
            checkable=True,
            checked=self._ordering.in_hand == asset.title,
            enabled=bool(asset.left),
            toolTip=tip(asset.help),
        )
        placed = (
            row(
                button(f"At {number(at)}", partial(self._centre, at), "crosshairs-gps"),
                icon_button("close", "Take it back", partial(self._give, order, "", None)),
            )
            for at, order in asset.placed
        )
        return [place, *placed]

    def follow(self) -> None:
        game = self._table.game
        view = self._table.view
        seat = self._table.human_to_act
        ordering = self._ordering
        searches = view.searches(ordering.country) if view and seat else {}
        self.setVisible(bool(searches))
        if not (game and view and seat and searches):
            return
        scenario = game.scenario
        assets = view.assets(ordering.country)
        advice = ordering.advice_in_hand
        boxes = {
            self.countries: (
                {id: scenario.countries[id].title for id in scenario.seats[seat].countries},
                ordering.country,
            ),
            self.searches: (
                {title: f"{title}: {len(units)}" for title, units in searches.items()},
                self.searches.currentData(),
            ),
        }
        for box, (titles, current) in boxes.items():
            box.clear()
            for id, title in titles.items():
                box.addItem(title, id)
            box.setCurrentIndex(max(box.findData(current), 0))
        self.countries.setVisible(any(view.searches(id) != searches for id in scenario.seats[seat].countries))
        self.advisor.setChecked(ordering.advice is not None)
        self.advisor.setVisible(view.has_advisor())
        needed = ", ".join(scenario.units[id].title for id in advice.units if id in scenario.units) if advice else ""
        self.advice.setText(
            f"{advice.grade}: {advice.odds}, with {needed}."
            if advice
            else "Click a marked hex."
            if ordering.advice
            else "No attack can be made."
        )
        self.advice.setVisible(ordering.advice is not None)
        self.bring_up.setVisible(advice is not None)
        self.bring_up.setText("Bring them up" if advice and advice.approach else "Prepare the attack")
        desks = [desk.title for desk in view.desks()]
        shown: list[object] = [ordering.in_hand, *desks, *((asset.title, asset.left, asset.placed) for asset in assets)]
        if self._shown != shown:
            self._shown = shown
            parts = [part for asset in assets for part in self._asset(asset, scenario.board.number)]
            parts += [button(f"{title}…", partial(self._sit_at, title)) for title in desks]
            self._assets.hold(column(*parts, spacing=3))
