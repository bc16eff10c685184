"""An operational game as its triggers and goals see it."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Literal

from engine.grid.hexes import Hex
from engine.model.triggers import Effect
from engine.play.events import Event
from engine.play.kernel.ownership import NOBODY
from engine.play.kernel.trigger_host import StandardTriggerHost
from engine.play.victory.situation import ABSENT, Situation, UnitStatus
from engine.rules.operational.mechanics import effects, ground_changes, victory
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Status

_CONDITIONS: dict[Status, Literal["waiting", "active", "destroyed", "gone"]] = {
    "waiting": "waiting",
    "active": "active",
    "lost": "destroyed",
    "withdrawn": "gone",
    "exited": "gone",
}


class OperationalTriggerHost(StandardTriggerHost[OperationalState]):
    """Answers the questions of triggers and goals, and passes on what the triggers do."""

    def holds(self, side: str, cells: Collection[int]) -> bool:
        return self.state.ownership.holds(self.state.sides.index(side), cells)

    def has_entered(self, side: str, cells: Collection[int]) -> bool:
        return side == self.state.sides[self.state.now.side] and not self.state.entered.isdisjoint(cells)

    def share_lost(self, side: str) -> float:
        number = self.state.sides.index(side)
        return self.state.now.value_lost[number] / max(self.state.starting_values[number], 1)

    def share_seen_lost(self, side: str) -> float:
        """The losses of the units that are destroyed or in full view. Any other may have had replacements."""
        number = self.state.sides.index(side)
        seen = self.state.sightings(1 - number).fully_exposed
        army = [regiment for regiment in self.state.regiments.values() if regiment.side == number]
        known = [regiment for regiment in army if regiment.status == "lost" or regiment in seen]
        lost = sum(regiment.starting_value - regiment.value for regiment in known)
        return lost / (sum(regiment.starting_value for regiment in army) or 1)

    def status(self, unit: str) -> UnitStatus:
        regiment = self.state.regiments.get(unit)
        if regiment is None:
            return ABSENT
        cell = regiment.cell if regiment.status == "active" else -1
        condition = _CONDITIONS[regiment.status]
        return UnitStatus(condition, cell, regiment.value, regiment.starting_value, regiment.supplied)

    def holder(self, objective: str) -> str | None:
        side = int(self.state.owners[self.state.objectives[objective].cell])
        return None if side == NOBODY else self.state.sides[side]

    def scores(self) -> list[int]:
        return victory.scores(self.state)

    def is_spotted(self, unit: str) -> bool:
        regiment = self.state.regiments[unit]
        return regiment in self.state.sightings(1 - regiment.side).exposed

    def points_at_stake(self) -> float:
        return self.state.settings.victory.decisive

    def is_blown(self, at: Hex) -> bool:
        if ground_changes.has_blown_hexside(self.state, at):
            return True
        # A bridge over a hex of water is no business of engineers, so only a trigger can have blown it.
        return not self.state.terrain.land[self.state.grid.cell(at)] and super().is_blown(at)

    def situation(self) -> Situation:
        situation = super().situation()
        if any(goal.aim.line for goal in self.state.scenario.goals.values()):
            return replace(situation, board=ground_changes.bridged_board(self.state))
        return situation

    def enact(self, effect: Effect) -> Iterator[Event]:
        yield from super().enact(effect)
        # It may have changed a formation's orders, on which the computer's plans depend.
        self.state.changed()

    def affect_units(self, effect: Effect) -> Iterator[Event]:
        return effects.carry_out(self.state, effect)

    def ground_changed(self, effect: Effect, cells: list[int]) -> Iterator[Event]:
        return ground_changes.follow(self.state, effect, cells)
