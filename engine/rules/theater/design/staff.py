"""What the theater rules say about a scenario that is being designed."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from engine.grid.hexes import Hex, Mask
from engine.grid.regions import largest_region
from engine.model.charts import Chart
from engine.model.fields import describe, read_or_default
from engine.model.problems import Problem
from engine.model.records import Formation, Unit
from engine.model.scenario import Scenario
from engine.model.words import titled
from engine.play.dice import Dice
from engine.play.overlays import Shading, Site
from engine.play.staff import Staff
from engine.play.views import CounterFace, Facts, Region
from engine.rules.theater.design import checks
from engine.rules.theater.mechanics import turns
from engine.rules.theater.mechanics.combat import ratio
from engine.rules.theater.mechanics.knowledge import Intelligence
from engine.rules.theater.mechanics.strengths import on_paper
from engine.rules.theater.schema.equipment import Equipment
from engine.rules.theater.schema.record_fields import COUNTRY, SCHEMA
from engine.rules.theater.schema.settings import Settings
from engine.rules.theater.state import dispositions
from engine.rules.theater.state.game_state import USUAL_TURNS, TheaterState, last_turn
from engine.rules.theater.state.terrain import Terrain
from engine.rules.theater.state.units import Division
from engine.rules.theater.view import overlays, unit_text


class TheaterStaff(Staff):
    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        self._raised: dict[str, Division] = {}

    @cached_property
    def settings(self) -> Settings:
        return read_or_default(Settings, self.scenario.settings)

    @cached_property
    def terrain(self) -> Terrain:
        return Terrain.of(self.scenario.board, self.settings)

    @cached_property
    def state(self) -> TheaterState | None:
        """The game as it would stand before its first turn, unless the scenario lacks its two sides."""
        if len(self.scenario.sides) != 2:
            return None
        turns.prepare(state := TheaterState(self.scenario, Dice(0)))
        return state

    @cached_property
    def _equipment(self) -> dict[str, Equipment]:
        return dispositions.entries(self.scenario, "equipment", Equipment)

    def raised(self, unit: Unit) -> Division:
        if (key := repr(unit.data)) not in self._raised:
            self._raised[key] = dispositions.raise_unit(unit, self._equipment, self.settings.combat.light)
        return self._raised[key]

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from checks.problems(self.state) if self.state else ()

    def turns(self) -> int:
        """The longer of its two lengths, since players may choose either."""
        return max(self.scenario.about.turns or USUAL_TURNS, self.settings.victory.long_turns)

    def length(self) -> int:
        return last_turn(self.scenario, self.settings)

    def value(self, unit: Unit) -> int:
        return self.raised(unit).value

    def face(self, unit: Unit) -> CounterFace:
        return unit_text.face(self.raised(unit), on_paper(self.raised(unit)))

    def report(self, unit: Unit) -> Facts:
        division = self.raised(unit)
        own = on_paper(self.raised(unit))
        parts = (
            (unit_text.part_name(division, part)[:18], unit_text.inventory(self.scenario, part))
            for part in division.parts
        )
        return [*((titled(name), f"{figure:.0f}") for name, figure in own._asdict().items()), *parts]

    def entry_report(self, table: str, id: str) -> Facts:
        data = self.scenario.table(table)[id].data
        return [
            (spec.title, str(data.get(spec.name)))
            for spec in describe(SCHEMA.model(table)).fields
            if spec.kind == "whole"
        ]

    def charts(self) -> list[Chart]:
        rules = self.settings.combat
        odds = ((1, 4), (1, 3), (1, 2), (2, 3), (1, 1), (3, 2), (2, 1), (3, 1), (4, 1))
        scales = {"Artillery": (rules.artillery_ratio, 0), "Ground fire": (rules.ground_ratio, rules.least_ratio)}
        rows = [[name, *(str(ratio(*one, *scale)) for one in odds)] for name, scale in scales.items()]
        note = (
            "The share (%) of the target's equipment that tests for loss, by the firer's strength against its"
            f" survivability. A tested item dies {rules.frailty} times in its own survivability and {rules.toughness}."
        )
        return [Chart("Combat ratios", ["", *(f"{firing}:{target}" for firing, target in odds)], rows, note)]

    def effects(self, at: Hex) -> Facts:
        return unit_text.terrain_report(self.terrain, self.settings, self.terrain.grid.cell(at))

    def refuse_hex(self, unit: Unit, at: Hex, stack: Sequence[Unit]) -> str | None:
        if reason := super().refuse_hex(unit, at, stack):
            return reason
        cell = self.terrain.grid.cell(at)
        room = self.settings.movement.stacking
        if not self.terrain.land[cell]:
            return f"It cannot enter {titled(self.terrain.name(cell)).lower()}."
        return f"A hex holds at most {room} units." if len(stack) >= room else None

    def legal_ground(self, unit: Unit) -> Mask:
        return self.terrain.land

    def main_ground(self) -> Mask:
        grid = self.terrain.grid
        return largest_region(grid, self.terrain.land.reshape(grid.shape)).reshape(-1)

    def formation_name(self, units: Sequence[Unit]) -> str:
        return "Corps"

    def is_setup_secret(self, side: str) -> bool:
        return self.settings.limited_intelligence

    def disguise(self, unit: Unit) -> CounterFace:
        return unit_text.enemy_face(self.raised(unit).kind)

    def waits_off_map(self, unit: Unit) -> bool:
        return self.raised(unit).kind.lands

    def releases(self, formation: Formation) -> bool:
        return bool(formation.data.get("convoy"))

    def reach_by_turn(self, unit: Unit, turns: int) -> dict[int, int] | None:
        """In supply, unopposed, and over hostile ground."""
        if unit.at is None or unit.at not in self.terrain.grid or not (each := self.settings.movement.supplied):
            return None
        marches = self.terrain.marches(self.terrain.grid.cell(unit.at), frozenset(), ())
        return {cell: max(-int(-marches[cell] // each), 1) for cell in np.flatnonzero(marches <= each * turns).tolist()}

    def sites(self) -> list[Site]:
        """A marker that the rules can make nothing of yet is shown plain."""
        known = overlays.sites(self.state) if self.state else []
        return known + [site for site in super().sites() if all(site.id != one.id for one in known)]

    def regions(self) -> list[Region]:
        scenario = self.scenario
        return [
            Region(country.title, scenario.painted_with(COUNTRY, id), id) for id, country in scenario.countries.items()
        ]

    def shading(self, overlay: str, unit: str) -> Shading:
        """For the selected unit's side, or else the first."""
        if (state := self.state) is None:
            return Shading()
        intel = Intelligence(state, None)
        intel.side = max(state.divisions[unit].side, 0) if unit in state.divisions else 0
        return overlays.shading(intel, overlay, unit)
