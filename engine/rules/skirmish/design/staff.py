"""What the skirmish rules say about a scenario that is being designed."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from engine.grid.hexes import Hex, Ints, Mask
from engine.model.charts import Chart
from engine.model.fields import read_or_default
from engine.model.problems import Problem
from engine.model.records import Objective, Unit
from engine.model.scenario import Scenario
from engine.model.words import counted, titled
from engine.play.overlays import Site
from engine.play.staff import Staff, WeatherChange
from engine.play.views import CounterFace, Facts, Region
from engine.rules.skirmish.design import checks
from engine.rules.skirmish.mechanics.duels import chances
from engine.rules.skirmish.mechanics.movement import ground_refusal, setup_ground, setup_refusal
from engine.rules.skirmish.schema.record_fields import UnitFields
from engine.rules.skirmish.schema.settings import (
    LONGEST_RANGE,
    LONGEST_WAR,
    TYPES,
    WEATHERS,
    Climate,
    Settings,
    UnitType,
)
from engine.rules.skirmish.state.ground import Ground
from engine.rules.skirmish.state.territories import Territories
from engine.rules.skirmish.view import unit_text


def _outlook(changes: Sequence[WeatherChange]) -> str:
    """The weather of a day that is left to chance, as far as triggers have made one kind sure or likely."""
    shares: dict[str, int] = {}
    for change in changes:
        climate = read_or_default(Climate, change.to)
        shares |= {weather: getattr(climate, weather) for weather in WEATHERS if weather in change.to}
    total = sum(shares.values())
    if len(shares) == len(WEATHERS):
        for weather, share in shares.items():
            if 2 * share > total:
                return titled(weather) if share == total else f"Mostly {weather}"
    return "By chance"


class SkirmishStaff(Staff):
    """Figures, counters and checks for a skirmish scenario as it stands."""

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        self.settings = read_or_default(Settings, scenario.settings)

    @cached_property
    def territories(self) -> Territories:
        return Territories(self.scenario, self.settings)

    @cached_property
    def ground(self) -> Ground:
        return Ground.of(self.scenario.board, self.settings, self.territories.installations.values())

    def _type(self, unit: Unit) -> UnitType:
        return self.settings.type(read_or_default(UnitFields, unit.data).type)

    @property
    def _longest_range(self) -> int:
        return max(self.settings.type(id).range for id in TYPES)

    def charts(self) -> list[Chart]:
        firepowers = [self.settings.type(id).firepower for id in TYPES]
        advantages = {firer - target for firer in firepowers for target in firepowers}
        ranges = range(1, self._longest_range + 1)
        rows = []
        for advantage in sorted(advantages):
            shots = [chances(self.settings.duels, spaces, advantage, False, "fine", "steady") for spaces in ranges]
            rows.append([f"{advantage:+}", *(str(shot.hit) for shot in shots), str(shots[0].destroy)])
        headings = ["Firepower over the target's", *(f"Hit at {spaces}" for spaces in ranges), "A hit destroys"]
        note = "Chances (%) by range, in fine weather at steady morale. See Fire duels for what the aggressor adds."
        return [Chart("Duel table", headings, rows, note)]

    def weather(self, turn: int, changes: Sequence[WeatherChange]) -> Facts:
        latest = changes[-1] if changes else WeatherChange(1, self.scenario.environment)
        first_day = read_or_default(Climate, latest.to).first_day
        if first_day and turn == latest.turn:
            return [("Weather", titled(first_day))]
        return [("Weather", _outlook(changes))]

    def problems(self) -> Iterator[Problem]:
        """The skirmish's own checks. Until the map has countries, no unit is blamed for standing outside its own."""
        territories = self.territories
        if not territories.installations and not any(territories.land(id).any() for id in self.scenario.countries):
            yield checks.NO_COUNTRIES
            return
        yield from checks.problems(self.territories, self.ground, self.settings)
        yield from super().problems()

    def turns(self) -> int:
        return self.scenario.about.turns or LONGEST_WAR

    def value(self, unit: Unit) -> int:
        return self._type(unit).firepower

    def usual_victory(self, side: str) -> str:
        return "Capture every enemy headquarters or destroy every enemy unit, whatever the points."

    def objective_value(self, objective: Objective) -> int:
        return objective.value or 0

    def is_setup_secret(self, side: str) -> bool:
        formations = self.scenario.formations_of_side(side)
        return bool(self.scenario.sides[side].minefields) or any(formation.hidden for formation in formations)

    def face(self, unit: Unit) -> CounterFace:
        return unit_text.face(self._type(unit), leader=unit.leader)

    def disguise(self, unit: Unit) -> CounterFace:
        return unit_text.face(self._type(unit), concealed=True)

    def report(self, unit: Unit) -> Facts:
        experience = read_or_default(UnitFields, unit.data).experience
        return unit_text.type_report(self._type(unit)) + unit_text.crew_report(self.settings, unit.leader, experience)

    def _country_text(self, cell: int) -> str:
        """Whose land a cell is. It is empty if nobody's."""
        for id, country in self.scenario.countries.items():
            if self.territories.land(id)[cell]:
                return f"{country.title}, demilitarised" if self.territories.dmz[cell] else country.title
        return ""

    def _movement_text(self, at: Hex) -> str:
        if reason := ground_refusal(self.territories, self.ground, at):
            return reason
        cell = self.ground.grid.cell(at)
        tank = self.ground.spaces(cell, self.settings.type("light_tank"))
        car = self.ground.spaces(cell, self.settings.type("light_car"))
        return f"A tank {counted(tank, 'space')} a move, a car {car}"

    def _fire_text(self, cell: int) -> str:
        if self.ground.blocks_fire(cell):
            return "Blocked"
        limit = int(self.ground.fire_range[cell])
        return f"Into or through it, only at range {limit}" if limit <= LONGEST_RANGE else "Clear"

    def effects(self, at: Hex) -> Facts:
        cell = self.ground.grid.cell(at)
        facts = []
        if country := self._country_text(cell):
            facts.append(("Country", country))
        return [*facts, ("Movement", self._movement_text(at)), ("Fire", self._fire_text(cell))]

    def sight_refusal(self, start: Hex, end: Hex) -> str | None:
        grid = self.ground.grid
        if grid.distance(start, end) > self._longest_range:
            return f"No unit fires further than {self._longest_range} spaces."
        return self.ground.fire_refusal(grid.cell(start), grid.cell(end))

    def field_of_view(self, at: Hex) -> Ints:
        return np.array(self.ground.field_of_fire(self.ground.grid.cell(at), self._longest_range))

    def sight_of(self, unit: Unit) -> Ints | None:
        grid = self.ground.grid
        if unit.at is None or unit.at not in grid:
            return None
        return np.array(self.ground.field_of_fire(grid.cell(unit.at), self._type(unit).range))

    def refuse_hex(self, unit: Unit, at: Hex, stack: Sequence[Unit]) -> str | None:
        if self.scenario.arriving_with(unit.formation):
            # A reinforcement may come in anywhere, and spreads out from there.
            return ground_refusal(self.territories, self.ground, at)
        if reason := setup_refusal(self.territories, self.ground, self.scenario.country_of(unit), at):
            return reason
        return "A space holds only one unit." if stack else None

    def legal_ground(self, unit: Unit) -> Mask:
        return setup_ground(self.territories, self.ground, self.scenario.country_of(unit))

    def main_ground(self) -> Mask:
        return self.ground.mainland

    def formation_name(self, units: Sequence[Unit]) -> str:
        return "Armoured Division"

    def reach_by_turn(self, unit: Unit, turns: int) -> dict[int, int] | None:
        """The turn in which a unit could get to each cell, if it had all of a division's usual moves."""
        rules = self.settings.moves
        grid = self.ground.grid
        if unit.at is None or unit.at not in grid:
            return None
        usual = rules.base + (rules.die + 1) // 2
        unit_type = self._type(unit)
        ways = self.ground.mobility(unit_type.car, unit_type.spaces).ways(grid.cell(unit.at), usual * turns)
        return {cell: max(math.ceil(way.moves / usual), 1) for cell, way in ways.items()}

    def turns_to_reach(self, goal: Hex, starts: Sequence[tuple[Unit, Hex, int]]) -> int | None:
        """The earliest day, if one unit had all of the best moves that a division can roll."""
        grid = self.ground.grid
        rules = self.settings.moves
        best_weather = max(rules.fine, rules.overcast, rules.foul)
        most_moves = max(rules.base + rules.die + best_weather + max(rules.low, rules.steady, rules.high), 1)
        areas = self.ground.any_unit.network.areas
        cell = grid.cell(goal)
        days = []
        for unit, at, wait in starts:
            if at in grid and areas[grid.cell(at)] == areas[cell]:
                unit_type = self._type(unit)
                moves = self.ground.mobility(unit_type.car, unit_type.spaces).moves_to(cell).from_cell(grid.cell(at))
                days.append(wait + max(math.ceil(moves / most_moves), 1))
        return min(days, default=None)

    def sites(self) -> list[Site]:
        return [
            unit_text.site(self.territories, installation) for installation in self.territories.installations.values()
        ]

    def regions(self) -> list[Region]:
        return unit_text.regions(self.territories)
