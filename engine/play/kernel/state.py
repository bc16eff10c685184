"""The part of a game's true state that is the same under every ruleset."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, TypeVar

from engine.model.board import Board
from engine.model.fields import Data
from engine.model.scenario import Scenario
from engine.play.chronicle import Chronicle
from engine.play.dice import Dice
from engine.play.endings import nothing_left, rightful_winner
from engine.play.events import Event
from engine.play.kernel.saving import Part, Saveable, Saved
from engine.play.referee import Outcome, goes_to_overtime
from engine.play.special_rules.state import SpecialRules
from engine.play.standing import StandingOrders
from engine.play.triggers import Triggers
from engine.play.victory.exits import Exits

EventFacts = Mapping[str, Any]
"""The facts of an event, usually as the `TypedDict` that its ruleset declares for the kind."""


class Reinforcement(NamedTuple):
    """Some units that are due to arrive."""

    turn: int
    cell: int
    units: int


class GameState(Saveable):
    """A ruleset extends it with its units and whatever else its rules need. Sides are numbered 0 and 1."""

    SAVED: ClassVar[tuple[Saved | str, ...]] = (
        "turn",
        "ending",
        "victor",
        "standings",
        Saved("orders", Part(), "standing"),
        Saved("triggers", Part()),
    )

    turn: int
    """0 while the players set up."""
    last_turn: int
    ending: str
    """Why the game is over, once it is."""
    victor: str | None
    """The side that has won whatever the scores, by a trigger, a resignation or the rules."""
    standings: list[list[int]]
    """Each side's score at the end of each turn."""
    literal_scoring = False
    """Whether points alone decide, so that a side can win with no units left."""

    def __init__(self, scenario: Scenario, dice: Dice) -> None:
        self.scenario = scenario
        self.dice = dice
        self.grid = scenario.board.grid
        self.sides = list(scenario.sides)[:2]
        self.side_seats = [self.seats_of(side) for side in self.sides]
        """The seats of each side, in the order in which they play."""
        self.seat_sides = {
            seat: side for seat in scenario.seats for side, seats in enumerate(self.side_seats) if seat in seats
        }
        """The side of each seat that has one."""
        self.chronicle = Chronicle()
        self.triggers = Triggers(scenario, dice)
        self.standing = StandingOrders(scenario)
        self.special = SpecialRules(scenario)
        self.turn = 1
        self.last_turn = scenario.about.turns or 0
        self.ending = ""
        self.victor = None
        self.standings = []

    def snapshot(self) -> Data:
        snapshot = super().snapshot()
        if special := self.special.snapshot():
            snapshot["special"] = special
        return snapshot

    def restore(self, snapshot: Data) -> None:
        # The special rules come first, since the rest of the state may rest on ground that they have changed.
        self.special.restore(snapshot.get("special", {}))
        self.last_turn += self.special.extra_turns
        if self.special.ground.changes:
            self.take_board()
        super().restore(snapshot)

    @property
    def board(self) -> Board:
        """The map as it stands, with any changes that triggers have made."""
        return self.special.ground.board

    def take_board(self) -> None:
        """Work out again whatever follows from the map, which has changed."""

    @property
    def exits(self) -> Exits:
        return self.special.exits

    @property
    def first_side(self) -> int | None:
        """The side that the scenario has move first, or None if it leaves that to the rules."""
        first = self.scenario.about.first
        return self.sides.index(first) if first in self.sides else None

    @cached_property
    def start_cells(self) -> dict[str, list[int]]:
        """By side, where its units started or, if none did on the map, where they enter."""
        return {side: list(map(self.grid.cell, hexes)) for side, hexes in self.scenario.start_hexes().items()}

    @cached_property
    def _reinforcements(self) -> dict[str | None, list[Reinforcement]]:
        scenario = self.scenario
        by_side: dict[str | None, list[Reinforcement]] = {}
        for id, formation in scenario.formations.items():
            arrival = formation.arrival
            if arrival and arrival.turn and arrival.entry:
                due = Reinforcement(arrival.turn, self.grid.cell(arrival.entry), len(scenario.units_under(id)))
                by_side.setdefault(scenario.side_of(formation), []).append(due)
        return {side: sorted(reinforcements) for side, reinforcements in by_side.items()}

    def reinforcements_of(self, side: str) -> list[Reinforcement]:
        """All of a side's reinforcements that have a turn and an entry hex, the earliest first."""
        return self._reinforcements.get(side, [])

    def objective_value(self, objective: str, side: int, usual: int) -> int:
        """What an objective is worth to a side in this turn, given its `usual` value."""
        return self.special.worth(objective, self.sides[side], max(self.turn, 1), usual)

    def standings_by_side(self) -> dict[str, list[int]]:
        """Each side's points at the end of each turn so far."""
        return self._by_side(self.standings)

    def _by_side(self, by_turn: Sequence[Sequence[int]]) -> dict[str, list[int]]:
        return {id: [scores[side] for scores in by_turn] for side, id in enumerate(self.sides)}

    def seats_of(self, side: str) -> list[str]:
        """The seats that play for a side. It is asked once, as the state is made."""
        return [id for id, seat in self.scenario.seats.items() if self.scenario.side_of(seat) == side]

    def has_units(self, side: int, to_come: bool = True) -> bool:
        """Whether a side has any units on the map or, if those `to_come` count, any yet to arrive."""
        return True

    def coordinates(self, cell: int) -> list[int]:
        """A cell's column and row, as events give them."""
        row, column = divmod(cell, self.grid.columns)
        return [column, row]

    def audience(self, side: int) -> Collection[str]:
        """The seats that learn a side's secrets."""
        return self.side_seats[side]

    def public(self, kind: str, facts: EventFacts) -> Event:
        """An event that every seat learns of in full."""
        return Event(kind, self.turn, dict(facts))

    def private(self, kind: str, facts: EventFacts, to: Collection[str], others_see: EventFacts | None = None) -> Event:
        """An event that some seats learn of in full. The rest learn only what `others_see`, or nothing at all."""
        return self.by_seat(kind, facts, {seat: others_see for seat in self.scenario.seats if seat not in to})

    def by_seat(self, kind: str, facts: EventFacts, learned: Mapping[str, EventFacts | None]) -> Event:
        """An event of which each seat that is listed learns its own part, or nothing. The rest learn it in full."""
        veiled = {seat: None if part is None else dict(part) for seat, part in learned.items()}
        return Event(kind, self.turn, dict(facts), veiled)

    def gets_another_turn(self) -> bool:
        """Whether the game goes on after this turn. After the last one, this rolls for any overtime."""
        return self.turn < self.last_turn or goes_to_overtime(self.scenario.about, self.turn, self.last_turn, self.dice)

    def end(self, cause: str, victor: str | None = None) -> None:
        """End the game, in a win for a side or, with none, as the scores stand. The referee announces it."""
        self.ending = cause
        self.victor = victor

    def end_if_destroyed(self) -> None:
        """End the game once a side has no units on the map or to come."""
        if self.ending or self.literal_scoring:
            return
        gone = [side for side in (0, 1) if not self.has_units(side)]
        if gone:
            self.end(self.why_empty(gone))

    def why_empty(self, gone: Sequence[int]) -> str:
        """Why the game ends, given the sides that have no units."""
        titles = [self.scenario.sides[self.sides[side]].title for side in gone]
        if len(gone) == 1 and self.exits.has_left(self.sides[gone[0]]):
            return f"No units of {titles[0]} are left on the map."
        return nothing_left(titles)

    def is_wiped_out(self, side: int) -> bool:
        """Whether a side has no units left, and none exited. In the last turn it is too late for any to arrive."""
        if self.literal_scoring or self.exits.has_left(self.sides[side]):
            return False
        return not self.has_units(side, to_come=self.turn < self.last_turn)

    def winner(self, leader: str | None) -> str | None:
        """Who has won, given who leads on points."""
        wiped_out = [id for side, id in enumerate(self.sides) if self.is_wiped_out(side)]
        return self.victor or rightful_winner(leader, self.sides, wiped_out)

    def outcome(
        self,
        winner: str | None,
        grade: str,
        losses: Sequence[int],
        sources: Sequence[Mapping[str, int]],
        cause: str = "",
    ) -> Outcome:
        """The result of a game that has ended, from each side's `losses` and the `sources` of its score."""
        scores = [sum(points.values()) for points in sources]
        standings = list(self.standings)
        if len(standings) < max(self.turn, 1):
            standings.append(scores)
        return Outcome(
            winner,
            grade,
            cause or self.ending,
            self.turn,
            scores=dict(zip(self.sides, scores, strict=True)),
            losses=dict(zip(self.sides, losses, strict=True)),
            sources={id: dict(points) for id, points in zip(self.sides, sources, strict=True)},
            standings=self._by_side(standings),
        )


State = TypeVar("State", bound=GameState)
