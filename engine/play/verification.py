"""Checking a saved game by playing its orders again."""

from dataclasses import replace

from engine.play.events import Event, digest
from engine.play.game import Checkpoint, Game, GameRecord, Position
from engine.play.referee import WITHHELD
from engine.play.ruleset import Ruleset


def divergence(ruleset: Ruleset, record: GameRecord) -> str | None:
    """Play a record's orders again. Returns the first way in which the game differs, or None if it is the same."""
    found = _Replay(ruleset, record).first_difference()
    if found and record.revision != ruleset.revision:
        found += f" It was played under revision {record.revision} of the rules, and this is {ruleset.revision}."
    return found


class _Replay:
    """A record played again beside itself.

    Version 1 kept fewer secrets. In a game begun with it, what happened is compared, but not who was told.
    """

    def __init__(self, ruleset: Ruleset, record: GameRecord) -> None:
        self._record = record
        self._game = Game(ruleset, record.scenario, record.seed)
        self._unchecked = list(record.checkpoints)

    def first_difference(self) -> str | None:
        game = self._game
        record = self._record
        if not self._same_events(0, len(game.events)):
            return "The game differs before its first order."
        if fault := self._checkpoint_fault():
            return fault
        for number, move in enumerate(record.moves, start=1):
            name = f"Order {number} ({move.order.kind}, by {move.seat})"
            if game.decision and game.decision.seat != move.seat:
                return f"{name} is out of turn."
            if game.refusal(move.order):
                # The reason could tell one side where the other's units are.
                return f"{name} is refused by the rules."
            before = len(game.events)
            game.apply(move.order)
            if not self._same_events(before, move.events):
                return f"{name} has another result."
            if fault := self._checkpoint_fault():
                return fault
        if self._unchecked:
            return "The positions that it keeps for each turn are out of order."
        if len(game.events) != len(record.events) or game.outcome != record.outcome:
            return "The game ends differently."
        if not self._same_position(record.position):
            return "Its last position is not the one that its orders lead to."
        return None

    def _same_events(self, start: int, end: int) -> bool:
        """Whether the record has, between two places, just the events that the game has had since the first."""
        played = self._game.events[start:]
        recorded = list(self._record.events[start:end])
        if self._record.begun_in_version_1:
            played = [Event(event.kind, event.turn, event.facts) for event in played]
            recorded = [Event(event.kind, event.turn, event.facts) for event in recorded]
        return end == len(self._game.events) and digest(played) == digest(recorded)

    def _same_position(self, recorded: Position) -> bool:
        played = self._game.position()
        if self._record.begun_in_version_1:
            played = replace(played, state=played.state | {WITHHELD: None})
            recorded = replace(recorded, state=recorded.state | {WITHHELD: None})
        return played == recorded

    def _checkpoint_fault(self) -> str | None:
        """Check those that the record keeps for this moment. A record need not keep any before its first."""
        game = self._game
        moves = len(game.moves)
        began_earlier = len(self._unchecked) < len(self._record.checkpoints)
        due: list[Checkpoint] = []
        while self._unchecked and self._unchecked[0].moves == moves:
            due.append(self._unchecked.pop(0))
        moment = f"after order {moves}" if moves else "for the start"
        if not due and began_earlier and game.checkpoints[-1].moves == moves:
            return f"The position that it should keep {moment} is missing."
        if not all(kept.events == len(game.events) and self._same_position(kept.position) for kept in due):
            return f"The position that it keeps {moment} is not the one that its orders lead to."
        return None
