"""A game of a scenario under any ruleset, with everything that has happened in it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from copy import copy
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from engine.model.board import Board
from engine.model.fields import Data
from engine.model.limits import BadInput
from engine.model.problems import errors
from engine.model.records import Formation, Unit
from engine.model.scenario import Scenario
from engine.model.words import half_up
from engine.play.campaign.model import Progress
from engine.play.chronicle import Chronicle
from engine.play.commander.plan import AdoptPlan, Plan, Scheme
from engine.play.commander.review import WeighedPlan, review, weigh_plans
from engine.play.dice import AiDice, Dice
from engine.play.endings import ENDING_ORDERS, AnswerProposal, ProposeEnd, Resign, proposal
from engine.play.events import Event, digest
from engine.play.orders import END_TURN, Decision, IllegalOrder, Order
from engine.play.referee import Outcome, Stock
from engine.play.ruleset import DEFAULT_LEVEL, LEVELS, Level, Ruleset
from engine.play.sitting import Sitting
from engine.play.special_rules.choices import Choose
from engine.play.victory.reports import VictoryReport
from engine.play.views import View

SHARED_ORDERS: tuple[type[Order], ...] = *ENDING_ORDERS, Choose, AdoptPlan
"""Every game takes these, beside its ruleset's own."""

_MOST_PROBLEMS_LISTED = 10
_DAMAGE = LookupError, TypeError, ValueError, AttributeError, ArithmeticError, AssertionError
"""What a ruleset may raise on a position that it did not write."""


class Move(NamedTuple):
    """An order that was given, who gave it, and how many events the game had afterwards."""

    seat: str
    order: Order
    events: int

    @property
    def is_plan(self) -> bool:
        """Whether it only records the computer's plan, so that players are never shown it as a step of the game."""
        return isinstance(self.order, AdoptPlan)


@dataclass(frozen=True)
class Position:
    """All that is needed to play on from one moment."""

    state: Data
    draws: int
    orders_given: Mapping[str, int]
    asked: tuple[str, ...] = ()
    """The seats that have yet to answer a proposal to end the game."""
    plans: Mapping[str, Data] = field(default_factory=dict)
    """By seat, the last order in which the computer recorded its plan."""


@dataclass(frozen=True)
class Checkpoint:
    """The position after some number of moves."""

    moves: int
    events: int
    position: Position


@dataclass(frozen=True)
class GameRecord:
    """All that a saved game holds."""

    scenario: Scenario
    seed: int
    revision: int
    moves: tuple[Move, ...]
    events: tuple[Event, ...]
    position: Position
    outcome: Outcome | None
    checkpoints: tuple[Checkpoint, ...] = ()
    sitting: Sitting = field(default_factory=Sitting)
    campaign: Progress | None = None
    begun_in_version_1: bool = False

    @property
    def has_secrets(self) -> bool:
        """Whether it is a match that is not over, so that what its seats know must be kept apart."""
        return self.sitting.kind != "test" and self.outcome is None

    @property
    def turn(self) -> int:
        """The turn that it has reached, or 0 while the players set up."""
        return self.events[-1].turn if self.events else 0

    @property
    def humans(self) -> list[str]:
        """The seats that people play."""
        return [seat for seat in self.scenario.seats if self.sitting.level(seat) is None]

    def open_events(self) -> list[Event]:
        """The events that may be shown to whoever has the file, which in a match may be any of its players."""
        if not self.has_secrets:
            return list(self.events)
        seats = self.humans or list(self.scenario.seats)
        shown = []
        for event in self.events:
            if all(event.seen_by(seat) for seat in seats):
                is_veiled = not event.veiled.keys().isdisjoint(seats)
                shown.append(Event(event.kind, event.turn, {} if is_veiled else event.facts))
        return shown


class Game:
    """A game in progress, on its own copy of the scenario. The same seed and orders always give the same events."""

    def __init__(self, ruleset: Ruleset, scenario: Scenario, seed: int, position: Position | None = None) -> None:
        if found := errors(ruleset.problems(scenario, thorough=False)):
            listed = "".join(f"\n  {problem}" for problem in found[:_MOST_PROBLEMS_LISTED])
            raise BadInput(f"“{scenario.about.title}” cannot be played yet:{listed}")
        self.ruleset = ruleset
        self.scenario = scenario.copy()
        self._first_revision = ruleset.revision
        self._begun_in_version_1 = False
        self._set_up(seed, position)
        self.checkpoints.append(Checkpoint(0, len(self.events), self.position()))

    def _set_up(self, seed: int, position: Position | None) -> None:
        self.seed = seed
        self.moves: list[Move] = []
        self.events: list[Event] = []
        self.checkpoints: list[Checkpoint] = []
        """One for the start, and one for each turn. A game that has none keeps none."""
        self.faithful_from = 0
        """Moves before this one were played under other rules, so they cannot be played again."""
        self._dice = Dice(seed, draws=position.draws if position else 0)
        self._orders_given = Counter[str](position.orders_given if position else {})
        self._ai_dice = {seat: AiDice(seed, seat) for seat in self.scenario.seats}
        self._referee = self.ruleset.referee(self.scenario, self._dice)
        if position:
            self._referee.restore(position.state)
        else:
            self.events += self._referee.begin()
        self._asked = position.asked if position else ()
        self._plans = {seat: self._stored_plan(order) for seat, order in position.plans.items()} if position else {}
        self.decision: Decision | None = self._pending()

    def _stored_plan(self, order: Data) -> AdoptPlan:
        adopted = AdoptPlan.model_validate(order)
        if not adopted.plan.fits(self.scenario.board.grid):
            raise BadInput("The saved position is damaged: a plan names a place that is off the map.")
        return adopted

    def _pending(self) -> Decision | None:
        if self._asked:
            return proposal(self._asked[0])
        return self._referee.choice() or self._referee.decision()

    def again(self, seed: int) -> Self:
        """A new game of the same scenario, made quickly. It keeps no checkpoints."""
        game = copy(self)
        game._set_up(seed, None)
        return game

    @classmethod
    def resume(cls, ruleset: Ruleset, record: GameRecord) -> Self:
        """Play on from a record's last position, under today's rules."""
        try:
            game = cls(ruleset, record.scenario, record.seed, record.position)
            game._look_over(record.events)
        except _DAMAGE as failure:
            raise BadInput(f"The saved position is damaged ({failure!r}).") from None
        game.moves = list(record.moves)
        game.events = list(record.events)
        game.checkpoints = list(record.checkpoints)
        game._first_revision = record.revision
        game._begun_in_version_1 = record.begun_in_version_1
        if record.revision != ruleset.revision:
            game.faithful_from = len(record.moves)
        if game.faithful_from or not game.checkpoints:
            game.checkpoints.append(Checkpoint(len(game.moves), len(game.events), record.position))
        return game

    def _look_over(self, events: Sequence[Event]) -> None:
        """Ask for what players will be shown, so that damage comes to light at once."""
        for view in map(self.view, (None, *self.scenario.seats)):
            view.flags()
            view.situation()
            for counter in view.counters():
                view.report(counter.id)
        for event in events:
            self.ruleset.narrate(event, self.scenario)

    def rewound_to(self, moves: int) -> Self:
        """A separate game, as this one was after some of its moves. Giving it the same orders brings the same results.

        Where those moves cannot be played again, it is as this one was when their turn began.
        """
        game = copy(self)
        kept = [checkpoint for checkpoint in self.checkpoints if checkpoint.moves <= moves] or self.checkpoints[:1]
        start = kept[-1]
        try:
            game._set_up(self.seed, start.position)
            game.moves = self.moves[: start.moves]
            game.events = self.events[: start.events]
            game.checkpoints = kept
            game.faithful_from = min(self.faithful_from, start.moves)
            if start.moves >= self.faithful_from:
                for move in self.moves[start.moves : moves]:
                    game.apply(move.order)
        except (*_DAMAGE, IllegalOrder) as failure:
            raise BadInput(f"The record of that part of the game is damaged ({failure!r}).") from None
        return game

    @property
    def outcome(self) -> Outcome | None:
        """How the game ended, or None while it goes on."""
        return self._referee.outcome()

    @property
    def chronicle(self) -> Chronicle:
        return self._referee.chronicle

    @property
    def digest(self) -> str:
        return digest(self.events)

    @property
    def draws(self) -> int:
        """How many times the dice have been rolled."""
        return self._dice.draws

    def view(self, seat: str | None) -> View:
        """What a seat knows. None asks for the umpire's view."""
        view = self._referee.view(seat)
        view.plan = self.plan(seat) if seat else None
        return view

    def plan(self, seat: str) -> Plan | None:
        """The last plan that the computer made for a seat. It is that seat's secret."""
        adopted = self._plans.get(seat)
        return adopted.plan if adopted else None

    def victory(self, seat: str | None) -> VictoryReport:
        """How the scenario's goals stand, as far as a seat knows. None asks the umpire."""
        return self._referee.victory(seat)

    def percent_lost(self, side: str) -> int:
        """How much of its force a side has lost, as a goal would count it. Only the umpire may know that."""
        return half_up(100 * self._referee.share_lost(side))

    @property
    def board(self) -> Board:
        """The map, with any changes that triggers have made. Everybody knows of those."""
        return self._referee.changed_board() or self.scenario.board

    def veterans(self) -> tuple[list[Formation], list[Unit]]:
        """Once it is over, the formations and units as they would start the next game of a campaign."""
        return self._referee.veterans(Dice(self.seed, "veterans"))

    def stocks(self) -> list[Stock]:
        """What else the sides have left for the next game of a campaign."""
        return self._referee.stocks()

    @property
    def may_end_early(self) -> bool:
        """Whether the deciding seat may resign, or propose an end."""
        if self.decision is None or self._asked or not self._referee.ends_early:
            return False
        return self.scenario.side_of(self.scenario.seats[self.decision.seat]) is not None

    def opponents_to_ask(self, seat: str) -> list[str]:
        """The seats that must agree if a seat proposes an end. There are none if their side has nothing left."""
        enemy = self._enemy_of(seat)
        seats = [id for id, other in self.scenario.seats.items() if self.scenario.side_of(other) == enemy]
        return seats if self._referee.has_units(enemy) else []

    def _enemy_of(self, seat: str) -> str:
        own = self.scenario.side_of(self.scenario.seats[seat])
        return next(side for side in self.scenario.sides if side != own)

    def _end_early(self, seat: str, order: Order) -> Iterator[Event]:
        """Carry out one of the `ENDING_ORDERS`."""
        title = self.scenario.seats[seat].title
        if isinstance(order, Resign):
            yield from self._referee.end_early(f"{title} has resigned.", self._enemy_of(seat))
            return
        if isinstance(order, AnswerProposal):
            self._asked = self._asked[1:] if order.agree else ()
            text = f"{title} agrees to end the game." if order.agree else f"{title} chooses to play on."
            cause = "The players have agreed to stop." if order.agree else ""
        else:
            self._asked = tuple(self.opponents_to_ask(seat))
            text = f"{title} proposes to end the game as it stands."
            cause = f"A halt has been called by {title}, whose opponent has nothing left."
        yield Event("message", self.view(None).turn, {"text": text})
        if cause and not self._asked:
            yield from self._referee.end_early(cause, None)

    def refusal(self, order: Order) -> str | None:
        """Why an order may not be given now, or None if it may."""
        if self.decision is None:
            return "The game is over."
        for option in self.decision.options:
            if option.form is type(order):
                if isinstance(order, Choose):
                    return None if 0 <= order.option < len(self.decision.options) else "There is no such choice."
                return None if self._asked else self._referee.refusal(order)
        if isinstance(order, AdoptPlan):
            return None if order.plan.fits(self.scenario.board.grid) else "The plan names a place that is off the map."
        if isinstance(order, Resign | ProposeEnd) and self.may_end_early:
            return None
        return "That kind of order cannot be given now."

    def apply(self, order: Order) -> list[Event]:
        """Give an order for the deciding seat. An illegal one raises `IllegalOrder` and changes nothing."""
        seat = self.decision.seat if self.decision else ""
        events = self.apply_unrecorded(order)
        last_turn = self.events[-1].turn if self.events else None
        self.events += events
        self.moves.append(Move(seat, order, len(self.events)))
        if self.checkpoints and events and events[-1].turn != last_turn:
            self.checkpoints.append(Checkpoint(len(self.moves), len(self.events), self.position()))
        return events

    def apply_unrecorded(self, order: Order) -> list[Event]:
        """Give an order in a game that will never be looked back on, keeping neither the order nor its events."""
        reason = self.refusal(order)
        if reason or self.decision is None:
            raise IllegalOrder(reason)
        seat = self.decision.seat
        if type(order) not in SHARED_ORDERS:
            events = list(self._referee.apply(order))
        elif isinstance(order, AdoptPlan):
            self._plans[seat] = order
            events = []
        elif isinstance(order, Choose):
            events = list(self._referee.choose(order.option))
        else:
            events = list(self._end_early(seat, order))
        self._orders_given[seat] += 1
        self.decision = self._pending()
        return events

    def computer_order(self, level: Level, follow_orders: bool = True, scheme: Scheme | None = None) -> Order:
        """What the computer would order now, perhaps ignoring the designer's orders to its formations.

        Its first order of a turn records its plan. Given a `scheme`, it opens the game with that one.

        Each choice gets fresh dice from the seat's own count of orders, so it neither disturbs the game's dice nor
        depends on what the enemy did unseen.
        """
        if self.decision is None:
            raise IllegalOrder("The game is over.")
        if self._asked:
            return AnswerProposal(agree=False, reason="The computer plays every game out.")
        if self.decision.options[0].form is Choose:
            return Choose(option=self._referee.advised_option(), reason="It seems the better course.")
        if not follow_orders:
            with self._referee.without_orders():
                return self.computer_order(level, scheme=scheme)
        seat = self.decision.seat
        dice = self._ai_dice[seat].for_order(self._orders_given[seat])
        if level == "random":
            return self._referee.random_order(dice)
        view = self.view(seat)
        needs_plan = view.plan is None or view.plan.turn != view.turn
        if needs_plan and (picture := self.ruleset.picture(view, self.decision, level)):
            plan = review(picture, view.plan, scheme)
            return AdoptPlan(plan=plan, reason=plan.reason)
        return self.ruleset.computer_order(view, self.decision, level, dice)

    def advice(self, level: Level, follow_orders: bool = True) -> tuple[AdoptPlan | None, Order]:
        """The computer's next order to its forces, after the plan that it would record first, if any.

        The game is left as it is.
        """
        order = self.computer_order(level, follow_orders)
        if not isinstance(order, AdoptPlan):
            return None, order
        planned = copy(self)
        planned._plans = dict(self._plans)
        planned._orders_given = self._orders_given.copy()
        planned.apply_unrecorded(order)
        return order, planned.computer_order(level, follow_orders)

    def weighed_plans(self, follow_orders: bool = True, whole_formations: bool = False) -> list[WeighedPlan]:
        """The plans among which the computer would now choose for the deciding seat, the best first.

        With `whole_formations` they split as few formations as they can, so that they can be written as orders.
        """
        if self.decision is None or self._asked or self.decision.options[0].form is Choose:
            return []
        with nullcontext() if follow_orders else self._referee.without_orders():
            picture = self.ruleset.picture(self.view(self.decision.seat), self.decision, "strong")
            if picture and whole_formations:
                picture = picture.with_whole_formations()
            return weigh_plans(picture) if picture else []

    def order_to_pass(self) -> Order | None:
        """The order with which the deciding seat ends its turn, if it may give that now."""
        options = self.decision.options if self.decision else ()
        for option in options:
            if option.form.kind == END_TURN and not self.refusal(order := option.form.model_validate(option.given)):
                return order
        return None

    def auto_play(self, levels: Mapping[str, Level]) -> None:
        """Let the computer play the seats named, until the game ends or waits on another."""
        while self.decision and self.decision.seat in levels:
            self.apply(self.computer_order(levels[self.decision.seat]))

    def position(self) -> Position:
        """All that is needed to play on from now."""
        plans = {seat: order.model_dump(mode="json", exclude={"reason"}) for seat, order in self._plans.items()}
        return Position(self._referee.snapshot(), self._dice.draws, dict(self._orders_given), self._asked, plans)

    def record(self) -> GameRecord:
        """The game as it is saved. One that began under other rules keeps their revision."""
        return GameRecord(
            self.scenario,
            self.seed,
            self._first_revision,
            tuple(self.moves),
            tuple(self.events),
            self.position(),
            self.outcome,
            tuple(self.checkpoints),
            begun_in_version_1=self._begun_in_version_1,
        )


def level_named(name: str) -> Level:
    """A computer player's level, however it is capitalised. Raises `BadInput` if there is none of that name."""
    for level in LEVELS:
        if level == name.strip().lower():
            return level
    raise BadInput(f"There is no level “{name}”. Give one level for each side, from: {', '.join(LEVELS)}.")


def seat_levels(scenario: Scenario, named: Sequence[str]) -> dict[str, Level]:
    """Each seat's level, from one for each side. A neutral seat plays at the default level."""
    if len(named) != len(scenario.sides):
        raise BadInput(f"Give one level for each side, from: {', '.join(LEVELS)}. “{','.join(named)}” will not do.")
    levels = [level_named(name) for name in named]
    by_side: dict[str | None, Level] = dict(zip(scenario.sides, levels, strict=True))
    return {id: by_side.get(scenario.side_of(seat), DEFAULT_LEVEL) for id, seat in scenario.seats.items()}
