"""Firing a scenario's triggers during a game, under any ruleset."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Protocol

from engine.grid.hexes import Hex
from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.model.secrets import effects_known_to
from engine.model.triggers import Condition, Effect, Force, InPlace, SimpleCondition, SimpleEffect, Trigger, Variant
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.kernel.saving import Saveable, Saved
from engine.play.scenario_events import NARRATED, narrate
from engine.play.victory.situation import UnitStatus

__all__ = ["NARRATED", "TriggerHost", "Triggers", "concerned", "narrate"]

_ROUNDING = 1e-9
"""So that a share which is exactly the percentage wanted is not a hair below it in floating point."""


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

    def statuses(self, force: Force) -> Mapping[str, UnitStatus]: ...

    def is_spotted(self, unit: str) -> bool: ...

    def is_blown(self, at: Hex) -> bool: ...

    def is_met(self, goal: str) -> bool: ...

    def enact(self, effect: Effect) -> Iterator[Event]:
        """Carry out any effect but a message, an award or a count, which the triggers see to themselves."""


def concerned(scenario: Scenario, effect: Effect) -> list[Unit]:
    """The units that an effect releases or withdraws."""
    order = effect.release or effect.withdraw
    return scenario.units_under(order.formation) if order else []


class Triggers(Saveable):
    """A scenario's triggers in one game.

    A referee calls `fire` at the start of each turn and after each order, and adds `awards` to the scores.
    """

    SAVED = (
        Saved("fired", dict[str, int]),
        Saved("rolled", dict[str, int], "_rolled"),
        Saved("awards", dict[str, int]),
        Saved("counters", dict[str, int], unless_empty=True),
        Saved("variants", list[str], unless_empty=True),
    )

    def __init__(self, scenario: Scenario, dice: Dice) -> None:
        self._scenario = scenario
        self._dice = dice
        self._cells: dict[int, frozenset[int]] = {}
        self._units: dict[tuple[str | None, str | None], list[str]] = {}
        self.fired: dict[str, int] = {}
        """The turn in which each trigger last fired."""
        self._rolled: dict[str, int] = {}
        """The turn in which each trigger's chance was last rolled."""
        self.awards = dict.fromkeys(scenario.sides, 0)
        self.counters: dict[str, int] = {}
        self.variants: list[str] = []
        """Those that were drawn."""

    def draw_variants(self, host: TriggerHost) -> Iterator[Event]:
        """Draw one variant from each group, and carry out its effects, unless that has been done."""
        if self.variants:
            return
        groups: dict[str, list[Variant]] = {}
        for variant in self._scenario.variants.values():
            groups.setdefault(variant.group_key, []).append(variant)
        for group in groups.values():
            drawn = self._dice.pick([variant for variant in group for _ in range(variant.weight)])
            self.variants.append(drawn.id)
            yield Event("variant", host.turn, {"variant": drawn.id}, dict.fromkeys(self._seats_not_of(drawn.known_to)))
            yield from self.enact(drawn.then, host)

    def fire(self, host: TriggerHost) -> Iterator[Event]:
        """Fire those that are due, in the designer's order, and look again after each, since it may set off another."""
        while not host.over and (trigger := self._first_due(host)):
            self.fired[trigger.id] = host.turn
            yield Event("trigger", host.turn, {"trigger": trigger.id}, dict.fromkeys(self._kept_from(trigger)))
            yield from self.enact(trigger.then, host)

    def enact(self, effects: Sequence[SimpleEffect], host: TriggerHost) -> Iterator[Event]:
        """Carry out some effects. Ending the game comes last, so that the others still count."""
        for effect in sorted(effects, key=lambda effect: effect.kind == "end"):
            if not host.over:
                yield from self._enact(Effect.of(effect), host)

    def units_of(self, force: Force) -> list[str]:
        """The ids of the unit or formation that a condition names."""
        key = force.unit, force.formation
        if key not in self._units:
            self._units[key] = [unit.id for unit in self._scenario.units_in(force, None)]
        return self._units[key]

    def _first_due(self, host: TriggerHost) -> Trigger | None:
        for trigger in self._scenario.triggers.values():
            if self._is_due(trigger, host):
                return trigger
        return None

    def _seats_not_of(self, side: str | None) -> list[str]:
        """The seats from which something for one side is kept. With None, it is for everybody."""
        scenario = self._scenario
        return [id for id, seat in scenario.seats.items() if side not in (None, scenario.side_of(seat))]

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
        if trigger.id in self.fired and (not trigger.repeats or self.fired[trigger.id] == host.turn):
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
            self._cells[id(place)] = frozenset(board.grid.cells(place.hexes(board)).tolist())
        return self._cells[id(place)]

    def _holds(self, condition: SimpleCondition, host: TriggerHost) -> bool:
        if condition.turn:
            return host.turn >= condition.turn.turn
        if condition.before:
            return host.turn < condition.before.turn
        if condition.holds:
            return host.holds(condition.holds.side, self._place(condition.holds))
        if condition.enters:
            return host.has_entered(condition.enters.side, self._place(condition.enters))
        if condition.losses:
            return host.share_lost(condition.losses.side) * 100 >= condition.losses.share - _ROUNDING
        if condition.fired:
            return condition.fired.trigger in self.fired
        if after := condition.after:
            return after.trigger in self.fired and host.turn >= self.fired[after.trigger] + after.turns
        if condition.counter:
            return self.counters.get(condition.counter.key, 0) >= condition.counter.at_least
        if condition.variant:
            return condition.variant.variant in self.variants
        if condition.blown:
            return condition.blown.at is not None and host.is_blown(condition.blown.at)
        if condition.goal:
            return host.is_met(condition.goal.goal)
        if isinstance(condition, Condition) and condition.any_of is not None:
            return any(self._holds(part, host) for part in condition.any_of)
        if isinstance(condition, Condition) and condition.unless:
            return not self._holds(condition.unless, host)
        return self._holds_of_units(condition, host)

    def _holds_of_units(self, condition: SimpleCondition, host: TriggerHost) -> bool:
        """A formation is destroyed once all its units are, and has exited once all that survive have."""
        force = condition.destroyed or condition.exited or condition.spotted or condition.near
        statuses = host.statuses(force) if force else {}
        conditions = {status.condition for status in statuses.values()}
        if condition.destroyed:
            return conditions == {"destroyed"}
        if condition.exited:
            return conditions - {"destroyed"} == {"gone"}
        on_map = {id: status.cell for id, status in statuses.items() if status.condition == "active"}
        if near := condition.near:
            grid = self._scenario.board.grid
            return near.at is not None and any(
                grid.distance(grid.hex(cell), near.at) <= near.within for cell in on_map.values()
            )
        return any(host.is_spotted(id) for id in on_map)

    def _enact(self, effect: Effect, host: TriggerHost) -> Iterator[Event]:
        if message := effect.message:
            yield Event("message", host.turn, {"text": message.text}, dict.fromkeys(self._seats_not_of(message.side)))
        elif award := effect.points:
            self.awards[award.side] += award.points
            yield Event("points", host.turn, {"side": award.side, "points": award.points})
        elif count := effect.count:
            self.counters[count.key] = self.counters.get(count.key, 0) + count.add
        else:
            yield from host.enact(effect)
