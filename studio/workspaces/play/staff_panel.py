"""A player's staff: which country is in hand, its assets and desks, the combat advisor, and finding its units."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QComboBox, QVBoxLayout, QWidget

from engine.grid.hexes import Hex
from engine.model.board import Board
from engine.model.scenario import Scenario
from engine.play.aids import Asset
from engine.play.views import View
from studio.widgets.dialogs import reporting_errors
from studio.widgets.forms.base import Context
from studio.widgets.parts import WidgetHolder, button, column, configured, icon_button, label, named, row, tip
from studio.workspaces.play.desk import ask_at_desk
from studio.workspaces.play.game_history import GameHistory
from studio.workspaces.play.order_tool import GiveOrder, OrderTool
from studio.workspaces.play.seating import Seating


def _refill(box: QComboBox, titles: Mapping[str, str], current: str | None) -> None:
    """List some titles, each with its key as its data. If `current` is not among the keys, the first is chosen."""
    box.clear()
    for key, title in titles.items():
        box.addItem(title, key)
    box.setCurrentIndex(max(box.findData(current), 0))


class StaffPanel(QWidget):
    """A player's aids, in the Game panel. It is shown only while he is to act, and if his view offers searches."""

    def __init__(
        self,
        history: GameHistory,
        seating: Seating,
        order_tool: OrderTool,
        give: GiveOrder,
        centre_on: Callable[[Hex], None],
        pick_hex: Callable[[QWidget, str], Hex],
    ) -> None:
        super().__init__()
        self._history = history
        self._seating = seating
        self._order_tool = order_tool
        self._give = give
        self._centre_on = centre_on
        self._pick_hex = pick_hex

        self.countries = named(QComboBox(), "Country in hand")
        self.countries.activated.connect(lambda _: order_tool.switch_country(self.countries.currentData()))

        self.searches = configured(named(QComboBox(), "Find units"), maxVisibleItems=24, minimumContentsLength=8)
        self.searches.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.searches.activated.connect(lambda _: self._step_through_search(1))
        self.next = icon_button("chevron-right", "Go to the next of them", partial(self._step_through_search, 1))
        self.previous = icon_button("chevron-left", "Go to the previous one", partial(self._step_through_search, -1))
        finder = row(self.searches, self.previous, self.next, spacing=2)

        self.advisor = button("Combat advisor", order_tool.toggle_advisor, "lightbulb-outline")
        self.advisor.setCheckable(True)
        self.advice = label(wrap=True)
        self.bring_up = button("Bring them up", order_tool.follow_advice, primary=True)

        self._assets_and_desks = WidgetHolder()
        self._buttons_made_for: tuple[object, ...] = ()

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for part in self.countries, finder, self.advisor, self.advice, self.bring_up, self._assets_and_desks:
            layout.addWidget(part)

    def follow(self) -> None:
        game = self._history.game
        view = self._seating.view
        seat = self._seating.human_to_act
        if game is None or view is None or seat is None:
            self.hide()
            return
        country = self._order_tool.country
        searches = view.searches(country)
        self.setVisible(bool(searches))
        if not searches:
            return
        scenario = game.scenario
        countries = scenario.seats[seat].countries
        _refill(self.countries, {id: scenario.countries[id].title for id in countries}, country)
        # Rules that treat a seat's countries as one give the same searches for each.
        self.countries.setVisible(any(view.searches(id) != searches for id in countries))
        search_titles = {title: f"{title}: {len(units)}" for title, units in searches.items()}
        _refill(self.searches, search_titles, self.searches.currentData())
        self._show_advice(scenario, view)
        self._show_assets_and_desks(scenario.board, view, country)

    def _show_advice(self, scenario: Scenario, view: View) -> None:
        is_advising = self._order_tool.advice is not None
        chosen = self._order_tool.chosen_advice
        self.advisor.setChecked(is_advising)
        self.advisor.setVisible(view.has_advisor())
        if chosen:
            units = ", ".join(scenario.units[id].title for id in chosen.units if id in scenario.units)
            self.advice.setText(f"{chosen.grade}: {chosen.odds}, with {units}.")
        elif self._order_tool.advice:
            self.advice.setText("Click a marked hex.")
        else:
            self.advice.setText("No attack can be made.")
        self.advice.setVisible(is_advising)
        self.bring_up.setVisible(chosen is not None)
        self.bring_up.setText("Bring them up" if chosen and chosen.approach else "Prepare the attack")

    def _show_assets_and_desks(self, board: Board, view: View, country: str) -> None:
        assets = view.assets(country)
        desks = [desk.title for desk in view.desks()]
        stocks = [(asset.title, asset.left, asset.placed) for asset in assets]
        wanted = (self._order_tool.asset_in_hand, desks, stocks)
        if wanted == self._buttons_made_for:
            return
        self._buttons_made_for = wanted
        parts: list[QWidget] = []
        for asset in assets:
            parts += self._asset_buttons(board, asset)
        parts += [button(f"{title}…", partial(self._open_desk, title)) for title in desks]
        self._assets_and_desks.hold(column(*parts, spacing=3))

    def _asset_buttons(self, board: Board, asset: Asset) -> list[QWidget]:
        """A button to take up an asset, and a line for each that has been placed."""
        take_up = configured(
            button(f"{asset.title} ({asset.left})", partial(self._order_tool.toggle_asset, asset.title)),
            checkable=True,
            checked=self._order_tool.asset_in_hand == asset.title,
            enabled=bool(asset.left),
            toolTip=tip(asset.help),
        )
        parts: list[QWidget] = [take_up]
        for at, withdrawal in asset.placed:
            find = button(f"At {board.number(at)}", partial(self._centre_on, at), "crosshairs-gps")
            take_back = icon_button("close", "Take it back", partial(self._give, withdrawal))
            parts.append(row(find, take_back))
        return parts

    def _step_through_search(self, step: int) -> None:
        """Go to the next unit of the chosen search or, with a step of -1, to the previous."""
        view = self._seating.view
        if view is None:
            return
        units = list(view.searches(self._order_tool.country).get(self.searches.currentData(), ()))
        if not units:
            return
        selected = self._order_tool.unit
        place = (units.index(selected) + step) % len(units) if selected in units else 0
        unit = units[place]
        self._order_tool.select(unit)
        self._centre_on(next(counter.at for counter in view.counters() if counter.id == unit))

    def _open_desk(self, title: str) -> None:
        game = self._history.game
        view = self._seating.view
        if game is None or view is None:
            return
        desk = next((desk for desk in view.desks() if desk.title == title), None)
        if desk:
            context = Context(lambda: game.scenario, self._pick_hex)
            with reporting_errors(self):
                self._give(ask_at_desk(self, desk, context, game.refusal))
