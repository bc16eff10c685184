"""A ruleset's running game."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from engine.model.board import Board
from engine.model.fields import Data
from engine.model.records import About, Formation, Unit
from engine.model.scenario import Scenario
from engine.play.chronicle import Chronicle
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.orders import Decision, Order
from engine.play.victory.reports import VictoryReport
from engine.play.views import View

WITHHELD = "withheld"
"""The key of a snapshot for whatever serves only to keep things from a seat, and has no part in what happens."""


@dataclass(frozen=True)
class Outcome:
    """How a game ended."""

    winner: str | None
    """A side's id, or None for a draw."""
    grade: str
    """How great the victory is, such as "Notable victory"."""
    cause: str
    """Why the game ended."""
    turns: int
    scores: dict[str, int]
    losses: dict[str, int]
    sources: dict[str, dict[str, int]] = field(default_factory=dict)
    """Each side's points, by where they came from."""
    standings: dict[str, list[int]] = field(default_factory=dict)
    """Each side's points at the end of each turn."""
    goals: dict[str, bool] = field(default_factory=dict)
    """Whether each of the scenario's goals was met."""

    def verdict(self, scenario: Scenario) -> str:
        """The result in a sentence."""
        return f"{self.grade} for {scenario.sides[self.winner].title}." if self.winner else f"{self.grade}."


class Stock(NamedTuple):
    """Something that a side uses up, apart from its units: a figure in the data of the side, or of a row of a list."""

    side: str
    table: str
    id: str
    field: str
    left: int


def goes_to_overtime(about: About, turn: int, last_turn: int, dice: Dice) -> bool:
    """Whether a game that has had its last turn gets another."""
    return turn < last_turn + about.overtime and dice.chance(about.overtime_chance / 100)


class Referee(ABC):
    """Holds the true state and applies the rules.

    Its whole state, pending decision included, is in its snapshot, and all chance comes from the dice that it is
    made with. After it is made, exactly one of `begin` and `restore` is called.
    """

    ends_early: ClassVar[bool] = False
    """Whether it has `end_early`, so that players can resign or agree to stop."""

    @property
    def chronicle(self) -> Chronicle:
        """The record of all the fighting since it was made. With an empty one, the balance lab maps only movement."""
        return Chronicle()

    @abstractmethod
    def begin(self) -> Iterator[Event]:
        """Run up to the first decision."""

    @abstractmethod
    def snapshot(self) -> Data:
        """The state as plain JSON."""

    @abstractmethod
    def restore(self, snapshot: Data) -> None:
        """Take up the state that a snapshot holds."""

    @abstractmethod
    def decision(self) -> Decision | None:
        """The choice that the game is waiting for, or None once it is over."""

    @abstractmethod
    def refusal(self, order: Order) -> str | None:
        """Why the deciding seat may not give an order, judged only on what that seat knows. It changes nothing."""

    @abstractmethod
    def apply(self, order: Order) -> Iterator[Event]:
        """Carry out an order that was not refused, and run on to the next decision."""

    @abstractmethod
    def random_order(self, dice: Dice) -> Order:
        """Any legal order."""

    @abstractmethod
    def view(self, seat: str | None) -> View:
        """A seat's view, or for None the umpire's."""

    @abstractmethod
    def outcome(self) -> Outcome | None:
        """How the game ended, or None while it goes on."""

    def end_early(self, cause: str, winner: str | None) -> Iterator[Event]:
        """End the game now, in a win for a side or, with None, as it stands."""
        raise NotImplementedError

    def has_units(self, side: str) -> bool:
        """Whether a side has any units on the map, or yet to come."""
        return True

    def choice(self) -> Decision | None:
        """A question that the scenario asks, which must be answered before the decision."""
        return None

    def choose(self, option: int) -> Iterator[Event]:
        """Carry out the answer to the `choice`."""
        raise NotImplementedError

    def advised_option(self) -> int:
        """How the computer answers the `choice`."""
        raise NotImplementedError

    def victory(self, seat: str | None) -> VictoryReport:
        """How the scenario's goals stand, as far as a seat knows."""
        return VictoryReport()

    def share_lost(self, side: str) -> float:
        """How much of its force a side has lost, from 0 to 1, as a goal would count it."""
        return 0

    def changed_board(self) -> Board | None:
        """The map, if triggers have changed it. It is a new object after each change."""
        return None

    def without_orders(self) -> AbstractContextManager[None]:
        """While this lasts, its views show no formation as having any orders from the designer."""
        return nullcontext()

    def veterans(self, dice: Dice) -> tuple[list[Formation], list[Unit]]:
        """Once the game is over, both sides' formations and units as they would start the next of a campaign.

        They keep their ids. How much is replaced must follow the setting that `Schema.campaign_fields` names, so that
        at 0% these are just the survivors, and `Staff.strength` must show their losses. Rules that carry nothing over
        leave both lists empty.
        """
        return [], []

    def stocks(self) -> list[Stock]:
        """What each side has left to take to the next battle of a campaign, such as aircraft and supplies."""
        return []
