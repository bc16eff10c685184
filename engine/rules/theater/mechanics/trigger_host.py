"""A theater game as its triggers and goals see it."""

from collections.abc import Collection, Iterator
from typing import Literal

from engine.model.triggers import Effect
from engine.play.events import Event
from engine.play.kernel.trigger_host import StandardTriggerHost
from engine.play.victory.situation import UnitStatus
from engine.rules.theater.mechanics import effects, spotting, victory
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import NEUTRAL, Status

_CONDITIONS: dict[Status, Literal["waiting", "active", "destroyed", "gone"]] = {
    "waiting": "waiting",
    "reserve": "waiting",
    "active": "active",
    "lost": "destroyed",
    "sent": "gone",
    "withdrawn": "gone",
    "exited": "gone",
}
_LEVELS_AT_STAKE = 30
"""About how far the victory level is from a draw after a great victory."""


class TheaterTriggerHost(StandardTriggerHost[TheaterState]):
    """Answers the questions of triggers and goals, and passes on what the triggers do."""

    def holds(self, side: str, cells: Collection[int]) -> bool:
        return self.state.ownership.holds(self.state.sides.index(side), cells)

    def has_entered(self, side: str, cells: Collection[int]) -> bool:
        return not self.state.entered[self.state.sides.index(side)].isdisjoint(cells)

    def share_lost(self, side: str) -> float:
        number = self.state.sides.index(side)
        return self.state.now.value_lost[number] / max(self.state.starting_values[number], 1)

    def status(self, unit: str) -> UnitStatus:
        division = self.state.divisions[unit]
        cell = division.cell if division.status == "active" else -1
        condition = _CONDITIONS[division.status]
        return UnitStatus(condition, cell, division.exact_value, division.full_value, division.supplied)

    def cells_of(self, side: str) -> list[int]:
        """Where a side's units stand, with those of any neutral that has joined it."""
        return [division.cell for division in self.state.forces(self.state.sides.index(side))]

    def holder(self, objective: str) -> str | None:
        return self.state.side_id(self.state.holder(self.state.objectives[objective]))

    def scores(self) -> list[int]:
        return victory.scores(self.state)

    def is_spotted(self, unit: str) -> bool:
        division = self.state.divisions[unit]
        return division.side == NEUTRAL or spotting.is_shown(self.state, division)

    def points_at_stake(self) -> float:
        return _LEVELS_AT_STAKE + sum(objective.value for objective in self.state.objectives.values())

    def enact(self, effect: Effect) -> Iterator[Event]:
        if effect.terrain:
            with self.state.territory_unearned():
                yield from super().enact(effect)
        else:
            yield from super().enact(effect)

    def affect_units(self, effect: Effect) -> Iterator[Event]:
        return effects.carry_out(self.state, effect)

    def ground_changed(self, effect: Effect, cells: list[int]) -> tuple[()]:
        effects.fit_to_ground(self.state, cells)
        return ()
