"""Playing a game from a script, order by order, in plain dictionaries."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from engine.formats import files
from engine.grid.hexes import Hex
from engine.model.fields import Data, describe
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.play.commander.plan import AdoptPlan
from engine.play.game import SHARED_ORDERS, Game, level_named
from engine.play.orders import IllegalOrder, Option, Order
from engine.play.referee import Outcome
from engine.play.ruleset import DEFAULT_LEVEL
from engine.play.views import Counter
from engine.rules.registry import ruleset_named


def start(scenario: Scenario, seed: int = 1) -> "ScriptedGame":
    """Begin a game on a copy of the scenario. Raises `BadInput` if the scenario has errors."""
    return ScriptedGame(Game(ruleset_named(scenario.ruleset), scenario, seed))


def _plain(order: Order) -> Data:
    return {"kind": order.kind, **order.model_dump(mode="json")}


def _plain_option(option: Option) -> Data:
    asked = [field.name for field in describe(option.form).fields if field.name not in (*option.given, "reason")]
    return {"label": option.label, "order": {"kind": option.form.kind, **option.given}, "fields": asked}


class ScriptedGame:
    """A game as a bot plays it. It shows what the deciding seat knows and, once the game is over, everything."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._forms = {form.kind: form for form in (*SHARED_ORDERS, *game.ruleset.orders) if form is not AdoptPlan}
        self._advised: list[tuple[AdoptPlan | None, Order]] = []
        """What the computer has advised since the last order, each with the new plan that it follows, if any."""

    @property
    def outcome(self) -> Outcome | None:
        """How the game ended, or None while it goes on."""
        return self._game.outcome

    @property
    def seat(self) -> str | None:
        """The id of the seat that must decide, or None once the game is over."""
        decision = self._game.decision
        return decision.seat if decision else None

    @property
    def side(self) -> str | None:
        """The id of the side that must decide, or None for a neutral seat and once the game is over."""
        scenario = self._game.scenario
        return scenario.side_of(scenario.seats[self.seat]) if self.seat else None

    @property
    def turn(self) -> int:
        return self._game.view(self.seat).turn

    @property
    def decision(self) -> Data | None:
        """What the game is waiting for. Each option has the start of an `order`, and the `fields` that it may add."""
        decision = self._game.decision
        if decision is None:
            return None
        return {
            "kind": decision.kind,
            "prompt": decision.prompt,
            "options": [_plain_option(option) for option in decision.options],
            "hexes": [list(at) for at in decision.hexes],
        }

    def units(self) -> list[Data]:
        """The side's units on the map, its allies' among them."""
        return [self._plain_unit(counter) for counter in self._counters() if counter.side == self.side]

    def enemies(self) -> list[Data]:
        """The enemy units that the seat knows of. Under some rules a sighting can be false."""
        return [self._plain_unit(counter) for counter in self._counters() if counter.side not in (None, self.side)]

    def objectives(self) -> list[Data]:
        """What the sides fight over, each with the side that holds it."""
        flags = self._game.view(self.seat).stakes()
        return [{"id": flag.id, "at": list(flag.at), "value": flag.value, "holder": flag.holder} for flag in flags]

    def goals(self) -> list[Data]:
        """Both sides' goals, and how the seat believes them to stand."""
        return [asdict(goal) for goal in self._game.victory(self.seat).goals]

    def events(self, seat: str | None = None) -> list[Data]:
        """All that has happened, as a seat has learned of it. By default that is the deciding seat."""
        game = self._game
        if seat is not None and seat not in game.scenario.seats:
            raise BadInput(f"The scenario has no seat “{seat}”. It has: {', '.join(game.scenario.seats)}.")
        known = [seen for event in game.events if (seen := event.seen_by(seat or self.seat))]
        return [
            {
                "kind": event.kind,
                "turn": event.turn,
                "facts": deepcopy(event.facts),
                "text": game.ruleset.narrate(event, game.scenario),
            }
            for event in known
        ]

    def reach(self, unit: str) -> list[list[int]]:
        """The hexes to which one of the seat's units can go now."""
        return [list(at) for at in self._game.view(self.seat).reach(unit)]

    def orders_at(self, unit: str, at: Sequence[int]) -> list[Data]:
        """The legal orders that pointing a unit at a hex would offer a player, likeliest first."""
        previews = self._game.view(self.seat).previews(unit, Hex(*at))
        return [_plain(preview.order) for preview in previews if not self._game.refusal(preview.order)]

    def distance(self, start: Sequence[int], end: Sequence[int]) -> int:
        """How many hexes apart two are."""
        return self._game.scenario.board.grid.distance(Hex(*start), Hex(*end))

    def computer_order(self, level: str = DEFAULT_LEVEL, follow_orders: bool = True) -> Data:
        """What the computer would order now. Unless it is to `follow_orders`, it ignores the designer's."""
        try:
            plan, order = self._game.advice(level_named(level), follow_orders)
        except IllegalOrder as refusal:
            raise BadInput(str(refusal)) from None
        self._advised.append((plan, order))
        return _plain(order)

    def refusal(self, order: Mapping[str, Any]) -> str | None:
        """Why an order may not be given now, or None if it may."""
        try:
            return self._game.refusal(self._read(order))
        except IllegalOrder as refusal:
            return str(refusal)

    def give(self, order: Mapping[str, Any]) -> None:
        """Give an order for the deciding seat. One that is refused raises `BadInput`, and changes nothing."""
        try:
            given = self._read(order)
            if plan := self._plan_behind(given):
                self._game.apply(plan)
            self._game.apply(given)
        except IllegalOrder as refusal:
            raise BadInput(str(refusal)) from None
        self._advised.clear()

    def _plan_behind(self, given: Order) -> AdoptPlan | None:
        """The new plan that the computer is to go on with, if this is an order that it has advised."""
        for plan, order in reversed(self._advised):
            if order == given.model_copy(update={"reason": order.reason}):
                return plan
        return None

    def save(self, path: str | PathLike[str]) -> None:
        """Write the game so far to a `.game.json` file, which the studio can replay or play on from."""
        files.save(self._game.record(), Path(path))

    def _counters(self) -> list[Counter]:
        return self._game.view(self.seat).counters()

    def _plain_unit(self, counter: Counter) -> Data:
        return {
            "id": counter.id,
            "side": counter.side,
            "formation": counter.formation,
            "at": list(counter.at),
            "symbol": counter.face.symbol,
            "label": counter.face.label,
            "strength": counter.face.strength,
            "spent": counter.spent,
        }

    def _read(self, order: Mapping[str, Any]) -> Order:
        """A dictionary as its order. Raises `IllegalOrder` if it is none."""
        if not isinstance(order, Mapping):
            raise IllegalOrder("An order is a dictionary, with its “kind” and its fields.")
        fields = dict(order)
        kind = fields.pop("kind", None)
        if not isinstance(kind, str) or kind not in self._forms:
            raise IllegalOrder(f"These rules have no order “{kind}”. They have: {', '.join(sorted(self._forms))}.")
        form = self._forms[kind]
        for name in fields:
            if name not in form.model_fields:
                raise IllegalOrder(f"The order “{kind}” has no field “{name}”.")
        try:
            return form.model_validate(fields)
        except ValidationError as failure:
            first = failure.errors()[0]
            place = ".".join(map(str, first["loc"]))
            raise IllegalOrder(f"In the order “{kind}”, “{place}” will not do: {first['msg'].lower()}.") from None
