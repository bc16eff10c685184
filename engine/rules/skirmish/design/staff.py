"""What the skirmish rules say about a scenario that is being designed."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from engine.grid.hexes import Hex, Ints, Mask
from engine.model.charts import Chart
from engine.model.fields import read_or_default
from engine.model.problems import Problem
from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.model.words import counted
from engine.play.overlays import Site
from engine.play.staff import Staff
from engine.play.views import CounterFace, Facts, Region
from engine.rules.skirmish.design import checks
from engine.rules.skirmish.mechanics.duels import shot
from engine.rules.skirmish.mechanics.movement import ground_refusal, setup_refusal
from engine.rules.skirmish.schema.record_fields import Model
from engine.rules.skirmish.schema.settings import LONGEST_RANGE, LONGEST_WAR, TYPES, Settings, UnitType
from engine.rules.skirmish.state.ground import Ground
from engine.rules.skirmish.state.territories import Territories
from engine.rules.skirmish.view import unit_text


class SkirmishStaff(Staff):
    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        self.settings = read_or_default(Settings, scenario.settings)

    @cached_property
    def territories(self) -> Territories:
        return Territories(self.scenario, self.settings)

    @cached_property
    def ground(self) -> Ground:
        return Ground.of(self.scenario.board, self.settings, self.territories.posts.values())

    def _type(self, unit: Unit) -> UnitType:
        return self.settings.type(read_or_default(Model, unit.data).type)

    @property
    def _longest_range(self) -> int:
        return max(self.settings.type(id).range for id in TYPES)

    def charts(self) -> list[Chart]:
        powers = [self.settings.type(id).firepower for id in TYPES]
        ranges = range(1, self._longest_range + 1)
        rows = []
        for edge in sorted({firer - target for firer in powers for target in powers}):
            shots = [shot(self.settings.duels, spaces, edge, False, "fine", "steady") for spaces in ranges]
            rows.append([f"{edge:+}", *(str(one.hit) for one in shots), str(shots[0].destroy)])
        headings = ["Firepower over the target's", *(f"Hit at {spaces}" for spaces in ranges), "A hit destroys"]
        note = "Chances (%) by range, in fine weather at steady morale. See Fire duels for what the aggressor adds."
        return [Chart("Duel table", headings, rows, note)]

    def problems(self) -> Iterator[Problem]:
        """Until the map has countries, no unit is blamed for standing outside its own."""
        if not self.territories.posts and not any(self.territories.land(id).any() for id in self.scenario.countries):
            yield checks.UNFOUNDED
            return
        yield from checks.problems(self.territories, self.ground, self.settings)
        yield from super().problems()

    def turns(self) -> int:
        return self.scenario.about.turns or LONGEST_WAR

    def value(self, unit: Unit) -> int:
        return self._type(unit).firepower

    def face(self, unit: Unit) -> CounterFace:
        return unit_text.face(self._type(unit))

    def disguise(self, unit: Unit) -> CounterFace:
        return unit_text.face(self._type(unit), concealed=True)

    def report(self, unit: Unit) -> Facts:
        return unit_text.type_report(self._type(unit))

    def effects(self, at: Hex) -> Facts:
        scenario = self.scenario
        ground = self.ground
        cell = self.ground.grid.cell(at)
        owner = next(
            (country.title for id, country in scenario.countries.items() if self.territories.land(id)[cell]), ""
        )
        tank, car = (ground.spaces(cell, self.settings.type(id)) for id in ("light_tank", "light_car"))
        limit = int(ground.fire_range[cell])
        cover = f"Into or through it, only at range {limit}" if limit <= LONGEST_RANGE else "Clear"
        return [
            *[("Country", owner + ", demilitarised" * bool(self.territories.dmz[cell]))] * bool(owner),
            (
                "Movement",
                ground_refusal(self.territories, ground, at) or f"A tank {counted(tank, 'space')} a move, a car {car}",
            ),
            ("Fire", "Blocked" if ground.blocks_fire(cell) else cover),
        ]

    def sight_refusal(self, start: Hex, end: Hex) -> str | None:
        grid = self.ground.grid
        if grid.distance(start, end) > self._longest_range:
            return f"No unit fires further than {self._longest_range} spaces."
        return self.ground.fire_refusal(grid.cell(start), grid.cell(end))

    def field_of_view(self, at: Hex) -> Ints:
        return np.array(self.ground.field_of_fire(self.ground.grid.cell(at), self._longest_range))

    def sight_of(self, unit: Unit) -> Ints | None:
        grid = self.ground.grid
        placed = unit.at is not None and unit.at in grid
        return (
            np.array(self.ground.field_of_fire(grid.cell(unit.at), self._type(unit).range))
            if unit.at and placed
            else None
        )

    def refuse_hex(self, unit: Unit, at: Hex, stack: Sequence[Unit]) -> str | None:
        reason = setup_refusal(self.territories, self.ground, self.scenario.country_of(unit), at)
        return reason or ("A space holds only one unit." if stack else None)

    def legal_ground(self, unit: Unit) -> Mask:
        legal = (
            self.territories.land(self.scenario.country_of(unit) or "") & self.ground.passable & ~self.territories.dmz
        )
        legal[list(self.territories.post_at)] = False
        return legal

    def main_ground(self) -> Mask:
        return self.ground.main

    def formation_name(self, units: Sequence[Unit]) -> str:
        return "Armoured Division"

    def reach_by_turn(self, unit: Unit, turns: int) -> dict[int, int] | None:
        """If it had all its division's moves, and those were the usual number."""
        rules = self.settings.moves
        grid = self.ground.grid
        if unit.at is None or unit.at not in grid:
            return None
        usual = rules.base + (rules.die + 1) // 2
        ways = self.ground.going(self._type(unit)).ways(grid.cell(unit.at), usual * turns)
        return {cell: max(-(-way.moves // usual), 1) for cell, way in ways.items()}

    def sites(self) -> list[Site]:
        return [unit_text.site(self.territories, post) for post in self.territories.posts.values()]

    def regions(self) -> list[Region]:
        return unit_text.regions(self.territories)
