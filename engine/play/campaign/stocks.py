"""What a side takes to its next battle apart from its units, such as aircraft and supplies."""

from collections.abc import Collection
from typing import NamedTuple

from engine.edit.transfers import with_new_ids
from engine.model.fields import Spec, describe, references
from engine.model.records import Ruled, fresh_ids
from engine.model.scenario import Scenario
from engine.model.words import half_up
from engine.play.campaign.model import CarriedFormation, CarriedUnit
from engine.play.campaign.veterans import usual_replacements
from engine.play.game import Game
from engine.play.referee import Stock


class _Figures(NamedTuple):
    began: int
    goes_on: int


class Stocks:
    """The stocks of some sides after a battle. What was used up is made good as far as the units' losses are."""

    def __init__(self, game: Game, sides: Collection[str], replacements: int | None = None) -> None:
        self._last = game.scenario
        self._schema = game.ruleset.schema
        self._stocks = [stock for stock in game.stocks() if stock.side in sides]
        if replacements is None:
            replacements = usual_replacements(self._last, self._schema) or 0
        self._replacements = replacements

    def _record(self, stock: Stock) -> Ruled:
        record: Ruled = self._last.table(stock.table)[stock.id]
        return record

    def _field(self, stock: Stock) -> Spec:
        (field,) = describe(self._schema.model(stock.table)).only(stock.field).fields
        return field

    def _figures(self, stock: Stock) -> _Figures:
        began = self._record(stock).data.get(stock.field, self._field(stock).default)
        replaced = half_up(max(began - stock.left, 0) * self._replacements / 100)
        return _Figures(began, stock.left + replaced)

    def _heir(self, scenario: Scenario, stock: Stock, taken: Collection[str]) -> Ruled:
        """The record that a stock goes to: its side, its side's row of the same name, or else a new row."""
        sides = dict(zip(self._last.sides, scenario.sides, strict=False))
        side = sides[stock.side]
        if stock.table == "sides":
            return scenario.sides[side]
        old = self._record(stock)
        model = self._schema.model(stock.table)
        rows: dict[str, Ruled] = scenario.table(stock.table)
        for row in rows.values():
            if row.title == old.title and row.id not in taken and ("sides", side) in references(model, row.data):
                return row
        id = next(fresh_ids(rows, old.id)) if old.id in rows else old.id
        return old.but(id=id, name=old.title, data=with_new_ids(describe(model), old.data, {"sides": sides}))

    def bring_into(self, scenario: Scenario) -> None:
        """Put them in the next scenario, in place of its own figures for the same things."""
        heirs: set[str] = set()
        for stock in self._stocks:
            began, goes_on = self._figures(stock)
            # A side that never had any has lost none, and so keeps whatever the next scenario gives it.
            if began or goes_on:
                heir = self._heir(scenario, stock, heirs)
                heirs.add(heir.id)
                scenario.table(stock.table)[heir.id] = heir.with_data(**{stock.field: goes_on})

    def _line(self, stock: Stock) -> CarriedUnit:
        began, goes_on = self._figures(stock)
        return CarriedUnit(
            title=self._field(stock).title if stock.table == "sides" else self._record(stock).title,
            began=began,
            lost=max(began - stock.left, 0),
            replaced=goes_on - stock.left,
            goes_on=goes_on,
        )

    def account(self) -> tuple[CarriedFormation, ...]:
        """What became of them, for each side that has any."""
        title = self._schema.campaign_fields.stocks
        accounts = []
        for place, side in enumerate(self._last.sides):
            lines = [self._line(stock) for stock in self._stocks if stock.side == side and any(self._figures(stock))]
            if lines:
                accounts.append(CarriedFormation(side=place, title=title, units=tuple(lines), is_stocks=True))
        return tuple(accounts)
