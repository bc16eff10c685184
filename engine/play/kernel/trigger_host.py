"""A game on the kernel, as its triggers see it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator
from typing import Generic

from engine.model.triggers import Effect
from engine.play.events import Event
from engine.play.kernel.referee import State


class StandardTriggerHost(ABC, Generic[State]):
    """It gives the turn, changes standing orders and ends the game. The rest is each ruleset's own."""

    def __init__(self, state: State) -> None:
        self.state = state

    def fire(self) -> Iterator[Event]:
        """Fire every trigger that is due."""
        return self.state.triggers.fire(self)

    @property
    def turn(self) -> int:
        return self.state.turn

    @property
    def over(self) -> bool:
        return bool(self.state.ending)

    @abstractmethod
    def holds(self, side: str, cells: Collection[int]) -> bool:
        """Whether a side holds a place, and its enemy no part of it."""

    @abstractmethod
    def has_entered(self, side: str, cells: Collection[int]) -> bool:
        """Whether a side has entered a place since the triggers were last looked at."""

    @abstractmethod
    def share_lost(self, side: str) -> float:
        """How much of its force a side has lost, from 0 to 1."""

    def affect_units(self, effect: Effect) -> Iterable[Event]:
        """Carry out whatever an effect does to units or to the field."""
        return ()

    def end_game(self, winner: str | None) -> None:
        self.state.end("A trigger has ended the game.", winner)

    def enact(self, effect: Effect) -> Iterator[Event]:
        yield from self.affect_units(effect)
        self.state.standing.obey(effect, self.state.turn)
        if effect.end:
            self.end_game(effect.end.winner)
