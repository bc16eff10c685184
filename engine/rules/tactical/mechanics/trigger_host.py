"""A tactical game as its triggers and goals see it."""

from collections.abc import Collection, Iterator

from engine.model.fields import Data
from engine.model.triggers import Effect
from engine.play.events import Event
from engine.play.kernel.trigger_host import StandardTriggerHost
from engine.play.victory.situation import UnitStatus
from engine.rules.tactical.mechanics import victory
from engine.rules.tactical.mechanics.spotting import look
from engine.rules.tactical.schema.events import WeatherFacts
from engine.rules.tactical.schema.settings import Environment
from engine.rules.tactical.state.game_state import TacticalState


class TacticalTriggerHost(StandardTriggerHost[TacticalState]):
    """Answers the triggers' conditions, and releases or withdraws units or changes the weather for them."""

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
            return UnitStatus("waiting", -1, 0, 0)  # The designer left it off the map, so it takes no part.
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
        if effect.release:
            self._bring_forward(effect.release.formation)
        elif effect.withdraw:
            yield from self._withdraw(effect.withdraw.formation)
        elif effect.weather:
            yield self._change_weather(effect.weather.to)

    def _bring_forward(self, id: str) -> None:
        """Let a reinforcement arrive as soon as it can."""
        state = self.state
        for formation in state.scenario.formations_under(id):
            if formation.id in state.due:
                state.due[formation.id] = state.turn

    def _withdraw(self, id: str) -> Iterator[Event]:
        """Take a formation's units out of the game at once. They count neither as losses nor as exits."""
        state = self.state
        leaving = {formation.id for formation in state.scenario.formations_under(id)}
        for unit in state.reserve:
            if unit.formation in leaving:
                state.departed[unit.id] = [unit.pieces, unit.carriers]
        state.reserve = [unit for unit in state.reserve if unit.formation not in leaving]
        for unit in list(state.units.values()):
            if unit.formation in leaving:
                state.depart(unit)
                yield state.local("withdraw", state.unit_facts(unit), unit)

    def _change_weather(self, changes: Data) -> Event:
        """Change the weather, and let every unit see what it now can."""
        state = self.state
        weather = Environment.model_validate(state.weather.model_dump() | changes)
        state.weather = weather
        for unit in state.units.values():
            look(state, unit)
        facts = WeatherFacts(
            lighting=weather.lighting,
            precipitation=weather.precipitation,
            ground=weather.ground,
            wind=weather.wind,
            wind_direction=weather.wind_direction,
        )
        return state.public("weather", facts)
