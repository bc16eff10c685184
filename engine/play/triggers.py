"""Firing a scenario's triggers during a game, under any ruleset."""

from collections.abc import Collection, Iterator
from typing import Protocol

from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.model.secrets import effects_known_to
from engine.model.triggers import Condition, Effect, InPlace, Trigger
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.kernel.saving import Saveable, Saved

NARRATED = ("trigger", "message", "points")


class TriggerHost(Protocol):
    """What triggers need of a game. It is asked only about the conditions and effects that its ruleset declares."""

    @property
    def turn(self) -> int: ...

    @property
    def over(self) -> bool: ...

    def holds(self, side: str, cells: Collection[int]) -> bool: ...

    def has_entered(self, side: str, cells: Collection[int]) -> bool:
        """Whether a side has entered a place since the triggers were last looked at."""

    def share_lost(self, side: str) -> float: ...

    def enact(self, effect: Effect) -> Iterator[Event]:
        """Carry out any effect but a message or an award, which the triggers see to themselves."""


def concerned(scenario: Scenario, effect: Effect) -> list[Unit]:
    """The units that an effect releases or withdraws."""
    order = effect.release or effect.withdraw
    return scenario.units_under(order.formation) if order else []


class Triggers(Saveable):
    """A scenario's triggers in one game.

    A referee calls `fire` at the start of each turn and after each order, and adds `awards` to the scores.
    """

    SAVED = (
        Saved("fired", dict[str, int], "_fired"),
        Saved("rolled", dict[str, int], "_rolled"),
        Saved("awards", dict[str, int]),
    )

    def __init__(self, scenario: Scenario, dice: Dice) -> None:
        self._scenario = scenario
        self._dice = dice
        self._cells: dict[int, frozenset[int]] = {}
        self._fired: dict[str, int] = {}
        """The turn in which each trigger last fired."""
        self._rolled: dict[str, int] = {}
        """The turn in which each trigger's chance was last rolled."""
        self.awards = dict.fromkeys(scenario.sides, 0)

    def fire(self, host: TriggerHost) -> Iterator[Event]:
        """Fire those that are due, in the designer's order, and look again after each, since it may set off another."""
        while not host.over and (trigger := self._first_due(host)):
            self._fired[trigger.id] = host.turn
            yield Event("trigger", host.turn, {"trigger": trigger.id}, dict.fromkeys(self._kept_from(trigger)))
            # Ending the game comes last, so that the other effects still count.
            for effect in sorted(trigger.then, key=lambda effect: effect.kind == "end"):
                if not host.over:
                    yield from self._enact(effect, host)

    def _first_due(self, host: TriggerHost) -> Trigger | None:
        for trigger in self._scenario.triggers.values():
            if self._is_due(trigger, host):
                return trigger
        return None

    def _kept_from(self, trigger: Trigger) -> list[str]:
        """The seats that do not learn of all that a trigger does. Its very name could tell them."""
        scenario = self._scenario
        return [
            id
            for id, seat in scenario.seats.items()
            if effects_known_to(scenario, trigger, scenario.side_of(seat)) != trigger.then
        ]

    def _is_due(self, trigger: Trigger, host: TriggerHost) -> bool:
        """Whether a trigger fires now. A chance is rolled at most once a turn, and only when everything else holds."""
        if trigger.id in self._fired and (not trigger.repeats or self._fired[trigger.id] == host.turn):
            return False
        if not all(self._holds(condition, host) for condition in trigger.when if not condition.chance):
            return False
        if chances := [condition.chance.percent / 100 for condition in trigger.when if condition.chance]:
            if self._rolled.get(trigger.id) == host.turn:
                return False
            self._rolled[trigger.id] = host.turn
        return all(map(self._dice.chance, chances))

    def _place(self, place: InPlace) -> frozenset[int]:
        if id(place) not in self._cells:
            board = self._scenario.board
            hexes = [*([place.at] if place.at else []), *(board.zones[place.zone].hexes if place.zone else [])]
            self._cells[id(place)] = frozenset(board.grid.cells(hexes).tolist())
        return self._cells[id(place)]

    def _holds(self, condition: Condition, host: TriggerHost) -> bool:
        if condition.turn:
            return host.turn >= condition.turn.turn
        if condition.holds:
            return host.holds(condition.holds.side, self._place(condition.holds))
        if condition.enters:
            return host.has_entered(condition.enters.side, self._place(condition.enters))
        if condition.losses:
            return host.share_lost(condition.losses.side) * 100 >= condition.losses.share - 1e-9
        return condition.fired is not None and condition.fired.trigger in self._fired

    def _enact(self, effect: Effect, host: TriggerHost) -> Iterator[Event]:
        scenario = self._scenario
        if message := effect.message:
            others = [id for id, seat in scenario.seats.items() if message.side not in (None, scenario.side_of(seat))]
            yield Event("message", host.turn, {"text": message.text}, dict.fromkeys(others))
        elif award := effect.points:
            self.awards[award.side] += award.points
            yield Event("points", host.turn, {"side": award.side, "points": award.points})
        else:
            yield from host.enact(effect)


def narrate(event: Event, scenario: Scenario) -> str:
    """An event of one of the kinds in `NARRATED`, in a sentence."""
    if event.kind == "trigger":
        return f"Trigger: {scenario.triggers[event.facts['trigger']].title}."
    if event.kind == "points":
        return f"An award of {event.facts['points']:,} points goes to {scenario.sides[event.facts['side']].title}."
    return " ".join(event.facts["text"].split()) or "An empty message."
