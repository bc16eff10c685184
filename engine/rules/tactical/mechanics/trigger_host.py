"""A tactical game as its triggers and goals see it."""

from collections.abc import Collection, Iterator

from engine.model.triggers import Effect
from engine.play.events import Event
from engine.play.kernel.trigger_host import StandardTriggerHost
from engine.play.victory.situation import ABSENT, UnitStatus
from engine.rules.tactical.mechanics import effects, victory
from engine.rules.tactical.state.game_state import TacticalState


class TacticalTriggerHost(StandardTriggerHost[TacticalState]):
    """Answers the questions of triggers and goals, and passes on what the triggers do."""

    releases_parts = False

    def holds(self, side: str, cells: Collection[int]) -> bool:
        """Whether a side has a unit or an objective in a place, and its enemy has neither."""
        state = self.state
        # This is asked after every order, so it goes through the place or the stacks, whichever are fewer.
        if len(cells) < len(state.stacks):
            occupied = [cell for cell in cells if cell in state.stacks]
        else:
            occupied = [cell for cell in state.stacks if cell in cells]
        present = {state.stacks[cell][0].side for cell in occupied}
        holding = {state.holders[id] for id, cell in state.objective_cells.items() if cell in cells} - {None}
        return present | holding == {state.sides.index(side)}

    def has_entered(self, side: str, cells: Collection[int]) -> bool:
        return any(cell in cells for cell in self.state.entered[self.state.sides.index(side)])

    def share_lost(self, side: str) -> float:
        number = self.state.sides.index(side)
        return self.state.lost[number] / self.state.totals[number]

    def share_seen_lost(self, side: str) -> float:
        state = self.state
        number = state.sides.index(side)
        return (state.lost[number] - state.lost_unseen[number]) / state.totals[number]

    def status(self, unit: str) -> UnitStatus:
        """A remnant that has merged into another unit counts as destroyed, and its value as that unit's."""
        state = self.state
        full_value = state.at_start[unit].value
        departed = state.value_departed(unit)
        if on_map := state.units.get(unit):
            return UnitStatus("active", on_map.cell, on_map.value + departed, full_value)
        if any(waiting.id == unit for waiting in state.reserve):
            return UnitStatus("waiting", -1, full_value, full_value)
        if unit not in state.starts and unit not in state.departed:
            return ABSENT  # The designer left it off the map, so it takes no part.
        return UnitStatus("gone" if state.has_departed(unit) else "destroyed", -1, departed, full_value)

    def cells_of(self, side: str) -> list[int]:
        return [unit.cell for unit in self.state.forces[self.state.sides.index(side)].units]

    def is_spotted(self, unit: str) -> bool:
        return self.state.is_seen(self.state.units[unit])

    def holder(self, objective: str) -> str | None:
        side = self.state.holders[objective]
        return None if side is None else self.state.sides[side]

    def scores(self) -> list[int]:
        return victory.scores(self.state)

    def points_at_stake(self) -> float:
        """The lead that makes a victory brilliant."""
        return sum(self.state.totals) * self.state.settings.victory.brilliant / 100

    def affect_units(self, effect: Effect) -> Iterator[Event]:
        state = self.state
        if effect.release:
            effects.bring_forward(state, effect.release.formation)
        elif effect.withdraw:
            yield from effects.withdraw(state, effect.withdraw.formation)
        elif effect.weather:
            yield effects.change_weather(state, effect.weather.to)
        elif effect.supply:
            yield effects.shift_supply(state, effect.supply)
        elif effect.morale:
            yield effects.shift_morale(state, effect.morale)

    def ground_changed(self, effect: Effect, cells: list[int]) -> Iterator[Event]:
        return effects.fit_to_ground(self.state, effect.terrain, cells)
